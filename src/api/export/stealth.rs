//! The tables and shapes of the answers about guards.

use serde_json::{Value, json};

use super::features::{line, point};
use super::table::{Table, row};
use crate::api::{Response, Rows, Waystation};
use crate::scene::Settings;

/// `None` for another kind of answer.
pub fn tables(response: &Response, settings: &Settings) -> Option<Vec<Table>> {
    let (unit, square) = (settings.metres_per_unit, settings.metres_per_unit.powi(2));
    Some(match response {
        Response::Patrols(found) => {
            let rounds = found.guards.iter().map(|guard| {
                row![
                    &*guard.name,
                    guard.period,
                    guard.length * unit,
                    guard.fault.as_ref().map_or("", |fault| &fault.message)
                ]
            });
            let rows = found.guards.iter().flat_map(|guard| {
                guard
                    .rows
                    .0
                    .iter()
                    .zip(&guard.positions)
                    .map(|(row, &at)| row![&*guard.name, row[0] - guard.phase, at, row[3]])
            });
            vec![
                Table::new("patrols", "guard t x y heading", rows),
                Table::new("rounds", "guard seconds length_m fault", rounds),
            ]
        }
        Response::Manifold(found) => {
            let rows = found.manifolds.iter().map(|each| {
                row![
                    &*each.name,
                    found.until,
                    each.volume * square,
                    each.true_volume * square,
                    each.slices,
                    each.triangle_count
                ]
            });
            vec![Table::new("manifolds", "guard seconds volume_m2_s true_volume_m2_s views triangles", rows)]
        }
        Response::Gaps(found) => {
            let rows = found.samples.iter().flat_map(|rows| rows.positions().zip(&rows.0));
            let rows = rows.map(|(at, row)| row![at, row[2] * square, row[3], row[4]]);
            vec![Table::new("samples", "x y area_m2 share_of_time_seen longest_gap_s", rows)]
        }
        Response::Seen(found) => {
            let points = || found.points.iter().flatten();
            let sightings = points().flat_map(|point| {
                point.guards.iter().flat_map(move |(guard, seen)| {
                    seen.iter().map(move |&[from, to]| row![point.at, &**guard, from, to])
                })
            });
            vec![
                Table::new("sightings", "x y guard from_s to_s", sightings),
                Table::new(
                    "points",
                    "x y share_of_time_seen longest_gap_s",
                    points().map(|each| row![each.at, each.share_seen, each.longest_gap]),
                ),
            ]
        }
        Response::Sneak(found) => vec![
            Table::new(
                "route",
                "t x y",
                found.route.iter().flatten().map(|point| row![point.time, point.at]),
            ),
            Table::new(
                "waits",
                "t x y seconds",
                found.waits.iter().map(|wait| row![wait.time, wait.at, wait.seconds]),
            ),
        ],
        Response::Prowl(found) => {
            let stays = found.stays.iter().flat_map(|rows| rows.positions().zip(&rows.0));
            vec![
                Table::new(
                    "stays",
                    "x y area_m2 from_s to_s",
                    stays.map(|(at, row)| row![at, row[2] * square, row[3], row[4]]),
                ),
                Table::new(
                    "curve",
                    "t share_of_floor",
                    found.curve.0.iter().map(|&[time, share]| row![time, share]),
                ),
            ]
        }
        _ => return None,
    })
}

pub fn features(response: &Response, settings: &Settings) -> Option<Vec<Value>> {
    let timed = |kind: &str, route: &[Waystation]| {
        let times: Vec<f64> = route.iter().map(|point| point.time).collect();
        line(&Rows::of(route.iter().map(|point| point.at)), json!({"kind": kind, "times": times}))
    };
    Some(match response {
        Response::Patrols(found) => {
            let rounds = found.guards.iter().filter(|guard| guard.period.is_some()).map(|guard| {
                let properties = json!({"kind": "patrol", "guard": guard.name, "seconds": guard.period, "length_m": guard.length * settings.metres_per_unit});
                line(&Rows::of(guard.positions.iter().copied()), properties)
            });
            rounds.collect()
        }
        Response::Sneak(found) => {
            let routes = found.route.iter().map(|route| timed("route", route));
            let sprints = found.sprint.iter().map(|sprint| timed("sprint", &sprint.route));
            let waits = found.waits.iter().map(|wait| {
                point(wait.at, json!({"kind": "wait", "time": wait.time, "seconds": wait.seconds}))
            });
            let blockers = found
                .blocker
                .iter()
                .map(|blocker| point(blocker.at, json!({"kind": "blocked", "guard": blocker.guard})));
            routes.chain(sprints).chain(waits).chain(blockers).collect()
        }
        _ => return None,
    })
}
