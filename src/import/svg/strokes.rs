//! Puts together what CAD and PDF exports break into pieces: curves, dashes, tiling and lettering.

use super::figure::{Figure, Form, Index, box_area, extent};
use crate::geometry::{Bounds, Point};

/// These three are shares of the drawing's diagonal: ends that meet, the longest gap between
/// dashes or side of a tile, and the tallest letter.
const MEETING: f64 = 5e-5;
const FINE: f64 = 0.015;
const LETTER: f64 = 0.04;
/// The cosine of the sharpest turn within a curve.
const SMOOTH: f64 = 0.8;

fn diagonal(figures: &[Figure]) -> f64 {
    extent(figures.iter().filter(|figure| figure.is_structure())).diagonal()
}

fn is_plain_line(figure: &Figure) -> bool {
    figure.form == Form::Line && figure.is_undecided()
}

fn same_pen(a: &Figure, b: &Figure) -> bool {
    (a.form, a.colour, a.width, &a.name) == (b.form, b.colour, b.width, &b.name)
        && a.ancestry.layer == b.ancestry.layer
        && a.is_undecided()
        && b.is_undecided()
}

/// Joins each line to the one drawn before it, where it carries smoothly on.
pub fn join_curves(figures: &mut Vec<Figure>) {
    let slack = MEETING * diagonal(figures);
    figures.dedup_by(|next, last| {
        if !is_plain_line(next) || !same_pen(last, next) {
            return false;
        }
        let (line, piece) = (&mut last.rings[0], &mut next.rings[0]);
        let meets = |at: Point, piece: &[Point]| {
            at.distance(piece[0]).min(at.distance(piece[piece.len() - 1])) <= slack
        };
        if line.len() == 2 && !meets(line[1], piece) && meets(line[0], piece) {
            line.reverse();
        }
        let (before, end) = (line[line.len() - 2], line[line.len() - 1]);
        if end.distance(piece[piece.len() - 1]) <= slack {
            piece.reverse();
        }
        let joins = end.distance(piece[0]) <= slack
            && (end - before).unit().dot((piece[1] - piece[0]).unit()) > SMOOTH;
        if joins {
            line.extend(&piece[1..]);
            last.bounds = last.bounds.including(piece.iter().copied());
        }
        joins
    });
}

/// A row of dashes in the heaviest of several pens is a boundary, and is made whole. Any other shows
/// something overhead.
pub fn settle_dashes(figures: &mut [Figure]) {
    let fine = FINE * diagonal(figures);
    let widths = || figures.iter().filter(|figure| is_plain_line(figure)).map(|figure| figure.width);
    let heavy = widths().fold(0.0, f64::max).max(2.0 * widths().fold(f64::INFINITY, f64::min));
    let ends = |figure: &Figure| [figure.rings[0][0], figure.rings[0][figure.rings[0].len() - 1]];
    let follows = |a: &Figure, b: &Figure| {
        let ([from, to], [start, end]) = (ends(a), ends(b));
        let along = (end - from).unit();
        let in_line = [to, start].iter().all(|&point| along.cross(point - from).abs() < 0.02 * fine);
        let gap = along.dot(start - to);
        is_plain_line(a)
            && same_pen(a, b)
            && in_line
            && gap > 0.0
            && gap < fine
            && from.distance(to) < 4.0 * fine
    };
    for row in figures.chunk_by_mut(follows).filter(|row| row.len() >= 4) {
        if row[0].width < heavy {
            row.iter_mut().for_each(|dash| dash.set_aside("dashed lines"));
            continue;
        }
        for i in 1..row.len() {
            let (start, dash) = (row[i].rings[0][0], &mut row[i - 1]);
            dash.rings[0].push(start);
            dash.bounds = dash.bounds.including([start]);
        }
    }
}

/// Straight lines that several others cross at a fine, even pitch.
pub fn set_aside_tiling(figures: &mut [Figure]) {
    let fine = FINE * diagonal(figures);
    let is_straight = |figure: &Figure| is_plain_line(figure) && figure.rings[0].len() == 2;
    let index = Index::new(figures, is_straight);
    let ends = |i: usize| (figures[i].rings[0][0], figures[i].rings[0][1] - figures[i].rings[0][0]);
    let mut tiling = Vec::new();
    for i in (0..figures.len()).filter(|&i| is_straight(&figures[i])) {
        let (from, along) = ends(i);
        let crossing = |j: usize| {
            let (start, across) = ends(j);
            let [own, other] = [across, along].map(|side| (start - from).cross(side) / along.cross(across));
            let inside = [own, other].iter().all(|share| (0.02..0.98).contains(share));
            (inside && figures[j].width == figures[i].width).then_some((own * along.length(), j))
        };
        let mut crossings: Vec<_> = index.meeting(figures[i].bounds).filter_map(crossing).collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
        for four in crossings.windows(4) {
            let pitch = (four[3].0 - four[0].0) / 3.0;
            if pitch < fine
                && four.windows(2).all(|pair| (pair[1].0 - pair[0].0 - pitch).abs() < 0.05 * pitch)
            {
                tiling.extend(four.iter().map(|crossing| crossing.1).chain([i]));
            }
        }
    }
    tiling.into_iter().for_each(|i| figures[i].set_aside("tiling"));
}

/// Text that was turned into outlines: a close row of small, spindly shapes of one height.
pub fn set_aside_lettering(figures: &mut [Figure]) {
    let tallest = LETTER * diagonal(figures);
    let is_letter = |figure: &Figure| figure.form == Form::Filled && figure.bounds.size().y < tallest;
    let follows = |a: &Figure, b: &Figure| {
        let (height, gap) = (a.bounds.size().y, b.bounds.min.x - a.bounds.max.x);
        let level = (a.bounds.max.y - b.bounds.max.y).abs().max((a.bounds.min.y - b.bounds.min.y).abs())
            < 0.4 * height;
        is_letter(a)
            && is_letter(b)
            && same_pen(a, b)
            && level
            && (-0.2 * height..0.7 * height).contains(&gap)
    };
    for word in figures.chunk_by_mut(follows).filter(|word| word.len() >= 3) {
        let spindly = word
            .iter()
            .filter(|letter| letter.rings[0].len() > 5 && letter.area < 0.6 * box_area(letter.bounds));
        let varied = word.iter().any(|letter| letter.rings[0].len() != word[0].rings[0].len());
        if varied && 2 * spindly.count() > word.len() {
            word.iter_mut().for_each(|letter| letter.set_aside("lettering"));
        }
    }
    // A whole word may also be one path.
    for word in figures.iter_mut().filter(|figure| figure.is_undecided() && is_letter(figure)) {
        let (size, rings) = (word.bounds.size(), &word.rings);
        let varied = rings.iter().any(|ring| ring.len() != rings[0].len());
        let tall = rings
            .iter()
            .filter(|ring| ring.len() > 5 && Bounds::of(ring.iter().copied()).size().y > 0.6 * size.y);
        if varied && tall.count() >= 3 && size.x > 2.0 * size.y && word.area < 0.5 * box_area(word.bounds) {
            word.set_aside("lettering");
        }
    }
}
