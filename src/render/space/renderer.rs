use std::collections::HashMap;

use wasm_bindgen::JsError;
use web_sys::{HtmlCanvasElement, WebGlContextAttributes, WebGlTexture};

use super::{SpaceFrame, SpaceKind, Standpoint};
use crate::geometry::{Bounds, Caster, Point, Point3, Soup};
use crate::render::gl::{Buffer, Gl, Program, context, made};

/// The triangles of one floor number, and the picture of the plan that lies on them.
struct Floor {
    triangles: Buffer,
    picture: WebGlTexture,
    covers: Bounds,
}

pub struct SpaceRenderer {
    gl: Gl,
    surface: Program,
    line: Program,
    origin: Point3,
    diagonal: f64,
    floors: Vec<Floor>,
    solid: Option<Buffer>,
    /// Of the floor alone.
    caster: Caster,
    layers: HashMap<u32, (SpaceKind, Buffer)>,
    uploads: u32,
}

impl SpaceRenderer {
    /// `floor` has three points and a floor number in each row, and `solid` three points.
    pub fn new(canvas: &HtmlCanvasElement, floor: &[f64], solid: &[f64]) -> Result<Self, JsError> {
        let gl = context(canvas, &WebGlContextAttributes::new())?;
        gl.pixel_storei(Gl::UNPACK_PREMULTIPLY_ALPHA_WEBGL, 1);
        let (rows, mut soup) = (floor.as_chunks::<10>().0, Soup::default());
        rows.iter().for_each(|row| soup.add(&[0, 3, 6].map(|i| Point3::new(row[i], row[i + 1], row[i + 2]))));
        let [low, high] = Point3::extremes(soup.vertices.iter().copied());
        let program =
            |source: &str| Program::new(&gl, &[include_str!("../shaders/space.glsl"), source].concat());
        let mut renderer = Self {
            surface: program(include_str!("../shaders/space-surface.glsl"))?,
            line: program(include_str!("../shaders/space-line.glsl"))?,
            origin: low.towards(high, 0.5),
            diagonal: low.distance(high),
            floors: Vec::new(),
            solid: None,
            caster: Caster::new(&soup),
            layers: HashMap::new(),
            uploads: 0,
            gl,
        };
        renderer.solid = Some(renderer.buffer(SpaceKind::Triangles, solid)?);
        for number in 0..=rows.iter().map(|row| row[9] as u16).max().unwrap_or_default() {
            let own: Vec<f64> = rows
                .iter()
                .filter(|row| row[9] as u16 == number)
                .flat_map(|row| &row[..9])
                .copied()
                .collect();
            let (triangles, picture) =
                (renderer.buffer(SpaceKind::Triangles, &own)?, made(renderer.gl.create_texture())?);
            renderer.floors.push(Floor { triangles, picture, covers: Bounds::of([low.plan(), high.plan()]) });
        }
        Ok(renderer)
    }

    fn buffer(&self, kind: SpaceKind, rows: &[f64]) -> Result<Buffer, JsError> {
        let Point3 { x, y, z } = self.origin;
        let (offsets, sizes, corners): (&[f64], &[i32], _) = match kind {
            SpaceKind::Triangles => (&[x, y, z], &[3], None),
            SpaceKind::Lines => (&[x, y, z, x, y, z, 0.0, 0.0], &[3, 3, 2], Some(4)),
        };
        let data: Vec<f32> =
            rows.iter().zip(offsets.iter().cycle()).map(|(value, offset)| (value - offset) as f32).collect();
        Buffer::new(&self.gl, &data, sizes, corners)
    }

    /// Lays a picture of a part of the plan on a floor. Its top row is that of the least y.
    pub fn drape(&mut self, floor: usize, picture: &HtmlCanvasElement, covers: Bounds) {
        let (gl, Some(floor)) = (&self.gl, self.floors.get_mut(floor)) else { return };
        floor.covers = covers;
        gl.bind_texture(Gl::TEXTURE_2D, Some(&floor.picture));
        let (format, kind) = (Gl::RGBA, Gl::UNSIGNED_BYTE);
        gl.tex_image_2d_with_u32_and_u32_and_html_canvas_element(
            Gl::TEXTURE_2D,
            0,
            format as i32,
            format,
            kind,
            picture,
        )
        .expect("the picture is the page's own");
        gl.generate_mipmap(Gl::TEXTURE_2D);
        for axis in [Gl::TEXTURE_WRAP_S, Gl::TEXTURE_WRAP_T] {
            gl.tex_parameteri(Gl::TEXTURE_2D, axis, Gl::CLAMP_TO_EDGE as i32);
        }
    }

    pub fn upload(&mut self, kind: SpaceKind, rows: &[f64]) -> Result<u32, JsError> {
        self.uploads += 1;
        self.layers.insert(self.uploads, (kind, self.buffer(kind, rows)?));
        Ok(self.uploads)
    }

    pub fn release(&mut self, layer: u32) {
        self.layers.remove(&layer);
    }

    /// The nearest point of the floor at a pixel that the slice has not cut away.
    pub fn pick(&self, standpoint: &Standpoint, pixel: Point, slice: f64) -> Option<Point3> {
        let [eye, far] = [0.0, self.farthest(standpoint)].map(|depth| standpoint.point_at(pixel, depth));
        let from = if eye.z > slice && far.z < slice {
            eye.towards(far, (eye.z - slice) / (eye.z - far.z))
        } else {
            eye
        };
        self.caster
            .first_hit(from, far)
            .map(|share| from.towards(far, share))
            .filter(|point| point.z <= slice)
    }

    fn farthest(&self, standpoint: &Standpoint) -> f64 {
        standpoint.axes()[0].distance(self.origin) + 2.0 * self.diagonal
    }

    fn select<'a>(&self, program: &'a Program, frame: &SpaceFrame) -> &'a Program {
        let SpaceFrame { standpoint, pixel_ratio: ratio, size: [width, height], .. } = *frame;
        let [eye, right, up, ahead] = standpoint.axes();
        let near = (0.02 * standpoint.distance).max(f64::from(frame.sunk) / 4.0).max(1e-4 * self.diagonal);
        let extras = [standpoint.focal * ratio, near, self.farthest(&standpoint), 0.0];
        let rows = [eye - self.origin, right, up, ahead].into_iter().zip(extras);
        let camera: Vec<f32> =
            rows.flat_map(|(v, extra)| [v.x, v.y, v.z, extra]).map(|value| value as f32).collect();
        let centre = standpoint.centre * ratio;
        program
            .select()
            .set("camera", &camera)
            .set("centre", &[centre.x as f32 - width as f32 / 2.0, height as f32 / 2.0 - centre.y as f32])
            .set("size", &[width as f32, height as f32])
            .set("ratio", &[ratio as f32])
    }

    fn placed<'a>(&self, surface: &'a Program, rise: Option<[f64; 2]>, band: [f64; 2]) -> &'a Program {
        let ([factor, offset], z) = (rise.unwrap_or([1.0, 0.0]), self.origin.z);
        surface
            .set("rise", &[factor as f32, (z * factor + offset - z) as f32])
            .set("band", &band.map(|end| (end - z) as f32))
    }

    pub fn draw(&self, frame: &SpaceFrame) {
        let gl = &self.gl;
        gl.viewport(0, 0, frame.size[0], frame.size[1]);
        gl.enable(Gl::DEPTH_TEST);
        gl.depth_mask(true);
        gl.depth_func(Gl::LEQUAL);
        gl.clear(Gl::COLOR_BUFFER_BIT | Gl::DEPTH_BUFFER_BIT);
        let surface = self.placed(self.select(&self.surface, frame), None, [-1e30, frame.slice]);
        if let (Some(colour), Some(solid)) = (frame.solid, &self.solid) {
            surface.set("colour", &colour).set("covers", &[0.0; 4]).set("pull", &[0.0]);
            solid.draw();
        }
        for Floor { triangles, picture, covers } in &self.floors {
            let (corner, size) = (covers.min - self.origin.plan(), covers.size());
            surface
                .set("covers", &[corner.x, corner.y, size.x, size.y].map(|v| v as f32))
                .set("pull", &[frame.sunk]);
            gl.bind_texture(Gl::TEXTURE_2D, Some(picture));
            triangles.draw();
        }

        gl.depth_mask(false);
        for (test, opacity) in [(Gl::GREATER, frame.hidden), (Gl::LEQUAL, 1.0)] {
            gl.depth_func(test);
            // What has a band stands over the level, and is too large to draw twice.
            for paint in frame
                .paints
                .iter()
                .filter(|paint| opacity > 0.0 && (paint.band.is_none() || test == Gl::LEQUAL))
            {
                let ((kind, buffer), [red, green, blue, alpha]) = (&self.layers[&paint.layer], paint.colour);
                match kind {
                    SpaceKind::Triangles => {
                        let band = paint.band.unwrap_or([-1e30, frame.slice]);
                        self.placed(self.surface.select(), paint.rise, band)
                            .set("covers", &[0.0; 4])
                            .set("pull", &[frame.sunk])
                    }
                    SpaceKind::Lines => self
                        .select(&self.line, frame)
                        .set("pull", &[frame.sunk])
                        .set("width", &[paint.width.unwrap_or(1.0)])
                        .set("dash", &[paint.dash.unwrap_or_default()])
                        .set("reveal", &[paint.until.unwrap_or_default(), paint.fade.unwrap_or(f32::MAX)]),
                }
                .set("colour", &[red, green, blue, alpha * opacity]);
                buffer.draw();
            }
        }
    }
}

impl Drop for SpaceRenderer {
    fn drop(&mut self) {
        self.floors.iter().for_each(|floor| self.gl.delete_texture(Some(&floor.picture)));
    }
}
