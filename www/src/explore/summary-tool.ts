import { html, nothing, type TemplateResult } from "lit";
import type { Query, Work } from "../engine/query";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Bench, DataExport, Key, Lead, Pin, Tool } from "../tools/tool";
import { duration, figure, percent, squareMetres } from "../ui/format";

/** A few figures that say how hard the level is to explore, for comparing it with others. */
export class SummaryTool implements Tool {
  readonly hint = "These figures do not depend on the level's scale, so that levels can be compared.";
  readonly #query: Query<"explorability">;

  constructor(readonly bench: Bench) {
    this.#query = bench.query("search");
  }

  get stale(): boolean {
    return this.#query.lagging;
  }

  sync(): void {
    const {
      snapshot,
      scene: {
        markers: { start },
      },
    } = this.bench.project;
    this.#query.want(snapshot, [start], () => ({ type: "explorability", start }));
  }

  work(): Work[] {
    return [this.#query];
  }

  lead(): Lead {
    const found = this.#query.value;
    if (!found) return ["…", "No answer yet."];
    const hidden =
      found.hidden > 0 ? `${percent(found.hidden)} of the floor is seen from nowhere within reach.` : "";
    return [
      `${figure(found.relative_length)}×`,
      "as far as across a square of the same area: that is the walk that sees this level. More is more of a maze.",
      hidden,
    ];
  }

  panel(): TemplateResult {
    const [found, { pace, scene }] = [this.#query.value, this.bench.project];
    const rows = found && [
      ["Floor", squareMetres(found.area * scene.settings.metres_per_unit ** 2)],
      ["Share of it in view from one spot, on average", `≈ ${percent(found.openness)}`],
      ["Cameras that see it all", String(found.cameras)],
      ["Time to see it all", duration(found.length / pace)],
      ["Share of that time that the last tenth takes", found.tail == null ? "–" : percent(found.tail, 0)],
      [
        "A walker who doesn't know the map takes",
        found.stranger == null ? "–" : `${figure(found.stranger)}×`,
      ],
    ];
    const row = ([name, value]: string[]): TemplateResult =>
      html`<tr><th scope="row" class="wraps">${name}</th><td>${value}</td></tr>`;
    return html`${rows ? html`<table class="results timings" aria-label="Explorability"><tbody>${rows.map(row)}</tbody></table>` : nothing}`;
  }

  exports(): DataExport[] {
    return [{ title: "Explorability", format: "csv", requests: [this.#query.request] }];
  }

  paint(sheet: Sheet): void {
    const [ink, paper] = [rgba(sheet.palette.ink), rgba(sheet.palette.paper)];
    sheet.floor();
    sheet.walls();
    sheet.painter.discs(
      this.pins().map(({ at }) => at),
      [paper, 18],
      [ink, 15],
      [paper, 9],
    );
  }

  pins(): Pin[] {
    const start = this.#query.value?.start;
    return start
      ? [
          {
            text: this.bench.project.scene.markers.start ? "Start" : "Centre start",
            at: start.at,
            look: "tag",
          },
        ]
      : [];
  }

  legend(): Key[] {
    return [];
  }
}
