//! The manifolds of guards.

use serde::{Deserialize, Serialize};

use crate::api::{Engine, Job, Response, Rows};
use crate::error::refuse;
use crate::scene::{Guard, Markers, Settings, Stealth};
use crate::stealth::{Fineness, LONGEST_SPAN, Manifold};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct ManifoldRequest {
    pub guards: Vec<Guard>,
    pub settings: Settings,
    /// The manifolds run from time 0 to this. If absent, for the longest round.
    pub until: Option<f64>,
    /// The most seconds between two views. 0.25 if absent.
    pub step: Option<f64>,
    /// The seconds to within which a change in the view is found. 0.02 if absent.
    pub threshold: Option<f64>,
    /// Whether the step shrinks where the view changes fast. True if absent.
    pub adaptive: Option<bool>,
    /// Whether slivers are collapsed. True if absent.
    pub simplify: Option<bool>,
    /// Whether to return the closed meshes.
    pub mesh: Option<bool>,
    /// Whether to return triangles to draw.
    pub picture: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ManifoldResponse {
    pub until: f64,
    /// Of all the meshes, in square units times seconds. Where two overlap, both count.
    pub volume: f64,
    /// The same, from the exact areas of some 1,500 views a guard.
    pub true_volume: f64,
    pub manifolds: Vec<GuardManifold>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GuardManifold {
    pub name: String,
    pub volume: f64,
    pub true_volume: f64,
    /// How many views the mesh is made of.
    pub slices: usize,
    pub triangle_count: usize,
    /// x, y and time.
    pub vertices: Option<Rows<3>>,
    /// Numbers of vertices from 0, anticlockwise from outside.
    pub triangles: Option<Rows<3>>,
    /// Three points in each row. The flat ends are left out, so that rounds can be stacked.
    pub picture: Option<Rows<9>>,
}

pub(in crate::api) fn manifold(engine: &Engine, request: &ManifoldRequest) -> Job {
    super::job(engine, request, async |engine, request, meter| {
        let markers = Markers {
            stealth: Stealth { guards: request.guards.clone(), ..Stealth::default() },
            ..Markers::default()
        };
        let (patrols, usual) = (engine.guarded(&markers, &request.settings)?.1.patrols, Fineness::default());
        let until =
            request.until.unwrap_or_else(|| patrols.iter().map(|patrol| patrol.period).fold(0.0, f64::max));
        if !(1e-3..=LONGEST_SPAN).contains(&until) {
            refuse!("a manifold must span from 0.001 to {LONGEST_SPAN} s, not {until}");
        }
        let fineness = Fineness {
            step: request.step.unwrap_or(usual.step),
            threshold: request.threshold.unwrap_or(usual.threshold),
            adaptive: request.adaptive.unwrap_or(usual.adaptive),
            simplify: request.simplify.unwrap_or(usual.simplify),
        };
        let (mut manifolds, meshed, mut room) =
            (Vec::new(), request.mesh == Some(true), Manifold::MOST_TRIANGLES);
        for patrol in &patrols {
            meter.stage((manifolds.len() + 1) as f64 / patrols.len() as f64);
            let manifold = Manifold::new(patrol, until, fineness, room, meter).await?;
            let Manifold { vertices, triangles, caps, slices } = &manifold;
            room = room.saturating_sub(triangles.len());
            let corners = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|number| vertices[number as usize]);
                [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z]
            };
            manifolds.push(GuardManifold {
                name: patrol.guard.name.clone(),
                volume: manifold.volume(),
                true_volume: Manifold::true_volume(patrol, until, meter).await,
                slices: *slices,
                triangle_count: triangles.len(),
                vertices: meshed.then(|| vertices.iter().map(|&vertex| <[f64; 3]>::from(vertex)).collect()),
                triangles: meshed.then(|| triangles.iter().map(|triangle| triangle.map(f64::from)).collect()),
                picture: (request.picture == Some(true))
                    .then(|| triangles[..triangles.len() - caps].iter().map(corners).collect()),
            });
        }
        let (volume, true_volume) =
            manifolds.iter().fold((0.0, 0.0), |sums, each| (sums.0 + each.volume, sums.1 + each.true_volume));
        Ok(Response::Manifold(ManifoldResponse { until, volume, true_volume, manifolds }))
    })
}
