//! The roadmap that the thesis' strategies walk on.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::InputError;
use crate::api::job::{Live, Started};
use crate::api::{Engine, Job, Response, Rows};
use crate::error::refuse;
use crate::explore::{
    CameraBrief, Goal, Granularity, Ground, Roadmap, RoadmapKind, RoadmapOptions, Sites, Stop, Targets,
    fisk_stops, place_cameras,
};
use crate::scene::{Lens, Place};

/// The cameras that a greedy tour visits.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "the cameras must be \"fisk\", \"optimised\" or a list of places")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum CameraChoice {
    /// Optimised ones stand where a walker can, and heed the range and the areas.
    Method(super::CameraMethod),
    Places(Vec<Place>),
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct RoadmapRequest {
    pub roadmap: Option<RoadmapKind>,
    pub targets: Option<Targets>,
    pub granularity: Option<Granularity>,
    /// Fisk's if absent.
    pub cameras: Option<CameraChoice>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct RoadmapResponse {
    pub lines: Rows<4>,
    /// The nodes that are not cameras.
    pub nodes: Rows<2>,
    pub cameras: Rows<2>,
    /// The points along the lines that the granularity adds.
    pub looks: Rows<2>,
}

pub(super) type Building = Pin<Box<dyn Future<Output = Result<Arc<Roadmap>, InputError>>>>;

impl RoadmapRequest {
    pub(super) fn options(&self) -> RoadmapOptions {
        RoadmapOptions {
            kind: self.roadmap.unwrap_or_default(),
            targets: self.targets.unwrap_or_default(),
            granularity: self.granularity.unwrap_or_default(),
        }
    }

    fn has_fisks_cameras(&self) -> bool {
        self.cameras
            .as_ref()
            .is_none_or(|cameras| *cameras == CameraChoice::Method(super::CameraMethod::Fisk))
    }

    /// Whether it is the roadmap that an engine keeps.
    pub(in crate::api) fn is_default(&self) -> bool {
        self.options() == RoadmapOptions::default() && self.has_fisks_cameras()
    }

    /// Optimising its cameras, if it does, takes the job's progress up to `stage`.
    pub(super) fn build(
        &self,
        engine: &Engine,
        goal: &Goal,
        limits: &Limits,
        live: &Rc<Live>,
        stage: f64,
    ) -> Result<Building, InputError> {
        if self.is_default() {
            return Ok(Box::pin(std::future::ready(engine.roadmap().cloned())));
        }
        InputError::unless_full_module()?;
        let (request, engine, goal, limits, live) =
            (self.clone(), engine.clone(), goal.clone(), limits.clone(), live.clone());
        Ok(Box::pin(async move {
            let (surfaces, mut stops) = (engine.surfaces(), Vec::new());
            match &request.cameras {
                Some(CameraChoice::Places(places)) if places.is_empty() => {
                    refuse!("the list of cameras to visit is empty")
                }
                Some(CameraChoice::Places(places)) => {
                    for (number, &place) in (1..).zip(places) {
                        let Some(stop) =
                            surfaces.sight.locate(place).and_then(|eye| Stop::under(surfaces, eye))
                        else {
                            refuse!("camera {number}, {}, is where no walker can stand", place.at);
                        };
                        stops.push(stop);
                    }
                }
                _ if request.has_fisks_cameras() => stops = fisk_stops(surfaces),
                _ => {
                    live.meter.stage(stage);
                    let brief = CameraBrief {
                        goal: goal.floor,
                        lens: Lens { fov: None, ..goal.lens },
                        sites: Sites::Walkable(Ground::all(surfaces, engine.graph()?)),
                        share: 1.0,
                        most: None,
                        effort: limits.effort(),
                        seed: limits.seed(),
                    };
                    let found = place_cameras(brief, &live.meter, &|_| {}).await;
                    stops.extend(found.mounts.iter().filter_map(|mount| Stop::under(surfaces, mount.spot)));
                }
            }
            if stops.is_empty() {
                refuse!("no place where a walker can stand sees any of the chosen areas");
            }
            Roadmap::new(surfaces, engine.pace(), &stops, request.options()).map(Arc::new)
        }))
    }
}

pub fn roadmap(engine: &Engine, request: &RoadmapRequest) -> Started {
    let (limits, live) = (Limits::default(), Rc::default());
    let building = request.build(engine, &limits.goal(engine.surfaces())?, &limits, &live, 1.0)?;
    Ok(Job::live(live, async {
        let roadmap = building.await?;
        let lines = roadmap.lines();
        let looks = lines
            .iter()
            .flat_map(|&[a, b]| roadmap.looks_along([a, b]).map(move |share| a.towards(b, share)));
        Ok(Response::Roadmap(RoadmapResponse {
            looks: looks.collect(),
            lines: lines.into_iter().collect(),
            nodes: roadmap.ways().into_iter().collect(),
            cameras: roadmap.cameras().iter().map(|camera| camera.foot.point).collect(),
        }))
    }))
}
