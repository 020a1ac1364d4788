//! What a grid and the tiers over it have in common.

use super::grid::octile;
use crate::geometry::Groups;
use crate::meter::Meter;

/// No node, and no group.
pub(super) const NONE: u32 = u32::MAX;

/// A one-way edge that is no move on a sheet: a link, or a step onto another sheet. Groups never span one,
/// so a route can always go both ways inside a group.
#[derive(Clone, Copy, Debug)]
pub struct Jump {
    pub from: u32,
    pub to: u32,
    /// Between the two nodes' middles, in the units of [`super::STRAIGHT`].
    pub cost: u64,
    /// The widest agent that fits at both ends.
    pub room: u8,
    /// The ends of the grid's jump that it stands for.
    pub cells: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Jumps {
    /// By their starts, and at most one between two nodes.
    all: Vec<Jump>,
    /// A bit for each node that one starts at.
    starts: Vec<u64>,
    /// The exits in plan and the costs of those that beat a straight walk.
    shortcuts: Vec<([i32; 2], u64)>,
}

impl Jumps {
    pub(super) fn new(mut all: Vec<Jump>, at: impl Fn(u32) -> [i32; 2]) -> Self {
        all.retain(|jump| jump.from != jump.to);
        all.sort_by_key(|jump| (jump.from, jump.to, jump.cost));
        all.dedup_by(|dearer, kept| {
            let same = (dearer.from, dearer.to) == (kept.from, kept.to);
            kept.room = if same { kept.room.max(dearer.room) } else { kept.room };
            same
        });
        let mut starts = vec![0; all.last().map_or(0, |last| last.from as usize / 64 + 1)];
        all.iter().for_each(|jump| starts[jump.from as usize / 64] |= 1 << (jump.from % 64));
        let quick = all.iter().filter(|jump| jump.cost < octile(at(jump.from), at(jump.to)));
        Self { shortcuts: quick.map(|jump| (at(jump.to), jump.cost)).collect(), all, starts }
    }

    pub fn all(&self) -> &[Jump] {
        &self.all
    }

    #[inline]
    pub(super) fn from(&self, node: u32) -> &[Jump] {
        if self.starts.get(node as usize / 64).is_none_or(|bits| bits >> (node % 64) & 1 == 0) {
            return &[];
        }
        let rest = &self.all[self.all.partition_point(|jump| jump.from < node)..];
        &rest[..rest.partition_point(|jump| jump.from == node)]
    }

    pub(super) fn between(&self, [from, to]: [u32; 2]) -> Jump {
        *self.from(from).iter().find(|jump| jump.to == to).expect("a jump joins them")
    }

    /// No route to the goal that takes a shortcut costs less.
    pub(super) fn bound(&self, goal: [i32; 2]) -> u64 {
        self.shortcuts.iter().map(|&(exit, cost)| cost + octile(exit, goal)).min().unwrap_or(u64::MAX)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.all[..]) + size_of_val(&self.starts[..]) + size_of_val(&self.shortcuts[..])
    }
}

pub trait Nodes {
    /// One more than the highest id. A grid has ids that are no nodes: its blocked cells.
    fn span(&self) -> usize;
    fn has(&self, node: u32) -> bool;
    /// The cell that stands for a node.
    fn cell(&self, node: u32) -> u32;
    /// That cell's column and row in plan.
    fn at(&self, node: u32) -> [i32; 2];
    /// Each node that can be walked to, with the widest agent that may get there.
    fn neighbours(&self, node: u32, visit: impl FnMut(u32, u8));
    fn jumps(&self) -> &Jumps;

    fn joins(&self, from: u32, to: u32) -> bool {
        let mut found = false;
        self.neighbours(from, |next, _| found |= next == to);
        found
    }

    /// Enough of the neighbours to reach all that they reach.
    fn spanning(&self, node: u32, mut visit: impl FnMut(u32)) {
        self.neighbours(node, |next, _| visit(next));
    }
}

/// Each node's region, by breadth-first search, and the number of regions. A jump in either direction joins two.
pub(super) async fn regions(nodes: &impl Nodes, meter: &Meter) -> (Vec<u32>, usize) {
    let (mut regions, mut count) = (vec![NONE; nodes.span()], 0);
    let (mut front, mut next) = (Vec::new(), Vec::new());
    let mut seed = 0;
    while let Some(found) =
        (seed..nodes.span() as u32).find(|&node| regions[node as usize] == NONE && nodes.has(node))
    {
        (seed, regions[found as usize]) = (found, count);
        front.push(found);
        while !front.is_empty() {
            meter.spend(10 * front.len() as u64).await;
            spread(nodes, &front, &mut next, &mut regions, count);
            std::mem::swap(&mut front, &mut next);
        }
        count += 1;
    }
    if nodes.jumps().all().is_empty() {
        return (regions, count as usize);
    }
    let mut joined = Groups::new(count as usize);
    for jump in nodes.jumps().all() {
        joined.join(regions[jump.from as usize] as usize, regions[jump.to as usize] as usize);
    }
    let (numbers, count) = joined.numbered();
    regions
        .iter_mut()
        .filter(|region| **region != NONE)
        .for_each(|region| *region = numbers[*region as usize]);
    (regions, count)
}

/// One round of a breadth-first search: gives a label to the neighbours of the front that have none.
fn spread(nodes: &impl Nodes, front: &[u32], next: &mut Vec<u32>, labels: &mut [u32], label: u32) {
    next.clear();
    for &node in front {
        nodes.spanning(node, |to| {
            if labels[to as usize] == NONE {
                labels[to as usize] = label;
                next.push(to);
            }
        });
    }
}
