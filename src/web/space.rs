use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::{from_js, to_js};
use crate::geometry::{Point, Point3};
use crate::render::space::{self, Standpoint};

#[wasm_bindgen]
pub struct SpaceRenderer(space::SpaceRenderer);

#[wasm_bindgen]
impl SpaceRenderer {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: &HtmlCanvasElement, floor: &[f64], solid: &[f64]) -> Result<SpaceRenderer, JsError> {
        space::SpaceRenderer::new(canvas, floor, solid).map(Self)
    }

    pub fn drape(
        &mut self,
        floor: usize,
        picture: &HtmlCanvasElement,
        #[wasm_bindgen(unchecked_param_type = "api.Bounds")] covers: JsValue,
    ) -> Result<(), JsValue> {
        from_js(covers).map(|covers| self.0.drape(floor, picture, covers))
    }

    pub fn upload(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "api.SpaceKind")] kind: JsValue,
        rows: &[f64],
    ) -> Result<u32, JsValue> {
        Ok(self.0.upload(from_js(kind)?, rows)?)
    }

    pub fn release(&mut self, layer: u32) {
        self.0.release(layer);
    }

    pub fn draw(
        &self,
        #[wasm_bindgen(unchecked_param_type = "api.SpaceFrame")] frame: JsValue,
    ) -> Result<(), JsValue> {
        from_js(frame).map(|frame| self.0.draw(&frame))
    }

    /// The point of the floor at a pixel.
    #[wasm_bindgen(unchecked_return_type = "api.Point3 | null")]
    pub fn pick(
        &self,
        #[wasm_bindgen(unchecked_param_type = "api.Standpoint")] standpoint: JsValue,
        x: f64,
        y: f64,
        slice: f64,
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.pick(&from_js(standpoint)?, Point::new(x, y), slice))
    }
}

#[wasm_bindgen(js_name = pixelOf, unchecked_return_type = "api.Point | null")]
pub fn pixel_of(
    #[wasm_bindgen(unchecked_param_type = "api.Standpoint")] standpoint: JsValue,
    x: f64,
    y: f64,
    z: f64,
) -> Result<JsValue, JsValue> {
    to_js(&from_js::<Standpoint>(standpoint)?.pixel_of(Point3::new(x, y, z)))
}

#[wasm_bindgen(js_name = pointAt, unchecked_return_type = "api.Point3")]
pub fn point_at(
    #[wasm_bindgen(unchecked_param_type = "api.Standpoint")] standpoint: JsValue,
    x: f64,
    y: f64,
    depth: f64,
) -> Result<JsValue, JsValue> {
    to_js(&from_js::<Standpoint>(standpoint)?.point_at(Point::new(x, y), depth))
}
