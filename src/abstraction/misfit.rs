//! What a grid misses of walls that do not follow its lines: the cells that they split, and the passages that it loses.

use super::grid::{EAST, SOUTH};
use super::raster::Layout;
use crate::geometry::{Groups, Point};
use crate::mesh::{EdgeId, Mesh};
use crate::meter::Meter;

/// From the coordinates in which middles are whole numbers to those in which corners are.
const TO_CORNERS: Point = Point::new(0.5, 0.5);

#[derive(Debug, Default)]
pub(super) struct Misfit {
    /// The cells that a wall runs through.
    pub split: Vec<u32>,
    /// Where a wall ends partway along the side between two cells: those two, and the move between them.
    pub stubs: Vec<([u32; 2], u8)>,
    /// A point by each passage between two obstacles that no move leads through.
    pub lost: Vec<Point>,
}

impl Misfit {
    /// A wall within `slack` cells of a line is on it.
    pub async fn new(mesh: &Mesh, layout: &Layout, slack: f64, meter: &Meter) -> Self {
        let on_line = |along: f64| (along - along.round()).abs() <= slack;
        let ends = |wall: EdgeId| mesh.ends(wall).map(|end| layout.local(end));
        let follows_lines = |wall: EdgeId| {
            let [a, b] = ends(wall).map(|end| end + TO_CORNERS);
            [a.x, a.y, b.x, b.y].into_iter().all(on_line) && (a.x - b.x).abs().min((a.y - b.y).abs()) < 0.5
        };
        let mut misfit = Self::default();
        if mesh.edges().filter(|&edge| mesh.is_wall(edge)).all(follows_lines) {
            return misfit;
        }

        let (rings, columns, mut touched) = (mesh.rings(), layout.stride()[0], Vec::new());
        for (ring, walls) in rings.iter().enumerate() {
            for &wall in walls {
                let (sheet, before) = (layout.sheet(mesh.floor(wall.triangle())), touched.len());
                let number = |[column, row]: [usize; 2]| (sheet + row * columns + column) as u32;
                let component = mesh.component(wall.triangle()) as u32;
                squares(ends(wall), slack, layout.size, |at| {
                    touched.push((number(at), component, ring as u32))
                });
                let [a, b] = ends(wall).map(|end| end + TO_CORNERS);
                squares([a, b], -slack, layout.size, |at| misfit.split.push(number(at)));
                if on_line(a.x) != on_line(a.y) {
                    let (step, back) = if on_line(a.x) { (EAST, 1) } else { (SOUTH, columns as u32) };
                    let after = number([a.x, a.y].map(|along| (along + slack) as usize));
                    misfit.stubs.push(([after.saturating_sub(back), after], step));
                }
                meter.spend(50 * (touched.len() - before) as u64).await;
            }
        }

        // No move enters a square between four middles that a wall touches, so two obstacles in one have become one.
        touched.sort_unstable();
        let mut merged = Groups::new(rings.len());
        for pair in touched.windows(2).filter(|pair| (pair[0].0, pair[0].1) == (pair[1].0, pair[1].1)) {
            let [a, b] = [pair[0].2, pair[1].2].map(|ring| merged.leader(ring as usize));
            if a != b {
                merged.join(a, b);
                let square = pair[0].0 as usize % (columns * layout.stride()[1]);
                misfit
                    .lost
                    .push(layout.point((square % columns) as f64 + 0.5, (square / columns) as f64 + 0.5));
            }
        }
        misfit
    }
}

/// A line's x at each y, and beyond its ends, theirs. `a` has the lesser y.
#[inline]
pub(super) fn x_along(a: Point, b: Point) -> impl Fn(f64) -> f64 + Copy {
    let slope = (b.x - a.x) / (b.y - a.y);
    move |y| {
        if y <= a.y {
            a.x
        } else if y >= b.y {
            b.x
        } else {
            a.x + slope * (y - a.y)
        }
    }
}

/// The first corner of each unit square, up to `last`, that a line touches once the square is grown by a margin.
fn squares([a, b]: [Point; 2], margin: f64, last: [usize; 2], mut visit: impl FnMut([usize; 2])) {
    let (a, b) = if a.y <= b.y { (a, b) } else { (b, a) };
    let between = |low: f64, high: f64, axis: usize| {
        (low - margin - 1.0).ceil() as usize..=((high + margin) as usize).min(last[axis])
    };
    for row in between(a.y, b.y, 1) {
        let [from, to] = [row as f64 - margin, row as f64 + 1.0 + margin].map(x_along(a, b));
        between(from.min(to), from.max(to), 0).for_each(|column| visit([column, row]));
    }
}
