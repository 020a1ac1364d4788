//! Seeded levels that are full of degenerate cases, and small ones written out by hand.

use levelscope::geometry::Point;
use levelscope::mesh::{Mesh, Spot, Surfaces};
use levelscope::scene::{Barrier, Level, Link, Shape, Wall};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub const SIDE: f64 = 10.0;

pub fn p(x: f64, y: f64) -> Point {
    Point::new(x, y)
}

pub fn rectangle([x0, y0, x1, y1]: [f64; 4]) -> Vec<Point> {
    vec![p(x0, y0), p(x1, y0), p(x1, y1), p(x0, y1)]
}

pub fn shape(barrier: Option<Barrier>, ring: Vec<Point>) -> Shape {
    Shape { name: "shape".into(), barrier, rings: vec![ring], ..Shape::default() }
}

pub fn wall(barrier: Barrier, [x0, y0, x1, y1]: [f64; 4]) -> Wall {
    Wall { name: "wall".into(), barrier, points: vec![p(x0, y0), p(x1, y1)], ..Wall::default() }
}

pub fn link(from: Point, to: Point, seconds: f64, one_way: bool) -> Link {
    Link { name: "link".into(), from: from.into(), to: to.into(), seconds, one_way, ..Link::default() }
}

/// A 10 by 10 room with solid boxes in it.
pub fn room(boxes: &[[f64; 4]]) -> Level {
    let boxes = boxes.iter().map(|&corners| shape(Some(Barrier::Solid), rectangle(corners)));
    let floor = shape(None, rectangle([0.0, 0.0, SIDE, SIDE]));
    Level { shapes: std::iter::once(floor).chain(boxes).collect(), ..Level::default() }
}

pub fn spot(mesh: &Mesh, x: f64, y: f64) -> Spot {
    mesh.locate(p(x, y).into()).expect("the point is on the floor")
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

/// A room with obstacles and thin walls that touch, overlap, line up and cross its border. Brute force
/// works on it as drawn; the library gets it turned, mirrored, rescaled and shifted.
pub struct Case {
    pub seed: u64,
    pub random: Xoshiro256PlusPlus,
    /// Convex and anticlockwise. One with two points is a thin wall.
    pub obstacles: Vec<Vec<Point>>,
    pub scale: f64,
    axes: [Point; 2],
    shift: Point,
}

pub fn cases(count: u64) -> impl Iterator<Item = Case> {
    let count =
        std::env::var("LEVELSCOPE_CASES").map_or(count, |many| many.parse().expect("a number of cases"));
    (0..count).map(Case::new)
}

impl Case {
    fn new(seed: u64) -> Self {
        // The test runner shows this only for a test that fails, where the last seed is the culprit.
        println!("seed {seed}");
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let on_grid = seed % 4 != 3;
        let obstacles = (0..random.random_range(2..12)).filter_map(|_| {
            let kind = random.random_range(0..if seed.is_multiple_of(2) { 5 } else { 3 });
            let mut number = |low: f64, high: f64| {
                let value = random.random_range(low..high);
                if on_grid { value.round() } else { value }
            };
            let (at, size) =
                (p(number(-1.0, 10.0), number(-1.0, 10.0)), p(number(0.6, 3.0), number(0.6, 3.0)));
            let reach = p(number(-4.0, 4.0), number(-4.0, 4.0));
            match kind {
                0 | 1 => Some(rectangle([at.x, at.y, at.x + size.x, at.y + size.y])),
                2 => (size.cross(reach) > 0.0).then(|| vec![at, at + size, at + reach]),
                3 => (reach.x != 0.0).then(|| vec![at, at + p(reach.x, 0.0)]),
                _ => (reach.length() > 0.0).then(|| vec![at, at + reach]),
            }
        });
        let obstacles = obstacles.collect();
        let turned = Point::from_angle(random.random_range(0.0..6.0));
        let (x, mirror, shift) = match seed % 7 {
            0 | 1 => (p(1.0, 0.0), 1.0, p(0.0, 0.0)),
            2 => (p(3.0, 4.0), -1.0, p(-7.0, 11.0)),
            3 => (turned, 1.0, p(0.1, 0.2)),
            4 => (turned * 1e-4, -1.0, p(0.0, 0.0)),
            5 => (turned * 1e6, 1.0, p(3e6, 0.0)),
            _ => (turned, 1.0, p(1e5, -2e5)),
        };
        Self { seed, random, obstacles, scale: x.length(), axes: [x, x.left() * mirror], shift }
    }

    /// Where a point as drawn lies in the level.
    pub fn moved(&self, point: Point) -> Point {
        self.axes[0] * point.x + self.axes[1] * point.y + self.shift
    }

    pub fn as_drawn(&self, point: Point) -> Point {
        let offset = (point - self.shift) * (self.scale * self.scale).recip();
        p(offset.dot(self.axes[0]), offset.dot(self.axes[1]))
    }

    pub fn level(&self) -> Level {
        let moved = |ring: &[Point]| ring.iter().map(|&point| self.moved(point)).collect::<Vec<_>>();
        let floor = shape(None, moved(&rectangle([0.0, 0.0, SIDE, SIDE])));
        let mut level = Level { shapes: vec![floor], gap: Some(0.0), ..Level::default() };
        for obstacle in &self.obstacles {
            match obstacle.len() {
                2 => level.walls.push(Wall { points: moved(obstacle), ..Wall::default() }),
                _ => level.shapes.push(shape(Some(Barrier::Solid), moved(obstacle))),
            }
        }
        level
    }

    pub fn surfaces(&self) -> Surfaces {
        Surfaces::new(&self.level()).expect("the level has floor")
    }

    /// A point of the floor, as drawn, that is in line with nothing.
    pub fn free_point(&mut self) -> Point {
        loop {
            let point =
                p(self.random.random_range(0.01..SIDE - 0.01), self.random.random_range(0.01..SIDE - 0.01));
            if self.is_free(point, 1e-3) {
                return point;
            }
        }
    }

    /// The same, or the middle of a grid cell, which is in line with many corners.
    pub fn any_point(&mut self) -> Point {
        let point = self.free_point();
        let middle = p(point.x.floor() + 0.5, point.y.floor() + 0.5);
        if self.random.random() && self.is_free(middle, 1e-3) { middle } else { point }
    }

    pub fn spot(&self, mesh: &Mesh, drawn: Point) -> Spot {
        mesh.locate(self.moved(drawn).into()).expect("the point is on the floor")
    }
}
