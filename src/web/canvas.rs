use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::from_js;
use crate::geometry::Point;
use crate::render;

#[wasm_bindgen]
pub struct Renderer(render::Renderer);

#[wasm_bindgen]
impl Renderer {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: &HtmlCanvasElement) -> Result<Renderer, JsError> {
        render::Renderer::new(canvas).map(Self)
    }

    pub fn upload(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "api.LayerKind")] kind: JsValue,
        rows: &[f64],
        origin_x: f64,
        origin_y: f64,
    ) -> Result<u32, JsValue> {
        Ok(self.0.upload(from_js(kind)?, rows, Point::new(origin_x, origin_y))?)
    }

    pub fn release(&mut self, layer: u32) {
        self.0.release(layer);
    }

    pub fn draw(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "api.Frame")] frame: JsValue,
    ) -> Result<(), JsValue> {
        from_js(frame).map(|frame| self.0.draw(&frame))
    }
}
