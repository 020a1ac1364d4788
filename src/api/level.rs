//! Requests about the level itself.

use serde::{Deserialize, Serialize};

use super::{Engine, Heights, Rows};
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
    /// Absent for a flat level.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub heights: Option<Heights>,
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
        heights: crate::InputError::unless_full_module().ok().and(sight.up()).map(|_| Heights::of(sight)),
    }
}

/// Triangles are rows of three points, and lines rows of two.
#[derive(Clone, Debug, Default, Serialize)]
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
    /// A navmesh's drops and jumps.
    pub gaps: Rows<4>,
}

pub(super) fn plan(engine: &Engine) -> PlanResponse {
    let Surfaces { sight, walk, links, clear_walls, unwalkable, .. } = engine.surfaces();
    let (mut plan, level) = (PlanResponse::default(), engine.with_heights().map(|source| &source.0));
    let height = |floor| level.map(|level| level.height_of(floor));
    sight.triangles().for_each(|triangle| plan.floor.lay(sight, triangle, [sight.corners(triangle)]));
    unwalkable.iter().for_each(|&(floor, corners)| plan.unwalkable.lay_on(floor, height(floor), [corners]));
    clear_walls.iter().for_each(|&(floor, ends)| plan.clear_walls.lay_on(floor, height(floor), [ends]));
    for wall in sight.rings().into_iter().flatten() {
        match sight.flags(wall) {
            EdgeFlags::SOLID => plan.solid_walls.lay(sight, wall.triangle(), [sight.ends(wall)]),
            EdgeFlags::STOPS_SIGHT => plan.screens.lay(sight, wall.triangle(), [sight.ends(wall)]),
            _ => {}
        }
    }
    let gaps = level.and_then(|level| level.terrain.as_ref()).map_or(0, |terrain| terrain.gaps.len());
    for (index, link) in links.iter().enumerate() {
        let (rows, ends) =
            (if index + gaps < links.len() { &mut plan.links } else { &mut plan.gaps }, [link.from, link.to]);
        rows.push_between(ends.map(|end| walk.position_of(end)), ends.map(|end| end.point));
    }
    plan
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
    /// In a level with heights, for a place without one: takes the top floor that lies under this height.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub under: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SnapResponse {
    pub place: Option<Place>,
}

pub(super) fn snap(
    surfaces: &Surfaces,
    &SnapRequest { place, reach, walkable, under }: &SnapRequest,
) -> SnapResponse {
    let mesh = if walkable { &surfaces.walk } else { &surfaces.sight };
    let z = under
        .filter(|_| place.z.is_none() && mesh.up().is_some())
        .map(|top| mesh.height_under(place.at, top, reach.max(mesh.tolerance())));
    if z == Some(None) {
        return SnapResponse { place: None };
    }
    let place = Place { z: z.flatten().or(place.z), ..place };
    let spot = mesh.locate(place).or_else(|| mesh.nearest(place, reach));
    SnapResponse { place: spot.map(|spot| mesh.place(spot)) }
}
