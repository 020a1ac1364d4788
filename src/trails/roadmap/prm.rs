//! Probabilistic roadmaps: Samperi's algorithms 3 to 6.
//!
//! Her greedy method steps only towards +x, and adds a point for every blocked neighbour. This one casts a
//! ray, and only towards the nearest, so that the points by a wall do not multiply.

use std::collections::HashSet;

use super::method::{Recipe, SampledKind, Selection};
use super::sampler::Sampler;
use super::{EdgeKind, Net, Outcome};
use crate::InputError;
use crate::geometry::Groups;
use crate::mesh::Spot;
use crate::trails::nearby::Nearby;
use crate::trails::{Ground, Skeleton};

pub(super) async fn plan(
    ground: &Ground<'_>,
    recipe: &Recipe<'_>,
    pairs: &[[Spot; 2]],
) -> Result<Outcome, InputError> {
    let (mut net, mut notes, mut guards) = (Net::default(), Vec::new(), Vec::new());
    let mut sampler = Sampler::new(ground, recipe).await?;
    // What one way leaves unused goes to those after it.
    let mut left: f64 = 1.0;
    for &(way, share) in &recipe.mix {
        let room = recipe.nodes.saturating_sub(net.spots.len());
        let quota = if share.is_finite() {
            (room as f64 * (share / left).min(1.0)).round() as usize
        } else {
            usize::MAX
        };
        left -= if share.is_finite() { share } else { 0.0 };
        match way {
            Selection::MergedTrails => net.add_trails(ground, &sampler.merged, quota),
            Selection::RawTrails => net.add_trails(ground, &Skeleton::raw(&recipe.trails, quota), quota),
            Selection::Visibility => {
                guards = add_guards(ground, &mut net, sampler.take(way, quota).await).await
            }
            _ => {
                let spots = sampler.take(way, quota).await;
                if spots.len() < quota && way != Selection::Grid {
                    let name = format!("{way:?}").to_lowercase();
                    notes.push(format!("only {} of {quota} {name} points were found", spots.len()));
                }
                net.spots.extend(spots);
            }
        }
    }
    net.add_links(ground);
    let nearby = connect(ground, &mut net, recipe).await?;
    let (mut routes, arcs) = (Vec::new(), (!pairs.is_empty()).then(|| net.arcs()));
    for (&ends, arcs) in pairs.iter().zip(arcs.iter().cycle()) {
        routes.push(ground.search(|| {
            let doors = ends.map(|end| net.doors(ground, &nearby, end, recipe.radius, &guards));
            net.route(ground, arcs, ends, &doors, recipe.radius)
        }));
        ground.meter.spend(10 * net.edges.len() as u64).await;
    }
    Ok(Outcome { net, routes, notes, ..Outcome::default() })
}

/// Siméon, Laumond and Nissoux's visibility roadmap, from these candidates. Returns the guards.
async fn add_guards(ground: &Ground<'_>, net: &mut Net, candidates: Vec<Spot>) -> Vec<u32> {
    let (mut guards, mut groups, mut seen) = (Vec::<u32>::new(), Groups::new(candidates.len()), Vec::new());
    for spot in candidates {
        seen.clear();
        for (index, &guard) in guards.iter().enumerate() {
            let group = groups.leader(index);
            if seen.iter().all(|&(known, _)| known != group) && ground.clear(spot, net.spot(guard)) {
                seen.push((group, guard));
            }
        }
        if seen.is_empty() {
            guards.push(net.add(spot));
        } else if seen.len() > 1 {
            let own = net.add(spot);
            for &(group, guard) in &seen {
                net.join(ground, [guard, own], EdgeKind::Checked);
                groups.join(group, seen[0].0);
            }
        }
        ground.breathe().await;
    }
    guards
}

/// Joins each node to the earlier ones within the radius.
async fn connect<'a>(
    ground: &Ground<'a>,
    net: &mut Net,
    recipe: &Recipe<'_>,
) -> Result<Nearby<'a>, InputError> {
    let (count, mut near) = (net.spots.len(), Vec::new());
    let mut nearby = Nearby::of(ground.mesh, net.spots.iter().copied());
    let (loop_free, mut groups) = (recipe.kind == SampledKind::LoopFree, Groups::new(count));
    let mut closes_loop = |[a, b]: [u32; 2], joins: &mut dyn FnMut() -> bool| {
        let closes = groups.leader(a as usize) == groups.leader(b as usize);
        if !closes && joins() {
            groups.join(a as usize, b as usize);
        }
        closes
    };
    net.edges
        .retain(|edge| !loop_free || edge.kind == EdgeKind::Link || !closes_loop(edge.ends, &mut || true));
    let walked = net.edges.iter().filter(|edge| edge.kind != EdgeKind::Link);
    let known: HashSet<[u32; 2]> = walked.clone().map(|edge| edge.ends).collect();
    let last_known = walked.map(|edge| edge.ends[1]).max().unwrap_or(0);

    // With loops the order makes no difference, and neighbours in turn keep the mesh in the cache.
    let order = if loop_free { (0..count as u32).collect() } else { nearby.in_order() };
    let mut stubs = Vec::new();
    for (done, &node) in order.iter().enumerate() {
        let spot = net.spot(node);
        nearby.within(spot, recipe.radius, &mut near);
        near.retain(|&(_, other)| other < node && !(node <= last_known && known.contains(&[other, node])));
        if loop_free {
            near.sort_unstable_by_key(|&(squared, other)| (squared.to_bits(), other));
            near.iter().for_each(|&(_, other)| {
                _ = closes_loop([node, other], &mut || net.try_join(ground, [node, other]))
            });
        } else {
            near.retain(|&(_, other)| !net.try_join(ground, [node, other]));
        }
        if recipe.kind == SampledKind::GreedyPrm
            && let Some(&(_, blocked)) = near.iter().min_by_key(|(squared, other)| (squared.to_bits(), other))
        {
            stubs.extend(
                ground.cast(spot, net.spot(blocked).point, recipe.radius / 50.0).map(|end| (node, end)),
            );
        }
        if done % 16 == 0 {
            net.check_size()?;
            ground.meter.report(done as f64 / count as f64);
            ground.breathe().await;
        }
    }
    stubs.sort_unstable_by_key(|stub| stub.0);
    for (parent, spot) in stubs {
        let own = net.add(spot);
        net.join(ground, [own, parent], EdgeKind::Checked);
        nearby.within(spot, recipe.radius, &mut near);
        near.iter().filter(|near| near.1 != parent).for_each(|near| _ = net.try_join(ground, [own, near.1]));
        nearby.insert(spot, own);
        net.check_size()?;
        ground.breathe().await;
    }
    Ok(nearby)
}
