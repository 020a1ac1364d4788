//! `bindings OUT_DIR TARGET NAME=WASM...`: writes each module's JavaScript glue, the API's TypeScript
//! types, and the scene file's JSON Schema.
//!
//! Calling wasm-bindgen as a library keeps it at the version in `Cargo.lock`, with nothing to install.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use levelscope::{api, import, render, scene};
use ts_rs::{Config, TS, TypeVisitor};
use wasm_bindgen_cli_support::Bindgen;

/// Collects the declaration of a type, and of all that it refers to.
#[derive(Default)]
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), text).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [out, target, modules @ ..] = &arguments[..] else {
        return Err("usage: bindings OUT_DIR TARGET NAME=WASM...".into());
    };
    for module in modules {
        let (name, wasm) = module.split_once('=').ok_or("a module is given as NAME=WASM")?;
        let mut bindgen = Bindgen::new();
        match target.as_str() {
            "web" => bindgen.web(true)?,
            "bundler" => bindgen.bundler(true)?,
            _ => return Err(format!("the target must be web or bundler, not {target}").into()),
        };
        bindgen
            .input_path(wasm)
            .out_name(name)
            .typescript(true)
            .omit_default_module_path(true)
            .generate(out)?;
    }

    let schema = serde_json::to_string_pretty(&schemars::schema_for!(scene::file::SceneFile))?;
    std::fs::write(format!("www/public/scene-{}.schema.json", scene::file::VERSION), schema + "\n")?;

    let mut types = Declarations::default();
    types.visit::<api::Request>();
    types.visit::<api::Response>();
    types.visit::<import::Imported>();
    types.visit::<import::trails::TrailReading>();
    types.visit::<scene::Figure>();
    types.visit::<api::Limits>();
    types.visit::<scene::Hit>();
    types.visit::<scene::link::SceneLink>();
    types.visit::<render::Frame>();
    types.visit::<render::LayerKind>();
    types.visit::<render::space::SpaceFrame>();
    types.visit::<render::space::SpaceKind>();
    Ok(std::fs::write(
        Path::new(out).join("api.d.ts"),
        types.by_name.into_values().collect::<Vec<_>>().join("\n"),
    )?)
}
