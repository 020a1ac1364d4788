//! Tables, and their CSV.

use std::borrow::Cow;
use std::io::Write;

use crate::scene::Position;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// One that is not finite is left empty.
    Number(f64),
    /// Two cells, or with a height three. [`Table::new`] adds a column for z after each for y.
    At(Position),
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Position> for Cell {
    fn from(position: Position) -> Self {
        Self::At(position)
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<Option<f64>> for Cell {
    fn from(number: Option<f64>) -> Self {
        Self::Number(number.unwrap_or(f64::NAN))
    }
}

/// A row from values of any of the types that make a [`Cell`].
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::api::Cell::from($value)),*] };
}
pub(super) use row;

pub struct Table {
    pub name: &'static str,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// The columns' names are separated by spaces.
    pub fn new(name: &'static str, columns: &str, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let rows: Vec<Vec<Cell>> = rows.into_iter().collect();
        let has_heights =
            rows.iter().flatten().any(|cell| matches!(cell, Cell::At(Position { z: Some(_), .. })));
        let columns = columns.split(' ').flat_map(|column| {
            let z = (has_heights && ["y", "y1", "y2"].contains(&column)).then(|| column.replace('y', "z"));
            [column.into()].into_iter().chain(z)
        });
        Self { name, columns: columns.collect(), rows }
    }
}

/// No text in it runs as a formula when a spreadsheet opens it.
pub fn write_csv(
    out: impl Write,
    columns: &[String],
    rows: impl Iterator<Item = impl AsRef<[Cell]>>,
) -> Result<(), csv::Error> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(columns.iter().map(|name| as_text(name)))?;
    for row in rows {
        writer.write_record(row.as_ref().iter().flat_map(|cell| match cell {
            Cell::Text(text) => vec![as_text(text)],
            Cell::Number(number) if number.is_finite() => vec![number.to_string()],
            Cell::Number(_) => vec![String::new()],
            Cell::At(position) => position.coordinates().iter().map(f64::to_string).collect(),
        }))?;
    }
    Ok(writer.flush()?)
}

/// Puts an apostrophe wherever a formula could begin. A spreadsheet that splits at semicolons or
/// tabs begins a cell after each of those too.
fn as_text(text: &str) -> String {
    let guarded = text.split_inclusive([';', '\t', '\n', '\r']).map(|part| {
        let formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        if formula { Cow::from(format!("'{part}")) } else { part.into() }
    });
    guarded.collect()
}
