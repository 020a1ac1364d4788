//! Splits separated text into cells, and reads the numbers in them.

use super::excerpt;
use crate::InputError;
use crate::error::refuse;

/// In the order in which they are tried. The comma is late, as it also appears inside cells.
pub const SEPARATORS: [u8; 5] = *b";\t,| ";

/// A header or a first record lies within this many rows of the top, below any titles.
pub const PREAMBLE: usize = 100;

pub struct Row {
    pub line: usize,
    /// Trimmed, and without empty ones at the end.
    pub cells: Vec<String>,
}

/// Reads row after row into one buffer, for tables too long to keep.
pub struct Records<'a> {
    text: &'a str,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
    record: csv::StringRecord,
    /// A byte, and its line.
    counted: std::cell::Cell<(usize, usize)>,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        let mut format = csv::ReaderBuilder::new();
        let reader =
            format.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { text, separator, reader, record: csv::StringRecord::new(), counted: (0, 1).into() }
    }

    /// Text in memory, with rows of any length, leaves the reader nothing to fail on.
    pub fn advance(&mut self) -> bool {
        self.reader.read_record(&mut self.record).unwrap_or(false)
    }

    /// The reader's own line count misses empty lines, and lines that end in a bare CR.
    pub fn line(&self) -> usize {
        let (counted, line) = self.counted.get();
        let start = self.text.len() - self.onwards().trim_start_matches(['\r', '\n']).len();
        let passed = &self.text[counted..start];
        self.counted
            .set((start, line + passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count()));
        self.counted.get().1
    }

    /// The text from this row on.
    fn onwards(&self) -> &'a str {
        self.record.position().and_then(|at| self.text.get(at.byte() as usize..)).unwrap_or_default()
    }

    /// How many bytes follow this row.
    pub fn left(&self) -> usize {
        self.text.len().saturating_sub(self.reader.position().byte() as usize)
    }

    /// Whether this row, the last, has swallowed others.
    pub fn is_unclosed(&self) -> bool {
        self.onwards().trim().contains('\n') && self.onwards().matches('"').count() % 2 == 1
    }

    /// Trimmed.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        let cells = self.record.iter().map(|cell| cell.trim().trim_matches('"'));
        cells.filter(|cell| self.separator != b' ' || !cell.is_empty())
    }
}

/// A spreadsheet's `#DIV/0!` and the like, which are no comments.
pub fn is_error(cell: &str) -> bool {
    cell.ends_with(['!', '?']) && !cell.contains(' ') || cell == "#N/A"
}

pub fn is_total(cell: &str) -> bool {
    ["total", "sum", "average", "mean"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// The rows that are not empty.
pub fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut records = Records::new(text, separator);
    let all = std::iter::from_fn(move || {
        records.advance().then(|| (records.line(), records.cells().map(String::from).collect::<Vec<_>>()))
    });
    all.filter_map(move |(line, mut cells)| {
        // NumPy writes its header as a comment, and between spaces the mark would be a cell.
        if separator == b' ' && cells.len() > 1 && cells[0] == "#" {
            let mark = cells.remove(0);
            cells[0].insert_str(0, &(mark + " "));
        }
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        (!cells.is_empty()).then_some(Row { line, cells })
    })
}

/// Reads a file's numbers, which may use a decimal point or a decimal comma, but not both.
pub struct Numbers {
    /// Which of `.` and `,` some cell has shown to be the decimal mark.
    decimal: Option<char>,
}

impl Numbers {
    pub fn for_cells<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        let proof = |cell: &str| {
            let mark = cell.chars().rfind(|c| matches!(c, '.' | ','))?;
            let other = if mark == '.' { ',' } else { '.' };
            (cell.contains(other) || !is_grouped(cell, mark)).then_some(mark)
        };
        Self { decimal: cells.into_iter().find_map(proof) }
    }

    pub fn read(&self, cell: &str) -> Result<f64, InputError> {
        let simple = match self.decimal {
            Some(',') if cell.contains('.') => None,
            Some(',') => cell.replacen(',', ".", 1).parse::<f64>().ok(),
            _ => cell.parse().ok(),
        };
        if let Some(value) = simple.filter(|value| value.is_finite()) {
            return Ok(value);
        }
        if self.decimal.is_none() && is_grouped(cell, ',') && cell.matches(',').count() == 1 {
            refuse!("in {}, the comma may mark decimals or thousands. Use a decimal point", excerpt(cell));
        }
        let (decimal, thousands) = if self.decimal == Some(',') { (',', '.') } else { ('.', ',') };
        let plain = cell.replace('−', "-");
        let whole = plain.split(decimal).next().unwrap_or_default();
        let grouping = [thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']
            .into_iter()
            .find(|&mark| is_grouped(whole, mark));
        if grouping.is_none()
            && plain.contains(thousands)
            && cell.replace(thousands, ".").parse::<f64>().is_ok()
        {
            refuse!("{} has another decimal mark than the other numbers. Use one throughout", excerpt(cell));
        }
        let digits =
            plain.chars().filter(|&c| Some(c) != grouping).map(|c| if c == decimal { '.' } else { c });
        match digits.collect::<String>().parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(value),
            _ if cell.is_empty() => refuse!("a number is missing"),
            _ => refuse!("{} is not a number", excerpt(cell)),
        }
    }
}

/// Whether this could be a whole number with the mark between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+', '−']).split(mark);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    text.contains(mark)
        && (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && digits(group))
}
