//! A bound for seeing a share of the floor, where no single point has to be seen.
//!
//! Beams flow out of each cell of the floor from edge to edge, as for a potentially visible set, and give more
//! than any one camera in it can see of each triangle. Now put any price on each triangle's floor.
//! The cameras must see at least the cheapest floor that makes up the share, and none sees more than its
//! cell's beams are worth. The ratio is a bound whatever the prices are, and they are tuned to raise it.

use crate::geometry::convex::{self, HalfPlane};
use crate::geometry::{Buckets, Point, Random, ranked};
use crate::mesh::{EdgeId, Mesh, TriangleId};
use crate::meter::{Budget, Meter};
use crate::sight::Coverage;

const ROUNDS: usize = 80;
/// Of the budget. There is at least one for each triangle.
const CELLS_A_MILLISECOND: f64 = 5.0;

/// 0 if the budget does not last for the beams.
pub async fn by_flow(
    goal: &Coverage,
    range: Option<f64>,
    share: f64,
    budget: Budget<'_>,
    meter: &Meter,
) -> usize {
    let mesh = goal.mesh();
    let mut wanted = vec![0.0; mesh.triangle_count()];
    goal.pieces().iter().for_each(|(triangle, piece)| wanted[triangle.index()] += convex::area(piece));
    let (mut flow, mut reach) = (Flow::new(mesh, range), Buckets::empty());
    let cells = flow.cells((CELLS_A_MILLISECOND * budget.milliseconds()) as usize);
    for (done, &(triangle, cell)) in cells.iter().enumerate() {
        let work = flow.spread(triangle, cell);
        let parts = flow.lit.drain(..).map(|lit| (lit, std::mem::take(&mut flow.areas[lit as usize])));
        let parts = parts.filter(|part| wanted[part.0 as usize] > 0.0);
        reach.push(
            &parts
                .map(|(lit, area)| (lit, ((area / wanted[lit as usize]).min(1.0) as f32).next_up()))
                .collect::<Vec<_>>(),
        );
        meter.spend(work.unwrap_or(MOST_BEAMS * BEAM_WORK)).await;
        // Give up early if it is plainly not going to last.
        if work.is_none() || budget.used() > 0.15 + 1.5 * done as f64 / cells.len() as f64 {
            return 0;
        }
    }
    let spare = wanted.iter().sum::<f64>() - super::needed(goal, share);
    let (mut prices, mut best, tuning) = (vec![1.0; wanted.len()], 0f64, budget.part(0.5));
    for round in 0..ROUNDS {
        // The dearest floor is the part left unseen, so it gains nothing to price it above the rest.
        let mut skipped = 0.0;
        let dearest_seen = ranked(&prices).into_iter().rev().find(|&triangle| {
            skipped += wanted[triangle];
            skipped > spare
        });
        let Some(top) = dearest_seen.map(|triangle| prices[triangle]) else { return 0 };
        prices.iter_mut().for_each(|price| *price = (*price / top).clamp(1e-9, 1.0));
        let values: Vec<f64> = prices.iter().zip(&wanted).map(|(price, area)| price * area).collect();
        let worth = |source: usize| {
            reach[source].iter().map(|&(lit, part)| values[lit as usize] * f64::from(part)).sum()
        };
        let worths: Vec<f64> = (0..cells.len()).map(worth).collect();
        let (most, total) =
            (worths.iter().fold(0.0, |most, worth| worth.max(most)), values.iter().sum::<f64>());
        best = best.max((total - spare) / most);
        // Floor that the richest cells see gets cheaper, and the rest dearer.
        let (sharpness, mut exposure) = (2.0 + round as f64 / 4.0, vec![0.0; wanted.len()]);
        for (source, worth) in worths.iter().enumerate() {
            let weight = libm::exp(sharpness * (worth / most - 1.0)) * worth / most;
            for &(lit, part) in &reach[source] {
                exposure[lit as usize] += weight * f64::from(part);
            }
        }
        let mean =
            values.iter().zip(&exposure).map(|(value, exposure)| value * exposure).sum::<f64>() / total;
        let step = (2.0 / sharpness).min(0.8);
        prices
            .iter_mut()
            .zip(exposure)
            .for_each(|(price, exposure)| *price *= 1.0 + step * (mean - exposure) / (mean + exposure));
        meter.spend(2 * reach.items().len() as u64 + 80 * wanted.len() as u64).await;
        if tuning.is_spent() {
            break;
        }
    }
    (best * (1.0 - 1e-6)).ceil() as usize
}

/// From one cell. A field of pillars can split them without end.
const MOST_BEAMS: u64 = 300_000;
const BEAM_WORK: u64 = 110;

/// The lines that pass through `source` and then `pass`, which is part of `edge`. Each runs from right to left.
#[derive(Clone, Copy)]
struct Beam {
    source: [Point; 2],
    pass: [Point; 2],
    edge: EdgeId,
}

struct Flow<'a> {
    mesh: &'a Mesh,
    origin: Point,
    range: Option<f64>,
    /// The triangles that the beams have reached, and for each triangle the sum of their areas in it.
    lit: Vec<u32>,
    areas: Vec<f64>,
}

impl<'a> Flow<'a> {
    fn new(mesh: &'a Mesh, range: Option<f64>) -> Self {
        Self {
            mesh,
            origin: mesh.bounds().centre(),
            range: range.map(|range| 1.001 * range),
            lit: Vec::new(),
            areas: vec![0.0; mesh.triangle_count()],
        }
    }

    /// Points are relative to the middle of the mesh, so that far-off levels lose no precision.
    fn corners(&self, triangle: TriangleId) -> [Point; 3] {
        self.mesh.corners(triangle).map(|corner| corner - self.origin)
    }

    fn ends(&self, edge: EdgeId) -> [Point; 2] {
        self.mesh.ends(edge).map(|end| end - self.origin)
    }

    /// The triangles, with the longest halved until there are this many. A long one sees much more than
    /// any one point of it does.
    fn cells(&self, count: usize) -> Vec<(TriangleId, [Point; 3])> {
        let mut cells: Vec<_> =
            self.mesh.triangles().map(|triangle| (triangle, self.corners(triangle))).collect();
        let longest_first = |[a, b, c]: [Point; 3]| {
            let longer = |one: [Point; 3], other: [Point; 3]| {
                if other[0].distance(other[1]) > one[0].distance(one[1]) { other } else { one }
            };
            longer(longer([a, b, c], [b, c, a]), [c, a, b])
        };
        while cells.len() < count {
            let lengths: Vec<f64> =
                cells.iter().map(|cell| longest_first(cell.1)).map(|[a, b, _]| -a.distance(b)).collect();
            for index in ranked(&lengths).into_iter().take(cells.len().div_ceil(8)) {
                let (triangle, [a, b, c]) = (cells[index].0, longest_first(cells[index].1));
                cells[index].1 = [a, a.towards(b, 0.5), c];
                cells.push((triangle, [a.towards(b, 0.5), b, c]));
            }
        }
        // In this order, the first few tell how long all will take.
        Random::new(0).shuffle(&mut cells);
        cells
    }

    fn light(&mut self, triangle: TriangleId, area: f64) {
        let sum = &mut self.areas[triangle.index()];
        self.lit.extend((*sum == 0.0).then_some(triangle.index() as u32));
        *sum += area.max(f64::MIN_POSITIVE);
    }

    /// Returns the work done, or `None` if there are too many beams.
    fn spread(&mut self, from: TriangleId, cell: [Point; 3]) -> Option<u64> {
        let mesh = self.mesh;
        self.light(from, mesh.triangle_area(from));
        let mut beams = Vec::new();
        for (source, edge) in convex::sides(&cell).flat_map(|side| from.edges().map(|edge| (side, edge))) {
            beams.extend(self.left_of(self.ends(edge), &[[source[1], source[0]]]).map(|pass| Beam {
                source,
                pass,
                edge,
            }));
        }
        let (mut count, mut clipper) = (0, convex::Clipper::default());
        while let Some(Beam { source, pass, edge }) = beams.pop() {
            let Some(twin) = mesh.twin(edge) else { continue };
            count += 1;
            if count > MOST_BEAMS {
                return None;
            }
            let sides = between(source, pass);
            let halves = sides.map(|[from, to]| HalfPlane::new(from, to - from, mesh.tolerance()));
            let area = clipper.clip(&self.corners(twin.triangle()), &halves).map_or(0.0, convex::area);
            self.light(twin.triangle(), area);
            for edge in [twin.next(), twin.previous()].into_iter().filter(|&edge| !mesh.is_wall(edge)) {
                let Some(next) = self.left_of(self.ends(edge), &sides) else { continue };
                // Only the part of the source behind the next edge, and in line with it, sends lines through it.
                let back = between([next[1], next[0]], [pass[1], pass[0]]);
                let narrowed = self.left_of(source, &[next, back[0], back[1]]);
                beams.extend(narrowed.filter(|&source| self.in_range(source, next)).map(|source| Beam {
                    source,
                    pass: next,
                    edge,
                }));
            }
        }
        Some(count * BEAM_WORK)
    }

    /// The part of a segment that is on or left of each line, unless only a point is.
    fn left_of(&self, [mut a, mut b]: [Point; 2], lines: &[[Point; 2]]) -> Option<[Point; 2]> {
        let thickness = 1e-3 * self.mesh.tolerance();
        for &[from, to] in lines {
            let side = HalfPlane::new(from, to - from, thickness);
            let (start, end) = (side.depth(a), side.depth(b));
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => a = b.towards(a, end / (end - start)),
                (false, true) => b = a.towards(b, start / (start - end)),
                (false, false) => {}
            }
        }
        Some([a, b]).filter(|_| (b - a).dot(b - a) > thickness * thickness)
    }

    fn in_range(&self, one: [Point; 2], other: [Point; 2]) -> bool {
        let near = |ends: [Point; 2], [a, b]: [Point; 2], range| {
            ends.iter().any(|end| end.nearest_on(a, b).distance(*end) <= range)
        };
        self.range.is_none_or(|range| near(one, other, range) || near(other, one, range))
    }
}

/// Two lines, such that all that goes through the source and then the pass goes on to the left of both.
fn between([source_right, source_left]: [Point; 2], [right, left]: [Point; 2]) -> [[Point; 2]; 2] {
    [[source_left, right], [left, source_right]]
}
