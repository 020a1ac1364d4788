//! Trails in separated text.

use super::collector::{Cell, Collector};
use super::columns::{Layout, ROLES};
use super::times;
use crate::InputError;
use crate::error::refuse;
use crate::import::cells::{self, Numbers, PREAMBLE, Records, Row, SEPARATORS, rows};
use crate::scene::TrailColumn::{Id, Time, X, Y, Z};
use crate::scene::TrailColumns;

/// The decimal mark is taken from this many rows.
const SAMPLED_ROWS: usize = 2000;
/// A row of totals lies within this many bytes of the end.
const FOOT: usize = 400;

struct Head {
    layout: Layout,
    separator: u8,
    /// The last line that is not data.
    line: usize,
}

/// Enough of a file to hold its header.
pub fn start_of(text: &str) -> &str {
    &text[..(0..=text.len().min(1 << 16)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0)]
}

fn is_marked(cell: &str) -> bool {
    cell.starts_with(['#', '%']) || cell.starts_with("//")
}

fn is_numeric(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
        && !cell.contains(|c: char| c.is_alphabetic() && c != 'e' && c != 'E')
}

fn head(text: &str, chosen: &TrailColumns) -> Option<Head> {
    let tables =
        SEPARATORS.map(|separator| (separator, rows(start_of(text), separator).take(PREAMBLE).collect()));
    let tables: [(u8, Vec<Row>); 5] = tables;
    let numbered =
        [X, Y].iter().any(|role| chosen.get(role).is_some_and(|name| name.parse::<usize>().is_ok()));
    let is_header = |row: &&Row| {
        let layout = Layout::new(&row.cells, chosen);
        !numbered && layout.place(X).is_some() && layout.place(Y).is_some()
    };
    let headed =
        |separator, row: &Row| Head { layout: Layout::new(&row.cells, chosen), separator, line: row.line };
    let plain = tables.iter().find_map(|(separator, rows)| {
        Some(headed(*separator, rows.iter().filter(|row| !is_marked(&row.cells[0])).find(is_header)?))
    });
    // A header in a comment need not be separated as the rows are.
    let commented = || {
        let (own, header) =
            tables.iter().find_map(|(own, rows)| Some((*own, rows.iter().rfind(is_header)?)))?;
        let fits = |(_, rows): &&(u8, Vec<Row>)| {
            let first = rows.iter().find(|row| row.line > header.line && !is_marked(&row.cells[0]));
            first.is_some_and(|row| row.cells.len() == header.cells.len())
        };
        Some(headed(tables.iter().find(fits).map_or(own, |table| table.0), header))
    };
    // Failing those, the header is what stands over the first row of numbers.
    let unknown = || {
        tables.iter().find_map(|(separator, rows)| {
            let numbers = |row: &Row| row.cells.iter().filter(|cell| is_numeric(cell)).count();
            let first = rows.iter().position(|row| numbers(row) >= 2 && !is_marked(&row.cells[0]))?;
            let width = rows[first].cells.len();
            let is_title = |row: &&Row| row.cells.len() >= width && numbers(row) == 0;
            Some(match rows[first.saturating_sub(2)..first].iter().find(is_title) {
                Some(header) => headed(*separator, header),
                None => Head {
                    layout: Layout::new((1..=width).map(|number| number.to_string()), chosen),
                    separator: *separator,
                    line: rows[first].line - 1,
                },
            })
        })
    };
    let mut head = plain.or_else(commented).or_else(unknown)?;
    let (_, rows) = tables.iter().find(|table| table.0 == head.separator)?;
    let is_units = |row: &&Row| {
        let x = head.layout.place(X).and_then(|x| row.cells.get(x));
        x.is_some_and(|x| !x.is_empty())
            && !row.cells.iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
    };
    if let Some(row) =
        rows.iter().find(|row| row.line > head.line && !is_marked(&row.cells[0])).filter(is_units)
    {
        for (unit, cell) in head.layout.units.iter_mut().zip(&row.cells) {
            *unit = cell.trim_matches(['(', ')', '[', ']']).to_lowercase();
        }
        head.line = row.line;
    }
    Some(head)
}

pub fn layout(text: &str, chosen: &TrailColumns) -> Option<Layout> {
    head(text, chosen).map(|head| head.layout)
}

pub fn read(text: &str, chosen: &TrailColumns) -> Result<Collector, InputError> {
    let Some(Head { mut layout, separator, line }) = head(text, chosen) else {
        refuse!("no table was found. Trails need columns for x and y, and should have an id and a time");
    };
    layout.check()?;
    let body = rows(text, separator).filter(|row| row.line > line && !row.cells[0].starts_with("# "));
    let sample: Vec<Row> = body.take(SAMPLED_ROWS).collect();
    let column = |place: Option<usize>| sample.iter().filter_map(move |row| row.cells.get(place?));
    for role in [Id, Time, Z] {
        if column(layout.place(role)).all(String::is_empty) {
            layout.forget(role);
        }
    }
    let sampled = [X, Y, Z, Time].into_iter().flat_map(|role| column(layout.place(role)));
    let numbers = Numbers::for_cells(
        sampled.map(String::as_str).filter(|cell| is_numeric(cell) && !cell.contains(':')),
    );

    let (places, width) = (ROLES.map(|role| layout.place(role)), layout.names.len());
    let mut roles = vec![Vec::new(); width];
    places.iter().enumerate().for_each(|(role, place)| _ = place.map(|place| roles[place].push(role)));
    let mut collector = Collector::new(layout, numbers);
    collector.rate = text.lines().take(line).find_map(times::frame_rate);
    let (mut records, mut in_head) = (Records::new(text, separator), true);
    while records.advance() {
        in_head = in_head && records.line() <= line;
        let (mut cells, mut first, mut overflows) = ([Cell::Text(""); ROLES.len()], "", false);
        for (place, cell) in records.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            first = if first.is_empty() { cell } else { first };
            match roles.get(place) {
                Some(roles) => roles.iter().for_each(|&role| cells[role] = Cell::Text(cell)),
                None => overflows |= place == width && is_numeric(cell),
            }
        }
        let is_comment =
            first == "#" || first.starts_with("# ") || first.starts_with("//") || first.starts_with("```");
        if in_head || first.is_empty() || is_comment || records.left() < FOOT && cells::is_total(first) {
            continue;
        }
        if records.left() == 0 && records.is_unclosed() {
            refuse!("line {}: a quote is opened and never closed", records.line());
        }
        let advice = "it has more cells than the header. If its numbers have decimal commas, use semicolons between them";
        let point = if overflows { Err(InputError::new(advice)) } else { collector.point(&cells) };
        let repeats_header = || {
            let Cell::Text(x) = cells[X as usize] else { return false };
            [collector.layout.name(X), collector.layout.unit(X)]
                .iter()
                .any(|own| !x.is_empty() && own.eq_ignore_ascii_case(x))
        };
        match point {
            Ok(point) => collector.add(&cells, point)?,
            Err(_)
                if is_marked(first) && !cells::is_error(first) && !has_id_mark(first) || repeats_header() => {
            }
            Err(error) => collector.reject(format_args!("line {}", records.line()), error),
        }
    }
    Ok(collector)
}

/// `#3` names a walker.
fn has_id_mark(cell: &str) -> bool {
    cell.strip_prefix('#').is_some_and(|rest| rest.parse::<u64>().is_ok())
}
