//! What a roadmap is asked to be, and the defaults.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::error::refuse;
use crate::geometry::Random;
use crate::mesh::Mesh;
use crate::trails::Sample;

const MOST_NODES: usize = 1_000_000;
pub(super) const MOST_EDGES: usize = 4_000_000;
const MOST_SEGMENTS: usize = 1024;
const USUAL_NODES: usize = 2000;
const USUAL_TREE: usize = 20_000;
const USUAL_SEGMENTS: usize = 36;
/// The default radius holds about this many of a point's neighbours.
const NEIGHBOURS: f64 = 18.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum SampledKind {
    /// Each point is joined to every neighbour that it can walk to.
    #[default]
    Prm,
    /// Only to neighbours that it is not yet connected with.
    LoopFree,
    /// As `prm`, and a line towards the nearest neighbour out of reach is kept up to the wall.
    GreedyPrm,
    Rrt,
    /// Each branch runs on to its sample, or to a wall.
    GreedyRrt,
    /// A tree from each end.
    RrtConnect,
    /// Square segments, each with a roadmap of its own when a route needs it.
    Grid,
    Quadtree,
    Voronoi,
}

impl SampledKind {
    pub fn is_tree(self) -> bool {
        matches!(self, Self::Rrt | Self::GreedyRrt | Self::RrtConnect)
    }

    pub fn is_segmented(self) -> bool {
        matches!(self, Self::Grid | Self::Quadtree | Self::Voronoi)
    }
}

/// A way to choose points. They are added in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Selection {
    MergedTrails,
    RawTrails,
    /// Guards that see no other, and points that connect them.
    Visibility,
    /// Between two walls.
    Bridge,
    /// Near a wall.
    Gaussian,
    /// Random, and more likely near trails.
    TrailBias,
    Grid,
    Random,
    Halton,
}

impl Selection {
    pub fn needs_trails(self) -> bool {
        matches!(self, Self::MergedTrails | Self::RawTrails | Self::TrailBias)
    }
}

/// Where Voronoi segments have their seeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Seeding {
    Random,
    #[default]
    Halton,
    Clusters,
    /// Half clusters, and half Halton.
    Mixed,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct RoadmapMethod {
    #[cfg_attr(feature = "bindings", ts(as = "Option<SampledKind>", optional))]
    pub kind: SampledKind,
    /// 2,000 if absent. A tree gives up at this many, or else at 20,000.
    pub nodes: Option<usize>,
    /// How far apart two points may be joined, and a tree's step. If absent, it holds about 18 points.
    pub neighbour_radius: Option<f64>,
    /// The weight of each way to choose points. If absent, all of the merged trails and then Halton points,
    /// or for a tree, random ones.
    pub mix: Option<BTreeMap<Selection, f64>>,
    /// How near trail points are merged. Half the radius, if absent.
    pub merge: Option<f64>,
    /// About how many segments there are, and the most that a quadtree has. 36 if absent.
    pub segments: Option<usize>,
    pub seeding: Option<Seeding>,
    pub seed: Option<u32>,
}

/// A method with nothing left open.
pub(super) struct Recipe<'a> {
    pub kind: SampledKind,
    pub nodes: usize,
    pub radius: f64,
    /// Shares that add up to 1. Merged trails with an infinite share are taken whole.
    pub mix: Vec<(Selection, f64)>,
    pub merge: f64,
    pub segments: usize,
    pub seeding: Seeding,
    pub seed: u64,
    /// Shuffled, so that a share of them favours no part of the file.
    pub trails: Vec<&'a [Sample]>,
}

impl RoadmapMethod {
    pub fn uses_trails(&self) -> bool {
        let mixed = |mix: &BTreeMap<Selection, f64>| {
            mix.iter().any(|(way, &weight)| way.needs_trails() && weight > 0.0)
        };
        self.mix.as_ref().map_or(!self.kind.is_tree(), mixed) || self.seeds_by_trails()
    }

    fn seeds_by_trails(&self) -> bool {
        self.kind == SampledKind::Voronoi && matches!(self.seeding, Some(Seeding::Clusters | Seeding::Mixed))
    }

    /// Whether it cannot do without them.
    pub fn needs_trails(&self) -> bool {
        self.seeds_by_trails() || self.mix.is_some() && self.uses_trails()
    }

    pub(super) fn settled<'a>(&self, mesh: &Mesh, trails: &[&'a [Sample]]) -> Result<Recipe<'a>, InputError> {
        let (kind, segments) = (self.kind, self.segments.unwrap_or(USUAL_SEGMENTS));
        let nodes = self.nodes.unwrap_or(if kind.is_tree() { USUAL_TREE } else { USUAL_NODES });
        if !(1..=MOST_NODES).contains(&nodes) {
            refuse!("a roadmap has from 1 to {MOST_NODES} nodes, not {nodes}");
        } else if !(1..=MOST_SEGMENTS).contains(&segments) {
            refuse!("there can be from 1 to {MOST_SEGMENTS} segments, not {segments}");
        }
        let usual = (NEIGHBOURS * mesh.area() / (PI * self.nodes.unwrap_or(USUAL_NODES) as f64)).sqrt();
        let radius = self.neighbour_radius.unwrap_or_else(|| format!("{usual:.1e}").parse().unwrap_or(usual));
        let merge = self.merge.unwrap_or(radius / 2.0);
        for (what, value) in [("neighbour radius", radius), ("merging distance", merge)] {
            if !(value > 0.0 && value.is_finite()) {
                refuse!("the {what} must be a number above 0, not {value}");
            }
        }
        let pairs = (nodes as f64).powi(2) / 2.0 * (PI * radius * radius / mesh.area()).min(1.0);
        if !kind.is_tree() && pairs > 2.0 * MOST_EDGES as f64 {
            return Err(too_many_edges());
        }
        if self.needs_trails() && !trails.iter().copied().flatten().any(|sample| sample.standing().is_some())
        {
            refuse!("this method needs trails, and no point of one lies on the floor");
        }
        let (seed, mut trails) = (self.seed.unwrap_or(1).into(), trails.to_vec());
        Random::new(seed).shuffle(&mut trails);
        let (mix, seeding) = (self.shares()?, self.seeding.unwrap_or_default());
        Ok(Recipe { kind, nodes, radius, mix, merge, segments, seeding, seed, trails })
    }

    fn shares(&self) -> Result<Vec<(Selection, f64)>, InputError> {
        use Selection::{Halton, MergedTrails, Random, TrailBias};
        let Some(mix) = &self.mix else {
            let usual = [(MergedTrails, f64::INFINITY), (Halton, 1.0)];
            return Ok(if self.kind.is_tree() { vec![(Random, 1.0)] } else { usual.into() });
        };
        let total: f64 = mix.values().sum();
        if !(total > 0.0 && total.is_finite()) || mix.values().any(|&weight| weight < 0.0) {
            refuse!("the weights of the ways to choose points must be 0 or more, and not all 0");
        }
        let shares: Vec<_> =
            mix.iter().filter(|way| *way.1 > 0.0).map(|(&way, weight)| (way, weight / total)).collect();
        let only = |ways: &[Selection]| shares.iter().all(|share| ways.contains(&share.0));
        if self.kind.is_tree() && !only(&[Random, Halton, TrailBias]) {
            refuse!("a tree's points are random, Halton or trail-biased");
        } else if self.kind.is_segmented() && !only(&[Halton, MergedTrails]) {
            refuse!("a segment's points are Halton points and merged trails");
        }
        Ok(shares)
    }
}

pub(super) fn too_many_edges() -> InputError {
    InputError::new(format!(
        "the roadmap would have over {MOST_EDGES} edges. Use fewer nodes, or a smaller radius"
    ))
}
