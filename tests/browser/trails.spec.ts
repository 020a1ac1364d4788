import { readFileSync } from "node:fs";
import { expect, HALL, test } from "./page";

/** In centimetres. Ann goes under the hall's block; Bob goes through it, and has a row that cannot be read. */
const LOG = `Playtest 7
player;time (s);east;north;team;event
ann;0;100;100;Red;
ann;9;1000;100;Red;
ann;18;1900;100;Red;death
bob;0;100;500;Blue;
bob;5,5;oops;500;Blue;
bob;18;1900;500;Blue;
`;
const file = (text, name = "run.csv") => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a log is given its columns, aligned, kept, filtered and mapped", async ({ app, page }) => {
  await app.open();
  await app.button("Trails").click();
  await page.getByLabel("Add trail files").setInputFiles(file(LOG));
  await expect(page.getByRole("alert")).toContainText("no column was recognised as x");
  await page.getByRole("combobox", { name: "x", exact: true }).selectOption("east");
  await expect(page.getByRole("alert")).toContainText("no column was recognised as y");
  await page.getByRole("combobox", { name: "y", exact: true }).selectOption("north");
  await expect(app.answer).toContainText("2 walkers with 5 points over 18 s. 5 lie off the floor.");
  await page.getByText("Rows not read").click();
  await expect(page.getByText('Line 7, column east: "oops" is not a number.')).toBeVisible();

  await page.getByText("as recorded").first().click();
  await app.type("Scale by", "0.005");
  await app.button("Match two points").click();
  for (const [x, y] of [
    [0.5, 0.5],
    [1, 1],
    [9.5, 2.5],
    [19, 5],
  ])
    await app.click(x, y);
  await expect(app.rows("Doubtful points")).toHaveText([/Steps through a wall\s*1/]);
  expect(Number(await page.getByLabel("Scale by").inputValue())).toBeCloseTo(0.01, 3);
  await app.expectColour([10, 5], "alarm", 2);
  await app.button("Undo").click();
  await expect(page.getByLabel("Scale by")).toHaveValue("0.005");
  await app.type("Scale by", "0.01");
  await app.scrub(0.25);
  await app.expectColour([5.5, 1], "walker", 4);

  await app.saved();
  await page.reload();
  await expect(app.answer).toContainText("2 walkers with 5 points over 18 s. All lie on the floor.");
  await app.tool("Heat");
  await expect(app.answer).toContainText("of 36 s");
  await page.getByText("Filter", { exact: true }).click();
  await page.getByLabel("Blue").uncheck();
  await expect(app.answer).toContainText("of 18 s");
  await app.tool("Events");
  await expect(app.answer).toContainText("1 event fell on the floor");
  await app.button("Export").click();
  expect(String(await app.download("Events as CSV"))).toMatch(/^x,y,area_m2,events\n.*,1\n$/);
});

test("a dropped log finds its level, and a link says that it is too large", async ({ app, page }) => {
  const rows = Array.from(
    { length: 20_000 },
    (_, i) => `${i % 4},${i >> 2},${1 + (i >> 2) / 300},${1 + (i % 4) / 3}`,
  );
  const log = `id,t,x,y\n${rows.join("\n")}`;
  await app.pick("run.csv", log);
  await expect(page).toHaveTitle("run · Levelscope");
  await expect(app.answer).toContainText("4 walkers with 20,000 points");

  await page.getByLabel("Open a level").setInputFiles([file(log), file(HALL, "hall.wkt")]);
  await app.button("Import").click();
  await expect(page).toHaveTitle("hall · Levelscope");
  await app.pick("more.jsonl", '{"id":"a","t":0,"pos":[2,8]}\n{"id":"a","t":4,"pos":[10,5]}');
  await expect(app.answer).toContainText(/5 walkers with 20,002 points.*1 lies off the floor/);
  await app.share();
  await expect(page.getByRole("dialog")).toContainText("The link leaves out the recorded trails");
});

test("simulated walkers say so, and stand beside floods and tours", async ({ app, page }) => {
  await app.sample(/Foundry/);
  await app.button("Trails").click();
  await app.button("Simulate").click();
  await expect(app.answer).toContainText(/60 walkers.*These trails are simulated/s);
  await app.tool("Areas");
  await expect(app.rows("Arrivals").nth(1)).toHaveText(/Site A\s*Attackers: \d+ of 30\s*15 s/);
  await app.tool("Coverage");
  await expect(app.rows("Coverage")).toHaveCount(7);
  await expect(app.answer).toContainText(/the optimised tour sees as much.*simulated/s);
  const link = await app.share();
  await page.goto("about:blank");
  await page.goto(link);
  await app.settled();
  await expect(app.rows("Coverage")).toHaveCount(7);
});

test("a drawn trail carries a roadmap that is too sparse without it", async ({ app }) => {
  await app.open();
  await app.button("Trails").click();
  await app.tool("Roadmap");
  await app.click(2, 5);
  await app.click(18, 5);
  await expect(app.answer).toContainText(/longer than the shortest route, of 16\.\d m/);
  await app.type("Neighbour radius", "0.4");
  await app.type("Nodes", "200");
  await expect(app.answer).toContainText("No route is on this roadmap");
  await app.tool("Replay");
  await app.button("Draw a trail").click();
  await app.click(2, 5);
  await app.click(18, 5);
  await app.button("Finish the trail").click();
  await app.tool("Roadmap");
  await expect(app.answer).toContainText(/on the roadmap, which is.*simulated or drawn/s);
  await app.button("Export").click();
  expect(String(await app.download("Graph as GraphML")).match(/<node /g)).toHaveLength(200);
});

test("the study compares methods in a test environment, which can be opened", async ({ app, page }) => {
  await app.button("Trails").click();
  await app.tool("Study");
  await page.getByLabel("Where").selectOption("Zigzag");
  await page.getByText("5 seeds").click();
  await app.type("Seeds for each method", "1");
  await app.type("Nodes", "2000");
  await app.button("Run the study").click();
  await expect(app.rows("Methods")).toHaveCount(11, { timeout: 60_000 });
  await app.tool("Trail use");
  await expect(app.answer).toContainText("Full trail does best: it finds 100%");
  await expect(app.rows("Methods").first()).toHaveText(/No trail\s*0%/);
  await app.button("Export").click();
  expect(
    String(await app.download("Trials as CSV"))
      .trim()
      .split("\n"),
  ).toHaveLength(40);
  await app.button("Open this environment").click();
  await expect(page).toHaveTitle("Zigzag 512 m · Levelscope");
  await expect(app.rows("Roadmap").first()).toHaveText(/Nodes\s*10,000/);
});

test("the package reads trails, and a seed gives the roadmap that it gives natively", async ({
  app,
  page,
  site,
}) => {
  const known = JSON.parse(readFileSync("tests/scenes/roadmaps.json", "utf8"));
  const ask = async ([url, hall, log, methods]) => {
    const { open, openEnvironment, readTrails } = await import(`${url}levelscope.js`);
    const recording = await readTrails(log, {
      columns: { x: "east", y: "north" },
      alignment: { scale: 0.01 },
    });
    const { crossings, unread, walkers } = await (await open(hall)).trails({
      trails: { recordings: [recording] },
    });
    const [dense, figures] = [await openEnvironment({ kind: "dense", size: 256, trail: "half" }), []];
    for (const method of methods) {
      const { nodes, edges, checks, lengths } = await dense.roadmap(method);
      figures.push([nodes, edges, checks, lengths[0]]);
    }
    const graph = JSON.parse((await dense.roadmap({ nodes: 50, graph: "json" })).text);
    return [[crossings, unread, walkers[0].length, graph.nodes.length], figures];
  };
  await app.settled();
  const [counts, figures] = await page.evaluate(ask, [site, HALL, LOG, known.map(([method]) => method)]);
  expect(counts).toEqual([1, 1, 18, 50]);
  expect(figures).toEqual(known.map(([, expected]) => expected));
});
