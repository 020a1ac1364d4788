import { expect, test } from "vitest";
import { duration, metres, percent, squareMetres } from "../../www/src/ui/format";

test("a share is never rounded to everything or to nothing", () => {
  expect([1, 0.999999, 0.5, 1e-7, 0].map((share) => percent(share))).toEqual([
    "100%",
    ">99.9%",
    "50.0%",
    "<0.1%",
    "0%",
  ]);
  expect(percent(0.996, 0)).toBe(">99%");
});

test("lengths and areas keep three digits at any size", () => {
  expect([0, 0.012345, 12.345, 12345.6].map(metres)).toEqual(["0 m", "0.0123 m", "12.3 m", "12,346 m"]);
  expect(squareMetres(1e-9)).toBe("under 0.001 m²");
});

test("times carry into minutes and hours", () => {
  expect([7.174, 59.96, 119.7, 170.4, 3599.7, 5400].map(duration)).toEqual([
    "7.17 s",
    "60 s",
    "2 min",
    "2 min 50 s",
    "1 h",
    "1 h 30 min",
  ]);
});
