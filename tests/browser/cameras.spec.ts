import { expect, test } from "./page";

test.beforeEach(async ({ app }) => {
  await app.open();
  await app.button("Place cameras (C)").click();
});

test("a camera shows its view, and the numbers follow it during a drag", async ({ app, page }) => {
  // A click just outside a corner lands on it. From there the block hides 54.9 of the 184 m².
  await app.click(-0.1, -0.1);
  await expect(app.answer).toContainText(
    "70.2% of the floor is seen by 1 camera, which leaves 54.9 m² in 1 blind spot",
  );
  await app.expectColour([4.5, 8.5], "view");
  await app.expectColour([16.5, 8.5], "fog");

  await app.drag([0, 0], [20.5, 10.5]);
  await app.expectColour([16.5, 8.5], "view");
  await app.expectColour([3.5, 1.5], "fog");
  await page.mouse.move(...(await app.pixel(10, 6.7)));
  await expect(app.answer).toContainText("32.6% of the floor is seen by 1 camera, which leaves 124 m²");
  await page.mouse.up();

  await app.button("Undo").click();
  await expect(app.answer).toContainText("70.2%");
  await app.click(0, 0, { button: "right" });
  await expect(app.answer).toContainText("there is no camera yet");
  await app.expectColour([16.5, 8.5], "floor");
});

test("range and field of view limit a camera, and its knob aims it", async ({ app, page }) => {
  await app.click(4, 5);
  await app.type("Range", "3");
  await expect(page.getByText("Camera 1 sees 28.3 m²")).toBeVisible();
  await app.type("Field of view", "90");
  await expect(page.getByText("Camera 1 sees 7.07 m²")).toBeVisible();
  await app.expectColour([6.4, 5.6], "view");
  await app.expectColour([1.6, 5.6], "fog");

  const [x, y] = await app.pixel(4, 5);
  await page.mouse.move(x + 44, y);
  await page.mouse.down();
  await page.mouse.move(x - 90, y, { steps: 3 });
  await page.mouse.up();
  await app.expectColour([1.6, 5.6], "view");
});

test("a click far from the floor places nothing, and says so", async ({ app, page }) => {
  await app.click(10, 5);
  await expect(page.getByRole("status")).toContainText("off the floor");
  await expect(app.answer).toContainText("there is no camera yet");
});

test("Fisk's cameras see everything, and its steps can be shown", async ({ app, page }) => {
  await app.tool("Fisk");
  await app.button("Cover the whole level").click();
  await expect(app.answer).toContainText("2 cameras see 100% of the floor.");
  const everywhere = (colour) => app.shareOf([10, 5], colour, 600);
  expect(await everywhere("cut")).toBe(0);
  await page.getByText("Fisk's steps").click();
  for (const step of ["1. Cuts", "2. Triangulation", "3. Three colours"]) await page.getByLabel(step).check();
  for (const figure of ["1 cut", "8 diagonals", /^2 · \d · \d$/])
    await expect(page.getByText(figure, { exact: true })).toBeVisible();
  await expect.poll(() => everywhere("cut")).toBeGreaterThan(0.0005);
  for (const point of [
    [2.5, 5.3],
    [17.5, 5.3],
    [10.3, 8.6],
    [10.3, 1.4],
  ])
    expect(await app.shareOf(point, "fog")).toBeLessThan(0.1);
});
