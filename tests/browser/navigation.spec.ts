import { expect, test } from "./page";

const near = (values) => values.map((value) => expect.closeTo(value, -0.5));
const width = async (app) => (await app.pixel(20, 0))[0] - (await app.pixel(0, 0))[0];

test("a mouse drags to pan, and its wheel zooms about the pointer", async ({ app, page }) => {
  await app.open();
  const [[x, y], before] = [await app.pixel(10, 5), await width(app)];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 150, y + 30, { steps: 3 });
  await page.mouse.up();
  expect(await app.pixel(10, 5)).toEqual(near([x - 150, y + 30]));
  await page.mouse.wheel(0, -120);
  await expect.poll(() => width(app)).toBeGreaterThan(1.2 * before);
  expect(await app.pixel(10, 5)).toEqual(near([x - 150, y + 30]));
  await app.expectColour([10, 5], "outside");
  await app.button("Fit the level").click();
  expect(await app.pixel(10, 5)).toEqual(near([x, y]));
});

test("a trackpad scrolls to pan and pinches to zoom", async ({ app, page }) => {
  await app.open();
  const [[x, y], before] = [await app.pixel(10, 5), await width(app)];
  await page.mouse.move(x, y);
  await page.mouse.wheel(12, 7);
  await expect.poll(() => app.pixel(10, 5)).toEqual(near([x - 12, y - 7]));
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -20);
  await expect.poll(() => width(app)).toBeGreaterThan(1.2 * before);
});

test("the keyboard alone places, moves and deletes a camera", async ({ app, page }) => {
  await app.open("POLYGON((0 0,20 0,20 10,0 10,0 0))");
  await page.keyboard.press("c");
  await app.type("Range", "1");
  await page.getByRole("application").press("Enter");
  await expect(app.answer).toContainText("1.6%");
  for (let i = 0; i < 3; i++) await page.keyboard.press("Shift+ArrowLeft");
  await expect.poll(() => app.shareOf([10.4, 5.4], "fog")).toBeGreaterThan(0.5);
  await page.keyboard.press("Delete");
  await expect(app.answer).toContainText("there is no camera yet");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true });

  test("a tap places, one finger pans, and two pinch", async ({ app, page }) => {
    await app.open();
    await app.button("Place cameras (C)").tap();
    await page.touchscreen.tap(...(await app.pixel(2, 5)));
    await expect(app.answer).toContainText("seen by 1 camera");

    const [[x, y], before] = [await app.pixel(10, 5), await width(app)];
    const input = await page.context().newCDPSession(page);
    const touch = (type, ...offsets) =>
      input.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: offsets.map((dx, id) => ({ x: x + dx, y, id })),
      });
    await touch("touchStart", -30, 30);
    await touch("touchMove", -60, 60);
    await touch("touchEnd");
    await expect.poll(() => width(app)).toBeCloseTo(2 * before, -1);
    await touch("touchStart", 0);
    await touch("touchMove", 40);
    await touch("touchEnd");
    await expect.poll(() => app.pixel(10, 5)).toEqual(near([x + 40, y]));
  });
});
