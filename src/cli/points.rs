//! The tables of points that the command line names.

use std::path::Path;

use levelscope::InputError;
use levelscope::api::points::column;
pub use levelscope::api::points::meant;
use levelscope::geometry::Point;
use levelscope::import::table;
use levelscope::scene::{Place, Scene};

use crate::files;

pub fn table(path: &Path, scene: &Scene) -> Result<Vec<Place>, InputError> {
    column(&path.to_string_lossy(), &files::read(path)?, ["x", "y", "z"], scene)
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
    let [starts, ends] = [["x1", "y1", "z1"], ["x2", "y2", "z2"]]
        .map(|names| column(&path.to_string_lossy(), &bytes, names, scene));
    Ok(starts?.into_iter().zip(ends?).map(Into::into).collect())
}
