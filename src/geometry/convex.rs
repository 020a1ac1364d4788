//! Convex polygons, anticlockwise, and cutting them by lines.

use super::Point;

/// The side of a line that lies left of `direction`.
#[derive(Clone, Copy, Debug)]
pub struct HalfPlane {
    point: Point,
    direction: Point,
    /// Corners nearer to the line than this, in the units of `depth`, are on it.
    margin: f64,
}

/// How a polygon lies against a half-plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Inside,
    Outside,
    Across,
}

impl HalfPlane {
    /// Corners within about `thickness` of the line count as on it. Cut corners are rounded, so
    /// without this a second cut along the same line would leave a sliver.
    pub fn new(point: Point, direction: Point, thickness: f64) -> Self {
        Self { point, direction, margin: thickness * (direction.x.abs() + direction.y.abs()) }
    }

    pub fn flipped(self) -> Self {
        Self { direction: -self.direction, ..self }
    }

    /// Positive inside, and 0 on the line. It grows in proportion to the distance from the line.
    #[inline]
    pub fn depth(&self, corner: Point) -> f64 {
        let depth = self.direction.cross(corner - self.point);
        if depth.abs() > self.margin { depth } else { 0.0 }
    }

    /// A polygon that lies wholly on the line counts as inside.
    #[inline]
    pub fn overlap(&self, polygon: &[Point]) -> Overlap {
        let (mut inside, mut outside) = (false, false);
        for &corner in polygon {
            let depth = self.depth(corner);
            inside |= depth > 0.0;
            outside |= depth < 0.0;
        }
        match (inside, outside) {
            (_, false) => Overlap::Inside,
            (false, true) => Overlap::Outside,
            (true, true) => Overlap::Across,
        }
    }

    /// Replaces `kept` with the part of the polygon that lies inside.
    pub fn clip(&self, polygon: &[Point], kept: &mut Vec<Point>) {
        kept.clear();
        let Some(&(mut from)) = polygon.last() else { return };
        let mut from_depth = self.depth(from);
        for &to in polygon {
            let depth = self.depth(to);
            if from_depth * depth < 0.0 {
                kept.push(from.towards(to, from_depth / (from_depth - depth)));
            }
            if depth >= 0.0 {
                kept.push(to);
            }
            (from, from_depth) = (to, depth);
        }
    }
}

/// The triangles of a fan from the first corner.
pub fn fan(polygon: &[Point]) -> impl Iterator<Item = [Point; 3]> + '_ {
    polygon.windows(2).skip(1).map(|side| [polygon[0], side[0], side[1]])
}

pub fn area(polygon: &[Point]) -> f64 {
    fan(polygon).map(|[a, b, c]| (b - a).cross(c - a)).sum::<f64>() / 2.0
}

/// The mean of the corners, which lies inside.
pub fn middle(polygon: &[Point]) -> Point {
    let offsets = polygon.iter().fold(Point::default(), |sum, &corner| sum + (corner - polygon[0]));
    polygon[0] + offsets * (polygon.len() as f64).recip()
}

/// Each side of a closed ring, as its two ends.
pub fn sides(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> + '_ {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// The least and greatest x of the polygon between two heights, if it reaches them.
pub fn x_range(polygon: &[Point], low: f64, high: f64) -> Option<(f64, f64)> {
    let (mut least, mut greatest) = (f64::INFINITY, f64::NEG_INFINITY);
    for [a, b] in sides(polygon) {
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        if b.y >= low && a.y <= high {
            let x_at = |y: f64| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
            let from = if a.y < low { x_at(low) } else { a.x };
            let to = if b.y > high { x_at(high) } else { b.x };
            (least, greatest) = (least.min(from.min(to)), greatest.max(from.max(to)));
        }
    }
    (least <= greatest).then_some((least, greatest))
}

/// The middles of the `cuts`² equal triangles that a triangle divides into.
pub fn even_points([a, b, c]: [Point; 3], cuts: usize) -> impl Iterator<Item = Point> {
    let (u, v) = ((b - a) * (cuts as f64).recip(), (c - a) * (cuts as f64).recip());
    let cells = (0..cuts).flat_map(move |i| (0..cuts - i).map(move |j| (i, j)));
    cells.flat_map(move |(i, j)| {
        let point = move |offset: f64| a + u * (i as f64 + offset) + v * (j as f64 + offset);
        std::iter::once(point(1.0 / 3.0)).chain((i + j + 1 < cuts).then(|| point(2.0 / 3.0)))
    })
}

/// The polygon's point that is nearest to another, which is that point itself if it lies inside.
pub fn nearest(polygon: &[Point], to: Point) -> Point {
    let facing =
        sides(polygon).filter(|&[a, b]| (b - a).cross(to - a) < 0.0).map(|[a, b]| to.nearest_on(a, b));
    let on_edge = facing.min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)));
    // A polygon without area has no inside, and faces no point that is in line with it.
    let flat = || {
        sides(polygon)
            .map(|[a, b]| to.nearest_on(a, b))
            .min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    };
    on_edge.or_else(|| flat().filter(|_| area(polygon) <= 0.0)).unwrap_or(to)
}

/// The stretch of a ray that lies in the polygon, in multiples of its direction.
pub fn chord(polygon: &[Point], from: Point, direction: Point) -> Option<[f64; 2]> {
    let (mut enters, mut leaves) = (0f64, f64::INFINITY);
    for [a, b] in sides(polygon) {
        let (depth, rate) = ((b - a).cross(from - a), (b - a).cross(direction));
        if rate > 0.0 {
            enters = enters.max(-depth / rate);
        } else if rate < 0.0 {
            leaves = leaves.min(-depth / rate);
        } else if depth < 0.0 {
            return None;
        }
    }
    (enters <= leaves && leaves.is_finite()).then_some([enters, leaves])
}

/// Scratch space for cutting polygons by several lines.
#[derive(Clone, Debug, Default)]
pub struct Clipper {
    kept: Vec<Point>,
    spare: Vec<Point>,
}

impl Clipper {
    /// The part of the polygon that lies in all of the half-planes, if any does.
    #[inline]
    pub fn clip<'a>(&'a mut self, polygon: &'a [Point], sides: &[HalfPlane]) -> Option<&'a [Point]> {
        let mut whole = true;
        for side in sides {
            let current = if whole { polygon } else { &self.kept };
            match side.overlap(current) {
                Overlap::Outside => return None,
                Overlap::Inside => {}
                Overlap::Across => {
                    side.clip(current, &mut self.spare);
                    std::mem::swap(&mut self.kept, &mut self.spare);
                    whole = false;
                }
            }
        }
        Some(if whole { polygon } else { &self.kept })
    }
}
