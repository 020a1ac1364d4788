//! Annealing for the routes that see the most floor soonest: the least mean distance at which a sample
//! of the floor is first seen. They still see every witness in the end.

use super::itinerary::Itinerary;
use crate::field::scatter;
use crate::meter::{Budget, Meter};
use crate::sight::{Coverage, Lens, Sightings};

const WORDS: usize = 32;
/// How much the whole length counts beside the mean, so that the last slivers are fetched in good order.
pub(super) const LENGTH: f64 = 0.02;

type Samples = [u64; WORDS];

/// Which of some evenly spread samples of the goal each viewer sees.
#[derive(Debug)]
pub(super) struct Glimpses {
    seen: Vec<Samples>,
    /// How many samples make the share that is wanted.
    wanted: u32,
}

fn news(seen: &Samples, known: &Samples) -> u32 {
    seen.iter().zip(known).map(|(seen, known)| (seen & !known).count_ones()).sum()
}

fn learn(seen: &Samples, known: &mut Samples) -> u32 {
    let count = news(seen, known);
    known.iter_mut().zip(seen).for_each(|(known, seen)| *known |= seen);
    count
}

impl Glimpses {
    /// `part` is how much of the goal's unseen floor is wanted.
    pub async fn new(
        itinerary: &mut Itinerary,
        goal: &Coverage,
        lens: &Lens,
        part: f64,
        meter: &Meter,
    ) -> Self {
        let (mesh, survey) = (goal.mesh(), &mut itinerary.survey);
        let (mut sightings, mut found) = (Sightings::new(mesh), Vec::new());
        for spot in scatter(mesh, &goal.pieces(), 64 * WORDS - 1, &mut survey.random) {
            sightings.add(mesh, spot);
        }
        let mut seen = vec![[0; WORDS]; survey.sees.len()];
        for (viewer, seen) in (0..).zip(&mut seen) {
            meter.spend(sightings.seen_from(mesh, survey.eye(viewer), lens, &mut found)).await;
            found.iter().for_each(|&sample| seen[sample as usize / 64] |= 1 << (sample % 64));
        }
        Self { seen, wanted: ((part * sightings.spots().len() as f64) as u32).max(1) }
    }
}

impl Itinerary {
    /// The mean distance at which the wanted samples are first seen, plus a little of the length.
    fn delay(&mut self, glimpses: &Glimpses) -> f64 {
        let (mut known, mut left, mut sum) = ([0; WORDS], glimpses.wanted, 0.0);
        // Each walker's next stop, and when it gets there.
        let mut next: Vec<(f64, usize)> =
            self.routes.iter().map(|route| (self.table.between(route[0], route[1]), 1)).collect();
        while left > 0 {
            let going = (0..next.len()).filter(|&walker| next[walker].1 + 1 < self.routes[walker].len());
            let Some(walker) = going.reduce(|a, b| if next[b].0 < next[a].0 { b } else { a }) else { break };
            let ((distance, index), route) = (next[walker], &self.routes[walker]);
            let count = learn(&glimpses.seen[route[index] as usize], &mut known).min(left);
            (left, sum) = (left - count, sum + distance * f64::from(count));
            next[walker] = (distance + self.table.between(route[index], route[index + 1]), index + 1);
            self.survey.work += 45;
        }
        (sum + self.longest() * f64::from(left)) / f64::from(glimpses.wanted) + LENGTH * self.cost()
    }

    /// Starts afresh: whoever has walked least goes to the viewer that sees most for the walk.
    fn rush(&mut self, glimpses: &Glimpses) {
        let (mut stops, mut known) = (vec![Vec::new(); self.routes.len()], [0; WORDS]);
        let (mut walked, mut left) = (vec![0.0; stops.len()], glimpses.wanted);
        let mut useful: Vec<u32> = (0..self.table.start()).collect();
        let trifle = 0.2 * self.cost() / (self.survey.chosen.items().len() + 1) as f64;
        while left > 0 {
            let walker = (0..stops.len()).fold(0, |a, b| if walked[b] < walked[a] { b } else { a });
            let (here, mut best) = (stops[walker].last().copied().unwrap_or(self.table.start()), (0.0, 0));
            self.survey.work += 30 * useful.len() as u64;
            useful.retain(|&viewer| {
                let count = news(&glimpses.seen[viewer as usize], &known);
                let score = f64::from(count) / (self.table.between(here, viewer) + trifle);
                if score > best.0 {
                    best = (score, viewer);
                }
                count > 0
            });
            if best.0 == 0.0 {
                break;
            }
            left = left.saturating_sub(learn(&glimpses.seen[best.1 as usize], &mut known));
            walked[walker] += self.table.between(here, best.1);
            stops[walker].push(best.1);
        }
        self.follow(&stops);
        self.recreate(0, usize::MAX);
    }

    /// Anneals from the routes as they are, or from greedy ones if those are better.
    pub async fn hasten(&mut self, glimpses: &Glimpses, heat: f64, budget: Budget<'_>, meter: &Meter) {
        let mut best = ((self.shortfall(), self.delay(glimpses)), self.stops());
        self.rush(glimpses);
        if best.0 < (self.shortfall(), self.delay(glimpses)) {
            self.follow(&best.1);
        }
        self.keep();
        let mut current = (self.shortfall(), self.delay(glimpses));
        best = (current, self.stops());
        let heat = 0.2 * heat * current.1 / self.survey.chosen.items().len().max(1) as f64;
        while let Some(stop) = self.any_stop().filter(|_| !budget.is_spent()) {
            let walkable = self.vary(stop) && self.shortfall() <= current.0;
            let next = (self.shortfall(), if walkable { self.delay(glimpses) } else { f64::INFINITY });
            let leeway = self.survey.random.leeway(heat * (1.0 - budget.used()) * (1.0 - budget.used()));
            // A stop must earn its place, or those that cost nothing would pile up.
            let fee =
                if self.survey.chosen.items().len() > self.kept_stops() { -0.01 * heat } else { leeway };
            if walkable && next < (current.0, current.1 + fee) {
                current = next;
                self.keep();
                if current < best.0 {
                    best = (current, self.stops());
                }
            } else {
                self.undo();
            }
            self.survey.work += 300;
            self.survey.pay(meter).await;
        }
        self.follow(&best.1);
    }

    /// Makes one random change at a stop. Returns whether the routes can still be walked.
    fn vary(&mut self, stop: u32) -> bool {
        let Some((walker, index)) = self.slot(stop) else { return false };
        let (kind, missed) = (self.survey.random.below(10), self.survey.missed.items().len());
        if kind < 3 {
            return self.shuffle(stop);
        }
        let near = &self.table.near[stop as usize];
        let other = (kind >= 5 && !near.is_empty()).then(|| self.survey.random.pick(near));
        let other = other.filter(|&other| self.slot(other).is_none());
        if kind < 8 {
            let count = if kind == 3 { 2 + self.survey.random.below(3) } else { 1 };
            self.remove((walker, index), count);
        }
        let (index, lost) = (index + usize::from(kind == 9), self.survey.missed.items().len() - missed);
        other.inspect(|&other| self.insert(other, (walker, index)));
        if self.cost().is_finite() && lost > 0 {
            self.recreate(missed.min(self.survey.missed.items().len()), 1);
        }
        self.cost().is_finite()
    }
}
