use std::collections::HashMap;

use wasm_bindgen::JsError;
use web_sys::{HtmlCanvasElement, WebGlContextAttributes, WebGlFramebuffer, WebGlTexture};

use super::frame::{FillPaint, FloodPaint, HeatPaint, StrokePaint};
use super::gl::{Buffer, Gl, Program, context, made};
use super::{Frame, LayerKind, Paint, vertices};
use crate::geometry::Point;

/// The size of the colour array in `flood.glsl`.
const MOST_TEAMS: usize = 8;

/// The uniforms of `common.glsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Viewport {
    centre: [f32; 2],
    scale: f32,
    ratio: f32,
    up: f32,
    size: [i32; 2],
}

/// Each team's distance at each pixel, as layers of a depth texture: the depth test takes the least
/// over a flood's windows, and needs no extension. It is redrawn only when the floods or the view change.
struct Distances {
    framebuffer: WebGlFramebuffer,
    texture: WebGlTexture,
    holds: (Viewport, Vec<u32>),
}

pub struct Renderer {
    gl: Gl,
    layers: HashMap<u32, (LayerKind, Buffer)>,
    uploads: u32,
    viewport: Viewport,
    distances: Distances,
    fill: Program,
    line: Program,
    wall: Program,
    window: Program,
    flood: Program,
    heat: Program,
}

impl Renderer {
    pub fn new(canvas: &HtmlCanvasElement) -> Result<Self, JsError> {
        let options = WebGlContextAttributes::new();
        options.set_depth(false);
        let gl = context(canvas, &options)?;
        let (framebuffer, texture) = (made(gl.create_framebuffer())?, made(gl.create_texture())?);
        gl.bind_texture(Gl::TEXTURE_2D_ARRAY, Some(&texture));
        for filter in [Gl::TEXTURE_MIN_FILTER, Gl::TEXTURE_MAG_FILTER] {
            gl.tex_parameteri(Gl::TEXTURE_2D_ARRAY, filter, Gl::NEAREST as i32);
        }
        Ok(Self {
            layers: HashMap::new(),
            uploads: 0,
            viewport: Viewport::default(),
            distances: Distances { framebuffer, texture, holds: Default::default() },
            fill: Program::new(&gl, include_str!("shaders/fill.glsl"))?,
            line: Program::new(&gl, include_str!("shaders/line.glsl"))?,
            wall: Program::new(&gl, include_str!("shaders/wall.glsl"))?,
            window: Program::new(&gl, include_str!("shaders/window.glsl"))?,
            flood: Program::new(&gl, include_str!("shaders/flood.glsl"))?,
            heat: Program::new(&gl, include_str!("shaders/heat.glsl"))?,
            gl,
        })
    }

    /// Returns the new layer's number. The origin is any point near the level.
    pub fn upload(&mut self, kind: LayerKind, rows: &[f64], origin: Point) -> Result<u32, JsError> {
        let (sizes, corners): (&[i32], _) = match kind {
            LayerKind::Triangles | LayerKind::Fog => (&[2, 1], None),
            LayerKind::Dots | LayerKind::Lines | LayerKind::Rims | LayerKind::Route => (&[4, 2], Some(4)),
            LayerKind::Walls => (&[2, 2], None),
            LayerKind::Windows => (&[4, 4, 4, 1], Some(3)),
        };
        let buffer = Buffer::new(&self.gl, &vertices::build(kind, rows, origin), sizes, corners)?;
        self.uploads += 1;
        self.layers.insert(self.uploads, (kind, buffer));
        Ok(self.uploads)
    }

    pub fn release(&mut self, layer: u32) {
        self.layers.remove(&layer);
    }

    pub fn draw(&mut self, frame: &Frame) {
        let (gl, centre, size) = (&self.gl, frame.centre - frame.origin, frame.size);
        let (scale, ratio) = ((frame.scale * frame.pixel_ratio) as f32, frame.pixel_ratio as f32);
        self.viewport = Viewport {
            centre: [centre.x as f32, centre.y as f32],
            scale,
            ratio,
            up: if frame.y_down { -1.0 } else { 1.0 },
            size,
        };
        gl.viewport(0, 0, size[0], size[1]);
        gl.clear(Gl::COLOR_BUFFER_BIT);
        for paint in &frame.paints {
            match paint {
                Paint::Fill(paint) => self.paint_fill(paint),
                Paint::Stroke(paint) => self.paint_stroke(paint),
                Paint::Flood(paint) => self.paint_flood(paint),
                Paint::Heat(paint) => self.paint_heat(paint),
            }
        }
    }

    fn select<'a>(&self, program: &'a Program) -> &'a Program {
        let Viewport { centre, scale, ratio, up, size } = self.viewport;
        program
            .select()
            .set("centre", &centre)
            .set("scale", &[scale])
            .set("ratio", &[ratio])
            .set("axes", &[1.0, up])
            .set("size", &size.map(|n| n as f32))
    }

    fn paint_fill(&self, paint: &FillPaint) {
        self.select(&self.fill)
            .set("colour", &paint.colour)
            .set("ink", &paint.ink.unwrap_or_default())
            .set("grid", &[paint.grid.unwrap_or_default()])
            .set("reveal", &[paint.until.unwrap_or(1.0), paint.fade.unwrap_or(1.0)]);
        self.layers[&paint.layer].1.draw();
    }

    fn paint_heat(&self, paint: &HeatPaint) {
        self.select(&self.heat)
            .set("ramp", paint.ramp.as_flattened())
            .set("limits", [paint.scale, paint.shown].as_flattened());
        self.layers[&paint.layer].1.draw();
    }

    fn paint_stroke(&self, paint: &StrokePaint) {
        let (kind, buffer) = &self.layers[&paint.layer];
        self.select(if *kind == LayerKind::Walls { &self.wall } else { &self.line })
            .set("colour", &paint.colour)
            .set("width", &[paint.width])
            .set("dash", &[paint.dash.unwrap_or_default()])
            .set("reveal", &[paint.until.unwrap_or_default(), paint.fade.unwrap_or(f32::MAX)]);
        buffer.draw();
    }

    fn paint_flood(&mut self, paint: &FloodPaint) {
        let (layers, colours): (Vec<u32>, Vec<_>) = paint.teams.iter().take(MOST_TEAMS).copied().unzip();
        if layers.is_empty() {
            return;
        }
        // Depth 1 means out of reach, so real distances stay well below it.
        let depth_unit = 4.0 * paint.farthest;
        self.measure(layers, depth_unit);
        self.select(&self.flood)
            .set("colours", colours.as_flattened())
            .set("teams", &[colours.len() as f32])
            .set("depthUnit", &[depth_unit])
            .set("until", &[paint.until])
            .set("mode", &[f32::from(paint.mode as u8)])
            .set("band", &[paint.band])
            .set("rings", &[paint.rings])
            .set("ink", &paint.ink);
        self.layers[&paint.floor].1.draw();
    }

    fn measure(&mut self, layers: Vec<u32>, depth_unit: f32) {
        let (gl, Distances { framebuffer, texture, holds }) = (&self.gl, &self.distances);
        if holds.0 == self.viewport && holds.1 == layers {
            return;
        }
        if holds.0.size != self.viewport.size || holds.1.len() != layers.len() {
            let ([width, height], format) = (self.viewport.size, Gl::DEPTH_COMPONENT32F as i32);
            let (target, count) = (Gl::TEXTURE_2D_ARRAY, layers.len() as i32);
            gl.tex_image_3d_with_opt_u8_array(
                target,
                0,
                format,
                width,
                height,
                count,
                0,
                Gl::DEPTH_COMPONENT,
                Gl::FLOAT,
                None,
            )
            .expect("the arguments have the right types");
        }
        gl.bind_framebuffer(Gl::FRAMEBUFFER, Some(framebuffer));
        gl.enable(Gl::DEPTH_TEST);
        self.select(&self.window).set("depthUnit", &[depth_unit]);
        for (team, layer) in (0..).zip(&layers) {
            gl.framebuffer_texture_layer(Gl::FRAMEBUFFER, Gl::DEPTH_ATTACHMENT, Some(texture), 0, team);
            gl.clear(Gl::DEPTH_BUFFER_BIT);
            self.layers[layer].1.draw();
        }
        gl.disable(Gl::DEPTH_TEST);
        gl.bind_framebuffer(Gl::FRAMEBUFFER, None);
        self.distances.holds = (self.viewport, layers);
    }
}
