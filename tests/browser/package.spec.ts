import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build, createServer } from "vite";
import { serve } from "../../www/build/serve.mjs";
import { expect, HALL, test } from "./page";

const TOUR = `
  const { open } = await import("levelscope");
  const hall = await open("${HALL}");
  const tour = await hall.tour({ start: [1, 1], strategy: "nearest" });
  const again = await open("#" + hall.link().fragment, { settings: { radius: 0.5 } });
  const refusal = await open("POLYGON((").catch((error) => error.name);
  const { lengths } = await hall.path([[[8, 5], [12, 5]]]);
  const csv = await hall.csv({ type: "info" });
  const guards = await hall.guardsFrom("t,x,y,heading\\n0,4,5,0\\n9,4,5,360", { range: 2 });
  const { sprint } = await hall.sneak({ guards, entry: [13, 1], goal: [18, 1] });
  const result = JSON.stringify([sprint.seconds, tour.coverage, [...tour.path.slice(0, 2)], (await again.info()).walkable_area < 184, refusal, lengths, csv.split("\\n")[1]]);`;
const RESULT = '[1,1,[1,1],true,"InputError",[8],"184,184,8,1"]';

let folder = "";
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" }).trim();

test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "levelscope-"));
  const archive = run("npm", "pack", "--ignore-scripts", "--silent", resolve("."));
  const page = (map) =>
    `<!doctype html>${map}<level-scope></level-scope><output></output><script type="module">${TOUR}
     document.querySelector("level-scope").scene = hall.scene; document.querySelector("output").append(result)</script>`;
  const files = {
    "package.json": '{ "type": "module" }',
    "tour.js": `${TOUR} console.log(result)`,
    "index.html": page(""),
    "plain.html": page(
      '<script type="importmap">{"imports": {"levelscope": "./node_modules/levelscope/dist/levelscope.js"}}</script>',
    ),
    "typed.ts": `import { open } from "levelscope";
      const length: number = (await (await open("")).tour()).length;
      // @ts-expect-error
      await (await open("")).tour({ strategy: "fastest" });
      document.querySelector("level-scope")?.seek(length);`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  run("npm", "install", "--offline", "--no-audit", `./${archive.split("\n").at(-1)}`);
});

test("the packed package runs a tour in Node, outside the checkout, and has types", () => {
  expect(run("node", "tour.js")).toBe(RESULT);
  expect(
    run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.ts"),
  ).toBe("");
});

test("the packed package builds, searches and exports navigation graphs", () => {
  const script = `const { open, generateMap, readScenario, frameClaim } = await import("levelscope");
    const map = await open(await generateMap({ kind: "squares", side: 64 }));
    const scenario = await readScenario("version 1\\n0 a.map 64 64 0 0 63 0 63");
    const { lengths, nodes } = await map.abstract({ scenario, pairs: [[[0.5, 0.5], [-1, 0]]] });
    const file = JSON.parse(await map.graphFile({ type: "abstract" }));
    const [{ graphs }, { frame_size }, { maps }] = [await map.graphs(), await map.clearance(), await frameClaim({ maps: 1 })];
    console.log(JSON.stringify([lengths, file.nodes.length === nodes, graphs.length, frame_size, maps[0].nodes[5] === nodes]));`;
  expect(run("node", "--input-type=module", "-e", script)).toBe("[[63,null],true,7,3,true]");
});

test("it works in a plain page, in a Vite build and on Vite's dev server", async ({ page }) => {
  const config = { root: folder, base: "./", configFile: false, logLevel: "error" };
  await build(config);
  const dev = await (await createServer({ ...config, server: { host: "127.0.0.1", port: 0 } })).listen();
  const files = await serve(folder);
  for (const address of [`${files.url}plain.html`, `${files.url}dist/`, dev.resolvedUrls.local[0]]) {
    await page.goto(address);
    await expect(page.locator("output")).toHaveText(RESULT);
    await expect(page.locator(".answer")).toContainText("to see the whole level");
  }
  files.close();
  await dev.close();
});
