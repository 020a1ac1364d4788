//! Reads levels and tables. Each format has one importer, chosen by the file's content.

mod cells;
mod drawing;
mod floors;
mod format;
mod geojson;
mod ldtk;
mod mask;
mod moving_ai;
mod picture;
mod polyanya;
mod role_grid;
pub mod roles;
mod ros;
pub mod scenario;
mod segments;
mod space;
mod svg;
pub mod table;
mod tiled;
pub mod trails;
mod universal_vtt;
mod unmarked;
mod wkt;
mod xml;

use std::borrow::Cow;

use serde::Serialize;

use drawing::Drawing;
pub use drawing::Layer;
pub use format::Format;
pub use space::{Progress, SpaceReading};

use crate::InputError;
use crate::error::refuse;
use crate::scene::{Choices, Repair, Role, Scene, Source, file, link};

pub const MOST_BYTES: usize = 128 << 20;

/// Gets another file that a level names, by its path from the level's folder. For one that is not
/// there, it returns [`InputError::missing`].
pub type Companions<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, InputError>;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Imported {
    pub scene: Scene,
    /// What reading mended or left out. Meshing adds its own.
    pub repairs: Vec<Repair>,
    pub format: Format,
    pub layers: Vec<Layer>,
    /// Only for a 3D file.
    pub space: Option<SpaceReading>,
}

impl From<Scene> for Imported {
    fn from(scene: Scene) -> Self {
        Self { scene, repairs: Vec::new(), format: Format::Scene, layers: Vec::new(), space: None }
    }
}

/// Reads a level that is one file, with the default choices.
pub fn open(name: &str, bytes: &[u8]) -> Result<Imported, InputError> {
    open_with(name, bytes, &|path| Err(InputError::missing(path)), &Choices::default())
}

/// The name is for messages and for the scene's title. A scene file has no use for the choices.
pub fn open_with(
    name: &str,
    bytes: &[u8],
    companions: Companions,
    choices: &Choices,
) -> Result<Imported, InputError> {
    open_parts(&[(name, bytes)], companions, choices, &|_| {})
}

/// Reads a level from the first file. Any others are further parts of a 3D level: its navmesh, its
/// geometry or its spawns. Any of them may hold trails instead.
///
/// # Panics
/// If there is no file.
pub fn open_parts(
    files: &[(&str, &[u8])],
    companions: Companions,
    choices: &Choices,
    progress: Progress,
) -> Result<Imported, InputError> {
    let (trails, level): (Vec<_>, Vec<_>) = files.iter().partition(|(_, bytes)| holds_trails(bytes));
    let Some((name, _)) = level.first() else { return trails::on_open_ground(&trails) };
    let mut imported = read(&level, companions, choices, progress).map_err(|error| error.within(name))?;
    trails::add_to(&mut imported.scene, &trails).map(|()| imported)
}

/// Finds the level among files that came together, without their folders, and reads it.
pub fn open_together(files: &[(String, Vec<u8>)], choices: &Choices) -> Result<Imported, InputError> {
    open_together_with(files, choices, &|_| {})
}

/// The same, with word of how a bake goes.
pub fn open_together_with(
    files: &[(String, Vec<u8>)],
    choices: &Choices,
    progress: Progress,
) -> Result<Imported, InputError> {
    let formats: Vec<_> = files.iter().map(|(_, bytes)| identify(bytes).map(|found| found.0).ok()).collect();
    let having = |wanted: fn(Format) -> bool| {
        (0..files.len()).filter(|&i| formats[i].is_some_and(wanted)).collect::<Vec<_>>()
    };
    // A picture is the level only if nothing else is.
    let mut levels = Some(having(|format| !matches!(format, Format::Picture | Format::Trails)))
        .filter(|levels| !levels.is_empty())
        .unwrap_or_else(|| having(|format| format == Format::Picture));
    levels.sort_by_key(|&i| formats[i] == Some(Format::Awpy) && space::are_spawns(&files[i].1));
    if let [first, second, ..] = levels[..]
        && having(Format::is_3d).len() < levels.len()
    {
        refuse!("{} and {} are both levels. Open one at a time", files[first].0, files[second].0);
    }
    if files.is_empty() {
        refuse!("no file was given");
    } else if levels.is_empty() {
        levels.extend(formats.iter().position(Option::is_none));
    }
    levels.extend(having(|format| format == Format::Trails));
    let companion = |path: &str| {
        let found =
            files.iter().find(|(name, _)| file_name(name).to_lowercase() == file_name(path).to_lowercase());
        found.map(|(_, bytes)| bytes.clone()).ok_or_else(|| InputError::missing(file_name(path)))
    };
    let parts: Vec<_> = levels.iter().map(|&i| (&*files[i].0, &*files[i].1)).collect();
    open_parts(&parts, &companion, choices, progress)
}

fn holds_trails(bytes: &[u8]) -> bool {
    let is_binary = format::is_picture(bytes) || bytes.starts_with(b"glTF");
    !is_binary && text(bytes).is_ok_and(|text| trails::recognises(&text))
}

fn identify(bytes: &[u8]) -> Result<(Format, Cow<'_, str>), InputError> {
    check_size(bytes.len() as u64)?;
    if format::is_picture(bytes) {
        return Ok((Format::Picture, "".into()));
    } else if bytes.starts_with(b"glTF") {
        return Ok((Format::Gltf, "".into()));
    }
    let text = text(bytes)?;
    Ok((if trails::recognises(&text) { Format::Trails } else { format::of_text(&text)? }, text))
}

fn read(
    files: &[(&str, &[u8])],
    companions: Companions,
    choices: &Choices,
    progress: Progress,
) -> Result<Imported, InputError> {
    let (name, bytes) = files[0];
    for (what, value, most) in [("threshold", choices.threshold, 1.0), ("tolerance", choices.tolerance, 1e12)]
    {
        if let Some(value) = value.filter(|value| !(0.0..=most).contains(value)) {
            refuse!("the {what} must lie between 0 and {most}, not {value}");
        }
    }
    let (format, text) = identify(bytes)?;
    let (mut drawing, mut space) = (Drawing::new(choices), None);
    if files.len() > 1 && !format.is_3d() {
        refuse!("only a 3D level can be read from several files");
    }
    let flat = |drawing: &mut Drawing| match format {
        Format::Wkt => wkt::read(&text, drawing),
        Format::GeoJson => geojson::read(&text, drawing),
        Format::Segments => segments::read(&text, segments::separator(&text).unwrap_or(b','), drawing),
        Format::Svg => svg::read(&text, companions, drawing),
        Format::Picture => picture::read(bytes, drawing),
        Format::Ros => ros::read(&text, companions, drawing),
        Format::MovingAi => moving_ai::read(&text, drawing),
        Format::Polyanya => polyanya::read(&text, drawing),
        Format::Tiled => tiled::read(&text, companions, drawing),
        Format::Ldtk => ldtk::read(&text, companions, drawing),
        Format::UniversalVtt => universal_vtt::read(&text, drawing),
        Format::Scene | Format::Trails | Format::Gltf | Format::Obj | Format::Awpy => {
            unreachable!("these are read whole")
        }
    };
    match format {
        Format::Gltf | Format::Obj | Format::Awpy => {
            let mut parts = vec![(name, format, bytes)];
            for &(name, bytes) in &files[1..] {
                parts.push((name, identify(bytes).map_err(|error| error.within(name))?.0, bytes));
            }
            space::read(&parts, companions, progress, &mut drawing).map(|reading| space = Some(reading))
        }
        Format::Scene => {
            return if link::recognises(&text) { link::read(&text) } else { file::read(&text) }
                .map(Imported::from);
        }
        _ => flat(&mut drawing),
    }?;
    if !choices.floors.is_empty() && !format.is_3d() {
        floors::stack(&mut drawing, flat)?;
    }

    let Drawing { mut scene, mut repairs, layers, origin, .. } = drawing;
    let ignored = layers.iter().filter(|layer| layer.role == Role::Ignore);
    repairs.extend(
        ignored.map(|layer| Repair::new(format!("the layer {} is ignored", excerpt(&layer.name)), None)),
    );
    scene.level.gap = choices.gap.or(scene.level.gap);
    scene.level.keep.extend(choices.floor_at.iter().map(|&point| crate::scene::Place::from(point)));
    let first_spawn = scene.markers.teams.first().and_then(|team| team.spawns.first());
    scene.markers.start = scene.markers.start.or(first_spawn.copied());
    let file = file_name(name);
    if scene.name.is_empty() {
        scene.name = file.rsplit_once('.').map_or(file, |(stem, _)| stem).into();
    }
    scene.source = Some(Source {
        file: file.into(),
        choices: Choices {
            origin,
            metres_per_unit: choices.metres_per_unit.filter(|_| scene.level.has_heights()),
            ..choices.clone()
        },
        markers: scene.markers.clone(),
    });
    scene.validate()?;
    Ok(Imported { scene, repairs, format, layers, space })
}

/// Refuses a file past the limit. Call it before reading one.
pub fn check_size(bytes: u64) -> Result<(), InputError> {
    if bytes > MOST_BYTES as u64 {
        refuse!("the file holds {} MB, and the limit is {} MB", bytes.div_ceil(1 << 20), MOST_BYTES >> 20);
    }
    Ok(())
}

/// Without its folders, whichever system wrote the path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn text(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    check_size(bytes.len() as u64)?;
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim().is_empty() {
        refuse!("the file is empty");
    }
    // Lines that end in a bare CR are no lines to `str::lines`.
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n").into() })
}

/// The start of a user's text, short enough to quote in a message.
fn excerpt(text: &str) -> String {
    let start: String = text.trim().chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{start}{}\"", if start.len() < text.trim().len() { "…" } else { "" })
}
