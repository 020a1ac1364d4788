use serde::{Deserialize, Serialize};

use super::is_default;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;

/// A stored position. It stays valid when the level is edited and meshed again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub at: Point,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<u16>", optional))]
    pub floor: u16,
    /// On a thin wall or a pinch point, a direction into the side that is meant. Without one, the
    /// widest side is taken.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub side: Option<Point>,
}

impl From<Point> for Place {
    fn from(at: Point) -> Self {
        Self { at, ..Self::default() }
    }
}

/// The limits of a view. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Camera {
    pub place: Place,
    #[serde(default)]
    pub lens: Lens,
}

impl From<Place> for Camera {
    fn from(place: Place) -> Self {
        Self { place, lens: Lens::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Team {
    pub name: String,
    pub spawns: Vec<Place>,
}

/// A name written on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Label {
    pub text: String,
    pub place: Place,
}

/// What the user places on a level. Moving these never rebuilds a mesh.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Markers {
    pub cameras: Vec<Camera>,
    /// Where tours begin.
    #[cfg_attr(feature = "typescript", ts(optional))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Place>,
    pub teams: Vec<Team>,
    pub labels: Vec<Label>,
}
