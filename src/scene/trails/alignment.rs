//! From a recording's coordinates to the level's.

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, Point3};
use crate::scene::level::LARGEST_COORDINATE;
use crate::scene::{Up, is_default};

/// Points are flipped, turned about 0, 0, scaled and then moved.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Alignment {
    /// The recording's axis that points up. If absent, that of the level's file.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub up: Option<Up>,
    pub flip_x: bool,
    pub flip_y: bool,
    /// In degrees from +x towards +y.
    pub turn: f64,
    pub scale: f64,
    pub offset: Point,
    /// Added to every height.
    pub rise: f64,
    /// The floor that a recording without heights lies on.
    pub floor: u16,
}

impl Default for Alignment {
    fn default() -> Self {
        Self {
            up: None,
            flip_x: false,
            flip_y: false,
            turn: 0.0,
            scale: 1.0,
            offset: Point::default(),
            rise: 0.0,
            floor: 0,
        }
    }
}

impl Alignment {
    pub(super) fn validate(&self) -> Result<(), InputError> {
        if !(1e-9..=1e9).contains(&self.scale) {
            refuse!("the trails' scale must lie between 1e-9 and 1e9, not {}", self.scale);
        }
        if ![self.offset.x, self.offset.y, self.rise, self.turn].iter().all(|v| v.abs() <= LARGEST_COORDINATE)
        {
            refuse!("the trails' offset and turn must be numbers within ±{LARGEST_COORDINATE:e}");
        }
        Ok(())
    }

    /// For points whose z is up. The default leaves them as they are, to the bit.
    pub fn mapping(self) -> impl Fn(Point3) -> Point3 {
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        let across = Point::from_angle(self.turn.to_radians()) * self.scale;
        let [x, y] = [across * sign(self.flip_x), across.left() * sign(self.flip_y)];
        move |point| (x * point.x + y * point.y + self.offset).at_height(point.z * self.scale + self.rise)
    }

    /// The alignment that moves what now lies at each first point onto its second. Flips stay as they are.
    pub fn matched(self, [[a, to_a], [b, to_b]]: [[Point; 2]; 2]) -> Result<Self, InputError> {
        let (old, new) = (b - a, to_b - to_a);
        if old.length() == 0.0 || new.length() == 0.0 {
            refuse!("the two matched points must lie apart, both on the trails and in the level");
        }
        let across = Point::new(old.dot(new), old.cross(new)) * old.dot(old).recip();
        let away = self.offset - a;
        let turn = self.turn + libm::atan2(across.y, across.x).to_degrees();
        let matched = Self {
            turn: turn - 360.0 * (turn / 360.0).round(),
            scale: self.scale * across.length(),
            offset: to_a + across * away.x + across.left() * away.y,
            ..self
        };
        matched.validate().map(|()| matched)
    }

    /// The alignment that puts trails, which now fill one box, in the middle of another.
    pub fn fitted(self, trails: Bounds, level: Bounds) -> Option<Self> {
        let scale = 0.95 * (level.size().x / trails.size().x).min(level.size().y / trails.size().y);
        let (from, to, along) = (trails.centre(), level.centre(), Point::new(trails.diagonal(), 0.0));
        self.matched([[from, to], [from + along, to + along * scale]]).ok()
    }
}
