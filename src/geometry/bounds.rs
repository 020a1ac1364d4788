use rstar::primitives::{GeomWithData, Rectangle};
use serde::{Deserialize, Serialize};

use super::Point;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    /// The smallest box round the points. With none, it is inside out and holds nothing.
    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let far = Point::new(f64::INFINITY, f64::INFINITY);
        Self { min: far, max: -far }.including(points)
    }

    pub fn including(self, points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(self, |bounds, p| Self {
            min: Point::new(bounds.min.x.min(p.x), bounds.min.y.min(p.y)),
            max: Point::new(bounds.max.x.max(p.x), bounds.max.y.max(p.y)),
        })
    }

    pub fn size(&self) -> Point {
        self.max - self.min
    }

    pub fn centre(&self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn diagonal(&self) -> f64 {
        self.size().length()
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    /// This box as an entry of an R-tree.
    pub fn entry(&self, index: usize) -> GeomWithData<Rectangle<[f64; 2]>, usize> {
        GeomWithData::new(Rectangle::from_corners(self.min.into(), self.max.into()), index)
    }

    pub fn grown(&self, margin: f64) -> Self {
        let margin = Point::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The distance below which two things in this box count as touching: 1e-9 of the diagonal,
    /// or a few steps of `f64` where the box lies so far from the origin that those are longer.
    pub fn tolerance(&self) -> f64 {
        let farthest = self.min.length().max(self.max.length());
        (1e-9 * self.diagonal()).max(4.0 * f64::EPSILON * farthest)
    }
}
