import { expect, test } from "./page";

/** Two rooms of 7 by 7, with a door one cell wide in the middle of the wall between them. */
const ROWS = Array.from({ length: 7 }, (_, row) => `.......${row === 3 ? "." : "@"}.......`);
const MAP = `type octile\nheight 7\nwidth 15\nmap\n${ROWS.join("\n")}\n`;
const SCEN = "version 1\n0\trooms.map\t15\t7\t0\t3\t14\t3\t14\n0\trooms.map\t15\t7\t0\t0\t0\t6\t6\n";

const drop = async (page, files) => {
  const dataTransfer = await page.evaluateHandle((named) => {
    const transfer = new DataTransfer();
    for (const [name, text] of named) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  await page.dispatchEvent("body", "drop", { dataTransfer });
};

test("a generated map of 512 by 512 shows all four methods, and undo brings the edited level back", async ({
  app,
  page,
}) => {
  test.slow();
  await app.open();
  await app.click(2, 2);
  await app.button("Graphs").click();
  await app.tool("Paper");
  await app.tool("512 × 512");
  await app.button("Open this map").click();
  await expect(page).toHaveTitle("mixed-512-1 · Levelscope");
  await app.tool("Search");
  await app.tool("All four");
  await expect(app.rows("Searches")).toHaveText([/Clique/, /Line/, /Star/, /Frames/]);
  await expect(page.locator(".pin").filter({ hasText: "expanded" })).toHaveCount(4);
  await expect(page.getByText("the file's own, in 512 × 512")).toBeVisible();
  await expect(app.answer).toContainText("expanded on frames");

  await app.button("Undo").click();
  await expect(page).toHaveTitle("hall · Levelscope");
  const start = await page
    .locator("levelscope-app")
    .evaluate(({ studio }) => studio.project.scene.markers.start.at);
  expect(start.map(Math.round)).toEqual([2, 2]);
});

test("a search runs between clicks on either copy, plays, keeps a wide agent out of a gap, and travels in a link", async ({
  app,
  page,
}) => {
  await app.open(MAP, "rooms.map");
  await app.button("Graphs").click();
  await app.click(2.5, 3.5);
  await expect(page.locator(".hint")).toContainText("the goal");
  // The second copy lies under the first, past a gap of 0.14 of the level's width.
  await app.click(12.5, 3.5 + 7 + 2.1);
  await expect(app.rows("Searches")).toHaveText([/Star.*10 m/s, /Frames\s*2\s*1\s*10 m/]);
  await app.scrub(0);
  await expect(page.locator(".pin").first()).toHaveText("Star · 0 expanded");
  const before = await page.screenshot();
  await app.scrub(1);
  await expect(page.locator(".pin").first()).toHaveText(/Star · [1-9]\d* expanded/);
  expect(app.difference(before, await page.screenshot())).toBeGreaterThan(0.005);

  await app.type("Agent width", "2");
  await expect(app.answer).toContainText("No route for an agent this wide");
  const link = await app.share();
  await page.goto("about:blank");
  await page.goto(link);
  await expect(app.answer).toContainText("No route for an agent this wide");
  await app.type("Agent width", "1");
  await expect(app.answer).toContainText("for a route of 10 m");
  await app.type("Cell size", "0.001");
  await expect(page.getByRole("alert")).toContainText("The smallest size that fits is 0.00251");
});

test("a dropped scenario gives the queries of the comparison, whose table and graphs can be exported", async ({
  app,
  page,
}) => {
  await drop(page, { "rooms.map.scen": SCEN, "rooms.map": MAP });
  await app.button("Import").click();
  await expect(page).toHaveTitle("rooms · Levelscope");
  await expect(app.rows("Costs")).toHaveText([
    /Grid\s*99/,
    /Clique/,
    /Line/,
    /Star/,
    /Frames\s*2\s*1/,
    /Triangles/,
    /Corners/,
  ]);
  await expect(page.getByText("2 from rooms.map.scen")).toBeVisible();
  await expect(app.answer.locator(".caveat")).toHaveCount(0);
  await app.button("Export").click();
  expect(String(await app.download("Costs as CSV"))).toMatch(/^method,nodes,edges.*\nnone,99,/);
  await app.button("Export").click();
  const { nodes, edges } = JSON.parse(String(await app.download("Frames graph as JSON")));
  expect([nodes.map(({ x, frame_side }) => [x, frame_side]), edges[0].clearance]).toEqual([
    [
      [2.5, 5],
      [10.5, 5],
    ],
    1,
  ]);

  await drop(page, { "other.scen": SCEN.replaceAll("15\t7", "4\t4") });
  await expect(page.getByRole("alert")).toContainText("for a map of 4 by 4");
  await expect(app.rows("Costs")).toHaveCount(0);
  await app.button("Use random ones").click();
  await expect(page.getByText("200 between random cells")).toBeVisible();

  await drop(page, { "rooms.map.scen": SCEN });
  await expect(page.getByText("2 from rooms.map.scen")).toBeVisible();
  await drop(page, { "halls.map": MAP });
  await app.button("Import").click();
  await expect(page).toHaveTitle("halls · Levelscope");
  await app.button("Graphs").click();
  await app.tool("Costs");
  await expect(page.getByText("200 between random cells")).toBeVisible();
});

test("the clearance map finds the door, and the paper's claim is tested", async ({ app, page }) => {
  await app.open(MAP, "rooms.map");
  await app.button("Graphs").click();
  await app.tool("Clearance");
  await expect(app.answer).toContainText(
    "1 cell is the minimal clearance, or 1 m from wall to wall. So the paper's frames have a side of 1",
  );
  await app.expectColour([7.2, 3.2], "earliest", 6);
  await app.tool("Paper");
  await app.button("Test the claim").click();
  await expect(app.answer).toContainText("6 of 7 kinds", { timeout: 60_000 });
  await expect(page.getByRole("row", { name: /Free-form/ })).toContainText("0.12×");
});
