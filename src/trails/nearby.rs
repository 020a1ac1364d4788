//! A growing set of spots, searched by distance in space.

use crate::geometry::{Bounds, Point, Point3};
use crate::mesh::{Mesh, Spot};

const LEAF: usize = 24;
/// Below this, points that coincide share a leaf.
const DEEPEST: usize = 48;

/// A k-d tree that halves its region in plan, so that no order of insertion can unbalance it.
#[derive(Debug)]
pub struct Nearby<'a> {
    mesh: &'a Mesh,
    cells: Vec<Cell>,
}

#[derive(Debug)]
struct Cell {
    /// Of the points under it.
    bounds: Bounds,
    /// The first of its two children, or 0 in a leaf.
    children: usize,
    items: Vec<(Point3, u32)>,
}

impl Cell {
    fn new() -> Self {
        Self { bounds: Bounds::of([]), children: 0, items: Vec::new() }
    }

    #[inline]
    fn add(&mut self, point: Point) {
        let (Bounds { min, max }, Point { x, y }) = (&mut self.bounds, point);
        *min = Point::new(lesser(min.x, x), lesser(min.y, y));
        *max = Point::new(greater(max.x, x), greater(max.y, y));
    }

    #[inline]
    fn squared_gap(&self, point: Point3) -> f64 {
        let Bounds { min, max } = self.bounds;
        let x = greater(greater(min.x - point.x, point.x - max.x), 0.0);
        let y = greater(greater(min.y - point.y, point.y - max.y), 0.0);
        x * x + y * y
    }
}

// `f64::min` and `max` also handle NaN, which makes them a library call in wasm.
#[inline]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Which half of a region holds a point, and that half.
#[inline]
fn half(Bounds { mut min, mut max }: Bounds, point: Point) -> (usize, Bounds) {
    let (low, high, value) = if max.x - min.x >= max.y - min.y {
        (&mut min.x, &mut max.x, point.x)
    } else {
        (&mut min.y, &mut max.y, point.y)
    };
    let middle = (*low + *high) / 2.0;
    *(if value < middle { high } else { low }) = middle;
    (usize::from(value >= middle), Bounds { min, max })
}

impl<'a> Nearby<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        Self { mesh, cells: vec![Cell::new()] }
    }

    /// Each spot has its index for an id.
    pub fn of(mesh: &'a Mesh, spots: impl IntoIterator<Item = Spot>) -> Self {
        let mut nearby = Self::new(mesh);
        (0..).zip(spots).for_each(|(id, spot)| nearby.insert(spot, id));
        nearby
    }

    #[inline]
    fn lifted(&self, spot: Spot) -> Point3 {
        spot.point.at_height(self.mesh.up().map_or(0.0, |_| self.mesh.height_at(spot)))
    }

    pub fn insert(&mut self, spot: Spot, id: u32) {
        self.insert_point(self.lifted(spot), id);
    }

    pub fn insert_point(&mut self, point: Point3, id: u32) {
        let (mut index, mut region, mut depth) = (0, self.mesh.bounds(), 0);
        loop {
            if self.cells[index].items.len() >= LEAF && depth < DEEPEST {
                self.split(index, region);
            }
            let cell = &mut self.cells[index];
            cell.add(point.plan());
            if cell.children == 0 {
                return cell.items.push((point, id));
            }
            let (side, inner) = half(region, point.plan());
            (index, region, depth) = (cell.children + side, inner, depth + 1);
        }
    }

    fn split(&mut self, index: usize, region: Bounds) {
        let mut halves = [Cell::new(), Cell::new()];
        for item in std::mem::take(&mut self.cells[index].items) {
            let own = &mut halves[half(region, item.0.plan()).0];
            own.add(item.0.plan());
            own.items.push(item);
        }
        self.cells[index].children = self.cells.len();
        self.cells.extend(halves);
    }

    /// Every id, with those that lie near one another together.
    pub fn in_order(&self) -> Vec<u32> {
        let (mut ids, mut open) = (Vec::new(), vec![0]);
        while let Some(cell) = open.pop().map(|index| &self.cells[index]) {
            ids.extend(cell.items.iter().map(|item| item.1));
            open.extend([cell.children + 1, cell.children].into_iter().filter(|_| cell.children > 0));
        }
        ids
    }

    /// Lists the squared distance and the id of all within a radius.
    #[inline]
    pub fn within(&self, spot: Spot, radius: f64, found: &mut Vec<(f64, u32)>) {
        found.clear();
        self.gather(0, self.lifted(spot), radius * radius, found);
    }

    /// The same, nearest first.
    pub fn ranked_within(&self, spot: Spot, radius: f64, found: &mut Vec<(f64, u32)>) {
        self.within(spot, radius, found);
        found.sort_unstable_by_key(|&(squared, id)| (squared.to_bits(), id));
    }

    fn gather(&self, index: usize, point: Point3, limit: f64, found: &mut Vec<(f64, u32)>) {
        let cell = &self.cells[index];
        if cell.children == 0 {
            // Writing each and keeping only some spares a branch that could not be predicted.
            let mut end = found.len();
            found.resize(end + cell.items.len(), (0.0, 0));
            for &(item, id) in &cell.items {
                let squared = (item - point).dot(item - point);
                found[end] = (squared, id);
                end += usize::from(squared <= limit);
            }
            return found.truncate(end);
        }
        for child in [cell.children, cell.children + 1] {
            if self.cells[child].squared_gap(point) <= limit {
                self.gather(child, point, limit, found);
            }
        }
    }

    /// Ties go to the lowest id.
    pub fn nearest(&self, spot: Spot) -> Option<u32> {
        self.nearest_to(self.lifted(spot))
    }

    pub fn nearest_to(&self, point: Point3) -> Option<u32> {
        let mut best = (f64::INFINITY, u32::MAX);
        self.improve(0, point, &mut best);
        best.0.is_finite().then_some(best.1)
    }

    fn improve(&self, index: usize, point: Point3, best: &mut (f64, u32)) {
        let cell = &self.cells[index];
        for found in cell.items.iter().map(|&(item, id)| ((item - point).dot(item - point), id)) {
            if found < *best {
                *best = found;
            }
        }
        if cell.children > 0 {
            let ranked = |child: usize| (self.cells[child].squared_gap(point), child);
            let (a, b) = (ranked(cell.children), ranked(cell.children + 1));
            for (gap, child) in if a <= b { [a, b] } else { [b, a] } {
                if gap <= best.0 {
                    self.improve(child, point, best);
                }
            }
        }
    }
}
