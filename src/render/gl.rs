//! The few WebGL objects that the renderer is made of.

use std::cell::RefCell;
use std::collections::HashMap;

use wasm_bindgen::{JsCast, JsError};
use web_sys::{
    HtmlCanvasElement, WebGlBuffer, WebGlContextAttributes, WebGlProgram, WebGlUniformLocation,
    WebGlVertexArrayObject,
};

pub use web_sys::WebGl2RenderingContext as Gl;

/// Making an object fails only once the context is lost.
pub fn made<T>(object: Option<T>) -> Result<T, JsError> {
    object.ok_or_else(|| JsError::new("the WebGL context is lost"))
}

/// The canvas' context, set to blend premultiplied colours.
pub fn context(canvas: &HtmlCanvasElement, options: &WebGlContextAttributes) -> Result<Gl, JsError> {
    let context = canvas.get_context_with_context_options("webgl2", options).ok().flatten();
    let gl: Gl = context
        .ok_or_else(|| JsError::new("this browser has no WebGL2, or it is switched off"))?
        .unchecked_into();
    gl.enable(Gl::BLEND);
    gl.blend_func(Gl::ONE, Gl::ONE_MINUS_SRC_ALPHA);
    Ok(gl)
}

pub struct Program {
    gl: Gl,
    program: WebGlProgram,
    uniforms: RefCell<HashMap<&'static str, Option<WebGlUniformLocation>>>,
}

impl Program {
    /// The source holds both stages, each under its `#ifdef`.
    pub fn new(gl: &Gl, source: &str) -> Result<Self, JsError> {
        let program = made(gl.create_program())?;
        let mut shaders = Vec::new();
        for (stage, name) in [(Gl::VERTEX_SHADER, "VERTEX"), (Gl::FRAGMENT_SHADER, "FRAGMENT")] {
            let shader = made(gl.create_shader(stage))?;
            let common = include_str!("shaders/common.glsl");
            gl.shader_source(&shader, &format!("#version 300 es\n#define {name}\n{common}{source}"));
            gl.compile_shader(&shader);
            gl.attach_shader(&program, &shader);
            shaders.push(shader);
        }
        gl.link_program(&program);
        if gl.get_program_parameter(&program, Gl::LINK_STATUS).is_falsy() {
            let logs = shaders.iter().filter_map(|shader| gl.get_shader_info_log(shader));
            return Err(JsError::new(&logs.chain(gl.get_program_info_log(&program)).collect::<String>()));
        }
        Ok(Self { gl: gl.clone(), program, uniforms: RefCell::default() })
    }

    pub fn select(&self) -> &Self {
        self.gl.use_program(Some(&self.program));
        self
    }

    /// Sets a `float`, a `vec2`, or one `vec4` or more.
    pub fn set(&self, name: &'static str, values: &[f32]) -> &Self {
        let mut uniforms = self.uniforms.borrow_mut();
        let location = uniforms
            .entry(name)
            .or_insert_with(|| self.gl.get_uniform_location(&self.program, name))
            .as_ref();
        match *values {
            [x] => self.gl.uniform1f(location, x),
            [x, y] => self.gl.uniform2f(location, x, y),
            _ => self.gl.uniform4fv_with_f32_array(location, values),
        }
        self
    }
}

/// Vertices on the GPU.
pub struct Buffer {
    gl: Gl,
    array: WebGlVertexArrayObject,
    buffer: WebGlBuffer,
    rows: i32,
    /// If each row is an instance, how many corners its triangle strip has.
    corners: Option<i32>,
}

impl Buffer {
    /// `sizes` are those of the attributes in a row, by location.
    pub fn new(gl: &Gl, data: &[f32], sizes: &[i32], corners: Option<i32>) -> Result<Self, JsError> {
        let (array, buffer) = (made(gl.create_vertex_array())?, made(gl.create_buffer())?);
        gl.bind_vertex_array(Some(&array));
        gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&buffer));
        gl.buffer_data_with_array_buffer_view(
            Gl::ARRAY_BUFFER,
            &js_sys::Float32Array::from(data),
            Gl::STATIC_DRAW,
        );
        let (width, mut offset): (i32, i32) = (sizes.iter().sum(), 0);
        for (location, &size) in (0..).zip(sizes) {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_with_i32(location, size, Gl::FLOAT, false, 4 * width, 4 * offset);
            gl.vertex_attrib_divisor(location, corners.is_some().into());
            offset += size;
        }
        Ok(Self { gl: gl.clone(), array, buffer, rows: data.len() as i32 / width, corners })
    }

    pub fn draw(&self) {
        self.gl.bind_vertex_array(Some(&self.array));
        match self.corners {
            _ if self.rows == 0 => {}
            Some(corners) => self.gl.draw_arrays_instanced(Gl::TRIANGLE_STRIP, 0, corners, self.rows),
            None => self.gl.draw_arrays(Gl::TRIANGLES, 0, self.rows),
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.gl.delete_vertex_array(Some(&self.array));
        self.gl.delete_buffer(Some(&self.buffer));
    }
}
