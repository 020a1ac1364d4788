//! Heights: which of several stacked surfaces a place means, and straight walks over a slope.

use super::{EdgeId, Mesh, Spot, TriangleId, VertexId};
use crate::geometry::{Bounds, Point, Point3, convex, orient, triangle_contains};
use crate::scene::{Place, Position, Up};

impl Mesh {
    /// Whether some triangle is not level. The page's first module has no such mesh, and so no code for one.
    #[inline]
    pub fn is_sloped(&self) -> bool {
        !cfg!(slim) && self.sloped
    }

    /// Whether it is a 3D level's navmesh, on which a place needs a height and not a floor.
    #[inline]
    pub fn is_layered(&self) -> bool {
        !cfg!(slim) && self.layered
    }

    /// On a navmesh, a walker's height.
    pub fn headroom(&self) -> f64 {
        self.headroom
    }

    #[inline]
    pub fn vertex_position(&self, vertex: VertexId) -> Point3 {
        self.point(vertex).at_height(self.height(vertex))
    }

    #[inline]
    pub fn corners_in_space(&self, triangle: TriangleId) -> [Point3; 3] {
        triangle.edges().map(|edge| self.vertex_position(self.origin(edge)))
    }

    pub fn position(&self, spot: Spot) -> Point3 {
        spot.point.at_height(self.height_at(spot))
    }

    /// If its level has heights, the axis that is up in the level's file.
    #[inline]
    pub fn up(&self) -> Option<Up> {
        self.up.filter(|_| !cfg!(slim))
    }

    /// A spot, as an answer gives it.
    pub fn position_of(&self, spot: Spot) -> Position {
        Position {
            point: spot.point,
            z: self.up.map(|_| self.height_at(spot)),
            up: self.up.unwrap_or_default(),
        }
    }

    /// The same, at [`Self::bare_point`].
    pub fn bare_position(&self, spot: Spot) -> Position {
        Position { point: self.bare_point(spot), ..self.position_of(spot) }
    }

    /// A place of a request, as an answer repeats it. One that is off the floor keeps what height it has.
    pub fn echo(&self, place: Place) -> Position {
        let z = self
            .up
            .map(|_| place.z.or_else(|| Some(self.height_at(self.locate(place)?))).unwrap_or_default());
        Position { point: place.at, z, up: self.up.unwrap_or_default() }
    }

    /// The line through the spots of a route, with a further point wherever the slope changes under it.
    pub fn line_through(&self, spots: &[Spot]) -> Vec<Position> {
        let mut line: Vec<Position> = spots.iter().take(1).map(|&spot| self.position_of(spot)).collect();
        for (&from, &to) in spots.iter().zip(spots.iter().skip(1)) {
            let (end, mut points) = (self.position(to), vec![self.position(from)]);
            let arrival =
                self.is_sloped().then(|| self.walk(from, to.point, |point| points.push(point))).flatten();
            // The walk under a drop or a jump ends elsewhere, or not at all.
            if arrival.is_some_and(|spot| self.position(spot).distance(end) < 1e3 * self.tolerance) {
                let bends = points.windows(3).filter(|p| {
                    p[0].distance(p[1]) + p[1].distance(p[2]) > p[0].distance(p[2]) + self.tolerance
                });
                line.extend(bends.map(|p| Position {
                    point: p[1].plan(),
                    z: Some(p[1].z),
                    ..self.position_of(to)
                }));
            }
            line.push(self.position_of(to));
        }
        line
    }

    /// How many times longer an edge is than it looks in plan.
    #[inline]
    pub fn stretch(&self, edge: EdgeId) -> f64 {
        if !self.is_sloped() {
            return 1.0;
        }
        let [a, b] = [edge, edge.next()].map(|end| self.vertex_position(self.origin(end)));
        a.distance(b) / a.plan().distance(b.plan())
    }

    /// The height of each surface at a point, lowest first.
    pub fn heights_over(&self, point: Point) -> Vec<f64> {
        let mut heights: Vec<f64> =
            self.near(point, self.tolerance).map(|spot| self.height_at(spot)).collect();
        heights.sort_by(f64::total_cmp);
        heights.dedup_by(|high, low| *high - *low < self.headroom / 4.0);
        heights
    }

    /// The nearest point of each triangle within reach of a point in plan. It may be rounded off the triangle.
    fn near(&self, point: Point, reach: f64) -> impl Iterator<Item = Spot> {
        let spots = self.cells.within(Bounds::of([point]).grown(reach)).map(move |triangle| {
            let corners = self.corners(triangle);
            let feet = convex::sides(&corners).map(|[a, b]| point.nearest_on(a, b));
            let nearest = feet.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            Spot { point: nearest.filter(|_| !triangle_contains(corners, point)).unwrap_or(point), triangle }
        });
        spots.filter(move |spot| spot.point.distance(point) <= reach)
    }

    /// The height of the top surface under a height: of those at a point, or else at the nearest within reach.
    pub fn height_under(&self, point: Point, top: f64, reach: f64) -> Option<f64> {
        let surfaces =
            self.near(point, reach).map(|spot| (spot.point.distance(point), -self.height_at(spot)));
        surfaces
            .filter(|surface| -surface.1 <= top)
            .reduce(|best, other| if other < best { other } else { best })
            .map(|best| -best.1)
    }

    /// The floor of the surface that a place means. A height chooses the nearest surface, and is never
    /// taken for another storey's. On a navmesh, a place without one takes the nearest floor number.
    #[inline]
    pub(super) fn floor_meant(&self, place: Place, reach: f64) -> Option<u16> {
        if cfg!(slim) || !self.layered && (place.z.is_none() || self.headroom.is_infinite()) {
            return Some(place.floor);
        }
        let misfit = |spot: Spot| {
            let off = match place.z.map(|z| z - self.height_at(spot)) {
                Some(over) => Some(over.max(-2.0 * over)).filter(|&off| off <= self.headroom)?,
                None => f64::from(self.floor(spot.triangle).abs_diff(place.floor)) * self.headroom,
            };
            Some((off + spot.point.distance(place.at), self.floor(spot.triangle)))
        };
        self.near(place.at, reach).filter_map(misfit).min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// Walks straight in plan towards a point, and hands over the end of each stretch of it that lies in one
    /// triangle. Returns the spot that it arrives at, or `None` if a wall is in the way.
    pub fn walk(&self, from: Spot, to: Point, mut visit: impl FnMut(Point3)) -> Option<Spot> {
        self.trace(from, to, |_, end| visit(end)).ok()
    }

    /// The same, with each stretch's triangle. It fails with the wall in the way, unless it starts on that.
    #[inline]
    pub fn trace(
        &self,
        mut from: Spot,
        to: Point,
        mut visit: impl FnMut(TriangleId, Point3),
    ) -> Result<Spot, Option<EdgeId>> {
        'from_a_vertex: loop {
            if from.point == to {
                return Ok(from);
            }
            let start = from.point;
            let is_exit = |&edge: &EdgeId| {
                let [right, left] = self.ends(edge);
                orient(start, to, right) <= 0.0
                    && orient(start, to, left) >= 0.0
                    && orient(start, right, left) > 0.0
            };
            let own = from.triangle.edges().into_iter().find(is_exit);
            let mut edge = own
                .or_else(|| self.triangles_at(from).flat_map(TriangleId::edges).find(is_exit))
                .ok_or(None)?;
            let mut sides = self.ends(edge).map(|end| orient(start, to, end));
            loop {
                let [right, left] = [edge, edge.next()].map(|end| self.vertex_position(self.origin(end)));
                if orient(to, right.plan(), left.plan()) >= 0.0 {
                    let end = Spot { point: to, triangle: edge.triangle() };
                    visit(end.triangle, self.position(end));
                    return Ok(end);
                }
                if let Some(vertex) = [right, left].into_iter().zip(sides).find(|end| end.1 == 0.0) {
                    visit(edge.triangle(), vertex.0);
                    from = Spot { point: vertex.0.plan(), triangle: edge.triangle() };
                    continue 'from_a_vertex;
                }
                visit(edge.triangle(), right.towards(left, sides[0] / (sides[0] - sides[1])));
                let twin = self.twin(edge).ok_or(edge)?;
                let apex = orient(start, to, self.ends(twin.previous())[0]);
                (edge, sides) = if apex > 0.0 {
                    (twin.next(), [sides[0], apex])
                } else {
                    (twin.previous(), [apex, sides[1]])
                };
            }
        }
    }

    /// The spot that lies this far along the surface, on a walk that is straight in plan.
    pub fn spot_along(&self, from: Spot, to: Point, length: f64) -> Option<Spot> {
        let (mut last, mut left, mut found) = (self.position(from), length, None);
        self.walk(from, to, |next| {
            let step = last.distance(next);
            found = found.or((left <= step).then(|| last.towards(next, left / step)));
            (last, left) = (next, left - step);
        });
        // Rounding may put a point of a walk along a wall outside it.
        found.and_then(|found| self.walk(from, found.plan(), drop).or_else(|| self.locate(found.into())))
    }

    /// The length along the surface of a walk that is straight in plan, and that no wall stops.
    #[inline]
    pub fn length_along(&self, from: Spot, to: Point) -> f64 {
        if !self.is_sloped() {
            return from.point.distance(to);
        }
        let (mut last, mut length) = (self.position(from), 0.0);
        self.walk(from, to, |next| length += std::mem::replace(&mut last, next).distance(next));
        // Something is left only where a walk runs along a wall, and rounding has put its end outside.
        length + last.plan().distance(to)
    }
}
