import { expect, test } from "./page";

/** A yard of 30 by 12 with z up, and a deck 2.6 over its east end, which a ramp leads to. */
const DECK = [
  ...["0 0 0", "30 0 0", "30 12 0", "0 12 0", "18 0 2.6", "30 0 2.6", "30 12 2.6", "18 12 2.6"],
  ...["10 0 0", "18 3 2.6", "10 3 0", "30 0 5", "30 12 5"],
]
  .map((vertex) => `v ${vertex}`)
  .concat("f 1 2 3 4", "f 5 6 7 8", "f 9 5 10 11", "f 2 12 13 3")
  .join("\n");

const scene = (page) => page.locator("levelscope-app").evaluate((app) => app.studio.project.scene);

async function orbit(app, page) {
  await app.button("3D").click();
  await expect(page.locator("canvas.space")).toBeVisible();
  await app.settled();
}

test("the floor picker chooses what is shown and where markers go", async ({ app, page }) => {
  await app.sample(/Customs House/);
  await app.button("Place cameras (C)").click();
  await expect(page.locator(".terms")).toContainText("Sampled");
  await app.click(49, 24);
  await expect.poll(async () => (await scene(page)).markers.cameras[3]?.place.floor).toBe(1);
  await app.expectColour([50.5, 25], "view");
  await app.button(/^Ground/).click();
  await expect.poll(() => app.shareOf([50.5, 25], "view")).toBe(0);
  await app.click(49, 24);
  await expect.poll(async () => (await scene(page)).markers.cameras.length).toBe(5);
  expect((await scene(page)).markers.cameras[4].place.floor).toBeUndefined();
});

test("a crouching target is seen on less of the floor", async ({ app, page }) => {
  await app.sample(/Customs House/);
  await app.button("Place cameras (C)").click();
  await expect(app.answer).toContainText("%");
  await app.settled();
  const share = async () => Number.parseFloat(await app.answer.locator("strong").innerText());
  const standing = await share();
  await page.getByLabel("Target").selectOption("1");
  await expect(page.locator(".terms")).toContainText("points 1 m over it");
  await expect.poll(share).toBeLessThan(standing);
});

test("level geometry is baked, flooded in 3D, and seen from a marker", async ({ app, page }) => {
  await app.pick("deck.obj", DECK);
  await expect(page.getByLabel("Up axis, guessed")).toHaveValue("z");
  await app.type("Body radius", "8");
  await expect(app.answer).toContainText("nothing in it is walkable");
  await app.type("Body radius", "0.4");
  await app.button("Import").click();
  await app.button("Place team spawns (T)").click();
  await orbit(app, page);
  const pixel = (at) =>
    page.locator("levelscope-app").evaluate((own, point) => own.studio.toScreen(point), at);
  const spawns = async () => (await scene(page)).markers.teams.flatMap((team) => team.spawns);
  await page.mouse.click(...(await pixel([26, 6, 2.6])));
  await expect.poll(async () => (await spawns())[0]?.z).toBeCloseTo(2.6);
  // With the deck sliced away, the same spot of the plan is on the ground.
  await page.getByRole("slider", { name: "Height slice" }).fill("30");
  await page.mouse.click(...(await pixel([26, 6, 0])));
  await expect.poll(async () => (await spawns())[1]?.z).toBeCloseTo(0);
  await expect(app.answer).toContainText("first meet");

  await app.scrub(1);
  app.pixel = (...at) => pixel(at);
  await app.expectColour([24, 9, 0], "orange", 6);
  await page.getByRole("slider", { name: "Height slice" }).fill("100");
  await app.expectColour([24, 9, 2.6], "blue", 6);

  const before = await page.screenshot();
  await app.button("Eye").click();
  await expect(page.locator(".hint")).toContainText("look round");
  await expect.poll(async () => app.difference(before, await page.screenshot())).toBeGreaterThan(0.05);
});

test("a level that cannot be baked as guessed opens the dialog with the settings to try", async ({ app }) => {
  await app.pick(
    "model.obj",
    DECK.replace(/^v .*$/gm, (line) => line.replace(/[\d.]+/g, (number) => `${number / 20}`)),
  );
  await expect(app.answer).toContainText("nothing in it is walkable");
  await expect(app.button("Import")).toBeDisabled();
  await app.type("One unit is", "20");
  await expect(app.answer).toContainText("of floor");
  await expect(app.button("Import")).toBeEnabled();
});

test("a floor is added in the editor and joined by stairs", async ({ app, page }) => {
  await app.open();
  await app.button("Edit the level (E)").click();
  await app.button("Add a floor above").click();
  await app.button("Floor").click();
  await app.drag([12, 0], [20, 10]);
  await page.mouse.up();
  await expect(app.answer).toContainText("2 parts");
  await app.button(/^Ground/).click();
  await app.button("Stairs").click();
  await app.click(14, 2);
  await app.click(18, 2);
  await expect
    .poll(async () => (await scene(page)).level.links[0])
    .toMatchObject({ by: "stairs", to: { floor: 1 } });
  expect((await scene(page)).level.shapes.map((shape) => shape.floor)).toEqual([undefined, 1]);
});

test("the 3D view's code loads only when it is opened", async ({ app, page }) => {
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await app.sample(/Customs House/);
  expect(loaded.join()).not.toContain("space-view");
  await orbit(app, page);
  expect(loaded.join()).toContain("space-view");
});

test("a label that is dragged along a navmesh takes its new height, in one step", async ({ app, page }) => {
  await app.open(DECK, "deck.obj");
  await app.button("Edit").click();
  await app.button("Label").click();
  await app.click(5, 8);
  const height = async () => (await scene(page)).markers.marks[0]?.z;
  await expect.poll(height).toBeCloseTo(0);
  await app.button("Select").click();
  const [at] = (await scene(page)).markers.marks[0].points;
  await app.drag(at, [25, 8]);
  await page.mouse.up();
  await expect.poll(height).toBeCloseTo(2.6);
  await app.button("Undo").click();
  expect([await height(), (await scene(page)).markers.marks[0].points]).toEqual([expect.closeTo(0), [at]]);
});
