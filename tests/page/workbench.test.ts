import { afterEach, expect, test, vi } from "vitest";
import { blankScene } from "../../www/src/document/project";
import { Workbench } from "../../www/src/workbench";

const asked = vi.hoisted(() => []);
vi.mock("../../www/src/engine/lane", () => ({
  Lane: class {
    ask(_, request) {
      const task = { request };
      const outcome = new Promise((settle) => {
        task.settle = async (result) => settle(result);
      });
      asked.push(task);
      return { outcome, cancel: () => task.settle({ dropped: true }) };
    }
    stop() {}
  },
}));
vi.stubGlobal("matchMedia", () => ({ matches: false }));
afterEach(() => vi.useRealTimers());

/** A bench whose level took long to mesh, at the moment when that answer is in and no tour is yet asked for. */
async function betweenStages() {
  vi.useFakeTimers();
  const bench = new Workbench({ id: "one", scene: blankScene(), repairs: [] });
  bench.sync();
  await vi.advanceTimersByTimeAsync(300);
  bench.sync();
  const value = { bounds: { min: [0, 0], max: [1, 1] }, open_ground: { at: [0, 0] }, markers: [] };
  for (const task of asked.splice(0)) await task.settle({ value });
  return bench;
}

test("progress stays up from one stage of the work to the next", async () => {
  const bench = await betweenStages();
  bench.sync();
  expect([bench.busy, asked.at(-1).request.type]).toEqual([true, "tour"]);
});

test("a cancel between two stages stops the second", async () => {
  const bench = await betweenStages();
  bench.haltWork();
  await vi.advanceTimersByTimeAsync(0);
  bench.sync();
  expect([bench.busy, bench.work.find((work) => work.error)?.error]).toEqual([
    false,
    "you stopped this analysis",
  ]);
});
