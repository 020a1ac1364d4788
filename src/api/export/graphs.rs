//! The tables and the shapes of answers about navigation graphs.

use serde_json::{Value, json};

use super::features::{line, point};
use super::table::{Cell, Table, row};
use crate::api::{ClaimMap, GraphCost, Response};
use crate::scene::Settings;

pub fn tables(response: &Response, settings: &Settings) -> Vec<Table> {
    let unit = settings.metres_per_unit;
    match response {
        Response::Abstract(found) => {
            let routes = (1usize..).zip(&found.lengths).zip(&found.expanded);
            let routes = routes.map(|((query, length), &expanded)| {
                row![query, length.map(|length| length * unit), expanded]
            });
            let levels =
                (1usize..).zip(&found.levels).map(|(level, &[nodes, edges])| row![level, nodes, edges]);
            let frames = found.frames.iter().map(|&[side, count]| row![side, count]);
            vec![
                Table::new("routes", "query length_m nodes_expanded", routes),
                Table::new("levels", "level nodes edges", levels),
                Table::new("frames", "side_cells frames", frames),
            ]
        }
        Response::Graphs(found) => {
            let cost = |&GraphCost { method, size, routes, expanded, query_ms, excess, worst_excess }: &GraphCost| {
                let graph = row![method.name(), size.nodes, size.edges, size.components, size.bytes, size.build_ms];
                [graph, row![found.queries, routes, expanded, query_ms, excess, worst_excess]].concat()
            };
            let columns = "method nodes edges regions bytes build_ms queries routes mean_nodes_expanded mean_query_ms mean_excess_share worst_excess_share";
            vec![Table::new("graphs", columns, found.graphs.iter().map(cost))]
        }
        Response::Clearance(found) => {
            let sizes = [found.minimal_clearance, found.frame_size].map(f64::from);
            let (widest, width) = (found.widest_agent.map(f64::from), found.minimal_width * unit);
            let all = row![found.grid.cell * unit, found.grid.free, sizes[0], sizes[1], widest, width];
            vec![
                Table::new(
                    "clearance",
                    "cell_m free_cells minimal_clearance_cells frame_size_cells widest_agent_cells minimal_width_m",
                    [all],
                ),
                Table::new(
                    "bands",
                    "from_cells cells",
                    found.bands.iter().map(|&[from, count]| row![from, count]),
                ),
                Table::new("tightest", "x y", found.tightest.iter().map(|&at| row![at])),
            ]
        }
        Response::Claim(found) => {
            let names = ["grid", "clique", "line", "star", "single_frames", "adaptive_frames"];
            let counts =
                ["nodes", "edges"].map(|what| names.map(|name| format!("{name}_{what}")).join(" ")).join(" ");
            let map = |map: &ClaimMap| {
                let numbers = [map.side, map.seed, map.minimal_clearance.into(), map.frame_size.into()]
                    .map(f64::from)
                    .map(Cell::from);
                [&row![map.kind.name()][..], &numbers, &map.nodes.map(Cell::from), &map.edges.map(Cell::from)]
                    .concat()
            };
            let ratios = found.ratios.iter().map(|ratio| {
                let ([a, b], [c, d]) = (ratio.over_others, ratio.over_star);
                row![
                    ratio.kind.map_or("all", |kind| kind.name()),
                    f64::from(ratio.side),
                    ratio.frame_size,
                    a,
                    b,
                    c,
                    d
                ]
            });
            vec![
                Table::new(
                    "maps",
                    &format!("kind side seed minimal_clearance frame_size {counts}"),
                    found.maps.iter().map(map),
                ),
                Table::new(
                    "ratios",
                    "kind side frame_size others_over_single others_over_adaptive star_over_single star_over_adaptive",
                    ratios,
                ),
            ]
        }
        _ => Vec::new(),
    }
}

pub fn features(response: &Response, settings: &Settings) -> Option<Vec<Value>> {
    match response {
        Response::Abstract(found) => {
            let routes = (1..).zip(found.routes.iter().flatten()).zip(&found.lengths).filter_map(
                |((query, route), &length)| {
                    let length = length? * settings.metres_per_unit;
                    Some(line(
                        route.as_ref()?,
                        json!({"kind": "route", "method": found.method, "query": query, "length_m": length}),
                    ))
                },
            );
            Some(routes.collect())
        }
        Response::Clearance(found) => {
            let properties = json!({"kind": "tightest-cell", "clearance_cells": found.minimal_clearance});
            Some(found.tightest.iter().map(|&at| point(at, properties.clone())).collect())
        }
        _ => None,
    }
}
