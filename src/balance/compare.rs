//! What differs between two revisions of a level.

use serde::Serialize;

use super::arena::{Arena, Site};
use super::rules::{Verdict, describe, figure};
use super::sightlines::{Sightline, Sightlines};
use super::timings::Timings;
use crate::InputError;

use crate::mesh::Expansion;
use crate::scene::{MarkKind, Position, Rule};

/// Smaller changes of a time, in seconds, do not show in two decimals.
const SMALLEST_CHANGE: f64 = 0.005;
/// Sight is compared between this many teams and areas, the first in the scene.
const MOST_SITES: usize = 24;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Comparison {
    /// Those that moved, the largest move first.
    pub timings: Vec<TimeChange>,
    pub sightlines: Vec<SightChange>,
    /// Those whose outcome changed.
    pub rules: Vec<RuleChange>,
    /// The rules that only the earlier revision has, and those that only the later has. An edited one is in both.
    pub rules_removed: Vec<String>,
    pub rules_added: Vec<String>,
    /// What could not be compared.
    pub problems: Vec<String>,
}

/// A time is absent where there is no route, or where a revision lacks the team or the area.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TimeChange {
    pub name: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Before and after.
    pub routes: [Vec<Position>; 2],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SightChange {
    pub name: String,
    /// If not, it has closed.
    pub opened: bool,
    pub ends: [Position; 2],
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct RuleChange {
    pub before: Verdict,
    pub after: Verdict,
}

impl Timings {
    /// Every figure, by name, with its route.
    pub fn listed(&self) -> Listed {
        let mut all = Vec::new();
        let of = |trip: &Option<super::Trip>| trip.as_ref().map(|trip| (trip.seconds, trip.route.clone()));
        for each in &self.encounters {
            let [a, b] = &each.teams;
            for (what, moment) in [("First sight", each.sight), ("First touch", each.touch)] {
                all.push((
                    format!("{what} of {}", [a.min(b), a.max(b)].map(String::as_str).join(" and ")),
                    moment.map(|moment| (moment.seconds, moment.at.to_vec())),
                ));
            }
        }
        for site in &self.sites {
            for (team, arrival) in self.teams.iter().zip(&site.arrivals) {
                all.push((format!("{team} to {}", site.name), of(&arrival.best)));
                all.push((format!("{team} to {}, worst spawn", site.name), of(&arrival.worst)));
            }
        }
        all.extend(
            self.rotations
                .iter()
                .map(|each| (format!("Rotation from {} to {}", each.from, each.to), of(&each.trip))),
        );
        all
    }
}

/// Each arena comes with its ranked sightlines. The later one's rules are checked on both.
pub fn compare(arenas: [&Arena; 2], ranked: [&Sightlines; 2]) -> Result<Comparison, InputError> {
    let [before, after] = [arenas[0].timings()?, arenas[1].timings()?];
    let mut found = Comparison { timings: moved(before.listed(), after.listed()), ..Comparison::default() };
    found
        .problems
        .extend(before.problems.iter().map(|problem| format!("in the earlier revision, {problem}")));
    found.problems.extend(after.problems.iter().map(|problem| format!("in the later revision, {problem}")));

    let teams = arenas[1].markers.teams.iter().map(|team| team.name.as_str());
    let names: Vec<&str> = teams.chain(arenas[1].marked(&[MarkKind::Area])).collect();
    if names.len() > MOST_SITES {
        found.problems.push(format!("sight is compared between the first {MOST_SITES} teams and areas only"));
    }
    let in_both = |name: &&str| Some([arenas[0].site(name).ok()?, arenas[1].site(name).ok()?]);
    let sites: Vec<[Site; 2]> = names.iter().take(MOST_SITES).filter_map(in_both).collect();
    for (a, b) in sites.iter().enumerate().flat_map(|(i, a)| sites[i + 1..].iter().map(move |b| (a, b))) {
        if let [Ok(old), Ok(new)] = [0, 1].map(|side| arenas[side].sightline([&a[side], &b[side]]))
            && let Some(ends) = old.xor(new)
        {
            found.sightlines.push(SightChange {
                name: format!("{} to {}", a[0].name, b[0].name),
                opened: new.is_some(),
                ends,
            });
        }
    }
    for side in [1, 0] {
        let Sightlines { longest, narrow } = ranked[side];
        for line in
            longest.iter().chain(narrow).filter(|line| !stands_in(line, arenas[1 - side], ranked[1 - side]))
        {
            let metres = figure(line.length * arenas[side].settings.metres_per_unit);
            let name = format!("A {} line of {metres} m", if line.gap.is_some() { "narrow" } else { "long" });
            if found.sightlines.iter().all(|known| known.ends != line.ends) {
                found.sightlines.push(SightChange { name, opened: side == 1, ends: line.ends });
            }
        }
    }

    let [old, new] = arenas.map(|arena| &arena.questions.rules);
    let only = |own: &[Rule], other: &[Rule]| {
        own.iter().filter(|rule| !other.contains(rule)).map(describe).collect()
    };
    if !old.is_empty() {
        (found.rules_removed, found.rules_added) = (only(old, new), only(new, old));
    }
    for rule in new {
        let [before, after] = arenas.map(|arena| arena.check(rule));
        if (before.passed, before.error) != (after.passed, after.error) {
            found.rules.push(RuleChange { before, after });
        }
    }
    Ok(found)
}

/// Whether another revision has this line too, or one that differs from it only a little.
fn stands_in(line: &Sightline, arena: &Arena, ranked: &Sightlines) -> bool {
    let (sight, [a, b]) = (&arena.surfaces.sight, line.ends);
    let near = |c: Position, d: Position| a.distance(c).max(b.distance(d)) < 0.03 * line.length;
    // A ranked line grazes a corner, so it is tried a hair to each side.
    let clear = [-1.0, 1.0].into_iter().any(|side| {
        if let Some(optics) = arena.optics() {
            let [from, to] = [a, b].map(|end| {
                sight.locate(end.into()).or_else(|| sight.nearest(end.into(), 0.01 * line.length))
            });
            return from.zip(to).is_some_and(|(from, to)| optics.sees(optics.eye(from), optics.target(to)));
        }
        let [a, b] = [a.point, b.point];
        let spots = [0.02, 0.98].map(|share| {
            let at = a.towards(b, share) + (b - a).left().unit() * (4.0 * side * sight.tolerance());
            sight.locate(crate::scene::Place { floor: line.floor, ..at.into() })
        });
        spots[0].zip(spots[1]).is_some_and(|(from, to)| Expansion::default().sees(sight, from, to))
    });
    clear
        || ranked
            .longest
            .iter()
            .chain(&ranked.narrow)
            .any(|&Sightline { ends: [c, d], .. }| near(c, d) || near(d, c))
}

type Listed = Vec<(String, Option<(f64, Vec<Position>)>)>;

fn moved(before: Listed, after: Listed) -> Vec<TimeChange> {
    let mut changes: Vec<TimeChange> = Vec::new();
    let mut places = std::collections::HashMap::new();
    for (side, (name, figure)) in
        after.into_iter().map(|each| (1, each)).chain(before.into_iter().map(|each| (0, each)))
    {
        let place = *places.entry(name.clone()).or_insert_with(|| {
            changes.push(TimeChange { name, before: None, after: None, routes: Default::default() });
            changes.len() - 1
        });
        let (change, (seconds, route)) = (&mut changes[place], figure.unzip());
        *(if side == 0 { &mut change.before } else { &mut change.after }) = seconds;
        change.routes[side] = route.unwrap_or_default();
    }
    let size = |change: &TimeChange| match (change.before, change.after) {
        (Some(before), Some(after)) => (after - before).abs(),
        (None, None) => 0.0,
        _ => f64::INFINITY,
    };
    // With one spawn, the worst is the best again.
    changes.dedup_by(|next, last| {
        next.name.starts_with(&last.name)
            && (next.before, next.after) == (last.before, last.after)
            && next.routes == last.routes
    });
    changes.retain(|change| size(change) >= SMALLEST_CHANGE);
    crate::geometry::ranked(&changes.iter().map(|change| -size(change)).collect::<Vec<_>>())
        .into_iter()
        .map(|i| changes[i].clone())
        .collect()
}
