//! The statistics of a study.

use serde::Serialize;

use super::{MARKS, Run, Strategy};
use crate::geometry::ranked;

/// The number of points on a violin's outline.
const VIOLIN_POINTS: usize = 48;

/// How the lengths of one strategy's tours to one percentage of the floor are spread.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Spread {
    pub percent: usize,
    /// How many tours reach it. The others are left out.
    pub runs: usize,
    pub least: f64,
    pub lower_quartile: f64,
    pub median: f64,
    pub upper_quartile: f64,
    pub most: f64,
    /// From the centre camera.
    pub centre: Option<f64>,
    /// From the extreme cameras.
    pub extremes: Vec<f64>,
    /// The violin: lengths from the least to the most, each with the density there. Empty if all are equal.
    pub density: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Summary {
    pub strategy: Strategy,
    pub runs: usize,
    /// To 50%, 90%, 99% and 100%. Absent for one that no tour reaches.
    pub lengths: [Option<Spread>; 4],
    /// The median coverage curve and its band: each whole percentage as a share, with the lower quartile,
    /// the median and the upper quartile of the length to it.
    pub curve: Vec<[f64; 4]>,
}

/// One for each strategy that has a run. The order of the runs does not matter.
pub fn summarise(runs: &[Run]) -> Vec<Summary> {
    let summary = |strategy| {
        let own: Vec<&Run> = runs.iter().filter(|run| run.strategy == strategy).collect();
        let lengths = |percent: usize, wanted: fn(&Run) -> bool| {
            let found: Vec<f64> = own
                .iter()
                .filter(|run| wanted(run))
                .filter_map(|run| run.curve.get(percent).copied())
                .collect();
            ranked(&found).into_iter().map(|index| found[index]).collect::<Vec<_>>()
        };
        let quartiles =
            |sorted: &[f64]| (!sorted.is_empty()).then(|| [0.25, 0.5, 0.75].map(|q| quantile(sorted, q)));
        let spread = |percent| {
            let sorted = lengths(percent, |_| true);
            let [lower_quartile, median, upper_quartile] = quartiles(&sorted)?;
            Some(Spread {
                percent,
                runs: sorted.len(),
                least: sorted[0],
                lower_quartile,
                median,
                upper_quartile,
                most: sorted[sorted.len() - 1],
                centre: lengths(percent, |run| run.centre).pop(),
                extremes: lengths(percent, |run| run.extreme),
                density: density(&sorted, upper_quartile - lower_quartile),
            })
        };
        let point = |percent| {
            quartiles(&lengths(percent, |_| true)).map(|[a, b, c]| [percent as f64 / 100.0, a, b, c])
        };
        let curve = (0..=100).map_while(point).collect();
        (!own.is_empty()).then(|| Summary { strategy, runs: own.len(), lengths: MARKS.map(spread), curve })
    };
    Strategy::ALL.into_iter().filter_map(summary).collect()
}

/// Interpolated between the two nearest values.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let rank = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

/// A Gaussian kernel estimate with Silverman's bandwidth.
fn density(sorted: &[f64], between_quartiles: f64) -> Vec<[f64; 2]> {
    let (count, least, span) = (sorted.len() as f64, sorted[0], sorted[sorted.len() - 1] - sorted[0]);
    if span <= 1e-9 * least {
        return Vec::new();
    }
    let mean = sorted.iter().sum::<f64>() / count;
    let deviation = (sorted.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / (count - 1.0)).sqrt();
    let step = span / (VIOLIN_POINTS - 1) as f64;
    // A kernel narrower than the outline's step could fall between two of its points.
    let width =
        (0.9 * deviation.min(between_quartiles / 1.34) * libm::exp(-0.2 * libm::log(count))).max(step);
    let point = |index| {
        let at = least + step * index as f64;
        let sum: f64 = sorted.iter().map(|x| (x - at) / width).map(|z| libm::exp(-0.5 * z * z)).sum();
        [at, sum / (count * width * std::f64::consts::TAU.sqrt())]
    };
    (0..VIOLIN_POINTS).map(point).collect()
}
