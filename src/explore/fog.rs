//! When each piece of floor is first seen by walkers who never stop looking.

use std::collections::HashSet;

use super::{Goal, Tour, Viewpoint};
use crate::geometry::{Point, orient, ranked};
use crate::mesh::{Expansion, Mesh, Spot, Surfaces};
use crate::meter::Meter;
use crate::scene::Place;
use crate::sight::{Lens, Sightings};

/// The walker looks this often along the level's diagonal, and at every viewpoint.
const LOOKS_A_DIAGONAL: f64 = 400.0;
/// Each look in the open leaves a crescent of many triangles, so it looks no oftener than this in its range.
const LOOKS_A_RANGE: f64 = 8.0;
/// Very long tours take longer strides, so as to look about this often in all.
const MOST_LOOKS: f64 = 20_000.0;

/// One look on the way.
#[derive(Clone, Copy, Debug)]
pub struct Glance {
    /// On the sight mesh.
    pub eye: Spot,
    pub lens: Lens,
    pub distance: f64,
}

/// The looks of walkers who set out together, earliest first. They are sampled along the legs, so
/// they run a little ahead of the tours' own curves.
pub async fn glances(surfaces: &Surfaces, goal: &Goal, tours: &[Tour], meter: &Meter) -> Vec<Glance> {
    let Surfaces { sight, walk, .. } = surfaces;
    let (diagonal, length) =
        (sight.bounds().diagonal(), tours.iter().map(|tour| tour.last().distance).sum::<f64>());
    let in_range = goal.lens.range.map_or(0.0, |range| (range / LOOKS_A_RANGE).min(diagonal / 100.0));
    let stride = (diagonal / LOOKS_A_DIAGONAL).max(length / MOST_LOOKS).max(in_range);
    let mut glances = Vec::new();
    for tour in tours {
        let mut walked = HashSet::new();
        for (index, side) in sides(walk, tour).into_iter().enumerate() {
            let (from, to) = (tour.viewpoints[index.saturating_sub(1)], tour.viewpoints[index]);
            let again = !walked.insert([from.spot.point.key(), to.spot.point.key()]);
            let (length, lens) = (to.distance - from.distance, goal.facing(goal.heading(from.spot, to.spot)));
            let looks = if to.by_link || again { 1.0 } else { (length / stride).ceil() };
            glances.extend((1..looks as usize).filter_map(|look| {
                let share = look as f64 / looks;
                let at = from.spot.point.towards(to.spot.point, share);
                let eye = sight.locate(Place {
                    at,
                    floor: walk.floor(to.spot.triangle),
                    side: Some(side),
                    z: None,
                })?;
                Some(Glance { eye, lens, distance: from.distance + length * share })
            }));
            let lens = goal.facing(to.heading);
            glances.extend(sight.carry(to.spot, walk).map(|eye| Glance { eye, lens, distance: to.distance }));
            meter.spend(2000 + 200 * looks as u64).await;
        }
    }
    ranked(&glances.iter().map(|glance| glance.distance).collect::<Vec<_>>())
        .into_iter()
        .map(|i| glances[i])
        .collect()
}

/// The distance at which each place is first seen. `None` if it never is, or is off the floor.
pub async fn first_seen(
    sight: &Mesh,
    glances: &[Glance],
    places: &[Place],
    meter: &Meter,
) -> Vec<Option<f64>> {
    let (mut sightings, mut seen) = (Sightings::new(sight), Vec::new());
    let numbers: Vec<_> =
        places.iter().map(|&place| Some(sightings.add(sight, sight.locate(place)?))).collect();
    let mut first = vec![None; places.len()];
    for glance in glances.iter().filter(|_| !places.is_empty()) {
        let work = sightings.seen_from(sight, glance.eye, &glance.lens, &mut seen);
        seen.iter().for_each(|&number| _ = first[number as usize].get_or_insert(glance.distance));
        meter.spend(work).await;
    }
    numbers.into_iter().map(|number| first[number? as usize]).collect()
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
            z: None,
        };
        let clear = walk
            .locate(place)
            .is_some_and(|middle| [from, to].iter().all(|&end| expansion.sees(walk, middle, end)));
        if clear { outside } else { -outside }
    };
    (0..points.len()).map(side).collect()
}
