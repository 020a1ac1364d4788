//! The earliest route that no guard notices, and where the player can be meanwhile.
//!
//! A first search runs on samples of the floor. A second runs on the spots of its route alone, with every
//! straight line between them, which takes the grid's steps out. What comes of that is checked once more.

mod lattice;
mod run;
mod search;
mod whereabouts;

use std::collections::BTreeMap;

use super::vigil::gaps;
use super::{Garrison, Ground, Stretch, Vigil};
use crate::InputError;
use crate::error::refuse;
use crate::field::Tiling;
use crate::geometry::Buckets;
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::walk::Router;
use lattice::{Lattice, Move, straight};
pub use run::{Margin, Run, Sighting};
use search::{Search, Terms};
use whereabouts::Whereabouts;

/// A route that fails its check is searched for again, with exact timelines for up to this many spots.
const MOST_EXACT: usize = 600;
/// No further guard is tried as the one that closes the way, once the tries have taken this much work.
const BLAME_WORK: u64 = 1_500_000_000;
/// A bend or a wait is kept only if it gains this many seconds.
const WORTH_A_BEND: f64 = 0.01;
/// A straight line skips at most this many spots of the first route.
const LONGEST_CUT: usize = 120;

/// A guard that closes the way.
#[derive(Clone, Copy, Debug)]
pub struct Blocker {
    pub guard: usize,
    /// Where the player gets no farther.
    pub spot: Spot,
    /// Whether a route was found without this guard.
    pub alone: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    /// The shortest route, with no wait. Absent if walls alone bar the way.
    pub sprint: Option<Run>,
    /// Where it is first noticed.
    pub caught: Option<Sighting>,
    pub route: Option<Run>,
    pub blocker: Option<Blocker>,
    /// The latest arrival that was looked for, in seconds.
    pub searched: f64,
    /// Whether the limit of work brought that forward.
    pub cut_short: bool,
}

/// When the player can be at each sample of a tiling of the walk mesh, unseen.
#[derive(Debug)]
pub struct Prowl {
    pub stays: Buckets<Stretch>,
    /// It is known up to this time.
    pub until: f64,
}

/// A player among guards. Spots lie on the walk mesh.
pub struct Heist<'a> {
    pub ground: &'a Ground<'a>,
    pub garrison: &'a Garrison,
    pub tiling: &'a Tiling,
    pub entries: &'a [Spot],
    pub meter: &'a Meter,
}

/// What all searches of one heist share.
struct Field {
    lattice: Lattice,
    vigil: Vigil,
    whereabouts: Whereabouts,
    everyone: Vec<bool>,
}

impl Heist<'_> {
    fn pace(&self) -> f64 {
        self.ground.settings.pace()
    }

    /// The lattice's numbers of the entries.
    fn starts(&self) -> Vec<u32> {
        (self.tiling.spots.len() as u32..).take(self.entries.len()).collect()
    }

    fn lattice(&self, goals: &[Spot]) -> Lattice {
        Lattice::new(self.ground.surfaces, self.tiling, &[self.entries, goals].concat(), self.pace())
    }

    async fn field(&self, lattice: Lattice) -> Result<Field, InputError> {
        let spots: Vec<Spot> = lattice.spots.iter().map(|&spot| self.ground.in_sight_mesh(spot)).collect();
        self.meter.stage(0.35);
        let vigil = Vigil::new(self.ground, self.garrison, &spots, self.tiling.spacing(), self.meter).await?;
        self.meter.stage(0.9);
        Ok(Field {
            lattice,
            vigil,
            everyone: vec![true; self.garrison.patrols.len()],
            whereabouts: Whereabouts::new(self.garrison),
        })
    }

    fn terms<'a>(
        &'a self,
        field: &'a Field,
        timeline: &'a dyn Fn(usize, &mut Vec<Stretch>),
        until: f64,
    ) -> Terms<'a> {
        let (Self { ground, garrison, .. }, Field { lattice, whereabouts, .. }) = (self, field);
        Terms {
            ground,
            garrison,
            whereabouts,
            lattice,
            timeline,
            to_goal: None,
            until,
            checked: &field.everyone,
            gain: 1e-4,
        }
    }

    pub async fn prowl(&self, until: f64) -> Result<Prowl, InputError> {
        let field = self.field(self.lattice(&[])).await?;
        let timeline = |spot, seen: &mut _| field.vigil.timeline(self.garrison, spot, until, None, seen);
        let (terms, mut stays) = (self.terms(&field, &timeline, until), Buckets::empty());
        let mut search = Search::new(&terms);
        search.run(&self.starts(), self.meter).await;
        (0..self.tiling.spots.len()).for_each(|spot| stays.push(&search.stays(spot).collect::<Vec<_>>()));
        Ok(Prowl { stays, until: search.searched })
    }

    pub async fn attempt(&self, goals: &[Spot]) -> Result<Attempt, InputError> {
        let (Self { ground, garrison, .. }, lattice, starts) = (self, self.lattice(goals), self.starts());
        let ends: Vec<u32> = (starts[starts.len() - 1] + 1..).take(goals.len()).collect();
        let times = lattice.times_to(&ends, |_| true);
        let start =
            starts.iter().copied().min_by_key(|&start| times[start as usize].0.to_bits()).unwrap_or_default();
        let (shortest, end) = times[start as usize];
        let [from, to] = [start, if shortest.is_finite() { end } else { ends[0] }]
            .map(|spot| lattice.spots[spot as usize]);
        let Some(stops) = ground.route(&mut Router::default(), from, to) else {
            return Ok(Attempt::default());
        };
        let sprint = Run::sprint(&stops, self.pace());
        let Some(sightings) = sprint.sightings(ground, garrison) else {
            refuse!(
                "the shortest route runs exactly along a wall, and cannot be checked. Give the player a body radius"
            );
        };
        let caught = sightings.iter().copied().find(|sighting| sighting.is_noticed(garrison));
        // Each guard in turn may hold the player up for a round.
        let held_up = (garrison.patrols.iter().map(|patrol| patrol.period).sum::<f64>()
            + garrison.longest_round())
        .min(super::LONGEST_SPAN);
        let until = (3.0 * sprint.seconds() + held_up.max(garrison.span.seconds).max(30.0)).ceil();
        let mut attempt = Attempt {
            route: caught.is_none().then(|| sprint.clone()),
            sprint: Some(sprint),
            caught,
            blocker: None,
            searched: until,
            cut_short: false,
        };
        let Some(caught) = caught else { return Ok(attempt) };
        if shortest.is_infinite() {
            refuse!(
                "the way to the goal is too fine for samples {} units apart. Space them closer",
                self.tiling.spacing()
            );
        }

        let (field, mut exact) = (self.field(lattice).await?, BTreeMap::new());
        // Checking moves is most of the work, so a guard is checked only once it has caught some route.
        let mut checked = vec![garrison.notice > 0.0; garrison.patrols.len()];
        sightings.iter().for_each(|sighting| checked[sighting.guard] = true);
        let reached = loop {
            let (rough, spots) = match self.search(&field, &ends, until, None, &checked, &exact).await {
                Ok(found) => found,
                Err((reached, searched)) => {
                    (attempt.searched, attempt.cut_short) = (searched, searched < until);
                    break reached;
                }
            };
            let seen_by =
                rough.sightings(ground, garrison).into_iter().flatten().map(|sighting| sighting.guard);
            if seen_by.filter(|&guard| !std::mem::replace(&mut checked[guard], true)).count() > 0 {
                continue;
            }
            let smooth = self.smoothed(&field, &rough, &spots).await;
            if let Some(mut route) =
                smooth.iter().chain([&rough]).find(|run| run.passes(ground, garrison)).cloned()
            {
                route.gather_waits(ground, garrison);
                return Ok(Attempt { route: Some(route), ..attempt });
            }
            // A glimpse between two of a guard's steps has spoilt a wait, and will spoil those beside it.
            let waits = rough.halts.iter().zip(spots).filter(|(halt, _)| halt.times[1] > halt.times[0]);
            let near = waits.flat_map(|(_, spot)| {
                field.lattice.moves[spot as usize].iter().map(|step| step.to).chain([spot])
            });
            let known = exact.len();
            for spot in near.map(|spot| spot as usize) {
                exact.entry(spot).or_insert_with(|| {
                    garrison.timeline(ground, ground.in_sight_mesh(field.lattice.spots[spot]), until)
                });
            }
            if exact.len() == known || exact.len() > MOST_EXACT {
                refuse!(
                    "every route that the samples offer fails its check, so there is no answer. Space them closer"
                );
            }
        };

        self.meter.stage(1.0);
        let mut suspects = self.suspects(&field, &reached, &times);
        let at_entry = caught.times[0] == 0.0 && garrison.notice == 0.0 && starts.len() == 1;
        if suspects.is_empty() || at_entry {
            suspects = vec![(caught.guard, caught.spot)];
        }
        attempt.blocker = Some(Blocker { guard: suspects[0].0, spot: suspects[0].1, alone: false });
        // A guard far from where the player is stopped may still be the one whose timing spoils it.
        let (others, spot, began) = (0..checked.len(), suspects[0].1, self.meter.spent());
        let others: Vec<_> =
            others.filter(|&guard| !at_entry && suspects.iter().all(|known| known.0 != guard)).collect();
        let all = suspects.into_iter().chain(others.into_iter().map(|guard| (guard, spot)));
        for (guard, spot) in all.take_while(|_| self.meter.spent() - began < BLAME_WORK) {
            let others: Vec<bool> = (0..checked.len()).map(|other| other != guard).collect();
            if self.search(&field, &ends, until, Some(guard), &others, &BTreeMap::new()).await.is_ok() {
                attempt.blocker = Some(Blocker { guard, spot, alone: true });
                break;
            }
        }
        Ok(attempt)
    }

    /// A route with the numbers of its spots. Or else which spots were reached, and the latest arrival that
    /// was looked for. Some spots have exact timelines.
    async fn search(
        &self,
        field: &Field,
        goals: &[u32],
        until: f64,
        absent: Option<usize>,
        checked: &[bool],
        exact: &BTreeMap<usize, Vec<Stretch>>,
    ) -> Result<(Run, Vec<u32>), (Vec<bool>, f64)> {
        let (Self { garrison, .. }, Field { lattice, vigil, .. }, starts) = (self, field, self.starts());
        let timeline = |spot, seen: &mut Vec<Stretch>| match exact.get(&spot) {
            Some(known) => seen.clone_from(known),
            None => vigil.timeline(garrison, spot, until, absent, seen),
        };
        let mut seen = Vec::new();
        let always_seen = |spot| {
            vigil.shares(garrison, spot).sum::<f64>() > 0.99 && {
                timeline(spot, &mut seen);
                gaps(&seen, until).next().is_none()
            }
        };
        let always_seen: Vec<bool> = (0..lattice.spots.len()).map(always_seen).collect();
        let open = lattice.open_from(goals, true, &always_seen, garrison.notice);
        if starts.iter().all(|&start| !open[start as usize]) {
            let near = lattice.open_from(&starts, false, &always_seen, garrison.notice);
            return Err((near.iter().zip(always_seen).map(|(&near, seen)| near && !seen).collect(), until));
        }
        let to_goal: Vec<f64> =
            lattice.times_to(goals, |spot| open[spot as usize]).iter().map(|time| time.0).collect();
        let terms = Terms { to_goal: Some(&to_goal), checked, ..self.terms(field, &timeline, until) };
        let mut search = Search::new(&terms);
        let found = search.run(&starts, self.meter).await;
        found.ok_or_else(|| {
            ((0..open.len()).map(|spot| search.stays(spot).next().is_some()).collect(), search.searched)
        })
    }

    /// The guards that most watch the spots just beyond where the player gets, nearest to the goal first.
    fn suspects(&self, field: &Field, reached: &[bool], to_goal: &[(f64, u32)]) -> Vec<(usize, Spot)> {
        let steps = (0..to_goal.len()).filter(|&spot| reached[spot]).flat_map(|spot| {
            field.lattice.moves[spot]
                .iter()
                .map(|step| step.to as usize)
                .filter(move |&next| to_goal[next].0 < to_goal[spot].0)
        });
        let mut beyond: Vec<usize> = steps.filter(|&next| !reached[next]).collect();
        beyond.sort_by_key(|&spot| to_goal[spot].0.to_bits());
        let mut suspects: Vec<(usize, Spot)> = Vec::new();
        for spot in beyond {
            let keenest = field
                .vigil
                .shares(self.garrison, spot)
                .enumerate()
                .max_by_key(|guard| guard.1.abs().to_bits());
            if let Some((guard, _)) =
                keenest.filter(|&(guard, share)| share > 0.0 && suspects.iter().all(|known| known.0 != guard))
            {
                suspects.push((guard, field.lattice.spots[spot]));
            }
        }
        suspects
    }

    async fn smoothed(&self, field: &Field, rough: &Run, numbers: &[u32]) -> Option<Run> {
        let (spots, mut moves): (Vec<Spot>, _) =
            (rough.halts.iter().map(|halt| halt.spot).collect(), Vec::new());
        for (from, pair) in rough.halts.windows(2).enumerate() {
            let cut = |to: usize| {
                let seconds = straight(&self.ground.surfaces.walk, spots[from], spots[to], self.pace())?;
                Some(Move { is_cut: true, ..Move::on_foot(to as u32, seconds) })
            };
            let seconds = pair[1].times[0] - pair[0].times[1];
            let next = Move { by_link: pair[1].by_link, ..Move::on_foot(from as u32 + 1, seconds) };
            let cuts = (from + 2..spots.len().min(from + LONGEST_CUT)).filter_map(cut);
            moves.extend(cuts.chain([next]).map(|step| (from as u32, step)));
        }
        let (lattice, until) = (Lattice::of(spots, &moves), rough.seconds() + 0.1);
        let to_goal: Vec<f64> =
            lattice.times_to(&[numbers.len() as u32 - 1], |_| true).iter().map(|time| time.0).collect();
        let timeline = |spot: usize, seen: &mut _| {
            field.vigil.timeline(self.garrison, numbers[spot] as usize, until, None, seen)
        };
        let terms = Terms {
            lattice: &lattice,
            to_goal: Some(&to_goal),
            gain: WORTH_A_BEND,
            ..self.terms(field, &timeline, until)
        };
        Some(Search::new(&terms).run(&[0], self.meter).await?.0)
    }
}
