import { html, nothing } from "lit";
import type { AreaVisits, TrailPart, TrailsResponse } from "../../generated/api";
import { rowsBetween } from "../map/lifts";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { DataExport, Key } from "../tools/tool";
import { selectField } from "../ui/controls";
import { count, duration, percent } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { resultTable, TrailTool } from "./trail-tool";

const LISTED = 200;

const time = (seconds: number | null): string => (seconds === null ? "–" : duration(seconds));

/** Time in the named areas, and real arrivals there beside the flood's. */
export class AreaTool extends TrailTool {
  readonly hint = "Choose an area to see each walker's time in it.";
  readonly options = new Options({ area: "" }, {}, this.bench.changed);

  get #names(): string[] {
    const marks = this.bench.project.scene.markers.marks.filter(({ kind }) => kind === "area");
    return [...new Set(marks.map(({ name }) => name))];
  }

  get #chosen(): AreaVisits | undefined {
    return this.found?.areas?.find(({ walkers }) => walkers);
  }

  protected asked(): { parts: TrailPart[]; area?: string } {
    return {
      parts: ["areas", "replay"],
      area: this.#names.find((name) => name === this.options.values.area),
    };
  }

  protected headline({ walker_count }: TrailsResponse): [string, string] {
    const area = this.#chosen;
    if (!area)
      return ["No area", "with floor is named yet. Draw one under Edit, such as a path or a bomb site."];
    const arrived = area.arrivals.reduce((sum, team) => sum + team.arrived, 0);
    return [
      percent(area.share),
      `of all time was spent in “${area.name}”, which is ${percent(area.floor_share)} of the floor. ${arrived} of ${count(walker_count, "walker")} got there.`,
    ];
  }

  protected results(found: TrailsResponse | undefined): unknown {
    const [{ bench, options }, names, area] = [this, this.#names, this.#chosen];
    if (names.length === 0) return nothing;
    const arrivals = (found?.areas ?? []).flatMap(({ name, arrivals: teams }) =>
      teams.map(({ team, walkers, arrived, first, median, flood }) => [
        html`${name}<small>${team ? `${team}: ` : ""}${arrived} of ${walkers}</small>`,
        ...[flood, first, median].map(time),
      ]),
    );
    const walkers = (area?.walkers ?? []).toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0));
    const stays = walkers
      .slice(0, LISTED)
      .map(({ name, share, seconds }) => [name, duration(seconds), share === null ? "–" : percent(share)]);
    return html`${selectField(
      "Area",
      names.map((name): [string, string] => [name, name]),
      this.asked().area ?? names[0] ?? "",
      (name) => options.set({ area: name }),
    )}
      ${resultTable("Arrivals", ["Arrivals", "Flood", "First", "Median"], arrivals)}
      <p class="note">Times count from each walker's own first point. The flood sets out from all of a team's first points at walking speed, and the median is of those who arrived.</p>
      ${speedField(bench.project)}
      <details>
        <summary>Each walker <small>${area?.name}</small></summary>
        ${resultTable("Time in the area", ["Walker", "Inside", "Share"], stays)}
        ${walkers.length > LISTED ? html`<p class="note">The export has the other ${walkers.length - LISTED}.</p>` : nothing}
      </details>`;
  }

  exports(): DataExport[] {
    return [
      this.export("Walkers' shares", "csv", ["areas"], "shares"),
      this.export("Arrivals", "csv", ["areas"], "arrivals"),
      this.export("Areas", "csv", ["areas"], "areas"),
    ];
  }

  legend(): Key[] {
    const chosen = this.#chosen;
    return [
      ...this.teamKeys(),
      ...(chosen ? [{ text: chosen.name, colour: this.bench.palette.ink, look: "line" } as const] : []),
    ];
  }

  paint(sheet: Sheet): void {
    const [{ found }, { markers }] = [this, this.bench.project.scene];
    sheet.floor();
    this.paintTrails(sheet, found?.replay, (found?.duration ?? 0) + 1, 0.7);
    sheet.walls();
    const marks = markers.marks.filter(({ kind, name }) => kind === "area" && name === this.#chosen?.name);
    const sides = marks.flatMap(({ points, floor, z }) =>
      points.map((at, i) =>
        [at, points.at(i - 1) ?? at].map((end) => sheet.painter.positionOf({ at: end, floor, z })),
      ),
    );
    sheet.painter.stroke(rowsBetween(sides), "lines", { colour: rgba(sheet.palette.ink), width: 2.5 });
  }
}
