//! Tells formats apart by their content. A file's name is never trusted.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{segments, space, wkt, xml};
use crate::InputError;
use crate::error::refuse;
use crate::scene::link;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Format {
    /// A scene file, or a link.
    Scene,
    Wkt,
    GeoJson,
    Segments,
    Svg,
    Picture,
    Ros,
    MovingAi,
    Polyanya,
    Tiled,
    Ldtk,
    UniversalVtt,
    /// GLB too.
    Gltf,
    Obj,
    /// A Counter-Strike navmesh, or its spawns.
    Awpy,
    /// Playtest trails, with no level.
    Trails,
}

impl Format {
    pub fn is_3d(self) -> bool {
        matches!(self, Self::Gltf | Self::Obj | Self::Awpy)
    }
}

pub fn is_picture(bytes: &[u8]) -> bool {
    match bytes {
        // A table may start with P1 too, but no space follows it there.
        [b'P', b'1'..=b'7', next, ..] => next.is_ascii_whitespace(),
        _ => image::guess_format(bytes)
            .is_ok_and(|format| !matches!(format, image::ImageFormat::Pnm | image::ImageFormat::Bmp)),
    }
}

pub fn of_text(text: &str) -> Result<Format, InputError> {
    let head = text.trim_start();
    let starts = |word: &str| head.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let has_key = |key: &str| {
        text.lines()
            .take(200)
            .any(|line| line.trim_start().split(':').next().is_some_and(|name| name.trim() == key))
    };
    Ok(if link::recognises(text) {
        Format::Scene
    } else if head.starts_with(['{', '[']) {
        of_json(text)?
    } else if head.starts_with('<') {
        of_xml(head)?
    } else if starts("type ") || starts("type\t") || starts("height ") || starts("width ") {
        Format::MovingAi
    } else if starts("version 1") {
        refuse!(
            "it is a MovingAI scenario, which has queries and no level. Open its map, and then add it under Graphs"
        );
    } else if head.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("mesh")) {
        Format::Polyanya
    } else if space::is_obj(text) {
        Format::Obj
    } else if has_key("image") && has_key("resolution") {
        Format::Ros
    } else if wkt::recognises(text) {
        Format::Wkt
    } else if segments::separator(text).is_some() {
        Format::Segments
    } else {
        refuse!(
            "this is not a level that Levelscope reads. It opens WKT, GeoJSON, M/OB segment CSV, SVG, PNG, JPEG, PGM, \
             ROS YAML, MovingAI, Polyanya, Tiled, LDtk, Universal VTT, glTF, OBJ, awpy and its own scenes. Trails \
             need columns named x and y, and an id or a time"
        )
    })
}

fn of_json(text: &str) -> Result<Format, InputError> {
    /// The keys that give each format away. Reading only these builds no tree of a large file.
    #[derive(Deserialize)]
    struct Keys {
        format: Option<Value>,
        #[serde(rename = "type")]
        kind: Option<Value>,
        resolution: Option<IgnoredAny>,
        tilesets: Option<IgnoredAny>,
        tilecount: Option<IgnoredAny>,
        defs: Option<IgnoredAny>,
        asset: Option<IgnoredAny>,
        areas: Option<IgnoredAny>,
        #[serde(rename = "CT")]
        spawns: Option<IgnoredAny>,
        #[serde(rename = "layerInstances")]
        layer_instances: Option<IgnoredAny>,
    }
    if text.trim_start().starts_with('[') {
        refuse!("it is a JSON list, but GeoJSON and every other level format is an object");
    }
    let keys: Keys = serde_json::from_str(text)
        .map_err(|error| InputError::new(format!("it is not valid JSON: {error}")))?;
    Ok(if keys.format.is_some_and(|format| format == crate::scene::file::FORMAT) {
        Format::Scene
    } else if keys.tilesets.is_some() {
        Format::Tiled
    } else if keys.defs.is_some() {
        Format::Ldtk
    } else if keys.resolution.is_some() && keys.kind.is_none() {
        Format::UniversalVtt
    } else if keys.tilecount.is_some() {
        refuse!("it is a Tiled tileset. Open it together with its map");
    } else if keys.layer_instances.is_some() {
        refuse!("it is one level of an LDtk project. Open it together with the .ldtk file");
    } else if keys.kind.is_some() {
        Format::GeoJson
    } else if keys.asset.is_some() {
        Format::Gltf
    } else if keys.areas.is_some() || keys.spawns.is_some() {
        Format::Awpy
    } else {
        refuse!("this JSON is not GeoJSON, Tiled, LDtk, Universal VTT, glTF, awpy or a Levelscope scene");
    })
}

fn of_xml(text: &str) -> Result<Format, InputError> {
    let mut tags = xml::tags(text);
    let root = tags
        .next()
        .unwrap_or_default()
        .split(|c: char| c.is_whitespace() || c == '>' || c == '/')
        .next()
        .unwrap_or_default();
    match root.rsplit(':').next() {
        Some("svg") => Ok(Format::Svg),
        Some("map") => Ok(Format::Tiled),
        Some("tileset" | "template") => refuse!("it is a Tiled {root}. Open it together with its map"),
        _ => refuse!("this XML is neither SVG nor a Tiled map"),
    }
}
