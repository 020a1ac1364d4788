//! The crate's build script. `slim` is set for wasm without the `full` feature: the page's first module.
//! `page_only` also tells that module from the importer's.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(slim, page_only)");
    println!("cargo::rerun-if-changed=www/build/slim.rs");
    let is_wasm = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32");
    if is_wasm && std::env::var_os("CARGO_FEATURE_FULL").is_none() {
        println!("cargo::rustc-cfg=slim");
        if std::env::var_os("CARGO_FEATURE_IMPORT").is_none() {
            println!("cargo::rustc-cfg=page_only");
        }
    }
}
