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

#[cfg(not(slim))]
mod balance;
mod engine;
mod explore;
#[cfg(not(slim))]
mod export;
#[cfg(not(slim))]
mod full;
#[cfg(not(slim))]
mod graphs;
mod heights;
mod job;
mod level;
mod link;
#[cfg(feature = "import")]
pub mod points;
mod rows;
mod sight;
#[cfg(not(slim))]
mod stealth;
#[cfg(not(slim))]
mod stopwatch;
#[cfg(not(slim))]
mod terms;
#[cfg(not(slim))]
mod trails;
mod walk;

use serde::{Deserialize, Serialize};

#[cfg(not(slim))]
use crate::abstraction::PaperMap;
#[cfg(not(slim))]
use crate::balance::{Chokes, Comparison, Sightlines, Timings};
#[cfg(not(slim))]
use crate::geometry::Point;
#[cfg(not(slim))]
use crate::scene::{Alignment, Place, Scene};
use crate::scene::{Markers, Repair};
#[cfg(not(slim))]
use crate::trails::Environment;
#[cfg(not(slim))]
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
#[cfg(not(slim))]
pub use export::{Cell, ExportFormat, ExportRequest, Network, write_csv};
#[cfg(not(slim))]
pub use graphs::{
    AbstractRequest, AbstractResponse, ClaimMap, ClaimRequest, ClaimResponse, ClearanceMap, ClearanceRequest,
    ClearanceResponse, GraphChoices, GraphCost, GraphMethod, GraphPicture, GraphSize, GraphsRequest,
    GraphsResponse, GridSummary, Hindrance, Queries, SearchPicture,
};
pub use heights::{Heights, SolidResponse};
pub use job::{Job, Status};
pub use level::{InfoResponse, PlanResponse, SnapRequest, SnapResponse};
pub use link::link_within;
#[cfg(feature = "import")]
pub use points::read_patrol;
pub use rows::Rows;
pub use sight::{CoverageRequest, CoverageResponse, ViewRequest, ViewResponse};
#[cfg(not(slim))]
pub use stealth::{
    ConesResponse, GapsRequest, GapsResponse, GuardManifold, ManifoldRequest, ManifoldResponse,
    PatrolsResponse, ProwlRequest, ProwlResponse, SeenResponse, SneakResponse, Waystation,
};
#[cfg(not(slim))]
pub use trails::{
    AreaVisits, RoadmapStudyRequest, SampledRoadmapRequest, SampledRoadmapResponse, Suite, TrailCluster,
    TrailCoverage, TrailFlow, TrailHeat, TrailPart, TrailsRequest, TrailsResponse, Trial,
};
pub use walk::{FloodGrid, FloodPicture, FloodRequest, FloodResponse, Meeting, PathRequest, PathResponse};

// The first screen's module cannot read or write what it skips, and hands it on to the full one.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Request {
    Info,
    /// The level's floor and walls, for drawing.
    Plan,
    /// The level in space, for drawing.
    #[cfg_attr(slim, serde(skip))]
    Solid,
    /// The lines and nodes that the thesis' strategies walk on, for drawing.
    #[cfg_attr(slim, serde(skip))]
    Roadmap(RoadmapRequest),
    Snap(SnapRequest),
    /// Which markers lie off the floor.
    Astray {
        markers: Markers,
    },
    View(ViewRequest),
    Coverage(CoverageRequest),
    #[cfg_attr(slim, serde(skip))]
    Path(PathRequest),
    #[cfg_attr(slim, serde(skip))]
    Cameras(CamerasRequest),
    Tour(TourRequest),
    #[cfg_attr(slim, serde(skip))]
    Study(StudyRequest),
    /// The statistics of the runs of a study that was done in parts.
    #[cfg_attr(slim, serde(skip))]
    Summary(SummaryRequest),
    #[cfg_attr(slim, serde(skip))]
    Explorability(ExplorabilityRequest),
    Flood(FloodRequest),
    /// When each team gets to each named area, and when teams first see and touch each other.
    #[cfg(not(slim))]
    Timings {
        brief: Brief,
    },
    /// The longest sightlines, and the narrowest.
    #[cfg(not(slim))]
    Sightlines,
    #[cfg(not(slim))]
    Shares(SharesRequest),
    #[cfg(not(slim))]
    Chokes {
        brief: Brief,
    },
    #[cfg(not(slim))]
    Ruler(RulerRequest),
    #[cfg(not(slim))]
    Field(Box<FieldRequest>),
    /// Checks the rules.
    #[cfg(not(slim))]
    Check {
        brief: Brief,
    },
    #[cfg(not(slim))]
    Compare(Box<CompareRequest>),
    /// Each guard's round, or what is wrong with it.
    #[cfg(not(slim))]
    Patrols {
        brief: Brief,
    },
    /// Where the guards are at a time, and what they see.
    #[cfg(not(slim))]
    Cones {
        brief: Brief,
        time: f64,
    },
    #[cfg(not(slim))]
    Manifold(ManifoldRequest),
    #[cfg(not(slim))]
    Gaps(GapsRequest),
    /// When the guards see each of some points.
    #[cfg(not(slim))]
    Seen {
        brief: Brief,
        points: Vec<Place>,
    },
    /// The earliest route from the entry to the goal that no guard notices.
    #[cfg(not(slim))]
    Sneak {
        brief: Brief,
    },
    #[cfg(not(slim))]
    Prowl(ProwlRequest),
    #[cfg(not(slim))]
    Abstract(Box<AbstractRequest>),
    /// Compares every navigation graph of the level.
    #[cfg(not(slim))]
    Graphs(Box<GraphsRequest>),
    #[cfg(not(slim))]
    Clearance(ClearanceRequest),
    /// Generates a MovingAI map. The level plays no part.
    #[cfg(not(slim))]
    PaperMap(PaperMap),
    #[cfg(not(slim))]
    Claim(ClaimRequest),
    #[cfg(not(slim))]
    Export(ExportRequest),
    #[cfg(not(slim))]
    Trails(Box<TrailsRequest>),
    /// The alignment that moves what now lies at the first point of each match onto its second.
    #[cfg(not(slim))]
    TrailMatch {
        alignment: Alignment,
        matches: [[Point; 2]; 2],
    },
    #[cfg(not(slim))]
    SampledRoadmap(Box<SampledRoadmapRequest>),
    #[cfg(not(slim))]
    RoadmapStudy(Box<RoadmapStudyRequest>),
    /// Answers with the trials of a study that has run, so that an export has the very times that were shown.
    #[cfg(not(slim))]
    Trials {
        trials: Vec<Trial>,
    },
    /// One of Samperi's test environments. It has nothing to do with the engine's level.
    #[cfg(not(slim))]
    Environment(Environment),
}

/// Has the variant of its request.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Response {
    Info(InfoResponse),
    Plan(PlanResponse),
    #[cfg_attr(slim, serde(skip))]
    Solid(SolidResponse),
    #[cfg_attr(slim, serde(skip))]
    Roadmap(RoadmapResponse),
    Snap(SnapResponse),
    Astray {
        markers: Vec<Repair>,
    },
    View(ViewResponse),
    Coverage(CoverageResponse),
    #[cfg_attr(slim, serde(skip))]
    Path(PathResponse),
    #[cfg_attr(slim, serde(skip))]
    Cameras(CamerasResponse),
    Tour(TourResponse),
    #[cfg_attr(slim, serde(skip))]
    Study(StudyResponse),
    #[cfg_attr(slim, serde(skip))]
    Summary(SummaryResponse),
    #[cfg_attr(slim, serde(skip))]
    Explorability(ExplorabilityResponse),
    Flood(FloodResponse),
    #[cfg(not(slim))]
    Timings(Timings),
    #[cfg(not(slim))]
    Sightlines(Sightlines),
    /// Absent for a point that is off the floor.
    #[cfg(not(slim))]
    Shares {
        shares: Vec<Option<f64>>,
    },
    #[cfg(not(slim))]
    Chokes(Chokes),
    #[cfg(not(slim))]
    Ruler(RulerResponse),
    #[cfg(not(slim))]
    Field(Box<FieldResponse>),
    #[cfg(not(slim))]
    Check(CheckResponse),
    #[cfg(not(slim))]
    Compare(Comparison),
    #[cfg(not(slim))]
    Abstract(Box<AbstractResponse>),
    #[cfg(not(slim))]
    Graphs(GraphsResponse),
    #[cfg(not(slim))]
    Clearance(ClearanceResponse),
    #[cfg(not(slim))]
    PaperMap {
        text: String,
    },
    #[cfg(not(slim))]
    Claim(ClaimResponse),
    #[cfg(not(slim))]
    Patrols(PatrolsResponse),
    #[cfg(not(slim))]
    Cones(ConesResponse),
    #[cfg(not(slim))]
    Manifold(ManifoldResponse),
    #[cfg(not(slim))]
    Gaps(Box<GapsResponse>),
    #[cfg(not(slim))]
    Seen(SeenResponse),
    #[cfg(not(slim))]
    Sneak(Box<SneakResponse>),
    #[cfg(not(slim))]
    Prowl(ProwlResponse),
    #[cfg(not(slim))]
    Export {
        text: String,
    },
    #[cfg(not(slim))]
    Trails(Box<TrailsResponse>),
    #[cfg(not(slim))]
    TrailMatch {
        alignment: Alignment,
    },
    #[cfg(not(slim))]
    SampledRoadmap(Box<SampledRoadmapResponse>),
    #[cfg(not(slim))]
    RoadmapStudy {
        trials: Vec<Trial>,
    },
    #[cfg(not(slim))]
    Environment {
        scene: Box<Scene>,
    },
}
