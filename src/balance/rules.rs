//! Checks the scene's rules, which are the constraints that the paper proposes (section 9.1.1).

use serde::Serialize;

use super::arena::{Arena, Extent, Footing, Site};
use super::by_rays;
use super::first_sight::line_between;
use super::meeting::{meeting_points, meeting_points_among};
use super::trip::Trip;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Point, convex};
use crate::mesh::{Expansion, Mesh, Spot, TriangleId};
use crate::scene::{Position, Rule};
use crate::sight::{Coverage, Gaze, Zone};

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Verdict {
    /// The rule, in words.
    pub name: String,
    pub passed: bool,
    /// The rule could not be checked, and so has not passed.
    pub error: bool,
    /// What was found.
    pub message: String,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Evidence {
    /// Routes and lines of sight.
    pub lines: Vec<Vec<Position>>,
    pub points: Vec<Position>,
    /// Floor that is unseen or out of reach.
    pub triangles: Vec<[Position; 3]>,
}

/// Whether a rule passes, what was found, and the evidence.
pub type Finding = Result<(bool, String, Evidence), InputError>;

/// Checks the rules about guards, which are another analysis' matter.
pub trait Warden {
    /// With no site, the player's entry or goal.
    fn unseen_route(&self, arena: &Arena, ends: [Option<Site>; 2], exists: bool) -> Finding;
    fn watched(&self, arena: &Arena, zone: &Zone, seconds: f64) -> Finding;
}

/// At most two decimals, with no trailing zeros.
pub fn figure(value: f64) -> String {
    let decimals = if value != 0.0 && value.abs() < 0.1 {
        (1.0 - libm::log10(value.abs()).floor()).min(12.0)
    } else {
        2.0
    };
    format!("{value:.*}", decimals as usize).trim_end_matches('0').trim_end_matches('.').into()
}

/// With as many decimals as it takes not to look like a limit that it is not.
pub fn beside(value: f64, limits: &[Option<f64>]) -> String {
    let misleads = limits.iter().flatten().any(|&limit| limit != value && figure(limit) == figure(value));
    if misleads { format!("{value:.6}") } else { figure(value) }
}

pub fn describe(rule: &Rule) -> String {
    match rule {
        Rule::NoSightline { from, to } => format!("No sightline from {from} to {to}"),
        Rule::Time { from, to, least, most } => match (least, most) {
            (Some(least), Some(most)) => format!("{from} to {to} takes {least} to {most} s"),
            (Some(least), None) => format!("{from} to {to} takes at least {least} s"),
            (None, Some(most)) => format!("{from} to {to} takes at most {most} s"),
            (None, None) => format!("A route leads from {from} to {to}"),
        },
        Rule::Lead { from, other, to, seconds } => {
            format!("{from} reach {to} at least {seconds} s before {other}")
        }
        Rule::Meeting { within } => format!("A meeting point lies in {within}"),
        Rule::Coverage { share } => format!("Cameras see at least {}% of the floor", figure(100.0 * share)),
        Rule::Reachable {} => "All floor can be reached".into(),
        Rule::UnseenRoute { exists, from, to } => format!(
            "{} unseen route leads from {} to {}",
            if *exists { "An" } else { "No" },
            from.as_deref().unwrap_or("the entry"),
            to.as_deref().unwrap_or("the goal")
        ),
        Rule::Watched { within, seconds } => format!(
            "All of {} is seen at least every {seconds} s",
            if within.is_empty() { "an area" } else { within }
        ),
    }
}

fn names(rule: &Rule) -> Vec<&str> {
    match rule {
        Rule::NoSightline { from, to } | Rule::Time { from, to, .. } => vec![from, to],
        Rule::Lead { from, other, to, .. } => vec![from, other, to],
        Rule::Meeting { within } | Rule::Watched { within, .. } => vec![within],
        Rule::UnseenRoute { from, to, .. } => [from, to].into_iter().flatten().map(String::as_str).collect(),
        Rule::Coverage { .. } | Rule::Reachable {} => Vec::new(),
    }
}

fn raised(mesh: &Mesh, triangle: TriangleId, part: [Point; 3]) -> [Position; 3] {
    part.map(|point| mesh.position_of(Spot { point, triangle }))
}

fn routes<const N: usize>(trips: [&Option<Trip>; N]) -> Evidence {
    Evidence {
        lines: trips.into_iter().flatten().map(|trip| trip.route.clone()).collect(),
        ..Evidence::default()
    }
}

impl Arena<'_> {
    pub fn check(&self, rule: &Rule) -> Verdict {
        let (name, found) = (describe(rule), self.find(rule));
        match found {
            Ok((passed, message, evidence)) => {
                let sampled = names(rule).into_iter().any(|name| super::recipe_named(self, name).is_some());
                let message = if sampled { message + ", on a sampled region" } else { message };
                Verdict { name, passed, error: false, message, evidence }
            }
            Err(error) => Verdict { name, error: true, message: error.to_string(), ..Verdict::default() },
        }
    }

    fn find(&self, rule: &Rule) -> Finding {
        let footing = |name: &str| self.footing(&self.site_or_region(name)?);
        let slack = self.seconds(16.0 * self.graph.mesh().tolerance());
        Ok(match rule {
            Rule::NoSightline { from, to } => {
                match self.sightline([&self.site_or_region(from)?, &self.site_or_region(to)?])? {
                    None if self.sampled.is_some() => {
                        (true, "no sampled ray finds one".into(), Evidence::default())
                    }
                    None => (true, "there is none".into(), Evidence::default()),
                    Some([a, b]) => {
                        let message = format!(
                            "there is one of {} m",
                            figure(a.distance(b) * self.settings.metres_per_unit)
                        );
                        (
                            false,
                            message,
                            Evidence { lines: vec![vec![a, b]], points: vec![a, b], ..Evidence::default() },
                        )
                    }
                }
            }
            &Rule::Time { ref from, ref to, least, most } => {
                if least.zip(most).is_some_and(|(least, most)| least > most) {
                    refuse!("its least time is above its greatest");
                }
                let trip = self.trip_between(&footing(from)?, &footing(to)?)?;
                let Some(Trip { seconds, .. }) = trip else {
                    return Ok((false, "no route leads there".into(), Evidence::default()));
                };
                let passed = least.is_none_or(|least| seconds >= least - slack)
                    && most.is_none_or(|most| seconds <= most + slack);
                (
                    passed,
                    format!(
                        "it takes {} s",
                        if passed { figure(seconds) } else { beside(seconds, &[least, most]) }
                    ),
                    routes([&trip]),
                )
            }
            Rule::Lead { from, other, to, seconds } => {
                let goal = footing(to)?;
                let (own, theirs) =
                    (self.trip_between(&footing(from)?, &goal)?, self.trip_between(&footing(other)?, &goal)?);
                let (passed, message) = match (&own, &theirs) {
                    (None, _) => (false, format!("{from} never get there")),
                    (Some(_), None) => (true, format!("{other} never get there")),
                    (Some(own), Some(theirs)) => {
                        let lead = theirs.seconds - own.seconds;
                        let (passed, side) =
                            (lead >= seconds - slack, if lead < 0.0 { "late" } else { "early" });
                        (
                            passed,
                            format!(
                                "they are {} s {side}",
                                beside(lead.abs(), &[Some(*seconds).filter(|_| !passed)])
                            ),
                        )
                    }
                };
                (passed, message, routes([&own, &theirs]))
            }
            Rule::Meeting { within } => self.meeting(&self.site_or_region(within)?)?,
            &Rule::Coverage { share } => self.coverage(share)?,
            Rule::Reachable {} => self.reachable()?,
            Rule::UnseenRoute { exists, from, to } => {
                let [from, to] =
                    [from, to].map(|name| name.as_ref().map(|name| self.site_or_region(name)).transpose());
                self.warden.unseen_route(self, [from?, to?], *exists)?
            }
            Rule::Watched { within, seconds } => {
                self.warden.watched(self, self.site_or_region(within)?.zone()?, *seconds)?
            }
        })
    }

    /// A point of each site, such that the two see each other.
    pub fn sightline(&self, sites: [&Site; 2]) -> Result<Option<[Position; 2]>, InputError> {
        match self.optics() {
            Some(optics) => by_rays::line_between(optics, sites),
            None => Ok(self.exact_sightline(sites)?.map(|ends| ends.map(Position::from))),
        }
    }

    fn exact_sightline(&self, sites: [&Site; 2]) -> Result<Option<[Point; 2]>, InputError> {
        let sight = &self.surfaces.sight;
        let spots = |site: &Site, places| site.spots(places, sight, "off the floor");
        Ok(match sites.map(|site| &site.extent) {
            [Extent::Floor(a), Extent::Floor(b)] => line_between(sight, [a, b]),
            [Extent::Floor(_), Extent::Points(_)] => {
                self.exact_sightline([sites[1], sites[0]])?.map(|[a, b]| [b, a])
            }
            [Extent::Points(places), Extent::Floor(zone)] => {
                let (mut gaze, eyes) = (Gaze::default(), spots(sites[0], places)?);
                let seen = eyes
                    .into_iter()
                    .filter_map(|eye| Some((eye.point, zone.largest_seen(sight, eye, &mut gaze)?)));
                seen.reduce(|best, next| if next.1.0 > best.1.0 { next } else { best })
                    .map(|(eye, (_, middle))| [eye, middle])
            }
            [Extent::Points(a), Extent::Points(b)] => {
                let (eyes, targets, mut expansion) =
                    (spots(sites[0], a)?, spots(sites[1], b)?, Expansion::default());
                let mut pairs = eyes.iter().flat_map(|&eye| targets.iter().map(move |&target| [eye, target]));
                pairs
                    .find(|&[eye, target]| expansion.sees(sight, eye, target))
                    .map(|pair| pair.map(|spot| spot.point))
            }
        })
    }

    /// Refuses unless every team can take part.
    fn all_teams(&self) -> Result<Vec<(String, Footing)>, InputError> {
        let mut problems = Vec::new();
        let teams = self.playing(&mut problems)?;
        problems.first().map_or(Ok(teams), |problem| Err(InputError::new(problem)))
    }

    fn meeting(&self, site: &Site) -> Finding {
        let (teams, Footing::Floor(zone)) = (self.all_teams()?, self.footing(site)?) else {
            return Err(site.has_no_floor());
        };
        if teams.len() < 2 {
            refuse!("it needs two teams");
        }
        let floods = teams.iter().map(|team| self.flood(&team.1, &[])).collect::<Result<Vec<_>, _>>()?;
        let meetings = meeting_points(self.graph, &floods);
        Ok(
            match meeting_points_among(self.graph, &floods, |spot| zone.contains(self.graph.mesh(), spot))
                .first()
            {
                Some(meeting) => {
                    let message = format!("teams meet there at {} s", figure(self.seconds(meeting.distance)));
                    (
                        true,
                        message,
                        Evidence {
                            points: vec![self.graph.mesh().position_of(meeting.spot)],
                            ..Evidence::default()
                        },
                    )
                }
                None if meetings.is_empty() => (false, "the teams never meet".into(), Evidence::default()),
                None => {
                    let points =
                        meetings.iter().map(|meeting| self.graph.mesh().position_of(meeting.spot)).collect();
                    (false, "they meet only outside it".into(), Evidence { points, ..Evidence::default() })
                }
            },
        )
    }

    fn coverage(&self, share: f64) -> Finding {
        if !(0.0..=1.0).contains(&share) {
            refuse!("a share lies between 0 and 1, such as 0.95");
        }
        let (sight, cameras) = (&self.surfaces.sight, &self.markers.cameras);
        let eyes = cameras.iter().filter_map(|camera| Some((sight.locate(camera.place)?, camera.lens)));
        let mut triangles = Vec::new();
        let mut unseen = |triangle, piece: &[Point]| {
            triangles.extend(convex::fan(piece).map(|part| raised(sight, triangle, part)))
        };
        let seen = if let Some((tiling, panorama)) = self.sampled {
            let mut left = panorama.all();
            eyes.for_each(|(eye, lens)| drop(panorama.take(eye, &lens, &mut left)));
            tiling.pieces_of(&left, &mut unseen);
            1.0 - panorama.area(&left) / panorama.area(&panorama.all())
        } else {
            let mut coverage = Coverage::new(sight);
            eyes.for_each(|(eye, lens)| _ = coverage.add(eye, &lens));
            coverage.pieces().iter().for_each(|(triangle, piece)| unseen(*triangle, piece));
            coverage.share()
        };
        let (passed, percent) = (seen >= share, 100.0 * seen);
        let points = cameras.iter().map(|camera| sight.echo(camera.place)).collect();
        let evidence = Evidence { points, triangles, ..Evidence::default() };
        Ok((
            passed,
            format!("they see {}%", beside(percent, &[Some(100.0), Some(100.0 * share).filter(|_| !passed)])),
            evidence,
        ))
    }

    fn reachable(&self) -> Finding {
        let start = self
            .markers
            .start
            .map(|start| Site { name: "the start".into(), extent: Extent::Points(vec![start]) });
        let mut walkers = self.all_teams()?;
        walkers
            .extend(start.map(|site| self.footing(&site).map(|footing| (site.name, footing))).transpose()?);
        if walkers.is_empty() {
            refuse!("it needs a team or a start");
        }
        let walk = self.graph.mesh();
        for (name, footing) in &walkers {
            let flood = self.flood(footing, &[])?;
            let mut reached = vec![false; walk.component_areas().len()];
            flood.sources().for_each(|(spot, _)| reached[walk.component(spot.triangle)] = true);
            let cut_off = walk.triangles().filter(|&triangle| !reached[walk.component(triangle)]);
            let triangles: Vec<_> =
                cut_off.map(|triangle| raised(walk, triangle, walk.corners(triangle))).collect();
            if !triangles.is_empty() {
                let area = triangles
                    .iter()
                    .map(|corners| convex::area(&corners.map(|corner| corner.point)))
                    .sum::<f64>()
                    * self.settings.metres_per_unit.powi(2);
                let message = format!("{} m² cannot be reached from {name}", figure(area));
                return Ok((false, message, Evidence { triangles, ..Evidence::default() }));
            }
        }
        Ok((true, "nothing is cut off".into(), Evidence::default()))
    }
}
