//! The points that the user gives, which are in the axes of the level's file.

use std::path::Path;

use levelscope::InputError;
use levelscope::geometry::Point;
use levelscope::import::table;
use levelscope::mesh::Surfaces;
use levelscope::scene::{Place, Scene};

use crate::files;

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
fn column(
    path: &Path,
    bytes: &[u8],
    names @ [x, y, z]: [&str; 3],
    scene: &Scene,
) -> Result<Vec<Place>, InputError> {
    let name = path.to_string_lossy();
    let places: Vec<Place> = if scene.level.has_heights() && table::has_column(bytes, z) {
        table::read(&name, bytes, names)?
            .into_iter()
            .map(|[x, y, z]| Point::new(x, y).at_height(z).into())
            .collect()
    } else {
        table::read(&name, bytes, [x, y])?.into_iter().map(|row| Point::from(row).into()).collect()
    };
    meant(&places, scene).map_err(|error| error.within(name))
}

pub fn table(path: &Path, scene: &Scene) -> Result<Vec<Place>, InputError> {
    column(path, &files::read(path)?, ["x", "y", "z"], scene)
}

pub fn pairs(path: &Path, scene: &Scene) -> Result<Vec<[Place; 2]>, InputError> {
    let bytes = files::read(path)?;
    if !scene.level.has_heights() {
        let rows = table::read(&path.to_string_lossy(), &bytes, ["x1", "y1", "x2", "y2"])?;
        return Ok(rows
            .into_iter()
            .map(|[x1, y1, x2, y2]| [Point::new(x1, y1).into(), Point::new(x2, y2).into()])
            .collect());
    }
    let [starts, ends] =
        [["x1", "y1", "z1"], ["x2", "y2", "z2"]].map(|names| column(path, &bytes, names, scene));
    Ok(starts?.into_iter().zip(ends?).map(Into::into).collect())
}
