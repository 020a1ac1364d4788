//! Where players went: recorded, drawn and simulated trails, and how they are laid on the level.

mod alignment;
mod log;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Place, is_default};
use crate::InputError;
use crate::error::refuse;
pub use alignment::Alignment;
pub use log::{Log, LoggedEvent, LoggedWalker};

pub const MOST_TRAIL_POINTS: usize = 5_000_000;
/// Keeps a scene file that holds them under the limit for a file.
const MOST_PACKED_BYTES: usize = 100 << 20;
/// A link holds recordings only up to this size.
const LINKED_BYTES: usize = 32 << 10;
const MOST_DRAWN_POINTS: usize = 2000;
const MOST_SIMULATED: u32 = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Trails {
    pub recordings: Vec<Recording>,
    /// The points of each drawn trail. Its walker takes the shortest route from each to the next.
    pub drawn: Vec<Vec<Place>>,
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub simulation: Option<Simulation>,
    pub filter: TrailFilter,
    /// The two points that roadmaps plan between.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub ends: Option<[Place; 2]>,
}

/// Walkers who go from marker to marker. They are made afresh for the level as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Simulation {
    pub walkers: u32,
    pub seed: u32,
}

/// What is left out breaks a trail in two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct TrailFilter {
    /// The teams to keep. All, if absent.
    #[serde(skip_serializing_if = "is_default")]
    pub teams: Option<Vec<String>>,
    /// In seconds from a recording's first row.
    #[serde(skip_serializing_if = "is_default")]
    pub from: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub until: Option<f64>,
    /// Heights, in the level's units.
    #[serde(skip_serializing_if = "is_default")]
    pub lowest: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub highest: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub floor: Option<u16>,
    /// A faster step is a teleport. In metres a second. If absent, it is far above the recording's usual speed.
    #[serde(skip_serializing_if = "is_default")]
    pub teleport_speed: Option<f64>,
    /// Whether every walker's clock starts at its own first point.
    #[serde(skip_serializing_if = "is_default")]
    pub together: Option<bool>,
}

/// What a column of a trail file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum TrailColumn {
    Id,
    /// Tells one walker's matches or sessions apart.
    Match,
    /// Tells one walker's rounds or runs apart.
    Round,
    Time,
    Frame,
    X,
    Y,
    Z,
    Team,
    Event,
}

/// For each role, a column's name or its number from 1. An empty text says that there is none.
pub type TrailColumns = BTreeMap<TrailColumn, String>;

/// One file of trails, in its own coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Recording {
    pub name: String,
    /// No player walked it.
    #[serde(default)]
    pub simulated: bool,
    #[serde(default)]
    pub alignment: Alignment,
    /// The seconds in one unit of its time or frame column. Absent if it has neither.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub tick: Option<f64>,
    /// Neither the file nor the user has given its frame rate.
    #[serde(default)]
    pub tick_is_guess: bool,
    /// The unit of length that its header names.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub metres_per_unit: Option<f64>,
    #[serde(default)]
    pub report: TrailReport,
    /// The packed walkers, points and events.
    pub data: String,
}

/// How a trail file was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct TrailReport {
    pub columns: Vec<String>,
    pub chosen: TrailColumns,
    pub rows: usize,
    /// How many more rows could not be read.
    pub unread: usize,
    /// The first of those, each with its line and the reason.
    pub bad_rows: Vec<String>,
    pub notes: Vec<String>,
}

impl Recording {
    /// Whether it has a file's name, with or without a number that sets it apart.
    pub fn is_named_after(&self, file: &str) -> bool {
        self.name.strip_prefix(file).is_some_and(|rest| rest.is_empty() || rest.starts_with(" ("))
    }

    /// Whether it is the same log as an older one, or that log with more rows.
    pub fn continues(&self, old: &Self) -> bool {
        let grown = || Some(Log::unpack(&self.data).ok()?.begins_with(&Log::unpack(&old.data).ok()?));
        // Damaged points are mended by adding their file again.
        self.data == old.data || grown().unwrap_or(true)
    }

    /// Takes over all that the user has set on an older reading of its file.
    pub fn in_place_of(mut self, old: &Self) -> Self {
        let same = |role| self.report.chosen.get(role) == old.report.chosen.get(role);
        if !old.tick_is_guess && [TrailColumn::Time, TrailColumn::Frame].iter().all(same) {
            (self.tick, self.tick_is_guess) = (old.tick, false);
        }
        Self { name: old.name.clone(), alignment: old.alignment, simulated: old.simulated, ..self }
    }

    /// Takes a name that none of the others has.
    pub fn beside(mut self, others: &[Self]) -> Self {
        let (file, mut number) = (self.name.clone(), 1);
        while others.iter().any(|other| other.name == self.name) {
            number += 1;
            self.name = format!("{file} ({number})");
        }
        let note = || format!("it is not the same log as {file}, so both are kept");
        self.report.notes.extend((number > 1).then(note));
        self
    }
}

impl Trails {
    pub fn is_empty(&self) -> bool {
        self.recordings.is_empty() && self.drawn.is_empty() && self.simulation.is_none()
    }

    /// It takes the place of an older reading of its file, or else joins the others.
    pub fn add(&mut self, recording: Recording) {
        let is_older = |old: &&Recording| old.is_named_after(&recording.name) && recording.continues(old);
        self.put(match self.recordings.iter().find(is_older) {
            Some(old) => recording.in_place_of(old),
            None => recording.beside(&self.recordings),
        });
    }

    /// Stores one whose name is settled.
    pub fn put(&mut self, recording: Recording) {
        match self.recordings.iter_mut().find(|old| old.name == recording.name) {
            Some(old) => *old = recording,
            None => self.recordings.push(recording),
        }
    }

    /// Drops the recordings if no link could hold them, and says whether it did.
    pub(super) fn shed_for_link(&mut self) -> bool {
        let heavy = self.packed_bytes() > LINKED_BYTES;
        self.recordings.retain(|_| !heavy);
        heavy
    }

    fn packed_bytes(&self) -> usize {
        self.recordings.iter().map(|recording| recording.data.len()).sum()
    }

    pub fn validate(&self) -> Result<(), InputError> {
        if self.packed_bytes() > MOST_PACKED_BYTES {
            refuse!("the trails take over {} MB when packed. Remove a recording", MOST_PACKED_BYTES >> 20);
        }
        if self.drawn.iter().map(Vec::len).sum::<usize>() > MOST_DRAWN_POINTS {
            refuse!("drawn trails may have {MOST_DRAWN_POINTS} points in all");
        }
        if let Some(Simulation { walkers, .. }) = self.simulation
            && !(1..=MOST_SIMULATED).contains(&walkers)
        {
            refuse!("from 1 to {MOST_SIMULATED} walkers can be simulated, not {walkers}");
        }
        for Recording { name, alignment, tick, .. } in &self.recordings {
            alignment.validate().map_err(|error| error.within(name))?;
            if tick.is_some_and(|tick| !(1e-12..=1e6).contains(&tick)) {
                refuse!("{name}: a frame must last between 1e-12 and 1e6 seconds");
            }
        }
        let TrailFilter { from, until, lowest, highest, teleport_speed, .. } = self.filter;
        for (what, low, high) in [("time", from, until), ("height", lowest, highest)] {
            let [low, high] = [low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)];
            if low.is_nan() || high.is_nan() || low > high {
                refuse!("the {what} filter ends before it begins");
            }
        }
        if let Some(speed) = teleport_speed.filter(|speed| speed.is_nan() || *speed <= 0.0) {
            refuse!("the speed of a teleport must be above 0, not {speed}");
        }
        Ok(())
    }
}
