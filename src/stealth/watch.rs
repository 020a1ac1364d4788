//! When a guard sees somebody, while both move.
//!
//! A stretch of time is halved until something shows that the player is unseen throughout: out of range,
//! outside the cone, or behind one wall. What nothing clears is tested at moments a grain apart.

use super::{Ground, Patrol, Stretch, Stride};
use crate::geometry::{Point, orient};
use crate::mesh::Spot;
use crate::scene::Lens;

/// In seconds. A glimpse that is shorter may be missed.
pub const FINE: f64 = 2e-4;
/// Rays in a level with heights name no wall, so nothing clears a stretch behind one.
const RAY_GRAIN: f64 = 5e-3;
/// Somebody who is seen at both ends of a stretch this short is taken to be seen all through it.
const BLINK: f64 = 0.02;

/// Whether a spot is in a guard's line of sight, whatever the range and the cone.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Open,
    /// By this wall, if one is known.
    Blocked(Option<[Point; 2]>),
}

impl Ground<'_> {
    fn line(&self, eye: Spot, lens: &Lens, target: Spot) -> Line {
        let sight = &self.surfaces.sight;
        if let Some(optics) = self.optics {
            let all_round = Lens { fov: None, ..*lens };
            return if optics.through(eye, &all_round)(optics.target(target)) {
                Line::Open
            } else {
                Line::Blocked(None)
            };
        }
        match sight.trace(eye, target.point, |_, _| {}) {
            Ok(end) if sight.is_same_spot(end, target) => Line::Open,
            end => Line::Blocked(end.err().flatten().map(|wall| sight.ends(wall))),
        }
    }

    /// Whether a guard sees a spot of the sight mesh at a moment of one of its strides.
    pub(super) fn sees(&self, patrol: &Patrol, stride: &Stride, time: f64, target: Spot) -> bool {
        let (at, heading) = stride.at(time);
        Bearing::new(target.point - at, heading).is_within(patrol, 0.0) && {
            let (eye, lens) = patrol.eye_in(stride, time);
            self.line(eye, &lens, target) == Line::Open
        }
    }
}

/// Where the player is, as seen from a guard.
#[derive(Clone, Copy)]
struct Bearing {
    way: Point,
    heading: f64,
}

impl Bearing {
    fn new(way: Point, heading: f64) -> Self {
        Self { way, heading }
    }

    /// In degrees from the heading, from -180 to 180.
    fn off(self) -> f64 {
        let turn = self.way.heading() - self.heading;
        turn - 360.0 * (turn / 360.0).round()
    }

    fn is_within(self, patrol: &Patrol, caution: f64) -> bool {
        let [range, half] = limits(patrol, caution);
        self.way.dot(self.way) <= range * range && (self.way == Point::default() || self.off().abs() <= half)
    }
}

/// The range and half the field of view, each widened by a share.
fn limits(patrol: &Patrol, caution: f64) -> [f64; 2] {
    [patrol.guard.range.unwrap_or(f64::INFINITY), patrol.guard.fov / 2.0].map(|limit| limit * (1.0 + caution))
}

/// How closely to look.
#[derive(Clone, Copy)]
pub(super) struct Watch<'a> {
    pub ground: &'a Ground<'a>,
    /// The seconds under which a stretch is not halved, if nothing else holds.
    pub grain: f64,
    /// The same, if both ends are in the cone but hidden; if one end is seen; and if both are.
    pub hidden: f64,
    pub edge: f64,
    pub seen: f64,
    /// The share by which ranges and cones are widened.
    pub caution: f64,
    /// Whether the player's strides lie on the sight mesh, and not on the walk mesh.
    pub on_sight_mesh: bool,
}

#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    guard: Point,
    player: Point,
    heading: f64,
    /// Worked out when first needed.
    line: Option<Line>,
}

impl Moment {
    fn bearing(&self) -> Bearing {
        Bearing::new(self.player - self.guard, self.heading)
    }
}

impl<'a> Watch<'a> {
    pub fn exact(ground: &'a Ground<'a>) -> Self {
        let hidden = if ground.optics.is_some() { RAY_GRAIN } else { FINE };
        Self { ground, grain: FINE, hidden, edge: FINE, seen: BLINK, caution: 0.0, on_sight_mesh: false }
    }

    /// Hands over, in order, short stretches that cover all moments at which a guard sees a stride. It stops,
    /// and returns false, when `seen` does.
    pub fn scan(&self, patrol: &Patrol, player: &Stride, seen: &mut impl FnMut(Stretch) -> bool) -> bool {
        let [from, until] = player.times;
        for guard in patrol.strides_from(from) {
            // One stride of a guard that never moves serves for all time.
            let end = if patrol.is_still() { until } else { guard.times[1].min(until) };
            let mut pair = Pair { watch: self, patrol, guard, player, seen };
            let [mut first, mut last] =
                [guard.times[0].max(from).min(end), end].map(|time| pair.moment(time));
            if !pair.halve(&mut first, &mut last) {
                return false;
            } else if end >= until {
                break;
            }
        }
        true
    }

    /// When a guard sees a track.
    pub fn sightings(&self, patrol: &Patrol, track: &[Stride]) -> Vec<Stretch> {
        let mut found = Vec::new();
        for stride in track {
            self.scan(patrol, stride, &mut |stretch| {
                found.push(stretch);
                true
            });
        }
        super::vigil::merge(&mut found);
        found
    }
}

impl Ground<'_> {
    /// When a guard sees a spot of the sight mesh, from time 0.
    pub fn sightings_of(&self, patrol: &Patrol, spot: Spot, until: f64) -> Vec<Stretch> {
        let watch = Watch { on_sight_mesh: true, ..Watch::exact(self) };
        let round = watch.sightings(patrol, &[Stride::still(spot, [0.0, patrol.period], [0.0; 2])]);
        let mut found = Vec::new();
        super::vigil::repeat(&round, patrol.period, 0.0, until, &mut found);
        super::vigil::merge(&mut found);
        found
    }
}

/// A guard's stride and the player's.
struct Pair<'a, F> {
    watch: &'a Watch<'a>,
    patrol: &'a Patrol,
    guard: Stride,
    player: &'a Stride,
    seen: &'a mut F,
}

impl<F: FnMut(Stretch) -> bool> Pair<'_, F> {
    fn moment(&self, time: f64) -> Moment {
        let (guard, heading) = self.guard.at(time);
        Moment { time, guard, player: self.player.at(time).0, heading, line: None }
    }

    fn line(&self, moment: &mut Moment) -> Line {
        let Moment { time, player, .. } = *moment;
        *moment.line.get_or_insert_with(|| {
            let (Watch { ground, on_sight_mesh, .. }, triangle) = (self.watch, self.player.triangle);
            let target = match on_sight_mesh {
                true => Spot { point: player, triangle },
                false => ground.in_sight_mesh(ground.surfaces.walk.spot_in(triangle, player)),
            };
            let (eye, lens) = self.patrol.eye_in(&self.guard, time);
            ground.line(eye, &lens, target)
        })
    }

    fn is_seen(&self, moment: &mut Moment) -> bool {
        moment.bearing().is_within(self.patrol, self.watch.caution) && self.line(moment) == Line::Open
    }

    fn halve(&mut self, first: &mut Moment, last: &mut Moment) -> bool {
        if self.is_out_of_view(first, last) {
            return true;
        }
        let (ends, seconds) = ([self.is_seen(first), self.is_seen(last)], last.time - first.time);
        if ends == [false; 2] && self.is_behind_a_wall(first, last) {
            return true;
        }
        let is_frozen = (first.guard, first.player, first.heading) == (last.guard, last.player, last.heading);
        let grain = match ends {
            [true, true] => self.watch.seen,
            [true, false] | [false, true] => self.watch.edge,
            [false, false] if [&first, &last].iter().all(|end| end.bearing().is_within(self.patrol, 0.0)) => {
                self.watch.grain.max(self.watch.hidden)
            }
            [false, false] => self.watch.grain,
        };
        if seconds <= grain || is_frozen {
            return ends == [false; 2] || (self.seen)([first.time, last.time]);
        }
        let mut middle = self.moment(first.time + seconds / 2.0);
        self.halve(first, &mut middle) && self.halve(&mut middle, last)
    }

    /// The way from guard to player runs along a segment, so its direction turns one way only.
    fn is_out_of_view(&self, first: &Moment, last: &Moment) -> bool {
        let ([range, half], [a, b]) =
            (limits(self.patrol, self.watch.caution), [first.bearing(), last.bearing()]);
        let nearest = Point::default().nearest_on(a.way, b.way);
        if nearest.dot(nearest) > range * range {
            return true;
        } else if half >= 180.0 || nearest == Point::default() {
            return false;
        }
        let (off, swing, turn) = (a.off(), a.way.angle_to(b.way).to_degrees(), a.heading - b.heading);
        let (least, most) = (off + swing.min(0.0) + turn.min(0.0), off + swing.max(0.0) + turn.max(0.0));
        if off > 0.0 { least > half && most < 360.0 - half } else { most < -half && least > half - 360.0 }
    }

    /// What a wall hides from a point is convex, so if it lies between each end of one path and each end of
    /// the other, it lies between all their points.
    fn is_behind_a_wall(&self, first: &mut Moment, last: &Moment) -> bool {
        if self.watch.ground.optics.is_some() {
            return (first.guard, first.player) == (last.guard, last.player)
                && self.line(first) != Line::Open;
        }
        let Line::Blocked(wall) = self.line(first) else { return false };
        let hides = |[a, b]: [Point; 2], eye: Point, target: Point| {
            orient(a, b, eye) > 0.0
                && orient(a, b, target) < 0.0
                && orient(eye, target, a) < 0.0
                && orient(eye, target, b) > 0.0
        };
        (first.guard, first.player) == (last.guard, last.player)
            || wall.is_some_and(|wall| {
                [first.guard, last.guard]
                    .into_iter()
                    .all(|eye| hides(wall, eye, first.player) && hides(wall, eye, last.player))
            })
    }
}
