//! Answers about a competitive map, as text for people, as Markdown and as JUnit XML.

use std::io::{Result, Write};

use levelscope::api::{FieldResponse, Request, Response, RulerResponse};
use levelscope::balance::{Chokes, Comparison, Timings, Trip, Unit, Verdict, figure};
use levelscope::mesh::Mesh;

use crate::report::{number, or, percent, table, xy};

pub fn write(out: &mut impl Write, mesh: &Mesh, request: &Request, response: &Response) -> Result<()> {
    match (request, response) {
        (_, Response::Timings(found)) => write_timings(out, found),
        (Request::Shares(request), Response::Shares { shares }) => {
            let rows = request.points.iter().zip(shares).map(|(place, share)| {
                vec![xy(mesh.echo(*place)), share.map_or("off the floor".into(), percent)]
            });
            table(out, &["point", "share of the source that sees it"], rows)
        }
        (_, Response::Sightlines(found)) => {
            let rows = found.longest.iter().chain(&found.narrow).map(|line| {
                vec![
                    if line.gap.is_some() { "narrow" } else { "long" }.into(),
                    number(line.length),
                    or(line.gap, ""),
                    xy(line.ends[0]),
                    xy(line.ends[1]),
                ]
            });
            table(out, &["sightline", "length", "gap", "stand at", "look at"], rows)
        }
        (_, Response::Chokes(found)) => write_chokes(out, found),
        (_, Response::Ruler(found)) => write_ruler(out, found),
        (Request::Field(request), Response::Field(found)) => {
            write_field(out, found, request.brief.settings.metres_per_unit)?;
            let Some(points) = &request.points else { return Ok(()) };
            table(
                out,
                &["point", "value"],
                points
                    .iter()
                    .zip(&found.values)
                    .map(|(place, &value)| vec![xy(mesh.echo(*place)), or(value, "none")]),
            )
        }
        (_, Response::Check(found)) => found.rules.iter().try_for_each(|rule| {
            writeln!(out, "{:5}  {}: {}", rule.outcome().to_uppercase(), rule.name, rule.message)
        }),
        (_, Response::Compare(found)) => write_comparison(out, found),
        _ => unreachable!("no command makes this request"),
    }
}

fn time(seconds: Option<f64>) -> String {
    seconds.map_or("never".into(), |seconds| format!("{seconds:.2} s"))
}

fn trip_time(trip: &Option<Trip>) -> String {
    time(trip.as_ref().map(|trip| trip.seconds))
}

fn write_problems(out: &mut impl Write, problems: &[String]) -> Result<()> {
    problems.iter().try_for_each(|problem| writeln!(out, "Left out: {problem}."))
}

fn write_timings(out: &mut impl Write, found: &Timings) -> Result<()> {
    write_problems(out, &found.problems)?;
    for each in &found.encounters {
        let sight = each
            .sight
            .map(|sight| format!(", from {} and {}", xy(sight.at[0]), xy(sight.at[1])))
            .unwrap_or_default();
        let [seen, touched] =
            [each.sight, each.touch].map(|moment| time(moment.map(|moment| moment.seconds)));
        writeln!(
            out,
            "{}\n  first sight  {seen}{sight}\n  first touch  {touched}\n",
            each.teams.join(" and ")
        )?;
    }
    let rows = found.sites.iter().map(|site| {
        let times = site
            .arrivals
            .iter()
            .map(|arrival| format!("{} (worst {})", trip_time(&arrival.best), trip_time(&arrival.worst)));
        let first = match (&site.first, site.margin) {
            (Some(team), Some(margin)) => format!("{team}, by {margin:.2} s"),
            (Some(team), None) => format!("{team} only"),
            (None, margin) => if margin.is_some() { "a tie" } else { "nobody" }.into(),
        };
        [site.name.clone()].into_iter().chain(times).chain([first]).collect()
    });
    let header: Vec<&str> =
        ["area"].into_iter().chain(found.teams.iter().map(String::as_str)).chain(["first"]).collect();
    table(out, &header, rows)?;
    if found.rotations.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    table(
        out,
        &["rotation from", "to", "time"],
        found.rotations.iter().map(|each| vec![each.from.clone(), each.to.clone(), trip_time(&each.trip)]),
    )
}

fn write_chokes(out: &mut impl Write, found: &Chokes) -> Result<()> {
    write_problems(out, &found.problems)?;
    let rows = found.chokes.iter().map(|choke| {
        [number(choke.width)]
            .into_iter()
            .chain(choke.arrivals.iter().map(|&arrival| time(arrival)))
            .chain(choke.ends.map(xy))
            .collect()
    });
    let header: Vec<&str> =
        ["width"].into_iter().chain(found.teams.iter().map(String::as_str)).chain(["from", "to"]).collect();
    table(out, &header, rows)
}

fn write_ruler(out: &mut impl Write, found: &RulerResponse) -> Result<()> {
    let legs = (1..).zip(&found.legs).map(|(i, leg): (usize, _)| {
        vec![i.to_string(), or(leg.as_ref().map(|leg| leg.distance), "no route"), trip_time(leg)]
    });
    table(
        out,
        &["leg", "length", "time"],
        legs.chain([vec!["all".into(), or(found.length, "no route"), time(found.seconds)]]),
    )?;
    let (Some(shortest), Some(safest)) = (&found.shortest, &found.safest) else { return Ok(()) };
    writeln!(out)?;
    let rows = [("shortest", shortest), ("least exposed", safest)].map(|(name, route)| {
        [name.into(), number(route.length)]
            .into_iter()
            .chain([route.seconds, route.seconds_in_sight, route.exposure].map(|s| time(Some(s))))
            .collect()
    });
    table(out, &["route", "length", "time", "in sight (sampled)", "exposure (sampled)"], rows.into_iter())
}

fn write_field(out: &mut impl Write, found: &FieldResponse, unit: f64) -> Result<()> {
    let spread = &found.spread;
    let shown = |value: Option<f64>| match (found.unit, value) {
        (_, None) => "none".into(),
        (Unit::Share, Some(share)) => percent(share),
        (unit, Some(value)) => {
            let symbols = [(Unit::Seconds, " s"), (Unit::Metres, " m"), (Unit::SquareMetres, " m²")];
            number(value) + symbols.iter().find(|symbol| symbol.0 == unit).map_or("", |symbol| symbol.1)
        }
    };
    write!(out, "{}, on {} samples {} apart: ", found.name, found.sample_count, found.spacing)?;
    match found.unit {
        Unit::Region => writeln!(
            out,
            "an area of about {} m², or {} of the floor.",
            number(spread.area * unit * unit),
            percent(spread.share)
        ),
        _ if spread.mean.is_none() => {
            writeln!(out, "it has no value anywhere, as its source is empty or reaches nothing.")
        }
        _ => writeln!(
            out,
            "from {} to {}, with a mean of {}.",
            shown(spread.least),
            shown(spread.most),
            shown(spread.mean)
        ),
    }
}

fn write_comparison(out: &mut impl Write, found: &Comparison) -> Result<()> {
    // A name stays text, whatever it holds.
    let text = |name: &str| -> String {
        let escaped = name.chars().flat_map(|c| {
            [
                Some('\\').filter(|_| "\\`*_[]<>|&~#!$@".contains(c)),
                Some(if c.is_control() { ' ' } else { c }),
            ]
        });
        escaped.flatten().collect()
    };
    let mut section = |title: &str, header: &str, rows: Vec<String>| {
        writeln!(out, "## {title}\n")?;
        match rows[..] {
            [] => writeln!(out, "No change.\n"),
            _ => writeln!(
                out,
                "| {header} |\n|{}\n| {} |\n",
                " --- |".repeat(header.split('|').count()),
                rows.join(" |\n| ")
            ),
        }
    };
    let rules = found.rules.iter().map(|change| {
        format!(
            "{} | {} | **{}** | {}",
            text(&change.after.name),
            change.before.outcome(),
            change.after.outcome(),
            text(&change.after.message)
        )
    });
    let removed = found.rules_removed.iter().map(|name| format!("{} | | **removed** |", text(name)));
    let added = found.rules_added.iter().map(|name| format!("{} | | **added** |", text(name)));
    section("Rules", "Rule | Before | After | Finding", rules.chain(removed).chain(added).collect())?;
    let timings = found.timings.iter().map(|change| {
        let moved =
            change.before.zip(change.after).map(|(before, after)| format!("{:+.2} s", after - before));
        let [before, after] = [change.before, change.after]
            .map(|seconds| seconds.map_or("none".into(), |seconds| time(Some(seconds))));
        format!("{} | {before} | {after} | {}", text(&change.name), moved.unwrap_or_default())
    });
    section("Timings", "Timing | Before | After | Change", timings.collect())?;
    let lines = found.sightlines.iter().map(|change| {
        let [from, to] =
            change.ends.map(|end| end.coordinates().into_iter().map(figure).collect::<Vec<_>>().join(", "));
        format!(
            "{} | {} | {from} | {to}",
            text(&change.name),
            if change.opened { "opened" } else { "closed" }
        )
    });
    section("Sightlines", "Sightline | Change | From | To", lines.collect())?;
    write_problems(out, &found.problems.iter().map(|problem| text(problem)).collect::<Vec<_>>())
}

pub fn junit(suite: &str, rules: &[Verdict]) -> String {
    let text = |text: &str| -> String {
        let each = text.chars().map(|c| match c {
            '&' | '<' | '>' | '"' => format!("&#{};", u32::from(c)),
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => " ".into(),
            _ => c.into(),
        });
        each.collect()
    };
    let count = |outcome| rules.iter().filter(|rule| rule.outcome() == outcome).count();
    let cases = rules.iter().map(|rule| {
        let kind = if rule.error { "error" } else { "failure" };
        let body = if rule.passed {
            String::new()
        } else {
            format!("<{kind} message=\"{}\"/>", text(&rule.message))
        };
        format!(
            "    <testcase classname=\"{}\" name=\"{}\">{body}</testcase>\n",
            text(suite),
            text(&rule.name)
        )
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
        text(suite),
        rules.len(),
        count("fail"),
        count("error"),
        cases.collect::<String>()
    )
}
