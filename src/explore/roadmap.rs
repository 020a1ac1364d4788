//! The thesis' two roadmaps (section 4.1), with its choices of target and granularity (5.1.1).

use std::sync::Arc;

use serde::Deserialize;

use super::Stop;
use crate::InputError;
use crate::geometry::Point;
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::walk::{DualGraph, DualSearch, Graph, NodeId, Search, Step};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum RoadmapKind {
    /// Reflex corners, joined by bitangents.
    #[default]
    ShortestPath,
    /// Each triangle's centroid, joined to the middles of its open sides.
    Triangulation,
}

/// The nodes that a walker may head for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Targets {
    #[default]
    Cameras,
    All,
}

/// Where the walker looks: at nodes only, or also along each line at every half or third of the
/// roadmap's mean line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Granularity {
    #[default]
    Regular = 1,
    Double = 2,
    Triple = 3,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoadmapOptions {
    pub kind: RoadmapKind,
    pub targets: Targets,
    pub granularity: Granularity,
}

#[derive(Debug)]
enum Network {
    Corners(Graph),
    Triangles(DualGraph),
}

#[derive(Debug)]
pub struct Roadmap {
    network: Network,
    pub(super) walk: Arc<Mesh>,
    pub(super) sight: Arc<Mesh>,
    /// For each node, the number of the target that stands there.
    target_at: Vec<Option<u32>>,
    /// The cameras come first.
    pub(super) targets: Vec<(NodeId, Stop)>,
    cameras: usize,
    /// How far apart the walker looks along a line, if it does.
    interval: Option<f64>,
}

impl Roadmap {
    pub fn new(
        surfaces: &Surfaces,
        pace: f64,
        cameras: &[Stop],
        options: RoadmapOptions,
    ) -> Result<Self, InputError> {
        let Surfaces { sight, walk, vantage, links, .. } = surfaces;
        let feet = |stops: &[Stop]| stops.iter().map(|stop| stop.foot).collect::<Vec<_>>();
        let all = options.targets == Targets::All;
        let (network, targets, mut target_at);
        if options.kind == RoadmapKind::Triangulation {
            let graph = DualGraph::new(walk, links, pace, &feet(cameras));
            let ways = graph
                .ways()
                .filter(|_| all)
                .filter_map(|way| Some((way, Stop::at(surfaces, graph.spot(way))?)));
            targets = graph.stops().zip(cameras.iter().copied()).chain(ways).collect::<Vec<_>>();
            target_at = vec![None; graph.node_count()];
            network = Network::Triangles(graph);
        } else {
            let (mut graph, mut stops) = (Graph::new(walk, links, pace, &feet(cameras))?, cameras.to_vec());
            if all {
                // Only a stop's distance is exact, so each corner without a camera becomes one.
                let mut free = vec![true; graph.node_count()];
                cameras
                    .iter()
                    .filter_map(|stop| graph.corner_under(stop.foot))
                    .for_each(|at| free[at.index()] = false);
                stops.extend(
                    graph
                        .corners()
                        .filter(|at| free[at.index()])
                        .filter_map(|at| Stop::at(surfaces, graph.spot(at))),
                );
                graph = Graph::new(walk, links, pace, &feet(&stops))?;
            }
            target_at = vec![None; graph.node_count()];
            // Where smoke meets a corner, several cameras may stand on it, and each needs its own visit.
            for (number, stop) in (0..).zip(&stops).filter(|_| Arc::ptr_eq(vantage, walk)) {
                graph.corner_under(stop.foot).inspect(|corner| target_at[corner.index()] = Some(number));
            }
            targets = graph.stops().zip(stops).collect();
            network = Network::Corners(graph);
        }
        (0..).zip(&targets).for_each(|(number, target)| target_at[target.0.index()] = Some(number));
        let (walk, sight, cameras) = (walk.clone(), sight.clone(), cameras.len());
        let mut roadmap = Self { network, walk, sight, target_at, targets, cameras, interval: None };
        if options.granularity != Granularity::Regular {
            let lines = roadmap.lines();
            let mean = lines.iter().map(|[a, b]| a.distance(*b)).sum::<f64>() / lines.len() as f64;
            roadmap.interval =
                Some(mean / f64::from(options.granularity as u8)).filter(|&interval| interval > 0.0);
        }
        Ok(roadmap)
    }

    pub fn cameras(&self) -> Vec<Stop> {
        self.targets[..self.cameras].iter().map(|target| target.1).collect()
    }

    pub fn lines(&self) -> Vec<[Point; 2]> {
        match &self.network {
            Network::Corners(graph) => graph.bitangents().chain(graph.spurs()).collect(),
            Network::Triangles(graph) => graph.lines(),
        }
    }

    /// The nodes that are not cameras.
    pub fn ways(&self) -> Vec<Point> {
        let nodes: Vec<NodeId> = match &self.network {
            Network::Corners(graph) => graph.corners().collect(),
            Network::Triangles(graph) => graph.ways().collect(),
        };
        let free = |node: &NodeId| self.target_at(*node).is_none_or(|target| target >= self.cameras);
        nodes.into_iter().filter(free).map(|node| self.spot(node).point).collect()
    }

    /// Where the walker looks between the ends of a line, as rising shares of the way. The points are
    /// the same in both directions.
    pub fn looks_along(&self, [from, to]: [Point; 2]) -> impl Iterator<Item = f64> + use<> {
        let step = self.interval.map_or(1.0, |interval| interval / from.distance(to));
        let count = ((1.0 - 1e-9) / step) as usize;
        let first = if (from.x, from.y) < (to.x, to.y) { step } else { 1.0 - step * count as f64 };
        (0..count).map(move |index| first + step * index as f64)
    }

    pub(super) fn node_count(&self) -> usize {
        self.target_at.len()
    }

    pub(super) fn spot(&self, node: NodeId) -> Spot {
        match &self.network {
            Network::Corners(graph) => graph.spot(node),
            Network::Triangles(graph) => graph.spot(node),
        }
    }

    pub(super) fn target_at(&self, node: NodeId) -> Option<usize> {
        self.target_at[node.index()].map(|number| number as usize)
    }

    /// Where a walker at a node looks from.
    pub(super) fn eye(&self, node: NodeId) -> Option<Spot> {
        match self.target_at(node) {
            Some(target) => Some(self.targets[target].1.eye),
            None => self.sight.carry(self.spot(node), &self.walk),
        }
    }
}

/// Meets a roadmap's targets in order of distance.
#[derive(Debug, Default)]
pub(super) struct Pathfinder {
    corners: Search,
    triangles: DualSearch,
    /// In the units of a [`super::Meter`].
    pub work: u64,
}

impl Pathfinder {
    pub fn begin(&mut self, roadmap: &Roadmap, start: Spot) {
        match &roadmap.network {
            Network::Corners(graph) => self.corners.begin(graph, &[start]),
            Network::Triangles(graph) => self.triangles.begin(graph, start),
        }
    }

    /// The number of the next target, and the distance to it.
    pub fn next(&mut self, roadmap: &Roadmap) -> Option<(usize, f64)> {
        loop {
            self.work += 100;
            let (node, distance) = match &roadmap.network {
                Network::Corners(graph) => self.corners.settle(graph),
                Network::Triangles(graph) => self.triangles.settle(graph),
            }?;
            if let Some(target) = roadmap.target_at(node).filter(|&target| roadmap.targets[target].0 == node)
            {
                return Some((target, distance));
            }
        }
    }

    /// The route to a target that has been met, backwards from it.
    pub fn route_back(&self, roadmap: &Roadmap, target: usize) -> Vec<Step> {
        let node = roadmap.targets[target].0;
        match &roadmap.network {
            Network::Corners(_) => self.corners.route_back(node).collect(),
            Network::Triangles(_) => self.triangles.route_back(node).collect(),
        }
    }
}
