//! Requests for the thesis' study: each of its strategies from each camera.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::roadmap::RoadmapRequest;
use crate::api::job::{Live, Started, share_out};
use crate::api::{Engine, Job, Response};
use crate::error::refuse;
use crate::explore::{Run, Study, Summary, summarise};

/// Each thread does this many runs between two reports of progress.
const RUNS_A_THREAD: usize = 40;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct StudyRequest {
    #[serde(flatten)]
    pub limits: Limits,
    #[serde(flatten)]
    pub roadmap: RoadmapRequest,
    /// `[i, n]` does only the part `i` of `n`, counted from 0. A `summary` request takes the runs of all.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub part: Option<[usize; 2]>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct StudyResponse {
    /// A tour request with a run's `start` and `strategy`, and the study's options, gives that run's tour.
    pub runs: Vec<Run>,
    /// The number of cameras, in all parts together.
    pub cameras: usize,
    /// The share of the floor that the runs count as 100%.
    pub whole: f64,
    /// Of these runs.
    pub strategies: Vec<Summary>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SummaryRequest {
    /// In any order.
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SummaryResponse {
    pub strategies: Vec<Summary>,
}

pub fn study(engine: &Engine, request: &StudyRequest) -> Started {
    let [part, parts] = request.part.unwrap_or([0, 1]);
    if part >= parts {
        refuse!("the parts of a study are counted from 0, so there is no part {part} of {parts}");
    }
    let (goal, live) = (request.limits.goal(engine.surfaces())?, Rc::new(Live::default()));
    let building = request.roadmap.build(engine, &goal, &request.limits, &live, 0.7)?;
    let engine = engine.clone();
    Ok(Job::live(live.clone(), async move {
        let (study, meter) = (Study::new(engine.surfaces(), building.await?, goal), &live.meter);
        let (numbers, mut runs) = (study.part(part, parts), Vec::new());
        let first = meter.progress();
        let along = |done: usize| first + (1.0 - first) * done as f64 / numbers.len() as f64;
        if cfg!(not(target_arch = "wasm32")) && engine.threads > 1 {
            for batch in numbers.chunks(RUNS_A_THREAD * engine.threads) {
                let work =
                    |numbers: &[usize]| numbers.iter().map(|&number| study.run(number)).collect::<Vec<_>>();
                runs.extend(share_out(batch, engine.threads, &work).into_iter().flatten());
                meter.stage(along(runs.len()));
                meter.report(1.0);
                meter.pause().await;
            }
        } else {
            for &number in &numbers {
                meter.stage(along(runs.len() + 1));
                runs.push(study.record(number, study.explorer(number).finish(meter).await.0));
            }
        }
        let strategies = summarise(&runs);
        Ok(Response::Study(StudyResponse {
            runs,
            cameras: study.camera_count(),
            whole: study.whole,
            strategies,
        }))
    }))
}

pub fn summary(request: &SummaryRequest) -> Started {
    if let Some(index) =
        request.runs.iter().position(|run| !run.curve.iter().all(|length| (0.0..1e100).contains(length)))
    {
        refuse!("run {} has a length that is not a number of 0 or more", index + 1);
    }
    Ok(Job::done(Response::Summary(SummaryResponse { strategies: summarise(&request.runs) })))
}
