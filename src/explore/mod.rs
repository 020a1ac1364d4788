//! Cameras that see a whole level, and tours that uncover it, after Chowdhury, *Exhaustive
//! Exploration Strategies for NPCs in Game Maps* (2015), and searches that need fewer and shorter ones.

mod cameras;
mod explorer;
mod fog;
mod lookouts;
mod planner;
mod roadmap;
pub mod sampled;
mod stops;
mod study;
mod summary;
mod survey;
mod tour;

pub use cameras::{
    CameraBrief, Fisk, MOST_CAMERAS, Mount, Placement, Sites, enough_for_share, place_cameras,
};
pub use explorer::Explorer;
pub use fog::{Glance, first_seen, glances, sides};
pub use lookouts::{Ground, require_reach, unreachable_share};
pub use planner::{Objective, TourBrief, plan_tours};
pub use roadmap::{Granularity, Roadmap, RoadmapKind, RoadmapOptions, Targets};
pub use stops::{Stop, fisk_stops, frontier_stops};
pub use study::{MARKS, Run, Study, centre_and_extremes};
pub use summary::{Spread, Summary, summarise};
pub use tour::{Goal, Strategy, Tour, Viewpoint, distance_to, team_curve};
