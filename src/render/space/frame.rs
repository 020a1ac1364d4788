//! What the page asks to have drawn in 3D, and from where.

use serde::Deserialize;

use crate::geometry::{Point, Point3};
use crate::render::Colour;

/// How the rows of an uploaded layer are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum SpaceKind {
    /// Three points in space.
    Triangles,
    /// Two points in space, and the distance at which a route gets to each.
    Lines,
}

/// A camera that looks at a point. At distance 0, it looks from there.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Standpoint {
    pub target: Point3,
    pub distance: f64,
    /// In degrees from +x towards +y.
    pub heading: f64,
    /// In degrees above level.
    pub pitch: f64,
    /// CSS pixels for one unit that lies one unit ahead.
    pub focal: f64,
    /// The CSS pixel that the target is drawn at.
    pub centre: Point,
    pub y_down: bool,
}

impl Standpoint {
    /// The eye, and the unit directions to the right, up and ahead.
    pub fn axes(&self) -> [Point3; 4] {
        let [level, tilt] = [self.heading, self.pitch].map(|degrees| Point::from_angle(degrees.to_radians()));
        let (ahead, up) = ((level * tilt.x).at_height(tilt.y), (level * -tilt.y).at_height(tilt.x));
        let right = level.left() * if self.y_down { 1.0 } else { -1.0 };
        [self.target - ahead * self.distance, right.at_height(0.0), up, ahead]
    }

    /// `None` for a point behind the eye.
    pub fn pixel_of(&self, point: Point3) -> Option<Point> {
        let [eye, right, up, ahead] = self.axes();
        let (way, depth) = (point - eye, (point - eye).dot(ahead));
        (depth > 0.0).then(|| self.centre + Point::new(way.dot(right), -way.dot(up)) * (self.focal / depth))
    }

    /// The point that is drawn at a pixel and lies this far ahead.
    pub fn point_at(&self, pixel: Point, depth: f64) -> Point3 {
        let ([eye, right, up, ahead], aside) = (self.axes(), (pixel - self.centre) * self.focal.recip());
        eye + (ahead + right * aside.x - up * aside.y) * depth
    }
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SpaceFrame {
    pub standpoint: Standpoint,
    /// Of the canvas, in device pixels.
    pub size: [i32; 2],
    pub pixel_ratio: f64,
    /// Nothing of the level is drawn above this height.
    pub slice: f64,
    /// How far the floor may lie inside the geometry and still be drawn.
    pub sunk: f32,
    /// The colour of what blocks sight. If absent, only the floor is drawn.
    pub solid: Option<Colour>,
    /// The share of their opacity that lines keep where something hides them.
    pub hidden: f32,
    pub paints: Vec<SpacePaint>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct SpacePaint {
    pub layer: u32,
    pub colour: Colour,
    /// Heights are multiplied by the first number, and the second is added.
    pub rise: Option<[f64; 2]>,
    /// Triangles are drawn only between these heights, and the slice does not cut them.
    pub band: Option<[f64; 2]>,
    /// The rest are for lines, as in a [`crate::render::Paint::Stroke`].
    pub width: Option<f32>,
    pub dash: Option<f32>,
    pub until: Option<f32>,
    pub fade: Option<f32>,
}
