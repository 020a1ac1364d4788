//! Answers as text for people. Points are printed in full, so that each is valid input.

use std::io::{Result, Write};

use levelscope::api::{CoverageResponse, FloodRequest, FloodResponse, InfoResponse, Request, Response};
use levelscope::mesh::Mesh;

use levelscope::import::{Layer, SpaceReading};
use levelscope::scene::{Body, Camera, Position};

use crate::explore_report;

const LISTED_REPAIRS: usize = 50;

pub fn write(out: &mut impl Write, mesh: &Mesh, request: &Request, response: &Response) -> Result<()> {
    match (request, response) {
        (_, Response::Info(info)) => write_info(out, mesh, info),
        (Request::View(request), Response::View(views)) => {
            let row = |(camera, area): (&Camera, &Option<f64>)| {
                vec![xy(mesh.echo(camera.place)), or(*area, "off the floor")]
            };
            table(out, &["point", "area seen"], request.cameras.iter().zip(&views.areas).map(row))
        }
        (_, Response::Coverage(coverage)) => write_coverage(out, coverage),
        (Request::Path(request), Response::Path(paths)) => {
            let rows = request.pairs.iter().enumerate().map(|(i, [from, to])| {
                let mut row = vec![
                    xy(mesh.echo(*from)),
                    xy(mesh.echo(*to)),
                    or(paths.lengths[i], "no route, or off the floor"),
                ];
                let route = paths.routes.as_ref().and_then(|routes| routes[i].as_ref());
                row.extend(route.map(|route| route.positions().map(xy).collect::<Vec<_>>().join(" ")));
                row
            });
            table(out, &["from", "to", "length", if paths.routes.is_some() { "route" } else { "" }], rows)
        }
        (_, Response::Cameras(found)) => explore_report::cameras(out, mesh, found),
        (Request::Tour(request), Response::Tour(tour)) => explore_report::tour(out, mesh, request, tour),
        (_, Response::Study(study)) => explore_report::study(out, study),
        (_, Response::Explorability(found)) => explore_report::explorability(out, mesh, found),
        (Request::Flood(request), Response::Flood(flood)) => write_flood(out, mesh, request, flood),
        (_, Response::Trails(found)) => crate::trails_report::trails(out, found),
        (_, Response::SampledRoadmap(found)) => crate::trails_report::roadmap(out, mesh, found),
        (_, Response::RoadmapStudy { trials }) => crate::trails_report::study(out, trials),
        (Request::Abstract(_) | Request::Graphs(_) | Request::Clearance(_), _) => {
            crate::graphs_report::write(out, response)
        }
        _ => crate::stealth_report::write(out, request, response)
            .unwrap_or_else(|| crate::balance_report::write(out, mesh, request, response)),
    }
}

fn write_info(out: &mut impl Write, mesh: &Mesh, info: &InfoResponse) -> Result<()> {
    writeln!(out, "floor area     {}", number(info.area))?;
    writeln!(out, "walkable area  {}", number(info.walkable_area))?;
    writeln!(out, "bounds         {} to {}", xy(info.bounds.min), xy(info.bounds.max))?;
    writeln!(out, "vertices       {}", info.vertices)?;
    writeln!(out, "separate parts {}", info.components)?;
    writeln!(out, "open ground    {}", xy(mesh.echo(info.open_ground)))?;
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

fn write_flood(
    out: &mut impl Write,
    mesh: &Mesh,
    request: &FloodRequest,
    flood: &FloodResponse,
) -> Result<()> {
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
        std::iter::once(xy(mesh.echo(*place))).chain(distances).collect()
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

pub fn xy(position: impl Into<Position>) -> String {
    position.into().coordinates().iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

pub fn write_space(out: &mut impl Write, space: &SpaceReading) -> Result<()> {
    let &SpaceReading { up, metres_per_unit, size, body, cell, triangles } = space;
    writeln!(out, "up axis        {up:?}, which --up changes")?;
    writeln!(out, "one unit       {metres_per_unit} m, which --scale changes")?;
    writeln!(out, "size           {:.1} by {:.1} m, and {:.1} m high", size.x, size.y, size.z)?;
    writeln!(out, "geometry       {triangles} triangles")?;
    let Some(cell) = cell else { return writeln!(out, "navmesh        as given") };
    let Body { radius, height, step, slope, drop, jump } = body;
    writeln!(
        out,
        "navmesh        baked in cells of {cell:.3} m, for a body {height} m tall with a radius of {radius} m,"
    )?;
    writeln!(
        out,
        "               which takes steps of {step} m, slopes of {slope}°, drops of {drop} m and jumps of {jump} m"
    )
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
