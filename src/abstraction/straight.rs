//! Straight walks on the grid, and a route pulled tight with them.

use super::grid::{Cell, Grid, MOVES};

/// The move for each pair of signs, by row and then by column.
const BY_SIGNS: [[usize; 3]; 3] = [[6, 3, 7], [2, 0, 0], [5, 1, 4]];

/// A move, and how often it is made.
type Run = (usize, i32);

/// The diagonal and the straight moves of a shortest walk between two cells.
#[inline]
fn runs(from: Cell, to: Cell) -> [Run; 2] {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let slant = x.abs().min(y.abs());
    let step = |x: i32, y: i32| BY_SIGNS[(y.signum() + 1) as usize][(x.signum() + 1) as usize];
    [
        (step(x, y), slant),
        (step(x - slant * x.signum(), y - slant * y.signum()), x.abs().max(y.abs()) - slant),
    ]
}

fn follow(route: &mut Vec<Cell>, runs: [Run; 2]) {
    for (step, count) in runs {
        let ([x, y], [across, down]) = (route[route.len() - 1], MOVES[step]);
        route.extend((1..count + 1).map(|i| [x + i * across, y + i * down]));
    }
}

/// Goes on to a cell, where nothing can be in the way.
pub(super) fn walk(route: &mut Vec<Cell>, to: Cell) {
    follow(route, runs(route[route.len() - 1], to));
}

/// Where a run ends, if it is open. The room round a cell vouches for several moves at once.
#[inline]
fn run(grid: &Grid, mut cell: u32, (step, mut count): Run, agent: u8) -> Option<u32> {
    while count > 0 {
        let mut sure = i32::from((grid.room(cell) - agent) / 2).min(count);
        if sure == 0 {
            sure = i32::from(grid.moves_for(cell, agent) >> step & 1);
            if sure == 0 {
                return None;
            }
        }
        (cell, count) = (cell.wrapping_add_signed(sure * grid.offsets[step]), count - sure);
    }
    Some(cell)
}

/// An open walk with one bend at most, which no route between the two cells beats.
#[inline]
fn open_walk(grid: &Grid, from: Cell, to: Cell, agent: u8) -> Option<[Run; 2]> {
    let [slant, level] = runs(from, to);
    let is_open = |[first, second]: &[Run; 2]| {
        run(grid, grid.number(from), *first, agent).and_then(|bend| run(grid, bend, *second, agent)).is_some()
    };
    [[slant, level], [level, slant]].into_iter().find(is_open)
}

/// Replaces each stretch of a route by an open walk, as far on as a galloping search finds one. It is never longer.
fn pull(grid: &Grid, route: &[Cell], agent: u8, tight: &mut Vec<Cell>) {
    tight.clear();
    tight.push(route[0]);
    let (mut from, last) = (0, route.len() - 1);
    while from < last {
        let (mut good, mut bad, mut best) = (from + 1, last + 1, runs(route[from], route[from + 1]));
        let mut next = last.min(from + 16);
        while bad - good > 1 + (good - from) / 16 || bad > last && good < last {
            match open_walk(grid, route[from], route[next], agent) {
                Some(walk) => (good, best) = (next, walk),
                None => bad = next,
            }
            next = if bad > last { last.min(from + 2 * (good - from)) } else { good.midpoint(bad) };
        }
        follow(tight, best);
        from = good;
    }
}

/// Pulls a route tight from its start, and then from its end, which mends where the first pull overshot a corner.
pub(super) fn tighten(grid: &Grid, route: &mut Vec<Cell>, agent: u8, spare: &mut Vec<Cell>) {
    pull(grid, route, agent, spare);
    spare.reverse();
    pull(grid, spare, agent, route);
    route.reverse();
}
