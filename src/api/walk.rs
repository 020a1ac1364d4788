//! Requests for routes and floods.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::job::Started;
use super::{Engine, Job, Response, Rows};
use crate::balance::{Territory, meeting_points};
use crate::error::refuse;
use crate::field::Grid;
use crate::geometry::Point;
use crate::mesh::{Mesh, Spot};
use crate::scene::{Place, Team};
use crate::walk::{DistanceField, Router};

const MOST_TEAMS: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct PathRequest {
    pub pairs: Vec<[Place; 2]>,
    /// Whether to return the routes' points too.
    pub routes: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct PathResponse {
    /// Absent where an end is off the floor, or no route joins the two.
    pub lengths: Vec<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub routes: Option<Vec<Option<Rows<2>>>>,
}

pub(super) fn path(engine: &Engine, request: &PathRequest) -> Started {
    engine.landmarks()?;
    let (shared, wanted) = (engine.clone(), request.routes);
    let work = move |pairs: &[[Place; 2]]| {
        let (graph, landmarks) = shared.landmarks().expect("built before the job");
        let mut router = Router::default();
        let find = |&[from, to]: &[Place; 2]| {
            let route =
                router.find(graph, landmarks, graph.mesh().locate(from)?, graph.mesh().locate(to)?)?;
            Some((route.length, wanted.then(|| route.points.iter().copied().collect::<Rows<2>>())))
        };
        pairs.iter().map(find).collect::<Vec<_>>()
    };
    Ok(Job::batch(request.pairs.clone(), 512, engine.threads, work, move |parts| {
        let (lengths, routes): (_, Vec<_>) = parts.into_iter().flatten().map(Option::unzip).unzip();
        Ok(Response::Path(PathResponse {
            lengths,
            routes: wanted.then(|| routes.into_iter().map(Option::flatten).collect()),
        }))
    }))
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FloodRequest {
    pub teams: Vec<Team>,
    /// Where to measure each team's distance.
    pub points: Vec<Place>,
    /// Also measures at the middles of this many by this many cells over the bounds.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub grid: Option<usize>,
    /// Whether to return what it takes to draw and chart the floods.
    pub picture: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FloodResponse {
    /// For each team, the distance to each point. Absent where it is off the floor or out of reach.
    pub distances: BTreeMap<String, Vec<Option<f64>>>,
    /// Earliest first.
    pub meeting_points: Vec<Meeting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub grid: Option<FloodGrid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub picture: Option<FloodPicture>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Meeting {
    pub point: Point,
    /// How far each of the two teams has walked.
    pub distance: f64,
    pub seconds: f64,
    pub teams: [String; 2],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FloodGrid {
    /// The middles of the cells that lie on the floor.
    pub cells: Rows<2>,
    /// For each team in order, the distance to each cell, or infinity.
    pub distances: Vec<Rows<1>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FloodPicture {
    /// For each team in order, its windows: a triangle, a root, the unit directions of the right
    /// and left sides of a cone from that root, and the distance at the root. The distance at a
    /// point is the least over the windows that hold it.
    pub windows: Vec<Rows<13>>,
    pub territory: Territory,
}

pub(super) fn flood(engine: &Engine, request: &FloodRequest) -> Started {
    if !(1..=MOST_TEAMS).contains(&request.teams.len()) {
        refuse!("a flood needs from 1 to {MOST_TEAMS} teams, not {}", request.teams.len());
    }
    let (mut spawns, mut names) = (Vec::new(), BTreeSet::new());
    for Team { name, spawns: places } in &request.teams {
        if places.is_empty() {
            refuse!("the team {name} has no spawn point");
        } else if !names.insert(name) {
            refuse!("two teams are named {name}");
        }
        let spot = |(i, &place)| engine.standing(place, format_args!("spawn {} of {name}", i + 1usize));
        spawns.push(places.iter().enumerate().map(spot).collect::<Result<Vec<_>, _>>()?);
    }
    let grid = request.grid.map(|count| Grid::new(engine.surfaces().sight.bounds(), count)).transpose()?;
    engine.graph()?;

    let (worker, shared, request) = (engine.clone(), engine.clone(), request.clone());
    let work = move |teams: &[Vec<Spot>]| {
        let graph = worker.graph().expect("built before the job");
        teams.iter().map(|spawns| DistanceField::new(graph, spawns)).collect::<Vec<_>>()
    };
    Ok(Job::batch(spawns, 1, engine.threads, work, move |parts| {
        let floods = parts.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
        Ok(Response::Flood(describe(&shared, &request, grid, &floods)))
    }))
}

fn describe(
    engine: &Engine,
    request: &FloodRequest,
    grid: Option<Grid>,
    floods: &[DistanceField],
) -> FloodResponse {
    let graph = engine.graph().expect("built before the job");
    let mesh = graph.mesh();
    let spots: Vec<_> = request.points.iter().map(|&place| mesh.locate(place)).collect();
    let at_points = |flood: &DistanceField| spots.iter().map(|&spot| flood.distance(spot?)).collect();
    let meetings = meeting_points(graph, floods).into_iter().map(|meeting| Meeting {
        point: mesh.bare_point(meeting.spot),
        distance: meeting.distance,
        seconds: meeting.distance / engine.pace(),
        teams: meeting.teams.map(|team| request.teams[team].name.clone()),
    });
    let on_grid = |cells: Vec<Spot>| {
        let column = |flood: &DistanceField| {
            cells.iter().map(|&cell| [flood.distance(cell).unwrap_or(f64::INFINITY)]).collect()
        };
        FloodGrid {
            cells: cells.iter().map(|cell| cell.point).collect(),
            distances: floods.iter().map(column).collect(),
        }
    };
    FloodResponse {
        distances: request
            .teams
            .iter()
            .map(|team| team.name.clone())
            .zip(floods.iter().map(at_points))
            .collect(),
        meeting_points: meetings.collect(),
        grid: grid.map(|grid| on_grid(grid.spots(mesh))),
        picture: request.picture.then(|| FloodPicture {
            windows: floods.iter().map(|flood| windows(mesh, flood)).collect(),
            territory: Territory::new(mesh, floods),
        }),
    }
}

fn windows(mesh: &Mesh, flood: &DistanceField) -> Rows<13> {
    let each = mesh
        .triangles()
        .flat_map(|triangle| flood.windows(triangle).iter().map(move |window| (triangle, window)));
    each.map(|(triangle, window)| {
        let ([a, b, c], root) = (mesh.corners(triangle), window.root);
        let [right, left] = [window.cone.right, window.cone.left].map(|ray| ray.direction(root).unit());
        [a.x, a.y, b.x, b.y, c.x, c.y, root.x, root.y, right.x, right.y, left.x, left.y, window.distance]
    })
    .collect()
}
