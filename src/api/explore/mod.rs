//! Requests for cameras, tours and studies of them.

mod cameras;
mod explorability;
mod limits;
mod roadmap;
mod sampled;
mod study;
mod tour;

pub use cameras::{CameraMethod, CamerasRequest, CamerasResponse, FiskSteps};
pub use explorability::{ExplorabilityRequest, ExplorabilityResponse};
pub use limits::{Area, Leftovers, Limits};
pub use roadmap::{CameraChoice, RoadmapRequest, RoadmapResponse};
pub(super) use sampled::Stops;
pub use study::{StudyRequest, StudyResponse, SummaryRequest, SummaryResponse};
pub use tour::{NamedStart, Playback, Start, TourRequest, TourResponse, Walk};
pub(super) use {
    cameras::cameras, explorability::explorability, roadmap::roadmap, study::study, study::summary,
    tour::tour,
};
