//! Entities as doors, links and markers.

use std::collections::HashMap;

use serde_json::Value;

use super::file::*;
use crate::InputError;
use crate::geometry::{Bounds, Point};
use crate::import::drawing::{Drawing, Traits};
use crate::import::excerpt;
use crate::import::role_grid::{is_terrain, rectangle};
use crate::import::roles::{self, mentions};
use crate::scene::{Fill, Repair, Role};

impl Entity {
    pub fn bounds(&self, corner: Point) -> Bounds {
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
pub fn draw_patrols(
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
pub fn draw_entity(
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
