import { expect, test } from "./page";

/** A U: two long arms, joined at the bottom. */
const BEND = "POLYGON((0 0,20 0,20 12,16 12,16 3,4 3,4 12,0 12,0 0))";

test("the walker lifts the fog, and the table keeps step", async ({ app, page }) => {
  await app.open(BEND);
  await app.click(-0.1, 12.1);
  await app.rows("Strategies").nth(4).click();
  // Round the first inner corner to the second, which sees the last arm: √97 + 12.
  await expect(app.answer).toContainText("4.37 s to see the whole level, on a walk of 21.8 m.");
  await expect(app.rows("Strategies")).toHaveCount(7);

  await app.scrub(0);
  await expect(app.rows("Strategies").nth(4)).toContainText("37.9%");
  await app.expectColour([2.5, 6.5], "walkerView");
  await app.expectColour([12.5, 1.5], "fog");
  await app.expectColour([18.5, 9.5], "fog");

  await app.scrub(1);
  await expect(app.rows("Strategies").nth(4)).toContainText("100%");
  await app.expectColour([1.5, 6.5], "floor");
  await app.expectColour([18.5, 9.5], "walkerView");
  await expect(page.getByText("Curves count only the tour's own viewpoints")).toBeVisible();
});

test("the strategies differ, and each sees the whole sample", async ({ app }) => {
  await app.settled();
  const lengths = new Set();
  for (const row of await app.rows("Strategies").all()) {
    await row.getByRole("radio").check();
    await expect(row).toContainText("100%");
    await expect(app.answer).toContainText("to see the whole level");
    lengths.add(await row.locator("td").first().textContent());
  }
  expect(lengths.size).toBe(7);
});

test("hovering on the curves moves the walker, and leaving puts it back", async ({ app, page }) => {
  await app.open(BEND);
  await app.click(-0.1, 12.1);
  await app.scrub(0);
  await app.expectColour([18.5, 9.5], "fog");
  const chart = await page.locator(".u-over").boundingBox();
  await page.mouse.move(chart.x + chart.width + 4, chart.y + 2);
  await app.expectColour([18.5, 9.5], "walkerView");
  await expect(page.getByRole("timer")).not.toHaveText("0 s");
  await page.mouse.move(5, 5);
  await expect(page.getByRole("timer")).toHaveText("0 s");
  await app.expectColour([0, 12], "walker", 6);
});

test("play, pause and speed drive the timeline", async ({ app, page }) => {
  const played = async () => Number(await page.getByRole("slider").inputValue());
  await app.scrub(0);
  await page.getByLabel("Playback speed").selectOption("2");
  await app.button("Play").click();
  await expect.poll(played).toBeGreaterThan(2);
  await app.button("Pause").click();
  await app.settled();
  const paused = await played();
  await page.waitForTimeout(400);
  expect([await played(), paused < 900]).toEqual([paused, true]);
  await page.getByLabel("Playback speed").selectOption("1024");
  await app.button("Play").click();
  await expect.poll(played).toBe(1000);
});

test("floor that cannot be reached is never hidden inside 100%", async ({ app }) => {
  await app.open("MULTIPOLYGON(((0 0,15 0,15 10,0 10,0 0)),((16 0,21 0,21 10,16 10,16 0)))");
  await expect(app.answer).toContainText("75.0% of the level is in view");
  await expect(app.answer).toContainText("25.0% of the walkable floor cannot be reached");
  await app.expectColour([18.5, 5.5], "fog");
});

test("long work shows progress, can be cancelled, and can be taken up again", async ({ app, page }) => {
  await app.open();
  // The workers never hear of a tour, which makes it as slow on any machine.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    window.stalled = true;
    Worker.prototype.postMessage = function (message) {
      if (!window.stalled || message.request?.type !== "tour") postMessage.call(this, message);
    };
  });
  await page.mouse.click(...(await app.pixel(2, 2)));
  await page.locator(".progress", { hasText: "Working" }).getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("alert")).toContainText("You stopped this analysis");
  await page.evaluate(() => {
    window.stalled = false;
  });
  await app.button("Try again").click();
  await expect(app.answer).toContainText("to see the whole level");
});
