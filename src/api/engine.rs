use std::sync::{Arc, Mutex, OnceLock};

use super::heights::Sampled;
use super::{Job, Request, Response, explore, level, sight, walk};
use crate::InputError;
use crate::error::refuse;
use crate::explore::{Roadmap, RoadmapOptions, fisk_stops};
use crate::mesh::{Solid, Spot, Surfaces};
use crate::scene::{Camera, Level, MarkKind, Markers, Place, Repair, Settings};
use crate::sight::{Coverage, Optics};
use crate::walk::{Graph, Landmarks};

/// Answers requests about one level. What depends on the level alone is built when first needed,
/// and kept. Clones share it.
#[derive(Clone, Debug)]
pub struct Engine {
    kept: Arc<Kept>,
    pub(super) threads: usize,
}

#[derive(Debug)]
struct Kept {
    surfaces: Surfaces,
    pace: f64,
    graph: OnceLock<Result<Graph, InputError>>,
    landmarks: OnceLock<Landmarks>,
    roadmap: OnceLock<Result<Arc<Roadmap>, InputError>>,
    /// What the cameras that stayed put in the last request see.
    steady: Mutex<Option<(Vec<Camera>, Coverage)>>,
    #[cfg(not(slim))]
    recent: super::full::Recent,
    /// Only if the level has heights.
    source: Option<(Level, Settings)>,
    sampled: OnceLock<Result<Sampled, InputError>>,
}

impl Engine {
    pub fn new(level: &Level, settings: &Settings) -> Result<Self, InputError> {
        settings.validate()?;
        let source = level
            .has_heights()
            .then(|| InputError::unless_full_module().map(|()| (level.clone(), *settings)))
            .transpose()?;
        level.terrain.iter().try_for_each(|terrain| terrain.check_scale(settings.metres_per_unit))?;
        let kept = Kept {
            surfaces: Surfaces::with_radius(level, settings.radius)?,
            pace: settings.pace(),
            graph: OnceLock::new(),
            landmarks: OnceLock::new(),
            roadmap: OnceLock::new(),
            steady: Mutex::default(),
            #[cfg(not(slim))]
            recent: super::full::Recent::new(level),
            source,
            sampled: OnceLock::new(),
        };
        Ok(Self { kept: Arc::new(kept), threads: 1 })
    }

    /// Shares lists of views, routes, teams and a study's tours between threads. The answers stay the same.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    pub fn surfaces(&self) -> &Surfaces {
        &self.kept.surfaces
    }

    pub fn start(&self, request: &Request) -> Result<Job, InputError> {
        let done = |response| Ok(Job::done(response));
        match request {
            Request::Info => done(Response::Info(level::info(self.surfaces()))),
            Request::Plan => done(Response::Plan(level::plan(self))),
            Request::Snap(request) => done(Response::Snap(level::snap(self.surfaces(), request))),
            Request::Astray { markers } => done(Response::Astray { markers: self.astray(markers) }),
            Request::View(request) => sight::view(self, request),
            Request::Coverage(request) => done(Response::Coverage(sight::coverage(self, request)?)),
            Request::Tour(request) => explore::tour(self, request),
            Request::Flood(request) => walk::flood(self, request),
            #[cfg(not(slim))]
            _ => self.start_in_full(request),
            #[cfg(slim)]
            _ => InputError::unless_full_module().map(|()| unreachable!("this is not the full module")),
        }
    }

    pub fn run(&self, request: &Request) -> Result<Response, InputError> {
        self.start(request)?.finish()
    }

    /// The markers that are off the floor, or where no walker can stand. None is ever moved.
    pub fn astray(&self, markers: &Markers) -> Vec<Repair> {
        let mut found = Vec::new();
        let mut check = |place: Place, walks: bool, name: std::fmt::Arguments| {
            let problem = self
                .standing(place, name)
                .err()
                .filter(|_| walks || self.surfaces().sight.locate(place).is_none());
            found.extend(problem.map(|problem| Repair::new(problem.to_string(), place.at)));
        };
        markers.start.inspect(|&start| check(start, true, format_args!("the start")));
        (1..)
            .zip(&markers.cameras)
            .for_each(|(i, camera)| check(camera.place, false, format_args!("camera {i}")));
        for team in &markers.teams {
            (1..)
                .zip(&team.spawns)
                .for_each(|(i, &spawn)| check(spawn, true, format_args!("spawn {i} of {}", team.name)));
        }
        for mark in
            markers.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::Group | MarkKind::Patrol))
        {
            for (i, place) in (1..).zip(mark.places()) {
                check(place, mark.kind == MarkKind::Patrol, format_args!("point {i} of {}", mark.name));
            }
        }
        found
    }

    /// The level and its settings, if it has heights. The page's first module has no such level, and so
    /// none of the code for one.
    #[inline(always)]
    pub(super) fn with_heights(&self) -> Option<&(Level, Settings)> {
        self.kept.source.as_ref().filter(|_| !cfg!(slim))
    }

    pub(super) fn solid(&self) -> Result<Solid, InputError> {
        let Some((level, settings)) = self.with_heights() else { refuse!("the level is flat") };
        Solid::new(level, self.surfaces(), settings)
    }

    /// What sight rests on, if the level has heights.
    #[inline(always)]
    pub(super) fn sampled(&self) -> Result<Option<&Sampled>, InputError> {
        let Some((_, settings)) = self.with_heights() else { return Ok(None) };
        let build = || Sampled::new(&Arc::new(Optics::new(&self.surfaces().sight, &self.solid()?, settings)));
        self.kept.sampled.get_or_init(build).as_ref().map(Some).map_err(Clone::clone)
    }

    #[cfg(not(slim))]
    pub(super) fn recent(&self) -> &super::full::Recent {
        &self.kept.recent
    }

    /// In the level's units a second.
    pub(super) fn pace(&self) -> f64 {
        self.kept.pace
    }

    pub(super) fn graph(&self) -> Result<&Graph, InputError> {
        let Kept { surfaces, pace, graph, .. } = &*self.kept;
        graph
            .get_or_init(|| Graph::new(&surfaces.walk, &surfaces.links, *pace, &[]))
            .as_ref()
            .map_err(Clone::clone)
    }

    pub(super) fn landmarks(&self) -> Result<(&Graph, &Landmarks), InputError> {
        let graph = self.graph()?;
        Ok((graph, self.kept.landmarks.get_or_init(|| Landmarks::new(graph))))
    }

    pub(super) fn roadmap(&self) -> Result<&Arc<Roadmap>, InputError> {
        let Kept { surfaces, pace, roadmap, .. } = &*self.kept;
        roadmap
            .get_or_init(|| {
                Roadmap::new(surfaces, *pace, &fisk_stops(surfaces), RoadmapOptions::default()).map(Arc::new)
            })
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The coverage of these cameras, built only if they differ from the last ones.
    pub(super) fn steady_coverage(&self, cameras: &[Camera], build: impl FnOnce() -> Coverage) -> Coverage {
        let mut steady = self.kept.steady.lock().expect("no request panics");
        steady.take_if(|(known, _)| known != cameras);
        steady.get_or_insert_with(|| (cameras.to_vec(), build())).1.clone()
    }

    /// The spot where a walker stands, or a refusal that calls the place by this name.
    pub(super) fn standing(&self, place: Place, name: impl std::fmt::Display) -> Result<Spot, InputError> {
        let Surfaces { walk, sight, .. } = self.surfaces();
        match walk.locate(place) {
            Some(spot) => Ok(spot),
            None if sight.locate(place).is_some() => {
                refuse!(
                    "{name}, {}, is where no walker can stand: too near a wall, or on water or cover",
                    walk.echo(place)
                )
            }
            None => refuse!("{name}, {}, is off the floor", walk.echo(place)),
        }
    }
}
