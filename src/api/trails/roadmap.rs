//! The request for a sampled roadmap, and routes on it beside the shortest ones.

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::api::{Brief, Engine, Rows};
use crate::error::refuse;
use crate::geometry::{Groups, Point, Random, convex};
use crate::mesh::{Mesh, Spot};
use crate::meter::Meter;
use crate::scene::{Place, Position, Trails};
use crate::trails::roadmap::{self, Edge, EdgeKind, Net, Outcome, RoadmapMethod};
use crate::trails::{Ground, Origin, Step, spots_around};
use crate::walk::Router;

const STAGES: usize = 40;
const MOST_DRAWN_EDGES: usize = 150_000;
const MOST_PAIRS: usize = 100_000;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct SampledRoadmapRequest {
    pub brief: Brief,
    pub trails: Trails,
    pub method: RoadmapMethod,
    /// If absent, the trails' two ends, or else the first two teams' spawns, or else two points far apart.
    pub pairs: Option<Vec<[Place; 2]>>,
    /// Whether to return the routes' points.
    pub routes: Option<bool>,
    /// Whether to return what it takes to watch it grow.
    pub picture: Option<bool>,
    /// Whether to keep the graph in the answer, for an export.
    pub graph: Option<bool>,
    /// As in a request about trails.
    pub remember: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SampledRoadmapResponse {
    /// A tree's figures are those of the first pair.
    pub nodes: usize,
    pub edges: usize,
    pub trail_edges: usize,
    pub components: usize,
    pub neighbour_radius: f64,
    /// Points and lines tested against the level, in building and in planning.
    pub checks: f64,
    /// Steps of the trails that cross a wall, or touch where no walker can stand. None is an edge.
    pub left_out: usize,
    /// How many of the trails that it had are drawn or simulated.
    pub artificial: usize,
    pub pairs: Vec<[Place; 2]>,
    /// Absent where an end is off the floor, or the roadmap has no route.
    pub lengths: Vec<Option<f64>>,
    /// The exact shortest lengths.
    pub shortest: Vec<Option<f64>>,
    pub routes: Option<Vec<Option<Vec<Position>>>>,
    pub shortest_routes: Option<Vec<Option<Vec<Position>>>>,
    pub segments: Option<SegmentCounts>,
    pub notes: Vec<String>,
    pub picture: Option<RoadmapPicture>,
    #[serde(skip)]
    pub graph: Option<Net>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SegmentCounts {
    pub count: usize,
    /// How many have a roadmap.
    pub built: usize,
    pub gateways: usize,
    pub replans: usize,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct RoadmapPicture {
    /// In the order of their growth.
    pub stages: Vec<GrowthStage>,
    /// One in so many of the checked edges is drawn.
    pub thinning: usize,
    pub borders: Rows<4>,
    pub gateways: Rows<2>,
    /// An even choice of the trails' steps that cross a wall.
    pub crossings: Rows<4>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GrowthStage {
    pub nodes: Rows<2>,
    pub edges: Rows<4>,
    pub trail_edges: Rows<4>,
}

fn picture(mesh: &Mesh, Outcome { net, segments, gateways, .. }: &Outcome) -> RoadmapPicture {
    let stage =
        |node: u32| (node as usize).saturating_sub(*gateways) * STAGES / (net.spots.len() - gateways).max(1);
    let (mut stages, thinning) =
        (vec![GrowthStage::default(); STAGES], net.edges.len().div_ceil(MOST_DRAWN_EDGES).max(1));
    for (node, &spot) in
        (0..).zip(&net.spots).skip(*gateways).step_by(net.spots.len().div_ceil(MOST_DRAWN_EDGES).max(1))
    {
        stages[stage(node)].nodes.push_between([mesh.position_of(spot); 2], spot.point);
    }
    for (index, &Edge { ends, kind, .. }) in net.edges.iter().enumerate() {
        let GrowthStage { edges, trail_edges, .. } = &mut stages[stage(ends[0].max(ends[1]))];
        let ends = ends.map(|end| mesh.position_of(net.spot(end)));
        match kind {
            EdgeKind::Trail => trail_edges.push_between(ends, ends.map(|end| end.point)),
            EdgeKind::Checked if index % thinning == 0 => edges.push_between(ends, ends.map(|end| end.point)),
            _ => {}
        }
    }
    RoadmapPicture {
        stages,
        thinning,
        borders: segments.iter().flat_map(|(outline, _)| convex::sides(outline)).collect(),
        gateways: Rows::of(net.spots[..*gateways].iter().map(|&spot| mesh.position_of(spot))),
        crossings: Rows::default(),
    }
}

/// The ends to plan between when none are given.
pub(super) fn usual_ends(ground: &Ground, brief: &Brief, trails: &Trails) -> [Place; 2] {
    let (mesh, mut spawns) =
        (ground.mesh, brief.markers.teams.iter().filter_map(|team| team.spawns.first().copied()));
    trails.ends.or_else(|| Some([spawns.next()?, spawns.next()?])).unwrap_or_else(|| {
        let home = brief.markers.start.and_then(|start| mesh.locate(start));
        let spots = spots_around(mesh, home.unwrap_or_else(|| ground.roomiest()), 200, &mut Random::new(1));
        let farthest =
            |from: Point| spots.iter().copied().max_by_key(|spot| spot.point.distance(from).to_bits());
        let first = home.or(farthest(mesh.bounds().max)).unwrap_or_else(|| ground.roomiest());
        [first, farthest(first.point).unwrap_or(first)].map(|spot| mesh.place(spot))
    })
}

pub(super) async fn answer(
    engine: &Engine,
    request: &SampledRoadmapRequest,
    meter: &Meter,
) -> Result<SampledRoadmapResponse, InputError> {
    let SampledRoadmapRequest { brief, trails, method, .. } = request;
    let (ground, with_routes) = (engine.ground(meter), request.routes == Some(true));
    let pairs = request.pairs.clone().unwrap_or_else(|| vec![usual_ends(&ground, brief, trails)]);
    if pairs.len() > MOST_PAIRS {
        refuse!("a roadmap plans up to {MOST_PAIRS} pairs at a time");
    }
    let (mesh, playtest) = match method.uses_trails() {
        true => (ground.mesh, engine.playtest(brief, trails, request.remember == Some(true), meter).await?),
        false => (ground.mesh, Default::default()),
    };
    let located: Vec<Option<[Spot; 2]>> =
        pairs.iter().map(|&[a, b]| Some([mesh.locate(a)?, mesh.locate(b)?])).collect();
    meter.stage(1.0);
    let mut outcome = roadmap::plan(
        &ground,
        method,
        &playtest.trails(),
        &located.iter().flatten().copied().collect::<Vec<_>>(),
    )
    .await?;

    let (mut planned, mut router, mut shortest) =
        (std::mem::take(&mut outcome.routes).into_iter(), Router::default(), Vec::new());
    let routes: Vec<_> = located.iter().map(|ends| ends.and_then(|_| planned.next()?)).collect();
    for &ends in &located {
        let (graph, landmarks) = engine.landmarks()?;
        shortest.push(ends.and_then(|[from, to]| {
            let length = router.find(graph, landmarks, from, to)?.length;
            Some((length, if with_routes { router.line(graph, from, to) } else { Vec::new() }))
        }));
        meter.spend(20_000).await;
    }
    let (shortest, shortest_routes): (Vec<_>, Vec<_>) = shortest.into_iter().map(Option::unzip).unzip();
    let (net, mut groups) = (&outcome.net, Groups::new(outcome.net.spots.len()));
    net.edges.iter().for_each(|edge| groups.join(edge.ends[0] as usize, edge.ends[1] as usize));
    if method.uses_trails() {
        outcome.notes.extend(super::playtest::caveats(trails, &playtest));
    }
    let crossings = || super::replay::crossings(&engine.surfaces().sight, &playtest);
    Ok(SampledRoadmapResponse {
        nodes: net.spots.len(),
        edges: net.edges.len(),
        trail_edges: net.edges.iter().filter(|edge| edge.kind == EdgeKind::Trail).count(),
        components: groups.numbered().1,
        neighbour_radius: outcome.radius,
        checks: ground.checks() as f64,
        left_out: playtest
            .samples
            .iter()
            .filter(|sample| matches!(sample.step, Step::Blocked | Step::Astray))
            .count(),
        artificial: playtest.walkers.iter().filter(|walker| walker.origin != Origin::Recorded).count(),
        lengths: routes.iter().map(|route| Some(route.as_ref()?.length)).collect(),
        routes: with_routes
            .then(|| routes.iter().map(|route| Some(mesh.line_through(&route.as_ref()?.spots))).collect()),
        shortest_routes: with_routes.then_some(shortest_routes),
        segments: method.kind.is_segmented().then(|| SegmentCounts {
            count: outcome.segments.len(),
            built: outcome.segments.iter().filter(|segment| segment.1).count(),
            gateways: outcome.gateways,
            replans: outcome.replans,
        }),
        picture: (request.picture == Some(true))
            .then(|| RoadmapPicture { crossings: crossings(), ..picture(mesh, &outcome) }),
        notes: outcome.notes,
        graph: (request.graph == Some(true)).then_some(outcome.net),
        pairs,
        shortest,
    })
}
