//! The samples that are enough to draw and replay trails.
//!
//! It is Douglas and Peucker's method, measured from where the walker would be at the same moment, so that
//! waits survive too.

use super::{Sample, Step};

/// Bounds the method's worst case.
const RUN: usize = 256;

/// For each sample, whether to keep it. None strays by over the tolerance, unless that would keep more than `most`.
pub fn outline(samples: &[Sample], tolerance: f64, most: usize) -> Vec<bool> {
    let (mut weights, mut open, mut start) = (vec![0f32; samples.len()], Vec::new(), 0);
    for run in samples.chunk_by(|_, next| next.step != Step::First).flat_map(|piece| piece.chunks(RUN)) {
        let own = &mut weights[start..start + run.len()];
        start += run.len();
        (own[0], own[run.len() - 1]) = (f32::INFINITY, f32::INFINITY);
        open.push((0, run.len() - 1, f32::INFINITY));
        while let Some((first, last, ceiling)) = open.pop() {
            let (from, to, mut worst) = (run[first], run[last], (tolerance * tolerance, None));
            let velocity = (to.point - from.point)
                * if to.time > from.time { (to.time - from.time).recip() } else { 0.0 };
            for (i, sample) in run.iter().enumerate().take(last).skip(first + 1) {
                let off = sample.point - from.point - velocity * (sample.time - from.time);
                if off.dot(off) > worst.0 {
                    worst = (off.dot(off), Some(i));
                }
            }
            if let (squared, Some(i)) = worst {
                own[i] = ceiling.min((squared / (tolerance * tolerance)) as f32);
                open.extend([(first, i, own[i]), (i, last, own[i])]);
            }
        }
    }
    let mut sizes: Vec<u32> =
        weights.iter().filter(|&&weight| weight > 0.0).map(|weight| weight.to_bits()).collect();
    let least = sizes.len().checked_sub(most + 1).map_or(0, |spare| *sizes.select_nth_unstable(spare).1);
    weights.iter().map(|weight| weight.to_bits() > least || weight.is_infinite()).collect()
}
