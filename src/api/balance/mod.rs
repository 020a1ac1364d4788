//! Requests about a competitive map. Each carries the scene's markers, as those change with no new engine.

mod field;
mod ruler;

use serde::{Deserialize, Serialize};

use super::job::Started;
use super::{Engine, Job, Response, Status};
use crate::InputError;
use crate::balance::{Arena, Sightlines, Site, Survey, Verdict, compare, longest_lines};
use crate::error::refuse;
use crate::mesh::VertexId;
use crate::scene::{Markers, Place, Questions, Revision, Scene, Settings, Shape};
pub use field::{FieldRequest, FieldResponse, Figures};
pub(super) use field::{Memory, field, spread};
pub(super) use ruler::ruler;
pub use ruler::{Avoid, RulerRequest, RulerResponse};

/// A scene less its level.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Brief {
    pub markers: Markers,
    pub settings: Settings,
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Questions>", optional))]
    pub questions: Questions,
}

impl From<&Scene> for Brief {
    fn from(scene: &Scene) -> Self {
        Self { markers: scene.markers.clone(), settings: scene.settings, questions: scene.questions.clone() }
    }
}

impl Engine {
    pub(super) fn arena<'a>(
        &'a self,
        Brief { markers, settings, questions }: &'a Brief,
    ) -> Result<Arena<'a>, InputError> {
        settings.validate()?;
        let sampled = self.sampled()?.map(|sampled| (&sampled.tiling, &sampled.panorama));
        Ok(Arena { sampled, surfaces: self.surfaces(), graph: self.graph()?, markers, settings, questions })
    }
}

impl Brief {
    /// An earlier revision, asked the same questions. One with no markers of its own gets these.
    fn earlier(&self, revision: &Revision) -> Result<(Engine, Self), InputError> {
        let bare = revision.markers == Markers::default();
        let (markers, settings) =
            if bare { (&self.markers, self.settings) } else { (&revision.markers, revision.settings) };
        let engine = Engine::new(&revision.level, &settings).map_err(|error| error.within(&revision.name))?;
        // What has another name and the same points has been renamed.
        let (mut markers, Markers { teams, marks, .. }) = (markers.clone(), &self.markers);
        for team in markers.teams.iter_mut().filter(|old| teams.iter().all(|new| new.name != old.name)) {
            teams.iter().find(|new| new.spawns == team.spawns).inspect(|new| team.name.clone_from(&new.name));
        }
        for mark in markers.marks.iter_mut().filter(|old| marks.iter().all(|new| new.name != old.name)) {
            marks
                .iter()
                .find(|new| (new.kind, &new.points) == (mark.kind, &mark.points))
                .inspect(|new| mark.name.clone_from(&new.name));
        }
        let questions = Questions { rules: revision.rules.clone(), ..self.questions.clone() };
        Ok((engine, Self { markers, settings, questions }))
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CheckResponse {
    pub rules: Vec<Verdict>,
}

pub(super) fn check(engine: &Engine, brief: &Brief) -> Started {
    engine.arena(brief)?;
    let (engine, brief, mut rules) = (engine.clone(), brief.clone(), Vec::new());
    Ok(Job::new(move || {
        let Some(rule) = brief.questions.rules.get(rules.len()) else {
            return Ok(Response::Check(CheckResponse { rules: std::mem::take(&mut rules) }).into());
        };
        rules.push(engine.arena(&brief)?.check(rule));
        Ok(Status::Working(rules.len() as f64 / brief.questions.rules.len() as f64))
    }))
}

/// For each point, the share of a source that sees it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SharesRequest {
    pub from: Watchers,
    pub points: Vec<Place>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Watchers {
    /// The floor under these shapes.
    Area(Vec<Shape>),
    /// A team, a mark or a region.
    Named { name: String, brief: Box<Brief> },
}

pub(super) fn shares(engine: &Engine, request: &SharesRequest) -> Started {
    let sight = engine.surfaces().sight.clone();
    let site = match &request.from {
        Watchers::Area(shapes) => Site::under("the area", shapes.clone(), None, &sight)?,
        Watchers::Named { name, brief } => engine.arena(brief)?.site_or_region(name)?,
    };
    let optics = engine.sampled()?.map(|sampled| sampled.panorama.optics.clone());
    drop(site.watcher(&sight, optics.as_ref())?);
    let work = move |points: &[Place]| {
        let mut watcher = site.watcher(&sight, optics.as_ref()).expect("checked before the job");
        points.iter().map(|&place| sight.locate(place).map(&mut watcher)).collect::<Vec<_>>()
    };
    Ok(Job::batch(request.points.clone(), 2048, engine.threads, work, |parts| {
        Ok(Response::Shares { shares: parts.concat() })
    }))
}

/// Ranks a level's sightlines, a few vertices at a time.
struct Ranking {
    engine: Engine,
    survey: Option<Survey>,
    done: usize,
}

impl Ranking {
    fn new(engine: &Engine) -> Result<Self, InputError> {
        let survey = engine.sampled()?.is_none().then(|| Survey::new(engine.surfaces()));
        Ok(Self { engine: engine.clone(), survey, done: 0 })
    }

    /// The lines, or else how far along it is.
    fn step(&mut self) -> Result<Sightlines, f64> {
        if let Ok(Some(sampled)) = self.engine.sampled() {
            return Ok(Sightlines {
                longest: longest_lines(self.engine.surfaces(), &sampled.panorama.optics),
                narrow: Vec::new(),
            });
        }
        let sight = &self.engine.surfaces().sight;
        let count = sight.vertex_count();
        if let Some(survey) = self.survey.take_if(|_| self.done == count) {
            return Ok(survey.finish(sight));
        }
        let next = self.done..count.min(self.done + 128);
        self.done = next.end;
        for vertex in next {
            self.survey
                .as_mut()
                .expect("a finished job is not stepped")
                .look_from(sight, sight.vertex_spot(VertexId::new(vertex)));
        }
        Err(self.done as f64 / count as f64)
    }
}

pub(super) fn sightlines(engine: &Engine) -> Started {
    let mut ranking = Ranking::new(engine)?;
    Ok(Job::new(move || {
        Ok(ranking.step().map_or_else(Status::Working, |lines| Response::Sightlines(lines).into()))
    }))
}

/// Compares an earlier revision with the engine's level.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct CompareRequest {
    pub brief: Brief,
    pub before: Revision,
}

pub(super) fn comparison(engine: &Engine, request: &CompareRequest) -> Started {
    engine.arena(&request.brief)?;
    let (old, old_brief) = request.brief.earlier(&request.before)?;
    if !old.surfaces().sight.bounds().overlaps(&engine.surfaces().sight.bounds()) {
        refuse!("the two levels lie in different places, so they are not revisions of one level");
    }
    let (engine, brief) = (engine.clone(), request.brief.clone());
    let (mut rankings, mut ranked) = ([Ranking::new(&old)?, Ranking::new(&engine)?], Vec::new());
    Ok(Job::new(move || {
        if let [before, after] = &ranked[..] {
            let arenas = [&old.arena(&old_brief)?, &engine.arena(&brief)?];
            return Ok(Response::Compare(compare(arenas, [before, after])?).into());
        }
        let share = rankings[ranked.len()].step().map(|lines| ranked.push(lines)).err().unwrap_or_default();
        Ok(Status::Working((ranked.len() as f64 + share) / 3.0))
    }))
}
