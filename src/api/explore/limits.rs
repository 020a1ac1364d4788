//! What cameras and walkers are asked to see, and what they leave.

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::api::Rows;
use crate::error::refuse;
use crate::explore::{Goal, require_reach};
use crate::geometry::{Point, convex};
use crate::mesh::{Spot, Surfaces};
use crate::scene::{Fill, Lens, Level, Shape};
use crate::sight::Coverage;

const MOST_EFFORT: f64 = 100.0;

/// A polygon of floor. A scene's area marks have this form.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Area {
    pub points: Vec<Point>,
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<u16>", optional))]
    pub floor: u16,
    /// On a navmesh, a height near the floor that is meant.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub z: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct Limits {
    /// How far a camera or a walker sees.
    pub range: Option<f64>,
    /// The field of view, in degrees.
    pub fov: Option<f64>,
    /// The share of the floor to see. 1 if absent.
    pub coverage: Option<f64>,
    /// If there are any, only the floor in these is to be seen, and every share is of that.
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Area>>", optional))]
    pub areas: Vec<Area>,
    /// Scales the work that a search may do, from 0 for its first answer to 100. 1 if absent.
    pub effort: Option<f64>,
    /// Another seed gives another search.
    pub seed: Option<u32>,
}

impl Limits {
    pub(super) fn goal(&self, surfaces: &Surfaces) -> Result<Goal, InputError> {
        let (lens, share) =
            (Lens { range: self.range, fov: self.fov, heading: None }, self.coverage.unwrap_or(1.0));
        require_reach(&surfaces.sight, &lens)?;
        if !(share > 0.0 && share <= 1.0) {
            refuse!("coverage is a share above 0 and at most 1, such as 0.95, not {share}");
        }
        if !(0.0..=MOST_EFFORT).contains(&self.effort()) {
            refuse!("the effort must lie between 0 and {MOST_EFFORT}, not {}", self.effort());
        }
        if self.areas.is_empty() {
            return Ok(Goal { floor: Coverage::new(&surfaces.sight), share, lens });
        }
        if surfaces.sight.is_layered() {
            refuse!("in a 3D level, only optimised cameras and tours can be limited to areas");
        }
        let shape = |(number, area): (usize, &Area)| Shape {
            name: format!("area {number}"),
            fill: Fill::NonZero,
            floor: area.floor,
            rings: vec![area.points.clone()],
            ..Shape::default()
        };
        if let Some(index) = self.areas.iter().position(|area| area.points.len() < 3) {
            refuse!("area {} needs at least three points", index + 1);
        }
        let areas = Level { shapes: (1..).zip(&self.areas).map(shape).collect(), ..Level::default() };
        let areas = Surfaces::new(&areas).map_err(|error| error.within("the chosen areas"))?;
        let floor = Coverage::within(&surfaces.sight, &areas.sight);
        if floor.wanted_area() <= 0.0 {
            refuse!("the chosen areas hold no floor");
        }
        Ok(Goal { floor, share, lens })
    }

    /// The same for all the floor, which is how sampled sight has its limits checked.
    pub(super) fn goal_everywhere(&self, surfaces: &Surfaces) -> Result<Goal, InputError> {
        Self { areas: Vec::new(), ..self.clone() }.goal(surfaces)
    }

    pub(super) fn effort(&self) -> f64 {
        self.effort.unwrap_or(1.0)
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or_default().into()
    }
}

/// The floor that an answer does not see, as triangles.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Leftovers {
    /// Out of sight of every place where a camera may stand, or that the walker can reach.
    pub hidden: Rows<6>,
    /// In sight of some such place.
    pub unseen: Rows<6>,
}

impl Leftovers {
    /// Splits what is unseen by whether any of the eyes sees it. Also returns the hidden share.
    pub(super) fn of(mut rest: Coverage, eyes: &[Spot], lens: &Lens) -> (Self, f64) {
        let triangles =
            |coverage: &Coverage| coverage.pieces().iter().flat_map(|piece| convex::fan(&piece.1)).collect();
        let unseen = triangles(&rest.in_sight_of(eyes, lens));
        eyes.iter().for_each(|&eye| _ = rest.add(eye, lens));
        (Self { hidden: triangles(&rest), unseen }, 1.0 - rest.share())
    }
}

/// Says why a share was not reached, if it was not. `out_of_sight` ends the sentence "… of the floor is",
/// and `short` explains the rest.
pub(super) fn missing(asked: f64, seen: f64, hidden: f64, out_of_sight: &str, short: &str) -> Option<String> {
    let percent =
        |share: f64| if share < 1e-4 { "Under 0.01%".into() } else { format!("{:.2}%", 100.0 * share) };
    let left = 1.0 - hidden - seen;
    let reasons = [
        (hidden > 0.0).then(|| format!("{} of the floor is {out_of_sight}.", percent(hidden))),
        (hidden == 0.0 || left > 1e-9)
            .then(|| format!("{} of the floor is left unseen: {short}.", percent(left))),
    ];
    (seen < asked).then(|| reasons.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
