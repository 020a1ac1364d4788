//! Frame nodes: open squares of side 2ⁿ + 1.
//!
//! The paper does not say where frames go. Here they are packed in reading order, the largest first. Each then
//! floods the left-over cells near it, its fringe, and a cell that no flood reaches starts a frame of side 1.

use super::clearance::frame_size;
use super::grid::{Cell, Grid, SQUARE, each_move};
use super::grouping::Grouping;
use super::nodes::Nodes;
use crate::meter::Meter;

/// How many moves deep a fringe is, among frames of all sizes. A strip that holds no frame of 3 is at most as wide.
const FRINGE: u16 = 2;
/// In place of a move, for a cell of a frame itself.
const INSIDE: u8 = u8::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// Its first cell.
    pub corner: u32,
    pub side: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Frames {
    pub all: Vec<Frame>,
    /// For each cell of a fringe, the move towards its frame.
    homeward: Vec<u8>,
}

impl Frames {
    /// With a side, all frames have that one, as in the paper.
    pub async fn new(grid: &Grid, side: Option<u16>, meter: &Meter) -> (Self, Grouping) {
        let (columns, mut fitting) = (grid.columns, vec![0u16; grid.span()]);
        let last = grid.span() - columns - 1;
        let measure = |some: std::ops::Range<usize>| {
            for cell in some.map(|back| last - 1 - back) {
                let after = fitting[cell + 1].min(fitting[cell + columns]).min(fitting[cell + columns + 1]);
                fitting[cell] = if grid.moves[cell] & SQUARE == 0 { 1 } else { after + 1 };
            }
        };
        meter.each(last, 2, measure).await;

        let (mut frames, mut grouping) =
            (Self { all: Vec::new(), homeward: vec![INSIDE; grid.span()] }, Grouping::new(grid));
        let largest = frame_size(fitting.iter().copied().max().unwrap_or_default());
        let sides =
            std::iter::successors(side.or(Some(largest)), |size| side.is_none().then_some(size / 2 + 1));
        for side in sides.take_while(|&side| side >= 3) {
            meter.each(last, 1, |some| frames.pack(grid, &fitting, side, some, &mut grouping)).await;
        }
        drop(fitting);

        let depth = side.map_or(FRINGE, |side| side - 1);
        let (mut front, mut next) = (Vec::new(), Vec::new());
        meter
            .each(frames.all.len(), 100, |some| {
                frames.all[some].iter().for_each(|frame| front.extend(frame.rim(grid)))
            })
            .await;
        frames.flood(grid, &mut front, &mut next, depth, &mut grouping);
        let take = |grouping: &mut Grouping, cell| {
            frames.add(grid, Frame { corner: cell, side: 1 }, grouping);
            front.push(cell);
            frames.flood(grid, &mut front, &mut next, depth, grouping);
        };
        grouping.sweep(grid, meter, take).await;
        (frames, grouping)
    }

    fn pack(
        &mut self,
        grid: &Grid,
        fitting: &[u16],
        side: u16,
        cells: std::ops::Range<usize>,
        grouping: &mut Grouping,
    ) {
        let (right, down) = (u32::from(side) - 1, (u32::from(side) - 1) * grid.columns as u32);
        for (corner, &fits) in (cells.start as u32..).zip(&fitting[cells]) {
            // No earlier frame is smaller, so one that overlaps this one holds a corner of it.
            if fits >= side
                && [0, right, down, right + down].iter().all(|offset| grouping.is_loose(corner + offset))
            {
                self.add(grid, Frame { corner, side }, grouping);
            }
        }
    }

    fn add(&mut self, grid: &Grid, frame: Frame, grouping: &mut Grouping) {
        let rows = grouping.owners[frame.corner as usize..].chunks_mut(grid.columns).take(frame.side.into());
        rows.for_each(|row| row[..frame.side.into()].fill(grouping.count));
        grouping.count += 1;
        self.all.push(frame);
    }

    /// Leaves the front empty.
    fn flood(
        &mut self,
        grid: &Grid,
        front: &mut Vec<u32>,
        next: &mut Vec<u32>,
        depth: u16,
        grouping: &mut Grouping,
    ) {
        for _ in 0..depth {
            // Straight moves go first, so that a fringe lies beside its own frame.
            for kind in [0x0f, 0xf0] {
                for &cell in front.iter() {
                    for step in each_move(grid.moves[cell as usize] & kind) {
                        let to = grid.after(cell, step);
                        if grouping.is_loose(to) {
                            grouping.owners[to as usize] = grouping.owners[cell as usize];
                            self.homeward[to as usize] = step as u8 ^ 2;
                            next.push(to);
                        }
                    }
                }
            }
            front.clear();
            std::mem::swap(front, next);
        }
        front.clear();
    }

    /// From a cell to the first one that lies in its frame, with both.
    #[inline]
    pub fn way_home(&self, grid: &Grid, cell: u32) -> impl Iterator<Item = Cell> {
        let step = |&cell: &u32| {
            Some(self.homeward[cell as usize])
                .filter(|&step| step != INSIDE)
                .map(|step| grid.after(cell, step.into()))
        };
        std::iter::successors(Some(cell), step).map(|cell| grid.place(cell))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.all[..]) + self.homeward.len()
    }
}

impl Frame {
    pub(super) fn middle(self, grid: &Grid) -> u32 {
        self.corner + u32::from(self.side / 2) * (grid.columns as u32 + 1)
    }

    fn rim(self, grid: &Grid) -> impl Iterator<Item = u32> {
        let (last, columns) = (u32::from(self.side) - 1, grid.columns as u32);
        let sides = move |i| [i, last + i * columns, last * columns + last - i, (last - i) * columns];
        (0..last).flat_map(sides).map(move |offset| self.corner + offset)
    }
}
