//! The thesis' five greedy tours (section 4.2.2).
//!
//! The walker goes from camera to camera by shortest routes, looks round at every node on the way,
//! and stops as soon as nothing is left to see. Distances and views are found as they are needed,
//! where the thesis tabulates them all first.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Roadmap;
use crate::mesh::{Expansion, Spot};
use crate::sight::{Coverage, Lens};
use crate::walk::{Search, Step};

/// Which unvisited camera to walk to next. Ties go to the nearer one, then to the lower id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Strategy {
    Nearest,
    Farthest,
    /// The nearest that cannot be seen from here, or else the nearest.
    NearestNonVisible,
    /// The one whose own view adds the most floor.
    MaxUnion,
    /// The one whose own view adds the most floor for the distance to it.
    MaxUnionDistance,
}

impl Strategy {
    pub const ALL: [Self; 5] =
        [Self::Nearest, Self::Farthest, Self::NearestNonVisible, Self::MaxUnion, Self::MaxUnionDistance];

    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nearest => "nearest",
            Self::Farthest => "farthest",
            Self::NearestNonVisible => "nearest-non-visible",
            Self::MaxUnion => "max-union",
            Self::MaxUnionDistance => "max-union-distance",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    /// On the walk mesh.
    pub spot: Spot,
    /// Walked so far.
    pub distance: f64,
    /// Of all floor, seen from this viewpoint and the earlier ones.
    pub share: f64,
    pub by_link: bool,
}

#[derive(Clone, Debug)]
pub struct Tour {
    /// The first is the start.
    pub viewpoints: Vec<Viewpoint>,
}

impl Tour {
    pub fn last(&self) -> &Viewpoint {
        &self.viewpoints[self.viewpoints.len() - 1]
    }
}

/// A tour in the making, one camera at a time.
#[derive(Debug)]
pub struct Explorer {
    roadmap: Arc<Roadmap>,
    strategy: Strategy,
    tour: Tour,
    /// How many viewpoints lead up to the last that saw anything new.
    useful: usize,
    coverage: Coverage,
    /// For each node, whether its view has been added.
    looked: Vec<bool>,
    /// For each camera, at least what it would add, or `None` once it is visited or out of reach.
    gains: Vec<Option<f64>>,
    /// The components of the sight mesh that hold a camera within reach and are not yet all seen.
    unfinished: Vec<usize>,
    reachable_area: f64,
    eye: Option<Spot>,
    search: Search,
    expansion: Expansion,
}

impl Explorer {
    /// The start is a spot of the walk mesh.
    pub fn new(roadmap: Arc<Roadmap>, strategy: Strategy, start: Spot) -> Self {
        let (graph, sight) = (&roadmap.graph, &roadmap.sight);
        let mut search = Search::default();
        search.begin(graph, &[start]);
        while search.settle(graph).is_some() {}
        let gains =
            roadmap.cameras.iter().map(|camera| search.distance(camera.0).map(|_| f64::INFINITY)).collect();
        let reached = roadmap.cameras.iter().filter(|camera| search.distance(camera.0).is_some());
        let unfinished = sorted(reached.clone().map(|camera| sight.component(camera.1.triangle)));
        let walked = sorted(reached.map(|camera| graph.mesh().component(graph.spot(camera.0).triangle)));

        let mut coverage = Coverage::new(sight);
        let eye = sight.carry(start, graph.mesh());
        eye.map(|eye| coverage.add(eye, &Lens::default()));
        let first = Viewpoint { spot: start, distance: 0.0, share: coverage.share(), by_link: false };
        Self {
            strategy,
            tour: Tour { viewpoints: vec![first] },
            useful: 1,
            coverage,
            looked: vec![false; graph.node_count()],
            gains,
            unfinished,
            reachable_area: walked.into_iter().map(|part| graph.mesh().component_areas()[part]).sum(),
            eye,
            search,
            expansion: Expansion::default(),
            roadmap,
        }
    }

    /// The share of the walkable floor that no route from the start leads to.
    pub fn unreachable_share(&self) -> f64 {
        (1.0 - self.reachable_area / self.roadmap.graph.mesh().area()).max(0.0)
    }

    /// From 0 to 1. The share of cameras that are done with, which grows more evenly than coverage.
    pub fn progress(&self) -> f64 {
        let done = self.gains.iter().filter(|gain| gain.is_none_or(|gain| gain == 0.0)).count();
        done as f64 / self.gains.len().max(1) as f64
    }

    /// Walks to the next camera. Returns false once the tour is over.
    pub fn advance(&mut self) -> bool {
        let Some(camera) = (!self.sees_all()).then(|| self.choose()).flatten() else { return false };
        let mut route: Vec<Step> = self.search.route_back(self.roadmap.cameras[camera].0).collect();
        let so_far = self.tour.last().distance;
        while let Some(step) = route.pop().filter(|_| !self.sees_all()) {
            self.visit(step, so_far);
        }
        true
    }

    /// Every viewpoint so far.
    pub fn walked(&self) -> &[Viewpoint] {
        &self.tour.viewpoints
    }

    /// The walk so far, up to the last viewpoint that saw anything new.
    pub fn tour(&self) -> Tour {
        Tour { viewpoints: self.tour.viewpoints[..self.useful].to_vec() }
    }

    fn sees_all(&mut self) -> bool {
        while self.unfinished.pop_if(|component| self.coverage.sees_all_of(*component)).is_some() {}
        self.unfinished.is_empty()
    }

    fn visit(&mut self, step: Step, so_far: f64) {
        if let Some(camera) = self.roadmap.camera_at(step.node) {
            self.gains[camera] = None;
        }
        self.eye = self.roadmap.eye(step.node);
        let fresh = !std::mem::replace(&mut self.looked[step.node.index()], true);
        let gain = self.eye.filter(|_| fresh).map_or(0.0, |eye| self.coverage.add(eye, &Lens::default()));
        let (spot, share) = (self.roadmap.graph.spot(step.node), self.coverage.share());
        let viewpoint = Viewpoint { spot, distance: so_far + step.distance, share, by_link: step.by_link };
        let changed = gain > 0.0 || share > self.tour.last().share;
        match self.tour.viewpoints.last_mut() {
            Some(last) if last.spot.point == spot.point && !step.by_link => last.share = share,
            _ => self.tour.viewpoints.push(viewpoint),
        }
        if changed {
            self.useful = self.tour.viewpoints.len();
        }
    }

    /// Meets the cameras in order of distance, and stops once no farther one could win.
    fn choose(&mut self) -> Option<usize> {
        let Self { roadmap, search, gains, coverage, expansion, strategy, eye, .. } = self;
        let most_gain = gains.iter().flatten().fold(0f64, |most, &gain| most.max(gain));
        search.begin(&roadmap.graph, &[self.tour.last().spot]);
        let mut best: Option<(f64, usize)> = None;
        while let Some((node, distance)) = search.settle(&roadmap.graph) {
            let Some(camera) = roadmap.camera_at(node).filter(|&camera| roadmap.cameras[camera].0 == node)
            else {
                continue;
            };
            let Some(gain) = &mut gains[camera] else { continue };
            let (target, to_beat) = (roadmap.cameras[camera].1, best.map_or(-1.0, |best| best.0));
            let score = match strategy {
                Strategy::Nearest => return Some(camera),
                Strategy::Farthest => distance,
                Strategy::NearestNonVisible
                    if eye.is_some_and(|eye| expansion.sees(&roadmap.sight, eye, target)) =>
                {
                    0.0
                }
                Strategy::NearestNonVisible => return Some(camera),
                Strategy::MaxUnion | Strategy::MaxUnionDistance => {
                    let cost = if *strategy == Strategy::MaxUnion {
                        1.0
                    } else {
                        distance.max(roadmap.sight.tolerance())
                    };
                    if most_gain / cost <= to_beat {
                        break;
                    }
                    // A gain only shrinks, so a stale one that loses need not be measured again.
                    if *gain / cost > to_beat {
                        *gain = coverage.gain(target, &Lens::default());
                    }
                    *gain / cost
                }
            };
            if score > to_beat {
                best = Some((score, camera));
            }
        }
        best.map(|best| best.1)
    }
}

fn sorted(components: impl Iterator<Item = usize>) -> Vec<usize> {
    components.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
