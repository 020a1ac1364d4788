//! Picking and snapping, for the editor.

use serde::{Deserialize, Serialize};

use crate::geometry::{Bounds, Point, convex};

/// A shape, wall, link or mark, as the editor sees it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Figure {
    pub rings: Vec<Vec<Point>>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Form {
    Closed,
    Open,
    Dots,
}

/// The part of a figure under the pointer. Side `i` starts at corner `i`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Hit {
    pub figure: usize,
    pub part: Part,
    pub ring: usize,
    pub index: usize,
    pub at: Point,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Part {
    Corner,
    Side,
    Inside,
}

#[derive(Clone, Debug)]
pub struct Sketch(pub Vec<Figure>);

impl Figure {
    fn sides(&self, ring: usize) -> impl Iterator<Item = [Point; 2]> {
        let points = &self.rings[ring];
        let count = match self.form {
            Form::Closed => points.len(),
            Form::Open => points.len().saturating_sub(1),
            Form::Dots => 0,
        };
        convex::sides(points).take(count)
    }

    fn holds(&self, point: Point) -> bool {
        let crosses = |[a, b]: &[Point; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((*b - *a).cross(point - *a) > 0.0) == (b.y > a.y)
        };
        self.form == Form::Closed
            && (0..self.rings.len()).flat_map(|ring| self.sides(ring)).filter(crosses).count() % 2 == 1
    }
}

impl Sketch {
    fn near(&self, point: Point, reach: f64) -> impl Iterator<Item = Hit> {
        let rings = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(i, figure)| (0..figure.rings.len()).map(move |ring| (i, figure, ring)));
        let hits = rings.flat_map(move |(figure, own, ring)| {
            let hit = move |part| move |(index, at)| Hit { figure, part, ring, index, at };
            let corners = own.rings[ring].iter().copied().enumerate().map(hit(Part::Corner));
            corners.chain(
                own.sides(ring).map(move |[a, b]| point.nearest_on(a, b)).enumerate().map(hit(Part::Side)),
            )
        });
        hits.filter(move |hit| hit.at.distance(point) <= reach)
    }

    /// A corner within reach, or else a side, or else the smallest figure round the point. Among
    /// corners or sides, those of a selected figure come first.
    pub fn pick(&self, point: Point, reach: f64, selected: &[usize]) -> Option<Hit> {
        let rank = |hit: &Hit| {
            (hit.part, !selected.contains(&hit.figure), hit.at.distance(point).to_bits(), !hit.figure)
        };
        self.near(point, reach).min_by_key(rank).or_else(|| {
            let size = |&figure: &usize| {
                Bounds::of(self.0[figure].rings.iter().flatten().copied()).diagonal().to_bits()
            };
            let figure =
                (0..self.0.len()).rev().filter(|&figure| self.0[figure].holds(point)).min_by_key(size)?;
            Some(Hit { figure, part: Part::Inside, ring: 0, index: 0, at: point })
        })
    }

    /// The figures that lie wholly in a box.
    pub fn within(&self, bounds: Bounds) -> Vec<usize> {
        (0..self.0.len())
            .filter(|&i| self.0[i].rings.iter().flatten().all(|&point| bounds.contains(point)))
            .collect()
    }

    /// A corner within reach, or else a side, or else the nearest point of the grid if there is one.
    /// What is being moved is `skipped`.
    pub fn snap(&self, point: Point, reach: f64, grid: Option<f64>, skipped: &[usize]) -> Point {
        // Rounding the product makes three steps of 0.1 come to 0.3.
        let on_grid = |value: f64| {
            grid.map_or(value, |step| {
                format!("{:.12e}", (value / step).round() * step).parse().unwrap_or(value) + 0.0
            })
        };
        let gridded = Point::new(on_grid(point.x), on_grid(point.y));
        let hits = self.near(point, reach).filter(|hit| !skipped.contains(&hit.figure));
        match hits.min_by_key(|hit| (hit.part, hit.at.distance(point).to_bits())) {
            Some(Hit { part: Part::Side, figure, ring, index, at }) => {
                self.0[figure].sides(ring).nth(index).map_or(at, |[a, b]| gridded.nearest_on(a, b))
            }
            Some(hit) => hit.at,
            None => gridded,
        }
    }
}
