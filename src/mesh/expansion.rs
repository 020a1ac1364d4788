//! Triangular expansion (Bungiu, Hemmer, Hershberger, Huang and Kröller, 2014): walks outwards from
//! an eye through every triangle that it sees, narrowing a cone at each vertex.
//!
//! It departs from the paper in being iterative, and in dropping cones of zero width, so a view has
//! no antennae. Views, coverage, the corner graph and distance fields are all [`Visitor`]s of it.

use super::{EdgeId, Mesh, Spot, TriangleId, VertexId};
use crate::geometry::{Cone, Point, Ray, orient, triangle_contains};

/// Receives what an eye sees. Stops come in anticlockwise order.
pub trait Visitor {
    /// Begins the cones that leave one of the eye's own triangles. `joined` says whether they
    /// continue from the last ones without a gap.
    #[inline]
    fn begin(&mut self, _joined: bool) {}

    /// The part of this triangle in the cone is seen. A triangle may come again, with another cone.
    #[inline]
    fn triangle(&mut self, _triangle: TriangleId, _cone: &Cone) {}

    /// The origin of `leaving` is seen, through the triangle of `leaving`. `behind` is a nearer
    /// vertex that the line of sight grazes. A vertex may come twice.
    #[inline]
    fn vertex(&mut self, _leaving: EdgeId, _behind: Option<VertexId>) {}

    /// Whether to look on through an open edge, which runs from right to left.
    #[inline]
    fn crosses(&mut self, _edge: EdgeId, _cone: &Cone) -> bool {
        true
    }

    /// The cone ends at this edge: a wall, or one that [`Self::crosses`] refused.
    #[inline]
    fn stop(&mut self, _ends: [Point; 2], _cone: &Cone) {}
}

/// All that one step of the walk reads, for one half-edge, kept together for the cache.
#[derive(Clone, Copy, Debug)]
pub(super) enum Beyond {
    Wall([Point; 2]),
    /// The far triangle's third vertex, and its two other sides.
    Open {
        apex: Point,
        vertex: VertexId,
        right: EdgeId,
        left: EdgeId,
    },
}

impl Beyond {
    pub(super) fn new(mesh: &Mesh, edge: EdgeId) -> Self {
        mesh.twin(edge).map_or(Self::Wall(mesh.ends(edge)), |twin| {
            let vertex = mesh.origin(twin.previous());
            Self::Open { apex: mesh.point(vertex), vertex, right: twin.next(), left: twin.previous() }
        })
    }
}

/// A cone about to leave a triangle by `edge`, with the vertices that bound it on the right and left.
#[derive(Clone, Copy, Debug)]
struct Beam {
    edge: EdgeId,
    cone: Cone,
    bounds: [Option<VertexId>; 2],
}

impl Beam {
    fn through(mesh: &Mesh, edge: EdgeId) -> Self {
        let bounds = [mesh.origin(edge), mesh.origin(edge.next())];
        let [right, left] = bounds.map(|vertex| Ray::towards(mesh.point(vertex)));
        Self { edge, cone: Cone { right, left }, bounds: bounds.map(Some) }
    }

    /// The part that lies left of a ray's line, if it has any width.
    fn left_of(mut self, eye: Point, line: Ray) -> Option<Self> {
        let [right, left] = [self.cone.right, self.cone.left].map(|ray| line.side_of_ray(eye, ray));
        if right < 0.0 {
            (self.cone.right, self.bounds[0]) = (line, None);
        }
        if left < 0.0 {
            (self.cone.left, self.bounds[1]) = (line.reversed(), None);
        }
        (right > 0.0 || left > 0.0).then_some(self)
    }
}

/// Scratch space for expansions. Reusing one saves all allocation.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    /// The sides that face the eye, of the triangles that hold it, anticlockwise.
    exits: Vec<EdgeId>,
    pending: Vec<Beam>,
}

impl Expansion {
    /// Looks all round.
    #[inline]
    pub fn all_round(&mut self, mesh: &Mesh, eye: Spot, visitor: &mut impl Visitor) {
        let closed = self.find_exits(mesh, eye);
        for i in 0..self.exits.len() {
            visitor.begin(closed || i > 0);
            self.follow(mesh, eye.point, Beam::through(mesh, self.exits[i]), visitor);
        }
    }

    /// Looks through each of the sectors in turn.
    pub fn within(&mut self, mesh: &Mesh, eye: Spot, sectors: &[Cone], visitor: &mut impl Visitor) {
        self.find_exits(mesh, eye);
        let at = eye.point;
        let mut last: Option<Ray> = None;
        for sector in sectors {
            let clipped = |edge| {
                Beam::through(mesh, edge).left_of(at, sector.right)?.left_of(at, sector.left.reversed())
            };
            // The exits go round in order, but the sector may begin anywhere among them.
            let beams = self.exits.iter().enumerate().filter_map(|(i, &edge)| Some((i, clipped(edge)?.cone)));
            let rightmost =
                beams.reduce(|a, b| if a.1.right.side_of_ray(at, b.1.right) < 0.0 { b } else { a });
            let Some((first, _)) = rightmost else { continue };
            for i in (first..self.exits.len()).chain(0..first) {
                let Some(beam) = clipped(self.exits[i]) else { continue };
                let right = beam.cone.right;
                visitor.begin(last.is_some_and(|ray| {
                    ray.side_of_ray(at, right) == 0.0 && ray.direction(at).dot(right.direction(at)) > 0.0
                }));
                last = Some(beam.cone.left);
                self.follow(mesh, at, beam, visitor);
            }
        }
    }

    /// Whether the straight line between two spots stays on the mesh. It may graze walls, but on
    /// one side only: a line that threads between two corners exactly in line does not pass.
    pub fn sees(&mut self, mesh: &Mesh, eye: Spot, target: Spot) -> bool {
        let mut line = Line { mesh, eye: eye.point, target, arrived: false };
        if mesh.component(eye.triangle) == mesh.component(target.triangle) {
            self.all_round(mesh, eye, &mut line);
        }
        line.arrived
    }

    /// Returns whether the exits go all the way round the eye.
    #[inline]
    fn find_exits(&mut self, mesh: &Mesh, eye: Spot) -> bool {
        self.exits.clear();
        let Some(side) = mesh.sides_under(eye).next() else {
            self.exits.extend(eye.triangle.edges());
            return true;
        };
        if let Some(vertex) = mesh.vertex_at(eye) {
            self.exits.extend(mesh.fan(vertex).map(EdgeId::next));
            return mesh.wall_from(vertex).is_none();
        }
        self.exits
            .extend(std::iter::once(side).chain(mesh.twin(side)).flat_map(|e| [e.next(), e.previous()]));
        !mesh.is_wall(side)
    }

    #[inline]
    fn follow(&mut self, mesh: &Mesh, eye: Point, beam: Beam, visitor: &mut impl Visitor) {
        let Beam { mut edge, mut cone, mut bounds } = beam;
        visitor.triangle(edge.triangle(), &cone);
        for (bound, leaving) in bounds.into_iter().zip([edge, edge.next()]) {
            if bound.is_some() {
                visitor.vertex(leaving, None);
            }
        }
        loop {
            match mesh.beyond[edge.index()] {
                Beyond::Open { apex, vertex, right, left } if visitor.crosses(edge, &cone) => {
                    visitor.triangle(left.triangle(), &cone);
                    let (from_right, from_left) = (cone.right.side(eye, apex), cone.left.side(eye, apex));
                    if from_right < 0.0 {
                        edge = left;
                    } else if from_left > 0.0 {
                        edge = right;
                    } else if from_right == 0.0 {
                        visitor.vertex(left, bounds[0]);
                        (edge, cone.right, bounds[0]) = (left, Ray::towards(apex), Some(vertex));
                    } else {
                        if from_left == 0.0 {
                            visitor.vertex(left, bounds[1]);
                        } else {
                            visitor.vertex(left, None);
                            let cone = Cone { right: Ray::towards(apex), ..cone };
                            self.pending.push(Beam { edge: left, cone, bounds: [Some(vertex), bounds[1]] });
                        }
                        (edge, cone.left, bounds[1]) = (right, Ray::towards(apex), Some(vertex));
                    }
                    continue;
                }
                Beyond::Open { .. } => visitor.stop(mesh.ends(edge), &cone),
                Beyond::Wall(ends) => visitor.stop(ends, &cone),
            }
            let Some(next) = self.pending.pop() else { return };
            Beam { edge, cone, bounds } = next;
        }
    }
}

/// Follows only the cones that hold a target.
struct Line<'a> {
    mesh: &'a Mesh,
    eye: Point,
    target: Spot,
    arrived: bool,
}

impl Visitor for Line<'_> {
    fn crosses(&mut self, edge: EdgeId, cone: &Cone) -> bool {
        let [right, left] = self.mesh.ends(edge);
        cone.contains(self.eye, self.target.point) && orient(self.target.point, right, left) < 0.0
    }

    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        let Self { mesh, target, .. } = *self;
        self.arrived |= cone.contains(self.eye, target.point)
            && triangle_contains(mesh.corners(triangle), target.point)
            && mesh.triangles_at(target).any(|holder| holder == triangle);
    }
}
