//! Where walkers spend their time.

use super::{Playtest, Sample, Stage, Step, measure};
use crate::field::Tiling;
use crate::geometry::Buckets;
use crate::mesh::Spot;
use crate::sight::Zone;

const MOST_PARTS: f64 = 1000.0;
/// A heat map takes about this many spots between the trails' own points, at most.
const MOST_MOMENTS: f64 = 4e6;
const GOLDEN: f64 = 0.618_033_988_749_895;

/// Hands over spots of the sight mesh along a trail, at most `spacing` apart where it can be walked. Each has
/// its time, and the seconds that it stands for: half of the step on either side. Of the spots within a step,
/// one in `thinning` stands for the rest, and which one differs from step to step.
async fn each_moment(
    stage: Stage<'_>,
    trail: &[Sample],
    spacing: f64,
    thinning: usize,
    mut visit: impl FnMut(Spot, f64, f64),
) {
    let (mut owed, mut phase) = (0.0, trail.first().map_or(0.0, |first| first.time.abs().fract()));
    for (i, sample) in trail.iter().enumerate() {
        if i % 32 == 0 {
            stage.ground.meter.spend(32 * 80).await;
            stage.ground.breathe().await;
        }
        let next = trail.get(i + 1).filter(|next| next.step != Step::First).unwrap_or(sample);
        let length = sample.point.distance(next.point);
        let from = sample.standing().filter(|_| next.step == Step::Walked && length > spacing);
        let parts = from.map_or(1.0, |_| (length / spacing).ceil().min(MOST_PARTS));
        let each = (next.time - sample.time) / parts;
        if let Some(spot) = sample.on_floor() {
            visit(spot, sample.time, owed + each / 2.0);
        }
        owed = each / 2.0;
        let Some(mut at) = from else { continue };
        let inner = parts as usize - 1;
        phase = (phase + GOLDEN).fract();
        let visited = (1 + (phase * thinning.min(inner) as f64) as usize..inner + 1).step_by(thinning);
        let share = each * (inner as f64 / visited.len() as f64);
        for part in visited {
            // On a walk along a wall, rounding may put a point outside. It then counts where the last one does.
            at = stage.ground.reach(at, sample.point.towards(next.point, part as f64 / parts)).unwrap_or(at);
            if let Some(triangle) = stage.floor_under(at) {
                visit(Spot { triangle, ..at }, sample.time + each * part as f64, share);
            }
        }
    }
}

/// The seconds spent in each sample of a tiling of the sight mesh.
pub async fn presence(stage: Stage<'_>, playtest: &Playtest, tiling: &Tiling) -> Vec<f64> {
    let mut seconds = vec![0.0; tiling.spots.len()];
    let spacing = tiling.spacing() / 2.0;
    let thinning = 1 + (measure(&playtest.samples)[0] / spacing / MOST_MOMENTS) as usize;
    for trail in playtest.trails() {
        each_moment(stage, trail, spacing, thinning, |spot, _, share| {
            tiling.sample_at(spot).into_iter().for_each(|sample| seconds[sample] += share)
        })
        .await;
    }
    seconds
}

/// One walker in one area.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stay {
    pub seconds: f64,
    /// Counted from the walker's own first sample.
    pub arrival: Option<f64>,
}

/// Hands over each walker's index, and its stay in each zone of the sight mesh.
pub async fn stays(
    stage: Stage<'_>,
    playtest: &Playtest,
    zones: &[&Zone],
    mut visit: impl FnMut(usize, &[Stay]),
) {
    let sight = &stage.surfaces.sight;
    let mut pairs: Vec<(u32, usize)> = (zones.iter().enumerate())
        .flat_map(|(i, zone)| zone.pieces().map(move |(triangle, _)| (triangle.index() as u32, i)))
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    let (over, spacing) = (Buckets::new(sight.triangle_count(), &pairs), sight.bounds().diagonal() / 1000.0);
    for (walker, trail) in playtest.trails().into_iter().enumerate() {
        let mut found = vec![Stay::default(); zones.len()];
        each_moment(stage, trail, spacing, 1, |spot, time, seconds| {
            for &zone in over[spot.triangle.index()].iter().filter(|&&zone| zones[zone].contains(sight, spot))
            {
                found[zone].seconds += seconds;
                found[zone].arrival.get_or_insert(time - trail[0].time);
            }
        })
        .await;
        visit(walker, &found);
    }
}

/// A trail's spots on the sight mesh, at most `spacing` apart where it can be walked, with their times.
pub async fn moments(stage: Stage<'_>, trail: &[Sample], spacing: f64) -> Vec<(Spot, f64)> {
    let mut moments = Vec::new();
    each_moment(stage, trail, spacing, 1, |spot, time, _| moments.push((spot, time))).await;
    moments
}
