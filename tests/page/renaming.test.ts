import { expect, test } from "vitest";
import { blankScene, Project } from "../../www/src/document/project";

function renamedTo(before, after) {
  const marks = (names) => names.map((name) => ({ name, kind: "area", points: [] }));
  const questions = { rules: [{ kind: "meeting", within: "A" }], formulas: [], ruler: [] };
  const project = new Project({ id: "", scene: { ...blankScene(), questions }, repairs: [] }, () => {});
  for (const names of [before, after]) project.setMarkers({ marks: marks(names) });
  return project.questions.rules[0].within;
}

test("a rule follows a rename, but never takes another area for a deleted one", () => {
  expect([["X", "B"], ["B"], ["B", "A"], ["A", "C"]].map((after) => renamedTo(["A", "B"], after))).toEqual([
    "X",
    "A",
    "A",
    "A",
  ]);
});
