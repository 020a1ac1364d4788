//! What a growing set of views has left unseen.
//!
//! Each triangle keeps its still-unseen convex pieces, and a view's cones clip them. No union of
//! polygons is ever taken, so the cost of a view depends only on what it sees.

use std::sync::{Arc, LazyLock};

use super::{Zone, aim};
use crate::geometry::convex::{self, HalfPlane, Overlap};
use crate::geometry::{Bounds, Cone, Point};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, TriangleId, Visitor};
use crate::scene::Lens;

/// A range circle is clipped as a polygon of this many sides and the same area. It strays from the
/// circle by under 3e-4 of the range.
const CIRCLE_SIDES: usize = 128;

/// The outward normals of that polygon, and how far its sides lie from the middle at range 1.
static CIRCLE: LazyLock<(Vec<Point>, f64)> = LazyLock::new(|| {
    let half_side = std::f64::consts::PI / CIRCLE_SIDES as f64;
    // A square first, then an octagon and so on, which keeps every offcut close to the circle.
    let sides = (0..CIRCLE_SIDES).map(|side| side.reverse_bits() >> (usize::BITS - CIRCLE_SIDES.ilog2()));
    let normals = sides.map(|side| Point::from_angle(2.0 * half_side * side as f64));
    (normals.collect(), (half_side / libm::tan(half_side)).sqrt())
});

/// A convex polygon, relative to the middle of the mesh so that far-off levels lose no precision.
type Piece = Vec<Point>;

#[derive(Clone, Debug)]
pub struct Coverage {
    mesh: Arc<Mesh>,
    unseen: Vec<Vec<Piece>>,
    /// For each component, how many of its triangles still hold a piece.
    unfinished: Vec<usize>,
    /// What shares are of.
    wanted_area: f64,
    seen_area: f64,
    /// Wanted floor that is unseen but holds no piece, because it is out of sight.
    written_off: Option<f64>,
    /// Kept from the first checkpoint on.
    journal: Option<Vec<Change>>,
    work: u64,
    expansion: Expansion,
}

#[derive(Clone, Debug)]
enum Change {
    Removed(TriangleId, usize, Piece),
    Appended(TriangleId, usize),
}

/// A state to which a coverage can be rewound.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    changes: usize,
    seen_area: f64,
}

impl Coverage {
    /// Nothing is seen yet.
    pub fn new(mesh: &Arc<Mesh>) -> Self {
        let origin = mesh.bounds().centre();
        let whole = |triangle| vec![mesh.corners(triangle).map(|corner| corner - origin).to_vec()];
        Self::of_pieces(mesh, mesh.triangles().map(whole).collect(), mesh.area())
    }

    /// Only the floor under another mesh is wanted, and shares are of that.
    pub fn within(mesh: &Arc<Mesh>, areas: &Mesh) -> Self {
        let (origin, zone) = (mesh.bounds().centre(), Zone::whole(areas).onto(areas, mesh).0);
        let mut unseen = vec![Vec::new(); mesh.triangle_count()];
        for (triangle, piece) in zone.pieces() {
            unseen[triangle.index()].push(piece.iter().map(|&corner| corner - origin).collect());
        }
        Self::of_pieces(mesh, unseen, zone.area())
    }

    fn of_pieces(mesh: &Arc<Mesh>, unseen: Vec<Vec<Piece>>, wanted_area: f64) -> Self {
        let mut unfinished = vec![0; mesh.component_areas().len()];
        for triangle in mesh.triangles() {
            unfinished[mesh.component(triangle)] += usize::from(!unseen[triangle.index()].is_empty());
        }
        Self {
            mesh: mesh.clone(),
            unseen,
            unfinished,
            wanted_area,
            seen_area: 0.0,
            written_off: None,
            journal: None,
            work: 0,
            expansion: Expansion::default(),
        }
    }

    /// The same, with the floor that none of these eyes sees written off. Shares stay as they were, but
    /// the coverage is complete without that floor.
    pub fn in_sight_of(&self, eyes: &[Spot], lens: &Lens) -> Self {
        let (mut rest, mut seen) = (self.clone(), vec![Vec::new(); self.unseen.len()]);
        for &eye in eyes {
            rest.sweep(eye, lens, true, &mut |triangle, piece, _| {
                seen[triangle.index()].push(piece.to_vec())
            });
        }
        for (triangle, pieces) in seen.iter_mut().enumerate().filter(|entry| rest.unseen[entry.0].is_empty())
        {
            pieces.clone_from(&self.unseen[triangle]);
        }
        let lost = (!rest.is_complete()).then_some(self.wanted_area - rest.seen_area);
        let fresh = Self::of_pieces(&self.mesh, seen, self.wanted_area);
        Self { seen_area: self.seen_area, written_off: lost.or(self.written_off), ..fresh }
    }

    /// The share of the wanted floor that is seen. It is 1 only if no sliver at all is left.
    pub fn share(&self) -> f64 {
        if self.written_off.is_none() && self.is_complete() {
            return 1.0;
        }
        (self.seen_area / self.wanted_area).min(1.0 - f64::EPSILON)
    }

    /// Whether no piece is left.
    pub fn is_complete(&self) -> bool {
        self.unfinished.iter().all(|&count| count == 0)
    }

    /// Whether the share is seen, or else all that is in sight.
    pub fn reaches(&self, share: f64) -> bool {
        self.share() >= share || self.is_complete()
    }

    pub fn wanted_area(&self) -> f64 {
        self.wanted_area
    }

    /// The share of the wanted floor that is seen once no piece is left.
    pub fn attainable(&self) -> f64 {
        1.0 - self.written_off.unwrap_or_default() / self.wanted_area
    }

    /// The unseen convex pieces, triangle by triangle.
    pub fn pieces(&self) -> Vec<(TriangleId, Vec<Point>)> {
        let triangles = self.mesh.triangles().zip(&self.unseen);
        triangles
            .flat_map(|(triangle, pieces)| pieces.iter().map(move |piece| (triangle, self.placed(piece))))
            .collect()
    }

    pub fn any_piece(&self) -> Option<Vec<Point>> {
        self.unseen.iter().find_map(|pieces| pieces.first()).map(|piece| self.placed(piece))
    }

    fn placed(&self, piece: &Piece) -> Vec<Point> {
        let origin = self.mesh.bounds().centre();
        piece.iter().map(|&corner| corner + origin).collect()
    }

    /// From the first one on, every piece taken away is kept in memory until it is rewound.
    pub fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint { changes: self.journal.get_or_insert_default().len(), seen_area: self.seen_area }
    }

    /// Takes back every view added since the checkpoint. Later checkpoints are then void.
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        let Self { mesh, unseen, unfinished, journal, .. } = self;
        for change in journal.get_or_insert_default().drain(checkpoint.changes..).rev() {
            let (Change::Removed(triangle, ..) | Change::Appended(triangle, _)) = change;
            let (pieces, count) = (&mut unseen[triangle.index()], &mut unfinished[mesh.component(triangle)]);
            *count -= usize::from(!pieces.is_empty());
            match change {
                Change::Removed(_, index, piece) => pieces.insert(index, piece),
                Change::Appended(_, added) => pieces.truncate(pieces.len() - added),
            }
            *count += usize::from(!pieces.is_empty());
        }
        self.seen_area = checkpoint.seen_area;
    }

    /// The work done since the last call. A unit is about a nanosecond, but is counted and not timed.
    pub fn take_work(&mut self) -> u64 {
        std::mem::take(&mut self.work)
    }

    pub fn sees_all_of(&self, component: usize) -> bool {
        self.unfinished[component] == 0
    }

    /// The area that a view would add.
    pub fn gain(&mut self, eye: Spot, lens: &Lens) -> f64 {
        self.sweep(eye, lens, false, &mut |_, _, _| {})
    }

    /// The middle of the largest piece that a view would add, if it would add any.
    pub fn largest_gain(&mut self, eye: Spot, lens: &Lens) -> Option<Point> {
        let mut largest: Option<(f64, Point)> = None;
        self.sweep(eye, lens, false, &mut |_, piece, area| {
            if largest.is_none_or(|largest| area > largest.0) {
                largest = Some((area, convex::middle(piece)));
            }
        });
        largest.map(|largest| largest.1 + self.mesh.bounds().centre())
    }

    /// Adds a view, and returns the area that it added.
    pub fn add(&mut self, eye: Spot, lens: &Lens) -> f64 {
        self.sweep(eye, lens, true, &mut |_, _, _| {})
    }

    /// Adds a view, and returns whether it took anything away, if only a sliver without area.
    pub fn cuts(&mut self, eye: Spot, lens: &Lens) -> bool {
        let mut any = false;
        self.sweep(eye, lens, true, &mut |_, _, _| any = true);
        any
    }

    /// Adds a view, and hands over the triangles of floor that it is the first to see.
    pub fn reveal(&mut self, eye: Spot, lens: &Lens, mut revealed: impl FnMut([Point; 3])) {
        let origin = self.mesh.bounds().centre();
        let mut each =
            |_, piece: &[Point], _| convex::fan(piece).for_each(|part| revealed(part.map(|p| p + origin)));
        self.sweep(eye, lens, true, &mut each);
    }

    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// Relative to the middle of the mesh's bounds.
    pub(super) fn unseen_in(&self, triangle: TriangleId) -> &[Piece] {
        &self.unseen[triangle.index()]
    }

    /// Shows the watcher each unseen piece in view, and if it `takes`, takes them away.
    pub(super) fn sweep(&mut self, eye: Spot, lens: &Lens, takes: bool, watcher: Watcher) -> f64 {
        let Self { mesh, unseen, unfinished, journal, expansion, .. } = self;
        if unfinished[mesh.component(eye.triangle)] == 0 {
            return 0.0;
        }
        let (range, cutter) = (lens.range, Cutter::default());
        let mut sweep = Sweep {
            mesh,
            unseen,
            unfinished,
            journal,
            eye: eye.point,
            range,
            takes,
            watcher,
            area: 0.0,
            work: 100,
            cutter,
        };
        aim::expand(expansion, mesh, eye, lens, &mut sweep);
        if takes {
            self.seen_area += sweep.area;
        }
        self.work += sweep.work;
        sweep.area
    }
}

/// Is given a piece's triangle, corners and area.
type Watcher<'a> = &'a mut dyn FnMut(TriangleId, &[Point], f64);

struct Sweep<'a, 'b> {
    mesh: &'a Mesh,
    unseen: &'a mut [Vec<Piece>],
    unfinished: &'a mut [usize],
    journal: &'a mut Option<Vec<Change>>,
    eye: Point,
    range: Option<f64>,
    takes: bool,
    watcher: Watcher<'b>,
    area: f64,
    work: u64,
    cutter: Cutter,
}

impl Visitor for Sweep<'_, '_> {
    #[inline]
    fn crosses(&mut self, edge: EdgeId, _: &Cone) -> bool {
        self.range.is_none_or(|range| aim::in_range(self.eye, self.mesh.ends(edge), range * 1.001))
    }

    #[inline]
    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        self.work += 15;
        if !self.unseen[triangle.index()].is_empty() {
            self.clip(triangle, cone);
        }
    }
}

impl Sweep<'_, '_> {
    fn clip(&mut self, triangle: TriangleId, cone: &Cone) {
        let eye = self.eye - self.mesh.bounds().centre();
        let thickness = 1e-3 * self.mesh.tolerance();
        let sides = [cone.right, cone.left.reversed()]
            .map(|ray| HalfPlane::new(eye, ray.direction(self.eye), thickness));
        let Self { cutter, watcher, .. } = self;
        let pieces = &mut self.unseen[triangle.index()];
        let (mut rests, mut kept) = (Vec::new(), 0);
        self.work += 20 * pieces.len() as u64;
        pieces.retain_mut(|piece| {
            kept += 1;
            let out_of_range =
                |range: f64| !Bounds::of(piece.iter().copied()).grown(range * 1.001).contains(eye);
            if self.range.is_some_and(out_of_range)
                || sides.iter().any(|side| side.overlap(piece) == Overlap::Outside)
            {
                return true;
            }
            self.work += if self.range.is_some() { 400 } else { 60 };
            cutter.start(piece);
            let within_range = |cutter: &mut Cutter, range| cutter.cut_to_circle(eye, range, thickness);
            if !sides.iter().all(|side| cutter.cut(side))
                || !self.range.is_none_or(|r| within_range(cutter, r))
            {
                return true;
            }
            let area = convex::area(&cutter.kept);
            self.area += area;
            watcher(triangle, &cutter.kept, area);
            if !self.takes {
                return true;
            }
            cutter.offcuts(piece, &mut rests);
            kept -= 1;
            if let Some(journal) = self.journal {
                journal.push(Change::Removed(triangle, kept, std::mem::take(piece)));
            }
            false
        });
        if let Some(journal) = self.journal.as_mut().filter(|_| !rests.is_empty()) {
            journal.push(Change::Appended(triangle, rests.len()));
        }
        self.work += 120 * rests.len() as u64;
        pieces.append(&mut rests);
        if pieces.is_empty() {
            self.unfinished[self.mesh.component(triangle)] -= 1;
        }
    }
}

/// Narrows one piece down, and remembers the cuts so that the offcuts are made only when needed.
#[derive(Default)]
struct Cutter {
    kept: Piece,
    spare: Piece,
    cuts: Vec<HalfPlane>,
}

impl Cutter {
    fn start(&mut self, piece: &[Point]) {
        piece.clone_into(&mut self.kept);
        self.cuts.clear();
    }

    /// Returns whether anything is left.
    fn cut(&mut self, side: &HalfPlane) -> bool {
        let overlap = side.overlap(&self.kept);
        if overlap == Overlap::Across {
            side.clip(&self.kept, &mut self.spare);
            std::mem::swap(&mut self.kept, &mut self.spare);
            self.cuts.push(*side);
        }
        overlap != Overlap::Outside
    }

    fn cut_to_circle(&mut self, centre: Point, range: f64, thickness: f64) -> bool {
        let (normals, inner) = (&CIRCLE.0, CIRCLE.1 * range);
        self.kept.iter().all(|corner| corner.distance(centre) <= inner)
            || normals
                .iter()
                .all(|&normal| self.cut(&HalfPlane::new(centre + normal * inner, normal.left(), thickness)))
    }

    fn offcuts(&mut self, piece: &[Point], offcuts: &mut Vec<Piece>) {
        piece.clone_into(&mut self.kept);
        for side in &self.cuts {
            let mut offcut = Vec::with_capacity(self.kept.len() + 1);
            side.flipped().clip(&self.kept, &mut offcut);
            offcuts.push(offcut);
            side.clip(&self.kept, &mut self.spare);
            std::mem::swap(&mut self.kept, &mut self.spare);
        }
    }
}
