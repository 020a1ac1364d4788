//! Which of many points an eye sees.

use super::{Optics, aim};
use crate::geometry::{Cone, Point, Point3};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, TriangleId, Visitor};
use crate::scene::Lens;

/// Spots, numbered as they are added and filed by triangle, so that one expansion finds all that are seen.
#[derive(Clone, Debug)]
pub struct Sightings {
    spots: Vec<Spot>,
    filed: Vec<Vec<(Point, u32)>>,
    /// All false between two queries.
    listed: Vec<bool>,
    expansion: Expansion,
    /// In a level with heights, the point over each spot that must be seen.
    targets: Vec<Point3>,
}

impl Sightings {
    pub fn new(mesh: &Mesh) -> Self {
        let filed = vec![Vec::new(); mesh.triangle_count()];
        Self {
            spots: Vec::new(),
            filed,
            listed: Vec::new(),
            expansion: Expansion::default(),
            targets: Vec::new(),
        }
    }

    pub fn add(&mut self, mesh: &Mesh, spot: Spot) -> u32 {
        let number = self.spots.len() as u32;
        mesh.triangles_at(spot).for_each(|triangle| self.filed[triangle.index()].push((spot.point, number)));
        self.spots.push(spot);
        self.listed.push(false);
        number
    }

    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    pub fn within(&self, triangle: TriangleId) -> impl Iterator<Item = u32> {
        self.filed[triangle.index()].iter().map(|entry| entry.1)
    }

    /// Replaces `seen` with the numbers of the spots in view, each once. Returns the work done, in
    /// the units of [`super::Coverage::take_work`].
    pub fn seen_from(&mut self, mesh: &Mesh, eye: Spot, lens: &Lens, seen: &mut Vec<u32>) -> u64 {
        seen.clear();
        let Self { filed, listed, expansion, .. } = self;
        let mut spotter = Spotter { mesh, filed, listed, eye: eye.point, range: lens.range, seen, work: 100 };
        aim::expand(expansion, mesh, eye, lens, &mut spotter);
        let work = spotter.work;
        seen.iter().for_each(|&number| listed[number as usize] = false);
        work
    }

    /// The same, in a level with heights.
    pub fn seen_by_rays(&mut self, optics: &Optics, eye: Spot, lens: &Lens, seen: &mut Vec<u32>) -> u64 {
        self.targets.extend(self.spots[self.targets.len()..].iter().map(|&spot| optics.target(spot)));
        let sees = optics.through(eye, lens);
        seen.clear();
        seen.extend((0..).zip(&self.targets).filter(|each| sees(*each.1)).map(|each| each.0));
        4 * self.targets.len() as u64 + 600 * seen.len() as u64
    }
}

struct Spotter<'a> {
    mesh: &'a Mesh,
    filed: &'a [Vec<(Point, u32)>],
    listed: &'a mut [bool],
    eye: Point,
    range: Option<f64>,
    seen: &'a mut Vec<u32>,
    work: u64,
}

impl Visitor for Spotter<'_> {
    #[inline]
    fn crosses(&mut self, edge: EdgeId, _: &Cone) -> bool {
        self.range.is_none_or(|range| aim::in_range(self.eye, self.mesh.ends(edge), range))
    }

    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        let filed = &self.filed[triangle.index()];
        self.work += 25 + 6 * filed.len() as u64;
        for &(point, number) in filed {
            if cone.contains(self.eye, point)
                && self.range.is_none_or(|range| self.eye.distance(point) <= range)
                && !std::mem::replace(&mut self.listed[number as usize], true)
            {
                self.seen.push(number);
            }
        }
    }
}
