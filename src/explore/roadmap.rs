use std::sync::Arc;

use super::Fisk;
use crate::InputError;
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::walk::{Graph, NodeId};

/// The thesis' shortest-path roadmap: the corner graph, with Fisk's cameras as its stops.
#[derive(Debug)]
pub struct Roadmap {
    pub(super) graph: Graph,
    pub(super) sight: Arc<Mesh>,
    /// For each node, the number of the camera that stands there.
    camera_at: Vec<Option<u32>>,
    /// Each camera's node, and its spot on the sight mesh.
    pub(super) cameras: Vec<(NodeId, Spot)>,
}

impl Roadmap {
    /// The cameras stand where a walker can, and see all such floor.
    pub fn new(surfaces: &Surfaces, pace: f64) -> Result<Self, InputError> {
        let Surfaces { sight, walk, vantage, links, .. } = surfaces;
        let spots = Fisk::new(vantage).cameras.into_iter().map(|vertex| vantage.vertex_spot(vertex));
        let (stops, eyes): (Vec<Spot>, Vec<Spot>) =
            spots.filter_map(|spot| walk.carry(spot, vantage).zip(sight.carry(spot, vantage))).unzip();
        let graph = Graph::new(walk, links, pace, &stops)?;
        let mut camera_at = vec![None; graph.node_count()];
        for (number, stop) in graph.stops().enumerate() {
            camera_at[stop.index()] = Some(number as u32);
            // Where smoke meets a corner, several cameras may stand on it, and each needs its own visit.
            if let Some(corner) = graph.corner_under(stops[number]).filter(|_| Arc::ptr_eq(vantage, walk)) {
                camera_at[corner.index()] = Some(number as u32);
            }
        }
        let cameras = graph.stops().zip(eyes).collect();
        Ok(Self { graph, sight: sight.clone(), camera_at, cameras })
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub(super) fn camera_at(&self, node: NodeId) -> Option<usize> {
        self.camera_at[node.index()].map(|number| number as usize)
    }

    /// Where a walker at a node looks from.
    pub(super) fn eye(&self, node: NodeId) -> Option<Spot> {
        match self.camera_at(node) {
            Some(camera) => Some(self.cameras[camera].1),
            None => self.sight.carry(self.graph.spot(node), self.graph.mesh()),
        }
    }
}
