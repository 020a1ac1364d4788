//! Gathers the unseen pieces into connected blind spots.

use serde::Serialize;

use super::Coverage;
use crate::geometry::{Bounds, Groups, Point, convex};

/// A connected stretch of floor that no view covers.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct BlindSpot {
    pub area: f64,
    /// A point inside it.
    pub at: Point,
    pub bounds: Bounds,
}

impl Coverage {
    /// Largest first. Pieces that touch only at a point are separate spots.
    pub fn blind_spots(&self) -> Vec<BlindSpot> {
        let mesh = self.mesh();
        let mut firsts = Vec::with_capacity(mesh.triangle_count());
        let mut pieces = Vec::new();
        for triangle in mesh.triangles() {
            firsts.push(pieces.len());
            pieces.extend(
                self.unseen_in(triangle).iter().map(|piece| (piece, Bounds::of(piece.iter().copied()))),
            );
        }
        let slack = 0.1 * mesh.tolerance();
        let mut groups = Groups::new(pieces.len());
        for triangle in mesh.triangles() {
            let neighbours =
                triangle.edges().into_iter().filter_map(|edge| Some(mesh.twin(edge)?.triangle()));
            for other in neighbours.filter(|&other| other < triangle).chain([triangle]) {
                let [own, others] =
                    [triangle, other].map(|t| firsts[t.index()]..firsts[t.index()] + self.unseen_in(t).len());
                for i in own {
                    let near = pieces[i].1.grown(slack);
                    for j in others.clone().filter(|&j| j < i && near.overlaps(&pieces[j].1)) {
                        if share_a_side(pieces[i].0, pieces[j].0, slack) {
                            groups.join(i, j);
                        }
                    }
                }
            }
        }
        let (numbers, count) = groups.numbered();
        let origin = mesh.bounds().centre();
        let mut spots = vec![(0.0, BlindSpot { area: 0.0, at: origin, bounds: Bounds::of([]) }); count];
        for ((piece, bounds), number) in pieces.into_iter().zip(numbers) {
            let (largest, spot) = &mut spots[number as usize];
            let (area, corners) = (convex::area(piece), [bounds.min + origin, bounds.max + origin]);
            spot.area += area;
            spot.bounds = spot.bounds.including(corners);
            if area >= *largest {
                (*largest, spot.at) = (area, convex::middle(piece) + origin);
            }
        }
        let mut spots: Vec<BlindSpot> = spots.into_iter().map(|spot| spot.1).collect();
        spots.sort_by(|a, b| b.area.total_cmp(&a.area));
        spots
    }
}

/// Whether a side of one runs along a side of the other, the opposite way, for more than the slack.
fn share_a_side(first: &[Point], second: &[Point], slack: f64) -> bool {
    convex::sides(first).any(|own| {
        convex::sides(second).any(|other| {
            // The longer side gives the steadier line.
            let ([a, b], [c, d]) = if own[0].distance(own[1]) >= other[0].distance(other[1]) {
                (own, other)
            } else {
                (other, own)
            };
            let (along, length) = (b - a, a.distance(b));
            let in_line = |p: Point| along.cross(p - a).abs() <= slack * length;
            in_line(c)
                && in_line(d)
                && along.dot(c - a).min(length * length) - along.dot(d - a).max(0.0) > slack * length
        })
    })
}
