//! Tests the paper's claim on generated maps of its kinds. The level plays no part.

use serde::{Deserialize, Serialize};

use super::metered;
use crate::abstraction::{
    Abstraction, Design, Grid, MapKind, PaperMap, Reduction, frame_size, minimal_clearance, run_lengths,
};
use crate::api::Response;
use crate::api::job::Started;
use crate::error::refuse;

const SIDES: [u32; 3] = [64, 256, 512];
const MOST_MAPS: u32 = 100;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct ClaimRequest {
    /// Of each kind and size, with seeds that count on from `seed`. 3 if absent.
    pub maps: Option<u32>,
    pub seed: Option<u32>,
    /// The fewest free cells between obstacles, from 1 to 16. If absent, a 28th of the side.
    pub gap: Option<u32>,
    pub line_length: Option<u32>,
    pub star_radius: Option<u32>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ClaimResponse {
    /// For each size, all kinds together and then each by itself.
    pub ratios: Vec<ClaimRatio>,
    pub maps: Vec<ClaimMap>,
}

/// Medians over maps. Each pair is for frames of the paper's single size, and for adaptive ones.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ClaimRatio {
    pub side: u32,
    pub kind: Option<MapKind>,
    pub frame_size: f64,
    /// How many times fewer nodes frames have than the best of clique, line and star. The paper says 8 at 256.
    pub over_others: [f64; 2],
    /// The same against star. The paper says 33 at 512.
    pub over_star: [f64; 2],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ClaimMap {
    pub kind: MapKind,
    pub side: u32,
    pub seed: u32,
    pub minimal_clearance: u16,
    pub frame_size: u16,
    /// Of the grid, clique, line, star, frames of a single size, and adaptive frames.
    pub nodes: [usize; 6],
    pub edges: [usize; 6],
}

pub fn claim(&ClaimRequest { maps: count, seed, gap, line_length, star_radius }: &ClaimRequest) -> Started {
    let (count, design) = (count.unwrap_or(3), Design { line_length, star_radius, ..Design::default() });
    design.validate()?;
    if !(1..=MOST_MAPS).contains(&count) {
        refuse!("there must be from 1 to {MOST_MAPS} maps of each kind and size, not {count}");
    }
    let single = Design { single_size: Some(true), ..design };
    let methods = [Reduction::None, Reduction::Clique, Reduction::Line, Reduction::Star]
        .map(|reduction| (reduction, design));
    let methods = [&methods[..], &[(Reduction::Frame, single), (Reduction::Frame, design)]].concat();
    metered(async move |meter| {
        let (mut maps, mut done) = (Vec::new(), 0.0);
        let all =
            f64::from(count * SIDES.iter().map(|side| side * side).sum::<u32>()) * MapKind::ALL.len() as f64;
        meter.stage(1.0);
        for (side, kind) in SIDES.into_iter().flat_map(|side| MapKind::ALL.map(|kind| (side, kind))) {
            for seed in (0..count).map(|later| seed.unwrap_or(1).wrapping_add(later)) {
                let grid = Grid::of_cells(
                    side as usize,
                    &PaperMap { kind, side, gap, seed: Some(seed) }.cells()?,
                    meter,
                )
                .await;
                let (least, mut nodes, mut edges) = (minimal_clearance(&run_lengths(&grid)), [0; 6], [0; 6]);
                for (index, &(reduction, design)) in methods.iter().enumerate() {
                    [nodes[index], edges[index]] =
                        Abstraction::new(&grid, reduction, design, meter).await.size(&grid);
                }
                maps.push(ClaimMap {
                    kind,
                    side,
                    seed,
                    minimal_clearance: least,
                    frame_size: frame_size(least),
                    nodes,
                    edges,
                });
                done += f64::from(side * side);
                meter.report(done / all);
            }
        }
        let kinds = [None].into_iter().chain(MapKind::ALL.map(Some));
        let ratios = SIDES.into_iter().flat_map(|side| kinds.clone().map(move |kind| (side, kind)));
        Ok(Response::Claim(ClaimResponse {
            ratios: ratios.map(|(side, kind)| ratio(&maps, side, kind)).collect(),
            maps,
        }))
    })
}

fn ratio(maps: &[ClaimMap], side: u32, kind: Option<MapKind>) -> ClaimRatio {
    let median = |value: &dyn Fn(&ClaimMap) -> f64| {
        let mut values: Vec<f64> = maps
            .iter()
            .filter(|map| map.side == side && kind.is_none_or(|kind| kind == map.kind))
            .map(value)
            .collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2].midpoint(values[(values.len() - 1) / 2])
    };
    let over = |others: fn(&[usize; 6]) -> usize| {
        [4, 5].map(|frames| median(&|map| others(&map.nodes) as f64 / map.nodes[frames] as f64))
    };
    ClaimRatio {
        side,
        kind,
        frame_size: median(&|map| map.frame_size.into()),
        over_others: over(|nodes| nodes[1].min(nodes[2]).min(nodes[3])),
        over_star: over(|nodes| nodes[3]),
    }
}
