//! Closes gaps of a size that the user chooses.
//!
//! Noding at such a size would weld every finely drawn curve into a point, so this only joins
//! different outlines to each other, and loose ends to what lies ahead of them.

use std::collections::HashMap;

use rstar::{AABB, RTree};

use super::noding::{Fault, Mend};
use super::{Bounds, Point};

/// A segment, with the number of the outline that it is part of.
pub type Line = (u32, [Point; 2]);

/// Finds the lines within `gap` of a point, but for those of one outline: their index and their nearest
/// point, nearest first.
fn finder(lines: &[Line], gap: f64) -> impl Fn(Point, Option<u32>) -> Vec<(usize, Point)> {
    let tree = RTree::bulk_load(
        lines.iter().enumerate().map(|(i, line)| Bounds::of(line.1).grown(gap).entry(i)).collect(),
    );
    move |point, except| {
        let near =
            tree.locate_in_envelope_intersecting(AABB::from_point(point.into())).map(|entry| entry.data);
        let near = near
            .filter(|&i| Some(lines[i].0) != except)
            .map(|i| (i, point.nearest_on(lines[i].1[0], lines[i].1[1])));
        let mut near: Vec<_> = near.filter(|(_, at)| at.distance(point) <= gap).collect();
        near.sort_by_key(|&(i, at)| (at.distance(point).to_bits(), i));
        near
    }
}

/// Extends each loose end to the nearest line within `gap`. No point moves.
pub fn bridge_loose_ends(lines: &mut Vec<Line>, gap: f64, touching: f64) -> Vec<Mend> {
    lines.retain(|(_, [a, b])| a != b);
    // An end is loose if all that leaves it goes to one point, however often the wall was drawn.
    let mut neighbours = HashMap::new();
    for [end, other] in lines.iter().flat_map(|&(_, [a, b])| [[a, b], [b, a]]) {
        neighbours.entry(end.key()).or_insert(Some(other)).take_if(|known| *known != other);
    }
    let (mut bridges, mut mends) = (Vec::new(), Vec::new());
    {
        let near = finder(lines, gap);
        for (source, end, before) in
            lines.iter().flat_map(|&(source, [a, b])| [(source, a, b), (source, b, a)])
        {
            if neighbours[&end.key()].is_none() {
                continue;
            }
            let joins = |&(i, at): &(usize, Point)| {
                !lines[i].1.contains(&end) && (lines[i].0 != source || (at - end).dot(end - before) > 0.0)
            };
            if let Some((i, at)) =
                near(end, None).into_iter().find(joins).filter(|(_, at)| at.distance(end) > touching)
            {
                bridges.push((source, [end, at]));
                mends.push(Mend { fault: Fault::Gap, sources: [source, lines[i].0], at: end });
            }
        }
    }
    lines.extend(bridges);
    mends
}

/// Makes outlines touch wherever a corner of one is within `gap` of another: a corner moves to an
/// earlier outline's corner, and a side bends to meet a corner.
pub fn weld_outlines(lines: &mut Vec<Line>, gap: f64) -> Vec<Mend> {
    let mut mends = Vec::new();
    if lines.windows(2).all(|pair| pair[0].0 == pair[1].0) {
        return mends;
    }
    let mut mend = |a, b, at| mends.push(Mend { fault: Fault::Gap, sources: [a, b], at });
    let mut welded = lines.clone();
    let near = finder(lines, gap);
    for i in 0..welded.len() {
        let (source, ends) = welded[i];
        welded[i].1 = ends.map(|end| {
            let earlier =
                near(end, Some(source)).into_iter().map(|(j, _)| welded[j]).filter(|line| line.0 < source);
            let corners = earlier.flat_map(|(other, ends)| ends.map(|corner| (other, corner)));
            let nearest = corners.min_by_key(|(_, corner)| corner.distance(end).to_bits());
            let Some((other, corner)) =
                nearest.filter(|(_, corner)| *corner != end && corner.distance(end) <= gap)
            else {
                return end;
            };
            mend(source, other, corner);
            corner
        });
    }
    drop(near);

    let near = finder(&welded, gap);
    let mut bends = vec![Vec::new(); welded.len()];
    for (source, corner) in welded.iter().flat_map(|&(source, ends)| ends.map(|end| (source, end))) {
        let mut met = Vec::new();
        for (i, at) in near(corner, Some(source)) {
            let (other, ends) = welded[i];
            if !met.contains(&other) {
                met.push(other);
                if at != corner && !ends.contains(&at) {
                    bends[i].push(corner);
                    mend(source, other, corner);
                }
            }
        }
    }
    lines.clear();
    for (&(source, [from, to]), mut stops) in welded.iter().zip(bends) {
        stops.sort_by(|p, q| (*p - from).dot(to - from).total_cmp(&(*q - from).dot(to - from)));
        let points: Vec<Point> = std::iter::once(from).chain(stops).chain([to]).collect();
        lines.extend(points.windows(2).map(|side| (source, [side[0], side[1]])));
    }
    mends
}
