//! The tables of each answer. The first is the one that most users want.

use super::table::{Table, row};
use crate::api::{FloodRequest, FloodResponse, Request, Response, TourResponse};
use crate::scene::Settings;

pub fn of(request: &Request, response: &Response, settings: &Settings) -> Vec<Table> {
    let (unit, pace) = (settings.metres_per_unit, settings.pace());
    let square = unit * unit;
    match (request, response) {
        (_, Response::Info(info)) => {
            let level = row![info.area * square, info.walkable_area * square, info.vertices, info.components];
            let repairs = info
                .repairs
                .iter()
                .map(|repair| row![&*repair.message, repair.at.map(|at| at.x), repair.at.map(|at| at.y)]);
            vec![
                Table::new("level", "area_m2 walkable_area_m2 vertices parts", [level]),
                Table::new("repairs", "repair x y", repairs),
            ]
        }
        (Request::View(request), Response::View(views)) => {
            let rows = (1usize..).zip(&request.cameras).zip(&views.areas).map(|((number, camera), area)| {
                let (at, lens) = (camera.place.at, camera.lens);
                row![
                    number,
                    at.x,
                    at.y,
                    lens.range.map(|r| r * unit),
                    lens.fov,
                    lens.heading,
                    area.map(|a| a * square)
                ]
            });
            vec![Table::new("views", "camera x y range_m fov_degrees heading_degrees area_m2", rows)]
        }
        (_, Response::Coverage(found)) => {
            let spots = found.blind_spots.iter().map(|spot| row![spot.at.x, spot.at.y, spot.area * square]);
            let all = row![found.cameras, found.coverage, found.blind_area * square, found.blind_spot_count];
            vec![
                Table::new("blind-spots", "x y area_m2", spots),
                Table::new("coverage", "cameras share_seen blind_area_m2 blind_spots", [all]),
            ]
        }
        (Request::Path(request), Response::Path(paths)) => {
            let rows = request.pairs.iter().zip(&paths.lengths).map(|([a, b], length)| {
                row![a.at.x, a.at.y, b.at.x, b.at.y, length.map(|l| l * unit), length.map(|l| l / pace)]
            });
            vec![Table::new("routes", "x1 y1 x2 y2 length_m seconds", rows)]
        }
        (_, Response::Cameras(found)) => {
            vec![Table::new("cameras", "x y", found.cameras.0.iter().map(|&[x, y]| row![x, y]))]
        }
        (_, Response::Tour(tour)) => of_tour(tour, unit, pace),
        (Request::Flood(request), Response::Flood(flood)) => of_flood(request, flood, unit, pace),
        _ => Vec::new(),
    }
}

fn of_tour(tour: &TourResponse, unit: f64, pace: f64) -> Vec<Table> {
    let name = tour.strategy.name();
    let points = tour.path.0.iter().zip(&tour.curve.0);
    let points =
        points.map(|(&[x, y], &[distance, share])| row![name, x, y, distance * unit, distance / pace, share]);
    let whole = row![name, tour.length * unit, tour.length / pace, tour.coverage, tour.unreachable];
    vec![
        Table::new("curves", "strategy x y distance_m seconds share_seen", points),
        Table::new("tours", "strategy length_m seconds share_seen share_unreachable", [whole]),
    ]
}

fn of_flood(request: &FloodRequest, flood: &FloodResponse, unit: f64, pace: f64) -> Vec<Table> {
    let meetings = flood.meeting_points.iter().map(|m| {
        row![m.point.x, m.point.y, m.distance * unit, m.distance / pace, &*m.teams[0], &*m.teams[1]]
    });
    let distances = request.teams.iter().flat_map(|team| {
        request.points.iter().zip(&flood.distances[&team.name]).map(move |(place, distance)| {
            row![&*team.name, place.at.x, place.at.y, distance.map(|d| d * unit), distance.map(|d| d / pace)]
        })
    });
    let mut tables = vec![
        Table::new("meeting-points", "x y distance_m seconds team other_team", meetings),
        Table::new("distances", "team x y distance_m seconds", distances),
    ];
    let Some(territory) = flood.picture.as_ref().map(|picture| &picture.territory) else { return tables };
    let teams = || request.teams.iter().enumerate();
    let shares = teams().map(|(i, team)| row![&*team.name, team.spawns.len(), territory.first[i]]);
    let curves = teams().flat_map(|(i, team)| {
        let (reached, held) = (&territory.reached[i], &territory.held[i]);
        (0..held.len()).map(move |step| {
            let seconds = territory.farthest / pace * step as f64 / (held.len() - 1) as f64;
            row![&*team.name, seconds, reached[step], held[step]]
        })
    });
    tables.push(Table::new("teams", "team spawns share_reached_first", shares));
    tables.push(Table::new("curves", "team seconds share_reached share_reached_first", curves));
    tables
}
