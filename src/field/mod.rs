//! Values over samples of the floor.

mod grid;
mod samples;
mod tiling;

pub use grid::Grid;
pub use samples::{along_wall, scatter, spread, spread_over};
pub use tiling::Tiling;
