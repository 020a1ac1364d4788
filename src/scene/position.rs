use std::fmt;

use serde::{Serialize, Serializer};

use super::{Place, Up};
use crate::geometry::Point;

/// A point in an answer: `[x, y]`, or in a level with heights `[x, y, z]`. In JavaScript z is up.
/// Elsewhere it is written in the axes of the level's file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(type = "[number, number] | [number, number, number]"))]
pub struct Position {
    pub point: Point,
    pub z: Option<f64>,
    pub up: Up,
}

impl Position {
    /// In the axes of the level's file.
    pub fn coordinates(self) -> Vec<f64> {
        match self.z {
            Some(z) => <[f64; 3]>::from(self.up.swap(self.point.at_height(z))).into(),
            None => vec![self.point.x, self.point.y],
        }
    }

    /// Its coordinates in an answer.
    pub fn as_written(self) -> Vec<f64> {
        Self { up: if cfg!(target_arch = "wasm32") { Up::Z } else { self.up }, ..self }.coordinates()
    }

    pub fn distance(self, other: Self) -> f64 {
        let [own, other] = [self, other].map(|end| end.point.at_height(end.z.unwrap_or_default()));
        own.distance(other)
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        Self { point, ..Self::default() }
    }
}

impl From<Position> for Place {
    fn from(Position { point, z, .. }: Position) -> Self {
        Self { z, ..point.into() }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_written().serialize(serializer)
    }
}

/// As a [`Point`] is.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({})", self.coordinates().into_iter().map(Point::short).collect::<Vec<_>>().join(", "))
    }
}
