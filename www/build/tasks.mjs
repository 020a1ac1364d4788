// The npm scripts. Each first installs whatever it needs.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { installChromium } from "./chromium.mjs";
import { fail, root, run } from "./run.mjs";
import { installPackages, installWasmTarget, WASM_TARGET } from "./toolchain.mjs";

const [task = "", ...rest] = process.argv.slice(2);
installPackages();
installWasmTarget();
// This one needs a package, so it can only be loaded now.
const { buildWasm } = await import("./wasm.mjs");

function build() {
  buildWasm({ optimise: true });
  run("npx", "vite", "build", "www");
  run("npx", "tsc", "--project", "www/tsconfig.package.json");
  cpSync(join(root, "www/generated/api.d.ts"), join(root, "dist/types/generated/api.d.ts"));
}

/** @type {Record<string, () => void>} */
const tasks = {
  start() {
    buildWasm({ optimise: false });
    run("npx", "vite", "www", ...rest);
  },
  wasm: () => buildWasm({ optimise: false }),
  build,
  test() {
    run("cargo", "test", "--locked");
    build();
    run("npx", "vitest", "run", "--dir", "tests/page");
    installChromium();
    run("npx", "playwright", "test", "--config", "tests/browser", ...rest);
  },
  lint() {
    run("cargo", "fmt", "--check");
    const strictly = ["--", "-D", "warnings"];
    run("cargo", "clippy", "--locked", "--all-targets", "--all-features", ...strictly);
    run("cargo", "clippy", "--locked", "--lib", "--target", WASM_TARGET, ...strictly);
    run("npx", "biome", "ci", "--error-on-warnings");
    buildWasm({ optimise: false });
    for (const project of ["www", "www/offline"]) run("npx", "tsc", "--strict", "--project", project);
  },
  bench() {
    build();
    run("cargo", "bench", "--locked", "--bench", "*", "--", ...rest);
    installChromium();
    run("node", "benches/browser.mjs", ...rest);
  },
};

(tasks[task] ?? fail(`There is no task named "${task}".`))();
