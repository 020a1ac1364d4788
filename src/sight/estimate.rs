//! The share of an area that sees a point, by Türk's Monte Carlo method (2020, section 5.3).
//!
//! As there, a few sample sets are drawn beforehand and take turns. Here each set is stratified by area,
//! which can only lower the error.

use std::sync::Arc;

use super::{Optics, Zone};
use crate::geometry::{Point3, Random, convex};
use crate::mesh::Spot;

const SETS: u64 = 16;

#[derive(Clone, Debug)]
pub struct Estimate {
    optics: Arc<Optics>,
    sets: Vec<Vec<Point3>>,
    /// If this many rays agree, no more are cast.
    enough: usize,
}

impl Estimate {
    /// Adaptive sampling's first stage.
    pub const FIRST_RAYS: usize = 32;

    pub fn of_zone(optics: &Arc<Optics>, zone: &Zone) -> Self {
        let set = |seed| {
            let mut random = Random::new(seed);
            let mut spots = zone.scatter(optics.mesh(), optics.rays(), &mut random);
            random.shuffle(&mut spots);
            spots.into_iter().map(|spot| optics.eye(spot)).collect()
        };
        let enough = if optics.is_adaptive() { Self::FIRST_RAYS } else { usize::MAX };
        Self { optics: optics.clone(), sets: (0..SETS).map(set).collect(), enough }
    }

    /// Every point is tested, so there is no error.
    pub fn of_spots(optics: &Arc<Optics>, spots: &[Spot]) -> Self {
        let sets = vec![spots.iter().map(|&spot| optics.eye(spot)).collect()];
        Self { optics: optics.clone(), sets, enough: usize::MAX }
    }

    /// The set depends on the point alone, so the order of the questions changes no answer.
    pub fn share(&self, spot: Spot) -> f64 {
        let ([x, y], target) = (spot.point.key(), self.optics.target(spot));
        let eyes = &self.sets[Random::new(x ^ y.rotate_left(32)).below(self.sets.len())];
        let seeing = |eyes: &[Point3]| eyes.iter().filter(|&&eye| self.optics.sees(eye, target)).count();
        let (first, rest) = eyes.split_at(self.enough.min(eyes.len()));
        match seeing(first) {
            seen if seen == 0 || seen == first.len() => f64::from(seen > 0),
            seen => (seen + seeing(rest)) as f64 / eyes.len() as f64,
        }
    }
}

impl Zone {
    /// One random spot from each of `count` parts of equal area.
    pub fn scatter(&self, mesh: &crate::mesh::Mesh, count: usize, random: &mut Random) -> Vec<Spot> {
        let (each, mut spots) = (self.area() / count as f64, Vec::with_capacity(count));
        let (mut covered, mut next) = (0.0, random.share() * each);
        for (triangle, piece) in self.pieces() {
            for part in convex::fan(piece) {
                covered += convex::area(&part);
                while next < covered && spots.len() < count {
                    spots.push(mesh.spot_in(triangle, random.point_in(part)));
                    next = (spots.len() as f64 + random.share()) * each;
                }
            }
        }
        spots
    }
}
