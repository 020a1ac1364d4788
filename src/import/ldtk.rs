//! LDtk projects. One unit is one pixel of the world, with y down.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::Value;

use super::drawing::{Drawing, Traits};
use super::mask::{Mask, Patch, RoleGrid, is_terrain, rectangle};
use super::{Companions, excerpt, roles};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::scene::{Fill, Repair, Role};

/// Between levels that the file does not place, in tiles.
const GAP: f64 = 2.0;
/// In a wider world, each level has a grid of its own.
const MOST_SHARED_CELLS: f64 = 16e6;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    defs: Definitions,
    default_grid_size: Option<u32>,
    world_layout: Option<String>,
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    entities: Vec<EntityDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    value: Option<u32>,
    identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EntityDefinition {
    identifier: String,
    resizable_x: bool,
    resizable_y: bool,
    render_mode: String,
    hollow: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct World {
    identifier: String,
    world_layout: Option<String>,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    #[serde(default)]
    identifier: String,
    #[serde(default, deserialize_with = "whole")]
    world_x: f64,
    #[serde(default, deserialize_with = "whole")]
    world_y: f64,
    #[serde(default)]
    world_depth: i32,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    grid_size: u32,
    #[serde(default, rename = "__pxTotalOffsetX")]
    offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    offset_y: i32,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
    /// What LDtk wrote before 0.8.
    int_grid: Option<Vec<serde::de::IgnoredAny>>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(default)]
    iid: String,
    /// Of the pivot, from the layer's corner.
    px: Point,
    #[serde(default, rename = "__pivot")]
    pivot: Point,
    #[serde(default)]
    width: f64,
    #[serde(default)]
    height: f64,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(default, rename = "__value")]
    value: Value,
}

/// Whole pixels keep the arithmetic of cells exact.
fn whole<'de, D: serde::Deserializer<'de>>(source: D) -> Result<f64, D::Error> {
    i32::deserialize(source).map(f64::from)
}

pub fn read(text: &str, companions: Companions, drawing: &mut Drawing) -> Result<(), InputError> {
    let Project { defs, default_grid_size, world_layout, levels, mut worlds } = serde_json::from_str(text)
        .map_err(|error| InputError::new(format!("it is not a valid LDtk project: {error}")))?;
    let tile = f64::from(default_grid_size.unwrap_or(16).max(1));
    drawing.scene.settings.y_down = true;
    drawing.scene.settings.metres_per_unit = 1.0 / tile;
    worlds.insert(0, World { identifier: "World".into(), world_layout, levels });
    worlds.retain(|world| !world.levels.is_empty());
    if worlds.is_empty() {
        refuse!("the project has no levels");
    }

    let mut levels = arrange(worlds, GAP * tile, drawing);
    for level in &mut levels {
        level.load(companions)?;
    }
    let entities = || {
        levels.iter().flat_map(|level| {
            level.layers().flat_map(move |layer| {
                layer.entity_instances.iter().map(move |entity| (layer, level.corner_of(layer), entity))
            })
        })
    };
    let centres =
        entities().map(|(_, corner, entity)| (&*entity.iid, entity.bounds(corner).centre())).collect();
    let occupied: Vec<_> = entities().map(|(_, corner, entity)| entity.bounds(corner).centre()).collect();
    draw_terrain(&levels, &defs, &occupied, drawing)?;
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for (layer, corner, entity) in entities() {
        let number = counts.entry(&entity.name).and_modify(|count| *count += 1).or_insert(1);
        let name = format!("{} {number}", entity.name);
        draw_patrols(entity, &name, corner, layer.grid_size.into(), drawing)?;
        draw_entity(entity, name, corner, &defs, &centres, drawing)?;
    }
    Ok(())
}

/// The levels to show, in their places. Each depth of each world is a layer, if there are several.
/// Those shown after the first stand to its right, as they would overlap.
fn arrange(worlds: Vec<World>, gap: f64, drawing: &mut Drawing) -> Vec<Level> {
    let mut storeys = Vec::new();
    for World { identifier, world_layout, levels } in worlds {
        let (mut depths, mut along) = (BTreeMap::<_, Vec<Level>>::new(), 0.0);
        for mut level in levels {
            let (size, depth) = (level.bounds().size(), level.world_depth);
            (level.world_x, level.world_y, along) = match world_layout.as_deref() {
                Some("LinearHorizontal") => (along, 0.0, along + size.x + gap),
                Some("LinearVertical") => (0.0, along, along + size.y + gap),
                _ => (level.world_x, level.world_y, along),
            };
            depths.entry((depth.unsigned_abs(), depth < 0)).or_default().push(level);
        }
        let several = depths.len() > 1;
        storeys.extend(depths.into_values().map(|levels| match several {
            true => (format!("{identifier} depth {}", levels[0].world_depth), levels),
            false => (identifier.clone(), levels),
        }));
    }
    let (several, mut shown, mut right) = (storeys.len() > 1, Vec::new(), None);
    for (index, (name, mut levels)) in storeys.into_iter().enumerate() {
        let suggested = if index == 0 { Role::Floor } else { Role::Ignore };
        if several && drawing.layer(&name, suggested, levels.len()).unwrap_or(suggested) == Role::Ignore {
            continue;
        }
        let bounds = Bounds::of(levels.iter().flat_map(|level| [level.bounds().min, level.bounds().max]));
        let shift = right.map_or(0.0, |right: f64| right + gap - bounds.min.x);
        levels.iter_mut().for_each(|level| level.world_x += shift);
        right = Some(bounds.max.x + shift);
        shown.extend(levels);
    }
    shown
}

impl Level {
    fn load(&mut self, companions: Companions) -> Result<(), InputError> {
        if let (None, Some(path)) = (&self.layer_instances, &self.external_rel_path) {
            let bytes = companions(path)?;
            let level: Level = serde_json::from_str(
                &super::text(&bytes).map_err(|error| error.within(path))?,
            )
            .map_err(|error| InputError::new(format!("{path}: it is not a valid LDtk level: {error}")))?;
            self.layer_instances = level.layer_instances;
        }
        Ok(())
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.layer_instances.iter().flatten()
    }

    fn bounds(&self) -> Bounds {
        let min = Point::new(self.world_x, self.world_y);
        Bounds { min, max: min + Point::new(self.px_wid.into(), self.px_hei.into()) }
    }

    fn corner_of(&self, layer: &Layer) -> Point {
        self.bounds().min + Point::new(layer.offset_x.into(), layer.offset_y.into())
    }
}

fn mentions(name: &str, any: &[&str]) -> bool {
    roles::words(name)
        .iter()
        .any(|word| any.contains(&word.as_str()) || any.contains(&word.trim_end_matches('s')))
}

fn role_of_value(layer: &str, value: &str) -> Role {
    let of_layer = roles::suggested_by(layer).filter(|&role| is_terrain(role) || role == Role::Area);
    let is_ground = |name| mentions(name, &["ground", "grass", "path", "road", "sand", "bridge", "corridor"]);
    match roles::suggested_by(value).or(of_layer.filter(|&role| role != Role::Solid)) {
        Some(Role::ClosedDoor) if !mentions(value, &["locked", "closed", "secret"]) => Role::OpenDoor,
        // Cells do not say where they lead, but a ladder can be walked.
        Some(Role::Link | Role::OneWayLink | Role::Patrol) => Role::Area,
        None | Some(Role::Floor) if mentions(value, &["lava", "pit", "hole", "fence"]) => Role::StopsWalking,
        Some(role) => role,
        // In a collision layer, ground is what a platformer's hero stands on.
        None if of_layer.is_none() && is_ground(value) => Role::Floor,
        None => Role::Solid,
    }
}

/// Lists the values that an IntGrid layer uses, and returns the role and the name of each.
fn list_values(
    layer: &Layer,
    defs: &Definitions,
    drawing: &mut Drawing,
) -> Result<BTreeMap<u32, (Role, String)>, InputError> {
    const MOST_VALUES: usize = 4096;
    let (columns, rows, cells) = (layer.columns.into(), layer.rows.into(), layer.int_grid_csv.len() as u64);
    Mask::check_size(columns, rows)?;
    if cells == 0 {
        refuse!("it was saved by LDtk before 0.8. Save it again with a newer one");
    } else if cells != columns * rows {
        refuse!("it is {columns} by {rows}, but its intGridCsv has {cells} cells");
    } else if layer.grid_size == 0 {
        refuse!("its grid size must be above 0");
    }
    let mut counts = BTreeMap::new();
    layer
        .int_grid_csv
        .iter()
        .filter(|&&value| value != 0)
        .for_each(|&value| *counts.entry(value).or_default() += 1);
    if counts.len() > MOST_VALUES {
        refuse!("it has {} different values, and the limit is {MOST_VALUES}", counts.len());
    }
    let definition = defs.layers.iter().find(|definition| definition.identifier == layer.name);
    let list = |(value, count): (u32, usize)| {
        let mut values =
            definition.into_iter().flat_map(|definition| definition.int_grid_values.iter().zip(1..));
        let own = values.find(|(known, place)| known.value.unwrap_or(*place) == value);
        let own = own.and_then(|(known, _)| known.identifier.clone()).unwrap_or_else(|| value.to_string());
        let (name, suggested) = (format!("{}/{own}", layer.name), role_of_value(&layer.name, &own));
        (value, (drawing.layer(&name, suggested, count).unwrap_or(suggested), name))
    };
    Ok(counts.into_iter().map(list).collect())
}

/// An IntGrid layer in its place in the world.
struct Sheet<'a> {
    layer: &'a Layer,
    bounds: Bounds,
    values: BTreeMap<u32, (Role, String)>,
    empty_is_floor: bool,
}

/// `occupied` holds the middles of all entities.
fn draw_terrain(
    levels: &[Level],
    defs: &Definitions,
    occupied: &[Point],
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let has_cells = |layer: &&Layer| {
        !layer.int_grid_csv.is_empty() || layer.int_grid.as_ref().is_some_and(|cells| !cells.is_empty())
    };
    let world = Bounds::of(levels.iter().flat_map(|level| [level.bounds().min, level.bounds().max])).size();
    // Layers whose cells line up share a grid, across levels too, so that their outlines merge.
    let (mut grids, mut overlaid) = (BTreeMap::<_, Vec<Sheet>>::new(), false);
    for (index, level) in levels.iter().enumerate() {
        let mut sheets = Vec::new();
        for layer in level.layers().filter(has_cells) {
            let place = format!("level {}, layer {}", excerpt(&level.identifier), excerpt(&layer.name));
            let values = list_values(layer, defs, drawing).map_err(|error| error.within(place))?;
            let min = level.corner_of(layer);
            let max = min + Point::new(layer.columns.into(), layer.rows.into()) * f64::from(layer.grid_size);
            sheets.push(Sheet { layer, bounds: Bounds { min, max }, values, empty_is_floor: false });
        }
        if sheets.iter().flat_map(|sheet| sheet.values.values()).all(|value| value.0 != Role::Floor) {
            if let Some(sheet) = sheets.iter_mut().find(|sheet| sheet.bounds == level.bounds()) {
                sheet.empty_is_floor = true;
            } else {
                let Bounds { min, max } = level.bounds();
                let traits =
                    Traits { role: Role::Floor, name: Some(level.identifier.clone()), ..Traits::default() };
                drawing.add_rings(vec![rectangle(min, max)], Fill::default(), &traits)?;
                overlaid = true;
            }
        }
        for sheet in sheets {
            let (size, min) = (f64::from(sheet.layer.grid_size), sheet.bounds.min);
            let phase = [min.x, min.y].map(|along| along.rem_euclid(size) as u32);
            let apart = (world.x * world.y / (size * size) > MOST_SHARED_CELLS).then_some(index);
            grids.entry((sheet.layer.grid_size, phase, apart)).or_default().push(sheet);
        }
    }
    overlaid |= grids.len() > 1;
    // Nothing tells the inside from the outside in a level without entities.
    let all_occupied =
        levels.iter().all(|level| level.layers().any(|layer| !layer.entity_instances.is_empty()));
    let occupied = if all_occupied && !overlaid { occupied } else { &[] };
    grids.values().try_for_each(|sheets| draw_grid(sheets, overlaid, occupied, drawing))
}

fn draw_grid(
    sheets: &[Sheet],
    overlaid: bool,
    occupied: &[Point],
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let size = f64::from(sheets[0].layer.grid_size);
    let Bounds { min, max } =
        Bounds::of(sheets.iter().flat_map(|sheet| [sheet.bounds.min, sheet.bounds.max]));
    let cell = |at: Point| (((at.x - min.x) / size) as usize, ((at.y - min.y) / size) as usize);
    let mut grid = RoleGrid::new(cell(max).0 as u64, cell(max).1 as u64)?;
    for Sheet { layer, bounds, values, empty_is_floor } in sheets {
        let ((x, y), width) = (cell(bounds.min), layer.columns as usize);
        if *empty_is_floor {
            grid.paint(Patch { x, y, width, height: layer.rows as usize }, Role::Floor, "")?;
        }
        for (i, value) in layer.int_grid_csv.iter().enumerate() {
            if let Some((role, name)) = values.get(value) {
                grid.paint(Patch::cell(x + i % width, y + i / width), *role, name)?;
            }
        }
    }
    if sheets.iter().any(|sheet| sheet.empty_is_floor) {
        let outside = grid.outside(&occupied.iter().copied().map(cell).collect::<Vec<_>>());
        if !outside.is_empty()
            && drawing.layer("Outside the walls", Role::Ignore, outside.len()) != Some(Role::Floor)
        {
            grid.erase(&outside);
        }
    }
    grid.draw(drawing, overlaid, |ring| ring.into_iter().map(|point| min + point * size).collect())
}

impl Entity {
    fn bounds(&self, corner: Point) -> Bounds {
        let min = corner + self.px - Point::new(self.pivot.x * self.width, self.pivot.y * self.height);
        Bounds { min, max: min + Point::new(self.width, self.height) }
    }

    fn fields(&self, words: &[&str]) -> impl Iterator<Item = &Value> {
        self.field_instances.iter().filter(|field| mentions(&field.name, words)).map(|field| &field.value)
    }

    fn is_locked(&self) -> bool {
        let is_set = |value: &Value| match value {
            Value::Null => false,
            Value::Bool(flag) => *flag,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !["", "none", "false"].contains(&text.to_lowercase().as_str()),
            Value::Array(items) => !items.is_empty(),
            Value::Object(_) => true,
        };
        mentions(&self.name, &["locked", "closed", "secret"])
            || self.fields(&["locked", "lock", "key", "closed"]).any(is_set)
            || self.fields(&["open", "opened"]).any(|value| *value == false)
    }

    /// The iid of the first entity that it refers to.
    fn target(&self) -> Option<&str> {
        self.field_instances
            .iter()
            .find_map(|field| field.value.get(0).unwrap_or(&field.value)["entityIid"].as_str())
    }

    fn suggested_role(&self, defs: &Definitions) -> Role {
        let named = roles::suggested_by(&self.name);
        let last = roles::words(&self.name).pop().unwrap_or_default();
        // The last word is the noun: a `WallTorch` is no wall, and a `DoorKey` no door.
        let noun = roles::named(&last);
        let definition = defs.entities.iter().find(|definition| definition.identifier == self.name);
        // A sprite that can be resized is a larger creature, not a region.
        let is_region = definition
            .is_some_and(|it| (it.resizable_x || it.resizable_y) && (it.hollow || it.render_mode != "Tile"));
        let leads = mentions(&self.name, &["teleporter", "teleport", "portal", "warp", "stair", "exit"]);
        match named {
            _ if noun == Some(Role::Solid) && mentions(&self.name, &["secret", "breakable"]) => {
                Role::ClosedDoor
            }
            _ if noun == Some(Role::ClosedDoor) || last == "gate" => {
                if self.is_locked() {
                    Role::ClosedDoor
                } else {
                    Role::OpenDoor
                }
            }
            Some(role @ (Role::Link | Role::OneWayLink)) if self.target().is_some() => role,
            _ if leads && self.target().is_some() => Role::OneWayLink,
            _ if last == "player" || last == "hero" => Role::Start,
            _ if last == "spawner" => Role::Spawn,
            Some(Role::Camera) if is_region => Role::Area,
            Some(role @ (Role::Start | Role::Spawn | Role::Camera | Role::Label)) => role,
            Some(role @ (Role::Solid | Role::StopsWalking | Role::StopsSight)) if noun.is_some() => role,
            _ if is_region || matches!(noun, Some(Role::Area | Role::Floor)) || last == "zone" => Role::Area,
            _ => Role::Group,
        }
    }
}

/// A list of points is a line from the entity through the middles of those cells.
fn draw_patrols(
    entity: &Entity,
    name: &str,
    corner: Point,
    cell: f64,
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let middle = |point: &Value| {
        Some(corner + Point::new(point["cx"].as_f64()? + 0.5, point["cy"].as_f64()? + 0.5) * cell)
    };
    for field in &entity.field_instances {
        let mut points: Vec<Point> =
            field.value.as_array().into_iter().flatten().filter_map(middle).collect();
        if !points.is_empty() {
            points.insert(0, entity.bounds(corner).centre());
            points.dedup();
            let (layer, name) = (format!("{}/{}", entity.name, field.name), format!("{name} {}", field.name));
            let traits =
                Traits { role: Role::Patrol, layer: Some(layer), name: Some(name), ..Traits::default() };
            drawing.add_line(points, &traits)?;
        }
    }
    Ok(())
}

/// A marker goes in the middle of the entity's box, as its pivot often lies on a wall.
fn draw_entity(
    entity: &Entity,
    numbered: String,
    corner: Point,
    defs: &Definitions,
    centres: &HashMap<&str, Point>,
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let (suggested, bounds) = (entity.suggested_role(defs), entity.bounds(corner));
    let role = drawing.layer(&entity.name, suggested, 1).unwrap_or(suggested);
    let text = |word| {
        entity.fields(&[word]).filter_map(Value::as_str).find(|text| !text.is_empty()).map(String::from)
    };
    let name = if role == Role::Group { entity.name.clone() } else { text("name").unwrap_or(numbered) };
    let team = text("team").unwrap_or_else(|| entity.name.clone());
    let traits = Traits { role, name: Some(name.clone()), team: Some(team), ..Traits::default() };
    if is_terrain(role) || role == Role::Area {
        return drawing.add_rings(vec![rectangle(bounds.min, bounds.max)], Fill::default(), &traits);
    } else if matches!(role, Role::Link | Role::OneWayLink) {
        if let Some(&to) = entity.target().and_then(|iid| centres.get(iid)) {
            return drawing.add_line(vec![bounds.centre(), to], &traits);
        }
        let message =
            format!("{} leads to nothing in the imported levels, and is only a label", excerpt(&name));
        drawing.note(Repair::new(message, bounds.centre()));
    }
    drawing.add_point(bounds.centre(), &traits)
}
