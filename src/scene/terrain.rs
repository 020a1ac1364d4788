//! A 3D level: where one can walk, and what blocks sight.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::is_default;
use super::level::LARGEST_COORDINATE;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Point, Point3, Soup, orient};

pub const MOST_TRIANGLES: usize = 2_000_000;
pub const MOST_NAVMESH_TRIANGLES: usize = 200_000;

/// The axis that points up in a 3D file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub enum Up {
    Y,
    #[default]
    Z,
}

impl Up {
    /// Turns a point of the file into one of the level, whose z is up, or back.
    pub fn swap(self, point: Point3) -> Point3 {
        match self {
            Self::Y => Point3::new(point.x, point.z, point.y),
            Self::Z => point,
        }
    }
}

/// A one-way drop or jump from one triangle to another. It costs its length in space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Gap(pub u32, pub Point, pub u32, pub Point);

/// A navmesh, with z up whatever its file had.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Terrain {
    /// That of its file, in whose axes the command line takes and gives points.
    pub up: Up,
    /// A walker's height. A place may lie this far over the surface that it means, or half as far under it.
    pub headroom: f64,
    /// The scale at which it was baked or welded. It holds at no other.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub metres_per_unit: Option<f64>,
    pub vertices: Vec<Point3>,
    /// Anticlockwise in plan. Two that share two vertices are joined there.
    pub triangles: Vec<[u32; 3]>,
    /// The sides, as `3 * triangle + corner`, that cannot be crossed although they are shared.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<u32>>", optional))]
    pub cuts: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<Gap>>", optional))]
    pub gaps: Vec<Gap>,
    /// With no geometry, whether sight passes over the navmesh's edges. Otherwise they count as walls.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<bool>", optional))]
    pub open_edges: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub geometry: Option<Geometry>,
}

impl Terrain {
    pub fn corners(&self, triangle: usize) -> [Point3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize])
    }

    /// The vertices at which a side starts and ends.
    pub fn side(&self, side: usize) -> [u32; 2] {
        [side % 3, (side + 1) % 3].map(|corner| self.triangles[side / 3][corner])
    }

    /// For each side, the one that it is joined to. A side that more than two triangles share joins none.
    pub fn twins(&self) -> Vec<Option<u32>> {
        let key = |side: u32| {
            let [a, b] = self.side(side as usize);
            (a.min(b), a.max(b), side)
        };
        let mut sides: Vec<_> = (0..3 * self.triangles.len() as u32).map(key).collect();
        sides.sort_unstable();
        let mut twins = vec![None; sides.len()];
        for shared in sides.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            if let [(.., a), (.., b)] = *shared
                && self.side(a as usize) != self.side(b as usize)
            {
                (twins[a as usize], twins[b as usize]) = (Some(b), Some(a));
            }
        }
        for &cut in &self.cuts {
            twins[cut as usize].take().inspect(|&twin| twins[twin as usize] = None);
        }
        twins
    }

    pub fn check_scale(&self, metres_per_unit: f64) -> Result<(), InputError> {
        if let Some(own) = self.metres_per_unit.filter(|own| (own / metres_per_unit - 1.0).abs() > 1e-9) {
            refuse!(
                "its navmesh was made for units of {own} m, and the scale decides where a body fits. To change it, \
                 import the 3D file again"
            );
        }
        Ok(())
    }

    pub(super) fn validate(&self) -> Result<(), InputError> {
        let count = self.triangles.len();
        if !(1..=MOST_NAVMESH_TRIANGLES).contains(&count) {
            refuse!("its navmesh has {count} triangles, and must have from 1 to {MOST_NAVMESH_TRIANGLES}");
        }
        if !self.vertices.iter().all(|&vertex| is_sane(vertex)) {
            refuse!("a vertex of its navmesh is out of range. Coordinates must lie within ±1e12");
        }
        if !(self.headroom > 0.0 && self.headroom <= LARGEST_COORDINATE) {
            refuse!("its navmesh's headroom must be above 0, not {}", self.headroom);
        }
        for (index, triangle) in self.triangles.iter().enumerate() {
            if triangle.iter().any(|&vertex| vertex as usize >= self.vertices.len()) {
                refuse!("triangle {index} of its navmesh names a vertex that is not there");
            }
            let [a, b, c] = self.corners(index).map(Point3::plan);
            if orient(a, b, c) <= 0.0 {
                refuse!("triangle {index} of its navmesh, at {a}, is not anticlockwise in plan");
            }
        }
        let ends = self.gaps.iter().flat_map(|gap| [gap.0, gap.2]);
        if ends.chain(self.cuts.iter().map(|cut| cut / 3)).any(|triangle| triangle as usize >= count) {
            refuse!("a gap or a cut of its navmesh names a triangle that is not there");
        }
        Ok(())
    }
}

fn is_sane(point: Point3) -> bool {
    <[f64; 3]>::from(point).iter().all(|value| value.abs() <= LARGEST_COORDINATE)
}

/// The triangles that block sight. They are packed, as the page copies the level for each worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Geometry {
    pub origin: Point3,
    /// In base64, three little-endian 32-bit floats for each, from the origin.
    pub vertices: String,
    /// In base64, three little-endian 32-bit indices for each.
    pub triangles: String,
}

impl Geometry {
    pub fn pack(soup: &Soup) -> Self {
        let [low, high] = Point3::extremes(soup.vertices.iter().copied());
        // A whole number, so that most coordinates that were `f32` stay exact.
        let origin = Point3::from(<[f64; 3]>::from(low.towards(high, 0.5)).map(f64::round));
        let numbers = soup.vertices.iter().flat_map(|&vertex| <[f64; 3]>::from(vertex - origin));
        let vertices: Vec<u8> = numbers.flat_map(|number| (number as f32).to_le_bytes()).collect();
        let triangles: Vec<u8> = soup.triangles.iter().flatten().flat_map(|i| i.to_le_bytes()).collect();
        Self {
            origin,
            vertices: BASE64_STANDARD.encode(vertices),
            triangles: BASE64_STANDARD.encode(triangles),
        }
    }

    pub fn unpack(&self) -> Result<Soup, InputError> {
        let damaged = || InputError::new("its level geometry is damaged. Import the level again");
        let triples = |text: &str| {
            let bytes = BASE64_STANDARD.decode(text).ok().filter(|bytes| bytes.len() % 12 == 0);
            bytes.map(|bytes| bytes.as_chunks::<4>().0.as_chunks::<3>().0.to_vec()).ok_or_else(damaged)
        };
        let vertex = |bytes: [[u8; 4]; 3]| self.origin + bytes.map(|b| f32::from_le_bytes(b).into()).into();
        let soup = Soup {
            vertices: triples(&self.vertices)?.into_iter().map(vertex).collect(),
            triangles: triples(&self.triangles)?.into_iter().map(|b| b.map(u32::from_le_bytes)).collect(),
        };
        let whole = soup.triangles.iter().flatten().all(|&vertex| (vertex as usize) < soup.vertices.len());
        (whole && soup.vertices.iter().all(|&vertex| is_sane(vertex))).then_some(soup).ok_or_else(damaged)
    }
}
