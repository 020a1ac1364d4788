//! Constrained Delaunay triangulation of a network of segments, by `spade`.

use spade::handles::{DirectedEdgeHandle, FixedFaceHandle, InnerTag};
use spade::{CdtEdge, ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::{EdgeFlags, EdgeId, Patch};
use crate::geometry::Point;
use crate::geometry::noding::Network;

pub type Cdt = ConstrainedDelaunayTriangulation<Point2<f64>>;
pub type CdtSide<'a> = DirectedEdgeHandle<'a, Point2<f64>, (), CdtEdge<()>, ()>;

/// Vertex `i` of the result is the network's point `i`. `None` if segments cross or overlap, or one
/// runs through a point.
pub fn triangulate(network: &Network) -> Option<Cdt> {
    let points = network.points.iter().map(|p| spade::mitigate_underflow(Point2::new(p.x, p.y))).collect();
    let edges: Vec<_> = network.bundles().map(|bundle| bundle[0].ends().map(|end| end as usize)).collect();
    let count = edges.len();
    let cdt = Cdt::try_bulk_load_cdt(points, edges, |_| {}).ok()?;
    let whole = cdt.num_vertices() == network.points.len()
        && cdt.num_constraints() == count
        && constraints(&cdt).all(|side| {
            let [from, to] = ids(side);
            !network.between(from, to).is_empty()
        });
    whole.then_some(cdt)
}

/// Each constrained edge, once.
pub fn constraints(cdt: &Cdt) -> impl Iterator<Item = CdtSide<'_>> {
    cdt.undirected_edges().filter(|edge| edge.is_constraint_edge()).map(|edge| edge.as_directed())
}

pub fn ids(side: CdtSide) -> [u32; 2] {
    side.vertices().map(|vertex| vertex.index() as u32)
}

pub fn ends(side: CdtSide) -> [Point; 2] {
    side.positions().map(|p| Point::new(p.x, p.y))
}

/// Whether two points nearly meet, or a point nearly lies on a segment. Where that happens, the
/// two are neighbours in the triangulation, so no search is needed.
pub fn has_gap(cdt: &Cdt, gap: f64) -> bool {
    cdt.directed_edges().any(|side| {
        let [a, b] = ends(side);
        let apex =
            side.opposite_position().filter(|_| side.is_constraint_edge()).map(|p| Point::new(p.x, p.y));
        a.distance(b) <= 2.0 * gap || apex.is_some_and(|p| p.nearest_on(a, b).distance(p) <= gap)
    })
}

/// Adds to the patch all that the walls enclose. `wall` gives the flags of each constrained edge
/// that has floor on its left.
pub fn carve(
    cdt: &Cdt,
    wall: impl Fn(CdtSide) -> Option<EdgeFlags>,
    floor: u16,
    height: f64,
    patch: &mut Patch,
) {
    let walls = constraints(cdt).flat_map(|side| [side, side.rev()]).filter(|&side| wall(side).is_some());
    let mut pending: Vec<FixedFaceHandle<InnerTag>> =
        walls.filter_map(|s| s.face().fix().as_inner()).collect();
    let mut placed: Vec<Option<EdgeId>> = vec![None; cdt.num_directed_edges()];
    // Depth first, so that neighbouring triangles are mostly neighbours in memory.
    while let Some(face) = pending.pop() {
        let sides = cdt.face(face).adjacent_edges();
        if placed[sides[0].index()].is_some() {
            continue;
        }
        patch.floors.push(floor);
        for side in sides {
            let edge = EdgeId::new(patch.corners.len());
            placed[side.index()] = Some(edge);
            let open = !side.is_constraint_edge();
            let twin = placed[side.rev().index()].filter(|_| open);
            match twin {
                Some(twin) => patch.twins[twin.index()] = Some(edge),
                None if open => pending.extend(side.rev().face().fix().as_inner()),
                None => {}
            }
            patch.corners.push((ends(side)[0], height));
            patch.twins.push(twin);
            patch.flags.push(if open { EdgeFlags::OPEN } else { wall(side).unwrap_or(EdgeFlags::SOLID) });
        }
    }
}
