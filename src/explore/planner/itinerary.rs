//! The order in which walkers visit chosen viewers of a survey, and the changes that searches make to it.

use super::table::Table;
use crate::explore::survey::Survey;

/// How much the other walkers' lengths count beside the longest. It keeps them from dawdling.
const OTHERS: f64 = 0.15;

/// A position in the routes: the walker, and the index in its route.
pub(super) type Slot = (usize, usize);

#[derive(Debug)]
pub(super) struct Itinerary {
    pub table: Table,
    /// Its viewers are the table's spots, and its chosen ones are those on the routes.
    pub survey: Survey,
    /// Each runs from the table's start to its end.
    pub routes: Vec<Vec<u32>>,
    pub lengths: Vec<f64>,
    slots: Vec<(u32, u32)>,
    /// The weight of witnesses that may stay missed.
    pub allowed: i64,
    /// Since the last [`Self::keep`]: the nodes next to a change, the viewers toggled, and the routes then.
    pub touched: Vec<u32>,
    toggled: Vec<u32>,
    kept: Vec<Vec<u32>>,
}

impl Itinerary {
    pub fn new(table: Table, survey: Survey) -> Self {
        let slots = vec![(0, 0); table.end() as usize + 1];
        let (routes, lengths, touched, toggled, kept) = Default::default();
        Self { table, survey, routes, lengths, slots, allowed: 0, touched, toggled, kept }
    }

    /// Sets each walker's stops.
    pub fn follow(&mut self, stops: &[Vec<u32>]) {
        self.survey.choose_only(&stops.concat());
        self.routes = stops
            .iter()
            .map(|stops| [&[self.table.start()], &stops[..], &[self.table.end()]].concat())
            .collect();
        self.lengths.resize(stops.len(), 0.0);
        (0..stops.len()).for_each(|walker| self.refresh(walker));
        self.keep();
    }

    pub fn stops(&self) -> Vec<Vec<u32>> {
        self.routes.iter().map(|route| route[1..route.len() - 1].to_vec()).collect()
    }

    /// Makes the routes as they are the ones that [`Self::undo`] returns to.
    pub fn keep(&mut self) {
        self.kept.clone_from(&self.routes);
        self.toggled.clear();
        self.touched.clear();
    }

    /// How many stops there were at the last [`Self::keep`].
    pub fn kept_stops(&self) -> usize {
        self.kept.iter().map(|route| route.len() - 2).sum()
    }

    pub fn undo(&mut self) {
        while let Some(viewer) = self.toggled.pop() {
            self.survey.toggle(viewer);
        }
        for walker in 0..self.routes.len() {
            if self.routes[walker] != self.kept[walker] {
                self.routes[walker].clone_from(&self.kept[walker]);
                self.refresh(walker);
            }
        }
        self.touched.clear();
    }

    /// To be called once a route has been reordered.
    pub fn refresh(&mut self, walker: usize) {
        let route = &self.routes[walker];
        self.lengths[walker] = route.windows(2).map(|leg| self.table.between(leg[0], leg[1])).sum();
        self.survey.work += 3 * route.len() as u64;
        self.renumber((walker, 1));
    }

    fn renumber(&mut self, (walker, first): Slot) {
        let route = &self.routes[walker];
        (first..route.len())
            .for_each(|index| self.slots[route[index] as usize] = (walker as u32, index as u32));
        self.survey.work += 30 + (route.len() - first) as u64;
    }

    /// `None` for a node that is no walker's stop.
    #[inline]
    pub fn slot(&self, node: u32) -> Option<Slot> {
        (node < self.table.start() && self.survey.chosen.has(node)).then(|| {
            let (walker, index) = self.slots[node as usize];
            (walker as usize, index as usize)
        })
    }

    /// The stops near a node, nearest first.
    #[inline]
    pub fn stops_near(&self, node: u32) -> impl Iterator<Item = Slot> {
        self.table.near[node as usize].iter().filter_map(|&other| self.slot(other))
    }

    /// Puts a node before the one in a slot.
    pub fn insert(&mut self, node: u32, (walker, index): Slot) {
        let route = &mut self.routes[walker];
        self.lengths[walker] += self.table.detour(route[index - 1], node, route[index]);
        route.insert(index, node);
        self.touched.push(node);
        self.toggle(node);
        self.renumber((walker, index));
    }

    /// Takes out up to `count` stops from a slot on.
    pub fn remove(&mut self, (walker, index): Slot, count: usize) {
        for _ in 0..count.min(self.routes[walker].len() - 1 - index) {
            let route = &mut self.routes[walker];
            let node = route.remove(index);
            self.lengths[walker] -= self.table.detour(route[index - 1], node, route[index]);
            self.toggle(node);
        }
        self.touched.extend(&self.routes[walker][index - 1..=index]);
        self.renumber((walker, index));
    }

    fn toggle(&mut self, node: u32) {
        self.survey.toggle(node);
        self.toggled.push(node);
    }

    /// The missed weight beyond what is allowed.
    pub fn shortfall(&self) -> i64 {
        (self.survey.missed_weight - self.allowed).max(0)
    }

    pub fn longest(&self) -> f64 {
        self.lengths.iter().fold(0.0, |longest, &length| length.max(longest))
    }

    pub fn cost(&self) -> f64 {
        (1.0 - OTHERS) * self.longest() + OTHERS * self.lengths.iter().sum::<f64>()
    }

    /// What inserting a node before a slot adds to the cost.
    #[inline]
    pub fn price(&self, node: u32, (walker, index): Slot, longest: f64) -> f64 {
        let route = &self.routes[walker];
        let detour = self.table.detour(route[index - 1], node, route[index]).max(0.0);
        OTHERS * detour + (1.0 - OTHERS) * (self.lengths[walker] + detour - longest).max(0.0)
    }

    /// A random stop, if there is any.
    pub fn any_stop(&mut self) -> Option<u32> {
        let Survey { random, chosen, .. } = &mut self.survey;
        (!chosen.items().is_empty()).then(|| random.pick(chosen.items()))
    }

    /// Reorders the routes at random, so that a stop comes next to another, mostly one near it. Returns
    /// whether they can still be walked.
    pub fn shuffle(&mut self, stop: u32) -> bool {
        let rank = self.survey.random.below(10);
        let near = self.stops_near(stop).nth(rank);
        let anywhere = |this: &mut Self| {
            let walker = this.survey.random.below(this.routes.len());
            let last = this.routes[walker].len() - 2;
            (walker, [0, last, this.survey.random.below(last + 1)][this.survey.random.below(3)])
        };
        let Some((own, from)) = self.slot(stop) else { return true };
        let (other, to) = near.unwrap_or_else(|| anywhere(self));
        let Self { routes, survey: Survey { random, .. }, touched, .. } = self;
        touched.extend([
            routes[own][from - 1],
            stop,
            routes[own][from + 1],
            routes[other][to],
            routes[other][to + 1],
        ]);
        if own == other && random.chance(0.4) {
            let shift = usize::from(to > 0 && random.chance(0.5));
            routes[own][from.min(to) + 1 - shift..from.max(to) + 1 - shift].reverse();
        } else if own != other && random.chance(0.4) {
            let (first, second) = (routes[own].split_off(from), routes[other].split_off(to + 1));
            routes[own].extend(second);
            routes[other].extend(first);
        } else {
            // A stretch that begins or ends with the stop moves, and mostly one that closes a loop.
            let limit = |ahead: bool| match (own == other, ahead) {
                (true, true) if to >= from => to - from,
                (true, false) if to < from => from - to,
                (_, true) => routes[own].len() - 1 - from,
                (_, false) => from,
            };
            let ahead = random.chance(0.5);
            let count = (limit(ahead) as f64 * random.share() * random.share()).ceil() as usize;
            let first = if ahead { from } else { from + 1 - count };
            let mut stretch: Vec<u32> = routes[own].drain(first..first + count).collect();
            touched.extend(
                stretch.first().into_iter().chain(stretch.last()).chain(&routes[own][first - 1..=first]),
            );
            if ahead == random.chance(0.2) {
                stretch.reverse();
            }
            let at = if own == other && to >= first { to + 1 - count } else { to + 1 };
            let rest = routes[other].split_off(at);
            routes[other].extend(stretch.into_iter().chain(rest));
        }
        self.refresh(own);
        if other != own {
            self.refresh(other);
        }
        self.cost().is_finite()
    }
}
