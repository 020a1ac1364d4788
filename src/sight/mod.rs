//! What can be seen from a point, and what a set of views leaves unseen.

mod aim;
mod blind_spots;
mod coverage;
mod view;

pub use crate::scene::Lens;
pub use blind_spots::BlindSpot;
pub use coverage::Coverage;
pub use view::View;
