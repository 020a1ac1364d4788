//! Finds the triangle under a point.

use super::{EdgeId, Expansion, Mesh, TriangleId, VertexId};
use crate::geometry::{Bounds, Buckets, Point, convex, orient, ranked, triangle_contains};
use crate::scene::Place;

/// A point of a mesh, with a triangle that holds it exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub point: Point,
    pub triangle: TriangleId,
}

/// A uniform grid that lists the triangles in or very near each cell.
#[derive(Debug)]
pub(super) struct Cells {
    origin: Point,
    per_unit: f64,
    columns: usize,
    rows: usize,
    pub(super) triangles: Buckets<TriangleId>,
}

impl Default for Cells {
    fn default() -> Self {
        Self { origin: Point::default(), per_unit: 0.0, columns: 1, rows: 1, triangles: Buckets::new(1, &[]) }
    }
}

impl Cells {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let (count, size) = (mesh.triangle_count() as f64, mesh.bounds.size());
        let extents = mesh.triangles().map(|triangle| Bounds::of(mesh.corners(triangle)).size());
        let reach: f64 = extents.map(|extent| extent.x + extent.y).sum();
        // Two cells a triangle, but coarser where long triangles would each be listed very often.
        let side = (size.x * size.y / (2.0 * count)).sqrt().max(reach.max(size.x + size.y) / (12.0 * count));
        let [columns, rows] = [size.x, size.y].map(|length| (length / side) as usize + 1);
        let mut cells =
            Self { origin: mesh.bounds.min, per_unit: side.recip(), columns, rows, ..Self::default() };
        let mut pairs = Vec::new();
        for triangle in mesh.triangles() {
            let corners = mesh.corners(triangle);
            let bounds = Bounds::of(corners).grown(mesh.tolerance);
            for row in cells.row(bounds.min.y)..=cells.row(bounds.max.y) {
                let low = cells.origin.y + row as f64 * side;
                let strip =
                    convex::x_range(&corners, low - 2.0 * mesh.tolerance, low + side + 2.0 * mesh.tolerance);
                let Some((left, right)) = strip else { continue };
                let span = cells.column(left - mesh.tolerance)..=cells.column(right + mesh.tolerance);
                pairs.extend(span.map(|column| ((row * columns + column) as u32, triangle)));
            }
        }
        cells.triangles = Buckets::new(columns * rows, &pairs);
        cells
    }

    #[inline]
    fn column(&self, x: f64) -> usize {
        (((x - self.origin.x) * self.per_unit) as usize).min(self.columns - 1)
    }

    #[inline]
    fn row(&self, y: f64) -> usize {
        (((y - self.origin.y) * self.per_unit) as usize).min(self.rows - 1)
    }

    #[inline]
    fn at(&self, point: Point) -> &[TriangleId] {
        &self.triangles[self.row(point.y) * self.columns + self.column(point.x)]
    }

    pub(super) fn within(&self, bounds: Bounds) -> impl Iterator<Item = TriangleId> {
        let (left, right) = (self.column(bounds.min.x), self.column(bounds.max.x));
        let rows = self.row(bounds.min.y)..=self.row(bounds.max.y);
        let cells = rows.flat_map(move |row| row * self.columns + left..=row * self.columns + right);
        cells.flat_map(|cell| self.triangles[cell].iter().copied())
    }
}

impl Mesh {
    /// The spot for a place, or `None` if it is off the floor by more than [`Self::tolerance`].
    pub fn locate(&self, place: Place) -> Option<Spot> {
        if !self.bounds.grown(self.tolerance).contains(place.at) {
            return None;
        }
        let place = Place { floor: self.floor_meant(place, self.tolerance)?, ..place };
        if let Some(spot) = place.side.and_then(|side| self.locate_beside(place, side)) {
            return Some(spot);
        }
        let mut holders = self.holders(place.at, place.floor);
        let Some(first) = holders.next() else { return self.nearest(place, self.tolerance) };
        if self.sides_under(first).next().is_none() {
            return Some(first);
        }
        let width =
            |spot: Spot| self.vertex_at(spot).map_or(std::f64::consts::PI, |vertex| self.angle(vertex));
        Some(holders.fold(first, |widest, spot| if width(spot) > width(widest) { spot } else { widest }))
    }

    #[inline]
    fn holders(&self, point: Point, floor: u16) -> impl Iterator<Item = Spot> {
        let holds =
            move |&t: &TriangleId| triangle_contains(self.corners(t), point) && self.floor(t) == floor;
        self.cells.at(point).iter().copied().filter(holds).map(move |triangle| Spot { point, triangle })
    }

    /// Adds the spot on each floor that holds a point exactly.
    #[inline]
    pub fn spots_at(&self, point: Point, spots: &mut Vec<Spot>) {
        let known = spots.len();
        for &triangle in self.cells.at(point).iter().filter(|&&t| triangle_contains(self.corners(t), point)) {
            if spots[known..].iter().all(|spot| self.floor(spot.triangle) != self.floor(triangle)) {
                spots.push(Spot { point, triangle });
            }
            if self.up.is_none() {
                break;
            }
        }
    }

    fn locate_beside(&self, place: Place, side: Point) -> Option<Spot> {
        let probe = place.at + side.unit() * (4.0 * self.tolerance);
        let beside = self.holders(probe, place.floor).next().filter(|_| probe.is_finite())?;
        let exact = triangle_contains(self.corners(beside.triangle), place.at);
        Some(if exact { Spot { point: place.at, ..beside } } else { beside })
    }

    /// The nearest spot on a wall, if one lies within `reach`.
    pub fn nearest(&self, place: Place, reach: f64) -> Option<Spot> {
        let place = Place { floor: self.floor_meant(place, reach)?, ..place };
        let near = self.cells.within(Bounds::of([place.at]).grown(reach));
        let walls = near.filter(|&t| self.floor(t) == place.floor).flat_map(TriangleId::edges);
        let ends_floor =
            |&edge: &EdgeId| self.twin(edge).is_none_or(|twin| self.floor(twin.triangle()) != place.floor);
        let hits = walls.filter(ends_floor).map(|wall| {
            let [a, b] = self.ends(wall);
            let point = place.at.nearest_on(a, b);
            (point.distance(place.at), point, wall)
        });
        let (_, point, wall) = hits.filter(|hit| hit.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Half of all points rounded onto a slanted wall land outside it, so step in until one does not.
        let ([a, b], triangle) = (self.ends(wall), wall.triangle());
        let steps = std::iter::successors(Some(1e-8 * self.tolerance), |step| Some(2.0 * step));
        let steps = std::iter::once(0.0).chain(steps.take_while(|&step| step < self.tolerance));
        let inside = steps.map(|step| point + (b - a).left().unit() * step).find_map(|point| {
            let own = triangle_contains(self.corners(triangle), point).then_some(Spot { point, triangle });
            own.or_else(|| self.holders(point, place.floor).next())
        });
        Some(inside.unwrap_or_else(|| self.spot_in(triangle, point)))
    }

    /// The spot for a point that was rounded while on or in a triangle, and may have left it.
    pub fn spot_in(&self, triangle: TriangleId, point: Point) -> Spot {
        let corners = self.corners(triangle);
        let middle = convex::middle(&corners);
        let shares = std::iter::once(0.0).chain(std::iter::successors(Some(f64::EPSILON), |s| Some(s * 2.0)));
        let mut tries = shares.take_while(|&share| share <= 1.0).map(|share| point.towards(middle, share));
        Spot { point: tries.find(|&p| triangle_contains(corners, p)).unwrap_or(corners[0]), triangle }
    }

    /// The triangles that may overlap a box, in order.
    pub fn triangles_near(&self, bounds: Bounds) -> Vec<TriangleId> {
        let near: Vec<_> = self.cells.within(bounds).filter(|_| bounds.overlaps(&self.bounds)).collect();
        let numbers: Vec<f64> = near.iter().map(|triangle| triangle.index() as f64).collect();
        let mut near: Vec<_> = ranked(&numbers).into_iter().map(|i| near[i]).collect();
        near.dedup();
        near
    }

    /// The spot a share of the way along a straight walk, on the walker's side of any thin wall.
    /// `None` if rounding leaves no such spot, or if it is [`Self::near_vertex`].
    pub fn spot_between(&self, expansion: &mut Expansion, from: Spot, to: Spot, share: f64) -> Option<Spot> {
        let (at, floor) = (from.point.towards(to.point, share), self.floor(to.triangle));
        if self.is_layered() {
            return self.walk(from, at, drop).filter(|&spot| !self.near_vertex(spot));
        }
        let clear_of_sides = |spot: &Spot| {
            let clear = |[a, b]: [Point; 2]| (b - a).cross(at - a) > 8.0 * self.tolerance * a.distance(b);
            floor == self.floor(from.triangle) && convex::sides(&self.corners(spot.triangle)).all(clear)
        };
        let beside = || {
            let left = (to.point - from.point).left();
            let sides = [left, -left].map(|side| self.locate(Place { at, floor, side: Some(side), z: None }));
            sides
                .into_iter()
                .flatten()
                .find(|&spot| [from, to].iter().all(|&end| expansion.sees(self, spot, end)))
        };
        self.holders(at, floor)
            .next()
            .filter(clear_of_sides)
            .or_else(beside)
            .filter(|&spot| !self.near_vertex(spot))
    }

    /// Whether a spot is within a millionth of the diagonal of a corner of its triangle. So close, its
    /// view changes wholly when its coordinates are printed to fewer digits.
    pub fn near_vertex(&self, spot: Spot) -> bool {
        let near = 1e-6 * self.bounds.diagonal();
        self.corners(spot.triangle).iter().any(|corner| corner.distance(spot.point) < near)
    }

    pub fn vertex_spot(&self, vertex: VertexId) -> Spot {
        Spot { point: self.point(vertex), triangle: self.leaving[vertex.index()].triangle() }
    }

    /// The place to store for a spot. It has a side only where a bare point would mean another spot.
    pub fn place(&self, spot: Spot) -> Place {
        let sided = self.sided_place(spot);
        let mut holders = self.holders(spot.point, sided.floor);
        let shared = holders.any(|other| self.triangles_at(spot).all(|triangle| triangle != other.triangle));
        Place { side: sided.side.filter(|_| shared), ..sided }
    }

    /// A point that means this spot with no side given. On a thin wall or a pinch, it is a hair inside.
    pub fn bare_point(&self, spot: Spot) -> Point {
        let sided = self.sided_place(spot);
        let found = self.locate(Place { side: None, ..sided });
        let same = found.is_some_and(|found| self.is_same_spot(spot, found));
        if same { spot.point } else { spot.point + sided.side.unwrap_or_default() * self.tolerance }
    }

    fn sided_place(&self, spot: Spot) -> Place {
        let side = (convex::middle(&self.corners(spot.triangle)) - spot.point).unit();
        let z = self.layered.then(|| self.height_at(spot));
        Place { at: spot.point, floor: self.floor(spot.triangle), side: Some(side), z }
    }

    /// The same position as a spot of another mesh of the level.
    pub fn carry(&self, spot: Spot, from: &Mesh) -> Option<Spot> {
        if std::ptr::eq(self, from) { Some(spot) } else { self.locate(from.sided_place(spot)) }
    }

    /// The height of the surface at a spot.
    pub fn height_at(&self, spot: Spot) -> f64 {
        spot.point.height_on(self.corners_in_space(spot.triangle))
    }

    #[inline]
    pub fn vertex_at(&self, spot: Spot) -> Option<VertexId> {
        spot.triangle.edges().map(|e| self.origin(e)).into_iter().find(|&v| self.point(v) == spot.point)
    }

    /// The sides of its own triangle that a spot lies on.
    #[inline]
    pub(super) fn sides_under(&self, spot: Spot) -> impl Iterator<Item = EdgeId> {
        spot.triangle.edges().into_iter().filter(move |&edge| {
            let [a, b] = self.ends(edge);
            orient(spot.point, a, b) == 0.0
        })
    }

    /// The triangles that hold a spot: its own, and those joined to that round it.
    pub fn triangles_at(&self, spot: Spot) -> impl Iterator<Item = TriangleId> {
        let vertex = self.vertex_at(spot);
        let across = self.sides_under(spot).filter_map(|edge| self.twin(edge)).map(EdgeId::triangle);
        let own = vertex.is_none().then(|| std::iter::once(spot.triangle).chain(across));
        vertex.into_iter().flat_map(|v| self.fan(v).map(EdgeId::triangle)).chain(own.into_iter().flatten())
    }

    /// Whether two spots at one point lie on the same floor, and on the same side of any thin wall.
    #[inline]
    pub fn is_same_spot(&self, spot: Spot, other: Spot) -> bool {
        spot.triangle == other.triangle || self.triangles_at(spot).any(|triangle| triangle == other.triangle)
    }

    /// The angle of floor round a vertex, in radians.
    fn angle(&self, vertex: VertexId) -> f64 {
        let angle = |edge: EdgeId| {
            let ([apex, right], [left, _]) = (self.ends(edge), self.ends(edge.previous()));
            (right - apex).angle_to(left - apex)
        };
        self.fan(vertex).map(angle).sum()
    }
}
