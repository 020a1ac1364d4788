//! The part of the engine that the page's first wasm module leaves out.

use std::sync::{Arc, Mutex, MutexGuard};

use super::{
    Engine, Job, Request, Response, StudyRequest, TourRequest, balance, explore, export, graphs, heights,
    stealth, trails, walk,
};
use crate::InputError;
use crate::explore::Strategy;
use crate::scene::Level;

/// What each analysis keeps from its last request.
#[derive(Debug, Default)]
pub(super) struct Recent {
    memory: Mutex<balance::Memory>,
    prowl: Mutex<Option<Arc<stealth::Remembered>>>,
    trails: Mutex<trails::Memory>,
    graphs: Mutex<graphs::Memory>,
    /// The side of a cell, if the level's file is a grid.
    own_cell: Option<f64>,
}

impl Recent {
    pub fn new(level: &Level) -> Self {
        Self { own_cell: level.cell, ..Self::default() }
    }
}

impl Engine {
    /// Builds now all that a request needs of the level alone. Only for timing the two apart.
    pub fn prepare(&self, request: &Request) -> Result<(), InputError> {
        if self.terms(request).is_some() {
            self.sampled()?;
        }
        match request {
            Request::Path(_) | Request::Ruler(_) => self.landmarks().map(drop),
            Request::Patrols { .. }
            | Request::Cones { .. }
            | Request::Manifold(_)
            | Request::Gaps(_)
            | Request::Seen { .. }
            | Request::Sneak { .. }
            | Request::Prowl(_) => self.landmarks().map(drop),
            Request::Flood(_)
            | Request::Timings { .. }
            | Request::Chokes { .. }
            | Request::Check { .. }
            | Request::Field(_) => self.graph().map(drop),
            Request::Tour(tour) if tour.strategy == Strategy::Optimised => self.landmarks().map(drop),
            Request::Tour(tour) if tour.strategy == Strategy::Frontier => self.graph().map(drop),
            Request::Abstract(request) => graphs::prepare(self, request),
            Request::Explorability(_) => self.landmarks().map(drop),
            Request::SampledRoadmap(_) => self.landmarks().map(drop),
            Request::Tour(TourRequest { roadmap, .. })
            | Request::Study(StudyRequest { roadmap, .. })
            | Request::Roadmap(roadmap)
                if roadmap.is_default() =>
            {
                self.roadmap().map(drop)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn start_in_full(&self, request: &Request) -> Result<Job, InputError> {
        match request {
            Request::Roadmap(request) => explore::roadmap(self, request),
            Request::Path(request) => walk::path(self, request),
            Request::Cameras(request) => explore::cameras(self, request),
            Request::Solid => {
                let sight = &self.surfaces().sight;
                let soup = self.with_heights().map_or_else(
                    || Ok(heights::low_walls(sight)),
                    |_| self.solid().map(|solid| solid.soup),
                )?;
                Ok(Job::done(Response::Solid(heights::solid(sight, &soup))))
            }
            Request::Study(request) => explore::study(self, request),
            Request::Summary(request) => explore::summary(request),
            Request::Explorability(request) => explore::explorability(self, request),
            Request::Timings { brief } => Ok(Job::done(Response::Timings(self.arena(brief)?.timings()?))),
            Request::Sightlines => balance::sightlines(self),
            Request::Shares(request) => balance::shares(self, request),
            Request::Chokes { brief } => Ok(Job::done(Response::Chokes(self.arena(brief)?.chokes()?))),
            Request::Ruler(request) => balance::ruler(self, request),
            Request::Field(request) => balance::field(self, request),
            Request::Check { brief } => balance::check(self, brief),
            Request::Compare(request) => balance::comparison(self, request),
            Request::Patrols { brief } => stealth::patrols(self, brief),
            Request::Cones { brief, time } => stealth::cones(self, brief, *time),
            Request::Manifold(request) => Ok(stealth::manifold(self, request)),
            Request::Gaps(request) => Ok(stealth::gaps(self, request)),
            Request::Seen { brief, points } => Ok(stealth::seen(self, brief, points)),
            Request::Sneak { brief } => Ok(stealth::sneak(self, brief)),
            Request::Prowl(request) => Ok(stealth::prowl(self, request)),
            Request::Abstract(request) => graphs::abstraction(self, request),
            Request::Graphs(request) => graphs::compare(self, request),
            Request::Clearance(request) => graphs::clearance(self, request),
            Request::PaperMap(map) => Ok(Job::done(Response::PaperMap { text: map.text()? })),
            Request::Claim(request) => graphs::claim(request),
            Request::Export(request) => export::export(self, request),
            Request::Trails(_)
            | Request::TrailMatch { .. }
            | Request::SampledRoadmap(_)
            | Request::RoadmapStudy(_)
            | Request::Trials { .. }
            | Request::Environment(_) => trails::start(self, request),
            _ => unreachable!("`start` has answered the others"),
        }
    }

    pub(super) fn memory(&self) -> MutexGuard<'_, balance::Memory> {
        self.recent().memory.lock().expect("no request panics")
    }

    pub(super) fn last_prowl(&self) -> MutexGuard<'_, Option<Arc<stealth::Remembered>>> {
        self.recent().prowl.lock().expect("no request panics")
    }

    pub(super) fn own_cell(&self) -> Option<f64> {
        self.recent().own_cell
    }

    pub(super) fn graphs(&self) -> MutexGuard<'_, graphs::Memory> {
        self.recent().graphs.lock().expect("no request panics")
    }

    pub(super) fn trail_memory(&self) -> MutexGuard<'_, trails::Memory> {
        self.recent().trails.lock().expect("no request panics")
    }
}
