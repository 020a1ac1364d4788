//! A ROS occupancy map: YAML that names a picture. Free cells are floor; unknown ones are not.

use serde::Deserialize;
use serde_json::Value;

use super::drawing::Drawing;
use super::{Companions, picture};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;

#[derive(Deserialize)]
struct Map {
    image: String,
    /// Metres a pixel.
    resolution: f64,
    /// Of the bottom left corner: x, y and a turn in radians.
    #[serde(default)]
    origin: [f64; 3],
    /// Written as 0 or 1, or as a boolean.
    #[serde(default)]
    negate: Value,
    free_thresh: f64,
    #[serde(default)]
    mode: String,
}

pub fn read(text: &str, companions: Companions, drawing: &mut Drawing) -> Result<(), InputError> {
    let invalid = |error: serde_saphyr::Error| {
        format!("it is not a valid ROS map: {}", error.to_string().lines().next().unwrap_or_default())
    };
    let map: Map = serde_saphyr::from_str(text).map_err(|error| InputError::new(invalid(error)))?;
    if !(map.resolution > 0.0 && map.resolution.is_finite()) {
        refuse!("its resolution must be above 0, not {}", map.resolution);
    }
    let bytes = companions(&map.image)?;
    let pixels = picture::decode(&bytes).map_err(|error| error.within(&map.image))?;

    let (negate, raw) =
        (map.negate == true || map.negate.as_f64() == Some(1.0), map.mode.eq_ignore_ascii_case("raw"));
    let free = drawing.choices.threshold.map_or(map.free_thresh, |lightness| 1.0 - lightness);
    let is_floor = |[red, green, blue, alpha]: [u8; 4]| {
        let shade = (f64::from(red) + f64::from(green) + f64::from(blue)) / 3.0;
        let occupancy = if raw {
            shade / 100.0
        } else if negate {
            shade / 255.0
        } else {
            1.0 - shade / 255.0
        };
        alpha == 255 && occupancy < free
    };
    let ([x, y, turn], height) = (map.origin, f64::from(pixels.height()));
    let axis = Point::from_angle(turn) * map.resolution;
    drawing.set_scale(1.0);
    // The pixels of a turned map are no cells of a grid, unless it is turned by right angles.
    let is_upright = axis.x.abs().min(axis.y.abs()) < 1e-9 * map.resolution;
    drawing.scene.level.cell = is_upright.then_some(map.resolution);
    picture::trace(
        &bytes,
        &pixels,
        is_floor,
        |at| Point::new(x, y) + axis * at.x + axis.left() * (height - at.y),
        drawing,
    )
}
