//! A* on a tier. Costs run between the places where nodes are entered: their middles, or the doors of frames.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::{Grid, octile};
use super::nodes::Nodes;
use super::tier::{Plan, Tier};

/// An entry of the heap is the estimate, and then this many bits of the node's id.
const NODE: u32 = 24;
/// A label's key is the round, and then how far the estimate is below the highest.
const ROUND: u32 = 40;
const HIGHEST: u64 = (1 << ROUND) - 1;
/// Added to a parent that a jump leads from.
const BY_JUMP: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, Default)]
struct Label {
    key: u64,
    parent: u32,
    entry: Plan,
}

/// What a search is asked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Errand {
    pub nodes: [u32; 2],
    /// The cells that the route must join, in plan.
    pub ends: [[i32; 2]; 2],
    pub agent: u8,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TierSearch {
    labels: Vec<Label>,
    round: u64,
    heap: BinaryHeap<Reverse<u64>>,
    /// For each node, the last round whose route led through it.
    taken: Vec<u32>,
    /// The route last found, from start to goal. Each node comes with whether a jump leads to it.
    pub route: Vec<(u32, bool)>,
}

impl TierSearch {
    /// Looks only at the nodes that are `allowed`, and adds each one that it goes on from to `expanded`.
    pub fn find(
        &mut self,
        grid: &Grid,
        tier: &Tier,
        errand: Errand,
        allowed: impl Fn(u32) -> bool,
        expanded: &mut Vec<u32>,
    ) -> bool {
        let Errand { nodes: [start, goal], ends: [source, target], agent } = errand;
        if self.labels.len() != tier.span() || self.round + 1 == 1 << (64 - ROUND) {
            *self = Self {
                labels: vec![Label::default(); tier.span()],
                taken: vec![0; tier.span()],
                ..Self::default()
            };
        }
        self.round += 1;
        let Self { labels, heap, .. } = self;
        let (fresh, by_jump) = (self.round << ROUND | HIGHEST, grid.jumps.bound(target));
        let left = |at: Plan| weighted(octile(at.map(i32::from), target).min(by_jump));
        let entry = source.map(|along| along as u16);
        labels[start as usize] = Label { key: fresh - left(entry), parent: start, entry };
        heap.clear();
        heap.push(Reverse(u64::from(start)));
        while let Some(Reverse(first)) = heap.pop() {
            let node = first as u32 & ((1 << NODE) - 1);
            if node == goal {
                self.trace(start, goal);
                return true;
            }
            // The best key of a round closes a node.
            let label = &mut labels[node as usize];
            let key = std::mem::replace(&mut label.key, fresh);
            if key == fresh && node != start {
                continue;
            }
            expanded.push(node);
            let (cost, at) = (fresh - key - left(label.entry), label.entry.map(i32::from));
            let mut relax = |next: u32, parent: u32, cost: u64, entry: Plan| {
                let (estimate, label) = (cost + left(entry), &mut labels[next as usize]);
                if fresh - estimate > label.key && allowed(next) {
                    *label = Label { key: fresh - estimate, parent, entry };
                    heap.push(Reverse(estimate << NODE | u64::from(next)));
                }
            };
            let range = tier.edges.range(node as usize);
            for (index, edge) in
                range.clone().zip(&tier.edges.items()[range]).filter(|(_, edge)| edge.room() >= agent)
            {
                let entry =
                    tier.doors.get(index).copied().unwrap_or_else(|| tier.middles[edge.to() as usize]);
                relax(edge.to(), node, cost + octile(at, entry.map(i32::from)), entry);
            }
            for jump in tier.jumps().from(node).iter().filter(|jump| jump.room >= agent) {
                let [from, to] = jump.cells.map(|cell| grid.at(cell));
                // One more, so that no estimate but the start's is 0.
                let cost = cost + octile(at, from) + grid.jumps.between(jump.cells).cost + 1;
                relax(jump.to, node | BY_JUMP, cost, to.map(|along| along as u16));
            }
        }
        false
    }

    fn trace(&mut self, start: u32, mut node: u32) {
        self.route.clear();
        loop {
            let parent = self.labels[node as usize].parent;
            self.taken[node as usize] = self.round as u32;
            self.route.push((node, parent & BY_JUMP != 0));
            if node == start {
                return self.route.reverse();
            }
            node = parent & !BY_JUMP;
        }
    }

    /// Whether the route last found leads through a node.
    #[inline]
    pub fn takes(&self, node: u32) -> bool {
        self.taken[node as usize] == self.round as u32
    }

    /// Where that route enters one of its nodes.
    pub fn entry(&self, node: u32) -> [i32; 2] {
        self.labels[node as usize].entry.map(i32::from)
    }
}

/// A route through nodes is never straight, so the straight line is taken to be an eighth longer. An abstract route
/// is not the shortest in any case, and this saves far more nodes than it adds length.
#[inline]
fn weighted(distance: u64) -> u64 {
    distance + distance / 8
}
