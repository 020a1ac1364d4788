//! Measures how long work takes, for reports. No other part of an answer depends on it.

use std::future::poll_fn;
use std::pin::pin;

/// The result, and the milliseconds that were spent on it. Pauses do not count.
pub async fn timed<T>(work: impl Future<Output = T>) -> (T, f64) {
    let (mut work, mut spent) = (pin!(work), 0.0);
    let result = poll_fn(|context| {
        let began = now();
        let state = work.as_mut().poll(context);
        spent += now() - began;
        state
    });
    (result.await, spent)
}

/// In milliseconds, from any moment.
#[cfg(not(target_arch = "wasm32"))]
pub fn now() -> f64 {
    static FIRST: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    FIRST.elapsed().as_secs_f64() * 1e3
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}
