//! Finds the architect's sign for a door: a leaf, and the arc that its tip swings through.

use super::figure::{Figure, Form, Index, extent};
use crate::geometry::{Bounds, Point};
use crate::scene::Role;

/// The widest door, as a share of the drawing's diagonal.
const WIDEST: f64 = 0.15;
/// How far a leaf may lie from the arc's radius, as a share of that radius.
const LEAF: f64 = 0.13;

/// Sets arcs and leaves aside, and puts an open door across each doorway.
pub fn open_doors(figures: &mut Vec<Figure>) {
    let widest = WIDEST * extent(figures.iter().filter(|figure| figure.is_structure())).diagonal();
    let index = Index::new(figures, |figure| figure.is_undecided() && figure.form != Form::Filled);
    for i in 0..figures.len() {
        let (figure, points) = (&figures[i], &figures[i].rings[0]);
        if figure.form != Form::Line || !figure.is_undecided() || figure.bounds.diagonal() > 2.0 * widest {
            continue;
        }
        let Some((hinge, ends, own_leaf)) = swing(points).or_else(|| chord(figures, i, &index, widest))
        else {
            continue;
        };
        let radius = hinge.distance(ends[0]);
        let leaves = ends.map(|tip| {
            let along = |other: &usize| {
                let near = |p: &Point| p.distance(p.nearest_on(hinge, tip)) <= LEAF * radius;
                *other != i && figures[*other].rings[0].iter().all(near)
            };
            let parts: Vec<usize> =
                index.meeting(Bounds::of([hinge, tip]).grown(LEAF * radius)).filter(along).collect();
            if parts.iter().any(|&part| figures[part].bounds.diagonal() > 0.7 * radius) {
                parts
            } else {
                Vec::new()
            }
        });
        let has_leaf = [0, 1].map(|end| own_leaf == Some(end) || !leaves[end].is_empty());
        // An arc with no leaf is a rounded corner.
        if radius > widest || has_leaf == [false; 2] {
            continue;
        }
        // With a line along both radii, either may be the doorway.
        for end in (0..2).filter(|&end| has_leaf[1 - end]) {
            // It reaches into the jambs, so that the outside ends there.
            let line = vec![hinge.towards(ends[end], -LEAF), hinge.towards(ends[end], 1.0 + LEAF)];
            let bounds = Bounds::of(line.iter().copied());
            let (role, class) = (Role::OpenDoor, Some("doorways"));
            figures.push(Figure { rings: vec![line], bounds, role, class, name: None, ..figures[i].clone() });
        }
        for part in leaves.into_iter().flatten().chain([i]) {
            // What lies wholly at the hinge is the jamb.
            if figures[part].rings[0].iter().any(|point| point.distance(hinge) > 2.0 * LEAF * radius) {
                figures[part].set_aside("door swings");
            }
        }
    }
}

/// The hinge, the arc's ends, and the end that the same line joins to the hinge, if it does.
fn swing(points: &[Point]) -> Option<(Point, [Point; 2], Option<usize>)> {
    let last = points.len() - 1;
    let readings =
        [(&points[1..], Some((0, points[0]))), (&points[..last], Some((1, points[last]))), (points, None)];
    readings.into_iter().find_map(|(arc, leaf)| {
        let (hinge, ends) = (centre(arc)?, [arc[0], arc[arc.len() - 1]]);
        let fits = leaf.is_none_or(|(_, at)| at.distance(hinge) <= LEAF * hinge.distance(ends[0]));
        fits.then_some((hinge, ends, leaf.map(|leaf| leaf.0)))
    })
}

/// Some plans draw the swing as one straight line, from the tip of a thin, double-lined leaf.
fn chord(
    figures: &[Figure],
    i: usize,
    index: &Index,
    widest: f64,
) -> Option<(Point, [Point; 2], Option<usize>)> {
    let &[a, b] = &figures[i].rings[0][..] else { return None };
    let (length, slack) = (a.distance(b), 0.1 * a.distance(b));
    [[a, b], [b, a]].into_iter().find_map(|[tip, jamb]| {
        let near = index.meeting(Bounds::of([tip]).grown(slack)).filter(|&j| j != i);
        let sides = near.flat_map(|j| figures[j].rings[0].windows(2).take(8));
        let from_tip = sides.flat_map(|side| [[side[0], side[1]], [side[1], side[0]]]);
        let leaves: Vec<_> = from_tip
            .filter(|[start, end]| start.distance(tip) < slack && end.distance(tip) > 0.5 * length)
            .take(3)
            .collect();
        let &[[first, hinge], [second, other]] = &leaves[..] else { return None };
        let radius = hinge.distance(tip);
        let is_thin = first != second && hinge.distance(other) < 0.08 * radius;
        let fits =
            (hinge.distance(jamb) / radius - 1.0).abs() < 0.1 && (0.5..1.5).contains(&(length / radius));
        (is_thin && fits && radius < widest / 4.0).then_some((hinge, [tip, jamb], None))
    })
}

/// The centre, if the points lie on a circle and span about a quarter of it, or somewhat less.
fn centre(arc: &[Point]) -> Option<Point> {
    let &[first, _, _, .., last] = arc else { return None };
    let (u, v) = (arc[arc.len() / 2] - first, last - first);
    let centre = first + (u.left() * v.dot(v) - v.left() * u.dot(u)) * (0.5 / u.cross(v));
    let radius = centre.distance(first);
    let round = arc.iter().all(|point| (point.distance(centre) - radius).abs() <= 0.04 * radius);
    let short = arc.iter().all(|point| point.distance(first) <= 1.01 * v.length());
    (round && short && (0.45..1.6).contains(&(v.length() / radius))).then_some(centre)
}
