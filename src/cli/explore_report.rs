//! Cameras, tours and studies as text for people.

use std::io::{Result, Write};

use levelscope::api::{
    CamerasResponse, ExplorabilityResponse, Rows, StudyResponse, TourRequest, TourResponse,
};
use levelscope::explore::{MARKS, Spread, Summary};
use levelscope::mesh::Mesh;
use levelscope::scene::{Lens, Place};

use crate::report::{number, or, percent, table, xy};

pub fn cameras(out: &mut impl Write, mesh: &Mesh, found: &CamerasResponse) -> Result<()> {
    writeln!(out, "{} camera(s) see {} of the floor.", found.places.len(), percent(found.coverage))?;
    match (&found.missing, found.lower_bound) {
        (Some(missing), _) => writeln!(out, "{missing}")?,
        (None, Some(bound)) if bound == found.places.len() => {
            writeln!(out, "That is proven to be the fewest.")?
        }
        (None, Some(bound)) => writeln!(out, "It is proven to take at least {bound}.")?,
        (None, None) => {}
    }
    writeln!(out)?;
    let aimed = found.lenses.iter().any(|lens| lens.heading.is_some());
    let row = |(place, lens): (&Place, &Lens)| {
        vec![xy(mesh.echo(*place)), lens.heading.map(|h| h.to_string()).unwrap_or_default()]
    };
    table(
        out,
        &["camera", if aimed { "heading" } else { "" }],
        found.places.iter().zip(&found.lenses).map(row),
    )
}

pub fn tour(out: &mut impl Write, mesh: &Mesh, request: &TourRequest, tour: &TourResponse) -> Result<()> {
    let (name, length, seen) = (tour.strategy.name(), number(tour.length), percent(tour.coverage));
    writeln!(
        out,
        "The {name} tour is {length} long, takes {:.1} s, and sees {seen} of the floor.",
        tour.seconds
    )?;
    if tour.unreachable > 0.0 {
        writeln!(
            out,
            "{} of the walkable floor cannot be reached from the start.",
            percent(tour.unreachable)
        )?;
    }
    tour.missing.iter().try_for_each(|missing| writeln!(out, "{missing}"))?;
    let marks =
        MARKS.iter().zip(tour.lengths).map(|(mark, length)| format!("{mark}% {}", or(length, "never")));
    writeln!(out, "Length to {}.\n", marks.collect::<Vec<_>>().join(", "))?;
    if let Some(first_seen) = &tour.first_seen {
        let row = |(place, distance): (&Place, &Option<f64>)| {
            vec![xy(mesh.echo(*place)), or(*distance, "never, or off the floor")]
        };
        return table(out, &["point", "first seen at"], request.points.iter().zip(first_seen).map(row));
    }
    let Some(walkers) = &tour.walkers else { return viewpoints(out, &tour.path, &tour.curve) };
    (1..).zip(walkers).try_for_each(|(walker, walk)| {
        writeln!(out, "{}Walker {walker} goes {}.", if walker > 1 { "\n" } else { "" }, number(walk.length))?;
        viewpoints(out, &walk.path, &walk.curve)
    })
}

fn viewpoints(out: &mut impl Write, path: &Rows<2>, curve: &Rows<2>) -> Result<()> {
    let row = |(point, &[distance, share]): (levelscope::scene::Position, &[f64; 2])| {
        vec![xy(point), number(distance), percent(share)]
    };
    table(out, &["viewpoint", "walked", "seen"], path.positions().zip(&curve.0).map(row))
}

pub fn study(out: &mut impl Write, study: &StudyResponse) -> Result<()> {
    writeln!(
        out,
        "{} tours from {} camera(s). Median lengths, with their quartiles:",
        study.runs.len(),
        study.cameras
    )?;
    if study.whole < 1.0 {
        writeln!(out, "100% stands for {} of the floor.", percent(study.whole))?;
    }
    writeln!(out)?;
    let short = |length: f64| if length >= 100.0 { format!("{length:.0}") } else { number(length) };
    let row = |summary: &Summary| {
        let cell = |spread: &Spread| {
            let [median, lower, upper] =
                [spread.median, spread.lower_quartile, spread.upper_quartile].map(short);
            let some = if spread.runs < summary.runs {
                format!(" in {} of {}", spread.runs, summary.runs)
            } else {
                String::new()
            };
            format!("{median} ({lower} to {upper}){some}")
        };
        let cells = summary.lengths.iter().map(|spread| spread.as_ref().map_or("never".into(), cell));
        std::iter::once(summary.strategy.name().into()).chain(cells).collect()
    };
    table(out, &["strategy", "to 50%", "to 90%", "to 99%", "to 100%"], study.strategies.iter().map(row))
}

pub fn explorability(out: &mut impl Write, mesh: &Mesh, found: &ExplorabilityResponse) -> Result<()> {
    let rows = [
        ("start", xy(mesh.echo(found.start)), ""),
        ("area", number(found.area), ""),
        ("openness", percent(found.openness), "of the floor is seen from an average point"),
        ("cameras", found.cameras.to_string(), "see the floor"),
        ("length", number(found.length), "of the optimised tour"),
        ("relative length", number(found.relative_length), "sides of a square of the same area"),
        (
            "tail",
            found.tail.map_or("none".into(), percent),
            "of the tour goes on the last tenth of the floor",
        ),
        ("stranger", or(found.stranger, "none"), "times as far without knowing the map"),
        ("hidden", percent(found.hidden), "of the floor is out of sight of every point within reach"),
    ];
    table(
        out,
        &["figure", "value", ""],
        rows.into_iter().map(|(name, value, meaning)| vec![name.into(), value, meaning.into()]),
    )
}
