//! Local searches over which viewers of a survey are chosen.

use crate::explore::survey::Survey;

/// Row weighting local search for set cover (Gao, Yao, Weise and Li, 2015). A witness gains weight
/// for as long as it is missed, which drives the search out of local optima.
#[derive(Debug, Default)]
pub(super) struct Weighting {
    /// For each viewer, the step at which it was last chosen or dropped.
    changed: Vec<u64>,
    step: u64,
    added: Option<u32>,
}

impl Weighting {
    /// Drops the chosen viewer that is worth least, and of equals the one that has stood longest.
    pub fn drop_one(&mut self, survey: &mut Survey) {
        self.changed.resize(survey.sees.len(), 0);
        let chosen = survey.chosen.items();
        let (mut least, mut found) = ((i64::MAX, 0), chosen.first().copied());
        for &viewer in chosen {
            let worth = survey.worth[viewer as usize];
            if worth <= least.0
                && (worth, self.changed[viewer as usize]) < least
                && Some(viewer) != self.added
            {
                (least, found) = ((worth, self.changed[viewer as usize]), Some(viewer));
            }
        }
        survey.work += 60 + 3 * chosen.len() as u64 / 2;
        if let Some(viewer) = found {
            self.changed[viewer as usize] = self.step;
            survey.toggle(viewer);
        }
    }

    /// Swaps one viewer for another. Some witness must be missed.
    pub fn swap(&mut self, survey: &mut Survey) {
        self.step += 1;
        self.drop_one(survey);
        let viewers = &survey.seen_by[survey.random.pick(survey.missed.items()) as usize];
        let rested = |viewer: u32| self.changed[viewer as usize] + 2 <= self.step;
        let mut best = (i64::MIN, viewers[0]);
        for &viewer in viewers {
            let worth = survey.worth[viewer as usize];
            if worth >= best.0
                && rested(viewer)
                && (worth > best.0 || self.changed[viewer as usize] < self.changed[best.1 as usize])
            {
                best = (worth, viewer);
            }
        }
        survey.work += 3 * viewers.len() as u64 / 2;
        (self.changed[best.1 as usize], self.added) = (self.step, Some(best.1));
        survey.toggle(best.1);
        for index in 0..survey.missed.items().len() {
            survey.add_weight(survey.missed.items()[index], 1);
        }
    }
}

/// Simulated annealing for the most weight that a fixed number of viewers can see.
#[derive(Debug, Default)]
pub(super) struct Annealing {
    /// For each chosen viewer, how much of what it alone sees the newcomer sees too. 0 between steps.
    relief: Vec<i64>,
    relieved: Vec<u32>,
}

impl Annealing {
    /// Tries one newcomer in place of the viewer that it best replaces. Some viewer must be chosen.
    pub fn swap(&mut self, survey: &mut Survey, temperature: f64) {
        self.relief.resize(survey.sees.len(), 0);
        let Survey { random, missed, seen_by, worth, chosen, .. } = survey;
        let newcomer = if missed.items().is_empty() || random.chance(0.3) {
            random.below(worth.len()) as u32
        } else {
            let viewers = &seen_by[random.pick(missed.items()) as usize];
            let [a, b] = [random.pick(viewers), random.pick(viewers)];
            if worth[a as usize] >= worth[b as usize] { a } else { b }
        };
        survey.work += 100;
        if chosen.has(newcomer) {
            return;
        }
        let seen = &survey.sees[newcomer as usize];
        for witness in
            seen.iter().map(|&witness| &survey.witnesses[witness as usize]).filter(|w| w.watchers == 1)
        {
            let relief = &mut self.relief[witness.watcher as usize];
            if *relief == 0 {
                self.relieved.push(witness.watcher);
            }
            *relief += witness.weight;
        }
        survey.work += 3 * seen.len() as u64;
        // A few from afar let viewers move from where they are cheap to where they are needed.
        self.relieved.extend((0..8).map(|_| random.pick(chosen.items())));
        let losses = self
            .relieved
            .drain(..)
            .map(|v| (worth[v as usize] - std::mem::take(&mut self.relief[v as usize]), v));
        let Some((loss, leaver)) = losses.min() else { return };
        if ((loss - worth[newcomer as usize]) as f64) < random.leeway(temperature) {
            survey.toggle(newcomer);
            survey.toggle(leaver);
        }
    }
}

/// Chooses the viewer that sees the most missed weight, if any sees some.
pub(super) fn choose_best(survey: &mut Survey) -> Option<u32> {
    let worth = |&viewer: &u32| if survey.chosen.has(viewer) { 0 } else { survey.worth[viewer as usize] };
    let best = (0..survey.worth.len() as u32).max_by_key(worth).filter(|best| worth(best) > 0)?;
    survey.work += survey.worth.len() as u64;
    survey.toggle(best);
    Some(best)
}
