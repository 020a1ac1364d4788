use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, convex, triangle_contains};
use crate::mesh::{Mesh, Spot};
use crate::scene::Place;

/// The middles of N by N equal cells over a box, as samples of the floor.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    origin: Point,
    cell: Point,
    count: usize,
}

impl Grid {
    pub const LARGEST: usize = 4096;

    pub fn new(bounds: Bounds, count: usize) -> Result<Self, InputError> {
        if !(1..=Self::LARGEST).contains(&count) {
            refuse!("a grid must have from 1 to {} cells a side, not {count}", Self::LARGEST);
        }
        Ok(Self { origin: bounds.min, cell: bounds.size() * (count as f64).recip(), count })
    }

    fn middle(&self, column: usize, row: usize) -> Point {
        self.origin + Point::new((column as f64 + 0.5) * self.cell.x, (row as f64 + 0.5) * self.cell.y)
    }

    /// The cells whose middles may lie between two coordinates along one axis.
    fn between(&self, low: f64, high: f64, origin: f64, cell: f64) -> std::ops::Range<usize> {
        let after = |value: f64| (((value - origin) / cell + 0.5) as usize).min(self.count);
        after(low)..after(high)
    }

    /// Each cell middle that lies on the floor, once a floor, triangle by triangle.
    pub fn spots(&self, mesh: &Mesh) -> Vec<Spot> {
        let (mut spots, mut doubtful) = (Vec::new(), Vec::new());
        let margin = 2.0 * mesh.tolerance();
        for triangle in mesh.triangles() {
            let corners = mesh.corners(triangle);
            let bounds = Bounds::of(corners).grown(margin);
            for row in self.between(bounds.min.y, bounds.max.y, self.origin.y, self.cell.y) {
                let y = self.middle(0, row).y;
                let Some((left, right)) = convex::x_range(&corners, y, y) else { continue };
                for column in self.between(left - margin, right + margin, self.origin.x, self.cell.x) {
                    let spot = Spot { point: self.middle(column, row), triangle };
                    if left + margin < spot.point.x
                        && spot.point.x < right - margin
                        && bounds.min.y + 2.0 * margin < y
                        && y < bounds.max.y - 2.0 * margin
                    {
                        spots.push(spot);
                    } else if triangle_contains(corners, spot.point) {
                        doubtful.push(spot);
                    }
                }
            }
        }
        // A middle on an edge is held by several triangles. It goes to the one that a query would use.
        let owned = |spot: &Spot| {
            let place = Place { floor: mesh.floor(spot.triangle), ..spot.point.into() };
            mesh.locate(place) == Some(*spot)
        };
        spots.extend(doubtful.into_iter().filter(owned));
        spots
    }
}
