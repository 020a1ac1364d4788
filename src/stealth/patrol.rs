//! A guard's round, worked out from its waypoints.

use std::sync::Arc;

use super::{Stride, Track};
use crate::geometry::Point;
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::scene::{Circuit, Guard, Lens, Position, Repair, Settings, Waypoint};
use crate::sight::Optics;
use crate::walk::{Graph, Landmarks, Router, Stop};

const MOST_WAYPOINTS: usize = 100_000;
const LONGEST_ROUND: f64 = 3600.0;
const SHORTEST_ROUND: f64 = 0.1;
/// In degrees, for one round.
const MOST_TURNING: f64 = 360_000.0;

/// All that guards and the player move and look through.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub surfaces: &'a Surfaces,
    pub graph: &'a Graph,
    pub landmarks: &'a Landmarks,
    pub settings: &'a Settings,
    /// In a level with heights.
    pub optics: Option<&'a Arc<Optics>>,
}

impl Ground<'_> {
    /// The shortest route, if there is one.
    pub(super) fn route(&self, router: &mut Router, from: Spot, to: Spot) -> Option<Vec<Stop>> {
        router.find(self.graph, self.landmarks, from, to)?;
        Some(router.stops(self.graph, from, to))
    }

    /// A spot of the walk mesh, on the sight mesh.
    pub(super) fn in_sight_mesh(&self, spot: Spot) -> Spot {
        carried(spot, &self.surfaces.walk, &self.surfaces.sight)
    }
}

fn carried(spot: Spot, from: &Mesh, sight: &Mesh) -> Spot {
    let nearest = || sight.nearest(from.place(spot), sight.bounds().diagonal());
    sight.carry(spot, from).or_else(nearest).expect("the sight mesh has all floor")
}

#[derive(Clone, Debug)]
pub struct Patrol {
    pub guard: Guard,
    /// The seconds of one round. That of a guard who neither moves, turns nor waits is one.
    pub period: f64,
    /// They fill one round from time 0, and each takes some time.
    pub strides: Vec<Stride>,
    /// How far into the round it is at time 0.
    pub phase: f64,
    /// The mesh of the strides' triangles. A camera needs no room to stand, so its is the sight mesh.
    mesh: Arc<Mesh>,
    pub(super) sight: Arc<Mesh>,
}

impl Patrol {
    /// The guard has at least one waypoint. A fault comes with its place.
    pub fn new(ground: &Ground, guard: &Guard) -> Result<Self, Repair> {
        let (first, Surfaces { walk, sight, .. }) = (guard.waypoints[0], ground.surfaces);
        let fault = |message: String| Repair::new(format!("{}: {message}", guard.name), first.place.at);
        guard.validate().map_err(|error| fault(error.to_string()))?;
        if guard.waypoints.len() > MOST_WAYPOINTS {
            return Err(fault(format!("it has over {MOST_WAYPOINTS} waypoints, which is the limit")));
        }
        let mesh = if guard.waypoints.iter().all(|other| other.place == first.place) { sight } else { walk };
        let mut round = Round { ground, guard, mesh, track: Track::default(), time: 0.0, heading: 0.0 };
        let spots = (0..guard.waypoints.len()).map(|i| round.spot(i)).collect::<Result<Vec<_>, _>>()?;
        match guard.circuit {
            Circuit::Timed => round.follow(&spots)?,
            _ if spots.len() == 1 => round.sweep(spots[0]),
            _ => round.tour(&spots)?,
        }
        let (mut strides, mut period) = (round.track.strides, round.time);
        strides.retain(|stride| stride.seconds() > 0.0);
        if strides.iter().all(|stride| stride.length() == 0.0 && stride.headings == [round.heading; 2])
            && strides.iter().all(|stride| stride.ends[0] == spots[0].point && !stride.jumps)
        {
            period = if period < SHORTEST_ROUND { 1.0 } else { period.min(LONGEST_ROUND) };
            strides = vec![Stride::still(spots[0], [0.0, period], [round.heading; 2])];
        }
        if !(SHORTEST_ROUND..=LONGEST_ROUND).contains(&period) {
            let limits = format!("must take from {SHORTEST_ROUND} to {LONGEST_ROUND} s");
            return Err(fault(format!(
                "its round takes {period:.2} s, and {limits}. Check the scale and its speed"
            )));
        }
        if strides.iter().map(Stride::turn).sum::<f64>() > MOST_TURNING {
            return Err(fault(format!("it turns over {MOST_TURNING}° in a round, which is the limit")));
        }
        let begins = first.time.filter(|_| guard.circuit == Circuit::Timed).unwrap_or_default();
        let phase = (guard.offset.unwrap_or_default() - begins).rem_euclid(period);
        Ok(Self { guard: guard.clone(), period, strides, phase, mesh: mesh.clone(), sight: sight.clone() })
    }

    /// Whether its view never changes.
    pub fn is_still(&self) -> bool {
        matches!(self.strides[..], [only] if only.length() == 0.0 && only.turn() == 0.0)
    }

    /// The strides from the one under way at a time, without end, each at the time that it happens.
    #[inline]
    pub fn strides_from(&self, time: f64) -> impl Iterator<Item = Stride> {
        let first = ((time + self.phase) / self.period).floor();
        let start =
            self.strides.partition_point(|stride| stride.times[1] <= time + self.phase - first * self.period);
        (0..).flat_map(move |round| {
            let delay = (first + f64::from(round)) * self.period - self.phase;
            self.strides[if round == 0 { start } else { 0 }..].iter().map(move |stride| stride.delayed(delay))
        })
    }

    /// Its spot on the sight mesh, and its lens, during a stride.
    pub fn eye_in(&self, stride: &Stride, time: f64) -> (Spot, Lens) {
        let (point, heading) = stride.at(time);
        (
            carried(self.mesh.spot_in(stride.triangle, point), &self.mesh, &self.sight),
            self.guard.lens(heading),
        )
    }

    /// Where a stride begins, or with 1 ends.
    pub fn position(&self, stride: &Stride, end: usize) -> Position {
        self.mesh.position_of(Spot { point: stride.ends[end], triangle: stride.triangle })
    }

    pub fn eye(&self, time: f64) -> (Spot, Lens) {
        self.eye_in(&self.strides_from(time).next().expect("a round has a stride"), time)
    }

    /// Into how many steps a stride must be cut for none to go farther or turn more than this.
    pub(super) fn steps_in(&self, stride: &Stride, length: f64, degrees: f64) -> usize {
        let turn = if self.guard.fov < 360.0 { stride.turn() } else { 0.0 };
        (stride.length() / length).max(turn / degrees).ceil().max(1.0) as usize
    }
}

/// A round, while it is laid out.
struct Round<'a> {
    ground: &'a Ground<'a>,
    guard: &'a Guard,
    mesh: &'a Mesh,
    track: Track,
    time: f64,
    heading: f64,
}

impl Round<'_> {
    fn fault(&self, index: usize, problem: impl std::fmt::Display) -> Repair {
        let Guard { name, waypoints, .. } = self.guard;
        Repair::new(format!("{name}: waypoint {} {problem}", index + 1), waypoints[index].place.at)
    }

    fn spot(&self, index: usize) -> Result<Spot, Repair> {
        let place = self.guard.waypoints[index].place;
        self.mesh.locate(place).ok_or_else(|| match self.ground.surfaces.sight.locate(place) {
            Some(_) => self.fault(index, "is where no walker can stand"),
            None => self.fault(index, "is off the floor"),
        })
    }

    fn stand(&mut self, spot: Spot, seconds: f64, turn: f64) {
        let (times, headings) = ([self.time, self.time + seconds], [self.heading, self.heading + turn]);
        self.track.strides.push(Stride::still(spot, times, headings));
        (self.time, self.heading) = (times[1], headings[1]);
    }

    fn turn_by(&mut self, spot: Spot, turn: f64) {
        self.stand(spot, turn.abs() / self.guard.turn_rate, turn);
    }

    /// The shorter way round. An about-turn goes from +x towards +y, whatever the rounding.
    fn turn_to(&mut self, spot: Spot, heading: f64) {
        let turn = (heading - self.heading).rem_euclid(360.0);
        self.turn_by(spot, if turn > 180.0 + 1e-6 { turn - 360.0 } else { turn });
    }

    fn sweep(&mut self, spot: Spot) {
        let Waypoint { wait, facing, .. } = self.guard.waypoints[0];
        let sweep = self.guard.sweep.unwrap_or_default();
        let turns: &[f64] = if sweep < 360.0 { &[sweep, -sweep] } else { &[sweep] };
        self.heading = facing.unwrap_or_default() - sweep % 360.0 / 2.0;
        for &turn in turns {
            self.stand(spot, wait.unwrap_or_default(), 0.0);
            self.turn_by(spot, turn);
        }
    }

    fn tour(&mut self, spots: &[Spot]) -> Result<(), Repair> {
        let back = (1..spots.len() - 1).rev().filter(|_| self.guard.circuit == Circuit::BackAndForth);
        let (order, mut router): (Vec<usize>, _) =
            ((0..spots.len()).chain(back).chain([0]).collect(), Router::default());
        let mut legs = Vec::new();
        for (&from, &to) in order.iter().zip(&order[1..]) {
            let here = [spots[from]; 2].map(|spot| Stop { spot, distance: 0.0, by_link: false });
            let route = if spots[from] == spots[to] {
                Some(here.into())
            } else {
                self.ground.route(&mut router, spots[from], spots[to])
            };
            legs.push(route.ok_or_else(|| {
                self.fault(to, format_args!("cannot be reached from waypoint {}", from + 1))
            })?);
        }
        let way = |stops: &[Stop]| {
            Some(stops[1].spot.point - stops[0].spot.point)
                .filter(|&way| !stops[1].by_link && way != Point::default())
        };
        // It begins as it arrives at the end, so that the round closes without a turn that nobody asked for.
        let arrives =
            legs.iter().flat_map(|leg| leg.windows(2)).filter_map(way).next_back().map(Point::heading);
        let begins = self.guard.waypoints[0].facing.or(arrives).unwrap_or_default();
        self.heading = begins;
        for (leg, (&from, &to)) in legs.iter().zip(order.iter().zip(&order[1..])) {
            let Waypoint { wait, facing, .. } = self.guard.waypoints[from];
            facing.inspect(|&facing| self.turn_to(spots[from], facing));
            self.stand(spots[from], wait.unwrap_or_default(), 0.0);
            for stops in leg.windows(2) {
                let (ends, length) = ([stops[0].spot, stops[1].spot], stops[1].distance - stops[0].distance);
                if stops[1].by_link {
                    // A link takes a guard as long as it takes the player.
                    let half = (length / self.ground.settings.pace() / 2.0).max(1e-6);
                    ends.into_iter().for_each(|end| self.stand(end, half, 0.0));
                    self.track.strides.last_mut().expect("one was just added").jumps = true;
                } else if let Some(way) = way(stops) {
                    self.turn_to(ends[0], way.heading());
                    let times = [
                        self.time,
                        self.time + length * self.ground.settings.metres_per_unit / self.guard.speed,
                    ];
                    self.time = times[1];
                    if !self.track.walk(self.mesh, ends, times, [self.heading; 2]) {
                        return Err(
                            self.fault(to, format_args!("cannot be walked to from waypoint {}", from + 1))
                        );
                    }
                }
            }
        }
        self.turn_to(spots[0], begins);
        Ok(())
    }

    fn follow(&mut self, spots: &[Spot]) -> Result<(), Repair> {
        let row = |index: usize| {
            let Waypoint { time, facing, .. } = self.guard.waypoints[index];
            time.filter(|time| time.is_finite())
                .zip(facing)
                .ok_or_else(|| self.fault(index, "needs a time and a facing"))
        };
        let rows = (0..spots.len()).map(row).collect::<Result<Vec<_>, _>>()?;
        (self.time, self.heading) = (rows[rows.len() - 1].0 - rows[0].0, rows[0].1);
        for to in 1..rows.len() {
            let (times, ends) = ([rows[to - 1].0, rows[to].0], [spots[to - 1], spots[to]]);
            if times[1] < times[0] {
                return Err(self.fault(
                    to,
                    format_args!("is at {} s, so time runs backwards from {} s", times[1], times[0]),
                ));
            } else if times[1] == times[0] && ends[0].point != ends[1].point {
                return Err(self
                    .fault(to, format_args!("is at {} s, as is waypoint {to} in another place", times[1])));
            } else if !self.track.walk(
                self.mesh,
                ends,
                times.map(|time| time - rows[0].0),
                [rows[to - 1].1, rows[to].1],
            ) {
                return Err(
                    self.fault(to, format_args!("cannot be walked to in a straight line from waypoint {to}"))
                );
            }
        }
        Ok(())
    }
}
