//! The longest sightlines, and the narrowest.
//!
//! A line that is as long as it can be passes through a vertex. Seen from there, each wall fills a wedge,
//! and while the walls at the line's two ends stay the same, its length is greatest at one side of their
//! wedges. So those sides are all the candidates.

use std::f64::consts::{PI, TAU};

use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use serde::Serialize;

use crate::geometry::{Bounds, Cone, Point, convex, ranked};
use crate::mesh::{Expansion, Mesh, Spot, Surfaces, Visitor};
use crate::scene::Position;
use crate::sight::{Gaze, Zone};

pub const LISTED: usize = 12;
/// Candidates turn this far into their wedges, in radians, so that they graze nothing else.
const INSIDE: f64 = 1e-7;
/// How many lines, in different directions, each vertex puts forward.
const EACH_VERTEX: usize = 4;
/// Lines within this sine of each other have one direction.
const PARALLEL: f64 = 0.3;
/// A line is narrow if it is this many times as long as its gap is wide, about 0.6°.
const NARROW: f64 = 100.0;
/// Lines shorter than this share of the longest are not searched for narrow ones.
const SHORTEST: f64 = 0.1;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Sightline {
    /// Where to stand, at each end.
    pub ends: [Position; 2],
    pub length: f64,
    /// Of a narrow line, the widest strip that passes the same corners.
    pub gap: Option<f64>,
    pub floor: u16,
}

impl Sightline {
    pub(super) fn between(ends: [Position; 2]) -> Self {
        Self { ends, length: ends[0].distance(ends[1]), gap: None, floor: 0 }
    }
}

/// A sightline in plan that may be listed.
#[derive(Clone, Copy)]
struct Line {
    ends: [Point; 2],
    length: f64,
    gap: Option<f64>,
    floor: u16,
    /// Positive if the walls of the vertex that it passes lie on its left.
    wall_side: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Sightlines {
    /// Longest first. Of several that run the same way through one space, only one is listed.
    pub longest: Vec<Sightline>,
    /// Narrowest for its length first.
    pub narrow: Vec<Sightline>,
}

/// The directions from `low` to `high` end at this wall.
struct Wedge {
    low: f64,
    high: f64,
    wall: [Point; 2],
}

struct Wedges(Point, Vec<Wedge>);

impl Visitor for Wedges {
    fn stop(&mut self, wall: [Point; 2], cone: &Cone) {
        let [right, left] = [cone.right, cone.left].map(|ray| ray.direction(self.0));
        let low = Point::new(1.0, 0.0).angle_to(right);
        self.1.push(Wedge { low, high: low + right.angle_to(left).abs(), wall });
    }
}

impl Wedge {
    fn hit(&self, eye: Point, angle: f64) -> Point {
        crate::geometry::Ray::towards(eye + Point::from_angle(angle) * self.wall[0].distance(eye)).hit(
            eye,
            self.wall[0],
            self.wall[1],
        )
    }
}

/// Gathers candidates a vertex at a time.
pub struct Survey {
    /// The walkable floor on the sight mesh, if that is not all of it.
    footing: Option<Zone>,
    candidates: Vec<Line>,
    expansion: Expansion,
    gaze: Gaze,
}

impl Survey {
    pub fn new(Surfaces { sight, walk, .. }: &Surfaces) -> Self {
        let footing = (!std::sync::Arc::ptr_eq(sight, walk)).then(|| Zone::whole(walk).onto(walk, sight).0);
        Self { footing, candidates: Vec::new(), expansion: Expansion::default(), gaze: Gaze::default() }
    }

    pub fn look_from(&mut self, sight: &Mesh, pivot: Spot) {
        let (eye, mut wedges) = (pivot.point, Wedges(pivot.point, Vec::new()));
        self.expansion.all_round(sight, pivot, &mut wedges);
        let mut lines = Vec::new();
        let sides = |low: f64, high: f64| {
            (high - low > 4.0 * INSIDE).then_some([low + INSIDE, high - INSIDE]).into_iter().flatten()
        };
        let mut behind = 0;
        for ahead in &wedges.1 {
            lines.extend(sides(ahead.low, ahead.high).map(|angle| [eye, ahead.hit(eye, angle)]));
            // The wedges go round in order, so those opposite each one follow on from the last one's.
            let turned = |angle: f64| (angle - wedges.1[0].low + INSIDE).rem_euclid(TAU) - INSIDE;
            let (low, high) = (turned(ahead.low) + PI, turned(ahead.low) + PI + ahead.high - ahead.low);
            while let Some(back) = wedges.1.get(behind).filter(|back| turned(back.low) < high) {
                let (from, to) = (turned(back.low), turned(back.low) + back.high - back.low);
                let angles = sides(low.max(from), high.min(to)).map(|angle| angle + wedges.1[0].low);
                lines.extend(angles.map(|angle| [back.hit(eye, angle), ahead.hit(eye, angle - PI)]));
                if to > high {
                    break;
                }
                behind += 1;
            }
        }
        let mut parts = Vec::new();
        if let Some(zone) = &self.footing {
            zone.each_seen(sight, pivot, &mut self.gaze, |_| true, |_, _, part| parts.push(part.to_vec()));
        }
        let known = self.candidates.len();
        let into_wall =
            sight.vertex_at(pivot).and_then(|vertex| sight.wall_ways(vertex)).map_or(eye, |[a, b]| a + b);
        for index in ranked(&lines.iter().map(|[a, b]| -a.distance(*b)).collect::<Vec<_>>()) {
            let (ends, taken) = (lines[index], &self.candidates[known..]);
            if taken.len() == EACH_VERTEX {
                break;
            } else if !taken.iter().any(|other| parallel(other.ends, ends)) {
                let ends = if self.footing.is_some() { trimmed(ends, &parts) } else { Some(ends) };
                let line = |[a, b]: [Point; 2]| Line {
                    ends: [a, b],
                    length: a.distance(b),
                    gap: None,
                    floor: sight.floor(pivot.triangle),
                    wall_side: (b - a).cross(into_wall),
                };
                self.candidates.extend(ends.map(line));
            }
        }
    }

    pub fn finish(mut self, sight: &Mesh) -> Sightlines {
        let corners = RTree::bulk_load(
            sight
                .jutting_spots()
                .map(|spot| GeomWithData::new(spot.point.into(), sight.floor(spot.triangle)))
                .collect(),
        );
        let most = self.candidates.iter().fold(0f64, |most, line| most.max(line.length));
        let narrow = self.candidates.iter().filter(|line| line.length >= SHORTEST * most);
        let narrow: Vec<_> = narrow
            .filter_map(|&line| Some(Line { gap: Some(gap(&line, &corners, sight.tolerance())?), ..line }))
            .collect();
        let longest = std::mem::take(&mut self.candidates);
        Sightlines {
            longest: self.distinct(sight, &longest, |line| -line.length),
            narrow: self.distinct(sight, &narrow, |line| line.gap.unwrap_or_default() / line.length),
        }
    }

    fn distinct(&mut self, sight: &Mesh, lines: &[Line], key: fn(&Line) -> f64) -> Vec<Sightline> {
        let mut listed: Vec<Line> = Vec::new();
        for line in ranked(&lines.iter().map(key).collect::<Vec<_>>()).into_iter().map(|index| lines[index]) {
            let mut repeats = |better: &Line| {
                let ([a, b], middle) = (better.ends, line.ends[0].towards(line.ends[1], 0.5));
                let abreast = middle.nearest_on(a, b);
                let spots = [(middle, line), (abreast, *better)].map(|(at, of)| of.spot_at(sight, at));
                better.floor == line.floor
                    && parallel(better.ends, line.ends)
                    && abreast.distance(middle) < 0.2 * better.length
                    && spots[0]
                        .zip(spots[1])
                        .is_none_or(|(own, other)| self.expansion.sees(sight, own, other))
            };
            if listed.len() == LISTED {
                break;
            } else if !listed.iter().any(&mut repeats) {
                listed.push(line);
            }
        }
        let public = |Line { ends, length, gap, floor, .. }| Sightline {
            ends: ends.map(Position::from),
            length,
            gap,
            floor,
        };
        listed.into_iter().map(public).collect()
    }
}

impl Line {
    fn spot_at(&self, sight: &Mesh, at: Point) -> Option<Spot> {
        sight.locate(crate::scene::Place { floor: self.floor, ..at.into() })
    }
}

fn parallel([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    (b - a).unit().cross((d - c).unit()).abs() < PARALLEL
}

/// From the first to the last point of the line at which a walker can stand.
fn trimmed([a, b]: [Point; 2], footing: &[Vec<Point>]) -> Option<[Point; 2]> {
    let chords = footing
        .iter()
        .filter_map(|part| convex::chord(part, a, b - a))
        .filter(|chord| chord[0] < chord[1].min(1.0));
    let [low, high] = chords.reduce(|all, chord| [all[0].min(chord[0]), all[1].max(chord[1])])?;
    Some([low + INSIDE, high.min(1.0) - INSIDE].map(|share| a.towards(b, share)))
}

/// The widest strip that leaves the corners near the line on the sides that they are on, if that is narrow.
fn gap(line: &Line, corners: &RTree<GeomWithData<[f64; 2], u16>>, tolerance: f64) -> Option<f64> {
    const BOXES: usize = 8;
    let ([a, b], widest) = (line.ends, line.length / NARROW);
    let (along, mut near) = ((b - a).unit(), Vec::new());
    for part in 0..BOXES {
        // The walls at its two ends have corners on both sides, and make no gap.
        let [from, to] = [part, part + 1].map(|end| (0.03 + 0.94 * end as f64 / BOXES as f64) * line.length);
        let Bounds { min, max } = Bounds::of([a + along * from, a + along * to]).grown(4.0 * widest);
        let inside = corners.locate_in_envelope(AABB::from_corners(min.into(), max.into()));
        let offsets = inside
            .filter(|corner| corner.data == line.floor)
            .map(|corner| Point::from(*corner.geom()) - a)
            .map(|offset| Point::new(along.dot(offset), along.cross(offset)));
        near.extend(offsets.filter(|at| (from..to).contains(&at.x) && at.y.abs() <= 4.0 * widest));
    }
    let is_left = |at: &Point| if at.y.abs() <= 4.0 * tolerance { line.wall_side } else { at.y } > 0.0;
    let at_slope = |slope: f64| {
        let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
        for at in &near {
            let bound = at.y - slope * at.x;
            (left, right) = if is_left(at) { (left.min(bound), right) } else { (left, right.max(bound)) };
        }
        left - right
    };
    if at_slope(0.0) >= widest {
        return None;
    }
    // It is concave in the slope.
    let (mut low, mut high) = (-0.5, 0.5);
    for _ in 0..60 {
        let third = (high - low) / 3.0;
        if at_slope(low + third) < at_slope(high - third) { low += third } else { high -= third }
    }
    // A line that crosses a lone slit at a slant would go on widening as it turned, up to the slit's own width.
    let pairs =
        near.iter().flat_map(|a| near.iter().map(move |b| (a, b))).filter(|(a, b)| is_left(a) && !is_left(b));
    let slit = || pairs.fold(f64::INFINITY, |least, (a, b)| least.min(a.distance(*b)));
    Some(if low.abs() < 0.499 { at_slope(low) / (1.0 + low * low).sqrt() } else { slit() })
        .filter(|&width| width > 0.0 && width < widest)
}
