//! Answers about navigation graphs, as text for people.

use std::io::{Result, Write};

use levelscope::api::{
    AbstractResponse, ClaimResponse, ClearanceResponse, GraphsResponse, GridSummary, Response,
};

use crate::report::{number, or, percent, table, xy};

const LISTED_CELLS: usize = 5;

pub fn write(out: &mut impl Write, response: &Response) -> Result<()> {
    let grid = match response {
        Response::Abstract(found) => write_abstraction(out, found).map(|()| &found.grid),
        Response::Graphs(found) => write_costs(out, found).map(|()| &found.grid),
        Response::Clearance(found) => write_clearance(out, found).map(|()| &found.grid),
        Response::Claim(found) => return write_claim(out, found),
        _ => return Ok(()),
    };
    let GridSummary { cell, own, origin, columns, rows, floors, free, notes } = grid?;
    let (whose, stack) = (
        if *own { ", the file's own" } else { "" },
        if *floors > 1 { format!(" on {floors} floors") } else { String::new() },
    );
    writeln!(
        out,
        "\nThe floor spans {columns} by {rows} cells of side {cell}{whose}, and {free} are free{stack}."
    )?;
    writeln!(out, "Columns and rows count from {}.", xy(*origin))?;
    notes.iter().try_for_each(|note| writeln!(out, "{note}"))
}

fn megabytes(bytes: usize) -> String {
    format!("{:.2}", bytes as f64 / 1e6)
}

fn write_abstraction(out: &mut impl Write, found: &AbstractResponse) -> Result<()> {
    writeln!(out, "method   {}", found.method.name())?;
    writeln!(
        out,
        "nodes    {}\nedges    {}\nregions  {}",
        found.size.nodes, found.size.edges, found.size.components
    )?;
    writeln!(out, "memory   {} MB\nbuild    {:.1} ms", megabytes(found.size.bytes), found.size.build_ms)?;
    if found.levels.len() > 1 {
        writeln!(
            out,
            "levels   {} nodes",
            found.levels.iter().map(|level| level[0].to_string()).collect::<Vec<_>>().join(", ")
        )?;
    }
    if !found.frames.is_empty() {
        writeln!(
            out,
            "frames   {}",
            found
                .frames
                .iter()
                .map(|[side, count]| format!("{count} of side {side}"))
                .collect::<Vec<_>>()
                .join(", ")
        )?;
    }
    if found.lengths.is_empty() {
        return Ok(());
    }
    let rows = found.lengths.iter().enumerate().map(|(i, &length)| {
        let route = found.routes.as_ref().and_then(|routes| routes[i].as_ref());
        let points = route.map(|route| route.positions().map(xy).collect::<Vec<_>>().join(" "));
        [(i + 1).to_string(), or(length, "no route"), found.expanded[i].to_string()]
            .into_iter()
            .chain(points)
            .collect()
    });
    writeln!(out)?;
    table(out, &["query", "length", "expanded", if found.routes.is_some() { "route" } else { "" }], rows)
}

fn write_costs(out: &mut impl Write, found: &GraphsResponse) -> Result<()> {
    let share =
        |share: Option<f64>| share.map_or_else(|| "none".into(), |share| format!("{:+.2}%", 100.0 * share));
    let rows = found.graphs.iter().map(|graph| {
        vec![
            graph.method.name().into(),
            graph.size.nodes.to_string(),
            graph.size.edges.to_string(),
            megabytes(graph.size.bytes),
            format!("{:.1}", graph.size.build_ms),
            graph.routes.to_string(),
            format!("{:.1}", graph.expanded),
            format!("{:.1}", 1e3 * graph.query_ms),
            share(graph.excess),
            share(graph.worst_excess),
        ]
    });
    table(
        out,
        &["method", "nodes", "edges", "MB", "build ms", "routes", "expanded", "query µs", "excess", "worst"],
        rows,
    )?;
    writeln!(
        out,
        "\nMeans are over {} queries. Excess is against the shortest route on the grid.",
        found.queries
    )
}

fn write_clearance(out: &mut impl Write, found: &ClearanceResponse) -> Result<()> {
    let places: Vec<_> = found.tightest.iter().take(LISTED_CELLS).map(|&at| xy(at)).collect();
    writeln!(
        out,
        "minimal clearance  {}, in {} cell(s), as at {}",
        found.minimal_clearance,
        found.tightest_count,
        places.join(" ")
    )?;
    writeln!(out, "wall to wall       {}", number(found.minimal_width))?;
    let widest =
        found.widest_agent.map_or("not measured where floors overlap".into(), |side| side.to_string());
    writeln!(out, "frame size         {}\nwidest agent       {widest}\n", found.frame_size)?;
    let row = |&[from, count]: &[usize; 2]| {
        vec![from.to_string(), count.to_string(), percent(count as f64 / found.grid.free as f64)]
    };
    table(out, &["from", "cells", "share"], found.bands.iter().map(row))
}

fn write_claim(out: &mut impl Write, found: &ClaimResponse) -> Result<()> {
    let rows = found.ratios.iter().map(|ratio| {
        let names = [
            ratio.side.to_string(),
            ratio.kind.map_or("all", |kind| kind.name()).into(),
            ratio.frame_size.to_string(),
        ];
        names
            .into_iter()
            .chain([ratio.over_others, ratio.over_star].concat().into_iter().map(number))
            .collect()
    });
    table(
        out,
        &["side", "kind", "frame", "others/single", "others/adaptive", "star/single", "star/adaptive"],
        rows,
    )?;
    writeln!(
        out,
        "\nMedian ratios of node counts, over {} maps. \"others\" is the best of clique, line and star.",
        found.maps.len()
    )?;
    writeln!(
        out,
        "The paper has others/single at about 8 for a side of 256, and star/single at about 33 for 512."
    )
}
