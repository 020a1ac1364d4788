//! The width that is sure to pass along each edge of a graph.
//!
//! A search needs only the upper bound that a tier's edges carry, as it ends on the grid. A graph that is used
//! without its grid needs a lower one, which heeds the bottlenecks inside its nodes.

use std::collections::BTreeMap;

use super::grid::{Grid, each_move};
use super::hierarchy::Abstraction;
use super::nodes::{Jump, Nodes};

/// In cells. An agent that wide can go from one node's own cell to the other's, so edges can be chained.
#[derive(Debug)]
pub struct Widths<'a> {
    grid: &'a Grid,
    /// For each cell, the widest agent that gets there from its node's own cell, within the node.
    reach: Vec<u8>,
    /// By two nodes of the top tier, the lesser first. The plain grid has none.
    borders: Option<BTreeMap<[u32; 2], u8>>,
}

impl<'a> Widths<'a> {
    pub fn new(grid: &'a Grid, abstraction: &Abstraction) -> Self {
        let Some(top) = abstraction.tiers().last() else {
            return Self {
                grid,
                reach: (0..grid.span() as u32).map(|cell| grid.width(cell)).collect(),
                borders: None,
            };
        };
        let owner = |cell| abstraction.node_over(cell, abstraction.tiers().len());
        let (mut reach, mut waiting) = (vec![0; grid.span()], vec![Vec::new(); 256]);
        for cell in (0..top.span() as u32).map(|node| top.cell(node)) {
            reach[cell as usize] = grid.width(cell);
            waiting[usize::from(grid.width(cell))].push(cell);
        }
        let mut borders = BTreeMap::new();
        // The widest go first, so a cell is settled when its turn comes, and a crossing when both its cells are.
        for width in (1..=u8::MAX).rev() {
            while let Some(cell) = waiting[usize::from(width)].pop() {
                for step in each_move(grid.moves[cell as usize]) {
                    let next = grid.after(cell, step);
                    let (passing, nodes) = (width.min(grid.move_width(cell, next)), [cell, next].map(owner));
                    let known = &mut reach[next as usize];
                    if nodes[0] != nodes[1] {
                        let best =
                            borders.entry([nodes[0].min(nodes[1]), nodes[0].max(nodes[1])]).or_insert(0);
                        *best = passing.min(*known).max(*best);
                    } else if passing > *known {
                        *known = passing;
                        waiting[usize::from(passing)].push(next);
                    }
                }
            }
        }
        Self { grid, reach, borders: Some(borders) }
    }

    /// Between two neighbours.
    pub fn of_walk(&self, from: u32, to: u32) -> u8 {
        match &self.borders {
            Some(borders) => borders.get(&[from.min(to), from.max(to)]).copied().unwrap_or_default(),
            None => self.grid.move_width(from, to),
        }
    }

    pub fn of_jump(&self, jump: &Jump) -> u8 {
        self.reach[jump.cells[0] as usize].min(self.reach[jump.cells[1] as usize])
    }
}
