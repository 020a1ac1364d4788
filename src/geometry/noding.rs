//! Splits segments until they meet only at their ends.
//!
//! This is a snapping noder, after the one in JTS: ends that nearly meet are welded, an end that
//! nearly lies on a segment splits it, and crossings get a new point. Unlike snap rounding, it
//! moves no point that is not at fault.

use std::collections::HashMap;

use geo::line_intersection::{LineIntersection, line_intersection};
use rstar::RTree;

use super::{Bounds, Groups, Point, orient};
use crate::InputError;
use crate::error::refuse;

/// One round mends nearly everything; each further one mends what rounding the last one broke.
const MOST_ROUNDS: usize = 24;
pub const MOST_CROSSINGS: usize = 500_000;

/// A segment between two of a network's points. Its pieces keep its `source` and its direction.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: u32,
    pub to: u32,
    pub source: u32,
}

impl Segment {
    /// The two ends, whichever way the segment runs.
    pub fn ends(&self) -> [u32; 2] {
        [self.from.min(self.to), self.from.max(self.to)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Crossing,
    Gap,
}

/// A fault between two sources, which may be the same one, that noding mended.
#[derive(Clone, Copy, Debug)]
pub struct Mend {
    pub fault: Fault,
    pub sources: [u32; 2],
    pub at: Point,
}

/// Distinct points, and segments of non-zero length sorted by their ends.
#[derive(Debug, Default)]
pub struct Network {
    pub points: Vec<Point>,
    pub segments: Vec<Segment>,
}

/// What one round found to do.
#[derive(Default)]
struct Changes {
    welds: Vec<[u32; 2]>,
    /// The ends of a segment, and a point to split it at.
    splits: Vec<([u32; 2], u32)>,
}

impl Network {
    pub fn new(lines: impl IntoIterator<Item = (u32, [Point; 2])>) -> Self {
        Self::numbered(&[], lines)
    }

    /// Gives the lowest ids to `first`, in order.
    fn numbered(first: &[Point], lines: impl IntoIterator<Item = (u32, [Point; 2])>) -> Self {
        let mut points = Vec::new();
        let mut ids = HashMap::new();
        let mut id = |point: Point| {
            *ids.entry(point.key()).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        for &point in first {
            id(point);
        }
        let lines = lines.into_iter().filter(|(_, [a, b])| a != b);
        let mut segments: Vec<_> =
            lines.map(|(source, [a, b])| Segment { from: id(a), to: id(b), source }).collect();
        segments.sort_by_key(Segment::ends);
        Self { points, segments }
    }

    /// The segments in groups that share both ends.
    pub fn bundles(&self) -> impl Iterator<Item = &[Segment]> {
        self.segments.chunk_by(|a, b| a.ends() == b.ends())
    }

    /// The segments that join two points, in either direction.
    pub fn between(&self, a: u32, b: u32) -> &[Segment] {
        let ends = [a.min(b), a.max(b)];
        let rest = &self.segments[self.segments.partition_point(|s| s.ends() < ends)..];
        &rest[..rest.iter().take_while(|s| s.ends() == ends).count()]
    }

    /// Mends crossings, and gaps of up to `gap` between a point and a segment.
    pub fn node(&mut self, gap: f64) -> Result<Vec<Mend>, InputError> {
        let mut mends = Vec::new();
        let most_points = self.points.len() + MOST_CROSSINGS;
        for round in 0..MOST_ROUNDS {
            // Welding farther than splitting means that a split always shortens a segment. A knot
            // that still resists is welded ever wider.
            let weld = gap * f64::from(2 << (round / 2));
            let known = mends.len();
            let changes = self.survey(gap, weld, most_points, &mut mends)?;
            if changes.welds.is_empty() && changes.splits.is_empty() {
                return Ok(mends);
            }
            if round > 0 {
                mends.truncate(known);
            }
            self.apply(changes);
        }
        let near = mends.last().map_or(self.points[0], |mend| mend.at);
        refuse!("walls near {near} are too tangled to repair. Remove the duplicates there")
    }

    fn survey(
        &mut self,
        gap: f64,
        weld: f64,
        most_points: usize,
        mends: &mut Vec<Mend>,
    ) -> Result<Changes, InputError> {
        let distinct: Vec<Segment> = self.bundles().map(|bundle| bundle[0]).collect();
        let boxes = distinct
            .iter()
            .enumerate()
            .map(|(i, segment)| Bounds::of(self.line(segment)).grown(weld).entry(i));
        let tree = RTree::bulk_load(boxes.collect());
        let mut changes = Changes::default();
        for (a, b) in tree.intersection_candidates_with_other_tree(&tree).filter(|(a, b)| a.data < b.data) {
            let pair = [distinct[a.data], distinct[b.data]];
            if let Some((fault, at)) = self.compare(pair, gap, weld, &mut changes) {
                mends.push(Mend { fault, sources: pair.map(|segment| segment.source), at });
            }
            if self.points.len() > most_points {
                refuse!("its walls cross each other more than {MOST_CROSSINGS} times, which is the limit");
            }
        }
        Ok(changes)
    }

    fn line(&self, segment: &Segment) -> [Point; 2] {
        segment.ends().map(|end| self.points[end as usize])
    }

    /// Notes how two segments must change. An end that lies exactly on the other is no fault.
    fn compare(
        &mut self,
        [first, second]: [Segment; 2],
        gap: f64,
        weld: f64,
        changes: &mut Changes,
    ) -> Option<(Fault, Point)> {
        let mut touch = false;
        let mut fault = None;
        for (segment, other) in [(first, second), (second, first)] {
            let [a, b] = self.line(&segment);
            for end in other.ends() {
                let point = self.points[end as usize];
                let near_end = |id: &u32| self.points[*id as usize].distance(point) <= weld;
                if segment.ends().contains(&end) {
                    touch = true;
                } else if let Some(near) = segment.ends().into_iter().find(near_end) {
                    changes.welds.push([near, end]);
                    (touch, fault) = (true, Some((Fault::Gap, point)));
                } else if point.nearest_on(a, b).distance(point) <= gap {
                    changes.splits.push((segment.ends(), end));
                    touch = true;
                    fault = fault.or((orient(a, b, point) != 0.0).then_some((Fault::Gap, point)));
                }
            }
        }
        if touch {
            return fault;
        }
        let [p, q] = [first, second].map(|segment| self.line(&segment)).map(|[a, b]| geo::Line::new(a, b));
        let LineIntersection::SinglePoint { intersection, .. } = line_intersection(p, q)? else {
            return None;
        };
        changes.splits.extend([first, second].map(|segment| (segment.ends(), self.points.len() as u32)));
        self.points.push(intersection.into());
        Some((Fault::Crossing, intersection.into()))
    }

    fn apply(&mut self, Changes { welds, mut splits }: Changes) {
        // Welded points take the lowest id, so a point of the input wins over a computed one.
        let mut groups = Groups::new(self.points.len());
        for [a, b] in welds {
            groups.join(a as usize, b as usize);
        }
        let welded: Vec<Point> = (0..self.points.len()).map(|id| self.points[groups.leader(id)]).collect();
        let along = |(ends, id): &([u32; 2], u32)| {
            let [a, b, point] = [ends[0], ends[1], *id].map(|id| self.points[id as usize]);
            (point - a).dot(b - a)
        };
        splits.sort_by(|p, q| p.0.cmp(&q.0).then(along(p).total_cmp(&along(q))).then(p.1.cmp(&q.1)));
        splits.dedup();

        let mut lines = Vec::with_capacity(self.segments.len() + splits.len());
        for segment in &self.segments {
            let ends = segment.ends();
            let rest = &splits[splits.partition_point(|split| split.0 < ends)..];
            let inner = rest.iter().take_while(|split| split.0 == ends).map(|split| split.1);
            let mut from = ends[0];
            for to in inner.chain([ends[1]]) {
                let piece = if segment.from == ends[0] { [from, to] } else { [to, from] };
                lines.push((segment.source, piece.map(|id| welded[id as usize])));
                from = to;
            }
        }
        *self = Self::numbered(&welded, lines);
    }
}
