//! As few cameras as can be found, or the most floor for a number of them.
//!
//! A greedy cover is the first answer. Local search on a [`Survey`] then proposes smaller ones. Each is
//! measured exactly, and only what was measured is ever offered.

use super::bound;
use super::search::{Annealing, Weighting, choose_best};
use super::sites::{Sites, headings};
use crate::explore::survey::{Survey, WHOLE};
use crate::geometry::Random;
use crate::mesh::Spot;
use crate::meter::{Budget, Meter};
use crate::sight::{Coverage, Lens};

/// A lens that needs more than this many gets this many.
pub const MOST_CAMERAS: usize = 10_000;
/// Where some floor is out of range of every wall, each site sees a sliver of the rim that no other
/// does. This share of what is in sight is then given up.
const RIM: f64 = 0.002;

#[derive(Clone, Debug)]
pub struct CameraBrief<'a> {
    /// What is left to see.
    pub goal: Coverage,
    /// Its heading is ignored.
    pub lens: Lens,
    pub sites: Sites<'a>,
    pub share: f64,
    pub most: Option<usize>,
    /// Scales the work allowed. At 0 the first answer is the last.
    pub effort: f64,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Mount {
    /// On the sight mesh.
    pub spot: Spot,
    pub lens: Lens,
}

#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub mounts: Vec<Mount>,
    /// What they see, measured exactly.
    pub share: f64,
    /// The most that any number of cameras on the sites would see.
    pub attainable: f64,
    /// No fewer cameras, wherever they stand, see the share asked for, or all that is attainable if that is less.
    pub lower_bound: usize,
}

/// `offer` is given each placement that beats the last.
pub async fn place_cameras(brief: CameraBrief<'_>, meter: &Meter, offer: &dyn Fn(&Placement)) -> Placement {
    let CameraBrief { mut goal, lens, sites, share, most, effort, seed } = brief;
    let lens = Lens { fov: lens.fov.filter(|&fov| fov < 360.0), heading: None, ..lens };
    let sure = sites.sure(&goal, lens.range, meter).await;
    if !matches!(sites, Sites::Anywhere) {
        goal = goal.in_sight_of(&sure, &Lens { fov: None, ..lens });
    }
    let mesh = goal.mesh().clone();
    let has_rim = matches!(sites, Sites::Walls) && lens.range.is_some() && goal.attainable() < share;
    let share = if has_rim { goal.attainable() * (1.0 - RIM) } else { share };
    // The margin outweighs the rounding of a measure taken in another order.
    let share = if share < 1.0 { (share + 1e-12).min(1.0) } else { share };
    let best = Placement {
        mounts: Vec::new(),
        share: goal.share(),
        attainable: goal.attainable(),
        lower_bound: bound::by_area(&goal, &lens, share),
    };
    // The default budget, in milliseconds, grows with the level and levels off at 4.5 seconds.
    let size = mesh.vertex_count() as f64 + best.lower_bound as f64;
    let budget = Budget::new(meter, effort * (5.0 * size).min(1500.0 + size).min(4500.0));
    let mut placer = Placer {
        survey: Survey::new(&mesh, &lens, Random::new(seed)),
        spare: goal.attainable() - share,
        most: most.unwrap_or(usize::MAX).min(MOST_CAMERAS),
        headings: Vec::new(),
        best_viewers: Vec::new(),
        suffices: goal.reaches(share),
        goal,
        lens,
        sites,
        sure,
        share,
        best,
        meter,
        budget,
        offer,
    };
    if !placer.suffices {
        placer.run().await;
    }
    placer.best
}

struct Placer<'a> {
    goal: Coverage,
    lens: Lens,
    sites: Sites<'a>,
    sure: Vec<Spot>,
    share: f64,
    /// The share that may stay unseen, of what could be seen. If there is any, witnesses weigh their area.
    spare: f64,
    most: usize,
    survey: Survey,
    /// Of each viewer.
    headings: Vec<f64>,
    best: Placement,
    best_viewers: Vec<u32>,
    /// Whether the best placement reaches the share.
    suffices: bool,
    meter: &'a Meter,
    budget: Budget<'a>,
    offer: &'a dyn Fn(&Placement),
}

impl Placer<'_> {
    async fn run(&mut self) {
        self.begin().await;
        self.prove(if self.spare > 0.0 { 0.15 } else { 0.03 }).await;
        if self.spare <= 0.0 {
            // A fixed number that may yet see everything is given half the budget to do so.
            let hopeful = self.best.lower_bound <= self.most;
            if hopeful {
                self.shrink_cover().await;
            }
            if self.suffices {
                return;
            }
            self.spare = f64::MIN_POSITIVE;
            self.begin().await;
        }
        self.anneal().await;
    }

    /// Makes a survey, and a greedy choice on it.
    async fn begin(&mut self) {
        let mesh = self.goal.mesh().clone();
        self.survey = Survey::new(&mesh, &self.lens, self.survey.random.clone());
        self.headings.clear();
        let mut spots = self.sites.spare(&self.goal, &mut self.survey.random);
        spots.extend(&self.sure);
        for spot in spots {
            for heading in headings(&mesh, spot, &self.lens, &mut self.survey.random) {
                self.add_viewer(spot, heading);
            }
            self.survey.pay(self.meter).await;
        }
        self.complete(self.goal.clone(), usize::MAX).await;
    }

    fn add_viewer(&mut self, spot: Spot, heading: f64) -> u32 {
        self.headings.push(heading.rem_euclid(360.0));
        self.survey.add_viewer(spot, heading)
    }

    fn mount(&self, viewer: u32) -> Mount {
        let heading = self.lens.fov.map(|_| self.headings[viewer as usize]);
        Mount { spot: self.survey.eye(viewer), lens: Lens { heading, ..self.lens } }
    }

    async fn look(&self, coverage: &mut Coverage, viewer: u32) {
        let Mount { spot, lens } = self.mount(viewer);
        coverage.add(spot, &lens);
        self.meter.spend(coverage.take_work()).await;
        self.meter.report(self.budget.used());
    }

    /// Measures the chosen viewers, and keeps them if they are the best yet.
    async fn measure(&mut self) -> Coverage {
        let mut coverage = self.goal.clone();
        self.survey.work += 80 * self.goal.mesh().triangle_count() as u64;
        for &viewer in self.survey.chosen.items() {
            self.look(&mut coverage, viewer).await;
        }
        self.consider(&coverage);
        coverage
    }

    fn consider(&mut self, coverage: &Coverage) {
        let (viewers, suffices) = (self.survey.chosen.items(), coverage.reaches(self.share));
        let better = if self.suffices {
            suffices && viewers.len() < self.best.mounts.len()
        } else {
            suffices || coverage.share() > self.best.share
        };
        if better && viewers.len() <= self.most {
            self.best.mounts = viewers.iter().map(|&viewer| self.mount(viewer)).collect();
            (self.best.share, self.suffices, self.best_viewers) =
                (coverage.share(), suffices, viewers.to_vec());
            (self.offer)(&self.best);
        }
    }

    /// Adds viewers greedily until the share is reached, or there are `limit`. The coverage is that of
    /// the chosen ones.
    async fn complete(&mut self, mut coverage: Coverage, limit: usize) {
        let limit = limit.min(if self.spare > 0.0 { self.most } else { MOST_CAMERAS });
        let share = self.share;
        let open = |survey: &Survey, coverage: &Coverage| {
            survey.chosen.items().len() < limit && !coverage.reaches(share)
        };
        while open(&self.survey, &coverage) {
            let before = self.survey.chosen.items().len();
            self.survey.learn(&coverage, self.spare, self.meter).await;
            // Weights by area say little once most of what they stood for is seen.
            let stale = if self.spare > 0.0 { self.survey.missed_weight / 4 } else { 0 };
            while open(&self.survey, &coverage)
                && self.survey.missed_weight > stale
                && let Some(viewer) = choose_best(&mut self.survey)
            {
                self.look(&mut coverage, viewer).await;
                if self.survey.chosen.items().len() == self.most {
                    self.consider(&coverage);
                }
            }
            if self.survey.chosen.items().len() == before {
                // No viewer sees a witness in what is left, so each site that sees any of it is aimed there.
                for index in 0..self.sure.len() {
                    let spot = self.sure[index];
                    if open(&self.survey, &coverage)
                        && let Some(target) = coverage.largest_gain(spot, &Lens { fov: None, ..self.lens })
                    {
                        let viewer = self.add_viewer(spot, (target - spot.point).heading());
                        self.survey.toggle(viewer);
                        self.look(&mut coverage, viewer).await;
                    }
                    self.meter.spend(coverage.take_work()).await;
                }
            }
            if self.survey.chosen.items().len() == before {
                break;
            }
        }
        self.consider(&coverage);
    }

    /// Raises the lower bound, with a share of the budget.
    async fn prove(&mut self, share: f64) {
        let (goal, range, budget) = (&self.goal, self.lens.range, self.budget.part(share).at_least(10.0));
        let bound = if self.share < goal.attainable() {
            bound::by_flow(goal, range, self.share, budget, self.meter).await
        } else {
            bound::by_witnesses(goal, range, self.survey.witness_spots(), budget, self.meter).await
        };
        if bound > self.best.lower_bound {
            self.best.lower_bound = bound;
            (self.offer)(&self.best);
        }
    }

    fn is_over(&self) -> bool {
        self.budget.is_spent() || (self.suffices && self.best.mounts.len() <= self.best.lower_bound.max(1))
    }

    /// Tries a few more viewers near the chosen ones, so that cameras are not tied to the first sites.
    async fn refine(&mut self, count: usize) {
        let mesh = self.goal.mesh().clone();
        let spacing = (self.goal.wanted_area() / self.survey.chosen.items().len().max(1) as f64).sqrt();
        for _ in 0..count {
            if !self.survey.has_room() || self.survey.chosen.items().is_empty() {
                return;
            }
            let Survey { random, chosen, .. } = &mut self.survey;
            let (viewer, scale) = (random.pick(chosen.items()), random.share() * random.share());
            let heading = self.headings[viewer as usize]
                + self.lens.fov.unwrap_or(0.0) * scale * (random.share() - 0.5);
            let (from, turns_only) =
                (self.survey.eye(viewer), self.lens.fov.is_some() && self.survey.random.chance(0.3));
            let moved = self.sites.near(&mesh, from, 0.5 * spacing * scale, &mut self.survey.random);
            if let Some(spot) = if turns_only { Some(from) } else { moved } {
                self.add_viewer(spot, heading);
            }
            self.meter.spend(1000).await;
            self.survey.pay(self.meter).await;
        }
    }

    /// Looks for ever smaller sets that see everything.
    async fn shrink_cover(&mut self) {
        let mut search = Weighting::default();
        let mut size = if self.suffices { self.best.mounts.len() } else { self.most + 1 };
        let mut proved_again = false;
        while !self.is_over() && (self.suffices || self.budget.used() < 0.5) {
            // The witnesses that the search has needed are the likeliest to be apart.
            if !proved_again && self.budget.used() > 0.4 {
                self.prove(0.08).await;
                proved_again = true;
                continue;
            }
            // Early rounds aim well below the best, which finds the witnesses that matter sooner.
            let early = (1.0 - self.budget.used() / 0.8).max(0.0);
            let aim =
                (size - 1 - (0.15 * early * early * size as f64) as usize).max(self.best.lower_bound).max(1);
            let (round, mut smallest) = (self.budget.part(0.01), None);
            while !round.is_spent() {
                let count = self.survey.chosen.items().len();
                if count >= size {
                    search.drop_one(&mut self.survey);
                } else if self.survey.missed.items().is_empty() {
                    smallest = Some(self.survey.chosen.items().to_vec());
                    if count <= aim {
                        break;
                    }
                    search.drop_one(&mut self.survey);
                } else {
                    search.swap(&mut self.survey);
                }
                self.survey.pay(self.meter).await;
            }
            if let Some(smallest) = smallest {
                self.survey.choose_only(&smallest);
                let coverage = self.measure().await;
                if smallest.len() + 1 < size {
                    self.complete(coverage, size - 1).await;
                } else {
                    self.survey.learn(&coverage, 0.0, self.meter).await;
                }
                size = if self.suffices { self.best.mounts.len() } else { size };
            } else {
                self.refine(2 * size).await;
                if self.survey.chosen.items().len() + 1 < size {
                    choose_best(&mut self.survey);
                }
            }
            self.meter.report(self.budget.used());
        }
    }

    /// Makes the chosen viewers see more, and drops one whenever they see enough.
    async fn anneal(&mut self) {
        let (mut search, mut dropper) = (Annealing::default(), Weighting::default());
        while !self.is_over() && !self.survey.chosen.items().is_empty() {
            let coverage = self.measure().await;
            let allowed = self.survey.learn(&coverage, self.spare, self.meter).await;
            let count = self.survey.chosen.items().len();
            self.refine(count.max(20)).await;
            while coverage.reaches(self.share)
                && self.survey.chosen.items().len() > 1
                && (self.survey.missed_weight <= allowed
                    || self.survey.chosen.items().len() >= self.best.mounts.len())
            {
                dropper.drop_one(&mut self.survey);
            }
            let unseen = (self.goal.attainable() - coverage.share()).max(self.spare) * WHOLE;
            let temperature = 0.8 * unseen / count as f64 * (1.0 - self.budget.used()).max(0.02);
            let round = self.budget.part(0.01);
            let mut least = (i64::MAX, Vec::new());
            while !round.is_spent() {
                for _ in 0..50 {
                    search.swap(&mut self.survey, temperature);
                }
                if self.survey.missed_weight < least.0 {
                    least = (self.survey.missed_weight, self.survey.chosen.items().to_vec());
                }
                self.survey.pay(self.meter).await;
            }
            self.survey.choose_only(&least.1);
        }
        self.measure().await;
    }
}
