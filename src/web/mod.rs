//! The wasm-bindgen exports. Bad input throws an `Error` named `InputError`, whose cause is
//! `"companion"` if another file would mend it. Anything else thrown is a fault,
//! after which the instance must not be used again.

#[cfg(feature = "page")]
mod canvas;
#[cfg(feature = "page")]
mod engine;
#[cfg(feature = "import")]
mod import;
#[cfg(feature = "page")]
mod scene;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::InputError;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as api from "./api";"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

impl From<InputError> for JsValue {
    fn from(error: InputError) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        thrown.set_name("InputError");
        thrown.set_cause(&if error.wants_companion() { "companion" } else { "input" }.into());
        thrown.into()
    }
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);
    Ok(value.serialize(&serializer)?)
}
