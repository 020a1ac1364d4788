//! A flood laid over the sight mesh, so that an eye can tell how soon a team can stand in its view.

use crate::geometry::{Point, convex};
use crate::mesh::{EdgeFlags, Mesh, Spot, Surfaces};
use crate::sight::{Gaze, Zone, cone_sides};
use crate::walk::DistanceField;

/// Walkers come to a piece straight from this root, which they reach at this distance.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    pub root: Point,
    pub distance: f64,
    /// At the piece's nearest point.
    pub earliest: f64,
}

impl Approach {
    /// The point of a part of its piece that is reached first, and the distance there.
    pub fn first_in(&self, part: &[Point]) -> (f64, Point) {
        let point = convex::nearest(part, self.root);
        (self.distance + self.root.distance(point), point)
    }
}

pub struct Reach {
    pub zone: Zone,
    /// For each piece of the zone.
    pub approaches: Vec<Approach>,
    /// Where walkers appear with no way of having been seen coming: at spawns, at the ends of links, and
    /// out of smoke. Each has its distance.
    pub entrances: Vec<(Spot, f64)>,
}

impl Reach {
    pub fn new(Surfaces { walk, sight, .. }: &Surfaces, flood: &DistanceField) -> Self {
        let (mut clipper, mut pieces, mut windows) = (convex::Clipper::default(), Vec::new(), Vec::new());
        for triangle in walk.triangles() {
            for window in flood.windows(triangle) {
                let (corners, sides) =
                    (walk.corners(triangle), cone_sides(window.root, &window.cone, 1e-3 * walk.tolerance()));
                if let Some(piece) = clipper.clip(&corners, &sides).filter(|piece| convex::area(piece) > 0.0)
                {
                    pieces.push((triangle, piece.to_vec()));
                    windows.push(window);
                }
            }
        }
        let (zone, origins) = Zone::new(walk, pieces).onto(walk, sight);
        let sources =
            flood.sources().filter_map(|(spot, distance)| Some((sight.carry(spot, walk)?, distance)));
        let mut entrances: Vec<_> = sources.collect();
        let approaches = zone.pieces().zip(origins).map(|((triangle, piece), origin)| {
            let approach =
                Approach { root: windows[origin].root, distance: windows[origin].distance, earliest: 0.0 };
            let (earliest, point) = approach.first_in(piece);
            if triangle.edges().iter().any(|&edge| sight.flags(edge) == EdgeFlags::STOPS_SIGHT) {
                entrances
                    .push((sight.spot_in(triangle, point.towards(convex::middle(piece), 1e-7)), earliest));
            }
            Approach { earliest, ..approach }
        });
        Self { approaches: approaches.collect(), zone, entrances }
    }

    /// The shortest walk, if it is below the limit, to a point that sees the eye, and that point.
    pub fn first_to_see(&self, sight: &Mesh, eye: Spot, limit: f64, gaze: &mut Gaze) -> Option<(f64, Point)> {
        let best = std::cell::Cell::new((limit, None));
        let wanted = |piece: usize| self.approaches[piece].earliest < best.get().0;
        self.zone.each_seen(sight, eye, gaze, wanted, |piece, _, part| {
            let (distance, point) = self.approaches[piece].first_in(part);
            if distance < best.get().0 {
                best.set((distance, Some(point)));
            }
        });
        let (distance, point) = best.get();
        Some((distance, point?))
    }
}
