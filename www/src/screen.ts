import { LitElement, type TemplateResult, unsafeCSS } from "lit";
import plotStyles from "uplot/dist/uPlot.min.css?inline";
import type { MapView } from "./map/map-view";
import { Chart } from "./ui/chart";
import controlStyles from "./ui/controls.css?inline";
import stageStyles from "./ui/stage.css?inline";
import { timeline } from "./ui/timeline";
import type { Workbench } from "./workbench";

export const SCREEN_STYLES = [plotStyles, controlStyles, stageStyles].map((text) => unsafeCSS(text));

/** A frame that took longer, as after a hidden tab, moves the clock on only this many seconds. */
const LONGEST_TICK = 0.5;

/** Shows a workbench, and redraws it at most once a frame, only when something has changed. */
export abstract class Screen extends LitElement {
  /** While it rests, nothing is computed or drawn, and the clock stands still. */
  protected resting = false;
  readonly #chart: Chart;
  #scheduled = false;
  #lastTick: number | undefined;

  constructor(
    readonly bench: Workbench,
    protected readonly map: MapView,
  ) {
    super();
    this.#chart = new Chart(() => bench.tool.clock, bench.changed);
    bench.onChange = () => this.#schedule();
  }

  override firstUpdated(): void {
    const stage = this.renderRoot.querySelector(".stage");
    if (!stage) return;
    const observer = new ResizeObserver(() => {
      this.map.resize(stage);
      // Resizing wipes the canvas, and waiting for the next frame would show that.
      if (!this.resting) this.map.draw();
      this.#schedule();
    });
    for (const element of [stage, this]) observer.observe(element);
  }

  override updated(): void {
    const { tool, palette, theme } = this.bench;
    if (this.dataset.theme !== theme) this.dataset.theme = theme;
    // A plot that is not destroyed is never collected, so one that rests is given up.
    const spec = this.bench.compares && !this.resting ? tool.chart?.() : undefined;
    this.#chart.show(spec, palette, tool.clock ? tool.clock.time / tool.clock.duration : 0);
    if (!this.resting) this.map.draw();
  }

  protected timeline(): TemplateResult | "" {
    const { tool, changed } = this.bench;
    return tool.clock
      ? timeline(
          tool.clock,
          tool.chart && this.bench.compares ? this.#chart : undefined,
          tool.chart?.(),
          changed,
        )
      : "";
  }

  #schedule(): void {
    if (this.#scheduled || this.resting) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => {
      const [{ clock }, last] = [this.bench.tool, this.#lastTick];
      this.#scheduled = false;
      this.#lastTick = undefined;
      if (this.resting) return;
      clock?.advance(Math.min((now - (last ?? now)) / 1000, LONGEST_TICK));
      this.bench.sync();
      this.requestUpdate();
      if (!clock?.playing || clock.duration === 0) return;
      this.#lastTick = now;
      this.#schedule();
    });
  }
}
