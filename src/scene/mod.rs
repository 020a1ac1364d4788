//! The document: a level, the markers on it, and its settings.

pub mod file;
mod level;
pub mod link;
mod markers;
mod position;
mod questions;
mod repair;
mod scenario;
mod sketch;
mod source;
mod stealth;
mod terrain;
mod trails;
mod viewing;

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;

pub use level::{Barrier, Fill, Level, Link, LinkKind, MOST_VERTICES, Shape, Wall};
pub use markers::{Camera, Lens, Mark, MarkKind, Markers, Place, Team};
pub use position::Position;
pub use questions::{Formula, Measure, Operation, Questions, Recipe, Revision, Rule};
pub use repair::Repair;
pub use scenario::Scenario;
pub use sketch::{Figure, Form, Hit, Part, Sketch};
pub use source::{Body, Choices, Role, Source};
pub use stealth::{Circuit, Guard, Stealth, Waypoint};
pub use terrain::{Gap, Geometry, MOST_NAVMESH_TRIANGLES, MOST_TRIANGLES, Terrain, Up};
pub use trails::{
    Alignment, Log, LoggedEvent, LoggedWalker, MOST_TRAIL_POINTS, Recording, Simulation, TrailColumn,
    TrailColumns, TrailFilter, TrailReport, Trails,
};
pub use viewing::{ToolOption, Viewing};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Scene {
    pub name: String,
    pub level: Level,
    pub markers: Markers,
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Questions>", optional))]
    pub questions: Questions,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub source: Option<Source>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub picture: Option<Picture>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub view: Option<Viewing>,
    #[cfg_attr(not(page_only), serde(default, skip_serializing_if = "is_default"))]
    #[cfg_attr(page_only, serde(skip))]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Trails>", optional))]
    pub trails: Option<Trails>,
}

impl Scene {
    /// Checks all that is stored. A scene may be valid and still have no floor, as while it is drawn.
    pub fn validate(&self) -> Result<(), InputError> {
        self.settings.validate()?;
        self.level.validate()?;
        self.level
            .terrain
            .iter()
            .try_for_each(|terrain| terrain.check_scale(self.settings.metres_per_unit))?;
        self.markers.cameras.iter().try_for_each(|camera| camera.lens.validate())?;
        self.trails.iter().filter(|_| !cfg!(page_only)).try_for_each(Trails::validate)?;
        // Any other address would have the page fetch it, and so tell its host that the level was opened.
        let embedded = |picture: &Picture| {
            Picture::TYPES.iter().any(|kind| picture.data.starts_with(&format!("data:image/{kind};base64,")))
        };
        if !self.picture.iter().all(embedded) {
            refuse!("its picture must be a PNG, JPEG, WebP or GIF image held in the scene itself");
        }
        Ok(())
    }
}

/// A picture behind the level, to trace over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Picture {
    /// Where its top left, top right and bottom left corners lie.
    pub corners: [Point; 3],
    /// A `data:` URL.
    pub data: String,
}

impl Picture {
    pub const TYPES: [&str; 4] = ["png", "jpeg", "webp", "gif"];
}

/// What turns the level's own units into metres and seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Settings {
    pub metres_per_unit: f64,
    /// Neither the file nor the user has said how long a unit is.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub scale_is_guess: bool,
    /// Walking speed, in metres a second.
    pub speed: f64,
    /// How far a walker's centre stays from walls, in the level's units.
    pub radius: f64,
    /// Whether y grows downwards on the screen, as in pictures and tile maps. No answer depends on it.
    pub y_down: bool,
    /// On a level with heights, how far a watcher's eye is above the floor, in metres. Standing, if absent.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub eye_height: Option<f64>,
    /// The same for the point of a player that must be seen.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub target_height: Option<f64>,
    /// How many rays the share of an area rests on. 256 if absent.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub rays: Option<u32>,
    /// Whether that share is taken to be none or all once the first few rays agree.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub adaptive: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            metres_per_unit: 1.0,
            scale_is_guess: false,
            speed: 5.0,
            radius: 0.0,
            y_down: false,
            eye_height: None,
            target_height: None,
            rays: None,
            adaptive: false,
        }
    }
}

impl Settings {
    /// Eye heights, in metres.
    pub const STANDING: f64 = 1.6;
    pub const CROUCHING: f64 = 1.0;

    pub fn ray_count(&self) -> usize {
        self.rays.unwrap_or(256) as usize
    }

    /// The heights of the eye and of the target, in metres.
    pub fn sight_heights(&self) -> [f64; 2] {
        [self.eye_height, self.target_height].map(|height| height.unwrap_or(Self::STANDING))
    }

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
        if !(16..=16_384).contains(&self.ray_count()) {
            refuse!("the rays for each sample must number from 16 to 16384, not {}", self.ray_count());
        }
        if let Some(height) = self.sight_heights().iter().find(|height| !(0.01..=100.0).contains(*height)) {
            refuse!("an eye or target height must lie between 0.01 and 100 metres, not {height}");
        }
        Ok(())
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
