//! Links that are rounded to fit. Rounding is checked against the level's meshes, so it lives above them.

use crate::InputError;
use crate::mesh::{Mesh, Surfaces};
use crate::scene::link::{self, SceneLink};
use crate::scene::{Place, Scene};

/// A rounded link keeps at least this many steps along the level's diagonal.
const FEWEST_STEPS: f64 = 1000.0;

/// The most exact link whose fragment has at most this many characters, or else the shortest there is.
///
/// No point moves by over a thousandth of the level, no part of the floor is joined or cut off, and
/// markers that were on the floor stay on it.
pub fn link_within(scene: &Scene, length: usize) -> Result<SceneLink, InputError> {
    let size = |link: &Result<SceneLink, _>| link.as_ref().map_or(usize::MAX, |link| link.fragment.len());
    let meshed = |scene: &Scene| Surfaces::with_radius(&scene.level, scene.settings.radius);
    let mut best = link::write(scene);
    let Some(Ok(exact)) = (size(&best) > length).then(|| meshed(scene)) else { return best };
    let coarsest = libm::log10(scene.level.bounds().diagonal() / FEWEST_STEPS).floor() as i32;
    for power in coarsest - 3..=coarsest {
        let (mut rounded, mut moved) = link::rounded(scene, power)?;
        let parts = |surfaces: &Surfaces| surfaces.walk.component_areas().len();
        let Some(surfaces) = meshed(&rounded).ok().filter(|new| parts(new) == parts(&exact)) else {
            continue;
        };
        for (old, new) in places(&mut scene.clone()).zip(places(&mut rounded)) {
            let meshes: [[&Mesh; 2]; 2] = [[&exact.walk, &surfaces.walk], [&exact.sight, &surfaces.sight]];
            let stood = meshes.into_iter().find(|[mesh, _]| mesh.locate(*old).is_some());
            if let Some([_, mesh]) = stood.filter(|[_, mesh]| mesh.locate(*new).is_none())
                && let Some(spot) = mesh.nearest(*old, 4.0 * libm::pow(10.0, power.into()))
            {
                *new = mesh.place(spot);
                moved = moved.max(old.at.distance(new.at));
            }
        }
        let link = link::write(&rounded).map(|link| SceneLink { moved, ..link });
        if size(&link) < size(&best) {
            best = link;
        }
        if size(&best) <= length {
            break;
        }
    }
    best
}

fn places(Scene { markers, level, questions, .. }: &mut Scene) -> impl Iterator<Item = &mut Place> {
    let cameras = markers.cameras.iter_mut().map(|camera| &mut camera.place);
    let spawns = markers.teams.iter_mut().flat_map(|team| &mut team.spawns);
    let links = level.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
    cameras.chain(spawns).chain(&mut markers.start).chain(links).chain(&mut questions.ruler)
}
