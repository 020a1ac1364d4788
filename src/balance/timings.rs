//! When each team gets to each named area, and when the teams first see and touch each other.

use serde::Serialize;

use super::arena::{Arena, Footing};
use super::reach::Reach;
use super::trip::Trip;
use super::{by_rays, first_sight, meeting_points};
use crate::InputError;
use crate::error::refuse;

use crate::scene::{MarkKind, Position};

const MOST_SITES: usize = 256;
const MOST_SPAWNS: usize = 256;
const MOST_TEAMS: usize = 16;
/// Rotations are listed between this many areas, the first in the scene.
const MOST_ROTATED: usize = 16;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Timings {
    /// Those that can take part.
    pub teams: Vec<String>,
    /// The named areas and groups of points.
    pub sites: Vec<SiteTimes>,
    pub rotations: Vec<Rotation>,
    /// For each two teams, the earliest sight first.
    pub encounters: Vec<Encounter>,
    /// Why a team or an area has no figures.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SiteTimes {
    pub name: String,
    /// For each team.
    pub arrivals: Vec<Arrival>,
    /// The team that is there first. Absent if none gets there, or if two tie.
    pub first: Option<String>,
    /// How many seconds later the next team comes, if one does.
    pub margin: Option<f64>,
}

/// A trip is absent if its spawn has no route there.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Arrival {
    pub best: Option<Trip>,
    pub worst: Option<Trip>,
}

/// From the edge of one area to the edge of another. The way back is listed only where there are links.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Rotation {
    pub from: String,
    pub to: String,
    pub trip: Option<Trip>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Encounter {
    pub teams: [String; 2],
    pub sight: Option<Moment>,
    pub touch: Option<Moment>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Moment {
    pub seconds: f64,
    /// Where each of the two teams stands.
    pub at: [Position; 2],
}

impl Arena<'_> {
    /// Each team that can take part, and why the others cannot.
    pub(super) fn playing(&self, problems: &mut Vec<String>) -> Result<Vec<(String, Footing)>, InputError> {
        let teams = &self.markers.teams;
        if teams.len() > MOST_TEAMS || teams.iter().map(|team| team.spawns.len()).sum::<usize>() > MOST_SPAWNS
        {
            refuse!("timings take up to {MOST_TEAMS} teams and {MOST_SPAWNS} spawn points");
        }
        let found = teams.iter().filter_map(|team| Some((&*team.name, self.team(&team.name)?)));
        Ok(self.usable(found, problems))
    }

    fn usable<'n>(
        &self,
        sites: impl Iterator<Item = (&'n str, Result<super::Site, InputError>)>,
        problems: &mut Vec<String>,
    ) -> Vec<(String, Footing)> {
        let each = sites.filter_map(|(name, site)| {
            let footing = site.and_then(|site| self.footing(&site));
            Some((name.into(), footing.map_err(|problem| problems.push(problem.to_string())).ok()?))
        });
        each.collect()
    }

    pub fn timings(&self) -> Result<Timings, InputError> {
        let mut timings = Timings::default();
        let teams = self.playing(&mut timings.problems)?;
        let names = self.marked(&[MarkKind::Area, MarkKind::Group]);
        if names.len() > MOST_SITES {
            refuse!(
                "timings take up to {MOST_SITES} named areas and groups, and the level has {}",
                names.len()
            );
        }
        let sites = self
            .usable(names.iter().filter_map(|&name| Some((name, self.mark(name)?))), &mut timings.problems);
        timings.teams = teams.iter().map(|team| team.0.clone()).collect();

        let mut arrivals = vec![Vec::new(); sites.len()];
        for (_, team) in &teams {
            let mut trips = vec![Vec::new(); sites.len()];
            for spawn in team.corners(self.graph.mesh()) {
                let flood = self.flood(&Footing::Points(vec![spawn]), &[])?;
                sites.iter().zip(&mut trips).for_each(|(site, trips)| trips.push(self.trip(&flood, &site.1)));
            }
            for (arrivals, trips) in arrivals.iter_mut().zip(trips) {
                let longer = |a: &&Option<Trip>, b: &&Option<Trip>| seconds_of(a).total_cmp(&seconds_of(b));
                let [best, worst] = [trips.iter().min_by(longer), trips.iter().max_by(longer)]
                    .map(|trip| trip.cloned().flatten());
                arrivals.push(Arrival { best, worst });
            }
        }
        let ranked =
            sites.iter().zip(arrivals).map(|(site, arrivals)| self.ranked(&site.0, arrivals, &timings.teams));
        timings.sites = ranked.collect();

        let mut areas: Vec<_> = sites.iter().filter(|site| matches!(site.1, Footing::Floor(_))).collect();
        if areas.len() > MOST_ROTATED {
            timings
                .problems
                .push(format!("rotations are listed between the first {MOST_ROTATED} areas only"));
            areas.truncate(MOST_ROTATED);
        }
        for (i, (from, start)) in areas.iter().enumerate() {
            let ends =
                areas.iter().enumerate().filter(|&(j, _)| j > i || (j < i && !self.graph.jumps().is_empty()));
            let targets: Vec<_> =
                ends.clone().flat_map(|(_, end)| end.1.corners(self.graph.mesh())).collect();
            if !targets.is_empty() {
                let flood = self.flood(start, &targets)?;
                let rotations = ends.map(|(_, (to, end))| Rotation {
                    from: from.clone(),
                    to: to.clone(),
                    trip: self.trip_from(start, &flood, end),
                });
                timings.rotations.extend(rotations);
            }
        }
        timings.encounters = self.encounters(&teams)?;
        Ok(timings)
    }

    fn ranked(&self, name: &str, arrivals: Vec<Arrival>, teams: &[String]) -> SiteTimes {
        let times: Vec<f64> = arrivals.iter().map(|arrival| seconds_of(&arrival.best)).collect();
        let order = crate::geometry::ranked(&times);
        let margin =
            order.get(1).map(|&second| times[second] - times[order[0]]).filter(|margin| margin.is_finite());
        let tied = margin.is_some_and(|margin| margin <= self.seconds(16.0 * self.graph.mesh().tolerance()));
        let first = order
            .first()
            .filter(|&&first| times[first].is_finite() && !tied)
            .map(|&first| teams[first].clone());
        SiteTimes { name: name.into(), arrivals, first, margin: if tied { Some(0.0) } else { margin } }
    }

    fn encounters(&self, teams: &[(String, Footing)]) -> Result<Vec<Encounter>, InputError> {
        if teams.len() < 2 {
            return Ok(Vec::new());
        }
        let floods = teams.iter().map(|team| self.flood(&team.1, &[])).collect::<Result<Vec<_>, _>>()?;
        let (mut reaches, mut posts) = (Vec::new(), Vec::new());
        for flood in &floods {
            match self.optics() {
                Some(optics) => {
                    posts.push(by_rays::posts(self.surfaces, optics, flood, by_rays::FOR_A_MOMENT)?)
                }
                None => reaches.push(Reach::new(self.surfaces, flood)),
            }
        }
        let meetings = meeting_points(self.graph, &floods);
        let mut encounters = Vec::new();
        for (a, b) in (0..teams.len()).flat_map(|a| (a + 1..teams.len()).map(move |b| (a, b))) {
            let touch = meetings.iter().find(|meeting| meeting.teams == [a, b]);
            let sight = match self.optics() {
                Some(optics) => by_rays::first_sight(optics, [&posts[a], &posts[b]]),
                None => first_sight::first_sight(&self.surfaces.sight, [&reaches[a], &reaches[b]])
                    .map(|(distance, at)| (distance, at.map(Position::from))),
            };
            encounters.push(Encounter {
                teams: [a, b].map(|team| teams[team].0.clone()),
                sight: sight.map(|(distance, at)| Moment { seconds: self.seconds(distance), at }),
                touch: touch.map(|touch| Moment {
                    seconds: self.seconds(touch.distance),
                    at: [self.graph.mesh().position_of(touch.spot); 2],
                }),
            });
        }
        let times: Vec<f64> =
            encounters.iter().map(|each| each.sight.map_or(f64::INFINITY, |sight| sight.seconds)).collect();
        Ok(crate::geometry::ranked(&times).into_iter().map(|i| encounters[i].clone()).collect())
    }
}

fn seconds_of(trip: &Option<Trip>) -> f64 {
    trip.as_ref().map_or(f64::INFINITY, |trip| trip.seconds)
}
