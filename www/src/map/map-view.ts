import { html, nothing, type TemplateResult } from "lit";
import type { Point } from "../../generated/api";
import type { Pin } from "../tools/tool";
import type { Workbench } from "../workbench";
import { backdrop, PICTURE_BOX, paintMap, pinsOf, scaleOf } from "./contents";
import { type Easel, OwnEasel, SharedEasel } from "./easel";
import { listenForGestures } from "./gestures";
import { MapInput } from "./map-input";

/** The canvas, and the text that floats over it. */
export class MapView {
  readonly easel: Easel;
  readonly #canvas = document.createElement("canvas");
  readonly #input: MapInput;
  #pixelRatio = 1;

  /** A guest in another page shares a WebGL context, and leaves that page its scrolling. */
  constructor(
    private readonly bench: Workbench,
    guest: boolean,
  ) {
    const canvas = this.#canvas;
    this.#input = new MapInput(bench, guest);
    this.easel = new (guest ? SharedEasel : OwnEasel)(canvas, bench.changed);
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel = guest
      ? "Map. Square brackets select a marker, and arrow keys move it."
      : "Map. Arrow keys pan, Enter places a marker, and square brackets select one.";
    listenForGestures(canvas, this.#input);
    canvas.addEventListener("keydown", (event) => {
      if (this.#input.key(event)) event.preventDefault();
    });
  }

  /** `stage` is the element that marks what the panels leave uncovered. */
  resize(stage: Element): void {
    const [own, free] = [this.#canvas.getBoundingClientRect(), stage.getBoundingClientRect()];
    if (own.width === 0) return;
    this.#pixelRatio = devicePixelRatio;
    this.#canvas.width = Math.max(1, Math.round(own.width * devicePixelRatio));
    this.#canvas.height = Math.max(1, Math.round(own.height * devicePixelRatio));
    const { width, height } = free;
    this.bench.viewport.resize([own.width, own.height], {
      x: free.x - own.x,
      y: free.y - own.y,
      width,
      height,
    });
  }

  draw(): void {
    const { bench } = this;
    this.#canvas.style.cursor = this.#input.cursor;
    const { space } = bench.storeys;
    // The plan's canvas stays on top of the 3D view's, empty, and takes the input for both.
    space?.draw([this.#canvas.width, this.#canvas.height], this.#pixelRatio);
    this.easel.draw(
      bench.viewport,
      this.#pixelRatio,
      (painter) => space || paintMap(bench, bench.viewport, painter),
    );
  }

  /** The picture lies under the canvas, which is clear where nothing is painted. */
  layers(): TemplateResult {
    const { bench } = this;
    const { space } = bench.storeys;
    const picture = space ? undefined : backdrop(bench, bench.viewport);
    const pin = ([{ text, look }, [x, y]]: [Pin, Point]): TemplateResult =>
      html`<span class="pin ${look}" style="translate: ${x.toFixed(1)}px ${y.toFixed(1)}px">${text}</span>`;
    return html`${picture ? html`<img class="picture" alt="" width=${PICTURE_BOX} height=${PICTURE_BOX} src=${picture.data} style="transform: matrix(${picture.matrix.join()})" />` : nothing}
      ${space?.canvas ?? nothing} ${this.#canvas}
      <div class="pins" aria-hidden="true">${space?.looking ? nothing : pinsOf(bench, bench.view).map(pin)}</div>`;
  }

  scaleBar(): TemplateResult | typeof nothing {
    if (this.bench.storeys.space) return nothing;
    const { pixels, text } = scaleOf(this.bench, this.bench.viewport);
    return html`<div class="scale-bar" style="width: ${pixels}px">${text}</div>`;
  }
}
