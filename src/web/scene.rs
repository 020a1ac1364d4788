use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;

use super::to_js;
use crate::scene::file;

/// Takes a scene file that is already parsed, which keeps a JSON parser out of the first download.
#[wasm_bindgen(js_name = readScene, unchecked_return_type = "api.Scene")]
pub fn read_scene(parsed: JsValue) -> Result<JsValue, JsValue> {
    let scene = to_js(&file::read_with(from_value(parsed.clone()), || from_value(parsed.clone()))?)?;
    // The first module has no code for trails, and hands them on as they are. Each request checks them.
    let key = JsValue::from("trails");
    let trails = js_sys::Reflect::get(&parsed, &key)?;
    if cfg!(page_only) && trails.is_object() {
        js_sys::Reflect::set(&scene, &key, &trails)?;
    }
    Ok(scene)
}

#[cfg(feature = "full")]
#[wasm_bindgen(js_name = writeScene)]
pub fn write_scene(
    #[wasm_bindgen(unchecked_param_type = "api.Scene")] scene: JsValue,
) -> Result<String, JsValue> {
    super::from_js(scene).map(file::write)
}

/// The keys that make a scene object a scene file.
#[wasm_bindgen(js_name = sceneHeader, unchecked_return_type = "{ format: string; version: number }")]
pub fn scene_header() -> Result<JsValue, JsValue> {
    to_js(&file::Header::current())
}
