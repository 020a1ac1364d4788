//! Bakes level geometry into a navmesh with rerecast, the port of Mononen's Recast.

use std::fmt::Display;

use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder};

use super::{Progress, ground, leaps, weld};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Caster, Point3, Soup};
use crate::import::drawing::Drawing;
use crate::scene::{Body, Repair, Terrain};

/// The default cell grows until there are no more columns than this.
const USUAL_COLUMNS: f64 = 2e6;
/// About 700 MB.
const MOST_COLUMNS: f64 = 1e7;
/// How many columns all triangles together may cover.
const MOST_SPANS: f64 = 6e7;
/// Cells in the height of a body.
const CELLS_HIGH: f64 = 36.0;
/// Smaller islands are left out, in square metres.
const SMALLEST_ISLAND: f64 = 0.5;

/// Returns the navmesh, in the level's units, and the cell, in metres.
pub fn bake(
    geometry: &Soup,
    body: &Body,
    unit: f64,
    progress: Progress,
    drawing: &mut Drawing,
) -> Result<(Terrain, f64), InputError> {
    let [low, high] = Point3::extremes(geometry.vertices.iter().copied());
    let size = (high - low) * unit;
    let cell = choose_cell(size, body, drawing)?;
    let spans = geometry.faces().map(|corners @ [a, b, c]| {
        let outline = [b - a, c - b, a - c].iter().map(|side| side.plan().length()).sum::<f64>();
        (Point3::normal(corners).z.abs() * unit / cell + outline) * unit / cell / 2.0
    });
    if spans.sum::<f64>() > MOST_SPANS {
        refuse!(
            "its triangles cover too many cells of {cell:.2} m to bake. Try a larger cell, or ignore some layers"
        );
    }

    let oven = Oven { geometry, body, low, unit, size, cell };
    // rerecast indexes out of bounds on a few inputs. In wasm that ends the worker instead.
    let baked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| oven.bake(progress)));
    let mut baked = baked.unwrap_or_else(|_| Err(failed("rerecast stopped on a fault")))?;
    if baked.triangles.is_empty() {
        let Body { radius, height, slope, .. } = body;
        refuse!(
            "nothing in it is walkable: no upward face under {slope}° has room for a body {height} m tall with a \
             radius of {radius} m. It measures {:.1} by {:.1} m, and is {:.1} m high. Check the up axis and the \
             units, or try a smaller body or a steeper slope",
            size.x,
            size.y,
            size.z
        );
    }

    // A bake lies up to two cells over the ground, which would raise every eye.
    let (caster, step) = (Caster::new(geometry), body.step.max(3.0 * oven.cell_height()) / unit);
    progress(0.9);
    // Rounding to a tenth of a millimetre keeps scene files and links short.
    let grain = libm::pow(10.0, libm::log10(1e4 * unit).ceil());
    for vertex in &mut baked.vertices {
        let (from, to) = (vertex.raised(step / 2.0), vertex.raised(-step));
        let z = caster.first_hit(from, to).map_or(vertex.z, |share| from.towards(to, share).z);
        *vertex = <[f64; 3]>::from(vertex.plan().at_height(z)).map(|v| (v * grain).round() / grain).into();
    }
    let (mut terrain, _) = weld::weld(&baked, unit, [step * unit; 2])?;
    let buried = ground::drop_buried(&mut terrain, &caster, body.height / unit / 2.0, low.distance(high));
    if buried > 0 {
        drawing.note(Repair::new(
            format!("{buried} patch(es) of floor inside closed solids are left out"),
            None,
        ));
    }
    let [radius, height, step, drop, jump] =
        [body.radius, body.height, body.step, body.drop, body.jump].map(|m| m / unit);
    terrain.gaps =
        leaps::leaps(&terrain, &caster, &Body { radius, height, step, drop, jump, ..*body }, cell / unit);
    Ok((terrain, cell))
}

fn failed(cause: impl Display) -> InputError {
    InputError::new(format!("the bake failed ({cause}). Try a slightly different cell or body radius"))
}

fn choose_cell(size: Point3, body: &Body, drawing: &mut Drawing) -> Result<f64, InputError> {
    // Recast takes a slope for a ledge if it rises by more than a step over two cells.
    let for_slopes = body.step / (2.5 * libm::tan(body.slope.to_radians()));
    let fine = (body.radius / 2.0).min(for_slopes).max(body.height / CELLS_HIGH);
    let cell = drawing.choices.cell.unwrap_or(fine.max((size.x * size.y / USUAL_COLUMNS).sqrt()));
    let measures = format!("it measures {:.0} by {:.0} m, and is {:.0} m high", size.x, size.y, size.z);
    if !(0.005..=body.height).contains(&cell) {
        refuse!(
            "{measures}. A cell of {cell:.3} m must lie between 0.005 m and the body's height. Check the units and the cell"
        );
    } else if (size.x / cell + 4.0) * (size.y / cell + 4.0) > MOST_COLUMNS || size.x.max(size.y) / cell > 3e4
    {
        refuse!(
            "{measures}, which is too many cells of {cell:.3} m to bake. Try a larger cell, or check the units"
        );
    } else if size.z / body.height * CELLS_HIGH > 3e4 {
        refuse!(
            "{measures}, which is too high to bake. Check the up axis and the units, or ignore the sky's layer"
        );
    } else if cell > 1.01 * fine {
        let loss = "so narrow doors and steep ramps may be missing. Set a smaller cell to check";
        drawing.note(Repair::new(format!("it is baked in cells of {cell:.2} m, {loss}"), None));
    }
    Ok(cell)
}

/// Recast works in metres from the level's lowest corner, with y up.
struct Oven<'a> {
    geometry: &'a Soup,
    body: &'a Body,
    low: Point3,
    unit: f64,
    size: Point3,
    cell: f64,
}

impl Oven<'_> {
    fn cell_height(&self) -> f64 {
        self.body.height / CELLS_HIGH
    }

    fn bake(&self, progress: Progress) -> Result<Soup, InputError> {
        let Self { geometry, body, low, unit, size, cell } = *self;
        let (rise, margin) = (self.cell_height(), Point3::new(cell, cell, self.cell_height() / 2.0));
        let y_up = |point: Point3| [point.x as f32, point.z as f32, point.y as f32];
        let aabb = Aabb3d { min: [0.0; 3].into(), max: y_up(size + margin * 3.0).into() };
        let builder = HeightfieldBuilder { aabb, cell_size: cell as f32, cell_height: rise as f32 };
        let mut field = builder.build().map_err(failed)?;
        let (height, climb) = (CELLS_HIGH as u16, (body.step / rise + 1e-6) as u16);
        let least_upright = libm::cos(body.slope.to_radians()) - 1e-6;
        for (index, corners) in geometry.faces().enumerate() {
            let normal = Point3::normal(corners);
            let is_floor = normal.z > least_upright * normal.length();
            let area = if is_floor { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
            let corners = corners.map(|corner| y_up((corner - low) * unit + margin).into());
            field.rasterize_triangle(corners, area, climb).map_err(failed)?;
            if index % 20_000 == 0 {
                progress(0.1 + 0.3 * index as f64 / geometry.triangles.len() as f64);
            }
        }
        field.filter_low_hanging_walkable_obstacles(climb);
        field.filter_ledge_spans(height, climb);
        field.filter_walkable_low_height_spans(height);
        let mut open = field.into_compact(height, climb).map_err(failed)?;
        progress(0.5);
        open.erode_walkable_area((body.radius / cell - 1e-6).ceil().min(120.0) as u16);
        open.build_distance_field();
        progress(0.6);
        open.build_regions(0, (SMALLEST_ISLAND / (cell * cell)) as u16, 400).map_err(failed)?;
        progress(0.75);
        let contours = open.build_contours(1.3, (12.0 / cell) as u16, BuildContoursFlags::default());
        let polygons = contours.into_polygon_mesh(6).map_err(failed)?;
        let detail =
            DetailNavmesh::new(&polygons, &open, 6.0 * cell as f32, 2.0 * rise as f32).map_err(failed)?;
        progress(0.85);

        let vertices = detail.vertices.iter().map(|vertex| {
            let point = Point3::new(vertex.x.into(), vertex.z.into(), f64::from(vertex.y) - 1.5 * rise);
            low + (point - margin) * unit.recip()
        });
        let triangles = detail.meshes.iter().flat_map(|part| {
            let own = &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
            own.iter().map(|triangle| triangle.map(|corner| part.base_vertex_index + u32::from(corner)))
        });
        Ok(Soup { vertices: vertices.collect(), triangles: triangles.collect() })
    }
}
