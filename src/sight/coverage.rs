//! What a growing set of views has left unseen.
//!
//! Each triangle keeps its still-unseen convex pieces, and a view's cones clip them. No union of
//! polygons is ever taken, so the cost of a view depends only on what it sees.

use std::sync::{Arc, LazyLock};

use super::aim;
use crate::geometry::convex::{self, HalfPlane, Overlap};
use crate::geometry::{Bounds, Cone, Point};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, TriangleId, Visitor};
use crate::scene::Lens;

/// A range circle is clipped as a polygon of this many sides and the same area. It strays from the
/// circle by under 3e-4 of the range.
const CIRCLE_SIDES: usize = 128;

/// The outward normals of that polygon, and how far its sides lie from the middle at range 1.
static CIRCLE: LazyLock<(Vec<Point>, f64)> = LazyLock::new(|| {
    let half_side = std::f64::consts::PI / CIRCLE_SIDES as f64;
    // A square first, then an octagon and so on, which keeps every offcut close to the circle.
    let sides = (0..CIRCLE_SIDES).map(|side| side.reverse_bits() >> (usize::BITS - CIRCLE_SIDES.ilog2()));
    let normals = sides.map(|side| Point::from_angle(2.0 * half_side * side as f64));
    (normals.collect(), (half_side / libm::tan(half_side)).sqrt())
});

/// A convex polygon, relative to the middle of the mesh so that far-off levels lose no precision.
type Piece = Vec<Point>;

#[derive(Clone, Debug)]
pub struct Coverage {
    mesh: Arc<Mesh>,
    unseen: Vec<Vec<Piece>>,
    /// For each component, how many of its triangles still hold a piece.
    unfinished: Vec<usize>,
    seen_area: f64,
    expansion: Expansion,
}

impl Coverage {
    /// Nothing is seen yet.
    pub fn new(mesh: &Arc<Mesh>) -> Self {
        let origin = mesh.bounds().centre();
        let mut unfinished = vec![0; mesh.component_areas().len()];
        let unseen = mesh.triangles().map(|triangle| {
            unfinished[mesh.component(triangle)] += 1;
            vec![mesh.corners(triangle).map(|corner| corner - origin).to_vec()]
        });
        let unseen = unseen.collect();
        Self { mesh: mesh.clone(), unseen, unfinished, seen_area: 0.0, expansion: Expansion::default() }
    }

    /// The share of all floor that is seen. It is 1 only if no piece at all is left.
    pub fn share(&self) -> f64 {
        if self.unfinished.iter().all(|&count| count == 0) {
            return 1.0;
        }
        (self.seen_area / self.mesh.area()).min(1.0 - f64::EPSILON)
    }

    pub fn sees_all_of(&self, component: usize) -> bool {
        self.unfinished[component] == 0
    }

    /// The area that a view would add.
    pub fn gain(&mut self, eye: Spot, lens: &Lens) -> f64 {
        self.sweep(eye, lens, None::<fn(&[Point])>)
    }

    /// Adds a view, and returns the area that it added.
    pub fn add(&mut self, eye: Spot, lens: &Lens) -> f64 {
        self.sweep(eye, lens, Some(|_: &[Point]| {}))
    }

    /// Adds a view, and hands over the triangles of floor that it is the first to see.
    pub fn reveal(&mut self, eye: Spot, lens: &Lens, mut revealed: impl FnMut([Point; 3])) {
        let origin = self.mesh.bounds().centre();
        let each = |piece: &[Point]| convex::fan(piece).for_each(|part| revealed(part.map(|p| p + origin)));
        self.sweep(eye, lens, Some(each));
    }

    pub(super) fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Relative to the middle of the mesh's bounds.
    pub(super) fn unseen_in(&self, triangle: TriangleId) -> &[Piece] {
        &self.unseen[triangle.index()]
    }

    /// Takes the seen pieces away only if there is something to hand them to.
    fn sweep(&mut self, eye: Spot, lens: &Lens, taker: Option<impl FnMut(&[Point])>) -> f64 {
        let Self { mesh, unseen, unfinished, expansion, .. } = self;
        if unfinished[mesh.component(eye.triangle)] == 0 {
            return 0.0;
        }
        let (range, cutter) = (lens.range, Cutter::default());
        let mut sweep = Sweep { mesh, unseen, unfinished, eye: eye.point, range, taker, area: 0.0, cutter };
        aim::expand(expansion, mesh, eye, lens, &mut sweep);
        if sweep.taker.is_some() {
            self.seen_area += sweep.area;
        }
        sweep.area
    }
}

struct Sweep<'a, F> {
    mesh: &'a Mesh,
    unseen: &'a mut [Vec<Piece>],
    unfinished: &'a mut [usize],
    eye: Point,
    range: Option<f64>,
    taker: Option<F>,
    area: f64,
    cutter: Cutter,
}

impl<F: FnMut(&[Point])> Visitor for Sweep<'_, F> {
    #[inline]
    fn crosses(&mut self, edge: EdgeId, _: &Cone) -> bool {
        self.range.is_none_or(|range| aim::in_range(self.eye, self.mesh.ends(edge), range * 1.001))
    }

    #[inline]
    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        if !self.unseen[triangle.index()].is_empty() {
            self.clip(triangle, cone);
        }
    }
}

impl<F: FnMut(&[Point])> Sweep<'_, F> {
    fn clip(&mut self, triangle: TriangleId, cone: &Cone) {
        let eye = self.eye - self.mesh.bounds().centre();
        let thickness = 1e-3 * self.mesh.tolerance();
        let sides = [cone.right, cone.left.reversed()]
            .map(|ray| HalfPlane::new(eye, ray.direction(self.eye), thickness));
        let Self { cutter, taker, .. } = self;
        let pieces = &mut self.unseen[triangle.index()];
        let mut rests = Vec::new();
        pieces.retain(|piece| {
            let out_of_range =
                |range: f64| !Bounds::of(piece.iter().copied()).grown(range * 1.001).contains(eye);
            if self.range.is_some_and(out_of_range)
                || sides.iter().any(|side| side.overlap(piece) == Overlap::Outside)
            {
                return true;
            }
            cutter.start(piece);
            let within_range = |cutter: &mut Cutter, range| cutter.cut_to_circle(eye, range, thickness);
            if !sides.iter().all(|side| cutter.cut(side))
                || !self.range.is_none_or(|r| within_range(cutter, r))
            {
                return true;
            }
            self.area += convex::area(&cutter.kept);
            let Some(taker) = taker else { return true };
            taker(&cutter.kept);
            cutter.offcuts(piece, &mut rests);
            false
        });
        pieces.append(&mut rests);
        if pieces.is_empty() {
            self.unfinished[self.mesh.component(triangle)] -= 1;
        }
    }
}

/// Narrows one piece down, and remembers the cuts so that the offcuts are made only when needed.
#[derive(Default)]
struct Cutter {
    kept: Piece,
    spare: Piece,
    cuts: Vec<HalfPlane>,
}

impl Cutter {
    fn start(&mut self, piece: &[Point]) {
        piece.clone_into(&mut self.kept);
        self.cuts.clear();
    }

    /// Returns whether anything is left.
    fn cut(&mut self, side: &HalfPlane) -> bool {
        let overlap = side.overlap(&self.kept);
        if overlap == Overlap::Across {
            side.clip(&self.kept, &mut self.spare);
            std::mem::swap(&mut self.kept, &mut self.spare);
            self.cuts.push(*side);
        }
        overlap != Overlap::Outside
    }

    fn cut_to_circle(&mut self, centre: Point, range: f64, thickness: f64) -> bool {
        let (normals, inner) = (&CIRCLE.0, CIRCLE.1 * range);
        self.kept.iter().all(|corner| corner.distance(centre) <= inner)
            || normals
                .iter()
                .all(|&normal| self.cut(&HalfPlane::new(centre + normal * inner, normal.left(), thickness)))
    }

    fn offcuts(&mut self, piece: &[Point], offcuts: &mut Vec<Piece>) {
        piece.clone_into(&mut self.kept);
        for side in &self.cuts {
            let mut offcut = Vec::with_capacity(self.kept.len() + 1);
            side.flipped().clip(&self.kept, &mut offcut);
            offcuts.push(offcut);
            side.clip(&self.kept, &mut self.spare);
            std::mem::swap(&mut self.kept, &mut self.spare);
        }
    }
}
