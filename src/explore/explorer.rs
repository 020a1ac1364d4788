//! The thesis' five greedy tours (section 4.2.2), and frontier exploration (Yamauchi, 1997).
//!
//! The walker goes from target to target along a roadmap, looks at every node on the way, and stops
//! as soon as nothing is left to see. Distances and views are found as they are needed, where the
//! thesis tabulates them all first.

use std::sync::Arc;

use super::roadmap::Pathfinder;
use super::stops::frontier_lens;
use super::{Goal, Roadmap, Strategy, Tour, Viewpoint};
use crate::mesh::{Expansion, Spot};
use crate::meter::Meter;
use crate::sight::{Coverage, Lens, Prospects};
use crate::walk::Step;

/// A tour in the making, one target at a time.
#[derive(Debug)]
pub struct Explorer {
    roadmap: Arc<Roadmap>,
    strategy: Strategy,
    /// Its floor is what is still unseen.
    goal: Goal,
    tour: Tour,
    /// How many viewpoints lead up to the last that saw anything new.
    useful: usize,
    /// For each node, whether its whole view has been added.
    looked: Vec<bool>,
    /// For each target, at least what it would add, or `None` once it is visited or out of reach.
    gains: Vec<Option<f64>>,
    prospects: Prospects,
    /// The components of the sight mesh that hold a target within reach and are not yet all seen.
    unfinished: Vec<usize>,
    /// What a frontier target's gain is measured with.
    frontier: Lens,
    eye: Option<Spot>,
    pathfinder: Pathfinder,
    expansion: Expansion,
}

impl Explorer {
    /// The start is a spot of the walk mesh.
    ///
    /// # Panics
    /// For [`Strategy::Optimised`], which is no rule for the next target: see [`super::plan_tours`].
    pub fn new(roadmap: Arc<Roadmap>, strategy: Strategy, start: Spot, mut goal: Goal) -> Self {
        assert_ne!(strategy, Strategy::Optimised);
        let (sight, all_round) = (&roadmap.sight, goal.facing(None));
        let (mut pathfinder, mut gains) = (Pathfinder::default(), vec![None; roadmap.targets.len()]);
        let mut reached = vec![false; sight.component_areas().len()];
        let narrowed = goal.floor.wanted_area() < (1.0 - 1e-9) * sight.area();
        pathfinder.begin(&roadmap, start);
        while let Some((target, _)) = pathfinder.next(&roadmap) {
            let eye = roadmap.targets[target].1.eye;
            // A target that sees none of the chosen areas is no target.
            if !narrowed || goal.floor.gain(eye, &all_round) > 0.0 {
                (gains[target], reached[sight.component(eye.triangle)]) = (Some(f64::INFINITY), true);
            }
        }
        let eye = sight.carry(start, &roadmap.walk);
        eye.map(|eye| goal.floor.add(eye, &all_round));
        let first = Viewpoint {
            spot: start,
            distance: 0.0,
            share: goal.floor.share(),
            by_link: false,
            heading: None,
        };
        Self {
            strategy,
            tour: Tour { viewpoints: vec![first] },
            useful: 1,
            looked: vec![false; roadmap.node_count()],
            prospects: Prospects::new(&goal.floor, gains.len()),
            gains,
            unfinished: (0..reached.len()).filter(|&part| reached[part]).collect(),
            frontier: frontier_lens(&goal),
            goal,
            eye,
            pathfinder,
            expansion: Expansion::default(),
            roadmap,
        }
    }

    /// Walks to the end. Returns the tour, and what it leaves unseen.
    pub async fn finish(mut self, meter: &Meter) -> (Tour, Coverage) {
        let mut unreported = 0;
        while self.advance() {
            let work = self.goal.floor.take_work()
                + std::mem::take(&mut self.pathfinder.work)
                + self.gains.len() as u64;
            unreported += work;
            if unreported > 20 * self.gains.len() as u64 {
                // The share of targets that are done with grows more evenly than coverage.
                let done = self.gains.iter().filter(|gain| gain.is_none_or(|gain| gain == 0.0)).count();
                meter.report(done as f64 / self.gains.len() as f64);
                unreported = 0;
            }
            meter.spend(work).await;
        }
        (self.tour(), self.goal.floor)
    }

    /// Walks to the next target. Returns false once the tour is over.
    pub fn advance(&mut self) -> bool {
        let Some(target) = (!self.is_over()).then(|| self.choose()).flatten() else { return false };
        let mut route = self.pathfinder.route_back(&self.roadmap, target);
        let so_far = self.tour.last().distance;
        while let Some(step) = route.pop().filter(|_| !self.is_over()) {
            self.visit(step, so_far);
            // The frontier moves on as the walker nears it.
            let eye = self.roadmap.targets[target].1.eye;
            if self.strategy == Strategy::Frontier && self.goal.floor.gain(eye, &self.frontier) <= 0.0 {
                break;
            }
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

    fn is_over(&mut self) -> bool {
        while self.unfinished.pop_if(|component| self.goal.floor.sees_all_of(*component)).is_some() {}
        self.unfinished.is_empty() || self.tour.last().share >= self.goal.share
    }

    fn visit(&mut self, step: Step, so_far: f64) {
        let (from, spot, distance) =
            (*self.tour.last(), self.roadmap.spot(step.node), so_far + step.distance);
        let ahead = self.goal.heading(from.spot, spot);
        let between = Viewpoint { by_link: false, heading: ahead, ..from };
        for share in self.roadmap.looks_along([from.spot.point, spot.point]).filter(|_| !step.by_link) {
            let Roadmap { walk, sight, .. } = &*self.roadmap;
            if let Some(spot) = walk.spot_between(&mut self.expansion, from.spot, spot, share) {
                let distance = from.distance + (distance - from.distance) * share;
                self.look(sight.carry(spot, walk), Viewpoint { spot, distance, ..between });
            }
            if self.is_over() {
                return;
            }
        }
        let target = self.roadmap.target_at(step.node);
        target.inspect(|&target| self.gains[target] = None);
        let heading = ahead.filter(|_| target.is_none() && !step.by_link && from.spot.point != spot.point);
        self.eye = self.roadmap.eye(step.node);
        let fresh = !self.looked[step.node.index()];
        self.looked[step.node.index()] |= heading.is_none();
        self.look(
            self.eye.filter(|_| fresh),
            Viewpoint { spot, distance, by_link: step.by_link, heading, ..from },
        );
    }

    /// Adds a viewpoint, and fills in its share.
    fn look(&mut self, eye: Option<Spot>, viewpoint: Viewpoint) {
        let lens = self.goal.facing(viewpoint.heading);
        let gain = eye.map_or(0.0, |eye| self.goal.floor.add(eye, &lens));
        let viewpoint = Viewpoint { share: self.goal.floor.share(), ..viewpoint };
        let changed = gain > 0.0 || viewpoint.share > self.tour.last().share;
        match self.tour.viewpoints.last_mut() {
            Some(last) if last.spot.point == viewpoint.spot.point && !viewpoint.by_link => {
                (last.share, last.heading) = (viewpoint.share, viewpoint.heading);
            }
            _ => self.tour.viewpoints.push(viewpoint),
        }
        if changed {
            self.useful = self.tour.viewpoints.len();
        }
    }

    fn choose(&mut self) -> Option<usize> {
        let (choice, all_round) = (self.best_target(), self.goal.facing(None));
        if choice.is_some() || self.strategy != Strategy::Frontier || self.frontier == all_round {
            return choice;
        }
        // No frontier is left on the ground. What remains lies beyond it, across water or behind glass.
        self.frontier = all_round;
        self.gains.iter_mut().flatten().for_each(|gain| *gain = f64::INFINITY);
        self.best_target()
    }

    /// Meets the targets in order of distance, and stops once no farther one could win.
    fn best_target(&mut self) -> Option<usize> {
        let Self { roadmap, pathfinder, gains, prospects, goal, expansion, strategy, eye, frontier, .. } =
            self;
        let (most_gain, lens) =
            (gains.iter().flatten().fold(0f64, |most, &gain| most.max(gain)), goal.facing(None));
        pathfinder.begin(roadmap, self.tour.last().spot);
        let mut best: Option<(f64, usize)> = None;
        while let Some((number, distance)) = pathfinder.next(roadmap) {
            let Some(gain) = &mut gains[number] else { continue };
            let (target, to_beat) = (roadmap.targets[number].1.eye, best.map_or(-1.0, |best| best.0));
            let in_range =
                |eye: Spot| lens.range.is_none_or(|range| eye.point.distance(target.point) <= range);
            let score = match strategy {
                Strategy::Farthest => distance,
                Strategy::NearestNonVisible
                    if eye
                        .is_some_and(|eye| in_range(eye) && expansion.sees(&roadmap.sight, eye, target)) =>
                {
                    0.0
                }
                Strategy::Nearest | Strategy::NearestNonVisible | Strategy::Optimised => return Some(number),
                Strategy::Frontier => {
                    if *gain > 0.0 {
                        *gain = goal.floor.gain(target, frontier);
                    }
                    if *gain > 0.0 {
                        return Some(number);
                    }
                    continue;
                }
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
                        *gain = gain.min(prospects.at_most(number, &goal.floor));
                    }
                    if *gain / cost > to_beat {
                        *gain = prospects.measure(number, &mut goal.floor, target, &lens);
                    }
                    *gain / cost
                }
            };
            if score > to_beat {
                best = Some((score, number));
            }
        }
        best.map(|best| best.1)
    }
}
