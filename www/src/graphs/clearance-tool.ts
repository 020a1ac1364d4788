import { html, nothing, type TemplateResult } from "lit";
import type { ClearanceMap } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { HEAT, rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { DataExport, Key, Lead } from "../tools/tool";
import { choice, swatch } from "../ui/controls";
import { count, figure, percent } from "../ui/format";
import { GraphTool } from "./graph-tool";

const MAPS: [ClearanceMap, string][] = [
  ["runs", "The paper's clearance"],
  ["room", "Widest agent"],
];

/** The clearance map, and the frame size that the paper takes from it. */
export class ClearanceTool extends GraphTool {
  readonly hint = "The dots mark the tightest cells. In the paper, they set the size of every frame.";
  readonly #query: Query<"clearance"> = this.bench.query("background");

  /** Each band's name, colour and share of the grid. */
  get #bands(): [text: string, colour: string, share: number][] {
    const { bands = [], grid } = this.#query.value ?? {};
    return bands.map(([from, cells], i) => {
      const to = (bands[i + 1]?.[0] ?? Number.POSITIVE_INFINITY) - 1;
      return [
        to === from ? `${from}` : Number.isFinite(to) ? `${from} to ${to}` : `${from} or more`,
        HEAT[i] ?? "",
        cells / (grid?.free ?? 1),
      ];
    });
  }

  sync(): void {
    const [{ cell }, map] = [this.workspace.choices, this.workspace.values.map as ClearanceMap];
    this.#query.want(this.bench.project.snapshot, [cell, map], () => ({
      type: "clearance",
      cell,
      map,
      picture: true,
    }));
  }

  work(): Work[] {
    return [this.#query];
  }

  lead(): Lead {
    const found = this.#query.value;
    if (!found) return [this.#query.error ? "–" : "…", "No grid yet."];
    const { minimal_clearance, minimal_width, frame_size, widest_agent, grid, picture } = found;
    const widest =
      widest_agent == null
        ? ""
        : ` The widest agent that fits anywhere is ${count(widest_agent, "cell")}${widest_agent === 255 ? " or more" : ""}.`;
    return [
      count(minimal_clearance, "cell"),
      `is the minimal clearance, or ${this.workspace.metres(minimal_width)} from wall to wall. So the paper's frames have a side of ${frame_size}${frame_size === 1 ? ", and reduce nothing" : ""}.${widest}`,
      [...grid.notes, picture ? "" : "The map is too large to draw. Choose a larger cell."].join(" "),
    ];
  }

  panel(): TemplateResult {
    const [{ workspace, bench }, found] = [this, this.#query.value];
    const [{ map }, tightest] = [workspace.values, found?.tightest[0]];
    const row = ([text, colour, share]: [string, string, number]): TemplateResult =>
      html`<tr><th scope="row"><span class="row-choice">${swatch(colour, "fill")}${text}</span></th><td>${percent(share)}</td></tr>`;
    return html`${choice("Map", MAPS, map as ClearanceMap, (chosen) => workspace.set({ map: chosen }))}
      <p class="note">${map === "runs" ? "The shorter of the two free runs through each cell: along its row, and along its column." : "The side of the widest square agent that can stand on each cell."}</p>
      <table class="results" aria-label="Clearance">
        <thead><tr><th scope="col">Cells wide</th><th scope="col">Share of the grid</th></tr></thead>
        <tbody>${this.#bands.map(row)}</tbody>
      </table>
      ${found && tightest ? html`<button class="link" @click=${() => bench.show(tightest)}>Show the first of ${figure(found.tightest_count)} tightest</button>` : nothing}
      <section>${workspace.cellField(found?.grid)}</section>`;
  }

  exports(): DataExport[] {
    const { request } = this.#query;
    const requests = [request && { ...request, picture: false }];
    return [
      { title: "Clearance", format: "csv", requests },
      { title: "Bands", format: "csv", table: "bands", requests },
      { title: "Tightest cells", format: "geojson", requests },
    ];
  }

  legend(): Key[] {
    const { tightest = [], tightest_count = 0 } = this.#query.value ?? {};
    return [
      ...this.#bands.map(
        ([text, colour], i): Key => ({ text: i === 0 ? `Cells wide: ${text}` : text, colour, look: "fill" }),
      ),
      {
        text: tightest.length < tightest_count ? `The first ${tightest.length} tightest` : "Tightest",
        colour: this.bench.palette.blind,
        look: "dot",
      },
    ];
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, found] = [sheet, this.#query.value];
    sheet.floor({ colour: rgba(palette.floor) });
    painter.heat(found?.picture, {
      ramp: HEAT.map((colour) => rgba(colour)),
      scale: [0, HEAT.length - 1],
      shown: [0, HEAT.length],
    });
    sheet.walls();
    painter.discs(found?.tightest, [rgba(palette.paper), 7], [rgba(palette.blind), 5]);
  }
}
