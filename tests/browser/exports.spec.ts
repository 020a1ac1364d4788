import { BufferSource, Input, WEBM } from "mediabunny";
import { PNG } from "pngjs";
import { COLOURS, expect, test } from "./page";

const NAMES = ["<img src=x onerror=alert(1)>", "=1+1"];

/** Two teams with awkward names, which meet on each side of the hall's block. */
async function flood(app) {
  await app.open();
  await app.button("Balance").click();
  await app.click(2, 5);
  await app.click(18, 5);
  for (const [i, name] of NAMES.entries()) await app.type(`Name of team ${i + 1}`, name);
  await app.settled();
}

async function exported(app, name) {
  await app.button("Export").click();
  return app.download(name);
}

/** The texts of an SVG, and the names of its elements. */
function parsed(page, file) {
  return page.evaluate((text) => {
    const all = [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("*")];
    return {
      texts: all.filter((e) => e.tagName === "text").map((e) => e.textContent),
      tags: all.map((e) => e.tagName),
    };
  }, String(file));
}

function shareOf({ data }, colour) {
  let count = 0;
  for (let i = 0; i < data.length; i += 4)
    count += COLOURS[colour].every((value, c) => Math.abs(data[i + c] - value) <= 6);
  return (4 * count) / data.length;
}

test("markers' names stay text in the page, the SVGs, the CSV and the snippets", async ({ app, page }) => {
  await flood(app);
  await expect(page.locator(".legend li").first()).toHaveText(NAMES[0]);
  for (const picture of ["Map as SVG", "Chart as SVG"]) {
    const { texts, tags } = await parsed(page, await exported(app, picture));
    expect(texts).toEqual(expect.arrayContaining(NAMES));
    expect(tags.filter((tag) => ["img", "parsererror"].includes(tag))).toEqual([]);
  }
  const [header, first] = String(await exported(app, "Meeting points as CSV")).split("\n");
  expect(header).toBe("x,y,distance_m,seconds,team,other_team");
  expect(first.split(",").slice(4)).toEqual([NAMES[0], "'=1+1"]);
  expect(Number(first.split(",")[3])).toBeCloseTo((Math.hypot(6, 2) + 2) / 5, 9);

  await app.type("Level name", `"><img src=x>](x)`);
  await app.share();
  await page.getByLabel("Embed", { exact: true }).check();
  expect(await page.getByLabel("Iframe", { exact: true }).inputValue()).not.toContain("<img");
  expect(await page.getByLabel("Markdown", { exact: true }).inputValue()).toContain(
    String.raw`[!["\>\<img src=x\>\](x)](img-src-x-x-map.png)](http`,
  );
});

test("a map's PNG and SVG show the same floods, and GeoJSON has the level's own coordinates", async ({
  app,
  page,
}) => {
  await flood(app);
  const png = PNG.sync.read(await exported(app, "Map as PNG"));
  const svg = String(await exported(app, "Map as SVG"));
  const { features } = JSON.parse(await exported(app, "Meeting points as GeoJSON"));
  expect(
    features
      .slice(0, 2)
      .map(({ geometry }) => geometry.coordinates.map(Math.round))
      .sort(),
  ).toEqual([
    [10, 3],
    [10, 7],
  ]);
  expect(PNG.sync.read(await exported(app, "Chart as PNG")).width).toBe(1640);

  await page.setContent(svg);
  const drawn = PNG.sync.read(await page.locator("body > svg").screenshot());
  for (const colour of ["blue", "orange"]) {
    expect(shareOf(png, colour)).toBeGreaterThan(0.1);
    expect(shareOf(drawn, colour)).toBeCloseTo(shareOf(png, colour), 1);
  }
});

test("tours and views are exported as tables and shapes", async ({ app, page }) => {
  await app.open();
  await app.click(2, 5);
  await app.settled();
  const strategies = await app.rows("Strategies").count();
  expect(
    String(await exported(app, "Strategies as CSV"))
      .trim()
      .split("\n"),
  ).toHaveLength(strategies + 1);
  const tours = JSON.parse(await exported(app, "Tours as GeoJSON")).features;
  expect(tours.map(({ geometry }) => geometry.coordinates[0])).toEqual(Array(strategies).fill([2, 5]));

  await page.getByLabel("Cameras", { exact: true }).check();
  await app.click(2, 5);
  await app.settled();
  const [view] = JSON.parse(await exported(app, "Views as GeoJSON")).features;
  expect(view.geometry.coordinates[0]).toContainEqual([8, 3]);
});

test("the animation is a WebM of the whole timeline", async ({ app }) => {
  await flood(app);
  const seconds = await app.page
    .locator("levelscope-app")
    .evaluate(({ studio }) => studio.tool.clock.duration);
  const film = new Input({
    source: new BufferSource(await exported(app, "Animation as WebM")),
    formats: [WEBM],
  });
  // Its last frame is held for a second and a half.
  expect(await film.computeDuration()).toBeCloseTo(seconds + 1.55, 0);
  const { packetCount } = await (await film.getPrimaryVideoTrack()).computePacketStats();
  expect(packetCount).toBe(Math.ceil(24 * seconds) + 37);
});
