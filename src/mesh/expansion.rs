//! Triangular expansion (Bungiu, Hemmer, Hershberger, Huang and Kröller, 2014): walks outwards from
//! an eye through every triangle that it sees, narrowing a cone at each vertex.
//!
//! It departs from the paper in two ways. Cones of zero width are dropped, so a view has no antennae.
//! And it goes breadth first with no branch on the way a cone turns: that branch cannot be predicted,
//! whereas a processor can overlap the steps of several cones.
//!
//! Views, coverage, the corner graph and distance fields are all [`Visitor`]s of this one walk.

use std::hint::select_unpredictable;

use super::{EdgeId, Mesh, Spot, TriangleId, VertexId};
use crate::geometry::{Cone, Point, Ray, orient, triangle_contains, unsure_below};

/// Receives what an eye sees: first triangles and vertices, outwards, and then the stops, anticlockwise.
pub trait Visitor {
    /// The part of this triangle in the cone is seen. A triangle may come again, with another cone.
    #[inline]
    fn triangle(&mut self, _triangle: TriangleId, _cone: &Cone) {}

    /// The origin of `leaving` is seen, through the triangle of `leaving`. `behind` is a nearer
    /// vertex that the line of sight grazes. A vertex may come twice.
    #[inline]
    fn vertex(&mut self, _leaving: EdgeId, _behind: Option<VertexId>) {}

    /// Whether to look on through an open edge, which runs from right to left. If so, the triangle
    /// beyond it comes next.
    #[inline]
    fn crosses(&mut self, _edge: EdgeId, _cone: &Cone) -> bool {
        true
    }

    /// The cone ends at this edge: a wall, or one that [`Self::crosses`] refused.
    #[inline]
    fn stop(&mut self, _ends: [Point; 2], _cone: &Cone) {}

    /// Nothing is seen between the last stop and the next.
    #[inline]
    fn gap(&mut self) {}
}

/// The triangle on the far side of an open half-edge: all that one step reads, together for the cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Beyond {
    apex: Point,
    vertex: VertexId,
    right: EdgeId,
    left: EdgeId,
    right_open: bool,
    left_open: bool,
}

impl Beyond {
    /// That of a wall is never read.
    pub(super) fn new(mesh: &Mesh, edge: EdgeId) -> Self {
        let twin = mesh.twin(edge).unwrap_or(edge);
        let (right, left) = (twin.next(), twin.previous());
        let (vertex, right_open, left_open) = (mesh.origin(left), !mesh.is_wall(right), !mesh.is_wall(left));
        Self { apex: mesh.point(vertex), vertex, right, left, right_open, left_open }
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

/// A ray from the eye, and the cone between it and the next ray anticlockwise.
#[derive(Clone, Copy, Debug)]
struct Wedge {
    ray: Ray,
    /// The edge that the cone has reached.
    edge: EdgeId,
    next: u32,
    /// The last vertex that the ray has grazed, as seen by the cone on its left and on its right.
    grazed: [Option<VertexId>; 2],
}

/// On which sides of the apex beyond `edge` the wedge `own` goes on.
#[derive(Clone, Copy, Debug)]
struct Turn {
    own: u32,
    edge: EdgeId,
    right: bool,
    left: bool,
}

/// Scratch space for expansions. Reusing one saves all allocation.
#[derive(Clone, Debug, Default)]
pub struct Expansion {
    /// The sides that face the eye, of the triangles that hold it, anticlockwise.
    exits: Vec<EdgeId>,
    /// The first cones, each with whether a gap comes before it.
    beams: Vec<(Beam, bool)>,
    /// Beam `i` begins as the wedge `2i`, and ends at the ray of `2i + 1`.
    wedges: Vec<Wedge>,
    /// The wedges that have reached an open edge.
    active: Vec<u32>,
    turns: Vec<Turn>,
}

impl Expansion {
    /// Looks all round.
    #[inline]
    pub fn all_round(&mut self, mesh: &Mesh, eye: Spot, visitor: &mut impl Visitor) {
        let closed = self.find_exits(mesh, eye);
        self.beams.clear();
        self.beams.extend(
            self.exits.iter().enumerate().map(|(i, &edge)| (Beam::through(mesh, edge), i == 0 && !closed)),
        );
        self.follow(mesh, eye.point, visitor);
    }

    /// Looks through each of the sectors in turn.
    pub fn within(&mut self, mesh: &Mesh, eye: Spot, sectors: &[Cone], visitor: &mut impl Visitor) {
        self.find_exits(mesh, eye);
        let at = eye.point;
        self.beams.clear();
        for sector in sectors {
            let known = self.beams.len();
            let clipped = |&edge| {
                Beam::through(mesh, edge).left_of(at, sector.right)?.left_of(at, sector.left.reversed())
            };
            self.beams.extend(self.exits.iter().filter_map(clipped).map(|beam| (beam, true)));
            // The exits go round in order, but the sector may begin anywhere among them.
            let beams = &mut self.beams[known..];
            let wraps =
                |pair: &[(Beam, bool)]| pair[0].0.cone.right.side_of_ray(at, pair[1].0.cone.right) < 0.0;
            let first = beams.windows(2).position(wraps).map_or(0, |last| last + 1);
            beams.rotate_left(first);
        }
        for i in 1..self.beams.len() {
            let (left, right) = (self.beams[i - 1].0.cone.left, self.beams[i].0.cone.right);
            self.beams[i].1 =
                left.side_of_ray(at, right) != 0.0 || left.direction(at).dot(right.direction(at)) < 0.0;
        }
        self.follow(mesh, at, visitor);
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

    fn follow(&mut self, mesh: &Mesh, eye: Point, visitor: &mut impl Visitor) {
        let size = mesh.bounds.size();
        let mut longest = size.x + size.y;
        self.make_room(2 * self.beams.len());
        let (mut count, mut moving) = (0, 0);
        for &(Beam { edge, cone, bounds }, _) in &self.beams {
            visitor.triangle(edge.triangle(), &cone);
            self.active[moving] = count as u32;
            moving += usize::from(!mesh.is_wall(edge));
            for (ray, bound, leaving) in [(cone.right, bounds[0], edge), (cone.left, bounds[1], edge.next())]
            {
                self.wedges[count] = Wedge { ray, edge, next: count as u32 + 1, grazed: [bound; 2] };
                count += 1;
                match bound {
                    Some(_) => visitor.vertex(leaving, None),
                    None => longest = longest.max(ray.direction(eye).length()),
                }
            }
        }
        let unsure = unsure_below(longest, size.x + size.y);
        while moving > 0 {
            self.make_room(count + moving);
            self.decide(mesh, eye, unsure, moving, visitor);
            (count, moving) = self.advance(mesh, count, moving, visitor);
        }

        for (beam, &(_, after_gap)) in self.beams.iter().enumerate() {
            if after_gap {
                visitor.gap();
            }
            let mut own = 2 * beam;
            while own != 2 * beam + 1 {
                let Wedge { ray, edge, next, .. } = self.wedges[own];
                own = next as usize;
                visitor.stop(mesh.ends(edge), &Cone { right: ray, left: self.wedges[own].ray });
            }
        }
    }

    /// Finds on which sides of the next apex each moving cone goes on. No address here depends on an
    /// answer, which is what lets the steps overlap.
    #[inline(always)]
    fn decide(&mut self, mesh: &Mesh, eye: Point, unsure: f64, moving: usize, visitor: &mut impl Visitor) {
        let wedges = &mut self.wedges[..];
        for (&own, turn) in self.active[..moving].iter().zip(&mut self.turns) {
            let wedge = &wedges[own as usize];
            let (edge, next) = (wedge.edge, wedge.next as usize);
            let cone = Cone { right: wedge.ray, left: wedges[next].ray };
            if !visitor.crosses(edge, &cone) {
                *turn = Turn { own, edge, right: false, left: false };
                continue;
            }
            let beyond = &mesh.beyond[edge.index()];
            visitor.triangle(beyond.left.triangle(), &cone);
            let [mut from_right, mut from_left] =
                [cone.right, cone.left].map(|ray| ray.direction(eye).cross(beyond.apex - eye));
            if (from_right.abs() <= unsure) | (from_left.abs() <= unsure) {
                [from_right, from_left] = graze(wedges, own as usize, eye, beyond, visitor);
            }
            *turn = Turn { own, edge, right: from_right > 0.0, left: from_left < 0.0 };
        }
    }

    /// Moves each cone on by a triangle. Returns the new numbers of wedges and of moving ones.
    #[inline(always)]
    fn advance(
        &mut self,
        mesh: &Mesh,
        mut count: usize,
        moving: usize,
        visitor: &mut impl Visitor,
    ) -> (usize, usize) {
        let (wedges, active, mut kept) = (&mut self.wedges[..], &mut self.active[..], 0);
        for turn in &self.turns[..moving] {
            if !(turn.right | turn.left) {
                continue;
            }
            let Beyond { apex, vertex, right, left, right_open, left_open } = mesh.beyond[turn.edge.index()];
            let splits = turn.right & turn.left;
            if splits {
                visitor.vertex(left, None);
            }
            let own = &mut wedges[turn.own as usize];
            let next = own.next;
            own.edge = select_unpredictable(turn.right, right, left);
            own.next = select_unpredictable(splits, count as u32, next);
            // Each array is written just past its end, and that entry is then kept or not.
            wedges[count] = Wedge { ray: Ray::towards(apex), edge: left, next, grazed: [Some(vertex); 2] };
            active[kept] = turn.own;
            kept += usize::from(select_unpredictable(turn.right, right_open, left_open));
            active[kept] = count as u32;
            kept += usize::from(splits & left_open);
            count += usize::from(splits);
        }
        (count, kept)
    }

    #[inline]
    fn make_room(&mut self, wedges: usize) {
        if self.wedges.len() <= wedges {
            let (room, edge) = (2 * wedges + 64, EdgeId::new(0));
            self.wedges.resize(
                room,
                Wedge { ray: Ray::towards(Point::default()), edge, next: 0, grazed: [None; 2] },
            );
            self.turns.resize(room, Turn { own: 0, edge, right: false, left: false });
            self.active.resize(room, 0);
        }
    }
}

/// The exact sides of a cone's two rays on which an apex lies, when it is on or very near one.
#[cold]
#[inline(never)]
fn graze(
    wedges: &mut [Wedge],
    own: usize,
    eye: Point,
    beyond: &Beyond,
    visitor: &mut impl Visitor,
) -> [f64; 2] {
    let rays = [own, wedges[own].next as usize];
    let sides = rays.map(|ray| wedges[ray].ray.side(eye, beyond.apex));
    if let Some(side) = sides.iter().position(|&side| side == 0.0) {
        visitor.vertex(beyond.left, wedges[rays[side]].grazed[side].replace(beyond.vertex));
    }
    sides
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
