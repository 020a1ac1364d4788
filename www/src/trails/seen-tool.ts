import { html } from "lit";
import type { SeenCurve, TrailCoverage, TrailPart, TrailsResponse } from "../../generated/api";
import { Clock } from "../clock";
import type { Query, Work } from "../engine/query";
import { STRATEGIES } from "../explore/limits";
import { type Palette, rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import type { DataExport, Key } from "../tools/tool";
import type { ChartSpec } from "../ui/chart";
import { selectField, swatch } from "../ui/controls";
import { duration, metres, percent } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { walkerAt } from "./playhead";
import { resultTable, TrailTool } from "./trail-tool";

const LISTED = 500;

function styleOf(
  { strategy }: SeenCurve,
  walker: string,
  palette: Palette,
): { name: string; colour: string } {
  const index = STRATEGIES.findIndex(([name]) => name === strategy);
  return index < 0
    ? { name: /^\d+$/.test(walker) ? `Walker ${walker}` : walker, colour: palette.ink }
    : { name: STRATEGIES[index]?.[1] ?? "", colour: seriesColour(palette, index) };
}

/** What one player has seen, over the curves of the tours from the same start. */
export class SeenTool extends TrailTool {
  readonly hint = "Choose a walker, and play its curve against the tours'.";
  readonly options = new Options({ walker: "" }, {}, this.bench.changed);
  readonly clock = new Clock();
  readonly #walkers: Query<"trails"> = this.bench.query("background");
  readonly #chart = memo(
    (coverage: TrailCoverage | null | undefined, palette: Palette): ChartSpec | undefined => {
      if (!coverage?.path.length) return undefined;
      const curves = coverage.curves.map((own) => ({
        ...styleOf(own, coverage.walker, palette),
        strong: own.strategy === null,
        x: Array.from(own.curve.filter((_, i) => i % 2 === 0)),
        y: Array.from(own.curve.filter((_, i) => i % 2 === 1)),
      }));
      return {
        title: "Floor seen",
        note: "",
        span: coverage.path.at(-1) || 1,
        format: duration,
        stepped: true,
        curves,
      };
    },
  );

  protected asked(): { parts: TrailPart[]; walker?: string } {
    const walker = this.#walkers.value?.walkers?.find(({ name }) => name === this.options.values.walker);
    return { parts: ["coverage"], walker: walker?.name };
  }

  override sync(): void {
    this.ask(this.#walkers, { parts: ["walkers"] });
    if (!this.#walkers.pending) super.sync();
    this.clock.duration = this.found?.coverage?.path.at(-1) ?? 0;
  }

  override work(): Work[] {
    return [this.query, this.#walkers];
  }

  chart(): ChartSpec | undefined {
    return this.#chart(this.found?.coverage, this.bench.palette);
  }

  protected headline({ coverage }: TrailsResponse): [string, string] {
    const [own, best] = coverage?.curves ?? [];
    if (!coverage?.path.length || !own) return ["No walker", "has a point on the floor."];
    const versus =
      best?.strategy === "optimised" && best.matched !== null
        ? ` At the scene's walking speed, the optimised tour sees as much in ${duration(best.matched)}.`
        : "";
    return [
      percent(own.share),
      `of the floor was in sight of ${styleOf(own, coverage.walker, this.bench.palette).name} within ${duration(own.matched ?? coverage.path.at(-1) ?? 0)}.${versus}`,
    ];
  }

  protected results(found: TrailsResponse | undefined): unknown {
    const [{ bench, options }, coverage] = [this, found?.coverage];
    const walkers = (this.#walkers.value?.walkers ?? [])
      .toSorted((a, b) => b.length - a.length)
      .slice(0, LISTED);
    const names = walkers.map(({ name, length }): [string, string] => [
      name,
      `${name} (${metres(length * this.unit)})`,
    ]);
    const rows = (coverage?.curves ?? []).map((own) => {
      const { name, colour } = styleOf(own, coverage?.walker ?? "", bench.palette);
      return [
        html`<span class="row-choice">${swatch(colour, "line")}${name}</span>`,
        percent(own.share, 0),
        own.matched === null ? "never" : duration(own.matched),
      ];
    });
    return html`${selectField("Walker", names, this.asked().walker ?? coverage?.walker ?? "", (walker) => options.set({ walker }))}
      ${resultTable("Coverage", ["", "By then", "As much in"], rows)}
      <p class="note">The walker is taken to look all round as it goes. The tours start where it does, and look only at their own viewpoints.</p>
      ${speedField(bench.project)}`;
  }

  exports(): DataExport[] {
    return [this.export("Curves", "csv", ["coverage"])];
  }

  legend(): Key[] {
    return this.found?.coverage
      ? [{ text: "The walker's trail", colour: this.bench.palette.ink, look: "line" }]
      : [];
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, path, { time, duration: span }] = [
      sheet,
      this.found?.coverage?.path,
      this.clock,
    ];
    sheet.floor();
    sheet.walls();
    painter.stroke(path, "route", { colour: rgba(palette.muted, 0.5), width: 1, until: span + 1 });
    painter.stroke(path, "route", { colour: rgba(palette.ink), width: 2.5, until: time });
    const head = path?.length ? walkerAt(path, 0, path.length / 3 - 1, time) : undefined;
    painter.discs(head ? [head] : [], [rgba(palette.paper), 15], [rgba(palette.ink), 11]);
  }
}
