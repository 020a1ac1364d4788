//! Requests for tours.

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::limits::{Leftovers, Limits, missing};
use super::roadmap::RoadmapRequest;
use crate::InputError;
use crate::api::job::{Live, Started};
use crate::api::{Engine, Job, Response, Rows};
use crate::error::refuse;
use crate::explore::{
    Explorer, Goal, Ground, MARKS, Objective, Roadmap, Stop, Strategy, Tour, TourBrief, centre_and_extremes,
    distance_to, first_seen, fisk_stops, frontier_stops, glances, plan_tours, sides, team_curve,
    unreachable_share,
};
use crate::mesh::Spot;
use crate::scene::Place;
use crate::sight::Coverage;

const MOST_WALKERS: usize = 32;

/// The thesis' centre camera, or the first of its extreme ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum NamedStart {
    Centre,
    Extreme,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "the start must be \"centre\", \"extreme\" or a place, such as { at: [3, 4] }")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Start {
    Named(NamedStart),
    At(Place),
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TourRequest {
    pub start: Start,
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Strategy>", optional))]
    pub strategy: Strategy,
    #[serde(flatten)]
    pub limits: Limits,
    /// For the thesis' strategies. The frontier strategy takes its `roadmap` and `granularity`.
    #[serde(flatten)]
    pub roadmap: RoadmapRequest,
    /// For the optimised strategy.
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Objective>", optional))]
    pub objective: Objective,
    /// For the optimised strategy: whether to end at the start.
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub returning: bool,
    /// For the optimised strategy: how many walkers set out together and split the level. 1 if absent.
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub walkers: Option<usize>,
    /// Whether to return what it takes to play the tour.
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub playback: bool,
    /// Places for `first_seen`.
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Place>>", optional))]
    pub points: Vec<Place>,
}

impl TourRequest {
    /// With every option at its default.
    pub fn new(start: Start, strategy: Strategy) -> Self {
        let (limits, roadmap, objective, points) = Default::default();
        Self {
            start,
            strategy,
            limits,
            roadmap,
            objective,
            returning: false,
            walkers: None,
            playback: false,
            points,
        }
    }
}

/// With several walkers, `path`, `curve`, `length`, `by_link` and `headings` are those of the longest walk.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TourResponse {
    pub strategy: Strategy,
    pub start: Place,
    /// Every viewpoint, from the start on.
    pub path: Rows<2>,
    /// For each viewpoint, the distance walked and the share of the floor seen by then.
    pub curve: Rows<2>,
    /// Links count for their time at walking pace.
    pub length: f64,
    pub seconds: f64,
    /// To 50%, 90%, 99% and 100% of the floor that is not hidden. Absent for one that is never reached.
    pub lengths: [Option<f64>; 4],
    /// The share of the floor that is seen by the end.
    pub coverage: f64,
    /// The share of the walkable floor that no route from the start leads to.
    pub unreachable: f64,
    /// The share of the floor that no point within reach sees.
    pub hidden: f64,
    /// If the share asked for is not reached, why not.
    pub missing: Option<String>,
    /// The viewpoints that are reached by a link, and not on foot.
    pub by_link: Vec<usize>,
    /// With a field of view, the way the walker faces at each viewpoint, in degrees. Absent where it
    /// turns right round.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub headings: Option<Vec<Option<f64>>>,
    /// With several walkers, the walk of each.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub walkers: Option<Vec<Walk>>,
    /// With several walkers, the distance and the share seen at every viewpoint of any of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub team_curve: Option<Rows<2>>,
    /// For each of the request's points, the distance at which it is first seen, as in the fog.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub first_seen: Option<Vec<Option<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub playback: Option<Playback>,
}

/// One walker's part, with the fields of a [`TourResponse`]. Its shares are the whole team's.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Walk {
    pub path: Rows<2>,
    pub curve: Rows<2>,
    pub length: f64,
    pub by_link: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub headings: Option<Vec<Option<f64>>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Playback {
    /// Triangles of floor, each with the distance at which walkers who never stop looking first see it.
    /// Sampled along the legs. It lifts from all floor, chosen or not. Empty in an answer so far.
    pub fog: Rows<7>,
    /// For the leg that ends at each viewpoint, the `side` of a place along it.
    pub sides: Rows<2>,
    /// The same for each walker, in order.
    pub walker_sides: Vec<Rows<2>>,
    /// What the viewpoints do not see. Empty in an answer so far.
    pub leftovers: Leftovers,
}

/// The tours, and what they leave unseen.
type Walking = Pin<Box<dyn Future<Output = Result<(Vec<Tour>, Coverage), InputError>>>>;

/// A request that has been checked.
pub(super) struct Task {
    engine: Engine,
    request: TourRequest,
    goal: Goal,
    live: Rc<Live>,
    /// How far along the job is once the tours are known, and once all is done.
    stages: [f64; 2],
}

pub fn tour(engine: &Engine, request: &TourRequest) -> Started {
    let live = Rc::new(Live::default());
    if engine.sampled()?.is_some() {
        let task = Task::sampled(engine, request, &live)?;
        return Ok(Job::live(live, async move { task.walk_samples().await.map(Response::Tour) }));
    }
    let walking = if request.playback && request.strategy != Strategy::Optimised { 0.5 } else { 0.95 };
    let answer = Task::start(engine, request, &live, [walking, 1.0])?;
    Ok(Job::live(live, async { answer.await.map(Response::Tour) }))
}

impl Task {
    pub fn start(
        engine: &Engine,
        request: &TourRequest,
        live: &Rc<Live>,
        stages: [f64; 2],
    ) -> Result<impl Future<Output = Result<TourResponse, InputError>> + use<>, InputError> {
        let TourRequest { strategy, roadmap, objective, returning, walkers, .. } = request;
        if let Some(count) = walkers.filter(|count| !(1..=MOST_WALKERS).contains(count)) {
            refuse!("there must be from 1 to {MOST_WALKERS} walkers, not {count}");
        }
        if *strategy != Strategy::Optimised
            && (*returning || *objective != Objective::Shortest || *walkers > Some(1))
        {
            refuse!("only the optimised strategy can return, see the most soonest, or take several walkers");
        }
        if *strategy == Strategy::Optimised && !roadmap.is_default() {
            refuse!(
                "the optimised strategy takes no roadmap, targets, granularity or cameras: they are for the thesis' strategies"
            );
        }
        if *strategy == Strategy::Frontier
            && !(RoadmapRequest { roadmap: None, granularity: None, ..roadmap.clone() }).is_default()
        {
            refuse!("the frontier strategy finds its own targets, so it takes no targets or cameras");
        }
        if let Start::At(place) = request.start {
            engine.standing(place, "the start")?;
        }
        let goal = request.limits.goal(engine.surfaces())?;
        let task = Rc::new(Self {
            engine: engine.clone(),
            request: request.clone(),
            goal,
            live: live.clone(),
            stages,
        });
        let walking = match strategy {
            Strategy::Optimised => task.clone().optimised()?,
            Strategy::Frontier => task.clone().frontier()?,
            _ => task.clone().greedy()?,
        };
        Ok(async move {
            let (tours, rest) = walking.await?;
            task.finish(&tours, rest).await
        })
    }

    /// For a level with heights.
    fn sampled(engine: &Engine, request: &TourRequest, live: &Rc<Live>) -> Result<Self, InputError> {
        let TourRequest { strategy, roadmap, objective, returning, walkers, limits, .. } = request;
        if *strategy == Strategy::Frontier
            || *objective != Objective::Shortest
            || walkers.is_some_and(|count| count != 1)
            || limits.fov.is_some()
            || !roadmap.is_default()
        {
            refuse!(
                "in a level with heights, a tour has one walker who knows the map, sees all round and takes the shortest way, on no roadmap"
            );
        } else if *returning && *strategy != Strategy::Optimised {
            refuse!("only the optimised strategy can return");
        }
        let goal = limits.goal_everywhere(engine.surfaces())?;
        Ok(Self {
            engine: engine.clone(),
            request: request.clone(),
            goal,
            live: live.clone(),
            stages: [1.0; 2],
        })
    }

    async fn walk_samples(&self) -> Result<TourResponse, InputError> {
        let Self { engine, request, live, .. } = self;
        let (start, samples) = (
            self.start_among(&|| fisk_stops(engine.surfaces()))?,
            engine.sampled()?.expect("it has heights"),
        );
        live.meter.stage(1.0);
        let (walked, leftovers, hidden) = super::sampled::tour(engine, samples, start, request, live).await?;
        let (mut response, seen) = (self.respond(&[walked.tour], hidden), samples.by_sample(&walked.seen));
        let (tiling, sight) = (&samples.tiling, &engine.surfaces().sight);
        let first_seen = request.points.iter().map(|&place| seen[tiling.sample_at(sight.locate(place)?)?]);
        response.first_seen = (!request.points.is_empty()).then(|| first_seen.collect());
        if let Some(playback) = &mut response.playback {
            playback.leftovers = leftovers;
            tiling.pieces(
                |sample| seen[sample],
                |triangle, piece, distance| {
                    playback.fog.lay(
                        sight,
                        triangle,
                        crate::geometry::convex::fan(piece)
                            .map(|[a, b, c]| [a.x, a.y, b.x, b.y, c.x, c.y, distance]),
                    );
                },
            );
        }
        Ok(response)
    }

    fn start_among(&self, cameras: &dyn Fn() -> Vec<Stop>) -> Result<Spot, InputError> {
        let named = match self.request.start {
            Start::At(place) => return self.engine.standing(place, "the start"),
            Start::Named(named) => named,
        };
        let cameras = cameras();
        let (centre, extremes) = centre_and_extremes(&cameras);
        Ok(cameras[if named == NamedStart::Centre { centre } else { extremes[0] }].foot)
    }

    fn ground(&self, start: Spot) -> Result<Ground<'_>, InputError> {
        Ok(Ground::around(self.engine.surfaces(), self.engine.graph()?, start, self.request.returning))
    }

    async fn walk(&self, roadmap: Arc<Roadmap>, start: Spot) -> (Vec<Tour>, Coverage) {
        self.live.meter.stage(self.stages[0]);
        let (tour, rest) = Explorer::new(roadmap, self.request.strategy, start, self.goal.clone())
            .finish(&self.live.meter)
            .await;
        (vec![tour], rest)
    }

    fn greedy(self: Rc<Self>) -> Result<Walking, InputError> {
        let TourRequest { roadmap, limits, .. } = &self.request;
        let building = roadmap.build(&self.engine, &self.goal, limits, &self.live, 0.9 * self.stages[0])?;
        Ok(Box::pin(async move {
            let roadmap = building.await?;
            let start = self.start_among(&|| roadmap.cameras())?;
            Ok(self.walk(roadmap, start).await)
        }))
    }

    fn frontier(self: Rc<Self>) -> Result<Walking, InputError> {
        Ok(Box::pin(async move {
            let surfaces = self.engine.surfaces();
            let start = self.start_among(&|| fisk_stops(surfaces))?;
            let stops = frontier_stops(&self.ground(start)?, &self.goal, &self.live.meter).await;
            let roadmap = Roadmap::new(surfaces, self.engine.pace(), &stops, self.request.roadmap.options())?;
            Ok(self.walk(Arc::new(roadmap), start).await)
        }))
    }

    fn optimised(self: Rc<Self>) -> Result<Walking, InputError> {
        Ok(Box::pin(async move {
            let Self { engine, request, goal, live, stages } = &*self;
            let start = self.start_among(&|| fisk_stops(engine.surfaces()))?;
            let brief = TourBrief {
                ground: self.ground(start)?,
                landmarks: engine.landmarks()?.1,
                pace: engine.pace(),
                goal: goal.clone(),
                start,
                walkers: request.walkers.unwrap_or(1),
                returning: request.returning,
                objective: request.objective,
                effort: request.limits.effort(),
                seed: request.limits.seed(),
            };
            live.meter.stage(stages[0]);
            let offer = |tours: &[Tour], hidden| live.offer(Response::Tour(self.respond(tours, hidden)));
            plan_tours(brief, &live.meter, &offer).await
        }))
    }

    /// `rest` is what the tours leave unseen.
    async fn finish(&self, tours: &[Tour], rest: Coverage) -> Result<TourResponse, InputError> {
        let (surfaces, meter, lens) = (self.engine.surfaces(), &self.live.meter, self.goal.facing(None));
        meter.stage(self.stages[1]);
        let (mut leftovers, mut hidden) = Default::default();
        if seen(tours) < 1.0 {
            let feet = self
                .ground(tours[0].viewpoints[0].spot)?
                .lookouts(&mut rest.clone(), lens.range, meter)
                .await;
            let eyes: Vec<Spot> =
                feet.into_iter().filter_map(|foot| Some(Stop::at(surfaces, foot)?.eye)).collect();
            (leftovers, hidden) = Leftovers::of(rest, &eyes, &lens);
        }
        let (mut response, points) = (self.respond(tours, hidden), &self.request.points);
        if response.playback.is_none() && points.is_empty() {
            return Ok(response);
        }
        let glances = glances(surfaces, &self.goal, tours, meter).await;
        if !points.is_empty() {
            response.first_seen = Some(first_seen(&surfaces.sight, &glances, points, meter).await);
        }
        if let Some(playback) = &mut response.playback {
            playback.leftovers = leftovers;
            let mut fog = Coverage::new(&surfaces.sight);
            for (index, glance) in glances.iter().enumerate() {
                fog.reveal(glance.eye, &glance.lens, |[a, b, c]| {
                    playback.fog.0.push([a.x, a.y, b.x, b.y, c.x, c.y, glance.distance])
                });
                meter.report(index as f64 / glances.len() as f64);
                meter.spend(fog.take_work()).await;
            }
        }
        Ok(response)
    }

    fn respond(&self, tours: &[Tour], hidden: f64) -> TourResponse {
        let (surfaces, request) = (self.engine.surfaces(), &self.request);
        let walk = |tour: &Tour| {
            let points = &tour.viewpoints;
            Walk {
                path: Rows::of(points.iter().map(|point| surfaces.walk.bare_position(point.spot))),
                curve: points.iter().map(|point| [point.distance, point.share]).collect(),
                length: tour.last().distance,
                by_link: (0..points.len()).filter(|&i| points[i].by_link).collect(),
                headings: request.limits.fov.map(|_| points.iter().map(|point| point.heading).collect()),
            }
        };
        let longest = (0..tours.len())
            .fold(0, |a, b| if tours[b].last().distance > tours[a].last().distance { b } else { a });
        let (Walk { path, curve, length, by_link, headings }, start) =
            (walk(&tours[longest]), tours[0].viewpoints[0].spot);
        let (team, coverage) = (team_curve(tours), seen(tours));
        let playback = request.playback.then(|| {
            let walker_sides: Vec<Rows<2>> =
                tours.iter().map(|tour| sides(&surfaces.walk, tour).into_iter().collect()).collect();
            Playback {
                fog: Rows::default(),
                sides: walker_sides[longest].clone(),
                walker_sides,
                leftovers: Leftovers::default(),
            }
        });
        let out_of_sight = if request.returning {
            "out of sight of every point that the walker can reach and return from"
        } else {
            "out of sight of every point within reach"
        };
        let short = match request.strategy {
            Strategy::Optimised => "one-way links leave no order that was found to see it too",
            Strategy::Frontier => "a one-way link led away from it",
            _ => "no camera sees it, or a one-way link led away from those that do",
        };
        TourResponse {
            strategy: request.strategy,
            start: surfaces.walk.place(start),
            path,
            curve,
            length,
            seconds: length / self.engine.pace(),
            lengths: MARKS.map(|mark| distance_to(&team, (1.0 - hidden) * (mark as f64 / 100.0))),
            coverage,
            unreachable: unreachable_share(surfaces, start),
            hidden,
            missing: missing(self.goal.share, coverage, hidden, out_of_sight, short),
            by_link,
            headings,
            walkers: (tours.len() > 1).then(|| tours.iter().map(walk).collect()),
            team_curve: (tours.len() > 1).then(|| team.into_iter().collect()),
            first_seen: None,
            playback,
        }
    }
}

fn seen(tours: &[Tour]) -> f64 {
    tours.iter().fold(0.0, |most, tour| tour.last().share.max(most))
}
