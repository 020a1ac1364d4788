//! Which samples of the floor an eye sees, in a level with heights.

use std::sync::Arc;

use super::{Lens, Optics};
use crate::geometry::Point3;
use crate::mesh::Spot;

/// Sets of samples are lists of their numbers, in order.
#[derive(Debug)]
pub struct Panorama {
    pub optics: Arc<Optics>,
    targets: Vec<Point3>,
    weights: Vec<f64>,
}

impl Panorama {
    pub fn new(optics: &Arc<Optics>, spots: &[Spot], weights: &[f64]) -> Self {
        let targets = spots.iter().map(|&spot| optics.target(spot)).collect();
        Self { optics: optics.clone(), targets, weights: weights.into() }
    }

    pub fn all(&self) -> Vec<u32> {
        (0..self.targets.len() as u32).collect()
    }

    pub fn target(&self, sample: u32) -> Point3 {
        self.targets[sample as usize]
    }

    pub fn area<'a>(&self, samples: impl IntoIterator<Item = &'a u32>) -> f64 {
        samples.into_iter().fold(0.0, |sum, &sample| sum + self.weights[sample as usize])
    }

    pub fn seen(&self, eye: Spot, lens: &Lens, among: &[u32]) -> Vec<u32> {
        self.take(eye, lens, &mut among.to_vec())
    }

    /// Moves what is seen out of a set.
    pub fn take(&self, eye: Spot, lens: &Lens, unseen: &mut Vec<u32>) -> Vec<u32> {
        let sees = self.optics.through(eye, lens);
        unseen.extract_if(.., |&mut sample| sees(self.target(sample))).collect()
    }
}
