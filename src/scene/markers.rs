use serde::{Deserialize, Serialize};

use super::{Stealth, is_default};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Point, Point3};

/// A stored position. It stays valid when the level is edited and meshed again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Place {
    pub at: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<u16>", optional))]
    pub floor: u16,
    /// On a thin wall or a pinch point, a direction into the side that is meant. Without one, the
    /// widest side is taken.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub side: Option<Point>,
    /// A height near the surface that is meant. It outranks `floor`, whose numbers change when a 3D
    /// level is baked again.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub z: Option<f64>,
}

impl From<Point3> for Place {
    fn from(point: Point3) -> Self {
        Self { at: point.plan(), z: Some(point.z), ..Self::default() }
    }
}

impl From<Point> for Place {
    fn from(at: Point) -> Self {
        Self { at, ..Self::default() }
    }
}

/// The limits of a view. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct Lens {
    /// In the level's units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<f64>,
    /// The field of view, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fov: Option<f64>,
    /// The middle of the field of view, in degrees from +x towards +y. 0 if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<f64>,
}

impl Lens {
    /// The narrowest field of view, in degrees.
    pub const NARROWEST: f64 = 0.01;

    pub fn validate(&self) -> Result<(), InputError> {
        if let Some(range) = self.range.filter(|range| !(*range > 0.0 && range.is_finite())) {
            refuse!("a range must be a number above 0, not {range}");
        }
        if let Some(fov) = self.fov.filter(|fov| !(Self::NARROWEST..=360.0).contains(fov)) {
            refuse!("a field of view must lie between {} and 360 degrees, not {fov}", Self::NARROWEST);
        }
        if let Some(heading) = self.heading.filter(|heading| !heading.is_finite()) {
            refuse!("a heading must be a number of degrees, not {heading}");
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Camera {
    pub place: Place,
    #[serde(default)]
    pub lens: Lens,
    /// Kept where it is when cameras are optimised.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub pinned: bool,
}

impl From<Place> for Camera {
    fn from(place: Place) -> Self {
        Self { place, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Team {
    pub name: String,
    pub spawns: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum MarkKind {
    /// A name written at a point.
    Label,
    /// Points that belong together, such as pickups.
    Group,
    /// A polygon.
    Area,
    /// A line that a guard walks.
    Patrol,
}

/// Something named on the map. It stops nobody.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Mark {
    pub name: String,
    pub kind: MarkKind,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<u16>", optional))]
    pub floor: u16,
    /// As in a [`Place`]. Where floors are stacked, the mark lies on the one nearest to this height.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub z: Option<f64>,
    pub points: Vec<Point>,
}

/// What the user places on a level. Moving these never rebuilds a mesh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Markers {
    pub cameras: Vec<Camera>,
    /// Where tours begin.
    #[cfg_attr(feature = "bindings", ts(optional))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Place>,
    pub teams: Vec<Team>,
    pub marks: Vec<Mark>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Stealth>", optional))]
    pub stealth: Stealth,
}

impl Mark {
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.points.iter().map(|&at| Place { at, floor: self.floor, side: None, z: self.z })
    }
}
