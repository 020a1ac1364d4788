import { html, nothing, type TemplateResult } from "lit";
import type { Strategy } from "../../generated/api";
import { seriesColour } from "../map/palette";
import type { Bench } from "../tools/tool";
import { swatch } from "../ui/controls";
import { figure } from "../ui/format";
import { MARKS, STRATEGIES } from "./limits";

export interface LengthRow {
  strategy: Strategy;
  /** To each mark, in the level's units. Null for one that is never reached; absent while there is no answer. */
  lengths: (number | null)[] | undefined;
  note?: string;
}

/** With links, a length is a time. */
export function lengthUnit({ project }: Bench): [factor: number, name: "seconds" | "metres"] {
  return project.hasLinks
    ? [1 / project.pace, "seconds"]
    : [project.scene.settings.metres_per_unit, "metres"];
}

/** The winner differs from mark to mark, so the least of each column stands out. */
export function lengthTable(
  bench: Bench,
  heading: string,
  rows: LengthRow[],
  chosen: Strategy,
  shown: Strategy,
  choose: (index: number) => void,
): TemplateResult {
  const [factor, unit] = lengthUnit(bench);
  const least = MARKS.map((_, mark) =>
    Math.min(...rows.map(({ lengths }) => lengths?.[mark] ?? Number.POSITIVE_INFINITY)),
  );
  const row = ({ strategy, lengths, note }: LengthRow): TemplateResult => {
    const index = STRATEGIES.findIndex(([name]) => name === strategy);
    const [, title, rule] = STRATEGIES[index] ?? [];
    const cell = (_: string, mark: number): TemplateResult => {
      const length = lengths?.[mark];
      return html`<td class=${length === least[mark] ? "least" : ""}>${lengths ? (length == null ? "–" : figure(length * factor)) : "…"}</td>`;
    };
    return html`<tr class=${strategy === shown ? "current" : ""} title=${rule ?? ""} @click=${() => strategy === chosen || choose(index)}>
      <th scope="row">
        <label class="row-choice">
          <input type="radio" name="strategy" aria-label=${title ?? ""} .checked=${strategy === chosen} />
          ${swatch(seriesColour(bench.palette, index), "line")}<span>${title}${note ? html`<small>${note}</small>` : nothing}</span>
        </label>
      </th>
      ${MARKS.map(cell)}
    </tr>`;
  };
  return html`<table class="results lengths" aria-label="Strategies">
    <thead><tr><th scope="col">${heading.replace("UNIT", unit)}</th>${MARKS.map((mark) => html`<th scope="col">${mark}</th>`)}</tr></thead>
    <tbody>${rows.map(row)}</tbody>
  </table>`;
}
