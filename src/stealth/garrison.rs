//! All the guards of a level, and the stretch of time in which they are judged together.

use serde::Serialize;

use super::vigil::{gaps, merge};
use super::{Ground, Patrol, Stretch};
use crate::InputError;
use crate::error::refuse;
use crate::mesh::Spot;
use crate::scene::{Guard, Stealth};

pub const LONGEST_SPAN: f64 = 7200.0;
/// Rounds that come back into step only later than this are taken never to.
const LONGEST_CYCLE: f64 = 600.0;

/// The time from 0 that heat maps and rules cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Span {
    pub seconds: f64,
    /// Whether every guard is then back at its start, so that the span stands for all time.
    pub repeats: bool,
}

impl Span {
    /// The share of the span that merged stretches take up.
    pub fn share_of(&self, seen: &[Stretch]) -> f64 {
        (seen.iter().fold(0.0, |sum, [from, to]| sum + (to - from)) / self.seconds).min(1.0)
    }

    /// The longest time that they leave, if there are any. Where all repeats, the end runs on into the start.
    pub fn longest_gap(&self, seen: &[Stretch]) -> Option<f64> {
        let across = seen.first()?[0] + (self.seconds - seen.last()?[1]);
        let within = gaps(seen, self.seconds).map(|[from, to]| to - from);
        Some(within.chain(Some(across).filter(|&across| self.repeats && across > 1e-9)).fold(0.0, f64::max))
    }
}

#[derive(Clone, Debug)]
pub struct Garrison {
    pub patrols: Vec<Patrol>,
    pub span: Span,
    /// The seconds on end for which a guard must see the player to notice.
    pub notice: f64,
}

impl Garrison {
    pub const MOST_GUARDS: usize = 64;

    /// Refuses if any patrol has a fault, as leaving a guard out would change the answer unseen.
    pub fn new(ground: &Ground, stealth: &Stealth) -> Result<Self, InputError> {
        let posted = Self::roster(stealth)?.iter().filter(|guard| !guard.waypoints.is_empty());
        let patrols = posted.map(|guard| Patrol::new(ground, guard)).collect::<Result<_, _>>();
        Self::of(patrols?, stealth)
    }

    /// The guards, if they are not too many.
    pub fn roster(stealth: &Stealth) -> Result<&[Guard], InputError> {
        if stealth.guards.len() > Self::MOST_GUARDS {
            refuse!("there are {} guards, and the limit is {}", stealth.guards.len(), Self::MOST_GUARDS);
        }
        Ok(&stealth.guards)
    }

    pub fn of(patrols: Vec<Patrol>, stealth: &Stealth) -> Result<Self, InputError> {
        let notice = stealth.notice.unwrap_or_default();
        if !(0.0..=60.0).contains(&notice) {
            refuse!("the time to notice must lie between 0 and 60 s, not {notice}");
        }
        if let Some(span) = stealth.span.filter(|span| !(1.0..=LONGEST_SPAN).contains(span)) {
            refuse!("the time span must lie between 1 and {LONGEST_SPAN} s, not {span}");
        }
        let mut garrison = Self { patrols, span: Span { seconds: 0.0, repeats: false }, notice };
        let longest = garrison.longest_round();
        let fits = |span: f64| {
            let whole =
                |patrol: &Patrol| (span - (span / patrol.period).round() * patrol.period).abs() < 1e-6;
            garrison.patrols.iter().all(|patrol| patrol.is_still() || whole(patrol))
        };
        let mut cycles =
            (1..=(LONGEST_CYCLE / longest).max(1.0) as u32).map(|rounds| f64::from(rounds) * longest);
        let drifting = (4.0 * longest / 60.0).ceil().max(5.0) * 60.0;
        let seconds =
            stealth.span.or_else(|| cycles.find(|&span| fits(span))).unwrap_or(drifting.min(LONGEST_SPAN));
        garrison.span = Span { seconds, repeats: fits(seconds) };
        Ok(garrison)
    }

    /// When any guard sees a spot of the sight mesh, by true visibility.
    pub fn timeline(&self, ground: &Ground, spot: Spot, until: f64) -> Vec<Stretch> {
        let mut seen =
            self.patrols.iter().flat_map(|patrol| ground.sightings_of(patrol, spot, until)).collect();
        merge(&mut seen);
        seen
    }

    pub fn longest_round(&self) -> f64 {
        let moving = self.patrols.iter().filter(|patrol| !patrol.is_still());
        moving.map(|patrol| patrol.period).reduce(f64::max).unwrap_or(1.0)
    }
}
