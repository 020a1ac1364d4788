//! Whether the player can get through.

use serde::{Serialize, Serializer};

use crate::InputError;
use crate::api::{Brief, Engine, Job, Response};
use crate::balance::figure;
use crate::error::refuse;
use crate::field::Tiling;
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::scene::{Place, Position, Questions};
use crate::stealth::{Garrison, Ground, Heist, Run, Sighting};

/// Routes are searched on about this many samples, or half as many if guards need time to notice.
const SAMPLES: usize = 12_000;
const MOST_SAMPLES: usize = 200_000;
/// A margin is not looked for beyond this many seconds.
const WIDEST_MARGIN: f64 = 60.0;

/// A time, and then a position's coordinates.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "bindings",
    derive(ts_rs::TS),
    ts(type = "[number, number, number] | [number, number, number, number]")
)]
pub struct Waystation {
    pub time: f64,
    pub at: Position,
}

impl Serialize for Waystation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq([self.time].into_iter().chain(self.at.as_written()))
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SneakResponse {
    /// What was found, in words.
    pub verdict: String,
    /// From time 0. The player moves at an even pace from each point to the next. Absent if none was found.
    pub route: Option<Vec<Waystation>>,
    pub seconds: Option<f64>,
    pub waits: Vec<Pause>,
    /// Where a guard sees the player, but too briefly to notice.
    pub glimpses: Vec<Glimpse>,
    /// Absent if the route is glimpsed, or if no guard looks at any of it within a minute of the player.
    pub margin: Option<CloseCall>,
    /// The shortest route, with no wait. Absent if walls alone bar the way.
    pub sprint: Option<Sprint>,
    pub blocker: Option<Barring>,
    /// The distance between the samples that were searched.
    pub spacing: f64,
    /// The latest arrival that was looked for.
    pub searched: f64,
    /// Whether the search reached its limit of work, and so looked less far than it meant to.
    pub cut_short: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Pause {
    pub at: Position,
    pub time: f64,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Glimpse {
    pub guard: String,
    pub at: Position,
    pub time: f64,
    pub seconds: f64,
}

/// The least time between the player's being somewhere and a guard's looking there.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CloseCall {
    pub guard: String,
    pub at: Position,
    pub time: f64,
    pub seconds: f64,
    /// Whether the guard looks there before the player comes, and not after.
    pub before: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Sprint {
    pub route: Vec<Waystation>,
    pub seconds: f64,
    pub works: bool,
    /// The sighting in which it is first noticed.
    pub caught: Option<Glimpse>,
}

/// The guard that closes the way.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Barring {
    pub guard: String,
    /// Where the player gets no farther.
    pub at: Position,
    /// Whether a route was found without this guard.
    pub alone: bool,
}

pub(super) fn tiling(
    ground: &Ground,
    garrison: &Garrison,
    questions: &Questions,
) -> Result<Tiling, InputError> {
    let (walk, count) = (&ground.surfaces.walk, if garrison.notice > 0.0 { SAMPLES / 2 } else { SAMPLES });
    let (spacing, least) = (
        questions.spacing.unwrap_or_else(|| Tiling::spacing_for(walk, count)),
        Tiling::spacing_for(walk, MOST_SAMPLES),
    );
    if spacing < least {
        refuse!(
            "a route is searched on at most {MOST_SAMPLES} samples. Space them {least} units apart or more"
        );
    }
    Tiling::new(walk, spacing)
}

impl Engine {
    /// The player's entry or goal.
    pub(super) fn end(&self, place: Option<Place>, name: &str) -> Result<Spot, InputError> {
        let Some(place) = place else { refuse!("the player has no {name}") };
        self.standing(place, format_args!("the {name}"))
    }
}

pub(in crate::api) fn sneak(engine: &Engine, brief: &Brief) -> Job {
    super::job(engine, brief, async |engine, Brief { markers, settings, questions }, meter| {
        let (ground, garrison) = engine.guarded(markers, settings)?;
        let ends = [engine.end(markers.stealth.entry, "entry")?, engine.end(markers.stealth.goal, "goal")?];
        Ok(Response::Sneak(Box::new(
            attempt(&ground, &garrison, questions, [&ends[..1], &ends[1..]], true, meter).await?,
        )))
    })
}

/// From any of some spots to any of some others.
pub(super) async fn attempt(
    ground: &Ground<'_>,
    garrison: &Garrison,
    questions: &Questions,
    [entries, goals]: [&[Spot]; 2],
    with_margin: bool,
    meter: &Meter,
) -> Result<SneakResponse, InputError> {
    let (tiling, walk) = (tiling(ground, garrison, questions)?, &ground.surfaces.walk);
    let found = Heist { ground, garrison, tiling: &tiling, entries, meter }.attempt(goals).await?;
    let name = |guard: usize| garrison.patrols[guard].guard.name.clone();
    let glimpse = |Sighting { guard, times: [time, end], spot }| Glimpse {
        guard: name(guard),
        at: walk.position_of(spot),
        time,
        seconds: end - time,
    };
    let points = |run: &Run| {
        let all = run
            .halts
            .iter()
            .flat_map(|halt| halt.times.map(|time| Waystation { time, at: walk.position_of(halt.spot) }));
        let mut points: Vec<_> = all.collect();
        points.dedup_by(|a, b| (a.time, a.at) == (b.time, b.at));
        points
    };
    let route = found.route.as_ref();
    let waits =
        route.iter().flat_map(|route| &route.halts).filter(|halt| halt.times[1] - halt.times[0] > 1e-6);
    let glimpses: Vec<_> = route
        .and_then(|route| route.sightings(ground, garrison))
        .into_iter()
        .flatten()
        .map(glimpse)
        .collect();
    let margin = match route.filter(|_| with_margin && glimpses.is_empty()) {
        Some(route) => route.margin(ground, garrison, WIDEST_MARGIN, meter).await,
        None => None,
    };
    let mut response = SneakResponse {
        verdict: String::new(),
        route: route.map(points),
        seconds: route.map(Run::seconds),
        waits: waits
            .map(|halt| Pause {
                at: walk.position_of(halt.spot),
                time: halt.times[0],
                seconds: halt.times[1] - halt.times[0],
            })
            .collect(),
        glimpses,
        margin: margin.map(|margin| CloseCall {
            guard: name(margin.guard),
            at: walk.position_of(margin.spot),
            time: margin.time,
            seconds: margin.seconds.abs(),
            before: margin.seconds < 0.0,
        }),
        sprint: found.sprint.as_ref().map(|sprint| Sprint {
            route: points(sprint),
            seconds: sprint.seconds(),
            works: found.caught.is_none(),
            caught: found.caught.map(glimpse),
        }),
        blocker: found.blocker.map(|blocker| Barring {
            guard: name(blocker.guard),
            at: walk.position_of(blocker.spot),
            alone: blocker.alone,
        }),
        spacing: tiling.spacing(),
        searched: found.searched,
        cut_short: found.cut_short,
    };
    response.verdict = verdict(&response, ground.settings.metres_per_unit);
    Ok(response)
}

fn verdict(found: &SneakResponse, unit: f64) -> String {
    match (found.seconds, &found.sprint, &found.blocker) {
        (Some(seconds), Some(Sprint { works: true, .. }), _) => {
            format!("a plain sprint gets through, in {} s", figure(seconds))
        }
        (Some(seconds), ..) => {
            format!("a timed route gets through in {} s, and a plain sprint does not", figure(seconds))
        }
        (None, Some(Sprint { caught: Some(Glimpse { time: 0.0, guard, at, .. }), .. }), Some(blocker))
            if blocker.at == *at =>
        {
            format!("there is no route, as {guard} sees the entry at time 0")
        }
        (None, _, Some(Barring { guard, alone, .. })) => format!(
            "no route was found on samples {} m apart that arrives within {} s. {guard} closes the way{}",
            figure(found.spacing * unit),
            found.searched.floor(),
            if *alone {
                ", and without that guard there is one"
            } else {
                ", but taking that guard out is not enough"
            }
        ),
        _ => "walls alone bar the way".into(),
    }
}
