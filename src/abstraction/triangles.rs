//! Routes as a game finds them on a navmesh: A* through the triangles, and then the funnel algorithm of Lee and
//! Preparata, which gives the shortest route within those.

use crate::geometry::orient;
use crate::mesh::{Mesh, Spot};
use crate::walk::{DualGraph, DualSearch, NodeId};

/// Scratch space for finding routes.
#[derive(Clone, Debug, Default)]
pub struct TriangleRouter {
    search: DualSearch,
    /// The right and the left end of each side that the route crosses, since its last fixed point.
    portals: Vec<[Spot; 2]>,
    /// The nodes that the last query went on from, in order.
    pub expanded: Vec<NodeId>,
    /// Its route, from start to goal.
    pub route: Vec<Spot>,
}

impl TriangleRouter {
    /// The route's length in plan. The graph must be that of the mesh.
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
        let (mut length, mut so_far, mut inside) = (0.0, 0.0, None);
        let ways = graph.ways().count();
        for step in steps {
            let (spot, cost) =
                (graph.spot(step.node), step.distance - std::mem::replace(&mut so_far, step.distance));
            if step.by_link {
                length += cost;
                self.route.push(spot);
            } else if step.node.index() >= ways {
                (length, inside) = (length + self.funnel(spot), None);
            } else if step.node.index() < mesh.triangle_count() {
                let mut sides = inside.replace(spot.triangle).into_iter().flat_map(|before| before.edges());
                let crossed =
                    sides.find(|&side| mesh.twin(side).is_some_and(|twin| twin.triangle() == spot.triangle));
                self.portals.extend(
                    crossed.map(|side| [side, side.next()].map(|end| mesh.vertex_spot(mesh.origin(end)))),
                );
            }
        }
        Some(length + self.funnel(goal))
    }

    /// Goes on through the portals to a spot, and returns how far that is.
    fn funnel(&mut self, end: Spot) -> f64 {
        let (first, mut apex) = (self.route.len() - 1, self.route[self.route.len() - 1].point);
        self.portals.push([end; 2]);
        let (mut sides, mut next) = ([None::<usize>; 2], 0);
        while let Some(&portal) = self.portals.get(next) {
            // A portal that the apex lies on bounds nothing.
            let is_open = sides == [None; 2]
                && next + 1 < self.portals.len()
                && orient(apex, portal[0].point, portal[1].point) == 0.0;
            for (own, inward) in [(0, 1.0), (1, -1.0)].into_iter().filter(|_| !is_open) {
                let turn = |side: usize| {
                    sides[side]
                        .map(|at| inward * orient(apex, self.portals[at][side].point, portal[own].point))
                };
                if turn(own).is_some_and(|turn| turn < 0.0) {
                    continue;
                }
                let Some(corner) = sides[1 - own].filter(|_| turn(1 - own) > Some(0.0)) else {
                    sides[own] = Some(next);
                    continue;
                };
                self.route.push(self.portals[corner][1 - own]);
                (apex, sides, next) = (self.portals[corner][1 - own].point, [None; 2], corner);
                break;
            }
            next += 1;
        }
        self.portals.clear();
        self.route.push(end);
        self.route[first..].windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum()
    }
}
