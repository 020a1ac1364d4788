//! Requests about the level itself.

use serde::{Deserialize, Serialize};

use super::Rows;
use crate::geometry::{Bounds, convex};
use crate::mesh::{EdgeFlags, Surfaces};
use crate::scene::{Place, Repair};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct InfoResponse {
    /// Of all floor, reachable or not.
    pub area: f64,
    /// Where a walker's centre can be.
    pub walkable_area: f64,
    pub vertices: usize,
    pub triangles: usize,
    /// The parts of the walkable floor that no walk joins. Links are not counted.
    pub components: usize,
    pub bounds: Bounds,
    /// A roomy place in the largest part.
    pub open_ground: Place,
    pub repairs: Vec<Repair>,
}

pub(super) fn info(Surfaces { sight, walk, repairs, .. }: &Surfaces) -> InfoResponse {
    let room = |triangle| (walk.component_areas()[walk.component(triangle)], walk.triangle_area(triangle));
    let roomiest =
        walk.triangles().reduce(|a, b| if room(b) > room(a) { b } else { a }).expect("a mesh is not empty");
    InfoResponse {
        area: sight.area(),
        walkable_area: walk.area(),
        vertices: sight.vertex_count(),
        triangles: sight.triangle_count(),
        components: walk.component_areas().len(),
        bounds: sight.bounds(),
        open_ground: walk.place(walk.spot_in(roomiest, convex::middle(&walk.corners(roomiest)))),
        repairs: repairs.clone(),
    }
}

/// Triangles are rows of three points, and lines rows of two.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct PlanResponse {
    pub floor: Rows<6>,
    /// The floor that lies under water or low cover, or too near a wall for the body radius.
    pub unwalkable: Rows<6>,
    /// In order along each ring.
    pub solid_walls: Rows<4>,
    pub clear_walls: Rows<4>,
    pub screens: Rows<4>,
    pub links: Rows<4>,
}

pub(super) fn plan(Surfaces { sight, links, clear_walls, unwalkable, .. }: &Surfaces) -> PlanResponse {
    let rings = sight.rings();
    let walls = |flags| {
        rings
            .iter()
            .flatten()
            .filter(|&&wall| sight.flags(wall) == flags)
            .map(|&wall| sight.ends(wall))
            .collect()
    };
    PlanResponse {
        floor: sight.triangles().map(|triangle| sight.corners(triangle)).collect(),
        unwalkable: unwalkable.iter().copied().collect(),
        solid_walls: walls(EdgeFlags::SOLID),
        clear_walls: clear_walls.iter().copied().collect(),
        screens: walls(EdgeFlags::STOPS_SIGHT),
        links: links.iter().map(|link| [link.from.point, link.to.point]).collect(),
    }
}

/// Brings a place onto the floor.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SnapRequest {
    pub place: Place,
    /// How far it may move.
    pub reach: f64,
    /// Whether a walker must be able to stand there.
    pub walkable: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SnapResponse {
    pub place: Option<Place>,
}

pub(super) fn snap(
    surfaces: &Surfaces,
    &SnapRequest { place, reach, walkable }: &SnapRequest,
) -> SnapResponse {
    let mesh = if walkable { &surfaces.walk } else { &surfaces.sight };
    let spot = mesh.locate(place).or_else(|| mesh.nearest(place, reach));
    SnapResponse { place: spot.map(|spot| mesh.place(spot)) }
}
