//! Lays a recording on the level.

use super::playtest::index_among;
use super::{Event, Origin, Playtest, Sample, Stage, Step};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, Point3, ranked};
use crate::mesh::Spot;
use crate::scene::{Log, LoggedWalker, MOST_TRAIL_POINTS, Place, Recording, Trails};

/// A recording's usual step is taken from about this many.
const SAMPLED_STEPS: usize = 20_000;
/// A teleport is this many times as fast as the upper quartile of the steps that move,
const OVER_USUAL: f64 = 8.0;
/// and this many times as fast as the scene's walking speed.
const OVER_PACE: f64 = 3.0;
/// A gap in a log lasts over this many usual steps, and leads farther than as many,
const GAP_STEPS: f64 = 4.0;
/// and lasts over this many seconds.
const GAP_SECONDS: f64 = 1.0;
/// A walker with this many points has a usual step of its own, as not all need be logged at one rate.
const OWN_USUAL: usize = 8;
const DEATHS: [&str; 5] = ["death", "died", "dies", "die", "dead"];
const SPAWNS: [&str; 4] = ["spawn", "spawned", "respawn", "respawned"];

fn in_space(point: &[f64; 4]) -> Point3 {
    Point3::new(point[0], point[1], point[2])
}

/// The upper quartiles of the length, the speed and the duration of the steps that move.
fn usual_step(walkers: &[LoggedWalker], sampled: usize) -> Option<[f64; 3]> {
    let count: usize = walkers.iter().map(|walker| walker.points.len()).sum();
    let steps = walkers.iter().flat_map(|walker| walker.points.windows(2).step_by(1 + count / sampled));
    let steps = steps.map(|pair| [in_space(&pair[0]).distance(in_space(&pair[1])), pair[1][3] - pair[0][3]]);
    let moving = steps.filter(|&[length, time]| length > 0.0 && time > 0.0);
    let moving: Vec<_> = moving.map(|[length, time]| [length, length / time, time]).collect();
    let quartile = |i: usize| {
        let values: Vec<f64> = moving.iter().map(|step| step[i]).collect();
        Some(values[*ranked(&values).get(3 * values.len().checked_sub(1)? / 4)?])
    };
    Some([quartile(0)?, quartile(1)?, quartile(2)?])
}

/// For each walker, the indices of the points that it did not walk to, in order, as it was dead or has just spawned.
fn between_lives(log: &Log) -> Vec<Vec<usize>> {
    let is_among = |words: &[&str], kind: &str| {
        let kind = kind.to_lowercase();
        let word = kind.trim_start_matches("player").trim_start_matches(['_', ' ', '.', '-']);
        words.contains(&word)
    };
    let kinds: Vec<_> =
        log.kinds.iter().map(|kind| [is_among(&DEATHS, kind), is_among(&SPAWNS, kind)]).collect();
    let mut marked = vec![[Vec::new(), Vec::new()]; log.walkers.len()];
    for event in &log.events {
        for (walker, i) in (0..2).filter(|&i| kinds[event.kind][i]).filter_map(|i| Some((event.walker?, i))) {
            marked[walker][i].push(event.point.map(f64::to_bits));
        }
    }
    let unwalked = |(walker, mut marked): (&LoggedWalker, [Vec<[u64; 4]>; 2])| {
        marked.iter_mut().for_each(|points| points.sort_unstable());
        let has = |i: usize, point: &[f64; 4]| marked[i].binary_search(&point.map(f64::to_bits)).is_ok();
        let (points, mut dead) = (&walker.points, false);
        let is_unwalked = |&i: &usize| {
            let (was_dead, spawns) = (dead || has(0, &points[i - 1]), has(1, &points[i]));
            // A body may be logged where it lies.
            dead = was_dead && !spawns && points[i - 1][..3] == points[i][..3];
            was_dead || spawns
        };
        (1..points.len()).filter(is_unwalked).collect()
    };
    log.walkers.iter().zip(marked).map(unwalked).collect()
}

/// Brings the points into the level's axes and units, and the times into seconds from the first.
fn align(log: &mut Log, recording: &Recording, stage: Stage) {
    let up = recording.alignment.up.or(stage.surfaces.sight.up()).filter(|_| log.has_z).unwrap_or_default();
    let (mapping, earliest, tick) = (recording.alignment.mapping(), log.extremes()[0][3], recording.tick);
    let aligned = |point: &[f64; 4]| {
        let Point3 { x, y, z } = mapping(up.swap(in_space(point)));
        [x, y, z, (point[3] - earliest) * tick.unwrap_or_default()]
    };
    log.events.iter_mut().for_each(|event| event.point = aligned(&event.point));
    for points in log.walkers.iter_mut().map(|walker| &mut walker.points) {
        points.iter_mut().for_each(|point| *point = aligned(point));
        for i in (1..points.len()).filter(|_| tick.is_none()) {
            let length = in_space(&points[i - 1]).distance(in_space(&points[i]));
            points[i][3] = points[i - 1][3] + length / stage.settings.pace();
        }
    }
}

/// What a reader must know of a recording before trusting its numbers.
fn doubts(
    recording: &Recording,
    log: &Log,
    size: Point3,
    usual: Option<[f64; 3]>,
    stage: Stage,
) -> Vec<String> {
    let (sight, settings, alignment) = (&stage.surfaces.sight, stage.settings, recording.alignment);
    let mut notes = recording.report.notes.clone();
    let mut note = |holds: bool, text: std::fmt::Arguments| notes.extend(holds.then(|| text.to_string()));
    let (rate, speed) = (Point::short(recording.tick.map_or(0.0, f64::recip)), settings.speed);
    note(
        recording.tick_is_guess,
        format_args!(
            "it gives no frame rate or known unit of time, so times rest on a guess of {rate} a second"
        ),
    );
    let untimed = recording.tick.is_none() && !log.walkers.is_empty();
    note(untimed, format_args!("it has no times, so its walkers are taken to move at {speed} m/s"));
    if let Some(unit) = recording.metres_per_unit.filter(|_| !settings.scale_is_guess) {
        let fitting = unit / settings.metres_per_unit;
        let misfit = (alignment.scale / fitting - 1.0).abs() > 0.1;
        note(misfit, format_args!("the unit in its header calls for a scale of {}", Point::short(fitting)));
    }
    if let Some(usual) = usual.map(|[_, speed, _]| speed * settings.metres_per_unit) {
        let odd = !(0.02..=100.0).contains(&usual);
        note(
            odd,
            format_args!(
                "its walkers move at about {} m/s. Check the scale and the unit of time",
                Point::short(usual)
            ),
        );
    }
    note(
        size.z > 5.0 * size.y && size.z > 0.2 * size.x && log.has_z,
        format_args!("it spreads upwards more than in plan. Another of its axes may be up"),
    );
    if !log.has_z && sight.headroom().is_finite() {
        note(
            sight.is_layered(),
            format_args!(
                "it has no heights, so where floors are stacked a walker is taken to stay on the surface that it came by, or else to be on the first"
            ),
        );
        note(
            !sight.is_layered(),
            format_args!("it has no heights, so it is taken to lie on floor {}", alignment.floor),
        );
    }
    notes
}

struct Locator<'a> {
    stage: Stage<'a>,
    floor: u16,
    /// Heights choose between floors.
    by_height: bool,
    /// The links, in the order of the x of their starts.
    links: Vec<usize>,
}

impl Locator<'_> {
    /// Walking on from the last spot is quicker than a search, and keeps to its floor.
    #[inline]
    fn locate(&self, point: &[f64; 4], last: Option<&Sample>) -> Sample {
        let (Stage { ground, surfaces, .. }, [x, y, z, time]) = (self.stage, *point);
        let place =
            Place { at: Point::new(x, y), floor: self.floor, side: None, z: self.by_height.then_some(z) };
        let fits = |&spot: &Spot| {
            let over = place.z.map(|z| z - ground.mesh.height_at(spot));
            over.is_none_or(|over| over.max(-2.0 * over) <= ground.mesh.headroom())
        };
        let from = last.and_then(Sample::standing);
        let walked = from.and_then(|from| ground.reach(from, place.at)).filter(fits);
        let spot = walked.or_else(|| ground.mesh.locate(place)).map(|spot| self.cornered(spot));
        let step = match (from, spot) {
            _ if last.is_none() => Step::First,
            (Some(from), Some(to)) if walked == spot || ground.clear(from, to) => Step::Walked,
            (Some(from), Some(to)) if self.is_linked(from, to) => Step::Linked,
            (Some(_), Some(_)) => Step::Blocked,
            _ => Step::Astray,
        };
        let floor = match spot {
            Some(spot) => self.stage.floor_under(spot),
            None => surfaces.sight.locate(place).map(|spot| spot.triangle),
        };
        let (point, walk) = (spot.map_or(place.at, |spot| spot.point), spot.map(|spot| spot.triangle));
        Sample { point, time, z: z as f32, walk, floor, step }
    }

    /// Bots walk through corners, and a corner that was rounded may have come to lie behind its own wall.
    #[inline]
    fn cornered(&self, spot: Spot) -> Spot {
        let mesh = self.stage.ground.mesh;
        let is_near =
            |&corner: &Point| (corner - spot.point).dot(corner - spot.point) <= mesh.tolerance().powi(2);
        Spot { point: mesh.corners(spot.triangle).into_iter().find(is_near).unwrap_or(spot.point), ..spot }
    }

    /// Whether some link is on the way, and no great detour.
    fn is_linked(&self, from: Spot, to: Spot) -> bool {
        let ground = self.stage.ground;
        let slack = 2.0 * from.point.distance(to.point) + 2.0 / self.stage.settings.metres_per_unit;
        let first =
            self.links.partition_point(|&link| ground.links[link].from.point.x < from.point.x - slack);
        let near = self.links[first..].iter().map(|&link| &ground.links[link]);
        near.take_while(|link| link.from.point.x <= from.point.x + slack).any(|link| {
            from.point.distance(link.from.point) + link.to.point.distance(to.point) <= slack
                && ground.clear(from, link.from)
                && ground.clear(link.to, to)
        })
    }
}

impl Playtest {
    pub(super) async fn add_recording(
        &mut self,
        stage: Stage<'_>,
        recording: &Recording,
        Trails { filter, recordings, .. }: &Trails,
    ) -> Result<(), InputError> {
        let mut log = Log::unpack(&recording.data)?;
        let count = log.walkers.iter().map(|walker| walker.points.len()).sum();
        if self.samples.len() + count > MOST_TRAIL_POINTS {
            refuse!("with it the trails have over {MOST_TRAIL_POINTS} points, which is the limit");
        }
        self.samples.reserve_exact(count);
        stage.ground.meter.spend(30 * count as u64).await;
        let unwalked = between_lives(&log);
        align(&mut log, recording, stage);
        let ([low, high], usual) =
            (log.extremes().map(|point| in_space(&point)), usual_step(&log.walkers, SAMPLED_STEPS));
        self.extents.push(Bounds { min: low.plan(), max: high.plan() });
        let notes = doubts(recording, &log, high - low, usual, stage);
        self.notes.extend(notes.iter().map(|note| format!("{}: {note}", recording.name)));

        let [stride, speed, _] = usual.unwrap_or_default();
        let fastest = match filter.teleport_speed {
            Some(speed) => speed / stage.settings.metres_per_unit,
            None => (OVER_USUAL * speed).max(OVER_PACE * stage.settings.pace()),
        };
        let locator = Locator {
            stage,
            floor: recording.alignment.floor * u16::from(stage.ground.mesh.headroom().is_finite()),
            by_height: log.has_z && stage.ground.mesh.headroom().is_finite(),
            links: ranked(&stage.ground.links.iter().map(|link| link.from.point.x).collect::<Vec<_>>()),
        };
        let origin = if recording.simulated { Origin::Simulated } else { Origin::Recorded };
        let began =
            log.walkers.iter().map(|walker| walker.points[0][3] * f64::from(filter.together == Some(true)));
        let (began, has_z): (Vec<f64>, _) = (began.collect(), log.has_z);
        let height = |point: &[f64; 4]| has_z.then_some(point[2]);
        for ((walker, began), unwalked) in log.walkers.into_iter().zip(&began).zip(unwalked) {
            let Some(team) = self.team(&log.teams[walker.team], filter) else {
                self.filtered += walker.points.len();
                continue;
            };
            let (first, mut last, mut kept) = (self.samples.len(), None::<(Sample, &[f64; 4])>, false);
            let own =
                (walker.points.len() >= OWN_USUAL).then(|| usual_step(std::slice::from_ref(&walker), 200));
            let [far, _, long] = own.flatten().or(usual).unwrap_or_default().map(|usual| GAP_STEPS * usual);
            let (mut index, mut was_broken) = (0, false);
            for chunk in walker.points.chunks(4096) {
                for point in chunk {
                    let [length, time] =
                        last.as_ref().filter(|_| recording.tick.is_some()).map_or([0.0; 2], |(_, before)| {
                            [in_space(before).distance(in_space(point)), point[3] - before[3]]
                        });
                    let broken = unwalked.binary_search(&index).is_ok();
                    let gap = broken || length > far && time > long.max(GAP_SECONDS);
                    // Two rows with one time say nothing of speed, so there the length decides.
                    let teleported =
                        !gap && length > if time > 0.0 { fastest * time } else { OVER_USUAL * stride };
                    let gap_begins = gap && !(broken && was_broken);
                    (index, was_broken) = (index + 1, broken);
                    last.take_if(|_| gap || teleported);
                    let mut sample = locator.locate(point, last.as_ref().map(|last| &last.0));
                    sample.time -= began;
                    last = Some((sample, point));
                    let was_kept = std::mem::replace(&mut kept, stage.keeps(filter, &sample, height(point)));
                    if kept {
                        self.teleports += usize::from(teleported && was_kept);
                        self.gaps += usize::from(gap_begins && was_kept);
                        self.samples.push(Sample {
                            step: if was_kept { sample.step } else { Step::First },
                            ..sample
                        });
                    }
                    self.filtered += usize::from(!kept);
                }
                stage.ground.breathe().await;
            }
            let name = if recordings.len() > 1 {
                format!("{}: {}", recording.name, walker.name)
            } else {
                walker.name
            };
            self.close(name, team, origin, first);
        }
        let kinds: Vec<usize> = log.kinds.iter().map(|kind| index_among(&mut self.kinds, kind)).collect();
        for event in &log.events {
            let mut at = locator.locate(&event.point, None);
            at.time -= event.walker.map_or(0.0, |walker| began[walker]);
            let team = self.team(&log.teams[event.team], filter);
            let team = team.filter(|_| stage.keeps(filter, &at, height(&event.point)));
            self.events.extend(team.map(|team| Event { kind: kinds[event.kind], team, at }));
            stage.ground.meter.spend(200).await;
        }
        Ok(())
    }
}
