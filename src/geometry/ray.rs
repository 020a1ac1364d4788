use super::{Point, orient};

/// A direction from an eye, named by a point on its line so that tests against it stay exact.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    through: Point,
    /// 1 if the ray runs towards `through`, -1 if straight away from it.
    sign: f64,
}

impl Ray {
    #[inline]
    pub fn towards(point: Point) -> Self {
        Self { through: point, sign: 1.0 }
    }

    pub fn away_from(point: Point) -> Self {
        Self { through: point, sign: -1.0 }
    }

    pub fn reversed(self) -> Self {
        Self { sign: -self.sign, ..self }
    }

    /// Not of unit length.
    #[inline]
    pub fn direction(self, eye: Point) -> Point {
        (self.through - eye) * self.sign
    }

    /// Positive if the point lies left of the ray's line. The sign is exact.
    #[inline]
    pub fn side(self, eye: Point, point: Point) -> f64 {
        orient(eye, self.through, point) * self.sign
    }

    /// Positive if the other ray points left of this one. The sign is exact.
    pub fn side_of_ray(self, eye: Point, other: Self) -> f64 {
        self.side(eye, other.through) * other.sign
    }

    /// Where the ray meets the segment from `a` to `b`: always on the segment, and `a` to the bit
    /// if the ray is named by `a`.
    #[inline]
    pub fn hit(self, eye: Point, a: Point, b: Point) -> Point {
        let direction = self.through - eye;
        let (from_a, from_b) = (direction.cross(a - eye), direction.cross(b - eye));
        let share = from_a / (from_a - from_b);
        // Written so that the NaN of a grazing ray becomes 0.
        let share = if share > 0.0 { share } else { 0.0 };
        a.towards(b, if share < 1.0 { share } else { 1.0 })
    }
}

/// The directions anticlockwise from `right` to `left`, both included. At most half a turn.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub right: Ray,
    pub left: Ray,
}

impl Cone {
    #[inline]
    pub fn contains(&self, eye: Point, point: Point) -> bool {
        self.right.side(eye, point) >= 0.0 && self.left.side(eye, point) <= 0.0
    }

    /// The ends, right then left, of the part of the segment from `right` to `left` in the cone.
    #[inline]
    pub fn span(&self, eye: Point, [right, left]: [Point; 2]) -> [Point; 2] {
        [self.right.hit(eye, right, left), self.left.hit(eye, left, right)]
    }
}
