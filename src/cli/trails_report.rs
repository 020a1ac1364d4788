//! Answers about trails and roadmaps, as text for people.

use std::io::{Result, Write};

use levelscope::api::{AreaVisits, SampledRoadmapResponse, TrailCoverage, TrailHeat, TrailsResponse, Trial};
use levelscope::mesh::Mesh;

use crate::report::{number, or, percent, table, xy};

/// The JSON and the CSV have all.
const LISTED: usize = 20;

fn listed(
    out: &mut impl Write,
    header: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<String>>,
) -> Result<()> {
    let more = rows.len().saturating_sub(LISTED);
    writeln!(out)?;
    table(out, header, rows.take(LISTED))?;
    if more > 0 { writeln!(out, "and {more} more, which --json and --csv give") } else { Ok(()) }
}

fn facts(out: &mut impl Write, facts: &[(&str, String)]) -> Result<()> {
    let mut told = facts.iter().filter(|(_, value)| !value.is_empty());
    told.try_for_each(|(name, value)| writeln!(out, "{name:14} {value}"))
}

fn if_any(count: usize, what: &str) -> String {
    if count > 0 { format!("{count} {what}") } else { String::new() }
}

pub fn trails(out: &mut impl Write, found: &TrailsResponse) -> Result<()> {
    let tally = |counts: &[(String, usize)]| {
        let named = counts.iter().filter(|(name, _)| !name.is_empty());
        named.map(|(name, count)| format!("{name} {count}")).collect::<Vec<_>>().join(", ")
    };
    let all = [
        ("walkers", found.walker_count.to_string()),
        ("drawn", if_any(found.drawn, "of them")),
        ("simulated", if_any(found.simulated, "of them")),
        ("points", format!("{} over {} s", found.point_count, number(found.duration))),
        ("filtered out", if_any(found.filtered, "more points")),
        ("off the floor", format!("{} points", found.off_floor)),
        ("no footing", if_any(found.cramped, "points are where no walker can stand")),
        ("through walls", format!("{} steps", found.crossings)),
        ("teleports", found.teleports.to_string()),
        ("gaps", if_any(found.gaps, "at a death, a spawn or a break in the log")),
        ("teams", tally(&found.teams)),
        ("events", tally(&found.event_kinds)),
        ("unread", if_any(found.unread, "rows")),
    ];
    facts(out, &all)?;
    found.bad_rows.iter().take(LISTED).try_for_each(|row| writeln!(out, "  {row}"))?;
    found.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
    if let Some(walkers) = found.walkers.as_ref().filter(|walkers| !walkers.is_empty()) {
        let rows = walkers.iter().map(|own| {
            let [points, off] = [own.points, own.off_floor].map(|count| count.to_string());
            vec![own.name.clone(), own.team.clone(), points, off, number(own.length), number(own.seconds)]
        });
        listed(out, &["walker", "team", "points", "off the floor", "length", "seconds"], rows)?;
    }
    for (what, map) in [("seconds", &found.presence), ("events", &found.events)] {
        map.iter().try_for_each(|map| heat(out, what, map))?;
    }
    if let Some(flow) = &found.flow {
        let mut lines: Vec<_> =
            flow.bands.iter().flat_map(|band| band.ends.iter().zip(&band.passes)).collect();
        lines.sort_by_key(|line| std::cmp::Reverse(line.1));
        listed(
            out,
            &["passes", "from", "to"],
            lines.iter().map(|&(&[a, b], passes)| vec![passes.to_string(), xy(a), xy(b)]),
        )?;
    }
    if let Some(clusters) = &found.clusters {
        let rows = clusters.iter().map(|own| vec![number(own.seconds), percent(own.share), xy(own.at)]);
        listed(out, &["seconds", "of all time", "cluster"], rows)?;
    }
    found.areas.iter().try_for_each(|all| areas(out, all))?;
    found.coverage.iter().try_for_each(|seen| coverage(out, seen))
}

fn heat(out: &mut impl Write, what: &str, map: &TrailHeat) -> Result<()> {
    let (total, share, side) = (number(map.total), percent(map.spread.share), number(map.spacing));
    writeln!(
        out,
        "\n{total} {what} fall on {share} of the floor, in cells {side} wide; {} are off it",
        number(map.missed)
    )?;
    let most = map.peak.zip(map.spread.most);
    most.iter().try_for_each(|&(at, most)| writeln!(out, "the most, {}, are at {}", number(most), xy(at)))
}

fn areas(out: &mut impl Write, areas: &[AreaVisits]) -> Result<()> {
    if areas.is_empty() {
        return writeln!(out, "\nthe level has no named area");
    }
    writeln!(out)?;
    let rows = areas.iter().flat_map(|area| {
        area.arrivals.iter().map(|own| {
            let (arrived, times) = (
                format!("{} of {}", own.arrived, own.walkers),
                [own.first, own.median, own.flood].map(|time| or(time, "never")),
            );
            [area.name.clone(), percent(area.share), own.team.clone(), arrived]
                .into_iter()
                .chain(times)
                .collect()
        })
    });
    table(out, &["area", "of all time", "team", "arrived", "first, s", "median, s", "flood, s"], rows)?;
    areas.iter().filter_map(|area| Some((&area.name, area.walkers.as_ref()?))).try_for_each(
        |(name, walkers)| {
            let rows = walkers.iter().map(|own| {
                vec![own.name.clone(), own.share.map(percent).unwrap_or_default(), or(own.arrival, "never")]
            });
            listed(out, &["walker", &format!("time in {name}"), "arrival, s"], rows)
        },
    )
}

fn coverage(out: &mut impl Write, found: &TrailCoverage) -> Result<()> {
    let rows = found.curves.iter().map(|own| {
        let name =
            own.strategy.map_or_else(|| found.walker.clone(), |strategy| format!("{} tour", strategy.name()));
        vec![name, percent(own.share), or(own.matched, "never")]
    });
    listed(out, &["walker", "seen when the walker stops", "seconds to see as much"], rows)
}

pub fn roadmap(out: &mut impl Write, mesh: &Mesh, found: &SampledRoadmapResponse) -> Result<()> {
    let segments = found.segments.as_ref().map(|own| {
        format!(
            "{} of {} built, with {} gateways and {} replan(s)",
            own.built, own.count, own.gateways, own.replans
        )
    });
    let all = [
        ("nodes", format!("{} in {} part(s)", found.nodes, found.components)),
        ("edges", format!("{}, within a radius of {}", found.edges, found.neighbour_radius)),
        ("from trails", if_any(found.trail_edges, "edges")),
        ("not recorded", if_any(found.artificial, "trail(s) are drawn or simulated")),
        ("left out", if_any(found.left_out, "steps of trails, which cross a wall or leave the floor")),
        ("segments", segments.unwrap_or_default()),
        ("checks", found.checks.to_string()),
    ];
    facts(out, &all)?;
    found.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
    let rows =
        found.pairs.iter().zip(&found.lengths).zip(&found.shortest).map(|((&[from, to], &own), &best)| {
            vec![
                xy(mesh.echo(from)),
                xy(mesh.echo(to)),
                or(own, "no route"),
                or(best, "no route, or off the floor"),
            ]
        });
    writeln!(out)?;
    table(out, &["from", "to", "length", "shortest"], rows)
}

pub fn study(out: &mut impl Write, trials: &[Trial]) -> Result<()> {
    let notes = trials.iter().map(|own| &own.notes).find(|notes| !notes.is_empty());
    notes.into_iter().flatten().try_for_each(|note| writeln!(out, "note: {note}"))?;
    for trials in trials.chunk_by(|a, b| (&a.environment, a.suite) == (&b.environment, b.suite)) {
        let Trial { environment, suite, runs, pairs, .. } = &trials[0];
        writeln!(
            out,
            "{}: {suite:?}, {runs} run(s) of {pairs} route(s)",
            environment.as_deref().unwrap_or("This level")
        )?;
        let rows = trials.iter().map(|own| {
            let [build, plan] = [own.build_ms, own.plan_ms].map(|ms| format!("{ms:.2}"));
            vec![
                own.method.clone(),
                percent(own.success),
                or(own.stretch, ""),
                build,
                plan,
                format!("{:.0}", own.checks),
            ]
        });
        table(out, &["method", "success", "over shortest", "build, ms", "plan, ms", "checks"], rows)?;
        writeln!(out)?;
    }
    Ok(())
}
