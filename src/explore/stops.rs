//! The places that the greedy tours head for.

use super::{Fisk, Goal, Ground, enough_for_share};
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::meter::Meter;
use crate::sight::{Coverage, Lens};

/// The frontier is looked for from about this many places, and from more in an intricate level.
const FRONTIER_PLACES: f64 = 600.0;

/// A place to stand and look from.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// On the walk mesh.
    pub foot: Spot,
    /// On the sight mesh.
    pub eye: Spot,
}

impl Stop {
    pub fn at(surfaces: &Surfaces, foot: Spot) -> Option<Self> {
        Some(Self { foot, eye: surfaces.sight.carry(foot, &surfaces.walk)? })
    }

    /// The stop under a camera of the sight mesh. A body radius makes it step back from the wall.
    pub fn under(surfaces: &Surfaces, eye: Spot) -> Option<Self> {
        let Surfaces { sight, walk, radius, .. } = surfaces;
        let stepped_back = || Self::at(surfaces, walk.nearest(sight.place(eye), 4.0 * radius)?);
        walk.carry(eye, sight).map(|foot| Self { foot, eye }).or_else(stepped_back)
    }
}

/// A stop with unseen floor this near it, in view, is on the frontier.
pub(super) fn frontier_lens(goal: &Goal) -> Lens {
    let near = (goal.floor.mesh().area() / FRONTIER_PLACES)
        .sqrt()
        .max(goal.floor.mesh().bounds().diagonal() / FRONTIER_PLACES);
    Lens { range: Some(goal.lens.range.map_or(near, |range| near.min(range))), ..Lens::default() }
}

/// Stops that have all the ground near them, and see all else that can be seen from it.
pub async fn frontier_stops(ground: &Ground<'_>, goal: &Goal, meter: &Meter) -> Vec<Stop> {
    let mut coverage = goal.floor.clone();
    let mut spots = ground.lookouts(&mut coverage, frontier_lens(goal).range, meter).await;
    spots.extend(ground.lookouts(&mut coverage, goal.lens.range, meter).await);
    spots.into_iter().filter_map(|foot| Stop::at(ground.surfaces, foot)).collect()
}

/// Fisk's cameras. They stand where a walker can, and see all such floor.
pub fn fisk_stops(Surfaces { sight, walk, vantage, radius, .. }: &Surfaces) -> Vec<Stop> {
    let fisk = |mesh: &Mesh| {
        Fisk::new(mesh).cameras.into_iter().map(|vertex| mesh.vertex_spot(vertex)).collect::<Vec<_>>()
    };
    let sure: Vec<_> = fisk(vantage)
        .into_iter()
        .filter_map(|spot| Some(Stop { foot: walk.carry(spot, vantage)?, eye: sight.carry(spot, vantage)? }))
        .collect();
    if *radius == 0.0 {
        return sure;
    }
    // A body radius rounds each corner into many, and so would multiply the cameras. Those of the
    // level as drawn step back from the walls instead, and others fill in what they then miss.
    let stepped_back =
        fisk(sight).into_iter().filter_map(|spot| walk.nearest(sight.place(spot), 4.0 * radius));
    let mut cameras: Vec<_> =
        stepped_back.filter_map(|stop| Some(Stop { foot: stop, eye: sight.carry(stop, walk)? })).collect();
    let mut coverage = Coverage::new(sight);
    cameras.iter().for_each(|camera| _ = coverage.add(camera.eye, &Lens::default()));
    let eyes: Vec<Spot> = sure.iter().map(|camera| camera.eye).collect();
    cameras.extend(enough_for_share(&mut coverage, &eyes, 1.0).into_iter().map(|index| sure[index]));
    // A part of the floor may be seen whole from another, and must still have a camera to start from.
    let mut served = vec![false; walk.component_areas().len()];
    cameras.iter().for_each(|camera| served[walk.component(camera.foot.triangle)] = true);
    cameras.extend(sure.iter().filter(|camera| !served[walk.component(camera.foot.triangle)]));
    cameras
}
