//! Trails as one graph: point for point, or merged as in Samperi's algorithm 12.
//!
//! Hers moves a point onto its nearest neighbour wherever that lies. Here a point joins a junction only if
//! the walk to it, and the walk from the last junction, are clear. So no trail breaks, and no edge meets a wall.

use std::collections::BTreeMap;

use super::nearby::Nearby;
use super::{Ground, Sample, Step};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::mesh::Spot;

const MOST_JUNCTIONS: usize = 1_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Junction {
    pub spot: Spot,
    /// How many samples it stands for, and for how long.
    pub points: u32,
    pub seconds: f64,
    /// The sum of their offsets from it.
    drift: Point,
}

#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    /// In the order of the trails.
    pub junctions: Vec<Junction>,
    /// How often each pair of junctions, the lower first, is walked between.
    pub edges: BTreeMap<[u32; 2], u32>,
}

fn pair(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Skeleton {
    fn add(&mut self, spot: Spot) -> u32 {
        self.junctions.push(Junction { spot, points: 0, seconds: 0.0, drift: Point::default() });
        self.junctions.len() as u32 - 1
    }

    fn pass(&mut self, from: u32, to: u32) {
        if from != to {
            *self.edges.entry(pair(from, to)).or_default() += 1;
        }
    }

    pub fn spot(&self, junction: u32) -> Spot {
        self.junctions[junction as usize].spot
    }

    /// The first so many points that move. It takes no collision check.
    pub fn raw(trails: &[&[Sample]], most: usize) -> Self {
        let (mut skeleton, mut last) = (Self::default(), None);
        for (sample, spot) in
            trails.iter().copied().flatten().filter_map(|sample| Some((sample, sample.standing()?)))
        {
            let before = last.filter(|_| sample.step == Step::Walked);
            if skeleton.junctions.len() == most {
                break;
            } else if before.is_none_or(|before| skeleton.spot(before).point != spot.point) {
                let own = skeleton.add(spot);
                skeleton.pass(before.unwrap_or(own), own);
                last = Some(own);
            }
        }
        skeleton
    }

    pub async fn merged(
        ground: &Ground<'_>,
        trails: &[&[Sample]],
        distance: f64,
    ) -> Result<Self, InputError> {
        let (skeleton, nearby) = (Self::default(), Nearby::new(ground.mesh));
        let mut merger = Merger { ground, distance, skeleton, nearby, near: Vec::new() };
        // The last sample's spot and its junction, between which the walk is clear, and its time.
        let mut last: Option<((Spot, u32), f64)> = None;
        for chunk in trails.iter().flat_map(|trail| trail.chunks(1024)) {
            for (sample, spot) in chunk.iter().filter_map(|sample| Some((sample, sample.standing()?))) {
                let (before, time) = last.filter(|_| sample.step == Step::Walked).unzip();
                let own = merger.junction_for(spot, before);
                let junction = &mut merger.skeleton.junctions[own as usize];
                junction.points += 1;
                junction.seconds += time.map_or(0.0, |time| sample.time - time);
                junction.drift = junction.drift + (spot.point - junction.spot.point);
                last = Some(((spot, own), sample.time));
            }
            if merger.skeleton.junctions.len() > MOST_JUNCTIONS {
                refuse!(
                    "the merged trails have over {MOST_JUNCTIONS} points. Merge them at a greater distance"
                );
            }
            ground.breathe().await;
        }
        Ok(merger.skeleton)
    }

    /// Moves each junction to the middle of its samples, where its edges stay clear. Lines then run in the
    /// middle of the crowd, and not where its first walker went.
    pub fn centre(&mut self, ground: &Ground) {
        let mut others = vec![Vec::new(); self.junctions.len()];
        for &[a, b] in self.edges.keys() {
            others[a as usize].push(b);
            others[b as usize].push(a);
        }
        for (i, others) in others.iter().enumerate() {
            let Junction { spot, points, drift, .. } = self.junctions[i];
            let middle = ground.reach(spot, spot.point + drift * f64::from(points.max(1)).recip());
            if let Some(spot) =
                middle.filter(|&spot| others.iter().all(|&other| ground.clear(spot, self.spot(other))))
            {
                self.junctions[i] = Junction { spot, drift: Point::default(), ..self.junctions[i] };
            }
        }
    }
}

struct Merger<'a> {
    ground: &'a Ground<'a>,
    distance: f64,
    skeleton: Skeleton,
    nearby: Nearby<'a>,
    near: Vec<(f64, u32)>,
}

impl Merger<'_> {
    /// The junction that stands for a spot, with edges to it from that of the spot before.
    #[inline]
    fn junction_for(&mut self, spot: Spot, before: Option<(Spot, u32)>) -> u32 {
        let Some((last, mut from)) = before else {
            return self.known(spot, None, spot).unwrap_or_else(|| self.add(spot));
        };
        let there = self.skeleton.spot(from);
        if there.point.distance(spot.point) <= self.distance && self.ground.clear(spot, there) {
            return from;
        }
        let known = self.known(spot, Some(from), spot);
        if known.is_none() && !self.ground.clear(there, spot) {
            // Round a corner, the trail goes by a junction that sees both the last one and this spot.
            let bend = self.known(last, Some(from), spot).unwrap_or_else(|| self.add(last));
            self.skeleton.pass(std::mem::replace(&mut from, bend), bend);
            if self.skeleton.spot(bend).point.distance(spot.point) <= self.distance {
                return bend;
            }
        }
        let own = known.unwrap_or_else(|| self.add(spot));
        self.skeleton.pass(from, own);
        own
    }

    /// The nearest junction in range of one spot that has a clear walk to another, and from a junction.
    fn known(&mut self, near: Spot, from: Option<u32>, to: Spot) -> Option<u32> {
        self.nearby.ranked_within(near, self.distance, &mut self.near);
        let Self { ground, skeleton, .. } = &*self;
        self.near.iter().map(|found| found.1).find(|&own| {
            let follows = |from| {
                skeleton.edges.contains_key(&pair(from, own))
                    || ground.clear(skeleton.spot(from), skeleton.spot(own))
            };
            ground.clear(to, skeleton.spot(own)) && from.is_none_or(follows)
        })
    }

    fn add(&mut self, spot: Spot) -> u32 {
        let own = self.skeleton.add(spot);
        self.nearby.insert(spot, own);
        own
    }
}
