use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::{InputError, api};

#[wasm_bindgen]
pub struct Engine(api::Engine);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "api.Level")] level: JsValue,
        #[wasm_bindgen(unchecked_param_type = "api.Settings")] settings: JsValue,
    ) -> Result<Engine, JsValue> {
        Ok(Self(api::Engine::new(&from_js(level)?, &from_js(settings)?)?))
    }

    pub fn start(
        &self,
        #[wasm_bindgen(unchecked_param_type = "api.Request")] request: JsValue,
    ) -> Result<Job, JsValue> {
        let request = from_js(request)
            .map_err(|error| InputError::unless_full_module().map_or_else(Into::into, |()| error))?;
        #[cfg(not(slim))]
        let terms = self.0.terms(&request);
        #[cfg(slim)]
        let terms = None;
        Ok(Job(self.0.start(&request)?, terms))
    }
}

/// With the terms of its answer.
#[wasm_bindgen]
pub struct Job(api::Job, Option<String>);

#[wasm_bindgen]
impl Job {
    /// The response, or how far along the job is.
    #[wasm_bindgen(unchecked_return_type = "api.Response | number")]
    pub fn step(&mut self, budget: u32) -> Result<JsValue, JsValue> {
        match self.0.step(budget)? {
            api::Status::Working(progress) => Ok(progress.into()),
            api::Status::Done(response) => {
                let response = to_js(&response)?;
                if let Some(terms) = &self.1 {
                    js_sys::Reflect::set(&response, &"terms".into(), &terms.into())?;
                }
                Ok(response)
            }
        }
    }

    /// The best answer so far, if it has improved since the last call.
    #[wasm_bindgen(unchecked_return_type = "api.Response | null")]
    pub fn best(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.0.best())
    }
}
