//! Draws a [`Frame`] with WebGL2. It knows shapes and paints, and nothing of any analysis.

mod frame;
#[cfg(target_arch = "wasm32")]
mod gl;
#[cfg(target_arch = "wasm32")]
mod renderer;
pub mod space;
#[cfg(target_arch = "wasm32")]
mod vertices;

pub use frame::{Colour, FloodMode, Frame, LayerKind, Paint};
#[cfg(target_arch = "wasm32")]
pub use renderer::Renderer;
