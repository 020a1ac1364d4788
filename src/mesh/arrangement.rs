//! Works out where the walls of one floor really are, from shapes that may overlap and cross.
//!
//! All outlines are triangulated together, and a walk over the triangles counts which shapes cover
//! each. No polygon is ever rounded to a grid, so valid input keeps its coordinates to the bit.

use std::collections::BTreeMap;

use spade::Triangulation;

use super::tally::{Ground, Tally};
use super::triangulation::{Cdt, CdtSide, carve, constraints, ends, has_gap, ids, triangulate};
use super::trim::{Divide, trim};
use super::{EdgeFlags, Patch};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::gaps::{bridge_loose_ends, weld_outlines};
use crate::geometry::noding::{Fault, Mend, Network};
use crate::geometry::{Point, convex, orient};
use crate::scene::{Barrier, Level, Repair, Shape, Wall};

/// See [`Level::gap`].
const LOOSE_END: f64 = 5e-4;

/// Where a segment came from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Ring { shape: usize, ring: usize },
    Wall(&'a Wall),
}

/// One side of a wall, with floor on its left.
#[derive(Clone, Copy)]
pub struct Face {
    pub flags: EdgeFlags,
    /// Whether the floor on the left can be walked on.
    pub walkable: bool,
}

pub struct Arrangement<'a> {
    shapes: Vec<&'a Shape>,
    sources: Vec<Source<'a>>,
    network: Network,
    mends: Vec<Mend>,
    cdt: Cdt,
    /// For each face of the triangulation.
    grounds: Vec<Ground>,
    /// For each directed edge of the triangulation.
    faces: Vec<Option<Face>>,
    trimmed: Vec<Repair>,
}

impl<'a> Arrangement<'a> {
    /// `margins` are further obstacles, which are exact and so take no part in closing gaps.
    pub fn new(level: &'a Level, floor: u16, margins: &'a [Shape]) -> Result<Self, InputError> {
        let (mut shapes, mut sources, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut add_shapes = |added: &'a [Shape], sources: &mut Vec<_>, lines: &mut Vec<_>| {
            for shape in added.iter().filter(|shape| shape.floor == floor) {
                for (ring, points) in shape.rings.iter().enumerate() {
                    lines.extend(convex::sides(points).map(|side| (sources.len() as u32, side)));
                    sources.push(Source::Ring { shape: shapes.len(), ring });
                }
                shapes.push(shape);
            }
        };
        add_shapes(&level.shapes, &mut sources, &mut lines);
        let bounds = level.bounds();
        let touching = bounds.tolerance();
        let mut mends = level
            .gap
            .filter(|&gap| gap > touching)
            .map(|gap| weld_outlines(&mut lines, gap))
            .unwrap_or_default();
        for wall in level.walls.iter().filter(|wall| wall.floor == floor) {
            lines.extend(wall.points.windows(2).map(|side| (sources.len() as u32, [side[0], side[1]])));
            sources.push(Source::Wall(wall));
        }
        if !level.walls.is_empty() {
            mends.extend(bridge_loose_ends(
                &mut lines,
                level.gap.unwrap_or(LOOSE_END * bounds.diagonal()),
                touching,
            ));
        }
        add_shapes(margins, &mut sources, &mut lines);

        let mut network = Network::new(lines);
        let mut cdt = triangulate(&network).filter(|cdt| !has_gap(cdt, touching));
        if cdt.is_none() {
            mends.extend(network.node(touching)?);
            cdt = triangulate(&network);
        }
        let Some(cdt) = cdt else {
            refuse!("its walls are too tangled to repair. Remove those that overlap")
        };
        let (grounds, faces, trimmed) = Default::default();
        let mut arrangement = Self { shapes, sources, network, mends, cdt, grounds, faces, trimmed };
        arrangement.grounds = arrangement.survey();
        if level.frame.is_some() || !level.keep.is_empty() {
            arrangement.trim(level, floor);
        }
        arrangement.faces = arrangement.cdt.directed_edges().map(|side| arrangement.face(side)).collect();
        Ok(arrangement)
    }

    /// Only what was imported is trimmed, and by its own walls, so that no edit makes floor vanish.
    fn trim(&mut self, level: &Level, floor: u16) {
        let divide = |side: CdtSide| {
            let each =
                |wall: &Wall| if wall.barrier == Barrier::Solid { Divide::Wall } else { Divide::Opening };
            let [left, right] = [side, side.rev()].map(|side| self.grounds[side.face().index()].doorway);
            let doorway = if left == right { Divide::Nothing } else { Divide::Opening };
            self.thin_walls(side).filter(|wall| !wall.drawn).map(each).fold(doorway, Divide::max)
        };
        let keep: Vec<Point> =
            level.keep.iter().filter(|place| place.floor == floor).map(|place| place.at).collect();
        let links = level.links.iter().filter(|link| [link.from.floor, link.to.floor] == [floor; 2]);
        let links: Vec<[Point; 2]> = links.map(|link| [link.from.at, link.to.at]).collect();
        let mut kept: Vec<bool> = self.grounds.iter().map(|ground| ground.imported).collect();
        self.trimmed = trim(&self.cdt, divide, level.frame, &keep, &links, &mut kept);
        for (ground, _) in self.grounds.iter_mut().zip(kept).filter(|(ground, kept)| !kept && !ground.drawn) {
            (ground.floor, ground.walkable) = (false, false);
        }
    }

    fn thin_walls(&self, side: CdtSide) -> impl Iterator<Item = &Wall> {
        let sources = side.is_constraint_edge().then(|| self.sources_of(side));
        sources.into_iter().flatten().filter_map(|source| match self.sources[source] {
            Source::Wall(wall) => Some(wall),
            Source::Ring { .. } => None,
        })
    }

    /// What covers each triangle, by a depth-first walk in from the outside.
    fn survey(&self) -> Vec<Ground> {
        let mut tally = Tally::new(&self.shapes, self.sources.len());
        let cross = |tally: &mut Tally, side: CdtSide| {
            let [from, to] = ids(side);
            for segment in if side.is_constraint_edge() { self.network.between(from, to) } else { &[] } {
                if let Source::Ring { shape, ring } = self.sources[segment.source as usize] {
                    tally.cross(shape, ring, segment.source as usize, segment.from == from);
                }
            }
        };
        let mut grounds = vec![None; self.cdt.num_all_faces()];
        grounds[self.cdt.outer_face().index()] = Some(Ground::default());
        // Each entry is an edge to cross to its left, and whether that is the way back.
        let mut pending: Vec<_> = self.cdt.convex_hull().map(|side| (side.rev(), false)).collect();
        while let Some((side, back)) = pending.pop() {
            let ground = &mut grounds[side.face().index()];
            if back {
                cross(&mut tally, side);
            } else if ground.is_none() {
                cross(&mut tally, side);
                *ground = Some(tally.ground());
                pending.extend([(side.rev(), true), (side.next().rev(), false), (side.prev().rev(), false)]);
            }
        }
        grounds.into_iter().map(Option::unwrap_or_default).collect()
    }

    fn face(&self, side: CdtSide) -> Option<Face> {
        let (left, right) = (self.grounds[side.face().index()], self.grounds[side.rev().face().index()]);
        if !left.floor || !side.is_constraint_edge() {
            return None;
        }
        let steps = [
            (!right.floor, EdgeFlags::SOLID),
            (left.walkable != right.walkable, EdgeFlags::STOPS_WALKING),
            (left.screened != right.screened, EdgeFlags::STOPS_SIGHT),
        ];
        let thin = self
            .thin_walls(side)
            .map(|wall| EdgeFlags::from(wall.barrier))
            .filter(|&flags| flags != EdgeFlags::OPEN);
        let flags =
            steps.into_iter().filter(|step| step.0).map(|step| step.1).chain(thin).reduce(|a, b| a | b)?;
        Some(Face { flags, walkable: left.walkable })
    }

    fn sources_of(&self, side: CdtSide) -> impl Iterator<Item = usize> {
        let [from, to] = ids(side);
        self.network.between(from, to).iter().map(|segment| segment.source as usize)
    }

    /// Every wall face, with its two ends.
    pub fn faces(&self) -> impl Iterator<Item = ([Point; 2], Face)> {
        self.cdt.directed_edges().filter_map(|side| Some((ends(side), self.faces[side.index()]?)))
    }

    /// The triangles of floor that cannot be walked on.
    pub fn unwalkable(&self) -> impl Iterator<Item = [Point; 3]> {
        let faces = self.cdt.inner_faces().map(|face| (face, self.grounds[face.index()]));
        faces
            .filter(|(_, ground)| ground.floor && !ground.walkable)
            .map(|(face, _)| face.adjacent_edges().map(|side| ends(side)[0]))
    }

    /// Adds to the patch the floor that the wanted faces enclose.
    pub fn carve(&self, wanted: impl Fn(Face) -> bool, floor: u16, height: f64, patch: &mut Patch) {
        let wall =
            |side: CdtSide| self.faces[side.index()].filter(|&face| wanted(face)).map(|face| face.flags);
        let spare_point =
            self.cdt.vertices().any(|vertex| !vertex.out_edges().any(|side| side.is_constraint_edge()));
        if !spare_point && constraints(&self.cdt).all(|side| wall(side).or(wall(side.rev())).is_some()) {
            return carve(&self.cdt, wall, floor, height, patch);
        }
        // Outlines that ended up inside the floor would leave vertices that touch no wall.
        let walls = self.straightened(wall);
        let network = Network::new(walls.iter().enumerate().map(|(i, wall)| (i as u32, wall.0)));
        let cdt = triangulate(&network).expect("walls taken from a triangulation do not cross");
        let wall = |side: CdtSide| {
            let [from, to] = ids(side);
            let segment = network.between(from, to).iter().find(|segment| segment.from == from)?;
            Some(walls[segment.source as usize].1)
        };
        carve(&cdt, wall, floor, height, patch);
    }

    /// The walls, with those joined that run exactly straight on through a bare vertex.
    fn straightened(&self, wall: impl Fn(CdtSide) -> Option<EdgeFlags>) -> Vec<([Point; 2], EdgeFlags)> {
        let both = |side: CdtSide| [wall(side), wall(side.rev())];
        let onward = |side: CdtSide| {
            let at_end = self.cdt.vertex(side.to().fix()).out_edges();
            let mut others = at_end.filter(|&next| next.fix() != side.rev().fix() && both(next) != [None; 2]);
            let (next, [a, b]) = (others.next()?, ends(side));
            let straight = orient(a, b, ends(next)[1]) == 0.0 && both(next) == both(side);
            (straight && others.next().is_none()).then_some(next)
        };
        let firsts =
            self.cdt.directed_edges().filter(|&side| wall(side).is_some() && onward(side.rev()).is_none());
        firsts
            .filter_map(|first| {
                let last = std::iter::successors(Some(first), |&side| onward(side)).last()?;
                Some(([ends(first)[0], ends(last)[1]], wall(first)?))
            })
            .collect()
    }

    /// What was mended, once for each pair of outlines, and which outlines came to nothing.
    pub fn repairs(&self) -> Vec<Repair> {
        // A door is meant to lie against the walls round it.
        let is_door =
            |source: &usize| matches!(self.barrier(*source), Some(Barrier::ClosedDoor | Barrier::OpenDoor));
        let mut faults = BTreeMap::new();
        for mend in &self.mends {
            let [a, b] = mend.sources.map(|source| source as usize);
            faults.entry(([a.min(b), a.max(b)], Some(mend.fault))).or_insert(mend.at);
        }
        let mut counts: Vec<bool> =
            (0..self.sources.len()).map(|source| self.barrier(source) == Some(Barrier::OpenDoor)).collect();
        for side in constraints(&self.cdt) {
            let sources: Vec<usize> = self.sources_of(side).collect();
            if self.faces[side.index()].or(self.faces[side.rev().index()]).is_some() {
                sources.iter().for_each(|&source| counts[source] = true);
            } else if let [a, b, ..] = sources[..]
                && !sources.iter().any(is_door)
            {
                let [from, to] = ends(side);
                faults.entry(([a.min(b), a.max(b)], None)).or_insert(from.towards(to, 0.5));
            }
        }
        // In the editor, shapes are meant to overlap.
        let meant = |(pair, fault): &([usize; 2], Option<Fault>)| {
            *fault != Some(Fault::Gap)
                && pair[0] != pair[1]
                && pair.iter().any(|&source| self.is_drawn(source))
        };
        let mended = faults.into_iter().filter(|(fault, _)| !meant(fault)).map(|(([a, b], fault), at)| {
            let (first, second) = (self.name(a), if a == b { "itself".into() } else { self.name(b) });
            let message = match fault {
                Some(Fault::Crossing) => {
                    format!("{first} crosses {second}; they were joined where they cross")
                }
                Some(Fault::Gap) => format!("a gap between {first} and {second} was closed"),
                None => format!("{first} shares a side with {second}; they were merged"),
            };
            Repair::new(message, at)
        });
        let idle = (0..counts.len()).filter(|&source| !counts[source]).map(|source| {
            let points = match self.sources[source] {
                Source::Ring { shape, ring } => &self.shapes[shape].rings[ring],
                Source::Wall(wall) => &wall.points,
            };
            let why = "it has no size, or lies off the floor or within another shape";
            Repair::new(format!("{} makes no wall: {why}", self.name(source)), points.first().copied())
        });
        self.trimmed.iter().cloned().chain(mended).chain(idle).collect()
    }

    fn barrier(&self, source: usize) -> Option<Barrier> {
        match self.sources[source] {
            Source::Ring { shape, .. } => self.shapes[shape].barrier,
            Source::Wall(wall) => Some(wall.barrier),
        }
    }

    fn is_drawn(&self, source: usize) -> bool {
        match self.sources[source] {
            Source::Ring { shape, .. } => self.shapes[shape].drawn,
            Source::Wall(wall) => wall.drawn,
        }
    }

    fn name(&self, source: usize) -> String {
        match self.sources[source] {
            Source::Ring { shape, ring: 0 } => self.shapes[shape].name.clone(),
            Source::Ring { shape, ring } => format!("ring {} of {}", ring + 1, self.shapes[shape].name),
            Source::Wall(wall) => wall.name.clone(),
        }
    }
}
