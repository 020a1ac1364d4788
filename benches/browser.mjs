// `npm run bench -- [LEVEL...]`: times the wasm engine, and the page's frames, in Chromium.
// If NAME.points.csv lies beside a level, views are timed from its x,y rows, so that a peer can be given the same.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../www/build/chromium.mjs";
import { serve } from "../www/build/serve.mjs";

const MOVES = 24;
// Without a GPU, drawing a large level's frames takes minutes. `--no-page` leaves them out.
const withPage = !process.argv.includes("--no-page");
const given = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const files =
  given.length > 0
    ? given
    : ["barrow", "foundry", "manor"].map((name) => `www/samples/${name}.levelscope.json`);

/** Runs in the page. Best of five, in milliseconds; views and paths leave out the crossing into wasm. */
async function timeEngine({ url, name, base64, points }) {
  const load = async (module) => {
    const glue = await import(`${url}${module}.js`);
    await glue.default({ module_or_path: await (await fetch(`${url}${module}_bg.wasm`)).arrayBuffer() });
    return glue;
  };
  const [wasm, importer] = [await load("full"), await load("importer")];
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const open = () => importer.importLevel([name], [bytes], {}).scene;
  const { level, settings } = open();
  const finish = (job) => {
    const response = job.step(1e9);
    job.free();
    return response;
  };
  const best = (prepare, work) =>
    Math.min(
      ...Array.from({ length: 5 }, () => {
        const ready = prepare();
        const began = performance.now();
        work(ready);
        return performance.now() - began;
      }),
    );
  const engine = new wasm.Engine(level, settings);
  const { min, max } = finish(engine.start({ type: "info" })).bounds;
  const places = points.map((at) => ({ at }));
  for (let i = 0; places.length < 1000; i++) {
    const at = [0.7548776662, 0.569840291].map(
      (step, axis) => min[axis] + ((i * step) % 1) * (max[axis] - min[axis]),
    );
    if (finish(engine.start({ type: "snap", place: { at }, reach: 0, walkable: true })).place)
      places.push({ at });
  }
  const views = (some) => ({ type: "view", cameras: some.map((place) => ({ place })), shapes: false });
  const paths = (some) => ({
    type: "path",
    pairs: some.map((place, i) => [place, places[(i + 500) % 1000]]),
    routes: false,
  });
  const cold = (request) =>
    best(
      () => {},
      () => finish(new wasm.Engine(level, settings).start(request)),
    );
  // The page's timer ticks in tenths of a millisecond, so the thousand are done ten times over.
  const warm = (request) => best(() => engine.start(request(Array(10).fill(places).flat())), finish) / 10;
  // A square a sixth of the level wide, as the source of a heat map with 100,000 samples.
  const [[x, y], reach] = [places[0].at, Math.hypot(max[0] - min[0], max[1] - min[1]) / 12];
  const square = [
    [x - reach, y - reach],
    [x + reach, y - reach],
    [x + reach, y + reach],
    [x - reach, y + reach],
  ];
  const questions = {
    formulas: [{ name: "seen", recipe: { kind: "visibility", from: "site" } }],
    spacing: Math.sqrt(finish(engine.start({ type: "info" })).area / 1e5),
  };
  const brief = { markers: { marks: [{ name: "site", kind: "area", points: square }] }, settings, questions };
  return {
    places,
    times: [
      best(
        () => {},
        () => new wasm.Engine(open().level, settings).free(),
      ),
      cold(views(places.slice(0, 1))),
      cold(paths(places.slice(0, 1))),
      warm(views),
      warm(paths),
      best(
        () => {},
        () => finish(engine.start({ type: "field", brief, name: "seen", picture: true })),
      ),
    ],
  };
}

/** The main thread's own processor time for each frame drawn, which the software rasteriser does not inflate. */
async function frameCost(page, step) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const spent = async () =>
    (await tools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const settled = async () => {
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  };
  await page.locator('.findings[aria-busy="false"]').waitFor();
  const frames = await page.locator("levelscope-app").evaluateHandle((app) => {
    const counter = { count: 0, hostUpdated: () => counter.count++ };
    app.addController(counter);
    return counter;
  });
  const before = await spent();
  for (let move = 0; move < MOVES; move++) {
    await step(move);
    await settled();
  }
  return (1000 * ((await spent()) - before)) / (await frames.evaluate(({ count }) => count));
}

async function timePage(page, file, places) {
  await page.getByLabel("Open a level").setInputFiles(file);
  if (!file.endsWith(".levelscope.json"))
    await page.getByRole("button", { name: "Import", exact: true }).click();
  const pixel = async ({ at }) => {
    await page.waitForTimeout(500);
    return page.locator("levelscope-app").evaluate((app, point) => app.studio.viewport.toScreen(point), at);
  };
  const drag = async (place) => {
    const [x, y] = await pixel(place);
    await page.mouse.click(x, y);
    await page.waitForTimeout(500);
    await page.mouse.down();
    const cost = await frameCost(page, (move) => page.mouse.move(x + 6 + move, y + move / 2));
    await page.mouse.up();
    return cost;
  };
  await page.getByRole("button", { name: "Place cameras" }).click();
  const one = await drag(places[0]);
  await page.getByRole("radio", { name: "Fisk" }).check();
  await page.getByRole("button", { name: "Cover the whole level" }).click();
  await page.getByText("see 100%").waitFor();
  const many = await drag(places[1]);

  await page.getByRole("button", { name: "Balance" }).click();
  for (const place of places.slice(2, 4)) await page.mouse.click(...(await pixel(place)));
  await page.getByRole("table", { name: "Meeting points" }).waitFor();
  const track = await page.getByRole("slider").boundingBox();
  await page.mouse.move(track.x + 10, track.y + track.height / 2);
  await page.mouse.down();
  const scrub = await frameCost(page, (move) =>
    page.mouse.move(track.x + 10 + 20 * move, track.y + track.height / 2),
  );
  await page.mouse.up();
  return [one, many, scrub];
}

/** From an edit of the level until the timing table and the rules beside the editor are drawn anew. The median of eleven. */
async function timeEdit(page) {
  for (const name of ["Levels", /Foundry/, "Edit"])
    await page.getByRole("button", { name, exact: typeof name === "string" }).click();
  await page.getByText("rules pass").waitFor();
  return page.locator("levelscope-app").evaluate(async (app) => {
    const [{ project }, times] = [app.studio, []];
    for (let i = 0; i < 11; i++) {
      await new Promise((done) => setTimeout(done, 300));
      const began = performance.now();
      const { level } = project.scene;
      const move = (shape) =>
        shape.name === "Mid crate"
          ? { ...shape, rings: shape.rings.map((ring) => ring.map(([x, y]) => [x + 0.3, y])) }
          : shape;
      project.edit({ level: { ...level, shapes: level.shapes.map(move) } });
      await app.studio.settled();
      app.requestUpdate();
      await app.updateComplete;
      times.push(performance.now() - began);
    }
    return times.sort((a, b) => a - b)[5];
  });
}

/** From the click until the table is drawn. */
async function timeStudy(page) {
  await page.getByRole("button", { name: "Explore" }).click();
  await page.getByRole("radio", { name: "Study" }).check();
  await page.waitForTimeout(500);
  const began = performance.now();
  await page.getByRole("button", { name: "Run the study" }).click();
  await page.getByRole("table", { name: "Strategies" }).waitFor();
  return performance.now() - began;
}

const [site, generated] = [await serve(), await serve("www")];
const browser = await chromium.launch(launchOptions);
console.log(
  "\n| Chromium, ms | Open | First view | First path | 1,000 views | 1,000 paths | Area visibility | Camera drag | Drag among Fisk's | Flood scrub |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
for (const file of files) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, reducedMotion: "reduce" });
  page.setDefaultTimeout(180_000);
  const table = file.replace(/\.\w+$/, ".points.csv");
  const rows = existsSync(table) ? readFileSync(table, "utf8").trim().split("\n").slice(1, 1001) : [];
  const points = rows.map((row) => row.split(",").slice(0, 2).map(Number));
  await page.goto(generated.url);
  const { places, times } = await page.evaluate(timeEngine, {
    url: `${generated.url}generated/`,
    name: file,
    base64: readFileSync(file, "base64"),
    points,
  });
  await page.goto(site.url);
  await page.locator(".answer").waitFor();
  if (withPage) times.push(...(await timePage(page, file, places)));
  if (process.argv.includes("--study"))
    console.log(`The study of ${basename(file)} takes ${(await timeStudy(page)).toFixed(0)} ms.`);
  console.log(`| ${basename(file)} | ${times.map((ms) => ms.toFixed(2)).join(" | ")} |`);
  await page.close();
}
const page = await browser.newPage({ reducedMotion: "reduce" });
await page.goto(site.url);
console.log(`\nFoundry's timings and rules follow an edit in ${(await timeEdit(page)).toFixed(0)} ms.`);
await browser.close();
site.close();
generated.close();
