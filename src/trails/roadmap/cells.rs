//! The level's box cut into convex segments, in plan: Samperi's section 7.2.1.

use super::method::{Recipe, SampledKind, Seeding};
use super::sampler::{Halton, anywhere};
use crate::InputError;
use crate::geometry::convex::{self, Clipper, HalfPlane};
use crate::geometry::{Bounds, Point, Random};
use crate::mesh::Mesh;
use crate::trails::nearby::Nearby;
use crate::trails::{Ground, clusters};

pub(super) struct Cells<'a> {
    /// Anticlockwise.
    pub outlines: Vec<Vec<Point>>,
    bounds: Bounds,
    index: Index<'a>,
}

enum Index<'a> {
    /// The segment of each of so many columns and rows.
    Table([usize; 2], Vec<usize>),
    Seeds(Nearby<'a>),
}

fn ring(Bounds { min, max }: Bounds) -> Vec<Point> {
    vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
}

impl<'a> Cells<'a> {
    pub async fn new(
        ground: &Ground<'a>,
        recipe: &Recipe<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Self, InputError> {
        let (bounds, count) = (ground.mesh.bounds(), recipe.segments);
        let table = |sides: [usize; 2]| Self {
            outlines: Vec::new(),
            bounds,
            index: Index::Table(sides, vec![0; sides[0] * sides[1]]),
        };
        Ok(match recipe.kind {
            SampledKind::Grid => {
                let columns = ((count as f64 * bounds.size().x / bounds.size().y).sqrt().round() as usize)
                    .clamp(1, count);
                let rows = (count + columns / 2) / columns;
                let mut cells = table([columns, rows]);
                (0..columns * rows).for_each(|i| cells.add_square([i % columns, i / columns], 1));
                cells
            }
            SampledKind::Quadtree => {
                let side = 1 << (count.ilog2() / 2);
                let mut cells = table([side; 2]);
                cells.add_quarters(&walled(ground.mesh, side), side, [0, 0], side);
                cells
            }
            _ => Self::voronoi(ground.mesh, &seeds(ground, recipe, notes).await?),
        })
    }

    fn add_square(&mut self, [x, y]: [usize; 2], size: usize) {
        let Index::Table([columns, rows], table) = &mut self.index else { return };
        (0..size * size).for_each(|i| table[(y + i / size) * *columns + x + i % size] = self.outlines.len());
        let (min, whole) = (self.bounds.min, self.bounds.size());
        let at =
            |x, y| min + Point::new(whole.x * x as f64 / *columns as f64, whole.y * y as f64 / *rows as f64);
        self.outlines.push(ring(Bounds { min: at(x, y), max: at(x + size, y + size) }));
    }

    /// A square with a wall in it is quartered, down to the table's own cells.
    fn add_quarters(&mut self, walled: &[bool], side: usize, [x, y]: [usize; 2], size: usize) {
        if size == 1 || !(0..size * size).any(|i| walled[(y + i / size) * side + x + i % size]) {
            return self.add_square([x, y], size);
        }
        (0..4).for_each(|i| {
            self.add_quarters(walled, side, [x + i % 2 * size / 2, y + i / 2 * size / 2], size / 2)
        });
    }

    fn voronoi(mesh: &'a Mesh, seeds: &[Point]) -> Self {
        let (bounds, mut index, mut clipper) = (mesh.bounds(), Nearby::new(mesh), Clipper::default());
        let (whole, mut outlines) = (ring(bounds), Vec::new());
        for &seed in seeds {
            let side = |&other: &Point| {
                HalfPlane::new(seed.towards(other, 0.5), (other - seed).left(), mesh.tolerance())
            };
            let sides: Vec<_> = seeds.iter().filter(|&&other| other != seed).map(side).collect();
            if let Some(outline) = clipper.clip(&whole, &sides) {
                index.insert_point(seed.at_height(0.0), outlines.len() as u32);
                outlines.push(outline.to_vec());
            }
        }
        Self { outlines, bounds, index: Index::Seeds(index) }
    }

    /// A point outside the box belongs to a segment at its edge.
    pub fn at(&self, point: Point) -> usize {
        match &self.index {
            Index::Seeds(seeds) => seeds.nearest_to(point.at_height(0.0)).unwrap_or_default() as usize,
            &Index::Table([columns, rows], ref table) => {
                let (offset, size) = (point - self.bounds.min, self.bounds.size());
                let along = |share: f64, count: usize| ((share * count as f64) as usize).min(count - 1);
                table[along(offset.y / size.y, rows) * columns + along(offset.x / size.x, columns)]
            }
        }
    }
}

/// For each of `side` by `side` cells, whether a wall runs through its inside.
fn walled(mesh: &Mesh, side: usize) -> Vec<bool> {
    const HAIR: f64 = 1e-6;
    let (bounds, mut walled) = (mesh.bounds(), vec![false; side * side]);
    let scaled = |point: Point| {
        let offset = (point - bounds.min) * side as f64;
        Point::new(offset.x / bounds.size().x, offset.y / bounds.size().y)
    };
    let span = |low: f64, high: f64| (low + HAIR) as usize..((high - HAIR).ceil() as usize).min(side);
    for ends in mesh.edges().filter(|&edge| mesh.is_wall(edge)).map(|wall| mesh.ends(wall).map(scaled)) {
        for row in span(ends[0].y.min(ends[1].y), ends[0].y.max(ends[1].y)) {
            let columns = convex::x_range(&ends, row as f64, row as f64 + 1.0)
                .into_iter()
                .flat_map(|(a, b)| span(a, b));
            columns.for_each(|column| walled[row * side + column] = true);
        }
    }
    walled
}

async fn seeds(
    ground: &Ground<'_>,
    recipe: &Recipe<'_>,
    notes: &mut Vec<String>,
) -> Result<Vec<Point>, InputError> {
    let (bounds, count, mut random) = (ground.mesh.bounds(), recipe.segments, Random::new(!recipe.seed));
    let wanted = match recipe.seeding {
        Seeding::Random => return Ok((0..count).map(|_| anywhere(&mut random, bounds)).collect()),
        Seeding::Halton => 0,
        Seeding::Clusters => count,
        Seeding::Mixed => count.div_ceil(2),
    };
    let found =
        clusters(ground, if wanted > 0 { &recipe.trails } else { &[] }, 2.0 * recipe.radius, usize::MAX)
            .await?;
    let mut seeds: Vec<Point> = found.iter().map(|cluster| cluster.spot.point).collect();
    random.shuffle(&mut seeds);
    seeds.truncate(wanted);
    if seeds.len() < wanted {
        notes.push(format!("the trails have {} clusters, so the other seeds are Halton points", seeds.len()));
    }
    let mut halton = Halton::new(&mut random);
    seeds.resize_with(count, || halton.next_in(bounds));
    Ok(seeds)
}
