import { expect, test } from "./page";

/** Three teeth on a corridor. Each needs a camera of its own. */
const COMB = "POLYGON((0 0,22 0,22 9,20 9,20 2,12 2,12 9,10 9,10 2,2 2,2 9,0 9,0 0))";

test("optimised cameras keep a pinned one, show their bound, and say what a limit leaves out", async ({
  app,
  page,
}) => {
  await app.open(COMB);
  await app.tool("Cameras");
  await app.click(11, 8);
  await page.getByLabel("Pinned").check();
  await app.button("Cover the whole level").click();
  await expect(app.answer).toContainText(
    "3 cameras see 100% of the floor. With the pinned ones kept, it is proven that no fewer can.",
  );
  await app.settled();
  const cameras = () =>
    page.locator("levelscope-app").evaluate(({ studio }) => studio.project.scene.markers.cameras);
  expect((await cameras()).map(({ place, pinned }) => pinned && place.at.map(Math.round))).toEqual([
    [11, 8],
    undefined,
    undefined,
  ]);

  await page.getByText("Limits").click();
  await app.type("At most", "2");
  await page.getByRole("complementary").getByRole("button", { name: "Place cameras" }).click();
  await expect(app.answer).toContainText(/2 cameras see \d\d.\d% of the floor/);
  await expect(app.answer.locator(".caveat")).toBeVisible();
  await app.settled();
  await app.button("Undo").click();
  expect(await cameras()).toHaveLength(3);
});

test("cameras can be limited to a named area", async ({ app, page }) => {
  await app.sample(/Foundry/);
  await app.button("Explore").click();
  await app.tool("Cameras");
  await page.getByText("Limits").click();
  await page.getByLabel("Only Site A").check();
  await page.getByRole("complementary").getByRole("button", { name: "Place cameras" }).click();
  await expect(app.answer).toContainText("see 100% of the chosen areas");
});

test("the optimised tour is the shortest, and can return, stop early and be split", async ({ app, page }) => {
  await app.open(COMB);
  await app.click(11, 1);
  await app.settled();
  await expect(app.rows("Strategies").first().locator("td").last()).toHaveClass("least");
  const seconds = async () => {
    await app.settled();
    return Number.parseFloat(await app.answer.locator("strong").textContent());
  };
  const open = await seconds();
  await page.getByText("The optimised tour").click();
  await page.getByLabel("Return to the start").check();
  expect(await seconds()).toBeGreaterThan(1.2 * open);
  await page.getByLabel("Return to the start").uncheck();
  await app.type("Walkers who split the level", "2");
  expect(await seconds()).toBeLessThan(0.5 * open);
  await expect(page.locator(".legend")).toContainText("Walker 2");
  await page.getByText("Limits").click();
  await app.type("Stop at", "60");
  await expect(app.answer).toContainText(/\d\d.\d% of the level/);
  await page.getByLabel("Colour by when").check();
  await app.expectColour([11, 5], "earliest", 6);
});

test("one click runs the whole study, and a result plays its tour", async ({ app, page }) => {
  await app.open(COMB);
  await app.tool("Study");
  await app.button("Run the study").click();
  await expect(app.answer).toContainText(/There were (15|20) tours/);
  await expect(page.getByRole("img", { name: "Length to 100%" }).locator("circle")).toHaveCount(5);
  await app.button("Export").click();
  expect(String(await app.download("Length to 100% as SVG"))).toContain("Nearest non-visible");

  await app.rows("Strategies").filter({ hasText: "Farthest" }).click();
  const shortest = (await page.locator(".legend").textContent()).match(/100%: ([\d.]+ m)/)[1];
  await app.button("Shortest").click();
  await expect(app.answer).toContainText(`on a walk of ${shortest}`);
  await expect(page.getByRole("radio", { name: "Farthest" })).toBeChecked();
  await app.tool("Summary");
  await expect(app.rows("Explorability").nth(2)).toHaveText(/Cameras that see it all\s*3/);
});
