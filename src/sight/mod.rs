//! What can be seen from a point, and what a set of views leaves unseen.

mod aim;
mod blind_spots;
mod coverage;
mod estimate;
mod optics;
mod panorama;
mod prospects;
mod sightings;
mod view;
mod zone;

pub use crate::scene::Lens;
pub use blind_spots::BlindSpot;
pub use coverage::{Checkpoint, Coverage};
pub use estimate::Estimate;
pub use optics::Optics;
pub use panorama::Panorama;
pub use prospects::Prospects;
pub use sightings::Sightings;
pub use view::{Tracer, View, trace_view};
pub use zone::{Gaze, Zone, cone_sides};
