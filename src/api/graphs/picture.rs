//! What it takes to draw a graph, and to animate a search on it.

use serde::Serialize;

use super::Hindrance;
use super::built::{Built, Pair, Searcher, Shape};
use crate::abstraction::{Abstraction, Cell, Nodes, Raster};
use crate::api::Rows;
use crate::geometry::Point;
use crate::scene::Position;

/// A layer with more rows than this is left out.
const MOST_ROWS: usize = 600_000;
/// Nor are more pieces than this tried, which in open ground merge into far fewer rows.
const MOST_PIECES: usize = 2_500_000;
/// A search is shown in about this many steps, so that neighbouring cells can share triangles.
const STEPS: usize = 240;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GraphPicture {
    pub nodes: Rows<2>,
    pub edges: Rows<4>,
    /// Where one node's floor ends and another's begins. For frames, their own squares.
    pub outlines: Rows<4>,
    /// The squares of the frames, as triangles.
    pub frames: Rows<6>,
    /// The usual distance between two nodes.
    pub spacing: f64,
    /// Whether a layer is left out for its size.
    pub partial: bool,
}

impl GraphPicture {
    pub(super) fn new(built: &Built) -> Self {
        let (raster, mesh) = (&*built.raster, built.raster.mesh());
        let mut picture =
            Self { spacing: (mesh.area() / built.size.nodes.max(1) as f64).sqrt(), ..Self::default() };
        if let Shape::Cells(abstraction) = &built.shape {
            picture.partial = built.size.edges > MOST_PIECES;
            match abstraction.tiers().last() {
                _ if picture.partial => return picture,
                Some(tier) => picture.add_graph(raster, tier),
                None => picture.add_graph(raster, &raster.grid),
            }
            picture.add_outlines(raster, abstraction);
        } else {
            let (spots, steps) = built.shape.on_mesh();
            spots.iter().for_each(|spot| picture.nodes.lay(mesh, spot.triangle, [spot.point]));
            for (from, step) in steps.into_iter().filter(|(_, step)| !step.by_link) {
                let [from, to] = [from, step.node].map(|node| spots[node.index()]);
                picture.edges.lay(mesh, from.triangle, [[from.point, to.point]]);
            }
            let sides = mesh
                .edges()
                .filter(|&edge| matches!(built.shape, Shape::Triangles(_)) && mesh.twin(edge) > Some(edge));
            sides.for_each(|edge| picture.outlines.lay(mesh, edge.triangle(), [mesh.ends(edge)]));
        }
        picture.partial |= drop_large(&mut picture.nodes)
            | drop_large(&mut picture.edges)
            | drop_large(&mut picture.outlines);
        picture
    }

    fn add_graph(&mut self, raster: &Raster, nodes: &impl Nodes) {
        let mut lines = Lines::default();
        for node in (0..nodes.span() as u32).filter(|&node| nodes.has(node)) {
            let (cell, [x, y]) = (nodes.cell(node), nodes.at(node));
            self.nodes.lay_on(raster.floor(cell), height(raster, cell), [raster.middle(cell)]);
            nodes.neighbours(node, |next, _| {
                if node < next {
                    lines.add(raster, cell, [2 * x, 2 * y], nodes.at(next).map(|along| 2 * along));
                }
            });
        }
        self.edges = lines.merged(raster);
    }

    fn add_outlines(&mut self, raster: &Raster, abstraction: &Abstraction) {
        let (grid, top, mut lines) = (&raster.grid, abstraction.tiers().len(), Lines::default());
        for frame in abstraction.frames() {
            let ([x, y], side) =
                (grid.at(frame.corner).map(|along| 2 * along - 1), 2 * i32::from(frame.side));
            let ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
            let [a, b, c, d] = ring.map(|corner| half_cells(raster, corner));
            self.frames.lay_on(
                raster.floor(frame.corner),
                height(raster, frame.corner),
                [[a, b, c], [a, c, d]],
            );
            (0..4)
                .filter(|_| top == 1)
                .for_each(|i| lines.add(raster, frame.corner, ring[i], ring[(i + 1) % 4]));
        }
        let by_cell = top > usize::from(!abstraction.frames().is_empty());
        for cell in (0..grid.span() as u32).filter(|&cell| by_cell && grid.has(cell)) {
            for (next, start) in [(cell + 1, [1, -1]), (cell + grid.columns() as u32, [-1, 1])] {
                if grid.has(next) && abstraction.node_over(next, top) != abstraction.node_over(cell, top) {
                    let [x, y] = grid.at(cell).map(|along| 2 * along);
                    lines.add(raster, cell, [x + start[0], y + start[1]], [x + 1, y + 1]);
                }
            }
            if lines.0.len() > MOST_PIECES {
                self.partial = true;
                return;
            }
        }
        self.outlines = lines.merged(raster);
    }
}

fn drop_large<const N: usize>(rows: &mut Rows<N>) -> bool {
    (rows.0.len() > MOST_ROWS).then(|| std::mem::take(rows)).is_some()
}

fn half_cells(raster: &Raster, [x, y]: Cell) -> Point {
    raster.layout.point(f64::from(x) / 2.0, f64::from(y) / 2.0)
}

/// Only in a level with heights.
fn height(raster: &Raster, cell: u32) -> Option<f64> {
    raster.mesh().up().map(|_| raster.position(cell).z.unwrap_or_default())
}

/// Lines in half cells. Each has its floor, the step from one end to the other, what tells its line from parallel
/// ones, its first end, and a cell that it lies at.
#[derive(Default)]
struct Lines(Vec<(u16, Cell, i64, Cell, u32)>);

impl Lines {
    fn add(&mut self, raster: &Raster, cell: u32, a: Cell, b: Cell) {
        let (from, to) = (a.min(b), a.max(b));
        let step = [to[0] - from[0], to[1] - from[1]];
        let offset = i64::from(step[0]) * i64::from(from[1]) - i64::from(step[1]) * i64::from(from[0]);
        self.0.push((raster.floor(cell), step, offset, from, cell));
    }

    /// Equal steps that follow on become one line, except on a slope, which a slice must be able to cut.
    fn merged(mut self, raster: &Raster) -> Rows<4> {
        self.0.sort_unstable();
        let (mut rows, flat) = (Rows::default(), !raster.mesh().is_sloped());
        let end = |from: Cell, step: Cell| [from[0] + step[0], from[1] + step[1]];
        for run in self.0.chunk_by(|a, b| flat && (a.0, a.1) == (b.0, b.1) && end(a.3, a.1) == b.3) {
            let (floor, step, _, from, cell) = run[0];
            let ends = [from, end(run[run.len() - 1].3, step)].map(|end| half_cells(raster, end));
            rows.lay_on(floor, height(raster, cell), [ends]);
        }
        rows
    }
}

/// The free cells that have a value, as triangles with it. `None` if there are too many.
pub(super) fn paint_cells(raster: &Raster, value: impl Fn(u32) -> Option<u32>) -> Option<Rows<7>> {
    let (grid, mut rows, mut cell) = (&raster.grid, Rows::default(), 0);
    let longest = if raster.mesh().is_sloped() { 4 } else { u32::MAX };
    let value = |cell: u32| grid.has(cell).then(|| value(cell)).flatten();
    while (cell as usize) < grid.span() && rows.0.len() <= MOST_ROWS {
        let Some(own) = value(cell) else {
            cell += 1;
            continue;
        };
        let length = (1..longest).find(|&ahead| value(cell + ahead) != Some(own)).unwrap_or(longest);
        let [x, y] = grid.at(cell).map(|along| 2 * along - 1);
        let corners = [[x, y], [x + 2 * length as i32, y + 2]].map(|corner| half_cells(raster, corner));
        rows.lay_on(raster.floor(cell), height(raster, cell), rectangle(corners, own.into()));
        cell += length;
    }
    (rows.0.len() <= MOST_ROWS).then_some(rows)
}

fn rectangle([a, b]: [Point; 2], value: f64) -> [[f64; 7]; 2] {
    [[a.x, a.y, b.x, a.y, b.x, b.y, value], [a.x, a.y, b.x, b.y, a.x, b.y, value]]
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SearchPicture {
    /// The middles of the query's cells.
    pub ends: [Option<Position>; 2],
    /// For each level that was searched, the top one first: the floor of the nodes that it expanded, as triangles,
    /// each with the number of nodes expanded up to then. One with too many to draw is absent.
    pub searches: Vec<Option<Rows<7>>>,
    pub route: Vec<Position>,
    pub hindrance: Option<Hindrance>,
}

impl SearchPicture {
    /// Of the searcher's first query.
    pub(super) fn new(built: &Built, searcher: &Searcher, pair: Pair, hindrance: Option<Hindrance>) -> Self {
        let (raster, mesh) = (&*built.raster, built.raster.mesh());
        let mut rows = Rows::default();
        let searches = match &built.shape {
            Shape::Cells(abstraction) => {
                let (step, mut done) = (searcher.cells.expanded().div_ceil(STEPS) as u32, 0);
                let paint = |(height, nodes): (usize, &[u32])| {
                    let span = height
                        .checked_sub(1)
                        .map_or(raster.grid.span(), |tier| abstraction.tiers()[tier].span());
                    let mut turns = vec![0; span];
                    for &node in nodes {
                        (turns[node as usize], done) = (done - done % step + 1, done + 1);
                    }
                    paint_cells(raster, |cell| {
                        Some(turns[abstraction.node_over(cell, height) as usize]).filter(|&turn| turn > 0)
                    })
                };
                searcher.cells.searches().map(paint).collect()
            }
            Shape::Triangles(graph) => {
                let centroids = (1..)
                    .zip(&searcher.triangles.expanded)
                    .filter(|(_, node)| node.index() < mesh.triangle_count());
                for (turn, &node) in centroids {
                    let triangle = graph.spot(node).triangle;
                    let [a, b, c] = mesh.corners(triangle);
                    rows.lay(mesh, triangle, [[a.x, a.y, b.x, b.y, c.x, c.y, turn.into()]]);
                }
                vec![Some(rows)]
            }
            Shape::Corners(graph, _) => {
                let reach = Point::new(1.0, 1.0) * (mesh.bounds().diagonal() / 120.0);
                for (turn, spot) in
                    (1..).zip(searcher.corners.expanded().iter().map(|&node| graph.spot(node)))
                {
                    rows.lay(
                        mesh,
                        spot.triangle,
                        rectangle([spot.point - reach, spot.point + reach], turn.into()),
                    );
                }
                vec![Some(rows)]
            }
        };
        Self {
            ends: pair.map(|cell| cell.map(|cell| raster.position(cell))),
            route: if hindrance.is_none() { searcher.line(built) } else { Vec::new() },
            hindrance,
            searches,
        }
    }
}
