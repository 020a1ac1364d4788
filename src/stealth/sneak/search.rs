//! The earliest arrival in each window of time in which a spot is unseen.
//!
//! It is safe interval path planning (Phillips and Likhachev, 2011), with two changes. Every move is checked
//! against true visibility, and tried again a little later if it is seen. And where guards need time to
//! notice, the player may also pass through spots while they are seen, without stopping.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::super::vigil::{gaps, merge};
use super::super::watch::{FINE, Watch};
use super::super::{Garrison, Ground, Stretch, Stride, Track};
use super::lattice::{Lattice, Move};
use super::run::{Halt, Run, travel};
use super::whereabouts::Whereabouts;
use crate::meter::Meter;

/// A search gives up at this many arrivals, which is about 100 MB.
const MOST_LABELS: usize = 1_200_000;
/// Or after this much work, which is a few seconds' worth.
const MOST_WORK: u64 = 8_000_000_000;
/// Each time that this much work has been done, dashes are narrowed to where they can still break new ground.
const DASH_WORK: u64 = 500_000_000;
/// Ranges and cones count as this much wider, so that a route never only just escapes the final check.
const CAUTION: f64 = 1e-3;
/// A move that is seen is tried again after this many seconds, then twice as many, and so on.
const RETRY: f64 = 0.025;
const RETRIES: u32 = 5;
/// After those, it is tried once in each such stretch of time.
const LATER: f64 = 0.25;
/// The times in a timeline are known to within this many seconds, so a window is taken to be that much shorter.
const DOUBT: f64 = 0.0125;

/// A stretch in which a spot is unseen, with the best arrival so far.
#[derive(Clone, Copy, Debug)]
struct Window {
    times: Stretch,
    arrival: f64,
}

#[derive(Clone, Copy, Debug)]
struct Label {
    spot: u32,
    /// `None` while the player is seen.
    window: Option<u32>,
    parent: Option<u32>,
    by_link: bool,
    /// When the player left the parent, and got here.
    times: Stretch,
    /// Since when the player has been seen. Infinite if they are not.
    since: f64,
}

/// A move into a window, to be tried at `leaves`. It was seen when tried at `failed`, unless that is the same.
#[derive(Clone, Copy, Debug)]
struct Entry {
    parent: u32,
    step: Move,
    window: u32,
    failed: f64,
    leaves: f64,
    /// The latest that it can leave.
    last: f64,
}

pub struct Terms<'a> {
    pub ground: &'a Ground<'a>,
    pub garrison: &'a Garrison,
    pub whereabouts: &'a Whereabouts,
    pub lattice: &'a Lattice,
    /// Writes when a spot is seen.
    pub timeline: &'a dyn Fn(usize, &mut Vec<Stretch>),
    /// A lower bound on the seconds from each spot to a goal. The goals have 0.
    pub to_goal: Option<&'a [f64]>,
    pub until: f64,
    /// For each guard, whether moves are checked against it. The others count only through the timelines.
    pub checked: &'a [bool],
    /// An arrival replaces another only if it is this many seconds earlier.
    pub gain: f64,
}

pub struct Search<'a> {
    terms: &'a Terms<'a>,
    watch: Watch<'a>,
    /// Where each spot's windows lie, once they are known.
    ranges: Vec<Option<[u32; 2]>>,
    windows: Vec<Window>,
    labels: Vec<Label>,
    /// Priority, label, and the time from which to go on.
    queue: BinaryHeap<Reverse<(u64, u32, u64)>>,
    /// By priority, parent and window.
    later: BTreeMap<(u64, u32, u32), Entry>,
    /// For each spot, the last arrival at it while it was seen, and for how long the player had then been.
    exposed: Vec<[f64; 2]>,
    /// For each spot, whether the player may get there while it is seen.
    dashes: Vec<bool>,
    seen: Vec<Stretch>,
    track: Track,
    work: u64,
    /// No route that arrives before this has been missed.
    pub searched: f64,
}

impl<'a> Search<'a> {
    pub fn new(terms: &'a Terms<'a>) -> Self {
        let (count, grain) = (terms.lattice.spots.len(), (terms.garrison.notice / 32.0).clamp(FINE, 0.02));
        Self {
            terms,
            // With no time to notice, only whether the player is seen matters, and not when.
            watch: Watch {
                grain,
                edge: if terms.garrison.notice > 0.0 { grain } else { f64::INFINITY },
                seen: 0.5,
                caution: CAUTION,
                ..Watch::exact(terms.ground)
            },
            ranges: vec![None; count],
            windows: Vec::new(),
            labels: Vec::new(),
            queue: BinaryHeap::new(),
            later: BTreeMap::new(),
            exposed: vec![[f64::NEG_INFINITY; 2]; count],
            dashes: vec![terms.garrison.notice > 0.0; count],
            seen: Vec::new(),
            track: Track::default(),
            work: 0,
            searched: terms.until,
        }
    }

    /// The earliest route to a goal. With no goals, it finds all that can be reached.
    pub async fn run(&mut self, starts: &[u32], meter: &Meter) -> Option<(Run, Vec<u32>)> {
        let (began, mut narrowings) = (meter.spent(), 0);
        for &spot in starts {
            let window =
                self.windows_of(spot).next().filter(|&first| self.windows[first as usize].times[0] == 0.0);
            if window.is_some() || self.terms.garrison.notice > 0.0 {
                let since = window.map_or(0.0, |_| f64::INFINITY);
                self.add(Label { spot, window, parent: None, by_link: false, times: [0.0; 2], since });
            }
        }
        loop {
            let (next, later) =
                (self.queue.peek().map(|next| next.0.0), self.later.keys().next().map(|key| key.0));
            let priority = f64::from_bits(next.into_iter().chain(later).min()?);
            if self.labels.len() + self.windows.len() / 2 > MOST_LABELS || meter.spent() - began > MOST_WORK {
                self.searched = priority;
                return None;
            } else if self.terms.garrison.notice > 0.0 && (meter.spent() - began) / DASH_WORK > narrowings {
                narrowings += 1;
                self.narrow_dashes();
            }
            if next != Some(priority.to_bits()) {
                let (_, entry) = self.later.pop_first()?;
                self.try_entry(entry, LATER).inspect(|&entry| self.postpone(entry));
            } else {
                let Reverse((_, number, ready)) = self.queue.pop()?;
                let label = self.labels[number as usize];
                if label.window.is_some_and(|window| self.windows[window as usize].arrival < label.times[1]) {
                    continue;
                } else if self.terms.to_goal.is_some_and(|times| times[label.spot as usize] == 0.0) {
                    return Some(self.run_to(number));
                }
                self.expand(number, f64::from_bits(ready));
            }
            meter.report(priority / self.terms.until);
            meter.spend(std::mem::take(&mut self.work)).await;
        }
    }

    /// When the player can be at a spot, unseen.
    pub fn stays(&self, spot: usize) -> impl Iterator<Item = Stretch> {
        let [first, end] = self.ranges[spot].unwrap_or_default();
        let reached =
            self.windows[first as usize..end as usize].iter().filter(|window| window.arrival.is_finite());
        reached.map(|window| [window.arrival, window.times[1]])
    }

    /// Keeps dashes only within reach of a spot that the player has never got to.
    fn narrow_dashes(&mut self) {
        let is_new = |&spot: &u32| {
            self.left_from(spot).is_finite()
                && self.exposed[spot as usize][0].is_infinite()
                && self.stays(spot as usize).next().is_none()
        };
        let new: Vec<u32> = (0..self.dashes.len() as u32).filter(is_new).collect();
        let Terms { lattice, garrison, .. } = self.terms;
        self.dashes =
            lattice.times_to(&new, |_| true).iter().map(|time| time.0 <= 1.5 * garrison.notice).collect();
    }

    fn windows_of(&mut self, spot: u32) -> std::ops::Range<u32> {
        let [first, end] = *self.ranges[spot as usize].get_or_insert_with(|| {
            let (first, until) = (self.windows.len() as u32, self.terms.until);
            (self.terms.timeline)(spot as usize, &mut self.seen);
            let sure = |[from, to]: Stretch| {
                [
                    if from > 0.0 { from + DOUBT } else { 0.0 },
                    if to < until { (to - DOUBT).max(0.0) } else { to },
                ]
            };
            let windows = gaps(&self.seen, until).map(sure).filter(|times| times[0] <= times[1]);
            self.windows.extend(windows.map(|times| Window { times, arrival: f64::INFINITY }));
            self.work += 100 + 30 * self.seen.len() as u64;
            [first, self.windows.len() as u32]
        });
        first..end
    }

    fn left_from(&self, spot: u32) -> f64 {
        self.terms.to_goal.map_or(0.0, |times| times[spot as usize])
    }

    fn add(&mut self, label: Label) {
        label.window.inspect(|&window| self.windows[window as usize].arrival = label.times[1]);
        self.labels.push(label);
        self.enqueue(self.labels.len() as u32 - 1, label.times[1]);
    }

    fn enqueue(&mut self, number: u32, ready: f64) {
        let priority = ready + self.left_from(self.labels[number as usize].spot);
        if priority <= self.terms.until {
            self.queue.push(Reverse((priority.to_bits(), number, ready.to_bits())));
        }
    }

    fn expand(&mut self, number: u32, ready: f64) {
        let (label, notice) = (self.labels[number as usize], self.terms.garrison.notice);
        let latest = label.window.map_or(ready, |window| self.windows[window as usize].times[1]);
        // A dash through a view is tried once in each such stretch of time.
        let (pause, mut next_dash) = ((notice / 2.0).clamp(0.2, 1.0), f64::INFINITY);
        for &step in &self.terms.lattice.moves[label.spot as usize] {
            self.work += 30;
            if self.left_from(step.to).is_infinite() {
                continue;
            }
            let (range, soonest) = (self.windows_of(step.to), ready + step.seconds);
            let own = &self.windows[range.start as usize..range.end as usize];
            let first = range.start + own.partition_point(|window| window.times[1] < soonest) as u32;
            for window in (first..range.end).filter(|_| ready == label.times[1]) {
                if self.windows[window as usize].times[0] - step.seconds > latest {
                    break;
                }
                self.enter(number, step, window, [ready, latest]);
            }
            if self.dashes[step.to as usize] {
                match self.windows[first as usize..range.end as usize]
                    .first()
                    .filter(|window| window.times[0] <= soonest)
                {
                    Some(window) => next_dash = next_dash.min(window.times[1] - step.seconds + 2.0 * DOUBT),
                    None => {
                        next_dash = next_dash.min(ready + pause);
                        self.dash(number, step, ready, pause);
                    }
                }
            }
        }
        let Some(window) = label.window.filter(|_| notice > 0.0) else { return };
        if ready < latest && next_dash.is_finite() {
            self.enqueue(number, next_dash.max(ready + RETRY).min(latest));
        }
        // Or the player stands still while a view passes over.
        let next = (window + 1..self.windows_of(label.spot).end).next().filter(|_| ready == label.times[1]);
        if let Some(next) = next.filter(|&next| self.windows[next as usize].times[0] - latest < notice) {
            let seconds = self.windows[next as usize].times[0] - latest;
            self.enter(number, Move::on_foot(label.spot, seconds), next, [latest; 2]);
        }
    }

    /// Tries to arrive in a window, setting out between two times.
    fn enter(&mut self, parent: u32, step: Move, window: u32, [ready, latest]: Stretch) {
        let times = self.windows[window as usize].times;
        let (first, last) = (ready.max(times[0] - step.seconds), latest.min(times[1] - step.seconds));
        let mut entry =
            (first <= last).then_some(Entry { parent, step, window, failed: first, leaves: first, last });
        for count in 0..RETRIES {
            entry = entry.and_then(|entry| self.try_entry(entry, RETRY * f64::from(1 << count)));
        }
        entry.filter(|_| !step.is_cut).inspect(|&entry| self.postpone(entry));
    }

    /// Returns the next try, if this one fails and another is worth making.
    fn try_entry(&mut self, entry: Entry, delay: f64) -> Option<Entry> {
        let Entry { parent, step, window, mut failed, leaves, last } = entry;
        if leaves + step.seconds >= self.windows[window as usize].arrival - self.terms.gain {
            return None;
        }
        let Some(mut label) = self.attempt(parent, step, leaves) else {
            return (leaves < last).then_some(Entry {
                failed: leaves,
                leaves: (leaves + delay).min(last),
                ..entry
            });
        };
        while label.times[0] - failed > 1.5 * RETRY {
            let middle = (failed + label.times[0]) / 2.0;
            match self.attempt(parent, step, middle) {
                Some(sooner) => label = sooner,
                None => failed = middle,
            }
        }
        self.add(Label { window: Some(window), since: f64::INFINITY, ..label });
        None
    }

    /// A view may lie between two spots for a long time and see neither. Most such moves are never needed.
    fn postpone(&mut self, entry: Entry) {
        let priority = entry.leaves + entry.step.seconds + self.left_from(entry.step.to);
        if priority <= self.terms.until {
            self.later.insert((priority.to_bits(), entry.parent, entry.window), entry);
        }
    }

    /// Tries to get to a spot while it is seen. Of the arrivals in one pause, only fresher ones are kept.
    fn dash(&mut self, parent: u32, step: Move, leaves: f64, pause: f64) {
        let ([when, used], arrives) = (self.exposed[step.to as usize], leaves + step.seconds);
        let is_new = |since: f64| {
            (arrives - when).abs() >= pause || arrives - since < used - step.seconds / 8.0 - 1e-9
        };
        let (since, notice) = (self.labels[parent as usize].since.min(arrives), self.terms.garrison.notice);
        if arrives - since < notice
            && is_new(since.min(leaves + step.seconds / 2.0))
            && let Some(label) = self.attempt(parent, step, leaves)
        {
            let since = label.since.min(arrives);
            if is_new(since) {
                self.exposed[step.to as usize] = [arrives, arrives - since];
                self.add(label);
            }
        }
    }

    /// The arrival, unless the move is noticed. Handing the player on from one guard to the next is no break.
    fn attempt(&mut self, parent: u32, step: Move, leaves: f64) -> Option<Label> {
        let (Terms { ground, garrison, lattice, whereabouts, checked, .. }, from) =
            (self.terms, self.labels[parent as usize]);
        let (ends, times) =
            ([from.spot, step.to].map(|spot| lattice.spots[spot as usize]), [leaves, leaves + step.seconds]);
        self.track.strides.clear();
        self.seen.clear();
        for guard in whereabouts.near(ends.map(|end| end.point), times).filter(|&guard| checked[guard]) {
            if self.track.strides.is_empty() {
                travel(ground, &mut self.track, ends, times, step.by_link).then_some(())?;
            }
            let mut note = |stretch| {
                self.seen.push(stretch);
                garrison.notice > 0.0
            };
            self.work += if garrison.notice > 0.0 { 2000 } else { 700 } * self.track.strides.len() as u64;
            self.track
                .strides
                .iter()
                .all(|stride: &Stride| self.watch.scan(&garrison.patrols[guard], stride, &mut note))
                .then_some(())?;
        }
        self.seen.extend(from.since.is_finite().then_some([from.since, leaves]));
        merge(&mut self.seen);
        self.seen
            .iter()
            .all(|[from, to]| to - from < garrison.notice - 2.0 * self.watch.grain)
            .then_some(())?;
        let since = self.seen.last().filter(|last| last[1] >= times[1]).map_or(f64::INFINITY, |last| last[0]);
        Some(Label { spot: step.to, window: None, parent: Some(parent), by_link: step.by_link, times, since })
    }

    /// With the number of each halt's spot.
    fn run_to(&self, last: u32) -> (Run, Vec<u32>) {
        let chain = std::iter::successors(Some(self.labels[last as usize]), |label| {
            Some(self.labels[label.parent? as usize])
        });
        let (mut halts, mut spots, mut leaves) =
            (Vec::<Halt>::new(), Vec::new(), self.labels[last as usize].times[1]);
        for Label { spot, by_link, times, .. } in chain {
            if spots.last() == Some(&spot) {
                leaves = halts.pop().map_or(leaves, |same| same.times[1]);
                spots.pop();
            }
            halts.push(Halt {
                spot: self.terms.lattice.spots[spot as usize],
                times: [times[1], leaves],
                by_link,
            });
            spots.push(spot);
            leaves = times[0];
        }
        halts.reverse();
        spots.reverse();
        (Run { halts }, spots)
    }
}
