//! One level of a hierarchy: a graph whose nodes are groups of the nodes below.

use super::grid::{Grid, octile};
use super::grouping::Grouping;
use super::nodes::{Jump, Jumps, NONE, Nodes};
use crate::geometry::Buckets;
use crate::meter::Meter;

/// A node's id in the low 24 bits, and in the rest the widest agent that may take the edge. A wider one
/// certainly cannot. Whether this one can is settled on the grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge(u32);

impl Edge {
    fn new(to: u32, room: u8) -> Self {
        Self(to | u32::from(room) << 24)
    }

    #[inline]
    pub fn to(self) -> u32 {
        self.0 & 0xff_ffff
    }

    #[inline]
    pub fn room(self) -> u8 {
        (self.0 >> 24) as u8
    }
}

/// A column and a row in plan.
pub(super) type Plan = [u16; 2];

#[derive(Clone, Debug)]
pub struct Tier {
    /// The group of each node below.
    pub(super) owners: Vec<u32>,
    cells: Vec<u32>,
    pub(super) middles: Vec<Plan>,
    pub(super) edges: Buckets<Edge>,
    /// Only for frames, which are too large to be crossed by way of their middles: where each edge enters its node.
    pub(super) doors: Vec<Plan>,
    jumps: Jumps,
}

impl Tier {
    /// Frames bring the cells in their middles. Another group is stood for by the member nearest to its centroid.
    pub(super) async fn new(
        grid: &Grid,
        below: &impl Nodes,
        grouping: Grouping,
        frames: Option<Vec<u32>>,
        meter: &Meter,
    ) -> Self {
        let Grouping { owners, count, .. } = grouping;
        let (count, has_doors) = (count as usize, frames.is_some());
        let members = members(&owners, count, meter).await;
        let mut cells = frames.unwrap_or_else(|| Vec::with_capacity(count));
        let work = 5 * members.items().len() as u64 / count as u64;
        let central = |group: usize| below.cell(most_central(below, &members[group]));
        meter.each(count - cells.len(), work, |some| cells.extend(some.map(central))).await;
        let middles = cells.iter().map(|&cell| grid.at(cell).map(|along| along as u16)).collect();
        let mut tier = Self {
            owners,
            cells,
            middles,
            edges: Buckets::empty(),
            doors: Vec::new(),
            jumps: Jumps::default(),
        };

        let mut joiner = Joiner { slots: vec![NONE; count], edges: Vec::new(), doors: Vec::new() };
        let join = |some: std::ops::Range<usize>| {
            for group in some {
                if has_doors {
                    joiner.join::<true>(below, &mut tier, group as u32, &members[group]);
                } else {
                    joiner.join::<false>(below, &mut tier, group as u32, &members[group]);
                }
            }
        };
        meter.each(count, 6 * work, join).await;

        let jumps = below.jumps().all().iter().map(|&jump| {
            let [from, to] = [jump.from, jump.to].map(|end| tier.owner(end));
            let own = grid.jumps().between(jump.cells);
            let cost =
                octile(tier.at(from), grid.at(own.from)) + own.cost + octile(grid.at(own.to), tier.at(to));
            Jump { from, to, cost, ..jump }
        });
        tier.jumps = Jumps::new(jumps.collect(), |node| tier.at(node));
        tier
    }

    /// The group that a node below is in.
    #[inline]
    pub fn owner(&self, below: u32) -> u32 {
        self.owners[below as usize]
    }

    /// An edge and its reverse count once, and each jump once.
    pub fn edge_count(&self) -> usize {
        self.edges.items().len() / 2 + self.jumps.all().len()
    }

    pub fn bytes(&self) -> usize {
        let nodes =
            size_of_val(&self.owners[..]) + size_of_val(&self.cells[..]) + size_of_val(&self.middles[..]);
        nodes + self.edges.bytes() + size_of_val(&self.doors[..]) + self.jumps.bytes()
    }

    /// Where the edge between two neighbouring frames enters the second.
    pub(super) fn door(&self, from: u32, to: u32) -> Option<[i32; 2]> {
        let edge = self.edges.range(from as usize).find(|&edge| self.edges.items()[edge].to() == to)?;
        Some(self.doors.get(edge)?.map(i32::from))
    }

    /// The cost from one node's middle to a neighbour's: straight, or between frames by way of their door.
    pub fn cost(&self, from: u32, to: u32) -> u64 {
        let door = self.door(from, to).unwrap_or(self.at(to));
        octile(self.at(from), door) + octile(door, self.at(to))
    }
}

/// The nodes of each group.
async fn members(owners: &[u32], count: usize, meter: &Meter) -> Buckets<u32> {
    let owned = (0..).zip(owners).filter(|(_, owner)| **owner != NONE);
    let mut pairs = Vec::with_capacity(owners.len());
    pairs.extend(owned.map(|(node, &owner)| (owner, node)));
    meter.spend(2 * owners.len() as u64).await;
    let members = Buckets::new(count, &pairs);
    meter.spend(5 * owners.len() as u64).await;
    members
}

fn most_central(nodes: &impl Nodes, members: &[u32]) -> u32 {
    let places = members.iter().map(|&member| nodes.at(member).map(f64::from));
    let [x, y] = places
        .clone()
        .fold([0.0; 2], |sum, at| [sum[0] + at[0], sum[1] + at[1]])
        .map(|sum| sum / members.len() as f64);
    let apart = places.map(|at| ((at[0] - x) * (at[0] - x) + (at[1] - y) * (at[1] - y)).to_bits());
    *apart.zip(members).min().expect("a group has a member").1
}

/// Finds one group's edges at a time.
struct Joiner {
    /// Where each neighbour's edge is in `edges`.
    slots: Vec<u32>,
    edges: Vec<Edge>,
    /// For each edge, its best door so far and that door's score.
    doors: Vec<(u64, Plan)>,
}

impl Joiner {
    fn join<const DOORS: bool>(&mut self, below: &impl Nodes, tier: &mut Tier, group: u32, members: &[u32]) {
        for &member in members {
            below.neighbours(member, |next, room| {
                let other = tier.owner(next);
                if other == group {
                    return;
                }
                let slot = &mut self.slots[other as usize];
                if *slot == NONE {
                    *slot = self.edges.len() as u32;
                    self.edges.push(Edge::new(other, room));
                    self.doors.extend(DOORS.then_some((u64::MAX, [0; 2])));
                }
                let edge = &mut self.edges[*slot as usize];
                *edge = Edge::new(other, room.max(edge.room()));
                if DOORS {
                    // The door is the crossing nearest to halfway between the two middles.
                    let (at, ends) = (below.at(next), [group, other].map(|node| tier.at(node)));
                    let off = |axis: usize| {
                        u64::from((2 * at[axis]).abs_diff(ends[0][axis] + ends[1][axis])).pow(2)
                    };
                    let door = &mut self.doors[*slot as usize];
                    *door = (*door).min((off(0) + off(1), at.map(|along| along as u16)));
                }
            });
        }
        tier.edges.push(&self.edges);
        tier.doors.extend(self.doors.drain(..).map(|door| door.1));
        self.edges.drain(..).for_each(|edge| self.slots[edge.to() as usize] = NONE);
    }
}

impl Nodes for Tier {
    fn span(&self) -> usize {
        self.cells.len()
    }

    fn has(&self, _: u32) -> bool {
        true
    }

    fn cell(&self, node: u32) -> u32 {
        self.cells[node as usize]
    }

    #[inline]
    fn at(&self, node: u32) -> [i32; 2] {
        self.middles[node as usize].map(i32::from)
    }

    #[inline]
    fn neighbours(&self, node: u32, mut visit: impl FnMut(u32, u8)) {
        self.edges[node as usize].iter().for_each(|edge| visit(edge.to(), edge.room()));
    }

    fn jumps(&self) -> &Jumps {
        &self.jumps
    }
}
