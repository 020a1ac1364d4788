import { expect, test } from "./page";

const CORRIDOR = "POLYGON((0 0,30 0,30 2,0 2,0 0))";
/** It faces across the corridor from 1 s to 3 s of every 20, and else the wall. */
const GATE = "t,x,y,heading\n0,15,0,270\n1,15,0,270\n1,15,0,90\n3,15,0,90\n3,15,0,270\n20,15,0,270\n";

async function stealth(app, level) {
  await app.open(level);
  await app.button("Stealth").click();
  await expect(app.answer).toContainText("No guards");
}

async function importTable(app, text) {
  const file = { name: "gate.csv", mimeType: "text/csv", buffer: Buffer.from(text) };
  await app.page.getByLabel("Import patrol tables").setInputFiles(file);
}

test("shifting one guard by 2 s changes the answer, and the work survives a reload", async ({
  app,
  page,
}) => {
  await stealth(app, CORRIDOR);
  await importTable(app, GATE);
  await expect(app.answer).toContainText("20 s for a round of gate");
  await app.tool("Route");
  await app.click(1, 1);
  await expect(page.getByText("Click the player's goal.")).toBeVisible();
  await app.click(29, 1);
  await expect(app.answer).toContainText("A plain sprint is caught by gate");
  await expect(app.rows("Along the route").filter({ hasText: "Tightest margin" })).toHaveCount(1);

  await app.tool("Guards");
  await app.button("gate").click();
  await app.type("Start offset", "2");
  await app.tool("Route");
  await expect(app.answer).toContainText("A plain sprint works");
  await app.saved();
  await page.reload();
  await expect(app.answer).toContainText("A plain sprint works");
});

test("a clicked patrol goes round walls, a camera faces the room, and a fault is flagged at its place", async ({
  app,
  page,
}) => {
  await stealth(app);
  await app.click(4, 5);
  await expect(app.rows("Guards")).toContainText("still");
  await app.click(16, 5);
  // Round the block and back: twice 4 m, and four times √20.
  await expect(app.rows("Guards")).toContainText(/25\.\d m|26 m/);
  await app.button("New camera").click();
  await app.click(7.5, 5);
  await expect(page.getByLabel("Facing")).toHaveValue("180");

  await importTable(app, "t,x,y,heading\n0,1,1,0\n5,10,5,0\n");
  await expect(app.answer).toContainText("Gate: waypoint 2 is off the floor");
  await app.expectColour([10, 5], "alarm", 4);
  await importTable(app, "x,y\n1,1\n");
  await expect(page.getByRole("alert")).toContainText("columns named t, x, y, heading");
});

test("manifolds stand over the level, follow the step, and export", async ({ app, page }) => {
  await app.sample(/Night Gallery/);
  await app.tool("Manifolds");
  await expect(page.locator("canvas.space")).toBeAttached();
  await expect(app.answer).toContainText(/error is (under|at most) 0\.[1-4]%/);
  await app.scrub(0.1);
  await app.settled();
  const clip = { x: 60, y: 100, width: 560, height: 480 };
  const early = await page.screenshot({ clip });
  await app.scrub(0.9);
  await expect.poll(async () => app.difference(early, await page.screenshot({ clip }))).toBeGreaterThan(0.01);

  await app.button("Export").click();
  expect(String(await app.download("Map as SVG"))).toMatch(/<image [^>]*png;base64,.{20000}/);

  await page.getByLabel("Shorten the step").uncheck();
  await page.getByRole("slider", { name: "Step" }).fill("7");
  await page.getByRole("slider", { name: "Threshold" }).fill("10");
  await expect(app.answer).toContainText(/error is at most [1-9]\d*\.\d%/);
  await app.button("Export").click();
  expect(String(await app.download("Manifolds as OBJ")).match(/^o /gm)).toHaveLength(5);
  await app.button("Export").click();
  expect(JSON.parse(await app.download("Manifolds as glTF")).nodes[4].name).toBe("Vault camera");
});

test("a spot has its timeline, the flood follows the clock, and a link shows the same", async ({
  app,
  page,
}) => {
  await app.sample(/Night Gallery/);
  await page.getByLabel("Flood where the player can be").check();
  await app.scrub(0.01);
  await expect(page.getByText(/on about [1-3]% of the floor/)).toBeVisible();
  await app.tool("Rules");
  await expect(app.answer).toContainText("All 2 rules pass");

  await app.tool("Gaps");
  await expect(app.answer).toContainText("in the first 5 min");
  await app.click(11, 10);
  await expect(page.getByLabel("The spot", { exact: true })).toContainText("It is never seen");
  await app.click(30, 10);
  await expect(page.getByLabel("The spot", { exact: true })).toContainText("its longest gap is");
  const spot = await page.getByLabel("The spot", { exact: true }).locator("p").first().innerText();
  const link = await app.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByText(spot)).toBeVisible();
});
