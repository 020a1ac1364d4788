//! Choke points: where a passage is at its narrowest.
//!
//! Such a line starts at a jutting corner, and meets both walls square on or at their corners. It counts
//! only if closing it would matter: it parts the floor, or both obstacles take long to walk round.

use serde::Serialize;

use super::arena::Arena;
use crate::InputError;
use crate::geometry::{Bounds, Cone, Point, ranked};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, Visitor};
use crate::scene::Position;

const LISTED: usize = 12;
/// An obstacle is only cover if it is under this share of the level's diagonal across, or under two widths.
const COVER: f64 = 0.06;
/// A dead end is only a niche if it has under this share of the floor, or under two widths squared.
const NICHE: f64 = 0.02;
/// One that lies within this many widths of a narrower one, and in sight of it, is the same passage.
const APART: f64 = 3.0;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Choke {
    pub ends: [Position; 2],
    /// From wall to wall.
    pub width: f64,
    /// For each team, the seconds to its middle, if it gets there.
    pub arrivals: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Chokes {
    pub teams: Vec<String>,
    /// Narrowest first.
    pub chokes: Vec<Choke>,
    /// Why a team has no times.
    pub problems: Vec<String>,
}

/// Where a wall lies on its ring.
#[derive(Clone, Copy, Default)]
struct Along {
    ring: usize,
    number: usize,
    /// Twice the signed area that the ring has swept before this wall.
    swept: f64,
}

/// The nearest point of each wall in view.
struct Across<'a> {
    mesh: &'a Mesh,
    eye: Point,
    found: Vec<(EdgeId, Point)>,
}

impl Visitor for Across<'_> {
    fn triangle(&mut self, triangle: crate::mesh::TriangleId, cone: &Cone) {
        for wall in triangle.edges().into_iter().filter(|&edge| self.mesh.is_wall(edge)) {
            let [a, b] = self.mesh.ends(wall);
            let point = self.eye.nearest_on(a, b);
            if (b - a).cross(self.eye - a) >= 0.0 && point != self.eye && cone.contains(self.eye, point) {
                self.found.push((wall, point));
            }
        }
    }
}

impl Arena<'_> {
    pub fn chokes(&self) -> Result<Chokes, InputError> {
        let mut problems = Vec::new();
        let teams = self.playing(&mut problems)?;
        let floods = teams.iter().map(|team| self.flood(&team.1, &[])).collect::<Result<Vec<_>, _>>()?;
        let radius = self.surfaces.radius;
        let chokes = narrows(self.graph.mesh(), 2.0 * radius).into_iter().map(|([a, b], middle)| {
            let out = (b - a).unit() * radius;
            let arrivals = floods.iter().map(|flood| Some(self.seconds(flood.distance(middle)?))).collect();
            Choke {
                ends: [a - out, b + out]
                    .map(|point| Position { point, ..self.graph.mesh().position_of(middle) }),
                width: a.distance(b) + 2.0 * radius,
                arrivals,
            }
        });
        Ok(Chokes {
            chokes: chokes.collect(),
            teams: teams.into_iter().map(|team| team.0).collect(),
            problems,
        })
    }
}

/// Each with its middle. The mesh is narrower than the level by `inset`.
fn narrows(mesh: &Mesh, inset: f64) -> Vec<([Point; 2], Spot)> {
    let origin = mesh.bounds().centre();
    let (mut places, mut rings) = (vec![Along::default(); mesh.vertex_count()], Vec::new());
    for (ring, walls) in mesh.rings().into_iter().enumerate() {
        let mut swept = 0.0;
        for (number, &wall) in walls.iter().enumerate() {
            places[mesh.origin(wall).index()] = Along { ring, number, swept };
            swept += (mesh.ends(wall)[0] - origin).cross(mesh.ends(wall)[1] - origin);
        }
        rings.push((Bounds::of(walls.iter().map(|&wall| mesh.ends(wall)[0])).diagonal(), swept));
    }
    // Whether moving along either wall of a corner only leads farther away.
    let recedes = |ways: Option<[Point; 2]>, away: Point| {
        ways.is_none_or(|ways| ways.iter().all(|way| way.dot(away.unit()) <= 1e-9))
    };

    let (mut expansion, mut lines) = (Expansion::default(), Vec::new());
    for corner in mesh.jutting_spots() {
        let Some(vertex) = mesh.vertex_at(corner) else { continue };
        let mut across = Across { mesh, eye: corner.point, found: Vec::new() };
        expansion.all_round(mesh, corner, &mut across);
        for (wall, point) in across.found {
            let (width, from) = (corner.point.distance(point) + inset, corner.point);
            let far_corner = [wall, wall.next()]
                .map(|edge| mesh.origin(edge))
                .into_iter()
                .find(|&end| mesh.point(end) == point);
            let [own, other] = [vertex, mesh.origin(wall)].map(|vertex| places[vertex.index()]);
            let matters = if own.ring == other.ring {
                let part = other.swept
                    + (mesh.ends(wall)[0] - origin).cross(point - origin)
                    + (point - origin).cross(from - origin)
                    - own.swept;
                let whole = rings[own.ring].1;
                let part = if other.number < own.number { part + whole } else { part };
                let smaller =
                    [part, whole - part].into_iter().filter(|&side| side > 0.0).fold(f64::INFINITY, f64::min)
                        / 2.0;
                smaller >= (NICHE * mesh.area()).max(2.0 * width * width)
            } else {
                rings[own.ring].0.min(rings[other.ring].0)
                    >= (COVER * mesh.bounds().diagonal()).max(2.0 * width)
            };
            if matters
                && recedes(mesh.wall_ways(vertex), point - from)
                && recedes(far_corner.and_then(|end| mesh.wall_ways(end)), from - point)
            {
                let middle = crate::scene::Place {
                    floor: mesh.floor(corner.triangle),
                    ..from.towards(point, 0.5).into()
                };
                let middle =
                    if mesh.is_layered() { mesh.walk(corner, middle.at, drop) } else { mesh.locate(middle) };
                lines.extend(middle.map(|middle| ([from, point], middle)));
            }
        }
    }

    let mut listed: Vec<([Point; 2], Spot)> = Vec::new();
    for index in ranked(&lines.iter().map(|([a, b], _)| a.distance(*b)).collect::<Vec<_>>()) {
        let ([a, b], middle) = lines[index];
        let near = |other: Spot| other.point.distance(middle.point) < APART * (a.distance(b) + inset);
        if listed.len() < LISTED
            && !listed.iter().any(|&(_, other)| near(other) && expansion.sees(mesh, middle, other))
        {
            listed.push(lines[index]);
        }
    }
    listed
}
