//! What a level with heights adds to requests: its storeys, its solid and sampled sight.

use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::Rows;
use super::explore::Stops;
use crate::InputError;
use crate::field::Tiling;
use crate::geometry::{Bounds, Point3, Soup, convex};
use crate::mesh::Mesh;
use crate::scene::Camera;
use crate::sight::{BlindSpot, Optics, Panorama};

/// Views, coverage, cameras and tours all rest on about this many samples.
const SAMPLES: usize = 12_000;
/// A height is offered as a storey if it has this share of the floor.
const STOREY_SHARE: f64 = 0.03;
const MOST_STOREYS: usize = 6;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Heights {
    /// Of the lowest and the highest floor.
    pub range: [f64; 2],
    /// The heights at which much of the floor lies, lowest first.
    pub storeys: Vec<f64>,
    /// One more than the highest floor number.
    pub floors: u16,
}

impl Heights {
    pub(super) fn of(mesh: &Mesh) -> Self {
        let [low, high] = Point3::extremes(mesh.vertices().map(|vertex| mesh.vertex_position(vertex)));
        let height =
            |triangle| mesh.corners_in_space(triangle).iter().map(|corner| corner.z).sum::<f64>() / 3.0;
        let mut left: Vec<_> = mesh.triangles().map(|t| (height(t), mesh.triangle_area(t))).collect();
        left.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut storeys, reach) = (Vec::new(), mesh.headroom().min(high.z - low.z));
        while storeys.len() < MOST_STOREYS {
            let bands = left.chunk_by(|a, b| (4.0 * a.0 / reach).round() == (4.0 * b.0 / reach).round());
            let sized =
                bands.map(|band| (band.iter().map(|each| each.1).sum::<f64>(), band[band.len() / 2].0));
            let Some((_, z)) = sized.max_by_key(|band| band.0.to_bits()) else { break };
            let area: f64 =
                left.extract_if(.., |each| (each.0 - z).abs() <= 1.25 * reach).map(|each| each.1).sum();
            storeys.extend((area >= STOREY_SHARE * mesh.area()).then_some(z));
        }
        storeys.sort_by(f64::total_cmp);
        let floors =
            mesh.triangles().map(|triangle| mesh.floor(triangle).saturating_add(1)).max().unwrap_or(1);
        Self { range: [low.z, high.z], storeys, floors }
    }
}

/// The level in space, for drawing.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SolidResponse {
    /// Three points, and a floor number.
    pub floor: Rows<10>,
    /// For each floor number, the box round its triangles, if it has any.
    pub floors: Vec<Option<Bounds>>,
    /// All that blocks sight.
    pub triangles: Rows<9>,
}

/// What stands for the walls of a flat level in the 3D view.
pub(super) fn low_walls(mesh: &Mesh) -> Soup {
    let (mut soup, height) = (Soup::default(), mesh.bounds().diagonal() / 100.0);
    for [a, b] in mesh.edges().filter(|&edge| mesh.is_wall(edge)).map(|wall| mesh.ends(wall)) {
        soup.add(&[a.at_height(0.0), b.at_height(0.0), b.at_height(height), a.at_height(height)]);
    }
    soup
}

pub(super) fn solid(mesh: &Mesh, soup: &Soup) -> SolidResponse {
    let row = |[a, b, c]: [Point3; 3]| [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z];
    let mut floors: Vec<Option<Bounds>> = vec![None; Heights::of(mesh).floors.into()];
    let floor = mesh.triangles().map(|triangle| {
        let (number, corners) = (mesh.floor(triangle), row(mesh.corners_in_space(triangle)));
        let bounds = &mut floors[usize::from(number)];
        *bounds = Some(bounds.unwrap_or(Bounds::of([])).including(mesh.corners(triangle)));
        std::array::from_fn::<f64, 10, _>(|i| corners.get(i).copied().unwrap_or(number.into()))
    });
    SolidResponse { floor: floor.collect(), floors, triangles: soup.faces().map(row).collect() }
}

#[derive(Debug)]
pub(super) struct Sampled {
    pub tiling: Tiling,
    pub panorama: Panorama,
    /// The stops of the last tours, which other strategies and starts can use again.
    pub stops: Mutex<Vec<Stops>>,
}

impl Sampled {
    pub fn new(optics: &Arc<Optics>) -> Result<Self, InputError> {
        let tiling = Tiling::new(optics.mesh(), Tiling::spacing_for(optics.mesh(), SAMPLES))?;
        Ok(Self {
            panorama: Panorama::new(optics, &tiling.spots, &tiling.weights),
            tiling,
            stops: Mutex::default(),
        })
    }

    pub fn by_sample(&self, values: &[(u32, f64)]) -> Vec<Option<f64>> {
        let mut all = vec![None; self.tiling.spots.len()];
        values.iter().for_each(|&(sample, value)| all[sample as usize] = Some(value));
        all
    }

    /// The floor that a set of samples stands for.
    pub fn triangles(&self, samples: &[u32]) -> Rows<6> {
        let (mut rows, mesh) = (Rows::default(), self.panorama.optics.mesh());
        self.tiling.pieces_of(samples, |triangle, piece| rows.lay(mesh, triangle, convex::fan(piece)));
        rows
    }

    /// The share that the cameras see, and the blind spots that they leave.
    pub fn coverage<'a>(&self, cameras: impl Iterator<Item = &'a Camera>) -> (f64, Vec<BlindSpot>) {
        let (panorama, mesh) = (&self.panorama, self.panorama.optics.mesh());
        let (mut unseen, mut pieces) = (panorama.all(), vec![Vec::new(); mesh.triangle_count()]);
        for camera in cameras {
            mesh.locate(camera.place).map(|eye| panorama.take(eye, &camera.lens, &mut unseen));
        }
        let origin = mesh.bounds().centre();
        self.tiling.pieces_of(&unseen, |triangle, piece| {
            pieces[triangle.index()].push(piece.iter().map(|&corner| corner - origin).collect())
        });
        (
            1.0 - panorama.area(&unseen) / panorama.area(&panorama.all()),
            BlindSpot::among(mesh, |triangle| &pieces[triangle.index()]),
        )
    }
}
