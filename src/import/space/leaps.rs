//! Finds the drops and jumps off the edges of a baked navmesh.

use super::ground::Ground;
use crate::geometry::{Caster, Point, Point3};
use crate::scene::{Body, Gap, Terrain};

/// How far apart the tries along an edge are, in body heights.
const SPACING: f64 = 0.55;

/// From each try, the nearest drop and the nearest level jump that the body fits through. The body's
/// lengths and the cell are in the level's units.
pub fn leaps(terrain: &Terrain, geometry: &Caster, body: &Body, cell: f64) -> Vec<Gap> {
    // The navmesh stays a radius back from the ledge, and so does a falling body.
    let nearest = 2.0 * (body.radius + cell);
    let stride = cell.max(body.radius / 2.0).max(body.jump / 16.0);
    let strides = ((body.jump / stride).round() as usize).max(3);
    let (ground, mut gaps) = (Ground::new(terrain), Vec::new());
    for (side, _) in terrain.twins().into_iter().enumerate().filter(|(_, twin)| twin.is_none()) {
        let [a, b] = terrain.side(side).map(|vertex| terrain.vertices[vertex as usize]);
        let (outward, length) = (-(b - a).plan().left().unit(), (b - a).plan().length());
        let tries = (length / (SPACING * body.height) + 0.75) as usize;
        for from in (0..tries).map(|i| a.towards(b, (i as f64 + 0.5) / tries as f64)) {
            let landing = |heights: [f64; 2], wanted: &dyn Fn(Point3) -> bool| {
                (0..=strides).find_map(|i| {
                    let at = from.plan() + outward * (nearest + i as f64 * stride);
                    let (triangle, z) = ground.highest(at, heights)?;
                    let to = at.at_height(z);
                    (wanted(to) && fits(geometry, body, [from, to], outward))
                        .then(|| Gap(side as u32 / 3, from.plan(), triangle as u32, at))
                })
            };
            if body.drop > body.step {
                gaps.extend(landing([from.z - body.drop - body.height / 100.0, from.z - body.step], &|_| {
                    true
                }));
            }
            let is_over_a_pit = |to: Point3| {
                let middle = from.towards(to, 0.5);
                geometry.is_clear(middle.raised(body.step), middle.raised(-body.step - cell))
            };
            if body.jump > 0.0 {
                gaps.extend(landing([from.z - body.step, from.z + body.step], &is_over_a_pit));
            }
        }
    }
    gaps
}

/// Whether the body gets out over the landing, and then down to it.
fn fits(geometry: &Caster, body: &Body, [from, to]: [Point3; 2], outward: Point) -> bool {
    let [ahead, aside] = [outward, outward.left()].map(|way| (way * (0.7 * body.radius)).at_height(0.0));
    let (over, knee) = (to.plan().at_height(from.z.max(to.z)), body.step.max(0.1 * body.height));
    let across = [knee, 0.5 * body.height, 0.9 * body.height].into_iter().all(|height| {
        [0.0, 1.0, -1.0].into_iter().all(|side| {
            geometry.is_clear(from.raised(height) + aside * side, over.raised(height) + aside * side)
        })
    });
    let mut offsets = [Point3::default(), ahead, ahead * -1.0, aside, aside * -1.0].into_iter();
    across
        && offsets.all(|offset| {
            geometry.is_clear(over.raised(0.9 * body.height) + offset, to.raised(knee) + offset)
        })
}
