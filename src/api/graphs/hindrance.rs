//! Why a query has no route.

use serde::Serialize;

use super::built::{Built, Pair, Searcher};
use crate::mesh::{Spot, Surfaces};
use crate::scene::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Hindrance {
    /// An end is on a blocked cell.
    Blocked,
    /// The level has no route either.
    Apart,
    /// The level has one, through a passage that the grid loses.
    Coarse,
    /// The agent does not fit at an end, or through a gap.
    Narrow,
}

impl Hindrance {
    /// `places` are the query's ends, if it is between points. The searcher is only scratch space.
    pub(super) fn of(
        surfaces: &Surfaces,
        built: &Built,
        searcher: &mut Searcher,
        pair: Pair,
        places: Option<[Place; 2]>,
        agent: u8,
    ) -> Self {
        let raster = &*built.raster;
        let spot = |end: usize| {
            pair[end].map_or_else(|| raster.mesh().locate(places?[end]), |cell| raster.spot(cell))
        };
        let [Some(from), Some(to)] = [0, 1].map(spot) else { return Self::Blocked };
        // Only a link can be one-way.
        let mut has_thin_route = |(from, to)| {
            raster.grid.region(from) == raster.grid.region(to)
                && (surfaces.links.is_empty() || searcher.find(built, pair, 1).0.is_some())
        };
        if !leads(surfaces, from, to) {
            Self::Apart
        } else if agent > 1 && pair[0].zip(pair[1]).is_some_and(&mut has_thin_route) {
            Self::Narrow
        } else {
            Self::Coarse
        }
    }
}

/// Whether the level has a route, on foot and along links.
fn leads(surfaces: &Surfaces, from: Spot, to: Spot) -> bool {
    let part = |spot: Spot| surfaces.walk.component(spot.triangle);
    let (mut reached, mut open) = (vec![false; surfaces.walk.component_areas().len()], vec![part(from)]);
    while let Some(own) = open.pop() {
        if own == part(to) {
            return true;
        } else if !std::mem::replace(&mut reached[own], true) {
            open.extend(
                surfaces.links.iter().filter(|link| part(link.from) == own).map(|link| part(link.to)),
            );
        }
    }
    false
}
