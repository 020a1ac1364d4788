// Rules' outcomes and their evidence, as the Rules tool, the comparison and the editor show them.

import { html, type TemplateResult } from "lit";
import type { Verdict } from "../../generated/api";
import { planOf } from "../map/lifts";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { count } from "../ui/format";
import { paintLines } from "./spawns";

export function outcome({ passed, error }: Verdict): "Pass" | "Fail" | "Error" {
  return error ? "Error" : passed ? "Pass" : "Fail";
}

export function badge(verdict: Verdict): TemplateResult {
  return html`<span class="badge ${outcome(verdict).toLowerCase()}">${outcome(verdict)}</span>`;
}

export function verdictRow(verdict: Verdict, current = false, pick?: () => void): TemplateResult {
  const name = pick ? html`<button class="plain">${verdict.name}</button>` : verdict.name;
  return html`<tr class=${current ? "current" : ""} @click=${pick}>
    <th scope="row" class="wraps">${name}<small>${verdict.message}</small></th><td>${badge(verdict)}</td>
  </tr>`;
}

/** As the figure and the words of a lead. */
export function tally(verdicts: Verdict[]): [string, string] {
  const [failed, errors] = ["Fail", "Error"].map(
    (word) => verdicts.filter((verdict) => outcome(verdict) === word).length,
  );
  const unchecked = errors ? ` ${errors} cannot be checked.` : "";
  if (failed)
    return [`${failed} of ${verdicts.length}`, `rules ${failed === 1 ? "fails" : "fail"}.${unchecked}`];
  return errors
    ? [count(errors, "rule"), "cannot be checked."]
    : [
        verdicts.length === 1 ? "The rule" : `All ${verdicts.length}`,
        verdicts.length === 1 ? "passes." : "rules pass.",
      ];
}

/** In plan, and in space. */
const triangleRows = memo((...verdicts: Verdict[]) => {
  const corners = verdicts.flatMap(({ evidence }) => evidence.triangles.flat());
  return [corners.flatMap(planOf), corners.filter(({ length }) => length > 2).flat()].map(
    (numbers) => new Float64Array(numbers),
  );
});

export function paintEvidence(sheet: Sheet, verdicts: Verdict[]): void {
  const { painter, palette } = sheet;
  const [inPlan, inSpace] = triangleRows(...verdicts);
  painter.trianglesInSpace(inSpace, rgba(palette.blind, 0.5));
  painter.fill(inPlan, {
    colour: rgba(palette.blind, 0.15),
    ink: rgba(palette.blind, 0.7),
  });
  for (const { passed, evidence } of verdicts) {
    const colour = rgba(passed ? seriesColour(palette, 2) : palette.blind);
    paintLines(sheet, evidence.lines, colour, 3);
    painter.discs(evidence.points, [rgba(palette.paper), 14], [colour, 10]);
  }
}
