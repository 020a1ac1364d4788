//! How much space there is round each cell: the paper's two listings, and the room for an agent.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::{EAST, Grid, SOUTH, SQUARE};
use super::nodes::Nodes;
use crate::meter::Meter;

/// For each cell, the shorter of the two runs of free cells that it lies in: along its row, and along its column.
/// These are the values that Listing 1 collects. Unlike there, the edge of the map and a thin wall end a run too.
/// A seam between two sheets does not.
pub fn run_lengths(grid: &Grid) -> Vec<u16> {
    let (columns, cells) = (grid.columns, grid.moves.len() - grid.columns);
    let [across, mut down] = [(EAST, 1), (SOUTH, columns)].map(|(step, offset)| {
        let mut runs: Vec<u16> = grid.room.iter().map(|&room| u16::from(room > 0)).collect();
        let joined = |&cell: &usize| grid.moves[cell] & step != 0;
        (0..cells).filter(joined).for_each(|cell| runs[cell + offset] += runs[cell]);
        (0..cells).rev().filter(joined).for_each(|cell| runs[cell] = runs[cell + offset]);
        carry_over_seams(grid, step, offset as u32, &mut runs);
        runs
    });
    down.iter_mut().zip(across).for_each(|(down, across)| *down = across.min(*down));
    down
}

/// Joins the runs in one direction that follow on from sheet to sheet.
fn carry_over_seams(grid: &Grid, step: u8, offset: u32, runs: &mut [u16]) {
    let is_open = |cell: u32| grid.moves[cell as usize] & step != 0;
    let is_ahead = |&&[from, to]: &&[u32; 2]| grid.number(grid.at(from)) + offset == grid.number(grid.at(to));
    let onward: BTreeMap<u32, u32> = grid.seams.iter().filter(is_ahead).map(|&ends| ends.into()).collect();
    let entered: BTreeSet<u32> = onward.values().copied().collect();
    let next = |&cell: &u32| if is_open(cell) { Some(cell + offset) } else { onward.get(&cell).copied() };
    for &last in onward.keys() {
        let mut first = last;
        while is_open(first - offset) {
            first -= offset;
        }
        if !entered.contains(&first) {
            let cells = std::iter::successors(Some(first), next);
            let length = cells.clone().count() as u16;
            cells.for_each(|cell| runs[cell as usize] = length);
        }
    }
}

/// Listing 1.
pub fn minimal_clearance(run_lengths: &[u16]) -> u16 {
    run_lengths.iter().copied().filter(|&length| length > 0).min().unwrap_or_default()
}

/// Listing 2: the largest of 3, 5, 9, 17 and so on that fits. Where it gives 0, this gives 1.
pub fn frame_size(clearance: u16) -> u16 {
    if clearance < 3 { 1 } else { (1 << (clearance - 1).ilog2()) + 1 }
}

/// Turns a 1 for each free cell into the side of the widest agent that stands there. An agent of odd side is
/// centred on its cell, and one of even side has its extra column and row after it, so each size holds the last.
/// One wider than a cell covers none of the free cells that a wall has `split`.
pub(super) async fn room(
    columns: usize,
    moves: &[u8],
    split: &[u32],
    mut room: Vec<u8>,
    meter: &Meter,
) -> Vec<u8> {
    let mut moves = std::borrow::Cow::Borrowed(moves);
    for &cell in split {
        // No cell round it has all its moves, and the four squares that it is a corner of are shut.
        for (row, column) in (0..9).map(|i| (i / 3, i % 3)) {
            let kept = if row < 2 && column < 2 { 0 } else { SQUARE };
            moves.to_mut()[cell as usize + row * columns + column - columns - 1] &= kept;
        }
    }
    let moves = &*moves;
    // The chessboard distance to the nearest cell that lacks a move, in Rosenfeld and Pfaltz's two passes.
    let mut reach: Vec<u8> = moves.iter().map(|&moves| if moves == u8::MAX { 127 } else { 0 }).collect();
    let inner = moves.len() / columns - 2;
    for _ in 0..2 {
        let rows = |rows: std::ops::Range<usize>| {
            for row in rows {
                let (above, own) = reach[row * columns..(row + 2) * columns].split_at_mut(columns);
                for (((own, a), b), c) in own[1..].iter_mut().zip(&*above).zip(&above[1..]).zip(&above[2..]) {
                    *own = (*own).min(a.min(b).min(c) + 1);
                }
                own.iter_mut().fold(0, |before, own| {
                    *own = (*own).min(before + 1);
                    *own
                });
            }
        };
        meter.each(inner, 2 * columns as u64, rows).await;
        reach.reverse();
    }
    let after = reach[1..].iter().zip(&reach[columns..]).zip(&reach[columns + 1..]);
    for (((room, &own), &moves), ((&a, &b), &c)) in room.iter_mut().zip(&reach).zip(moves).zip(after) {
        let even = (moves & SQUARE != 0) & (a.min(b).min(c) >= own);
        *room = (*room + 2 * own).saturating_add(u8::from(even));
    }
    room
}
