//! The shortest route between two spots.

use super::graph::{Graph, Leg, NodeId};
use super::landmarks::{Bearings, Landmarks};
use super::search::{Guide, Search, Step};
use crate::geometry::Point;
use crate::mesh::{Expansion, Spot};
use crate::scene::Position;

#[derive(Clone, Debug, Default)]
pub struct Route {
    /// From start to goal.
    pub points: Vec<Point>,
    /// Links count for their time at walking pace.
    pub length: f64,
}

/// One point of a route.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub spot: Spot,
    /// From the start, with links counted at walking pace.
    pub distance: f64,
    /// Whether it is reached by a link, and not on foot.
    pub by_link: bool,
}

/// Scratch space for finding routes. Reuse one, and it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Router {
    search: Search,
    expansion: Expansion,
    last_legs: Vec<Leg>,
    /// For each node, the length of its leg to the goal, or infinity.
    to_goal: Vec<f64>,
    route: Route,
    /// The last node of the route.
    last: Option<NodeId>,
    expanded: Vec<NodeId>,
}

impl Router {
    /// `None` if the goal cannot be reached. The landmarks must be those of the graph.
    pub fn find(&mut self, graph: &Graph, landmarks: &Landmarks, start: Spot, goal: Spot) -> Option<&Route> {
        let mesh = graph.mesh();
        self.expanded.clear();
        let direct = self.expansion.sees(mesh, start, goal).then(|| mesh.length_along(start, goal.point));
        let mut best = (direct.unwrap_or(f64::INFINITY), None);
        let joined = mesh.component(start.triangle) == mesh.component(goal.triangle);
        if !graph.jumps().is_empty() || (joined && (direct.is_none() || mesh.is_sloped())) {
            best = self.search(graph, landmarks, start, goal, best.0);
        }
        let (length, last) = Some(best).filter(|best| best.0.is_finite())?;
        let bends = last.into_iter().flat_map(|last| self.search.route_back(last));
        (self.route.length, self.last) = (length, last);
        self.route.points.clear();
        self.route.points.push(goal.point);
        self.route.points.extend(bends.map(|step| graph.point(step.node)).chain([start.point]));
        self.route.points.reverse();
        Some(&self.route)
    }

    /// The route last found, between these ends, as a line that lies on the floor.
    pub fn line(&self, graph: &Graph, start: Spot, goal: Spot) -> Vec<Position> {
        graph
            .mesh()
            .line_through(&self.stops(graph, start, goal).iter().map(|stop| stop.spot).collect::<Vec<_>>())
    }

    /// The points of the route last found, between these ends.
    pub fn stops(&self, graph: &Graph, start: Spot, goal: Spot) -> Vec<Stop> {
        let end = |spot, distance| Stop { spot, distance, by_link: false };
        let bends = self.steps_back().map(|Step { node, distance, by_link }| Stop {
            spot: graph.spot(node),
            distance,
            by_link,
        });
        let mut stops: Vec<_> =
            [end(goal, self.route.length)].into_iter().chain(bends).chain([end(start, 0.0)]).collect();
        stops.reverse();
        stops
    }

    /// The nodes that the last search went on from, in order.
    pub fn expanded(&self) -> &[NodeId] {
        &self.expanded
    }

    /// The nodes of the route last found, backwards from its goal.
    pub fn steps_back(&self) -> impl Iterator<Item = Step> {
        self.last.into_iter().flat_map(|last| self.search.route_back(last))
    }

    /// The length and last node of the best route, if it is shorter than the one known.
    fn search(
        &mut self,
        graph: &Graph,
        landmarks: &Landmarks,
        start: Spot,
        goal: Spot,
        known: f64,
    ) -> (f64, Option<NodeId>) {
        graph.legs_from(goal, &mut self.expansion, &mut self.last_legs);
        self.to_goal.resize(graph.node_count(), f64::INFINITY);
        self.last_legs.iter().for_each(|leg| self.to_goal[leg.to.index()] = leg.length);
        let by_link = graph.jumps().iter().map(|jump| jump.cost + graph.point(jump.to).distance(goal.point));
        let mut guide = Towards {
            graph,
            landmarks,
            bearings: landmarks.bearings(&self.last_legs),
            goal: goal.point,
            by_link: by_link.fold(f64::INFINITY, f64::min),
            to_goal: &self.to_goal,
            best: (known, None),
        };
        self.search.begin_guided(graph, &[start], &mut guide);
        while let Some((node, _)) = self.search.settle_guided(graph, guide.best.0, &mut guide) {
            self.expanded.push(node);
        }
        let best = guide.best;
        self.last_legs.iter().for_each(|leg| self.to_goal[leg.to.index()] = f64::INFINITY);
        best
    }
}

struct Towards<'a> {
    graph: &'a Graph,
    landmarks: &'a Landmarks,
    bearings: Bearings,
    goal: Point,
    /// No route that takes a link is shorter. A teleport beats any bound that assumes walking.
    by_link: f64,
    to_goal: &'a [f64],
    best: (f64, Option<NodeId>),
}

impl Guide for Towards<'_> {
    #[inline]
    fn improved(&mut self, node: NodeId, distance: f64) {
        let (mut length, mesh) = (distance + self.to_goal[node.index()], self.graph.mesh());
        if length < self.best.0 && mesh.is_sloped() {
            length = distance + mesh.length_along(self.graph.spot(node), self.goal);
        }
        if length < self.best.0 {
            self.best = (length, Some(node));
        }
    }

    #[inline]
    fn priority(&self, node: NodeId, distance: f64, dead_end: bool) -> Option<f64> {
        if dead_end {
            return None;
        }
        let on_foot =
            self.graph.point(node).distance(self.goal).max(self.landmarks.bound(node, &self.bearings));
        Some(distance + on_foot.min(self.by_link)).filter(|&priority| priority < self.best.0)
    }
}
