import { expect, test } from "./page";

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.button("Balance").click();
  // Clicks just outside two corners land on them exactly.
  await app.click(-0.1, -0.1);
  await app.click(20.1, -0.1);
});

test("two teams meet once on each side of the block, at the right times", async ({ app, page }) => {
  await expect(app.answer).toContainText("2 s until Blue and Orange first meet");
  // The far route is √113 + 2 from each corner.
  await expect(app.rows("Meeting points")).toHaveText([/1\s+2 s\s+10 m/, /2\s+2.53 s\s+12.6 m/]);
  await expect(page.locator(".pin", { hasText: "2 · 2.53 s" })).toBeVisible();
  await app.type("Walking speed", "2");
  await expect(app.answer).toContainText("5 s until");

  await app.drag([20, 0], [20.5, 10.5]);
  // Past one corner of the block: half of √153 + √113, at 2 m/s.
  await expect(app.answer).toContainText("5.75 s until");
});

test("the fronts spread with the timeline, and stop, overlap or leave a band", async ({ app, page }) => {
  await app.rows("Meeting points").first().click();
  await expect(page.getByRole("timer")).toHaveText("2 s");
  await app.expectColour([3.5, 3.5], "blue");
  await app.expectColour([16.5, 3.5], "orange");
  await app.expectColour([7.5, 9.3], "floor");

  await app.scrub(1);
  await app.expectColour([7.5, 9.3], "blue");
  expect(await app.shareOf([3.5, 3.5], "orange", 30)).toBe(0);

  await page.getByLabel("Band", { exact: true }).check();
  await app.type("Band: teams arrive within", "1");
  await expect.poll(() => app.shareOf([8.6, 1.4], "blue")).toBe(0);
  await app.expectColour([6.5, 1.4], "blue");

  await page.getByLabel("Overlap").check();
  await app.scrub(1);
  for (const team of ["blue", "orange"])
    await expect.poll(() => app.shareOf([4.5, 4.5], team, 30)).toBeGreaterThan(0.2);
});

test("a third team joins, is named, and leaves again", async ({ app, page }) => {
  await app.button("Add a team").click();
  await app.click(-0.1, 10.1);
  await app.type("Name of team 3", "Raiders");
  await expect(app.answer).toContainText("1 s until Blue and Raiders first meet");
  await app.button("Remove Raiders").click();
  await expect(app.answer).toContainText("2 s until Blue and Orange");
  await expect(page.getByLabel("Name of team 3")).toHaveCount(0);
});

test("the map comes back after the WebGL context is lost", async ({ app, page }) => {
  await app.expectColour([3.5, 3.5], "blue");
  await page.getByRole("application").evaluate(async (canvas) => {
    const context = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const event = (type) => new Promise((done) => canvas.addEventListener(type, () => setTimeout(done)));
    await Promise.all([event("webglcontextlost"), context.loseContext()]);
    await Promise.all([event("webglcontextrestored"), context.restoreContext()]);
  });
  await app.expectColour([3.5, 3.5], "blue");
});
