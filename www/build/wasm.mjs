// Builds the wasm modules and their types, as wasm-pack.toml says.
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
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
  const target = JSON.parse(metadata).target_directory;
  const modules = Object.entries(config.modules).map(([name, feature]) => {
    // All are called levelscope.wasm, so in one folder each would make the others stale.
    const folder = join(target, `wasm-${feature}`);
    const only = ["--no-default-features", "--features", feature, "--target-dir", folder];
    run("cargo", "build", "--locked", "--lib", "--target", WASM_TARGET, "--profile", config.profile, ...only);
    return `${name}=${join(folder, WASM_TARGET, config.profile === "dev" ? "debug" : config.profile, "levelscope.wasm")}`;
  });
  run(
    "cargo",
    "run",
    "--locked",
    // Only its types are read, so the crate is not worth optimising.
    "--config",
    "profile.dev.package.levelscope.opt-level=0",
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
    const module = join(root, config["out-dir"], `${name}_bg.wasm`);
    // It is slow, so its last result is kept beside a hash of what went in.
    const kept = join(target, `optimised-${name}.wasm`);
    const hash = createHash("sha256")
      .update(readFileSync(module))
      .update(config["wasm-opt"].join())
      .digest("hex");
    if (!existsSync(kept) || !existsSync(`${kept}.hash`) || readFileSync(`${kept}.hash`, "utf8") !== hash) {
      run("npx", "wasm-opt", module, "-o", kept, ...config["wasm-opt"]);
      writeFileSync(`${kept}.hash`, hash);
    }
    copyFileSync(kept, module);
  }
}
