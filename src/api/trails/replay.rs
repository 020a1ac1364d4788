//! Trails as lines to draw and play.

use serde::Serialize;

use super::playtest::is_off;
use crate::api::Rows;
use crate::mesh::Mesh;
use crate::scene::Position;
use crate::trails::{Playtest, Sample, Step, outline};

/// Lines stray by this share of the level's diagonal, or by more if they would have too many points.
const TOLERANCE: f64 = 1.0 / 3000.0;
const MOST_POINTS: usize = 50_000;
const MOST_MARKS: usize = 10_000;
/// A time that never comes, and that an `f32` holds.
const NEVER: f64 = 1e30;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct TrailReplay {
    /// For each team, points with their times. Each unbroken piece ends with its last point again, at 1e30 s.
    pub lines: Vec<Rows<3>>,
    /// For each team, the first and the last row of each piece.
    pub pieces: Vec<Rows<2>>,
    /// An even choice of up to 10,000 of the points that are off the floor.
    pub off_floor: Rows<2>,
    /// The same, of the steps that cross a wall.
    pub crossings: Rows<4>,
}

pub(super) fn position(sight: &Mesh, sample: &Sample) -> Position {
    let aloft = || Position {
        point: sample.point,
        z: sight.up().map(|_| sample.z.into()),
        up: sight.up().unwrap_or_default(),
    };
    sample.on_floor().map_or_else(aloft, |spot| sight.position_of(spot))
}

/// Few enough of the items to draw.
pub(super) fn thinned<T>(items: impl Iterator<Item = T> + Clone) -> impl Iterator<Item = T> {
    items.clone().step_by(items.count().div_ceil(MOST_MARKS).max(1))
}

pub(super) fn crossings(sight: &Mesh, playtest: &Playtest) -> Rows<4> {
    let mut rows = Rows::default();
    for pair in thinned(playtest.samples.windows(2).filter(|pair| pair[1].step == Step::Blocked)) {
        rows.push_between([0, 1].map(|i| position(sight, &pair[i])), [pair[0].point, pair[1].point]);
    }
    rows
}

pub(super) fn picture(sight: &Mesh, playtest: &Playtest) -> TrailReplay {
    let samples = &playtest.samples;
    let kept = outline(samples, TOLERANCE * sight.bounds().diagonal(), MOST_POINTS);
    let mut replay = TrailReplay {
        lines: vec![Rows::default(); playtest.teams.len()],
        pieces: vec![Rows::default(); playtest.teams.len()],
        off_floor: Rows::of(
            thinned(samples.iter().filter(|own| is_off(own))).map(|own| position(sight, own)),
        ),
        crossings: crossings(sight, playtest),
    };
    for walker in &playtest.walkers {
        let (line, mut kept) = (&mut replay.lines[walker.team], kept[walker.samples.clone()].iter());
        for piece in playtest.trail(walker).chunk_by(|_, next| next.step != Step::First) {
            let (first, last) = (line.0.len(), &piece[piece.len() - 1]);
            let drawn = piece.iter().filter(|_| kept.next() == Some(&true)).map(|own| (own, own.time));
            for (own, time) in drawn.chain([(last, NEVER)]) {
                line.push_between([position(sight, own); 2], [own.point.x, own.point.y, time]);
            }
            replay.pieces[walker.team].0.push([first as f64, (line.0.len() - 2) as f64]);
        }
    }
    replay
}
