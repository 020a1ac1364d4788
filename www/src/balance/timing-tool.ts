import { html, nothing, type TemplateResult } from "lit";
import type { Encounter, Timings } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import type { DataExport, Key, Lead, Pin } from "../tools/tool";
import { duration, sentence } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { BalanceTool } from "./balance-tool";
import { paintLines, teamColour, teamKeys } from "./spawns";
import { type Cell, plainly, rotationTable, type Show, timingTable } from "./timing-table";

function moments({ teams, sight, touch }: Encounter): (Cell | undefined)[] {
  const names = ["First sight", "First touch"];
  return [sight, touch].map((moment, i) =>
    moment ? { id: `${names[i]}: ${teams.join(", ")}`, seconds: moment.seconds, line: moment.at } : undefined,
  );
}

/** When each team gets to each named area, and when teams first see and touch each other. */
export class TimingTool extends BalanceTool {
  readonly hint = "Click a time to draw its route. Drag a spawn point to move it.";
  readonly options = new Options({ cell: "" }, {}, this.bench.changed);
  readonly #query: Query<"timings"> = this.bench.query("background");
  /** Laying the tables out is what lists their cells. */
  readonly #cells = memo((timings: Timings): Cell[] => {
    const cells: Cell[] = [];
    this.#tables(timings, (cell) => String(cell && cells.push(cell)));
    return cells;
  });

  /** The first sight, until another is picked. */
  get #picked(): Cell | undefined {
    const cells = this.#query.value ? this.#cells(this.#query.value) : [];
    return (
      cells.find(({ id }) => id === this.options.values.cell) ??
      cells.find(({ id }) => id.startsWith("First sight"))
    );
  }

  sync(): void {
    const { snapshot, brief } = this.bench.project;
    this.#query.want(snapshot, [brief.markers, brief.settings], () => ({ type: "timings", brief }));
  }

  work(): Work[] {
    return [this.#query];
  }

  lead(): Lead {
    const timings = this.#query.value;
    if (!timings) return ["…", "No answer yet."];
    const [[first], caveat] = [
      timings.encounters,
      timings.problems
        .map((problem) => (problem.startsWith("rotations") ? sentence(problem) : `${problem}.`))
        .join(" "),
    ];
    if (!first)
      return ["–", "First sight needs two teams with spawn points. Place them under Floods.", caveat];
    if (!first.sight) return ["Never", "can the teams see each other.", caveat];
    const touch = first.touch ? `They first touch at ${duration(first.touch.seconds)}.` : "They never touch.";
    return [
      duration(first.sight.seconds),
      `until ${first.teams.join(" and ")} can first see each other. ${touch}`,
      caveat,
    ];
  }

  panel(): TemplateResult {
    const [timings, picked] = [this.#query.value, this.#picked];
    const show: Show = (cell, absent) =>
      cell
        ? html`<button class="cell" title="Draw: ${cell.id}" aria-pressed=${cell.id === picked?.id} @click=${() => this.options.set({ cell: cell.id })}>${duration(cell.seconds)}</button>`
        : plainly(cell, absent);
    return html`${timings ? this.#tables(timings, show) : nothing}
      <p class="note">${timings?.sites.length === 0 ? "Draw named areas under Edit, and each team's time to them is listed here." : `Times ${this.bench.storeys.drawn ? "are exact" : "follow the slope"}, to an area's nearest edge. Under each is the time from the team's worst spawn.`}</p>
      <section>${speedField(this.bench.project)}</section>`;
  }

  exports(): DataExport[] {
    const requests = [this.#query.request];
    return [
      { title: "Timings", format: "csv", requests },
      { title: "Rotations", format: "csv", table: "rotations", requests },
      { title: "First sight", format: "csv", table: "encounters", requests },
      { title: "Routes", format: "geojson", requests },
    ];
  }

  legend(): Key[] {
    const picked = this.#picked;
    return [
      ...teamKeys(this.bench),
      ...(picked ? [{ text: picked.id, colour: this.#colour(picked), look: "line" } as const] : []),
    ];
  }

  override pins(): Pin[] {
    const picked = this.#picked;
    const at = picked?.line.at(-1);
    return [
      ...(picked && at ? [{ text: duration(picked.seconds), at, look: "tag" } as const] : []),
      ...super.pins(),
    ];
  }

  protected override paintLines(sheet: Sheet): void {
    const picked = this.#picked;
    if (!picked) return;
    const colour = rgba(this.#colour(picked));
    paintLines(sheet, [picked.line], colour, 3);
    sheet.painter.discs(
      [...picked.line.slice(0, 1), ...picked.line.slice(-1)],
      [rgba(sheet.palette.paper), 14],
      [colour, 10],
    );
  }

  #colour({ id, team }: Cell): string {
    return team
      ? teamColour(this.bench, team)
      : id.startsWith("First sight")
        ? this.bench.palette.blind
        : this.bench.palette.ink;
  }

  #tables(timings: Timings, show: Show): TemplateResult {
    const row = (each: Encounter): TemplateResult =>
      html`<tr><th scope="row">${each.teams.join(", ")}</th>${moments(each).map((cell) => html`<td>${show(cell, "never")}</td>`)}</tr>`;
    const encounters = html`<table class="results timings" aria-label="Encounters">
      <thead><tr><th scope="col">Teams</th><th scope="col">First sight</th><th scope="col">First touch</th></tr></thead>
      <tbody>${timings.encounters.map(row)}</tbody>
    </table>`;
    return html`${timingTable(this.bench, timings, show)} ${rotationTable(timings, show)} ${timings.encounters.length > 0 ? encounters : nothing}`;
  }
}
