//! Reads and writes the files that the command line names.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use levelscope::InputError;
use levelscope::api::{Cell, FloodGrid, Request, write_csv};

use levelscope::import::{self, Imported};
use levelscope::scene::{Choices, Scene, file, link};

/// Every file that this run has read or written.
static USED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn fault(path: &Path, error: impl Display) -> InputError {
    InputError::new(error.to_string()).within(path.display())
}

pub fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    let file = File::open(path).map_err(|error| fault(path, error))?;
    import::check_size(file.metadata().map_or(0, |facts| facts.len())).map_err(|error| fault(path, error))?;
    note(path);
    // A pipe has no size to check beforehand.
    let mut bytes = Vec::new();
    file.take(import::MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| fault(path, error))?;
    Ok(bytes)
}

/// A file that the level names is looked for where it says, and then beside the level.
pub fn level(path: &Path, choices: &Choices) -> Result<Imported, InputError> {
    level_with(path, &[], choices)
}

/// The other files are further parts of a 3D level.
pub fn level_with(path: &Path, others: &[PathBuf], choices: &Choices) -> Result<Imported, InputError> {
    let companion = |name: &str| {
        let places = [&name.replace('\\', "/"), import::file_name(name)]
            .map(|name| path.with_file_name("").join(name));
        read(places.iter().find(|place| place.is_file()).ok_or_else(|| InputError::missing(name))?)
    };
    if let Some(scene) = crate::trails::environment(path) {
        return scene.map(Imported::from);
    }
    match as_link(path) {
        Some(link) => link::read(link).map(Imported::from),
        None => {
            let paths = [path].into_iter().chain(others.iter().map(PathBuf::as_path));
            let files =
                paths.map(|path| Ok((name(path), read(path)?))).collect::<Result<Vec<_>, InputError>>()?;
            let parts: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
            import::open_parts(&parts, &companion, choices, &|_| {})
        }
    }
}

fn as_link(level: &Path) -> Option<&str> {
    level.to_str().filter(|text| (link::recognises(text) || text.starts_with('#')) && !level.exists())
}

/// What messages call a level.
pub fn name(level: &Path) -> String {
    if as_link(level).is_some() { "the link".into() } else { level.display().to_string() }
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

/// A cell that a team cannot reach is left empty.
pub fn write_grid(path: &Path, request: &Request, grid: &FloodGrid) -> Result<(), InputError> {
    let Request::Flood(request) = request else { return Ok(()) };
    let axes = grid.cells.positions().next().map_or(2, |cell| cell.coordinates().len());
    let names = ["x", "y", "z"].into_iter().take(axes).chain(request.teams.iter().map(|team| &*team.name));
    let rows = grid.cells.positions().enumerate().map(|(row, cell)| {
        let distances = grid.distances.iter().map(|team| Cell::from(team.0[row][0]));
        [cell.into()].into_iter().chain(distances).collect::<Vec<_>>()
    });
    write_csv(create(path)?, &names.map(Into::into).collect::<Vec<_>>(), rows)
        .map_err(|error| fault(path, error))
}

pub fn write_text(path: &Path, text: &str) -> Result<(), InputError> {
    create(path)?.write_all(text.as_bytes()).map_err(|error| fault(path, error))
}

fn create(path: &Path) -> Result<File, InputError> {
    if path.canonicalize().is_ok_and(|path| USED.lock().expect("no holder panics").contains(&path)) {
        return Err(fault(
            path,
            "this command uses that file already, and will not write over it. Choose another name",
        ));
    }
    let mut start = Vec::new();
    if path.is_file()
        && File::open(path).and_then(|file| file.take(400).read_to_end(&mut start)).is_ok()
        && String::from_utf8_lossy(&start).contains(file::FORMAT)
    {
        return Err(fault(path, "this file is a scene, and will not be written over. Choose another name"));
    }
    let file = File::create(path).map_err(|error| fault(path, error))?;
    note(path);
    Ok(file)
}

fn note(path: &Path) {
    USED.lock().expect("no holder panics").extend(path.canonicalize().ok().filter(|path| path.is_file()));
}
