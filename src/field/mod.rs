//! Values over samples of the floor.

mod grid;
mod samples;

pub use grid::Grid;
pub use samples::{along_wall, scatter, spread};
