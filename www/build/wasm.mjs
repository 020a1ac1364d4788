// Builds the wasm module and its types, as wasm-pack.toml says.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { fail, read, root, run } from "./run.mjs";
import { WASM_TARGET } from "./toolchain.mjs";

/** @param {{ optimise: boolean }} options */
export function buildWasm({ optimise }) {
  const config = /** @type {{ target: string, profile: string, "out-dir": string, "wasm-opt": string[] }} */ (
    parse(readFileSync(join(root, "wasm-pack.toml"), "utf8"))
  );
  run("cargo", "build", "--locked", "--lib", "--target", WASM_TARGET, "--profile", config.profile);

  const metadata =
    read("cargo", "metadata", "--no-deps", "--format-version", "1") ?? fail("cargo metadata failed.");
  const folder = config.profile === "dev" ? "debug" : config.profile;
  const built = join(JSON.parse(metadata).target_directory, WASM_TARGET, folder, "levelscope.wasm");
  const bindings = ["--locked", "--features", "typescript", "--example", "bindings"];
  run("cargo", "run", ...bindings, "--", built, config["out-dir"], config.target);

  const module = join(config["out-dir"], "levelscope_bg.wasm");
  if (optimise) run("npx", "wasm-opt", module, "-o", module, ...config["wasm-opt"]);
}
