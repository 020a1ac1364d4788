//! Collects what an importer finds into a scene, as the user's choices say.

use std::collections::HashMap;

use base64::Engine;
use geo::{Geometry, InteriorPoint, LineString, Polygon};
use serde::Serialize;

use super::role_grid::rectangle;
use super::roles;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, convex};
use crate::scene::{
    Barrier, Camera, Choices, Fill, Lens, Link, LinkKind, MOST_VERTICES, Mark, MarkKind, Picture, Place,
    Repair, Role, Scene, Settings, Shape, Team, Wall,
};

/// In base64 it must still fit in a scene file that can be opened.
const LARGEST_PICTURE: usize = 64 << 20;

/// A named part of a file, whose meaning the user may change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Layer {
    pub name: String,
    /// How many things it holds.
    pub count: usize,
    pub suggested: Role,
    pub role: Role,
    pub floor: u16,
}

/// What a file says about a geometry, besides its coordinates.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub role: Role,
    /// If the user gave this layer a role, that wins.
    pub layer: Option<String>,
    pub name: Option<String>,
    pub team: Option<String>,
    pub lens: Lens,
    pub seconds: f64,
    /// The height of a marker in a 3D file.
    pub z: Option<f64>,
}

pub struct Drawing<'a> {
    pub scene: Scene,
    pub repairs: Vec<Repair>,
    pub choices: &'a Choices,
    pub(super) layers: Vec<Layer>,
    /// See [`Choices::origin`].
    pub(super) origin: Option<Point>,
    /// Where each layer and each group of points is, by name.
    layer_at: HashMap<String, usize>,
    group_at: HashMap<String, usize>,
    /// The shapes that were given no role.
    pub(super) unmarked: Vec<usize>,
    /// How many polygons, lines and points have come, and how many vertices.
    counts: [usize; 3],
    vertices: usize,
}

/// `None` inside is floor; `None` outside is no part of the level.
fn barrier(role: Role) -> Option<Option<Barrier>> {
    Some(Some(match role {
        Role::Auto | Role::Floor => return Some(None),
        Role::Solid => Barrier::Solid,
        Role::StopsWalking => Barrier::StopsWalking,
        Role::StopsSight => Barrier::StopsSight,
        Role::ClosedDoor => Barrier::ClosedDoor,
        Role::OpenDoor => Barrier::OpenDoor,
        _ => return None,
    }))
}

impl<'a> Drawing<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        let (repairs, layers, layer_at, group_at, unmarked, counts) = Default::default();
        let scene =
            Scene { settings: Settings { scale_is_guess: true, ..Settings::default() }, ..Scene::default() };
        Self {
            scene,
            repairs,
            choices,
            layers,
            origin: None,
            layer_at,
            group_at,
            unmarked,
            counts,
            vertices: 0,
        }
    }

    pub fn note(&mut self, repair: Repair) {
        self.repairs.push(repair);
    }

    /// For a format that knows how long its unit is, or has a usual length for it.
    pub fn set_scale(&mut self, metres_per_unit: f64) {
        (self.scene.settings.metres_per_unit, self.scene.settings.scale_is_guess) = (metres_per_unit, false);
    }

    /// A picture that no browser shows is only decoration, so it is left out with a note.
    pub fn set_picture(&mut self, bytes: &[u8], corners: [Point; 3]) {
        let kind =
            image::guess_format(bytes).ok().and_then(|format| format.to_mime_type().strip_prefix("image/"));
        match kind.filter(|kind| Picture::TYPES.contains(kind)) {
            Some(_) if bytes.len() > LARGEST_PICTURE => {
                self.note(Repair::new("the picture is over 64 MB, and was left out", None))
            }
            Some(kind) => {
                let data =
                    format!("data:image/{kind};base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes));
                self.scene.picture = Some(Picture { corners, data });
            }
            None => self.note(Repair::new("the picture could not be read, and was left out", None)),
        }
    }

    /// Lists a layer, or counts more things in it. Returns the role that the user chose for it, if any.
    /// A layer whose things have different roles is listed as [`Role::Auto`].
    pub fn layer(&mut self, name: &str, suggested: Role, count: usize) -> Option<Role> {
        let mut given =
            self.choices.layers.iter().filter(|(other, _)| other.trim().eq_ignore_ascii_case(name.trim()));
        let chosen = self
            .choices
            .layers
            .get(name)
            .or_else(|| given.next().map(|entry| entry.1))
            .copied()
            .filter(|&role| role != Role::Auto);
        let index = *self.layer_at.entry(name.into()).or_insert_with(|| {
            self.layers.push(Layer { name: name.into(), count: 0, suggested, role: suggested, floor: 0 });
            self.layers.len() - 1
        });
        let layer = &mut self.layers[index];
        layer.count += count;
        layer.suggested = if layer.suggested == suggested { suggested } else { Role::Auto };
        layer.role = chosen.unwrap_or(layer.suggested);
        chosen
    }

    pub fn has_floor(&self) -> bool {
        self.scene.level.shapes.iter().any(|shape| shape.barrier.is_none())
    }

    /// For a file that shows walls but no floor: all in the box is floor, less what is outside them.
    pub fn add_frame(&mut self, Bounds { min, max }: Bounds) {
        let rings = vec![rectangle(min, max)];
        self.scene
            .level
            .shapes
            .insert(0, Shape { name: "the drawing's edge".into(), rings, ..Shape::default() });
        self.unmarked.iter_mut().for_each(|shape| *shape += 1);
        self.scene.level.frame = Some(Bounds { min, max });
    }

    pub fn add(&mut self, geometry: impl Into<Geometry>, traits: &Traits) -> Result<(), InputError> {
        match geometry.into() {
            Geometry::Polygon(polygon) => {
                self.add_rings(Shape::from_polygon("", None, &polygon).rings, Fill::BorderAndHoles, traits)
            }
            Geometry::LineString(line) => {
                self.add_line(line.coords().map(|&coord| coord.into()).collect(), traits)
            }
            Geometry::Point(point) => self.add_point(point.0.into(), traits),
            Geometry::MultiPolygon(all) => all.into_iter().try_for_each(|part| self.add(part, traits)),
            Geometry::MultiLineString(all) => all.into_iter().try_for_each(|part| self.add(part, traits)),
            Geometry::MultiPoint(all) => all.into_iter().try_for_each(|part| self.add(part, traits)),
            Geometry::GeometryCollection(all) => all.into_iter().try_for_each(|part| self.add(part, traits)),
            Geometry::Line(line) => self.add(LineString::from(line), traits),
            Geometry::Rect(rect) => self.add(Polygon::from(rect), traits),
            Geometry::Triangle(triangle) => self.add(Polygon::from(triangle), traits),
        }
    }

    /// A filled shape. The last point of each ring joins its first.
    pub fn add_rings(
        &mut self,
        rings: Vec<Vec<Point>>,
        fill: Fill,
        traits: &Traits,
    ) -> Result<(), InputError> {
        let (role, name) = self.admit(0, rings.iter().flatten(), traits)?;
        let Some(first) = rings.first().filter(|ring| !ring.is_empty()) else { return Ok(()) };
        match (barrier(role), role) {
            (Some(barrier), _) => {
                let shapes = &mut self.scene.level.shapes;
                self.unmarked.extend((role == Role::Auto).then_some(shapes.len()));
                shapes.push(Shape { name, barrier, rings, fill, ..Shape::default() });
            }
            (_, Role::Area) => self.mark(name, MarkKind::Area, first.clone()),
            (_, Role::Patrol) => self.mark(name, MarkKind::Patrol, [first, &first[..1]].concat()),
            _ => {
                let inside =
                    Shape { rings: vec![first.clone()], ..Shape::default() }.to_polygon().interior_point();
                self.marker(role, name, inside.map_or(first[0], |inside| inside.0.into()), traits);
            }
        }
        Ok(())
    }

    pub fn add_line(&mut self, points: Vec<Point>, traits: &Traits) -> Result<(), InputError> {
        let (role, name) = self.admit(1, &points, traits)?;
        let (Some(&from), Some(&to)) = (points.first(), points.last()) else { return Ok(()) };
        let level = &mut self.scene.level;
        match (barrier(role), role) {
            (_, Role::Floor) => level.shapes.push(Shape { name, rings: vec![points], ..Shape::default() }),
            (Some(barrier), _) => level.walls.push(Wall {
                name,
                barrier: barrier.unwrap_or_default(),
                points,
                ..Wall::default()
            }),
            (_, Role::Link | Role::OneWayLink) => {
                let (seconds, one_way) = (traits.seconds, role == Role::OneWayLink);
                let says =
                    |words| traits.name.iter().chain(&traits.layer).any(|name| roles::mentions(name, words));
                let kinds = [
                    (LinkKind::Stairs, &["stair", "step"]),
                    (LinkKind::Ladder, &["ladder", "rope"]),
                    (LinkKind::Lift, &["lift", "elevator"]),
                ];
                let by = kinds.into_iter().find(|kind| says(kind.1) && !self.choices.floors.is_empty());
                level.links.push(Link {
                    name,
                    from: from.into(),
                    to: to.into(),
                    seconds,
                    one_way,
                    by: by.map(|kind| kind.0),
                    drawn: false,
                });
            }
            (_, Role::Area) => self.mark(name, MarkKind::Area, points),
            (_, Role::Patrol) => self.mark(name, MarkKind::Patrol, points),
            _ => self.marker(role, name, convex::middle(&points), traits),
        }
        Ok(())
    }

    pub fn add_point(&mut self, at: Point, traits: &Traits) -> Result<(), InputError> {
        let (role, name) = self.admit(2, [&at], traits)?;
        self.marker(role, name, at, traits);
        Ok(())
    }

    /// Counts a thing against the limit, and returns its role and its name.
    fn admit<'p>(
        &mut self,
        sort: usize,
        points: impl IntoIterator<Item = &'p Point>,
        traits: &Traits,
    ) -> Result<(Role, String), InputError> {
        self.counts[sort] += 1;
        let name = traits
            .name
            .clone()
            .unwrap_or_else(|| format!("{} {}", ["polygon", "line", "point"][sort], self.counts[sort]));
        let role =
            traits.layer.as_ref().and_then(|layer| self.layer(layer, traits.role, 1)).unwrap_or(traits.role);
        for point in points.into_iter().filter(|_| role != Role::Ignore) {
            self.vertices += 1;
            if !point.is_finite() {
                refuse!("{name} has a coordinate that is not a number");
            } else if self.vertices > MOST_VERTICES {
                refuse!("it has over {MOST_VERTICES} vertices, which is the limit. Simplify or split it");
            }
        }
        Ok((role, name))
    }

    fn mark(&mut self, name: String, kind: MarkKind, points: Vec<Point>) {
        self.scene.markers.marks.push(Mark { name, kind, floor: 0, z: None, points });
    }

    /// A point that cannot have its role, as in a layer of walls, becomes a label.
    fn marker(&mut self, role: Role, name: String, at: Point, traits: &Traits) {
        let (markers, place) = (&mut self.scene.markers, Place { z: traits.z, ..at.into() });
        match role {
            Role::Ignore => {}
            Role::Start if markers.start.is_none() => markers.start = Some(place),
            Role::Camera => markers.cameras.push(Camera { lens: traits.lens, ..place.into() }),
            Role::Spawn => {
                let name = traits.team.clone().unwrap_or_else(|| "Spawns".into());
                match markers.teams.iter_mut().find(|team| team.name.to_lowercase() == name.to_lowercase()) {
                    Some(team) => team.spawns.push(place),
                    None => markers.teams.push(Team { name, spawns: vec![place] }),
                }
            }
            Role::Group => {
                let name = traits.name.clone().or_else(|| traits.layer.clone()).unwrap_or(name);
                let index = *self.group_at.entry(name.clone()).or_insert(markers.marks.len());
                match markers.marks.get_mut(index) {
                    Some(group) => group.points.push(at),
                    None => self.mark(name, MarkKind::Group, vec![at]),
                }
            }
            _ => self.mark(name, MarkKind::Label, vec![at]),
        }
    }
}
