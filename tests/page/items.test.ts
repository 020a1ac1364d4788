import { expect, test } from "vitest";
import { reshaped, shifted, withCorner } from "../../www/src/edit/items";

const [a, b, c, d] = [
  [0, 0],
  [4, 0],
  [4, 4],
  [0, 4],
];

test("a loop of wall stays closed when the corner at its seam is moved or deleted", () => {
  for (const seam of [0, 4]) {
    expect(withCorner([a, b, c, d, a], seam, (at) => shifted([at], [1, 1]))).toEqual([
      [1, 1],
      b,
      c,
      d,
      [1, 1],
    ]);
    expect(withCorner([a, b, c, d, a], seam, () => [])).toEqual([b, c, d, b]);
  }
});

test("a shape outlives a hole, but not its border", () => {
  const shape = {
    name: "room",
    rings: [
      [a, b, c],
      [b, c, d],
    ],
  };
  const without = (gone) => reshaped(shape, (ring, index) => (index === gone ? ring.slice(1) : ring));
  expect([without(1).rings, without(0)]).toEqual([[[a, b, c]], undefined]);
});

test("steps on a decimal grid leave no noise", () => {
  expect(shifted([[0.1, 1 / 3]], [0.2, 0])).toEqual([[0.3, 1 / 3]]);
});
