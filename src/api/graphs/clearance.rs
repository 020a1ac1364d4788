//! The clearance map, and what the paper's two listings make of it.

use serde::{Deserialize, Serialize};

use super::built::raster;
use super::picture::paint_cells;
use super::{GridSummary, NO_ROOM_AT_SEAMS, metered};
use crate::abstraction::{Nodes, frame_size, minimal_clearance, run_lengths};
use crate::api::job::Started;
use crate::api::{Engine, Response, Rows};
use crate::error::refuse;
use crate::scene::Position;

const LISTED: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum ClearanceMap {
    /// The paper's: the shorter of the free runs along a cell's row and its column.
    #[default]
    Runs,
    /// The side of the widest agent that can stand on a cell.
    Room,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct ClearanceRequest {
    pub cell: Option<f64>,
    /// Which one `bands` and `picture` are of.
    pub map: Option<ClearanceMap>,
    pub picture: Option<bool>,
}

/// Sizes are in cells.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ClearanceResponse {
    pub grid: GridSummary,
    /// Listing 1: the shortest free run along any row or column.
    pub minimal_clearance: u16,
    /// The same from wall to wall, in the level's units. It is no whole number of cells where walls run through those.
    pub minimal_width: f64,
    /// Listing 2: the one size of frame that this allows.
    pub frame_size: u16,
    /// Absent where a navmesh's floors overlap.
    pub widest_agent: Option<u8>,
    /// How many cells lie in a run that short, and the first 500.
    pub tightest_count: usize,
    pub tightest: Vec<Position>,
    /// The least value of each band of the map, and its number of cells.
    pub bands: Vec<[usize; 2]>,
    /// Triangles, with the index of their band. Absent too if there are too many to draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub picture: Option<Rows<7>>,
}

pub fn clearance(engine: &Engine, request: &ClearanceRequest) -> Started {
    let (engine, request) = (engine.clone(), request.clone());
    metered(async move |meter| {
        let (raster, _) = raster(&engine, request.cell, meter).await?;
        let (grid, is_room) = (&raster.grid, request.map == Some(ClearanceMap::Room));
        if is_room && grid.has_seams() {
            refuse!("{NO_ROOM_AT_SEAMS}");
        }
        let runs = run_lengths(grid);
        let (least, cells) =
            (minimal_clearance(&runs), (0..grid.span() as u32).filter(|&cell| grid.has(cell)));
        meter.pause().await;
        let steps: [u16; 7] = if is_room { [1, 2, 3, 5, 9, 17, 33] } else { [1, 3, 5, 9, 17, 33, 65] };
        let band = |cell: u32| {
            let value = if is_room { grid.room(cell).into() } else { runs[cell as usize] };
            steps.partition_point(|&step| step <= value) - 1
        };
        let mut bands = steps.map(|step| [step.into(), 0]);
        cells.clone().for_each(|cell| bands[band(cell)][1] += 1);
        let tightest = cells.clone().filter(|&cell| runs[cell as usize] == least);
        Ok(Response::Clearance(ClearanceResponse {
            grid: GridSummary::of(&engine, &raster, !grid.has_seams()),
            minimal_clearance: least,
            minimal_width: raster.minimal_width(meter).await,
            frame_size: frame_size(least),
            widest_agent: cells.map(|cell| grid.room(cell)).max().filter(|_| !grid.has_seams()),
            tightest_count: tightest.clone().count(),
            tightest: tightest.take(LISTED).map(|cell| raster.position(cell)).collect(),
            bands: bands.into(),
            picture: request
                .picture
                .unwrap_or_default()
                .then(|| paint_cells(&raster, |cell| Some(band(cell) as u32)))
                .flatten(),
        }))
    })
}
