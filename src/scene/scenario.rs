use serde::{Deserialize, Serialize};

/// Route queries between the cells of a grid. It is read from a file, and no scene keeps it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct Scenario {
    /// The start's column and row, and the goal's.
    pub cells: Vec<[i32; 4]>,
    /// The published length of each shortest route, in cells.
    pub lengths: Option<Vec<f64>>,
    /// The columns and rows of the MovingAI map that it was made for. Its cells are then that map's own,
    /// whatever cell size is chosen.
    pub size: Option<[u32; 2]>,
}

impl Scenario {
    pub const MOST_QUERIES: usize = 100_000;
}
