//! Polyanya's navigation meshes, versions 2 and 3 (Cui, Harabor and Grastien).
//!
//! The `polyanya` crate's reader panics on bad input and rounds to `f32`, so it is not used.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::drawing::{Drawing, Traits};
use super::excerpt;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::scene::{Fill, MOST_VERTICES, Role};

/// The file's words, each with its line.
struct Words<I>(I);

impl<'a, I: Iterator<Item = (usize, &'a str)>> Words<I> {
    fn next<T: FromStr>(&mut self, what: &str, valid: impl Fn(&T) -> bool) -> Result<T, InputError> {
        let Some((line, word)) = self.0.next() else {
            refuse!("it ends where {what} should follow. Is the file cut short?")
        };
        word.parse()
            .ok()
            .filter(valid)
            .ok_or_else(|| InputError::new(format!("line {line}: {} is not {what}", excerpt(word))))
    }
}

pub fn read(text: &str, drawing: &mut Drawing) -> Result<(), InputError> {
    let mut words = Words(
        text.lines()
            .zip(1..)
            .flat_map(|(text, line)| text.split_whitespace().map(move |word| (line, word)))
            .skip(1),
    );
    let version: u8 =
        words.next("a version that can be read: 2 or 3", |version| (2..=3).contains(version))?;
    let within_limit = format!("a count of up to {MOST_VERTICES} vertices, which is the limit");
    let vertex_count: usize = words.next(&within_limit, |&count| count <= MOST_VERTICES)?;
    let polygon_count: usize = words.next("a count of polygons", |_| true)?;
    let mut points = Vec::new();
    for _ in 0..vertex_count {
        let mut coordinate = || words.next("a coordinate", |value: &f64| value.is_finite());
        points.push(Point::new(coordinate()?, coordinate()?));
        for _ in 0..if version == 2 { words.next("a count of neighbours", |_| true)? } else { 0usize } {
            words.next::<i64>("a polygon's number", |_| true)?;
        }
    }

    // For each side of a walkable polygon, whether it can be crossed. Version 3 counts from 1.
    let (mut sides, base) = (BTreeMap::new(), usize::from(version == 3));
    for _ in 0..polygon_count {
        let walkable = version == 2 || words.next("0 or 1", |&flag: &u8| flag <= 1)? == 1;
        let count = words.next("a count of corners", |count| (3..=vertex_count).contains(count))?;
        let mut corner = |_| {
            words
                .next("a vertex' number", |number| (base..base + vertex_count).contains(number))
                .map(|n| n - base)
        };
        let corners = (0..count).map(&mut corner).collect::<Result<Vec<usize>, _>>()?;
        for i in 0..count {
            // Neighbour `i` lies across the side that ends at corner `i`.
            let open = words.next::<i64>("a polygon's number", |_| true)? >= base as i64;
            sides.extend(walkable.then_some(([corners[(i + count - 1) % count], corners[i]], open)));
        }
    }

    let mut border: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (&[from, to], &open) in &sides {
        match sides.get(&[to, from]) {
            None => border.entry(from).or_default().push(to),
            Some(&open_back) if from < to && !(open || open_back) => {
                drawing.add_line(vec![points[from], points[to]], &Traits::default())?
            }
            Some(_) => {}
        }
    }
    let mut rings = Vec::new();
    while let Some((&first, _)) = border.first_key_value() {
        let (mut ring, mut here) = (Vec::new(), first);
        while let Some(next) = border.get_mut(&here).and_then(Vec::pop) {
            ring.push(points[std::mem::replace(&mut here, next)]);
        }
        border.remove(&first);
        rings.extend(Some(ring).filter(|ring| !ring.is_empty()));
    }
    drawing.add_rings(
        rings,
        Fill::EvenOdd,
        &Traits { role: Role::Floor, name: Some("the mesh".into()), ..Traits::default() },
    )
}
