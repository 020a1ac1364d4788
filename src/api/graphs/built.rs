//! Any of the navigation graphs, built and ready to be searched.

use std::sync::Arc;

use super::{AbstractRequest, GraphMethod, GraphSize};
use crate::InputError;
use crate::abstraction::{
    Abstraction, CellRoute, Design, Layout, Nodes, Pathfinder, Raster, STRAIGHT, TriangleRouter, Widths,
};
use crate::api::stopwatch::timed;
use crate::api::{Engine, Network};
use crate::error::refuse;
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::scene::Position;
use crate::walk::{DualGraph, Graph, Landmarks, NodeId, Router, Step};

/// An engine keeps its last graphs, so that a dragged query builds nothing: up to this many, and this much.
const KEPT: usize = 8;
const KEPT_BYTES: usize = 128 << 20;
const MOST_EXPORTED_EDGES: usize = 2_000_000;

#[derive(Debug, Default)]
pub struct Memory {
    /// With the time that it took.
    raster: Option<(Arc<Raster>, f64)>,
    /// On that raster, oldest first.
    graphs: Vec<(Design, Arc<Built>)>,
}

pub async fn raster(
    engine: &Engine,
    cell: Option<f64>,
    meter: &Meter,
) -> Result<(Arc<Raster>, f64), InputError> {
    let layout = Layout::new(engine.surfaces(), cell, engine.own_cell())?;
    if let Some(known) = engine.graphs().raster.as_ref().filter(|known| known.0.layout == layout) {
        return Ok(known.clone());
    }
    *engine.graphs() = Memory::default();
    let (raster, ms) = timed(Raster::new(engine.surfaces(), layout, engine.pace(), meter)).await;
    let raster = (Arc::new(raster?), ms);
    *engine.graphs() = Memory { raster: Some(raster.clone()), graphs: Vec::new() };
    Ok(raster)
}

#[derive(Debug)]
pub enum Shape {
    Cells(Abstraction),
    Triangles(DualGraph),
    Corners(Graph, Landmarks),
}

#[derive(Debug)]
pub struct Built {
    pub method: GraphMethod,
    /// Queries are between its cells, whatever the graph.
    pub raster: Arc<Raster>,
    pub shape: Shape,
    pub size: GraphSize,
}

impl Built {
    pub async fn kept(
        engine: &Engine,
        request: &AbstractRequest,
        meter: &Meter,
    ) -> Result<Arc<Self>, InputError> {
        let (method, design) = (request.method.unwrap_or_default(), request.choices.design);
        meter.stage(0.2);
        let raster = raster(engine, request.choices.cell, meter).await?;
        let same = |(known, built): &&(Design, Arc<Self>)| {
            (*known, built.method) == (design, method) && Arc::ptr_eq(&built.raster, &raster.0)
        };
        if let Some((_, built)) = engine.graphs().graphs.iter().find(same) {
            return Ok(built.clone());
        }
        meter.stage(0.5);
        let built = Arc::new(Self::new(engine, &raster, method, design, meter).await?);
        engine.graphs().graphs.push((design, built.clone()));
        Ok(built)
    }

    pub async fn new(
        engine: &Engine,
        (raster, raster_ms): &(Arc<Raster>, f64),
        method: GraphMethod,
        design: Design,
        meter: &Meter,
    ) -> Result<Self, InputError> {
        engine.graphs().make_room();
        let (grid, surfaces) = (&raster.grid, engine.surfaces());
        let (mesh, links) = (&surfaces.walk, &surfaces.links[..]);
        let build = async {
            Ok::<_, InputError>(match method.reduction() {
                Some(reduction) => Shape::Cells(Abstraction::new(grid, reduction, design, meter).await),
                None if method == GraphMethod::Triangles => {
                    Shape::Triangles(DualGraph::new(mesh, links, engine.pace(), &[]))
                }
                None => {
                    let graph = Graph::new(mesh, links, engine.pace(), &[])?;
                    let landmarks = Landmarks::new(&graph);
                    Shape::Corners(graph, landmarks)
                }
            })
        };
        let (shape, build_ms) = timed(build).await;
        let shape = shape?;
        let on_mesh = |bytes: usize| {
            let (spots, steps) = shape.on_mesh();
            let components = surfaces.regions().1;
            GraphSize {
                nodes: spots.len(),
                edges: steps.len(),
                components,
                bytes: bytes + mesh.bytes(),
                build_ms,
            }
        };
        let size = match &shape {
            Shape::Cells(abstraction) => {
                let ([nodes, edges], components) =
                    (abstraction.size(grid), abstraction.prove_regions(grid, meter).await);
                GraphSize {
                    nodes,
                    edges,
                    components,
                    bytes: grid.bytes() + abstraction.bytes(),
                    build_ms: raster_ms + build_ms,
                }
            }
            Shape::Triangles(graph) => on_mesh(graph.bytes()),
            Shape::Corners(graph, landmarks) => on_mesh(graph.bytes() + landmarks.bytes()),
        };
        Ok(Self { method, raster: raster.clone(), shape, size })
    }

    /// The top level of a hierarchy. It is directed, with each walk both ways, if the level has links or seams.
    pub fn network(&self) -> Result<Network, InputError> {
        if self.size.edges > MOST_EXPORTED_EDGES {
            refuse!(
                "the graph has {} edges, and the limit for a file is {MOST_EXPORTED_EDGES}. Choose a larger cell, or more levels",
                self.size.edges
            );
        }
        let (raster, mut network) =
            (&*self.raster, Network { name: self.method.name().into(), ..Network::default() });
        let mut edges = Vec::new();
        if let Shape::Cells(abstraction) = &self.shape {
            let widths = Widths::new(&raster.grid, abstraction);
            let nodes = match abstraction.tiers().last() {
                Some(tier) => cell_edges(raster, tier, &widths, |from, to| tier.cost(from, to), &mut edges),
                None => cell_edges(
                    raster,
                    &raster.grid,
                    &widths,
                    |from, to| raster.grid.cost(from, to),
                    &mut edges,
                ),
            };
            network.nodes = nodes.into_iter().map(|cell| raster.position(cell)).collect();
            if abstraction.tiers().len() == 1 && !abstraction.frames().is_empty() {
                let sides =
                    abstraction.frames().iter().map(|frame| f64::from(frame.side) * raster.layout.cell);
                network.node_values.push(("frame_side", sides.collect()));
            }
        } else {
            let (spots, steps) = self.shape.on_mesh();
            network.nodes = spots.iter().map(|&spot| raster.mesh().position_of(spot)).collect();
            let edge = |(from, step): (NodeId, Step)| Exported {
                ends: [from, step.node].map(|node| node.index() as u32),
                length: step.distance,
                clearance: f64::NAN,
                one_way: step.by_link,
            };
            edges.extend(steps.into_iter().map(edge));
        }
        network.directed = edges.iter().any(|edge| edge.one_way);
        let back = edges
            .iter()
            .filter(|edge| network.directed && !edge.one_way)
            .map(|&edge| Exported { ends: [edge.ends[1], edge.ends[0]], ..edge });
        edges.extend(back.collect::<Vec<_>>());
        network.edges = edges.iter().map(|edge| (edge.ends, edge.length)).collect();
        if matches!(self.shape, Shape::Cells(_)) && !raster.grid.has_seams() {
            network.edge_values.push(("clearance", edges.iter().map(|edge| edge.clearance).collect()));
        }
        Ok(network)
    }
}

#[derive(Clone, Copy)]
struct Exported {
    ends: [u32; 2],
    length: f64,
    clearance: f64,
    one_way: bool,
}

/// Adds each edge once, and returns each node's cell.
fn cell_edges(
    raster: &Raster,
    nodes: &impl Nodes,
    widths: &Widths,
    cost: impl Fn(u32, u32) -> u64,
    edges: &mut Vec<Exported>,
) -> Vec<u32> {
    let ids: Vec<u32> = (0..nodes.span() as u32).filter(|&node| nodes.has(node)).collect();
    let mut add = |ends: [u32; 2], cost: u64, width: u8, one_way| {
        edges.push(Exported {
            ends: ends.map(|end| ids.partition_point(|&id| id < end) as u32),
            length: cost as f64 / STRAIGHT as f64 * raster.layout.cell,
            clearance: f64::from(width) * raster.layout.cell,
            one_way,
        });
    };
    for &from in &ids {
        nodes.neighbours(from, |to, _| {
            if from < to {
                add([from, to], cost(from, to), widths.of_walk(from, to), false);
            }
        });
    }
    nodes
        .jumps()
        .all()
        .iter()
        .for_each(|jump| add([jump.from, jump.to], jump.cost, widths.of_jump(jump), true));
    ids.iter().map(|&node| nodes.cell(node)).collect()
}

impl Memory {
    fn make_room(&mut self) {
        while self.graphs.len() >= KEPT
            || self.graphs.iter().map(|kept| kept.1.size.bytes).sum::<usize>() > KEPT_BYTES
        {
            self.graphs.remove(0);
        }
    }
}

impl Shape {
    /// The nodes of a graph that is not made of cells, each of its walks once, and its links.
    pub fn on_mesh(&self) -> (&[Spot], Vec<(NodeId, Step)>) {
        let (spots, mut steps): (_, Vec<_>) = match self {
            Self::Cells(_) => Default::default(),
            Self::Triangles(graph) => (graph.spots(), graph.steps().collect()),
            Self::Corners(graph, _) => (graph.spots(), graph.steps().collect()),
        };
        for (from, step) in steps.iter_mut().filter(|(from, step)| !step.by_link && step.node < *from) {
            std::mem::swap(from, &mut step.node);
        }
        steps.sort_by_key(|(from, step)| (*from, step.node, step.by_link));
        steps.dedup_by_key(|(from, step)| (*from, step.node, step.by_link));
        (spots, steps)
    }
}

/// A query's two cells. One is absent if it is blocked.
pub type Pair = [Option<u32>; 2];

/// Scratch space for the queries on one graph.
#[derive(Default)]
pub struct Searcher {
    pub cells: Pathfinder,
    pub triangles: TriangleRouter,
    pub corners: Router,
    /// Of the last query on a mesh.
    ends: Option<[Spot; 2]>,
}

impl Searcher {
    /// The route's length, if there is one, and the number of nodes expanded.
    pub fn find(&mut self, built: &Built, pair: Pair, agent: u8) -> (Option<f64>, usize) {
        let ([Some(from), Some(to)], raster) = (pair, &*built.raster) else { return (None, 0) };
        if let Shape::Cells(abstraction) = &built.shape {
            let route = self.cells.find(&raster.grid, abstraction, [from, to], agent);
            return (route.map(|route| route.length * raster.layout.cell), self.cells.expanded());
        }
        self.ends = raster.spot(from).zip(raster.spot(to)).map(Into::into);
        match (&built.shape, self.ends) {
            (Shape::Triangles(graph), Some(ends)) => {
                (self.triangles.find(raster.mesh(), graph, ends), self.triangles.expanded.len())
            }
            (Shape::Corners(graph, landmarks), Some([from, to])) => (
                self.corners.find(graph, landmarks, from, to).map(|route| route.length),
                self.corners.expanded().len(),
            ),
            _ => (None, 0),
        }
    }

    /// For a meter.
    pub fn work(expanded: usize) -> u64 {
        2000 + 60 * expanded as u64
    }

    /// The route last found.
    pub fn line(&self, built: &Built) -> Vec<Position> {
        let raster = &*built.raster;
        match (&built.shape, self.ends) {
            (Shape::Corners(graph, _), Some([from, to])) => self.corners.line(graph, from, to),
            (Shape::Triangles(_), _) => raster.mesh().line_through(&self.triangles.route),
            _ => {
                let CellRoute { cells, jumps, .. } = self.cells.route();
                let step = |to: usize| [0, 1].map(|axis| cells[to][axis] - cells[to - 1][axis]);
                let is_bend = |&i: &usize| {
                    let is_end =
                        i == 0 || i + 1 == cells.len() || jumps.contains(&i) || jumps.contains(&(i + 1));
                    is_end || step(i) != step(i + 1) || raster.mesh().is_sloped()
                };
                (0..cells.len())
                    .filter(is_bend)
                    .map(|i| raster.position(raster.grid.number(cells[i])))
                    .collect()
            }
        }
    }
}
