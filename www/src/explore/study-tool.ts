import { html, nothing, type TemplateResult } from "lit";
import type {
  Limits,
  Point,
  RoadmapRequest,
  Run,
  Strategy,
  StudyResponse,
  Summary,
} from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { apart } from "../map/gestures";
import { HEAT, heatKeys, rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import type { Bench, DataExport, DirectInput, Key, Lead, Pin, Plot, Tool } from "../tools/tool";
import { choice } from "../ui/controls";
import { count, duration, metres, percent } from "../ui/format";
import { PLOT, panelPlot } from "../ui/panel-plot";
import { lengthTable, lengthUnit } from "./length-table";
import {
  LIMITS,
  limitFields,
  limitsInForce,
  limitsOf,
  MARKS,
  ROADMAP,
  ROADMAP_WORDS,
  roadmapFields,
  roadmapOf,
  STRATEGIES,
  steady,
} from "./limits";
import { RoadmapOverlay } from "./roadmap-overlay";
import { medianPlot, violinAt, violinPlot } from "./study-plots";

const DEFAULTS = {
  ...LIMITS,
  ...ROADMAP,
  running: false,
  strategy: "max-union-distance" as Strategy,
  mark: "100%",
};
const REACH_PIXELS = 14;

/** The thesis' study: each of its strategies from each camera, on every core. */
export class StudyTool implements Tool {
  readonly planOnly = true;
  readonly options: Options<typeof DEFAULTS>;
  readonly input: DirectInput = { click: (point) => this.#click(point) };
  readonly #parts: Query<"study">[];
  readonly #summary: Query<"summary">;
  readonly #overlay: RoadmapOverlay;
  readonly #steady = steady<Limits & RoadmapRequest>();
  readonly #merged = memo((...parts: (StudyResponse | undefined)[]) =>
    parts.every(Boolean) ? parts.flatMap((part) => part?.runs ?? []) : undefined,
  );

  constructor(readonly bench: Bench) {
    const strategy = STRATEGIES.slice(1, -1).map(([name]) => name);
    this.options = new Options(DEFAULTS, { ...ROADMAP_WORDS, strategy, mark: MARKS }, bench.changed);
    this.#parts = Array.from({ length: globalThis.navigator?.hardwareConcurrency ?? 1 }, (_, i) =>
      bench.query(`study ${i}`),
    );
    this.#summary = bench.query("live");
    this.#overlay = new RoadmapOverlay(bench);
  }

  get hint(): string {
    return this.#summaries
      ? "Click a start on the map, or a violin, to play that tour."
      : "Run the study to compare the thesis' five strategies.";
  }

  get stale(): boolean {
    return false;
  }

  /** Absent until every part is in. */
  get #runs(): Run[] | undefined {
    return this.#merged(...this.#parts.map((part) => (part.pending ? undefined : part.value)));
  }

  get #summaries(): Summary[] | undefined {
    return this.#summary.pending ? undefined : this.#summary.value?.strategies;
  }

  get #mark(): number {
    return MARKS.indexOf(this.options.values.mark);
  }

  sync(): void {
    const [{ snapshot, scene }, { values }] = [this.bench.project, this.options];
    const request = this.#steady({ ...limitsOf(values, scene), ...roadmapOf(values, scene) });
    this.#parts.forEach((query, i, { length }) => {
      if (values.running)
        query.want(snapshot, [request], () => ({ ...request, type: "study", part: [i, length] }));
      else query.clear();
      if (!query.pending) query.release();
    });
    const runs = this.#runs;
    if (runs) this.#summary.want(snapshot, [runs], () => ({ type: "summary", runs }));
    else this.#summary.clear();
    this.#overlay.sync(values.overlay, request);
  }

  work(): Work[] {
    return [...this.#parts, this.#summary];
  }

  leave(): void {
    // One that is left unfinished waits to be asked for again.
    if (this.#parts.some((part) => part.pending)) this.options.set({ running: false });
    for (const part of this.#parts) part.release();
  }

  lead(): Lead {
    const [summaries, runs] = [this.#summaries, this.#runs];
    if (!summaries || !runs)
      return [
        this.options.values.running ? "…" : "–",
        "The study runs each of the thesis' five strategies from every camera.",
      ];
    const median = ({ lengths }: Summary): number => lengths[this.#mark]?.median ?? Number.POSITIVE_INFINITY;
    const [best] = summaries.toSorted((a, b) => median(a) - median(b));
    const whole = this.#parts[0]?.value?.whole ?? 1;
    const caveat =
      whole < 1
        ? `Here 100% is ${percent(whole)} of the floor, as the tours stop there or can see no more.`
        : "";
    if (!best || !Number.isFinite(median(best)))
      return ["None", `of the ${count(runs.length, "tour")} sees ${this.options.values.mark}.`, caveat];
    const title = STRATEGIES.find(([name]) => name === best.strategy)?.[1] ?? "";
    return [
      title,
      `is shortest to ${this.options.values.mark}, with a median of ${this.#format(median(best))}. There were ${count(runs.length, "tour")}.`,
      caveat,
    ];
  }

  panel(): TemplateResult {
    const [{ bench, options }, summaries] = [this, this.#summaries];
    const { values } = options;
    const set = (change: Partial<typeof values>): void => options.set(change);
    return html`${summaries ? this.#results(summaries) : values.running ? nothing : html`<button class="primary" @click=${() => set({ running: true })}>Run the study</button>`}
      <details><summary>Limits <small>${limitsInForce(limitsOf(values, bench.project.scene))}</small></summary>${limitFields(values, set, bench.project.scene)}</details>
      ${roadmapFields(values, set)}`;
  }

  plots(): Plot[] {
    const [summaries, { palette }, [factor]] = [this.#summaries, this.bench, lengthUnit(this.bench)];
    const scale = { factor, format: this.bench.project.hasLinks ? duration : metres, palette };
    return summaries ? [violinPlot(summaries, this.#mark, scale), medianPlot(summaries, scale)] : [];
  }

  exports(): DataExport[] {
    const requests = [this.#summary.request];
    const tables = [
      ["Runs", "runs"],
      ["Strategies", "strategies"],
      ["Median curves", "median-curves"],
    ];
    return [
      ...tables.map(([title = "", table]): DataExport => ({ title, format: "csv", table, requests })),
      { title: "Starts", format: "geojson", requests },
    ];
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, runs] = [sheet, this.#ranked];
    const [low, high] = this.#range;
    sheet.floor();
    this.#overlay.paint(sheet);
    sheet.walls();
    painter.discs(
      runs.map(({ start }) => start.at),
      [rgba(palette.paper), 5 + 8 * sheet.weight],
    );
    HEAT.forEach((colour, stop) => {
      const own = runs.filter(
        (run) => Math.round((6 * (this.#length(run) - low)) / (high - low || 1)) === stop,
      );
      painter.discs(
        own.map(({ start }) => start.at),
        [rgba(colour), 3 + 7 * sheet.weight],
      );
    });
  }

  pins(): Pin[] {
    const named = this.#ranked.filter(({ centre, extreme }) => centre || extreme);
    return named.map(({ start, centre }) => ({
      text: centre ? "Centre" : "Extreme",
      at: start.at,
      look: "tag later",
    }));
  }

  legend(): Key[] {
    const keys = this.#ranked.length > 0 ? heatKeys(this.#range, (length) => this.#format(length)) : [];
    return [
      ...keys.map(
        (key, i): Key => ({
          ...key,
          text:
            i > 0
              ? key.text
              : `${STRATEGIES.find(([name]) => name === this.options.values.strategy)?.[1]} from each start, to ${this.options.values.mark}: ${key.text}`,
          look: "dot",
        }),
      ),
      ...this.#overlay.legend(),
    ];
  }

  /** The chosen strategy's runs that reach the chosen mark, shortest first. */
  get #ranked(): Run[] {
    return this.#of(this.options.values.strategy);
  }

  get #range(): [number, number] {
    const lengths = this.#ranked.map((run) => this.#length(run));
    return [lengths[0] ?? 0, lengths.at(-1) ?? 0];
  }

  #of(strategy: Strategy | undefined): Run[] {
    const own =
      this.#runs?.filter((run) => run.strategy === strategy && run.lengths[this.#mark] != null) ?? [];
    return own.sort((a, b) => this.#length(a) - this.#length(b) || a.camera - b.camera);
  }

  #length(run: Run): number {
    return run.lengths[this.#mark] ?? 0;
  }

  #format(length: number): string {
    return (this.bench.project.hasLinks ? duration : metres)(length * lengthUnit(this.bench)[0]);
  }

  #results(summaries: Summary[]): TemplateResult {
    const [{ bench, options }, ranked, [violins, medians]] = [this, this.#ranked, this.plots()];
    const { strategy, mark } = options.values;
    const rows = STRATEGIES.flatMap(([name]) => summaries.filter((summary) => summary.strategy === name)).map(
      ({ strategy, lengths, runs }) => {
        const short = runs - (lengths[this.#mark]?.runs ?? 0);
        return {
          strategy,
          lengths: lengths.map((spread) => spread?.median ?? null),
          note: short > 0 ? `${short} never reach ${mark}` : "",
        };
      },
    );
    const pickViolin = ({ offsetX, offsetY }: MouseEvent): void => {
      const [picked, length] = violinAt(summaries, this.#mark, PLOT, [offsetX, offsetY]);
      this.#play(
        this.#of(picked).sort(
          (a, b) => Math.abs(this.#length(a) - length) - Math.abs(this.#length(b) - length),
        )[0],
      );
    };
    const plot = (each: Plot | undefined, click?: (event: MouseEvent) => void): unknown =>
      each && panelPlot(each, { click });
    const picks = {
      Shortest: ranked[0],
      Median: ranked[ranked.length >> 1],
      Longest: ranked.at(-1),
      Centre: ranked.find((run) => run.centre),
    };
    return html`${lengthTable(bench, "Median UNIT to", rows, strategy, strategy, (index) => options.set({ strategy: STRATEGIES[index]?.[0] }))}
      ${choice(
        "Share seen",
        MARKS.map((each): [string, string] => [each, each]),
        mark,
        (chosen) => options.set({ mark: chosen }),
      )}
      <div class="chips" role="group" aria-label="Play a tour"><span class="note">Play</span>${Object.entries(picks).map(([title, run]) => html`<button class="chip" ?disabled=${!run} @click=${() => this.#play(run)}>${title}</button>`)}</div>
      ${plot(violins, pickViolin)} ${plot(medians)}`;
  }

  #click(point: Point): void {
    const away = ({ start }: Run): number => apart(start.at, point) * this.bench.viewport.scale;
    this.#play(this.#ranked.filter((run) => away(run) <= REACH_PIXELS).sort((a, b) => away(a) - away(b))[0]);
  }

  #play(run: Run | undefined): void {
    if (!run) return;
    this.bench.project.setMarkers({ start: run.start });
    this.bench.showAs({
      tool: "tour",
      window: this.bench.viewport.window,
      options: { ...this.options.values, strategy: run.strategy },
    });
  }
}
