import { html, nothing, type TemplateResult } from "lit";
import type { Mark, Point } from "../../generated/api";
import { memo } from "../memo";
import type { Studio } from "../studio";
import type { Pin } from "../tools/tool";
import { metres } from "../ui/format";
import { listenForGestures } from "./gestures";
import { MapInput } from "./map-input";
import { Painter } from "./painter";
import { layOutPins } from "./pin-layout";
import { Sheet } from "./sheet";
import { roundUp } from "./viewport";

const MOST_LABELS = 200;
/** The picture is laid out as a square of this many pixels, and then transformed into place. */
const PICTURE_BOX = 2048;

const markPins = memo((marks: Mark[]): Pin[] =>
  marks.slice(0, MOST_LABELS).flatMap(({ name, kind, points }) => {
    const mean = (axis: 0 | 1): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    const at: Point | undefined = kind === "area" ? [mean(0), mean(1)] : points[0];
    return at ? [{ text: name, at, look: kind === "area" || kind === "label" ? "area" : "tag later" }] : [];
  }),
);

/** The canvas, and the text that floats over it. */
export class MapView {
  readonly canvas = document.createElement("canvas");
  readonly #studio: Studio;
  readonly #input: MapInput;
  #painter: Painter | undefined;
  #pixelRatio = 1;

  constructor(studio: Studio) {
    const { canvas } = this;
    this.#studio = studio;
    this.#input = new MapInput(studio);
    this.#painter = new Painter(canvas);
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel = "Map. Arrow keys pan, Enter places a marker, and square brackets select one.";
    listenForGestures(canvas, this.#input);
    canvas.addEventListener("keydown", (event) => {
      if (this.#input.key(event)) event.preventDefault();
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
    const { viewport, tool, info, subject } = this.#studio;
    const painter = this.#painter;
    this.canvas.style.cursor = this.#input.cursor;
    painter?.draw(viewport, this.#pixelRatio, () => {
      const unit = subject.scene.settings.metres_per_unit;
      const grid = roundUp((16 * unit) / viewport.scale) / unit;
      const pixelsBetweenCorners = info.value
        ? viewport.scale * Math.sqrt(info.value.area / info.value.vertices)
        : 0;
      tool.paint(
        new Sheet(
          painter,
          subject,
          grid,
          Math.min(1, Math.max(0.2, pixelsBetweenCorners / 24)),
          1 / viewport.scale,
        ),
      );
    });
  }

  /** It lies under the canvas, which is clear where nothing is painted. */
  picture(): TemplateResult | typeof nothing {
    const { project, tool, viewport } = this.#studio;
    const { picture } = project.scene;
    if (!picture || !tool.showsPicture) return nothing;
    const [origin, right, down] = picture.corners;
    const [x, y] = viewport.toScreen(origin);
    const axes = [right, down]
      .map((corner) => viewport.toScreen(corner))
      .flatMap(([toX, toY]) => [(toX - x) / PICTURE_BOX, (toY - y) / PICTURE_BOX]);
    return html`<img class="picture" alt="" width=${PICTURE_BOX} height=${PICTURE_BOX} src=${picture.data} style="transform: matrix(${[...axes, x, y].join()})" />`;
  }

  pins(): TemplateResult {
    const { project, tool, viewport, plan } = this.#studio;
    const names = markPins(project.scene.markers.marks);
    const pins =
      plan.value || !plan.pending
        ? layOutPins([...tool.pins(), ...names], (at) => viewport.toScreen(at))
        : [];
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
