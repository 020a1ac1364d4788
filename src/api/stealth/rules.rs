//! The rules about guards.

use crate::api::Engine;
use crate::balance::{Arena, Evidence, Finding, Footing, Site, Warden, beside, figure, inner_corners};
use crate::error::refuse;
use crate::field::{Tiling, spread_over};
use crate::geometry::convex;
use crate::mesh::{Mesh, Spot};
use crate::meter::{Meter, finish};
use crate::sight::Zone;
use crate::stealth::Vigil;

/// An area is judged at about this many points.
const POINTS: f64 = 1000.0;
const SHOWN: usize = 60;

/// Points all over a zone, and just inside its corners.
fn points_of(mesh: &Mesh, zone: &Zone, spacing: f64) -> Vec<Spot> {
    let each = zone.pieces().flat_map(|(triangle, piece)| {
        let inside = convex::fan(piece).flat_map(move |part| spread_over(mesh, triangle, part, spacing));
        inside.chain(inner_corners(mesh, triangle, piece, 1e-3))
    });
    each.collect()
}

impl Warden for Engine {
    fn unseen_route(&self, arena: &Arena, [from, to]: [Option<Site>; 2], exists: bool) -> Finding {
        let (ground, garrison) = self.guarded(arena.markers, arena.settings)?;
        let (walk, stealth) = (&ground.surfaces.walk, &arena.markers.stealth);
        let spots = |site: Option<Site>, place, name| {
            Ok(match site.map(|site| arena.footing(&site)).transpose()? {
                None => vec![self.end(place, name)?],
                Some(Footing::Points(spots)) => spots,
                Some(Footing::Floor(zone)) => points_of(walk, &zone, 1.5 * Tiling::spacing_for(walk, 6000)),
            })
        };
        let [entries, goals]: [Result<_, crate::InputError>; 2] =
            [spots(from, stealth.entry, "entry"), spots(to, stealth.goal, "goal")];
        let found = finish(super::sneak::attempt(
            &ground,
            &garrison,
            arena.questions,
            [&entries?, &goals?],
            false,
            &Meter::default(),
        ))?;
        if found.cut_short {
            refuse!(
                "the search reached its limit of work at {} s. Space the samples wider",
                found.searched.floor()
            );
        }
        let evidence = Evidence {
            lines: found.route.iter().map(|route| route.iter().map(|point| point.at).collect()).collect(),
            points: found
                .waits
                .iter()
                .map(|wait| wait.at)
                .chain(found.blocker.map(|blocker| blocker.at))
                .collect(),
            ..Evidence::default()
        };
        Ok((found.route.is_some() == exists, found.verdict, evidence))
    }

    fn watched(&self, arena: &Arena, zone: &Zone, seconds: f64) -> Finding {
        let (ground, garrison) = self.guarded(arena.markers, arena.settings)?;
        let (sight, span) = (&ground.surfaces.sight, garrison.span);
        let spots =
            points_of(sight, zone, (zone.area() / POINTS).sqrt().max(sight.bounds().diagonal() / POINTS));
        let (vigil, mut seen) = (
            finish(Vigil::new(&ground, &garrison, &spots, arena.spacing() / 2.0, &Meter::default()))?,
            Vec::new(),
        );
        let gap = |(index, &spot)| {
            vigil.timeline(&garrison, index, span.seconds, None, &mut seen);
            (span.longest_gap(&seen).unwrap_or(f64::INFINITY), spot)
        };
        let mut gaps: Vec<(f64, Spot)> = spots.iter().enumerate().map(gap).collect();
        gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
        // The worst are timed again exactly, until one of those is the worst of all.
        let mut worst = (0.0, gaps[0].1);
        for (gap, spot) in &mut gaps {
            if *gap + Vigil::PRECISION <= worst.0 || worst.0 == f64::INFINITY {
                break;
            }
            *gap =
                span.longest_gap(&garrison.timeline(&ground, *spot, span.seconds)).unwrap_or(f64::INFINITY);
            worst = if *gap > worst.0 { (*gap, *spot) } else { worst };
        }
        let failing: Vec<Spot> = gaps.iter().filter(|each| each.0 > seconds).map(|each| each.1).collect();
        let shown = [worst.1].into_iter().chain(failing.iter().copied().step_by(failing.len() / SHOWN + 1));
        let within =
            if span.repeats { String::new() } else { format!(" in the first {} s", figure(span.seconds)) };
        let message = match worst.0 {
            f64::INFINITY => format!("some of it is never seen{within}"),
            gap => format!(
                "its longest gap{within} is {} s",
                beside(gap, &[Some(seconds).filter(|_| gap > seconds)])
            ),
        };
        Ok((
            worst.0 <= seconds,
            message,
            Evidence { points: shown.map(|spot| sight.position_of(spot)).collect(), ..Evidence::default() },
        ))
    }
}
