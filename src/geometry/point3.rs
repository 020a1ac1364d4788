use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::Point;

/// A point of the plan with its height, or a direction in space. Serialised as `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
#[cfg_attr(
    feature = "bindings",
    derive(ts_rs::TS, schemars::JsonSchema),
    ts(type = "[number, number, number]"),
    schemars(with = "[f64; 3]")
)]
pub struct Point3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Point {
    #[inline]
    pub fn at_height(self, z: f64) -> Point3 {
        Point3::new(self.x, self.y, z)
    }

    /// The height here of the plane through a triangle that has area in plan. Exact if it is level.
    #[inline]
    pub fn height_on(self, [a, b, c]: [Point3; 3]) -> f64 {
        let normal = Point3::normal([a, b, c]);
        let rise = normal.plan().dot(a.plan() - self) / normal.z;
        a.z + if rise.is_finite() { rise } else { 0.0 }
    }
}

impl Point3 {
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    #[inline]
    pub fn plan(self) -> Point {
        Point::new(self.x, self.y)
    }

    #[inline]
    pub fn raised(self, by: f64) -> Self {
        Self { z: self.z + by, ..self }
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(self, Self { x, y, z }: Self) -> Self {
        Self::new(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The point `share` of the way to `other`. Exact at 0.
    #[inline]
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// Square to a triangle, on the side from which it is anticlockwise, and twice its area long.
    #[inline]
    pub fn normal([a, b, c]: [Self; 3]) -> Self {
        (b - a).cross(c - a)
    }

    /// The lowest and the highest corner of the box round some points.
    pub fn extremes(points: impl IntoIterator<Item = Self>) -> [Self; 2] {
        let far = Self::new(f64::INFINITY, f64::INFINITY, f64::INFINITY);
        points.into_iter().fold([far, far * -1.0], |[low, high], p| {
            [
                Self::new(low.x.min(p.x), low.y.min(p.y), low.z.min(p.z)),
                Self::new(high.x.max(p.x), high.y.max(p.y), high.z.max(p.z)),
            ]
        })
    }
}

impl Add for Point3 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Point3 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f64> for Point3 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl From<[f64; 3]> for Point3 {
    #[inline]
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Point3> for [f64; 3] {
    #[inline]
    fn from(point: Point3) -> Self {
        [point.x, point.y, point.z]
    }
}

/// Triangles in space, which may touch, cross and face either way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soup {
    pub vertices: Vec<Point3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Point3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize])
    }

    pub fn faces(&self) -> impl ExactSizeIterator<Item = [Point3; 3]> + Clone {
        (0..self.triangles.len()).map(|triangle| self.corners(triangle))
    }

    /// Adds a convex polygon.
    pub fn add(&mut self, polygon: &[Point3]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(polygon);
        self.triangles.extend((2..polygon.len() as u32).map(|i| [first, first + i - 1, first + i]));
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    }
}
