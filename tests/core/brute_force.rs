//! Slow, plain answers that use no mesh.

use std::f64::consts::{PI, TAU};

use levelscope::geometry::Point;
use levelscope::geometry::convex::sides;

use crate::levels::{Case, SIDE, p, rectangle};

/// Obstacles are fattened by this much for walking, which shuts pinch points and thickens thin walls.
const FAT: f64 = 1e-8;

/// The lines, as a point and an outward normal, that bound an obstacle grown by a margin.
fn bounds(obstacle: &[Point], margin: f64) -> Vec<(Point, Point)> {
    let normals: Vec<(Point, Point)> = sides(obstacle).map(|[a, b]| (a, -(b - a).left().unit())).collect();
    let mut lines = Vec::new();
    for (i, &(corner, normal)) in normals.iter().enumerate() {
        // Each corner is bevelled, so that a sharp one grows no long spike.
        let before = normals[(i + normals.len() - 1) % normals.len()].1;
        let bevel = if obstacle.len() == 2 { before.left() } else { (before + normal).unit() };
        lines.extend([bevel, normal].map(|normal| (corner + normal * margin, normal)));
    }
    lines
}

impl Case {
    pub fn is_free(&self, point: Point, margin: f64) -> bool {
        let outside = |obstacle: &Vec<Point>| {
            bounds(obstacle, margin).iter().any(|&(at, out)| (point - at).dot(out) >= 0.0)
        };
        [point.x, point.y].iter().all(|v| (margin..=SIDE - margin).contains(v))
            && self.obstacles.iter().all(outside)
    }

    /// Whether a straight walk enters no obstacle grown by the margin.
    pub fn is_clear(&self, from: Point, to: Point, margin: f64) -> bool {
        self.obstacles.iter().all(|obstacle| {
            let (mut enters, mut leaves) = (0f64, 1f64);
            for (at, out) in bounds(obstacle, margin) {
                let (start, end) = ((from - at).dot(out), (to - at).dot(out));
                match (start >= 0.0, end >= 0.0) {
                    (true, true) => return true,
                    (true, false) => enters = enters.max(start / (start - end)),
                    (false, true) => leaves = leaves.min(start / (start - end)),
                    (false, false) => {}
                }
            }
            enters >= leaves
        })
    }

    /// Whether a line of sight passes, where the eye may be on a wall or a corner.
    pub fn in_sight(&self, eye: Point, point: Point) -> bool {
        let crosses = |wall: &Vec<Point>| {
            let apart = |[a, b]: [Point; 2], ends: [Point; 2]| {
                let [c, d] = ends.map(|end| (b - a).unit().cross(end - a));
                c.min(d) < -1e-6 && c.max(d) > 1e-6
            };
            apart([wall[0], wall[1]], [eye, point]) && apart([eye, point], [wall[0], wall[1]])
        };
        self.is_clear(eye, point, -1e-7) && !self.obstacles.iter().filter(|wall| wall.len() == 2).any(crosses)
    }

    /// All shortest distances between the points, by Floyd–Warshall on the whole visibility graph.
    /// `links` are one-way, between two of the points.
    pub fn distances(&self, points: &[Point], links: &[(usize, usize, f64)]) -> Vec<Vec<f64>> {
        let mut nodes = points.to_vec();
        for obstacle in &self.obstacles {
            let lines = bounds(obstacle, 2.0 * FAT);
            for (&(at, first), &(_, second)) in
                lines.iter().zip(lines.iter().cycle().skip(1)).flat_map(|(a, b)| [(a, b), (b, a)])
            {
                let along = first.left() * (2.0 * FAT * (1.0 - first.dot(second)) / first.cross(second));
                nodes.extend(Some(at + along).filter(|&node| self.is_free(node, FAT)));
            }
        }
        let direct =
            |a: Point, b: Point| if self.is_clear(a, b, FAT) { a.distance(b) } else { f64::INFINITY };
        let mut table: Vec<Vec<f64>> =
            nodes.iter().map(|&a| nodes.iter().map(|&b| direct(a, b)).collect()).collect();
        links.iter().for_each(|&(from, to, cost)| table[from][to] = table[from][to].min(cost));
        for via in 0..nodes.len() {
            let onward = table[via].clone();
            for row in &mut table {
                let there = row[via];
                row.iter_mut().zip(&onward).for_each(|(known, rest)| *known = known.min(there + rest));
            }
        }
        table
    }

    /// The area seen, summed over wedges in which no wall begins, ends, crosses another or leaves range.
    pub fn view_area(&self, eye: Point, range: f64, heading: f64, fov: f64) -> f64 {
        let border = rectangle([0.0, 0.0, SIDE, SIDE]);
        let walls = self.obstacles.iter().chain([&border]).flat_map(|ring| sides(ring));
        let walls: Vec<[Point; 2]> = walls
            .filter(|&[a, b]| eye.nearest_on(a, b).distance(eye) > 1e-9)
            .map(|w| w.map(|end| end - eye))
            .collect();
        let mut events: Vec<Point> =
            self.obstacles.iter().chain([&border]).flatten().map(|&corner| corner - eye).collect();
        for &[a, b] in &walls {
            events.extend(
                walls.iter().map(|&[c, d]| a.towards(b, (c - a).cross(d - c) / (b - a).cross(d - c))),
            );
            let (foot, along) = (a - (b - a).unit() * a.dot((b - a).unit()), (b - a).unit());
            events.extend(
                [-1.0, 1.0].map(|side| foot + along * side * (range * range - foot.dot(foot)).sqrt()),
            );
        }
        let start = Point::from_angle(heading - fov / 2.0);
        let angles =
            events.iter().map(|&event| start.angle_to(event).rem_euclid(TAU)).filter(|&angle| angle < fov);
        let mut angles: Vec<f64> = angles
            .chain([0.0, fov, fov.min(PI), fov / 4.0])
            .map(|angle| angle + heading - fov / 2.0)
            .collect();
        angles.sort_by(f64::total_cmp);

        let reach = |ray: Point, [a, b]: [Point; 2]| a.cross(b - a) / ray.cross(b - a);
        let wedge = |pair: &[f64]| {
            let [right, middle, left] = [pair[0], (pair[0] + pair[1]) / 2.0, pair[1]].map(Point::from_angle);
            let hit = |&&[a, b]: &&[Point; 2]| {
                middle.cross(a) * middle.cross(b) < 0.0 && reach(middle, [a, b]) > 0.0
            };
            let nearest =
                walls.iter().filter(hit).min_by(|&&a, &&b| reach(middle, a).total_cmp(&reach(middle, b)));
            let Some(&wall) = nearest.filter(|_| pair[1] - pair[0] > 1e-10) else { return 0.0 };
            match reach(middle, wall) {
                length if !self.is_free(eye + middle * (length / 2.0), 0.0) => 0.0,
                length if length >= range => range * range * (pair[1] - pair[0]) / 2.0,
                _ => (right * reach(right, wall)).cross(left * reach(left, wall)) / 2.0,
            }
        };
        angles.windows(2).map(wedge).sum()
    }

    /// The floor's area, by counting evenly spread points.
    pub fn sampled_area(&self) -> f64 {
        let solids: Vec<_> =
            self.obstacles.iter().filter(|o| o.len() > 2).map(|obstacle| bounds(obstacle, 0.0)).collect();
        let points = (0..40_000).map(|i| {
            p((f64::from(i) + 0.5) / 40_000.0, (f64::from(i) * 0.618_033_988_749_895).fract()) * SIDE
        });
        let free = points.filter(|&point| {
            solids.iter().all(|lines| lines.iter().any(|&(at, out)| (point - at).dot(out) > 0.0))
        });
        free.count() as f64 / 40_000.0 * SIDE * SIDE
    }
}
