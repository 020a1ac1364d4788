//! The tables and shapes of the answers about a competitive map.

use serde_json::{Value, json};

use super::features::{line, point};
use super::table::{Table, row};
use crate::api::{Response, Rows};
use crate::balance::{Trip, Verdict};

use crate::scene::{Position, Settings};

impl Verdict {
    pub fn outcome(&self) -> &'static str {
        if self.error {
            "error"
        } else if self.passed {
            "pass"
        } else {
            "fail"
        }
    }
}

fn seconds(trip: &Option<Trip>) -> Option<f64> {
    trip.as_ref().map(|trip| trip.seconds)
}

pub fn tables(response: &Response, settings: &Settings) -> Vec<Table> {
    let unit = settings.metres_per_unit;
    match response {
        Response::Timings(found) => {
            let arrivals = found.sites.iter().flat_map(|site| {
                found.teams.iter().zip(&site.arrivals).map(|(team, arrival)| {
                    let lead = site.margin.filter(|_| site.first.as_ref() == Some(team));
                    row![&*site.name, &**team, seconds(&arrival.best), seconds(&arrival.worst), lead]
                })
            });
            let rotations =
                found.rotations.iter().map(|each| row![&*each.from, &*each.to, seconds(&each.trip)]);
            let encounters = found.encounters.iter().map(|each| {
                row![
                    &*each.teams[0],
                    &*each.teams[1],
                    each.sight.map(|at| at.seconds),
                    each.touch.map(|at| at.seconds)
                ]
            });
            vec![
                Table::new("timings", "area team best_seconds worst_seconds first_by_seconds", arrivals),
                Table::new("rotations", "from to seconds", rotations),
                Table::new(
                    "encounters",
                    "team other_team first_sight_seconds first_touch_seconds",
                    encounters,
                ),
            ]
        }
        Response::Sightlines(found) => {
            let rows = found.longest.iter().chain(&found.narrow).map(|line| {
                let ([a, b], kind) = (line.ends, if line.gap.is_some() { "narrow" } else { "long" });
                row![kind, a, b, line.length * unit, line.gap.map(|gap| gap * unit)]
            });
            vec![Table::new("sightlines", "kind x1 y1 x2 y2 length_m gap_m", rows)]
        }
        Response::Chokes(found) => {
            let rows = found.chokes.iter().map(|choke| {
                let [a, b] = choke.ends;
                row![a, b, choke.width * unit]
                    .into_iter()
                    .chain(choke.arrivals.iter().map(|&time| time.into()))
                    .collect()
            });
            let mut table = Table::new("chokes", "x1 y1 x2 y2 width_m", rows);
            table.columns.extend(found.teams.iter().map(|team| format!("{team} seconds")));
            vec![table]
        }
        Response::Ruler(found) => {
            let legs = (1usize..)
                .zip(&found.legs)
                .map(|(number, leg)| row![number, leg.as_ref().map(|leg| leg.distance * unit), seconds(leg)]);
            let routes = [("shortest", &found.shortest), ("least exposed", &found.safest)]
                .into_iter()
                .filter_map(|(name, route)| {
                    route.as_ref().map(|route| {
                        row![name, route.length * unit, route.seconds, route.seconds_in_sight, route.exposure]
                    })
                });
            vec![
                Table::new("legs", "leg length_m seconds", legs),
                Table::new("exposure", "route length_m seconds seconds_in_sight exposure_seconds", routes),
            ]
        }
        Response::Field(found) => {
            let samples = found.samples.iter().flat_map(|rows| rows.positions().zip(&rows.0));
            let mut table = Table::new(
                "samples",
                "x y area_m2",
                samples.map(|(at, &[_, _, area, value])| row![at, area * unit * unit, value]),
            );
            table.columns.push(format!(
                "{} ({})",
                found.name,
                json!(found.unit).as_str().unwrap_or_default()
            ));
            vec![table]
        }
        Response::Check(found) => {
            vec![Table::new(
                "rules",
                "rule outcome finding",
                found.rules.iter().map(|rule| row![&*rule.name, rule.outcome(), &*rule.message]),
            )]
        }
        Response::Compare(found) => {
            let times = found.timings.iter().map(|change| row![&*change.name, change.before, change.after]);
            let lines = found.sightlines.iter().map(|change| {
                let [a, b] = change.ends;
                row![&*change.name, if change.opened { "opened" } else { "closed" }, a, b]
            });
            let rules = found
                .rules
                .iter()
                .map(|change| row![&*change.after.name, change.before.outcome(), change.after.outcome()]);
            let removed = found.rules_removed.iter().map(|name| row![&**name, "", "removed"]);
            let added = found.rules_added.iter().map(|name| row![&**name, "", "added"]);
            vec![
                Table::new("timings", "timing before_seconds after_seconds", times),
                Table::new("sightlines", "sightline change x1 y1 x2 y2", lines),
                Table::new("rules", "rule before after", rules.chain(removed).chain(added)),
            ]
        }
        _ => Vec::new(),
    }
}

pub fn features(response: &Response, settings: &Settings) -> Option<Vec<Value>> {
    let unit = settings.metres_per_unit;
    let through = |points: &[Position], properties| line(&Rows::of(points.iter().copied()), properties);
    Some(match response {
        Response::Timings(found) => {
            let listed = found.listed().into_iter();
            listed
                .filter_map(|(name, figure)| {
                    figure.map(|(seconds, route)| {
                        through(&route, json!({"kind": "timing", "name": name, "seconds": seconds}))
                    })
                })
                .collect()
        }
        Response::Sightlines(found) => {
            let lines = found.longest.iter().chain(&found.narrow);
            lines.map(|line| through(&line.ends, json!({"kind": "sightline", "length_m": line.length * unit, "gap_m": line.gap.map(|gap| gap * unit)}))).collect()
        }
        Response::Chokes(found) => found
            .chokes
            .iter()
            .map(|choke| through(&choke.ends, json!({"kind": "choke", "width_m": choke.width * unit})))
            .collect(),
        Response::Ruler(found) => {
            let legs = found
                .legs
                .iter()
                .flatten()
                .map(|leg| through(&leg.route, json!({"kind": "leg", "seconds": leg.seconds})));
            legs.chain(found.safest.iter().map(|safest| {
                through(&safest.route, json!({"kind": "least-exposed", "seconds": safest.seconds}))
            }))
            .collect()
        }
        Response::Check(found) => {
            let each = found.rules.iter().flat_map(|rule| {
                let properties = || json!({"kind": "evidence", "rule": rule.name, "outcome": rule.outcome()});
                let lines = rule.evidence.lines.iter().map(move |points| through(points, properties()));
                lines.chain(rule.evidence.points.iter().map(move |&at| point(at, properties())))
            });
            each.collect()
        }
        Response::Compare(found) => {
            let lines = found.sightlines.iter();
            lines
                .map(|change| {
                    through(
                        &change.ends,
                        json!({"kind": "sightline", "name": change.name, "opened": change.opened}),
                    )
                })
                .collect()
        }
        _ => return None,
    })
}
