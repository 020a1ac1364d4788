//! Cameras and tours in a level with heights.

use std::rc::Rc;

use super::TourRequest;
use super::cameras::{CamerasRequest, CamerasResponse, respond};
use super::limits::{Leftovers, Limits, missing};
use crate::InputError;
use crate::api::Engine;
use crate::api::heights::Sampled;
use crate::api::job::Live;
use crate::balance::{Extent, Site};
use crate::error::refuse;
use crate::explore::Mount;
use crate::explore::sampled::{Post, Ramble, Search, Walked};
use crate::field::along_wall;
use crate::mesh::{EdgeFlags, Spot};
use crate::scene::{Fill, Lens, Shape};
use crate::walk::DistanceField;

/// The walker looks round every this many spacings of the samples.
const STRIDE: f64 = 3.0;

/// Where a walker must go to see the samples, and those that it cannot see. They follow from the limits,
/// and from the places that it can reach.
#[derive(Clone, Debug)]
pub struct Stops {
    limits: Limits,
    places: Vec<Spot>,
    posts: Vec<Post>,
    hidden: Vec<u32>,
}

/// The samples to see.
pub(super) fn wanted(engine: &Engine, sampled: &Sampled, limits: &Limits) -> Result<Vec<u32>, InputError> {
    let (sight, mut wanted) = (&engine.surfaces().sight, sampled.panorama.all());
    if !limits.areas.is_empty() {
        let zones = limits.areas.iter().filter_map(|area| {
            let shape = Shape {
                floor: area.floor,
                fill: Fill::NonZero,
                rings: vec![area.points.clone()],
                ..Shape::default()
            };
            let Extent::Floor(zone) = Site::under("", vec![shape], area.z, sight).ok()?.extent else {
                return None;
            };
            Some(zone)
        });
        let zones: Vec<_> = zones.collect();
        wanted.retain(|&sample| {
            zones.iter().any(|zone| zone.contains(sight, sampled.tiling.spots[sample as usize]))
        });
    }
    if wanted.is_empty() {
        refuse!("the chosen areas hold no sample of the floor");
    }
    Ok(wanted)
}

fn leftovers(sampled: &Sampled, unseen: &[u32], hidden: &[u32]) -> Leftovers {
    let in_sight: Vec<u32> =
        unseen.iter().copied().filter(|sample| hidden.binary_search(sample).is_err()).collect();
    Leftovers { hidden: sampled.triangles(hidden), unseen: sampled.triangles(&in_sight) }
}

pub(super) async fn cameras(
    engine: Engine,
    request: CamerasRequest,
    pinned: Vec<Mount>,
    live: Rc<Live>,
) -> Result<CamerasResponse, InputError> {
    let (sampled, mesh, limits) =
        (engine.sampled()?.expect("it has heights"), &engine.surfaces().sight, &request.limits);
    let (panorama, mut unseen) = (&sampled.panorama, wanted(&engine, sampled, limits)?);
    let (whole, share) = (panorama.area(&unseen), limits.coverage.unwrap_or(1.0));
    pinned.iter().for_each(|mount| drop(panorama.take(mount.spot, &mount.lens, &mut unseen)));
    let walls = mesh.edges().filter(|&edge| mesh.is_wall(edge) && mesh.flags(edge) == EdgeFlags::SOLID);
    let places = match request.walls_only {
        true => walls.flat_map(|wall| along_wall(mesh, wall, sampled.tiling.spacing())).collect(),
        false => sampled.tiling.spots.clone(),
    };
    let lens = Lens { range: limits.range, fov: limits.fov, heading: None };
    let search =
        Search { panorama, places, lens, effort: limits.effort(), seed: limits.seed(), meter: &live.meter };
    let most = request.count.map_or(usize::MAX, |count| count - pinned.len());
    let (posts, hidden) = search.cover(&unseen, (1.0 - share) * whole, most).await;
    posts.iter().for_each(|post| unseen.retain(|sample| post.seen.binary_search(sample).is_err()));
    let mounts: Vec<Mount> = pinned.into_iter().chain(posts.iter().map(|post| post.mount)).collect();
    let (seen, out_of_sight) = (1.0 - panorama.area(&unseen) / whole, panorama.area(&hidden) / whole);
    let short = format!("no {} cameras were found that see more", mounts.len());
    Ok(CamerasResponse {
        hidden: out_of_sight,
        missing: missing(share, seen, out_of_sight, "out of sight of every place tried", &short),
        leftovers: request.leftovers.then(|| leftovers(sampled, &unseen, &hidden)),
        ..respond(mesh, &mounts, seen)
    })
}

/// The walk, what it leaves unseen, and the share of the floor that is out of sight of all within reach.
pub(super) async fn tour(
    engine: &Engine,
    sampled: &Sampled,
    start: Spot,
    &TourRequest { strategy, returning, ref limits, .. }: &TourRequest,
    live: &Live,
) -> Result<(Walked, Leftovers, f64), InputError> {
    let (surfaces, graph) = (engine.surfaces(), engine.landmarks()?);
    let (panorama, wanted, walk) = (&sampled.panorama, wanted(engine, sampled, limits)?, &surfaces.walk);
    let flood = DistanceField::new(graph.0, &[start])?;
    // A part of the floor leads back to the start's if one of its links leads to a part that does.
    let mut leads_back: Vec<bool> = (0..walk.component_areas().len())
        .map(|part| !returning || part == walk.component(start.triangle))
        .collect();
    let links =
        || surfaces.links.iter().map(|link| [link.from, link.to].map(|end| walk.component(end.triangle)));
    while let Some([from, _]) = links().find(|&[from, to]| leads_back[to] && !leads_back[from]) {
        leads_back[from] = true;
    }
    let is_fit = |&spot: &Spot| {
        let foot = walk.carry(spot, &surfaces.sight);
        foot.is_some_and(|foot| {
            leads_back[walk.component(foot.triangle)] && !flood.windows(foot.triangle).is_empty()
        })
    };
    let places: Vec<Spot> = sampled.tiling.spots.iter().copied().filter(is_fit).collect();
    let (meter, kept) = (&live.meter, || sampled.stops.lock().expect("no request panics"));
    let known = kept().iter().find(|stops| stops.limits == *limits && stops.places == places).cloned();
    let Stops { posts, mut hidden, .. } = match known {
        Some(stops) => stops,
        None => {
            let lens = Lens { range: limits.range, ..Lens::default() };
            let search = Search {
                panorama,
                places: places.clone(),
                lens,
                effort: limits.effort(),
                seed: limits.seed(),
                meter,
            };
            let (posts, hidden) = search.cover(&wanted, 0.0, usize::MAX).await;
            let stops = Stops { limits: limits.clone(), places, posts, hidden };
            kept().truncate(2);
            kept().insert(0, stops.clone());
            stops
        }
    };
    let (share, stride) = (limits.coverage.unwrap_or(1.0), STRIDE * sampled.tiling.spacing());
    let ramble =
        Ramble { surfaces, graph, panorama, wanted: &wanted, share, range: limits.range, stride, meter };
    let walked = ramble.tour(start, &posts, strategy, returning).await?;
    let (mut unseen, seen) = (wanted.clone(), sampled.by_sample(&walked.seen));
    for samples in [&mut unseen, &mut hidden] {
        samples.retain(|&sample| seen[sample as usize].is_none());
    }
    Ok((walked, leftovers(sampled, &unseen, &hidden), panorama.area(&hidden) / panorama.area(&wanted)))
}
