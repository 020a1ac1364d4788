use serde::{Deserialize, Serialize};

use super::{Place, Terrain, is_default};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};

pub const MOST_VERTICES: usize = 1_000_000;
/// Keeps every product of coordinates far from overflow.
pub(super) const LARGEST_COORDINATE: f64 = 1e12;
const SMALLEST_SIZE: f64 = 1e-9;

/// What a wall or an obstacle stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Barrier {
    #[default]
    Solid,
    /// Glass, water, low cover. The ground under it can be seen.
    StopsWalking,
    /// Smoke, bushes. No sight crosses its outline, in or out.
    StopsSight,
    /// Stops both, like a solid wall.
    ClosedDoor,
    /// Stops nothing.
    OpenDoor,
}

/// Which side of a shape's rings is its inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Fill {
    /// Inside the first ring and outside all the others.
    #[default]
    BorderAndHoles,
    /// Inside an odd number of rings.
    EvenOdd,
    /// Where the rings do not wind round equally often each way. Only this rule heeds their direction.
    NonZero,
}

/// A piece of floor, or an obstacle on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Shape {
    /// What messages call it.
    pub name: String,
    /// Absent for floor.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub barrier: Option<Barrier>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Fill>", optional))]
    pub fill: Fill,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<u16>", optional))]
    pub floor: u16,
    /// Made in the editor, and so kept when the level is imported again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub drawn: bool,
    /// Makes what stops walking into low cover, which also stops sight up to this height over its floor.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub height: Option<f64>,
    /// The last point of each ring joins its first.
    pub rings: Vec<Vec<Point>>,
}

impl Shape {
    pub fn from_polygon(name: impl Into<String>, barrier: Option<Barrier>, polygon: &geo::Polygon) -> Self {
        let rings = std::iter::once(polygon.exterior()).chain(polygon.interiors());
        let rings = rings.map(|ring| ring.lines().map(|side| side.start.into()).collect()).collect();
        Self { name: name.into(), barrier, rings, ..Self::default() }
    }

    /// The first ring as the exterior, and the others as holes.
    pub fn to_polygon(&self) -> geo::Polygon {
        let mut rings = self.rings.iter().map(|ring| ring.iter().copied().collect());
        geo::Polygon::new(rings.next().unwrap_or_else(geo::LineString::empty), rings.collect())
    }
}

/// A wall without thickness.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Wall {
    pub name: String,
    pub barrier: Barrier,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<u16>", optional))]
    pub floor: u16,
    /// Made in the editor, and so kept when the level is imported again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub drawn: bool,
    /// Makes what stops walking into low cover, which also stops sight up to this height over its floor.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub height: Option<f64>,
    pub points: Vec<Point>,
}

/// How a link is travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum LinkKind {
    Stairs,
    Ladder,
    Lift,
}

impl LinkKind {
    /// How far a walker gets in the time that one unit of its length takes. A lift takes only its seconds.
    pub fn effort(self) -> f64 {
        match self {
            Self::Stairs => 1.0,
            Self::Ladder => 2.5,
            Self::Lift => 0.0,
        }
    }
}

/// A timed way between two places: a drop, a jump, a ladder or a teleport.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Link {
    pub name: String,
    pub from: Place,
    pub to: Place,
    pub seconds: f64,
    pub one_way: bool,
    /// Stairs and ladders take the time of their length, on top of `seconds`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub by: Option<LinkKind>,
    /// Made in the editor, and so kept when the level is imported again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub drawn: bool,
}

/// The geometry as it was drawn. Shapes may overlap and cross: meshing repairs that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Level {
    pub shapes: Vec<Shape>,
    pub walls: Vec<Wall>,
    pub links: Vec<Link>,
    /// The height of each floor, by its number. One that is not listed lies at 0.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<f64>>", optional))]
    pub heights: Vec<f64>,
    /// Shapes nearer to each other than this are made to touch, and the loose ends of thin walls are
    /// extended by up to this. If absent, only the latter are, by 1/2,000 of the level's diagonal.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub gap: Option<f64>,
    /// The edge of a drawing that shows walls but not floor. If its walls enclose enough, what lies
    /// outside them is not floor, and nor is the inside of a wall or a pillar.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub frame: Option<Bounds>,
    /// If there are any, only floor that leads to one of these is kept. Doors count as open for this.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Place>>", optional))]
    pub keep: Vec<Place>,
    /// If it was read from a grid of squares, or from a picture, the side of one.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub cell: Option<f64>,
    /// The walkable surface of a 3D level, which takes the place of shapes and walls.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub terrain: Option<Terrain>,
}

impl From<&geo::MultiPolygon> for Level {
    fn from(floor: &geo::MultiPolygon) -> Self {
        let shape = |(i, polygon)| Shape::from_polygon(format!("polygon {}", i + 1), None, polygon);
        Self { shapes: floor.iter().enumerate().map(shape).collect(), ..Self::default() }
    }
}

impl Level {
    pub fn height_of(&self, floor: u16) -> f64 {
        self.heights.get(usize::from(floor)).copied().unwrap_or_default()
    }

    /// Whether height bears on its answers: it is a 3D level, or has storeys or low cover.
    pub fn has_heights(&self) -> bool {
        let heights = self.shapes.iter().map(|shape| shape.height).chain(self.walls.iter().map(|w| w.height));
        self.terrain.is_some() || self.heights.len() > 1 || heights.flatten().next().is_some()
    }

    /// The box round the floor.
    pub fn bounds(&self) -> Bounds {
        if let Some(terrain) = &self.terrain {
            return Bounds::of(terrain.vertices.iter().map(|vertex| vertex.plan()));
        }
        let floors = self.shapes.iter().filter(|shape| shape.barrier.is_none());
        Bounds::of(floors.flat_map(|shape| shape.rings.iter().flatten().copied()))
    }

    /// Checks what everything downstream trusts: sane coordinates, and a size within the limits.
    pub fn validate(&self) -> Result<(), InputError> {
        let rings = self.shapes.iter().flat_map(|shape| shape.rings.iter().map(|ring| (&shape.name, ring)));
        let sane = |p: &Point| p.x.abs() <= LARGEST_COORDINATE && p.y.abs() <= LARGEST_COORDINATE;
        let mut count = 0;
        for (name, points) in rings.chain(self.walls.iter().map(|wall| (&wall.name, &wall.points))) {
            count += points.len();
            if let Some(index) = points.iter().position(|point| !sane(point)) {
                let (number, point) = (index + 1, points[index]);
                refuse!("{name}, point {number}: {point} is out of range. Coordinates must lie within ±1e12");
            }
        }
        if count > MOST_VERTICES {
            refuse!("it has {count} vertices, and the limit is {MOST_VERTICES}. Simplify or split it");
        }
        if let Some(link) = self.links.iter().find(|link| !(0.0..=1e9).contains(&link.seconds)) {
            refuse!("{}: its time must be 0 seconds or more, not {}", link.name, link.seconds);
        }
        if let Some(gap) = self.gap.filter(|gap| !(0.0..=LARGEST_COORDINATE).contains(gap)) {
            refuse!("the gap to close must be 0 or more, not {gap}");
        }
        if let Some(place) = self.keep.iter().find(|place| !sane(&place.at)) {
            refuse!("the point picked as floor, {}, is out of range", place.at);
        }
        if let Some(height) = self.heights.iter().find(|height| !height.is_finite()) {
            refuse!("a floor's height must be a number, not {height}");
        }
        let covers = self.shapes.iter().map(|shape| (&shape.name, shape.barrier, shape.height));
        let covers =
            covers.chain(self.walls.iter().map(|wall| (&wall.name, Some(wall.barrier), wall.height)));
        for (name, barrier, height) in covers {
            let Some(height) = height else { continue };
            if barrier != Some(Barrier::StopsWalking) {
                refuse!("{name} has a height, which only low cover may have. Make it stop walking only");
            } else if !(0.0..=LARGEST_COORDINATE).contains(&height) {
                refuse!("{name}: its height must be 0 or more, not {height}");
            }
        }
        self.terrain.iter().try_for_each(Terrain::validate)
    }

    /// Checks that there is a floor large enough to work on.
    pub fn require_floor(&self) -> Result<(), InputError> {
        let bounds = self.bounds();
        if let Some(gap) = self.gap.filter(|&gap| gap > bounds.diagonal() / 20.0) {
            refuse!(
                "a gap of {gap} is over a twentieth of the level's size, and closing it would close real openings"
            );
        }
        if !bounds.min.is_finite() {
            refuse!("it has no floor. A level needs at least one polygon to walk on");
        }
        if bounds.diagonal() < SMALLEST_SIZE.max(1e4 * bounds.tolerance()) {
            refuse!(
                "the floor at {} is too small to measure. Scale it up, or move it nearer to 0, 0",
                bounds.min
            );
        }
        Ok(())
    }
}
