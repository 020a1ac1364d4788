import { html, type TemplateResult } from "lit";
import type { Point } from "../../generated/api";
import type { Studio } from "../studio";
import type { Pin } from "../tools/tool";
import { metres } from "../ui/format";
import { listenForGestures } from "./gestures";
import { MarkerInput } from "./marker-input";
import { Painter } from "./painter";
import { layOutPins } from "./pin-layout";
import { Sheet } from "./sheet";
import { roundUp } from "./viewport";

const MOST_LABELS = 200;

/** The canvas, and the text that floats over it. */
export class MapView {
  readonly canvas = document.createElement("canvas");
  readonly #studio: Studio;
  readonly #input: MarkerInput;
  #painter: Painter | undefined;
  #pixelRatio = 1;

  constructor(studio: Studio) {
    const { canvas } = this;
    this.#studio = studio;
    this.#input = new MarkerInput(studio);
    this.#painter = new Painter(canvas);
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel = "Map. Arrow keys pan, Enter places a marker, and square brackets select one.";
    listenForGestures(canvas, this.#input);
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#input.key(event)) event.preventDefault();
    });
    canvas.addEventListener("webglcontextlost", (event) => {
      // Without this, the browser never restores it.
      event.preventDefault();
      this.#painter = undefined;
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.#painter = new Painter(canvas);
      studio.changed();
    });
  }

  /** `stage` is the element that marks what the panels leave uncovered. */
  resize(stage: Element): void {
    const [own, free] = [this.canvas.getBoundingClientRect(), stage.getBoundingClientRect()];
    this.#pixelRatio = devicePixelRatio;
    this.canvas.width = Math.max(1, Math.round(own.width * devicePixelRatio));
    this.canvas.height = Math.max(1, Math.round(own.height * devicePixelRatio));
    const { width, height } = free;
    this.#studio.viewport.resize([own.width, own.height], {
      x: free.x - own.x,
      y: free.y - own.y,
      width,
      height,
    });
  }

  draw(): void {
    const { viewport, palette, tool, plan, info, project, placing } = this.#studio;
    const painter = this.#painter;
    this.canvas.style.cursor = this.#input.overMarker ? "move" : placing ? "crosshair" : "grab";
    painter?.draw(viewport, this.#pixelRatio, palette, () => {
      if (!plan.value || !info.value) return;
      const unit = project.scene.settings.metres_per_unit;
      const grid = roundUp((16 * unit) / viewport.scale) / unit;
      const pixelsBetweenCorners = viewport.scale * Math.sqrt(info.value.area / info.value.vertices);
      tool.paint(
        new Sheet(painter, plan.value, palette, grid, Math.min(1, Math.max(0.2, pixelsBetweenCorners / 24))),
      );
    });
  }

  pins(): TemplateResult {
    const { project, tool, viewport, plan } = this.#studio;
    const labels = project.scene.markers.labels.slice(0, MOST_LABELS);
    const names = labels.map(({ text, place }): Pin => ({ text, at: place.at, look: "area" }));
    const pins = plan.value ? layOutPins([...tool.pins(), ...names], (at) => viewport.toScreen(at)) : [];
    const pin = ([{ text, look }, [x, y]]: [Pin, Point]): TemplateResult =>
      html`<span class="pin ${look}" style="translate: ${x.toFixed(1)}px ${y.toFixed(1)}px">${text}</span>`;
    return html`<div class="pins" aria-hidden="true">${pins.map(pin)}</div>`;
  }

  scaleBar(): TemplateResult {
    const pixelsAMetre = this.#studio.viewport.scale / this.#studio.project.scene.settings.metres_per_unit;
    const length = roundUp(48 / pixelsAMetre);
    return html`<div class="scale-bar" style="width: ${length * pixelsAMetre}px">${metres(length)}</div>`;
  }
}
