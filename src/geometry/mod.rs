//! Points, exact predicates, clipping and offsets. Nothing here knows about levels.

mod bounds;
mod buckets;
mod caster;
pub mod convex;
pub mod gaps;
mod groups;
pub mod noding;
mod offset;
mod point;
mod point3;
mod predicates;
mod random;
mod ranking;
mod ray;

pub use bounds::Bounds;
pub use buckets::Buckets;
pub use caster::Caster;
pub use groups::Groups;
pub use offset::thicken;
pub use point::Point;
pub use point3::{Point3, Soup};
pub use predicates::{orient, triangle_contains, unsure_below};
pub use random::Random;
pub use ranking::ranked;
pub use ray::{Cone, Ray};
