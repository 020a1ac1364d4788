//! What walkers did, beside what the level's floods and tours predict.

use std::collections::HashSet;

use serde::Serialize;

use super::TrailsRequest;
use crate::InputError;
use crate::api::{Engine, Request, Response, Rows, Start, Status, TourRequest};
use crate::balance::{Extent, Footing};
use crate::error::refuse;
use crate::explore::Strategy;
use crate::geometry::ranked;
use crate::scene::{Lens, MarkKind};
use crate::sight::Coverage;
use crate::trails::{Playtest, Sample, Stage, measure, stays};

const MOST_AREAS: usize = 256;
/// A team's flood starts from up to this many of its walkers' first points.
const MOST_STARTS: usize = 2000;
/// A walker looks round this many times along the level's diagonal,
const LOOKS_ACROSS: f64 = 200.0;
/// but no more often than this in all, or where sight is by rays, this.
const MOST_LOOKS: [f64; 2] = [20_000.0, 500.0];

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct AreaVisits {
    pub name: String,
    /// The time of all walkers in it, and its share of all their time.
    pub seconds: f64,
    pub share: f64,
    /// Its share of the floor.
    pub floor_share: f64,
    /// For each team with a walker.
    pub arrivals: Vec<TeamArrivals>,
    /// Only for the chosen area.
    pub walkers: Option<Vec<WalkerStay>>,
}

/// In seconds from each walker's own first point.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TeamArrivals {
    pub team: String,
    pub walkers: usize,
    pub arrived: usize,
    pub first: Option<f64>,
    pub median: Option<f64>,
    /// At walking speed, from the nearest of the points where these walkers began.
    pub flood: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct WalkerStay {
    pub name: String,
    pub team: String,
    pub seconds: f64,
    /// Of its own time. Absent if that is none.
    pub share: Option<f64>,
    pub arrival: Option<f64>,
}

pub(super) async fn areas(
    engine: &Engine,
    stage: Stage<'_>,
    playtest: &Playtest,
    request: &TrailsRequest,
    notes: &mut Vec<String>,
) -> Result<Vec<AreaVisits>, InputError> {
    let arena = engine.arena(&request.brief)?;
    let names = arena.marked(&[MarkKind::Area]);
    if names.len() > MOST_AREAS {
        refuse!("visits are counted for up to {MOST_AREAS} named areas, and the level has {}", names.len());
    }
    let chosen = request.area.as_deref().or(names.first().copied());
    if let Some(name) = chosen.filter(|name| !names.contains(name)) {
        refuse!("no area is named \"{name}\"");
    }
    let sites =
        names.iter().filter_map(|name| arena.mark(name)?.map_err(|error| notes.push(error.to_string())).ok());
    let sites: Vec<_> = sites.collect();
    let zones = sites
        .iter()
        .filter_map(|site| if let Extent::Floor(zone) = &site.extent { Some(&**zone) } else { None });
    let zones: Vec<_> = zones.collect();
    let visits = sites.iter().zip(&zones).map(|(site, zone)| AreaVisits {
        name: site.name.clone(),
        seconds: 0.0,
        share: 0.0,
        floor_share: zone.area() / stage.surfaces.sight.area(),
        arrivals: Vec::new(),
        walkers: (Some(&*site.name) == chosen).then(Vec::new),
    });
    let (mut visits, mut times): (Vec<_>, _) =
        (visits.collect(), vec![vec![Vec::new(); zones.len()]; playtest.teams.len()]);
    stays(stage, playtest, &zones, |index, stays| {
        let walker = &playtest.walkers[index];
        for ((area, times), stay) in visits.iter_mut().zip(&mut times[walker.team]).zip(stays) {
            area.seconds += stay.seconds;
            times.extend(stay.arrival);
            if let Some(walkers) = &mut area.walkers {
                let (name, team) = (walker.name.clone(), playtest.teams[walker.team].clone());
                let share = share_of(stay.seconds, playtest.trail(walker));
                walkers.push(WalkerStay { name, team, seconds: stay.seconds, share, arrival: stay.arrival });
            }
        }
    })
    .await;
    let all = measure(&playtest.samples)[1];
    visits.iter_mut().for_each(|area| area.share = if all > 0.0 { rounded(area.seconds / all) } else { 0.0 });

    let footings: Vec<_> = sites.iter().map(|site| arena.footing(site).ok()).collect();
    for (team, times) in times.iter().enumerate().filter(|_| !sites.is_empty()) {
        let walkers = playtest.walkers.iter().filter(|walker| walker.team == team);
        let (count, mut known) = (walkers.clone().count(), HashSet::new());
        let starts = walkers.filter_map(|walker| playtest.trail(walker).iter().find_map(Sample::standing));
        let starts: Vec<_> =
            starts.filter(|start| known.insert((start.point.key(), start.triangle))).collect();
        if starts.len() > MOST_STARTS {
            notes.push(format!(
                "a flood starts from only {MOST_STARTS} of its walkers' first points, and may be late"
            ));
        }
        let starts = starts.iter().copied().step_by(starts.len().div_ceil(MOST_STARTS).max(1)).collect();
        let flood = arena.flood(&Footing::Points(starts), &[])?;
        for ((area, footing), times) in visits.iter_mut().zip(&footings).zip(times).filter(|_| count > 0) {
            let order = ranked(times);
            let nth = |n: usize| Some(times[*order.get(n)?]);
            area.arrivals.push(TeamArrivals {
                team: playtest.teams[team].clone(),
                walkers: count,
                arrived: times.len(),
                first: nth(0),
                median: nth(times.len() / 2)
                    .zip(nth(times.len().saturating_sub(1) / 2))
                    .map(|(a, b)| (a + b) / 2.0),
                flood: footing
                    .as_ref()
                    .and_then(|footing| arena.trip(&flood, footing))
                    .map(|trip| trip.seconds),
            });
        }
        stage.ground.meter.pause().await;
    }
    Ok(visits)
}

fn share_of(seconds: f64, trail: &[Sample]) -> Option<f64> {
    Some(measure(trail)[1]).filter(|&all| all > 0.0).map(|all| rounded(seconds / all))
}

/// The parts of a time need not add up to it to the bit.
fn rounded(share: f64) -> f64 {
    if share > 1.0 - 1e-9 { 1.0 } else { share }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailCoverage {
    pub walker: String,
    /// Its points on the floor, with the seconds since its first.
    pub path: Rows<3>,
    /// The walker's comes first. The tours begin where it does, and go at walking speed.
    pub curves: Vec<SeenCurve>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SeenCurve {
    /// Absent for the walker.
    pub strategy: Option<Strategy>,
    /// Seconds, and the share of the floor seen by then.
    pub curve: Rows<2>,
    /// The share seen by the time that the walker stops.
    pub share: f64,
    /// The seconds that it takes to see as much as the walker does.
    pub matched: Option<f64>,
}

pub(super) async fn coverage(
    engine: &Engine,
    stage: Stage<'_>,
    playtest: &Playtest,
    request: &TrailsRequest,
    notes: &mut Vec<String>,
) -> Result<Option<TrailCoverage>, InputError> {
    let (sight, meter, mut walkers) = (&stage.surfaces.sight, stage.ground.meter, playtest.walkers.iter());
    let walker = match &request.walker {
        Some(name) => Some(
            walkers
                .find(|own| own.name == *name)
                .ok_or_else(|| InputError::new(format!("no walker is named \"{name}\"")))?,
        ),
        None => walkers.rev().max_by_key(|walker| measure(playtest.trail(walker))[0].to_bits()),
    };
    let Some((walker, trail)) = walker.map(|walker| (walker, playtest.trail(walker))) else {
        return Ok(None);
    };
    let (panorama, lens) = (engine.sampled()?.map(|sampled| &sampled.panorama), Lens::default());
    let stride = (sight.bounds().diagonal() / LOOKS_ACROSS)
        .max(measure(trail)[0] / MOST_LOOKS[usize::from(panorama.is_some())]);
    let (mut floor, mut unseen) =
        (Coverage::new(sight), panorama.map(|panorama| panorama.all()).unwrap_or_default());
    let (mut curve, mut path, mut last, whole) =
        (Rows::<2>::default(), Rows::default(), None, panorama.map(|own| own.area(&unseen)));
    let moments = crate::trails::moments(stage, trail, stride).await;
    for (index, &(spot, time)) in moments.iter().enumerate() {
        let (eye, time) = (sight.spot_in(spot.triangle, spot.point), time - trail[0].time);
        if index + 1 < moments.len() && last.is_some_and(|last| eye.point.distance(last) < stride / 2.0) {
            continue;
        }
        last = Some(eye.point);
        let share = if let Some((panorama, whole)) = panorama.zip(whole) {
            meter.spend(300 * unseen.len() as u64).await;
            panorama.take(eye, &lens, &mut unseen);
            1.0 - panorama.area(&unseen) / whole
        } else {
            floor.add(eye, &lens);
            meter.spend(floor.take_work()).await;
            floor.share()
        };
        curve.0.push([time, share]);
        path.push_between([sight.position_of(eye); 2], [eye.point.x, eye.point.y, time]);
    }
    let [end, seen] = curve.0.last().copied().unwrap_or_default();
    let described = |strategy, curve: Rows<2>| SeenCurve {
        strategy,
        share: curve.0.iter().rfind(|row| row[0] <= end).map_or(0.0, |row| row[1]),
        matched: curve.0.iter().find(|row| row[1] >= seen - 1e-9).map(|row| row[0]),
        curve,
    };
    let mut curves = vec![described(None, curve)];
    let start =
        trail.iter().find_map(Sample::standing).map(|start| Start::At(stage.ground.mesh.place(start)));
    for (start, strategy) in
        start.into_iter().cycle().zip([Strategy::Optimised].into_iter().chain(Strategy::THESIS))
    {
        let mut job = engine.start(&Request::Tour(TourRequest::new(start, strategy)));
        let tour = loop {
            match job.as_mut().map_err(|error| error.clone()).and_then(|job| job.step(1)) {
                Ok(Status::Working(share)) => meter.report(if curves.len() == 1 { 0.8 * share } else { 0.9 }),
                Ok(Status::Done(response)) => break Ok(*response),
                Err(error) => break Err(error),
            }
            meter.pause().await;
        };
        match tour {
            Ok(Response::Tour(tour)) => {
                let timed =
                    tour.curve.0.iter().map(|&[length, share]| [length / stage.settings.pace(), share]);
                curves.push(described(Some(strategy), timed.collect()));
            }
            Ok(_) => unreachable!("a tour answers with a tour"),
            Err(error) => notes.push(format!("there is no {} tour: {error}", strategy.name())),
        }
    }
    Ok(Some(TrailCoverage { walker: walker.name.clone(), path, curves }))
}
