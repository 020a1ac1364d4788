//! Requests for cameras that see a level.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::limits::{Leftovers, Limits, missing};
use crate::InputError;
use crate::api::job::{Live, Started};
use crate::api::{Engine, Job, Response, Rows};
use crate::error::refuse;
use crate::explore::{
    CameraBrief, Fisk, Goal, MOST_CAMERAS, Mount, Placement, Sites, enough_for_share, place_cameras,
};
use crate::mesh::{Mesh, Spot};
use crate::scene::{Camera, Lens, Place};

/// In degrees. Narrower cameras would be needed by the thousand in a single room.
const NARROWEST: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum CameraMethod {
    Fisk,
    #[default]
    Optimised,
}

/// Fisk's method takes only `coverage` and `areas` of the limits.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CamerasRequest {
    #[cfg_attr(feature = "bindings", ts(as = "Option<CameraMethod>", optional))]
    pub method: CameraMethod,
    #[serde(flatten)]
    pub limits: Limits,
    /// Cameras to keep as they are, each with its own lens.
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Camera>>", optional))]
    pub pinned: Vec<Camera>,
    /// Whether new cameras must be on solid walls.
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub walls_only: bool,
    /// The most cameras, the pinned ones included. If they cannot see the share, they see what they can.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub count: Option<usize>,
    /// Whether to return the steps of Fisk's method too.
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub steps: bool,
    /// Whether to return the floor that is not seen too.
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub leftovers: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CamerasResponse {
    /// The pinned ones come first.
    pub cameras: Rows<2>,
    /// The same cameras, each with its floor, and its side of any thin wall or pinch point.
    pub places: Vec<Place>,
    /// The lens of each, with the heading chosen for it.
    pub lenses: Vec<Lens>,
    /// Measured, not assumed.
    pub coverage: f64,
    /// Proven: no fewer cameras, the pinned ones included, see the share asked for, or all that is not
    /// hidden if that is less. Fisk's method gives none.
    pub lower_bound: Option<usize>,
    /// The share that no place where a camera may stand sees.
    pub hidden: f64,
    /// If the share asked for is not reached, why not.
    pub missing: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub steps: Option<FiskSteps>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub leftovers: Option<Leftovers>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FiskSteps {
    pub cuts: Rows<4>,
    pub diagonals: Rows<4>,
    /// The vertices of each colour. The first gets the cameras. The end of a cut may be in two.
    pub colours: [Rows<2>; 3],
}

pub fn cameras(engine: &Engine, request: &CamerasRequest) -> Started {
    if request.method == CameraMethod::Fisk {
        return Ok(Job::done(Response::Cameras(by_fisk(engine, request)?)));
    }
    let live = Rc::new(Live::default());
    live.meter.stage(1.0);
    if engine.sampled()?.is_some() {
        request.limits.goal_everywhere(engine.surfaces())?;
        let search =
            super::sampled::cameras(engine.clone(), request.clone(), pinned(engine, request)?, live.clone());
        return Ok(Job::live(live, async { search.await.map(Response::Cameras) }));
    }
    let search = optimised(engine.clone(), request.clone(), live.clone())?;
    Ok(Job::live(live, async { Ok(Response::Cameras(search.await)) }))
}

pub(super) fn respond(mesh: &Mesh, mounts: &[Mount], coverage: f64) -> CamerasResponse {
    CamerasResponse {
        cameras: Rows::of(mounts.iter().map(|mount| mesh.bare_position(mount.spot))),
        places: mounts.iter().map(|mount| mesh.place(mount.spot)).collect(),
        lenses: mounts.iter().map(|mount| mount.lens).collect(),
        coverage,
        lower_bound: None,
        hidden: 0.0,
        missing: None,
        steps: None,
        leftovers: None,
    }
}

fn by_fisk(engine: &Engine, request: &CamerasRequest) -> Result<CamerasResponse, InputError> {
    let Goal { mut floor, share, lens } = request.limits.goal(engine.surfaces())?;
    if lens != Lens::default() || request.count.is_some() || request.walls_only || !request.pinned.is_empty()
    {
        refuse!(
            "only optimised cameras take a range, a field of view, a count, walls only or pinned cameras"
        );
    }
    let mesh = &engine.surfaces().sight;
    let fisk = Fisk::new(mesh);
    let corners: Vec<Spot> = fisk.cameras.iter().map(|&vertex| mesh.vertex_spot(vertex)).collect();
    let chosen = if share < 1.0 || !request.limits.areas.is_empty() {
        enough_for_share(&mut floor, &corners, share)
    } else {
        corners.iter().for_each(|&spot| _ = floor.add(spot, &lens));
        (0..corners.len()).collect()
    };
    let mounts: Vec<Mount> = chosen.into_iter().map(|index| Mount { spot: corners[index], lens }).collect();
    let response = respond(mesh, &mounts, floor.share());
    let is_flat = mesh.up().is_none();
    Ok(CamerasResponse {
        steps: request.steps.then(|| steps(mesh, &fisk)),
        leftovers: (request.leftovers && is_flat).then(|| Leftovers::of(floor, &corners, &lens).0),
        ..response
    })
}

pub(super) fn optimised(
    engine: Engine,
    request: CamerasRequest,
    live: Rc<Live>,
) -> Result<impl Future<Output = CamerasResponse>, InputError> {
    let Goal { mut floor, share, lens } = request.limits.goal(engine.surfaces())?;
    let mesh = engine.surfaces().sight.clone();
    let pinned = pinned(&engine, &request)?;
    pinned.iter().for_each(|mount| _ = floor.add(mount.spot, &mount.lens));
    Ok(async move {
        let answer = |found: &Placement| {
            let (count, bound) = (pinned.len() + found.mounts.len(), pinned.len() + found.lower_bound);
            let short = if bound > count {
                format!("that takes at least {bound} cameras, and there are {count}")
            } else if found.mounts.len() == MOST_CAMERAS {
                format!("no more than {MOST_CAMERAS} cameras are placed")
            } else if request.count.is_none() && found.attainable < share {
                "it lies at the rim of their range, where every sliver would take a camera".into()
            } else {
                format!("no {count} cameras were found that see more")
            };
            let hidden = 1.0 - found.attainable;
            CamerasResponse {
                lower_bound: Some(bound),
                hidden,
                missing: missing(share, found.share, hidden, "out of sight of every wall", &short),
                ..respond(&mesh, &[&pinned[..], &found.mounts].concat(), found.share)
            }
        };
        let sites = if request.walls_only { Sites::Walls } else { Sites::Anywhere };
        let brief = CameraBrief {
            goal: floor.clone(),
            lens,
            sites: sites.clone(),
            share,
            most: request.count.map(|count| count - pinned.len()),
            effort: request.limits.effort(),
            seed: request.limits.seed(),
        };
        let found =
            place_cameras(brief, &live.meter, &|found| live.offer(Response::Cameras(answer(found)))).await;
        let mut response = answer(&found);
        if request.leftovers {
            found.mounts.iter().for_each(|mount| _ = floor.add(mount.spot, &mount.lens));
            let eyes = sites.sure(&floor, lens.range, &live.meter).await;
            response.leftovers = Some(Leftovers::of(floor, &eyes, &Lens { fov: None, ..lens }).0);
        }
        response
    })
}

fn steps(mesh: &Mesh, fisk: &Fisk) -> FiskSteps {
    let coloured = |colour| {
        mesh.vertices().filter(move |&v| mesh.fan(v).any(|edge| fisk.colours[edge.index()] == colour))
    };
    FiskSteps {
        cuts: fisk.cuts.iter().map(|&cut| mesh.ends(cut)).collect(),
        diagonals: mesh
            .edges()
            .filter(|&edge| mesh.twin(edge) > Some(edge))
            .map(|edge| mesh.ends(edge))
            .collect(),
        colours: [0, 1, 2].map(|colour| coloured(colour).map(|vertex| mesh.point(vertex)).collect()),
    }
}

/// The pinned cameras of a search, once its request has been checked.
fn pinned(engine: &Engine, request: &CamerasRequest) -> Result<Vec<Mount>, InputError> {
    let mesh = &engine.surfaces().sight;
    let mut pinned = Vec::new();
    for (number, camera) in (1..).zip(&request.pinned) {
        camera.lens.validate()?;
        let Some(spot) = mesh.locate(camera.place) else {
            refuse!("pinned camera {number}, {}, is off the floor", camera.place.at);
        };
        pinned.push(Mount { spot, lens: camera.lens });
    }
    if let Some(count) = request.count.filter(|&count| count < pinned.len().max(1)) {
        refuse!(
            "the count must be at least 1, and take in the {} pinned camera(s), so not {count}",
            pinned.len()
        );
    }
    if let Some(fov) = request.limits.fov.filter(|&fov| fov < NARROWEST) {
        refuse!("optimised cameras need a field of view of at least {NARROWEST} degrees, not {fov}");
    }
    if request.steps {
        refuse!("only Fisk's method has steps to show");
    }
    Ok(pinned)
}
