import { PNG } from "pngjs";
import { expect, HALL, test } from "./page";

const file = (name, content) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});

test("the dialog changes layers, keeps the clicked floor, and sets the scale from two points", async ({
  app,
  page,
}) => {
  await app.pick(
    "wood.json",
    "type octile\nheight 4\nwidth 9\nmap\n..@...TT.\n..@...TT.\n..@...TT.\n..@...TT.\n",
  );
  await expect(app.answer).toContainText("24 m² of floor, in 3 parts");
  await page.getByLabel(/^Trees/).selectOption("floor");
  await expect(app.answer).toContainText("32 m² of floor, in 2 parts");
  await app.button("Click the floor to keep").click();
  await app.click(4.5, 1);
  await expect(app.answer).toContainText("24 m² of floor, in 1 part");
  await app.button("Set the scale from two points").click();
  await app.click(3, 2);
  await app.click(9, 2);
  await app.type("The two points are", "60");
  await expect(app.answer).toContainText(/The level is (60|59\.9|60\.1) m by/);
  await app.button("Import").click();
  await expect(app.answer).toContainText("The whole level is in view");
  // Grids count y downwards.
  expect((await app.pixel(4, 3))[1]).toBeGreaterThan((await app.pixel(4, 1))[1]);
});

test("a picture's floor is found by its colour", async ({ app, page }) => {
  const picture = new PNG({ width: 40, height: 20 });
  for (let i = 0; i < 800; i++)
    picture.data.set(i % 40 < 10 ? [20, 90, 20, 255] : [250, 250, 250, 255], 4 * i);
  await page.getByLabel("Open a level").setInputFiles(file("minimap.png", PNG.sync.write(picture)));
  await expect(app.answer).toContainText("600 m²");
  await app.button("Click the floor's colour").click();
  await app.click(5, 10);
  await expect(app.answer).toContainText("200 m²");
  await app.button("Cancel").click();
  await expect(page).toHaveTitle("The Barrow · Levelscope");
});

test("a missing companion is asked for by name", async ({ app, page }) => {
  await app.pick("lab.yaml", "image: lab.pgm\nresolution: 2\norigin: [0, 0, 0]\nfree_thresh: 0.2\n");
  await expect(page.getByRole("alert")).toContainText("needs the file lab.pgm");
  await page
    .getByLabel("Add the missing file")
    .setInputFiles(file("lab.pgm", "P2 3 2 255 255 255 0 255 255 0\n"));
  await expect(app.answer).toContainText("16 m² of floor");
});

test("a repair is listed, and clicking it zooms there", async ({ app, page }) => {
  await app.open("POLYGON((0 0,20 0,20 10,0 10,0 0),(2 2,6 2,6 6,2 6,2 2),(4 4,8 4,8 8,4 8,4 4))");
  const width = async () => (await app.pixel(20, 0))[0] - (await app.pixel(0, 0))[0];
  const before = await width();
  await page.getByText("Repairs").click();
  await app.button(/ring 2 of polygon 1 crosses ring 3/).click();
  expect(await width()).toBeCloseTo(6 * before);
});

test("a new revision keeps the markers, and flags those that are now off the floor", async ({
  app,
  page,
}) => {
  await app.open();
  await app.button("Place cameras (C)").click();
  await app.click(2, 5);
  await app.click(18, 5);
  await expect(app.answer).toContainText("2 cameras");
  await app.pick("hall v2.wkt", HALL.replaceAll("20 ", "16 "));
  await expect(page.getByLabel(/New revision of hall/)).toBeChecked();
  await app.button("Import").click();
  await expect(page).toHaveTitle("hall · Levelscope");
  await expect(app.answer).toContainText("seeing nothing: 1 camera");
  await page.getByText("Markers off the floor").click();
  await expect(app.button(/camera 2, \(1[78].* is off the floor/)).toBeVisible();
});
