//! The wasm-bindgen exports. Bad input throws an `Error` named `InputError`, whose cause is the name of
//! the file that would mend it, if one would. What only the full module can do throws a `NeedsFullModule`.
//! Anything else thrown is a fault, after which the instance must not be used again.

#[cfg(feature = "page")]
mod canvas;
#[cfg(any(feature = "page", feature = "full"))]
mod engine;
#[cfg(feature = "import")]
mod import;
#[cfg(feature = "full")]
mod link;
#[cfg(any(feature = "page", feature = "full"))]
mod scene;
#[cfg(feature = "page")]
mod sketch;
#[cfg(feature = "full")]
mod space;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::{InputError, Remedy};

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
        match error.remedy() {
            Some(Remedy::Companion(name)) => thrown.set_cause(&name.into()),
            Some(Remedy::FullModule) => thrown.set_name("NeedsFullModule"),
            None => {}
        }
        thrown.into()
    }
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    // A program that uses the package writes its requests by hand.
    let refusal =
        |error: serde_wasm_bindgen::Error| InputError::new(error.to_string().replacen("Error: ", "", 1));
    Ok(serde_wasm_bindgen::from_value(value).map_err(refusal)?)
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true);
    Ok(value.serialize(&serializer)?)
}
