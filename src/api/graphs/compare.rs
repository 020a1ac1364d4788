//! What each graph of a level costs, over the same queries.

use serde::{Deserialize, Serialize};

use super::built::{Built, Pair, Searcher, raster};
use super::{GraphChoices, GraphMethod, GraphSize, GridSummary, Queries, metered};
use crate::InputError;
use crate::api::job::Started;
use crate::api::stopwatch::timed;
use crate::api::{Engine, Response};
use crate::meter::Meter;

/// Without queries, there are this many random ones, or on a large grid as many as cover this many cells.
const USUAL_QUERIES: usize = 200;
const USUAL_CELLS: usize = 200_000_000;
/// Queries are repeated until they take long enough for a browser's coarse clock.
const LEAST_MS: f64 = 15.0;
/// A first run that takes this long is not noticeably slowed by its cold start.
const WARM_MS: f64 = 250.0;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GraphsRequest {
    #[serde(flatten)]
    pub choices: GraphChoices,
    #[serde(flatten)]
    pub queries: Queries,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GraphsResponse {
    pub grid: GridSummary,
    pub queries: usize,
    /// The plain grid comes first. The mesh and the corner graph are left out for an agent wider than a cell.
    pub graphs: Vec<GraphCost>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GraphCost {
    pub method: GraphMethod,
    #[serde(flatten)]
    pub size: GraphSize,
    /// How many of the queries have a route.
    pub routes: usize,
    /// The mean for a query, with the refinement. So is the time.
    pub expanded: f64,
    pub query_ms: f64,
    /// The mean share by which a route is longer than the grid's shortest. Absent if no query has both.
    pub excess: Option<f64>,
    pub worst_excess: Option<f64>,
}

pub fn compare(engine: &Engine, request: &GraphsRequest) -> Started {
    request.choices.validate()?;
    let (engine, request) = (engine.clone(), request.clone());
    metered(async move |meter| costs(&engine, request, meter).await.map(Response::Graphs))
}

async fn costs(
    engine: &Engine,
    GraphsRequest { choices, mut queries }: GraphsRequest,
    meter: &Meter,
) -> Result<GraphsResponse, InputError> {
    let timed_raster = raster(engine, choices.cell, meter).await?;
    let raster = &*timed_raster.0;
    let agent = choices.agent(raster)?;
    let mut grid = GridSummary::of(engine, raster, agent > 1);
    let mut pairs = queries.cells(engine, raster, agent)?;
    if pairs.is_empty() {
        queries.random = Some(USUAL_QUERIES.min(USUAL_CELLS / grid.free) as u32);
        pairs = queries.cells(engine, raster, agent)?;
    }

    let (mut graphs, mut shortest) = (Vec::new(), Vec::new());
    for method in GraphMethod::ALL.into_iter().filter(|method| agent == 1 || method.reduction().is_some()) {
        meter.stage(0.5 + 0.5 * graphs.len() as f64 / 6.0);
        let built = match Built::new(engine, &timed_raster, method, choices.design, meter).await {
            Ok(built) => built,
            Err(error) => {
                grid.notes.push(format!("The corner graph is left out: {error}."));
                continue;
            }
        };
        let (found, query_ms) = measure(&built, &pairs, agent, meter).await;
        if method == GraphMethod::None {
            shortest = found.iter().map(|found| found.0).collect();
        }
        let excess = found
            .iter()
            .zip(&shortest)
            .filter_map(|(found, shortest)| Some(found.0? / shortest.filter(|&length| length > 0.0)? - 1.0));
        let excess: Vec<f64> = excess.collect();
        graphs.push(GraphCost {
            method,
            size: built.size,
            routes: found.iter().filter(|found| found.0.is_some()).count(),
            expanded: found.iter().map(|found| found.1 as f64).sum::<f64>() / pairs.len() as f64,
            query_ms: query_ms / pairs.len() as f64,
            excess: (!excess.is_empty()).then(|| excess.iter().sum::<f64>() / excess.len() as f64),
            worst_excess: excess.into_iter().reduce(f64::max),
        });
    }

    let (count, lost) = (pairs.len(), pairs.len() - graphs[0].routes);
    grid.notes
        .extend((lost > 0).then(|| format!("{lost} of the {count} queries have no route on the grid.")));
    grid.notes.extend(queries.doubt(engine, raster, GraphMethod::None, agent, &shortest));
    Ok(GraphsResponse { grid, queries: count, graphs })
}

/// Each query's length and nodes expanded, and the milliseconds for all.
async fn measure(
    built: &Built,
    pairs: &[Pair],
    agent: u8,
    meter: &Meter,
) -> (Vec<(Option<f64>, usize)>, f64) {
    let (mut searcher, mut found, mut rounds) = (Searcher::default(), Vec::with_capacity(pairs.len()), 1u32);
    loop {
        let is_first = found.is_empty();
        let run = async {
            for _ in 0..rounds {
                found.clear();
                for &pair in pairs {
                    let answer = searcher.find(built, pair, agent);
                    found.push(answer);
                    meter.report(found.len() as f64 / pairs.len() as f64);
                    meter.spend(Searcher::work(answer.1)).await;
                }
            }
        };
        let ((), ms) = timed(run).await;
        if ms >= if is_first { WARM_MS } else { LEAST_MS } || rounds > 1 << 20 {
            return (found, ms / f64::from(rounds));
        }
        rounds *= if ms < LEAST_MS { 3 } else { 1 };
    }
}
