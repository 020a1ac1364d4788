use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Revision;
use crate::geometry::Bounds;

/// How the page shows a shared scene. No answer of the library depends on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema), ts(optional_fields))]
pub struct Viewing {
    /// The page's tool, such as `tour`, `cameras` or `flood`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// The part of the level that is in sight. If absent, all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Bounds>,
    /// Where the timeline is paused, in seconds. If absent, it plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// The playback speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
    /// In a level with heights, nothing above this one is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slice: Option<f64>,
    /// Whether such a level is shown in 3D.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orbit: Option<bool>,
    /// The id of the selected marker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<String>,
    /// Those of the tool's options that are not at their defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<BTreeMap<String, ToolOption>>,
    /// What the scene is being compared with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Revision>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum ToolOption {
    Switch(bool),
    Number(f64),
    Word(String),
}
