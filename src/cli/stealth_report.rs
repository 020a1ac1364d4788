//! The answers about guards, as text for people.

use std::io::{Result, Write};

use levelscope::api::{
    Brief, GapsResponse, ManifoldResponse, PatrolsResponse, Request, Response, SeenResponse, SneakResponse,
};
use levelscope::balance::figure;
use levelscope::stealth::Span;

use crate::report::{number, percent, table, xy};

/// `None` for another kind of answer.
pub fn write(out: &mut impl Write, request: &Request, response: &Response) -> Option<Result<()>> {
    Some(match (request, response) {
        (Request::Patrols { brief }, Response::Patrols(found)) => patrols(out, brief, found),
        (_, Response::Manifold(found)) => manifolds(out, found),
        (_, Response::Gaps(found)) => gaps(out, found),
        (_, Response::Seen(found)) => timelines(out, found),
        (_, Response::Sneak(found)) => sneak(out, found),
        (_, Response::Prowl(found)) => writeln!(
            out,
            "At {} s the player can be unseen on {} of the walkable floor, an area of {}. Samples lie {} apart.",
            found.time,
            percent(found.share),
            number(found.area),
            found.spacing
        ),
        _ => return None,
    })
}

fn span(out: &mut impl Write, Span { seconds, repeats }: Span) -> Result<()> {
    let why = if repeats {
        "after which all repeats"
    } else {
        "in which the rounds do not fall back into step; --span changes it"
    };
    writeln!(out, "\nThe time span is {} s, {why}.", figure(seconds))
}

fn patrols(out: &mut impl Write, brief: &Brief, found: &PatrolsResponse) -> Result<()> {
    let rows = brief.markers.stealth.guards.iter().zip(&found.guards).map(|(guard, round)| {
        let seconds = round
            .period
            .map_or("none".into(), |period| if round.still { "stands still".into() } else { figure(period) });
        vec![
            guard.name.clone(),
            seconds,
            figure(round.length),
            figure(guard.fov),
            guard.range.map_or("no limit".into(), figure),
        ]
    });
    table(out, &["guard", "seconds a round", "length", "field of view", "range"], rows)?;
    span(out, found.span)
}

fn manifolds(out: &mut impl Write, found: &ManifoldResponse) -> Result<()> {
    let rows = found.manifolds.iter().map(|each| {
        let error = if each.true_volume > 0.0 { 100.0 * (each.volume / each.true_volume - 1.0) } else { 0.0 };
        vec![
            each.name.clone(),
            number(each.volume),
            format!("{error:+.1}%"),
            each.slices.to_string(),
            each.triangle_count.to_string(),
        ]
    });
    table(out, &["guard", "volume", "error", "views", "triangles"], rows)?;
    writeln!(out, "\nFrom 0 to {} s. Volumes are in square units times seconds.", figure(found.until))
}

fn gaps(out: &mut impl Write, found: &GapsResponse) -> Result<()> {
    writeln!(
        out,
        "never seen      {} of the floor, an area of {}",
        percent(found.never_seen.share),
        number(found.never_seen.area)
    )?;
    writeln!(out, "time seen       {} on average", percent(found.share_seen.mean.unwrap_or_default()))?;
    if let Some((mean, most)) = found.longest_gap.mean.zip(found.longest_gap.most) {
        writeln!(
            out,
            "longest gap     {} s on average where guards do look, and at most {} s",
            figure(mean),
            figure(most)
        )?;
    }
    writeln!(out, "samples         {}, {} apart", found.sample_count, found.spacing)?;
    span(out, found.span)
}

fn timelines(out: &mut impl Write, found: &SeenResponse) -> Result<()> {
    let rows = found.points.iter().map(|point| {
        let Some(point) = point else { return vec!["off the floor".into()] };
        let seen: Vec<_> = point.seen.iter().map(|[from, to]| format!("{from:.2}-{to:.2}")).collect();
        vec![
            xy(point.at),
            percent(point.share_seen),
            point.longest_gap.map_or("never seen".into(), figure),
            seen.join(" "),
        ]
    });
    table(out, &["point", "time seen", "longest gap", "seen at"], rows)?;
    span(out, found.span)
}

fn sneak(out: &mut impl Write, found: &SneakResponse) -> Result<()> {
    let (initial, rest) = found.verdict.split_at(1);
    writeln!(out, "{}{rest}.", initial.to_uppercase())?;
    if let Some(blocker) = &found.blocker {
        writeln!(out, "The player gets no farther than {}.", blocker.at)?;
    }
    if let Some((sprint, caught)) =
        found.sprint.as_ref().and_then(|sprint| Some((sprint, sprint.caught.as_ref()?)))
    {
        writeln!(
            out,
            "A sprint takes {} s. {} sees it from {} s, at {}.",
            figure(sprint.seconds),
            caught.guard,
            figure(caught.time),
            caught.at
        )?;
    }
    if let Some(margin) = &found.margin {
        let (seconds, side) = (figure(margin.seconds), if margin.before { "before" } else { "after" });
        writeln!(
            out,
            "Its tightest margin is {seconds} s: {} looks at {} that long {side} the player is there, at {} s.",
            margin.guard,
            margin.at,
            figure(margin.time)
        )?;
    }
    for glimpse in &found.glimpses {
        writeln!(
            out,
            "{} sees it for {} s from {} s, too briefly to notice.",
            glimpse.guard,
            figure(glimpse.seconds),
            figure(glimpse.time)
        )?;
    }
    let Some(route) = &found.route else { return Ok(()) };
    writeln!(out)?;
    let rows = route.chunk_by(|a, b| a.at == b.at).map(|halt| {
        let wait = halt[halt.len() - 1].time - halt[0].time;
        vec![
            format!("{:.2}", halt[0].time),
            if wait > 1e-6 { figure(wait) } else { String::new() },
            xy(halt[0].at),
        ]
    });
    table(out, &["seconds", "wait", "point"], rows)
}
