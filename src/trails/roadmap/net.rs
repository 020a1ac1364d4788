//! A roadmap's graph, and routes on it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::method::{MOST_EDGES, too_many_edges};
use crate::InputError;
use crate::geometry::Buckets;
use crate::mesh::Spot;
use crate::trails::nearby::Nearby;
use crate::trails::{Ground, Skeleton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    Checked,
    Trail,
    /// One of the level's links. It alone is one-way.
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub ends: [u32; 2],
    pub length: f64,
    pub kind: EdgeKind,
}

/// Nodes are in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Net {
    pub spots: Vec<Spot>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub struct Route {
    pub length: f64,
    pub spots: Vec<Spot>,
}

/// For each node, the nodes that it leads to and how far they are.
pub(super) type Arcs = Buckets<(u32, f64)>;

impl Net {
    pub(super) fn add(&mut self, spot: Spot) -> u32 {
        self.spots.push(spot);
        self.spots.len() as u32 - 1
    }

    #[inline]
    pub fn spot(&self, node: u32) -> Spot {
        self.spots[node as usize]
    }

    #[inline]
    pub(super) fn join(&mut self, ground: &Ground, ends: [u32; 2], kind: EdgeKind) {
        self.edges.push(Edge { ends, length: ground.length(self.spot(ends[0]), self.spot(ends[1])), kind });
    }

    /// Joins two nodes if the walk between them is clear, and says whether it is.
    #[inline]
    pub(super) fn try_join(&mut self, ground: &Ground, [from, to]: [u32; 2]) -> bool {
        ground
            .clear(self.spot(from), self.spot(to))
            .then(|| self.join(ground, [from, to], EdgeKind::Checked))
            .is_some()
    }

    /// Adds the first so many junctions, and the edges between those.
    pub(super) fn add_trails(&mut self, ground: &Ground, skeleton: &Skeleton, most: usize) {
        let first = self.spots.len() as u32;
        self.spots.extend(skeleton.junctions.iter().take(most).map(|junction| junction.spot));
        for ends in skeleton.edges.keys().filter(|ends| (ends[1] as usize) < most) {
            self.join(ground, ends.map(|end| first + end), EdgeKind::Trail);
        }
    }

    pub(super) fn add_links(&mut self, ground: &Ground) {
        // The two directions of a link, and many of a navmesh's drops, share their ends.
        let mut known = std::collections::HashMap::new();
        for link in &ground.links {
            let node = |spot: Spot| {
                *known.entry((spot.point.key(), spot.triangle)).or_insert_with(|| self.add(spot))
            };
            let ends = [link.from, link.to].map(node);
            self.edges.push(Edge { ends, length: link.cost, kind: EdgeKind::Link });
        }
    }

    pub(super) fn check_size(&self) -> Result<(), InputError> {
        if self.edges.len() > MOST_EDGES { Err(too_many_edges()) } else { Ok(()) }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (u32, (u32, f64))> {
        self.edges.iter().flat_map(|&Edge { ends: [a, b], length, kind }| {
            [(a, (b, length)), (b, (a, length))].into_iter().take(if kind == EdgeKind::Link { 1 } else { 2 })
        })
    }

    pub(super) fn arcs(&self) -> Arcs {
        Buckets::new(self.spots.len(), &self.steps().collect::<Vec<_>>())
    }

    /// The nodes within a radius, and those further ones, that a spot can walk straight to, with their distances.
    pub(super) fn doors(
        &self,
        ground: &Ground,
        nearby: &Nearby,
        spot: Spot,
        radius: f64,
        far: &[u32],
    ) -> Vec<(u32, f64)> {
        let mut near = Vec::new();
        nearby.within(spot, radius, &mut near);
        let nodes = near.iter().map(|found| &found.1).chain(far).map(|&node| (node, self.spot(node)));
        nodes
            .filter(|node| ground.clear(spot, node.1))
            .map(|(node, at)| (node, ground.length(spot, at)))
            .collect()
    }

    /// The shortest route that enters and leaves the graph by these doors, or the straight one if that is no
    /// longer than an edge may be.
    pub(super) fn route(
        &self,
        ground: &Ground,
        arcs: &Arcs,
        [start, goal]: [Spot; 2],
        doors: &[Vec<(u32, f64)>; 2],
        radius: f64,
    ) -> Option<Route> {
        // A teleport beats the straight line.
        let bound = |node: u32| {
            if ground.links.is_empty() { self.spot(node).point.distance(goal.point) } else { 0.0 }
        };
        let found = shortest(arcs, self.spots.len(), doors, bound).map(|(length, nodes)| {
            let spots = nodes.into_iter().map(|node| self.spot(node));
            Route { length, spots: [start].into_iter().chain(spots).chain([goal]).collect() }
        });
        let direct = (start.point.distance(goal.point) <= radius && ground.clear(start, goal))
            .then(|| Route { length: ground.length(start, goal), spots: vec![start, goal] });
        direct.into_iter().chain(found).min_by(|a, b| a.length.total_cmp(&b.length))
    }
}

/// A* from any of the first nodes to any of the second, each with what it costs to begin or to end there.
pub(super) fn shortest(
    arcs: &Arcs,
    count: usize,
    [starts, goals]: &[Vec<(u32, f64)>; 2],
    bound: impl Fn(u32) -> f64,
) -> Option<(f64, Vec<u32>)> {
    let (mut labels, mut left) = (vec![(f64::INFINITY, None); count], vec![f64::INFINITY; count]);
    goals.iter().for_each(|&(node, cost)| left[node as usize] = cost);
    // The bits of a float that is not negative sort as the float does.
    let (mut queue, mut best) = (BinaryHeap::new(), (f64::INFINITY, None));
    let (mut from, mut onward) = ((0.0, None), &starts[..]);
    while !goals.is_empty() {
        for &(node, length) in onward {
            let distance = from.0 + length;
            if distance < labels[node as usize].0 {
                labels[node as usize] = (distance, from.1);
                queue.push(Reverse(((distance + bound(node)).to_bits(), node, distance.to_bits())));
            }
        }
        let Some(Reverse((_, node, bits))) = queue.pop().filter(|top| f64::from_bits(top.0.0) < best.0)
        else {
            break;
        };
        let distance = labels[node as usize].0;
        (from, onward) =
            ((distance, Some(node)), if bits == distance.to_bits() { &arcs[node as usize] } else { &[] });
        if distance + left[node as usize] < best.0 {
            best = (distance + left[node as usize], Some(node));
        }
    }
    let mut nodes: Vec<u32> = std::iter::successors(Some(best.1?), |&node| labels[node as usize].1).collect();
    nodes.reverse();
    Some((best.0, nodes))
}
