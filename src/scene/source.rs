//! Where a level came from, and how it was read, so that a new revision can be read the same way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Markers, Scene, Up};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;

/// What a layer of a file means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Role {
    /// Each thing in it is what the file says, or else what its form suggests.
    #[default]
    Auto,
    Floor,
    Solid,
    StopsWalking,
    StopsSight,
    ClosedDoor,
    OpenDoor,
    Link,
    OneWayLink,
    Start,
    Camera,
    Spawn,
    Label,
    Group,
    Area,
    Patrol,
    Ignore,
}

/// The user's say in how a file is read. Whatever is absent takes the format's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct Choices {
    pub layers: BTreeMap<String, Role>,
    /// Only floor that can be walked to from one of these is kept. With none, all is.
    pub floor_at: Vec<Point>,
    /// See [`super::Level::gap`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<f64>,
    /// Pictures: the lightness, from 0 to 1, above which a pixel is floor. With `colour_at`, how far
    /// from that colour it may be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// Pictures: swaps floor and walls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub invert: Option<bool>,
    /// Pictures: whether opacity alone tells floor from walls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<bool>,
    /// Pictures: a point that has the floor's colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour_at: Option<Point>,
    /// How far an outline may stray: in pixels for pictures, and in the file's units for curves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
    /// GeoJSON in degrees: the longitude and latitude that become 0, 0. The first import sets it, so
    /// that a revision with other bounds lands in the same place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Point>,
    /// Flat files: the floor that each of these layers lies on. The others lie on floor 0.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<BTreeMap<String, u16>>", optional))]
    pub floors: BTreeMap<String, u16>,
    /// From one of those floors to the next, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storey_height: Option<f64>,
    /// 3D files: the axis that points up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<Up>,
    /// 3D files and floors: how long a unit is, which decides where a body fits and how high a storey is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres_per_unit: Option<f64>,
    /// 3D files: who walks there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<Body>,
    /// 3D files: the side of a cell of the bake, in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<f64>,
    /// 3D files: leaves out what no spawn leads to. With no spawn, the largest part stands in for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reachable_only: Option<bool>,
}

/// The walker that level geometry is baked for. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Body {
    pub radius: f64,
    pub height: f64,
    /// The highest step that it walks up.
    pub step: f64,
    /// The steepest slope that it walks on, in degrees.
    pub slope: f64,
    /// The farthest that it drops. 0 for no drops.
    pub drop: f64,
    /// The widest gap that it jumps. 0 for no jumps.
    pub jump: f64,
}

impl Default for Body {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, step: 0.45, slope: 45.0, drop: 3.0, jump: 1.5 }
    }
}

impl Body {
    pub fn validate(&self) -> Result<(), InputError> {
        for (name, value, least, most) in [
            ("body radius", self.radius, 0.0, 10.0),
            ("body height", self.height, 0.05, 20.0),
            ("step height", self.step, 0.0, self.height),
            ("slope", self.slope, 1.0, 85.0),
            ("drop height", self.drop, 0.0, 100.0),
            ("jump distance", self.jump, 0.0, 20.0),
        ] {
            if !(least..=most).contains(&value) {
                refuse!("the {name} must lie between {least} and {most}, not {value}");
            }
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Source {
    /// The file's name, without its folder.
    pub file: String,
    pub choices: Choices,
    /// The markers that the file held, which tell the user's own from the file's.
    pub markers: Markers,
}

impl Scene {
    /// This scene with the level of a newer import. The user's name, settings, rules, markers and drawn
    /// shapes stay; markers that came from the file and were not touched follow the file.
    pub fn revised(&self, mut new: Scene) -> Scene {
        let (own, base) =
            (&self.markers, self.source.as_ref().map(|source| source.markers.clone()).unwrap_or_default());
        let theirs = std::mem::take(&mut new.markers);
        new.markers = Markers {
            cameras: merged(&base.cameras, &own.cameras, theirs.cameras, |a, b| a.place == b.place),
            start: if own.start == base.start { theirs.start.or(own.start) } else { own.start },
            teams: merged(&base.teams, &own.teams, theirs.teams, |a, b| a.name == b.name),
            marks: merged(&base.marks, &own.marks, theirs.marks, |a, b| {
                (&a.name, a.kind) == (&b.name, b.kind)
            }),
            stealth: if own.stealth == Default::default() { theirs.stealth } else { own.stealth.clone() },
        };
        new.level.shapes.extend(self.level.shapes.iter().filter(|shape| shape.drawn).cloned());
        new.level.walls.extend(self.level.walls.iter().filter(|wall| wall.drawn).cloned());
        new.level.links.extend(self.level.links.iter().filter(|link| link.drawn).cloned());
        let mut settings = super::Settings { y_down: new.settings.y_down, ..self.settings };
        let choices =
            |scene: &Scene| scene.source.as_ref().map(|source| source.choices.clone()).unwrap_or_default();
        let (before, after) = (choices(self), choices(&new));
        if let Some(terrain) = &mut new.level.terrain {
            // A navmesh holds only at the scale of its own import.
            if settings.metres_per_unit != new.settings.metres_per_unit {
                (settings.metres_per_unit, settings.scale_is_guess) =
                    (new.settings.metres_per_unit, new.settings.scale_is_guess);
            }
            terrain.open_edges = self.level.terrain.as_ref().is_some_and(|old| old.open_edges);
        } else {
            let unit = after.metres_per_unit.unwrap_or(new.settings.metres_per_unit);
            // Unless the scale is set anew, the scene's own stays, and the storeys must keep their metres in it.
            let is_set = after.metres_per_unit.is_some() && after.metres_per_unit != before.metres_per_unit;
            let factor = if is_set { 1.0 } else { unit / settings.metres_per_unit };
            let heights = &mut new.level.heights;
            heights.iter_mut().for_each(|height| *height *= factor);
            if after.storey_height == before.storey_height && heights.len() <= self.level.heights.len() {
                heights.clone_from(&self.level.heights);
            } else {
                heights.extend(self.level.heights.iter().skip(heights.len()));
            }
        }
        let mut trails = self.trails.clone();
        for recording in new.trails.take().into_iter().flat_map(|trails| trails.recordings) {
            trails.get_or_insert_default().add(recording);
        }
        Scene {
            trails,
            name: self.name.clone(),
            settings,
            questions: self.questions.clone(),
            picture: new.picture.or_else(|| self.picture.clone()),
            ..new
        }
    }
}

/// A three-way merge in which the user's changes and deletions win. The user's order is kept.
fn merged<T: Clone + PartialEq>(
    base: &[T],
    own: &[T],
    theirs: Vec<T>,
    same: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let (origins, successors) = (paired(own, base, &same), paired(base, &theirs, &same));
    let mut fresh = vec![true; theirs.len()];
    successors.iter().flatten().for_each(|&successor| fresh[successor] = false);
    let mut kept = Vec::new();
    for (item, origin) in own.iter().zip(origins) {
        match origin.filter(|&origin| base[origin] == *item) {
            Some(origin) => kept.extend(successors[origin].map(|successor| theirs[successor].clone())),
            None => kept.push(item.clone()),
        }
    }
    // Where the user and the file have both added a team or an area of one name, the user's stands.
    let added: Vec<&T> = own.iter().filter(|item| !base.iter().any(|old| same(old, item))).collect();
    let new = theirs
        .into_iter()
        .zip(fresh)
        .filter(|(item, fresh)| *fresh && !added.iter().any(|own| same(own, item)));
    kept.extend(new.map(|(item, _)| item));
    kept
}

/// For each item, its counterpart among the others, one to one: an equal one, or else one that is the same thing.
fn paired<T: PartialEq>(items: &[T], others: &[T], same: impl Fn(&T, &T) -> bool) -> Vec<Option<usize>> {
    let (mut pairs, mut free): (_, Vec<usize>) = (vec![None; items.len()], (0..others.len()).collect());
    for exactly in [true, false] {
        for (item, pair) in items.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let fits =
                |&other: &usize| if exactly { *item == others[other] } else { same(item, &others[other]) };
            *pair = free.iter().position(fits).map(|at| free.remove(at));
        }
    }
    pairs
}
