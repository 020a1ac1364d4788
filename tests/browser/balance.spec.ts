import { Driver, expect, test } from "./page";

test("the whole job: read the table, move a crate, see a rule fail, compare, undo and share", async ({
  app,
  page,
  browser,
}) => {
  await app.sample(/Foundry/);
  await app.tool("Timings");
  await expect(app.rows("Timings").first()).toHaveText(/Site A\s*6.8 s\s*8.4 s\s*15 s\s*15.4 s\s*8.18 s/);
  await app.rows("Timings").first().getByRole("button", { name: "15 s" }).click();
  await expect(page.locator(".legend")).toContainText("Attackers to Site A");
  await app.tool("Rules");
  await expect(app.answer).toContainText("All 6 rules pass");

  await app.button("Edit").click();
  await app.drag([60, 41], [64, 44]);
  await expect(app.rows("Rules")).toHaveText([/No sightline from Mid to Doors.*Fail/s]);
  await page.mouse.up();
  await app.button("Balance").click();
  await app.tool("Rules");
  await app.expectColour([58, 46], "alarm", 2);

  await app.tool("Compare");
  await expect(app.rows("Changed rules")).toHaveText([/Mid to Doors.*was: pass.*Fail/s]);
  await expect(app.rows("Changed timings").first()).toHaveText(/First sight.*4.68 s\s*2.87 s\s*−1.82 s/s);
  await expect(app.rows("Changed sightlines").first()).toContainText("opened");
  await page.getByLabel("Heat map").selectOption("Openness");
  const legends = [];
  for (const side of ["Before", "After"]) {
    await app.tool(side);
    legends.push(await page.locator(".legend").textContent());
  }
  expect([legends[0], legends[0].includes("m²")]).toEqual([legends[1], true]);
  const [changes, link] = [await page.locator(".findings").textContent(), await app.share()];
  await app.button("Close").click();

  await app.button("Undo").click();
  await expect(app.answer).toContainText("No change");
  await app.tool("Rules");
  await expect(app.answer).toContainText("All 6 rules pass");

  const clean = await browser.newPage();
  await clean.goto(link);
  await new Driver(clean).settled();
  await expect(clean.locator(".findings")).toHaveText(changes);
  await clean.close();
});

test("a rule follows a renamed area, and is an error once the area is deleted", async ({ app, page }) => {
  await app.sample(/Foundry/);
  await app.button("Edit").click();
  await app.click(98, 68);
  await app.type(/^Name$/, "Alpha");
  await expect(app.rows("Timings").first()).toContainText("Alpha");
  await expect(page.getByText("All 6 rules pass")).toBeVisible();
  await app.button("Delete").click();
  await expect(app.rows("Rules")).toHaveText(Array(3).fill(/nothing is named "Alpha".*Error/s));
  await app.button("Balance").click();
  await app.tool("Compare");
  const changes = await app.answer.textContent();
  await app.saved();
  await page.locator("levelscope-app").evaluate(({ studio }) => studio.autosave.flush());
  await page.reload();
  await expect(app.answer).toHaveText(changes);
  expect(changes).toContain("changes");
});

test("the paper's example is one click, and follows the timeline", async ({ app, page }) => {
  await app.sample(/Foundry/);
  await app.tool("Maps");
  await app.button("Where can Attackers be shot 7 s into the round?").click();
  await expect(page.getByRole("timer")).toHaveText("7 s");
  await app.expectColour([59.5, 30], "alarm", 4);
  await app.scrub(0.05);
  await expect(app.answer).toContainText("None of the floor");
  await app.saved();
  await page.reload();
  await expect(app.answer).toContainText("Where Attackers can be shot");
});

test("a heat map reads out its value, and the ruler follows the pointer", async ({ app, page }) => {
  await app.open("POLYGON((0 0,20 0,20 10,0 10,0 0))");
  await app.button("Balance").click();
  await app.tool("Timings");
  await expect(app.answer).toContainText("needs two teams with spawn points");
  await app.tool("Maps");
  await page.mouse.move(...(await app.pixel(5, 5)));
  await expect(page.locator(".pin.tag")).toHaveText("200 m²");

  await app.open();
  await app.tool("Ruler");
  await app.click(2, 5);
  await page.mouse.move(...(await app.pixel(8, 5)).map((value, axis) => value - (axis ? 0 : 1)));
  await expect(page.locator(".pin.tag:not(.later)")).toHaveText(/^(5.9\d|6) m · 1.\d+ s$/);
  await app.click(18, 5);
  await expect(app.answer).toContainText("3.33 s by the shortest route, which is 16.6 m long.");
  await app.tool("Sight");
  await expect(app.answer).toContainText("20.6 m");
});
