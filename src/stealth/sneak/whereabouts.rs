//! Which guards can be in range of a short move, which spares most moves any closer look.

use super::super::{Garrison, Patrol, Stretch};
use crate::geometry::{Bounds, Point};

const SLOTS: usize = 64;

/// For each guard and each part of its round, a disc that holds all that it can see in that part and the next.
#[derive(Debug)]
pub struct Whereabouts(Vec<Round>);

#[derive(Debug)]
struct Round {
    slots_a_second: f64,
    discs: Vec<(Point, f64)>,
}

impl Whereabouts {
    pub fn new(garrison: &Garrison) -> Self {
        let round = |patrol: &Patrol| {
            let slot = patrol.period / SLOTS as f64;
            let disc = |index: usize| {
                let [from, to] = [index, index + 2].map(|index| index as f64 * slot);
                let strides = patrol.strides_from(from).take_while(|stride| stride.times[0] <= to);
                let path = Bounds::of(strides.flat_map(|stride| [from, to].map(|time| stride.at(time).0)));
                (path.centre(), path.diagonal() / 2.0 + 1.01 * patrol.guard.range.unwrap_or(f64::INFINITY))
            };
            if patrol.is_still() {
                return Round { slots_a_second: 0.0, discs: vec![disc(0)] };
            }
            Round { slots_a_second: slot.recip(), discs: (0..SLOTS).map(disc).collect() }
        };
        Self(garrison.patrols.iter().map(round).collect())
    }

    pub fn near(&self, [from, to]: [Point; 2], times: Stretch) -> impl Iterator<Item = usize> {
        let is_near = move |Round { slots_a_second, discs }: &Round| {
            let [first, last] = times.map(|time| (time * slots_a_second) as usize);
            (first..=last).step_by(2).take(SLOTS).any(|slot| {
                let (centre, radius) = discs[slot % SLOTS];
                let way = centre.nearest_on(from, to) - centre;
                way.dot(way) <= radius * radius
            })
        };
        self.0.iter().enumerate().filter(move |each| is_near(each.1)).map(|each| each.0)
    }
}
