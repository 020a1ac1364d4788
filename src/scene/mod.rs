//! The document: a level, the markers on it, and its settings.

mod level;
mod markers;
mod repair;

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::error::refuse;

pub use level::{Barrier, Fill, Level, Link, MOST_VERTICES, Shape, Wall};
pub use markers::{Camera, Label, Lens, Markers, Place, Team};
pub use repair::Repair;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scene {
    pub name: String,
    pub level: Level,
    pub markers: Markers,
    pub settings: Settings,
}

/// What turns the level's own units into metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Settings {
    pub metres_per_unit: f64,
    /// Walking speed, in metres a second.
    pub speed: f64,
    /// How far a walker's centre stays from walls, in the level's units.
    pub radius: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { metres_per_unit: 1.0, speed: 5.0, radius: 0.0 }
    }
}

impl Settings {
    /// Walking speed, in the level's units a second.
    pub fn pace(&self) -> f64 {
        self.speed / self.metres_per_unit
    }

    pub fn validate(&self) -> Result<(), InputError> {
        for (name, value) in [("scale", self.metres_per_unit), ("speed", self.speed)] {
            if !(1e-9..=1e9).contains(&value) {
                refuse!("the {name} must lie between 1e-9 and 1e9, not {value}");
            }
        }
        if !(self.radius >= 0.0 && self.radius.is_finite()) {
            refuse!("the body radius must be 0 or more, not {}", self.radius);
        }
        Ok(())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
