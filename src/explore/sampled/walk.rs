//! Walks between eyes that together see the samples, in the order that a strategy gives.

use super::cover::{Post, RAY};
use crate::InputError;
use crate::explore::{Strategy, Tour, Viewpoint};
use crate::mesh::{Spot, Surfaces};
use crate::meter::Meter;
use crate::sight::{Lens, Panorama};
use crate::walk::{DistanceField, Graph, Landmarks, Router};

pub struct Ramble<'a> {
    pub surfaces: &'a Surfaces,
    pub graph: (&'a Graph, &'a Landmarks),
    pub panorama: &'a Panorama,
    pub wanted: &'a [u32],
    /// The tour ends once it has seen this share of those.
    pub share: f64,
    pub range: Option<f64>,
    /// The walker looks round at least this often along a leg.
    pub stride: f64,
    pub meter: &'a Meter,
}

pub struct Walked {
    pub tour: Tour,
    /// Each sample that was seen, wanted or not, with the distance walked by then.
    pub seen: Vec<(u32, f64)>,
    /// The posts that it went to.
    visited: Vec<usize>,
    /// Whether it left out one that would have added something, short of its share.
    stranded: bool,
}

struct Progress {
    walked: Walked,
    unseen: Vec<u32>,
    missing: Vec<bool>,
    missing_count: usize,
    area: f64,
}

impl Ramble<'_> {
    /// The posts must stand where a walker can.
    pub async fn tour(
        &self,
        start: Spot,
        posts: &[Post],
        strategy: Strategy,
        returning: bool,
    ) -> Result<Walked, InputError> {
        let Surfaces { walk, sight, .. } = self.surfaces;
        let feet = posts.iter().map(|post| walk.carry(post.mount.spot, sight).unwrap_or(start));
        // The start comes last.
        let stops: Vec<Spot> = feet.chain([start]).collect();
        let mut table = Vec::new();
        for (index, &stop) in stops.iter().enumerate() {
            let flood = DistanceField::new(self.graph.0, &[stop])?;
            table.push(
                stops.iter().map(|&other| flood.distance(other).unwrap_or(f64::INFINITY)).collect::<Vec<_>>(),
            );
            self.meter.report(0.7 + 0.2 * index as f64 / stops.len() as f64);
            self.meter.pause().await;
        }
        if strategy != Strategy::Optimised {
            return Ok(self.follow(&stops, posts, &table, strategy, &[], false).await);
        }
        // A greedy walk sees much on its way, and so needs few of the stops. Those are then put in a better order.
        let mut walks = Vec::new();
        for greedy in [Strategy::Nearest, Strategy::MaxUnionDistance] {
            let walked = self.follow(&stops, posts, &table, greedy, &[], returning).await;
            let order = shortest_order(&table, &walked.visited, returning);
            walks.extend([
                walked,
                self.follow(&stops, posts, &table, Strategy::Nearest, &order, returning).await,
            ]);
        }
        let cost = |walked: &Walked| {
            (if walked.stranded { -walked.tour.last().share } else { -2.0 }, walked.tour.last().distance)
        };
        Ok(walks
            .into_iter()
            .reduce(|best, other| if cost(&other) < cost(&best) { other } else { best })
            .expect("there are four"))
    }

    /// Takes the stops of `order` first, and then any others by the strategy.
    async fn follow(
        &self,
        stops: &[Spot],
        posts: &[Post],
        table: &[Vec<f64>],
        strategy: Strategy,
        order: &[usize],
        returning: bool,
    ) -> Walked {
        let (unseen, mut here) = (self.panorama.all(), posts.len());
        let mut missing = vec![false; unseen.len()];
        self.wanted.iter().for_each(|&sample| missing[sample as usize] = true);
        let walked = Walked {
            tour: Tour { viewpoints: Vec::new() },
            seen: Vec::new(),
            visited: Vec::new(),
            stranded: false,
        };
        let mut progress = Progress { walked, unseen, missing, missing_count: self.wanted.len(), area: 0.0 };
        self.look(&mut progress, stops[here], 0.0, false);
        let mut left: Vec<usize> = (0..posts.len()).collect();
        while progress.walked.tour.last().share < self.share {
            let gain = |stop: usize| {
                self.panorama.area(posts[stop].seen.iter().filter(|&&s| progress.missing[s as usize]))
            };
            left.retain(|&stop| gain(stop) > 0.0);
            let optics = &self.panorama.optics;
            let eye =
                self.surfaces.sight.carry(stops[here], &self.surfaces.walk).map(|spot| optics.eye(spot));
            let cost = |stop: usize| {
                let distance = table[here][stop];
                let in_sight =
                    || eye.is_some_and(|eye| optics.sees(eye, optics.target(posts[stop].mount.spot)));
                let rank = match strategy {
                    Strategy::Farthest => -distance,
                    Strategy::NearestNonVisible => f64::from(in_sight()),
                    Strategy::MaxUnion => -gain(stop),
                    Strategy::MaxUnionDistance => -gain(stop) / distance.max(self.stride / 100.0),
                    _ => 0.0,
                };
                // A drop is left until it cuts off the fewest stops.
                (left.iter().filter(|&&other| table[stop][other] == f64::INFINITY).count(), rank, distance)
            };
            let is_open = |stop: &&usize| left.contains(stop) && table[here][**stop].is_finite();
            let costs = left.iter().filter(is_open).map(|&stop| (cost(stop), stop));
            let greedy =
                || costs.reduce(|best, other| if other.0 < best.0 { other } else { best }).map(|best| best.1);
            let Some(next) = order.iter().find(is_open).copied().or_else(greedy) else {
                progress.walked.stranded = !left.is_empty();
                break;
            };
            progress.walked.visited.push(next);
            left.retain(|&stop| stop != next);
            self.go(&mut progress, stops[next], self.share).await;
            here = next;
        }
        if returning {
            self.go(&mut progress, stops[posts.len()], f64::INFINITY).await;
        } else {
            // The last leg may have shown all that it can before its end.
            let Walked { tour, seen, .. } = &mut progress.walked;
            let share = tour.last().share;
            tour.viewpoints
                .truncate(tour.viewpoints.partition_point(|viewpoint| viewpoint.share < share) + 1);
            seen.retain(|&(_, distance)| distance <= tour.last().distance);
        }
        progress.walked
    }

    /// Stops early once a share is seen.
    async fn go(&self, progress: &mut Progress, goal: Spot, share: f64) {
        let (&Viewpoint { spot: start, distance: before, .. }, mut router) =
            (progress.walked.tour.last(), Router::default());
        let ((graph, landmarks), walk) = (self.graph, &self.surfaces.walk);
        let Some(length) = router.find(graph, landmarks, start, goal).map(|route| route.length) else {
            return;
        };
        let mut bends: Vec<_> =
            router.steps_back().map(|step| (graph.spot(step.node), step.distance, step.by_link)).collect();
        bends.reverse();
        let mut last = (start, 0.0);
        for (spot, distance, by_link) in bends.into_iter().chain([(goal, length, false)]) {
            let parts = if by_link { 1.0 } else { ((distance - last.1) / self.stride).ceil() };
            let between = (1..parts as usize).map(|part| (distance - last.1) * part as f64 / parts);
            let between = between.filter_map(|along| {
                Some((walk.spot_along(last.0, spot.point, along)?, last.1 + along, false))
            });
            for (spot, distance, by_link) in
                between.chain((by_link || parts > 0.0).then_some((spot, distance, by_link)))
            {
                if progress.walked.tour.last().share >= share {
                    return;
                }
                self.look(progress, spot, before + distance, by_link);
                self.meter.spend(RAY * progress.unseen.len() as u64).await;
            }
            last = (spot, distance);
        }
    }

    fn look(&self, progress: &mut Progress, spot: Spot, distance: f64, by_link: bool) {
        let (Surfaces { walk, sight, .. }, lens) =
            (self.surfaces, Lens { range: self.range, ..Lens::default() });
        for sample in sight
            .carry(spot, walk)
            .iter()
            .flat_map(|&eye| self.panorama.take(eye, &lens, &mut progress.unseen))
        {
            progress.walked.seen.push((sample, distance));
            if std::mem::take(&mut progress.missing[sample as usize]) {
                progress.area += self.panorama.area(&[sample]);
                progress.missing_count -= 1;
            }
        }
        let share =
            if progress.missing_count == 0 { 1.0 } else { progress.area / self.panorama.area(self.wanted) };
        progress.walked.tour.viewpoints.push(Viewpoint { spot, distance, share, by_link, heading: None });
    }
}

/// The table ends with the start. The order is improved by moving runs of stops, either
/// way round. Distances need not be the same both ways.
fn shortest_order(table: &[Vec<f64>], stops: &[usize], returning: bool) -> Vec<usize> {
    // Longer than any order that can be walked, and yet finite, so that sums still compare.
    let no_way = table.len() as f64
        * table.iter().flatten().filter(|far| far.is_finite()).fold(1.0, |most: f64, &far| most.max(far));
    let table: Vec<Vec<f64>> =
        table.iter().map(|row| row.iter().map(|far| far.min(no_way)).collect()).collect();
    let start = table.len() - 1;
    let step = |from: usize, to: Option<&usize>| {
        to.or(returning.then_some(&start)).map_or(0.0, |&to| table[from][to])
    };
    let inner = |run: &[usize]| run.windows(2).map(|pair| table[pair[0]][pair[1]]).sum::<f64>();
    let price = |order: &[usize], at: usize, run: &[usize]| {
        let before = at.checked_sub(1).map_or(start, |i| order[i]);
        table[before][run[0]] + step(run[run.len() - 1], order.get(at)) - step(before, order.get(at))
    };
    let cheapest = |order: &[usize], run: &[usize]| {
        let prices = (0..=order.len()).map(|at| (price(order, at, run), at));
        let (price, at) =
            prices.fold((f64::INFINITY, 0), |best, other| if other.0 < best.0 { other } else { best });
        (price + inner(run), at)
    };
    let mut order = stops.to_vec();
    for _ in 0..8 {
        for (first, count) in (0..stops.len())
            .flat_map(|first| (1..=(stops.len() - first).min(12)).map(move |count| (first, count)))
        {
            let run: Vec<usize> = order.drain(first..first + count).collect();
            let reversed: Vec<usize> = run.iter().rev().copied().collect();
            let options = [
                (&run, (price(&order, first, &run) + inner(&run), first)),
                (&run, cheapest(&order, &run)),
                (&reversed, cheapest(&order, &reversed)),
            ];
            let (run, (_, at)) = options
                .into_iter()
                .fold(options[0], |best, other| if other.1.0 < best.1.0 { other } else { best });
            order.splice(at..at, run.iter().copied());
        }
    }
    order
}
