use serde::{Deserialize, Serialize};

use super::{Place, is_default};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};

pub const MOST_VERTICES: usize = 1_000_000;
/// Keeps every product of coordinates far from overflow.
const LARGEST_COORDINATE: f64 = 1e12;
const SMALLEST_SIZE: f64 = 1e-9;

/// What a wall or an obstacle stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Barrier {
    #[default]
    Solid,
    /// Glass, water, low cover. The ground under it can be seen.
    StopsWalking,
    /// Smoke, bushes. No sight crosses its outline, in or out.
    StopsSight,
}

/// Which side of a shape's rings is its inside. No rule depends on the way a ring is wound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Fill {
    /// Inside the first ring and outside all the others.
    #[default]
    BorderAndHoles,
    /// Inside an odd number of rings.
    EvenOdd,
}

/// A piece of floor, or an obstacle on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shape {
    /// What messages call it.
    pub name: String,
    /// Absent for floor.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub barrier: Option<Barrier>,
    /// The last point of each ring joins its first.
    pub rings: Vec<Vec<Point>>,
    pub fill: Fill,
    pub floor: u16,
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Wall {
    pub name: String,
    pub barrier: Barrier,
    pub points: Vec<Point>,
    pub floor: u16,
}

/// A timed way between two places: a drop, a jump, a ladder or a teleport.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Link {
    pub name: String,
    pub from: Place,
    pub to: Place,
    pub seconds: f64,
    pub one_way: bool,
}

/// The geometry as it was drawn. Shapes may overlap and cross: meshing repairs that.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Level {
    pub shapes: Vec<Shape>,
    pub walls: Vec<Wall>,
    pub links: Vec<Link>,
    /// The height of each floor, by its number. One that is not listed lies at 0.
    pub heights: Vec<f64>,
}

impl From<&geo::MultiPolygon> for Level {
    fn from(floor: &geo::MultiPolygon) -> Self {
        let shape = |(i, polygon)| Shape::from_polygon(format!("polygon {}", i + 1), None, polygon);
        Self { shapes: floor.iter().enumerate().map(shape).collect(), ..Self::default() }
    }
}

impl Level {
    /// The box round the floor shapes.
    pub fn bounds(&self) -> Bounds {
        let floors = self.shapes.iter().filter(|shape| shape.barrier.is_none());
        Bounds::of(floors.flat_map(|shape| shape.rings.iter().flatten().copied()))
    }

    /// Checks what everything downstream trusts: sane coordinates, and a size within the limits.
    pub fn validate(&self) -> Result<(), InputError> {
        let rings = self.shapes.iter().flat_map(|shape| shape.rings.iter().map(|ring| (&shape.name, ring)));
        let mut count = 0;
        for (name, points) in rings.chain(self.walls.iter().map(|wall| (&wall.name, &wall.points))) {
            count += points.len();
            let sane = |p: &Point| p.x.abs() <= LARGEST_COORDINATE && p.y.abs() <= LARGEST_COORDINATE;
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
        let bounds = self.bounds();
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
