//! Triangle meshes of a level's floor, and the walks over them that every query shares.

mod arrangement;
mod build;
mod expansion;
mod ids;
mod locate;
mod slope;
mod solid;
mod surfaces;
mod tally;
mod terrain;
mod triangulation;
mod trim;

pub use build::Patch;
pub use expansion::{Expansion, Visitor};
pub use ids::{EdgeFlags, EdgeId, TriangleId, VertexId};
pub use locate::Spot;
pub use solid::Solid;
pub use surfaces::{MeshLink, Surfaces};

use crate::geometry::{Bounds, Point, convex};

/// A surface made of anticlockwise triangles, and defined by which of them adjoin.
///
/// Triangle `t` owns the half-edges `3t`, `3t + 1` and `3t + 2`, and lies on their left. A half-edge
/// without a twin is a wall. Each wall-bounded fan of triangles has a vertex of its own, so floors
/// may overlap in plan, walls may have no thickness, and nothing passes through a pinch point.
#[derive(Debug)]
pub struct Mesh {
    points: Vec<Point>,
    heights: Vec<f64>,
    /// For each vertex, the most clockwise half-edge that leaves it: a wall, if it touches one.
    leaving: Vec<EdgeId>,
    origins: Vec<VertexId>,
    /// Each half-edge's two points again, to save a hop through `origins`.
    ends: Vec<[Point; 2]>,
    twins: Vec<Option<EdgeId>>,
    flags: Vec<EdgeFlags>,
    beyond: Vec<expansion::Beyond>,
    floors: Vec<u16>,
    components: Vec<u32>,
    component_areas: Vec<f64>,
    bounds: Bounds,
    tolerance: f64,
    cells: locate::Cells,
    /// Some triangle is not level, so lengths follow the slope.
    sloped: bool,
    /// It is a 3D level's navmesh, whose floor numbers only tell stacked triangles apart.
    layered: bool,
    /// If its level has heights, the axis that is up in the level's file.
    up: Option<crate::scene::Up>,
    /// How far over a surface a place's height may lie. Half as far under it is allowed too.
    headroom: f64,
}

impl Mesh {
    pub fn vertex_count(&self) -> usize {
        self.points.len()
    }

    pub fn triangle_count(&self) -> usize {
        self.floors.len()
    }

    pub fn vertices(&self) -> impl Iterator<Item = VertexId> + use<> {
        (0..self.vertex_count()).map(VertexId::new)
    }

    pub fn triangles(&self) -> impl Iterator<Item = TriangleId> + use<> {
        (0..self.triangle_count()).map(TriangleId::new)
    }

    pub fn edges(&self) -> impl Iterator<Item = EdgeId> + use<> {
        (0..self.origins.len()).map(EdgeId::new)
    }

    #[inline]
    pub fn point(&self, vertex: VertexId) -> Point {
        self.points[vertex.index()]
    }

    pub fn height(&self, vertex: VertexId) -> f64 {
        self.heights[vertex.index()]
    }

    #[inline]
    pub fn origin(&self, edge: EdgeId) -> VertexId {
        self.origins[edge.index()]
    }

    #[inline]
    pub fn twin(&self, edge: EdgeId) -> Option<EdgeId> {
        self.twins[edge.index()]
    }

    #[inline]
    pub fn is_wall(&self, edge: EdgeId) -> bool {
        self.twin(edge).is_none()
    }

    pub fn flags(&self, edge: EdgeId) -> EdgeFlags {
        self.flags[edge.index()]
    }

    /// Where the half-edge starts and ends.
    #[inline]
    pub fn ends(&self, edge: EdgeId) -> [Point; 2] {
        self.ends[edge.index()]
    }

    #[inline]
    pub fn corners(&self, triangle: TriangleId) -> [Point; 3] {
        let [[a, b], _, [c, _]] = self.ends.as_chunks().0[triangle.index()];
        [a, b, c]
    }

    pub fn floor(&self, triangle: TriangleId) -> u16 {
        self.floors[triangle.index()]
    }

    /// The half-edges that leave a vertex, anticlockwise from its wall.
    pub fn fan(&self, vertex: VertexId) -> impl Iterator<Item = EdgeId> {
        let first = self.leaving[vertex.index()];
        std::iter::successors(Some(first), move |edge| self.twin(edge.previous()).filter(|&e| e != first))
    }

    /// The wall that leaves a vertex, if it lies on one.
    pub fn wall_from(&self, vertex: VertexId) -> Option<EdgeId> {
        Some(self.leaving[vertex.index()]).filter(|&edge| self.is_wall(edge))
    }

    /// The unit directions from a vertex along the wall that leaves it and the wall that arrives.
    pub fn wall_ways(&self, vertex: VertexId) -> Option<[Point; 2]> {
        let [point, after] = self.ends(self.wall_from(vertex)?);
        let [before, _] = self.ends(self.fan(vertex).last()?.previous());
        Some([after, before].map(|end| (end - point).unit()))
    }

    /// The vertices with more than half a turn of floor round them.
    pub fn jutting_spots(&self) -> impl Iterator<Item = Spot> {
        let juts = |[after, before]: [Point; 2]| {
            after.cross(before) < 0.0 || after.dot(before) > 0.0 && after.cross(before) < 1e-15
        };
        self.vertices()
            .filter(move |&vertex| self.wall_ways(vertex).is_some_and(juts))
            .map(|vertex| self.vertex_spot(vertex))
    }

    /// Each closed run of walls. The first of a component need not be its border.
    pub fn rings(&self) -> Vec<Vec<EdgeId>> {
        let mut done = vec![false; self.vertex_count()];
        let mut rings = Vec::new();
        for mut vertex in self.vertices() {
            let mut ring = Vec::new();
            while let Some(wall) = self.wall_from(vertex).filter(|_| !done[vertex.index()]) {
                done[vertex.index()] = true;
                ring.push(wall);
                vertex = self.origin(wall.next());
            }
            if !ring.is_empty() {
                rings.push(ring);
            }
        }
        rings
    }

    /// Which connected part of the mesh a triangle is in. Links do not join parts.
    #[inline]
    pub fn component(&self, triangle: TriangleId) -> usize {
        self.components[triangle.index()] as usize
    }

    pub fn component_areas(&self) -> &[f64] {
        &self.component_areas
    }

    /// In plan.
    pub fn area(&self) -> f64 {
        self.component_areas.iter().sum()
    }

    pub fn triangle_area(&self, triangle: TriangleId) -> f64 {
        convex::area(&self.corners(triangle))
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The memory of its arrays.
    pub fn bytes(&self) -> usize {
        let vertices =
            size_of_val(&self.points[..]) + size_of_val(&self.heights[..]) + size_of_val(&self.leaving[..]);
        let edges = size_of_val(&self.origins[..])
            + size_of_val(&self.ends[..])
            + size_of_val(&self.twins[..])
            + size_of_val(&self.flags[..])
            + size_of_val(&self.beyond[..]);
        vertices
            + edges
            + size_of_val(&self.floors[..])
            + size_of_val(&self.components[..])
            + self.cells.triangles.bytes()
    }

    /// How far off the floor a point may lie and still be brought onto it.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }
}
