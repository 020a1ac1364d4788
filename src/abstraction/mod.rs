//! Search-space reduction: Pongphankae and Fung's frame nodes (2011), beside the clique abstraction of
//! Sturtevant and Buro, the line abstraction of Sturtevant and Jansen, and the star abstraction of Holte and others.
//!
//! A level becomes a [`Raster`] of cells. An [`Abstraction`] is a stack of [`Tier`]s over its [`Grid`], each of
//! which parts the nodes of the one below into connected groups. A [`Pathfinder`] searches the top one, and
//! refines that route down to the grid.

mod clearance;
mod frames;
mod grid;
mod grid_search;
mod grouping;
mod hierarchy;
mod maps;
mod misfit;
mod nodes;
mod pathfinder;
mod raster;
mod straight;
mod tier;
mod tier_search;
mod triangles;
mod widths;

pub use clearance::{frame_size, minimal_clearance, run_lengths};
pub use frames::Frame;
pub use grid::{Cell, Grid, STRAIGHT};
pub use hierarchy::{Abstraction, Design, Reduction};
pub use maps::{MapKind, PaperMap};
pub use nodes::{Jump, Nodes};
pub use pathfinder::{CellRoute, Pathfinder};
pub use raster::{Layout, Raster};
pub use tier::Tier;
pub use triangles::TriangleRouter;
pub use widths::Widths;
