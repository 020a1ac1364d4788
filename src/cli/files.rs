//! Reads and writes the files that the command line names.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use levelscope::InputError;
use levelscope::api::{FloodGrid, Request};
use levelscope::geometry::Point;
use levelscope::import::{self, Imported, table};
use levelscope::scene::{Choices, Place, Scene, file};

fn fault(path: &Path, error: impl Display) -> InputError {
    InputError::new(error.to_string()).within(path.display())
}

fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    let file = File::open(path).map_err(|error| fault(path, error))?;
    import::check_size(file.metadata().map_or(0, |facts| facts.len())).map_err(|error| fault(path, error))?;
    // A pipe has no size to check beforehand.
    let mut bytes = Vec::new();
    file.take(import::MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| fault(path, error))?;
    Ok(bytes)
}

/// A file that the level names is looked for where it says, and then beside the level.
pub fn level(path: &Path, choices: &Choices) -> Result<Imported, InputError> {
    let companion = |name: &str| {
        let places = [&name.replace('\\', "/"), import::file_name(name)]
            .map(|name| path.with_file_name("").join(name));
        read(places.iter().find(|place| place.is_file()).ok_or_else(|| InputError::missing(name))?)
    };
    import::open_with(&path.to_string_lossy(), &read(path)?, &companion, choices)
}

/// Replaces nothing but a scene, and that in one step, so that a failure leaves the old one whole.
pub fn write_scene(path: &Path, scene: Scene) -> Result<(), InputError> {
    let is_scene =
        |bytes: &[u8]| import::open("", bytes).is_ok_and(|old| old.format == import::Format::Scene);
    if path.exists() && read(path).map(|bytes| !bytes.is_empty() && !is_scene(&bytes))? {
        return Err(fault(path, "this file exists and is not a scene that can be read. Choose another name"));
    }
    let text = file::write(scene);
    import::check_size(text.len() as u64).map_err(|error| fault(path, error))?;
    let mut draft = path.as_os_str().to_owned();
    draft.push(".part");
    std::fs::write(&draft, text)
        .and_then(|()| std::fs::rename(&draft, path))
        .map_err(|error| fault(path, error))
}

pub fn points(path: &Path) -> Result<Vec<Place>, InputError> {
    let rows = table::read(&path.to_string_lossy(), &read(path)?, ["x", "y"])?;
    Ok(rows.into_iter().map(|row| Point::from(row).into()).collect())
}

pub fn pairs(path: &Path) -> Result<Vec<[Place; 2]>, InputError> {
    let rows = table::read(&path.to_string_lossy(), &read(path)?, ["x1", "y1", "x2", "y2"])?;
    Ok(rows
        .into_iter()
        .map(|[x1, y1, x2, y2]| [Point::new(x1, y1).into(), Point::new(x2, y2).into()])
        .collect())
}

/// A cell that a team cannot reach is left empty.
pub fn write_grid(path: &Path, request: &Request, grid: &FloodGrid) -> Result<(), InputError> {
    let Request::Flood(request) = request else { return Ok(()) };
    let write = || {
        let mut table = csv::Writer::from_path(path)?;
        let names = request.teams.iter().map(|team| as_text(&team.name));
        table.write_record(["x".into(), "y".into()].into_iter().chain(names))?;
        for (row, cell) in grid.cells.0.iter().enumerate() {
            let values = cell.iter().chain(grid.distances.iter().map(|team| &team.0[row][0]));
            table.write_record(
                values.map(|value| if value.is_finite() { value.to_string() } else { String::new() }),
            )?;
        }
        Ok(table.flush()?)
    };
    write().map_err(|error: csv::Error| fault(path, error))
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(name: &str) -> String {
    if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{name}") } else { name.into() }
}
