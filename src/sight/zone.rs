//! A part of the floor, and exactly how much of it an eye sees.

use crate::geometry::convex::{self, HalfPlane};
use crate::geometry::{Bounds, Buckets, Cone, Point};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, TriangleId, Visitor};

/// Convex pieces, each within one triangle of a mesh. They are numbered in the order given.
#[derive(Clone, Debug)]
pub struct Zone {
    corners: Buckets<Point>,
    triangles: Vec<TriangleId>,
    filed: Buckets<u32>,
    bounds: Bounds,
    area: f64,
}

/// Scratch space for looking at zones.
#[derive(Clone, Debug, Default)]
pub struct Gaze {
    expansion: Expansion,
    clipper: convex::Clipper,
}

impl Zone {
    pub fn new(mesh: &Mesh, pieces: impl IntoIterator<Item = (TriangleId, Vec<Point>)>) -> Self {
        let (mut corners, mut triangles, mut area) = (Buckets::empty(), Vec::new(), 0.0);
        for (triangle, piece) in pieces {
            corners.push(&piece);
            triangles.push(triangle);
            area += convex::area(&piece);
        }
        let pairs: Vec<_> = (0..).zip(&triangles).map(|(i, triangle)| (triangle.index() as u32, i)).collect();
        let bounds = Bounds::of(corners.items().iter().copied()).grown(mesh.tolerance());
        Self { filed: Buckets::new(mesh.triangle_count(), &pairs), corners, triangles, bounds, area }
    }

    pub fn whole(mesh: &Mesh) -> Self {
        Self::new(mesh, mesh.triangles().map(|triangle| (triangle, mesh.corners(triangle).to_vec())))
    }

    /// What lies on another mesh of the same level, and for each of its pieces, the one here that it is part of.
    pub fn onto(&self, own: &Mesh, mesh: &Mesh) -> (Self, Vec<usize>) {
        if std::ptr::eq(own, mesh) {
            return (self.clone(), (0..self.triangles.len()).collect());
        }
        let (mut clipper, mut pieces, mut origins) = (convex::Clipper::default(), Vec::new(), Vec::new());
        for (index, (holder, piece)) in self.pieces().enumerate() {
            let near = mesh.triangles_near(Bounds::of(piece.iter().copied()));
            for triangle in
                near.into_iter().filter(|&near| mesh.is_layered() || mesh.floor(near) == own.floor(holder))
            {
                let [a, b, c] = mesh.corners(triangle);
                let sides = [[a, b], [b, c], [c, a]].map(|[a, b]| HalfPlane::new(a, b - a, mesh.tolerance()));
                if let Some(common) = clipper.clip(piece, &sides).filter(|common| convex::area(common) > 0.0)
                {
                    pieces.push((triangle, common.to_vec()));
                    origins.push(index);
                }
            }
        }
        (Self::new(mesh, pieces), origins)
    }

    pub fn area(&self) -> f64 {
        self.area
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    pub fn pieces(&self) -> impl Iterator<Item = (TriangleId, &[Point])> {
        self.triangles.iter().enumerate().map(|(index, &triangle)| (triangle, &self.corners[index]))
    }

    pub fn contains(&self, mesh: &Mesh, spot: Spot) -> bool {
        let mut pieces = mesh.triangles_at(spot).flat_map(|triangle| &self.filed[triangle.index()]);
        let near =
            |piece: &[Point]| convex::nearest(piece, spot.point).distance(spot.point) <= mesh.tolerance();
        self.bounds.contains(spot.point) && pieces.any(|&piece| near(&self.corners[piece as usize]))
    }

    /// A point that lies in both zones, if they overlap.
    pub fn common_point(&self, other: &Self) -> Option<Spot> {
        let mut clipper = convex::Clipper::default();
        self.pieces().find_map(|(triangle, piece)| {
            let sides: Vec<_> = convex::sides(piece).map(|[a, b]| HalfPlane::new(a, b - a, 0.0)).collect();
            let mut others =
                other.filed[triangle.index()].iter().map(|&other_piece| &other.corners[other_piece as usize]);
            others.find_map(|other| {
                clipper.clip(other, &sides).map(|part| Spot { point: convex::middle(part), triangle })
            })
        })
    }

    /// Hands over each part of a wanted piece that is in view, with the piece's number and triangle.
    #[inline]
    pub fn each_seen(
        &self,
        mesh: &Mesh,
        eye: Spot,
        gaze: &mut Gaze,
        wanted: impl FnMut(usize) -> bool,
        visit: impl FnMut(usize, TriangleId, &[Point]),
    ) {
        if !self.is_empty() {
            let (middle, half) = (self.bounds.centre(), self.bounds.size() * 0.5);
            let Gaze { expansion, clipper } = gaze;
            expansion.all_round(
                mesh,
                eye,
                &mut Look { zone: self, mesh, eye: eye.point, middle, half, clipper, wanted, visit },
            );
        }
    }

    /// The share of the zone that is in view, which is also the share of it that sees the eye.
    pub fn share_seen(&self, mesh: &Mesh, eye: Spot, gaze: &mut Gaze) -> f64 {
        let mut area = 0.0;
        self.each_seen(mesh, eye, gaze, |_| true, |_, _, part| area += convex::area(part));
        (area / self.area).clamp(0.0, 1.0)
    }

    /// The area and the middle of the largest convex part that is in view.
    pub fn largest_seen(&self, mesh: &Mesh, eye: Spot, gaze: &mut Gaze) -> Option<(f64, Point)> {
        let mut best = (0.0, Point::default());
        self.each_seen(
            mesh,
            eye,
            gaze,
            |_| true,
            |_, _, part| {
                if convex::area(part) > best.0 {
                    best = (convex::area(part), convex::middle(part));
                }
            },
        );
        Some(best).filter(|best| best.0 > 0.0)
    }

    /// The nearest spot of the zone that is in view.
    pub fn nearest_seen(&self, mesh: &Mesh, eye: Spot, gaze: &mut Gaze) -> Option<Spot> {
        let mut best = (f64::INFINITY, None);
        self.each_seen(
            mesh,
            eye,
            gaze,
            |_| true,
            |_, triangle, part| {
                let point = convex::nearest(part, eye.point);
                if point.distance(eye.point) < best.0 {
                    best = (point.distance(eye.point), Some((triangle, point)));
                }
            },
        );
        best.1.map(|(triangle, point)| mesh.spot_in(triangle, point))
    }
}

/// The two half-planes whose common part is a cone.
#[inline]
pub fn cone_sides(eye: Point, cone: &Cone, thickness: f64) -> [HalfPlane; 2] {
    [cone.right, cone.left.reversed()].map(|ray| HalfPlane::new(eye, ray.direction(eye), thickness))
}

struct Look<'a, W, V> {
    zone: &'a Zone,
    mesh: &'a Mesh,
    eye: Point,
    /// Of the zone's box.
    middle: Point,
    half: Point,
    clipper: &'a mut convex::Clipper,
    wanted: W,
    visit: V,
}

impl<W: FnMut(usize) -> bool, V: FnMut(usize, TriangleId, &[Point])> Visitor for Look<'_, W, V> {
    /// Only cones that still lead to the zone's box are followed.
    #[inline]
    fn crosses(&mut self, edge: EdgeId, cone: &Cone) -> bool {
        let reaches_left = |from: Point, along: Point| {
            along.cross(self.middle - from) + along.x.abs() * self.half.y + along.y.abs() * self.half.x > 0.0
        };
        let [right, left] = self.mesh.ends(edge);
        reaches_left(self.eye, cone.right.direction(self.eye))
            & reaches_left(self.eye, -cone.left.direction(self.eye))
            & reaches_left(left, right - left)
    }

    #[inline]
    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        let pieces = &self.zone.filed[triangle.index()];
        if pieces.is_empty() {
            return;
        }
        let sides = cone_sides(self.eye, cone, 1e-3 * self.mesh.tolerance());
        for piece in pieces.iter().map(|&piece| piece as usize).filter(|&piece| (self.wanted)(piece)) {
            if let Some(part) = self.clipper.clip(&self.zone.corners[piece], &sides) {
                (self.visit)(piece, triangle, part);
            }
        }
    }
}
