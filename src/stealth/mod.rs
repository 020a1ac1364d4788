//! What patrolling guards see over time, after Koretski and Verbrugge, *Geometry of Hiding: Generating
//! Visibility Manifolds* (2020), and routes that they never see.
//!
//! The manifold is for looking at. Whether something is seen is always decided by true visibility.

mod garrison;
mod manifold;
mod patrol;
mod sneak;
mod track;
mod vigil;
mod watch;

pub use garrison::{Garrison, LONGEST_SPAN, Span};
pub use manifold::{Fineness, Manifold};
pub use patrol::{Ground, Patrol};
pub use sneak::{Attempt, Blocker, Heist, Margin, Prowl, Run, Sighting};
pub use track::{Stride, Track};
pub use vigil::{Stretch, Vigil, merge};
