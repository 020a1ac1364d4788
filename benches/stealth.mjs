// `node benches/stealth.mjs [SEED...]`, after `npm run build` and `cargo build --release`: times manifolds, heat maps
// and routes, as wasm in Chromium and natively. Each level has 500 vertices and eight guards with rounds of about 60 s.
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../www/build/chromium.mjs";
import { serve } from "../www/build/serve.mjs";

const [COLUMNS, ROWS, CELL] = [14, 9, 7];

/** A turned crate in each cell of a grid. The guards walk the lanes between them. */
function sceneOf(seed, shut) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const [width, height] = [COLUMNS * CELL, ROWS * CELL];
  const crates = Array.from({ length: COLUMNS * ROWS - 2 }, (_, i) => {
    const [x, y] = [(i + 1) % COLUMNS, Math.floor((i + 1) / COLUMNS)].map((cell) => (cell + 0.5) * CELL);
    const [turn, size] = [random() * Math.PI, 1.5 + 1.5 * random()];
    const corner = (angle) => [x + size * Math.cos(turn + angle), y + size * Math.sin(turn + angle)];
    return { name: "crate", barrier: "solid", rings: [[0, 1.2, Math.PI, Math.PI + 1.2].map(corner)] };
  });
  const guards = Array.from({ length: 8 }, (_, i) => {
    const [column, row] = [1 + 3 * (i % 4), 1 + 4 * Math.floor(i / 4)];
    const corners = [
      [0, 0],
      [3, 0],
      [3, 3],
      [0, 3],
    ].map(([x, y]) => [(column + x) * CELL, (row + y) * CELL]);
    const waypoints = corners.map((at) => ({ place: { at }, wait: 0.5 * random() }));
    return {
      name: `Guard ${i + 1}`,
      circuit: "loop",
      speed: 1.5,
      turn_rate: 120,
      fov: 70,
      range: 20,
      offset: 60 * random(),
      waypoints,
    };
  });
  const goal = { at: [width - 2, height - 2] };
  // The blind side of this camera goes round too fast to follow, so every way is searched to the end.
  const spinner = {
    fov: 300,
    range: 4,
    sweep: 360,
    turn_rate: 240,
    waypoints: [{ place: { at: [width - 3, height - 3] } }],
  };
  if (shut) guards[7] = { ...guards[7], ...spinner };
  // Nobody sees the entry at the start.
  guards[0].offset = 0;
  const floor = {
    name: "floor",
    rings: [
      [
        [0, 0],
        [width, 0],
        [width, height],
        [0, height],
      ],
    ],
  };
  return {
    format: "levelscope-scene",
    version: 2,
    settings: { speed: 3 },
    markers: { stealth: { guards, entry: { at: [2, 2] }, goal } },
    level: { shapes: [floor, ...crates] },
  };
}

/** Runs in the page, with a fresh instance. The best time in milliseconds, and the megabytes that the module has grown to. */
async function inBrowser({ url, scene, request, runs }) {
  const wasm = await import(`${url}full.js?${Math.random()}`);
  const { memory } = await wasm.default({
    module_or_path: await (await fetch(`${url}full_bg.wasm`)).arrayBuffer(),
  });
  const engine = new wasm.Engine(scene.level, scene.settings);
  const times = Array.from({ length: runs }, () => {
    const began = performance.now();
    const job = engine.start(request);
    job.step(1e9);
    job.free();
    return performance.now() - began;
  });
  return [Math.min(...times), memory.buffer.byteLength / 1e6];
}

function natively(scene, command, runs) {
  const file = join(folder, "bench.levelscope.json");
  writeFileSync(file, JSON.stringify(scene));
  const words = [command, file, "--json", "--repeat", String(runs)];
  return JSON.parse(execFileSync("target/release/levelscope", words, { maxBuffer: 1e9 }));
}

const folder = mkdtempSync(join(tmpdir(), "levelscope-"));
const [site, browser] = [await serve("www/generated"), await chromium.launch(launchOptions)];
const page = await browser.newPage();
await page.goto(`${site.url}full.js`);
console.log("| Seed | Job | Native, ms | Wasm, ms | Wasm, MB | Answer |\n|--:|---|--:|--:|--:|---|");
for (const seed of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 2, 3]) {
  const [open, shut] = [sceneOf(seed, false), sceneOf(seed, true)];
  const changed = (scene, change) => ({
    ...scene,
    markers: { stealth: { ...scene.markers.stealth, ...change } },
  });
  const jobs = [
    ["One manifold", "manifold", changed(open, { guards: open.markers.stealth.guards.slice(0, 1) }), 30],
    ["Heat maps", "gaps", open, 3],
    ["Route", "sneak", open, 3],
    ["No route", "sneak", shut, 2],
    ["Route, 0.5 s to notice", "sneak", changed(open, { notice: 0.5 }), 2],
    ["No route, 0.2 s to notice", "sneak", changed(shut, { notice: 0.2 }), 1],
  ];
  for (const [title, type, scene, runs] of jobs) {
    const { markers, settings } = scene;
    const request = {
      type,
      brief: { markers, settings },
      guards: markers.stealth.guards,
      settings,
      picture: true,
    };
    const found = natively(scene, type, runs);
    const [ms, megabytes] = await page.evaluate(inBrowser, { url: site.url, scene, request, runs });
    const answer = {
      manifold: () =>
        `${found.until.toFixed(0)} s, ${found.manifolds[0].triangle_count} triangles, error ${(100 * (found.volume / found.true_volume - 1)).toFixed(2)}%`,
      gaps: () => `${found.sample_count} samples, ${found.span.seconds} s`,
      sneak: () => found.verdict,
    }[type]();
    console.log(
      `| ${seed} | ${title} | ${found.timings.solve_ms.toFixed(1)} | ${ms.toFixed(1)} | ${megabytes.toFixed(0)} | ${answer} |`,
    );
  }
}
await browser.close();
site.close();
