//! Seeing the floor as a set cover: viewers see witnesses, which are points that stand for the floor.
//!
//! A search works on the witnesses alone. Its choice is then measured exactly, and new witnesses go
//! where floor was left, so there are only ever about as many as it takes to keep the search honest.

use std::sync::Arc;

use crate::field::scatter;
use crate::geometry::{Point, Random, convex};
use crate::mesh::{Mesh, Spot, TriangleId};
use crate::meter::Meter;
use crate::sight::{Coverage, Lens, Sightings};

/// The weight of all the wanted floor, where witnesses are weighted by area.
pub(super) const WHOLE: f64 = (1u64 << 44) as f64;
/// About 200 MB. Past this many sightings, only the witnesses that must be are added.
const MOST_PAIRS: usize = 20_000_000;

/// A set of small numbers that can be listed, changed and tested at once.
#[derive(Clone, Debug, Default)]
pub(super) struct Roll {
    items: Vec<u32>,
    /// Each number's index in `items`, plus one, or 0.
    places: Vec<u32>,
}

impl Roll {
    #[inline]
    pub fn has(&self, number: u32) -> bool {
        self.places[number as usize] > 0
    }

    pub fn items(&self) -> &[u32] {
        &self.items
    }

    fn insert(&mut self, number: u32) {
        self.items.push(number);
        self.places[number as usize] = self.items.len() as u32;
    }

    fn remove(&mut self, number: u32) {
        let place = std::mem::take(&mut self.places[number as usize]);
        self.items.swap_remove(place as usize - 1);
        if let Some(&moved) = self.items.get(place as usize - 1) {
            self.places[moved as usize] = place;
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Witness {
    pub weight: i64,
    /// How many chosen viewers see it.
    pub watchers: u32,
    /// Their numbers, combined by exclusive or. With one watcher, it is that one.
    pub watcher: u32,
}

#[derive(Debug)]
pub(super) struct Survey {
    mesh: Arc<Mesh>,
    /// All round, and a little short of the true range, whose circle is clipped as a polygon.
    lens: Lens,
    /// The cosine of half the field of view.
    narrowest: Option<f64>,
    viewers: Sightings,
    facing: Vec<Point>,
    points: Sightings,
    pairs: usize,
    found: Vec<u32>,
    pub witnesses: Vec<Witness>,
    pub sees: Vec<Vec<u32>>,
    pub seen_by: Vec<Vec<u32>>,
    pub chosen: Roll,
    /// The witnesses that no chosen viewer sees, and their weight.
    pub missed: Roll,
    pub missed_weight: i64,
    /// For a chosen viewer, the weight that it alone sees. For any other, the missed weight that it sees.
    pub worth: Vec<i64>,
    pub work: u64,
    pub random: Random,
}

impl Survey {
    pub fn new(mesh: &Arc<Mesh>, lens: &Lens, random: Random) -> Self {
        Self {
            mesh: mesh.clone(),
            lens: Lens { range: lens.range.map(|range| 0.9998 * range), ..Lens::default() },
            narrowest: lens.fov.filter(|&fov| fov < 360.0).map(|fov| libm::cos(fov.to_radians() / 2.0)),
            viewers: Sightings::new(mesh),
            facing: Vec::new(),
            points: Sightings::new(mesh),
            pairs: 0,
            found: Vec::new(),
            witnesses: Vec::new(),
            sees: Vec::new(),
            seen_by: Vec::new(),
            chosen: Roll::default(),
            missed: Roll::default(),
            missed_weight: 0,
            worth: Vec::new(),
            work: 0,
            random,
        }
    }

    pub async fn pay(&mut self, meter: &Meter) {
        meter.spend(std::mem::take(&mut self.work)).await;
    }

    pub fn eye(&self, viewer: u32) -> Spot {
        self.viewers.spots()[viewer as usize]
    }

    pub fn witness_spots(&self) -> &[Spot] {
        self.points.spots()
    }

    pub fn has_room(&self) -> bool {
        self.pairs < MOST_PAIRS
    }

    fn faces(&self, viewer: u32, point: Point) -> bool {
        self.narrowest.is_none_or(|cosine| {
            let way = point - self.eye(viewer).point;
            way.dot(self.facing[viewer as usize]) > cosine * way.length()
        })
    }

    /// The heading is in degrees, and matters only with a field of view.
    pub fn add_viewer(&mut self, eye: Spot, heading: f64) -> u32 {
        let viewer = self.viewers.add(&self.mesh, eye);
        self.facing.push(Point::from_angle(heading.to_radians()));
        let mut seen = Vec::new();
        if !self.witnesses.is_empty() {
            self.work += self.points.seen_from(&self.mesh, eye, &self.lens, &mut seen);
        }
        seen.retain(|&witness| self.faces(viewer, self.witness_spots()[witness as usize].point));
        seen.iter().for_each(|&witness| self.seen_by[witness as usize].push(viewer));
        let missed = seen.iter().map(|&witness| self.witnesses[witness as usize]).filter(|w| w.watchers == 0);
        self.worth.push(missed.map(|witness| witness.weight).sum());
        self.chosen.places.push(0);
        self.pairs += seen.len();
        self.work += 200 + 12 * seen.len() as u64;
        self.sees.push(seen);
        viewer
    }

    fn viewers_of(&mut self, spot: Spot) -> Vec<u32> {
        self.work += self.viewers.seen_from(&self.mesh, spot, &self.lens, &mut self.found);
        self.found.iter().copied().filter(|&viewer| self.faces(viewer, spot.point)).collect()
    }

    /// One that no viewer sees is left out.
    pub fn add_witness(&mut self, spot: Spot, weight: i64) {
        let viewers = self.viewers_of(spot);
        self.enter(spot, viewers, weight);
    }

    fn enter(&mut self, spot: Spot, viewers: Vec<u32>, weight: i64) {
        if viewers.is_empty() {
            return;
        }
        let (number, mut witness) =
            (self.points.add(&self.mesh, spot), Witness { weight: 0, watchers: 0, watcher: 0 });
        for &viewer in &viewers {
            self.sees[viewer as usize].push(number);
            if self.chosen.has(viewer) {
                witness =
                    Witness { weight: 0, watchers: witness.watchers + 1, watcher: witness.watcher ^ viewer };
            }
        }
        self.missed.places.push(0);
        if witness.watchers == 0 {
            self.missed.insert(number);
        }
        self.pairs += viewers.len();
        self.work += 12 * viewers.len() as u64;
        self.witnesses.push(witness);
        self.seen_by.push(viewers);
        self.add_weight(number, weight);
    }

    pub fn add_weight(&mut self, number: u32, extra: i64) {
        let witness = &mut self.witnesses[number as usize];
        witness.weight += extra;
        match witness.watchers {
            0 => self.shift_missed(number, extra),
            1 => self.worth[witness.watcher as usize] += extra,
            _ => {}
        }
    }

    #[inline]
    fn shift_missed(&mut self, witness: u32, weight: i64) {
        let (viewers, worth) = (&self.seen_by[witness as usize], &mut self.worth[..]);
        viewers.iter().for_each(|&viewer| worth[viewer as usize] += weight);
        self.missed_weight += weight;
        self.work += 15 + 2 * viewers.len() as u64 / 3;
    }

    /// Chooses a viewer, or drops one that is chosen. Either way it keeps its worth.
    pub fn toggle(&mut self, viewer: u32) {
        let (chosen, worth) = (!self.chosen.has(viewer), self.worth[viewer as usize]);
        if chosen {
            self.chosen.insert(viewer)
        } else {
            self.chosen.remove(viewer)
        }
        let seen = std::mem::take(&mut self.sees[viewer as usize]);
        for &number in &seen {
            let witness = &mut self.witnesses[number as usize];
            let before = *witness;
            witness.watcher ^= viewer;
            witness.watchers = if chosen { before.watchers + 1 } else { before.watchers - 1 };
            match (chosen, witness.watchers) {
                (true, 1) => {
                    self.missed.remove(number);
                    self.shift_missed(number, -before.weight);
                }
                (false, 0) => {
                    self.missed.insert(number);
                    self.shift_missed(number, before.weight);
                }
                (true, 2) => self.worth[before.watcher as usize] -= before.weight,
                (false, 1) => self.worth[witness.watcher as usize] += before.weight,
                _ => {}
            }
        }
        self.work += 20 + 4 * seen.len() as u64;
        (self.sees[viewer as usize], self.worth[viewer as usize]) = (seen, worth);
    }

    /// Makes these the chosen viewers.
    pub fn choose_only(&mut self, viewers: &[u32]) {
        let mut wanted = vec![false; self.sees.len()];
        for &viewer in viewers {
            wanted[viewer as usize] = true;
            if !self.chosen.has(viewer) {
                self.toggle(viewer);
            }
        }
        self.chosen.items.clone().into_iter().filter(|&v| !wanted[v as usize]).for_each(|v| self.toggle(v));
    }

    /// Learns from the exact measure of the chosen viewers. `spare` is the share of the floor that may
    /// stay unseen. Returns the weight that may then stay missed.
    pub async fn learn(&mut self, coverage: &Coverage, spare: f64, meter: &Meter) -> i64 {
        let pieces = coverage.pieces();
        self.work += 5 * self.mesh.triangle_count() as u64;
        if spare <= 0.0 {
            for (triangle, piece) in &pieces {
                self.witness_hardest(*triangle, piece);
                self.pay(meter).await;
            }
            return 0;
        }
        let scale = WHOLE / coverage.wanted_area();
        let unseen = pieces.iter().map(|piece| convex::area(&piece.1)).sum::<f64>() * scale;
        let grain = unseen / (600 + 3 * self.chosen.items.len()) as f64;
        for pieces in pieces.chunk_by(|a, b| a.0 == b.0) {
            self.weigh(pieces, scale, grain);
            self.pay(meter).await;
        }
        // What the witnesses still get wrong is taken to stay as it is.
        (spare * WHOLE - unseen) as i64 + self.missed_weight
    }

    /// Puts a witness at the rim of an unseen piece, where few viewers see it.
    fn witness_hardest(&mut self, triangle: TriangleId, piece: &[Point]) {
        let mut hardest: Option<(Spot, Vec<u32>)> = None;
        for _ in 0..3 {
            let spot = self.mesh.spot_in(triangle, rim_point(piece, &mut self.random));
            let viewers = self.viewers_of(spot);
            let missed = !viewers.is_empty() && !viewers.iter().any(|&viewer| self.chosen.has(viewer));
            if missed && hardest.as_ref().is_none_or(|hardest| viewers.len() < hardest.1.len()) {
                hardest = Some((spot, viewers));
            }
        }
        let Some((spot, viewers)) = hardest else { return };
        // It tells nothing new if whoever sees some other missed witness sees it too.
        let mut marked = vec![false; self.sees.len()];
        viewers.iter().for_each(|&viewer| marked[viewer as usize] = true);
        let implies =
            |&other: &u32| self.seen_by[other as usize].iter().all(|&viewer| marked[viewer as usize]);
        self.work += 1500 + marked.len() as u64 / 50;
        if !self.missed.items.iter().rev().take(400).any(implies) {
            self.enter(spot, viewers, 1);
        }
    }

    /// Makes the missed witnesses of one triangle weigh what its unseen pieces do.
    fn weigh(&mut self, pieces: &[(TriangleId, Vec<Point>)], scale: f64, grain: f64) {
        let unseen = pieces.iter().map(|piece| convex::area(&piece.1)).sum::<f64>() * scale;
        let missed: Vec<u32> = self.points.within(pieces[0].0).filter(|&w| self.missed.has(w)).collect();
        let weight = missed.iter().map(|&w| self.witnesses[w as usize].weight).sum::<i64>() as f64;
        let wanted = ((unseen - weight) / grain + self.random.share()) as usize;
        if wanted > 0 && self.has_room() {
            for spot in scatter(&self.mesh, pieces, wanted, &mut self.random) {
                self.add_witness(spot, ((unseen - weight) / wanted as f64) as i64 + 1);
            }
        } else {
            for witness in missed {
                let own = self.witnesses[witness as usize].weight;
                self.add_weight(witness, (own as f64 * unseen / weight) as i64 + 1 - own);
            }
        }
    }
}

/// A random point just inside a convex piece, by a corner or by a side. It is in line with nothing.
pub(super) fn rim_point(piece: &[Point], random: &mut Random) -> Point {
    let corner = random.below(piece.len());
    let along = random.share() * if random.chance(0.6) { 1e-4 } else { 1.0 };
    let rim = piece[corner].towards(piece[(corner + 1) % piece.len()], along);
    rim.towards(convex::middle(piece), 1e-4 * (1.0 + random.share()))
}
