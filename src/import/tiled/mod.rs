//! Tiled maps, as XML or JSON. One unit is one pixel, with y down.

mod data;
mod element;
mod json;
mod layout;
mod load;
mod meaning;
mod objects;
mod outline;
mod tiles;

use tiled::{Layer, LayerType};

use super::drawing::Drawing;
use super::{Companions, excerpt};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::scene::Role;
use layout::Layout;
use load::Loaded;

/// How far a curve may stray by default, in tiles.
const TOLERANCE: f64 = 1.0 / 64.0;

/// What all layers of a map share.
struct Context<'a> {
    loaded: &'a Loaded,
    layout: Layout,
    /// In pixels.
    tolerance: f64,
}

/// A layer, with all that it inherits from its groups.
struct Sheet<'a> {
    layer: Layer<'a>,
    /// With its groups, as in `House/Walls`.
    name: String,
    /// In the level's units.
    offset: Point,
    visible: bool,
    /// The role that properties state.
    stated: Option<Role>,
    /// The role that a name or a class suggests.
    named: Option<Role>,
}

impl Sheet<'_> {
    fn blame(&self, error: InputError) -> InputError {
        error.within(format!("layer {}", excerpt(&self.name)))
    }
}

pub fn read(text: &str, companions: Companions, drawing: &mut Drawing) -> Result<(), InputError> {
    let loaded = load::load(text, companions)?;
    let layout = Layout::of(&loaded.map)?;
    let tile = layout.cell_size().x;
    drawing.scene.settings.y_down = true;
    drawing.scene.settings.metres_per_unit = 1.0 / tile;
    let tolerance = drawing.choices.tolerance.unwrap_or(tile * TOLERANCE);
    let context = Context { loaded: &loaded, layout, tolerance };

    let mut sheets = Vec::new();
    for layer in loaded.map.layers() {
        flatten(layer, None, &context.layout, &mut sheets)?;
    }
    let (tiled, others): (Vec<_>, Vec<_>) =
        sheets.iter().partition(|sheet| sheet.layer.as_tile_layer().is_some());
    let has_tiles = loaded.chunks.iter().any(|chunks| data::tiles(chunks).next().is_some());
    objects::draw(&context, &others, has_tiles, drawing)?;
    tiles::draw(&context, &tiled, drawing.has_floor(), drawing)
}

fn flatten<'a>(
    layer: Layer<'a>,
    group: Option<&Sheet>,
    layout: &Layout,
    sheets: &mut Vec<Sheet<'a>>,
) -> Result<(), InputError> {
    let own_name = if layer.name.is_empty() { "Unnamed" } else { &layer.name };
    let named = [&layer.user_type, &layer.name]
        .into_iter()
        .find_map(|name| meaning::of_name(name, &layer.properties));
    let sheet = Sheet {
        layer,
        name: group.map_or_else(|| own_name.into(), |group| format!("{}/{own_name}", group.name)),
        offset: layout.unproject(outline::point(layer.offset_x, layer.offset_y))
            + group.map(|group| group.offset).unwrap_or_default(),
        visible: layer.visible && group.is_none_or(|group| group.visible),
        stated: meaning::of_properties(&layer.properties).or(group.and_then(|group| group.stated)),
        named: named.or(group.and_then(|group| group.named)),
    };
    if !sheet.offset.is_finite() {
        refuse!("layer {}: its offset is not a number", excerpt(&sheet.name));
    }
    match layer.layer_type() {
        LayerType::Group(members) => {
            for member in members.layers() {
                flatten(member, Some(&sheet), layout, sheets)?;
            }
        }
        LayerType::Image(_) => {}
        LayerType::Tiles(_) | LayerType::Objects(_) => sheets.push(sheet),
    }
    Ok(())
}
