//! The walking distance between every two of a set of spots.

use crate::InputError;
use crate::geometry::Buckets;
use crate::mesh::{Spot, Surfaces};
use crate::meter::Meter;
use crate::walk::{Graph, Search};

/// How many of the spots nearest to each are listed.
const NEIGHBOURS: usize = 64;
/// Up to this many spots, every distance is exact.
const ALL_EXACT: usize = 1200;
/// With more, this many from each are. The rest go by way of a hub near it, and so are a little too long.
const EXACT: usize = 250;

/// Its nodes are the spots, then the start, then the end of a tour.
#[derive(Debug)]
pub(super) struct Table {
    /// In diagonals of the level. Infinite where there is no route.
    distances: Vec<f32>,
    size: usize,
    pub near: Buckets<u32>,
    /// Whether there is no way back to the start from some spot.
    pub one_way: bool,
}

impl Table {
    /// The end of a tour is the start again if it is `returning`, and otherwise no distance from anywhere.
    pub async fn new(
        surfaces: &Surfaces,
        pace: f64,
        spots: &[Spot],
        start: Spot,
        returning: bool,
        meter: &Meter,
    ) -> Result<Self, InputError> {
        let Surfaces { walk, links, .. } = surfaces;
        let stops = [spots, &[start]].concat();
        let graph = Graph::new(walk, links, pace, &stops)?;
        meter.spend(300 * graph.leg_count() as u64).await;
        let (size, first, unit) =
            (stops.len() + 1, graph.node_count() - stops.len(), walk.bounds().diagonal());
        let mut distances = vec![f32::INFINITY; size * size];
        let (mut search, mut near, mut is_hub) = (Search::default(), Buckets::empty(), vec![false; size]);
        let per_node = 60 + 2 * (graph.leg_count() / graph.node_count()) as u64;
        for (from, &spot) in stops.iter().enumerate() {
            let (earlier, row) = distances[..(from + 1) * size].split_at_mut(from * size);
            let (mut met, mut hub, mut work) = (Vec::new(), None, 3000 + size as u64);
            search.begin(&graph, &[spot]);
            while let Some((node, distance)) = search.settle(&graph) {
                work += per_node;
                let Some(to) = node.index().checked_sub(first) else { continue };
                row[to] = (distance / unit) as f32;
                met.extend(Some(to as u32).filter(|_| to != from && to < spots.len()));
                // A hub with no way back might not lead everywhere that this spot does.
                if hub.is_none()
                    && is_hub[to]
                    && met.len() < EXACT / 4
                    && earlier[to * size + from].is_finite()
                {
                    hub = Some(to);
                }
                if let Some(hub) = hub.filter(|_| met.len() >= EXACT && from < spots.len()) {
                    let there = row[hub];
                    row.iter_mut()
                        .zip(&earlier[hub * size..])
                        .for_each(|(own, onward)| *own = own.min(there + onward));
                    break;
                }
            }
            is_hub[from] = hub.is_none() && size > ALL_EXACT;
            row[size - 1] = if returning { row[size - 2] } else { 0.0 };
            near.push(&met[..met.len().min(NEIGHBOURS)]);
            meter.spend(work).await;
        }
        let one_way = (0..stops.len()).any(|from| distances[from * size + size - 2].is_infinite());
        Ok(Self { distances, size, near, one_way })
    }

    #[inline]
    pub fn between(&self, from: u32, to: u32) -> f64 {
        f64::from(self.distances[from as usize * self.size + to as usize])
    }

    /// What going by way of a node adds.
    #[inline]
    pub fn detour(&self, from: u32, via: u32, to: u32) -> f64 {
        self.between(from, via) + self.between(via, to) - self.between(from, to)
    }

    /// Also the number of spots.
    pub fn start(&self) -> u32 {
        self.size as u32 - 2
    }

    pub fn end(&self) -> u32 {
        self.size as u32 - 1
    }
}
