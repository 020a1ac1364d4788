//! What lies under a point of a navmesh's plan, and what can be reached from there.

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::geometry::{Bounds, Buckets, Groups, Point, Point3, triangle_contains};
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

/// Leaves out what neither a spawn nor a picked point leads to. With none, the largest part is the start.
pub fn keep_reachable(terrain: &mut Terrain, drawing: &mut Drawing) {
    let count = terrain.triangles.len();
    let mut parts = Groups::new(count);
    for (side, twin) in terrain.twins().into_iter().enumerate() {
        twin.inspect(|&twin| parts.join(side / 3, twin as usize / 3));
    }
    let (parts, part_count) = parts.numbered();
    let mut areas = vec![0.0; part_count];
    (0..count).for_each(|t| areas[parts[t] as usize] += Point3::normal(terrain.corners(t)).z);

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
