import { readFile } from "node:fs/promises";
import { PNG } from "pngjs";
import { Driver, expect, test } from "./page";

async function sweep(app, from, to) {
  await app.drag(from, to);
  await app.page.mouse.up();
}

/** A new level with a 20 by 10 room, on a 1 m grid. */
async function drawRoom(app) {
  await app.button("Levels").click();
  await app.button(/New level/).click();
  await app.type("Grid size", "1");
  await sweep(app, [10.2, 4.8], [29.9, 15.3]);
  await expect(app.answer).toContainText("200 m² of floor, in 1 part");
}

test("a level is drawn, undone in part, and found intact after a reload", async ({ app, page }) => {
  await drawRoom(app);
  await app.button("Obstacle").click();
  for (const corner of [
    [14, 8],
    [18, 8],
    [14, 12],
    [14, 8],
  ])
    await app.click(...corner);
  await expect(app.answer).toContainText("192 m²");
  await app.button("Wall").click();
  await sweep(app, [25, 5], [25, 15]);
  await expect(app.answer).toContainText("in 2 parts");
  await app.type("Level name", "My keep");
  await app.button("Obstacle").click();
  await sweep(app, [20, 6], [22, 14]);
  await expect(app.answer).toContainText("176 m²");
  await page.keyboard.press("Control+z");
  await expect(app.answer).toContainText("192 m²");

  await app.saved();
  await page.reload();
  await expect(page).toHaveTitle("My keep · Levelscope");
  await app.button("Edit").click();
  await expect(app.answer).toContainText("192 m² of floor, in 2 parts");
  await app.expectColour([15.2, 9.3], "outside", 6);
  await app.expectColour([21.3, 10.3], "floor", 6);
});

test("shapes are reshaped, moved together, copied and deleted, one undo step a gesture", async ({
  app,
  page,
}) => {
  await drawRoom(app);
  await app.button("Obstacle").click();
  await sweep(app, [12, 7], [14, 9]);
  await sweep(app, [16, 7], [18, 9]);
  await app.button("Select").click();
  await sweep(app, [30, 15], [34, 15]);
  await expect(app.answer).toContainText("212 m²");
  await app.button("Undo").click();
  await expect(app.answer).toContainText("192 m²");

  await page.mouse.dblclick(...(await app.pixel(20, 15)));
  await sweep(app, [20, 15], [20, 17]);
  await expect(app.answer).toContainText("212 m²");
  await page.keyboard.press("Delete");
  await expect(app.answer).toContainText("192 m²");

  await page.keyboard.down("Shift");
  await sweep(app, [11, 6], [19, 10]);
  await page.keyboard.up("Shift");
  await expect(page.getByText("2 selected")).toBeVisible();
  await sweep(app, [13, 8], [13, 5]);
  await expect(app.answer).toContainText("196 m²");
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await expect(app.answer).toContainText("188 m²");
  await app.button("Delete").click();
  await expect(app.answer).toContainText("196 m²");
});

test("barriers, doors and links bear on every analysis", async ({ app, page }) => {
  await drawRoom(app);
  await app.button("Wall").click();
  await page.getByLabel("Draw as").selectOption("closed-door");
  await sweep(app, [25, 5], [25, 15]);
  await app.button("Place cameras (C)").click();
  await app.click(12, 10);
  await expect(app.answer).toContainText("75.0%");
  await app.button("Open all").click();
  await expect(app.answer).toContainText("100%");

  await app.button("Edit").click();
  await app.button("Select").click();
  await app.click(25, 10);
  await page.getByLabel("Kind").selectOption("stops-walking");
  await expect(app.answer).toContainText("in 2 parts. Its cameras see 100%");
  await app.button("Balance").click();
  await app.click(9.9, 4.9);
  await app.click(30.1, 4.9);
  await expect(app.answer).toContainText("No route joins the teams");

  await app.button("Edit").click();
  await app.button("Link").click();
  await sweep(app, [10, 15], [30, 15]);
  await app.type("Takes", "3");
  await app.button("Balance").click();
  await expect(app.answer).toContainText("5 s until");
});

test("a named area and a traced picture reach the scene file, which opens again", async ({ app, page }) => {
  await drawRoom(app);
  await app.button("Area").click();
  await sweep(app, [12, 7], [16, 11]);
  await expect(page.getByLabel("Name", { exact: true })).toBeFocused();
  await page.keyboard.type("Site A");
  await page.keyboard.press("Enter");
  const buffer = PNG.sync.write(new PNG({ width: 8, height: 4 }));
  await page
    .getByLabel("Picture to trace")
    .setInputFiles({ name: "plan.png", mimeType: "image/png", buffer });
  await app.type("The picture's width", "30");
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Save").click()]);
  const text = await readFile(await download.path(), "utf8");
  const { markers, picture, settings } = JSON.parse(text);
  expect(download.suggestedFilename()).toBe("Untitled-level.levelscope.json");
  expect([
    markers.marks[0].name,
    (picture.corners[1][0] - picture.corners[0][0]) * settings.metres_per_unit,
  ]).toEqual(["Site A", expect.closeTo(30)]);

  await app.pick("again.json", text.replace("Untitled level", "Again"));
  await expect(page).toHaveTitle("Again · Levelscope");
  await expect(page.locator(".pin.area")).toHaveText("Site A");
  await expect(page.locator("img.picture")).toBeAttached();
});

test("two tabs that edit one level both keep their work", async ({ app, page, context, site }) => {
  await drawRoom(app);
  await app.saved();
  const other = new Driver(await context.newPage());
  await other.page.goto(site);
  await expect(other.page).toHaveTitle("Untitled level · Levelscope");
  for (const [tab, name] of [
    [app, "First"],
    [other, "Second"],
  ]) {
    await tab.page.bringToFront();
    await tab.type("Level name", name);
    await tab.saved();
  }
  for (const [tab, name] of [
    [other.page, "Second"],
    [page, "First"],
  ]) {
    await tab.bringToFront();
    await tab.reload();
    await expect(tab).toHaveTitle(`${name} · Levelscope`);
  }
  await app.button("Levels").click();
  await expect(page.getByRole("list", { name: "Kept in this browser" }).getByRole("listitem")).toHaveText([
    /Second/,
    /First/,
  ]);
});

test("a full store is reported, and the level stays open", async ({ app, page, site }) => {
  const tools = await page.context().newCDPSession(page);
  await tools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site).origin, quotaSize: 1 });
  await drawRoom(app);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await expect(app.answer).toContainText("200 m²");
});
