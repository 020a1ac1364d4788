//! A bound for seeing everything: points of which no camera sees two.

use crate::explore::survey::rim_point;
use crate::field::scatter;
use crate::geometry::convex;
use crate::geometry::{Cone, Point, Random, ranked};
use crate::mesh::{EdgeId, Expansion, Mesh, Spot, TriangleId, VertexId, Visitor};
use crate::meter::{Budget, Meter};
use crate::sight::{Coverage, Lens, View, cone_sides};

/// Their table of conflicts takes 18 MB.
const MOST_WITNESSES: usize = 12_000;

/// The number of points of the goal found whose views do not even touch. No camera sees two of them,
/// so seeing all of the goal takes as many cameras. `hints` are points of the goal that may help.
pub async fn by_witnesses(
    goal: &Coverage,
    range: Option<f64>,
    hints: &[Spot],
    budget: Budget<'_>,
    meter: &Meter,
) -> usize {
    let (mesh, mut random) = (goal.mesh(), Random::new(hints.len() as u64));
    // A range is clipped as a polygon, whose corners lie a little beyond it.
    let lens = Lens { range: range.map(|range| 1.001 * range), ..Lens::default() };
    let (pieces, mut view) = (goal.pieces(), View::default());
    let mut area = |spot: Spot| {
        view.look(mesh, spot, &lens);
        (view.area(), 300 + 30 * view.outline().len() as u64)
    };
    let mut points: Vec<(f64, Spot)> = Vec::new();
    // A point of a sliver may have been rounded out of the goal.
    let stout = |piece: &[Point]| {
        convex::area(piece)
            > 1e3 * mesh.tolerance() * convex::sides(piece).map(|[a, b]| a.distance(b)).sum::<f64>()
    };
    let pieces: Vec<_> = pieces.into_iter().filter(|piece| stout(&piece.1)).collect();
    for (triangle, piece) in &pieces {
        for _ in 0..(2000 / pieces.len()).clamp(1, 3) {
            let tries = [(); 4].map(|()| mesh.spot_in(*triangle, rim_point(piece, &mut random)));
            let tries = tries.map(|spot| (area(spot), spot));
            let least =
                tries.iter().fold(tries[0], |least, &next| if next.0.0 < least.0.0 { next } else { least });
            points.push((least.0.0, least.1));
            meter.spend(4 * least.0.1).await;
        }
    }
    let inner = range.map_or(0, |range| (6.0 * goal.wanted_area() / (range * range)) as usize + 1);
    for spot in scatter(mesh, &pieces, inner.min(MOST_WITNESSES), &mut random)
        .into_iter()
        .chain(hints.iter().copied())
    {
        let (area, work) = area(spot);
        points.push((area, spot));
        meter.spend(work).await;
    }

    let order = ranked(&points.iter().map(|point| point.0).collect::<Vec<_>>());
    let mut conflicts = Conflicts::new(mesh, lens.range, order.len().min(MOST_WITNESSES));
    let (mut expansion, building) = (Expansion::default(), budget.part(0.6));
    for index in order.into_iter().take(MOST_WITNESSES) {
        conflicts.eyes.push(points[index].1.point);
        expansion.all_round(mesh, points[index].1, &mut conflicts);
        meter.spend(std::mem::take(&mut conflicts.work)).await;
        if building.is_spent() {
            break;
        }
    }
    conflicts.most_apart(&mut random, budget.part(0.4), meter).await
}

/// Which witnesses' views touch. It visits the view of the last of its eyes, and errs towards a conflict.
struct Conflicts<'a> {
    mesh: &'a Mesh,
    range: Option<f64>,
    eyes: Vec<Point>,
    /// A row of `words` words for each witness.
    bits: Vec<u64>,
    words: usize,
    /// For each triangle, the witnesses that see into it, each with the cone that it sees.
    windows: Vec<Vec<(u32, Cone)>>,
    /// Two views may meet at a vertex and share no triangle.
    at_vertex: Vec<Vec<u32>>,
    work: u64,
}

impl<'a> Conflicts<'a> {
    fn new(mesh: &'a Mesh, range: Option<f64>, count: usize) -> Self {
        let words = count.div_ceil(64);
        let (windows, at_vertex) =
            (vec![Vec::new(); mesh.triangle_count()], vec![Vec::new(); mesh.vertex_count()]);
        Self {
            mesh,
            range,
            eyes: Vec::new(),
            bits: vec![0; count * words],
            words,
            windows,
            at_vertex,
            work: 0,
        }
    }

    /// Whether a conflict between the last witness and another would be news.
    #[inline]
    fn is_open(&self, other: usize) -> bool {
        let own = self.eyes.len() - 1;
        self.bits[own * self.words + other / 64] >> (other % 64) & 1 == 0
            && other != own
            && self.range.is_none_or(|range| self.eyes[own].distance(self.eyes[other]) <= 2.0 * range)
    }

    fn join(&mut self, other: usize) {
        let own = self.eyes.len() - 1;
        self.bits[own * self.words + other / 64] |= 1 << (other % 64);
        self.bits[other * self.words + own / 64] |= 1 << (own % 64);
    }

    /// The size of a large independent set, found by swapping witnesses in and out at random.
    async fn most_apart(&self, random: &mut Random, budget: Budget<'_>, meter: &Meter) -> usize {
        let count = self.eyes.len();
        // For each witness, how many chosen ones it conflicts with, and the sum of their numbers.
        let (mut rivals, mut chosen) = (vec![(0i32, 0i32); count], vec![false; count]);
        let row = |witness: usize| &self.bits[witness * self.words..][..self.words];
        let degrees: Vec<f64> = (0..count)
            .map(|own| f64::from(row(own).iter().map(|bits| bits.count_ones()).sum::<u32>()))
            .collect();
        let (mut size, mut most, mut stalled) = (0, 0, 0);
        while count > 0 && stalled < 400 + count && (most == 0 || !budget.is_spent()) {
            let mut work = 8 * count as u64;
            for own in 0..count {
                let (blocking, rival) = rivals[own];
                // A swap that frees more witnesses than it blocks is likelier to make room for another.
                let mut welcome = || {
                    degrees[own] < degrees[rival as usize] * (1.0 + random.leeway(0.1)) && random.chance(0.3)
                };
                if chosen[own] || blocking > 1 || (blocking == 1 && (most == 0 || !welcome())) {
                    continue;
                }
                for witness in [rival as usize, own].into_iter().skip(1 - blocking as usize) {
                    work += self.toggle(witness, &mut chosen, &mut rivals);
                }
                size += 1 - blocking as usize;
            }
            (most, stalled) = if size > most { (size, 0) } else { (most, stalled + 1) };
            // Now and then one is forced in, to leave a plateau.
            let forced = random.below(count);
            if stalled % 16 == 15 && rivals[forced].0 == 2 {
                let row = row(forced);
                for other in
                    (0..count).filter(|other| row[other / 64] >> (other % 64) & 1 == 1 || *other == forced)
                {
                    if chosen[other] || other == forced {
                        work += self.toggle(other, &mut chosen, &mut rivals);
                    }
                }
                size -= 1;
            }
            meter.spend(work).await;
        }
        most
    }

    fn toggle(&self, witness: usize, chosen: &mut [bool], rivals: &mut [(i32, i32)]) -> u64 {
        chosen[witness] = !chosen[witness];
        let (sign, mut work) = (if chosen[witness] { 1 } else { -1 }, 2 * self.words as u64);
        for (word, &(mut bits)) in self.bits[witness * self.words..][..self.words].iter().enumerate() {
            while bits != 0 {
                let rival = &mut rivals[64 * word + bits.trailing_zeros() as usize];
                *rival = (rival.0 + sign, rival.1 + sign * witness as i32);
                bits &= bits - 1;
                work += 2;
            }
        }
        work
    }
}

impl Visitor for Conflicts<'_> {
    fn crosses(&mut self, edge: EdgeId, _: &Cone) -> bool {
        let (eye, [a, b]) = (self.eyes[self.eyes.len() - 1], self.mesh.ends(edge));
        self.range.is_none_or(|range| eye.nearest_on(a, b).distance(eye) <= range)
    }

    fn vertex(&mut self, leaving: EdgeId, _: Option<VertexId>) {
        let vertex = self.mesh.origin(leaving).index();
        let mut others = std::mem::take(&mut self.at_vertex[vertex]);
        for &other in &others {
            if self.is_open(other as usize) {
                self.join(other as usize);
            }
        }
        self.work += 2 * others.len() as u64;
        others.push(self.eyes.len() as u32 - 1);
        self.at_vertex[vertex] = others;
    }

    fn triangle(&mut self, triangle: TriangleId, cone: &Cone) {
        let (own, margin) = (self.eyes.len() - 1, self.mesh.tolerance());
        let narrow = |polygon: &[Point], eye: Point, cone: &Cone, [half, kept]: &mut [Vec<Point>; 2]| {
            // Unlike a `Clipper`, this keeps what only touches the cone.
            let [right, left] = cone_sides(eye, cone, margin);
            right.clip(polygon, half);
            left.clip(half, kept);
        };
        let (mut seen, mut common) = <([Vec<Point>; 2], [Vec<Point>; 2])>::default();
        narrow(&self.mesh.corners(triangle), self.eyes[own], cone, &mut seen);
        let mut windows = std::mem::take(&mut self.windows[triangle.index()]);
        for (other, cone) in &windows {
            if self.is_open(*other as usize) {
                narrow(&seen[1], self.eyes[*other as usize], cone, &mut common);
                self.work += 40;
                if !common[1].is_empty() {
                    self.join(*other as usize);
                }
            }
        }
        self.work += 200 + 2 * windows.len() as u64;
        windows.push((own as u32, *cone));
        self.windows[triangle.index()] = windows;
    }
}
