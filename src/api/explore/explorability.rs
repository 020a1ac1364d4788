//! A few figures that say how hard a level is to explore, whatever its scale.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::cameras::{self, CamerasRequest};
use super::limits::Limits;
use super::tour::{NamedStart, Start, Task, TourRequest};
use crate::api::job::{Live, Started};
use crate::api::{Engine, Job, Response};
use crate::explore::Strategy;
use crate::field::scatter;
use crate::geometry::Random;
use crate::scene::Place;

/// The openness is the mean over this many views.
const VIEWS: usize = 400;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ExplorabilityRequest {
    /// The centre camera if absent.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub start: Option<Start>,
    #[serde(flatten)]
    pub limits: Limits,
}

/// Only `area` and `length` depend on the level's scale.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ExplorabilityResponse {
    pub start: Place,
    /// Of the floor to see.
    pub area: f64,
    /// The mean share of the floor that one point of it sees. Sampled.
    pub openness: f64,
    /// How many optimised cameras see it.
    pub cameras: usize,
    /// Of the optimised tour.
    pub length: f64,
    /// That length, in sides of a square of the same area.
    pub relative_length: f64,
    /// The share of that tour that goes on the last tenth of the floor. Absent if it has no length, or
    /// stops short of that.
    pub tail: Option<f64>,
    /// How many times as far a walker goes who does not know the map. Absent if the tour has no length.
    pub stranger: Option<f64>,
    /// The share of the floor that no point within reach of the start sees.
    pub hidden: f64,
}

pub fn explorability(engine: &Engine, request: &ExplorabilityRequest) -> Started {
    let (live, limits) = (Rc::new(Live::default()), &request.limits);
    let mut goal = limits.goal(engine.surfaces())?;
    let start = request.start.unwrap_or(Start::Named(NamedStart::Centre));
    let tour = |strategy, stages| {
        Task::start(
            engine,
            &TourRequest { limits: limits.clone(), ..TourRequest::new(start, strategy) },
            &live,
            stages,
        )
    };
    let (best, blind) = (tour(Strategy::Optimised, [0.9, 0.91])?, tour(Strategy::Frontier, [0.97, 0.98])?);
    let cameras = CamerasRequest { limits: limits.clone(), ..CamerasRequest::default() };
    let cameras = cameras::optimised(engine.clone(), cameras, live.clone())?;
    live.withhold();
    Ok(Job::live(live.clone(), async move {
        live.meter.stage(0.45);
        let (cameras, best, blind) = (cameras.await.places.len(), best.await?, blind.await?);
        let (area, lens, mut seen) = (goal.floor.wanted_area(), goal.facing(None), 0.0);
        let eyes = scatter(goal.floor.mesh(), &goal.floor.pieces(), VIEWS, &mut Random::new(0));
        for &eye in &eyes {
            seen += goal.floor.gain(eye, &lens);
            live.meter.spend(goal.floor.take_work()).await;
        }
        let length = Some(best.length).filter(|&length| length > 0.0);
        Ok(Response::Explorability(ExplorabilityResponse {
            start: best.start,
            area,
            openness: seen / (area * eyes.len() as f64),
            cameras,
            length: best.length,
            relative_length: best.length / area.sqrt(),
            tail: length.zip(best.lengths[1]).map(|(length, most)| 1.0 - most / length),
            stranger: length.map(|length| blind.length / length),
            hidden: best.hidden,
        }))
    }))
}
