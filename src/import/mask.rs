//! Grids of cells that are set or not, and their outlines.

use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::scene::MOST_VERTICES;

/// For pictures and tile grids alike: 8,192 on a side.
pub const MOST_CELLS: usize = 1 << 26;

/// Cell (x, y) is the square from (x, y) to (x + 1, y + 1).
#[derive(Clone, Debug)]
pub struct Mask {
    width: usize,
    height: usize,
    /// With a border of unset cells all round.
    cells: Vec<bool>,
}

impl Mask {
    /// Call it before allocating anything of that size.
    pub fn check_size(width: u64, height: u64) -> Result<(), InputError> {
        if width.max(1).saturating_mul(height.max(1)) > MOST_CELLS as u64 {
            refuse!("it is {width} by {height}, and the limit is {MOST_CELLS} cells or pixels: 8192 by 8192");
        }
        Ok(())
    }

    /// No cell is set.
    pub fn new(width: u64, height: u64) -> Result<Self, InputError> {
        Self::check_size(width, height)?;
        let (width, height) = (width as usize, height as usize);
        Ok(Self { width, height, cells: vec![false; (width + 2) * (height + 2)] })
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [bool] {
        &mut self.cells[(y + 1) * (self.width + 2) + 1..][..self.width]
    }

    /// The outlines of the set cells, for [`crate::scene::Fill::EvenOdd`], with points only at
    /// corners. Cells that touch diagonally get separate outlines.
    pub fn rings(&self) -> Result<Vec<Vec<Point>>, InputError> {
        // A grid point has the index of the cell that starts there.
        let stride = self.width + 2;
        let steps = [1, stride as isize, -1, -(stride as isize)];
        // For each heading, the cell on the left of the edge ahead. That on the right is the previous heading's.
        let behind = [0, 1, stride + 1, stride];
        let left = |at: usize, heading: usize| self.cells[at - behind[heading % 4]];
        let (mut rings, mut traced, mut corners) = (Vec::new(), vec![false; self.cells.len()], 0);
        for start in stride..(self.height + 1) * stride {
            if !self.cells[start] || self.cells[start - stride] || traced[start] {
                continue;
            }
            let (mut ring, mut at, mut heading) = (Vec::new(), start, 0);
            while heading != 0 || !std::mem::replace(&mut traced[at], true) {
                at = at.wrapping_add_signed(steps[heading]);
                let turn = if !left(at, heading) {
                    1
                } else if left(at, heading + 3) {
                    3
                } else {
                    continue;
                };
                ring.push(Point::new((at % stride - 1) as f64, (at / stride - 1) as f64));
                heading = (heading + turn) % 4;
            }
            corners += ring.len();
            if corners > 8 * MOST_VERTICES || rings.len() > MOST_VERTICES / 3 {
                refuse!(
                    "its outlines are too intricate: they would have over {MOST_VERTICES} vertices, which is the limit"
                );
            }
            rings.push(ring);
        }
        Ok(rings)
    }
}
