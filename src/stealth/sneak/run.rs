//! A route in time, and how it fares against true visibility.

use super::super::watch::Watch;
use super::super::{Garrison, Ground, Stretch, Stride, Track};
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::walk::Stop;

/// The tightest margin is looked for at moments this many seconds apart.
const MARGIN_STEP: f64 = 0.02;

/// The player gets to a spot, waits, and goes on in a straight line.
#[derive(Clone, Copy, Debug)]
pub struct Halt {
    pub spot: Spot,
    pub times: Stretch,
    /// Whether it was reached by a link.
    pub by_link: bool,
}

/// From time 0. The last halt has no wait.
#[derive(Clone, Debug)]
pub struct Run {
    pub halts: Vec<Halt>,
}

/// One guard sees the player without a break.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub guard: usize,
    pub times: Stretch,
    /// Where it begins.
    pub spot: Spot,
}

/// The player is at a spot so many seconds before a guard looks there or, if negative, after.
#[derive(Clone, Copy, Debug)]
pub struct Margin {
    pub seconds: f64,
    pub guard: usize,
    pub time: f64,
    pub spot: Spot,
}

/// Adds a move to a track. On a link, the player counts as seen if either end is.
pub fn travel(ground: &Ground, track: &mut Track, ends: [Spot; 2], times: Stretch, by_link: bool) -> bool {
    if by_link {
        track.strides.extend(ends.map(|end| Stride::still(end, times, [0.0; 2])));
    }
    by_link || track.walk(&ground.surfaces.walk, ends, times, [0.0; 2])
}

impl Run {
    /// Along a route, with no wait.
    pub(super) fn sprint(stops: &[Stop], pace: f64) -> Self {
        let halt =
            |&Stop { spot, distance, by_link }: &Stop| Halt { spot, times: [distance / pace; 2], by_link };
        Self { halts: stops.iter().map(halt).collect() }
    }

    pub fn seconds(&self) -> f64 {
        self.halts.last().map_or(0.0, |halt| halt.times[0])
    }

    /// `None` if a wall is in its way.
    fn track(&self, ground: &Ground) -> Option<Vec<Stride>> {
        let mut track = Track::default();
        for (index, halt) in self.halts.iter().enumerate() {
            track.strides.push(Stride::still(halt.spot, halt.times, [0.0; 2]));
            if let Some(next) = self.halts.get(index + 1) {
                travel(
                    ground,
                    &mut track,
                    [halt.spot, next.spot],
                    [halt.times[1], next.times[0]],
                    next.by_link,
                )
                .then_some(())?;
            }
        }
        Some(track.strides)
    }

    /// Every time that the player is seen, earliest first. `None` if a wall is in the way.
    pub fn sightings(&self, ground: &Ground, garrison: &Garrison) -> Option<Vec<Sighting>> {
        let (track, mut found) = (self.track(ground)?, Vec::new());
        for (guard, patrol) in garrison.patrols.iter().enumerate() {
            let seen = Watch::exact(ground).sightings(patrol, &track);
            found.extend(seen.into_iter().map(|times| Sighting {
                guard,
                times,
                spot: spot_at(ground, &track, times[0]),
            }));
        }
        found.sort_by(|a, b| a.times[0].total_cmp(&b.times[0]));
        Some(found)
    }

    /// Whether it can be walked, and no guard notices.
    pub(super) fn passes(&self, ground: &Ground, garrison: &Garrison) -> bool {
        self.sightings(ground, garrison)
            .is_some_and(|all| all.iter().all(|sighting| !sighting.is_noticed(garrison)))
    }

    /// Moves each wait back to the one before it, where that passes too. The arrival stays the same.
    pub(super) fn gather_waits(&mut self, ground: &Ground, garrison: &Garrison) {
        let wait = |halt: &Halt| halt.times[1] - halt.times[0];
        for index in (1..self.halts.len()).rev() {
            let seconds = wait(&self.halts[index]);
            if seconds > 0.0 {
                let earlier =
                    self.halts[..index].iter().rposition(|halt| wait(halt) > 0.0).unwrap_or_default();
                let mut moved = self.clone();
                for leg in earlier..index {
                    moved.halts[leg].times[1] += seconds;
                    moved.halts[leg + 1].times[0] += seconds;
                }
                moved.halts[index].times[0] = moved.halts[index].times[1];
                if moved.passes(ground, garrison) {
                    *self = moved;
                }
            }
        }
    }

    /// The least time between the player's being somewhere and a guard's looking there, if under `most`.
    pub async fn margin(
        &self,
        ground: &Ground<'_>,
        garrison: &Garrison,
        most: f64,
        meter: &Meter,
    ) -> Option<Margin> {
        let track = self.track(ground)?;
        let steps = (self.seconds() / MARGIN_STEP).ceil().min(20_000.0) as usize;
        let even = (0..steps).map(|step| self.seconds() * step as f64 / steps as f64);
        // The ends of waits are the likeliest, and finding them first narrows all later looks.
        let mut best: Option<Margin> = None;
        for time in self.halts.iter().flat_map(|halt| halt.times).chain(even) {
            let spot = spot_at(ground, &track, time);
            meter.spend(5000 * garrison.patrols.len() as u64).await;
            for (guard, patrol) in garrison.patrols.iter().enumerate() {
                let reach = best.map_or(most, |best| best.seconds.abs()).min(patrol.period);
                let watch = Watch { grain: 2e-3, edge: 2e-3, hidden: reach / 20.0, ..Watch::exact(ground) };
                watch.scan(
                    patrol,
                    &Stride::still(spot, [time - reach, time + reach], [0.0; 2]),
                    &mut |[from, to]| {
                        let seconds = time.clamp(from, to) - time;
                        if best.is_none_or(|best| seconds.abs() < best.seconds.abs()) {
                            best = Some(Margin { seconds, guard, time, spot });
                        }
                        from < time
                    },
                );
            }
        }
        best
    }
}

impl Sighting {
    pub fn is_noticed(&self, garrison: &Garrison) -> bool {
        self.times[1] - self.times[0] >= garrison.notice
    }
}

fn spot_at(ground: &Ground, track: &[Stride], time: f64) -> Spot {
    let stride = track[track.partition_point(|stride| stride.times[1] < time).min(track.len() - 1)];
    ground.surfaces.walk.spot_in(stride.triangle, stride.at(time).0)
}
