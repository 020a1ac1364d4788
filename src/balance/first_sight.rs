//! Exact lines of sight between two parts of the floor, however narrow.
//!
//! The lines that join them form an open set, and its rim is made of lines that turn about one point:
//! a corner of a wall, or of one of the parts. So it is enough to look from those. At a wall's corner,
//! one part must be seen in some direction and the other in the opposite one. For two floods, the
//! parts grow with time, and the earliest time at which a corner has such a line is found by bisection.

use std::f64::consts::{PI, TAU};

use super::arena::inner_corners;
use super::reach::{Approach, Reach};
use crate::geometry::{Point, convex};
use crate::mesh::{Mesh, Spot};
use crate::sight::{Gaze, Zone};

/// In radians. Two parts that only touch along one line, as rounding leaves them, are not in sight.
const NARROWEST: f64 = 1e-9;

/// After looking from this many corners, any line will do as evidence.
const CHOOSY: usize = 64;

/// A convex part in view, and how walkers come to it. With no approach, they are all over it at once.
type Glimpse = (Vec<Point>, Option<Approach>);

/// The directions in which a glimpse is seen.
struct Arc {
    middle: f64,
    half: f64,
    glimpse: usize,
}

/// Two points, one in each zone, that see each other.
pub fn line_between(sight: &Mesh, zones: [&Zone; 2]) -> Option<[Point; 2]> {
    let mut gaze = Gaze::default();
    // The widest view makes the plainest evidence.
    let mut best = (0.0, None);
    for own in 0..2 {
        let eyes =
            zones[own].pieces().flat_map(|(triangle, piece)| inner_corners(sight, triangle, piece, 1e-6));
        for (tried, eye) in eyes.enumerate() {
            if tried > CHOOSY && best.1.is_some() {
                break;
            }
            if let Some((area, middle)) =
                zones[1 - own].largest_seen(sight, eye, &mut gaze).filter(|seen| seen.0 > best.0)
            {
                let ends = [eye.point, middle];
                best = (area, Some([ends[own], ends[1 - own]]));
            }
        }
    }
    best.1.or_else(|| {
        sight.jutting_spots().find_map(|corner| {
            let glimpses = zones.map(|zone| glimpses(zone, None, sight, corner, 0.0, &mut gaze));
            line_through(corner.point, &glimpses, 0.0, sight.tolerance())
        })
    })
}

/// How far each of two teams has walked when they can first see each other, and where they stand.
pub fn first_sight(sight: &Mesh, teams: [&Reach; 2]) -> Option<(f64, [Point; 2])> {
    let mut gaze = Gaze::default();
    let latest =
        teams.iter().flat_map(|team| &team.approaches).fold(0f64, |most, each| most.max(each.earliest));
    let mut best = (latest + sight.bounds().diagonal(), None);
    for own in 0..2 {
        for &(eye, since) in &teams[own].entrances {
            let seen = (since < best.0).then(|| teams[1 - own].first_to_see(sight, eye, best.0, &mut gaze));
            if let Some((distance, point)) = seen.flatten() {
                let ends = [eye.point, point];
                best = (distance.max(since), Some([ends[own], ends[1 - own]]));
            }
        }
    }
    for corner in sight.jutting_spots() {
        let (mut early, mut late) = (0.0, best.0 - sight.tolerance());
        let mut of =
            |team: &Reach| glimpses(&team.zone, Some(&team.approaches), sight, corner, late, &mut gaze);
        let Some(first) = Some(of(teams[0])).filter(|first| !first.is_empty()) else { continue };
        let glimpses = [first, of(teams[1])];
        let mut distance = late;
        while late - early > 0.25 * sight.tolerance() {
            match line_through(corner.point, &glimpses, distance, sight.tolerance()) {
                Some(line) => (late, best) = (distance, (distance, Some(line))),
                None => early = distance,
            }
            distance = (early + late) / 2.0;
        }
    }
    Some((best.0, best.1?))
}

fn glimpses(
    zone: &Zone,
    approaches: Option<&[Approach]>,
    sight: &Mesh,
    eye: Spot,
    limit: f64,
    gaze: &mut Gaze,
) -> Vec<Glimpse> {
    let (mut found, approach) = (Vec::new(), |piece: usize| approaches.map(|all| all[piece]));
    let wanted = |piece| approach(piece).is_none_or(|approach| approach.earliest < limit);
    zone.each_seen(sight, eye, gaze, wanted, |piece, _, part| found.push((part.to_vec(), approach(piece))));
    found
}

/// A line through the corner that has one team on each side of it, once they have walked this far.
fn line_through(
    corner: Point,
    glimpses: &[Vec<Glimpse>; 2],
    walked: f64,
    tolerance: f64,
) -> Option<[Point; 2]> {
    let [first, second] = [0, 1].map(|team| {
        let arcs = glimpses[team]
            .iter()
            .enumerate()
            .filter_map(|(index, glimpse)| arc(corner, glimpse, index, walked, tolerance));
        arcs.collect::<Vec<_>>()
    });
    let mut widest = (NARROWEST, None);
    for (a, b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
        let turn = (b.middle - a.middle).rem_euclid(TAU) - PI;
        let (low, high) = ((turn - b.half).max(-a.half), (turn + b.half).min(a.half));
        if high - low > widest.0 {
            widest = (high - low, Some((a.middle + (low + high) / 2.0, [a.glimpse, b.glimpse])));
        }
    }
    let (angle, picked) = widest.1?;
    Some([0, 1].map(|team| {
        let ((part, approach), direction) =
            (&glimpses[team][picked[team]], Point::from_angle(angle + PI * team as f64));
        let Some(chord) = convex::chord(part, corner, direction) else { return convex::middle(part) };
        let [near, far] = chord.map(|along| corner + direction * along);
        approach.map_or(near.towards(far, 0.5), |approach| approach.root.nearest_on(near, far))
    }))
}

/// Of the part of a glimpse that has been reached, which is a convex polygon cut by a disc.
fn arc(eye: Point, (part, approach): &Glimpse, glimpse: usize, walked: f64, tolerance: f64) -> Option<Arc> {
    let mut rim = Vec::new();
    if let Some(Approach { root, distance, .. }) = *approach {
        let radius = Some(walked - distance).filter(|&radius| radius > 0.0)?;
        rim.extend(part.iter().filter(|corner| corner.distance(root) <= radius));
        for [a, b] in convex::sides(part) {
            let (along, length) = ((b - a).unit(), a.distance(b));
            let (foot, half) =
                (along.dot(root - a), (radius * radius - along.cross(root - a).powi(2)).sqrt());
            rim.extend(
                [foot - half, foot + half]
                    .into_iter()
                    .filter(|at| (0.0..=length).contains(at))
                    .map(|at| a + along * at),
            );
        }
        let (outward, cosine) = ((eye - root).unit(), radius / eye.distance(root));
        let tangents = [-1.0, 1.0].map(|side| {
            root + (outward * cosine + outward.left() * (side * (1.0 - cosine * cosine).sqrt())) * radius
        });
        rim.extend(
            tangents.into_iter().filter(|&point| cosine < 1.0 && convex::nearest(part, point) == point),
        );
    } else {
        rim.extend(part);
    }
    let ahead = convex::middle(part) - eye;
    let angles =
        rim.iter().filter(|point| point.distance(eye) > tolerance).map(|&point| ahead.angle_to(point - eye));
    let (low, high) = angles.fold((PI, -PI), |(low, high), angle| (low.min(angle), high.max(angle)));
    let middle = Point::new(1.0, 0.0).angle_to(ahead) + (low + high) / 2.0;
    (low < high).then_some(Arc { middle, half: (high - low) / 2.0, glimpse })
}
