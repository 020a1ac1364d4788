//! Lays a grid over a level's walk mesh.
//!
//! A cell is free if its middle is on the mesh and on no wall. A move is open if no wall touches the line
//! between the two middles, so a wall without thickness stops it too.

use std::sync::Arc;

use super::grid::{Cell, EAST, FLOOR, Grid, MOVES, SOUTH, SQUARE, STRAIGHT, each_move, octile};
use super::misfit::{Misfit, x_along};
use super::nodes::Nodes;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::mesh::{EdgeId, Mesh, Spot, Surfaces};
use crate::meter::Meter;
use crate::scene::{Place, Position};

/// 4,096 by 4,096, on all floors together.
const MOST_CELLS: f64 = (1 << 24) as f64;
const LONGEST_SIDE: f64 = 32_768.0;
/// Unless a size is chosen, the level's longer side gets at least this many cells.
const USUAL_SIDE: f64 = 256.0;
/// What all links together may cost, in cells. It keeps a route's cost within the bits that a search has for it.
const MOST_LINK_COST: f64 = 1e8;

/// While a grid is drawn, the mark of a cell whose middle a wall touches.
const ON_WALL: u8 = 1 << 6;

/// Where the cells lie in the level.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The side of a cell.
    pub cell: f64,
    /// The corner of column 0, row 0, as users count them.
    pub origin: Point,
    /// The first column and row that the floor reaches, and how many of each it does.
    first: [f64; 2],
    pub size: [usize; 2],
    /// The floor number of each sheet.
    pub floors: Vec<u16>,
    /// Whether the file's own cells were wanted, but pass the limit.
    pub coarsened: bool,
}

impl Layout {
    /// `own` is the cell of the level's file, if that is a grid. Its columns and rows then count from the corner
    /// of a cell that is nearest to 0, 0.
    pub fn new(surfaces: &Surfaces, cell: Option<f64>, own: Option<f64>) -> Result<Self, InputError> {
        if let Some(cell) = cell.or(own).filter(|cell| !(*cell > 0.0 && cell.is_finite())) {
            refuse!("the cell size must be over 0, not {cell}");
        }
        let (mesh, bounds) = (&surfaces.walk, surfaces.sight.bounds());
        let mut floors: Vec<u16> = mesh.triangles().map(|triangle| mesh.floor(triangle)).collect();
        floors.sort_unstable();
        floors.dedup();
        let origin = own.map_or(bounds.min, |own| own_origin(&surfaces.sight, own));
        let extent = |cell: f64| {
            let [low, high] = [bounds.min, bounds.max]
                .map(|corner| <[f64; 2]>::from(corner - origin).map(|along| along / cell));
            let first = low.map(|low| (low + 1e-6).floor());
            (first, [0, 1].map(|axis| ((high[axis] - 1e-6).ceil() - first[axis]).max(1.0)))
        };
        let fits = |&cell: &f64| {
            let [columns, rows] = extent(cell).1;
            columns * rows * floors.len() as f64 <= MOST_CELLS
                && columns.max(rows) <= LONGEST_SIDE
                && cell >= 16.0 * mesh.tolerance()
        };
        // Sizes of three digits, which can be typed back in.
        let longer = bounds.size().x.max(bounds.size().y);
        let sizes = (libm::log10(longer / LONGEST_SIDE).floor() as i32 - 2..)
            .flat_map(|power| (100..1000).map(move |digits| (digits, power)));
        let size =
            |(digits, power): (i32, i32)| format!("{digits}e{power}").parse::<f64>().expect("it is a number");
        let smallest = || sizes.clone().map(size).find(fits).expect("one cell fits");
        let round = sizes.clone().filter(|size| [100, 200, 250, 500].contains(&size.0)).map(size);
        let usual = || {
            round.take_while(|&cell| cell <= longer / USUAL_SIDE).last().filter(fits).unwrap_or_else(smallest)
        };
        let coarsened = cell.is_none() && own.is_some_and(|own| !fits(&own));
        let cell = cell.or(own.filter(fits)).unwrap_or_else(usual);
        let (first, [columns, rows]) = extent(cell);
        if !fits(&cell) {
            let sheets =
                if floors.len() > 1 { format!(" on each of {} floors", floors.len()) } else { String::new() };
            refuse!(
                "a cell size of {} gives {} by {} cells{sheets}, and the limit is {MOST_CELLS} in all, or {LONGEST_SIDE} on a side. \
                 The smallest size that fits is {}",
                Point::short(cell),
                Point::short(columns),
                Point::short(rows),
                smallest()
            );
        }
        Ok(Self { cell, origin, first, size: [columns as usize, rows as usize], floors, coarsened })
    }

    /// In these coordinates, the middle of each cell of a sheet is its column and row.
    pub(super) fn local(&self, point: Point) -> Point {
        let from = point - self.origin;
        Point::new(from.x / self.cell - self.first[0] + 0.5, from.y / self.cell - self.first[1] + 0.5)
    }

    /// The point at a column and a row in plan, which need not be whole.
    pub fn point(&self, column: f64, row: f64) -> Point {
        self.origin + Point::new(column + self.first[0] - 0.5, row + self.first[1] - 0.5) * self.cell
    }

    pub(super) fn stride(&self) -> [usize; 2] {
        self.size.map(|count| count + 2)
    }

    /// The number of the first cell of a floor's sheet.
    pub(super) fn sheet(&self, floor: u16) -> usize {
        self.floors.partition_point(|&other| other < floor) * self.stride()[0] * self.stride()[1]
    }
}

/// A ROS map's pixels may start anywhere, and its level shows where: its walls follow them. On each axis, the lines
/// run through 0 unless more wall lies on those through the longest wall.
fn own_origin(mesh: &Mesh, cell: f64) -> Point {
    let slack = 2.0 * mesh.tolerance();
    let along = |axis: usize| {
        let walls = mesh.edges().filter(|&edge| mesh.is_wall(edge)).filter_map(|wall| {
            let [a, b] = mesh.ends(wall).map(<[f64; 2]>::from);
            ((a[axis] - b[axis]).abs() <= slack).then(|| (a[axis], (a[1 - axis] - b[1 - axis]).abs()))
        });
        let walls: Vec<(f64, f64)> = walls.collect();
        let off = |at: f64| at - (at / cell).round() * cell;
        let length_on = |line: f64| {
            walls.iter().filter(|wall| off(wall.0 - line).abs() <= slack).map(|wall| wall.1).sum::<f64>()
        };
        let longest = walls.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|wall| off(wall.0));
        longest.filter(|&line| line.abs() > slack && length_on(line) > length_on(0.0)).unwrap_or_default()
    };
    Point::new(along(0), along(1))
}

/// A grid, and how it lies on the level.
#[derive(Debug)]
pub struct Raster {
    pub grid: Grid,
    pub layout: Layout,
    mesh: Arc<Mesh>,
    /// The directions of links that have an end near no free cell.
    pub links_lost: usize,
    /// The share of the free cells that the grid parts from the rest of their stretch of floor.
    pub cut_off: f64,
    /// A point by each passage that the grid loses, or beyond it.
    pub lost: Vec<Point>,
}

impl Raster {
    /// `pace` is the walking speed in the level's units a second.
    pub async fn new(
        surfaces: &Surfaces,
        layout: Layout,
        pace: f64,
        meter: &Meter,
    ) -> Result<Self, InputError> {
        let (mesh, [columns, rows]) = (surfaces.walk.clone(), layout.stride());
        let mut canvas = Canvas {
            marks: vec![0; columns * rows * layout.floors.len()],
            slack: 2.0 * mesh.tolerance() / layout.cell,
            layout: &layout,
            seams: Vec::new(),
        };
        let edges = 3 * mesh.triangle_count();
        meter
            .each(edges, 30 + (canvas.marks.len() / edges / 4) as u64, |some| canvas.trace(&mesh, some))
            .await;
        meter.each(rows * layout.floors.len(), columns as u64, |some| canvas.fill(some)).await;
        let Canvas { marks, mut seams, slack, .. } = canvas;
        let Misfit { mut split, stubs, lost } = Misfit::new(&mesh, &layout, slack, meter).await;
        let is_open = |&([from, to], step): &([u32; 2], u8)| {
            marks[from as usize] & (FLOOR | step) == FLOOR && marks[to as usize] & FLOOR != 0
        };
        split.extend(stubs.into_iter().filter(is_open).flat_map(|stub| stub.0));
        let grid = Grid::new(columns, rows, marks, split, meter).await;
        if grid.free_count() == 0 {
            refuse!(
                "at a cell size of {}, no cell has its middle on the floor. Choose a smaller one",
                Point::short(layout.cell)
            );
        }
        let mut raster = Self { grid, layout, mesh, links_lost: 0, cut_off: 0.0, lost };

        seams.sort_unstable();
        seams.dedup();
        let mut jumps = Vec::new();
        meter
            .each(seams.len(), 3000, |some| {
                seams[some].iter().for_each(|&cell| raster.cross(cell, &mut jumps))
            })
            .await;
        raster.grid.seams = jumps.iter().map(|&(from, to, _)| [from, to]).collect();
        raster.grid = raster.grid.joined(&jumps, meter).await;
        raster.find_cut_off();
        let costs =
            surfaces.links.iter().map(|link| (link.seconds * pace + link.length) / raster.layout.cell);
        if costs.clone().sum::<f64>() > MOST_LINK_COST {
            refuse!(
                "the level's links together take as long as a walk of over {MOST_LINK_COST} cells, which is the limit"
            );
        }
        for (link, cost) in surfaces.links.iter().zip(costs) {
            match raster.cell_near(link.from).zip(raster.cell_near(link.to)) {
                Some((from, to)) => {
                    let walks = raster.middle(from).distance(link.from.point)
                        + raster.middle(to).distance(link.to.point);
                    jumps.push((
                        from,
                        to,
                        ((cost + walks / raster.layout.cell) * STRAIGHT as f64).round() as u64,
                    ));
                }
                None => raster.links_lost += 1,
            }
        }
        if !surfaces.links.is_empty() {
            raster.grid = raster.grid.joined(&jumps, meter).await;
        }
        Ok(raster)
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub fn floor(&self, cell: u32) -> u16 {
        self.layout.floors[cell as usize / (self.grid.columns * self.grid.rows)]
    }

    pub fn middle(&self, cell: u32) -> Point {
        let [column, row] = self.grid.at(cell);
        self.layout.point(column.into(), row.into())
    }

    /// The middle of a free cell.
    pub fn spot(&self, cell: u32) -> Option<Spot> {
        self.mesh.locate(Place { floor: self.floor(cell), ..self.middle(cell).into() })
    }

    /// The same, as an answer gives it.
    pub fn position(&self, cell: u32) -> Position {
        let spot = self.mesh.up().and_then(|_| self.spot(cell));
        spot.map_or_else(|| self.middle(cell).into(), |spot| self.mesh.position_of(spot))
    }

    /// The free cells, on any sheet, that hold a point.
    pub fn cells_at(&self, point: Point) -> impl Iterator<Item = u32> {
        let local = self.layout.local(point);
        let place = [local.x, local.y].map(|along| (along + 0.5).floor() as i32);
        self.layout.floors.iter().filter_map(move |&floor| self.free(floor, place))
    }

    /// The nearest free cell whose middle can be walked to straight: the spot's own, or one that touches that.
    pub fn cell_near(&self, spot: Spot) -> Option<u32> {
        let local = self.layout.local(spot.point);
        let own = [local.x, local.y].map(|along| along.round() as i32);
        let mut near: Vec<Cell> =
            [[0, 0]].iter().chain(&MOVES).map(|step| [own[0] + step[0], own[1] + step[1]]).collect();
        near.sort_by_key(|&[x, y]| Point::new(x.into(), y.into()).distance(local).to_bits());
        near.into_iter().find_map(|place| Some(self.walk(spot, place)?.1))
    }

    fn free(&self, floor: u16, place: [i32; 2]) -> Option<u32> {
        let inside = (0..2).all(|axis| (1..=self.layout.size[axis] as i32).contains(&place[axis]));
        inside
            .then(|| self.layout.sheet(floor) as u32 + self.grid.number(place))
            .filter(|&cell| self.grid.has(cell))
    }

    /// Where a straight walk to a column and row arrives, if that is a free cell.
    fn walk(&self, from: Spot, place: [i32; 2]) -> Option<(Spot, u32)> {
        let spot = self.mesh.walk(from, self.layout.point(place[0].into(), place[1].into()), drop)?;
        // A middle on a seam belongs to either sheet.
        let free = |triangle| self.free(self.mesh.floor(triangle), place);
        Some((spot, free(spot.triangle).or_else(|| self.mesh.triangles_at(spot).find_map(free))?))
    }

    /// Adds the steps from a cell that its sheet lacks only because another sheet begins there.
    fn cross(&self, cell: u32, jumps: &mut Vec<(u32, u32, u64)>) {
        let Some(spot) = self.grid.has(cell).then(|| self.spot(cell)).flatten() else { return };
        let own = self.grid.at(cell);
        for step in each_move(!self.grid.moves[cell as usize]) {
            let next = [own[0] + MOVES[step][0], own[1] + MOVES[step][1]];
            let Some((_, to)) = self.walk(spot, next) else { continue };
            let goes_round = |corner| {
                self.walk(spot, corner)
                    .and_then(|(spot, _)| self.walk(spot, next))
                    .is_some_and(|end| end.1 == to)
            };
            if step < 4 || goes_round([own[0], next[1]]) && goes_round([next[0], own[1]]) {
                jumps.extend([(cell, to, octile(own, next)), (to, cell, octile(own, next))]);
            }
        }
    }

    /// It must come before the links, since a way round by one does not bring a passage back.
    fn find_cut_off(&mut self) {
        let (mut sizes, mut seen) = (self.region_sizes(), vec![false; self.mesh.component_areas().len()]);
        sizes.sort_unstable();
        for (size, cell) in sizes.into_iter().rev() {
            let Some(spot) = self.spot(cell) else { continue };
            if std::mem::replace(&mut seen[self.mesh.component(spot.triangle)], true) {
                self.cut_off += size as f64 / self.grid.free_count() as f64;
                self.lost.push(spot.point);
            }
        }
    }

    /// The shortest way from wall to wall along a row or a column of middles, measured on the level itself.
    pub async fn minimal_width(&self, meter: &Meter) -> f64 {
        let mut least = self.mesh.bounds().diagonal();
        let measure = |some: std::ops::Range<usize>| {
            for cell in (some.start as u32..some.end as u32).filter(|&cell| self.grid.has(cell)) {
                // Each run is measured from its last cell.
                for step in each_move(!self.grid.moves[cell as usize] & (EAST | SOUTH)) {
                    let Some(spot) = self.spot(cell) else { continue };
                    let way = Point::from(MOVES[step].map(f64::from));
                    let [ahead, behind] = [least, -least].map(|reach| {
                        let mut end = spot.point;
                        self.mesh.walk(spot, spot.point + way * reach, |at| end = at.plan());
                        end
                    });
                    least = least.min(ahead.distance(behind));
                }
            }
        };
        meter.each(self.grid.span(), 10, measure).await;
        least
    }

    /// Each region's number of cells, and its last cell.
    pub fn region_sizes(&self) -> Vec<(usize, u32)> {
        let (mut sizes, mut end) = (vec![(0, 0); self.grid.region_count()], 0);
        for run in self.grid.regions.chunk_by(|a, b| a == b) {
            end += run.len() as u32;
            if let Some(size) = sizes.get_mut(run[0] as usize) {
                *size = (size.0 + run.len(), end - 1);
            }
        }
        sizes
    }
}

/// The marks that a [`Grid`] is made from.
struct Canvas<'a> {
    layout: &'a Layout,
    marks: Vec<u8>,
    /// A wall this near, in cells, touches.
    slack: f64,
    /// The cells beside a line where one sheet ends and another begins.
    seams: Vec<u32>,
}

impl Canvas<'_> {
    /// The columns or rows whose middles lie between two values, or all but touch.
    fn between(&self, low: f64, high: f64, axis: usize) -> std::ops::Range<usize> {
        let end = ((high + self.slack) as usize).min(self.layout.size[axis]) + 1;
        ((low - self.slack).max(0.0) as usize + 1).min(end)..end
    }

    /// Marks the walls and the seams among these half-edges.
    fn trace(&mut self, mesh: &Mesh, edges: std::ops::Range<usize>) {
        let columns = self.layout.stride()[0];
        for edge in edges.map(EdgeId::new) {
            let floor = mesh.floor(edge.triangle());
            let is_seam = match mesh.twin(edge) {
                Some(twin) if mesh.floor(twin.triangle()) == floor => continue,
                twin => twin.is_some(),
            };
            let ([a, b], sheet) =
                (mesh.ends(edge).map(|end| self.layout.local(end)), self.layout.sheet(floor));
            self.cut::<1>([a, b], sheet, is_seam);
            self.cut::<0>([a, b].map(|end| Point::new(end.y, end.x)), sheet, is_seam);
            // An obstacle may be small enough to stand between four middles.
            let [column, row] =
                [(a.x, 0), (a.y, 1)].map(|(along, axis)| (along as usize).min(self.layout.size[axis]));
            self.marks[sheet + row * columns + column] |= SQUARE;
        }
    }

    /// Cuts the moves along the rows that a line crosses, or with its axes swapped, along the columns.
    #[inline]
    fn cut<const AXIS: usize>(&mut self, [a, b]: [Point; 2], sheet: usize, is_seam: bool) {
        let columns = self.layout.stride()[0];
        let (cut, along, across) = if AXIS == 1 { (EAST, 1, columns) } else { (SOUTH, columns, 1) };
        let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
        let x_at = x_along(a, b);
        for line in self.between(a.y, b.y, AXIS) {
            let (y, first) = (line as f64, sheet + line * across);
            if AXIS == 1 && a.y < y && y <= b.y {
                self.marks[first + (x_at(y) as usize).min(self.layout.size[0]) + 1] ^= FLOOR;
            }
            let [from, to] = [y - self.slack, y + self.slack].map(x_at);
            let touched = self.between(from.min(to), from.max(to), 1 - AXIS);
            for cell in (touched.start - 1..touched.end).map(|step| first + step * along) {
                self.marks[cell] |= cut;
                if is_seam {
                    self.seams.extend([cell as u32, (cell + along) as u32]);
                }
            }
            touched.filter(|_| !is_seam).for_each(|step| self.marks[first + step * along] |= ON_WALL);
        }
    }

    /// So far [`FLOOR`] marks each cell before which the floor begins or ends. This makes it mark the floor.
    fn fill(&mut self, rows: std::ops::Range<usize>) {
        let columns = self.layout.stride()[0];
        for row in self.marks[rows.start * columns..rows.end * columns].chunks_mut(columns) {
            let mut inside = 0;
            for mark in row {
                inside ^= *mark & FLOOR;
                *mark = *mark & !FLOOR | if *mark & ON_WALL == 0 { inside } else { 0 };
            }
        }
    }
}
