//! The triangulation roadmap: each triangle's centroid is joined to the middles of its open sides, and
//! to the stops in it. Its routes are longer than the shortest, and keep away from the walls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::{NodeId, Step};
use crate::geometry::{Buckets, Point, convex};
use crate::mesh::{Mesh, MeshLink, Spot};

#[derive(Debug)]
pub struct DualGraph {
    mesh: Arc<Mesh>,
    /// The centroids, in the order of their triangles; then the middles; then the links' ends; then the stops.
    spots: Vec<Spot>,
    /// From each node, where it leads and how far that is.
    steps: Buckets<Step>,
    ways: usize,
    stops: usize,
}

impl DualGraph {
    /// `pace` is the walking speed in the mesh's units a second.
    pub fn new(mesh: &Arc<Mesh>, links: &[MeshLink], pace: f64, stops: &[Spot]) -> Self {
        let mut spots: Vec<Spot> =
            mesh.triangles().map(|t| mesh.spot_in(t, convex::middle(&mesh.corners(t)))).collect();
        let mut steps = Vec::new();
        let mut join = |spot: Spot, triangles: &mut dyn Iterator<Item = usize>| {
            let own = spots.len();
            spots.push(spot);
            for centroid in triangles {
                let distance = spots[centroid].point.distance(spot.point);
                for (from, to) in [(own, centroid), (centroid, own)] {
                    steps.push((from as u32, Step { node: NodeId(to as u32), distance, by_link: false }));
                }
            }
        };
        for (edge, twin) in
            mesh.edges().filter_map(|edge| Some((edge, mesh.twin(edge).filter(|&twin| twin > edge)?)))
        {
            let [a, b] = mesh.ends(edge);
            let middle = mesh.spot_in(edge.triangle(), a.towards(b, 0.5));
            join(middle, &mut [edge, twin].into_iter().map(|side| side.triangle().index()));
        }
        for &spot in links.iter().flat_map(|link| [&link.from, &link.to]).chain(stops) {
            join(spot, &mut mesh.triangles_at(spot).map(|triangle| triangle.index()));
        }
        let (stops, ways) = (spots.len() - stops.len(), spots.len() - stops.len() - 2 * links.len());
        for (from, link) in (ways as u32..).step_by(2).zip(links) {
            let distance = link.seconds * pace + link.length;
            steps.push((from, Step { node: NodeId(from + 1), distance, by_link: true }));
        }
        Self { mesh: mesh.clone(), steps: Buckets::new(spots.len(), &steps), spots, ways, stops }
    }

    pub fn node_count(&self) -> usize {
        self.spots.len()
    }

    pub fn spot(&self, node: NodeId) -> Spot {
        self.spots[node.index()]
    }

    /// The centroids and the middles.
    pub fn ways(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.ways as u32).map(NodeId)
    }

    /// In the order given.
    pub fn stops(&self) -> impl Iterator<Item = NodeId> + use<> {
        (self.stops as u32..self.spots.len() as u32).map(NodeId)
    }

    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// Each walk in both directions, and each link.
    pub fn steps(&self) -> impl Iterator<Item = (NodeId, Step)> {
        (0..self.spots.len())
            .flat_map(|from| self.steps[from].iter().map(move |&step| (NodeId(from as u32), step)))
    }

    /// The memory of its arrays, without the mesh.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.spots[..]) + self.steps.bytes()
    }

    /// Each straight walk, once.
    pub fn lines(&self) -> Vec<[Point; 2]> {
        let from = |t: usize| {
            self.steps[t].iter().map(move |step| [self.spots[t].point, self.spot(step.node).point])
        };
        (0..self.mesh.triangle_count()).flat_map(from).collect()
    }
}

/// Dijkstra's algorithm on a [`DualGraph`], a node at a time, like [`super::Search`].
#[derive(Clone, Debug, Default)]
pub struct DualSearch {
    /// For each node, the last step to it and the node before.
    labels: Vec<Option<(Step, Option<NodeId>)>>,
    reached: Vec<NodeId>,
    queue: BinaryHeap<Reverse<(u64, NodeId)>>,
    /// For A*: the goal, and the least that a route which takes a link can cost.
    aim: Option<(Point, f64)>,
}

impl DualSearch {
    /// A start that is no node is joined to the centroids of its triangles.
    pub fn begin(&mut self, graph: &DualGraph, start: Spot) {
        self.aim = None;
        self.set_out(graph, start);
    }

    /// Makes it A*: nodes come in the order of a lower bound on the route through them to the goal.
    pub fn begin_towards(&mut self, graph: &DualGraph, start: Spot, goal: Point) {
        let links = (graph.ways..graph.stops).flat_map(|end| &graph.steps[end]).filter(|step| step.by_link);
        let by_link = links.map(|step| step.distance + graph.spot(step.node).point.distance(goal));
        self.aim = Some((goal, by_link.fold(f64::INFINITY, f64::min)));
        self.set_out(graph, start);
    }

    fn priority(&self, graph: &DualGraph, node: NodeId, distance: f64) -> u64 {
        let left = |(goal, by_link): (Point, f64)| graph.spot(node).point.distance(goal).min(by_link);
        (distance + self.aim.filter(|_| !cfg!(slim)).map_or(0.0, left)).to_bits()
    }

    fn set_out(&mut self, graph: &DualGraph, start: Spot) {
        self.labels.resize(graph.node_count(), None);
        self.reached.drain(..).for_each(|node| self.labels[node.index()] = None);
        self.queue.clear();
        for triangle in graph.mesh.triangles_at(start) {
            let beside = graph.steps[triangle.index()].iter().map(|step| step.node);
            let under = beside.filter(|&node| graph.spot(node).point == start.point);
            for node in under.chain([NodeId(triangle.index() as u32)]) {
                self.relax(
                    graph,
                    Step { node, distance: start.point.distance(graph.spot(node).point), by_link: false },
                    None,
                );
            }
        }
    }

    fn relax(&mut self, graph: &DualGraph, step: Step, before: Option<NodeId>) {
        let label = &mut self.labels[step.node.index()];
        if label.is_none_or(|known| step.distance < known.0.distance) {
            self.reached.extend(label.is_none().then_some(step.node));
            *label = Some((step, before));
            self.queue.push(Reverse((self.priority(graph, step.node, step.distance), step.node)));
        }
    }

    /// The nearest node not yet returned, with its distance. Ties go to the lowest id.
    pub fn settle(&mut self, graph: &DualGraph) -> Option<(NodeId, f64)> {
        loop {
            let Reverse((bits, node)) = self.queue.pop()?;
            let distance = self.labels[node.index()]?.0.distance;
            if self.priority(graph, node, distance) == bits {
                for &step in &graph.steps[node.index()] {
                    self.relax(graph, Step { distance: distance + step.distance, ..step }, Some(node));
                }
                return Some((node, distance));
            }
        }
    }

    /// The route to a node that has been reached, backwards from it, without the start.
    pub fn route_back(&self, node: NodeId) -> impl Iterator<Item = Step> {
        std::iter::successors(self.labels[node.index()], |label| self.labels[label.1?.index()])
            .map(|label| label.0)
    }
}
