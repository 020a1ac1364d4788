//! Proven lower bounds on the number of cameras, wherever they stand.

mod flow;
mod witnesses;

use std::f64::consts::PI;

use crate::geometry::{convex, ranked};
use crate::sight::{Coverage, Lens};
pub(super) use flow::by_flow;
pub(super) use witnesses::by_witnesses;

/// The area that is still to be seen, less a margin for rounding.
fn needed(goal: &Coverage, share: f64) -> f64 {
    (share.min(goal.attainable()) - goal.share() - 1e-9) * goal.wanted_area()
}

/// No camera sees more than its sector, or past its own component. So the share takes at least as
/// many as it would if each saw all of that.
pub(super) fn by_area(goal: &Coverage, lens: &Lens, share: f64) -> usize {
    let mesh = goal.mesh();
    let sector = lens
        .range
        .map_or(f64::INFINITY, |range| 1.001 * PI * range * range * lens.fov.unwrap_or(360.0) / 360.0);
    let mut unseen = vec![0.0; mesh.component_areas().len()];
    goal.pieces()
        .iter()
        .for_each(|(triangle, piece)| unseen[mesh.component(*triangle)] += convex::area(piece));
    let mut needed = needed(goal, share);
    let whole_sectors: f64 = unseen.iter().map(|area| (area / sector).floor()).sum();
    if whole_sectors > 0.0 && whole_sectors * sector >= needed {
        return (needed / sector).ceil() as usize;
    }
    needed -= if whole_sectors > 0.0 { whole_sectors * sector } else { 0.0 };
    let rests: Vec<f64> = unseen.iter().map(|area| area % sector).collect();
    let largest = ranked(&rests).into_iter().rev();
    let more = largest.take_while(|&part| {
        let short = needed > 0.0;
        needed -= rests[part];
        short
    });
    whole_sectors as usize + more.count()
}
