//! An 8-connected grid in which no move cuts a corner.

use super::clearance;
use super::nodes::{Jump, Jumps, Nodes, regions};
use crate::meter::Meter;

/// The costs of the two kinds of move. Whole numbers make ties exact, and their ratio is within 1e-7 of √2.
pub const STRAIGHT: u64 = 2378;
pub(super) const DIAGONAL: u64 = 3363;

/// The eight moves. Move `m ^ 2` undoes move `m`, and `4 + m` lies between `m` and the one after it.
pub(super) const MOVES: [[i32; 2]; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
pub(super) const EAST: u8 = 1;
pub(super) const SOUTH: u8 = 1 << 1;
/// The move to the next column and row, which is open if the square between those four middles is.
pub(super) const SQUARE: u8 = 1 << 4;
/// While a grid is drawn, the mark of a cell on the floor. The three moves above then mark what a wall cuts.
pub(super) const FLOOR: u8 = 1 << 7;

/// A column, and a row that counts on through the sheets.
pub type Cell = [i32; 2];

/// The cost between two cells where nothing is in the way.
#[inline]
pub(super) fn octile(a: Cell, b: Cell) -> u64 {
    let (across, down) = (u64::from(a[0].abs_diff(b[0])), u64::from(a[1].abs_diff(b[1])));
    STRAIGHT * across.max(down) + (DIAGONAL - STRAIGHT) * across.min(down)
}

/// The numbers of the bits that are set.
#[inline]
pub(super) fn each_move(mut moves: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (moves != 0).then(|| moves.trailing_zeros() as usize & 7);
        moves &= moves.wrapping_sub(1);
        first
    })
}

/// Cells are numbered row by row, and sheet by sheet: each floor of the level has a sheet. The outermost
/// cells of each sheet are blocked, so every free cell has eight cells round it.
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) columns: usize,
    /// Of one sheet.
    pub(super) rows: usize,
    /// What each of [`MOVES`] adds to a cell's number.
    pub(super) offsets: [i32; 8],
    /// A bit for each move that is open.
    pub(super) moves: Vec<u8>,
    /// The side of the widest square agent that can stand on each cell, up to 255. 0 where it is blocked.
    pub(super) room: Vec<u8>,
    /// The free cells that a wall runs through, in order.
    split: Vec<u32>,
    pub(super) jumps: Jumps,
    /// The jumps that are steps between a navmesh's sheets.
    pub(super) seams: Vec<[u32; 2]>,
    pub(super) regions: Vec<u32>,
    region_count: usize,
    free: usize,
    walks: usize,
}

impl Grid {
    /// From each cell's [`FLOOR`] mark and cuts, and the cells that walls split. It has no regions until it is [`Self::joined`].
    pub(super) async fn new(
        columns: usize,
        rows: usize,
        mut marks: Vec<u8>,
        mut split: Vec<u32>,
        meter: &Meter,
    ) -> Self {
        split.retain(|&cell| marks[cell as usize] & FLOOR != 0);
        split.sort_unstable();
        split.dedup();
        let inner = marks.len() - columns - 1;
        let mut onward = vec![0u8; marks.len()];
        for (((open, &own), &east), &south) in
            onward.iter_mut().zip(&marks).zip(&marks[1..]).zip(&marks[columns..])
        {
            *open = (((own & east) >> 7) * EAST + ((own & south) >> 7) * SOUTH + SQUARE) & !own;
        }
        meter.spend(marks.len() as u64).await;
        for cell in 0..inner {
            let sides = onward[cell] & (onward[cell + 1] & SOUTH | onward[cell + columns] & EAST);
            onward[cell] &= if sides == EAST | SOUTH { u8::MAX } else { !SQUARE };
        }
        let mut moves = vec![0u8; marks.len()];
        let behind = onward[columns..].iter().zip(&onward[1..]).zip(&onward);
        for ((all, &own), ((&west, &north), &corner)) in
            moves[columns + 1..inner].iter_mut().zip(&onward[columns + 1..]).zip(behind)
        {
            let squares = (west & SQUARE) << 1 | (corner & SQUARE) << 2 | (north & SQUARE) << 3;
            *all = own | (west & EAST) << 2 | (north & SOUTH) << 2 | squares;
        }
        meter.spend(2 * marks.len() as u64).await;
        marks.iter_mut().for_each(|mark| *mark >>= 7);
        Self {
            free: marks.iter().map(|&free| usize::from(free)).sum(),
            walks: moves.iter().map(|moves| moves.count_ones() as usize).sum::<usize>() / 2,
            room: clearance::room(columns, &moves, &split, marks, meter).await,
            split,
            seams: Vec::new(),
            offsets: MOVES.map(|[x, y]| x + y * columns as i32),
            columns,
            rows,
            moves,
            jumps: Jumps::default(),
            regions: Vec::new(),
            region_count: 0,
        }
    }

    /// Takes the jumps, as two cells and a cost.
    pub(super) async fn joined(mut self, jumps: &[(u32, u32, u64)], meter: &Meter) -> Self {
        let jump = |&(from, to, cost): &(u32, u32, u64)| Jump {
            from,
            to,
            cost,
            room: self.room(from).min(self.room(to)),
            cells: [from, to],
        };
        self.jumps = Jumps::new(jumps.iter().map(jump).collect(), |cell| self.at(cell));
        (self.regions, self.region_count) = regions(&self, meter).await;
        self
    }

    /// A grid of one sheet, from its rows of free cells. Cell `[1, 1]` is the first of them.
    pub async fn of_cells(width: usize, free: &[bool], meter: &Meter) -> Self {
        let (columns, rows) = (width + 2, free.len() / width + 2);
        let mut marks = vec![0; columns * rows];
        for (marks, free) in marks[columns + 1..].chunks_mut(columns).zip(free.chunks(width)) {
            marks.iter_mut().zip(free).for_each(|(mark, &free)| *mark = FLOOR * u8::from(free));
        }
        Self::new(columns, rows, marks, Vec::new(), meter).await.joined(&[], meter).await
    }

    /// With the blocked border.
    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn free_count(&self) -> usize {
        self.free
    }

    /// A move and its reverse count once, and each jump once.
    pub fn edge_count(&self) -> usize {
        self.walks + self.jumps.all().len()
    }

    pub fn region_count(&self) -> usize {
        self.region_count
    }

    /// Of a free cell. No route leaves a region, but one-way links may keep a route from crossing it.
    pub fn region(&self, cell: u32) -> usize {
        self.regions[cell as usize] as usize
    }

    #[inline]
    pub fn room(&self, cell: u32) -> u8 {
        self.room[cell as usize]
    }

    /// Whether a wall runs through a free cell anywhere.
    pub fn has_split_cells(&self) -> bool {
        !self.split.is_empty()
    }

    /// Whether a navmesh's floors run into each other, so that single steps join their sheets. Room is not measured across those.
    pub fn has_seams(&self) -> bool {
        !self.seams.is_empty()
    }

    /// The side of the widest square that fits whole. Unlike the room, it is 0 on a cell that a wall splits.
    pub(super) fn width(&self, cell: u32) -> u8 {
        let room = self.room(cell);
        if room == 1 && self.split.binary_search(&cell).is_ok() { 0 } else { room }
    }

    /// The same for an open move, which if it is diagonal sweeps the two cells beside it too.
    pub(super) fn move_width(&self, from: u32, to: u32) -> u8 {
        let [a, b] = [from, to].map(|cell| self.place(cell));
        let swept = [from, to, self.number([a[0], b[1]]), self.number([b[0], a[1]])];
        swept.into_iter().fold(u8::MAX, |least, cell| least.min(self.width(cell)))
    }

    /// Of the move between two neighbours.
    pub fn cost(&self, from: u32, to: u32) -> u64 {
        octile(self.at(from), self.at(to))
    }

    pub fn bytes(&self) -> usize {
        self.moves.len() + self.room.len() + size_of_val(&self.regions[..]) + self.jumps.bytes()
    }

    #[inline]
    pub fn number(&self, [column, row]: Cell) -> u32 {
        (row * self.columns as i32 + column) as u32
    }

    #[inline]
    pub fn place(&self, cell: u32) -> Cell {
        [(cell % self.columns as u32) as i32, (cell / self.columns as u32) as i32]
    }

    #[inline]
    pub(super) fn after(&self, cell: u32, step: usize) -> u32 {
        cell.wrapping_add_signed(self.offsets[step])
    }

    /// The moves that an agent may make from a cell where it fits.
    #[inline]
    pub(super) fn moves_for(&self, cell: u32, agent: u8) -> u8 {
        let all = self.moves[cell as usize];
        if agent <= 1 {
            return all;
        }
        let fitting = each_move(all).filter(|&step| self.room(self.after(cell, step)) >= agent);
        let open = fitting.fold(0, |open, step| open | 1 << step);
        let sides = open & 15;
        open & (sides | (sides & (sides >> 1 | sides << 3)) << 4)
    }
}

impl Nodes for Grid {
    fn span(&self) -> usize {
        self.moves.len()
    }

    #[inline]
    fn has(&self, cell: u32) -> bool {
        self.room(cell) > 0
    }

    #[inline]
    fn cell(&self, cell: u32) -> u32 {
        cell
    }

    #[inline]
    fn at(&self, cell: u32) -> [i32; 2] {
        let [column, row] = self.place(cell);
        [column, if row < self.rows as i32 { row } else { row % self.rows as i32 }]
    }

    #[inline]
    fn neighbours(&self, cell: u32, mut visit: impl FnMut(u32, u8)) {
        for step in each_move(self.moves[cell as usize]) {
            let next = self.after(cell, step);
            visit(next, self.room(cell).min(self.room(next)));
        }
    }

    fn jumps(&self) -> &Jumps {
        &self.jumps
    }

    #[inline]
    fn joins(&self, from: u32, to: u32) -> bool {
        let step = self.offsets.iter().position(|&offset| offset == to.wrapping_sub(from) as i32);
        step.is_some_and(|step| self.moves[from as usize] >> step & 1 == 1)
    }

    /// No diagonal move is needed, since two straight ones go round it.
    #[inline]
    fn spanning(&self, cell: u32, mut visit: impl FnMut(u32)) {
        each_move(self.moves[cell as usize] & 15).for_each(|step| visit(self.after(cell, step)));
    }
}
