//! Dijkstra's algorithm and A* on the corner graph, following taut routes only.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Leg, NodeId, Onward};
use crate::geometry::Point;
use crate::mesh::{Expansion, Spot};

/// One point of a route.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub node: NodeId,
    /// From the start, with links counted at walking pace.
    pub distance: f64,
    /// Whether it was reached by a link, and not on foot.
    pub by_link: bool,
}

#[derive(Clone, Copy, Debug)]
enum Parent {
    Start(u32),
    Walked(NodeId),
    Jumped(NodeId),
}

#[derive(Clone, Copy, Debug)]
struct Label {
    distance: f64,
    parent: Parent,
    onward: Onward,
    /// The label belongs to an earlier search unless this is the current round.
    round: u32,
}

/// Steers a search. The default is Dijkstra's, which reaches every node.
pub(super) trait Guide {
    /// The route to a node has become shorter.
    #[inline]
    fn improved(&mut self, _node: NodeId, _distance: f64) {}

    /// A lower bound on the whole route through a node, or `None` if it is not worth going on from.
    /// `dead_end` says that no route does go on.
    #[inline]
    fn priority(&self, _node: NodeId, distance: f64, _dead_end: bool) -> Option<f64> {
        Some(distance)
    }
}

struct Everywhere;
impl Guide for Everywhere {}

/// A search that can be run a node at a time. Reuse one, and it allocates nothing.
///
/// The distance of a stop is exact. That of a corner is exact if a shortest route bends round it,
/// and may otherwise be too long.
#[derive(Clone, Debug, Default)]
pub struct Search {
    labels: Vec<Label>,
    round: u32,
    starts: Vec<Spot>,
    /// Priority, node and distance. The bits of a non-negative float sort as the float does.
    queue: BinaryHeap<Reverse<(u64, NodeId, u64)>>,
    expansion: Expansion,
    legs: Vec<Leg>,
}

impl Search {
    pub fn begin(&mut self, graph: &Graph, starts: &[Spot]) {
        self.begin_guided(graph, starts, &mut Everywhere);
    }

    /// The nearest node not yet returned, with its distance. Ties go to the lowest id.
    pub fn settle(&mut self, graph: &Graph) -> Option<(NodeId, f64)> {
        self.settle_guided(graph, f64::INFINITY, &mut Everywhere)
    }

    pub(super) fn begin_guided(&mut self, graph: &Graph, starts: &[Spot], guide: &mut impl Guide) {
        if self.labels.len() != graph.node_count() || self.round == u32::MAX {
            let unused = Label { distance: 0.0, parent: Parent::Start(0), onward: Onward::NONE, round: 0 };
            (self.labels, self.round) = (vec![unused; graph.node_count()], 0);
        }
        self.round += 1;
        self.queue.clear();
        starts.clone_into(&mut self.starts);
        for (i, &start) in starts.iter().enumerate() {
            self.set_out(graph, start, 0.0, Parent::Start(i as u32), guide);
        }
    }

    /// Stops at nodes whose priority is not below the limit.
    #[inline]
    pub(super) fn settle_guided(
        &mut self,
        graph: &Graph,
        limit: f64,
        guide: &mut impl Guide,
    ) -> Option<(NodeId, f64)> {
        let (node, label) = loop {
            let Reverse((_, node, distance)) =
                self.queue.pop().filter(|entry| entry.0.0 < limit.to_bits())?;
            let label = self.labels[node.index()];
            if label.distance.to_bits() == distance {
                break (node, label);
            }
        };
        for leg in graph.legs_onward(label.onward) {
            self.relax(graph, *leg, label.distance, Parent::Walked(node), guide);
        }
        match graph.jump_at(node) {
            Some(jump) if jump.from == node => {
                let leg = Leg { length: jump.cost, to: jump.to, onward: Onward::NONE };
                self.relax(graph, leg, label.distance, Parent::Jumped(node), guide);
            }
            Some(_) if matches!(label.parent, Parent::Jumped(_)) => {
                self.set_out(graph, graph.spot(node), label.distance, Parent::Walked(node), guide);
            }
            _ => {}
        }
        Some((node, label.distance))
    }

    /// Leaves a spot in every direction.
    fn set_out(&mut self, graph: &Graph, from: Spot, distance: f64, parent: Parent, guide: &mut impl Guide) {
        graph.legs_from(from, &mut self.expansion, &mut self.legs);
        for i in 0..self.legs.len() {
            self.relax(graph, graph.with_onward(from.point, self.legs[i]), distance, parent, guide);
        }
    }

    #[inline]
    fn relax(&mut self, graph: &Graph, leg: Leg, so_far: f64, parent: Parent, guide: &mut impl Guide) {
        let (label, mut distance) = (&mut self.labels[leg.to.index()], so_far + leg.length);
        let known = if label.round == self.round { label.distance } else { f64::INFINITY };
        if distance < known && graph.mesh().is_sloped() {
            let along = |from| so_far + graph.mesh().length_along(graph.spot(leg.to), from);
            distance = match parent {
                Parent::Start(start) => along(self.starts[start as usize].point),
                Parent::Walked(node) => along(graph.point(node)),
                Parent::Jumped(_) => distance,
            };
        }
        if known <= distance {
            return;
        }
        *label = Label { distance, parent, onward: leg.onward, round: self.round };
        guide.improved(leg.to, distance);
        let dead_end = leg.onward.is_empty() && graph.jump_at(leg.to).is_none();
        if let Some(priority) = guide.priority(leg.to, distance, dead_end) {
            self.queue.push(Reverse((priority.to_bits(), leg.to, distance.to_bits())));
        }
    }

    /// `None` if the node has not been reached.
    pub fn distance(&self, node: NodeId) -> Option<f64> {
        let label = &self.labels[node.index()];
        (label.round == self.round).then_some(label.distance)
    }

    /// The route to a node that has been reached, backwards from it, without the start.
    pub fn route_back(&self, node: NodeId) -> impl Iterator<Item = Step> {
        let before = |node: &NodeId| match self.labels[node.index()].parent {
            Parent::Start(_) => None,
            Parent::Walked(parent) | Parent::Jumped(parent) => Some(parent),
        };
        std::iter::successors(Some(node), before).map(|node| {
            let label = &self.labels[node.index()];
            Step { node, distance: label.distance, by_link: matches!(label.parent, Parent::Jumped(_)) }
        })
    }

    /// The start from which a node was reached straight, if it was.
    pub(super) fn start_of(&self, node: NodeId) -> Option<Spot> {
        if let Parent::Start(start) = self.labels[node.index()].parent {
            Some(self.starts[start as usize])
        } else {
            None
        }
    }

    /// The point from which a node was reached, and how a route may go on from it.
    pub(super) fn arrival(&self, graph: &Graph, node: NodeId) -> (Point, Onward) {
        let label = &self.labels[node.index()];
        let from = match label.parent {
            Parent::Start(start) => self.starts[start as usize].point,
            Parent::Walked(parent) | Parent::Jumped(parent) => graph.point(parent),
        };
        (from, label.onward)
    }
}
