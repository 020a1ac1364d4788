//! IntGrid layers as floor and obstacles.

use std::collections::BTreeMap;

use super::file::*;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::import::drawing::{Drawing, Traits};
use crate::import::excerpt;
use crate::import::mask::Mask;
use crate::import::role_grid::{Patch, RoleGrid, is_terrain, rectangle};
use crate::import::roles::{self, mentions};
use crate::scene::{Fill, Role};

/// In a wider world, each level has a grid of its own.
const MOST_SHARED_CELLS: f64 = 16e6;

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
pub fn list_values(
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
pub struct Sheet<'a> {
    pub layer: &'a Layer,
    pub bounds: Bounds,
    pub values: BTreeMap<u32, (Role, String)>,
    pub empty_is_floor: bool,
}

/// `occupied` holds the middles of all entities.
pub fn draw_terrain(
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
