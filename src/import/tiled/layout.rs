//! Where cells lie, in each of Tiled's orientations.
//!
//! Hexagonal and staggered cells meet as bricks in a wall do. Each takes two squares of a plain grid,
//! with every other row shifted by one, and the outlines traced there are bent into shape.

use tiled::{Map, Orientation, StaggerAxis, StaggerIndex};

use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;

pub struct Layout {
    /// The box round a cell as Tiled draws it, in pixels.
    pub tile: Point,
    pub isometric: bool,
    pub hexagonal: bool,
    stagger: Option<Stagger>,
}

struct Stagger {
    /// Whether columns are shifted, rather than rows.
    columns: bool,
    even: bool,
    /// The length of a hexagon's two straight sides. A diamond has 0.
    side: f64,
}

impl Stagger {
    fn shift(&self, row: i64) -> i64 {
        (row + i64::from(self.even)) & 1
    }

    /// Swaps the axes if need be, so that it is rows that are shifted.
    fn turned(&self, point: Point) -> Point {
        if self.columns { Point::new(point.y, point.x) } else { point }
    }

    fn bend(&self, square: Point, tile: Point) -> Point {
        let (square, tile) = (self.turned(square), self.turned(tile));
        let is_apex = (square.x as i64 + self.shift(square.y as i64)) & 1 == 1;
        let drop = if is_apex { 0.0 } else { tile.y - self.side };
        self.turned(Point::new(square.x * tile.x, square.y * (tile.y + self.side) + drop) * 0.5)
    }
}

impl Layout {
    pub fn of(map: &Map) -> Result<Self, InputError> {
        let (width, height) = (map.tile_width, map.tile_height);
        if width == 0 || height == 0 {
            refuse!("its tiles are {width} by {height} pixels, and must be at least 1 by 1");
        } else if map.orientation == Orientation::Oblique {
            refuse!("oblique maps cannot be read. Set its orientation to orthogonal in Tiled");
        }
        let hexagonal = map.orientation == Orientation::Hexagonal;
        let stagger = (hexagonal || map.orientation == Orientation::Staggered).then(|| Stagger {
            columns: map.stagger_axis == StaggerAxis::X,
            even: map.stagger_index == StaggerIndex::Even,
            side: map.hex_side_length.filter(|_| hexagonal).unwrap_or(0).max(0).into(),
        });
        let isometric = map.orientation == Orientation::Isometric;
        Ok(Self { tile: Point::new(width.into(), height.into()), isometric, hexagonal, stagger })
    }

    pub fn is_orthogonal(&self) -> bool {
        !self.isometric && self.stagger.is_none()
    }

    /// A cell's box in the level. Tiled measures both isometric axes in tile heights.
    pub fn cell_size(&self) -> Point {
        if self.isometric { Point::new(self.tile.y, self.tile.y) } else { self.tile }
    }

    /// How many squares of the plain grid a cell takes.
    pub fn span(&self) -> [i64; 2] {
        self.stagger.as_ref().map_or([1, 1], |stagger| if stagger.columns { [1, 2] } else { [2, 1] })
    }

    /// The first square of a cell.
    pub fn square(&self, [x, y]: [i64; 2]) -> [i64; 2] {
        match &self.stagger {
            None => [x, y],
            Some(stagger) if stagger.columns => [x, 2 * y + stagger.shift(x)],
            Some(stagger) => [2 * x + stagger.shift(y), y],
        }
    }

    /// Takes a ring from squares to the level.
    pub fn place(&self, ring: &[Point]) -> Vec<Point> {
        let size = self.cell_size();
        let Some(stagger) = &self.stagger else {
            return ring.iter().map(|point| Point::new(point.x * size.x, point.y * size.y)).collect();
        };
        let mut bent = Vec::new();
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let steps = 0..from.distance(to).round() as usize;
            let step = (to - from).unit();
            let step = Point::new(step.x.round(), step.y.round());
            bent.extend(steps.map(|count| stagger.bend(from + step * count as f64, size)));
        }
        bent.dedup();
        if bent.first() == bent.last() {
            bent.pop();
        }
        bent
    }

    /// Takes a displacement on Tiled's screen to one in the level.
    pub fn unproject(&self, screen: Point) -> Point {
        let across = screen.x * self.tile.y / self.tile.x;
        if self.isometric { Point::new(screen.y + across, screen.y - across) } else { screen }
    }

    /// The bottom left of a cell's box on the screen, where its tile's image starts.
    pub fn anchor(&self, cell: [i64; 2]) -> Point {
        let ([x, y], size) = (self.square(cell).map(|index| index as f64), self.cell_size());
        let corner = match &self.stagger {
            None => Point::new(x * size.x, y * size.y),
            Some(stagger) => {
                let (square, tile) = (stagger.turned(Point::new(x, y)), stagger.turned(size));
                stagger.turned(Point::new(square.x * tile.x, square.y * (tile.y + stagger.side)) * 0.5)
            }
        };
        corner
            + self.unproject(Point::new(if self.isometric { -self.tile.x / 2.0 } else { 0.0 }, self.tile.y))
    }
}
