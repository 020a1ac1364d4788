//! The geometry of bending round a corner.
//!
//! Measure angles anticlockwise from the wall that leaves a corner, across the floor, to the wall
//! that arrives, at Θ > π. A shortest route can only touch the corner along its two flanks: the first
//! is 0 to Θ − π, and the second π to Θ. It comes in by one and leaves by the other, at least π on.

use std::cmp::Ordering;

use crate::geometry::{Cone, Point, Ray, orient};
use crate::mesh::{EdgeId, Mesh, VertexId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flank {
    First,
    Second,
    /// Straight at the tip of a thin wall, where the two flanks meet.
    Both,
}

/// A vertex with more than half a turn of floor round it.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    pub point: Point,
    /// The far ends of the wall that leaves it and of the wall that arrives.
    walls: [Point; 2],
}

impl Corner {
    pub fn at(mesh: &Mesh, vertex: VertexId) -> Option<Self> {
        let [point, after] = mesh.ends(mesh.wall_from(vertex)?);
        let [before, _] = mesh.ends(mesh.fan(vertex).last()?.previous());
        let turn = orient(point, after, before);
        let is_tip = turn == 0.0 && (after - point).dot(before - point) > 0.0;
        (turn < 0.0 || is_tip).then_some(Self { point, walls: [after, before] })
    }

    /// The directions of the first flank and of the second.
    pub fn flanks(&self) -> [Cone; 2] {
        let [after, before] = self.walls;
        [
            Cone { right: Ray::towards(after), left: Ray::away_from(before) },
            Cone { right: Ray::away_from(after), left: Ray::towards(before) },
        ]
    }

    /// The flank on which a point lies that sees the corner through the triangle of `leaving`. Only
    /// the triangle tells the two sides of a thin wall apart.
    #[inline]
    pub fn flank_of(&self, mesh: &Mesh, from: Point, leaving: EdgeId) -> Option<Flank> {
        let half_turn_from = |wall: Point, sign: f64, along: EdgeId| {
            let side = orient(self.point, wall, from) * sign;
            side > 0.0
                || (side == 0.0 && ((wall - self.point).dot(from - self.point) < 0.0 || !mesh.is_wall(along)))
        };
        match (
            half_turn_from(self.walls[1], 1.0, leaving.previous()),
            half_turn_from(self.walls[0], -1.0, leaving),
        ) {
            (true, true) => Some(Flank::Both),
            (true, false) => Some(Flank::First),
            (false, true) => Some(Flank::Second),
            (false, false) => None,
        }
    }

    /// Orders two points of one flank by angle, then by distance.
    pub fn order(&self, flank: Flank, a: Point, b: Point) -> Ordering {
        let (to_a, to_b) = (a - self.point, b - self.point);
        match 0f64.partial_cmp(&orient(self.point, a, b)) {
            Some(Ordering::Equal) | None if to_a.dot(to_b) > 0.0 => to_a.dot(to_a).total_cmp(&to_b.dot(to_b)),
            // The flanks of a tip span a whole half turn, and these are the two ends.
            Some(Ordering::Equal) | None => {
                let a_along_wall = to_a.dot(self.walls[0] - self.point) > 0.0;
                if a_along_wall == (flank == Flank::First) { Ordering::Less } else { Ordering::Greater }
            }
            Some(order) => order,
        }
    }

    /// Whether a route that came from a point on one flank is pulled taut by going on to a point on
    /// the other.
    #[inline]
    pub fn is_taut(&self, from: Point, flank: Flank, to: Point) -> bool {
        let turn = orient(from, self.point, to);
        match flank {
            Flank::First => turn >= 0.0,
            Flank::Second => turn <= 0.0,
            Flank::Both => turn == 0.0 && (self.point - from).dot(to - self.point) > 0.0,
        }
    }

    /// The directions that the corner hides from a point on one of its flanks.
    pub fn shadow(&self, from: Point, flank: Flank) -> Option<Cone> {
        let [first, second] = self.flanks();
        match flank {
            Flank::First => Some(Cone { right: Ray::away_from(from), ..second }),
            Flank::Second => Some(Cone { left: Ray::away_from(from), ..first }),
            Flank::Both => None,
        }
    }
}
