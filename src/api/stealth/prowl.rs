//! Where the player can be at one moment, without having been noticed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::{Brief, Engine, Job, Response, Rows};
use crate::error::refuse;
use crate::field::Tiling;
use crate::geometry::convex;
use crate::stealth::{Heist, LONGEST_SPAN, Prowl};

const CURVE_POINTS: usize = 400;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct ProwlRequest {
    pub brief: Brief,
    pub time: f64,
    /// How long the flood runs. If absent, for the guards' span, and at least to `time`.
    pub until: Option<f64>,
    /// Whether to return triangles to draw.
    pub picture: Option<bool>,
    /// Whether to return every stay.
    pub samples: Option<bool>,
    /// Whether to keep the flood for the next request, and use that kept from the last.
    pub remember: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ProwlResponse {
    pub time: f64,
    pub spacing: f64,
    /// The walkable floor on which the player can then be, out of sight.
    pub area: f64,
    pub share: f64,
    /// That share against time.
    pub curve: Rows<2>,
    pub picture: Option<Rows<6>>,
    /// A sample's x, y and area, and from when to when the player can be there.
    pub stays: Option<Rows<5>>,
}

#[derive(Debug)]
pub(in crate::api) struct Remembered {
    asked: (Brief, f64),
    tiling: Tiling,
    prowl: Prowl,
    curve: Rows<2>,
}

pub(in crate::api) fn prowl(engine: &Engine, request: &ProwlRequest) -> Job {
    super::job(engine, request, async |engine, request, meter| {
        let ProwlRequest { brief, time, .. } = request;
        let (ground, garrison) = engine.guarded(&brief.markers, &brief.settings)?;
        let (until, remembers) =
            (request.until.unwrap_or(garrison.span.seconds.max(*time)), request.remember == Some(true));
        if !(0.0..=until).contains(time) || !(1e-3..=4.0 * LONGEST_SPAN).contains(&until) {
            refuse!(
                "the time must lie between 0 and the flood's end, which is at most {} s",
                4.0 * LONGEST_SPAN
            );
        }
        let known = engine
            .last_prowl()
            .clone()
            .filter(|last| remembers && (&last.asked.0, last.asked.1) == (brief, until));
        let kept = match known {
            Some(kept) => kept,
            None => {
                let (tiling, entry) = (
                    super::sneak::tiling(&ground, &garrison, &brief.questions)?,
                    engine.end(brief.markers.stealth.entry, "entry")?,
                );
                let prowl =
                    Heist { ground: &ground, garrison: &garrison, tiling: &tiling, entries: &[entry], meter }
                        .prowl(until)
                        .await?;
                Arc::new(Remembered {
                    asked: (brief.clone(), until),
                    curve: curve(&tiling, &prowl),
                    tiling,
                    prowl,
                })
            }
        };
        *engine.last_prowl() = remembers.then(|| kept.clone());
        let Remembered { tiling, prowl, curve, .. } = &*kept;
        if *time > prowl.until {
            refuse!(
                "the flood reaches its limit of work at {} s. Space the samples wider",
                prowl.until.floor()
            );
        }
        let held =
            |&sample: &u32| prowl.stays[sample as usize].iter().any(|&[from, to]| (from..=to).contains(time));
        let (samples, mesh): (Vec<u32>, _) =
            ((0..tiling.spots.len() as u32).filter(held).collect(), tiling.mesh());
        let area = samples.iter().fold(0.0, |sum, &sample| sum + tiling.weights[sample as usize]);
        let picture = (request.picture == Some(true)).then(|| {
            let mut rows = Rows::default();
            tiling.pieces_of(&samples, |triangle, piece| rows.lay(mesh, triangle, convex::fan(piece)));
            rows
        });
        let stays = (request.samples == Some(true)).then(|| {
            let mut rows = Rows::default();
            for (sample, (&spot, &area)) in tiling.spots.iter().zip(&tiling.weights).enumerate() {
                for &[from, to] in &prowl.stays[sample] {
                    rows.push_between(
                        [mesh.position_of(spot); 2],
                        [spot.point.x, spot.point.y, area, from, to],
                    );
                }
            }
            rows
        });
        let share = area / tiling.weights.iter().sum::<f64>();
        Ok(Response::Prowl(ProwlResponse {
            time: *time,
            spacing: tiling.spacing(),
            area,
            share,
            curve: curve.clone(),
            picture,
            stays,
        }))
    })
}

fn curve(tiling: &Tiling, prowl: &Prowl) -> Rows<2> {
    let (step, whole) = (prowl.until / CURVE_POINTS as f64, tiling.weights.iter().sum::<f64>());
    let mut changes = vec![0.0; CURVE_POINTS + 2];
    for (sample, area) in tiling.weights.iter().enumerate() {
        for [from, to] in &prowl.stays[sample] {
            changes[((from / step).ceil() as usize).min(CURVE_POINTS + 1)] += area / whole;
            changes[((to / step + 1e-9) as usize).min(CURVE_POINTS) + 1] -= area / whole;
        }
    }
    let shares = changes[..=CURVE_POINTS].iter().scan(0.0, |share: &mut f64, change| {
        *share += change;
        Some(share.clamp(0.0, 1.0))
    });
    shares.enumerate().map(|(index, share)| [index as f64 * step, share]).collect()
}
