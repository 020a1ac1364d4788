//! Playtest trails, from separated text, JSON Lines and GeoJSON.

mod collector;
mod columns;
mod json;
mod table;
mod times;

use serde::{Deserialize, Serialize};

use super::{Format, Imported, file_name};
use crate::InputError;
use crate::geometry::{Bounds, Point};
use crate::scene::{Log, Recording, Repair, Scene, Shape, TrailColumn, TrailColumns, Trails};
use columns::{Layout, ROLES};

/// Reads a trail file. Columns that are not chosen are recognised by their names.
pub fn read(name: &str, bytes: &[u8], chosen: &TrailColumns) -> Result<Recording, InputError> {
    Log::make_room(2 * bytes.len());
    let read = |text: &str, chosen: &TrailColumns| {
        if is_json(text) { json::read(text, chosen) } else { table::read(text, chosen) }
    };
    let recording = super::text(bytes).and_then(|text| {
        let mut collector = read(&text, chosen)?;
        if collector.round_is_gait() {
            let mut chosen = chosen.clone();
            chosen.insert(TrailColumn::Round, String::new());
            collector = read(&text, &chosen)?;
        }
        collector.finish(file_name(name))
    });
    recording.map_err(|error| error.within(name))
}

/// Reads a file for a scene that has these recordings. If one came from this file, the result has its name, and
/// keeps its columns where no others are chosen. Otherwise it has a name that none of them has.
pub fn read_among(
    name: &str,
    bytes: &[u8],
    chosen: &TrailColumns,
    known: &[Recording],
) -> Result<Recording, InputError> {
    for old in known.iter().filter(|old| old.is_named_after(file_name(name))) {
        let kept = ROLES.map(|role| (role, old.report.chosen.get(&role).cloned().unwrap_or_default()));
        let mut columns = TrailColumns::from(kept);
        let Some(again) = read(name, bytes, &columns).ok().filter(|again| again.continues(old)) else {
            continue;
        };
        let clocks = [TrailColumn::Time, TrailColumn::Frame];
        if clocks.iter().any(|role| chosen.get(role).is_some_and(|column| !column.is_empty())) {
            columns.extend(clocks.map(|role| (role, String::new())));
        }
        columns.extend(chosen.clone());
        return Ok(if chosen.is_empty() { again } else { read(name, bytes, &columns)? }.in_place_of(old));
    }
    Ok(read(name, bytes, chosen)?.beside(known))
}

/// The columns to read a file with, and the recordings that it is to join.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct TrailChoices {
    #[serde(flatten)]
    pub columns: TrailColumns,
    #[serde(default)]
    pub among: Vec<Recording>,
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
    pub fn new(name: &str, bytes: &[u8], TrailChoices { columns: chosen, among }: &TrailChoices) -> Self {
        let (recording, problem) = match read_among(name, bytes, chosen, among) {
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

/// Whether a file would open as trails on open ground.
pub fn is_log(bytes: &[u8]) -> bool {
    super::holds_trails(bytes)
}

pub(super) fn on_open_ground(files: &[(&str, &[u8])]) -> Result<Imported, InputError> {
    let mut scene = Scene::default();
    add_to(&mut scene, files)?;
    scene.level.shapes.push(scene.trails.as_ref().map_or(Ok(Shape::default()), open_ground)?);
    let unit = scene.trails.iter().flat_map(|trails| &trails.recordings).find_map(|own| own.metres_per_unit);
    (scene.settings.metres_per_unit, scene.settings.scale_is_guess) = (unit.unwrap_or(1.0), unit.is_none());
    let file = file_name(files[0].0);
    scene.name = file.rsplit_once('.').map_or(file, |(stem, _)| stem).into();
    scene.validate()?;
    let invented =
        format!("{file} holds trails and no level, so its ground is invented: a rectangle round the points");
    Ok(Imported { format: Format::Trails, repairs: vec![Repair::new(invented, None)], ..scene.into() })
}

/// Trails that came with no level get open ground that holds them all.
pub fn open_ground(trails: &Trails) -> Result<Shape, InputError> {
    let mut bounds = Bounds::of([]);
    for recording in &trails.recordings {
        bounds =
            bounds.including(Log::unpack(&recording.data)?.extremes().map(|[x, y, ..]| Point::new(x, y)));
    }
    let Bounds { min, max } =
        bounds.grown(Some(0.03 * bounds.diagonal()).filter(|&d| d > 0.0).unwrap_or(1.0));
    let ring = vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
    Ok(Shape { name: "open ground".into(), rings: vec![ring], ..Shape::default() })
}

pub(super) fn add_to(scene: &mut Scene, files: &[(&str, &[u8])]) -> Result<(), InputError> {
    for (name, bytes) in files {
        let trails = scene.trails.get_or_insert_default();
        trails.put(read_among(name, bytes, &TrailColumns::new(), &trails.recordings)?);
    }
    scene.trails.iter().try_for_each(Trails::validate)
}
