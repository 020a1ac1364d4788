//! Guesses what shapes are when a file does not say.

use std::collections::HashMap;

use geo::indexed::IntervalTreeMultiPolygon;
use geo::orient::Direction;
use geo::{Contains, MultiPolygon, Orient};
use rstar::RTree;

use super::drawing::Drawing;
use crate::geometry::noding::Network;
use crate::geometry::{Bounds, convex};
use crate::scene::{Barrier, Fill, Repair, Shape, Wall};

impl Drawing<'_> {
    /// Finds floor where no polygon gives any, and obstacles among the polygons that have no role.
    pub fn settle_unmarked(&mut self) {
        // All that follows needs sane coordinates. Any others are reported when the import ends.
        if self.scene.level.validate().is_err() {
            return;
        }
        if self.has_floor() {
            return self.sink_nested();
        }
        self.enclose_floor();
        let (level, has_floor) = (&self.scene.level, self.has_floor());
        let outlines = level
            .shapes
            .iter()
            .flat_map(|shape| &shape.rings)
            .chain(level.walls.iter().map(|wall| &wall.points));
        if !has_floor && outlines.clone().map(Vec::len).sum::<usize>() > 3 {
            self.add_frame(Bounds::of(outlines.flatten().copied()));
        }
    }

    /// A drawing with no polygon has its outlines as closed lines, unless they are rooms that share walls.
    fn enclose_floor(&mut self) {
        let level = &mut self.scene.level;
        let closed = |wall: &Wall| {
            wall.barrier == Barrier::Solid
                && wall.points.len() > 3
                && wall.points.first() == wall.points.last()
        };
        if touch(level.walls.iter().filter(|wall| closed(wall))) {
            return;
        }
        let rings: Vec<_> =
            level.walls.extract_if(.., |wall| closed(wall)).map(|wall| wall.points[1..].to_vec()).collect();
        if let Some(at) = rings.first().map(|ring| ring[0]) {
            level.shapes.push(Shape {
                name: "the outline".into(),
                rings,
                fill: Fill::EvenOdd,
                ..Shape::default()
            });
            self.note(Repair::new(
                "there is no floor polygon, so what the closed lines enclose was taken as floor",
                at,
            ));
        }
    }

    /// An unmarked polygon that lies within another would add no floor, so it was drawn as an obstacle.
    fn sink_nested(&mut self) {
        let Self { scene, repairs, unmarked, .. } = self;
        let shapes = &mut scene.level.shapes;
        let boxes: Vec<Bounds> =
            shapes.iter().map(|shape| Bounds::of(shape.rings[0].iter().copied())).collect();
        let floors =
            (0..shapes.len()).filter(|&i| shapes[i].barrier.is_none() && shapes[i].rings[0].len() > 2);
        let tree = RTree::bulk_load(floors.map(|i| boxes[i].entry(i)).collect());
        let mut indexed = HashMap::new();
        for &inner in unmarked.iter() {
            let (own, ring) = (boxes[inner], &shapes[inner].rings[0]);
            if ring.len() < 3 {
                continue;
            }
            // Corners are tested a hair inside, so that an obstacle may stand against the border.
            let inward = convex::area(ring).signum() * 1e-6;
            let probes = || {
                convex::sides(ring).flat_map(|[a, b]| {
                    [0.001, 0.5, 0.999].map(|share| a.towards(b, share) + (b - a).left() * inward)
                })
            };
            let holds = |outer: &usize| {
                let around = boxes[*outer];
                around != own && around.contains(own.min) && around.contains(own.max) && {
                    let outer = indexed.entry(*outer).or_insert_with(|| {
                        IntervalTreeMultiPolygon::new(&MultiPolygon(vec![
                            shapes[*outer].to_polygon().orient(Direction::Default),
                        ]))
                    });
                    probes().all(|probe| outer.contains(&geo::Coord::from(probe)))
                }
            };
            if let Some(outer) =
                tree.locate_all_at_point(own.centre().into()).map(|entry| entry.data).filter(holds).min()
            {
                let message = format!(
                    "{} lies within {}, so it was taken as an obstacle",
                    shapes[inner].name, shapes[outer].name
                );
                repairs.push(Repair::new(message, ring[0]));
                shapes[inner].barrier = Some(Barrier::Solid);
            }
        }
    }
}

/// Whether any two of the lines meet.
fn touch<'a>(walls: impl Iterator<Item = &'a Wall>) -> bool {
    let sides = (0..)
        .zip(walls)
        .flat_map(|(source, wall)| wall.points.windows(2).map(move |side| (source, [side[0], side[1]])));
    let mut network = Network::new(sides);
    if network.node(Bounds::of(network.points.iter().copied()).tolerance()).is_err() {
        return true;
    }
    let mut owners = vec![None; network.points.len()];
    network.segments.iter().any(|segment| {
        segment
            .ends()
            .iter()
            .any(|&end| *owners[end as usize].get_or_insert(segment.source) != segment.source)
    })
}
