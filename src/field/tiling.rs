//! Uniform samples of the floor that tile it.
//!
//! A square grid cuts the floor, and each connected part of a cell is one sample. So a sample never
//! spans a thin wall, its weight is its exact area, and no floor is too narrow to have one. The grid
//! starts at 0, 0, so an edit moves no sample but those that it touches.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::InputError;
use crate::error::refuse;
use crate::geometry::convex::{self, Clipper, HalfPlane};
use crate::geometry::{Bounds, Buckets, Groups, Point};
use crate::mesh::{Mesh, Spot, TriangleId};

pub const MOST_SAMPLES: usize = 2_000_000;

/// The part of one triangle in one cell.
#[derive(Clone, Copy, Debug)]
struct Tile {
    /// Row, then column, which is the order of a triangle's tiles.
    cell: [i64; 2],
    sample: u32,
}

#[derive(Debug)]
pub struct Tiling {
    mesh: Arc<Mesh>,
    spacing: f64,
    tiles: Buckets<Tile>,
    /// The middle of its cell or, where that is not in it, of its largest tile.
    pub spots: Vec<Spot>,
    pub weights: Vec<f64>,
}

impl Tiling {
    /// The round spacing that gives about this many samples.
    pub fn spacing_for(mesh: &Mesh, count: usize) -> f64 {
        // A long thin level is cut into more cells than its area says.
        let exact = (mesh.area() / count as f64).sqrt().max(mesh.bounds().diagonal() / count as f64);
        format!("{exact:.1e}").parse().unwrap_or(exact)
    }

    pub fn new(mesh: &Arc<Mesh>, spacing: f64) -> Result<Self, InputError> {
        let count = (mesh.area() / (spacing * spacing)).max(mesh.bounds().diagonal() / spacing);
        if !(spacing > 0.0 && spacing.is_finite() && count <= MOST_SAMPLES as f64) {
            refuse!(
                "samples {spacing} units apart would be over the limit of {MOST_SAMPLES}. Space them wider"
            );
        }
        let mut tiling = Self {
            mesh: mesh.clone(),
            spacing,
            tiles: Buckets::empty(),
            spots: Vec::new(),
            weights: Vec::new(),
        };
        let (mut clipper, mut own, mut found) = (Clipper::default(), Vec::new(), Vec::new());
        for triangle in mesh.triangles() {
            let corners = mesh.corners(triangle);
            let bounds = Bounds::of(corners);
            own.clear();
            for row in tiling.span(bounds.min.y, bounds.max.y) {
                let Some((left, right)) = tiling.in_row(&corners, row) else { continue };
                for column in tiling.span(left, right) {
                    let middle = Point::new(column as f64 + 0.5, row as f64 + 0.5) * spacing;
                    let Some(part) = clipper.clip(&corners, &tiling.sides(row, column..=column)) else {
                        continue;
                    };
                    let central = convex::sides(part)
                        .all(|[a, b]| (b - a).cross(middle - a) > mesh.tolerance() * spacing);
                    own.push(Tile { cell: [row, column], sample: 0 });
                    found.push((
                        triangle,
                        if central { middle } else { convex::middle(part) },
                        convex::area(part),
                        central,
                    ));
                }
            }
            tiling.tiles.push(&own);
        }

        let (numbers, count) = tiling.joined().numbered();
        let mut best = vec![None; count];
        tiling.weights = vec![0.0; count];
        for ((tile, number), (triangle, point, area, central)) in
            tiling.tiles.items_mut().iter_mut().zip(numbers).zip(found)
        {
            tile.sample = number;
            tiling.weights[number as usize] += area;
            let rank = if central { f64::INFINITY } else { area };
            let best = &mut best[number as usize];
            *best = best.filter(|&(known, _, _)| known >= rank).or(Some((rank, triangle, point)));
        }
        tiling.spots =
            best.into_iter().flatten().map(|(_, triangle, point)| mesh.spot_in(triangle, point)).collect();
        Ok(tiling)
    }

    /// Joins the tiles on the two sides of each open edge, in each cell that it runs through.
    fn joined(&self) -> Groups {
        let mut groups = Groups::new(self.tiles.items().len());
        for edge in self.mesh.edges() {
            let Some(twin) = self.mesh.twin(edge).filter(|&twin| twin > edge) else { continue };
            let ends = self.mesh.ends(edge);
            for row in self.span(ends[0].y.min(ends[1].y), ends[0].y.max(ends[1].y)) {
                for column in
                    self.in_row(&ends, row).into_iter().flat_map(|(left, right)| self.span(left, right))
                {
                    if let [Some(a), Some(b)] =
                        [edge, twin].map(|side| self.tile(side.triangle(), [row, column]))
                    {
                        groups.join(a, b);
                    }
                }
            }
        }
        groups
    }

    fn span(&self, low: f64, high: f64) -> RangeInclusive<i64> {
        (low / self.spacing).floor() as i64..=(high / self.spacing).floor() as i64
    }

    fn in_row(&self, polygon: &[Point], row: i64) -> Option<(f64, f64)> {
        convex::x_range(polygon, row as f64 * self.spacing, (row + 1) as f64 * self.spacing)
    }

    fn sides(&self, row: i64, columns: RangeInclusive<i64>) -> [HalfPlane; 4] {
        let low = Point::new(*columns.start() as f64, row as f64) * self.spacing;
        let high = Point::new((*columns.end() + 1) as f64, (row + 1) as f64) * self.spacing;
        let (across, up) = (Point::new(1.0, 0.0), Point::new(0.0, 1.0));
        [(low, across), (high, -across), (low, -up), (high, up)]
            .map(|(point, along)| HalfPlane::new(point, along, 1e-3 * self.mesh.tolerance()))
    }

    fn tile(&self, triangle: TriangleId, cell: [i64; 2]) -> Option<usize> {
        let found = self.tiles[triangle.index()].binary_search_by_key(&cell, |tile| tile.cell).ok()?;
        Some(self.tiles.range(triangle.index()).start + found)
    }

    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The sample that stands for a spot.
    pub fn sample_at(&self, spot: Spot) -> Option<usize> {
        let (Point { x, y }, slack) = (spot.point, self.mesh.tolerance());
        let mut cells = self
            .span(y - slack, y + slack)
            .flat_map(|row| self.span(x - slack, x + slack).map(move |column| [row, column]));
        Some(self.tiles.items()[cells.find_map(|cell| self.tile(spot.triangle, cell))?].sample as usize)
    }

    /// The floor that some samples stand for. Their numbers are in order.
    pub fn pieces_of(&self, samples: &[u32], mut visit: impl FnMut(TriangleId, &[Point])) {
        let mut member = vec![None; self.spots.len()];
        samples.iter().for_each(|&sample| member[sample as usize] = Some(()));
        self.pieces(|sample| member[sample], |triangle, piece, ()| visit(triangle, piece));
    }

    /// The floor as convex pieces, each with the value of its samples. Neighbours of one value are
    /// joined, and what has none is left out.
    pub fn pieces<V: Copy + PartialEq>(
        &self,
        value: impl Fn(usize) -> Option<V>,
        mut visit: impl FnMut(TriangleId, &[Point], V),
    ) {
        let mut clipper = Clipper::default();
        let of = |tile: &Tile| value(tile.sample as usize);
        for triangle in self.mesh.triangles() {
            let (corners, tiles) = (self.mesh.corners(triangle), &self.tiles[triangle.index()]);
            if let Some(all) =
                tiles.first().and_then(of).filter(|&first| tiles.iter().all(|tile| of(tile) == Some(first)))
            {
                visit(triangle, &corners, all);
                continue;
            }
            for run in tiles.chunk_by(|a, b| a.cell[0] == b.cell[0] && of(a) == of(b)) {
                let Some(value) = of(&run[0]) else { continue };
                let sides = self.sides(run[0].cell[0], run[0].cell[1]..=run[run.len() - 1].cell[1]);
                if let Some(piece) = clipper.clip(&corners, &sides) {
                    visit(triangle, piece, value);
                }
            }
        }
    }
}
