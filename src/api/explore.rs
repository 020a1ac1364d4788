//! Requests for cameras and tours.

use serde::{Deserialize, Serialize};

use super::job::Started;
use super::{Engine, Job, Response, Rows, Status};
use crate::InputError;
use crate::error::refuse;
use crate::explore::{Explorer, Fisk, Fog, Strategy, Tour, enough_for_share, sides};
use crate::geometry::Point;
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::scene::{Lens, Place};
use crate::sight::Coverage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum CameraMethod {
    Fisk,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CamerasRequest {
    pub method: CameraMethod,
    /// The share of the floor to see. Below 1, the most useful cameras are taken until it is reached.
    pub coverage: f64,
    /// Whether to return the steps of the method too.
    pub steps: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CamerasResponse {
    pub cameras: Rows<2>,
    /// The same cameras, each with its floor, and its side of any thin wall or pinch point.
    pub places: Vec<Place>,
    /// Measured, not assumed.
    pub coverage: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub steps: Option<FiskSteps>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FiskSteps {
    pub cuts: Rows<4>,
    pub diagonals: Rows<4>,
    /// The vertices of each colour. The first gets the cameras. The end of a cut may be in two.
    pub colours: [Rows<2>; 3],
}

pub(super) fn cameras(surfaces: &Surfaces, request: &CamerasRequest) -> Result<CamerasResponse, InputError> {
    if !(request.coverage > 0.0 && request.coverage <= 1.0) {
        refuse!("coverage is a share above 0 and at most 1, such as 0.95, not {}", request.coverage);
    }
    let mesh = &surfaces.sight;
    let fisk = match request.method {
        CameraMethod::Fisk => Fisk::new(mesh),
    };
    let mut spots: Vec<Spot> = fisk.cameras.iter().map(|&vertex| mesh.vertex_spot(vertex)).collect();
    let mut coverage = Coverage::new(mesh);
    if request.coverage < 1.0 {
        spots =
            enough_for_share(&mut coverage, &spots, request.coverage).into_iter().map(|i| spots[i]).collect();
    } else {
        for &spot in &spots {
            coverage.add(spot, &Lens::default());
        }
    }
    Ok(CamerasResponse {
        cameras: spots.iter().map(|&spot| mesh.bare_point(spot)).collect(),
        places: spots.iter().map(|&spot| mesh.place(spot)).collect(),
        coverage: coverage.share(),
        steps: request.steps.then(|| steps(mesh, &fisk)),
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

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TourRequest {
    pub start: Place,
    pub strategy: Strategy,
    /// Whether to return what it takes to play the tour.
    pub playback: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TourResponse {
    pub strategy: Strategy,
    /// Every viewpoint, from the start on.
    pub path: Rows<2>,
    /// For each viewpoint, the distance walked and the share of all floor seen by then.
    pub curve: Rows<2>,
    /// Links count for their time at walking pace.
    pub length: f64,
    pub seconds: f64,
    /// The share of all floor that is seen by the end.
    pub coverage: f64,
    /// The share of the walkable floor that no route from the start leads to.
    pub unreachable: f64,
    /// The viewpoints that are reached by a link, and not on foot.
    pub by_link: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub playback: Option<Playback>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Playback {
    /// Triangles of floor, each with the distance at which a walker who never stops looking first
    /// sees it. Sampled along the legs.
    pub fog: Rows<7>,
    /// For the leg that ends at each viewpoint, the `side` of a place along it.
    pub sides: Rows<2>,
}

enum Stage {
    Walking(Box<Explorer>),
    Fogging { tour: Tour, fog: Box<Fog>, sides: Vec<Point>, done: usize },
}

pub(super) fn tour(engine: &Engine, &TourRequest { start, strategy, playback }: &TourRequest) -> Started {
    let start = engine.standing(start, "the start")?;
    let explorer = Explorer::new(engine.roadmap()?.clone(), strategy, start);
    let (engine, unreachable) = (engine.clone(), explorer.unreachable_share());
    let walking_share = if playback { 0.5 } else { 1.0 };
    let mut stage = Stage::Walking(Box::new(explorer));
    Ok(Job::new(move || {
        let respond = |tour: &Tour, playback| {
            let (points, length) = (&tour.viewpoints, tour.last().distance);
            Status::from(Response::Tour(TourResponse {
                strategy,
                path: points.iter().map(|point| engine.surfaces().walk.bare_point(point.spot)).collect(),
                curve: points.iter().map(|point| [point.distance, point.share]).collect(),
                length,
                seconds: length / engine.pace(),
                coverage: tour.last().share,
                unreachable,
                by_link: (0..points.len()).filter(|&i| points[i].by_link).collect(),
                playback,
            }))
        };
        let surfaces = engine.surfaces();
        Ok(match &mut stage {
            Stage::Walking(explorer) => {
                if explorer.advance() {
                    return Ok(Status::Working(walking_share * explorer.progress()));
                }
                let tour = explorer.tour();
                if !playback {
                    return Ok(respond(&tour, None));
                }
                let (fog, sides) = (Box::new(Fog::new(surfaces, &tour)), sides(&surfaces.walk, &tour));
                stage = Stage::Fogging { tour, fog, sides, done: 0 };
                Status::Working(walking_share)
            }
            Stage::Fogging { tour, fog, sides, done } if *done < sides.len() => {
                fog.walk(&surfaces.walk, tour, *done, sides[*done]);
                *done += 1;
                Status::Working(walking_share + (1.0 - walking_share) * *done as f64 / sides.len() as f64)
            }
            Stage::Fogging { tour, fog, sides, .. } => {
                let fog = fog
                    .revealed
                    .iter()
                    .map(|&([a, b, c], distance)| [a.x, a.y, b.x, b.y, c.x, c.y, distance]);
                respond(tour, Some(Playback { fog: fog.collect(), sides: sides.iter().copied().collect() }))
            }
        })
    }))
}
