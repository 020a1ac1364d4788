//! The points that the user gives, which are in the axes of the level's file.

use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::import::{self, table};
use crate::mesh::Surfaces;
use crate::scene::{Circuit, Guard, Place, Scene, Waypoint};
use crate::stealth::Garrison;

/// Turns their axes into the level's. A point without a height must have only one floor at it.
pub fn meant(places: &[Place], Scene { level, .. }: &Scene) -> Result<Vec<Place>, InputError> {
    if !level.has_heights() {
        return Ok(places.iter().map(|place| place.at.into()).collect());
    }
    let up = level.terrain.as_ref().map(|terrain| terrain.up).unwrap_or_default();
    let surfaces = places.iter().any(|place| place.z.is_none()).then(|| Surfaces::new(level)).transpose()?;
    let meant = |&place: &Place| {
        if let Some(z) = place.z {
            return Ok(up.swap(place.at.at_height(z)).into());
        }
        match &surfaces.iter().flat_map(|surfaces| surfaces.sight.heights_over(place.at)).collect::<Vec<_>>()
            [..]
        {
            heights @ [_, _, ..] => Err(InputError::new(format!(
                "floors lie at the heights {} over {}. Give x, y and z to say which is meant",
                heights.iter().map(|z| format!("{z:.2}")).collect::<Vec<_>>().join(" and "),
                place.at
            ))),
            heights => Ok(Place { z: heights.first().copied(), ..place }),
        }
    };
    places.iter().map(meant).collect()
}

/// The places in the columns of these names. The last is read only in a level with heights.
pub fn column(
    name: &str,
    bytes: &[u8],
    names @ [x, y, z]: [&str; 3],
    scene: &Scene,
) -> Result<Vec<Place>, InputError> {
    let places: Vec<Place> = if scene.level.has_heights() && table::has_column(bytes, z) {
        table::read(name, bytes, names)?
            .into_iter()
            .map(|[x, y, z]| Point::new(x, y).at_height(z).into())
            .collect()
    } else {
        table::read(name, bytes, [x, y])?.into_iter().map(|row| Point::from(row).into()).collect()
    };
    meant(&places, scene).map_err(|error| error.within(name))
}

/// The guards who follow a table of `t`, `x`, `y` and `heading`: one, unless it has a `guard` column. A row
/// that cannot be followed is kept, so that it can be shown at its place.
pub fn read_patrol(name: &str, bytes: &[u8], scene: &Scene) -> Result<Vec<Guard>, InputError> {
    let first = |names: &[&'static str]| {
        names.iter().copied().find(|name| table::has_column(bytes, name)).unwrap_or(names[0])
    };
    let columns = [first(&["t", "time", "seconds"]), "x", "y", first(&["heading", "facing"])];
    let (rows, places) =
        (table::read_labelled(name, bytes, columns, "guard")?, column(name, bytes, ["x", "y", "z"], scene)?);
    if rows.is_empty() {
        refuse!("{name}: it has no rows under its header");
    }
    let file = import::file_name(name);
    let (stem, mut guards) = (file.rsplit_once('.').map_or(file, |(stem, _)| stem), Vec::<Guard>::new());
    for ((label, [time, _, _, facing]), place) in rows.into_iter().zip(places) {
        let own = if label.is_empty() { stem } else { &label };
        let index = guards.iter().position(|guard| guard.name == own).unwrap_or(guards.len());
        if index == Garrison::MOST_GUARDS {
            refuse!("{name}: it has over {index} guards, which is the limit");
        } else if index == guards.len() {
            guards.push(Guard { circuit: Circuit::Timed, ..Guard::new(own, &scene.settings) });
        }
        guards[index].waypoints.push(Waypoint { time: Some(time), facing: Some(facing), ..place.into() });
    }
    Ok(guards)
}
