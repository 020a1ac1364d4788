//! Exact orientation: a floating-point filter, with Shewchuk's adaptive arithmetic behind it.

use super::Point;

/// Shewchuk's first-stage error bound for a 2x2 determinant, (3 + 16u)u, rounded up.
const FILTER: f64 = 3.330_669_073_875_472e-16;

/// Positive if `c` lies left of the line from `a` to `b`, negative if right, zero if on it.
///
/// The sign is exact. The size is twice the triangle's area, to rounding.
#[inline]
pub fn orient(a: Point, b: Point, c: Point) -> f64 {
    let (left, right) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
    let determinant = left - right;
    if determinant.abs() >= FILTER * (left.abs() + right.abs()) { determinant } else { exactly(a, b, c) }
}

/// The cross product of two rounded differences of points, no longer than these, has the right sign
/// if its size is above this.
pub fn unsure_below(length: f64, other_length: f64) -> f64 {
    2.0 * FILTER * length * other_length
}

#[cold]
#[inline(never)]
fn exactly(a: Point, b: Point, c: Point) -> f64 {
    let coord = |p: Point| robust::Coord { x: p.x, y: p.y };
    robust::orient2d(coord(a), coord(b), coord(c))
}

/// Whether an anticlockwise triangle holds the point. Its sides count as inside. Exact.
#[inline]
pub fn triangle_contains([a, b, c]: [Point; 3], point: Point) -> bool {
    (orient(point, a, b) >= 0.0) & (orient(point, b, c) >= 0.0) & (orient(point, c, a) >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sign_is_right_one_bit_away_from_a_line() {
        let (b, c) = (Point::new(12.0, 12.0), Point::new(24.0, 24.0));
        for i in 0..32 {
            for j in 0..32 {
                let a = Point::new(0.5 + f64::from(i) * f64::EPSILON, 0.5 + f64::from(j) * f64::EPSILON);
                assert_eq!(orient(a, b, c).partial_cmp(&0.0), Some(j.cmp(&i)));
            }
        }
    }
}
