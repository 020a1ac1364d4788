//! Walks as straight legs, and exactly what they see.

use crate::explore::{Goal, Ground, Tour, Viewpoint};
use crate::geometry::ranked;
use crate::mesh::{Expansion, Spot};
use crate::meter::Meter;
use crate::sight::Coverage;
use crate::walk::{Landmarks, Router};

/// The end of a leg. The walker turns right round there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    /// On the walk mesh.
    pub spot: Spot,
    /// Of the leg.
    pub length: f64,
    pub by_link: bool,
}

/// The first waypoint is the start.
pub(super) type Path = Vec<Waypoint>;

pub(super) fn length(path: &[Waypoint]) -> f64 {
    path.iter().map(|waypoint| waypoint.length).sum()
}

#[derive(Debug)]
pub(super) struct Walker<'a> {
    pub ground: Ground<'a>,
    pub goal: Goal,
    /// The walker looks at least this often along a leg.
    pub stride: f64,
    landmarks: &'a Landmarks,
    router: Router,
    expansion: Expansion,
    pub work: u64,
}

impl<'a> Walker<'a> {
    pub fn new(ground: Ground<'a>, landmarks: &'a Landmarks, goal: Goal) -> Self {
        let sight = &ground.surfaces.sight;
        let side = (sight.area() / sight.triangle_count().max(100) as f64).sqrt();
        let stride = side.max(sight.bounds().diagonal() / 500.0);
        let stride = goal.lens.range.map_or(stride, |range| stride.min(range / 2.0));
        Self {
            ground,
            goal,
            stride,
            landmarks,
            router: Router::default(),
            expansion: Expansion::default(),
            work: 0,
        }
    }

    /// Extends a path by the shortest route to a spot. Returns whether there is one.
    pub fn go(&mut self, path: &mut Path, to: Spot) -> bool {
        let (graph, first) = (self.ground.graph, path.len());
        let found = self.router.find(graph, self.landmarks, path[first - 1].spot, to).is_some();
        let steps: Vec<_> = self.router.steps_back().filter(|_| found).collect();
        self.work += if steps.is_empty() { 500 } else { 5000 };
        let mut walked = 0.0;
        let ends =
            steps.iter().rev().map(|step| (graph.spot(step.node), step.by_link.then_some(step.distance)));
        for (spot, linked_at) in ends.chain([(to, None)]).filter(|_| found) {
            let last = path[path.len() - 1].spot;
            let length =
                linked_at.map_or(last.point.distance(spot.point), |distance| (distance - walked).max(0.0));
            walked += length;
            // Where smoke meets a corner, one point has a view on each side of it.
            let turns = spot == to && !self.ground.share_a_view(last, spot);
            if length > 0.0 || linked_at.is_some() || turns {
                path.push(Waypoint { spot, length, by_link: linked_at.is_some() });
            }
        }
        found
    }

    /// Hands over the viewpoints of a leg, last first, each with its distance along the leg.
    fn each_viewpoint(&mut self, from: Spot, to: Waypoint, mut visit: impl FnMut(&Self, Viewpoint) -> bool) {
        let end =
            Viewpoint { spot: to.spot, distance: to.length, share: 0.0, by_link: to.by_link, heading: None };
        if !visit(self, end) || to.by_link {
            return;
        }
        let (parts, heading) = ((to.length / self.stride).round(), self.goal.heading(from, to.spot));
        for share in (1..parts as usize).rev().map(|part| part as f64 / parts) {
            self.work += 150;
            let spot = self.ground.surfaces.walk.spot_between(&mut self.expansion, from, to.spot, share);
            if spot.is_some_and(|spot| {
                !visit(self, Viewpoint { spot, distance: to.length * share, heading, ..end })
            }) {
                return;
            }
        }
    }

    /// Returns whether it saw anything new.
    pub fn look(&self, coverage: &mut Coverage, viewpoint: &Viewpoint) -> bool {
        self.ground
            .eye(viewpoint.spot)
            .is_some_and(|eye| coverage.cuts(eye, &self.goal.facing(viewpoint.heading)))
    }

    /// Adds what is seen after the first waypoint, or as much as reaches the share.
    pub fn see(&mut self, coverage: &mut Coverage, path: &[Waypoint], share: f64) {
        for leg in path.windows(2) {
            self.each_viewpoint(leg[0].spot, leg[1], |walker, viewpoint| {
                !coverage.reaches(share) && {
                    walker.look(coverage, &viewpoint);
                    true
                }
            });
        }
        self.work += coverage.take_work();
    }

    /// The tours of walkers who set out together, and what they leave unseen. A look along a leg is listed
    /// only if it sees something new. Unless it is `returning`, a tour ends with the last that does.
    pub async fn measure(&mut self, paths: &[Path], returning: bool, meter: &Meter) -> (Vec<Tour>, Coverage) {
        let mut all: Vec<(usize, bool, Viewpoint)> = Vec::new();
        for (number, path) in paths.iter().enumerate() {
            let mut walked = 0.0;
            for (index, &to) in path.iter().enumerate() {
                let first = all.len();
                self.each_viewpoint(path[index.saturating_sub(1)].spot, to, |_, viewpoint| {
                    all.push((
                        number,
                        all.len() == first,
                        Viewpoint { distance: walked + viewpoint.distance, ..viewpoint },
                    ));
                    true
                });
                all[first..].reverse();
                walked += to.length;
            }
        }
        let mut coverage = self.goal.floor.clone();
        let mut tours = vec![(Tour { viewpoints: Vec::new() }, 1); paths.len()];
        self.work += 80 * coverage.mesh().triangle_count() as u64;
        for index in ranked(&all.iter().map(|entry| entry.2.distance).collect::<Vec<_>>()) {
            let (number, is_waypoint, viewpoint) = all[index];
            let news = !coverage.reaches(self.goal.share) && self.look(&mut coverage, &viewpoint);
            let (tour, useful) = &mut tours[number];
            if news || is_waypoint {
                tour.viewpoints.push(Viewpoint { share: coverage.share(), ..viewpoint });
            }
            if news || returning {
                *useful = tour.viewpoints.len();
            }
            meter.spend(coverage.take_work() + std::mem::take(&mut self.work)).await;
        }
        tours.iter_mut().for_each(|(tour, useful)| tour.viewpoints.truncate(*useful));
        (tours.into_iter().map(|tour| tour.0).collect(), coverage)
    }
}
