import { expect, test } from "vitest";
import { layOutPins } from "../../www/src/map/pin-layout";
import { Viewport } from "../../www/src/map/viewport";

function viewport() {
  const made = new Viewport();
  made.resize([1000, 800], { x: 100, y: 0, width: 456, height: 600 });
  made.setLevel({ min: [10, 10], max: [50, 30] });
  return made;
}

test("a level fits the stage, with y up", () => {
  expect([viewport().toScreen([10, 10]), viewport().toScreen([50, 30])]).toEqual([
    [128, 400],
    [528, 200],
  ]);
});

test("zooming holds the point under the pointer, even at the limit", () => {
  for (const factor of [3, 1e9, 1e-9]) {
    const zoomed = viewport();
    zoomed.zoom(factor, [128, 400]);
    expect(zoomed.toLevel([128, 400])).toEqual([expect.closeTo(10, 9), expect.closeTo(10, 9)]);
  }
});

test("pins step aside for earlier ones, and names give way", () => {
  const pins = ["tag", "tag", "area"].map((look, i) => ({ text: "pin", at: [0, i === 2 ? -20 : 0], look }));
  expect(layOutPins(pins, (at) => at).map(([, at]) => at)).toEqual([
    [0, -21],
    [0, 21],
  ]);
});
