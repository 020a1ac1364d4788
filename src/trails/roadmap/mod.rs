//! Sampled roadmaps: graphs, trees, and graphs that are built a segment at a time.

mod cells;
mod method;
mod net;
mod prm;
mod sampler;
mod segments;
mod trees;

pub use method::{RoadmapMethod, SampledKind, Seeding, Selection};
pub use net::{Edge, EdgeKind, Net, Route};

use super::{Ground, Sample};
use crate::InputError;
use crate::geometry::Point;
use crate::mesh::Spot;

#[derive(Debug, Default)]
pub struct Outcome {
    /// A tree is that of the first pair.
    pub net: Net,
    pub routes: Vec<Option<Route>>,
    pub radius: f64,
    /// Each segment's outline, and whether its roadmap was needed.
    pub segments: Vec<(Vec<Point>, bool)>,
    /// The first so many nodes are gateways.
    pub gateways: usize,
    /// How often a route through the segments failed, and another was chosen.
    pub replans: usize,
    pub notes: Vec<String>,
}

/// Builds a roadmap, and plans between each pair on it.
pub async fn plan(
    ground: &Ground<'_>,
    method: &RoadmapMethod,
    trails: &[&[Sample]],
    pairs: &[[Spot; 2]],
) -> Result<Outcome, InputError> {
    let recipe = method.settled(ground.mesh, trails)?;
    let outcome = match method.kind {
        SampledKind::Prm | SampledKind::LoopFree | SampledKind::GreedyPrm => {
            prm::plan(ground, &recipe, pairs).await
        }
        SampledKind::Rrt | SampledKind::GreedyRrt | SampledKind::RrtConnect => {
            trees::plan(ground, &recipe, pairs).await
        }
        SampledKind::Grid | SampledKind::Quadtree | SampledKind::Voronoi => {
            segments::plan(ground, &recipe, pairs).await
        }
    };
    Ok(Outcome { radius: recipe.radius, ..outcome? })
}
