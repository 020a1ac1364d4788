//! What every tour is made of.

use serde::{Deserialize, Serialize};

use crate::geometry::ranked;
use crate::mesh::Spot;
use crate::sight::{Coverage, Lens};

/// How a tour is chosen. The thesis' five say which unvisited target to walk to next; their ties go to
/// the nearer one, then to the lower id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Strategy {
    Nearest,
    Farthest,
    /// The nearest that cannot be seen from here, or else the nearest.
    NearestNonVisible,
    /// The one whose own view adds the most floor.
    MaxUnion,
    /// The one whose own view adds the most floor for the distance to it.
    MaxUnionDistance,
    /// The walker does not know the map, and heads for the nearest edge of what it has seen.
    Frontier,
    /// The best whole tour that a search finds.
    #[default]
    Optimised,
}

impl Strategy {
    pub const THESIS: [Self; 5] =
        [Self::Nearest, Self::Farthest, Self::NearestNonVisible, Self::MaxUnion, Self::MaxUnionDistance];
    pub const ALL: [Self; 7] = {
        let [a, b, c, d, e] = Self::THESIS;
        [a, b, c, d, e, Self::Frontier, Self::Optimised]
    };

    /// As in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nearest => "nearest",
            Self::Farthest => "farthest",
            Self::NearestNonVisible => "nearest-non-visible",
            Self::MaxUnion => "max-union",
            Self::MaxUnionDistance => "max-union-distance",
            Self::Frontier => "frontier",
            Self::Optimised => "optimised",
        }
    }
}

/// What a walker sets out to see, and with what.
#[derive(Clone, Debug)]
pub struct Goal {
    /// The wanted floor.
    pub floor: Coverage,
    /// The tour ends once this share of it is seen.
    pub share: f64,
    /// Its heading is ignored: the walker faces the way it walks, and turns right round at its stops.
    pub lens: Lens,
}

impl From<Coverage> for Goal {
    fn from(floor: Coverage) -> Self {
        Self { floor, share: 1.0, lens: Lens::default() }
    }
}

impl Goal {
    /// The view of a walker who faces one way, or else turns right round.
    pub fn facing(&self, heading: Option<f64>) -> Lens {
        Lens { range: self.lens.range, fov: heading.and(self.lens.fov), heading }
    }

    /// The way that a walker faces on a leg, if that limits its view.
    pub(super) fn heading(&self, from: Spot, to: Spot) -> Option<f64> {
        self.lens.fov.filter(|&fov| fov < 360.0).map(|_| (to.point - from.point).heading())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    /// On the walk mesh.
    pub spot: Spot,
    /// Walked so far.
    pub distance: f64,
    /// Of the wanted floor, seen by then by this walker and any others.
    pub share: f64,
    pub by_link: bool,
    /// In degrees. `None` where the walker sees all round.
    pub heading: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Tour {
    /// The first is the start.
    pub viewpoints: Vec<Viewpoint>,
}

impl Tour {
    pub fn last(&self) -> &Viewpoint {
        &self.viewpoints[self.viewpoints.len() - 1]
    }
}

/// The distance and the share seen at each viewpoint of walkers who set out together, in order.
pub fn team_curve(tours: &[Tour]) -> Vec<[f64; 2]> {
    let points: Vec<&Viewpoint> = tours.iter().flat_map(|tour| &tour.viewpoints).collect();
    let order = ranked(&points.iter().map(|point| point.distance).collect::<Vec<_>>());
    order.into_iter().map(|index| [points[index].distance, points[index].share]).collect()
}

/// How far along a curve a share is first seen. Only a share of 1 must be met to the last bit.
pub fn distance_to(curve: &[[f64; 2]], share: f64) -> Option<f64> {
    let share = if share < 1.0 { share - 1e-12 } else { share };
    curve.get(curve.partition_point(|point| point[1] < share)).map(|point| point[0])
}
