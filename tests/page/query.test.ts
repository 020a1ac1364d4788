import { afterEach, expect, test, vi } from "vitest";
import { Query } from "../../www/src/engine/query";

const [snapshot, other] = [{ id: "one" }, { id: "two" }];

/** A query on a lane that answers only when told to. */
function query() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const asked = [];
  const ask = (_, request) => {
    const task = { request };
    const outcome = new Promise((settle) => {
      task.settle = async (result) => settle(result);
    });
    asked.push(task);
    return { outcome, cancel: () => task.settle({ dropped: true }) };
  };
  const made = new Query({ ask }, () => {});
  return { made, asked, want: (input, on = snapshot) => made.want(on, [input], () => input) };
}

afterEach(() => vi.useRealTimers());

test("during a drag, only the latest position waits its turn", async () => {
  const { made, asked, want } = query();
  for (const input of [1, 1, 2, 3]) want(input);
  await asked[0].settle({ value: "for 1" });
  expect([made.value, made.pending]).toEqual(["for 1", true]);
  want(3);
  await asked[1].settle({ value: "for 3" });
  want(3);
  expect([made.value, made.pending, asked.map((task) => task.request)]).toEqual(["for 3", false, [1, 3]]);
});

test("a slow job is marked as lagging, and is cancelled once its inputs move on", async () => {
  const { made, asked, want } = query();
  want(1);
  await vi.advanceTimersByTimeAsync(300);
  expect(made.lagging).toBe(true);
  want(2);
  await vi.advanceTimersByTimeAsync(0);
  want(2);
  expect([made.value, asked.length]).toEqual([undefined, 2]);
});

test("an answer about another level is never shown", async () => {
  const { made, asked, want } = query();
  want(1);
  await asked[0].settle({ value: "old" });
  want(1, other);
  expect(made.value).toBeUndefined();
});

test("a failed or halted job is not asked again until the user says so", async () => {
  const { made, asked, want } = query();
  want(1);
  made.halt();
  await vi.advanceTimersByTimeAsync(0);
  want(1);
  expect([made.error, asked.length]).toEqual([expect.stringContaining("stopped"), 1]);
  made.retry();
  want(1);
  expect([made.error, asked.length]).toEqual([undefined, 2]);
});
