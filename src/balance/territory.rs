//! How much of the floor each team takes, and how fast.

use serde::Serialize;

use crate::geometry::convex;
use crate::mesh::{Mesh, Spot};
use crate::walk::DistanceField;

/// About this many samples are spread over the floor, by area. Each triangle gets at least one.
const SAMPLES: f64 = 20_000.0;
const CURVE_STEPS: usize = 200;

/// Shares are of the walkable floor. Those of teams are sampled; `unreached` is exact.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Territory {
    /// For each team, the share that it reaches first. A tie is split.
    pub first: Vec<f64>,
    /// The share that no team can reach.
    pub unreached: f64,
    /// The longest walk of any team to a sample or a vertex.
    pub farthest: f64,
    /// For each team, the share that it has reached at even steps from 0 to `farthest`.
    pub reached: Vec<Vec<f64>>,
    /// The same, counting only what it reaches first.
    pub held: Vec<Vec<f64>>,
}

impl Territory {
    pub fn new(mesh: &Mesh, floods: &[DistanceField]) -> Self {
        let total = mesh.area();
        let (mut unreached, mut farthest) = (0.0, 0f64);
        // For each team: distance, weight, and the part of that weight that it holds.
        let mut samples = vec![Vec::new(); floods.len()];
        let mut distances = Vec::new();
        for triangle in mesh.triangles() {
            let (corners, share) = (mesh.corners(triangle), mesh.triangle_area(triangle) / total);
            if floods.iter().all(|flood| flood.windows(triangle).is_empty()) {
                unreached += share;
                continue;
            }
            let at_corners = corners.iter().flat_map(|&point| {
                floods.iter().filter_map(move |flood| flood.distance(Spot { point, triangle }))
            });
            farthest = at_corners.fold(farthest, f64::max);
            let cuts = (share * SAMPLES).sqrt().ceil().max(1.0) as usize;
            let weight = share / (cuts * cuts) as f64;
            for point in convex::even_points(corners, cuts) {
                let spot = mesh.spot_in(triangle, point);
                distances.clear();
                distances.extend(floods.iter().map(|flood| flood.distance(spot).unwrap_or(f64::INFINITY)));
                let tie = distances.iter().fold(f64::INFINITY, |a, &b| a.min(b)) + mesh.tolerance();
                let winners = distances.iter().filter(|&&distance| distance <= tie).count() as f64;
                for (team, &distance) in distances.iter().enumerate().filter(|(_, d)| d.is_finite()) {
                    samples[team].push((
                        distance,
                        weight,
                        if distance <= tie { weight / winners } else { 0.0 },
                    ));
                    farthest = farthest.max(distance);
                }
            }
        }
        let curves = |weight: fn(&(f64, f64, f64)) -> f64| -> Vec<Vec<f64>> {
            let curve = |samples: &Vec<(f64, f64, f64)>| {
                let mut curve = vec![0.0; CURVE_STEPS + 1];
                for sample in samples {
                    curve[((sample.0 / farthest * CURVE_STEPS as f64).ceil() as usize).min(CURVE_STEPS)] +=
                        weight(sample);
                }
                (1..=CURVE_STEPS).for_each(|step| curve[step] += curve[step - 1]);
                curve
            };
            samples.iter().map(curve).collect()
        };
        let (reached, held) = (curves(|sample| sample.1), curves(|sample| sample.2));
        Self {
            first: held.iter().map(|curve| curve[CURVE_STEPS]).collect(),
            unreached,
            farthest,
            reached,
            held,
        }
    }
}
