use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::mesh::Spot;
use crate::sight::{Coverage, Lens};

/// Adds candidates to the coverage, largest gain first, until it reaches the share or none adds
/// anything. Returns their indices.
///
/// This is lazy greedy cover: a gain can only shrink, so a stale one is an upper bound.
pub fn enough_for_share(coverage: &mut Coverage, candidates: &[Spot], share: f64) -> Vec<usize> {
    let lens = Lens::default();
    let mut queue: BinaryHeap<_> =
        (0..candidates.len()).map(|i| (f64::INFINITY.to_bits(), Reverse(i))).collect();
    let mut chosen = Vec::new();
    while let Some((_, Reverse(i))) = queue.pop().filter(|_| coverage.share() < share) {
        let fresh = (coverage.gain(candidates[i], &lens).abs().to_bits(), Reverse(i));
        if queue.peek().is_some_and(|next| *next > fresh) {
            queue.push(fresh);
        } else if fresh.0 > 0 {
            coverage.add(candidates[i], &lens);
            chosen.push(i);
        }
    }
    chosen
}
