//! Gathers the unseen pieces into connected blind spots.

use rstar::RTree;
use serde::Serialize;

use super::Coverage;
use crate::geometry::{Bounds, Groups, Point, convex};
use crate::mesh::{Mesh, Spot, TriangleId};
use crate::scene::Position;

/// A connected stretch of floor that no view covers.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct BlindSpot {
    pub area: f64,
    /// A point inside it.
    pub at: Position,
    pub bounds: Bounds,
}

impl Coverage {
    /// Largest first. Pieces that touch only at a point are separate spots.
    pub fn blind_spots(&self) -> Vec<BlindSpot> {
        BlindSpot::among(self.mesh(), |triangle| self.unseen_in(triangle))
    }
}

impl BlindSpot {
    /// The same, from the convex pieces of each triangle, which are relative to the middle of the mesh's bounds.
    pub fn among<'a>(mesh: &Mesh, unseen_in: impl Fn(TriangleId) -> &'a [Vec<Point>]) -> Vec<Self> {
        let slack = 0.1 * mesh.tolerance();
        let (mut pieces, mut trees) = (Vec::new(), Vec::with_capacity(mesh.triangle_count()));
        for triangle in mesh.triangles() {
            let first = pieces.len();
            pieces.extend(
                unseen_in(triangle).iter().map(|piece| (piece, Bounds::of(piece.iter().copied()), triangle)),
            );
            trees.push(RTree::bulk_load(
                (first..pieces.len()).map(|i| pieces[i].1.grown(slack).entry(i)).collect(),
            ));
        }
        let mut groups = Groups::new(pieces.len());
        for triangle in mesh.triangles().filter(|&triangle| !unseen_in(triangle).is_empty()) {
            let neighbours =
                triangle.edges().into_iter().filter_map(|edge| Some(mesh.twin(edge)?.triangle()));
            for other in neighbours.filter(|&other| other < triangle).chain([triangle]) {
                for (own, near) in
                    trees[triangle.index()].intersection_candidates_with_other_tree(&trees[other.index()])
                {
                    let (i, j) = (own.data, near.data);
                    if j < i
                        && groups.leader(i) != groups.leader(j)
                        && share_a_side(pieces[i].0, pieces[j].0, slack)
                    {
                        groups.join(i, j);
                    }
                }
            }
        }
        let (numbers, count) = groups.numbered();
        let origin = mesh.bounds().centre();
        let mut spots =
            vec![(0.0, BlindSpot { area: 0.0, at: origin.into(), bounds: Bounds::of([]) }); count];
        for ((piece, bounds, triangle), number) in pieces.into_iter().zip(numbers) {
            let (largest, spot) = &mut spots[number as usize];
            let (area, corners) = (convex::area(piece), [bounds.min + origin, bounds.max + origin]);
            spot.area += area;
            spot.bounds = spot.bounds.including(corners);
            if area >= *largest {
                (*largest, spot.at) =
                    (area, mesh.position_of(Spot { point: convex::middle(piece) + origin, triangle }));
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
