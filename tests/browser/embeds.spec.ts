import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../../www/build/serve.mjs";
import { expect, test as withSite } from "./page";

/** `host(body)` opens a page of another origin than the site's. `{site}` stands for the site's address. */
const test = withSite.extend({
  host: async ({ page }, use) => {
    const folder = mkdtempSync(join(tmpdir(), "levelscope-"));
    const [site, host] = [await serve("dist", { "access-control-allow-origin": "*" }), await serve(folder)];
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.addInitScript(() => {
      const { getContext } = HTMLCanvasElement.prototype;
      window.contexts = new Set();
      HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
        const context = getContext.call(this, type, ...rest);
        if (type === "webgl2") window.contexts.add(context);
        return context;
      };
    });
    await use(async (body) => {
      const text = `<!doctype html><script type="module" src="{site}levelscope.js"></script><body>${body}`;
      writeFileSync(join(folder, "index.html"), text.replaceAll("{site}", site.url));
      await page.goto(host.url);
    });
    for (const server of [site, host]) server.close();
    expect(faults).toEqual([]);
  },
});

const embed = (attributes = 'workspace="balance"', sample = "foundry") =>
  `<level-scope src="{site}samples/${sample}.levelscope.json" ${attributes}></level-scope>`;
const SPACE = '<div style="height: 3000px"></div>';

/** For each embed, the share of its canvas that is painted. */
const painted = (page) =>
  page.locator("levelscope-viewer > canvas").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return (4 * data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length) / data.length;
    }),
  );

async function pixelOf(page, point) {
  return page.locator("levelscope-viewer").evaluate((viewer, at) => {
    const [{ x, y }, [dx, dy]] = [viewer.getBoundingClientRect(), viewer.bench.viewport.toScreen(at)];
    return [x + dx, y + dy];
  }, point);
}

test("twenty embeds on a page of another origin all draw, from one download and one WebGL context", async ({
  host,
  page,
}) => {
  const modules = [];
  page.context().on("request", (request) => request.url().endsWith(".wasm") && modules.push(request.url()));
  await page.setViewportSize({ width: 1700, height: 1150 });
  const embeds = Array.from({ length: 20 }, (_, i) =>
    i % 2 ? embed() : embed('workspace="cameras"', "manor"),
  );
  await host(`<style>level-scope { float: left; width: 330px; height: 280px }</style>${embeds.join("")}`);
  await expect(page.locator(".answer[aria-busy=false]")).toHaveCount(20, { timeout: 60_000 });
  await expect(page.locator(".answer", { hasText: "first meet" })).toHaveCount(10);
  await expect.poll(async () => (await painted(page)).filter((share) => share > 0.05).length).toBe(20);
  expect([modules.length, await page.evaluate(() => window.contexts.size)]).toEqual([1, 1]);
});

test("a reader drags and scrubs, resets, and opens the result in the full page", async ({ host, page }) => {
  await host(embed('workspace="balance" time="3"'));
  const [answer, element] = [page.locator(".answer"), page.locator("level-scope")];
  await expect(answer).toContainText("first meet");
  const authored = await answer.textContent();
  await element.evaluate((e) =>
    e.addEventListener("answer", ({ detail }) => e.setAttribute("data-said", detail.figure)),
  );
  const drag = async () => {
    await page.mouse.move(...(await pixelOf(page, [56, 74])));
    await page.mouse.down();
    await page.mouse.move(...(await pixelOf(page, [60, 30])), { steps: 3 });
    await page.mouse.up();
    await expect
      .poll(() => element.evaluate((e) => Math.round(e.scene.markers.teams[0].spawns[0].at[1])))
      .toBe(30);
    await element.evaluate((e) => e.ready());
    expect(await answer.textContent()).not.toBe(authored);
  };
  await drag();
  await page.getByRole("slider").fill("900");
  await expect(page.getByRole("timer")).not.toHaveText("3 s");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(answer).toHaveText(authored);
  await expect(page.getByRole("timer")).toHaveText("3 s");

  await drag();
  const [full] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("button", { name: "Open in Levelscope" }).click(),
  ]);
  await expect(full.locator(".answer")).toContainText("first meet");
  await expect(full.locator(".answer strong")).toHaveText(await element.getAttribute("data-said"));
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});

test("it leaves the page its scrolling and its styles, and follows its theme", async ({ host, page }) => {
  await host(`<button>Own</button>${embed()}${SPACE}`);
  const viewer = page.locator("levelscope-viewer");
  await expect(page.locator(".answer")).toContainText("first meet");
  const scale = () => viewer.evaluate(({ bench }) => bench.viewport.scale);
  const before = await scale();
  await page.mouse.move(500, 250);
  await page.mouse.wheel(0, 60);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(60);
  expect(await scale()).toBe(before);
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -60);
  await expect.poll(scale).toBeGreaterThan(before);

  expect(await page.evaluate(() => document.styleSheets.length + document.adoptedStyleSheets.length)).toBe(0);
  await expect(viewer).toHaveAttribute("data-theme", "light");
  await page.evaluate(() => document.body.setAttribute("style", "color: oklch(0.95 0 0); background: black"));
  await expect(viewer).toHaveAttribute("data-theme", "dark");
});

test.describe("with motion", () => {
  test.use({ reducedMotion: "no-preference" });

  test("it starts when it comes into view, rests when it leaves, and outlives a lost context", async ({
    host,
    page,
  }) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url().split("/").at(-1)));
    await host(`${SPACE}${embed("autoplay", "barrow")}`);
    const element = page.locator("level-scope");
    const time = () => element.evaluate((e) => e.time);
    const frames = () =>
      page.evaluate(async () => {
        for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
      });
    await frames();
    expect(requests.filter((name) => /\.(wasm|json)$/.test(name))).toEqual([]);
    await element.scrollIntoViewIfNeeded();
    await expect.poll(time).toBeGreaterThan(0);

    await page.evaluate(() => {
      for (const gl of window.contexts) gl.getExtension("WEBGL_lose_context").loseContext();
      const canvas = document
        .querySelector("level-scope")
        .shadowRoot.lastChild.shadowRoot.querySelector("canvas");
      canvas.getContext("2d").reset();
    });
    await expect.poll(async () => (await painted(page))[0]).toBeGreaterThan(0.05);

    await page.evaluate(() => scrollTo(0, 0));
    await expect.poll(() => page.workers().length).toBe(0);
    await expect
      .poll(() => page.evaluate(() => [...window.contexts].every((gl) => gl.isContextLost())))
      .toBe(true);
    const rested = await time();
    await frames();
    expect(await time()).toBe(rested);
    await element.scrollIntoViewIfNeeded();
    await expect.poll(time).toBeGreaterThan(rested);
  });
});

test("the dialog's snippets work as they are", async ({ app, page }) => {
  await app.sample(/Foundry/);
  await app.share();
  await page.getByLabel("Embed", { exact: true }).check();
  const [element, iframe] = await Promise.all(
    ["Element", "Iframe"].map((name) => page.getByLabel(name, { exact: true }).inputValue()),
  );
  const other = await page.context().newPage();
  await other.goto(`${new URL(".", page.url())}docs/limits.html`);
  await other.setContent(element + iframe);
  await expect(other.locator(".answer")).toContainText("first meet");
  await expect(other.frameLocator("iframe").locator(".answer")).toContainText("first meet");
});

test("a wrong address or workspace is explained", async ({ host, page }) => {
  await host(embed("", "gone") + embed('workspace="stelth"'));
  await expect(page.getByRole("alert")).toHaveText([/404/, /no workspace named "stelth"/]);
});
