import { expect, test } from "vitest";
import { History } from "../../www/src/document/history";

test("a gesture is one step, and a new edit drops what was undone", () => {
  const history = new History("a");
  history.push("b", "drag");
  history.push("c", "drag");
  history.push("d");
  history.undo();
  expect(history.now).toBe("c");
  history.undo();
  expect([history.now, history.canUndo]).toEqual(["a", false]);
  history.redo();
  history.push("e", "drag");
  expect(history.canRedo).toBe(false);
  history.undo();
  expect(history.now).toBe("c");
});
