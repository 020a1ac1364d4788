//! Queries between cells: a `.scen` file of the Moving AI benchmarks, or a table of pairs.

use super::cells::{Numbers, PREAMBLE, Row, SEPARATORS, rows};
use super::{excerpt, table};
use crate::InputError;
use crate::error::refuse;
use crate::scene::Scenario;

/// After the bucket and the map's name: its width and height, the start, the goal and the length.
const NUMBERS: usize = 7;

pub fn read(name: &str, bytes: &[u8]) -> Result<Scenario, InputError> {
    let scenario = if table::has_column(bytes, "x1") {
        let pairs = table::read(name, bytes, ["x1", "y1", "x2", "y2"])?;
        let cells = (1..)
            .zip(pairs)
            .map(|(number, pair)| cells(pair).map_err(|error| error.within(format_args!("pair {number}"))));
        cells.collect::<Result<_, _>>().map(|cells| Scenario { cells, ..Scenario::default() })
    } else {
        super::text(bytes).and_then(|text| read_scen(&text))
    };
    let counted = scenario.and_then(|scenario| match scenario.cells.len() {
        0 => refuse!("it has no queries"),
        count if count > Scenario::MOST_QUERIES => {
            refuse!("it has {count} queries, and the limit is {}", Scenario::MOST_QUERIES)
        }
        _ => Ok(scenario),
    });
    counted.map_err(|error| error.within(name))
}

fn cells(numbers: [f64; 4]) -> Result<[i32; 4], InputError> {
    if let Some(number) = numbers.iter().find(|&&number| f64::from(number as i32) != number) {
        refuse!("{number} is no cell's column or row, which are whole numbers");
    }
    Ok(numbers.map(|number| number as i32))
}

fn read_scen(text: &str) -> Result<Scenario, InputError> {
    let is_number = |cell: &String| cell.replace(',', ".").parse::<f64>().is_ok();
    let is_query = |row: &Row| {
        row.cells.len() >= NUMBERS + 2
            && is_number(&row.cells[0])
            && row.cells[row.cells.len() - NUMBERS..].iter().all(is_number)
    };
    let first =
        |&separator: &u8| Some((separator, rows(text, separator).take(PREAMBLE).find(is_query)?.line));
    let Some((separator, _)) = SEPARATORS.iter().find_map(first) else {
        refuse!(
            "no query was found. It must be a MovingAI .scen file, with nine values a line, or a table with the columns x1, y1, x2, y2"
        );
    };
    // A title or a header starts with a word, and a query with its bucket.
    let (mut begun, words) = (false, ["version", "total", "#"]);
    let body = rows(text, separator).filter(|row| {
        begun |= row.cells.len() > 2 && is_number(&row.cells[0]);
        begun && !words.iter().any(|word| row.cells[0].to_ascii_lowercase().starts_with(word))
    });
    let body: Vec<Row> = body.take(Scenario::MOST_QUERIES + 1).collect();
    let numbers = Numbers::for_cells(body.iter().map(|row| &*row.cells[row.cells.len() - 1]));
    let (mut scenario, mut lengths, mut map) = (Scenario::default(), Vec::new(), None);
    for Row { line, cells: row } in &body {
        let on_line = |error: InputError| error.within(format_args!("line {line}"));
        // Only spaces can split a map's name.
        if row.len() < NUMBERS + 2 || row.len() > NUMBERS + 2 && separator != b' ' {
            refuse!("line {line} has {} values, and a query has nine", row.len());
        }
        let (name, values) = row[1..].split_at(row.len() - 1 - NUMBERS);
        let values =
            values.iter().map(|cell| numbers.read(cell)).collect::<Result<Vec<_>, _>>().map_err(on_line)?;
        let (name, size) = (name.join(" "), [values[0] as u32, values[1] as u32]);
        let (known, known_size) = map.get_or_insert((name.clone(), size));
        if !known.eq_ignore_ascii_case(&name) || *known_size != size {
            refuse!(
                "line {line} is for another map than the lines above: {}, {} by {}. Split the file",
                excerpt(&name),
                size[0],
                size[1]
            );
        }
        scenario.cells.push(cells([values[2], values[3], values[4], values[5]]).map_err(on_line)?);
        lengths.push(values[6]);
    }
    Ok(Scenario { lengths: Some(lengths), size: map.map(|map| map.1), ..scenario })
}
