//! One [`Request`] and one [`Response`] for the page and the command line alike.
//!
//! Points and lengths are in the level's own units throughout.
//!
//! ```
//! use levelscope::api::{Engine, Request, Response};
//!
//! let scene = levelscope::import::open("hall.wkt", b"POLYGON((0 0,8 0,8 2,0 2,0 0))")?.scene;
//! let engine = Engine::new(&scene.level, &scene.settings)?;
//! let Response::Info(info) = engine.run(&Request::Info)? else { unreachable!() };
//! assert_eq!(info.area, 16.0);
//! # Ok::<(), levelscope::InputError>(())
//! ```

mod balance;
mod engine;
mod explore;
mod export;
mod job;
mod level;
mod link;
mod rows;
mod sight;
mod walk;

use serde::{Deserialize, Serialize};

use crate::balance::{Chokes, Comparison, Sightlines, Timings};
use crate::scene::{Markers, Repair};
pub use balance::{
    Avoid, Brief, CheckResponse, CompareRequest, FieldRequest, FieldResponse, Figures, RulerRequest,
    RulerResponse, SharesRequest, Watchers,
};
pub use engine::Engine;
pub use explore::{
    Area, CameraChoice, CameraMethod, CamerasRequest, CamerasResponse, ExplorabilityRequest,
    ExplorabilityResponse, FiskSteps, Leftovers, Limits, NamedStart, Playback, RoadmapRequest,
    RoadmapResponse, Start, StudyRequest, StudyResponse, SummaryRequest, SummaryResponse, TourRequest,
    TourResponse, Walk,
};
pub use export::{Cell, ExportFormat, ExportRequest, write_csv};
pub use job::{Job, Status};
pub use level::{InfoResponse, PlanResponse, SnapRequest, SnapResponse};
pub use link::link_within;
pub use rows::Rows;
pub use sight::{CoverageRequest, CoverageResponse, ViewRequest, ViewResponse};
pub use walk::{FloodGrid, FloodPicture, FloodRequest, FloodResponse, Meeting, PathRequest, PathResponse};

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Request {
    Info,
    /// The level's floor and walls, for drawing.
    Plan,
    /// The lines and nodes that the thesis' strategies walk on, for drawing.
    Roadmap(RoadmapRequest),
    Snap(SnapRequest),
    /// Which markers lie off the floor.
    Astray {
        markers: Markers,
    },
    View(ViewRequest),
    Coverage(CoverageRequest),
    Path(PathRequest),
    Cameras(CamerasRequest),
    Tour(TourRequest),
    Study(StudyRequest),
    /// The statistics of the runs of a study that was done in parts.
    Summary(SummaryRequest),
    Explorability(ExplorabilityRequest),
    Flood(FloodRequest),
    /// When each team gets to each named area, and when teams first see and touch each other.
    Timings {
        brief: Brief,
    },
    /// The longest sightlines, and the narrowest.
    Sightlines,
    Shares(SharesRequest),
    Chokes {
        brief: Brief,
    },
    Ruler(RulerRequest),
    Field(Box<FieldRequest>),
    /// Checks the rules.
    Check {
        brief: Brief,
    },
    Compare(Box<CompareRequest>),
    Export(ExportRequest),
}

/// Has the variant of its request.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Response {
    Info(InfoResponse),
    Plan(PlanResponse),
    Roadmap(RoadmapResponse),
    Snap(SnapResponse),
    Astray {
        markers: Vec<Repair>,
    },
    View(ViewResponse),
    Coverage(CoverageResponse),
    Path(PathResponse),
    Cameras(CamerasResponse),
    Tour(TourResponse),
    Study(StudyResponse),
    Summary(SummaryResponse),
    Explorability(ExplorabilityResponse),
    Flood(FloodResponse),
    Timings(Timings),
    Sightlines(Sightlines),
    /// Absent for a point that is off the floor.
    Shares {
        shares: Vec<Option<f64>>,
    },
    Chokes(Chokes),
    Ruler(RulerResponse),
    Field(Box<FieldResponse>),
    Check(CheckResponse),
    Compare(Comparison),
    Export {
        text: String,
    },
}
