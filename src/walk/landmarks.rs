//! Lower bounds on walking distance from the triangle inequality: the ALT method of Goldberg and
//! Harrelson (2005), on the corner graph without its links.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::{Graph, Leg, NodeId};

/// As many as fill one cache line.
const COUNT: usize = 16;

/// One corner's distance from each landmark, or NaN. In diagonals of the level.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Distances([f32; COUNT]);

#[derive(Debug)]
pub struct Landmarks {
    distances: Vec<Distances>,
    unit: f64,
    /// Covers the rounding to `f32`, so that a bound is never too high.
    slack: f32,
}

/// The range of distances from each landmark at which a target can lie.
pub(super) struct Bearings {
    nearest: [f32; COUNT],
    farthest: [f32; COUNT],
}

impl Landmarks {
    /// Each landmark is the corner farthest from the earlier ones, in each component of the mesh.
    pub fn new(graph: &Graph) -> Self {
        let unit = graph.mesh().bounds().diagonal();
        let mut distances = vec![Distances([f32::NAN; COUNT]); graph.corners().len()];
        let busiest = best_of_each_component(graph, |corner| graph.legs_of(corner).len() as f64);
        let mut apart = spread(graph, &busiest);
        let mut longest = 0f32;
        for landmark in 0..COUNT {
            let picks = best_of_each_component(graph, |corner| {
                Some(apart[corner.index()]).filter(|d| d.is_finite()).unwrap_or(-1.0)
            });
            for (corner, distance) in
                spread(graph, &picks).into_iter().enumerate().filter(|(_, d)| d.is_finite())
            {
                distances[corner].0[landmark] = (distance / unit) as f32;
                longest = longest.max(distances[corner].0[landmark]);
                apart[corner] = if landmark == 0 { distance } else { apart[corner].min(distance) };
            }
        }
        Self { distances, unit, slack: 4.0 * f32::EPSILON * (longest + 1.0) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
    }

    /// For the target whose legs these are.
    pub(super) fn bearings(&self, legs: &[Leg]) -> Bearings {
        let mut bearings = Bearings { nearest: [f32::INFINITY; COUNT], farthest: [f32::NEG_INFINITY; COUNT] };
        for leg in legs {
            let Some(Distances(distances)) = self.distances.get(leg.to.index()) else { continue };
            let length = (leg.length / self.unit) as f32;
            for (i, distance) in distances.iter().enumerate() {
                bearings.nearest[i] = -greater(-(distance + length), -bearings.nearest[i]);
                bearings.farthest[i] = greater(distance - length, bearings.farthest[i]);
            }
        }
        bearings
    }

    /// At most the distance from a node to the target, by way of one of the target's legs.
    #[inline]
    pub(super) fn bound(&self, node: NodeId, bearings: &Bearings) -> f64 {
        let Some(Distances(distances)) = self.distances.get(node.index()) else { return 0.0 };
        let mut bounds = [0f32; 4];
        for (i, distance) in distances.iter().enumerate() {
            let bound = greater(bearings.nearest[i] - distance, distance - bearings.farthest[i]);
            bounds[i % 4] = greater(bound, bounds[i % 4]);
        }
        f64::from(greater(greater(bounds[0], bounds[1]), greater(bounds[2], bounds[3])) - self.slack)
            * self.unit
    }
}

/// Gives `fallback` if `value` is NaN. Unlike `f32::max`, this is a single vector instruction.
#[inline]
fn greater(value: f32, fallback: f32) -> f32 {
    if value > fallback { value } else { fallback }
}

fn best_of_each_component(graph: &Graph, score: impl Fn(NodeId) -> f64) -> Vec<NodeId> {
    let mut best: Vec<Option<NodeId>> = vec![None; graph.mesh().component_areas().len()];
    for corner in graph.corners() {
        let best = &mut best[graph.mesh().component(graph.spot(corner).triangle)];
        if best.is_none_or(|best| score(corner) > score(best)) {
            *best = Some(corner);
        }
    }
    best.into_iter().flatten().collect()
}

/// Dijkstra over all legs, not just taut ones: the bounds need the triangle inequality on each.
fn spread(graph: &Graph, starts: &[NodeId]) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; graph.corners().len()];
    let mut queue: BinaryHeap<_> = starts.iter().map(|&start| Reverse((0u64, start))).collect();
    starts.iter().for_each(|start| distances[start.index()] = 0.0);
    while let Some(Reverse((bits, corner))) = queue.pop() {
        let here = distances[corner.index()];
        if bits != here.to_bits() {
            continue;
        }
        for leg in graph.legs_of(corner) {
            if let Some(known) = distances.get_mut(leg.to.index()).filter(|known| here + leg.length < **known)
            {
                *known = here + leg.length;
                queue.push(Reverse((known.to_bits(), leg.to)));
            }
        }
    }
    distances
}
