//! Decides which of the regions that walls divide a floor into are really floor.

use spade::{Point2, PositionInTriangulation, Triangulation};

use super::triangulation::{Cdt, CdtSide, ends};
use crate::geometry::{Bounds, Groups, Point, convex};
use crate::scene::Repair;

/// What lies outside a drawing's walls is dropped if they enclose at least this share of the floor.
const ENCLOSED: f64 = 0.25;
/// In a drawing, a sealed region under this share of the largest is the inside of a wall or a pillar.
const POCKET: f64 = 0.02;

/// What thin walls stand on an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Divide {
    Nothing,
    /// A door or a window, which ends the outside but lets a region go on.
    Opening,
    Wall,
}

/// Clears `floor`, which has an entry for each face, wherever the level's frame and kept places say so.
pub fn trim(
    cdt: &Cdt,
    divide: impl Fn(CdtSide) -> Divide,
    frame: Option<Bounds>,
    keep: &[Point],
    links: &[[Point; 2]],
    floor: &mut [bool],
) -> Vec<Repair> {
    let mut repairs = Vec::new();
    let mut seeds = Vec::new();
    for &point in keep {
        match face_at(cdt, point, floor) {
            Some(face) => seeds.push(face),
            None => repairs
                .push(Repair::new("the point picked as floor is not on any, and was passed over", point)),
        }
    }

    if let Some(frame) = frame {
        let regions = Regions::new(cdt, |side| divide(side) == Divide::Nothing, &[], floor);
        let mut outside = vec![false; regions.areas.len()];
        for side in cdt
            .directed_edges()
            .filter(|&side| on_frame(frame, ends(side)) && divide(side) == Divide::Nothing)
        {
            outside[regions.of[side.face().index()] as usize] = true;
        }
        seeds.iter().for_each(|&seed| outside[regions.of[seed] as usize] = false);
        let enclosed: f64 =
            regions.areas.iter().zip(&outside).filter(|(_, out)| !**out).map(|(area, _)| area).sum();
        if enclosed >= ENCLOSED * regions.areas.iter().sum::<f64>() {
            repairs.extend(regions.drop(floor, |region| outside[region], "outside the walls"));
        }
    }
    let regions = Regions::new(cdt, |side| divide(side) < Divide::Wall, links, floor);
    if !seeds.is_empty() {
        let kept: Vec<usize> = seeds.iter().map(|&seed| regions.of[seed] as usize).collect();
        repairs.extend(regions.drop(
            floor,
            |region| !kept.contains(&region),
            "with no way to the picked floor",
        ));
    } else if frame.is_some() {
        let least = POCKET * regions.areas.iter().fold(0f64, |most, &area| most.max(area));
        repairs.extend(regions.drop(
            floor,
            |region| regions.areas[region] < least,
            "too small for a room, and with no way in,",
        ));
    }
    repairs
}

/// A face of floor that holds the point.
fn face_at(cdt: &Cdt, point: Point, floor: &[bool]) -> Option<usize> {
    let point = Some(spade::mitigate_underflow(Point2::new(point.x, point.y)))
        .filter(|p| spade::validate_vertex(p).is_ok())?;
    let faces = match cdt.locate(point) {
        PositionInTriangulation::OnFace(face) => vec![face.index()],
        PositionInTriangulation::OnEdge(edge) => {
            [edge, edge.rev()].map(|e| cdt.directed_edge(e).face().index()).to_vec()
        }
        PositionInTriangulation::OnVertex(vertex) => {
            cdt.vertex(vertex).out_edges().map(|e| e.face().index()).collect()
        }
        _ => Vec::new(),
    };
    faces.into_iter().find(|&face| floor[face])
}

fn on_frame(Bounds { min, max }: Bounds, [a, b]: [Point; 2]) -> bool {
    let slack = Bounds { min, max }.tolerance();
    let along = |a: f64, b: f64, edges: [f64; 2]| {
        edges.iter().any(|edge| (a - edge).abs().max((b - edge).abs()) <= slack)
    };
    along(a.x, b.x, [min.x, max.x]) || along(a.y, b.y, [min.y, max.y])
}

/// The faces in groups that open edges and links join. A face that is not floor is a group of no area.
struct Regions {
    of: Vec<u32>,
    areas: Vec<f64>,
    /// The area and the middle of each group's largest face.
    middles: Vec<(f64, Point)>,
}

impl Regions {
    fn new(cdt: &Cdt, open: impl Fn(CdtSide) -> bool, links: &[[Point; 2]], floor: &[bool]) -> Self {
        let mut groups = Groups::new(floor.len());
        for side in cdt.undirected_edges().map(|edge| edge.as_directed()) {
            let [left, right] = [side, side.rev()].map(|side| side.face().index());
            if floor[left] && floor[right] && open(side) {
                groups.join(left, right);
            }
        }
        for link in links {
            if let [Some(from), Some(to)] = link.map(|end| face_at(cdt, end, floor)) {
                groups.join(from, to);
            }
        }
        let (of, count) = groups.numbered();
        let (mut areas, mut middles) = (vec![0.0; count], vec![(0.0, Point::default()); count]);
        for face in cdt.inner_faces().filter(|face| floor[face.index()]) {
            let (region, corners) =
                (of[face.index()] as usize, face.adjacent_edges().map(|side| ends(side)[0]));
            let area = convex::area(&corners);
            areas[region] += area;
            if area > middles[region].0 {
                middles[region] = (area, convex::middle(&corners));
            }
        }
        Self { of, areas, middles }
    }

    fn drop(&self, floor: &mut [bool], unwanted: impl Fn(usize) -> bool, why: &str) -> Option<Repair> {
        floor.iter_mut().zip(&self.of).for_each(|(floor, &region)| *floor &= !unwanted(region as usize));
        let dropped: Vec<usize> =
            (0..self.areas.len()).filter(|&region| self.areas[region] > 0.0 && unwanted(region)).collect();
        let largest = dropped.iter().max_by_key(|&&region| self.areas[region].to_bits())?;
        let message = format!(
            "{} region(s) {why} are not counted as floor. Pick one as floor on import to keep it",
            dropped.len()
        );
        Some(Repair::new(message, self.middles[*largest].1))
    }
}
