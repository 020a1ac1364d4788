//! Density clusters, as in Samperi's section 7.2.1: a point with enough neighbours takes them, and they leave
//! the set. Here the densest goes first, and no cluster reaches through a wall.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::nearby::Nearby;
use super::{Ground, Sample, Skeleton};
use crate::InputError;
use crate::geometry::Point;
use crate::mesh::Spot;

const FEWEST_POINTS: u32 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Cluster {
    pub spot: Spot,
    pub points: u32,
    pub seconds: f64,
}

/// Those with the most time in them come first.
pub async fn clusters(
    ground: &Ground<'_>,
    trails: &[&[Sample]],
    radius: f64,
    most: usize,
) -> Result<Vec<Cluster>, InputError> {
    let mut skeleton = Skeleton::merged(ground, trails, radius / 4.0).await?;
    skeleton.centre(ground);
    let junctions = &skeleton.junctions;
    let nearby = Nearby::of(ground.mesh, junctions.iter().map(|junction| junction.spot));
    let (mut taken, mut near, mut found) = (vec![false; junctions.len()], Vec::new(), Vec::new());
    // A neighbourhood only ever loses time, so an old figure is an upper bound.
    let mut queue: BinaryHeap<_> = (0..junctions.len()).map(|i| (u64::MAX, Reverse(i))).collect();
    while let Some((bound, Reverse(i))) = queue.pop().filter(|_| found.len() < most) {
        if taken[i] {
            continue;
        }
        let spot = junctions[i].spot;
        nearby.within(spot, radius, &mut near);
        near.retain(|&(_, other)| !taken[other as usize] && ground.clear(spot, skeleton.spot(other)));
        let members = near.iter().map(|&(_, other)| &junctions[other as usize]);
        let (points, seconds) =
            members.clone().fold((0, 0.0), |sum, own| (sum.0 + own.points, sum.1 + own.seconds));
        if points >= FEWEST_POINTS && seconds.to_bits() < bound {
            queue.push((seconds.to_bits(), Reverse(i)));
        } else if points >= FEWEST_POINTS && seconds > 0.0 {
            let pull =
                members.fold(Point::default(), |sum, own| sum + (own.spot.point - spot.point) * own.seconds);
            let spot = ground.reach(spot, spot.point + pull * seconds.recip()).unwrap_or(spot);
            near.iter().for_each(|&(_, other)| taken[other as usize] = true);
            found.push(Cluster { spot, points, seconds });
        }
        ground.breathe().await;
    }
    Ok(found)
}
