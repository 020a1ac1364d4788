use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::scene::link;

/// With a length, the link is rounded if that brings its fragment nearer to it.
#[wasm_bindgen(js_name = writeLink, unchecked_return_type = "api.SceneLink")]
pub fn write_link(
    #[wasm_bindgen(unchecked_param_type = "api.Scene")] scene: JsValue,
    length: Option<usize>,
) -> Result<JsValue, JsValue> {
    to_js(&crate::api::link_within(&from_js(scene)?, length.unwrap_or(usize::MAX))?)
}

#[wasm_bindgen(js_name = readLink, unchecked_return_type = "api.Scene")]
pub fn read_link(text: &str) -> Result<JsValue, JsValue> {
    to_js(&link::read(text)?)
}
