//! Requests for routes and floods.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::job::Started;
use super::{Engine, Job, Response, Rows};
use crate::balance::{Territory, meeting_points};
use crate::error::refuse;
use crate::field::Grid;
use crate::geometry::Point;
use crate::mesh::{Mesh, Spot, TriangleId};
use crate::scene::{Place, Position, Team};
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
            let (from, to) = (graph.mesh().locate(from)?, graph.mesh().locate(to)?);
            let length = router.find(graph, landmarks, from, to)?.length;
            Some((length, wanted.then(|| Rows::of(router.line(graph, from, to)))))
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
    pub point: Position,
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
    /// point is the least over the windows that hold it. On a slope, a row has no left side: its root
    /// is a corner, and its right side the gradient of the distance.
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
        point: mesh.bare_position(meeting.spot),
        distance: meeting.distance,
        seconds: meeting.distance / engine.pace(),
        teams: meeting.teams.map(|team| request.teams[team].name.clone()),
    });
    let on_grid = |cells: Vec<Spot>| {
        let column = |flood: &DistanceField| {
            cells.iter().map(|&cell| [flood.distance(cell).unwrap_or(f64::INFINITY)]).collect()
        };
        FloodGrid {
            cells: Rows::of(cells.iter().map(|&cell| mesh.position_of(cell))),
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
    let mut rows = Rows::default();
    for triangle in mesh.triangles().filter(|&triangle| !flood.windows(triangle).is_empty()) {
        let [a, b, c] = mesh.corners(triangle);
        if mesh.is_sloped() && crate::InputError::unless_full_module().is_ok() {
            rows.lay(mesh, triangle, facets(mesh, flood, triangle));
            continue;
        }
        let each = flood.windows(triangle).iter().map(|window| {
            let root = window.root;
            let [right, left] = [window.cone.right, window.cone.left].map(|ray| ray.direction(root).unit());
            [a.x, a.y, b.x, b.y, c.x, c.y, root.x, root.y, right.x, right.y, left.x, left.y, window.distance]
        });
        rows.lay(mesh, triangle, each);
    }
    rows
}

/// Quarters a triangle until the distance is linear over each part, to a twentieth of a walker's height, or the
/// part is under a quarter of that height across.
fn facets(mesh: &Mesh, flood: &DistanceField, triangle: TriangleId) -> Vec<[f64; 13]> {
    // Neighbouring parts share the middles of their sides, and each costs a walk over the slope.
    let mut known = BTreeMap::new();
    let mut measured = |point: Point| {
        let distance = || flood.distance(mesh.spot_in(triangle, point)).unwrap_or(f64::NAN);
        point.at_height(*known.entry([point.x, point.y].map(f64::to_bits)).or_insert_with(distance))
    };
    let (mut waiting, mut facets) = (vec![(mesh.corners(triangle).map(&mut measured), 0)], Vec::new());
    while let Some(([a, b, c], depth)) = waiting.pop() {
        let sides = [[a, b], [b, c], [c, a]];
        let is_large = sides.iter().any(|[from, to]| from.plan().distance(to.plan()) > mesh.headroom() / 4.0);
        let guesses = sides.map(|[from, to]| (from + to) * 0.5);
        let middles @ [ab, bc, ca] =
            if depth < 6 && is_large { guesses.map(|guess| measured(guess.plan())) } else { guesses };
        if guesses
            .iter()
            .zip(middles)
            .any(|(guess, middle)| (guess.z - middle.z).abs() > mesh.headroom() / 20.0)
        {
            waiting.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], middles].map(|part| (part, depth + 1)));
        } else {
            let normal = crate::geometry::Point3::normal([a, b, c]);
            let gradient = normal.plan() * -normal.z.recip();
            facets.extend(
                gradient.is_finite().then_some([
                    a.x, a.y, b.x, b.y, c.x, c.y, a.x, a.y, gradient.x, gradient.y, 0.0, 0.0, a.z,
                ]),
            );
        }
    }
    facets
}
