//! Planning through segments, whose roadmaps are built only when a route needs them: Samperi's algorithm 13.
//!
//! Hers replans without excluding the route that failed. Here a segment without a roadmap is hoped to join
//! all of its gateways, and one that has a roadmap joins only what that does. So each new plan builds a new
//! segment, and there is no route only if the roadmaps of all segments would give none.

use std::collections::HashSet;

use super::cells::Cells;
use super::method::{Recipe, Selection};
use super::net::shortest;
use super::sampler::{Halton, Sampler};
use super::{EdgeKind, Net, Outcome, Route};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Buckets, Point, convex};
use crate::mesh::Spot;
use crate::trails::nearby::Nearby;
use crate::trails::{Ground, Skeleton};

const GATEWAYS_A_RADIUS: f64 = 3.0;
const MOST_GATEWAYS: f64 = 1e6;

struct Atlas<'a> {
    ground: &'a Ground<'a>,
    recipe: &'a Recipe<'a>,
    cells: Cells<'a>,
    net: Net,
    nearby: Nearby<'a>,
    /// For each segment, its gateways and the ends of links in it.
    doors: Vec<Vec<u32>>,
    /// For each gateway, its two segments.
    between: Vec<[usize; 2]>,
    built: Vec<bool>,
    halton: Halton,
    /// Halton points for each unit of floor.
    density: f64,
    trails: Skeleton,
    /// For each segment, the junctions in it.
    junctions: Buckets<u32>,
    /// For each junction, the others that it has an edge to, and its node once it has one.
    onward: Buckets<u32>,
    nodes: Vec<Option<u32>>,
}

pub(super) async fn plan(
    ground: &Ground<'_>,
    recipe: &Recipe<'_>,
    pairs: &[[Spot; 2]],
) -> Result<Outcome, InputError> {
    let mut outcome = Outcome::default();
    let mut atlas = Atlas::new(ground, recipe, Cells::new(ground, recipe, &mut outcome.notes).await?).await?;
    for &ends in pairs {
        outcome.routes.push(atlas.route(ends, &mut outcome.replans).await?);
        ground.meter.report(outcome.routes.len() as f64 / pairs.len() as f64);
    }
    let segments = atlas.cells.outlines.into_iter().zip(atlas.built).collect();
    Ok(Outcome { net: atlas.net, segments, gateways: atlas.between.len(), ..outcome })
}

impl<'a> Atlas<'a> {
    async fn new(
        ground: &'a Ground<'a>,
        recipe: &'a Recipe<'a>,
        cells: Cells<'a>,
    ) -> Result<Self, InputError> {
        let (count, spacing) = (cells.outlines.len(), recipe.radius / GATEWAYS_A_RADIUS);
        let sides = || {
            cells
                .outlines
                .iter()
                .enumerate()
                .flat_map(|(i, ring)| convex::sides(ring).map(move |side| (i, side)))
        };
        if sides().map(|(_, [a, b])| a.distance(b)).sum::<f64>() / spacing > 2.0 * MOST_GATEWAYS {
            refuse!("there would be over {MOST_GATEWAYS} gateways. Use fewer segments, or a greater radius");
        }
        let (mut net, mut between, mut doors) = (Net::default(), Vec::new(), vec![Vec::new(); count]);
        for (own, [a, b]) in sides() {
            let (parts, out) =
                ((a.distance(b) / spacing).ceil(), (a - b).left().unit() * (100.0 * ground.mesh.tolerance()));
            for point in (0..parts as usize).map(|i| a.towards(b, (i as f64 + 0.5) / parts)) {
                let other = cells.at(point + out);
                if other > own && ground.free(point, &mut net.spots) {
                    [own, other]
                        .iter()
                        .for_each(|&cell| doors[cell].extend(between.len() as u32..net.spots.len() as u32));
                    between.resize(net.spots.len(), [own, other]);
                }
            }
            ground.breathe().await;
        }
        net.add_links(ground);
        (between.len()..net.spots.len())
            .for_each(|end| doors[cells.at(net.spots[end].point)].push(end as u32));

        let Sampler { merged: mut trails, mut random, .. } = Sampler::new(ground, recipe).await?;
        let share = |way| recipe.mix.iter().find(|share| share.0 == way).map_or(0.0, |share| share.1);
        trails.junctions.truncate((share(Selection::MergedTrails) * recipe.nodes as f64) as usize);
        let kept = trails.junctions.len();
        let homes: Vec<_> = (0..kept as u32).map(|i| (cells.at(trails.spot(i).point) as u32, i)).collect();
        let edges = trails.edges.keys().filter(|ends| (ends[1] as usize) < kept);
        let rest = if share(Selection::Halton) > 0.0 { recipe.nodes.saturating_sub(kept) } else { 0 };
        Ok(Self {
            nearby: Nearby::of(ground.mesh, net.spots.iter().copied()),
            built: vec![false; count],
            halton: Halton::new(&mut random),
            density: rest as f64 / ground.mesh.area(),
            junctions: Buckets::new(count, &homes),
            onward: Buckets::new(kept, &edges.flat_map(|&[a, b]| [(a, b), (b, a)]).collect::<Vec<_>>()),
            nodes: vec![None; kept],
            ground,
            recipe,
            cells,
            net,
            doors,
            between,
            trails,
        })
    }

    async fn build(&mut self, cell: usize) -> Result<(), InputError> {
        let (ground, first, mut walked) = (self.ground, self.net.spots.len() as u32, HashSet::new());
        self.built[cell] = true;
        for &junction in &self.junctions[cell] {
            let own = self.net.add(self.trails.spot(junction));
            self.nodes[junction as usize] = Some(own);
            for other in self.onward[junction as usize].iter().filter_map(|&other| self.nodes[other as usize])
            {
                self.net.join(ground, [other, own], EdgeKind::Trail);
                walked.insert([other, own]);
            }
        }
        let bounds = Bounds::of(self.cells.outlines[cell].iter().copied());
        for _ in 0..(self.density * bounds.size().x * bounds.size().y).ceil() as usize {
            let point: Point = self.halton.next_in(bounds);
            if self.cells.at(point) == cell {
                ground.free(point, &mut self.net.spots);
            }
            ground.meter.spend(100).await;
        }
        let (mut local, mut near) = (Nearby::new(ground.mesh), Vec::new());
        for node in self.doors[cell].iter().copied().chain(first..self.net.spots.len() as u32) {
            let spot = self.net.spot(node);
            local.within(spot, self.recipe.radius, &mut near);
            for &(_, other) in &near {
                // Gateways of one border are joined by the first of its two segments to be built.
                let [a, b] = [node, other].map(|end| self.between.get(end as usize));
                let is_done = a == b && a.is_some_and(|cells| cells.iter().all(|&cell| self.built[cell]));
                if !is_done && (walked.is_empty() || !walked.contains(&[other, node])) {
                    self.net.try_join(ground, [node, other]);
                }
            }
            local.insert(spot, node);
            if node >= first {
                self.nearby.insert(spot, node);
            }
            self.net.check_size()?;
            ground.breathe().await;
        }
        Ok(())
    }

    /// The segments without a roadmap on the most promising route. Each stands in the graph as one node.
    fn wanted(&self, doors: &[Vec<(u32, f64)>; 2]) -> Option<Vec<usize>> {
        let (count, mut steps) = (self.net.spots.len(), self.net.steps().collect::<Vec<_>>());
        for cell in (0..self.built.len()).filter(|&cell| !self.built[cell]) {
            let (hub, middle) = ((count + cell) as u32, convex::middle(&self.cells.outlines[cell]));
            // A trail may enter the segment with no gateway on its way.
            let entries = self.junctions[cell].iter().flat_map(|&junction| &self.onward[junction as usize]);
            for door in self.doors[cell]
                .iter()
                .copied()
                .chain(entries.filter_map(|&entry| self.nodes[entry as usize]))
            {
                let length = self.net.spot(door).point.distance(middle);
                steps.extend([(door, (hub, length)), (hub, (door, length))]);
            }
            for &other in self.junctions[cell].iter().flat_map(|&junction| &self.onward[junction as usize]) {
                let beyond = self.cells.at(self.trails.spot(other).point);
                let length = || convex::middle(&self.cells.outlines[beyond]).distance(middle);
                steps.extend(
                    (beyond != cell && !self.built[beyond])
                        .then(|| (hub, ((count + beyond) as u32, length()))),
                );
            }
        }
        let all = count + self.built.len();
        let (_, nodes) = shortest(&Buckets::new(all, &steps), all, doors, |_| 0.0)?;
        Some(nodes.into_iter().filter_map(|node| (node as usize).checked_sub(count)).collect())
    }

    async fn route(&mut self, ends: [Spot; 2], replans: &mut usize) -> Result<Option<Route>, InputError> {
        let (ground, radius) = (self.ground, self.recipe.radius);
        let mut wanted: Vec<usize> = ends.map(|end| self.cells.at(end.point)).into();
        for round in 0.. {
            for cell in wanted {
                if !self.built[cell] {
                    self.build(cell).await?;
                }
            }
            // The first plan is made before any route is tried, or the segments of earlier pairs would decide it.
            let (route, next) = ground.search(|| {
                let doors = ends.map(|end| self.net.doors(ground, &self.nearby, end, radius, &[]));
                let route = || self.net.route(ground, &self.net.arcs(), ends, &doors, radius);
                let next = || self.wanted(&doors).filter(|cells| !cells.is_empty());
                match if round == 0 { next() } else { None } {
                    Some(cells) => (None, Some(cells)),
                    None => route().map_or_else(|| (None, next()), |route| (Some(route), None)),
                }
            });
            ground.meter.spend(50 * self.net.edges.len() as u64).await;
            let Some(next) = next else { return Ok(route) };
            *replans += usize::from(round > 0);
            wanted = next;
        }
        unreachable!("each round builds a segment")
    }
}
