//! Stacks a flat file's layers as floors, by reading the file once for each.

use super::drawing::Drawing;
use crate::InputError;
use crate::error::refuse;
use crate::scene::{Choices, Markers, Place, Role};

const MOST_FLOORS: u16 = 16;
/// In metres.
const USUAL_STOREY: f64 = 3.0;

/// `whole` has all layers on one floor, and `read` reads the file again.
pub fn stack(
    whole: &mut Drawing,
    read: impl Fn(&mut Drawing) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let choices = whole.choices;
    let names = |key: &str, layer: &str| {
        [layer, layer.split(" / ").next().unwrap_or(layer)].iter().any(|name| name.eq_ignore_ascii_case(key))
    };
    if let Some(key) =
        choices.floors.keys().find(|key| !whole.layers.iter().any(|layer| names(key, &layer.name)))
    {
        refuse!("it has no layer named {} to put on a floor", super::excerpt(key));
    }
    for layer in &mut whole.layers {
        let given = choices.floors.iter().find(|(key, _)| names(key, &layer.name));
        layer.floor =
            choices.floors.get(&layer.name).or(given.map(|entry| entry.1)).copied().unwrap_or_default();
    }
    let top = whole.layers.iter().map(|layer| layer.floor).max().unwrap_or_default();
    let storey = choices.storey_height.unwrap_or(USUAL_STOREY);
    if top >= MOST_FLOORS || !(0.1..=1000.0).contains(&storey) {
        refuse!("floors are numbered from 0 to {}, and lie from 0.1 to 1000 m apart", MOST_FLOORS - 1);
    }

    let (level, markers) = (&mut whole.scene.level, &mut whole.scene.markers);
    let unit = choices.metres_per_unit.unwrap_or(whole.scene.settings.metres_per_unit);
    (*level, *markers) = Default::default();
    level.heights = (0..=top).map(|floor| f64::from(floor) * storey / unit).collect();
    for floor in (0..=top).filter(|&floor| whole.layers.iter().any(|layer| layer.floor == floor)) {
        let others = whole.layers.iter().filter(|layer| layer.floor != floor);
        let mut own = Choices { origin: whole.origin, ..choices.clone() };
        own.layers.extend(others.map(|layer| (layer.name.clone(), Role::Ignore)));
        let mut part = Drawing::new(&own);
        read(&mut part).map_err(|error| error.within(format_args!("floor {floor}")))?;

        let (mut drawn, Markers { mut cameras, start, teams, mut marks, .. }) =
            (part.scene.level, part.scene.markers);
        let raised = |place: Place| Place { floor, ..place };
        drawn.shapes.iter_mut().for_each(|shape| shape.floor = floor);
        drawn.walls.iter_mut().for_each(|wall| wall.floor = floor);
        marks.iter_mut().for_each(|mark| mark.floor = floor);
        cameras.iter_mut().for_each(|camera| camera.place.floor = floor);
        for link in &mut drawn.links {
            let next = if floor < top { floor + 1 } else { floor.saturating_sub(1) };
            (link.from.floor, link.to.floor) = (floor, if link.by.is_some() { next } else { floor });
        }
        level.shapes.append(&mut drawn.shapes);
        level.walls.append(&mut drawn.walls);
        level.links.append(&mut drawn.links);
        level.keep.extend(drawn.keep.into_iter().map(raised));
        (level.gap, level.frame) = (level.gap.or(drawn.gap), level.frame.or(drawn.frame));
        level.cell = level.cell.or(drawn.cell);
        markers.cameras.append(&mut cameras);
        markers.marks.append(&mut marks);
        markers.start = markers.start.or(start.map(raised));
        for mut team in teams {
            team.spawns.iter_mut().for_each(|spawn| spawn.floor = floor);
            match markers.teams.iter_mut().find(|known| known.name == team.name) {
                Some(known) => known.spawns.append(&mut team.spawns),
                None => markers.teams.push(team),
            }
        }
    }
    Ok(())
}
