//! The corner graph: reflex corners joined by bitangents, plus stops, plus directed links.
//!
//! This is the reduced visibility graph, or shortest-path roadmap. Each corner's legs are sorted by
//! angle, so those by which a route can go on tautly are one run, which is stored with each leg.

use std::ops::Range;
use std::sync::Arc;

use super::Step;
use super::corner::{Corner, Flank};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Buckets, Cone, Point};
use crate::mesh::{EdgeId, Expansion, Mesh, MeshLink, Spot, TriangleId, VertexId, Visitor};

/// About 500 MB of legs. The largest real level tried has under 1% of this.
const MOST_LEGS: usize = 20_000_000;

/// A corner or a stop. The corners come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A straight walk to a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    /// In plan, which on a slope is a lower bound.
    pub length: f64,
    pub to: NodeId,
    pub onward: Onward,
}

/// How a route reached a corner, and by which of the graph's legs it may go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Onward {
    start: u32,
    end: u32,
    pub flank: Flank,
}

impl Onward {
    pub const NONE: Self = Self { start: 0, end: 0, flank: Flank::Both };

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    #[inline]
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A link, with its time as a distance at walking pace.
#[derive(Clone, Copy, Debug)]
pub struct Jump {
    pub from: NodeId,
    pub to: NodeId,
    pub cost: f64,
}

#[derive(Debug)]
pub struct Graph {
    mesh: Arc<Mesh>,
    corners: Vec<Corner>,
    corner_at: Vec<Option<NodeId>>,
    spots: Vec<Spot>,
    stops_in: Buckets<NodeId>,
    /// Bucket `2c` is the second flank of corner `c`, and `2c + 1` its first, so that the legs
    /// along its two walls lie side by side.
    legs: Buckets<Leg>,
    /// Link `i` runs between the stops `2i` and `2i + 1`.
    jumps: Vec<Jump>,
}

impl Graph {
    /// `pace` is the walking speed in the mesh's units a second. `stops` are further places that
    /// searches should reach; a route never needs to bend at one.
    pub fn new(mesh: &Arc<Mesh>, links: &[MeshLink], pace: f64, stops: &[Spot]) -> Result<Self, InputError> {
        let mut corner_at = vec![None; mesh.vertex_count()];
        let (mut corners, mut spots) = (Vec::new(), Vec::new());
        for vertex in mesh.vertices() {
            if let Some(corner) = Corner::at(mesh, vertex) {
                corner_at[vertex.index()] = Some(NodeId(corners.len() as u32));
                corners.push(corner);
                spots.push(mesh.vertex_spot(vertex));
            }
        }
        let mut add = |spot| {
            spots.push(spot);
            NodeId(spots.len() as u32 - 1)
        };
        let jumps = links
            .iter()
            .map(|link| Jump { from: add(link.from), to: add(link.to), cost: link.cost(pace) })
            .collect();
        spots.extend(stops);
        let holders = (corners.len()..spots.len()).flat_map(|stop| {
            mesh.triangles_at(spots[stop]).map(move |t| (t.index() as u32, NodeId(stop as u32)))
        });
        let stops_in = Buckets::new(mesh.triangle_count(), &holders.collect::<Vec<_>>());
        let legs = Buckets::empty();
        let mut graph = Self { mesh: mesh.clone(), corners, corner_at, spots, stops_in, legs, jumps };
        graph.join()?;
        Ok(graph)
    }

    fn join(&mut self) -> Result<(), InputError> {
        let mut expansion = Expansion::default();
        let (mut legs, mut found) = (Buckets::empty(), Vec::new());
        for (corner, &spot) in self.corners.iter().zip(&self.spots) {
            let [first, second] = corner.flanks();
            for (flank, sector) in [(Flank::Second, second), (Flank::First, first)] {
                found.clear();
                let mut lookout = Lookout { graph: self, eye: spot.point, found: &mut found };
                expansion.within(&self.mesh, spot, &[sector], &mut lookout);
                found.retain(|leg| leg.length > 0.0);
                found.sort_by(|a, b| {
                    corner.order(flank, self.point(a.to), self.point(b.to)).then(a.to.cmp(&b.to))
                });
                found.dedup_by_key(|leg| leg.to);
                legs.push(&found);
            }
            if legs.items().len() > MOST_LEGS {
                refuse!(
                    "its corners see each other along more than {MOST_LEGS} lines, which is the limit. Simplify it"
                );
            }
        }
        self.legs = legs;
        for corner in 0..self.corners.len() {
            for leg in self.legs.range(2 * corner).start..self.legs.range(2 * corner + 1).end {
                self.legs.items_mut()[leg] =
                    self.with_onward(self.corners[corner].point, self.legs.items()[leg]);
            }
        }
        Ok(())
    }

    /// Fills in the legs by which a route from a point may go on after a leg.
    #[inline]
    pub(super) fn with_onward(&self, from: Point, leg: Leg) -> Leg {
        let Some(corner) = self.corners.get(leg.to.index()) else { return leg };
        let flank = leg.onward.flank;
        let taut = |next: &Leg| corner.is_taut(from, flank, self.point(next.to));
        let [second, first] = [0, 1].map(|i| self.legs.range(2 * leg.to.index() + i));
        let legs = self.legs.items();
        let start = if flank == Flank::Second {
            second.end
        } else {
            second.start + legs[second].partition_point(|next| !taut(next))
        };
        let end =
            if flank == Flank::First { first.start } else { first.start + legs[first].partition_point(taut) };
        Leg { onward: Onward { start: start as u32, end: end as u32, flank }, ..leg }
    }

    /// The legs from a spot to each stop that it sees and each corner that it could bend round.
    /// Their onward legs are not filled in.
    pub(super) fn legs_from(&self, spot: Spot, expansion: &mut Expansion, found: &mut Vec<Leg>) {
        found.clear();
        expansion.all_round(&self.mesh, spot, &mut Lookout { graph: self, eye: spot.point, found });
    }

    #[inline]
    pub(super) fn legs_onward(&self, onward: Onward) -> &[Leg] {
        &self.legs.items()[onward.range()]
    }

    /// Every leg that leaves a corner, taut or not.
    pub(super) fn legs_of(&self, corner: NodeId) -> &[Leg] {
        &self.legs.items()
            [self.legs.range(2 * corner.index()).start..self.legs.range(2 * corner.index() + 1).end]
    }

    /// The link that starts or ends at a node.
    #[inline]
    pub(super) fn jump_at(&self, node: NodeId) -> Option<&Jump> {
        self.jumps.get(node.index().checked_sub(self.corners.len())? / 2)
    }

    #[inline]
    pub(super) fn corner(&self, node: NodeId) -> Option<&Corner> {
        self.corners.get(node.index())
    }

    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    pub fn node_count(&self) -> usize {
        self.spots.len()
    }

    pub fn leg_count(&self) -> usize {
        self.legs.items().len()
    }

    pub fn corners(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.corners.len() as u32).map(NodeId)
    }

    /// The stops that were asked for, in the order given.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        ((self.corners.len() + 2 * self.jumps.len()) as u32..self.spots.len() as u32).map(NodeId)
    }

    /// The corner that a spot stands on.
    pub fn corner_under(&self, spot: Spot) -> Option<NodeId> {
        self.corner_at[self.mesh.vertex_at(spot)?.index()]
    }

    #[inline]
    pub fn spot(&self, node: NodeId) -> Spot {
        self.spots[node.index()]
    }

    #[inline]
    pub fn point(&self, node: NodeId) -> Point {
        self.spots[node.index()].point
    }

    /// The bitangents between corners, each once.
    pub fn bitangents(&self) -> impl Iterator<Item = [Point; 2]> {
        self.corners().flat_map(move |from| {
            let later =
                self.legs_of(from).iter().filter(move |leg| leg.to > from && self.corner(leg.to).is_some());
            later.map(move |leg| [self.point(from), self.point(leg.to)])
        })
    }

    /// Each straight walk and each link, as it is searched: from one node to another, with its length in plan.
    pub fn steps(&self) -> impl Iterator<Item = (NodeId, Step)> {
        let walks = self.corners().flat_map(move |from| {
            let step = |leg: &Leg| Step { node: leg.to, distance: leg.length, by_link: false };
            self.legs_of(from).iter().map(move |leg| (from, step(leg)))
        });
        let mut expansion = Expansion::default();
        let exits = self.jumps.iter().flat_map(move |jump| {
            let mut legs = Vec::new();
            self.legs_from(self.spot(jump.to), &mut expansion, &mut legs);
            let onward = legs.into_iter().filter(|leg| leg.to != jump.to);
            let onward =
                onward.map(|leg| (jump.to, Step { node: leg.to, distance: leg.length, by_link: false }));
            onward.chain([(jump.from, Step { node: jump.to, distance: jump.cost, by_link: true })])
        });
        walks.chain(exits)
    }

    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// The memory of its arrays, without the mesh.
    pub fn bytes(&self) -> usize {
        let nodes =
            size_of_val(&self.corners[..]) + size_of_val(&self.corner_at[..]) + size_of_val(&self.spots[..]);
        nodes + self.stops_in.bytes() + self.legs.bytes() + size_of_val(&self.jumps[..])
    }

    /// The straight walks from each stop to the corners that it could bend round, and to later stops.
    /// Those of a stop on a corner that are also bitangents are left out.
    pub fn spurs(&self) -> Vec<[Point; 2]> {
        let (mut expansion, mut legs, mut spurs) = (Expansion::default(), Vec::new(), Vec::new());
        let mut joined = vec![None; self.node_count()];
        let node = |stop: NodeId| self.corner_under(self.spot(stop)).unwrap_or(stop);
        for stop in self.stops() {
            self.legs_from(self.spot(stop), &mut expansion, &mut legs);
            for leg in self.corner_under(self.spot(stop)).map_or(&[][..], |corner| self.legs_of(corner)) {
                joined[leg.to.index()] = Some(stop).filter(|_| self.corner(leg.to).is_some());
            }
            for leg in
                legs.iter().filter(|leg| leg.length > 0.0 && (leg.to > stop || self.corner(leg.to).is_some()))
            {
                if joined[node(leg.to).index()].replace(stop) != Some(stop) {
                    spurs.push([self.point(stop), self.point(leg.to)]);
                }
            }
        }
        spurs
    }
}

/// Collects the legs from an eye.
struct Lookout<'a> {
    graph: &'a Graph,
    eye: Point,
    found: &'a mut Vec<Leg>,
}

impl Visitor for Lookout<'_> {
    #[inline]
    fn vertex(&mut self, leaving: EdgeId, behind: Option<VertexId>) {
        let graph = self.graph;
        let Some(to) = graph.corner_at[graph.mesh.origin(leaving).index()] else { return };
        // The route through the nearer corner is as short, and a staircase has very many such lines.
        if behind.is_some_and(|vertex| graph.corner_at[vertex.index()].is_some()) {
            return;
        }
        let corner = &graph.corners[to.index()];
        if let Some(flank) = corner.flank_of(&graph.mesh, self.eye, leaving) {
            let length = self.eye.distance(corner.point);
            self.found.push(Leg { length, to, onward: Onward { flank, ..Onward::NONE } });
        }
    }

    #[inline]
    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        if self.graph.stops_in.items().is_empty() {
            return;
        }
        for &to in &self.graph.stops_in[triangle.index()] {
            let point = self.graph.point(to);
            if cone.contains(self.eye, point) {
                self.found.push(Leg { length: self.eye.distance(point), to, onward: Onward::NONE });
            }
        }
    }
}
