//! The clique, line and star abstractions. Each parts the nodes of a grid or a tier into connected groups,
//! going through them in order.

use super::nodes::{NONE, Nodes};
use crate::meter::Meter;

/// The group of each node so far.
pub(super) struct Grouping {
    pub owners: Vec<u32>,
    pub count: u32,
    /// Scratch space.
    near: Vec<u32>,
    next: Vec<u32>,
}

impl Grouping {
    pub fn new(nodes: &impl Nodes) -> Self {
        Self { owners: vec![NONE; nodes.span()], count: 0, near: Vec::new(), next: Vec::new() }
    }

    /// Offers each node that is still in no group.
    pub async fn sweep(&mut self, nodes: &impl Nodes, meter: &Meter, mut take: impl FnMut(&mut Self, u32)) {
        let stretch = |some: std::ops::Range<usize>| {
            for node in some.start as u32..some.end as u32 {
                if self.is_loose(node) && nodes.has(node) {
                    take(self, node);
                }
            }
        };
        meter.each(nodes.span(), 15, stretch).await;
    }

    #[inline]
    pub fn is_loose(&self, node: u32) -> bool {
        self.owners[node as usize] == NONE
    }

    fn add(&mut self, members: &[u32]) {
        members.iter().for_each(|&member| self.owners[member as usize] = self.count);
        self.count += 1;
    }

    /// The loose neighbour with the highest score, of those whose offset has one.
    #[inline]
    fn best(&self, nodes: &impl Nodes, node: u32, score: impl Fn([i32; 2]) -> Option<i32>) -> Option<u32> {
        let (own, mut best) = (nodes.at(node), None);
        nodes.neighbours(node, |next, _| {
            if self.is_loose(next) {
                let at = nodes.at(next);
                best = best.max(score([at[0] - own[0], at[1] - own[1]]).map(|score| (score, next)));
            }
        });
        best.map(|best| best.1)
    }
}

/// Cliques of four first, and then smaller ones. An orphan, which has one neighbour, joins that neighbour.
pub(super) async fn cliques(nodes: &impl Nodes, meter: &Meter) -> Grouping {
    let mut grouping = Grouping::new(nodes);
    for sizes in [4..5, 2..4] {
        let take = |grouping: &mut Grouping, node| {
            let Grouping { owners, near, .. } = grouping;
            near.clear();
            nodes.neighbours(node, |next, _| near.extend((owners[next as usize] == NONE).then_some(next)));
            let mut clique = [node; 4];
            if let Some(size) =
                sizes.clone().rev().find(|&size| complete(nodes, &mut clique[..size], 1, near))
            {
                grouping.add(&clique[..size]);
            }
        };
        grouping.sweep(nodes, meter, take).await;
    }
    let take = |grouping: &mut Grouping, node| {
        let (mut count, mut last) = (0, node);
        nodes.neighbours(node, |next, _| (count, last) = (count + 1, next));
        if count == 1 {
            grouping.owners[node as usize] = grouping.owners[last as usize]
        } else {
            grouping.add(&[node])
        }
    };
    grouping.sweep(nodes, meter, take).await;
    grouping
}

/// Fills the rest of a clique from among neighbours of its first node.
fn complete(nodes: &impl Nodes, clique: &mut [u32], known: usize, near: &[u32]) -> bool {
    known == clique.len()
        || (0..near.len()).any(|i| {
            clique[known] = near[i];
            clique[1..known].iter().all(|&member| nodes.joins(member, near[i]))
                && complete(nodes, clique, known + 1, &near[i + 1..])
        })
}

/// Runs of up to `length` nodes along an axis. Where none starts along it, one may along the other.
pub(super) async fn lines(nodes: &impl Nodes, length: u8, axis: usize, meter: &Meter) -> Grouping {
    let mut grouping = Grouping::new(nodes);
    let take = |grouping: &mut Grouping, first| {
        grouping.add(&[first]);
        for axis in [axis, 1 - axis] {
            let in_line =
                |offset: [i32; 2]| Some(-offset[1 - axis].abs()).filter(|aside| offset[axis] + aside > 0);
            let mut last = first;
            for _ in 1..length {
                let Some(next) = grouping.best(nodes, last, in_line) else { break };
                (grouping.owners[next as usize], last) = (grouping.count - 1, next);
            }
            if last != first {
                break;
            }
        }
    };
    grouping.sweep(nodes, meter, take).await;
    grouping
}

/// All loose nodes within `radius` edges of a hub. Each hub lies that far on from the first loose node, so that
/// whole stars tile open ground.
pub(super) async fn stars(nodes: &impl Nodes, radius: u16, meter: &Meter) -> Grouping {
    let mut grouping = Grouping::new(nodes);
    let take = |grouping: &mut Grouping, first| {
        let onward = |[x, y]: [i32; 2]| (x + y > 0).then_some(x + y + x.min(y));
        let way = std::iter::successors(Some(first), |&node| grouping.best(nodes, node, onward));
        let hub = way.take(usize::from(radius) + 1).last().unwrap_or(first);
        grouping.add(&[hub]);
        let Grouping { owners, count, near, next } = grouping;
        near.clear();
        near.push(hub);
        for _ in 0..radius {
            for node in near.drain(..) {
                nodes.neighbours(node, |to, _| {
                    if owners[to as usize] == NONE {
                        owners[to as usize] = *count - 1;
                        next.push(to);
                    }
                });
            }
            std::mem::swap(near, next);
            if near.is_empty() {
                break;
            }
        }
    };
    grouping.sweep(nodes, meter, take).await;
    grouping
}
