//! The least-exposed route, by the paper's time-dependent penalty (section 9.2).
//!
//! A step from i to j at time t costs its length, plus caution × length × (V(i, t) + V(j, t')), where V is
//! the share of the floor that the enemy can have reached by then which sees the point. The search is
//! Dijkstra's over surface samples, corners and the shortest route's own points, so what it finds never
//! costs more than that route. Exposure is sampled, and nobody waits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::Serialize;

use super::arena::{Arena, Footing};
use crate::InputError;
use crate::field::Tiling;
use crate::geometry::{Point3, ranked};
use crate::mesh::{Expansion, Spot};
use crate::scene::Position;
use crate::sight::{Lens, Sightings};

const SAMPLES: usize = 5000;
/// With heights, each two samples may take a ray.
const SAMPLES_FOR_RAYS: usize = 1500;
/// A step leads to any node in sight within this many spacings, which gives twenty directions.
const STRIDE: f64 = 2.3;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ExposedRoute {
    pub route: Vec<Position>,
    /// Links count for their time at walking pace.
    pub length: f64,
    pub seconds: f64,
    /// For how long some place that the enemy can have reached sees the walker.
    pub seconds_in_sight: f64,
    /// The same, with each moment weighted by the share of those places that do.
    pub exposure: f64,
}

/// One point of a route.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub spot: Spot,
    /// From the waypoint before.
    pub step: f64,
    pub by_link: bool,
}

/// What the enemy can see, and from when.
pub struct Watch {
    spacing: f64,
    samples: Vec<Spot>,
    /// The places that the enemy can reach, soonest first, with the distance to each and its weight.
    posts: Sightings,
    reached: Vec<(f64, f64)>,
    /// The weight of each post and those before it.
    totals: Vec<f64>,
    seen: Vec<u32>,
    /// With heights, the eye at each post.
    eyes: Vec<Point3>,
}

impl Watch {
    pub fn new(arena: &Arena, enemy: &Footing) -> Result<Self, InputError> {
        let (walk, sight) = (&arena.surfaces.walk, &arena.surfaces.sight);
        let (tiling, flood) = (
            Tiling::new(
                walk,
                Tiling::spacing_for(walk, arena.sampled.map_or(SAMPLES, |_| SAMPLES_FOR_RAYS)),
            )?,
            arena.flood(enemy, &[])?,
        );
        let spawns = enemy.corners(walk).into_iter().map(|spot| (spot, tiling.spacing().powi(2)));
        let places = tiling.spots.iter().copied().zip(tiling.weights.iter().copied()).chain(spawns);
        let places: Vec<_> = places
            .filter_map(|(spot, weight)| Some((sight.carry(spot, walk)?, flood.distance(spot)?, weight)))
            .collect();
        let (mut posts, mut reached, mut totals) = (Sightings::new(sight), Vec::new(), Vec::new());
        for index in ranked(&places.iter().map(|place| place.1).collect::<Vec<_>>()) {
            let (spot, distance, weight) = places[index];
            posts.add(sight, spot);
            reached.push((distance, weight));
            totals.push(totals.last().unwrap_or(&0.0) + weight);
        }
        let eyes = arena
            .optics()
            .iter()
            .flat_map(|optics| posts.spots().iter().map(|&spot| optics.eye(spot)))
            .collect();
        Ok(Self {
            eyes,
            spacing: tiling.spacing(),
            samples: tiling.spots,
            posts,
            reached,
            totals,
            seen: Vec::new(),
        })
    }

    /// The posts that see a spot of the walk mesh, soonest first, each with the weight of those so far.
    fn watchers(&mut self, arena: &Arena, spot: Spot) -> Vec<(u32, f32)> {
        let sight = &arena.surfaces.sight;
        let Some(eye) = sight.carry(spot, &arena.surfaces.walk) else { return Vec::new() };
        if let Some(optics) = arena.optics() {
            let target = optics.target(eye);
            self.seen = (0..)
                .zip(&self.eyes)
                .filter(|post| optics.sees(*post.1, target))
                .map(|post| post.0)
                .collect();
        } else {
            self.posts.seen_from(sight, eye, &Lens::default(), &mut self.seen);
        }
        self.seen.sort_unstable();
        let mut total = 0.0;
        let each = self.seen.iter().map(|&post| {
            total += self.reached[post as usize].1;
            (post, (total / self.totals[self.totals.len() - 1]) as f32)
        });
        each.collect()
    }

    /// The paper's V.
    fn share(&self, watchers: &[(u32, f32)], walked: f64) -> f64 {
        let manned = self.reached.partition_point(|post| post.0 <= walked);
        let Some(last) = watchers.partition_point(|watcher| (watcher.0 as usize) < manned).checked_sub(1)
        else {
            return 0.0;
        };
        (f64::from(watchers[last].1) * self.totals[self.totals.len() - 1] / self.totals[manned - 1]).min(1.0)
    }

    /// The route with a point at least every spacing.
    pub fn divided(&self, arena: &Arena, route: &[Waypoint]) -> Vec<Waypoint> {
        let (mut expansion, mut points) = (Expansion::default(), route[..1].to_vec());
        for (from, to) in route.iter().zip(&route[1..]) {
            let (parts, mut done) = (if to.by_link { 1.0 } else { (to.step / self.spacing).ceil() }, 0.0);
            for share in (1..parts as usize).map(|part| part as f64 / parts) {
                if let Some(spot) = arena.graph.mesh().spot_between(&mut expansion, from.spot, to.spot, share)
                {
                    points.push(Waypoint {
                        spot,
                        step: to.step * (share - std::mem::replace(&mut done, share)),
                        by_link: false,
                    });
                }
            }
            points.push(Waypoint { step: to.step * (1.0 - done), ..*to });
        }
        points
    }

    /// Adds a divided route to one that has been walked so far.
    pub fn follow(&mut self, arena: &Arena, route: &[Waypoint], so_far: &mut ExposedRoute) {
        let mut last = 0.0;
        for (index, point) in route.iter().enumerate() {
            let (watchers, seconds) = (self.watchers(arena, point.spot), arena.seconds(point.step));
            so_far.length += point.step;
            let now = self.share(&watchers, so_far.length);
            so_far.exposure += seconds * (last + now) / 2.0;
            so_far.seconds_in_sight += seconds * (f64::from(last > 0.0) + f64::from(now > 0.0)) / 2.0;
            so_far.route.extend(
                Some(arena.graph.mesh().position_of(point.spot))
                    .filter(|_| index > 0 || so_far.route.is_empty()),
            );
            last = now;
        }
        so_far.seconds = arena.seconds(so_far.length);
    }

    /// Between the ends of a divided shortest route, for a walker who has already come this far.
    pub fn safest(
        &mut self,
        arena: &Arena,
        shortest: &[Waypoint],
        walked: f64,
        caution: f64,
    ) -> Vec<Waypoint> {
        let (graph, walk) = (arena.graph, arena.graph.mesh());
        let mut nodes = Sightings::new(walk);
        let ends = graph
            .jumps()
            .iter()
            .flat_map(|jump| [jump.from, jump.to])
            .chain(graph.corners())
            .map(|node| graph.spot(node));
        shortest
            .iter()
            .map(|point| point.spot)
            .chain(ends)
            .chain(self.samples.iter().copied())
            .for_each(|spot| _ = nodes.add(walk, spot));
        let spots = nodes.spots().to_vec();
        let mut watchers: Vec<Option<Vec<_>>> = vec![None; spots.len()];
        // For each node: its cost, the distance walked to it, the node before, and whether by a link.
        let mut labels = vec![(f64::INFINITY, walked, 0, false); spots.len()];
        labels[0].0 = 0.0;
        let (mut queue, mut near) = (BinaryHeap::from([Reverse((0u64, 0))]), Vec::new());
        let (goal, stride) =
            (shortest.len() - 1, Lens { range: Some(STRIDE * self.spacing), ..Lens::default() });
        while let Some(Reverse((bits, node))) = queue.pop().filter(|entry| entry.0.1 != goal) {
            let (cost, so_far, ..) = labels[node];
            if bits != cost.to_bits() {
                continue;
            }
            nodes.seen_from(walk, spots[node], &stride, &mut near);
            let on_foot = near.iter().map(|&next| {
                (next as usize, walk.length_along(spots[node], spots[next as usize].point), false)
            });
            let onward = shortest.get(node + 1).map(|next| (node + 1, next.step, next.by_link));
            let link = node
                .checked_sub(shortest.len())
                .filter(|end| end % 2 == 0)
                .and_then(|end| graph.jumps().get(end / 2));
            let mut share = |node: usize, walked: f64| {
                let known = watchers[node].take().unwrap_or_else(|| self.watchers(arena, spots[node]));
                self.share(watchers[node].insert(known), walked)
            };
            let here = share(node, so_far);
            for (next, step, by_link) in
                on_foot.chain(onward).chain(link.map(|link| (node + 1, link.cost, true)))
            {
                if cost + step < labels[next].0 {
                    let total = cost + step * (1.0 + caution * (here + share(next, so_far + step)));
                    if total < labels[next].0 {
                        labels[next] = (total, so_far + step, node, by_link);
                        queue.push(Reverse((total.to_bits(), next)));
                    }
                }
            }
        }
        let back = std::iter::successors(Some(goal), |&node| (node > 0).then_some(labels[node].2));
        let point = |node: usize| Waypoint {
            spot: spots[node],
            step: labels[node].1 - labels[labels[node].2].1,
            by_link: labels[node].3,
        };
        let mut route: Vec<_> = back.map(point).collect();
        route.reverse();
        route
    }
}

impl ExposedRoute {
    /// What the search makes least, in seconds.
    pub fn cost(&self, caution: f64) -> f64 {
        self.seconds + 2.0 * caution * self.exposure
    }
}
