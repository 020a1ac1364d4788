//! Requests for views and for what they cover.

use serde::{Deserialize, Serialize};

use super::heights::Sampled;
use super::job::Started;
use super::{Engine, Job, Response, Rows};
use crate::InputError;
use crate::geometry::convex;
use crate::scene::Camera;
use crate::sight::{BlindSpot, Coverage, View};

const LISTED_BLIND_SPOTS: usize = 20;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ViewRequest {
    pub cameras: Vec<Camera>,
    /// Whether to return the views' shapes too.
    pub shapes: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ViewResponse {
    /// Absent for a camera that is off the floor.
    pub areas: Vec<Option<f64>>,
    /// A fan of triangles for each view, from the eye to each side of its outline in turn. In a level
    /// with heights, the floor of the samples that are seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub fans: Option<Rows<6>>,
}

fn validate(cameras: &[Camera]) -> Result<(), InputError> {
    cameras.iter().try_for_each(|camera| camera.lens.validate())
}

pub(super) fn view(engine: &Engine, request: &ViewRequest) -> Started {
    validate(&request.cameras)?;
    let (shared, shapes) = (engine.clone(), request.shapes);
    let chunk = engine.sampled()?.map_or(512, |_| 4);
    let work = move |cameras: &[Camera]| {
        let (mesh, sampled) = (&shared.surfaces().sight, shared.sampled().expect("built before the job"));
        let (mut view, mut fans) = (View::default(), Rows::default());
        let area = |camera: &Camera| {
            let eye = mesh.locate(camera.place)?;
            if let Some(sampled @ Sampled { panorama, .. }) = sampled {
                let seen = panorama.seen(eye, &camera.lens, &panorama.all());
                if shapes {
                    fans.append(sampled.triangles(&seen));
                }
                return Some(panorama.area(&seen));
            }
            view.look(mesh, eye, &camera.lens);
            if shapes {
                fans.extend(convex::sides(view.outline()).map(|[a, b]| [view.eye(), a, b]));
            }
            Some(view.area())
        };
        (cameras.iter().map(area).collect::<Vec<_>>(), fans)
    };
    Ok(Job::batch(request.cameras.clone(), chunk, engine.threads, work, move |parts| {
        let (areas, parts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let mut fans = Rows::default();
        parts.into_iter().for_each(|part| fans.append(part));
        Ok(Response::View(ViewResponse { areas: areas.concat(), fans: shapes.then_some(fans) }))
    }))
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CoverageRequest {
    pub cameras: Vec<Camera>,
    /// A further camera, which is being dragged. What the others see is kept for the next request.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub moving: Option<Camera>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CoverageResponse {
    /// The share of all floor that some camera sees.
    pub coverage: f64,
    pub cameras: usize,
    pub blind_area: f64,
    pub blind_spot_count: usize,
    /// The largest twenty.
    pub blind_spots: Vec<BlindSpot>,
    /// How many cameras are off the floor, and so see nothing.
    pub off_floor: usize,
}

pub(super) fn coverage(
    engine: &Engine,
    CoverageRequest { cameras, moving }: &CoverageRequest,
) -> Result<CoverageResponse, InputError> {
    validate(cameras).and(validate(moving.as_slice()))?;
    let mesh = &engine.surfaces().sight;
    let with = |mut coverage: Coverage, cameras: &[Camera]| {
        for camera in cameras {
            mesh.locate(camera.place).map(|eye| coverage.add(eye, &camera.lens));
        }
        coverage
    };
    let build = || with(Coverage::new(mesh), cameras);
    let (coverage, mut blind_spots) = match engine.sampled()? {
        Some(sampled) => sampled.coverage(cameras.iter().chain(moving)),
        None => {
            let coverage = match moving {
                Some(camera) => with(engine.steady_coverage(cameras, build), &[*camera]),
                None => build(),
            };
            (coverage.share(), coverage.blind_spots())
        }
    };
    let (blind_area, blind_spot_count) =
        (blind_spots.iter().fold(0.0, |sum, spot| sum + spot.area), blind_spots.len());
    blind_spots.truncate(LISTED_BLIND_SPOTS);
    let off_floor = cameras.iter().chain(moving).filter(|camera| mesh.locate(camera.place).is_none()).count();
    Ok(CoverageResponse {
        coverage,
        cameras: cameras.len() + moving.iter().len(),
        blind_area,
        blind_spot_count,
        blind_spots,
        off_floor,
    })
}
