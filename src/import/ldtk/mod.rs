//! LDtk projects. One unit is one pixel of the world, with y down.

mod entities;
mod file;
mod terrain;

use std::collections::{BTreeMap, HashMap};

use self::entities::{draw_entity, draw_patrols};
use self::file::*;
use self::terrain::draw_terrain;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::import::Companions;
use crate::import::drawing::Drawing;
use crate::scene::Role;

/// Between levels that the file does not place, in tiles.
const GAP: f64 = 2.0;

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
