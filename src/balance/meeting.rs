//! Where two teams' floods first touch.
//!
//! Fronts first touch head-on, so a meeting point is the middle of a taut route between two teams,
//! each half of which is a shortest route. The middle lies on one leg of the corner graph, or on a
//! straight line between two spawns. Testing those gives every meeting point exactly, where the
//! paper looks for samples whose two times are nearly equal.
//!
//! On a slope, a walk that bends off its straight line in plan may be a little shorter, so there the
//! tests allow for that.

use crate::geometry::Point;
use crate::mesh::{Expansion, Spot};
use crate::scene::Place;
use crate::walk::{DistanceField, Graph, Jump};

/// Two touches are on one route if each team comes in between them as one wave: never turned from
/// its direction by more than the angle with this cosine, 30°.
const ONE_WAVE: f64 = 0.866;
const WAVE_SAMPLES: usize = 16;
/// On a slope, a touch counts if neither team gets there sooner by this share of its walk.
const ON_A_SLOPE: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct MeetingPoint {
    pub spot: Spot,
    /// How far each of the two teams has walked.
    pub distance: f64,
    /// Indices into the list of floods.
    pub teams: [usize; 2],
}

/// One for each separate route between two teams, earliest first. A place that a third team
/// reaches sooner is left out.
pub fn meeting_points(graph: &Graph, floods: &[DistanceField]) -> Vec<MeetingPoint> {
    meeting_points_among(graph, floods, |_| true)
}

/// The same, of the touches at wanted spots only. One that is not wanted hides no other on its route.
pub fn meeting_points_among(
    graph: &Graph,
    floods: &[DistanceField],
    wanted: impl Fn(Spot) -> bool,
) -> Vec<MeetingPoint> {
    let mut meetings = Vec::new();
    for (a, first) in floods.iter().enumerate() {
        for (b, second) in floods.iter().enumerate().skip(a + 1) {
            let mut pair = Pair { graph, floods: [first, second], expansion: Expansion::default() };
            let mut touches = pair.touches();
            touches.retain(|&(spot, distance)| {
                let mut others = floods.iter().enumerate().filter(|&(team, _)| team != a && team != b);
                wanted(spot)
                    && !others.any(|(_, other)| {
                        other.distance(spot).is_some_and(|d| d < distance - pair.slack(distance))
                    })
            });
            touches.sort_by(|p, q| p.1.total_cmp(&q.1));
            let known = meetings.len();
            for (spot, distance) in touches {
                if !meetings[known..].iter().any(|earlier: &MeetingPoint| pair.same_route(earlier.spot, spot))
                {
                    meetings.push(MeetingPoint { spot, distance, teams: [a, b] });
                }
            }
        }
    }
    meetings.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    meetings
}

struct Pair<'a> {
    graph: &'a Graph,
    floods: [&'a DistanceField; 2],
    expansion: Expansion,
}

impl Pair<'_> {
    fn slack(&self, distance: f64) -> f64 {
        16.0 * self.graph.mesh().tolerance() + 1e-12 * distance
    }

    fn touches(&mut self) -> Vec<(Spot, f64)> {
        let (graph, [first, second]) = (self.graph, self.floods);
        let mut touches = Vec::new();
        // A leg holds a touch only if each team comes first to its own end.
        let leads = |rival: Option<f64>, distance: f64| {
            rival.is_none_or(|rival| distance <= rival + 2.0 * self.slack(distance))
        };
        for (own, other) in [(first, second), (second, first)] {
            own.each_leg(
                graph,
                |from, distance| leads(other.distance(from), distance),
                |from, distance, node| {
                    if let Some(theirs) =
                        other.node_distance(node).filter(|&theirs| leads(own.node_distance(node), theirs))
                    {
                        self.test_leg((from, distance), (graph.spot(node), theirs), &mut touches);
                    }
                },
            );
            touches.extend(graph.jumps().iter().filter_map(|jump| self.test_link(jump, own, other)));
        }
        let [own_sources, their_sources] = [(first, second), (second, first)].map(|(own, other)| {
            own.sources()
                .filter(|&(spot, distance)| leads(other.distance(spot), distance))
                .collect::<Vec<_>>()
        });
        for own in own_sources {
            for &theirs in &their_sources {
                if self.expansion.sees(graph.mesh(), own.0, theirs.0) {
                    self.test_leg(own, theirs, &mut touches);
                }
            }
        }
        touches
    }

    /// Each team enters a straight leg at its own end, having walked the given distance.
    fn test_leg(&self, (from, own): (Spot, f64), (to, theirs): (Spot, f64), touches: &mut Vec<(Spot, f64)>) {
        let mesh = self.graph.mesh();
        let length = mesh.length_along(from, to.point);
        let distance = (own + length + theirs) / 2.0;
        let slack = self.slack(distance);
        if distance < own.max(theirs) - slack {
            return;
        }
        let candidates = if distance <= own + slack {
            [Some(from), None]
        } else if distance <= theirs + slack {
            [Some(to), None]
        } else if mesh.is_layered() {
            [mesh.spot_along(from, to.point, distance - own), None]
        } else {
            // The leg may run along either side of a thin wall.
            let (at, left) =
                (from.point.towards(to.point, (distance - own) / length), (to.point - from.point).left());
            [left, -left].map(|side| {
                mesh.locate(Place { at, floor: mesh.floor(from.triangle), side: Some(side), z: None })
            })
        };
        let leeway = if mesh.is_sloped() { ON_A_SLOPE * distance } else { 0.0 };
        let both_shortest = |spot: &Spot| {
            self.floods
                .iter()
                .all(|flood| flood.distance(*spot).is_some_and(|d| (d - distance).abs() <= slack + leeway))
        };
        // On a mirrored level, routes tie where the fronts close a pocket. They have touched nearby before,
        // unless every route comes in head-on. At a corner, a route bends and cannot.
        let head_on = |spot: &Spot| {
            if mesh.is_sloped() {
                return heading(self.floods[0], *spot).dot(heading(self.floods[1], *spot)) < -ONE_WAVE;
            }
            let [own, theirs] = self.floods.map(|flood| flood.headings(mesh, *spot, distance + slack));
            let at_corner =
                mesh.corners(spot.triangle).iter().any(|corner| corner.distance(spot.point) <= slack);
            at_corner || own.iter().all(|a| theirs.iter().all(|b| a.dot(*b) < -0.9999))
        };
        touches.extend(
            candidates
                .into_iter()
                .flatten()
                .filter(both_shortest)
                .filter(head_on)
                .map(|spot| (spot, distance)),
        );
    }

    /// Where one team holds the entry of a link and the other its exit, they meet at the exit. If the
    /// other team can take it too, they meet on the way, and the mark goes where the later one got on.
    fn test_link(&self, jump: &Jump, own: &DistanceField, other: &DistanceField) -> Option<(Spot, f64)> {
        let [entry, exit] = [jump.from, jump.to].map(|end| self.graph.spot(end));
        let (enters, they_wait) = (own.distance(entry)?, other.distance(exit)?);
        let arrives = enters + jump.cost;
        let holds = |flood: &DistanceField, spot, by: f64| {
            flood.distance(spot).is_none_or(|d| d >= by - self.slack(by))
        };
        if they_wait > arrives || !holds(other, entry, enters) || !holds(own, exit, they_wait) {
            return None;
        }
        let reverses = |back: &Jump| self.graph.spot(back.from) == exit && self.graph.spot(back.to) == entry;
        if self.graph.jumps().iter().any(reverses) {
            (enters <= they_wait).then_some((exit, (arrives + they_wait) / 2.0))
        } else {
            holds(own, exit, arrives).then_some((exit, arrives))
        }
    }

    /// Several spawns, or a crate far behind, make one wave touch at several places side by side.
    fn same_route(&mut self, earlier: Spot, later: Spot) -> bool {
        let mesh = self.graph.mesh();
        // A navmesh breaks one passage up into crates and ledges, and the gaps between them.
        if mesh.is_layered() && mesh.position(earlier).distance(mesh.position(later)) < mesh.headroom() * 2.0
        {
            let rise = mesh.height_at(earlier) - mesh.height_at(later);
            let are_apart = mesh.component(earlier.triangle) != mesh.component(later.triangle);
            if rise.abs() < mesh.headroom() && (are_apart || self.expansion.sees(mesh, earlier, later)) {
                return true;
            }
        }
        if !self.expansion.sees(mesh, earlier, later) {
            return false;
        }
        if earlier.point.distance(later.point) <= self.slack(0.0) {
            return true;
        }
        (0..WAVE_SAMPLES).all(|sample| {
            let at = earlier.point.towards(later.point, (sample as f64 + 0.5) / WAVE_SAMPLES as f64);
            let between = match mesh.is_layered() {
                true => mesh.walk(later, at, drop),
                false => mesh.locate(Place { floor: mesh.floor(later.triangle), ..at.into() }),
            };
            between.is_some_and(|spot| {
                self.floods.iter().all(|flood| heading(flood, spot).dot(heading(flood, later)) >= ONE_WAVE)
            })
        })
    }
}

/// The way that a team walks as it arrives.
fn heading(flood: &DistanceField, spot: Spot) -> Point {
    flood.arrival(spot).map_or(Point::default(), |(_, from)| (spot.point - from).unit())
}
