//! Requests about playtest trails and sampled roadmaps. Each carries the scene's trails, as those change with
//! no new engine.

mod maps;
mod playtest;
mod predictions;
mod replay;
mod roadmap;
mod study;

use std::rc::Rc;
use std::sync::Arc;

use super::job::{Live, Started};
use super::{Brief, Engine, Job, Request, Response};
use crate::InputError;
use crate::meter::Meter;
use crate::scene::Trails;
use crate::trails::{Ground, Playtest, Stage};
pub use maps::{TrailCluster, TrailFlow, TrailHeat};
pub use playtest::{TrailPart, TrailsRequest, TrailsResponse};
pub use predictions::{AreaVisits, TrailCoverage};
pub use roadmap::{SampledRoadmapRequest, SampledRoadmapResponse};
pub use study::{RoadmapStudyRequest, Suite, Trial};

/// The trails of the last request that asked for them to be kept.
#[derive(Debug, Default)]
pub(super) struct Memory(Option<(Brief, Trails, Arc<Playtest>)>);

pub(super) fn start(engine: &Engine, request: &Request) -> Started {
    let (engine, request, live) = (engine.clone(), request.clone(), Rc::<Live>::default());
    Ok(Job::live(live.clone(), async move {
        let meter = &live.meter;
        Ok(match request {
            Request::Trails(request) => {
                Response::Trails(Box::new(playtest::answer(&engine, &request, meter).await?))
            }
            Request::TrailMatch { alignment, matches } => {
                Response::TrailMatch { alignment: alignment.matched(matches)? }
            }
            Request::SampledRoadmap(request) => {
                Response::SampledRoadmap(Box::new(roadmap::answer(&engine, &request, meter).await?))
            }
            Request::RoadmapStudy(request) => {
                Response::RoadmapStudy { trials: study::answer(&engine, &request, meter).await? }
            }
            Request::Trials { trials } => Response::RoadmapStudy { trials },
            Request::Environment(environment) => {
                Response::Environment { scene: Box::new(environment.scene(meter).await?) }
            }
            _ => unreachable!("it is only given requests about trails"),
        })
    }))
}

impl Engine {
    fn ground<'a>(&'a self, meter: &'a Meter) -> Ground<'a> {
        Ground::new(self.surfaces(), self.pace(), meter)
    }

    fn stage<'a>(&'a self, ground: &'a Ground<'a>, Brief { markers, settings, .. }: &'a Brief) -> Stage<'a> {
        Stage { surfaces: self.surfaces(), ground, markers, settings, routes: None }
    }

    /// The trails on this level. With `remember`, they are laid only if they differ from the last ones.
    async fn playtest(
        &self,
        brief: &Brief,
        trails: &Trails,
        remember: bool,
        meter: &Meter,
    ) -> Result<Arc<Playtest>, InputError> {
        brief.settings.validate()?;
        let is_same = |(old_brief, old, _): &&(Brief, Trails, _)| {
            (&old.recordings, &old.drawn, old.simulation, &old.filter, old_brief.settings)
                == (&trails.recordings, &trails.drawn, trails.simulation, &trails.filter, brief.settings)
                && (trails.simulation.is_none() || old_brief.markers == brief.markers)
        };
        if remember {
            let mut memory = self.trail_memory();
            match memory.0.as_ref().filter(is_same) {
                Some((.., playtest)) => return Ok(playtest.clone()),
                None => memory.0 = None,
            }
        }
        let (ground, routed) = (self.ground(meter), !trails.drawn.is_empty() || trails.simulation.is_some());
        let stage =
            Stage { routes: routed.then(|| self.landmarks()).transpose()?, ..self.stage(&ground, brief) };
        let playtest = Arc::new(Playtest::new(stage, trails).await?);
        if remember {
            self.trail_memory().0 = Some((brief.clone(), trails.clone(), playtest.clone()));
        }
        Ok(playtest)
    }
}
