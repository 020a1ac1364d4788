import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { ManifoldResponse } from "../../generated/api";
import type { Work } from "../engine/query";
import { Options } from "../options";
import type { DataExport, Lead, Pin } from "../tools/tool";
import { swatch, toggle } from "../ui/controls";
import { count, duration, figure } from "../ui/format";
import { StealthTool } from "./stealth-tool";
import { Tower } from "./tower";

const DEFAULTS = { step: 0.25, threshold: 0.02, adaptive: true, simplify: true };
const STEPS = [0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4];
const THRESHOLDS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2];

/** Against the true volume, which is itself known to about a tenth of a percent. */
function error({ volume, true_volume }: ManifoldResponse): number {
  return true_volume > 0 ? Math.round(1000 * (volume / true_volume - 1)) / 10 : 0;
}

/** All that each guard sees, as a solid in x, y and time. */
export class ManifoldTool extends StealthTool {
  readonly hint = "Drag a waypoint. Choose 3D to see time as height.";
  readonly options = new Options(DEFAULTS, { step: STEPS, threshold: THRESHOLDS }, this.bench.changed);
  readonly aloft: Tower = new Tower(this);
  #entered = false;

  protected get seconds(): number {
    return this.longestRound;
  }

  protected ask(): void {
    if (!this.#entered && this.ready) void this.bench.storeys.show("orbit");
    this.#entered ||= this.ready;
    this.aloft.sync(this.options.values);
  }

  protected answers(): Work[] {
    return this.aloft.work;
  }

  protected override leads(): Work[] {
    return this.aloft.work;
  }

  leave(): void {
    this.#entered = false;
  }

  protected finding(): Lead {
    const answers = this.aloft.answers.filter((answer) => answer !== undefined);
    if (this.aloft.work.some(({ error }) => error)) return ["–", "Not every manifold could be built."];
    if (answers.length === 0) return ["…", "No answer yet."];
    const worst = Math.max(...answers.map((answer) => Math.abs(error(answer))));
    const triangles = answers.reduce((sum, { manifolds }) => sum + (manifolds[0]?.triangle_count ?? 0), 0);
    const volume = this.aloft.answers.reduce((sum, answer, index) => sum + this.#volume(answer, index), 0);
    return [
      `${figure(volume)} m²·s`,
      `of floor and time is seen in ${answers.length > 1 ? "a round of each guard" : "a round"}. With ${count(triangles, "triangle")}, the error is ${worst > 0 ? `at most ${worst.toFixed(1)}` : "under 0.1"}%.`,
    ];
  }

  /** Of one round. */
  #volume(answer: ManifoldResponse | undefined, index: number): number {
    const [period, { settings }] = [this.patrols.value?.guards[index]?.period, this.bench.project.scene];
    return answer && period
      ? (answer.volume * settings.metres_per_unit ** 2) / Math.max(1, Math.round(answer.until / period))
      : 0;
  }

  panel(): TemplateResult {
    const { options } = this;
    const row = (answer: ManifoldResponse | undefined, index: number): unknown => {
      if (!answer) return nothing;
      return html`<tr>
        <th scope="row" class="wraps"><span class="row-choice">${swatch(this.colour(index), "dot")}${answer.manifolds[0]?.name}</span></th>
        <td>${figure(this.#volume(answer, index))}</td><td>${error(answer) > 0 ? "+" : ""}${(error(answer) + 0).toFixed(1)}%</td>
      </tr>`;
    };
    const slider = (label: string, key: "step" | "threshold", stops: number[]): TemplateResult => {
      const slide = (event: Event): void =>
        options.set({ [key]: stops[(event.target as HTMLInputElement).valueAsNumber] });
      const text =
        options.values[key] < 0.1 ? `${1000 * options.values[key]} ms` : duration(options.values[key]);
      return html`<label class="field wide"><span>${label} <small>${text}</small></span>
        <input type="range" aria-label=${label} aria-valuetext=${text} max=${stops.length - 1} .value=${live(String(stops.indexOf(options.values[key])))} @input=${slide} /></label>`;
    };
    const table = html`<table class="results" aria-label="Manifolds">
        <thead><tr><th scope="col">Guard</th><th scope="col">m²·s a round</th><th scope="col">Error</th></tr></thead>
        <tbody>${this.aloft.answers.map(row)}</tbody>
      </table>
      <p class="note">Height is time. What lies inside a solid is seen then; the frame marks the timeline's moment. Drag a waypoint, and its solid follows.</p>`;
    return html`${this.ready ? table : nothing}
      <section>
        ${slider("Step", "step", STEPS)} ${slider("Threshold", "threshold", THRESHOLDS)}
        <p class="note">Views are a step apart, and each change between two is found to within the threshold.</p>
        ${toggle("Shorten the step where the view changes fast", options.values.adaptive, (adaptive) => options.set({ adaptive }))}
        ${toggle("Simplify slivers away", options.values.simplify, (simplify) => options.set({ simplify }))}
      </section>`;
  }

  exports(): DataExport[] {
    const [{ guards }, { settings }] = [this.stealth, this.bench.project.scene];
    const requests = [
      this.ready ? ({ type: "manifold", guards, settings, ...this.options.values } as const) : undefined,
    ];
    return [
      { title: "Manifolds", format: "obj", requests },
      { title: "Manifolds", format: "gltf", requests },
      { title: "Volumes", format: "csv", requests },
    ];
  }

  override pins(): Pin[] {
    return [...super.pins(), ...this.aloft.pins()];
  }
}
