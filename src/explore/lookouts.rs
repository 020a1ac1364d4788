//! Where a walker can get to, and a few places there from which it sees all that it ever could.

use crate::InputError;
use crate::error::refuse;
use crate::field::{along_wall, spread};
use crate::geometry::Random;
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::meter::Meter;
use crate::sight::{Coverage, Lens};
use crate::walk::Graph;

/// A range so short that the floor holds more squares of that side than this is refused.
const MOST_SQUARES: f64 = 10_000.0;
/// The edge of the walkable floor is sampled this often along the level's diagonal.
const SAMPLES_A_DIAGONAL: f64 = 400.0;

/// The part of a level that a walker can reach.
#[derive(Clone, Debug)]
pub struct Ground<'a> {
    pub(super) surfaces: &'a Surfaces,
    pub(super) graph: &'a Graph,
    /// For each component of the walk mesh.
    reached: Vec<bool>,
}

impl<'a> Ground<'a> {
    /// All the walkable floor.
    pub fn all(surfaces: &'a Surfaces, graph: &'a Graph) -> Self {
        Self { surfaces, graph, reached: vec![true; surfaces.walk.component_areas().len()] }
    }

    /// Where routes from the start lead. With `returning`, only where one also leads back.
    pub fn around(surfaces: &'a Surfaces, graph: &'a Graph, start: Spot, returning: bool) -> Self {
        let [out, back] = [false, true].map(|backwards| parts_linked(surfaces, start, backwards));
        let reached = out.iter().zip(back).map(|(&out, back)| out && (back || !returning)).collect();
        Self { surfaces, graph, reached }
    }

    pub(super) fn holds(&self, spot: Spot) -> bool {
        self.reached[self.surfaces.walk.component(spot.triangle)]
    }

    /// Where a walker at a spot of the walk mesh looks from.
    pub(super) fn eye(&self, spot: Spot) -> Option<Spot> {
        self.surfaces.sight.carry(spot, &self.surfaces.walk)
    }

    /// Whether two spots of the walk mesh are one and the same for sight.
    pub(super) fn share_a_view(&self, one: Spot, other: Spot) -> bool {
        let same =
            |(one, other): (Spot, Spot)| self.surfaces.sight.triangles_at(one).any(|t| t == other.triangle);
        one.point == other.point && self.eye(one).zip(self.eye(other)).is_none_or(same)
    }

    /// The corners that routes bend round.
    pub(super) fn corners(&self) -> Vec<Spot> {
        self.graph.corners().map(|corner| self.graph.spot(corner)).filter(|&spot| self.holds(spot)).collect()
    }

    /// Adds to the coverage all that can be seen from this ground, and returns spots of the walk mesh
    /// that see it. That is exact for the ground itself. Floor beyond it is seen best from its edge,
    /// which is sampled.
    pub async fn lookouts(&self, coverage: &mut Coverage, range: Option<f64>, meter: &Meter) -> Vec<Spot> {
        let Surfaces { walk, vantage, .. } = self.surfaces;
        let (lens, reach) = (Lens { range, ..Lens::default() }, range.map_or(f64::INFINITY, |r| 0.999 * r));
        let mut spots = self.corners();
        Random::new(0).shuffle(&mut spots);
        for triangle in vantage.triangles() {
            spots.extend(spread(vantage, triangle, reach).into_iter().filter_map(|s| walk.carry(s, vantage)));
            meter.spend(300).await;
        }
        if !std::sync::Arc::ptr_eq(walk, &self.surfaces.sight) {
            let spacing = (walk.bounds().diagonal() / SAMPLES_A_DIAGONAL).min(reach / 2.0);
            let walls = || walk.edges().filter(|&edge| walk.is_wall(edge));
            for spacing in [f64::INFINITY, spacing] {
                walls().for_each(|wall| spots.extend(along_wall(walk, wall, spacing)));
            }
        }
        spots.retain(|&spot| self.holds(spot));
        // A second pass, last first, drops the early ones that the later ones make needless.
        let untouched = coverage.clone();
        for _ in 0..2 {
            coverage.clone_from(&untouched);
            for spot in std::mem::take(&mut spots) {
                if self.eye(spot).is_some_and(|eye| coverage.cuts(eye, &lens)) {
                    spots.push(spot);
                }
                meter.spend(50 + coverage.take_work()).await;
            }
            spots.reverse();
        }
        spots
    }
}

/// For each component of the walk mesh, whether a route leads to it from the start, or from it to the start.
pub(super) fn parts_linked(
    Surfaces { walk, links, .. }: &Surfaces,
    start: Spot,
    backwards: bool,
) -> Vec<bool> {
    let mut reached = vec![false; walk.component_areas().len()];
    let mut pending = vec![walk.component(start.triangle)];
    while let Some(part) = pending.pop() {
        if !std::mem::replace(&mut reached[part], true) {
            let ends =
                links.iter().map(|link| if backwards { [link.to, link.from] } else { [link.from, link.to] });
            let ends = ends.map(|ends| ends.map(|end| walk.component(end.triangle)));
            pending.extend(ends.filter(|ends| ends[0] == part).map(|ends| ends[1]));
        }
    }
    reached
}

/// The share of the walkable floor that no route from the start leads to.
pub fn unreachable_share(surfaces: &Surfaces, start: Spot) -> f64 {
    let parts = surfaces.walk.component_areas().iter().zip(parts_linked(surfaces, start, false));
    parts.filter(|part| !part.1).fold(0.0, |sum, part| sum + part.0) / surfaces.walk.area()
}

/// Refuses a lens that would need more views than can be planned.
pub fn require_reach(mesh: &Mesh, lens: &Lens) -> Result<(), InputError> {
    lens.validate()?;
    let shortest = (mesh.area() / MOST_SQUARES).sqrt().max(mesh.bounds().diagonal() / MOST_SQUARES);
    if let Some(range) = lens.range.filter(|&range| range < shortest) {
        refuse!("a range of {range} is too short to cover a level of this size. The least is {shortest:.3}");
    }
    Ok(())
}
