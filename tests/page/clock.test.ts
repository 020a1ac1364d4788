import { expect, test } from "vitest";
import { Clock } from "../../www/src/clock";

function playing(duration) {
  const clock = new Clock();
  clock.duration = duration;
  clock.restart(true);
  return clock;
}

test("a long run plays faster, stops at its end, and starts over", () => {
  const clock = playing(300);
  clock.advance(1);
  expect(clock.time).toBe(8);
  clock.advance(100);
  expect([clock.time, clock.playing]).toEqual([300, false]);
  clock.toggle();
  expect([clock.time, clock.playing]).toEqual([0, true]);
});

test("a peek holds the run, which then goes on where it was", () => {
  const clock = playing(10);
  clock.advance(2);
  clock.peek = 7;
  clock.advance(1);
  expect(clock.time).toBe(7);
  clock.peek = undefined;
  expect([clock.time, clock.playing]).toEqual([2, true]);
});
