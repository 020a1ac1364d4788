//! Requests about navigation graphs: a level's grid, its abstractions, and what each costs.

mod built;
mod claim;
mod clearance;
mod compare;
mod hindrance;
mod picture;
mod queries;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::job::{Live, Started};
use super::{Engine, Job, Response, Rows};
use crate::InputError;
use crate::abstraction::{Design, Nodes, Raster, Reduction};
use crate::error::refuse;
use crate::geometry::Point;
use crate::meter::Meter;
pub(super) use built::Memory;
use built::{Built, Searcher, Shape};
pub(super) use claim::claim;
pub use claim::{ClaimMap, ClaimRequest, ClaimResponse};
pub(super) use clearance::clearance;
pub use clearance::{ClearanceMap, ClearanceRequest, ClearanceResponse};
pub(super) use compare::compare;
pub use compare::{GraphCost, GraphsRequest, GraphsResponse};
pub use hindrance::Hindrance;
pub use picture::{GraphPicture, SearchPicture};
pub use queries::Queries;

const WIDEST_AGENT: u32 = 255;
const NO_ROOM_AT_SEAMS: &str = "room for an agent wider than a cell is not measured where a navmesh's floors overlap. Bake the level for a wider body";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum GraphMethod {
    /// The plain grid.
    None,
    Clique,
    Line,
    Star,
    #[default]
    Frame,
    /// The walk mesh: each triangle's centroid, and the middle of each open side.
    Triangles,
    Corners,
}

impl GraphMethod {
    pub const ALL: [Self; 7] =
        [Self::None, Self::Clique, Self::Line, Self::Star, Self::Frame, Self::Triangles, Self::Corners];

    pub fn name(self) -> &'static str {
        ["none", "clique", "line", "star", "frame", "triangles", "corners"][self as usize]
    }

    /// `None` for a graph that is not made of cells.
    fn reduction(self) -> Option<Reduction> {
        [Reduction::None, Reduction::Clique, Reduction::Line, Reduction::Star, Reduction::Frame]
            .get(self as usize)
            .copied()
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct GraphChoices {
    /// The side of a cell. If absent, a grid file's own, or else a round size that gives 256 or more along the level.
    pub cell: Option<f64>,
    /// The side of a square agent, in cells. 1 if absent.
    pub agent: Option<u32>,
    #[serde(flatten)]
    pub design: Design,
}

impl GraphChoices {
    fn validate(&self) -> Result<(), InputError> {
        if let Some(agent) = self.agent.filter(|agent| !(1..=WIDEST_AGENT).contains(agent)) {
            refuse!("an agent must be from 1 to {WIDEST_AGENT} cells wide, not {agent}");
        }
        self.design.validate()
    }

    fn agent(&self, raster: &Raster) -> Result<u8, InputError> {
        let agent = self.agent.unwrap_or(1) as u8;
        if agent > 1 && raster.grid.has_seams() {
            refuse!("{NO_ROOM_AT_SEAMS}");
        }
        Ok(agent)
    }
}

/// Builds one graph, and finds routes on it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct AbstractRequest {
    /// Frames if absent.
    pub method: Option<GraphMethod>,
    #[serde(flatten)]
    pub choices: GraphChoices,
    #[serde(flatten)]
    pub queries: Queries,
    /// Whether to return the routes' points too.
    pub routes: Option<bool>,
    /// Whether to return what it takes to draw the graph.
    pub picture: Option<bool>,
    /// Whether to return what it takes to animate the first query. With none, it is one across the level.
    pub trace: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct AbstractResponse {
    pub method: GraphMethod,
    pub grid: GridSummary,
    #[serde(flatten)]
    pub size: GraphSize,
    /// The nodes and the edges of each level of the hierarchy, lowest first.
    pub levels: Vec<[usize; 2]>,
    /// Each side of a frame that is used, largest first, and how many frames have it.
    pub frames: Vec<[usize; 2]>,
    /// Between the middles of the two cells. Absent where there is no route.
    pub lengths: Vec<Option<f64>>,
    /// How many nodes each query went on from, at all levels together.
    pub expanded: Vec<usize>,
    /// The cells in which the routes bend.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub routes: Option<Vec<Option<Rows<2>>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub picture: Option<GraphPicture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub trace: Option<SearchPicture>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GraphSize {
    /// Of the top level of a hierarchy.
    pub nodes: usize,
    /// A walk and its reverse count once.
    pub edges: usize,
    /// Separate regions. An abstraction's are found by breadth-first search, and checked cell by cell against the grid's.
    pub components: usize,
    /// All that a query reads, with the grid or the mesh under the graph, and without scratch space.
    pub bytes: usize,
    /// From the level's mesh to the graph, and so with the grid if it needs one.
    pub build_ms: f64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GridSummary {
    /// The side of a cell.
    pub cell: f64,
    /// Whether these are the cells of the level's file.
    pub own: bool,
    /// The corner of column 0, row 0.
    pub origin: Point,
    /// How many the floor spans.
    pub columns: usize,
    pub rows: usize,
    pub floors: usize,
    /// The cells that are not blocked.
    pub free: usize,
    /// What the grid assumes or loses, in sentences.
    pub notes: Vec<String>,
}

impl GridSummary {
    /// `is_wide` tells whether the answer is about agents wider than a cell.
    fn of(engine: &Engine, raster: &Raster, is_wide: bool) -> Self {
        let (layout, surfaces) = (&raster.layout, engine.surfaces());
        let notes = [
            raster.lost.first().map(|at| {
                let passages = match raster.lost.len() {
                    1 => "a passage".into(),
                    count => format!("{count} passages, the first"),
                };
                let share = if raster.cut_off < 0.0005 { String::new() } else { format!(" That cuts off {:.1}% of the grid.", 100.0 * raster.cut_off) };
                format!("This cell size loses {passages} near {at}, so a route may be far too long, or missing.{share} Choose a smaller cell.")
            }),
            layout.coarsened.then(|| "The file's own cells pass the limit, so these are larger.".into()),
            (is_wide && raster.grid.has_split_cells()).then(|| {
                "Walls run through some cells. An agent wider than a cell needs whole ones, so a gap up to two cells wider than it may stop it.".into()
            }),
            (raster.links_lost > 0).then(|| {
                format!("The grid leaves out {} of the {} ways along links, as an end is near no free cell.", raster.links_lost, surfaces.links.len())
            }),
            (!surfaces.links.is_empty()).then(|| "A link counts as the distance that is walked in its time.".into()),
            surfaces.walk.is_sloped().then(|| "Lengths are in plan, except on the corner graph, which follows the slope.".into()),
            (surfaces.radius > 0.0).then(|| "The grid covers only the floor that the body radius leaves.".into()),
        ];
        Self {
            cell: layout.cell,
            own: engine.own_cell() == Some(layout.cell),
            origin: layout.origin,
            columns: layout.size[0],
            rows: layout.size[1],
            floors: layout.floors.len(),
            free: raster.grid.free_count(),
            notes: notes.into_iter().flatten().collect(),
        }
    }
}

/// A job from work that pauses on a meter.
fn metered(work: impl AsyncFnOnce(&Meter) -> Result<Response, InputError> + 'static) -> Started {
    let live = Rc::<Live>::default();
    Ok(Job::live(live.clone(), async move { work(&live.meter).await }))
}

pub(super) fn abstraction(engine: &Engine, request: &AbstractRequest) -> Started {
    request.choices.validate()?;
    let (engine, request) = (engine.clone(), request.clone());
    metered(async move |meter| Ok(Response::Abstract(Box::new(answer(&engine, &request, meter).await?))))
}

/// Builds the graph, which the engine then keeps.
pub(super) fn prepare(engine: &Engine, request: &AbstractRequest) -> Result<(), InputError> {
    request.choices.validate()?;
    Meter::finish(async |meter| Built::kept(engine, request, meter).await).map(drop)
}

/// The graph of a request, for a file.
pub(super) fn network(engine: &Engine, request: &AbstractRequest) -> Result<super::Network, InputError> {
    request.choices.validate()?;
    Meter::finish(async |meter| Built::kept(engine, request, meter).await)?.network()
}

async fn answer(
    engine: &Engine,
    request: &AbstractRequest,
    meter: &Meter,
) -> Result<AbstractResponse, InputError> {
    let built = Built::kept(engine, request, meter).await?;
    let (raster, traced) = (&*built.raster, request.trace.unwrap_or_default());
    let agent = request.choices.agent(raster)?;
    if agent > 1 && built.method.reduction().is_none() {
        refuse!(
            "the triangle mesh and the corner graph have no cells to measure an agent in. Set a body radius"
        );
    }
    let mut pairs = request.queries.cells(engine, raster, agent)?;
    if traced && pairs.is_empty() {
        pairs.push(queries::across(raster, agent));
    }

    let (mut searcher, mut spare, mut trace) = (Searcher::default(), Searcher::default(), None);
    let mut too_coarse = Vec::new();
    let (mut lengths, mut expanded, mut routes) =
        (Vec::new(), Vec::new(), request.routes.unwrap_or_default().then(Vec::new));
    meter.stage(1.0);
    for (index, &pair) in pairs.iter().enumerate() {
        let (length, count) = searcher.find(&built, pair, agent);
        let hindrance = length.is_none().then(|| {
            Hindrance::of(engine.surfaces(), &built, &mut spare, pair, request.queries.places(index), agent)
        });
        too_coarse.extend((hindrance == Some(Hindrance::Coarse)).then_some(index + 1));
        if traced && trace.is_none() {
            trace = Some(SearchPicture::new(&built, &searcher, pair, hindrance));
        }
        routes.iter_mut().for_each(|routes| routes.push(length.map(|_| Rows::of(searcher.line(&built)))));
        lengths.push(length);
        expanded.push(count);
        meter.report(lengths.len() as f64 / pairs.len() as f64);
        meter.spend(Searcher::work(count)).await;
    }

    let mut grid = GridSummary::of(engine, raster, agent > 1);
    grid.notes.extend(too_coarse.first().map(|first| {
        let which = match too_coarse.len() {
            1 => format!("query {first}"),
            count => format!("{count} queries, from query {first} on"),
        };
        format!("The level has a route for {which}, through a passage that this cell size loses.")
    }));
    grid.notes.extend(request.queries.doubt(engine, raster, built.method, agent, &lengths));
    let (tiers, frames) = match &built.shape {
        Shape::Cells(abstraction) => (abstraction.tiers(), abstraction.frames()),
        _ => Default::default(),
    };
    Ok(AbstractResponse {
        method: built.method,
        grid,
        size: built.size,
        levels: tiers.iter().map(|tier| [tier.span(), tier.edge_count()]).collect(),
        frames: frames
            .chunk_by(|a, b| a.side == b.side)
            .map(|same| [same[0].side.into(), same.len()])
            .collect(),
        picture: request.picture.unwrap_or_default().then(|| GraphPicture::new(&built)),
        lengths,
        expanded,
        routes,
        trace,
    })
}
