//! Sight between teams and sites in a level with heights. It is by rays between samples, so it finds a
//! line a little late, and may miss a narrow one.

use super::arena::{Extent, Site};
use super::sightlines::{LISTED, Sightline};
use crate::InputError;
use crate::field::Tiling;
use crate::geometry::{Point3, Random, ranked};
use crate::mesh::{Spot, Surfaces};
use crate::scene::Position;
use crate::sight::{Optics, Zone};
use crate::walk::DistanceField;

/// How many samples stand for a site, for the whole floor in a ranking, and for all that a team can reach.
const IN_A_SITE: usize = 400;
const RANKED: usize = 1200;
pub(super) const FOR_A_MOMENT: usize = 4000;
pub(super) const FOR_A_FIELD: usize = 700;

/// Where a player stands, and the points from and at which rays are cast.
#[derive(Clone, Copy)]
pub(super) struct Player {
    at: Position,
    pub eye: Point3,
    target: Point3,
}

impl Player {
    pub fn new(optics: &Optics, spot: Spot) -> Self {
        Self { at: optics.mesh().position_of(spot), eye: optics.eye(spot), target: optics.target(spot) }
    }

    pub fn sees(&self, optics: &Optics, other: &Self) -> bool {
        optics.sees(self.eye, other.target)
    }

    fn either_sees(&self, optics: &Optics, other: &Self) -> bool {
        self.sees(optics, other) || (self.eye != self.target && other.sees(optics, self))
    }
}

/// Samples of where a team can be, soonest first, each with its distance.
pub(super) fn posts(
    surfaces: &Surfaces,
    optics: &Optics,
    flood: &DistanceField,
    count: usize,
) -> Result<Vec<(f64, Player)>, InputError> {
    let Surfaces { walk, sight, .. } = surfaces;
    let starts = flood.sources().filter(|source| source.1 == 0.0).map(|source| source.0);
    let spots = starts.chain(Tiling::new(walk, Tiling::spacing_for(walk, count))?.spots);
    let mut posts: Vec<_> = spots
        .filter_map(|spot| Some((flood.distance(spot)?, Player::new(optics, sight.carry(spot, walk)?))))
        .collect();
    posts.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(posts)
}

/// How far each team has walked when one can first see the other, and where they stand.
pub(super) fn first_sight(optics: &Optics, teams: [&[(f64, Player)]; 2]) -> Option<(f64, [Position; 2])> {
    let mut arrived = [0, 0];
    loop {
        let next = [0, 1].map(|team| teams[team].get(arrived[team]).map_or(f64::INFINITY, |post| post.0));
        let own = usize::from(next[1] < next[0]);
        let (distance, newcomer) = teams[own].get(arrived[own])?;
        if let Some((_, other)) =
            teams[1 - own][..arrived[1 - own]].iter().find(|other| newcomer.either_sees(optics, &other.1))
        {
            let ends = [newcomer.at, other.at];
            return Some((*distance, [ends[own], ends[1 - own]]));
        }
        arrived[own] += 1;
    }
}

/// A point of the first site that sees one of the second.
pub(super) fn line_between(optics: &Optics, sites: [&Site; 2]) -> Result<Option<[Position; 2]>, InputError> {
    let players = |site: &Site| {
        let spots = match &site.extent {
            Extent::Points(places) => site.spots(places, optics.mesh(), "off the floor")?,
            Extent::Floor(zone) => zone.scatter(optics.mesh(), IN_A_SITE, &mut Random::new(0)),
        };
        Ok::<Vec<_>, InputError>(spots.into_iter().map(|spot| Player::new(optics, spot)).collect())
    };
    let (watchers, others) = (players(sites[0])?, players(sites[1])?);
    Ok(watchers
        .iter()
        .find_map(|own| Some([own.at, others.iter().find(|other| own.sees(optics, other))?.at])))
}

/// The longest lines between places where a walker can stand. Of several whose ends lie together, one is listed.
pub fn longest_lines(Surfaces { walk, sight, .. }: &Surfaces, optics: &Optics) -> Vec<Sightline> {
    let mut spots = Zone::whole(walk).scatter(walk, RANKED, &mut Random::new(0));
    // The longest lines end in corners.
    spots.extend(
        walk.vertices()
            .step_by(walk.vertex_count().div_ceil(RANKED / 3))
            .map(|vertex| walk.vertex_spot(vertex)),
    );
    let players: Vec<_> =
        spots.into_iter().filter_map(|spot| Some(Player::new(optics, sight.carry(spot, walk)?))).collect();
    let farthest = |own: &Player| {
        let order = ranked(&players.iter().map(|other| -own.at.distance(other.at)).collect::<Vec<_>>());
        order
            .into_iter()
            .find(|&other| own.sees(optics, &players[other]))
            .map(|other| [own.at, players[other].at])
    };
    let mut lines: Vec<[Position; 2]> = players.iter().filter_map(farthest).collect();
    lines.sort_by(|p, q| q[0].distance(q[1]).total_cmp(&p[0].distance(p[1])));
    let mut listed: Vec<Sightline> = Vec::new();
    for [a, b] in lines {
        let near = |c: Position, d: Position| a.distance(c).max(b.distance(d)) < 0.35 * c.distance(d);
        if listed.len() < LISTED
            && !listed.iter().any(|&Sightline { ends: [c, d], .. }| near(c, d) || near(d, c))
        {
            listed.push(Sightline::between([a, b]));
        }
    }
    listed
}
