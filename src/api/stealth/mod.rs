//! Requests about guards. Times are in seconds from the moment at which the player sets out.

mod gaps;
mod manifold;
mod patrols;
mod prowl;
mod rules;
mod sneak;

use std::rc::Rc;

use super::job::Live;
use super::{Engine, Job, Response};
use crate::InputError;
use crate::error::refuse;
use crate::meter::Meter;
use crate::scene::{Markers, Settings};
use crate::stealth::{Garrison, Ground};
pub use gaps::{GapsRequest, GapsResponse, SeenResponse};
pub(super) use gaps::{gaps, seen};
pub(super) use manifold::manifold;
pub use manifold::{GuardManifold, ManifoldRequest, ManifoldResponse};
pub use patrols::{ConesResponse, PatrolsResponse};
pub(super) use patrols::{cones, patrols};
pub use prowl::{ProwlRequest, ProwlResponse};
pub(super) use prowl::{Remembered, prowl};
pub(super) use sneak::sneak;
pub use sneak::{SneakResponse, Waystation};

impl Engine {
    fn beat<'a>(&'a self, settings: &'a Settings) -> Result<Ground<'a>, InputError> {
        settings.validate()?;
        let ((graph, landmarks), sampled) = (self.landmarks()?, self.sampled()?);
        Ok(Ground {
            surfaces: self.surfaces(),
            graph,
            landmarks,
            settings,
            optics: sampled.map(|sampled| &sampled.panorama.optics),
        })
    }

    /// Refuses a scene with no guards, in which nothing is ever seen and every answer would mislead.
    fn guarded<'a>(
        &'a self,
        markers: &Markers,
        settings: &'a Settings,
    ) -> Result<(Ground<'a>, Garrison), InputError> {
        let ground = self.beat(settings)?;
        let garrison = Garrison::new(&ground, &markers.stealth)?;
        if garrison.patrols.is_empty() {
            refuse!("the level has no guards");
        }
        Ok((ground, garrison))
    }
}

fn job<R: Clone + 'static>(
    engine: &Engine,
    request: &R,
    answer: impl AsyncFnOnce(&Engine, &R, &Meter) -> Result<Response, InputError> + 'static,
) -> Job {
    let (engine, request, live) = (engine.clone(), request.clone(), Rc::<Live>::default());
    Job::live(live.clone(), async move { answer(&engine, &request, &live.meter).await })
}
