//! Exact shortest routes and distance fields, all on one graph of corners.

mod corner;
mod distance_field;
mod dual;
mod graph;
mod landmarks;
mod route;
mod search;

pub use distance_field::{DistanceField, Window};
pub use dual::{DualGraph, DualSearch};
pub use graph::{Graph, Jump, NodeId};
pub use landmarks::Landmarks;
pub use route::{Route, Router, Stop};
pub use search::{Search, Step};
