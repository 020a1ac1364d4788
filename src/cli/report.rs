//! Answers as text for people. Points are printed in full, so that each is valid input.

use std::io::{Result, Write};

use levelscope::api::{CoverageResponse, FloodRequest, FloodResponse, InfoResponse, Request, Response};
use levelscope::geometry::Point;
use levelscope::import::Layer;
use levelscope::scene::Camera;

use crate::explore_report;

const LISTED_REPAIRS: usize = 50;

pub fn write(out: &mut impl Write, request: &Request, response: &Response) -> Result<()> {
    match (request, response) {
        (_, Response::Info(info)) => write_info(out, info),
        (Request::View(request), Response::View(views)) => {
            let row = |(camera, area): (&Camera, &Option<f64>)| {
                vec![xy(camera.place.at), or(*area, "off the floor")]
            };
            table(out, &["point", "area seen"], request.cameras.iter().zip(&views.areas).map(row))
        }
        (_, Response::Coverage(coverage)) => write_coverage(out, coverage),
        (Request::Path(request), Response::Path(paths)) => {
            let rows = request.pairs.iter().enumerate().map(|(i, [from, to])| {
                let mut row =
                    vec![xy(from.at), xy(to.at), or(paths.lengths[i], "no route, or off the floor")];
                let route = paths.routes.as_ref().and_then(|routes| routes[i].as_ref());
                row.extend(route.map(|route| {
                    route.0.iter().map(|&point| xy(point.into())).collect::<Vec<_>>().join(" ")
                }));
                row
            });
            table(out, &["from", "to", "length", if paths.routes.is_some() { "route" } else { "" }], rows)
        }
        (_, Response::Cameras(found)) => explore_report::cameras(out, found),
        (Request::Tour(request), Response::Tour(tour)) => explore_report::tour(out, request, tour),
        (_, Response::Study(study)) => explore_report::study(out, study),
        (_, Response::Explorability(found)) => explore_report::explorability(out, found),
        (Request::Flood(request), Response::Flood(flood)) => write_flood(out, request, flood),
        _ => crate::balance_report::write(out, request, response),
    }
}

fn write_info(out: &mut impl Write, info: &InfoResponse) -> Result<()> {
    writeln!(out, "floor area     {}", number(info.area))?;
    writeln!(out, "walkable area  {}", number(info.walkable_area))?;
    writeln!(out, "bounds         {} to {}", xy(info.bounds.min), xy(info.bounds.max))?;
    writeln!(out, "vertices       {}", info.vertices)?;
    writeln!(out, "separate parts {}", info.components)?;
    writeln!(out, "open ground    {}", xy(info.open_ground.at))?;
    writeln!(out, "repairs        {}", info.repairs.len())?;
    if info.repairs.len() > LISTED_REPAIRS {
        writeln!(out, "  The first {LISTED_REPAIRS} follow; --json lists them all.")?;
    }
    info.repairs.iter().take(LISTED_REPAIRS).try_for_each(|repair| {
        writeln!(out, "  {}{}", repair.message, repair.at.map(|at| format!(", at {at}")).unwrap_or_default())
    })
}

pub fn write_layers(out: &mut impl Write, layers: &[Layer]) -> Result<()> {
    if layers.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let role = |layer: &Layer| serde_json::json!(layer.role).as_str().unwrap_or_default().to_owned();
    table(
        out,
        &["layer", "holds", "read as"],
        layers.iter().map(|layer| vec![layer.name.clone(), layer.count.to_string(), role(layer)]),
    )
}

fn write_coverage(out: &mut impl Write, found: &CoverageResponse) -> Result<()> {
    writeln!(
        out,
        "They see {} of the floor, and leave {} blind spot(s).",
        percent(found.coverage),
        found.blind_spot_count
    )?;
    if found.off_floor > 0 {
        writeln!(out, "{} of them lie off the floor, and see nothing.", found.off_floor)?;
    }
    if found.blind_spots.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    table(
        out,
        &["largest blind spots", "area"],
        found.blind_spots.iter().map(|spot| vec![xy(spot.at), number(spot.area)]),
    )
}

fn write_flood(out: &mut impl Write, request: &FloodRequest, flood: &FloodResponse) -> Result<()> {
    if !flood.meeting_points.is_empty() {
        let rows = flood.meeting_points.iter().map(|m| {
            vec![xy(m.point), number(m.distance), format!("{:.2}", m.seconds), m.teams.join(" and ")]
        });
        table(out, &["meeting point", "distance", "seconds", "teams"], rows)?;
    } else if request.teams.len() > 1 {
        writeln!(out, "The teams never meet: no route joins them.")?;
    } else if request.points.is_empty() && request.grid.is_none() {
        writeln!(out, "One team meets nobody. Add another --team, or measure with --points or --grid.")?;
    }
    if request.points.is_empty() {
        return Ok(());
    }
    if request.teams.len() > 1 {
        writeln!(out)?;
    }
    let names = || request.teams.iter().map(|team| team.name.as_str());
    let rows = request.points.iter().enumerate().map(|(i, place)| {
        let distances = names().map(|name| or(flood.distances[name][i], "out of reach"));
        std::iter::once(xy(place.at)).chain(distances).collect()
    });
    table(out, &std::iter::once("point").chain(names()).collect::<Vec<_>>(), rows)
}

pub fn table(out: &mut impl Write, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
    let rows: Vec<Vec<String>> =
        std::iter::once(header.iter().map(|&name| name.into()).collect()).chain(rows).collect();
    let width =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..header.len() - 1).filter_map(width).chain([0]).collect();
    rows.iter().try_for_each(|row| {
        let cells: Vec<String> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        writeln!(out, "{}", cells.join("  ").trim_end())
    })
}

pub fn xy(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

/// Three decimals, or as many more as show four digits.
pub fn number(value: f64) -> String {
    let decimals = if value > 0.0 { (3.0 - value.log10().floor()).clamp(3.0, 24.0) } else { 3.0 };
    format!("{value:.*}", decimals as usize)
}

pub fn or(value: Option<f64>, missing: &str) -> String {
    value.map_or_else(|| missing.into(), number)
}

/// Never rounds to all or to nothing.
pub fn percent(share: f64) -> String {
    match share {
        1.0 => "100%".into(),
        0.0 => "0%".into(),
        ..0.0001 => "under 0.01%".into(),
        _ => format!("{:.2}%", (100.0 * share).min(99.99)),
    }
}
