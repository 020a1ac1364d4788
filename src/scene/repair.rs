use serde::Serialize;

use crate::InputError;
use crate::geometry::Point;

/// Something that was mended or left out on the way from a file to a mesh.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Repair {
    pub message: String,
    pub at: Option<Point>,
}

impl Repair {
    pub fn new(message: impl Into<String>, at: impl Into<Option<Point>>) -> Self {
        Self { message: message.into(), at: at.into() }
    }
}

impl From<Repair> for InputError {
    fn from(Repair { message, at }: Repair) -> Self {
        Self::new(message + &at.map(|at| format!(", at {at}")).unwrap_or_default())
    }
}
