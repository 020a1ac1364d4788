import { expect, test } from "vitest";
import { shareAt, walkersAt } from "../../www/src/explore/playback";

const tour = {
  path: new Float64Array([0, 0, 4, 0, 20, 20, 20, 22]),
  curve: new Float64Array([0, 0.1, 4, 0.5, 5, 0.7, 7, 1]),
  length: 7,
  by_link: [2],
};

test("the share seen steps up only at viewpoints", () => {
  expect([0, 3.9, 4, 6.9, 7, 99].map((distance) => shareAt(tour, distance))).toEqual([
    0.1, 0.1, 0.5, 0.7, 1, 1,
  ]);
});

test("the walker glides along legs, but not through walls on a link", () => {
  expect([1, 4.5, 6, 7].map((distance) => walkersAt(tour, distance)[0].place.at)).toEqual([
    [1, 0],
    [4, 0],
    [20, 21],
    [20, 22],
  ]);
});
