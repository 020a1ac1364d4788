// Installs what a fresh clone lacks: the npm packages, and Rust's wasm target.
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { attempt, fail, read, root, run } from "./run.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
// A release for which conda-forge has the wasm target.
const CONDA_RUST = "1.96.0";

/** Without scripts, as this project's own `prepare` is a whole build. */
export function installPackages() {
  const changed = (/** @type {string} */ path) =>
    statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json"))
    run("npm", "ci", "--include=dev", "--ignore-scripts");
}

/** May put another toolchain on this process' PATH. */
export function installWasmTarget() {
  if (!read("cargo", "--version")) fail("Levelscope needs Rust. Install it from https://rustup.rs.");
  if (existsSync(read("rustc", "--print", "target-libdir", "--target", WASM_TARGET) ?? "")) return;
  if (attempt("rustup", "target", "add", WASM_TARGET)) return;

  const prefix = join(root, "target", "toolchain");
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
  const installed = existsSync(join(prefix, "lib", "rustlib", WASM_TARGET));
  if (!installed && !attempt("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", ...packages)) {
    fail(`Neither rustup nor micromamba could add Rust's ${WASM_TARGET} target. Add it, and try again.`);
  }
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
}
