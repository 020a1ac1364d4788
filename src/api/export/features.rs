//! The shapes of each answer, as GeoJSON features. Outlines run anticlockwise, as RFC 7946 asks.

use serde_json::{Value, json};

use crate::api::{Engine, Request, Response, Rows, StudyResponse, SummaryRequest};

use crate::scene::{Position, Settings};
use crate::sight::View;

fn feature(kind: &str, coordinates: Value, properties: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": kind, "coordinates": coordinates}})
}

pub fn point(at: Position, properties: Value) -> Value {
    feature("Point", json!(at), properties)
}

/// A line needs two points, so a walk that never leaves its start has that twice.
pub fn line(points: &Rows<2>, properties: Value) -> Value {
    let points: Vec<Position> = points.positions().collect();
    feature("LineString", json!(points.repeat(if points.len() < 2 { 2 } else { 1 })), properties)
}

/// `None` for a kind of answer that never has any.
pub fn of(
    engine: &Engine,
    request: &Request,
    response: &Response,
    settings: &Settings,
) -> Option<Vec<Value>> {
    let (unit, pace) = (settings.metres_per_unit, settings.pace());
    let mesh = &engine.surfaces().sight;
    Some(match (request, response) {
        (Request::View(request), Response::View(views)) if mesh.up().is_some() => {
            let cameras = (1..).zip(&request.cameras).zip(&views.areas).map(|((number, camera), area)| {
point(mesh.echo(camera.place), json!({"kind": "camera", "camera": number, "area_m2": area.map(|area| area * unit * unit)}))
});
            cameras.collect()
        }
        (Request::View(request), _) => {
            let mut view = View::default();
            let views = (1..).zip(&request.cameras).flat_map(|(number, camera)| {
                let seen = mesh.locate(camera.place).and_then(|eye| {
                    view.look(mesh, eye, &camera.lens);
                    let ring =
                        [view.outline(), view.outline().get(..1).filter(|_| view.area() > 0.0)?].concat();
                    let properties =
                        json!({"kind": "view", "camera": number, "area_m2": view.area() * unit * unit});
                    Some(feature("Polygon", json!([ring]), properties))
                });
                seen.into_iter()
                    .chain([point(camera.place.at.into(), json!({"kind": "camera", "camera": number}))])
            });
            views.collect()
        }
        (_, Response::Coverage(found)) => {
            let spots = found.blind_spots.iter();
            spots
                .map(|spot| point(spot.at, json!({"kind": "blind-spot", "area_m2": spot.area * unit * unit})))
                .collect()
        }
        (_, Response::Trails(_) | Response::SampledRoadmap(_)) => super::trails::features(response, settings),
        (_, Response::Path(paths)) => {
            let routes = (1..).zip(paths.routes.iter().flatten()).zip(&paths.lengths);
            let routes = routes.filter_map(|((pair, route), &length)| {
                let properties = json!({"kind": "route", "pair": pair, "length_m": length? * unit, "seconds": length? / pace});
                Some(line(route.as_ref()?, properties))
            });
            routes.collect()
        }
        (_, Response::Cameras(found)) => {
            let cameras =
                (1..).zip(found.cameras.positions()).zip(&found.lenses).map(|((number, at), lens)| {
                    let mut properties = json!({"kind": "camera", "camera": number});
                    let limits = [
                        ("range_m", lens.range.map(|r| r * unit)),
                        ("fov_degrees", lens.fov),
                        ("heading_degrees", lens.heading),
                    ];
                    for (name, value) in limits.into_iter().filter(|limit| limit.1.is_some()) {
                        properties[name] = json!(value);
                    }
                    point(at, properties)
                });
            cameras.collect()
        }
        (_, Response::Tour(tour)) => {
            let properties = |length: f64, by_link: &[usize]| {
                json!({
                    "kind": "tour", "strategy": tour.strategy, "length_m": length * unit,
                    "seconds": length / pace, "share_seen": tour.coverage, "by_link": by_link,
                })
            };
            let Some(walkers) = &tour.walkers else {
                return Some(vec![line(&tour.path, properties(tour.length, &tour.by_link))]);
            };
            let walks = (1..).zip(walkers).map(|(number, walk)| {
                let mut properties = properties(walk.length, &walk.by_link);
                properties["walker"] = json!(number);
                line(&walk.path, properties)
            });
            walks.collect()
        }
        (Request::Summary(SummaryRequest { runs }), _) | (_, Response::Study(StudyResponse { runs, .. })) => {
            let starts = runs.iter().map(|run| {
                let properties = json!({
                    "kind": "run", "strategy": run.strategy, "camera": run.camera, "centre": run.centre,
                    "extreme": run.extreme, "length_m": run.lengths[3].map(|length| length * unit),
                });
                point(mesh.echo(run.start), properties)
            });
            starts.collect()
        }
        (Request::Flood(request), Response::Flood(flood)) => {
            let meetings = flood.meeting_points.iter().map(|m| {
                let properties = json!({
                    "kind": "meeting-point", "teams": m.teams, "distance_m": m.distance * unit, "seconds": m.distance / pace,
                });
                point(m.point, properties)
            });
            let spawns = request.teams.iter().flat_map(|team| {
                team.spawns
                    .iter()
                    .map(|spawn| point(mesh.echo(*spawn), json!({"kind": "spawn", "team": team.name})))
            });
            meetings.chain(spawns).collect()
        }
        (Request::Abstract(_) | Request::Clearance(_), _) => {
            return super::graphs::features(response, settings);
        }
        _ => {
            return super::balance::features(response, settings)
                .or_else(|| super::stealth::features(response, settings));
        }
    })
}

/// A feature on each line.
pub fn collection(features: &[Value]) -> String {
    let lines: Vec<String> = features.iter().map(Value::to_string).collect();
    format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", lines.join(",\n"))
}
