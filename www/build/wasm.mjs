// Builds the wasm modules and their types, as wasm-pack.toml says.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { fail, read, root, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

/** @typedef {{ target: string, profile: string, "out-dir": string, "wasm-opt": string[], modules: Record<string, string> }} Config */

/** @param {{ optimise: boolean }} options */
export function buildWasm({ optimise }) {
  const config = /** @type {Config} */ (parse(readFileSync(join(root, "wasm-pack.toml"), "utf8")));
  const metadata =
    read("cargo", "metadata", "--no-deps", "--format-version", "1") ?? fail("cargo metadata failed.");
  const modules = Object.entries(config.modules).map(([name, feature]) => {
    // Both are called levelscope.wasm, so in one folder each would make the other stale.
    const folder = join(JSON.parse(metadata).target_directory, `wasm-${feature}`);
    const only = ["--no-default-features", "--features", feature, "--target-dir", folder];
    run("cargo", "build", "--locked", "--lib", "--target", WASM_TARGET, "--profile", config.profile, ...only);
    return `${name}=${join(folder, WASM_TARGET, config.profile === "dev" ? "debug" : config.profile, "levelscope.wasm")}`;
  });
  run(
    "cargo",
    "run",
    "--locked",
    "--features",
    "bindings",
    "--example",
    "bindings",
    "--",
    config["out-dir"],
    config.target,
    ...modules,
  );

  for (const name of optimise ? Object.keys(config.modules) : []) {
    const module = join(config["out-dir"], `${name}_bg.wasm`);
    run("npx", "wasm-opt", module, "-o", module, ...config["wasm-opt"]);
  }
}
