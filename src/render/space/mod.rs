//! Draws a level in perspective. What the plan shows on each floor comes as a picture, and is draped on it.

mod frame;
#[cfg(all(target_arch = "wasm32", feature = "full"))]
mod renderer;

pub use frame::{SpaceFrame, SpaceKind, SpacePaint, Standpoint};
#[cfg(all(target_arch = "wasm32", feature = "full"))]
pub use renderer::SpaceRenderer;
