//! What a designer asks of a level after every edit: named fields and regions, and rules.
//!
//! They refer to teams, marks and each other by name. Figures are in metres, seconds and shares.

use serde::{Deserialize, Serialize};

use super::{Level, Markers, Place, Settings, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Questions {
    pub rules: Vec<Rule>,
    pub formulas: Vec<Formula>,
    /// The points that the ruler runs through.
    pub ruler: Vec<Place>,
    /// The distance between surface samples, in the level's units. If absent, there are about 20,000.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub spacing: Option<f64>,
}

/// A named field, which has a value at each sample, or a named region, which is a set of samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Formula {
    pub name: String,
    pub recipe: Recipe,
}

/// `from` names a team, an area, a group of points, a label or a region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Recipe {
    /// The seconds that it takes to walk to each spot.
    Arrival {
        from: String,
    },
    /// The seconds that it takes to get a line of sight to each spot.
    FirstSeen {
        from: String,
    },
    /// The share of the source that sees each spot.
    Visibility {
        from: String,
    },
    /// The share of the walkable floor that sees each spot. With `from`, only the floor that can have
    /// been reached from there by the timeline's moment counts.
    Exposure {
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        from: Option<String>,
    },
    Isovist {
        measure: Measure,
    },
    /// The region in which a field has a value in a range.
    Range {
        of: String,
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        above: Option<f64>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        up_to: Option<f64>,
        /// The range ends at the timeline's moment.
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
        until_now: bool,
    },
    /// Of two regions or areas.
    Combine {
        operation: Operation,
        of: String,
        other: String,
    },
}

/// A figure of the view from a spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Measure {
    /// Also called openness.
    Area,
    Perimeter,
    LongestLine,
    /// 4π × area / perimeter², which is 1 for a disc.
    Compactness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Operation {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

/// Something that must hold of the level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Rule {
    /// No point of one sees any point of the other.
    NoSightline { from: String, to: String },
    /// The shortest walk from one to the other takes this many seconds.
    Time {
        from: String,
        to: String,
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        least: Option<f64>,
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        most: Option<f64>,
    },
    /// One gets there at least this many seconds before the other.
    Lead { from: String, other: String, to: String, seconds: f64 },
    /// Some meeting point of the teams lies in an area or a region.
    Meeting { within: String },
    /// The cameras see at least this share of the floor.
    Coverage { share: f64 },
    /// Each team, and the start, can walk to all of the walkable floor.
    Reachable {},
    /// A route that no guard notices exists, or none does.
    UnseenRoute {
        exists: bool,
        /// If absent, the player's entry.
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        from: Option<String>,
        /// If absent, the player's goal.
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "bindings", ts(optional))]
        to: Option<String>,
    },
    /// No part of it goes unseen by the guards for longer than this.
    Watched { within: String, seconds: f64 },
}

/// An earlier state of a scene, to compare with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Revision {
    pub name: String,
    pub level: Level,
    pub markers: Markers,
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Rule>>", optional))]
    pub rules: Vec<Rule>,
}
