import { gzipSync } from "node:zlib";
import { expect, HALL, test } from "./page";

test.describe("with motion", () => {
  test.use({ reducedMotion: "no-preference" });

  test("it opens on a sample that is already playing", async ({ app, page }) => {
    await expect(app.answer).toContainText("to see the whole level");
    await expect(app.button("Pause")).toBeVisible();
    await expect.poll(async () => Number(await page.getByRole("slider").inputValue())).toBeGreaterThan(10);
  });
});

test("the first screen costs at most 600 kB gzipped", async ({ page, site }) => {
  const urls = new Set();
  page.context().on("request", (request) => request.url().startsWith(site) && urls.add(request.url()));
  await page.goto(site);
  await expect(page.locator(".answer")).toContainText("to see the whole level");
  const sizes = await Promise.all(
    [...urls].map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  );
  expect([...urls].filter((url) => url.endsWith(".wasm"))).toHaveLength(1);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(600_000);
});

test("a tool that is picked before its code has come opens when it has", async ({ page, site }) => {
  const held = new Promise((hold) => page.route("**/later-*.js", hold));
  await page.goto(site);
  await expect(page.locator(".answer")).toContainText("to see the whole level");
  const balance = page.getByRole("button", { name: "Balance", exact: true });
  await balance.click();
  await expect(page.locator(".findings")).toHaveAttribute("aria-busy", "true");
  await expect(balance).toHaveAttribute("aria-current", "false");
  await (await held).continue();
  await expect(balance).toHaveAttribute("aria-current", "true");
});

test("every sample opens on its own question", async ({ app }) => {
  for (const [name, words] of [
    [/Foundry/, "Defenders and Attackers first meet"],
    [/Manor/, "seen by 3 cameras"],
  ]) {
    await app.sample(name);
    await expect(app.answer).toContainText(words);
  }
});

test("WKT, GeoJSON and segment CSV open, picked or dropped", async ({ app, page }) => {
  await app.open();
  await page.getByText("20 m × 10 m").click();
  await expect(page.getByText("184 m² of floor in 1 part, with 8 corners")).toBeVisible();
  await app.expectColour([10, 5], "outside");

  await app.open('{"type":"Polygon","coordinates":[[[0,0],[6,0],[0,5],[0,0]]]}', "wedge.json");
  await expect(page.getByText("6 m × 5 m")).toBeVisible();

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["M;0,0;8,0\nM;0,6;0,0\nM;8,0;0,6\n"], "dropped.csv"));
    return transfer;
  });
  await page.dispatchEvent("levelscope-app", "drop", { dataTransfer });
  await expect(app.answer).toContainText("24 m² of floor");
});

test("a broken file is explained, and the open level stays", async ({ app, page }) => {
  await app.open();
  await app.pick("cut.wkt", HALL.slice(0, 40));
  await expect(page.getByRole("alert")).toContainText(/cut.wkt: line 1, column \d+: .* cut short/);
  await app.pick("flat.wkt", "POLYGON((0 0,1 1,2 2,0 0))");
  await expect(page.getByRole("alert")).toContainText("encloses no area");
  await expect(app.button("Import")).toBeDisabled();
  await app.button("Cancel").click();
  await expect(page).toHaveTitle("hall · Levelscope");
  await app.expectColour([10, 5], "outside");
});

test("names from a file stay text", async ({ app, page }) => {
  const name = "<img src=x onerror=alert(1)>";
  const features = [
    {
      geometry: {
        type: "Polygon",
        coordinates: [
          [
            [0, 0],
            [9, 0],
            [0, 9],
            [0, 0],
          ],
        ],
      },
      properties: {},
    },
    { geometry: { type: "Point", coordinates: [6, 1] }, properties: { name } },
  ];
  await app.open(
    JSON.stringify({ type: "FeatureCollection", features: features.map((f) => ({ type: "Feature", ...f })) }),
    "named.geojson",
  );
  await expect(page.locator(".pin.area")).toHaveText(name);
});

test("a browser without WebGL2 is told so", async ({ page, site }) => {
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await page.goto(site);
  await expect(page.getByRole("alert")).toContainText("no WebGL2");
});

test("every workspace's tab is in sight, on a phone too", async ({ app, page }) => {
  for (const width of [1100, 360]) {
    await page.setViewportSize({ width, height: 760 });
    await expect(app.button("Edit")).toBeInViewport({ ratio: 1 });
  }
});
