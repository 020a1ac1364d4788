//! The graph that routes are searched on: samples of the floor and its corners, joined in 16 directions.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::field::Tiling;
use crate::geometry::Buckets;
use crate::mesh::{Mesh, Spot, Surfaces};

/// Spots this many cells apart are joined. It takes in the knight's move, and no walk is 3% too long.
const REACH: f64 = 2.3;
/// Where corners crowd, only so many of a cell are kept.
const CORNERS_A_CELL: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub to: u32,
    pub by_link: bool,
    /// It only straightens a route, and so is not worth waiting long for.
    pub is_cut: bool,
    pub seconds: f64,
}

impl Move {
    pub fn on_foot(to: u32, seconds: f64) -> Self {
        Self { to, by_link: false, is_cut: false, seconds }
    }
}

#[derive(Debug)]
pub struct Lattice {
    /// On the walk mesh.
    pub spots: Vec<Spot>,
    pub moves: Buckets<Move>,
    /// The same, from where they end.
    back: Buckets<Move>,
}

/// The seconds of a straight walk, if no wall is in its way.
pub fn straight(mesh: &Mesh, from: Spot, to: Spot, pace: f64) -> Option<f64> {
    let end = mesh.trace(from, to.point, |_, _| {}).ok()?;
    mesh.is_same_spot(end, to).then(|| mesh.length_along(from, to.point) / pace)
}

impl Lattice {
    /// Its spots are the tiling's, then the given ones, and then its own.
    pub fn new(surfaces: &Surfaces, tiling: &Tiling, given: &[Spot], pace: f64) -> Self {
        let (mesh, spacing) = (&surfaces.walk, tiling.spacing());
        let cell = |spot: &Spot| [spot.point.x, spot.point.y].map(|along| (along / spacing).floor() as i64);
        let mut spots = [&tiling.spots, given].concat();
        let mut moves = Vec::new();
        for link in &surfaces.links {
            let (from, seconds) = (spots.len() as u32, link.seconds + link.length / pace);
            moves.push((from, Move { by_link: true, ..Move::on_foot(from + 1, seconds) }));
            spots.extend([link.from, link.to]);
        }
        let mut crowds = HashMap::new();
        spots.extend(mesh.jutting_spots().filter(|corner| {
            let crowd = crowds.entry((cell(corner), mesh.floor(corner.triangle))).or_insert(0);
            *crowd += 1;
            *crowd <= CORNERS_A_CELL
        }));

        let mut filed: Vec<([i64; 2], u32)> = spots.iter().map(cell).zip(0..).collect();
        filed.sort_unstable();
        // Each pair is met once, from the one that comes first by column and row.
        let mut starts = [0; 4];
        for (index, &([column, row], from)) in filed.iter().enumerate() {
            for (ahead, start) in (0..).zip(&mut starts) {
                let [first, last] = [row - 3, row + 3].map(|row| [column + ahead, row]);
                *start += filed[*start..].iter().take_while(|entry| entry.0 < first).count();
                for &(_, to) in filed[(*start).max(index + 1)..].iter().take_while(|entry| entry.0 <= last) {
                    let [a, b] = [from, to].map(|number| spots[number as usize]);
                    let way = (b.point - a.point) * spacing.recip();
                    let is_two_steps =
                        (way.x.abs() + way.y.abs() - 2.0).abs() < 1e-6 && (way.x * way.y).abs() < 1e-6;
                    if way.dot(way) > REACH * REACH || is_two_steps {
                        continue;
                    }
                    if let Some(seconds) = straight(mesh, a, b, pace).or_else(|| straight(mesh, b, a, pace)) {
                        moves.extend(
                            [(from, to), (to, from)].map(|(from, to)| (from, Move::on_foot(to, seconds))),
                        );
                    }
                }
            }
        }
        Self::of(spots, &moves)
    }

    pub fn of(spots: Vec<Spot>, moves: &[(u32, Move)]) -> Self {
        let back: Vec<_> = moves.iter().map(|&(from, step)| (step.to, Move { to: from, ..step })).collect();
        Self { moves: Buckets::new(spots.len(), moves), back: Buckets::new(spots.len(), &back), spots }
    }

    /// The seconds from each spot to the nearest goal over open spots, and which goal that is.
    pub fn times_to(&self, goals: &[u32], is_open: impl Fn(u32) -> bool) -> Vec<(f64, u32)> {
        self.spread(&self.back, goals, |time, _, step| is_open(step.to).then_some(time + step.seconds))
    }

    /// Which spots can be reached from some, or lead to them, with no more than `notice` seconds on end
    /// among spots that are always seen. It knows nothing of timing, so no route leaves these spots.
    pub fn open_from(&self, ends: &[u32], backwards: bool, always_seen: &[bool], notice: f64) -> Vec<bool> {
        let exposure = |so_far: f64, from: u32, step: &Move| {
            let seen = [from, step.to].map(|spot| always_seen[spot as usize]);
            let exposure = if seen == [true; 2] { so_far + step.seconds } else { 0.0 };
            (seen == [false; 2] || exposure < notice).then_some(exposure)
        };
        let found = self.spread(if backwards { &self.back } else { &self.moves }, ends, exposure);
        found.iter().map(|each| each.0.is_finite()).collect()
    }

    /// The least value that each spot can get from some with 0, and the one that it stems from.
    fn spread(
        &self,
        moves: &Buckets<Move>,
        sources: &[u32],
        onward: impl Fn(f64, u32, &Move) -> Option<f64>,
    ) -> Vec<(f64, u32)> {
        let mut best = vec![(f64::INFINITY, 0); self.spots.len()];
        sources.iter().for_each(|&source| best[source as usize] = (0.0, source));
        let mut queue: BinaryHeap<_> = sources.iter().map(|&source| Reverse((0, source))).collect();
        while let Some(Reverse((bits, spot))) = queue.pop() {
            let (value, source) = best[spot as usize];
            for step in moves[spot as usize].iter().filter(|_| bits == value.to_bits()) {
                if let Some(next) = onward(value, spot, step).filter(|&next| next < best[step.to as usize].0)
                {
                    best[step.to as usize] = (next, source);
                    queue.push(Reverse((next.to_bits(), step.to)));
                }
            }
        }
        best
    }
}
