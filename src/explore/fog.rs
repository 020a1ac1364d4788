//! When each piece of floor is first seen by a walker who looks round all along a tour.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Tour, Viewpoint};
use crate::geometry::{Point, orient};
use crate::mesh::{Expansion, Mesh, Surfaces};
use crate::scene::Place;
use crate::sight::{Coverage, Lens};

/// The walker looks round this often along the level's diagonal, and at every viewpoint.
const LOOKS_A_DIAGONAL: f64 = 400.0;
/// A very long tour takes longer strides, so as to look round about this often in all.
const MOST_LOOKS: f64 = 20_000.0;

/// Made a leg at a time. It is sampled along the legs, so it serves pictures and never numbers.
#[derive(Debug)]
pub struct Fog {
    sight: Arc<Mesh>,
    coverage: Coverage,
    stride: f64,
    walked: HashSet<[[u64; 2]; 2]>,
    /// Triangles of floor, each with the distance at which it is first seen.
    pub revealed: Vec<([Point; 3], f64)>,
}

impl Fog {
    pub fn new(surfaces: &Surfaces, tour: &Tour) -> Self {
        let sight = surfaces.sight.clone();
        let stride = (sight.bounds().diagonal() / LOOKS_A_DIAGONAL).max(tour.last().distance / MOST_LOOKS);
        Self { coverage: Coverage::new(&sight), sight, stride, walked: HashSet::new(), revealed: Vec::new() }
    }

    /// Walks the leg that ends at viewpoint `index`. `side` is that leg's entry in [`sides`].
    pub fn walk(&mut self, walk: &Mesh, tour: &Tour, index: usize, side: Point) {
        let (from, to) = (tour.viewpoints[index.saturating_sub(1)], tour.viewpoints[index]);
        if !self.walked.insert([from.spot.point.key(), to.spot.point.key()]) {
            return;
        }
        let length = to.distance - from.distance;
        let looks = if to.by_link { 1.0 } else { (length / self.stride).ceil() };
        let between = (1..looks as usize).filter_map(|look| {
            let share = look as f64 / looks;
            let at = from.spot.point.towards(to.spot.point, share);
            let place = Place { at, floor: walk.floor(to.spot.triangle), side: Some(side) };
            Some((self.sight.locate(place)?, from.distance + length * share))
        });
        for (eye, distance) in between.chain(self.sight.carry(to.spot, walk).map(|eye| (eye, to.distance))) {
            self.coverage.reveal(eye, &Lens::default(), |triangle| self.revealed.push((triangle, distance)));
        }
    }
}

/// For the leg that ends at each viewpoint, a direction off it into the floor that it runs on. A leg
/// may run along a thin wall, and then its coordinates alone do not say on which side.
pub fn sides(walk: &Mesh, tour: &Tour) -> Vec<Point> {
    let mut expansion = Expansion::default();
    let points = &tour.viewpoints;
    let side = |index: usize| {
        let (from, to) = (points[index.saturating_sub(1)].spot, points[index].spot);
        // Between two tips, both sides are walkable. The walker is on the outside of the bend.
        let turn = |other: Option<&Viewpoint>| {
            other.map(|v| orient(from.point, to.point, v.spot.point)).filter(|&t| t != 0.0)
        };
        let bend = turn(index.checked_sub(2).map(|i| &points[i])).or(turn(points.get(index + 1)));
        let outside = (to.point - from.point).left().unit() * -bend.unwrap_or(1.0).signum();
        let place = Place {
            at: from.point.towards(to.point, 0.5),
            floor: walk.floor(to.triangle),
            side: Some(outside),
        };
        let clear = walk
            .locate(place)
            .is_some_and(|middle| [from, to].iter().all(|&end| expansion.sees(walk, middle, end)));
        if clear { outside } else { -outside }
    };
    (0..points.len()).map(side).collect()
}
