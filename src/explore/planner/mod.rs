//! The best tours that can be found: a watchman route, by search.
//!
//! Each round picks nodes to stand on, tabulates the distances between them, and searches for routes
//! through them that see a survey's witnesses. The routes are then walked and measured exactly, mended
//! where they left floor unseen, and polished. The polished points are nodes of the later rounds.

mod itinerary;
mod path;
mod polish;
mod shortest;
mod soonest;
mod table;

use std::collections::HashSet;

use serde::Deserialize;

use super::survey::{Survey, WHOLE};
use super::{Goal, Ground, Tour, Viewpoint, team_curve};
use crate::InputError;
use crate::error::refuse;
use crate::field::scatter;
use crate::geometry::{Random, ranked};
use crate::mesh::Spot;
use crate::meter::{Budget, Meter};
use crate::scene::Place;
use crate::sight::Coverage;
use crate::walk::Landmarks;
use itinerary::Itinerary;
use path::{Path, Walker, Waypoint, length};
use soonest::Glimpses;
use table::Table;

/// Their table of distances takes 256 MB.
const MOST_NODES: usize = 8000;
/// Nodes that are not strictly needed are added up to this many.
const PLENTY: usize = 5000;
/// The search ends after this many rounds without a gain.
const STALLED_ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Objective {
    /// The least length. Of several walkers, that of the longest.
    #[default]
    Shortest,
    /// The least mean distance at which floor is first seen.
    Soonest,
}

#[derive(Clone, Debug)]
pub struct TourBrief<'a> {
    pub ground: Ground<'a>,
    pub landmarks: &'a Landmarks,
    /// In the level's units a second.
    pub pace: f64,
    pub goal: Goal,
    /// On the walk mesh.
    pub start: Spot,
    pub walkers: usize,
    pub returning: bool,
    pub objective: Objective,
    /// Scales the work allowed. At 0 the first answer is the last.
    pub effort: f64,
    pub seed: u64,
}

/// One tour for each walker, and what they leave unseen. `offer` is given each set that beats the last,
/// with the share of the floor that no point within reach sees.
pub async fn plan_tours(
    brief: TourBrief<'_>,
    meter: &Meter,
    offer: &dyn Fn(&[Tour], f64),
) -> Result<(Vec<Tour>, Coverage), InputError> {
    let TourBrief { ground, landmarks, pace, mut goal, start, walkers, returning, objective, effort, seed } =
        brief;
    let lens = goal.facing(None);
    ground.eye(start).map(|eye| goal.floor.add(eye, &lens));
    let (whole, mut hidden) = (goal.floor.clone(), goal.floor.clone());
    let anchors = ground.lookouts(&mut hidden, lens.range, meter).await;
    if anchors.len() > MOST_NODES {
        refuse!(
            "seeing it all takes {} viewpoints, and an optimised tour can plan {MOST_NODES}. Choose areas, a longer range or another strategy",
            anchors.len()
        );
    }
    if !hidden.is_complete() {
        goal.floor = goal
            .floor
            .in_sight_of(&anchors.iter().filter_map(|&spot| ground.eye(spot)).collect::<Vec<_>>(), &lens);
    }
    // The default budget, in milliseconds, grows with the level and levels off at six seconds.
    let size = (goal.floor.mesh().vertex_count().min(20 * anchors.len()) + anchors.len()) as f64;
    let mut planner = Planner {
        spare: goal.floor.attainable() - goal.share,
        walker: Walker::new(ground, landmarks, goal),
        budget: Budget::new(meter, effort * (4.0 * size).min(1300.0 + size).min(6000.0)),
        start: Waypoint { spot: start, length: 0.0, by_link: false },
        random: Random::new(seed),
        witnesses: Vec::new(),
        polished: Vec::new(),
        best: ([f64::INFINITY; 2], Vec::new()),
        whole,
        anchors,
        pace,
        walkers,
        returning,
        objective,
        meter,
        offer,
    };
    if planner.walker.goal.floor.reaches(planner.walker.goal.share) {
        planner.judge(&vec![vec![planner.start]; walkers]).await;
    } else {
        planner.run().await?;
    }
    Ok(planner.recount().await)
}

struct Planner<'a> {
    walker: Walker<'a>,
    /// The walker's goal, with the floor that is out of sight still in it.
    whole: Coverage,
    /// Nodes that together see all of the goal.
    anchors: Vec<Spot>,
    pace: f64,
    start: Waypoint,
    walkers: usize,
    returning: bool,
    objective: Objective,
    /// The share that may stay unseen, of what could be seen. If there is any, witnesses weigh their area.
    spare: f64,
    /// With their weights. They pass from round to round.
    witnesses: Vec<(Spot, i64)>,
    /// The viewpoints of earlier rounds, latest last.
    polished: Vec<Spot>,
    /// By how much they fall short of the share, and their cost; and the tours.
    best: ([f64; 2], Vec<Tour>),
    random: Random,
    budget: Budget<'a>,
    meter: &'a Meter,
    offer: &'a dyn Fn(&[Tour], f64),
}

impl Planner<'_> {
    async fn run(&mut self) -> Result<(), InputError> {
        let mut stalled = 0;
        for round in 0.. {
            let (before, began) = (self.best.0, self.budget.used());
            let (mut itinerary, spots) = self.itinerary(round > 0).await?;
            let tabulating = self.budget.used() - began;
            if round == 0 {
                self.realise(&mut itinerary, &spots).await;
            }
            let Goal { floor, share, .. } = &self.walker.goal;
            let part = (share.min(floor.attainable()) - floor.share()) / (floor.attainable() - floor.share());
            let glimpses = match self.objective {
                Objective::Soonest => Some(
                    Glimpses::new(&mut itinerary, floor, &self.walker.goal.facing(None), part, self.meter)
                        .await,
                ),
                Objective::Shortest => None,
            };
            // A round lasts long enough to be worth its table.
            let (end, seed) = (self.budget.used() + (1.5 * tabulating).max(0.08), itinerary.stops());
            while self.budget.used() < end.min(1.0) {
                if round > 0 {
                    itinerary.follow(&seed);
                }
                self.attempt(&mut itinerary, &spots, glimpses.as_ref()).await;
            }
            let survey = &itinerary.survey;
            self.witnesses = survey
                .witness_spots()
                .iter()
                .zip(&survey.witnesses)
                .map(|(&spot, w)| (spot, w.weight))
                .collect();
            stalled = if self.best.0 < [before[0], 0.9995 * before[1]] { 0 } else { stalled + 1 };
            if stalled >= STALLED_ROUNDS || self.budget.used() + 1.5 * tabulating >= 1.0 {
                break;
            }
        }
        Ok(())
    }

    /// Searches from the routes as they are, and polishes what it finds.
    async fn attempt(&mut self, itinerary: &mut Itinerary, spots: &[Spot], glimpses: Option<&Glimpses>) {
        let left = 1.0 - self.budget.used();
        // Hot searches find other ways round the level, and cool ones refine the best.
        let heat = if left < 0.2 { 0.1 } else { self.random.pick(&[0.3, 2.0, 6.0]) };
        let stops = itinerary.survey.chosen.items().len() as f64;
        // As a share of the budget.
        let slice = (0.0002 * stops).clamp(0.02, 0.3).min(0.6 * left);
        let (mut paths, mut seen) = (Vec::new(), 0.0);
        // What one search leaves unseen becomes witnesses for the next.
        for (share, heat) in [(0.6, heat), (0.2, 0.1), (0.2, 0.05)] {
            let budget = self.budget.part(slice * share);
            itinerary.recreate(0, usize::MAX);
            match glimpses {
                Some(glimpses) if itinerary.shortfall() == 0 || self.random.chance(0.5) => {
                    itinerary.hasten(glimpses, heat, budget, self.meter).await
                }
                _ => itinerary.shorten(heat, budget, self.meter).await,
            }
            (paths, seen) = self.realise(itinerary, spots).await;
        }
        self.polish(&mut paths, seen).await;
    }

    /// New nodes with their table and survey, and routes through them: those of the best tours so far.
    async fn itinerary(&mut self, generous: bool) -> Result<(Itinerary, Vec<Spot>), InputError> {
        let Walker { ground, goal, .. } = &self.walker;
        let (walk, sight) = (&ground.surfaces.walk, &ground.surfaces.sight);
        let mut survey =
            Survey::new(sight, &goal.facing(None), Random::new(self.random.below(1 << 31) as u64));
        let (mut spots, mut known) = (Vec::new(), HashSet::new());
        let mut add = |spot: Spot, limit: usize| {
            let key = [spot.point.key(), [spot.triangle.index() as u64, 0]];
            let eye = ground
                .eye(spot)
                .filter(|_| spots.len() < limit && ground.holds(spot) && known.insert(key))?;
            spots.push(spot);
            Some(survey.add_viewer(eye, 0.0))
        };
        let mut stops = vec![Vec::new(); self.walkers];
        for (tour, stops) in self.best.1.iter().zip(&mut stops) {
            stops.extend(
                tour.viewpoints[1..]
                    .iter()
                    .filter_map(|point| add(point.spot, MOST_NODES - self.anchors.len())),
            );
        }
        self.anchors.iter().for_each(|&spot| _ = add(spot, MOST_NODES));
        let mut corners = ground.corners();
        self.random.shuffle(&mut corners);
        // Beside the nodes that are needed come corners, the points of earlier tours, and new ones.
        let wanted = (3 * self.anchors.len()).max(100);
        let triangles: Vec<_> = walk.triangles().collect();
        let visited: Vec<&Viewpoint> = self.best.1.iter().flat_map(|tour| &tour.viewpoints).collect();
        // Most lie near the best tours, where one that sees two things at once can save a detour.
        let inner = (0..4 * wanted).filter(|_| generous).filter_map(|_| {
            if visited.is_empty() || self.random.chance(0.4) {
                let triangle = self.random.pick(&triangles);
                return Some(walk.spot_in(triangle, self.random.point_in(walk.corners(triangle))));
            }
            let (near, reach) =
                (self.random.pick(&visited).spot, 1.5 * self.walker.stride * self.random.share());
            walk.locate(Place {
                at: near.point + self.random.direction() * reach,
                floor: walk.floor(near.triangle),
                side: None,
                z: None,
            })
        });
        let earlier = self.polished.iter().rev().take(wanted).copied();
        for spot in corners
            .into_iter()
            .take(2 * wanted)
            .chain(earlier)
            .chain(inner.filter(|&spot| !walk.near_vertex(spot)))
        {
            add(spot, PLENTY);
        }
        let table =
            Table::new(ground.surfaces, self.pace, &spots, self.start.spot, self.returning, self.meter)
                .await?;
        if self.witnesses.is_empty() && table.one_way && self.spare <= 0.0 {
            // If some floor must be given up, these make it the smaller part.
            let weight = (WHOLE / 500.0) as i64;
            self.witnesses.extend(
                scatter(sight, &goal.floor.pieces(), 500, &mut self.random)
                    .into_iter()
                    .map(|spot| (spot, weight)),
            );
        }
        for &(spot, weight) in &self.witnesses {
            survey.add_witness(spot, weight);
            survey.pay(self.meter).await;
        }
        let mut itinerary = Itinerary::new(table, survey);
        itinerary.follow(&stops);
        if generous {
            itinerary.allowed = (self.spare.max(0.0) * WHOLE) as i64;
        }
        Ok((itinerary, spots))
    }

    /// Walks the routes, and adds stops until they truly see the share or no more can be added. Returns
    /// the paths and the share that they see.
    async fn realise(&mut self, itinerary: &mut Itinerary, spots: &[Spot]) -> (Vec<Path>, f64) {
        loop {
            let mut paths = Vec::new();
            for stops in itinerary.stops() {
                let mut path = vec![self.start];
                for spot in stops
                    .iter()
                    .map(|&stop| spots[stop as usize])
                    .chain(self.returning.then_some(self.start.spot))
                {
                    self.walker.go(&mut path, spot);
                    self.meter.spend(std::mem::take(&mut self.walker.work)).await;
                }
                paths.push(path);
            }
            let mut coverage = self.judge(&paths).await;
            let (enough, seen) = (coverage.reaches(self.walker.goal.share), coverage.share());
            if !enough || self.spare > 0.0 {
                itinerary.allowed = itinerary.survey.learn(&coverage, self.spare, self.meter).await;
            }
            let stops = itinerary.survey.chosen.items().len();
            if !enough {
                itinerary.keep();
                itinerary.recreate(0, usize::MAX);
                if itinerary.survey.chosen.items().len() == stops {
                    self.mend(itinerary, &mut coverage).await;
                }
                itinerary.untangle();
                itinerary.survey.pay(self.meter).await;
            }
            if itinerary.survey.chosen.items().len() == stops {
                return (paths, seen);
            }
        }
    }

    /// Adds the nodes that see what no witness stands for, such as slivers.
    async fn mend(&mut self, itinerary: &mut Itinerary, coverage: &mut Coverage) {
        let lens = self.walker.goal.facing(None);
        for node in 0..itinerary.table.start() {
            let eye = itinerary.survey.eye(node);
            if itinerary.slot(node).is_none()
                && !coverage.reaches(self.walker.goal.share)
                && coverage.largest_gain(eye, &lens).is_some()
                && let Some((_, slot)) = itinerary.cheapest_slot(node)
            {
                itinerary.insert(node, slot);
                coverage.add(eye, &lens);
            }
            self.meter.spend(coverage.take_work()).await;
        }
    }

    /// Polishes until that gains little. `seen` is the share that the paths see.
    async fn polish(&mut self, paths: &mut [Path], seen: f64) {
        let Goal { floor, share, .. } = &self.walker.goal;
        // The margins outweigh the rounding of a measure taken in another order.
        let stranded = seen < share.min(floor.attainable() - 1e-9);
        let share = if stranded { seen - 1e-12 } else { (share + 1e-12).min(1.0) };
        let total = |paths: &[Path]| paths.iter().map(|path| length(path)).sum::<f64>();
        loop {
            let before = total(paths);
            for odd in [false, true] {
                self.walker.polish(paths, share, self.returning, odd, &mut self.random, self.meter).await;
            }
            self.judge(paths).await;
            let (gain, behind) = (
                before - total(paths),
                total(paths) - self.best.1.iter().map(|tour| tour.last().distance).sum::<f64>(),
            );
            if gain <= 3e-4 * before || behind > 8.0 * gain || self.budget.is_spent() {
                break;
            }
        }
        let tours = self.walker.measure(paths, true, self.meter).await.0;
        self.polished.extend(tours.iter().flat_map(|tour| &tour.viewpoints[1..]).map(|point| point.spot));
    }

    /// Measures the paths, and keeps them if they are the best yet. Returns what they leave unseen.
    async fn judge(&mut self, paths: &[Path]) -> Coverage {
        let (tours, coverage) = self.walker.measure(paths, self.returning, self.meter).await;
        let share = self.walker.goal.share;
        let lengths = tours.iter().map(|tour| tour.last().distance);
        let length = lengths.clone().fold(0.0, f64::max) + 0.01 * lengths.sum::<f64>();
        let cost = match self.objective {
            Objective::Shortest => length,
            Objective::Soonest => {
                let curve = team_curve(&tours);
                let delay =
                    curve.windows(2).map(|step| step[1][0] * (step[1][1].min(share) - step[0][1].min(share)));
                delay.sum::<f64>() / share + soonest::LENGTH * length
            }
        };
        // Shortfalls that differ only by rounding are equal.
        let short =
            if coverage.reaches(share) { 0.0 } else { ((share - coverage.share()) * 1e9).round() + 1.0 };
        if [short, cost] < self.best.0 {
            self.best = ([short, cost], tours);
            // Tours that fall short are mostly still being built. Late on, they are the best there are.
            if short == 0.0 && coverage.attainable() == 1.0 {
                (self.offer)(&self.best.1, 0.0);
            } else if short == 0.0 || self.budget.used() > 0.1 {
                let (tours, rest) = self.recount().await;
                (self.offer)(&tours, 1.0 - coverage.attainable().max(rest.share()));
            }
        }
        self.meter.report(self.budget.used());
        coverage
    }

    /// The best tours with their shares of the whole goal, and what they leave of it. What is out of sight
    /// was found by sampling, so they may see a little of that too.
    async fn recount(&self) -> (Vec<Tour>, Coverage) {
        let (mut tours, mut rest) = (self.best.1.clone(), self.whole.clone());
        let mut points: Vec<&mut Viewpoint> =
            tours.iter_mut().flat_map(|tour| &mut tour.viewpoints).collect();
        for index in ranked(&points.iter().map(|point| point.distance).collect::<Vec<_>>()) {
            self.walker.look(&mut rest, points[index]);
            points[index].share = rest.share();
            self.meter.spend(rest.take_work()).await;
        }
        (tours, rest)
    }
}
