import { html, nothing, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import type {
  Environment,
  EnvironmentKind,
  EnvironmentTrail,
  Point,
  Suite,
  Trial,
} from "../../generated/api";
import { newId } from "../document/project";
import type { Query, Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import { sameItems } from "../memo";
import { Options } from "../options";
import type { Bench, DataExport, Key, Lead, Pin, Plot, Tool } from "../tools/tool";
import { choice, numberField, selectField, swatch } from "../ui/controls";
import { count, percent, sentence } from "../ui/format";
import { FIGURES, figureField, figuresOf } from "./roadmap-panel";
import { resultTable } from "./trail-tool";
import { askOnce, hasTrails, trailsOf } from "./trails";
import { MEASURES, type Measure, pooled, trialPlot } from "./trial-plot";

const KINDS: [EnvironmentKind, string][] = [
  ["empty", "Empty"],
  ["gap", "Single gap"],
  ["corridor", "Long corridor"],
  ["sparse", "Sparse clutter"],
  ["dense", "Dense clutter"],
  ["zigzag", "Zigzag"],
];
const PLACES: [string, string][] = [["level", "This level"], ...KINDS, ["all", "All six environments"]];
const SIZES = [256, 512, 1024, 2048];
const TRAILS: [EnvironmentTrail, string][] = [
  ["full", "Full"],
  ["three-quarters", "The first 75%"],
  ["half", "The first 50%"],
  ["quarter", "The first 25%"],
  ["misleading", "Misleading"],
  ["none", "None"],
];
const SUITES: [Suite, string][] = [
  ["points", "Points"],
  ["trails", "Trail use"],
  ["trees", "Trees"],
  ["segments", "Segments"],
];
const DEFAULTS = {
  ...FIGURES,
  place: "level",
  size: 512,
  trail: "full" as EnvironmentTrail,
  runs: 5,
  suite: "points" as Suite,
  measure: "stretch" as Measure,
};
const PLOT: Point = [322, 190];
const names = <T>(options: [T, ...unknown[]][]): T[] => options.map(([name]) => name);

/** The thesis' study: every roadmap method over seeded runs, on this level or in its test environments. */
export class TrialTool implements Tool {
  readonly hint = "Run the study to compare roadmap methods, here or in the thesis' test environments.";
  readonly stale = false;
  readonly options: Options<typeof DEFAULTS>;
  readonly #query: Query<"roadmap-study">;
  /** What the study was started for. A change of any of it asks for another start. */
  #started: unknown[] | undefined;

  constructor(private readonly bench: Bench) {
    const words = {
      place: names(PLACES),
      size: [0, ...SIZES],
      trail: names(TRAILS),
      suite: names(SUITES),
      measure: names(MEASURES),
    };
    this.options = new Options(DEFAULTS, words, bench.changed);
    this.#query = bench.query("study 0");
  }

  get #environments(): Environment[] {
    const { place, size } = this.options.values;
    const kinds = names(KINDS).filter((kind) => place === "all" || place === kind);
    return (size ? [size] : SIZES).flatMap((each) => kinds.map((kind) => ({ kind, size: each })));
  }

  get #inputs(): unknown[] {
    const [{ brief }, { suite, measure, trail, ...asked }] = [this.bench.project, this.options.values];
    return [brief, trailsOf(this.bench.project), JSON.stringify(asked)];
  }

  get #trials(): Trial[] {
    const all = this.#query.pending ? [] : (this.#query.value?.trials ?? []);
    return pooled(all.filter(({ suite }) => suite === this.options.values.suite));
  }

  sync(): void {
    const [{ snapshot, brief }, { values }, environments] = [
      this.bench.project,
      this.options,
      this.#environments,
    ];
    if (!sameItems(this.#started, [snapshot, ...this.#inputs])) this.#started = undefined;
    if (!this.#started) this.#query.clear();
    else
      this.#query.want(snapshot, this.#inputs, () => ({
        type: "roadmap-study",
        brief,
        trails: trailsOf(this.bench.project),
        environments,
        runs: Math.round(values.runs),
        method: figuresOf(values, environments.length > 0 ? 1 : brief.settings.metres_per_unit),
      }));
    if (!this.#query.pending) this.#query.release();
  }

  work(): Work[] {
    return [this.#query];
  }

  leave(): void {
    if (this.#query.pending) this.#started = undefined;
    this.#query.release();
  }

  lead(): Lead {
    const [trials, { recordings, drawn, simulation }] = [this.#trials, trailsOf(this.bench.project)];
    const [best] = trials.toSorted((a, b) => b.success - a.success || (a.stretch ?? 0) - (b.stretch ?? 0));
    if (!best)
      return [
        this.#query.pending ? "…" : "–",
        "The study runs each way to build a roadmap over several seeds.",
      ];
    const made = simulation || drawn.length > 0 || recordings.some(({ simulated }) => simulated);
    const caveat = best.environment
      ? ""
      : !hasTrails(trailsOf(this.bench.project))
        ? "The level has no trails, so methods that need them are left out."
        : made
          ? "It rests on trails that are simulated or drawn."
          : "";
    const notes = this.#query.value?.trials.find((own) => own.notes)?.notes ?? [];
    const caveats = [caveat, ...notes.map(sentence)].join(" ").trim();
    if (best.stretch === null)
      return ["No method", "of these found a route. Try more nodes or a wider radius.", caveats];
    return [
      best.method,
      `does best: it finds ${percent(best.success, 0)} of the routes, ${(100 * (best.stretch - 1)).toFixed(1)}% longer than the shortest.`,
      caveats,
    ];
  }

  panel(): TemplateResult {
    const [{ options }, { place, size, trail, runs }] = [this, this.options.values];
    const [set, environments] = [options.set.bind(options), this.#environments];
    const start = (): void => {
      this.#started = [this.bench.project.snapshot, ...this.#inputs];
      this.bench.changed();
    };
    const sizes = [
      ...SIZES.map((each): [string, string] => [String(each), `${each.toLocaleString("en")} m`]),
      ["0", "All four"] as [string, string],
    ];
    const [only] = environments.length === 1 ? environments : [];
    return html`${this.#results()}
      <section>
        ${selectField("Where", PLACES, place, (chosen) => set({ place: chosen }))}
        ${place === "level" ? nothing : selectField("Side", sizes, String(size), (chosen) => set({ size: Number(chosen) }))}
        ${this.#started ? nothing : html`<button class="primary" @click=${start}>Run the study</button>`}
      </section>
      ${only ? html`<section>${selectField("With the trail", TRAILS, trail, (chosen) => set({ trail: chosen }))}<button @click=${() => this.#open({ ...only, trail })}>Open this environment</button></section>` : nothing}
      <details>
        <summary>Runs <small>${count(runs, "seed")}</small></summary>
        ${numberField({ label: "Seeds for each method", unit: "", value: runs, min: 1, max: 1000 }, (value = runs) => set({ runs: value }))}
        ${figureField(options.values, set, "nodes", "Nodes", place === "level" ? "auto" : "10000")}
        ${figureField(options.values, set, "radius", "Neighbour radius", place === "level" ? "auto" : "10")}
        ${figureField(options.values, set, "segments", "Segments", "36")} ${figureField(options.values, set, "seed", "First seed", "1")}
      </details>`;
  }

  #results(): TemplateResult | typeof nothing {
    const [{ options }, trials, [plot]] = [this, this.#trials, this.plots()];
    if (!plot || !trials[0]) return nothing;
    const rows = trials.map((trial) => [
      trial.method,
      ...MEASURES.map(([measure, , , format]) => {
        const value = trial[measure];
        return value === null ? "–" : format(value);
      }),
    ]);
    const places = this.#environments.length;
    return html`${choice("Experiment", SUITES, options.values.suite, (suite) => options.set({ suite }))}
      ${selectField(
        "Plot",
        MEASURES.map(([measure, title]): [Measure, string] => [measure, title]),
        options.values.measure,
        (measure) => options.set({ measure }),
      )}
      <div class="plot" role="img" aria-label=${plot.title}>${unsafeHTML(`<svg viewBox="0 0 ${PLOT.join(" ")}">${plot.draw(PLOT).text}</svg>`)}</div>
      <div class="chips">${plot.keys.map(({ text, colour, look }) => html`<span class="row-choice note">${swatch(colour, look)}${text}</span>`)}</div>
      <div class="wide-table" style="font-size: 11px">${resultTable("Methods", ["Method", ...MEASURES.map(([, , head]) => head)], rows)}</div>
      <p class="note">Means of ${count(trials[0].runs, "run")} of ${count(trials[0].pairs, "route")}${places > 1 ? ` in each of ${places} environments` : ""}. A length is of the routes found, over the shortest. Times are in milliseconds on this computer.</p>`;
  }

  #open(environment: Environment): void {
    const { bench } = this;
    askOnce<"environment">(bench.project, { type: "environment", ...environment }).then(
      ({ scene }) => {
        bench.project.replace({ id: newId(), scene, repairs: [], pristine: true });
        bench.showAs({ tool: "roadmap", options: { nodes: 10_000, radius: 10 } });
      },
      (error: Error) => bench.tell({ text: sentence(error.message), alert: true }),
    );
  }

  plots(): Plot[] {
    const trials = this.#trials;
    return trials.length > 0 ? [trialPlot(trials, this.options.values.measure, this.bench.palette)] : [];
  }

  exports(): DataExport[] {
    const trials = this.#query.pending ? undefined : this.#query.value?.trials;
    return [{ title: "Trials", format: "csv", requests: [trials && { type: "trials", trials }] }];
  }

  paint(sheet: Sheet): void {
    sheet.floor();
    sheet.walls();
  }

  pins(): Pin[] {
    return [];
  }

  legend(): Key[] {
    return [];
  }
}
