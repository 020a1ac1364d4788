//! Hands a map and its companions to the `tiled` crate, from memory.
//!
//! Each file is rewritten on the way, so that the crate sees only XML, with nothing that it would
//! allocate for blindly and no decoration that it could reject.

use std::io::Cursor;
use std::path::Path;

use tiled::{Loader, Map, ResourceReader};

use super::data::{self, Chunk};
use super::element::Element;
use super::json;
use crate::InputError;
use crate::error::refuse;
use crate::import::{Companions, excerpt, text};

/// It has no folder, so the crate asks for companions by their paths from the map.
const MAP_PATH: &str = "<map>";

pub struct Loaded {
    pub map: Map,
    /// The tiles of each tile layer, by the layer's id, which is renumbered for this.
    pub chunks: Vec<Vec<Chunk>>,
    /// Of each of the map's tilesets.
    pub first_gids: Vec<u32>,
}

pub fn load(text: &str, companions: Companions) -> Result<Loaded, InputError> {
    let mut root = parse(text)?;
    let first_gids = root.all("tileset").map(|set| set.whole_number("firstgid")).collect::<Result<_, _>>()?;
    let (mut chunks, infinite) = (Vec::new(), root.get("infinite") == Some("1"));
    take_tiles(&mut root, infinite, &mut chunks, &mut 0)?;
    simplify(&mut root, true)?;
    let mut loader = Loader::with_reader(Files { map: Some(root.to_string()), companions });
    let map = loader.load_tmx_map(MAP_PATH).map_err(|error| {
        let own = match &error {
            tiled::Error::ResourceLoadingError { err, .. } => err.downcast_ref::<InputError>().cloned(),
            _ => None,
        };
        own.unwrap_or_else(|| InputError::new(format!("it is not a valid Tiled map: {error}")))
    })?;
    Ok(Loaded { map, chunks, first_gids })
}

fn parse(text: &str) -> Result<Element, InputError> {
    if text.trim_start().starts_with('{') { json::parse(text) } else { Element::from_xml(text) }
}

struct Files<'a> {
    map: Option<String>,
    companions: Companions<'a>,
}

impl ResourceReader for Files<'_> {
    type Resource = Cursor<String>;
    type Error = InputError;

    fn read_from(&mut self, path: &Path) -> Result<Self::Resource, InputError> {
        if let Some(map) = self.map.take() {
            return Ok(Cursor::new(map));
        }
        let path = path.to_string_lossy();
        let bytes = (self.companions)(&path)?;
        companion(&bytes).map(Cursor::new).map_err(|error| error.within(&path))
    }
}

fn companion(bytes: &[u8]) -> Result<String, InputError> {
    let mut root = parse(&text(bytes)?)?;
    if !["tileset", "template"].contains(&root.tag.as_str()) {
        refuse!("it is neither a Tiled tileset nor a template");
    }
    simplify(&mut root, false)?;
    Ok(root.to_string())
}

fn take_tiles(
    parent: &mut Element,
    infinite: bool,
    layers: &mut Vec<Vec<Chunk>>,
    cells: &mut usize,
) -> Result<(), InputError> {
    for child in &mut parent.children {
        if child.tag == "group" {
            take_tiles(child, infinite, layers, cells)?;
        } else if child.tag == "layer" {
            child.set("id", layers.len());
            let place = format!("layer {}", excerpt(child.get("name").unwrap_or_default()));
            layers.push(data::chunks(child, infinite, cells).map_err(|error| error.within(place))?);
        }
    }
    Ok(())
}

fn simplify(element: &mut Element, in_map: bool) -> Result<(), InputError> {
    let is_tile = element.tag == "tile";
    element.children.retain(|child| match child.tag.as_str() {
        // The size of a tile's own image places its collision shapes.
        "image" => is_tile && child.get("width").is_some() && child.get("height").is_some(),
        tag => !["data", "wangsets", "animation"].contains(&tag),
    });
    element.attributes.retain(|pair| !pair.0.ends_with("color") && pair.0 != "trans");
    match element.tag.as_str() {
        "map" => element.set("version", "1"),
        "image" => element.set("source", ""),
        "layer" => ["width", "height"].into_iter().for_each(|side| element.set(side, 0)),
        "tileset" if element.get("source").is_some() => {
            element.children.clear();
            element.text.clear();
        }
        "tileset" => {
            for side in ["tilewidth", "tileheight"] {
                element.whole_number::<u32>(side)?;
            }
            // The crate reserves memory by the count, which old files lack.
            ["tilecount", "columns"].into_iter().for_each(|count| element.set(count, 0));
        }
        // Tiled writes no such thing, and the crate would follow a loop of them for ever.
        "object" if !in_map && element.get("template").is_some() => {
            refuse!("an object in a template or a tileset cannot use another template. Detach it in Tiled")
        }
        // Values are read as text, so that a colour or a huge number cannot stop the import.
        "property" if !matches!(element.get("type"), Some("class" | "object")) => {
            element.set("type", "string")
        }
        "polygon" | "polyline" => {
            let points: Vec<_> = element.get("points").unwrap_or_default().split_whitespace().collect();
            let points = if points.is_empty() { "0,0".into() } else { points.join(" ") };
            element.set("points", points);
        }
        _ => {}
    }
    element.children.iter_mut().try_for_each(|child| simplify(child, in_map))
}
