use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A point or a direction in the plan, in the level's own units. Serialised as `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
#[cfg_attr(
    feature = "bindings",
    derive(ts_rs::TS, schemars::JsonSchema),
    ts(type = "[number, number]"),
    schemars(with = "[f64; 2]")
)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The unit direction at `radians` from +x towards +y. The same bits on every platform.
    pub fn from_angle(radians: f64) -> Self {
        let (y, x) = libm::sincos(radians);
        Self { x, y }
    }

    /// The turn from this direction to `other`, in radians from -π to π.
    pub fn angle_to(self, other: Self) -> f64 {
        libm::atan2(self.cross(other), self.dot(other))
    }

    /// This direction in degrees from +x towards +y.
    pub fn heading(self) -> f64 {
        libm::atan2(self.y, self.x).to_degrees()
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// This direction at length 1. The zero vector stays zero.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * length.recip() } else { self }
    }

    /// This direction, turned a quarter to the left.
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The point `share` of the way to `other`. Exact at 0.
    #[inline]
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The nearest point of the segment from `a` to `b`. An end is returned to the bit.
    #[inline]
    pub fn nearest_on(self, a: Self, b: Self) -> Self {
        let (along, span) = ((self - a).dot(b - a), (b - a).dot(b - a));
        if along <= 0.0 {
            a
        } else if along >= span {
            b
        } else {
            a.towards(b, along / span)
        }
    }

    /// A hashable identity, equal exactly when the points are. Adding zero turns -0 into 0.
    pub fn key(self) -> [u64; 2] {
        [(self.x + 0.0).to_bits(), (self.y + 0.0).to_bits()]
    }

    /// One coordinate, as a point displays it.
    pub fn short(value: f64) -> String {
        let rounded: f64 = format!("{value:.9e}").parse().unwrap_or(value);
        if rounded.abs() < 1e15 { rounded.to_string() } else { format!("{rounded:e}") }
    }

    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl From<geo::Coord> for Point {
    fn from(coord: geo::Coord) -> Self {
        Self::new(coord.x, coord.y)
    }
}

impl From<Point> for geo::Coord {
    fn from(point: Point) -> Self {
        Self { x: point.x, y: point.y }
    }
}

/// Ten significant digits: enough to find the place, without the noise of a computed point.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", Self::short(self.x), Self::short(self.y))
    }
}
