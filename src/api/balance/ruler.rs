//! The ruler, and the least-exposed route beside it.

use serde::{Deserialize, Serialize};

use super::Brief;
use crate::api::job::Started;
use crate::api::{Engine, Job, Response, Status};
use crate::balance::{ExposedRoute, Trip, Watch, Waypoint};
use crate::error::refuse;
use crate::scene::Place;
use crate::walk::{Router, Stop};

const MOST_POINTS: usize = 1000;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct RulerRequest {
    pub brief: Brief,
    pub points: Vec<Place>,
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub avoid: Option<Avoid>,
}

/// An enemy that sets out when the walker does.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Avoid {
    /// A team, a mark or a region.
    pub enemy: String,
    /// The paper's V: a second in sight of all that the enemy can have reached costs twice this many more.
    pub caution: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct RulerResponse {
    /// From each point to the next. Absent where no route joins them.
    pub legs: Vec<Option<Trip>>,
    /// Absent unless every leg has a route.
    pub length: Option<f64>,
    pub seconds: Option<f64>,
    /// Whether a leg takes a link, whose time then counts in the lengths as a walk.
    pub by_link: bool,
    /// With an enemy, the exposure of the shortest route and of the least-exposed one. Both are sampled.
    pub shortest: Option<ExposedRoute>,
    pub safest: Option<ExposedRoute>,
}

pub(in crate::api) fn ruler(engine: &Engine, request: &RulerRequest) -> Started {
    let (arena, (graph, landmarks)) = (engine.arena(&request.brief)?, engine.landmarks()?);
    if !(2..=MOST_POINTS).contains(&request.points.len()) {
        refuse!("a ruler needs from 2 to {MOST_POINTS} points");
    }
    let spots = (1..)
        .zip(&request.points)
        .map(|(number, &place)| engine.standing(place, format_args!("point {number} of the ruler")));
    let (spots, mut router) = (spots.collect::<Result<Vec<_>, _>>()?, Router::default());
    let (mut legs, mut waypoints) = (Vec::new(), Vec::new());
    for (&from, &to) in spots.iter().zip(&spots[1..]) {
        let length = router.find(graph, landmarks, from, to).map(|route| route.length);
        let trip = length.map(|distance| Trip {
            seconds: arena.seconds(distance),
            distance,
            route: router.line(graph, from, to),
        });
        let stops = if trip.is_some() { router.stops(graph, from, to) } else { Vec::new() };
        let each = stops.into_iter().scan(0.0, |last, Stop { spot, distance, by_link }| {
            Some(Waypoint { spot, step: distance - std::mem::replace(last, distance), by_link })
        });
        waypoints.push(each.collect::<Vec<_>>());
        legs.push(trip);
    }
    let length: Option<f64> = legs.iter().map(|leg| leg.as_ref().map(|leg| leg.distance)).sum();
    let response = RulerResponse {
        legs,
        length,
        seconds: length.map(|length| arena.seconds(length)),
        by_link: waypoints.iter().flatten().any(|point| point.by_link),
        shortest: None,
        safest: None,
    };
    let Some(Avoid { enemy, caution }) = request.avoid.clone().filter(|_| length.is_some()) else {
        return Ok(Job::done(Response::Ruler(response)));
    };
    if !(0.0..=1e6).contains(&caution) {
        refuse!("caution must lie between 0 and 1e6, not {caution}");
    }
    let mut watch = Watch::new(&arena, &arena.footing(&arena.site_or_region(&enemy)?)?)?;
    let (engine, brief, mut done) = (engine.clone(), request.brief.clone(), 0);
    let (mut shortest, mut safest) = (ExposedRoute::default(), ExposedRoute::default());
    Ok(Job::new(move || {
        let Some(leg) = waypoints.get(done) else {
            // A detour on an early leg can make a later one worse.
            let best = if safest.cost(caution) < shortest.cost(caution) { &safest } else { &shortest };
            return Ok(Response::Ruler(RulerResponse {
                safest: Some(best.clone()),
                shortest: Some(shortest.clone()),
                ..response.clone()
            })
            .into());
        };
        let arena = engine.arena(&brief)?;
        let divided = watch.divided(&arena, leg);
        watch.follow(&arena, &divided, &mut shortest);
        let detour = watch.safest(&arena, &divided, safest.length, caution);
        watch.follow(&arena, &detour, &mut safest);
        done += 1;
        Ok(Status::Working(done as f64 / waypoints.len() as f64))
    }))
}
