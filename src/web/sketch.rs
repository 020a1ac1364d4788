use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::geometry::{Bounds, Point};
use crate::scene;

#[wasm_bindgen]
pub struct Sketch(scene::Sketch);

#[wasm_bindgen]
impl Sketch {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "api.Figure[]")] figures: JsValue,
    ) -> Result<Sketch, JsValue> {
        Ok(Self(scene::Sketch(from_js(figures)?)))
    }

    #[wasm_bindgen(unchecked_return_type = "api.Hit | null")]
    pub fn pick(&self, x: f64, y: f64, reach: f64, selected: &[usize]) -> Result<JsValue, JsValue> {
        to_js(&self.0.pick(Point::new(x, y), reach, selected))
    }

    /// The box has these two opposite corners.
    pub fn within(&self, x1: f64, y1: f64, x2: f64, y2: f64) -> Vec<usize> {
        self.0.within(Bounds::of([Point::new(x1, y1), Point::new(x2, y2)]))
    }

    #[wasm_bindgen(unchecked_return_type = "api.Point")]
    pub fn snap(
        &self,
        x: f64,
        y: f64,
        reach: f64,
        grid: Option<f64>,
        skipped: &[usize],
    ) -> Result<JsValue, JsValue> {
        to_js(&self.0.snap(Point::new(x, y), reach, grid, skipped))
    }
}
