//! Where players really went, and roadmaps built from that, after Samperi, *Using Trails to Improve Map
//! Generation for Virtual Agents in Large Scale, Online Environments* (2015).

mod clusters;
mod environment;
mod ground;
mod nearby;
mod outline;
mod playtest;
mod presence;
mod recorded;
pub mod roadmap;
mod skeleton;
mod synthetic;

pub use clusters::{Cluster, clusters};
pub use environment::{Environment, EnvironmentKind, EnvironmentTrail};
pub use ground::Ground;
pub use outline::outline;
pub use playtest::{Event, Origin, Playtest, Sample, Stage, Step, Walker, measure};
pub use presence::{Stay, moments, presence, stays};
pub use skeleton::Skeleton;
pub use synthetic::spots_around;
