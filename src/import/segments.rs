//! The thesis' segment CSV (Chowdhury, section 2.2).
//!
//! Each row is a label and a segment: `M` for the map's border, `OB` for an obstacle. `OBStart` and
//! `OBEnd` rows enclose each obstacle. Segments come in any order and either direction.

use std::collections::HashMap;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::cells::{Numbers, PREAMBLE, Row, SEPARATORS, rows};
use super::drawing::Drawing;
use super::excerpt;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::scene::{Barrier, Fill, Repair, Shape};

/// Loose ends nearer than this share of the level's diagonal are a slip of the pen or of rounding.
const LARGEST_GAP: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
enum Tag {
    Border,
    Obstacle,
    Break,
}

#[derive(Clone, Copy)]
struct Segment {
    line: usize,
    ends: [Point; 2],
}

/// A row's label, which may follow a row number, and the texts of its numbers.
fn parts(row: &Row) -> Option<(Tag, Vec<&str>)> {
    let (column, tag) = row.cells.iter().take(2).enumerate().find_map(|(column, cell)| {
        match cell.to_ascii_lowercase().replace([' ', '_'], "").as_str() {
            "m" => Some((column, Tag::Border)),
            "ob" => Some((column, Tag::Obstacle)),
            "obstart" | "obend" => Some((column, Tag::Break)),
            _ => None,
        }
    })?;
    let cells = row.cells[column + 1..].iter().map(String::as_str);
    // With fewer than four cells, a cell holds a point and its comma is no decimal mark.
    Some((
        tag,
        if cells.len() >= 4 {
            cells.collect()
        } else {
            cells.take(2).flat_map(|c| c.split(',')).map(str::trim).collect()
        },
    ))
}

fn is_segment(row: &Row) -> bool {
    parts(row).is_some_and(|(tag, cells)| tag != Tag::Break && !cells.is_empty())
}

/// `None` if the text is not in this format.
pub fn separator(text: &str) -> Option<u8> {
    SEPARATORS.into_iter().find(|&separator| rows(text, separator).take(PREAMBLE).any(|row| is_segment(&row)))
}

pub fn read(text: &str, separator: u8, drawing: &mut Drawing) -> Result<(), InputError> {
    let body: Vec<Row> = rows(text, separator)
        .skip_while(|row| !is_segment(row))
        .filter(|row| !row.cells[0].starts_with('#') || parts(row).is_some())
        .collect();
    let numbers = Numbers::for_cells(body.iter().filter_map(parts).flat_map(|row| row.1.into_iter().take(4)));
    let (mut border, mut obstacles) = (Vec::new(), vec![Vec::new()]);
    for row in &body {
        let line = row.line;
        let Some((tag, cells)) = parts(row) else {
            refuse!("line {line} starts with {}, not with M, OB, OBStart or OBEnd", excerpt(&row.cells[0]));
        };
        if tag == Tag::Break {
            obstacles.push(Vec::new());
            continue;
        }
        if cells.len() < 4 || cells.get(4).is_some_and(|extra| extra.parse::<f64>().is_ok()) {
            refuse!("line {line} holds {} values, but a segment has four: x1, y1, x2, y2", cells.len());
        }
        let value =
            |i: usize| numbers.read(cells[i]).map_err(|error| error.within(format_args!("line {line}")));
        let segment =
            Segment { line, ends: [Point::new(value(0)?, value(1)?), Point::new(value(2)?, value(3)?)] };
        match obstacles.last_mut().filter(|_| tag == Tag::Obstacle) {
            Some(obstacle) => obstacle.push(segment),
            None => border.push(segment),
        }
    }
    if border.is_empty() {
        refuse!("it has no M rows, so the map has no border");
    }

    let size = Bounds::of(border.iter().flat_map(|segment| segment.ends)).diagonal();
    let gap = drawing.choices.gap.unwrap_or(LARGEST_GAP * size);
    let Drawing { scene, repairs, .. } = drawing;
    let rings = chain("the border", border, gap, repairs)?;
    scene.level.shapes.push(Shape {
        name: "the border".into(),
        rings,
        fill: Fill::EvenOdd,
        ..Shape::default()
    });
    for segments in obstacles.into_iter().filter(|segments| !segments.is_empty()) {
        let name = format!("the obstacle from line {}", segments[0].line);
        for ring in chain(&name, segments, gap, repairs)? {
            scene.level.shapes.push(Shape {
                name: name.clone(),
                barrier: Some(Barrier::Solid),
                rings: vec![ring],
                ..Shape::default()
            });
        }
    }
    Ok(())
}

/// Joins segments end to end into closed rings.
fn chain(
    name: &str,
    mut segments: Vec<Segment>,
    gap: f64,
    repairs: &mut Vec<Repair>,
) -> Result<Vec<Vec<Point>>, InputError> {
    if close_gaps(&segments, gap).is_err() {
        // A doubled segment leaves both its ends loose.
        let mut seen = std::collections::HashSet::new();
        segments.retain(|Segment { line, ends: [a, b] }| {
            let fresh = seen.insert([a.key().min(b.key()), a.key().max(b.key())]);
            repairs.extend(
                (!fresh).then(|| Repair::new(format!("line {line} repeats a segment and was left out"), *a)),
            );
            fresh
        });
    }
    let bridges = close_gaps(&segments, gap).map_err(|error| error.within(name))?;
    repairs.extend(bridges.iter().map(|Segment { line, ends: [a, b] }| {
        Repair::new(format!("a gap of {:.3e} in {name}, at line {line}, was closed", a.distance(*b)), *a)
    }));
    let written = segments.len();
    segments.extend(bridges);

    let mut at: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, segment) in segments.iter().enumerate().rev() {
        segment.ends.iter().for_each(|end| at.entry(end.key()).or_default().push(index));
    }
    let (mut rings, mut used, mut out_of_order) = (Vec::new(), vec![false; segments.len()], None);
    for first in 0..segments.len() {
        let (mut ring, mut here, mut last) = (Vec::new(), segments[first].ends[0], first);
        let mut next = Some(first).filter(|&first| !used[first]);
        while let Some(index) = next {
            used[index] = true;
            ring.push(here);
            if index < written && last < written && index.abs_diff(last) > 1 {
                out_of_order.get_or_insert(here);
            }
            let [a, b] = segments[index].ends;
            (here, last) = (if a == here { b } else { a }, index);
            let unused = at.get_mut(&here.key()).filter(|_| here != ring[0]);
            next = unused.and_then(|ends| std::iter::from_fn(|| ends.pop()).find(|&other| !used[other]));
        }
        rings.extend(Some(ring).filter(|ring| ring.len() > 1));
    }
    repairs
        .extend(out_of_order.map(|at| {
            Repair::new(format!("the segments of {name} were out of order, and were chained"), at)
        }));
    Ok(rings)
}

/// The segments that join each loose end to the nearest other one.
fn close_gaps(segments: &[Segment], gap: f64) -> Result<Vec<Segment>, InputError> {
    let mut meetings: HashMap<_, usize> = HashMap::new();
    segments
        .iter()
        .flat_map(|segment| segment.ends)
        .for_each(|end| *meetings.entry(end.key()).or_default() += 1);
    let ends = segments
        .iter()
        .flat_map(|segment| segment.ends.map(|end| GeomWithData::new(<[f64; 2]>::from(end), segment.line)));
    let loose: Vec<_> = ends
        .filter(|end| meetings.remove(&Point::from(*end.geom()).key()).is_some_and(|n| n % 2 == 1))
        .collect();
    let mut waiting = RTree::bulk_load(loose.clone());
    let mut bridges = Vec::new();
    for end in loose {
        if waiting.remove(&end).is_none() {
            continue;
        }
        let (line, from) = (end.data, Point::from(*end.geom()));
        let Some(to) = waiting.pop_nearest_neighbor(*end.geom()).map(|to| Point::from(*to.geom())) else {
            break;
        };
        if from.distance(to) > gap {
            refuse!(
                "it is not closed. Line {line} ends at {from}, and the nearest loose end is {to}. Add the missing segment, or close wider gaps"
            );
        }
        bridges.push(Segment { line, ends: [from, to] });
    }
    Ok(bridges)
}
