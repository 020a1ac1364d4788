//! The tables, shapes and graphs of trails and roadmaps.

use serde_json::{Value, json};

use super::Network;
use super::features::{line, point};
use super::table::{Table, row};
use crate::InputError;
use crate::api::{Response, Rows, SampledRoadmapResponse, TrailHeat, TrailsResponse, Trial};
use crate::error::refuse;
use crate::mesh::Mesh;
use crate::scene::{Position, Settings};
use crate::trails::roadmap::{Edge, EdgeKind};

const STEPS: [&str; 5] = ["", "walked", "by a link", "through a wall", "off walkable floor"];

fn word(value: impl serde::Serialize) -> String {
    json!(value).as_str().unwrap_or_default().into()
}

pub fn tables(mesh: &Mesh, response: &Response, settings: &Settings) -> Vec<Table> {
    let unit = settings.metres_per_unit;
    match response {
        Response::Trails(found) => of_trails(found, unit),
        Response::SampledRoadmap(found) => {
            let rows = found.pairs.iter().zip(found.lengths.iter().zip(&found.shortest)).map(
                |([a, b], (own, best))| {
                    row![
                        mesh.echo(*a),
                        mesh.echo(*b),
                        own.map(|own| own * unit),
                        best.map(|best| best * unit)
                    ]
                },
            );
            vec![Table::new("routes", "x1 y1 x2 y2 length_m shortest_m", rows)]
        }
        Response::RoadmapStudy { trials } => {
            let rows = trials.iter().map(|own @ Trial { environment, method, .. }| {
                let (level, suite, runs) =
                    (environment.as_deref().unwrap_or("level"), word(own.suite), f64::from(own.runs));
                row![
                    level,
                    &*suite,
                    &**method,
                    runs,
                    own.success,
                    own.stretch,
                    own.build_ms,
                    own.plan_ms,
                    own.checks,
                    own.nodes
                ]
            });
            let columns =
                "environment suite method runs success length_over_shortest build_ms plan_ms checks nodes";
            vec![Table::new("trials", columns, rows)]
        }
        _ => Vec::new(),
    }
}

fn of_trails(found: &TrailsResponse, unit: f64) -> Vec<Table> {
    let mut tables = Vec::new();
    let heat = |name, columns, heat: &Option<TrailHeat>| {
        let cells = heat.as_ref()?.cells.as_ref()?;
        Some(Table::new(
            name,
            columns,
            cells.positions().zip(&cells.0).map(|(at, own)| row![at, own[2] * unit * unit, own[3]]),
        ))
    };
    tables.extend(found.points.iter().zip(&found.walkers).map(|(points, walkers)| {
        let rows = points.positions().zip(&points.0).map(|(at, &[.., time, walker, on_floor, step])| {
            let own = &walkers[walker as usize];
            row![&*own.name, &*own.team, time, at, &*word(own.origin), on_floor, STEPS[step as usize]]
        });
        Table::new("points", "id team seconds x y origin on_floor reached", rows)
    }));
    tables.extend(heat("presence", "x y area_m2 seconds", &found.presence));
    tables.extend(heat("events", "x y area_m2 events", &found.events));
    tables.extend(found.flow.iter().map(|flow| {
        let lines = flow.bands.iter().rev().flat_map(|band| band.ends.iter().zip(&band.passes));
        Table::new(
            "flow",
            "x1 y1 x2 y2 passes",
            lines.map(|(&[a, b], &passes)| row![a, b, f64::from(passes)]),
        )
    }));
    tables.extend(found.clusters.iter().map(|clusters| {
        let rows = clusters.iter().map(|own| row![own.at, own.seconds, own.share, f64::from(own.points)]);
        Table::new("clusters", "x y seconds share_of_time points", rows)
    }));
    if let Some(areas) = &found.areas {
        let stays = areas.iter().flat_map(|area| {
            let walkers = area.walkers.iter().flatten();
            walkers.map(|own| row![&*area.name, &*own.name, &*own.team, own.seconds, own.share, own.arrival])
        });
        let arrivals = areas.iter().flat_map(|area| {
            let teams = area.arrivals.iter();
            teams.map(|own| {
                row![&*area.name, &*own.team, own.walkers, own.arrived, own.first, own.median, own.flood]
            })
        });
        let totals = areas.iter().map(|area| row![&*area.name, area.seconds, area.share, area.floor_share]);
        tables.extend([
            Table::new("shares", "area walker team seconds share_of_time arrival_seconds", stays),
            Table::new(
                "arrivals",
                "area team walkers arrived first_seconds median_seconds flood_seconds",
                arrivals,
            ),
            Table::new("areas", "area seconds share_of_time share_of_floor", totals),
        ]);
    }
    tables.extend(found.coverage.iter().map(|coverage| {
        let rows = coverage.curves.iter().flat_map(|own| {
            let name = own.strategy.map_or(&*coverage.walker, |strategy| strategy.name());
            own.curve.0.iter().map(move |&[seconds, share]| row![name, seconds, share])
        });
        Table::new("coverage", "walker seconds share_seen", rows)
    }));
    tables.extend(found.walkers.iter().map(|walkers| {
        let rows = walkers.iter().map(|own| {
            row![
                &*own.name,
                &*own.team,
                &*word(own.origin),
                own.points,
                own.off_floor,
                own.length * unit,
                own.seconds
            ]
        });
        Table::new("walkers", "walker team origin points off_floor length_m seconds", rows)
    }));
    tables
}

pub fn features(response: &Response, settings: &Settings) -> Vec<Value> {
    let through = |points: &[Position], properties| line(&Rows::of(points.iter().copied()), properties);
    let mut features = Vec::new();
    match response {
        Response::Trails(found) => {
            for (points, walkers) in found.points.iter().zip(&found.walkers) {
                let rows: Vec<_> = points.positions().zip(&points.0).collect();
                features.extend(rows.chunk_by(|_, next| next.1[5] > 0.0).map(|piece| {
                    // A line has two points or more.
                    let piece = piece.repeat(if piece.len() < 2 { 2 } else { 1 });
                    let (own, (at, times)): (_, (Vec<_>, Vec<_>)) =
                        (&walkers[piece[0].1[3] as usize], piece.iter().map(|&(at, row)| (at, row[2])).unzip());
                    through(&at, json!({"kind": "trail", "id": own.name, "team": own.team, "origin": own.origin, "times": times}))
                }));
            }
            let lines = found
                .flow
                .iter()
                .flat_map(|flow| &flow.bands)
                .flat_map(|band| band.ends.iter().zip(&band.passes));
            features
                .extend(lines.map(|(ends, passes)| through(ends, json!({"kind": "flow", "passes": passes}))));
            let clusters = found.clusters.iter().flatten();
            features.extend(clusters.map(|own| {
                point(own.at, json!({"kind": "cluster", "seconds": own.seconds, "share_of_time": own.share}))
            }));
        }
        Response::SampledRoadmap(found) => {
            let both = [
                ("route", &found.routes, &found.lengths),
                ("shortest", &found.shortest_routes, &found.shortest),
            ];
            for (kind, routes, lengths) in both {
                features.extend((1..).zip(routes.iter().flatten().zip(lengths)).filter_map(|(pair, (route, &length))| {
                    let properties = json!({"kind": kind, "pair": pair, "length_m": length? * settings.metres_per_unit});
                    Some(through(route.as_ref()?, properties))
                }));
            }
        }
        _ => {}
    }
    features
}

/// With links in it the graph is directed, and has every other edge both ways.
pub fn network(walk: &Mesh, found: &SampledRoadmapResponse) -> Result<Network, InputError> {
    let Some(net) = &found.graph else { refuse!("the roadmap's graph was not asked for") };
    let directed = net.edges.iter().any(|edge| edge.kind == EdgeKind::Link);
    let back = net.edges.iter().filter(|edge| directed && edge.kind != EdgeKind::Link);
    let back = back.map(|&edge| Edge { ends: [edge.ends[1], edge.ends[0]], ..edge });
    let edges: Vec<Edge> = net.edges.iter().copied().chain(back).collect();
    let marks = |kind| edges.iter().map(|edge| f64::from(edge.kind == kind)).collect();
    Ok(Network {
        name: "roadmap".into(),
        directed,
        nodes: net.spots.iter().map(|&spot| walk.bare_position(spot)).collect(),
        edges: edges.iter().map(|edge| (edge.ends, edge.length)).collect(),
        edge_values: vec![("trail", marks(EdgeKind::Trail)), ("link", marks(EdgeKind::Link))],
        ..Network::default()
    })
}
