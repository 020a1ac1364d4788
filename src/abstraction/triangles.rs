//! Routes as a game finds them on a navmesh: A* through the triangles, and then shortcuts along the result.

use crate::mesh::{Mesh, Spot};
use crate::walk::{DualGraph, DualSearch, NodeId};

/// Scratch space for finding routes.
#[derive(Clone, Debug, Default)]
pub struct TriangleRouter {
    search: DualSearch,
    /// The nodes that the last query went on from, in order.
    pub expanded: Vec<NodeId>,
    /// Its route, from start to goal.
    pub route: Vec<Spot>,
}

impl TriangleRouter {
    /// The route's length. The graph must be that of the mesh.
    pub fn find(&mut self, mesh: &Mesh, graph: &DualGraph, [start, goal]: [Spot; 2]) -> Option<f64> {
        self.expanded.clear();
        self.route.clear();
        self.search.begin_towards(graph, start, goal.point);
        let last = loop {
            let (node, _) = self.search.settle(graph)?;
            if node.index() == goal.triangle.index() {
                break node;
            }
            self.expanded.push(node);
        };
        let mut steps: Vec<_> = self.search.route_back(last).collect();
        steps.reverse();

        self.route.push(start);
        let (mut length, mut reached, mut so_far) = (0.0, start, 0.0);
        let onward = steps.iter().map(|step| (graph.spot(step.node), step.distance, step.by_link));
        for (next, distance, by_link) in onward.chain([(goal, 0.0, false)]) {
            let bend = self.route[self.route.len() - 1];
            let arrives = |end: Spot| mesh.triangles_at(end).any(|triangle| triangle == next.triangle);
            if by_link || !mesh.walk(bend, next.point, drop).is_some_and(arrives) {
                length += bend.point.distance(reached.point);
                self.route.push(reached);
            }
            if by_link {
                length += distance - so_far;
                self.route.push(next);
            }
            (reached, so_far) = (next, distance);
        }
        length += self.route[self.route.len() - 1].point.distance(goal.point);
        self.route.push(goal);
        Some(length)
    }
}
