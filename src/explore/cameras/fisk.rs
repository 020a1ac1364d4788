//! Fisk's proof of the art gallery theorem, as a method (thesis, section 3.1).
//!
//! Cuts join each obstacle to the border, the triangles are three-coloured, and the rarest colour
//! gets the cameras: at most (n + 2h) / 3 for n vertices and h obstacles. That is an upper bound,
//! not the fewest. Unlike the thesis, this triangulates first and takes its cuts from the diagonals,
//! and the end of a cut may take a different colour on each side.

use std::collections::VecDeque;

use crate::geometry::convex;
use crate::mesh::{EdgeId, Mesh, VertexId};

#[derive(Clone, Debug)]
pub struct Fisk {
    /// One half-edge of each cut.
    pub cuts: Vec<EdgeId>,
    /// For each half-edge, the colour of its triangle's corner where it starts. Cameras are colour 0.
    pub colours: Vec<u8>,
    pub cameras: Vec<VertexId>,
}

impl Fisk {
    pub fn new(mesh: &Mesh) -> Self {
        let cuts = cuts(mesh);
        let mut colours = colour(mesh, &cuts);
        // For each vertex, a bit for each colour that it takes.
        let mut worn = vec![0u8; mesh.vertex_count()];
        let mut counts = vec![[0usize; 3]; mesh.component_areas().len()];
        for edge in mesh.edges() {
            let (worn, colour) = (&mut worn[mesh.origin(edge).index()], colours[edge.index()]);
            counts[mesh.component(edge.triangle())][usize::from(colour)] +=
                usize::from(*worn & 1 << colour == 0);
            *worn |= 1 << colour;
        }
        let rarest: Vec<u8> = counts
            .iter()
            .map(|n| (1..3).fold(0, |best, c| if n[c] < n[best] { c } else { best }) as u8)
            .collect();
        for edge in mesh.edges() {
            colours[edge.index()] = (colours[edge.index()] + 3 - rarest[mesh.component(edge.triangle())]) % 3;
        }
        let cameras =
            mesh.vertices().filter(|&v| mesh.fan(v).any(|edge| colours[edge.index()] == 0)).collect();
        Self { cuts, colours, cameras }
    }
}

/// Diagonals that join the rings of walls in a breadth-first tree from the border, shortest first.
fn cuts(mesh: &Mesh) -> Vec<EdgeId> {
    let rings = mesh.rings();
    let mut ring_of = vec![None; mesh.vertex_count()];
    for (number, ring) in rings.iter().enumerate() {
        ring.iter().for_each(|&wall| ring_of[mesh.origin(wall).index()] = Some(number));
    }
    // A border encloses at least its component's area. Any other ring encloses none, or less than none.
    let is_border = |ring: &Vec<EdgeId>| {
        let points: Vec<_> = ring.iter().map(|&wall| mesh.ends(wall)[0]).collect();
        convex::area(&points) > mesh.component_areas()[mesh.component(ring[0].triangle())] / 2.0
    };
    let mut joined: Vec<bool> = rings.iter().map(is_border).collect();
    let mut queue: VecDeque<usize> = (0..rings.len()).filter(|&ring| joined[ring]).collect();
    let length = |edge: &EdgeId| mesh.ends(*edge)[0].distance(mesh.ends(*edge)[1]);
    let mut cuts = Vec::new();
    while let Some(ring) = queue.pop_front() {
        let mut diagonals: Vec<EdgeId> =
            rings[ring].iter().flat_map(|&wall| mesh.fan(mesh.origin(wall))).collect();
        diagonals.sort_by(|a, b| length(a).total_cmp(&length(b)));
        for diagonal in diagonals {
            if let Some(other) = ring_of[mesh.origin(diagonal.next()).index()].filter(|&other| !joined[other])
            {
                joined[other] = true;
                queue.push_back(other);
                cuts.push(diagonal);
            }
        }
    }
    cuts
}

/// Spreads colours from triangle to triangle, never across a cut.
fn colour(mesh: &Mesh, cuts: &[EdgeId]) -> Vec<u8> {
    let mut is_cut = vec![false; 3 * mesh.triangle_count()];
    cuts.iter()
        .flat_map(|&cut| [Some(cut), mesh.twin(cut)])
        .flatten()
        .for_each(|edge| is_cut[edge.index()] = true);
    let mut colours = vec![None; is_cut.len()];
    for triangle in mesh.triangles() {
        // A half-edge, with the colours of its start and its end.
        let mut pending = vec![(triangle.edges()[0], 0, 1)];
        while let Some((edge, start, end)) = pending.pop() {
            if colours[edge.index()].is_some() {
                continue;
            }
            let third = 3 - start - end;
            for (side, from, to) in
                [(edge, start, end), (edge.next(), end, third), (edge.previous(), third, start)]
            {
                colours[side.index()] = Some(from);
                pending
                    .extend(mesh.twin(side).filter(|_| !is_cut[side.index()]).map(|twin| (twin, to, from)));
            }
        }
    }
    colours.into_iter().flatten().collect()
}
