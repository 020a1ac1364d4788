//! What lies under a point of a navmesh's plan, and what can be reached from there.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::geometry::{Bounds, Buckets, Caster, Groups, Point, Point3, triangle_contains};
use crate::import::drawing::Drawing;
use crate::scene::{Gap, Place, Repair, Terrain};

pub struct Ground<'a> {
    terrain: &'a Terrain,
    boxes: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

impl<'a> Ground<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let entry = |triangle| Bounds::of(terrain.corners(triangle).map(Point3::plan)).entry(triangle);
        Self { terrain, boxes: RTree::bulk_load((0..terrain.triangles.len()).map(entry).collect()) }
    }

    /// The highest triangle at a point between two heights, and its height there.
    pub fn highest(&self, point: Point, [low, high]: [f64; 2]) -> Option<(usize, f64)> {
        let surfaces = self.boxes.locate_all_at_point(point.into()).filter_map(|entry| {
            let corners = self.terrain.corners(entry.data);
            triangle_contains(corners.map(Point3::plan), point)
                .then(|| (entry.data, point.height_on(corners)))
        });
        surfaces
            .filter(|(_, z)| (low..=high).contains(z))
            .max_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))
    }
}

/// The number of each triangle's connected part, and twice each part's area.
fn parts(terrain: &Terrain) -> (Vec<u32>, Vec<f64>) {
    let mut parts = Groups::new(terrain.triangles.len());
    for (side, twin) in terrain.twins().into_iter().enumerate() {
        twin.inspect(|&twin| parts.join(side / 3, twin as usize / 3));
    }
    let (parts, count) = parts.numbered();
    let mut areas = vec![0.0; count];
    for (triangle, &part) in parts.iter().enumerate() {
        areas[part as usize] += Point3::normal(terrain.corners(triangle)).z;
    }
    (parts, areas)
}

/// A bake knows only surfaces, so it finds floor inside a closed box. This leaves such parts out, and
/// counts them. The largest part stays, as a room may be modelled as a box that faces outwards.
pub fn drop_buried(terrain: &mut Terrain, geometry: &Caster, waist: f64, reach: f64) -> usize {
    let (parts, areas) = parts(terrain);
    let largest = areas.iter().copied().fold(0.0, f64::max);
    let mut buried: Vec<bool> = areas.iter().map(|&area| area < largest).collect();
    for (triangle, &part) in parts.iter().enumerate() {
        let [a, b, c] = terrain.corners(triangle);
        let from = ((a + b + c) * (1.0 / 3.0)).raised(waist);
        let is_walled = |way: &[f64; 3]| geometry.meets_a_back(from, from + Point3::from(*way) * reach);
        // One side may be the front of a neighbour that overlaps the box.
        let sides = [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]];
        let is_inside = || is_walled(&[0.0, 0.0, 1.0]) && sides.into_iter().filter(is_walled).count() >= 3;
        buried[part as usize] = buried[part as usize] && is_inside();
    }
    let mut owners = parts.iter();
    terrain.triangles.retain(|_| owners.next().is_some_and(|&part| !buried[part as usize]));
    buried.into_iter().filter(|&buried| buried).count()
}

/// Leaves out what neither a spawn nor a picked point leads to. With none, the largest part is the start.
pub fn keep_reachable(terrain: &mut Terrain, drawing: &mut Drawing) {
    let count = terrain.triangles.len();
    let (parts, areas) = parts(terrain);
    let part_count = areas.len();

    let (ground, markers) = (Ground::new(terrain), &drawing.scene.markers);
    let picked = drawing.choices.floor_at.iter().map(|&point| Place::from(point));
    let starts = markers.teams.iter().flat_map(|team| team.spawns.clone()).chain(markers.start).chain(picked);
    let span = |z: f64| [z - terrain.headroom, z + terrain.headroom / 2.0];
    let starts =
        starts.filter_map(|place| ground.highest(place.at, place.z.map_or([f64::MIN, f64::MAX], span)));
    let mut waiting: Vec<usize> = starts.map(|(triangle, _)| parts[triangle] as usize).collect();
    let source = if waiting.is_empty() { "the largest part" } else { "a spawn or the picked floor" };
    if waiting.is_empty() {
        waiting.extend((0..part_count).max_by(|&a, &b| areas[a].total_cmp(&areas[b])));
    }
    let gaps: Vec<_> =
        terrain.gaps.iter().map(|gap| (parts[gap.0 as usize], parts[gap.2 as usize] as usize)).collect();
    let (onward, mut reached) = (Buckets::new(part_count, &gaps), vec![false; part_count]);
    while let Some(part) = waiting.pop() {
        if !std::mem::replace(&mut reached[part], true) {
            waiting.extend(&onward[part]);
        }
    }

    let mut kept = Vec::new();
    let mut keep = |triangle: usize| {
        kept.push(terrain.triangles[triangle]);
        kept.len() as u32 - 1
    };
    let numbers: Vec<_> = (0..count).map(|t| reached[parts[t] as usize].then(|| keep(t))).collect();
    let gap = |&Gap(from, entry, to, exit): &Gap| {
        Some(Gap(numbers[from as usize]?, entry, numbers[to as usize]?, exit))
    };
    terrain.gaps = terrain.gaps.iter().filter_map(gap).collect();
    terrain.cuts =
        terrain.cuts.iter().filter_map(|&cut| Some(3 * numbers[cut as usize / 3]? + cut % 3)).collect();
    terrain.triangles = kept;
    let dropped = reached.iter().filter(|reached| !**reached).count();
    if dropped > 0 {
        drawing.note(Repair::new(
            format!("{dropped} island(s) that cannot be reached from {source} are left out"),
            None,
        ));
    }
}
