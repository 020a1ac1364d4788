//! Guards, and the player who tries to get past them.

use serde::{Deserialize, Serialize};

use super::{Lens, Mark, Place, Settings, is_default};
use crate::InputError;
use crate::error::refuse;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct Stealth {
    pub guards: Vec<Guard>,
    /// Where the player is at time 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Place>,
    /// For how many seconds on end a guard must see the player to notice. If absent, a glimpse is enough.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<f64>,
    /// The seconds that heat maps and rules cover. If absent, it follows from the patrols.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<f64>,
}

/// With one waypoint, a camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct Guard {
    pub name: String,
    pub circuit: Circuit,
    /// In metres a second.
    pub speed: f64,
    /// In degrees a second.
    pub turn_rate: f64,
    /// In degrees.
    pub fov: f64,
    /// In the level's units. If absent, there is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<f64>,
    /// How many seconds into its round it is at time 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<f64>,
    /// With one waypoint, the degrees that it sweeps to and fro about its facing. At 360 it spins.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sweep: Option<f64>,
    pub waypoints: Vec<Waypoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Circuit {
    /// From the last waypoint on to the first.
    Loop,
    BackAndForth,
    /// Each waypoint has a time and a facing, and all changes linearly from one to the next.
    Timed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct Waypoint {
    pub place: Place,
    /// In seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wait: Option<f64>,
    /// In degrees from +x towards +y.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<f64>,
    /// In a timed patrol, the second at which the guard is here.
    #[serde(default, skip_serializing_if = "is_default")]
    pub time: Option<f64>,
}

impl From<Place> for Waypoint {
    fn from(place: Place) -> Self {
        Self { place, ..Self::default() }
    }
}

impl Guard {
    /// It strolls, and sees 12 m.
    pub fn new(name: &str, settings: &Settings) -> Self {
        Self {
            name: name.into(),
            circuit: Circuit::Loop,
            speed: 1.5,
            turn_rate: 120.0,
            fov: 70.0,
            range: Some(12.0 / settings.metres_per_unit),
            offset: None,
            sweep: None,
            waypoints: Vec::new(),
        }
    }

    /// A closed line is a loop, and an open one is walked back and forth.
    pub fn along(mark: &Mark, settings: &Settings) -> Self {
        let closed = mark.points.len() > 2 && mark.points.first() == mark.points.last();
        Self {
            circuit: if closed { Circuit::Loop } else { Circuit::BackAndForth },
            waypoints: mark.places().take(mark.points.len() - usize::from(closed)).map(Into::into).collect(),
            ..Self::new(&mark.name, settings)
        }
    }

    pub fn lens(&self, heading: f64) -> Lens {
        Lens { range: self.range, fov: Some(self.fov), heading: Some(heading) }
    }

    pub fn validate(&self) -> Result<(), InputError> {
        self.lens(0.0).validate()?;
        let waits = self.waypoints.iter().map(|waypoint| ("wait", waypoint.wait, 0.0, 1e6));
        let facings = self.waypoints.iter().map(|waypoint| ("facing", waypoint.facing, -1e9, 1e9));
        let own = [
            ("field of view", Some(self.fov), 1.0, 360.0),
            ("speed", Some(self.speed), 1e-6, 1e6),
            ("turn rate", Some(self.turn_rate), 1e-3, 1e6),
            ("start offset", self.offset, -1e6, 1e6),
            ("sweep", self.sweep, 0.0, 360.0),
        ];
        for (name, value, least, most) in own.into_iter().chain(waits).chain(facings) {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                refuse!("a {name} must lie between {least} and {most}, not {value}");
            }
        }
        Ok(())
    }
}
