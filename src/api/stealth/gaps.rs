//! Where and when the guards do not look: heat maps of the floor, and the timelines of single points.

use serde::{Deserialize, Serialize};

use crate::api::balance::spread;
use crate::api::{Brief, Engine, Figures, Job, Response, Rows};
use crate::field::Tiling;
use crate::scene::{Place, Position};
use crate::stealth::{Span, Stretch, Vigil, merge};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct GapsRequest {
    pub brief: Brief,
    /// Whether to return every sample.
    pub samples: Option<bool>,
    /// Whether to return triangles to draw.
    pub picture: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GapsResponse {
    pub span: Span,
    pub sample_count: usize,
    pub spacing: f64,
    /// 1 where no guard ever looks.
    pub never_seen: Figures,
    /// The share of the span for which each spot is seen.
    pub share_seen: Figures,
    /// The longest time for which each spot goes unseen, in seconds. Floor that is never seen has none.
    pub longest_gap: Figures,
    /// Each sample's x, y, area, share of time seen and longest gap.
    pub samples: Option<Rows<5>>,
}

pub(in crate::api) fn gaps(engine: &Engine, request: &GapsRequest) -> Job {
    super::job(engine, request, async |engine, GapsRequest { brief, samples, picture }, meter| {
        let (ground, garrison) = engine.guarded(&brief.markers, &brief.settings)?;
        let (tiling, span) =
            (Tiling::new(&ground.surfaces.sight, engine.arena(brief)?.spacing())?, garrison.span);
        meter.stage(0.85);
        let vigil = Vigil::new(&ground, &garrison, &tiling.spots, tiling.spacing(), meter).await?;
        let (mut seen, [mut never, mut shares, mut longest]) = (Vec::new(), [(); 3].map(|()| Vec::new()));
        for sample in 0..tiling.spots.len() {
            vigil.timeline(&garrison, sample, span.seconds, None, &mut seen);
            never.push(f64::from(seen.is_empty()));
            shares.push(span.share_of(&seen));
            longest.push(span.longest_gap(&seen).unwrap_or(f64::NAN));
            meter.spend(50 + 30 * seen.len() as u64).await;
        }
        let figures =
            |values: &[f64]| spread(&tiling, values, Some(values).filter(|_| *picture == Some(true)));
        let samples = (*samples == Some(true)).then(|| {
            let mut rows = Rows::default();
            for (i, &spot) in tiling.spots.iter().enumerate() {
                let row = [spot.point.x, spot.point.y, tiling.weights[i], shares[i], longest[i]];
                rows.push_between([tiling.mesh().position_of(spot); 2], row);
            }
            rows
        });
        Ok(Response::Gaps(Box::new(GapsResponse {
            span,
            sample_count: never.len(),
            spacing: tiling.spacing(),
            never_seen: figures(&never),
            share_seen: figures(&shares),
            longest_gap: figures(&longest),
            samples,
        })))
    })
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SeenResponse {
    pub span: Span,
    /// Absent for a point that is off the floor.
    pub points: Vec<Option<Timeline>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Timeline {
    pub at: Position,
    pub share_seen: f64,
    /// Absent if it is never seen.
    pub longest_gap: Option<f64>,
    /// From when to when any guard sees it.
    pub seen: Vec<Stretch>,
    /// The same for each guard that ever does, by name.
    pub guards: Vec<(String, Vec<Stretch>)>,
}

pub(in crate::api) fn seen(engine: &Engine, brief: &Brief, points: &[Place]) -> Job {
    super::job(engine, &(brief.clone(), points.to_vec()), async |engine, (brief, places), meter| {
        let (ground, garrison) = engine.guarded(&brief.markers, &brief.settings)?;
        let (sight, span, mut points) = (&ground.surfaces.sight, garrison.span, Vec::new());
        meter.stage(1.0);
        for &place in places {
            points.push(sight.locate(place).map(|spot| {
                let each = garrison.patrols.iter().map(|patrol| {
                    (patrol.guard.name.clone(), ground.sightings_of(patrol, spot, span.seconds))
                });
                let guards: Vec<_> = each.filter(|guard| !guard.1.is_empty()).collect();
                let mut seen = guards.iter().flat_map(|guard| &guard.1).copied().collect();
                merge(&mut seen);
                Timeline {
                    at: sight.position_of(spot),
                    share_seen: span.share_of(&seen),
                    longest_gap: span.longest_gap(&seen),
                    guards,
                    seen,
                }
            }));
            meter.report(points.len() as f64 / places.len() as f64);
            meter.spend(200_000).await;
        }
        Ok(Response::Seen(SeenResponse { span, points }))
    })
}
