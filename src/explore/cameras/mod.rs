//! Cameras that see a level: Fisk's, and as few as can be found.

mod bound;
mod fisk;
mod greedy;
mod placement;
mod search;
mod sites;

pub use fisk::Fisk;
pub use greedy::enough_for_share;
pub use placement::{CameraBrief, MOST_CAMERAS, Mount, Placement, place_cameras};
pub use sites::Sites;
