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
        let (mut skeleton, mut nearby, mut found) = (Self::default(), Nearby::new(ground.mesh), Vec::new());
        // The last sample's spot and time, and its junction, which has a clear walk to it.
        let mut last: Option<(Spot, f64, u32)> = None;
        for chunk in trails.iter().flat_map(|trail| trail.chunks(1024)) {
            for (sample, spot) in chunk.iter().filter_map(|sample| Some((sample, sample.standing()?))) {
                let before = last.filter(|_| sample.step == Step::Walked);
                let stays = before.map(|before| before.2).filter(|&own| {
                    let off = skeleton.spot(own).point - spot.point;
                    off.dot(off) <= distance * distance && ground.clear(spot, skeleton.spot(own))
                });
                let own = stays.unwrap_or_else(|| {
                    let follows = |skeleton: &Self, junction: Option<u32>, to: Spot| {
                        before.is_none_or(|(.., from)| {
                            junction
                                .is_some_and(|junction| skeleton.edges.contains_key(&pair(from, junction)))
                                || ground.clear(skeleton.spot(from), to)
                        })
                    };
                    let mut known =
                        |skeleton: &Self, nearby: &Nearby, at: Spot, also: &dyn Fn(u32, Spot) -> bool| {
                            nearby.ranked_within(at, distance, &mut found);
                            let mut near = found.iter().map(|&(_, id)| (id, skeleton.spot(id)));
                            near.find(|&(id, there)| ground.clear(at, there) && also(id, there))
                                .map(|found| found.0)
                        };
                    let joined =
                        known(&skeleton, &nearby, spot, &|id, there| follows(&skeleton, Some(id), there));
                    let mut from = before.map(|before| before.2);
                    // Round a corner, the trail goes by a junction that sees both the last one and this point.
                    if let Some((bend, _, old)) =
                        before.filter(|_| joined.is_none() && !follows(&skeleton, None, spot))
                    {
                        let serves =
                            |id, there| follows(&skeleton, Some(id), there) && ground.clear(there, spot);
                        let by = known(&skeleton, &nearby, bend, &serves).unwrap_or_else(|| {
                            nearby.insert(bend, skeleton.junctions.len() as u32);
                            skeleton.add(bend)
                        });
                        skeleton.pass(old, by);
                        from = Some(by);
                        if skeleton.spot(by).point.distance(spot.point) <= distance {
                            return by;
                        }
                    }
                    let own = joined.unwrap_or_else(|| {
                        nearby.insert(spot, skeleton.junctions.len() as u32);
                        skeleton.add(spot)
                    });
                    skeleton.pass(from.unwrap_or(own), own);
                    own
                });
                let junction = &mut skeleton.junctions[own as usize];
                junction.points += 1;
                junction.seconds += before.map_or(0.0, |before| sample.time - before.1);
                junction.drift = junction.drift + (spot.point - junction.spot.point);
                last = Some((spot, sample.time, own));
            }
            if skeleton.junctions.len() > MOST_JUNCTIONS {
                refuse!(
                    "the merged trails have over {MOST_JUNCTIONS} points. Merge them at a greater distance"
                );
            }
            ground.breathe().await;
        }
        Ok(skeleton)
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
