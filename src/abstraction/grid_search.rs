//! A* on the grid, which is also the baseline that the abstractions are measured against.
//!
//! It is tuned as far as it stays plain A*: whole-number costs, one word of state a cell that is never cleared,
//! moves read from a mask, no look at cells that the parent reaches as cheaply, and a stack in front of the
//! heap, which takes the cells that tie with the best and so breaks ties towards the goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grid::{DIAGONAL, Grid, MOVES, STRAIGHT, each_move, octile};
use super::nodes::Nodes;

/// A label is the round, then how far the cost is below the highest, then the move that led there. So one
/// comparison tells whether a cell is new or has been reached more cheaply.
const ROUND: u32 = 44;
const HIGHEST: u64 = (1 << 40) - 1;
const BY_JUMP: u64 = 8;
/// An entry of the heap is the estimate, and then this many bits of the cell's number.
const CELL: u32 = 25;

/// After each move, the moves worth trying: never back, nor to a cell beside the one that it came from.
const ONWARD: [u8; 9] = {
    let mut onward = [u8::MAX; 9];
    let mut step = 0;
    while step < 4 {
        let [back, side] = [(step + 2) % 4, (step + 1) % 4];
        onward[step] = !(1 << back | 16 << back | 16 << side);
        onward[step + 4] = !(16 << back | 1 << back | 1 << ((step + 3) % 4));
        step += 1;
    }
    onward
};

#[derive(Clone, Debug, Default)]
pub(super) struct GridSearch {
    labels: Vec<u64>,
    round: u64,
    heap: BinaryHeap<Reverse<u64>>,
    ties: Vec<u32>,
    /// The jumps that improved a label, in order.
    jumped: Vec<[u32; 2]>,
}

impl GridSearch {
    /// Looks only at the cells that are `allowed`, and adds each one that it goes on from to `expanded`.
    pub fn find(
        &mut self,
        grid: &Grid,
        [start, goal]: [u32; 2],
        agent: u8,
        allowed: impl Fn(u32) -> bool,
        expanded: &mut Vec<u32>,
    ) -> bool {
        if self.labels.len() != grid.span() || self.round + 1 == 1 << (64 - ROUND) {
            (self.labels, self.round) = (vec![0; grid.span()], 0);
        }
        self.round += 1;
        let Self { labels, heap, ties, jumped, .. } = self;
        let (fresh, target) = (self.round << ROUND | HIGHEST << 4, grid.at(goal));
        let by_jump = grid.jumps.bound(target);
        let left = |at| octile(at, target).min(by_jump);
        let mut best = left(grid.at(start));
        heap.clear();
        jumped.clear();
        ties.clear();
        ties.push(start);
        labels[start as usize] = fresh | BY_JUMP;
        loop {
            let cell = match ties.pop() {
                Some(cell) => cell,
                None => {
                    let Some(Reverse(entry)) = heap.pop() else { return false };
                    best = entry >> CELL;
                    entry as u32 & ((1 << CELL) - 1)
                }
            };
            let (label, at) = (labels[cell as usize], grid.at(cell));
            let cost = HIGHEST - (label >> 4 & HIGHEST);
            if cost + left(at) != best {
                continue;
            } else if cell == goal {
                return true;
            }
            expanded.push(cell);
            let mut relax = |next: u32, cost: u64, by: u64, at: [i32; 2]| {
                let label = fresh - (cost << 4);
                let improves = label > labels[next as usize] && allowed(next);
                if improves {
                    labels[next as usize] = label | by;
                    let estimate = cost + left(at);
                    if estimate == best {
                        ties.push(next)
                    } else {
                        heap.push(Reverse(estimate << CELL | u64::from(next)))
                    }
                }
                improves
            };
            for step in each_move(grid.moves_for(cell, agent) & ONWARD[(label & 15).min(8) as usize]) {
                let cost = cost + if step < 4 { STRAIGHT } else { DIAGONAL };
                relax(
                    grid.after(cell, step),
                    cost,
                    step as u64,
                    [at[0] + MOVES[step][0], at[1] + MOVES[step][1]],
                );
            }
            for jump in grid.jumps.from(cell).iter().filter(|jump| jump.room >= agent) {
                if relax(jump.to, cost + jump.cost, BY_JUMP, grid.at(jump.to)) {
                    jumped.push(jump.cells);
                }
            }
        }
    }

    /// The route just found, backwards from its goal. Each cell comes with whether a jump leads to it.
    pub fn route_back(&self, grid: &Grid, [start, goal]: [u32; 2]) -> impl Iterator<Item = (u32, bool)> {
        let by = |cell: u32| self.labels[cell as usize] & 15;
        let before = move |&cell: &u32| match by(cell) {
            _ if cell == start => None,
            BY_JUMP => self.jumped.iter().rfind(|ends| ends[1] == cell).map(|ends| ends[0]),
            step => Some(grid.after(cell, step as usize ^ 2)),
        };
        std::iter::successors(Some(goal), before)
            .map(move |cell| (cell, by(cell) == BY_JUMP && cell != start))
    }
}
