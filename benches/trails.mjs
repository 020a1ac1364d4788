// `node benches/trails.mjs [--study]`, after `cargo build --release` and `npm run build`: times a roadmap among
// 7,000 obstacles, and long trail files among 250, natively and in Chromium. `--study` adds the thesis' whole study.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../www/build/chromium.mjs";
import { serve } from "../www/build/serve.mjs";

const [BINARY, SIDE, RUNS] = ["target/release/levelscope", 512, 3];
const folder = mkdtempSync(join(tmpdir(), "levelscope-"));
let state = 1;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

/** As large as the thesis' Greater London, with 7,000 turned blocks that stand apart. */
const blocks = new Map();
while (blocks.size < 7000) {
  const [column, row] = [random(), random()].map((share) => Math.floor(share * 128));
  const [size, turn] = [0.8 + 1.1 * random(), Math.PI * random()];
  blocks.set(128 * row + column, { x: 4 * column + 2, y: 4 * row + 2, size, turn });
}
const rings = [...blocks.values()].map(({ x, y, size, turn }) =>
  [0, 1, 2, 3, 0].map((i) =>
    [x + size * Math.cos(turn + (i * Math.PI) / 2), y + size * Math.sin(turn + (i * Math.PI) / 2)]
      .map((v) => v.toFixed(3))
      .join(" "),
  ),
);
const [level, sparse] = [7000, 250].map((count) => {
  const [path, holes] = [join(folder, `blocks-${count}.wkt`), rings.slice(0, count).join("),(")];
  writeFileSync(path, `POLYGON((0 0,${SIDE} 0,${SIDE} ${SIDE},0 ${SIDE},0 0),(${holes}))`);
  return path;
});

/** Walkers of 2,000 points each, 0.4 m apart, who turn away from blocks. Rows are in order of time. */
function log(points) {
  const path = join(folder, `log-${points}.csv`);
  const walkers = Array.from({ length: points / 2000 }, () => [
    4 * Math.ceil(127 * random()),
    4 * Math.ceil(127 * random()),
    7 * random(),
  ]);
  writeFileSync(path, "id,t,x,y\n");
  for (let step = 0; step < 2000; step++) {
    const rows = walkers.map((walker, id) => {
      const [x, y] = [walker[0] + 0.4 * Math.cos(walker[2]), walker[1] + 0.4 * Math.sin(walker[2])];
      const block = blocks.get(128 * Math.floor(y / 4) + Math.floor(x / 4));
      const free =
        Math.min(x, y) > 0 &&
        Math.max(x, y) < SIDE &&
        !(block && Math.hypot(x - block.x, y - block.y) < block.size);
      if (free) [walker[0], walker[1]] = [x, y];
      walker[2] += (free ? 0.3 : 3) * (random() - 0.5);
      return `${id},${step / 10},${walker[0].toFixed(2)},${walker[1].toFixed(2)}\n`;
    });
    appendFileSync(path, rows.join(""));
  }
  return path;
}

const cli = (...words) => JSON.parse(execFileSync(BINARY, [...words, "--json"], { maxBuffer: 1 << 30 }));
const least = async (runs, measure) => {
  const times = [];
  while (times.length < runs) times.push(await measure());
  return Math.round(Math.min(...times));
};
const [site, browser] = [await serve(), await chromium.launch(launchOptions)];

const noPairs = join(folder, "pairs.csv");
writeFileSync(noPairs, "x1,y1,x2,y2\n");
const native = cli(
  "roadmap",
  level,
  "--nodes",
  "10000",
  "--neighbour-radius",
  "10",
  "--pairs",
  noPairs,
  "--repeat",
  "20",
);
const blank = await browser.newPage();
await blank.goto(`${site.url}docs/index.html`);
const wasm = await blank.evaluate(
  async ([url, text]) => {
    const [opened, times] = [await (await import(`${url}levelscope.js`)).open(text), []];
    for (let run = 0; run < 20; run++) {
      const began = performance.now();
      await opened.roadmap({ nodes: 10000, neighbour_radius: 10, pairs: [] });
      times.push(performance.now() - began);
    }
    return times;
  },
  [site.url, readFileSync(level, "utf8")],
);
await blank.close();
console.log(
  "| PRM among 7,000 obstacles | Edges | Checks | Native, ms | Chromium, ms | Its first run, ms |\n|---|--:|--:|--:|--:|--:|",
);
console.log(
  `| 10,000 points, radius 10 | ${native.edges} | ${native.checks} | ${native.timings.solve_ms.toFixed(1)} | ${Math.min(...wasm).toFixed(1)} | ${wasm[0].toFixed(1)} |`,
);

/** The work from picking the file to its replay and then its flow lines, and the frames that show those. */
async function inPage(path) {
  const context = await browser.newContext({ reducedMotion: "reduce", serviceWorkers: "block" });
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(site.url);
  await page.getByRole("button", { name: "Trails", exact: true }).click();
  await page.getByText("No trails", { exact: true }).waitFor();
  await page.getByLabel("Open a level").setInputFiles(sparse);
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByText("No trails", { exact: true }).waitFor();
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<input id=log type=file>"));
  await page.locator("#log").setInputFiles(path);
  const times = await page.locator("levelscope-app").evaluate(async ({ studio }) => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await studio.settled();
    await frame();
    const began = performance.now();
    await studio.openFiles([...document.querySelector("#log").files]);
    let drawing = 0;
    for (const view of [{ tool: "replay" }, { tool: "traffic", options: { map: "flow" } }]) {
      studio.showAs(view);
      await studio.settled();
      if (!studio.tool.found?.point_count) throw new Error(studio.notice?.text ?? "no trails were drawn");
      const answered = performance.now();
      await frame();
      drawing += performance.now() - answered;
    }
    return [performance.now() - began - drawing, drawing];
  });
  await context.close();
  return times;
}

console.log(
  "\n| Trail points | CLI: read and merge, ms | Peak, MB | Page: read and merge, ms | Its two frames, ms |\n|--:|--:|--:|--:|--:|",
);
for (const points of [400_000, 4_000_000]) {
  const [path, pages] = [log(points), []];
  let peak = 0;
  const whole = await least(RUNS, () => {
    const words = ["-f", "%e %M", BINARY, "trails", sparse, "--trails", path, "--show", "flow"];
    const [seconds, kilobytes] = spawnSync("/usr/bin/time", words, { encoding: "utf8" })
      .stderr.trim()
      .split("\n")
      .at(-1)
      .split(" ");
    peak = Math.round(kilobytes / 1024);
    return 1000 * seconds;
  });
  const work = await least(RUNS, async () => pages[pages.push(await inPage(path)) - 1][0]);
  const frames = Math.round(Math.min(...pages.map(([, drawing]) => drawing)));
  console.log(`| ${points} | ${whole} | ${peak} | ${work} | ${frames} |`);
}
await browser.close();
site.close();
rmSync(folder, { recursive: true });

if (process.argv.includes("--study")) {
  const trials = cli("roadmap-study", "samperi:all", "--runs", "3").trials;
  console.log(
    "\n| Method | Found at 256 m | 512 m | 1,024 m | 2,048 m | Length at 512 m | Build, ms | Plan, ms | Checks |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|",
  );
  for (const method of new Set(trials.map((trial) => trial.method))) {
    const mean = (size, value) => {
      const own = trials.filter(
        (trial) => trial.method === method && trial.environment.endsWith(` ${size} m`),
      );
      return own.reduce((sum, trial) => sum + value(trial), 0) / own.length;
    };
    const found = [256, 512, 1024, 2048].map((size) => mean(size, ({ success }) => success));
    const length = mean(512, ({ success, stretch }) => success * stretch) / found[1];
    const costs = ["build_ms", "plan_ms", "checks"].map((key) =>
      mean(512, (trial) => trial[key]).toFixed(key === "checks" ? 0 : 1),
    );
    console.log(
      `| ${[method, ...found.map((share) => `${Math.round(100 * share)}%`), length.toFixed(2), ...costs].join(" | ")} |`,
    );
  }
}
