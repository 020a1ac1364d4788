//! The shortest walk to a site.

use serde::Serialize;

use super::arena::{Arena, Footing};
use crate::InputError;
use crate::geometry::convex;
use crate::mesh::Spot;
use crate::scene::Position;
use crate::sight::cone_sides;
use crate::walk::{DistanceField, Window};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Trip {
    pub seconds: f64,
    /// Links count for their time at walking pace.
    pub distance: f64,
    pub route: Vec<Position>,
}

impl Arena<'_> {
    /// To the first point of the site that the flood reaches.
    pub fn trip(&self, flood: &DistanceField, to: &Footing) -> Option<Trip> {
        let (mesh, mut best) = (self.graph.mesh(), None::<(f64, Window, Spot)>);
        let mut offer = |window: &Window, end: Spot| {
            let distance = window.distance + mesh.length_along(end, window.root);
            best = best.filter(|best| best.0 <= distance).or(Some((distance, *window, end)));
        };
        match to {
            Footing::Points(spots) => {
                for &spot in spots {
                    let windows = flood.windows(spot.triangle).iter();
                    windows
                        .filter(|window| window.cone.contains(window.root, spot.point))
                        .for_each(|window| offer(window, spot));
                }
            }
            Footing::Floor(zone) => {
                let mut clipper = convex::Clipper::default();
                for (triangle, piece) in zone.pieces() {
                    for window in flood.windows(triangle) {
                        let sides =
                            cone_sides(window.root, &window.cone, 1e-3 * self.graph.mesh().tolerance());
                        if let Some(end) =
                            clipper.clip(piece, &sides).map(|part| convex::nearest(part, window.root))
                        {
                            offer(
                                window,
                                if mesh.is_sloped() {
                                    mesh.spot_in(triangle, end)
                                } else {
                                    Spot { point: end, triangle }
                                },
                            );
                        }
                    }
                }
            }
        }
        let (distance, window, end) = best?;
        let mut route = flood.route_to_root(self.graph, window.root, window.distance);
        route.push(end);
        Some(Trip { seconds: self.seconds(distance), distance, route: mesh.line_through(&route) })
    }

    /// Between the nearest points of two sites.
    pub fn trip_between(&self, from: &Footing, to: &Footing) -> Result<Option<Trip>, InputError> {
        Ok(self.trip_from(from, &self.flood(from, &to.corners(self.graph.mesh()))?, to))
    }

    /// The same, with a flood from the first site that has the second's corners among its targets.
    pub fn trip_from(&self, from: &Footing, flood: &DistanceField, to: &Footing) -> Option<Trip> {
        // Two areas can cross with no corner of one in the other.
        if let (Footing::Floor(a), Footing::Floor(b)) = (from, to)
            && let Some(spot) = a.common_point(b)
        {
            return Some(Trip {
                seconds: 0.0,
                distance: 0.0,
                route: vec![self.graph.mesh().position_of(spot); 2],
            });
        }
        self.trip(flood, to)
    }
}
