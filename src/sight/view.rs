//! The exact view from a point.

use super::aim;
use crate::geometry::{Cone, Point};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, Visitor};
use crate::scene::Lens;

/// The longest chord, in radians, that stands for a range arc in an outline.
const CHORD: f64 = std::f64::consts::PI / 90.0;

/// Receives the rim of a view, anticlockwise.
pub trait Tracer {
    /// Nothing is seen between the last stretch and the next, so the rim passes through the eye.
    fn gap(&mut self);
    /// A part of a wall. An end that is the wall's own is that to the bit.
    fn wall(&mut self, span: [Point; 2], wall: [Point; 2]);
    /// The range arc between two directions, which are under half a turn apart.
    fn arc(&mut self, from: Point, to: Point, radius: f64);
}

#[inline]
pub fn trace_view(expansion: &mut Expansion, mesh: &Mesh, eye: Spot, lens: &Lens, outline: &mut impl Tracer) {
    match lens.range {
        None => aim::expand(expansion, mesh, eye, lens, &mut Unbounded { outline, eye: eye.point }),
        Some(range) => {
            aim::expand(expansion, mesh, eye, lens, &mut Ranged { outline, eye: eye.point, mesh, range })
        }
    }
}

/// All that is seen from one spot. Reuse one for many views, and it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct View {
    outline: Outline,
    expansion: Expansion,
}

impl View {
    pub fn look(&mut self, mesh: &Mesh, eye: Spot, lens: &Lens) {
        let outline = &mut self.outline;
        outline.points.clear();
        (outline.eye, outline.twice_area) = (eye.point, 0.0);
        trace_view(&mut self.expansion, mesh, eye, lens, outline);
        if outline.points.len() > 1 && outline.points.first() == outline.points.last() {
            outline.points.pop();
        }
    }

    pub fn eye(&self) -> Point {
        self.outline.eye
    }

    /// Exact to rounding, range arcs included.
    pub fn area(&self) -> f64 {
        self.outline.twice_area / 2.0
    }

    /// Anticlockwise. It passes through the eye where the view is less than a full turn.
    pub fn outline(&self) -> &[Point] {
        &self.outline.points
    }

    pub fn to_polygon(&self) -> geo::Polygon {
        geo::Polygon::new(self.outline().iter().copied().collect(), Vec::new())
    }
}

#[derive(Clone, Debug, Default)]
struct Outline {
    eye: Point,
    points: Vec<Point>,
    twice_area: f64,
}

impl Tracer for Outline {
    #[inline]
    fn gap(&mut self) {
        self.points.push(self.eye);
    }

    #[inline]
    fn wall(&mut self, [right, left]: [Point; 2], _: [Point; 2]) {
        self.twice_area += (right - self.eye).cross(left - self.eye);
        // Whether two walls share a corner is unpredictable, so the repeat is dropped without a branch.
        let repeats = self.points.last().is_some_and(|last| (last.x == right.x) & (last.y == right.y));
        self.points.truncate(self.points.len() - usize::from(repeats));
        self.points.extend_from_slice(&[right, left]);
    }

    fn arc(&mut self, from: Point, to: Point, radius: f64) {
        let angle = from.angle_to(to).abs();
        self.twice_area += radius * radius * angle;
        let (start, chords) = (from.unit() * radius, (angle / CHORD).ceil().max(1.0));
        self.points.extend((0..=chords as usize).map(|i| {
            let turn = Point::from_angle(angle * i as f64 / chords);
            self.eye + start * turn.x + start.left() * turn.y
        }));
    }
}

struct Unbounded<'a, T> {
    outline: &'a mut T,
    eye: Point,
}

impl<T: Tracer> Visitor for Unbounded<'_, T> {
    #[inline]
    fn gap(&mut self) {
        self.outline.gap();
    }

    #[inline]
    fn stop(&mut self, ends: [Point; 2], cone: &Cone) {
        self.outline.wall(cone.span(self.eye, ends), ends);
    }
}

/// Cuts an outline off at a circle round the eye.
struct Ranged<'a, T> {
    outline: &'a mut T,
    eye: Point,
    mesh: &'a Mesh,
    range: f64,
}

impl<T: Tracer> Visitor for Ranged<'_, T> {
    fn gap(&mut self) {
        self.outline.gap();
    }

    fn crosses(&mut self, edge: EdgeId, _: &Cone) -> bool {
        aim::in_range(self.eye, self.mesh.ends(edge), self.range)
    }

    fn stop(&mut self, ends: [Point; 2], cone: &Cone) {
        let (outline, eye, range) = (&mut *self.outline, self.eye, self.range);
        let [right, left] = cone.span(eye, ends);
        let (from, along) = (right - eye, left - right);
        let span = along.dot(along);
        // The stretch inside the circle, as shares of the way from right to left.
        let nearest = -from.dot(along) / span;
        let half = ((range * range * span - from.cross(along) * from.cross(along)).sqrt()) / span;
        let (enters, leaves) = (nearest - half, nearest + half);
        if !(enters < 1.0 && leaves > 0.0) {
            return if from.length() < range {
                outline.wall([right, left], ends)
            } else {
                outline.arc(from, left - eye, range)
            };
        }
        let first = if enters > 0.0 { right.towards(left, enters) } else { right };
        let last = if leaves < 1.0 { right.towards(left, leaves) } else { left };
        if enters > 0.0 {
            outline.arc(from, from + along * enters, range);
        }
        outline.wall([first, last], ends);
        if leaves < 1.0 {
            outline.arc(from + along * leaves, left - eye, range);
        }
    }
}
