//! When each of many spots is seen.
//!
//! Each guard's round is stepped through once, however often it repeats. Steps are short enough for
//! cones to overlap, and the moment at which a spot comes into or goes out of view is found by bisection.

use super::{Garrison, Ground, Patrol, Stride};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Buckets;
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::sight::Sightings;

/// From one time to another, in seconds.
pub type Stretch = [f64; 2];

const MOST_STRETCHES: usize = 8_000_000;

/// Sorts stretches, and joins those that touch.
pub fn merge(stretches: &mut Vec<Stretch>) {
    stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
    stretches.dedup_by(|next, last| {
        let touches = next[0] <= last[1] + 1e-9;
        last[1] = if touches { last[1].max(next[1]) } else { last[1] };
        touches
    });
}

/// Adds the stretches of one round for every round between time 0 and `until`.
pub(super) fn repeat(round: &[Stretch], period: f64, phase: f64, until: f64, out: &mut Vec<Stretch>) {
    match round {
        [] => {}
        [[from, to]] if to - from >= period - 1e-9 => out.push([0.0, until]),
        _ => {
            let delays =
                (0..).map(|count| f64::from(count) * period - phase).take_while(|&delay| delay < until);
            let all =
                delays.flat_map(|delay| round.iter().map(move |stretch| stretch.map(|time| time + delay)));
            out.extend(
                all.filter(|&[from, to]| to > 0.0 && from < until)
                    .map(|[from, to]| [from.max(0.0), to.min(until)]),
            );
        }
    }
}

/// What merged stretches leave of the time from 0.
pub(super) fn gaps(seen: &[Stretch], until: f64) -> impl Iterator<Item = Stretch> {
    let starts = std::iter::once(0.0).chain(seen.iter().map(|stretch| stretch[1]));
    starts
        .zip(seen.iter().map(|stretch| stretch[0]).chain([until]))
        .map(Into::into)
        .filter(|[from, to]: &Stretch| to - from > 1e-9)
}

#[derive(Debug)]
pub struct Vigil {
    /// For each guard and spot, when it is seen in one round.
    rounds: Vec<Buckets<Stretch>>,
}

impl Vigil {
    /// A change is timed to within half of this many seconds.
    pub const PRECISION: f64 = 0.02;

    /// The spots lie on the sight mesh. A guard moves at most `spacing` between two looks.
    pub async fn new(
        ground: &Ground<'_>,
        garrison: &Garrison,
        spots: &[Spot],
        spacing: f64,
        meter: &Meter,
    ) -> Result<Self, InputError> {
        let (mut sightings, mut rounds, mut count) = (Sightings::new(&ground.surfaces.sight), Vec::new(), 0);
        spots.iter().for_each(|&spot| _ = sightings.add(&ground.surfaces.sight, spot));
        for (index, patrol) in garrison.patrols.iter().enumerate() {
            let mut log = Log {
                ground,
                patrol,
                since: vec![f64::NAN; spots.len()],
                stamps: vec![0; spots.len()],
                stamp: 0,
                open: Vec::new(),
                seen: Vec::new(),
                found: Vec::new(),
            };
            for stride in &patrol.strides {
                let steps = patrol.steps_in(
                    stride,
                    spacing,
                    (patrol.guard.fov.min(360.0 - patrol.guard.fov) / 3.0).clamp(0.3, 15.0),
                );
                for step in 0..=steps {
                    let times =
                        [step.saturating_sub(1), step].map(|step| stride.time_at(step as f64 / steps as f64));
                    meter.spend(log.look(&mut sightings, stride, times)).await;
                    if count + log.found.len() > MOST_STRETCHES {
                        refuse!(
                            "the guards' views pass over the samples more than {MOST_STRETCHES} times. Shorten their rounds"
                        );
                    }
                }
                meter
                    .report((index as f64 + stride.times[1] / patrol.period) / garrison.patrols.len() as f64);
            }
            log.found.extend(log.open.iter().map(|&spot| (spot, [log.since[spot as usize], patrol.period])));
            count += log.found.len();
            rounds.push(Buckets::new(spots.len(), &log.found));
        }
        Ok(Self { rounds })
    }

    /// Replaces `seen` with the stretches in which any guard but the absent one sees a spot.
    pub fn timeline(
        &self,
        garrison: &Garrison,
        spot: usize,
        until: f64,
        absent: Option<usize>,
        seen: &mut Vec<Stretch>,
    ) {
        seen.clear();
        for (index, (patrol, round)) in garrison.patrols.iter().zip(&self.rounds).enumerate() {
            if absent != Some(index) {
                repeat(&round[spot], patrol.period, patrol.phase, until, seen);
            }
        }
        merge(seen);
    }

    /// For each guard, the share of its round for which it sees a spot.
    pub fn shares(&self, garrison: &Garrison, spot: usize) -> impl Iterator<Item = f64> {
        let share = move |(patrol, round): (&Patrol, &Buckets<Stretch>)| {
            round[spot].iter().map(|[from, to]| to - from).sum::<f64>() / patrol.period
        };
        garrison.patrols.iter().zip(&self.rounds).map(share)
    }
}

/// What one guard has seen so far.
struct Log<'a> {
    ground: &'a Ground<'a>,
    patrol: &'a Patrol,
    /// Since when each spot has been in view. NaN if it is not.
    since: Vec<f64>,
    /// The last look that saw each spot.
    stamps: Vec<u32>,
    stamp: u32,
    /// The spots in view at the last look, and at this one.
    open: Vec<u32>,
    seen: Vec<u32>,
    found: Vec<(u32, Stretch)>,
}

impl Log<'_> {
    /// Looks at the second of two times, having last looked at the first. Returns the work done.
    fn look(&mut self, sightings: &mut Sightings, stride: &Stride, times: Stretch) -> u64 {
        let (ground, patrol, (eye, lens)) = (self.ground, self.patrol, self.patrol.eye_in(stride, times[1]));
        let mut work = match ground.optics {
            None => sightings.seen_from(&ground.surfaces.sight, eye, &lens, &mut self.seen),
            Some(optics) => sightings.seen_by_rays(optics, eye, &lens, &mut self.seen),
        };
        let mut change = |spot: u32, appears: bool| {
            let [mut before, mut after] = times;
            while after - before > Vigil::PRECISION {
                let middle = (before + after) / 2.0;
                let is_after =
                    ground.sees(patrol, stride, middle, sightings.spots()[spot as usize]) == appears;
                *if is_after { &mut after } else { &mut before } = middle;
                work += 100;
            }
            (before + after) / 2.0
        };
        self.stamp += 1;
        for &spot in &self.seen {
            self.stamps[spot as usize] = self.stamp;
            if self.since[spot as usize].is_nan() {
                self.since[spot as usize] = change(spot, true);
            }
        }
        for &spot in self.open.iter().filter(|&&spot| self.stamps[spot as usize] != self.stamp) {
            let since = std::mem::replace(&mut self.since[spot as usize], f64::NAN);
            self.found.push((spot, [since, change(spot, false)]));
        }
        std::mem::swap(&mut self.open, &mut self.seen);
        work
    }
}
