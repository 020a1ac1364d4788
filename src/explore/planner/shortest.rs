//! Ruin and recreate, for the shortest routes that see the witnesses.
//!
//! Strings of stops near each other are taken out, as by Christiaens and Vanden Berghe (2020). Each
//! witness then missed gets the viewer that costs least for what it sees, and 2-opt tidies up.

use super::itinerary::{Itinerary, Slot};
use crate::meter::{Budget, Meter};

/// At most this many of a witness' viewers are priced.
const PRICED: usize = 48;

impl Itinerary {
    /// Anneals, and ends on the best routes met. `heat` is the first temperature, in mean legs.
    pub async fn shorten(&mut self, heat: f64, budget: Budget<'_>, meter: &Meter) {
        self.prune();
        self.keep();
        let mut current = (self.shortfall(), self.cost());
        let mut best = (current, self.stops());
        let leg = current.1 / self.survey.chosen.items().len().max(1) as f64;
        // A small survey has few different routes to try.
        let mut steps = 0;
        let most_steps = 20 * self.survey.chosen.items().len().pow(2) + 200;
        while !budget.is_spent() && steps < most_steps {
            steps += 1;
            let cooled = budget.used().max(steps as f64 / most_steps as f64);
            // A hot search forgets where it began, or it would mostly end there.
            if heat > 0.2 && cooled < 0.4 {
                best.0 = (current.0, f64::INFINITY);
            }
            let missed = self.survey.missed.items().len();
            if self.ruin() {
                self.recreate(missed, 3);
                self.prune();
                self.untangle();
            }
            let next = (self.shortfall(), self.cost());
            let temperature = heat * leg * (1.0 - cooled) * (1.0 - cooled);
            if next.1.is_finite() && next < (current.0, current.1 + self.survey.random.leeway(temperature)) {
                current = next;
                self.keep();
                if (heat <= 0.2 || cooled >= 0.4) && current < (best.0.0, best.0.1 - 1e-9) {
                    best = (current, self.stops());
                }
            } else {
                self.undo();
            }
            self.survey.work += 500;
            self.survey.pay(meter).await;
        }
        let last = self.stops();
        self.follow(if best.0.1.is_finite() { &best.1 } else { &last });
    }

    /// Returns whether the routes can still be walked.
    fn ruin(&mut self) -> bool {
        let Some(seed) = self.any_stop() else { return true };
        let mut centres = vec![seed];
        let random = &mut self.survey.random;
        let (mut longest, strings) = (1 + random.below(10), random.below(3));
        if self.table.one_way && random.chance(0.03) {
            // Which one-way link is taken is only changed by giving up all that lies beyond it.
            self.slot(seed).inspect(|&slot| self.remove(slot, usize::MAX));
            return true;
        } else if self.survey.random.chance(0.25) {
            if !self.shuffle(seed) {
                return false;
            }
            (centres, longest) = (self.touched.clone(), longest.min(2));
        } else {
            let stride = 1 + self.survey.random.below(4);
            let near = self.stops_near(seed).skip(stride).step_by(stride).take(strings);
            centres.extend(near.map(|(walker, index)| self.routes[walker][index]));
        }
        for centre in centres {
            let Some((walker, index)) = self.slot(centre) else { continue };
            let count = 1 + self.survey.random.below(longest);
            let first = index.saturating_sub(self.survey.random.below(count)).max(1);
            self.remove((walker, first), count);
        }
        true
    }

    /// Inserts viewers until little enough is missed. The first `old` missed witnesses were missed before
    /// the ruin, and may be out of reach: after `patience` failures, they are left.
    pub fn recreate(&mut self, old: usize, mut patience: usize) {
        let gaps = self.touched.clone();
        let mut pending = self.survey.missed.items().to_vec();
        let (olds, news) = pending.split_at_mut(old);
        self.survey.random.shuffle(news);
        if self.survey.random.chance(if self.allowed > 0 { 0.5 } else { 0.9 }) {
            self.survey.random.shuffle(olds);
        } else {
            self.survey.random.shuffle(&mut pending);
        }
        self.survey.work += 4 * pending.len() as u64;
        let greed = self.survey.random.below(3);
        while self.shortfall() > 0 && patience > 0 && !pending.is_empty() {
            // Where some may stay missed, several compete to be the next one seen.
            let mut best: Option<(f64, u32, Slot)> = None;
            let mut rivals = Vec::new();
            while rivals.len() < if self.allowed > 0 { 3 } else { 1 }
                && let Some(witness) = pending.pop()
            {
                if !self.survey.missed.has(witness) {
                    continue;
                }
                let Some(offer) = self.cheapest(witness, &gaps, if self.allowed > 0 { 2 } else { greed })
                else {
                    patience = patience.saturating_sub(1);
                    break;
                };
                best = best.filter(|best| best.0 <= offer.0).or(Some(offer));
                rivals.push(witness);
            }
            if let Some((_, viewer, slot)) = best {
                self.insert(viewer, slot);
            }
            for rival in rivals.into_iter().filter(|&rival| self.survey.missed.has(rival)) {
                pending.insert(pending.len().saturating_sub(self.survey.random.below(30)), rival);
            }
        }
    }

    /// The best viewer of a witness, with its score and its slot. The more `greed`, the more it counts
    /// what else a viewer sees.
    fn cheapest(&mut self, witness: u32, gaps: &[u32], greed: usize) -> Option<(f64, u32, Slot)> {
        let (longest, shortfall) = (self.longest(), self.shortfall());
        let mut open: Vec<Slot> = gaps.iter().filter_map(|&gap| self.slot(gap)).take(6).collect();
        open.extend(
            (0..self.routes.len()).flat_map(|walker| [(walker, 1), (walker, self.routes[walker].len() - 1)]),
        );
        let count = self.survey.seen_by[witness as usize].len();
        let (stride, mut best) = (count.div_ceil(PRICED), None::<(f64, u32, Slot)>);
        let trifle = 1e-3 * self.cost() / (self.survey.chosen.items().len() + 1) as f64 + 1e-9;
        for thorough in [false, true] {
            for index in (self.survey.random.below(stride)..count).step_by(stride) {
                let viewer = self.survey.seen_by[witness as usize][index];
                let found = if thorough {
                    self.cheapest_slot(viewer)
                } else {
                    let near = self
                        .stops_near(viewer)
                        .take(3)
                        .flat_map(|(walker, at)| [(walker, at), (walker, at + 1)]);
                    self.cheapest_of(viewer, near.chain(open.iter().copied()), longest)
                };
                self.survey.work += if thorough {
                    5 * self.survey.chosen.items().len() as u64
                } else {
                    110 + 5 * open.len() as u64
                };
                let Some((price, slot)) = found else { continue };
                let worth = self.survey.worth[viewer as usize].min(shortfall) as f64;
                let score = (price + trifle) * (1.0 + 0.3 * self.survey.random.share())
                    / [1.0, worth.sqrt(), worth][greed];
                if best.is_none_or(|best| score < best.0) {
                    best = Some((score, viewer, slot));
                }
            }
            if best.is_some() && !self.table.one_way {
                break;
            }
        }
        best
    }

    #[inline]
    fn cheapest_of(&self, node: u32, slots: impl Iterator<Item = Slot>, longest: f64) -> Option<(f64, Slot)> {
        let mut best = (f64::INFINITY, (0, 0));
        slots.for_each(|slot| {
            let price = self.price(node, slot, longest);
            if price < best.0 {
                best = (price, slot);
            }
        });
        best.0.is_finite().then_some(best)
    }

    /// Of all slots, the one where a node costs least, if any can take it.
    pub fn cheapest_slot(&self, node: u32) -> Option<(f64, Slot)> {
        let slots = self
            .routes
            .iter()
            .enumerate()
            .flat_map(|(walker, route)| (1..route.len()).map(move |i| (walker, i)));
        self.cheapest_of(node, slots, self.longest())
    }

    /// Takes out the stops that can be spared, the dearest first.
    pub fn prune(&mut self) {
        loop {
            let slack = (self.allowed - self.survey.missed_weight).max(0);
            let mut best = (-1.0, None);
            for &stop in self.survey.chosen.items() {
                let worth = self.survey.worth[stop as usize];
                if worth <= slack
                    && let Some((walker, index)) = self.slot(stop)
                {
                    let route = &self.routes[walker];
                    let saving =
                        self.table.detour(route[index - 1], stop, route[index + 1]) / (worth + 1) as f64;
                    if saving > best.0 && (worth == 0 || saving * worth as f64 > 1e-6) {
                        best = (saving, Some((walker, index)));
                    }
                }
            }
            self.survey.work += 2 * self.survey.chosen.items().len() as u64;
            let Some(slot) = best.1 else { return };
            self.remove(slot, 1);
        }
    }

    /// 2-opt, round the stops that were touched.
    pub fn untangle(&mut self) {
        while let Some(stop) = self.touched.pop() {
            let Some((walker, own)) = self.slot(stop) else { continue };
            let (route, table) = (&self.routes[walker], &self.table);
            let near = self.stops_near(stop).take(5).filter(|slot| slot.0 == walker).map(|slot| slot.1);
            let stretches = near.flat_map(|other| {
                let (low, high) = (own.min(other), own.max(other));
                [(low + 1, high), (low, high - 1)]
            });
            let last = route.len() - 2;
            let pays = |&(first, last): &(usize, usize)| {
                let [before, a, b, after] = [first - 1, first, last, last + 1].map(|index| route[index]);
                let ends = table.between(before, b) + table.between(a, after)
                    - table.between(before, a)
                    - table.between(b, after);
                let back = |leg: &[u32]| table.between(leg[1], leg[0]) - table.between(leg[0], leg[1]);
                first < last
                    && ends < -1e-6
                    && ends + route[first..=last].windows(2).map(back).sum::<f64>() < -1e-6
            };
            let found = stretches.chain([(own, last), (own + 1, last), (1, own)]).find(pays);
            self.survey.work += 200;
            if let Some((first, last)) = found {
                self.touched.extend([first - 1, first, last, last + 1].map(|index| route[index]));
                self.routes[walker][first..=last].reverse();
                self.refresh(walker);
            }
        }
    }
}
