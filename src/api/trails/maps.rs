//! Heat maps of presence and events, flow lines, and clusters.

use std::sync::Arc;

use serde::Serialize;

use super::TrailsRequest;
use super::replay::{position, thinned};
use crate::InputError;
use crate::api::balance::spread;
use crate::api::{Figures, Rows};
use crate::error::refuse;
use crate::field::Tiling;
use crate::geometry::ranked;
use crate::mesh::Mesh;
use crate::scene::Position;
use crate::trails::{self, Ground, Playtest, Skeleton, Stage};

const PRESENCE_CELLS: usize = 5000;
const EVENT_CELLS: usize = 1000;
/// Flow lines and clusters are by default as coarse as this many cells.
const BUNDLES: usize = 250;
const MOST_CLUSTERS: usize = 50;
const WIDTHS: usize = 5;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailHeat {
    pub spacing: f64,
    /// The seconds or the events in all cells.
    pub total: f64,
    /// The seconds or the events that are off the floor, and so in none.
    pub missed: f64,
    /// Of the cells that have any. Its share is that of the floor in those.
    pub spread: Figures,
    /// No more than one in fifty of those cells has more.
    pub high: f64,
    /// The cell with the most.
    pub peak: Option<Position>,
    /// Without a picture: the x, y, area and value of each cell that has any.
    pub cells: Option<Rows<4>>,
    /// An even choice of up to 10,000 of the events.
    pub marks: Rows<2>,
}

fn tiling(sight: &Arc<Mesh>, request: &TrailsRequest, cells: usize) -> Result<Tiling, InputError> {
    Tiling::new(sight, request.spacing.unwrap_or_else(|| Tiling::spacing_for(sight, cells)))
}

fn heat(tiling: &Tiling, values: &[f64], all: f64, request: &TrailsRequest) -> TrailHeat {
    let (sight, pictured) = (tiling.mesh(), request.picture == Some(true));
    let used: Vec<usize> = ranked(values).into_iter().filter(|&cell| values[cell] > 0.0).collect();
    let (total, mut cells) = (used.iter().fold(0.0, |sum, &cell| sum + values[cell]), Rows::default());
    for &cell in used.iter().rev().filter(|_| !pictured) {
        let at = sight.position_of(tiling.spots[cell]);
        cells.push_between([at; 2], [at.point.x, at.point.y, tiling.weights[cell], values[cell]]);
    }
    let known: Vec<f64> = values.iter().map(|&value| if value > 0.0 { value } else { f64::NAN }).collect();
    TrailHeat {
        spacing: tiling.spacing(),
        total,
        missed: Some(all - total).filter(|&missed| missed > 1e-9 * all).unwrap_or(0.0),
        spread: spread(tiling, &known, pictured.then_some(&known)),
        high: used.get(used.len() * 49 / 50).map_or(0.0, |&cell| values[cell]),
        peak: used.last().map(|&cell| sight.position_of(tiling.spots[cell])),
        cells: (!pictured).then_some(cells),
        marks: Rows::default(),
    }
}

pub(super) async fn presence(
    stage: Stage<'_>,
    playtest: &Playtest,
    request: &TrailsRequest,
) -> Result<TrailHeat, InputError> {
    let tiling = tiling(&stage.surfaces.sight, request, PRESENCE_CELLS)?;
    let seconds = trails::presence(stage, playtest, &tiling).await;
    Ok(heat(&tiling, &seconds, trails::measure(&playtest.samples)[1], request))
}

pub(super) fn events(
    sight: &Arc<Mesh>,
    playtest: &Playtest,
    request: &TrailsRequest,
) -> Result<TrailHeat, InputError> {
    let named = |name: &String| playtest.kinds.iter().position(|kind| kind.eq_ignore_ascii_case(name));
    let kind = request.event.as_ref().map(|name| (name, named(name)));
    if let Some((name, None)) = kind {
        refuse!("no event is named \"{name}\". The trails have: {}", playtest.kinds.join(", "));
    }
    let events = playtest.events.iter().filter(|event| kind.is_none_or(|kind| kind.1 == Some(event.kind)));
    let tiling = tiling(sight, request, EVENT_CELLS)?;
    let mut counts = vec![0.0; tiling.spots.len()];
    events
        .clone()
        .filter_map(|event| tiling.sample_at(event.at.on_floor()?))
        .for_each(|cell| counts[cell] += 1.0);
    let marks = Rows::of(thinned(events.clone()).map(|event| position(sight, &event.at)));
    Ok(TrailHeat { marks, ..heat(&tiling, &counts, events.count() as f64, request) })
}

pub(super) fn reach(sight: &Mesh, request: &TrailsRequest) -> f64 {
    request.spacing.unwrap_or_else(|| Tiling::spacing_for(sight, BUNDLES))
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailFlow {
    /// Trails this near to one another are bundled.
    pub distance: f64,
    /// The passes, in either direction, along the busiest line.
    pub most: u32,
    /// The lines in bands, the quietest first.
    pub bands: Vec<FlowBand>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FlowBand {
    pub lines: Rows<4>,
    /// For each line.
    pub passes: Vec<u32>,
    /// The fewest and the most of those.
    pub range: [u32; 2],
    #[serde(skip)]
    pub ends: Vec<[Position; 2]>,
}

pub(super) async fn flow(
    ground: &Ground<'_>,
    playtest: &Playtest,
    request: &TrailsRequest,
) -> Result<TrailFlow, InputError> {
    let distance = reach(ground.mesh, request);
    let mut skeleton = Skeleton::merged(ground, &playtest.trails(), distance).await?;
    skeleton.centre(ground);
    let most = skeleton.edges.values().copied().max().unwrap_or(0);
    let mut bands = vec![FlowBand { range: [u32::MAX, 0], ..FlowBand::default() }; WIDTHS];
    for (ends, &passes) in &skeleton.edges {
        let band = &mut bands
            [(((f64::from(passes) / f64::from(most)).sqrt() * WIDTHS as f64) as usize).min(WIDTHS - 1)];
        let ends = ends.map(|end| ground.mesh.position_of(skeleton.spot(end)));
        band.lines.push_between(ends, ends.map(|end| end.point));
        band.ends.push(ends);
        band.passes.push(passes);
        band.range = [band.range[0].min(passes), band.range[1].max(passes)];
    }
    bands.retain(|band| !band.passes.is_empty());
    Ok(TrailFlow { distance, most, bands })
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailCluster {
    pub at: Position,
    pub points: u32,
    pub seconds: f64,
    /// Of all walkers' time.
    pub share: f64,
}

pub(super) async fn clusters(
    ground: &Ground<'_>,
    playtest: &Playtest,
    radius: f64,
    all: f64,
) -> Result<Vec<TrailCluster>, InputError> {
    let found = trails::clusters(ground, &playtest.trails(), radius, MOST_CLUSTERS).await?;
    let described = found.into_iter().map(|trails::Cluster { spot, points, seconds }| TrailCluster {
        at: ground.mesh.bare_position(spot),
        points,
        seconds,
        share: seconds / all,
    });
    Ok(described.collect())
}
