//! Values over samples of the floor.

mod grid;
mod samples;
mod tiling;

pub use grid::Grid;
pub use samples::{along_wall, scatter, spread};
pub use tiling::Tiling;
