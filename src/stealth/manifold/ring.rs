//! One view as a ring of nodes, each labelled by what makes it.

use std::sync::LazyLock;

use crate::geometry::Point;
use crate::mesh::{Expansion, Mesh, Spot};
use crate::scene::Lens;
use crate::sight::{Tracer, trace_view};

/// A range arc has a node in each of this many directions, which loses 0.13% of a sector.
const ARC_NODES: i64 = 72;
const ARC_STEP: f64 = 360.0 / ARC_NODES as f64;
static DIRECTIONS: LazyLock<Vec<Point>> =
    LazyLock::new(|| (0..ARC_NODES).map(|i| Point::from_angle((i as f64 * ARC_STEP).to_radians())).collect());
/// A view all round is a cone with a slit, so that every ring has a first node. No wall is likely to point along it.
const SEAM: Lens = Lens { range: None, fov: Some(359.999), heading: Some(182.347) };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    Eye,
    /// The end of the cone's right or left side.
    Side(bool),
    Corner(Point),
    /// Where the line of sight past this corner ends.
    Shadow(Point),
    /// Where the wall that starts at this point comes into range, or leaves it.
    Reach(Point, bool),
    /// A point of the range arc, numbered by its direction. It makes no two views unlike.
    Arc(i64),
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub at: Point,
    pub label: Label,
}

/// Anticlockwise, from the eye or, for a view all round, from the seam.
#[derive(Clone, Debug, Default)]
pub struct Ring {
    pub time: f64,
    pub eye: Point,
    pub nodes: Vec<Node>,
    /// The heading, in degrees, and the distance under which two nodes are one.
    heading: f64,
    tolerance: f64,
    last_wall: Option<[Point; 2]>,
}

impl Ring {
    pub fn look(&mut self, expansion: &mut Expansion, mesh: &Mesh, time: f64, (eye, lens): (Spot, Lens)) {
        let all_round = lens.fov.is_none_or(|fov| fov >= 360.0);
        let lens = if all_round { Lens { range: lens.range, ..SEAM } } else { lens };
        (self.time, self.eye, self.heading) = (time, eye.point, lens.heading.unwrap_or_default());
        (self.tolerance, self.last_wall) = (16.0 * mesh.tolerance(), None);
        self.nodes.clear();
        trace_view(expansion, mesh, eye, &lens, self);
        self.end_side();
        match self.nodes[..] {
            [] => self.nodes.push(Node { at: eye.point, label: Label::Eye }),
            [_, first, _, .., last]
                if all_round && (first.at - eye.point).angle_to(last.at - eye.point).abs() < 1e-4 =>
            {
                self.nodes.remove(0);
            }
            _ => {}
        }
    }

    /// Whether both have the same nodes in the same order.
    pub fn is_like(&self, other: &Self) -> bool {
        self.labels().eq(other.labels())
    }

    /// How far the node that moves most does, in a ring that is like this one.
    pub fn drift(&self, other: &Self) -> f64 {
        let moves = self
            .landmarks()
            .zip(other.landmarks())
            .map(|(own, other)| (own.at - other.at).dot(own.at - other.at));
        moves.fold(0.0, f64::max).sqrt()
    }

    /// The distance to the farthest node.
    pub fn reach(&self) -> f64 {
        self.nodes.iter().map(|node| (node.at - self.eye).dot(node.at - self.eye)).fold(0.0, f64::max).sqrt()
    }

    fn landmarks(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| !matches!(node.label, Label::Arc(_)))
    }

    fn labels(&self) -> impl Iterator<Item = Label> {
        self.landmarks().map(|node| node.label)
    }

    fn end_side(&mut self) {
        if let Some(last) =
            self.nodes.last_mut().filter(|last| !matches!(last.label, Label::Corner(_) | Label::Eye))
        {
            last.label = Label::Side(true);
        }
    }

    /// Begins a wall or an arc. A node that is no corner is known only by what it stands beside.
    fn begin(&mut self, mut node: Node) {
        let last = self.nodes.last_mut().expect("a cone begins with a gap");
        let gap = node.at - last.at;
        match (last.label, node.label) {
            (Label::Eye, Label::Corner(_)) => {}
            (Label::Eye, _) => node.label = Label::Side(false),
            (_, label) if gap.dot(gap) <= self.tolerance * self.tolerance => {
                if matches!(label, Label::Corner(_)) || matches!(last.label, Label::Side(_)) {
                    *last = node;
                }
                return;
            }
            (Label::Corner(_), Label::Corner(_)) => {}
            (Label::Corner(corner), _) => node.label = Label::Shadow(corner),
            (_, Label::Corner(corner)) => last.label = Label::Shadow(corner),
            _ => {}
        }
        self.nodes.push(node);
    }

    /// Whether a stretch that starts here only carries on the last one, whose end is then taken away.
    fn carries_on(&mut self, from: Point, wall: Option<[Point; 2]>) -> bool {
        let is_end = |last: &mut Node| last.label != Label::Eye && last.at.distance(from) <= self.tolerance;
        std::mem::replace(&mut self.last_wall, wall) == wall && self.nodes.pop_if(is_end).is_some()
    }
}

impl Tracer for Ring {
    fn gap(&mut self) {
        self.end_side();
        self.nodes.push(Node { at: self.eye, label: Label::Eye });
    }

    fn wall(&mut self, span: [Point; 2], wall: [Point; 2]) {
        let [right, left] = [0, 1].map(|end| Node {
            at: span[end],
            label: if span[end] == wall[end] {
                Label::Corner(wall[end])
            } else {
                Label::Reach(wall[0], end == 1)
            },
        });
        if !self.carries_on(right.at, Some(wall)) {
            self.begin(right);
        }
        self.nodes.push(left);
    }

    fn arc(&mut self, from: Point, to: Point, radius: f64) {
        let [right, left] =
            [from, to].map(|way| Node { at: self.eye + way.unit() * radius, label: Label::Side(true) });
        if !self.carries_on(right.at, None) {
            self.begin(right);
        }
        // Counted from the heading, so that a guard who turns never meets a number twice.
        let angle = from.heading();
        let first =
            ((angle - 360.0 * ((angle - self.heading) / 360.0).round()) / ARC_STEP).floor() as i64 + 1;
        for number in first..first + ARC_NODES / 2 {
            let way = DIRECTIONS[number.rem_euclid(ARC_NODES) as usize];
            if way.cross(to) <= 0.0 {
                break;
            }
            self.nodes.push(Node { at: self.eye + way * radius, label: Label::Arc(number) });
        }
        self.nodes.push(left);
    }
}
