//! Turns joined triangles into a [`Mesh`].

use super::expansion::Beyond;
use super::locate::Cells;
use super::{EdgeFlags, EdgeId, Mesh, VertexId};
use crate::geometry::{Bounds, Groups, Point};

/// Anticlockwise triangles and how they adjoin. All but `floors` hold one entry a half-edge.
#[derive(Debug, Default)]
pub struct Patch {
    /// Where each half-edge starts, in plan and in height.
    pub corners: Vec<(Point, f64)>,
    pub twins: Vec<Option<EdgeId>>,
    pub flags: Vec<EdgeFlags>,
    pub floors: Vec<u16>,
}

impl Mesh {
    /// The patch must hold a triangle, and its twins must be mutual and share their ends.
    pub fn new(Patch { corners, twins, flags, floors }: Patch) -> Self {
        let mut fans = Groups::new(corners.len());
        let mut parts = Groups::new(floors.len());
        for (index, twin) in twins.iter().enumerate() {
            if let Some(twin) = twin {
                fans.join(index, twin.next().index());
                parts.join(index / 3, twin.triangle().index());
            }
        }
        let (fans, vertex_count) = fans.numbered();
        let (components, component_count) = parts.numbered();
        let mut leaving = Vec::with_capacity(vertex_count);
        for (index, &vertex) in fans.iter().enumerate() {
            if vertex as usize == leaving.len() {
                leaving.push(EdgeId::new(index));
            } else if twins[index].is_none() {
                leaving[vertex as usize] = EdgeId::new(index);
            }
        }
        let (points, heights): (Vec<_>, _) = leaving.iter().map(|edge| corners[edge.index()]).unzip();
        let bounds = Bounds::of(points.iter().copied());
        let mut mesh = Self {
            points,
            heights,
            leaving,
            origins: fans.into_iter().map(|vertex| VertexId::new(vertex as usize)).collect(),
            ends: (0..corners.len())
                .map(|i| [corners[i].0, corners[EdgeId::new(i).next().index()].0])
                .collect(),
            twins,
            flags,
            beyond: Vec::new(),
            floors,
            components,
            component_areas: vec![0.0; component_count],
            bounds,
            tolerance: bounds.tolerance(),
            cells: Cells::default(),
            sloped: corners.as_chunks().0.iter().any(|[a, b, c]| a.1 != b.1 || a.1 != c.1),
            layered: false,
            up: None,
            headroom: f64::INFINITY,
        };
        for triangle in mesh.triangles() {
            let (component, area) = (mesh.component(triangle), mesh.triangle_area(triangle));
            mesh.component_areas[component] += area;
        }
        mesh.beyond = mesh.edges().map(|edge| Beyond::new(&mesh, edge)).collect();
        mesh.cells = Cells::new(&mesh);
        mesh
    }
}
