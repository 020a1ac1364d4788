//! Joins loose triangles into a navmesh.

use rstar::{AABB, RTree, primitives::GeomWithData};

use super::ground::Ground;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point3, Soup, convex, orient};
use crate::scene::{Gap, MOST_NAVMESH_TRIANGLES, Terrain};

/// Points this near in plan are one, in metres.
const NEAR: f64 = 0.002;

/// Merges vertices, drops what has no area in plan, and splits each open side at the vertices that lie
/// on it. `rises` are the differences in height, in metres, that the first and the last of these bridge.
/// Also returns the soup's triangle that each one came from.
pub fn weld(soup: &Soup, unit: f64, rises: [f64; 2]) -> Result<(Terrain, Vec<usize>), InputError> {
    if soup.triangles.len() > MOST_NAVMESH_TRIANGLES {
        refuse!(
            "its navmesh has {} triangles, and the limit is {MOST_NAVMESH_TRIANGLES}. If it is level geometry, \
             set its layers to solid; if it was baked, try a larger cell",
            soup.triangles.len()
        );
    }
    let (near, [merged, stitched]) = (NEAR / unit, rises.map(|rise| rise.max(NEAR) / unit));
    let (mut terrain, mut origins) = (Terrain::default(), Vec::new());
    let mut known: RTree<GeomWithData<[f64; 3], u32>> = RTree::new();
    let (mut numbers, mut seen) = (vec![None; soup.vertices.len()], std::collections::BTreeSet::new());
    for (origin, triangle) in soup.triangles.iter().enumerate() {
        let mut triangle = triangle.map(|index| {
            *numbers[index as usize].get_or_insert_with(|| {
                let (vertex, reach) = (soup.vertices[index as usize], Point3::new(near, near, merged));
                let around = AABB::from_corners((vertex - reach).into(), (vertex + reach).into());
                let found = known.locate_in_envelope(around).map(|other| other.data).min();
                found.unwrap_or_else(|| {
                    known.insert(GeomWithData::new(vertex.into(), terrain.vertices.len() as u32));
                    terrain.vertices.push(vertex);
                    terrain.vertices.len() as u32 - 1
                })
            })
        });
        let corners = triangle.map(|vertex| terrain.vertices[vertex as usize].plan());
        let twice_area = orient(corners[0], corners[1], corners[2]);
        if twice_area < 0.0 {
            triangle.swap(1, 2);
        }
        let (longest, mut sorted) =
            (convex::sides(&corners).map(|[a, b]| a.distance(b)).fold(0.0, f64::max), triangle);
        sorted.sort_unstable();
        if twice_area.abs() > 0.5 * near * longest && seen.insert(sorted) {
            terrain.triangles.push(triangle);
            origins.push(origin);
        }
    }
    if terrain.triangles.is_empty() {
        refuse!("its navmesh has no area seen from above. Try the other up axis, or other units");
    }
    stitch(&mut terrain, &mut origins, near, stitched);
    Ok((terrain, origins))
}

/// Links, both ways, each open side that runs across another face, as the foot of a ramp on a floor does.
pub fn overlaps(terrain: &Terrain, unit: f64) -> Vec<Gap> {
    let (ground, near, mut gaps) = (Ground::new(terrain), 2.0 * NEAR / unit, Vec::new());
    for (side, _) in terrain.twins().into_iter().enumerate().filter(|(_, twin)| twin.is_none()) {
        let [a, b] = terrain.side(side).map(|vertex| terrain.vertices[vertex as usize]);
        let (own, outward) = (side as u32 / 3, -(b - a).plan().left().unit());
        for from in [0.02, 0.26, 0.5, 0.74, 0.98].map(|share| a.towards(b, share)) {
            let to = from.plan() + outward * near;
            if let Some((other, _)) = ground.highest(to, [from.z - 5.0 * near, from.z + 5.0 * near]) {
                gaps.extend([
                    Gap(own, from.plan(), other as u32, to),
                    Gap(other as u32, to, own, from.plan()),
                ]);
            }
        }
    }
    gaps
}

/// Mends T-junctions.
fn stitch(terrain: &mut Terrain, origins: &mut Vec<usize>, near: f64, rise: f64) {
    let twins = terrain.twins();
    let open: Vec<usize> = (0..twins.len()).filter(|&side| twins[side].is_none()).collect();
    let mut ends: Vec<u32> = open.iter().flat_map(|&side| terrain.side(side)).collect();
    ends.sort_unstable();
    ends.dedup();
    let vertices = terrain.vertices.clone();
    let plan = |vertex: u32| vertices[vertex as usize].plan();
    let ends =
        RTree::bulk_load(ends.into_iter().map(|v| GeomWithData::new(<[f64; 2]>::from(plan(v)), v)).collect());
    for sides in open.chunk_by(|a, b| a / 3 == b / 3) {
        let triangle = sides[0] / 3;
        let mut pieces = vec![terrain.triangles[triangle]];
        for &side in sides {
            let [mut from, to] = terrain.side(side);
            let [a, b] = [from, to].map(|vertex| vertices[vertex as usize]);
            let Bounds { min, max } = Bounds::of([a.plan(), b.plan()]).grown(near);
            let mut between: Vec<(f64, u32)> = ends
                .locate_in_envelope(AABB::from_corners(min.into(), max.into()))
                .filter_map(|end| {
                    let vertex = vertices[end.data as usize];
                    let foot = vertex.plan().nearest_on(a.plan(), b.plan());
                    let share = foot.distance(a.plan()) / b.plan().distance(a.plan());
                    let lies_on = foot.distance(vertex.plan()) <= near
                        && (a.towards(b, share).z - vertex.z).abs() <= rise;
                    (lies_on && foot.distance(a.plan()).min(foot.distance(b.plan())) > near)
                        .then_some((share, end.data))
                })
                .collect();
            between.sort_by(|p, q| p.0.total_cmp(&q.0).then(p.1.cmp(&q.1)));
            for (_, vertex) in between {
                let holder = (0..3 * pieces.len())
                    .find(|i| pieces[i / 3][i % 3] == from && pieces[i / 3][(i + 1) % 3] == to);
                let Some(holder) = holder else { break };
                let apex = pieces[holder / 3][(holder + 2) % 3];
                let halves = [[from, vertex, apex], [vertex, to, apex]];
                if halves.iter().all(|&[a, b, c]| orient(plan(a), plan(b), plan(c)) > 0.0) {
                    pieces[holder / 3] = halves[0];
                    pieces.push(halves[1]);
                    from = vertex;
                }
            }
        }
        terrain.triangles[triangle] = pieces[0];
        terrain.triangles.extend(&pieces[1..]);
        origins.resize(terrain.triangles.len(), origins[triangle]);
    }
}
