//! Grids whose cells have roles, and the shapes that they merge into.

use std::collections::BTreeMap;

use super::drawing::{Drawing, Traits};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, convex};
use crate::scene::{Fill, MOST_VERTICES, Role};

use super::mask::Mask;

/// The cells of a [`RoleGrid`] that one tile covers.
#[derive(Clone, Copy)]
pub struct Patch {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Patch {
    pub fn cell(x: usize, y: usize) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    fn outline(self) -> Vec<Point> {
        let min = Point::new(self.x as f64, self.y as f64);
        rectangle(min, min + Point::new(self.width as f64, self.height as f64))
    }
}

pub fn rectangle(min: Point, max: Point) -> Vec<Point> {
    vec![min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
}

/// What a cell can be, with one bit each, so that layers add up in any order.
const TERRAINS: [(Role, &str); 6] = [
    (Role::Floor, "the ground"),
    (Role::Solid, "the walls"),
    (Role::StopsWalking, "the terrain that stops walking"),
    (Role::StopsSight, "the terrain that stops sight"),
    (Role::ClosedDoor, "the closed doors"),
    (Role::OpenDoor, "the open doors"),
];
const FLOOR: u8 = 1;
const SOLID: u8 = 2;

/// Whether a role makes floor or a barrier, rather than a marker.
pub fn is_terrain(role: Role) -> bool {
    TERRAINS.iter().any(|terrain| terrain.0 == role)
}

/// Turns tiles with roles into merged shapes and markers. Whatever is not solid has floor under it.
pub struct RoleGrid {
    width: usize,
    height: usize,
    cells: Vec<u8>,
    marks: BTreeMap<String, Vec<(Role, Patch)>>,
    marked: usize,
}

impl RoleGrid {
    /// No cell is part of the level.
    pub fn new(width: u64, height: u64) -> Result<Self, InputError> {
        Mask::check_size(width, height)?;
        let (width, height) = (width as usize, height as usize);
        Ok(Self { width, height, cells: vec![0; width * height], marks: BTreeMap::new(), marked: 0 })
    }

    /// The bare floor round a walled level: each region that reaches the edge and holds none of the
    /// `occupied` cells. There is none unless walls enclose an occupied region.
    pub fn outside(&self, occupied: &[(usize, usize)]) -> Vec<usize> {
        let inside = occupied.iter().filter(|&&(x, y)| x < self.width && y < self.height);
        let mut seen = vec![false; self.cells.len()];
        let mut enclosed = false;
        for start in inside.map(|(x, y)| y * self.width + x) {
            enclosed |= self.region(start, &mut seen).is_some_and(|(_, reaches_edge)| !reaches_edge);
        }
        let regions =
            (0..self.cells.len()).filter(|_| enclosed).filter_map(|start| self.region(start, &mut seen));
        let is_bare = |cells: &[usize]| cells.iter().all(|&cell| self.cells[cell] == FLOOR);
        regions
            .filter(|(cells, reaches_edge)| *reaches_edge && is_bare(cells))
            .flat_map(|region| region.0)
            .collect()
    }

    /// Takes the cells that [`Self::outside`] gave out of the level.
    pub fn erase(&mut self, cells: &[usize]) {
        cells.iter().for_each(|&cell| self.cells[cell] = 0);
    }

    /// The open cells joined to one not yet seen, and whether any lies at the level's edge.
    fn region(&self, start: usize, seen: &mut [bool]) -> Option<(Vec<usize>, bool)> {
        let mut enters = |cell: usize| {
            self.cells[cell] != 0
                && self.cells[cell] & SOLID == 0
                && !std::mem::replace(&mut seen[cell], true)
        };
        let (mut cells, mut done, mut reaches_edge) = (enters(start).then(|| vec![start])?, 0, false);
        while let Some(&cell) = cells.get(done) {
            done += 1;
            let (x, y) = (cell % self.width, cell / self.width);
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                let next = (x < self.width && y < self.height).then(|| y * self.width + x);
                reaches_edge |= next.is_none_or(|next| self.cells[next] == 0);
                cells.extend(next.filter(|&next| enters(next)));
            }
        }
        Some((cells, reaches_edge))
    }

    /// The patch must lie within the grid. The name is for a marker, if the role makes one.
    pub fn paint(&mut self, patch: Patch, role: Role, name: &str) -> Result<(), InputError> {
        let bit = match TERRAINS.iter().position(|terrain| terrain.0 == role) {
            Some(index) => 1 << index,
            None if role == Role::Ignore => return Ok(()),
            None => {
                self.marked += 1;
                if self.marked > MOST_VERTICES {
                    refuse!("over {MOST_VERTICES} of its cells are markers, which is the limit");
                }
                self.marks.entry(name.into()).or_default().push((role, patch));
                FLOOR
            }
        };
        for y in patch.y..patch.y + patch.height {
            self.cells[y * self.width + patch.x..][..patch.width].iter_mut().for_each(|cell| *cell |= bit);
        }
        Ok(())
    }

    /// `place` takes a ring from cells to the level's units. Solid cells are gaps in the floor. If
    /// other floor may lie under the grid, `overlaid` makes them obstacles as well.
    pub fn draw(
        &self,
        drawing: &mut Drawing,
        overlaid: bool,
        place: impl Fn(Vec<Point>) -> Vec<Point>,
    ) -> Result<(), InputError> {
        let square = place(Patch::cell(0, 0).outline());
        let (corner, side) = (Bounds::of(square.iter().copied()).min, convex::area(&square).abs().sqrt());
        if square == rectangle(corner, corner + Point::new(side, side))
            && [corner.x % side, corner.y % side] == [0.0; 2]
        {
            let cell = &mut drawing.scene.level.cell;
            *cell = Some(cell.map_or(side, |other| other.min(side)));
        }
        let present = self.cells.iter().fold(0, |all, cell| all | cell);
        for (index, (role, name)) in TERRAINS.into_iter().enumerate() {
            let (wanted, unwanted) = match role {
                Role::Floor => (!SOLID, SOLID),
                Role::Solid if overlaid => (SOLID, 0),
                Role::Solid => continue,
                _ => (1 << index, SOLID),
            };
            if present & wanted == 0 {
                continue;
            }
            let mut mask = Mask::new(self.width as u64, self.height as u64)?;
            for (y, row) in self.cells.chunks(self.width).enumerate() {
                for (set, cell) in mask.row_mut(y).iter_mut().zip(row) {
                    *set = cell & wanted != 0 && cell & unwanted == 0;
                }
            }
            let traits = Traits { role, name: Some(name.into()), ..Traits::default() };
            drawing.add_rings(mask.rings()?.into_iter().map(&place).collect(), Fill::EvenOdd, &traits)?;
        }
        for (name, marks) in &self.marks {
            let traits = |role| Traits { role, name: Some(name.clone()), ..Traits::default() };
            let (areas, points): (Vec<_>, Vec<_>) = marks.iter().partition(|mark| mark.0 == Role::Area);
            for (role, patch) in points {
                drawing.add_point(Bounds::of(place(patch.outline())).centre(), &traits(role))?;
            }
            for ring in borders(&areas.iter().map(|area| area.1).collect::<Vec<_>>())? {
                drawing.add_rings(vec![place(ring)], Fill::EvenOdd, &traits(Role::Area))?;
            }
        }
        Ok(())
    }
}

/// The outer outline of each connected set of patches. An area marker cannot have holes.
fn borders(patches: &[Patch]) -> Result<Vec<Vec<Point>>, InputError> {
    if patches.is_empty() {
        return Ok(Vec::new());
    }
    let Bounds { min, max } = Bounds::of(patches.iter().flat_map(|patch| patch.outline()));
    let mut mask = Mask::new((max.x - min.x) as u64, (max.y - min.y) as u64)?;
    for patch in patches {
        for y in patch.y..patch.y + patch.height {
            mask.row_mut(y - min.y as usize)[patch.x - min.x as usize..][..patch.width].fill(true);
        }
    }
    let outer = mask.rings()?.into_iter().filter(|ring| is_clockwise(ring));
    Ok(outer.map(|ring| ring.into_iter().map(|point| point + min).collect()).collect())
}

/// As seen with y down.
pub fn is_clockwise(ring: &[Point]) -> bool {
    convex::area(ring) > 0.0
}
