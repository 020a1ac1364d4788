//! The crate's build script. `slim` is set for wasm without the `full` feature: the page's first module.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(slim)");
    println!("cargo::rerun-if-changed=www/build/slim.rs");
    let is_wasm = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    if is_wasm && std::env::var_os("CARGO_FEATURE_FULL").is_none() {
        println!("cargo::rustc-cfg=slim");
    }
}
