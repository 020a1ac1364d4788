//! Cameras that see a whole level, and tours that uncover it, after Chowdhury, *Exhaustive
//! Exploration Strategies for NPCs in Game Maps* (2015).

mod cameras;
mod fisk;
mod fog;
mod roadmap;
mod tour;

pub use cameras::enough_for_share;
pub use fisk::Fisk;
pub use fog::{Fog, sides};
pub use roadmap::Roadmap;
pub use tour::{Explorer, Strategy, Tour, Viewpoint};
