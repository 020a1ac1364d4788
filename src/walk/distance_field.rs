//! The exact shortest distance from a set of starts to every point of the floor.
//!
//! Dijkstra gives the distance to each corner. A start then lights all that it sees, and each corner
//! the shadow that it casts; each triangle keeps the windows through which it is lit. Windows that
//! cannot hold a shortest route are dropped by the filter of Xin and Wang (2009).
//!
//! On a sloped mesh, walks are still straight in plan, and are measured along the surface. The filter is
//! then no proof, so the field also knows the way to each point from the corners of its triangle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::graph::{Graph, NodeId};
use super::search::Search;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Buckets, Cone, Point, Ray};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, TriangleId, VertexId, Visitor};

/// About 400 MB. Real levels have a few a triangle, but a round wall of n corners can give n² / 16.
const MOST_WINDOWS: usize = 4_000_000;

/// A cone of straight walks from a root: a start, a corner or the end of a link.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub root: Point,
    /// Of the root.
    pub distance: f64,
    pub cone: Cone,
}

/// A root, from which straight walks lead on.
#[derive(Clone, Copy, Debug)]
enum Root {
    Free(Spot, f64),
    Corner(NodeId, f64),
}

#[derive(Debug)]
pub struct DistanceField {
    windows: Buckets<Window>,
    roots: Vec<Root>,
    search: Search,
    /// A sloped mesh, and the distance to each of its vertices.
    slope: Option<(Arc<Mesh>, Vec<f64>)>,
}

impl DistanceField {
    pub fn new(graph: &Graph, starts: &[Spot]) -> Result<Self, InputError> {
        let mesh = graph.mesh();
        let mut search = Search::default();
        search.begin(graph, starts);
        let mut roots: Vec<Root> = starts.iter().map(|&start| Root::Free(start, 0.0)).collect();
        while let Some((node, distance)) = search.settle(graph) {
            if graph.corner(node).is_some() {
                roots.push(Root::Corner(node, distance));
            } else if search.route_back(node).next().is_some_and(|step| step.by_link) {
                roots.push(Root::Free(graph.spot(node), distance));
            }
        }

        let mut expansion = Expansion::default();
        let mut light = Light::new(mesh);
        roots.retain(|&root| match root {
            _ if light.windows.len() > MOST_WINDOWS => false,
            Root::Free(spot, distance) => {
                expansion.all_round(mesh, spot, light.from(spot, distance));
                true
            }
            Root::Corner(node, distance) => {
                let (spot, (from, onward)) = (graph.spot(node), search.arrival(graph, node));
                let shortest = mesh.vertex_at(spot).is_none_or(|vertex| !light.beats((vertex, distance)));
                if let Some(shadow) =
                    graph.corner(node).and_then(|c| c.shadow(from, onward.flank)).filter(|_| shortest)
                {
                    expansion.within(mesh, spot, &[shadow], light.from(spot, distance));
                }
                shortest
            }
        });
        if light.windows.len() > MOST_WINDOWS {
            refuse!(
                "the flood splits into over {MOST_WINDOWS} parts, which is the limit. Draw round walls with fewer corners"
            );
        }
        // Vertices came nearer as later roots lit them, so the filter now drops more.
        let kept =
            light.windows.iter().filter(|(_, _, rivals)| !rivals.iter().flatten().any(|&r| light.beats(r)));
        let mut kept: Vec<_> = kept.map(|&(triangle, window, _)| (triangle.index() as u32, window)).collect();
        let slope = mesh.is_sloped().then(|| (mesh.clone(), light.fill_holes(&mut kept)));
        Ok(Self { windows: Buckets::new(mesh.triangle_count(), &kept), roots, search, slope })
    }

    /// Empty if the triangle cannot be reached.
    pub fn windows(&self, triangle: TriangleId) -> &[Window] {
        &self.windows[triangle.index()]
    }

    /// `None` if the spot cannot be reached.
    #[inline]
    pub fn distance(&self, spot: Spot) -> Option<f64> {
        self.arrival(spot).map(|arrival| arrival.0)
    }

    /// The distance to a spot, and the point from which the shortest route comes straight to it.
    #[inline]
    pub fn arrival(&self, spot: Spot) -> Option<(f64, Point)> {
        if let Some((mesh, vertices)) = self.slope.as_ref().filter(|_| !cfg!(slim)) {
            return self.arrival_on_slope(mesh, vertices, spot);
        }
        let mut best = (f64::INFINITY, spot.point);
        for window in self.windows(spot.triangle) {
            let distance = window.distance + window.root.distance(spot.point);
            if distance < best.0 && window.cone.contains(window.root, spot.point) {
                best = (distance, window.root);
            }
        }
        best.0.is_finite().then_some(best)
    }

    /// The spots of the shortest route to a window's root, which lies at about this distance.
    pub fn route_to_root(&self, graph: &Graph, root: Point, distance: f64) -> Vec<Spot> {
        let slack = graph.mesh().tolerance() + 1e-12 * distance;
        let is_root = |&node: &NodeId| {
            graph.point(node) == root
                && self.node_distance(node).is_some_and(|own| (own - distance).abs() <= slack)
        };
        let Some(node) = graph.corners().chain(graph.jumps().iter().map(|jump| jump.to)).find(is_root) else {
            return self
                .sources()
                .filter(|source| source.0.point == root)
                .map(|source| source.0)
                .take(1)
                .collect();
        };
        let nodes: Vec<NodeId> = self.search.route_back(node).map(|step| step.node).collect();
        let start = self.search.start_of(nodes[nodes.len() - 1]);
        start.into_iter().chain(nodes.into_iter().rev().map(|node| graph.spot(node))).collect()
    }

    fn arrival_on_slope(&self, mesh: &Mesh, vertices: &[f64], spot: Spot) -> Option<(f64, Point)> {
        let (here, mut best) = (mesh.position(spot), (f64::INFINITY, spot.point));
        for vertex in spot.triangle.edges().map(|edge| mesh.origin(edge)) {
            // The margin leaves ties to the windows, whose roots say which way the wave travels.
            let distance =
                vertices[vertex.index()] + mesh.vertex_position(vertex).distance(here) + mesh.tolerance();
            if distance < best.0 {
                best = (distance, mesh.point(vertex));
            }
        }
        for Window { root, distance, cone } in self.windows(spot.triangle) {
            if distance + root.distance(spot.point) < best.0 && cone.contains(*root, spot.point) {
                let distance = distance + mesh.length_along(spot, *root);
                best = if distance < best.0 { (distance, *root) } else { best };
            }
        }
        best.0.is_finite().then_some(best)
    }

    /// The unit direction of each straight walk that reaches a spot within `limit`.
    pub fn headings(&self, mesh: &Mesh, spot: Spot, limit: f64) -> Vec<Point> {
        let windows = mesh.triangles_at(spot).flat_map(|triangle| self.windows(triangle));
        let reaches = |window: &&Window| {
            window.distance + window.root.distance(spot.point) <= limit
                && window.cone.contains(window.root, spot.point)
        };
        windows
            .filter(reaches)
            .map(|window| spot.point - window.root)
            .filter(|way| way.length() > 1e3 * mesh.tolerance())
            .map(Point::unit)
            .collect()
    }

    /// The starts and ends of links from which the field spreads in every direction, with their distances.
    pub fn sources(&self) -> impl Iterator<Item = (Spot, f64)> {
        self.roots.iter().filter_map(|root| match *root {
            Root::Free(spot, distance) => Some((spot, distance)),
            Root::Corner(..) => None,
        })
    }

    /// The distance to a node of the graph. See [`Search`] for when it is exact.
    pub fn node_distance(&self, node: NodeId) -> Option<f64> {
        self.search.distance(node)
    }

    /// Hands over each straight walk that can extend a shortest route to a node: where it starts,
    /// the distance there, and the node. Only starts that are wanted are looked from.
    pub fn each_leg(
        &self,
        graph: &Graph,
        wanted: impl Fn(Spot, f64) -> bool,
        mut visit: impl FnMut(Spot, f64, NodeId),
    ) {
        let (mut expansion, mut free) = (Expansion::default(), Vec::new());
        for &root in &self.roots {
            let (spot, distance, legs) = match root {
                Root::Free(spot, distance) if !wanted(spot, distance) => continue,
                Root::Corner(node, distance) if !wanted(graph.spot(node), distance) => continue,
                Root::Free(spot, distance) => {
                    graph.legs_from(spot, &mut expansion, &mut free);
                    (spot, distance, &free[..])
                }
                Root::Corner(node, distance) => {
                    (graph.spot(node), distance, graph.legs_onward(self.search.arrival(graph, node).1))
                }
            };
            legs.iter().for_each(|leg| visit(spot, distance, leg.to));
        }
    }
}

/// A window is useless if this vertex turns out to be nearer than this distance.
type Rival = (VertexId, f64);

/// Spreads the windows of one root after another.
struct Light<'a> {
    mesh: &'a Mesh,
    root: Point,
    distance: f64,
    /// For each vertex, the shortest distance found so far.
    nearest: Vec<f64>,
    /// The ends of the edge last crossed.
    rivals: Option<[Rival; 2]>,
    windows: Vec<(TriangleId, Window, Option<[Rival; 2]>)>,
}

impl<'a> Light<'a> {
    fn new(mesh: &'a Mesh) -> Self {
        let nearest = vec![f64::INFINITY; mesh.vertex_count()];
        Self { mesh, root: Point::default(), distance: 0.0, nearest, rivals: None, windows: Vec::new() }
    }

    fn from(&mut self, root: Spot, distance: f64) -> &mut Self {
        (self.root, self.distance, self.rivals) = (root.point, distance, None);
        self
    }

    /// Spreads the vertices' distances along the edges, and returns them. Gives a window to each
    /// triangle that is reached and has none.
    fn fill_holes(self, windows: &mut Vec<(u32, Window)>) -> Vec<f64> {
        let Self { mesh, mut nearest, .. } = self;
        let reached = mesh.vertices().filter(|vertex| nearest[vertex.index()].is_finite());
        let mut queue: BinaryHeap<_> = reached.map(|v| Reverse((nearest[v.index()].to_bits(), v))).collect();
        let mut lit = vec![false; mesh.triangle_count()];
        windows.iter().for_each(|window| lit[window.0 as usize] = true);
        while let Some(Reverse((bits, vertex))) = queue.pop() {
            let distance = f64::from_bits(bits);
            for edge in
                mesh.fan(vertex).filter(|_| bits == nearest[vertex.index()].to_bits()).collect::<Vec<_>>()
            {
                let others = [edge.next(), edge.previous()].map(|edge| mesh.origin(edge));
                for other in others {
                    let onward =
                        distance + mesh.vertex_position(vertex).distance(mesh.vertex_position(other));
                    if onward < nearest[other.index()] {
                        nearest[other.index()] = onward;
                        queue.push(Reverse((onward.to_bits(), other)));
                    }
                }
                if !std::mem::replace(&mut lit[edge.triangle().index()], true) {
                    let [right, left] = others.map(|other| Ray::towards(mesh.point(other)));
                    let window = Window { root: mesh.point(vertex), distance, cone: Cone { right, left } };
                    windows.push((edge.triangle().index() as u32, window));
                }
            }
        }
        nearest
    }

    /// The margin lets no tie, however rounded, drop both of two windows.
    fn beats(&self, (vertex, distance): Rival) -> bool {
        self.nearest[vertex.index()] < distance - (self.mesh.tolerance() + 1e-12 * distance)
    }
}

impl Visitor for Light<'_> {
    fn vertex(&mut self, leaving: EdgeId, _: Option<VertexId>) {
        let vertex = self.mesh.origin(leaving);
        let nearest = &mut self.nearest[vertex.index()];
        let spot = Spot { point: self.mesh.point(vertex), triangle: leaving.triangle() };
        if self.distance + self.root.distance(spot.point) < *nearest {
            *nearest = nearest.min(self.distance + self.mesh.length_along(spot, self.root));
        }
    }

    /// If walking along the edge from one end beats the window at its far side, it beats all of it.
    fn crosses(&mut self, edge: EdgeId, cone: &Cone) -> bool {
        let [right, left] = cone.span(self.root, self.mesh.ends(edge));
        let stretch = self.mesh.stretch(edge);
        let rivals = [(edge, left), (edge.next(), right)].map(|(end, far)| {
            let vertex = self.mesh.origin(end);
            (
                vertex,
                self.distance + self.root.distance(far) - stretch * self.mesh.point(vertex).distance(far),
            )
        });
        self.rivals = Some(rivals);
        !rivals.into_iter().any(|rival| self.beats(rival))
    }

    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        self.windows.push((
            triangle,
            Window { root: self.root, distance: self.distance, cone: *cone },
            self.rivals,
        ));
    }
}
