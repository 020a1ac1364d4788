//! Cameras and tours in a level with heights, where sight is known only between samples of the floor.

mod cover;
mod walk;

pub use cover::{Post, Search};
pub use walk::{Ramble, Walked};
