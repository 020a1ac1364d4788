//! A scene's trails as they lie on today's level: aligned, filtered, split and located.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use super::Ground;
use crate::InputError;
use crate::geometry::{Bounds, Point};
use crate::mesh::{Spot, Surfaces, TriangleId};
use crate::scene::{Markers, Settings, TrailFilter, Trails};
use crate::walk::{Graph, Landmarks};

/// How a sample is reached from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It is not: the walker begins here, or has teleported, or was dead, unlogged or filtered out for a while.
    First,
    Walked,
    /// By a link, a drop or a jump.
    Linked,
    /// A wall is in the way.
    Blocked,
    /// One of the two is where no walker can stand.
    Astray,
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub point: Point,
    pub time: f64,
    /// Only for drawing one that is off the floor.
    pub z: f32,
    pub(super) walk: Option<TriangleId>,
    pub(super) floor: Option<TriangleId>,
    pub step: Step,
}

impl Sample {
    /// On the walk mesh.
    #[inline]
    pub fn standing(&self) -> Option<Spot> {
        Some(Spot { point: self.point, triangle: self.walk? })
    }

    /// On the sight mesh, which has all of the floor.
    #[inline]
    pub fn on_floor(&self) -> Option<Spot> {
        Some(Spot { point: self.point, triangle: self.floor? })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Origin {
    Recorded,
    Drawn,
    Simulated,
}

#[derive(Clone, Debug)]
pub struct Walker {
    /// No other has it.
    pub name: String,
    pub team: usize,
    pub origin: Origin,
    /// Never empty.
    pub samples: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: usize,
    pub team: usize,
    pub at: Sample,
}

/// What trails are laid on.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub surfaces: &'a Surfaces,
    pub ground: &'a Ground<'a>,
    pub markers: &'a Markers,
    pub settings: &'a Settings,
    /// Needed for drawn and simulated trails.
    pub routes: Option<(&'a Graph, &'a Landmarks)>,
}

#[derive(Debug, Default)]
pub struct Playtest {
    pub samples: Vec<Sample>,
    pub walkers: Vec<Walker>,
    pub events: Vec<Event>,
    /// Also those that are filtered out. Walkers of no team have one with an empty name.
    pub teams: Vec<String>,
    pub kinds: Vec<String>,
    pub teleports: usize,
    /// How often a trail is split at a death, a spawn or a gap in its log.
    pub gaps: usize,
    /// How many points the filter has left out.
    pub filtered: usize,
    /// The box round each recording, once it is aligned.
    pub extents: Vec<Bounds>,
    /// What has been assumed, or looks wrong.
    pub notes: Vec<String>,
    names: HashMap<String, usize>,
}

impl Playtest {
    pub async fn new(stage: Stage<'_>, trails: &Trails) -> Result<Self, InputError> {
        trails.validate()?;
        let mut playtest = Self::default();
        for recording in &trails.recordings {
            let added = playtest.add_recording(stage, recording, trails).await;
            added.map_err(|error| error.within(&recording.name))?;
        }
        playtest.add_drawn(stage, trails).await?;
        playtest.add_simulated(stage, trails).await?;
        for name in trails.filter.teams.iter().flatten() {
            if !playtest.teams.iter().any(|team| team.eq_ignore_ascii_case(name)) {
                playtest.notes.push(format!("the filter keeps the team \"{name}\", which has no walker"));
            }
        }
        playtest.names = HashMap::new();
        Ok(playtest)
    }

    pub fn trail(&self, walker: &Walker) -> &[Sample] {
        &self.samples[walker.samples.clone()]
    }

    pub fn trails(&self) -> Vec<&[Sample]> {
        self.walkers.iter().map(|walker| self.trail(walker)).collect()
    }

    /// The team's index, if the filter keeps it.
    pub(super) fn team(&mut self, name: &str, filter: &TrailFilter) -> Option<usize> {
        let index = index_among(&mut self.teams, name);
        let is_kept = |kept: &Vec<String>| kept.iter().any(|kept| kept.eq_ignore_ascii_case(name));
        filter.teams.as_ref().is_none_or(is_kept).then_some(index)
    }

    /// Gives a walker the samples from this one on, if there are any.
    pub(super) fn close(&mut self, name: String, team: usize, origin: Origin, first: usize) {
        if first < self.samples.len() {
            let uses = self.names.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            let name = if *uses > 1 { format!("{name} ({uses})") } else { name };
            self.walkers.push(Walker { name, team, origin, samples: first..self.samples.len() });
        }
    }
}

pub(super) fn index_among(names: &mut Vec<String>, name: &str) -> usize {
    names.iter().position(|known| known.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
        names.push(name.into());
        names.len() - 1
    })
}

impl Stage<'_> {
    /// The triangle of the sight mesh under a spot of the walk mesh.
    #[inline]
    pub(super) fn floor_under(&self, spot: Spot) -> Option<TriangleId> {
        Some(self.surfaces.sight.carry(spot, &self.surfaces.walk)?.triangle)
    }

    /// Whether a sample passes the filter. One with no height of its own has that of its floor.
    #[inline]
    pub(super) fn keeps(&self, filter: &TrailFilter, sample: &Sample, z: Option<f64>) -> bool {
        let sight = &self.surfaces.sight;
        let between = |low: Option<f64>, value: f64, high: Option<f64>| {
            low.is_none_or(|low| value >= low) && high.is_none_or(|high| value <= high)
        };
        let height = || z.or_else(|| Some(sight.height_at(sample.on_floor()?))).unwrap_or_default();
        between(filter.from, sample.time, filter.until)
            && (filter.lowest.or(filter.highest).is_none()
                || between(filter.lowest, height(), filter.highest))
            && filter.floor.is_none_or(|floor| sample.floor.is_some_and(|own| sight.floor(own) == floor))
    }
}

/// The length of a trail in plan and the time that it lasts, without its breaks.
pub fn measure(trail: &[Sample]) -> [f64; 2] {
    let steps = trail.windows(2).filter(|pair| pair[1].step != Step::First);
    steps.fold([0.0; 2], |[length, time], pair| {
        [length + pair[0].point.distance(pair[1].point), time + (pair[1].time - pair[0].time)]
    })
}
