//! Playtest trails, from separated text, JSON Lines and GeoJSON.

mod collector;
mod columns;
mod json;
mod table;
mod times;

use serde::Serialize;

use super::{Format, Imported, file_name};
use crate::InputError;
use crate::geometry::{Bounds, Point};
use crate::scene::{Log, Recording, Scene, Shape, TrailColumn, TrailColumns, Trails};
use columns::Layout;

/// Reads a trail file. Columns that are not chosen are recognised by their names.
pub fn read(name: &str, bytes: &[u8], chosen: &TrailColumns) -> Result<Recording, InputError> {
    Log::make_room(2 * bytes.len());
    let read = |text: &str| if is_json(text) { json::read(text, chosen) } else { table::read(text, chosen) };
    let recording = super::text(bytes).and_then(|text| read(&text)?.finish(file_name(name)));
    recording.map_err(|error| error.within(name))
}

/// A recording, or else why there is none and the columns to choose from.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailReading {
    pub recording: Option<Recording>,
    pub problem: Option<String>,
    pub columns: Vec<String>,
    pub chosen: TrailColumns,
}

impl TrailReading {
    pub fn new(name: &str, bytes: &[u8], chosen: &TrailColumns) -> Self {
        let (recording, problem) = match read(name, bytes, chosen) {
            Ok(recording) => (Some(recording), None),
            Err(error) => (None, Some(error.to_string())),
        };
        let (columns, chosen) = match &recording {
            Some(recording) => (recording.report.columns.clone(), recording.report.chosen.clone()),
            None => super::text(bytes)
                .ok()
                .and_then(|text| layout(&text, chosen))
                .map(|layout| (layout.names.clone(), layout.chosen()))
                .unwrap_or_default(),
        };
        Self { recording, problem, columns, chosen }
    }
}

fn is_json(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start).filter(|line| !line.is_empty());
    lines.find(|line| !line.starts_with(['#', '/', '`'])).is_some_and(|line| {
        line.starts_with('{')
            || line.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    })
}

fn layout(text: &str, chosen: &TrailColumns) -> Option<Layout> {
    if is_json(text) { json::layout(text, chosen) } else { table::layout(text, chosen) }
}

/// Whether a file that nobody has called a trail file is one: it has positions, and times or walkers.
pub(super) fn recognises(text: &str) -> bool {
    let start = table::start_of(text);
    let is_level = if is_json(start) {
        !json::is_candidate(text)
    } else {
        start.trim_start().starts_with('<') || super::wkt::recognises(start)
    };
    !is_level
        && layout(text, &TrailColumns::new()).is_some_and(|layout| {
            let has = |role| layout.place(role).is_some();
            let named = (has(TrailColumn::Id) || has(TrailColumn::Event)) && !json::is_geojson(start);
            has(TrailColumn::X)
                && has(TrailColumn::Y)
                && (has(TrailColumn::Time) || has(TrailColumn::Frame) || named)
        })
}

/// Trails that came with no level get open ground that holds them all.
pub(super) fn on_open_ground(files: &[(&str, &[u8])]) -> Result<Imported, InputError> {
    let mut scene = Scene::default();
    add_to(&mut scene, files)?;
    let recordings = scene.trails.iter().flat_map(|trails| &trails.recordings);
    let mut bounds = Bounds::of([]);
    for recording in recordings.clone() {
        bounds =
            bounds.including(Log::unpack(&recording.data)?.extremes().map(|[x, y, ..]| Point::new(x, y)));
    }
    let Bounds { min, max } =
        bounds.grown(Some(0.03 * bounds.diagonal()).filter(|&d| d > 0.0).unwrap_or(1.0));
    let unit = recordings.clone().find_map(|recording| recording.metres_per_unit);
    (scene.settings.metres_per_unit, scene.settings.scale_is_guess) = (unit.unwrap_or(1.0), unit.is_none());
    let file = file_name(files[0].0);
    scene.name = file.rsplit_once('.').map_or(file, |(stem, _)| stem).into();
    let ring = vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
    scene.level.shapes.push(Shape { name: "open ground".into(), rings: vec![ring], ..Shape::default() });
    scene.validate()?;
    Ok(Imported { format: Format::Trails, ..scene.into() })
}

pub(super) fn add_to(scene: &mut Scene, files: &[(&str, &[u8])]) -> Result<(), InputError> {
    for (name, bytes) in files {
        scene.trails.get_or_insert_with(Trails::default).add(read(name, bytes, &TrailColumns::new())?);
    }
    scene.trails.iter().try_for_each(Trails::validate)
}
