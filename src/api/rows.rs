use serde::{Serialize, Serializer};

use crate::geometry::Point;

/// Bulk numbers, `N` to a row. In JSON it is a list of rows; in JavaScript, one flat `Float64Array`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(type = "Float64Array"))]
pub struct Rows<const N: usize>(pub Vec<[f64; N]>);

impl<const N: usize> Serialize for Rows<N> {
    #[cfg(not(target_arch = "wasm32"))]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(<[f64; N]>::as_slice))
    }

    #[cfg(target_arch = "wasm32")]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_wasm_bindgen::preserve::serialize(
            &js_sys::Float64Array::from(self.0.as_flattened()),
            serializer,
        )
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
        Self(rows.into_iter().map(Row::row).collect())
    }
}

impl<const N: usize, R: Row<N>> Extend<R> for Rows<N> {
    fn extend<I: IntoIterator<Item = R>>(&mut self, rows: I) {
        self.0.extend(rows.into_iter().map(Row::row));
    }
}
