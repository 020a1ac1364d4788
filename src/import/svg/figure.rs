//! One flattened thing in a drawing, and what it is taken to mean.

use std::cell::OnceCell;
use std::rc::Rc;

use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree};

use super::colour::Colour;
use crate::geometry::{Bounds, Point, convex};
use crate::scene::{Fill, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Filled,
    /// Closed, and not filled.
    Outline,
    Line,
}

/// What a figure has from the groups round it.
#[derive(Clone, Default)]
pub struct Ancestry {
    /// The name that it is listed under.
    pub layer: Option<String>,
    pub storey: Option<String>,
    /// The nearest name that suggests a role.
    pub hint: Option<(Role, String)>,
    pub annotation: bool,
    pub titled: bool,
}

#[derive(Clone)]
pub struct Figure {
    pub form: Form,
    /// Never empty. Only a filled figure has more than one.
    pub rings: Vec<Vec<Point>>,
    pub bounds: Bounds,
    pub area: f64,
    pub rule: Fill,
    /// Of the fill, or else of the stroke.
    pub colour: Colour,
    pub opaque: bool,
    pub stroked: bool,
    pub dashed: bool,
    /// Of the stroke, or 0.
    pub width: f64,
    pub name: Option<String>,
    pub ancestry: Rc<Ancestry>,
    /// [`Role::Auto`] until it is decided.
    pub role: Role,
    /// What its layer is called, where its paint does not say enough.
    pub class: Option<&'static str>,
    /// For an outline: whether the role applies to its inside, and not to its line.
    pub encloses: bool,
    /// Built when a point is first tested, since a large floor is tested once for each thing on it.
    pub sides: OnceCell<RTree<Line<[f64; 2]>>>,
}

impl Figure {
    pub fn is_undecided(&self) -> bool {
        self.role == Role::Auto
    }

    /// Whether it is, or may become, floor or a barrier.
    pub fn is_structure(&self) -> bool {
        use Role::*;
        matches!(self.role, Auto | Floor | Solid | StopsWalking | StopsSight | ClosedDoor | OpenDoor)
    }

    pub fn set_aside(&mut self, class: &'static str) {
        (self.role, self.class) = (Role::Ignore, Some(class));
    }

    pub fn contains(&self, point: Point) -> bool {
        let sides = self.sides.get_or_init(|| {
            let sides = self.rings.iter().flat_map(|ring| convex::sides(ring));
            RTree::bulk_load(sides.map(|[a, b]| Line::new(a.into(), b.into())).collect())
        });
        let ray = AABB::from_corners(point.into(), [self.bounds.max.x, point.y]);
        let met = sides.locate_in_envelope_intersecting(ray);
        let winding: i32 = met.map(|side| crossing(side.from.into(), side.to.into(), point)).sum();
        if self.rule == Fill::NonZero { winding != 0 } else { winding % 2 != 0 }
    }

    /// Judged by the boxes and a few corners, drawn a little inwards so that the two may share a side.
    pub fn holds(&self, inner: &Self) -> bool {
        let around = self.bounds.grown(1e-4 * self.bounds.diagonal());
        around.contains(inner.bounds.min) && around.contains(inner.bounds.max) && self.area > inner.area && {
            let ring = &inner.rings[0];
            let mut probes = ring.iter().step_by(ring.len().div_ceil(4));
            probes.all(|probe| self.contains(probe.towards(inner.bounds.centre(), 1e-3)))
        }
    }
}

/// What a side adds to the winding number, along a ray to the right of the point.
fn crossing(a: Point, b: Point, point: Point) -> i32 {
    match (a.y <= point.y, b.y <= point.y, (b - a).cross(point - a) > 0.0) {
        (true, false, true) => 1,
        (false, true, false) => -1,
        _ => 0,
    }
}

/// An estimate, which takes a ring within the largest one's box for a hole.
pub fn area_of(rings: &[Vec<Point>]) -> f64 {
    let size = |ring: &[Point]| convex::area(ring).abs();
    let Some(largest) = rings.iter().max_by(|a, b| size(a).total_cmp(&size(b))) else { return 0.0 };
    let around = Bounds::of(largest.iter().copied());
    let is_hole =
        |ring: &Vec<Point>| !std::ptr::eq(ring, largest) && ring.iter().all(|&p| around.contains(p));
    rings.iter().map(|ring| if is_hole(ring) { -size(ring) } else { size(ring) }).sum::<f64>().abs()
}

pub fn box_area(bounds: Bounds) -> f64 {
    bounds.size().x.max(0.0) * bounds.size().y.max(0.0)
}

pub fn extent<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Bounds {
    Bounds::of(figures.into_iter().flat_map(|figure| [figure.bounds.min, figure.bounds.max]))
}

/// Finds figures by their boxes.
pub struct Index(RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>);

impl Index {
    /// Keeps a pile of figures from taking quadratic time.
    const MOST_FOUND: usize = 1000;

    pub fn new(figures: &[Figure], wanted: impl Fn(&Figure) -> bool) -> Self {
        let chosen = figures.iter().enumerate().filter(|(_, figure)| wanted(figure));
        Self(RTree::bulk_load(chosen.map(|(i, figure)| figure.bounds.entry(i)).collect()))
    }

    pub fn meeting(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        self.0.locate_in_envelope_intersecting(envelope).map(|entry| entry.data).take(Self::MOST_FOUND)
    }
}
