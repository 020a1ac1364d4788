//! Universal VTT (`.dd2vtt`, `.uvtt`, `.df2vtt`). One unit is one square of the grid, with y down.

use base64::Engine;
use serde::Deserialize;

use super::drawing::{Drawing, Traits};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::scene::{Repair, Role};

/// The five feet that a square stands for at the table.
const SQUARE: f64 = 1.524;

#[derive(Deserialize)]
struct File {
    resolution: Resolution,
    #[serde(default)]
    line_of_sight: Vec<Vec<Xy>>,
    #[serde(default)]
    objects_line_of_sight: Vec<Vec<Xy>>,
    #[serde(default)]
    portals: Vec<Portal>,
    image: Option<String>,
}

/// Walls are in the coordinates of the whole map, of which the picture may be a part.
#[derive(Deserialize)]
struct Resolution {
    #[serde(default)]
    map_origin: Xy,
    map_size: Xy,
}

#[derive(Deserialize)]
struct Portal {
    bounds: Vec<Xy>,
    #[serde(default)]
    closed: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Xy {
    x: f64,
    y: f64,
}

fn point(Xy { x, y }: Xy) -> Point {
    Point::new(x, y)
}

pub fn read(text: &str, drawing: &mut Drawing) -> Result<(), InputError> {
    let file: File = serde_json::from_str(text)
        .map_err(|error| InputError::new(format!("it is not valid Universal VTT: {error}")))?;
    let (min, size) = (point(file.resolution.map_origin), point(file.resolution.map_size));
    if !(size.x > 0.0 && size.y > 0.0) {
        refuse!("its map_size must be above 0, not {size}");
    }
    let frame = Bounds { min, max: min + size };
    drawing.scene.settings.y_down = true;
    drawing.set_scale(SQUARE);
    drawing.add_frame(frame);

    let walls = file.line_of_sight.iter().map(|line| ("Walls", "wall", Role::Solid, line));
    let objects = file.objects_line_of_sight.iter().map(|line| ("Objects", "object", Role::Solid, line));
    let doors = file.portals.iter().map(|portal| match portal.closed {
        true => ("Closed doors", "door", Role::ClosedDoor, &portal.bounds),
        false => ("Open doors", "door", Role::OpenDoor, &portal.bounds),
    });
    let mut cropped = 0;
    for (index, (layer, noun, role, line)) in walls.chain(objects).chain(doors).enumerate() {
        let points: Vec<Point> = line.iter().copied().map(point).collect();
        if Bounds::of(points.iter().copied()).overlaps(&frame) {
            let name = Some(format!("{noun} {}", index + 1));
            drawing
                .add_line(points, &Traits { role, layer: Some(layer.into()), name, ..Traits::default() })?;
        } else {
            cropped += 1;
        }
    }
    if cropped > 0 {
        drawing.note(Repair::new(
            format!(
                "{cropped} wall(s) and door(s) lie outside the exported part of the map, and were left out"
            ),
            None,
        ));
    }
    if let Some(image) = file.image.filter(|image| !image.is_empty()) {
        let bytes = base64::prelude::BASE64_STANDARD
            .decode(image.rsplit(',').next().unwrap_or_default())
            .unwrap_or_default();
        drawing.set_picture(&bytes, [min, Point::new(frame.max.x, min.y), Point::new(min.x, frame.max.y)]);
    }
    Ok(())
}
