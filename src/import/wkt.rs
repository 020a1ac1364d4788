//! Well-known text (OGC Simple Features, section 7), one geometry or several.
//!
//! The `wkt` crate parses each geometry. It ignores what follows one and gives no position for an
//! error, so the text is first cut into geometries here.

use std::str::FromStr;

use super::drawing::{Drawing, Traits};
use super::excerpt;
use crate::InputError;
use crate::error::refuse;

const DEEPEST: usize = 32;
const KEYWORDS: [&str; 8] = [
    "POLYGON",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
    "LINESTRING",
    "MULTILINESTRING",
    "LINEARRING",
    "POINT",
    "MULTIPOINT",
];

/// Where the next geometry starts, past any `SRID=…;`, title, comment or other column of a table.
fn next_start(text: &str, mut from: usize) -> Option<usize> {
    loop {
        let bracket = from + text[from..].find('(')?;
        let mut head = text[from..bracket].trim_end();
        head = head.trim_end_matches(['Z', 'z', 'M', 'm']).trim_end();
        let start = from + head.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let word = &text[start..from + head.len()];
        let line = text[from..start].rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
        // In a table, `#3` before the geometry's cell is an id.
        let comment = ["#", "--", "//"].iter().any(|mark| line.starts_with(mark))
            && !line.trim_end_matches('"').ends_with([',', ';', '\t']);
        // Whatever word comes before a list of coordinates is meant as a geometry, known or not.
        let inside = text[bracket + 1..]
            .split(|c: char| c.is_whitespace() || c == ',' || c == ')')
            .filter(|part| !part.is_empty());
        let coordinates =
            !word.is_empty() && inside.take(2).filter(|part| part.parse::<f64>().is_ok()).count() == 2;
        if comment {
            from = bracket + text[bracket..].find(['\n', '\r'])?;
        } else if coordinates
            || KEYWORDS.iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
            || text[bracket + 1..].trim_start().starts_with('(')
        {
            return Some(start);
        } else {
            from = bracket + 1;
        }
    }
}

pub fn recognises(text: &str) -> bool {
    next_start(text, 0).is_some_and(|start| !text[start..].starts_with('('))
}

pub fn read(text: &str, drawing: &mut Drawing) -> Result<(), InputError> {
    let mut from = 0;
    while let Some(start) = next_start(text, from) {
        from = end_of(text, start)?;
        let source = &text[start..from];
        let parsed = wkt::Wkt::<f64>::from_str(source).map_err(String::from);
        let geometry =
            parsed.and_then(|parsed| geo::Geometry::try_from(parsed).map_err(|error| error.to_string()));
        drawing.add(geometry.map_err(|reason| explain(text, start, source, &reason))?, &Traits::default())?;
        // A ring after the closing bracket would otherwise be dropped without a word.
        let rest = text[from..].trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        if rest.starts_with(['(', ')']) {
            refuse!(
                "{}: this lies after the geometry's last bracket. Check the brackets",
                place(text, text.len() - rest.len())
            );
        }
    }
    drawing.settle_unmarked();
    Ok(())
}

fn end_of(text: &str, start: usize) -> Result<usize, InputError> {
    let mut depth = 0;
    for (offset, bracket) in text[start..].match_indices(['(', ')']) {
        depth = if bracket == "(" { depth + 1 } else { depth - 1 };
        if depth == 0 {
            return Ok(start + offset + 1);
        } else if depth > DEEPEST {
            refuse!(
                "{}: brackets nest more than {DEEPEST} deep, which is the limit",
                place(text, start + offset)
            );
        }
    }
    refuse!(
        "{}: the text ends with {depth} unclosed bracket(s). Is the file cut short?",
        place(text, text.trim_end().len())
    )
}

/// Points at the first coordinate that is not two to four numbers, or else at the geometry.
fn explain(text: &str, start: usize, source: &str, reason: &str) -> InputError {
    let mut offset = start;
    let mut width = None;
    for part in source.split_inclusive([',', '(', ')']) {
        let words: Vec<&str> = part.trim_end_matches([',', '(', ')']).split_whitespace().collect();
        let numbers = words.iter().all(|word| word.parse().is_ok_and(f64::is_finite));
        let is_point =
            numbers && (2..=4).contains(&words.len()) && *width.get_or_insert(words.len()) == words.len();
        let is_empty = words.last().is_none_or(|word| word.eq_ignore_ascii_case("EMPTY"));
        if !is_empty && !part.ends_with('(') && !is_point {
            let at = place(text, offset + part.len() - part.trim_start().len());
            let advice = "Write each as x and y, with a space between them and a decimal point";
            return InputError::new(format!("{at}: {} is not a point. {advice}", excerpt(&words.join(" "))));
        }
        offset += part.len();
    }
    InputError::new(format!(
        "{}: {} is not WKT that can be read: {reason}",
        place(text, start),
        excerpt(source)
    ))
}

fn place(text: &str, offset: usize) -> String {
    let before = &text[..offset];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    format!("line {}, column {column}", before.matches('\n').count() + 1)
}
