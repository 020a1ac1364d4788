//! Turns points, lines and polygons into a scene. The vector formats share it.

use std::collections::HashMap;

use geo::indexed::IntervalTreeMultiPolygon;
use geo::orient::Direction;
use geo::{Contains, Geometry, InteriorPoint, LineString, MultiPolygon, Orient, Polygon};
use rstar::RTree;

use super::Imported;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, convex};
use crate::scene::{Barrier, Camera, Fill, Label, Lens, Link, Place, Repair, Shape, Team, Wall};

/// What a file says that a geometry is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Floor,
    Barrier(Barrier),
    Link { one_way: bool },
    Start,
    Camera,
    Spawn,
    Label,
}

const KINDS: [(Kind, &[&str]); 10] = [
    (Kind::Floor, &["floor", "room"]),
    (Kind::Barrier(Barrier::Solid), &["obstacle", "wall", "solid"]),
    (Kind::Barrier(Barrier::StopsWalking), &["glass", "window", "water", "cover"]),
    (Kind::Barrier(Barrier::StopsSight), &["smoke", "bush"]),
    (Kind::Link { one_way: false }, &["link", "ladder"]),
    (Kind::Link { one_way: true }, &["drop", "jump", "teleport"]),
    (Kind::Start, &["start"]),
    (Kind::Camera, &["camera"]),
    (Kind::Spawn, &["spawn"]),
    (Kind::Label, &["label", "area"]),
];

impl Kind {
    /// Ignores case and a plural.
    pub fn named(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase();
        let matches =
            |name: &&str| word.strip_prefix(name).is_some_and(|rest| ["", "s", "es"].contains(&rest));
        KINDS.iter().find(|(_, names)| names.iter().any(matches)).map(|entry| entry.0)
    }

    pub fn names() -> String {
        KINDS.map(|(_, names)| names.join(", ")).join(", ")
    }
}

/// What a file says about a geometry, besides its coordinates.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    pub kind: Option<Kind>,
    pub name: Option<String>,
    pub team: Option<String>,
    pub lens: Lens,
    pub seconds: f64,
}

#[derive(Default)]
pub struct Drawing {
    imported: Imported,
    /// The shapes whose kind the file does not give.
    unmarked: Vec<usize>,
    /// How many polygons, lines and points have come.
    counts: [usize; 3],
}

impl Drawing {
    pub fn note(&mut self, repair: Repair) {
        self.imported.repairs.push(repair);
    }

    pub fn add(&mut self, geometry: Geometry, traits: &Traits) -> Result<(), InputError> {
        match geometry {
            Geometry::Polygon(polygon) => self.polygon(&polygon, traits),
            Geometry::LineString(line) => self.line(&line, traits),
            Geometry::Point(point) => self.point(point.0.into(), traits),
            Geometry::MultiPolygon(all) => all.iter().try_for_each(|polygon| self.polygon(polygon, traits)),
            Geometry::MultiLineString(all) => all.iter().try_for_each(|line| self.line(line, traits)),
            Geometry::MultiPoint(all) => all.iter().try_for_each(|point| self.point(point.0.into(), traits)),
            Geometry::GeometryCollection(all) => all.into_iter().try_for_each(|part| self.add(part, traits)),
            Geometry::Line(line) => self.line(&line.into(), traits),
            Geometry::Rect(rect) => self.polygon(&rect.into(), traits),
            Geometry::Triangle(triangle) => self.polygon(&triangle.into(), traits),
        }
    }

    fn name(&mut self, sort: usize, traits: &Traits) -> String {
        self.counts[sort] += 1;
        traits
            .name
            .clone()
            .unwrap_or_else(|| format!("{} {}", ["polygon", "line", "point"][sort], self.counts[sort]))
    }

    fn polygon(&mut self, polygon: &Polygon, traits: &Traits) -> Result<(), InputError> {
        let barrier = match traits.kind {
            None | Some(Kind::Floor) => None,
            Some(Kind::Barrier(barrier)) => Some(barrier),
            Some(_) => {
                return polygon.interior_point().map_or(Ok(()), |inside| self.point(inside.0.into(), traits));
            }
        };
        let shape = Shape::from_polygon(self.name(0, traits), barrier, polygon);
        let shapes = &mut self.imported.scene.level.shapes;
        self.unmarked.extend(traits.kind.is_none().then_some(shapes.len()));
        shapes.push(shape);
        Ok(())
    }

    fn line(&mut self, line: &LineString, traits: &Traits) -> Result<(), InputError> {
        if traits.kind == Some(Kind::Floor) {
            return self.polygon(&Polygon::new(line.clone(), Vec::new()), traits);
        }
        let (name, points): (_, Vec<Point>) =
            (self.name(1, traits), line.coords().map(|&c| c.into()).collect());
        let level = &mut self.imported.scene.level;
        match (traits.kind.unwrap_or(Kind::Barrier(Barrier::Solid)), &points[..]) {
            (Kind::Barrier(barrier), _) => level.walls.push(Wall { name, barrier, points, floor: 0 }),
            (Kind::Link { one_way }, &[from, .., to]) => {
                level.links.push(Link {
                    name,
                    from: from.into(),
                    to: to.into(),
                    seconds: traits.seconds,
                    one_way,
                });
            }
            _ => refuse!("{name} is a line, which can only be a wall, or a link between two points"),
        }
        Ok(())
    }

    fn point(&mut self, at: Point, traits: &Traits) -> Result<(), InputError> {
        let (name, place) = (self.name(2, traits), Place::from(at));
        if !at.is_finite() {
            refuse!("{name} has a coordinate that is not a number");
        }
        let markers = &mut self.imported.scene.markers;
        match traits.kind {
            Some(Kind::Start) if markers.start.is_none() => markers.start = Some(place),
            Some(Kind::Start) => {
                self.note(Repair::new(format!("{name} is a second start, and was left out"), at))
            }
            Some(Kind::Camera) => markers.cameras.push(Camera { place, lens: traits.lens }),
            Some(Kind::Spawn) => {
                let name = traits.team.clone().unwrap_or_else(|| "Spawns".into());
                match markers.teams.iter_mut().find(|team| team.name.to_lowercase() == name.to_lowercase()) {
                    Some(team) => team.spawns.push(place),
                    None => markers.teams.push(Team { name, spawns: vec![place] }),
                }
            }
            None | Some(Kind::Label) => markers.labels.push(Label { text: name, place }),
            Some(_) => refuse!("{name} is a point, which can only be a start, a camera, a spawn or a label"),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Imported {
        if self.imported.scene.level.shapes.iter().all(|shape| shape.barrier.is_some()) {
            self.enclose_floor();
        } else if self.unmarked.len() > 1 && self.imported.scene.level.validate().is_ok() {
            // The test for nesting needs sane coordinates. The caller reports any others.
            self.sink_nested();
        }
        self.imported
    }

    /// A drawing with no polygon has its outlines as closed lines.
    fn enclose_floor(&mut self) {
        let level = &mut self.imported.scene.level;
        let closed = |wall: &mut Wall| {
            wall.barrier == Barrier::Solid
                && wall.points.len() > 3
                && wall.points.first() == wall.points.last()
        };
        let rings: Vec<_> =
            level.walls.extract_if(.., closed).map(|wall| wall.points[1..].to_vec()).collect();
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
        let Imported { scene, repairs } = &mut self.imported;
        let shapes = &mut scene.level.shapes;
        let boxes: Vec<Bounds> =
            shapes.iter().map(|shape| Bounds::of(shape.rings[0].iter().copied())).collect();
        let floors =
            (0..shapes.len()).filter(|&i| shapes[i].barrier.is_none() && shapes[i].rings[0].len() > 2);
        let tree = RTree::bulk_load(floors.map(|i| boxes[i].entry(i)).collect());
        let mut indexed = HashMap::new();
        for &inner in &self.unmarked {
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
