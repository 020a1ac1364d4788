//! Points spread over the floor.

use crate::geometry::{Point, Random, convex};
use crate::mesh::{EdgeId, Mesh, Spot, TriangleId};

/// About `count` random spots in the polygons, each standing for the same area. The polygons are
/// convex, and each lies in its triangle of the mesh.
pub fn scatter(
    mesh: &Mesh,
    polygons: &[(TriangleId, Vec<Point>)],
    count: usize,
    random: &mut Random,
) -> Vec<Spot> {
    let each = polygons.iter().map(|polygon| convex::area(&polygon.1)).sum::<f64>() / count as f64;
    let (mut spots, mut owed) = (Vec::new(), random.share());
    for (triangle, polygon) in polygons.iter().filter(|_| each > 0.0) {
        for part in convex::fan(polygon) {
            owed += convex::area(&part) / each;
            while owed >= 1.0 {
                owed -= 1.0;
                spots.push(mesh.spot_in(*triangle, random.point_in(part)));
            }
        }
    }
    spots
}

/// Spots inside a triangle, such that all of it lies within `reach` of one.
pub fn spread(mesh: &Mesh, triangle: TriangleId, reach: f64) -> Vec<Spot> {
    spread_over(mesh, triangle, mesh.corners(triangle), reach)
}

/// The same, for a part of the triangle.
pub fn spread_over(mesh: &Mesh, triangle: TriangleId, corners: [Point; 3], reach: f64) -> Vec<Spot> {
    let middle = convex::middle(&corners);
    if corners.iter().all(|corner| corner.distance(middle) <= reach) {
        return vec![mesh.spot_in(triangle, middle)];
    }
    // Rows run along the longest side, so that each lies within the span of the one before.
    let length = |i: usize| corners[i].distance(corners[(i + 1) % 3]);
    let base = (1..3).fold(0, |longest, i| if length(i) > length(longest) { i } else { longest });
    let [a, b, apex] = [0, 1, 2].map(|i| corners[(base + i) % 3]);
    let spacing = 0.85 * reach;
    let rows = (2.0 * convex::area(&corners) / length(base) / spacing).ceil().max(1.0);
    let mut spots = Vec::new();
    for row in 0..rows as usize {
        let [left, right] = [a, b]
            .map(|end| end.towards(apex, (row as f64 + 1e-3 * (spacing / length(base)).min(1.0)) / rows));
        let count = (left.distance(right) / spacing).ceil().max(1.0);
        let at = |i| mesh.spot_in(triangle, left.towards(right, (i as f64 + 0.5) / count));
        spots.extend((0..count as usize).map(at));
    }
    spots
}

/// Spots on a wall, at most `spacing` apart, from its first end and short of its second.
pub fn along_wall(mesh: &Mesh, wall: EdgeId, spacing: f64) -> impl Iterator<Item = Spot> {
    let [a, b] = mesh.ends(wall);
    let count = (a.distance(b) / spacing).ceil().max(1.0);
    (0..count as usize).map(move |i| mesh.spot_in(wall.triangle(), a.towards(b, i as f64 / count)))
}
