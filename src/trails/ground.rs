//! The walk mesh as a sampling planner sees it: only through collision checks, which are counted.

use std::cell::Cell;

use crate::geometry::{Point, convex, orient, triangle_contains};
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::meter::Meter;

/// The work that one check stands for, with what goes on round it.
const CHECK: u64 = 150;

#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub from: Spot,
    pub to: Spot,
    pub cost: f64,
}

#[derive(Debug)]
pub struct Ground<'a> {
    pub mesh: &'a Mesh,
    pub links: Vec<Passage>,
    pub meter: &'a Meter,
    /// Gives milliseconds, for a study to time searches with. No answer depends on it.
    pub clock: fn() -> f64,
    checks: Cell<u64>,
    charged: Cell<u64>,
    searching: Cell<f64>,
}

impl<'a> Ground<'a> {
    pub fn new(surfaces: &'a Surfaces, pace: f64, meter: &'a Meter) -> Self {
        let links =
            surfaces.links.iter().map(|link| Passage { from: link.from, to: link.to, cost: link.cost(pace) });
        let (checks, charged, searching) = Default::default();
        Self {
            mesh: &surfaces.walk,
            links: links.collect(),
            meter,
            clock: || 0.0,
            checks,
            charged,
            searching,
        }
    }

    /// How many points and lines have been tested.
    pub fn checks(&self) -> u64 {
        self.checks.get()
    }

    /// The milliseconds spent in searching for routes.
    pub fn searching(&self) -> f64 {
        self.searching.get()
    }

    pub(super) fn search<T>(&self, search: impl FnOnce() -> T) -> T {
        let began = (self.clock)();
        let found = search();
        self.searching.set(self.searching.get() + (self.clock)() - began);
        found
    }

    /// Puts the checks since the last call on the meter, and may pause.
    pub(super) async fn breathe(&self) {
        self.meter.spend(CHECK * (1 + self.checks() - self.charged.replace(self.checks()))).await;
    }

    #[inline]
    fn count(&self) {
        self.checks.set(self.checks.get() + 1);
    }

    /// Adds the spot on each floor at a point, and says whether there is any.
    #[inline]
    pub(super) fn free(&self, point: Point, spots: &mut Vec<Spot>) -> bool {
        self.count();
        let known = spots.len();
        if self.mesh.bounds().contains(point) {
            self.mesh.spots_at(point, spots);
        }
        spots.len() > known
    }

    /// Where a straight walk ends, unless a wall stops it.
    #[inline]
    pub(super) fn reach(&self, from: Spot, to: Point) -> Option<Spot> {
        self.count();
        if triangle_contains(self.mesh.corners(from.triangle), to) {
            return Some(Spot { point: to, ..from });
        }
        self.mesh.walk(from, to, drop)
    }

    /// Goes as far towards a point as it can, and stops a gap short of a wall. `None` if that is nowhere.
    pub(super) fn cast(&self, from: Spot, to: Point, gap: f64) -> Option<Spot> {
        self.count();
        let mut hit = from.point;
        self.mesh.walk(from, to, |point| hit = point.plan()).or_else(|| {
            let length = Some(from.point.distance(hit)).filter(|&length| length > 2.0 * gap)?;
            self.mesh.walk(from, from.point.towards(hit, 1.0 - gap / length), drop)
        })
    }

    /// Whether a straight walk leads from one spot to the other, on its floor and its side of a thin wall. Exact.
    #[inline]
    pub fn clear(&self, from: Spot, to: Spot) -> bool {
        self.count();
        if from.triangle == to.triangle {
            return true;
        }
        let (mesh, side) = (self.mesh, |point| orient(from.point, to.point, point));
        let [a, b, c] = mesh.corners(from.triangle);
        let [a, b, c] = [side(a), side(b), side(c)];
        if a == 0.0 || b == 0.0 || c == 0.0 {
            return self.clear_past_corners(from, to);
        }
        // The line leaves by the side that runs from its right to its left.
        let exit = usize::from(b < 0.0 && c > 0.0) + 2 * usize::from(c < 0.0 && a > 0.0);
        let mut edge = from.triangle.edges()[exit];
        while let Some(twin) = mesh.twin(edge) {
            if twin.triangle() == to.triangle {
                return true;
            }
            let previous = twin.previous();
            let apex = side(mesh.ends(previous)[0]);
            if apex == 0.0 {
                return self.clear_past_corners(from, to);
            }
            edge = if apex > 0.0 { twin.next() } else { previous };
        }
        false
    }

    #[cold]
    fn clear_past_corners(&self, from: Spot, to: Spot) -> bool {
        let arrival = self.mesh.walk(from, to.point, drop);
        arrival.is_some_and(|end| self.mesh.triangles_at(to).any(|triangle| triangle == end.triangle))
    }

    /// The middle of the largest triangle in the largest part of the floor.
    pub fn roomiest(&self) -> Spot {
        let mesh = self.mesh;
        let size =
            |&t: &_| [mesh.component_areas()[mesh.component(t)], mesh.triangle_area(t)].map(f64::to_bits);
        let triangle = mesh.triangles().max_by_key(size).expect("a mesh has a triangle");
        mesh.spot_in(triangle, convex::middle(&mesh.corners(triangle)))
    }

    /// Along the surface.
    #[inline]
    pub(super) fn length(&self, from: Spot, to: Spot) -> f64 {
        self.mesh.length_along(from, to.point)
    }
}
