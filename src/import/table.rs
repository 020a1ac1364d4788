//! Tables of numbers, as spreadsheets and people write them.

use super::cells::{Numbers, PREAMBLE, Row, SEPARATORS, is_error, is_total, rows};
use crate::InputError;
use crate::error::refuse;

/// The named columns of each row. Other columns, empty rows and titles above the header are ignored.
pub fn read<const N: usize>(
    name: &str,
    bytes: &[u8],
    columns: [&str; N],
) -> Result<Vec<[f64; N]>, InputError> {
    read_with(name, bytes, columns, |_, _, values| values)
}

/// The same, each with its text in a further column, which is empty if the table has no such column.
pub fn read_labelled<const N: usize>(
    name: &str,
    bytes: &[u8],
    columns: [&str; N],
    label: &str,
) -> Result<Vec<(String, [f64; N])>, InputError> {
    read_with(name, bytes, columns, |header, row, values| {
        (
            header
                .cells
                .iter()
                .position(|cell| names(cell, label))
                .map_or("", |place| cell(row, place))
                .into(),
            values,
        )
    })
}

fn read_with<const N: usize, T>(
    name: &str,
    bytes: &[u8],
    columns: [&str; N],
    keep: impl Fn(&Row, &Row, [f64; N]) -> T,
) -> Result<Vec<T>, InputError> {
    super::text(bytes).and_then(|text| read_text(&text, columns, keep)).map_err(|error| error.within(name))
}

/// Whether a table's header names a column.
pub fn has_column(bytes: &[u8], column: &str) -> bool {
    let is_header = |row: Row| row.cells.iter().any(|cell| names(cell, column));
    super::text(bytes).is_ok_and(|text| {
        SEPARATORS.iter().any(|&separator| rows(&text, separator).take(PREAMBLE).any(is_header))
    })
}

fn read_text<const N: usize, T>(
    text: &str,
    columns: [&str; N],
    keep: impl Fn(&Row, &Row, [f64; N]) -> T,
) -> Result<Vec<T>, InputError> {
    let is_header = |row: &Row| columns.iter().all(|column| row.cells.iter().any(|cell| names(cell, column)));
    let headed = |&separator: &u8| Some((separator, rows(text, separator).take(PREAMBLE).find(is_header)?));
    let Some((separator, header)) = SEPARATORS.iter().find_map(headed) else {
        refuse!("no header row was found. The table needs columns named {}", columns.join(", "));
    };
    let mut places = [0; N];
    for (place, column) in places.iter_mut().zip(columns) {
        let found: Vec<usize> =
            (0..header.cells.len()).filter(|&i| names(&header.cells[i], column)).collect();
        let [only] = found[..] else {
            refuse!("line {}: more than one column is named {column}", header.line)
        };
        *place = only;
    }

    // `#3` in a column of names is an id, and the row is data.
    let is_id = |row: &Row| {
        !places.contains(&0) && row.cells.len() > N && row.cells[0][1..].starts_with(char::is_alphanumeric)
    };
    // A spreadsheet's `#DIV/0!` is no comment either, and is refused below.
    let is_comment = |row: &Row| {
        is_total(&row.cells[0]) || (row.cells[0].starts_with('#') && !is_id(row) && !is_error(&row.cells[0]))
    };
    let body: Vec<Row> = rows(text, separator)
        .filter(|row| row.line > header.line && !is_header(row) && !is_comment(row))
        .collect();
    if let Some(row) = body.last().filter(|row| {
        row.cells[row.cells.len() - 1].contains(['\n', '\r']) && text.matches('"').count() % 2 == 1
    }) {
        refuse!("line {}: a quote is opened and never closed", row.line);
    }
    let numbers = Numbers::for_cells(body.iter().flat_map(|row| places.map(|place| cell(row, place))));
    let read = |row: &Row| {
        if row.cells.len() > header.cells.len() && row.cells[header.cells.len()].parse::<f64>().is_ok() {
            let advice = "If its numbers have decimal commas, separate the columns with semicolons";
            refuse!("line {} has more cells than the header. {advice}", row.line);
        }
        let mut values = [0.0; N];
        for i in 0..N {
            let place = format_args!("line {}, column {}", row.line, columns[i]);
            values[i] = numbers.read(cell(row, places[i])).map_err(|error| error.within(place))?;
        }
        Ok(keep(&header, row, values))
    };
    body.iter().map(read).collect()
}

fn cell(row: &Row, place: usize) -> &str {
    row.cells.get(place).map_or("", String::as_str)
}

/// Ignores case, spaces, underscores, a comment mark, and a unit in brackets: `X_1 (m)` names `x1`.
fn names(cell: &str, column: &str) -> bool {
    let name = cell.split(['(', '[']).next().unwrap_or_default();
    name.chars()
        .filter(|&c| !c.is_whitespace() && c != '_' && c != '#')
        .map(|c| c.to_ascii_lowercase())
        .eq(column.chars())
}
