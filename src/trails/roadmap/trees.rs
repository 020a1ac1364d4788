//! Rapidly exploring random trees: Samperi's algorithms 8 to 10, with the new point tested, and a ray cast
//! for a greedy branch.

use super::method::{Recipe, SampledKind};
use super::sampler::Sampler;
use super::{Edge, EdgeKind, Net, Outcome};
use crate::InputError;
use crate::mesh::Spot;
use crate::trails::Ground;
use crate::trails::nearby::Nearby;

/// A tree that is shut in gives up after this many samples for each node that it may have.
const SAMPLES_A_NODE: usize = 10;

struct Tree<'a> {
    ground: &'a Ground<'a>,
    step: f64,
    nodes: Nearby<'a>,
    /// It grows from the goal, and so takes links from their far ends.
    backwards: bool,
    entrances: Nearby<'a>,
    taken: Vec<bool>,
}

impl<'a> Tree<'a> {
    fn new(ground: &'a Ground<'a>, step: f64, backwards: bool) -> Self {
        let entrances = ground.links.iter().map(|link| if backwards { link.to } else { link.from });
        let (entrances, taken) = (Nearby::of(ground.mesh, entrances), vec![false; ground.links.len()]);
        Self { ground, step, nodes: Nearby::new(ground.mesh), backwards, entrances, taken }
    }

    fn add(&mut self, net: &mut Net, spot: Spot, parent: Option<u32>) -> u32 {
        let own = net.add(spot);
        self.nodes.insert(spot, own);
        parent.into_iter().for_each(|parent| net.join(self.ground, [parent, own], EdgeKind::Checked));
        own
    }

    /// Adds a node, and takes every link that is a step from it or from the end of another.
    fn sprout(&mut self, net: &mut Net, spot: Spot, parent: Option<u32>) -> u32 {
        let own = self.add(net, spot, parent);
        let (mut open, mut near) = (Vec::from_iter((!self.taken.is_empty()).then_some(own)), Vec::new());
        while let Some(node) = open.pop() {
            self.entrances.within(net.spot(node), self.step, &mut near);
            for index in near.iter().map(|near| near.1 as usize) {
                let link = self.ground.links[index];
                let [entrance, exit] =
                    if self.backwards { [link.to, link.from] } else { [link.from, link.to] };
                if !self.taken[index] && self.ground.clear(net.spot(node), entrance) {
                    self.taken[index] = true;
                    let [a, b] = [self.add(net, entrance, Some(node)), self.add(net, exit, None)];
                    let ends = if self.backwards { [b, a] } else { [a, b] };
                    net.edges.push(Edge { ends, length: link.cost, kind: EdgeKind::Link });
                    open.push(b);
                }
            }
        }
        own
    }

    /// Grows one branch from a node towards a spot.
    fn extend(&mut self, net: &mut Net, node: u32, target: Spot, greedy: bool) -> Option<u32> {
        let from = net.spot(node);
        let length = Some(from.point.distance(target.point)).filter(|&length| length > 0.0)?;
        let end = match length > self.step {
            _ if greedy => self.ground.cast(from, target.point, self.step / 10.0),
            true => self.ground.reach(from, from.point.towards(target.point, self.step / length)),
            false => self.ground.reach(from, target.point),
        };
        Some(self.sprout(net, end?, Some(node)))
    }
}

pub(super) async fn plan(
    ground: &Ground<'_>,
    recipe: &Recipe<'_>,
    pairs: &[[Spot; 2]],
) -> Result<Outcome, InputError> {
    let (mut sampler, mut outcome) = (Sampler::new(ground, recipe).await?, Outcome::default());
    for &ends in pairs {
        let (net, found) = grow(ground, recipe, &mut sampler, ends).await;
        let route = found.and_then(|nodes| {
            ground.search(|| net.route(ground, &net.arcs(), ends, &nodes.map(|node| vec![(node, 0.0)]), 0.0))
        });
        if outcome.routes.is_empty() {
            outcome.net = net;
        }
        outcome.routes.push(route);
        ground.meter.report(outcome.routes.len() as f64 / pairs.len() as f64);
    }
    Ok(outcome)
}

/// The tree or the trees, and the nodes of the start and the goal once they are connected.
async fn grow(
    ground: &Ground<'_>,
    recipe: &Recipe<'_>,
    sampler: &mut Sampler<'_>,
    [start, goal]: [Spot; 2],
) -> (Net, Option<[u32; 2]>) {
    let (step, greedy, mut net) = (recipe.radius, recipe.kind == SampledKind::GreedyRrt, Net::default());
    let mut trees = vec![Tree::new(ground, step, false)];
    let root = trees[0].sprout(&mut net, start, None);
    let other_root = (recipe.kind == SampledKind::RrtConnect).then(|| {
        trees.push(Tree::new(ground, step, true));
        trees[1].sprout(&mut net, goal, None)
    });
    let is_near = |a: Spot, b: Spot| greedy || a.point.distance(b.point) <= step;
    let (mut targets, mut samples, mut tried) = (Vec::new(), 0, 0);
    for _ in 0..sampler.patience(recipe.nodes) {
        if other_root.is_none() {
            let mut fresh = std::mem::replace(&mut tried, net.spots.len() as u32)..tried;
            if let Some(last) =
                fresh.find(|&node| is_near(net.spot(node), goal) && ground.clear(net.spot(node), goal))
            {
                let end = trees[0].add(&mut net, goal, Some(last));
                return (net, Some([root, end]));
            }
        }
        if net.spots.len() >= recipe.nodes || samples >= SAMPLES_A_NODE * recipe.nodes {
            break;
        }
        let mut draw = sampler.random.share();
        let way = recipe.mix.iter().find(|way| {
            draw -= way.1;
            draw < 0.0
        });
        sampler.attempt(way.unwrap_or(&recipe.mix[0]).0, &mut targets);
        for target in targets.drain(..) {
            samples += 1;
            let nearest = trees[0].nodes.nearest(target);
            let new = nearest.and_then(|node| trees[0].extend(&mut net, node, target, greedy));
            if let Some((new, other_root)) = new.zip(other_root) {
                // The other tree makes for the new node, step by step, until a wall stops it.
                let mut tip = trees[1].nodes.nearest(net.spot(new));
                while let Some(node) = tip.filter(|_| net.spots.len() < recipe.nodes) {
                    let target = net.spot(new);
                    if is_near(net.spot(node), target) && net.try_join(ground, [node, new]) {
                        return (net, Some([root, other_root]));
                    }
                    tip = trees[1].extend(&mut net, node, target, false);
                }
            }
            trees.reverse();
        }
        ground.meter.spend(500).await;
    }
    (net, None)
}
