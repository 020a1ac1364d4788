//! Values over samples of the floor.

mod grid;

pub use grid::Grid;
