use serde::{Serialize, Serializer};

use crate::geometry::Point;
use crate::mesh::{Mesh, TriangleId};
use crate::scene::{Position, Up};

/// The floor number of a row that lies in space, and is no part of a floor.
const ALOFT: f64 = -1.0;

/// Bulk numbers, `N` to a row. In JSON it is a list of rows; in JavaScript, one flat `Float64Array`.
///
/// Points in rows are in plan. In a level with heights, each row also has a lift: a floor number and two
/// heights. JavaScript gets those in the same buffer, after the rows, and then their count of numbers and a NaN.
/// In JSON, a row of one point becomes a [`Position`].
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(type = "Float64Array"))]
pub struct Rows<const N: usize>(pub Vec<[f64; N]>, Vec<[f64; 3]>, Up);

impl<const N: usize> Rows<N> {
    /// Adds rows that lie on one triangle. Their lifts have its lowest height, by which a slice cuts it away.
    pub(super) fn lay<R: Row<N>>(
        &mut self,
        mesh: &Mesh,
        triangle: TriangleId,
        rows: impl IntoIterator<Item = R>,
    ) {
        let lowest = |_| {
            mesh.corners_in_space(triangle).iter().fold(f64::INFINITY, |lowest, corner| lowest.min(corner.z))
        };
        self.lay_on(mesh.floor(triangle), mesh.up().map(lowest), rows);
    }

    pub(super) fn lay_on<R: Row<N>>(
        &mut self,
        floor: u16,
        z: Option<f64>,
        rows: impl IntoIterator<Item = R>,
    ) {
        self.extend(rows);
        z.inspect(|&z| self.1.resize(self.0.len(), [floor.into(), z, z]));
    }

    /// Adds a row whose first and last points are these.
    pub(super) fn push_between(&mut self, [first, last]: [Position; 2], row: impl Row<N>) {
        self.0.push(row.row());
        self.1.extend(first.z.zip(last.z).map(|(first, last)| [ALOFT, first, last]));
        self.2 = first.up;
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
        self.1.append(&mut other.1);
    }

    /// The first point of each row.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let rows = self.0.iter().map(<[f64; N]>::as_slice).enumerate();
        rows.map(|(i, row)| Position {
            point: Point::new(row[0], row[1]),
            z: self.1.get(i).map(|lift| lift[1]),
            up: self.2,
        })
    }
}

impl Rows<2> {
    pub fn of(positions: impl IntoIterator<Item = Position>) -> Self {
        let mut rows = Self::default();
        positions.into_iter().for_each(|position| rows.push_between([position; 2], position.point));
        rows
    }
}

impl<const N: usize> Serialize for Rows<N> {
    #[cfg(not(target_arch = "wasm32"))]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if N == 2 && !self.1.is_empty() {
            return serializer.collect_seq(self.positions());
        }
        serializer.collect_seq(self.0.iter().map(<[f64; N]>::as_slice))
    }

    #[cfg(target_arch = "wasm32")]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, lifts) = (self.0.as_flattened(), self.1.as_flattened());
        let array = match lifts {
            [] => js_sys::Float64Array::from(rows),
            _ => js_sys::Float64Array::from(&[rows, lifts, &[lifts.len() as f64, f64::NAN]].concat()[..])
                .subarray(0, rows.len() as u32),
        };
        serde_wasm_bindgen::preserve::serialize(&array, serializer)
    }
}

/// Something that fills one row.
pub trait Row<const N: usize> {
    fn row(self) -> [f64; N];
}

impl<const N: usize> Row<N> for [f64; N] {
    fn row(self) -> Self {
        self
    }
}

impl Row<2> for Point {
    fn row(self) -> [f64; 2] {
        self.into()
    }
}

impl Row<4> for [Point; 2] {
    fn row(self) -> [f64; 4] {
        let [a, b] = self;
        [a.x, a.y, b.x, b.y]
    }
}

impl Row<6> for [Point; 3] {
    fn row(self) -> [f64; 6] {
        let [a, b, c] = self;
        [a.x, a.y, b.x, b.y, c.x, c.y]
    }
}

impl<const N: usize, R: Row<N>> FromIterator<R> for Rows<N> {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        Self(rows.into_iter().map(Row::row).collect(), Vec::new(), Up::Z)
    }
}

impl<const N: usize, R: Row<N>> Extend<R> for Rows<N> {
    fn extend<I: IntoIterator<Item = R>>(&mut self, rows: I) {
        self.0.extend(rows.into_iter().map(Row::row));
    }
}
