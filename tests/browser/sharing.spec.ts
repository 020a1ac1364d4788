import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../../www/build/serve.mjs";
import { Driver, expect, HALL, test } from "./page";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const picture = (page) => page.screenshot({ clip: { x: 60, y: 110, width: 680, height: 380 } });
const kept = (page) =>
  page.locator("levelscope-app").evaluate(async ({ studio }) => {
    await studio.autosave.flush();
    return Promise.all(
      studio.autosave.saved.map(async ({ key }) => (await studio.autosave.load(key)).scene.markers.start.at),
    );
  });

test("a link opened in a clean profile gives the same numbers and the same view", async ({
  app,
  page,
  browser,
}) => {
  await app.sample(/Foundry/);
  await app.drag([56, 74], [60, 40]);
  await page.mouse.up();
  await page.getByLabel("Band", { exact: true }).check();
  await app.type("Band: teams arrive within", "3.5");
  await app.button("Zoom in").click();
  await app.scrub(0.4);
  const link = await app.share();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  expect(link.split("#")[1].length).toBeLessThan(300);
  await expect(page.getByRole("dialog")).toContainText(`${link.length} characters`);
  await app.button("Close").click();

  const clean = await browser.newPage();
  await clean.goto(link);
  const reader = new Driver(clean);
  await reader.settled();
  for (const part of [".findings", ".legend", ".clock", ".pins"])
    await expect(clean.locator(part)).toHaveText(await page.locator(part).textContent());
  await expect(clean.getByLabel("Band: teams arrive within")).toHaveValue("3.5");
  for (const point of [
    [0, 0],
    [100, 70],
  ]) {
    const [sent, received] = [await app.pixel(...point), await reader.pixel(...point)];
    expect(Math.hypot(sent[0] - received[0], sent[1] - received[1])).toBeLessThan(0.05);
  }
  expect(app.difference(await picture(page), await picture(clean))).toBeLessThan(0.001);
  await clean.close();
});

test("opening a link, and editing it, leaves the reader's own work as it was", async ({ app, page }) => {
  await app.open();
  await app.click(2, 2);
  const link = await app.share();
  await app.button("Close").click();
  await app.click(18, 8);
  await app.saved();

  await Promise.all([page.waitForEvent("load"), page.goto(link)]);
  await app.settled();
  expect(await kept(page)).toEqual([[18, 8]]);
  await app.click(4, 9);
  await app.saved();
  expect(page.url()).not.toContain("#");
  await page.reload();
  await expect(page).toHaveTitle("hall · Levelscope");
  expect(await kept(page)).toEqual([
    [4, 9],
    [18, 8],
  ]);
});

test("a cut link says so, and shows no sample", async ({ app, page }) => {
  await page.goto((await app.share()).slice(0, -5));
  await expect(page.getByRole("alert")).toContainText("cut short or damaged");
  await expect(page.locator("levelscope-app")).toHaveCount(0);
});

test("a long link offers a rounded one, the file and a short one", async ({ app, page }) => {
  const ring = Array.from({ length: 300 }, (_, i) =>
    [Math.cos, Math.sin].map((f) => (50 + (i % 3)) * f(i / 47.8)).join(" "),
  );
  await app.open(`POLYGON((${ring},${ring[0]}))`);
  await app.share();
  await expect(page.getByRole("list", { name: "Length of the link" })).toContainText("Discord cuts it");
  await expect(page.getByRole("list", { name: "Length of the rounded link" })).toContainText("Fits Discord");
  await expect(page.getByText(/Points move by up to 0\.00\d+ m/)).toBeVisible();
  const file = await app.download("Download the scene file");
  expect(JSON.parse(file).view.tool).toBe("tour");
  await page.getByLabel("Address of the scene file").fill("https://example.org/a b.json");
  await expect(page.getByLabel("Short link", { exact: true })).toHaveValue(
    /#src=https:\/\/example.org\/a%20b.json$/,
  );
});

test("#src= names its host, sends no cookie, and explains a 404 and a refusal by CORS", async ({
  page,
  context,
  site,
}) => {
  const folder = mkdtempSync(join(tmpdir(), "levelscope-"));
  writeFileSync(join(folder, "hall.wkt"), HALL);
  const [open, closed] = [await serve(folder, { "access-control-allow-origin": "*" }), await serve(folder)];
  // Only the page's own origin would get cookies by default.
  await context.addCookies([{ name: "secret", value: "1", url: site }]);
  const asked = page.waitForRequest(`${site}samples/manor.levelscope.json`);
  await page.goto(`${site}#src=samples/manor.levelscope.json`);
  await expect(page).toHaveTitle(/Manor/);
  const headers = await (await asked).allHeaders();
  expect([headers.cookie, headers.referer || undefined]).toEqual([undefined, undefined]);

  await page.goto(`${site}#src=${open.url}hall.wkt`);
  await expect(page.getByText(`Loaded from ${new URL(open.url).host}`)).toBeVisible();
  await expect(page).toHaveTitle("hall · Levelscope");

  await page.goto(`${site}#src=${encodeURIComponent(`${open.url}gone.wkt`)}`);
  await expect(page.getByRole("alert")).toContainText(/has no file .*gone.wkt \(404\)/);
  await page.goto(`${site}#src=${closed.url}hall.wkt`);
  await expect(page.getByRole("alert")).toContainText("Access-Control-Allow-Origin");
  for (const server of [open, closed]) server.close();
});

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit, the page and its manual work offline", async ({ page }) => {
    const { url, close } = await serve();
    await page.goto(url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    close();
    await page.reload();
    const app = new Driver(page);
    await app.open();
    expect(await app.share()).toContain("#v1.");
    await page.goto(`${url}docs/embedding.html`);
    await expect(page.locator("level-scope .answer").first()).toContainText("first meet");
  });
});

test("the dialog says that a link leaves out the background picture", async ({ app, page }) => {
  await app.pick("all.levelscope.json", readFileSync("tests/scenes/v1.levelscope.json"));
  await expect(page.getByLabel("Band: teams arrive within")).toHaveValue("3");
  await app.share();
  await expect(page.getByRole("dialog")).toContainText("leaves out the background picture");
});
