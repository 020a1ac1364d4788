//! 3D levels: geometry to bake, ready navmeshes, or both, from one file or several.

mod awpy;
mod bake;
mod ears;
mod gltf;
mod ground;
mod leaps;
mod obj;
mod weld;

use serde::Serialize;

use super::drawing::{Drawing, Traits};
use super::{Companions, Format, roles};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Point3, Soup};
use crate::scene::{Body, Geometry, MOST_TRIANGLES, Repair, Role, Terrain, Up};

pub use awpy::are_spawns;
pub use obj::recognises as is_obj;

/// With more names than this, a file's objects are listed as one layer.
const MOST_LAYERS: usize = 60;
/// A surface with no walls and more triangles than this is a landscape, not a navmesh.
const LARGEST_GUESSED_NAVMESH: usize = 30_000;
/// A steep face that is this broad every way, in metres, is a wall and no sliver of a navmesh.
const NARROWEST_WALL: f64 = 0.5;
/// One axis is surely up if it scores this many times the other's.
const SURE: f64 = 8.0;

/// Hears how far along a long import is, from 0 to 1.
pub type Progress<'a> = &'a dyn Fn(f64);

/// How a 3D level was read, guesses included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SpaceReading {
    pub up: Up,
    pub metres_per_unit: f64,
    /// Its length, width and height in metres.
    pub size: Point3,
    pub body: Body,
    /// The side of a cell of the bake, in metres. Absent for a ready navmesh.
    pub cell: Option<f64>,
    /// How many triangles of level geometry block sight.
    pub triangles: usize,
}

/// What a mesh file holds, in its own axes.
#[derive(Default)]
struct Model {
    objects: Vec<(String, Soup)>,
    points: Vec<(String, Point3)>,
}

/// What all the files hold together, in their own axes.
#[derive(Default)]
struct Parts {
    navmesh: Soup,
    geometry: Soup,
    areas: Option<awpy::Areas>,
    markers: Vec<(Point3, Traits)>,
    /// The user has set what only a bake heeds, so a file with no walls is not taken for a navmesh.
    must_bake: bool,
}

/// The first file is the level. A fault in another names that file.
pub fn read(
    files: &[(&str, Format, &[u8])],
    companions: Companions,
    progress: Progress,
    drawing: &mut Drawing,
) -> Result<SpaceReading, InputError> {
    let choices = drawing.choices;
    let body = choices.body.unwrap_or_default();
    body.validate()?;
    let for_any_navmesh = Body { height: body.height, step: body.step, ..Body::default() };
    let must_bake = files.len() == 1 && (choices.cell.is_some() || body != for_any_navmesh);
    let mut parts = Parts { must_bake, ..Parts::default() };
    for (index, &(name, format, bytes)) in files.iter().enumerate() {
        let added = parts.add(name, format, bytes, companions, drawing);
        added.map_err(|error| if index > 0 { error.within(name) } else { error })?;
    }
    progress(0.1);

    let Parts { mut navmesh, mut geometry, areas, markers, .. } = parts;
    let shown = if geometry.triangles.is_empty() { &navmesh } else { &geometry };
    if shown.triangles.is_empty() && areas.is_none() {
        refuse!("it has no triangles to walk on. Open it with its navmesh, or set a layer to floor or solid");
    }
    let is_gltf = files.iter().any(|file| file.1 == Format::Gltf);
    let up =
        if areas.is_some() { Up::Z } else { choices.up.unwrap_or_else(|| guess_up(shown, is_gltf, drawing)) };
    let [low, high] =
        Point3::extremes(shown.vertices.iter().chain(areas.iter().flat_map(|a| &a.soup.vertices)).copied());
    let guess = if areas.is_some() { awpy::METRES_PER_UNIT } else { guess_unit(low.distance(high)) };
    let unit = choices.metres_per_unit.unwrap_or(guess);
    let settings = &mut drawing.scene.settings;
    settings.metres_per_unit = unit;
    settings.scale_is_guess =
        choices.metres_per_unit.is_none() && areas.is_none() && !(is_gltf && unit == 1.0);
    settings.y_down = up == Up::Y;
    settings.speed = if areas.is_some() { awpy::SPEED } else { settings.speed };
    settings.validate()?;
    if up == Up::Y {
        for soup in [&mut navmesh, &mut geometry] {
            soup.vertices.iter_mut().for_each(|vertex| *vertex = up.swap(*vertex));
            // Swapping two axes mirrors the level, which would turn every face inside out.
            soup.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    let (terrain, cell) = match areas {
        Some(areas) => (areas.terrain(&body, unit, drawing)?, None),
        None if navmesh.triangles.is_empty() => {
            bake::bake(&geometry, &body, unit, progress, drawing).map(|(baked, cell)| (baked, Some(cell)))?
        }
        None => {
            let welded = weld::weld(&navmesh, unit, [body.step; 2])?.0;
            (Terrain { gaps: weld::overlaps(&welded, unit), ..welded }, None)
        }
    };
    let mut terrain = Terrain {
        up,
        headroom: body.height / unit,
        metres_per_unit: Some(unit),
        geometry: (!geometry.triangles.is_empty()).then(|| Geometry::pack(&geometry)),
        ..terrain
    };
    for (point, traits) in markers {
        let point = up.swap(point);
        drawing.add_point(point.plan(), &Traits { z: Some(point.z), ..traits })?;
    }
    if choices.reachable_only == Some(true) || !choices.floor_at.is_empty() {
        ground::keep_reachable(&mut terrain, drawing);
    }
    drawing.scene.level.terrain = Some(terrain);
    let size = up.swap(high - low) * unit;
    Ok(SpaceReading { up, metres_per_unit: unit, size, body, cell, triangles: geometry.triangles.len() })
}

impl Parts {
    fn add(
        &mut self,
        file: &str,
        format: Format,
        bytes: &[u8],
        companions: Companions,
        drawing: &mut Drawing,
    ) -> Result<(), InputError> {
        let Model { objects, points } = match format {
            Format::Gltf => gltf::read(bytes, companions)?,
            Format::Obj => obj::read(&super::text(bytes)?)?,
            Format::Awpy => return awpy::read(&super::text(bytes)?, &mut self.areas, &mut self.markers),
            _ => refuse!("it is not a 3D file, so it cannot be opened together with one"),
        };
        for (name, point) in points {
            let marks = |role: &Role| matches!(role, Role::Spawn | Role::Start | Role::Camera | Role::Label);
            let Some(role) = roles::suggested_by(&name).filter(marks) else { continue };
            let team = roles::words(&name).into_iter().find(|word| roles::named(word).is_none());
            let team = team.map(|word| {
                word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
            });
            self.markers.push((point, Traits { role, team, name: Some(name), ..Traits::default() }));
        }

        let stem =
            |name: &str| name.trim_end_matches(|c: char| c.is_ascii_digit() || "._- ".contains(c)).to_owned();
        let is_navmesh = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "").contains("navmesh");
        let names: std::collections::BTreeSet<_> = objects.iter().map(|object| stem(&object.0)).collect();
        let all_navmesh =
            !self.must_bake && !names.iter().any(|name| is_navmesh(name)) && has_no_walls(&objects);
        for (name, soup) in &objects {
            let suggested = if all_navmesh || is_navmesh(name) { Role::Floor } else { Role::Solid };
            let own = Some(stem(name))
                .filter(|own| !own.is_empty() && (names.len() <= MOST_LAYERS || is_navmesh(own)));
            let layer = own.unwrap_or_else(|| super::file_name(file).into());
            match drawing.layer(&layer, suggested, soup.triangles.len()).unwrap_or(suggested) {
                Role::Floor => self.navmesh.append(soup),
                Role::Solid => self.geometry.append(soup),
                Role::Ignore => {}
                _ => refuse!(
                    "the layer {} of a 3D file can be floor, solid or ignored",
                    super::excerpt(&layer)
                ),
            }
        }
        if all_navmesh && !self.navmesh.triangles.is_empty() {
            let message =
                "has no walls, so it is read as a ready navmesh. Set its layers to solid to bake it";
            drawing.note(Repair::new(format!("{} {message}", super::file_name(file)), None));
        }
        check_count(self.geometry.triangles.len() + self.navmesh.triangles.len())
    }
}

fn check_count(triangles: usize) -> Result<(), InputError> {
    if triangles > MOST_TRIANGLES {
        refuse!(
            "it has over {MOST_TRIANGLES} triangles, which is the limit. Export only the collision meshes"
        );
    }
    Ok(())
}

/// Whether nearly all faces look one way along an axis, as a navmesh's do.
fn has_no_walls(objects: &[(String, Soup)]) -> bool {
    let faces = || objects.iter().flat_map(|object| object.1.faces());
    let normals = || faces().map(Point3::normal);
    let has_a_wall = |up: Up| {
        let [low, high] = Point3::extremes(faces().flatten());
        let narrowest = NARROWEST_WALL / guess_unit(low.distance(high));
        faces().any(|corners @ [a, b, c]| {
            let (normal, longest) =
                (Point3::normal(corners), a.distance(b).max(b.distance(c)).max(c.distance(a)));
            up.swap(normal).z.abs() < 0.1 * normal.length() && normal.length() > narrowest * longest
        })
    };
    let facing = |up: Up, sign: f64| -> f64 {
        normals().filter(|&n| sign * up.swap(n).z > 0.3 * n.length()).map(Point3::length).sum()
    };
    normals().count() <= LARGEST_GUESSED_NAVMESH && {
        let area: f64 = normals().map(Point3::length).sum();
        [Up::Y, Up::Z]
            .into_iter()
            .any(|up| facing(up, 1.0).max(facing(up, -1.0)) > 0.99 * area && !has_a_wall(up))
    }
}

/// Levels are low, and much of their surface is level. In doubt y is up, as glTF demands and most
/// exporters of OBJ do.
fn guess_up(soup: &Soup, is_gltf: bool, drawing: &mut Drawing) -> Up {
    let [low, high] = Point3::extremes(soup.vertices.iter().copied());
    let score = |up: Up| {
        let level = soup.faces().map(Point3::normal).filter(|&n| up.swap(n).z.abs() > 0.7 * n.length());
        level.map(Point3::length).sum::<f64>() / (up.swap(high - low).z + 0.01 * low.distance(high))
    };
    let (y, z) = (score(Up::Y), score(Up::Z));
    if z > SURE * y {
        return Up::Z;
    } else if !is_gltf && y <= SURE * z {
        drawing.note(Repair::new(
            "its shape does not show which way is up, so y is taken. Set the up axis if it is z",
            None,
        ));
    }
    Up::Y
}

/// Metres, centimetres or millimetres, whichever first makes the level under a kilometre across.
fn guess_unit(diagonal: f64) -> f64 {
    [1.0, 0.01].into_iter().find(|unit| diagonal * unit < 1000.0).unwrap_or(0.001)
}
