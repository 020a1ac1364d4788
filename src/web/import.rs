use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::import;

/// Throws if a file of this size is past the limit.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(name: &str, bytes: f64) -> Result<(), JsValue> {
    Ok(import::check_size(bytes as u64).map_err(|error| error.within(name))?)
}

/// Reads a patrol table for a scene.
#[wasm_bindgen(js_name = importPatrol, unchecked_return_type = "api.Guard[]")]
pub fn import_patrol(
    name: &str,
    bytes: &[u8],
    #[wasm_bindgen(unchecked_param_type = "api.Scene")] scene: JsValue,
) -> Result<JsValue, JsValue> {
    to_js(&crate::api::read_patrol(name, bytes, &from_js(scene)?)?)
}

/// Reads a MovingAI `.scen` file, or a table of pairs of cells.
#[wasm_bindgen(js_name = readScenario, unchecked_return_type = "api.Scenario")]
pub fn read_scenario(name: &str, bytes: &[u8]) -> Result<JsValue, JsValue> {
    to_js(&import::scenario::read(name, bytes)?)
}

/// Reads the level among files that came together, as a new revision of a scene if one is given.
#[wasm_bindgen(js_name = importLevel, unchecked_return_type = "api.Imported")]
pub fn import_level(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    #[wasm_bindgen(unchecked_param_type = "api.Choices")] choices: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "api.Scene")] revises: Option<js_sys::Object>,
    #[wasm_bindgen(unchecked_optional_param_type = "(share: number) => void")] progress: Option<
        js_sys::Function,
    >,
) -> Result<JsValue, JsValue> {
    let files: Vec<_> = names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)).collect();
    let report =
        |share: f64| drop(progress.as_ref().map(|progress| progress.call1(&JsValue::NULL, &share.into())));
    let mut imported = import::open_together_with(&files, &from_js(choices)?, &report)?;
    if let Some(old) = revises {
        imported.scene = from_js::<crate::scene::Scene>(old.into())?.revised(imported.scene);
    }
    to_js(&imported)
}

#[wasm_bindgen(js_name = readTrails, unchecked_return_type = "api.TrailReading")]
pub fn read_trails(
    name: &str,
    bytes: &[u8],
    #[wasm_bindgen(unchecked_param_type = "api.TrailReport['chosen'] & { among?: api.Recording[] }")] columns: JsValue,
) -> Result<JsValue, JsValue> {
    to_js(&import::trails::TrailReading::new(name, bytes, &from_js(columns)?))
}
