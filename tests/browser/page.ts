// Drives the built site as a user would. Every test also fails on a page error or an outside request.
import { readFileSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { PNG } from "pngjs";
import { serve } from "../../www/build/serve.mjs";

/** 20 by 10, with a 4 by 4 block in the middle. */
export const HALL = "POLYGON((0 0,20 0,20 10,0 10,0 0),(8 3,12 3,12 7,8 7,8 3))";

/** Colours of the light theme. A flood or a view is laid over white floor at 40% and 38%. */
export const COLOURS = {
  outside: [233, 236, 241],
  floor: [255, 255, 255],
  fog: [180, 189, 203],
  view: [251, 226, 158],
  walkerView: [252, 232, 178],
  blue: [153, 199, 224],
  orange: [240, 208, 153],
  cut: [194, 96, 154],
  rarest: [245, 180, 0],
  walker: [0, 114, 178],
  alarm: [213, 94, 0],
  earliest: [68, 1, 84],
};

export class Driver {
  constructor(page) {
    this.page = page;
    this.answer = page.locator(".answer");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  rows(table) {
    return this.page.getByRole("table", { name: table }).locator("tbody tr");
  }

  async pick(name, text) {
    await this.page
      .getByLabel("Open a level")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }

  async open(text = HALL, name = "hall.wkt") {
    await this.pick(name, text);
    await expect(this.page).toHaveTitle(`${name.split(".")[0]} · Levelscope`);
    await this.button("Import").click();
    await this.settled();
  }

  /** Picks one of a row of choices. */
  async tool(name) {
    await this.page.getByRole("radio", { name, exact: true }).check();
    await this.settled();
  }

  async sample(name) {
    await this.button("Levels").click();
    await this.button(name).click();
    await this.settled();
  }

  /** Returns the link, and leaves the dialog open. */
  async share() {
    await this.settled();
    await this.button("Share").click();
    return this.page.getByRole("textbox", { name: "Link", exact: true }).inputValue();
  }

  async download(button) {
    const [file] = await Promise.all([
      this.page.waitForEvent("download", { timeout: 100_000 }),
      this.button(button).click(),
    ]);
    return readFileSync(await file.path());
  }

  /** The share of two screenshots' values that are clearly not the same. */
  difference(...shots) {
    const [a, b] = shots.map((shot) => PNG.sync.read(shot).data);
    return a.filter((value, i) => Math.abs(value - b[i]) > 24).length / a.length;
  }

  /** Waits until the browser holds the level as it is now. */
  async saved() {
    await this.settled();
    await expect
      .poll(() => this.page.locator("levelscope-app").evaluate((app) => app.studio.autosave.unsaved))
      .toBe(false);
  }

  async settled() {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await expect(this.page.locator(".findings")).toHaveAttribute("aria-busy", "false");
  }

  async type(label, text) {
    await this.page.getByLabel(label).fill(text);
    await this.page.getByLabel(label).press("Enter");
  }

  async scrub(share) {
    await this.settled();
    await this.page.getByRole("slider", { name: "Time" }).fill(String(Math.round(1000 * share)));
  }

  /** The pixel at which a point of the level is drawn. */
  async pixel(...point) {
    await this.settled();
    return this.page.locator("levelscope-app").evaluate((app, at) => app.studio.viewport.toScreen(at), point);
  }

  async click(x, y, options = {}) {
    await this.page.mouse.click(...(await this.pixel(x, y)), options);
  }

  /** Leaves the button down. */
  async drag(from, to) {
    await this.page.mouse.move(...(await this.pixel(...from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.pixel(...to)), { steps: 4 });
  }

  /** The share of the pixels in a square round a point that have a colour. */
  async shareOf(point, colour, side = 12) {
    const [x, y] = await this.pixel(...point);
    const { data } = PNG.sync.read(
      await this.page.screenshot({ clip: { x: x - side / 2, y: y - side / 2, width: side, height: side } }),
    );
    let count = 0;
    for (let i = 0; i < data.length; i += 4)
      count += COLOURS[colour].every((value, c) => Math.abs(data[i + c] - value) <= 6);
    return (4 * count) / data.length;
  }

  async expectColour(point, colour, side = 12) {
    await expect
      .poll(() => this.shareOf(point, colour, side), { message: `${colour} at ${point}` })
      .toBeGreaterThan(0.5);
  }
}

export const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const { url, close } = await serve();
      await use(url);
      close();
    },
    { scope: "worker" },
  ],
  app: async ({ page, context, site }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    context.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) || request.url().startsWith(site) || faults.push(request.url()),
    );
    await page.goto(site);
    await expect(page).toHaveTitle("The Barrow · Levelscope");
    // A test is quicker than a hand, and would outrun the download that a first move starts.
    await page.locator("levelscope-app").evaluate((app) => app.studio.loadTools().then(() => {}));
    await use(new Driver(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
