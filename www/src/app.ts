import { html, LitElement, type TemplateResult, unsafeCSS } from "lit";
import plotStyles from "uplot/dist/uPlot.min.css?inline";
import { MapView } from "./map/map-view";
import type { Studio } from "./studio";
import { Chart } from "./ui/chart";
import controlStyles from "./ui/controls.css?inline";
import layoutStyles from "./ui/layout.css?inline";
import { sidePanel } from "./ui/side-panel";
import { legend, messages, toolStrip } from "./ui/stage";
import { timeline } from "./ui/timeline";
import { topBar } from "./ui/top-bar";
import { listenToWindow } from "./ui/window-input";

/** A frame that took longer, as after a hidden tab, moves the clock on only this many seconds. */
const LONGEST_TICK = 0.5;

/** Lays out the page, and redraws it at most once a frame, only when something has changed. */
export class App extends LitElement {
  static override styles = [plotStyles, controlStyles, layoutStyles].map((text) => unsafeCSS(text));
  readonly studio: Studio;
  readonly #map: MapView;
  readonly #chart: Chart;
  #scheduled = false;
  #lastTick: number | undefined;

  constructor(studio: Studio) {
    super();
    this.studio = studio;
    this.#map = new MapView(studio);
    this.#chart = new Chart(() => studio.tool.clock, studio.changed);
    studio.onChange = () => this.#schedule();
    listenToWindow(studio, this);
  }

  override firstUpdated(): void {
    const stage = this.renderRoot.querySelector(".stage");
    if (!stage) return;
    const observer = new ResizeObserver(() => {
      this.#map.resize(stage);
      // Resizing wipes the canvas, and waiting for the next frame would show that.
      this.#map.draw();
      this.#schedule();
    });
    for (const element of [stage, this]) observer.observe(element);
  }

  override render(): TemplateResult {
    const studio = this.studio;
    const { tool } = studio;
    return html`${topBar(studio)} ${this.#map.picture()} ${this.#map.canvas} ${this.#map.pins()} ${toolStrip(studio)}
      <div class="stage">${messages(studio)}<footer>${legend(studio)}${this.#map.scaleBar()}</footer></div>
      ${sidePanel(studio)}
      ${tool.clock ? timeline(tool.clock, this.#chart, tool.chart?.(), studio.changed) : ""}
      <div class="drop"><p>Drop a level<small>with its tileset or picture, if it has one</small></p></div>`;
  }

  override updated(): void {
    const { tool, palette, theme, project } = this.studio;
    const title = `${project.scene.name} · Levelscope`;
    if (document.title !== title) document.title = title;
    if (this.dataset.theme !== theme) this.dataset.theme = theme;
    if (tool.clock) this.#chart.show(tool.chart?.(), palette, tool.clock.time / tool.clock.duration);
    this.#map.draw();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => {
      this.#scheduled = false;
      const { clock } = this.studio.tool;
      clock?.advance(Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_TICK));
      this.studio.sync();
      this.requestUpdate();
      const running = clock?.playing && clock.duration > 0;
      this.#lastTick = running ? now : undefined;
      if (running) this.#schedule();
    });
  }
}
