//! The tables of each answer. The first is the one that most users want.

use super::table::{Cell, Table, row};
use crate::api::{FloodRequest, FloodResponse, Request, Response, Rows, TourRequest, TourResponse};
use crate::explore::{Run, Summary};
use crate::mesh::Mesh;
use crate::scene::Settings;

pub fn of(mesh: &Mesh, request: &Request, response: &Response, settings: &Settings) -> Vec<Table> {
    let (unit, pace) = (settings.metres_per_unit, settings.pace());
    let square = unit * unit;
    match (request, response) {
        (Request::Abstract(_) | Request::Graphs(_) | Request::Clearance(_) | Request::Claim(_), _) => {
            super::graphs::tables(response, settings)
        }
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
                let (at, lens) = (mesh.echo(camera.place), camera.lens);
                row![
                    number,
                    at,
                    lens.range.map(|r| r * unit),
                    lens.fov,
                    lens.heading,
                    area.map(|a| a * square)
                ]
            });
            vec![Table::new("views", "camera x y range_m fov_degrees heading_degrees area_m2", rows)]
        }
        (_, Response::Trails(_) | Response::SampledRoadmap(_) | Response::RoadmapStudy { .. }) => {
            super::trails::tables(mesh, response, settings)
        }
        (_, Response::Coverage(found)) => {
            let spots = found.blind_spots.iter().map(|spot| row![spot.at, spot.area * square]);
            let all = row![found.cameras, found.coverage, found.blind_area * square, found.blind_spot_count];
            vec![
                Table::new("blind-spots", "x y area_m2", spots),
                Table::new("coverage", "cameras share_seen blind_area_m2 blind_spots", [all]),
            ]
        }
        (Request::Path(request), Response::Path(paths)) => {
            let rows = request.pairs.iter().zip(&paths.lengths).map(|([a, b], length)| {
                row![mesh.echo(*a), mesh.echo(*b), length.map(|l| l * unit), length.map(|l| l / pace)]
            });
            vec![Table::new("routes", "x1 y1 x2 y2 length_m seconds", rows)]
        }
        (_, Response::Cameras(found)) => {
            let cameras = found.cameras.positions().zip(&found.lenses);
            let cameras =
                cameras.map(|(at, lens)| row![at, lens.range.map(|r| r * unit), lens.fov, lens.heading]);
            let all = row![
                found.places.len(),
                found.lower_bound.map(|bound| bound as f64),
                found.coverage,
                found.hidden
            ];
            vec![
                Table::new("cameras", "x y range_m fov_degrees heading_degrees", cameras),
                Table::new("placement", "cameras lower_bound share_seen share_hidden", [all]),
            ]
        }
        (Request::Tour(request), Response::Tour(tour)) => of_tour(mesh, request, tour, unit, pace),
        (_, Response::Study(study)) => [of_runs(mesh, &study.runs, unit)]
            .into_iter()
            .chain(of_summaries(&study.strategies, unit))
            .collect(),
        (Request::Summary(request), Response::Summary(summary)) => [of_runs(mesh, &request.runs, unit)]
            .into_iter()
            .chain(of_summaries(&summary.strategies, unit))
            .collect(),
        (_, Response::Explorability(found)) => {
            let columns = "area_m2 openness cameras length_m relative_length tail stranger share_hidden";
            let (area, length) = (found.area * square, found.length * unit);
            let figures = row![
                area,
                found.openness,
                found.cameras,
                length,
                found.relative_length,
                found.tail,
                found.stranger,
                found.hidden
            ];
            vec![Table::new("explorability", columns, [figures])]
        }
        (Request::Flood(request), Response::Flood(flood)) => of_flood(mesh, request, flood, unit, pace),
        (Request::Shares(request), Response::Shares { shares }) => {
            vec![Table::new(
                "shares",
                "x y share",
                request.points.iter().zip(shares).map(|(place, &share)| row![mesh.echo(*place), share]),
            )]
        }
        _ => super::stealth::tables(response, settings)
            .unwrap_or_else(|| super::balance::tables(response, settings)),
    }
}

fn of_tour(mesh: &Mesh, request: &TourRequest, tour: &TourResponse, unit: f64, pace: f64) -> Vec<Table> {
    let name = tour.strategy.name();
    let points = |path: &Rows<2>, curve: &Rows<2>| -> Vec<_> {
        let points = path.positions().zip(&curve.0);
        points
            .map(|(at, &[distance, share])| row![name, at, distance * unit, distance / pace, share])
            .collect()
    };
    let columns = "strategy x y distance_m seconds share_seen";
    let curves = match &tour.walkers {
        None => Table::new("curves", columns, points(&tour.path, &tour.curve)),
        Some(walkers) => {
            let rows = (1usize..).zip(walkers).flat_map(|(number, walk)| {
                points(&walk.path, &walk.curve).into_iter().map(move |point| [point, row![number]].concat())
            });
            Table::new("curves", &format!("{columns} walker"), rows)
        }
    };
    let whole =
        row![name, tour.length * unit, tour.length / pace, tour.coverage, tour.unreachable, tour.hidden];
    let columns =
        format!("strategy length_m seconds share_seen share_unreachable share_hidden {MARK_COLUMNS}");
    let first_seen = request.points.iter().zip(tour.first_seen.iter().flatten());
    let first_seen = first_seen
        .map(|(place, at)| row![name, mesh.echo(*place), at.map(|d| d * unit), at.map(|d| d / pace)]);
    vec![
        curves,
        Table::new("tours", &columns, [[whole, marks(tour.lengths, unit)].concat()]),
        Table::new("first-seen", "strategy x y distance_m seconds", first_seen),
    ]
}

const MARK_COLUMNS: &str = "to_50_percent_m to_90_percent_m to_99_percent_m to_100_percent_m";

fn marks(lengths: [Option<f64>; 4], unit: f64) -> Vec<Cell> {
    lengths.map(|length| length.map(|length| length * unit).into()).into()
}

fn of_runs(mesh: &Mesh, runs: &[Run], unit: f64) -> Table {
    let rows = runs.iter().map(|run| {
        let (at, [centre, extreme]) = (mesh.echo(run.start), [run.centre, run.extreme].map(usize::from));
        [row![run.strategy.name(), run.camera, at, centre, extreme], marks(run.lengths, unit)].concat()
    });
    Table::new("runs", &format!("strategy camera x y centre extreme {MARK_COLUMNS}"), rows)
}

fn of_summaries(summaries: &[Summary], unit: f64) -> [Table; 2] {
    let (mut spreads, mut curves) = (Vec::new(), Vec::new());
    for Summary { strategy, lengths, curve, .. } in summaries {
        for spread in lengths.iter().flatten() {
            let lengths =
                [spread.least, spread.lower_quartile, spread.median, spread.upper_quartile, spread.most];
            spreads.push(
                [
                    row![strategy.name(), spread.percent, spread.runs],
                    lengths.map(|l| (l * unit).into()).into(),
                ]
                .concat(),
            );
        }
        curves.extend(
            curve.iter().map(|&[share, a, b, c]| row![strategy.name(), share, a * unit, b * unit, c * unit]),
        );
    }
    let quartiles = "lower_quartile_m median_m upper_quartile_m";
    [
        Table::new("strategies", &format!("strategy percent runs least_m {quartiles} most_m"), spreads),
        Table::new("median-curves", &format!("strategy share_seen {quartiles}"), curves),
    ]
}

fn of_flood(mesh: &Mesh, request: &FloodRequest, flood: &FloodResponse, unit: f64, pace: f64) -> Vec<Table> {
    let meetings = flood
        .meeting_points
        .iter()
        .map(|m| row![m.point, m.distance * unit, m.distance / pace, &*m.teams[0], &*m.teams[1]]);
    let distances = request.teams.iter().flat_map(|team| {
        request.points.iter().zip(&flood.distances[&team.name]).map(move |(place, distance)| {
            row![&*team.name, mesh.echo(*place), distance.map(|d| d * unit), distance.map(|d| d / pace)]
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
