//! The request about playtest trails, and the counts that every answer to it has.

use serde::{Deserialize, Serialize};

use super::maps::{self, TrailCluster, TrailFlow, TrailHeat};
use super::predictions::{self, AreaVisits, TrailCoverage};
use super::replay::{self, TrailReplay};
use crate::InputError;
use crate::api::{Brief, Engine, Rows};
use crate::error::refuse;
use crate::geometry::Bounds;
use crate::meter::Meter;
use crate::scene::{Alignment, Trails};
use crate::trails::{Origin, Playtest, Sample, Step, measure};

const MOST_LISTED_POINTS: usize = 1_000_000;

/// What an answer may have besides its counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum TrailPart {
    Walkers,
    Points,
    Replay,
    Presence,
    Events,
    Flow,
    Clusters,
    /// Time in the named areas, and arrivals there beside the flood's.
    Areas,
    /// What one walker has seen, beside the tours from its start.
    Coverage,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct TrailsRequest {
    pub brief: Brief,
    pub trails: Trails,
    pub parts: Vec<TrailPart>,
    /// The kind of event to map. All, if absent.
    pub event: Option<String>,
    /// The area for which each walker's share is listed. The first, if absent.
    pub area: Option<String>,
    /// Whose coverage is measured. If absent, that of the one who went farthest.
    pub walker: Option<String>,
    /// The side of a heat map's cells, how near flow lines are bundled, and a cluster's radius.
    pub spacing: Option<f64>,
    /// Whether heat maps have triangles to draw, in place of their samples.
    pub picture: Option<bool>,
    /// Whether to keep the laid trails for the next request, and use those kept from the last.
    pub remember: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct WalkerFacts {
    pub name: String,
    pub team: String,
    pub origin: Origin,
    pub points: usize,
    pub off_floor: usize,
    /// In plan.
    pub length: f64,
    pub seconds: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailsResponse {
    pub walker_count: usize,
    /// How many of the walkers no player walked.
    pub drawn: usize,
    pub simulated: usize,
    /// Those that the filter keeps.
    pub point_count: usize,
    pub filtered: usize,
    pub off_floor: usize,
    /// On the floor, but on water or cover, or nearer to a wall than the body radius.
    pub cramped: usize,
    /// Steps that cross a wall of the level as it is now.
    pub crossings: usize,
    pub teleports: usize,
    /// Splits at a death, a spawn or a gap in the log.
    pub gaps: usize,
    /// The time of the last point.
    pub duration: f64,
    /// The time of all walkers together.
    pub seconds: f64,
    /// Each team, with how many of its walkers are kept.
    pub teams: Vec<(String, usize)>,
    pub event_kinds: Vec<(String, usize)>,
    /// How many rows of the files could not be read, and the first of those.
    pub unread: usize,
    pub bad_rows: Vec<String>,
    /// What has been assumed, or looks wrong.
    pub notes: Vec<String>,
    /// For each recording, the box round it, and the alignment that would put it in the middle of the level.
    pub extents: Vec<(Bounds, Option<Alignment>)>,
    pub walkers: Option<Vec<WalkerFacts>>,
    /// x, y, time, the walker's index, 1 if it is on the floor, and the step to it: 0 for none, 1 walked,
    /// 2 by a link, 3 through a wall, 4 from or to where no walker can stand.
    pub points: Option<Rows<6>>,
    pub replay: Option<TrailReplay>,
    pub presence: Option<TrailHeat>,
    pub events: Option<TrailHeat>,
    pub flow: Option<TrailFlow>,
    pub clusters: Option<Vec<TrailCluster>>,
    pub cluster_radius: Option<f64>,
    pub areas: Option<Vec<AreaVisits>>,
    pub coverage: Option<TrailCoverage>,
}

fn counts(engine: &Engine, trails: &Trails, playtest: &Playtest) -> TrailsResponse {
    let from = |origin| playtest.walkers.iter().filter(|walker| walker.origin == origin).count();
    let tally = |names: &[String], each: &mut dyn Iterator<Item = usize>| {
        let mut counts: Vec<_> = names.iter().map(|name| (name.clone(), 0)).collect();
        each.for_each(|index| counts[index].1 += 1);
        counts
    };
    let (recordings, level) = (trails.recordings.iter(), engine.surfaces().sight.bounds());
    let extents = recordings.clone().zip(&playtest.extents);
    let mut found = TrailsResponse {
        walker_count: playtest.walkers.len(),
        drawn: from(Origin::Drawn),
        simulated: from(Origin::Simulated),
        point_count: playtest.samples.len(),
        filtered: playtest.filtered,
        teleports: playtest.teleports,
        gaps: playtest.gaps,
        seconds: measure(&playtest.samples)[1],
        teams: tally(&playtest.teams, &mut playtest.walkers.iter().map(|walker| walker.team)),
        event_kinds: tally(&playtest.kinds, &mut playtest.events.iter().map(|event| event.kind)),
        unread: recordings.clone().map(|recording| recording.report.unread).sum(),
        bad_rows: recordings
            .flat_map(|own| own.report.bad_rows.iter().map(|row| format!("{}: {row}", own.name)))
            .collect(),
        notes: playtest.notes.clone(),
        extents: extents
            .map(|(recording, &extent)| (extent, recording.alignment.fitted(extent, level)))
            .collect(),
        ..TrailsResponse::default()
    };
    for sample in &playtest.samples {
        found.off_floor += usize::from(is_off(sample));
        found.cramped += usize::from(!is_off(sample) && sample.standing().is_none());
        found.crossings += usize::from(sample.step == Step::Blocked);
        found.duration = if sample.time > found.duration { sample.time } else { found.duration };
    }
    found
}

/// The notes on the trails and their unread rows, for an answer that has no counts of its own.
pub(super) fn caveats(trails: &Trails, playtest: &Playtest) -> Vec<String> {
    let unread = trails.recordings.iter().filter(|own| own.report.unread > 0).map(|own| {
        let first =
            own.report.bad_rows.first().map(|row| format!(". The first is {row}")).unwrap_or_default();
        format!("{}: {} row(s) could not be read{first}", own.name, own.report.unread)
    });
    unread.chain(playtest.notes.iter().cloned()).collect()
}

pub(super) fn is_off(sample: &Sample) -> bool {
    sample.on_floor().is_none()
}

pub(super) async fn answer(
    engine: &Engine,
    request: &TrailsRequest,
    meter: &Meter,
) -> Result<TrailsResponse, InputError> {
    if let Some(spacing) = request.spacing.filter(|spacing| !(*spacing > 0.0 && spacing.is_finite())) {
        refuse!("the spacing must be a number above 0, not {spacing}");
    }
    let playtest =
        &*engine.playtest(&request.brief, &request.trails, request.remember == Some(true), meter).await?;
    let (ground, mut found) = (engine.ground(meter), counts(engine, &request.trails, playtest));
    let (stage, sight) = (engine.stage(&ground, &request.brief), &engine.surfaces().sight);
    for (done, part) in (1..).zip(&request.parts) {
        meter.stage(f64::from(done) / request.parts.len() as f64);
        match part {
            TrailPart::Walkers => {
                let facts = playtest.walkers.iter().zip(playtest.trails()).map(|(walker, trail)| {
                    let ([length, seconds], off_floor) =
                        (measure(trail), trail.iter().filter(|own| is_off(own)).count());
                    let (name, team) = (walker.name.clone(), playtest.teams[walker.team].clone());
                    WalkerFacts {
                        name,
                        team,
                        origin: walker.origin,
                        points: trail.len(),
                        off_floor,
                        length,
                        seconds,
                    }
                });
                found.walkers = Some(facts.collect());
            }
            TrailPart::Points if found.point_count > MOST_LISTED_POINTS => {
                refuse!("up to {MOST_LISTED_POINTS} points can be listed. Filter them by team or time")
            }
            TrailPart::Points => {
                let rows = found.points.insert(Rows::default());
                for (walker, trail) in playtest.trails().into_iter().enumerate() {
                    for own in trail {
                        let (on_floor, step) = (f64::from(!is_off(own)), f64::from(own.step as u8));
                        let row = [own.point.x, own.point.y, own.time, walker as f64, on_floor, step];
                        rows.push_between([replay::position(sight, own); 2], row);
                    }
                }
            }
            TrailPart::Replay => found.replay = Some(replay::picture(sight, playtest)),
            TrailPart::Presence => found.presence = Some(maps::presence(stage, playtest, request).await?),
            TrailPart::Events => found.events = Some(maps::events(sight, playtest, request)?),
            TrailPart::Flow => found.flow = Some(maps::flow(&ground, playtest, request).await?),
            TrailPart::Clusters => {
                let radius = *found.cluster_radius.insert(maps::reach(sight, request));
                found.clusters = Some(maps::clusters(&ground, playtest, radius, found.seconds).await?);
            }
            TrailPart::Areas => {
                found.areas =
                    Some(predictions::areas(engine, stage, playtest, request, &mut found.notes).await?);
            }
            TrailPart::Coverage => {
                found.coverage =
                    predictions::coverage(engine, stage, playtest, request, &mut found.notes).await?;
            }
        }
    }
    Ok(found)
}
