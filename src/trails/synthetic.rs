//! Trails that nobody walked: drawn ones, and simulated ones.

use super::playtest::index_among;
use super::{Event, Origin, Playtest, Sample, Stage, Step};
use crate::InputError;
use crate::error::refuse;
use crate::field::scatter;
use crate::geometry::{Point, Random, convex};
use crate::mesh::{Mesh, Spot};
use crate::scene::{MOST_TRAIL_POINTS, MarkKind, Markers, Place, TrailFilter, Trails};
use crate::walk::Router;

/// There are about this many samples along the level's diagonal.
const SAMPLES_ACROSS: f64 = 200.0;
const GOALS: usize = 3;
/// With fewer markers to go to, random points make up this number.
const FEWEST_STOPS: usize = 5;
/// How far a simulated walker keeps from a corner or strays from its line, at most, in samples.
const SWAY: f64 = 3.0;

/// `count` seeded spots, spread over the part of the mesh that holds one.
pub fn spots_around(mesh: &Mesh, home: Spot, count: usize, random: &mut Random) -> Vec<Spot> {
    let own = mesh.triangles().filter(|&triangle| mesh.component(triangle) == mesh.component(home.triangle));
    let mut spots =
        scatter(mesh, &own.map(|t| (t, mesh.corners(t).to_vec())).collect::<Vec<_>>(), count, random);
    random.shuffle(&mut spots);
    spots
}

/// The markers that are worth a visit.
fn stops(mesh: &Mesh, markers: &Markers) -> Vec<Spot> {
    let marks = markers.marks.iter().flat_map(|mark| match mark.kind {
        MarkKind::Area => {
            // An obstacle may stand in the middle.
            let middle = convex::middle(&mark.points);
            let outwards = |share| {
                mark.places().map(move |place| Place { at: middle.towards(place.at, share), ..place })
            };
            let mut inner = [0.0, 0.3, 0.6, 1.0].into_iter().flat_map(outwards);
            inner.find(|&place| mesh.locate(place).is_some()).into_iter().collect()
        }
        _ => mark.places().collect::<Vec<_>>(),
    });
    marks
        .chain(markers.cameras.iter().map(|camera| camera.place))
        .filter_map(|place| mesh.locate(place))
        .collect()
}

/// One walker under way.
struct Pen<'a> {
    stage: Stage<'a>,
    router: Router,
    samples: Vec<Sample>,
    at: Spot,
    time: f64,
    pace: f64,
    /// A drawn trail has none, and goes straight.
    random: Option<Random>,
}

impl<'a> Pen<'a> {
    fn new(stage: Stage<'a>, at: Spot, pace: f64, random: Option<Random>) -> Self {
        let mut pen =
            Self { stage, router: Router::default(), samples: Vec::new(), at, time: 0.0, pace, random };
        pen.mark(at, 0.0, Step::First);
        pen
    }

    fn stride(&self) -> f64 {
        self.stage.ground.mesh.bounds().diagonal() / SAMPLES_ACROSS
    }

    fn mark(&mut self, spot: Spot, seconds: f64, step: Step) {
        (self.at, self.time) = (spot, self.time + seconds);
        let (walk, floor) = (Some(spot.triangle), self.stage.floor_under(spot));
        self.samples.push(Sample { point: spot.point, time: self.time, z: 0.0, walk, floor, step });
    }

    fn step_to(&mut self, spot: Spot) {
        self.mark(spot, self.stage.ground.length(self.at, spot) / self.pace, Step::Walked);
    }

    /// Says whether there is a route.
    fn go(&mut self, goal: Spot) -> bool {
        let (graph, landmarks) = self.stage.routes.expect("trails that are not recorded come with a graph");
        if self.router.find(graph, landmarks, self.at, goal).is_none() {
            return false;
        }
        let mut steps: Vec<_> = self.router.steps_back().collect();
        steps.reverse();
        for (i, step) in steps.iter().enumerate() {
            let (corner, next) = (graph.spot(step.node), steps.get(i + 1));
            if step.by_link {
                let cost = step.distance - i.checked_sub(1).map_or(0.0, |last| steps[last].distance);
                self.mark(corner, cost / self.stage.settings.pace(), Step::Linked);
            } else if next.is_some_and(|next| next.by_link) {
                self.walk(corner);
            } else {
                let wide = self.wide_of(corner, next.map_or(goal, |next| graph.spot(next.node)));
                self.walk(wide.unwrap_or(corner));
            }
        }
        self.walk(goal);
        true
    }

    /// A spot some way out from a corner, by which the walk can go on.
    fn wide_of(&mut self, corner: Spot, next: Spot) -> Option<Spot> {
        let (ground, stride) = (self.stage.ground, self.stride());
        let reach = SWAY * stride * (0.25 + 0.75 * self.random.as_mut()?.share());
        let out = ((corner.point - self.at.point).unit() + (corner.point - next.point).unit()).unit();
        let tries = [1.0, 0.5, 0.2]
            .into_iter()
            .filter_map(|share| ground.reach(corner, corner.point + out * (share * reach)));
        tries.into_iter().find(|&spot| ground.clear(self.at, spot) && ground.clear(spot, next))
    }

    /// To a spot in a straight line from here. A simulated walker bows out to one side where there is room.
    fn walk(&mut self, to: Spot) {
        let (ground, from) = (self.stage.ground, self.at);
        let (length, left) = (from.point.distance(to.point), (to.point - from.point).left().unit());
        let (parts, most) =
            ((length / self.stride()).ceil() as usize, (SWAY * self.stride()).min(length / 10.0));
        let bow = self.random.as_mut().map_or(0.0, |random| most * (2.0 * random.share() - 1.0));
        for share in (1..parts).map(|part| part as f64 / parts as f64) {
            let on_line: Point = from.point.towards(to.point, share);
            let tries = [on_line + left * (4.0 * bow * share * (1.0 - share)), on_line].into_iter();
            let mut reached = tries.filter_map(|point| ground.reach(self.at, point));
            if let Some(spot) = reached.find(|&spot| ground.clear(spot, to)) {
                self.step_to(spot);
            }
        }
        if self.at != to {
            self.step_to(to);
        }
    }
}

impl Playtest {
    fn add_walked(
        &mut self,
        pen: Pen,
        name: String,
        team: &str,
        origin: Origin,
        filter: &TrailFilter,
    ) -> Result<(), InputError> {
        let (first, team, mut broken) = (self.samples.len(), self.team(team, filter), true);
        if first + pen.samples.len() > MOST_TRAIL_POINTS {
            refuse!("the trails have over {MOST_TRAIL_POINTS} points, which is the limit");
        }
        for sample in pen.samples {
            let kept = team.is_some() && pen.stage.keeps(filter, &sample, None);
            self.samples.extend(
                kept.then_some(Sample { step: if broken { Step::First } else { sample.step }, ..sample }),
            );
            self.filtered += usize::from(!kept);
            broken = !kept;
        }
        self.close(name, team.unwrap_or_default(), origin, first);
        Ok(())
    }

    pub(super) async fn add_drawn(&mut self, stage: Stage<'_>, trails: &Trails) -> Result<(), InputError> {
        for (number, places) in (1..).zip(&trails.drawn) {
            let mut pen: Option<Pen> = None;
            for (index, &place) in (1..).zip(places) {
                let mut note =
                    |problem| self.notes.push(format!("point {index} of drawn trail {number} {problem}"));
                match (stage.ground.mesh.locate(place), &mut pen) {
                    (None, _) => note("is where no walker can stand, and is left out"),
                    (Some(spot), None) => pen = Some(Pen::new(stage, spot, stage.settings.pace(), None)),
                    (Some(spot), Some(pen)) => {
                        if !pen.go(spot) {
                            note("cannot be reached, so the trail breaks there");
                            pen.mark(spot, 0.0, Step::First);
                        }
                    }
                }
                stage.ground.breathe().await;
            }
            if let Some(pen) = pen {
                self.add_walked(pen, format!("Drawn {number}"), "Drawn", Origin::Drawn, &trails.filter)?;
            }
        }
        Ok(())
    }

    /// Each sets out from a spawn, visits a few markers at a speed of its own, and pauses at each.
    pub(super) async fn add_simulated(
        &mut self,
        stage: Stage<'_>,
        trails: &Trails,
    ) -> Result<(), InputError> {
        let Some(simulation) = trails.simulation else { return Ok(()) };
        let (mesh, mut random) = (stage.ground.mesh, Random::new(simulation.seed.into()));
        let located =
            |places: &[Place]| places.iter().filter_map(|&place| mesh.locate(place)).collect::<Vec<_>>();
        let mut teams: Vec<_> =
            stage.markers.teams.iter().map(|team| (&*team.name, located(&team.spawns))).collect();
        teams.retain(|team| !team.1.is_empty());
        let mut stops = stops(mesh, stage.markers);
        let start = stage.markers.start.and_then(|start| mesh.locate(start));
        let home = teams.first().map(|team| team.1[0]).or(start).unwrap_or_else(|| stage.ground.roomiest());
        if stops.len() < FEWEST_STOPS {
            stops.extend(
                spots_around(mesh, home, 4 * FEWEST_STOPS, &mut random)
                    .iter()
                    .take(FEWEST_STOPS - stops.len()),
            );
        }
        if teams.is_empty() {
            teams.push(("Simulated", start.map_or_else(|| stops.clone(), |start| vec![start])));
        }
        let kind = index_among(&mut self.kinds, "simulated pause");
        for (number, (team, spawns)) in (1..=simulation.walkers).zip(teams.iter().cycle()) {
            let (spawn, pace) = (random.pick(spawns), stage.settings.pace() * (0.7 + 0.3 * random.share()));
            let own = Random::new(u64::from(simulation.seed) << 32 | u64::from(number));
            let mut pen = Pen::new(stage, spawn, pace, Some(own));
            for _ in 0..GOALS {
                let (stop, away) =
                    (random.pick(&stops), random.direction() * (2.0 * SWAY * pen.stride() * random.share()));
                if pen.go(stage.ground.cast(stop, stop.point + away, pen.stride() / 2.0).unwrap_or(stop)) {
                    let at = pen.samples[pen.samples.len() - 1];
                    let team =
                        self.team(team, &trails.filter).filter(|_| stage.keeps(&trails.filter, &at, None));
                    self.events.extend(team.map(|team| Event { kind, team, at }));
                    pen.mark(pen.at, 20.0 * random.share() * pen.stride() / pace, Step::Walked);
                }
            }
            self.add_walked(pen, format!("Simulated {number}"), team, Origin::Simulated, &trails.filter)?;
            stage.ground.breathe().await;
        }
        Ok(())
    }
}
