use std::sync::Arc;

use super::{Fisk, enough_for_share};
use crate::InputError;
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::sight::{Coverage, Lens};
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
        let (stops, eyes): (Vec<Spot>, Vec<Spot>) = cameras(surfaces).into_iter().unzip();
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

/// Each camera's spot on the walk mesh and on the sight mesh.
fn cameras(Surfaces { sight, walk, vantage, radius, .. }: &Surfaces) -> Vec<(Spot, Spot)> {
    let fisk = |mesh: &Mesh| {
        Fisk::new(mesh).cameras.into_iter().map(|vertex| mesh.vertex_spot(vertex)).collect::<Vec<_>>()
    };
    let sure: Vec<_> = fisk(vantage)
        .into_iter()
        .filter_map(|spot| walk.carry(spot, vantage).zip(sight.carry(spot, vantage)))
        .collect();
    if *radius == 0.0 {
        return sure;
    }
    // A body radius rounds each corner into many, and so would multiply the cameras. Those of the
    // level as drawn step back from the walls instead, and others fill in what they then miss.
    let stepped_back =
        fisk(sight).into_iter().filter_map(|spot| walk.nearest(sight.place(spot), 4.0 * radius));
    let mut cameras: Vec<_> =
        stepped_back.filter_map(|stop| Some((stop, sight.carry(stop, walk)?))).collect();
    let mut coverage = Coverage::new(sight);
    cameras.iter().for_each(|camera| _ = coverage.add(camera.1, &Lens::default()));
    let eyes: Vec<Spot> = sure.iter().map(|camera| camera.1).collect();
    cameras.extend(enough_for_share(&mut coverage, &eyes, 1.0).into_iter().map(|index| sure[index]));
    // A part of the floor may be seen whole from another, and must still have a camera to start from.
    let mut served = vec![false; walk.component_areas().len()];
    cameras.iter().for_each(|camera| served[walk.component(camera.0.triangle)] = true);
    cameras.extend(sure.iter().filter(|camera| !served[walk.component(camera.0.triangle)]));
    cameras
}
