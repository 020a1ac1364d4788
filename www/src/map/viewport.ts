import type { Bounds, Point, Position } from "../../generated/api";

/** Past this zoom, the GPU's single precision would show. */
const MOST_ZOOM = 2000;
const LEAST_ZOOM = 0.05;
const MARGIN_PIXELS = 28;

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Maps the level, to CSS pixels of the canvas. */
export class Viewport {
  /** The point of the level in the middle of the canvas. */
  centre: Point = [0, 0];
  /** Pixels for one unit. */
  scale = 1;
  yDown = false;
  level: Bounds = { min: [0, 0], max: [1, 1] };
  #size: Point = [1, 1];
  /** The part of the canvas that no panel covers. */
  #stage: Rect = { x: 0, y: 0, width: 1, height: 1 };
  /** Until the user pans or zooms, what keeps filling the stage. */
  #framed: Bounds | "level" | undefined = "level";

  /** The sign of y towards the top of the screen. */
  get up(): number {
    return this.yDown ? -1 : 1;
  }

  /** Two triangles that cover the canvas. */
  cover(): Float64Array {
    const [[x0, y0], [x1, y1]] = [this.toLevel([0, 0]), this.toLevel(this.#size)];
    return new Float64Array([x0, y0, x1, y0, x1, y1, x0, y0, x1, y1, x0, y1]);
  }

  get stage(): Rect {
    return this.#stage;
  }

  get stageMiddle(): Point {
    const { x, y, width, height } = this.#stage;
    return [x + width / 2, y + height / 2];
  }

  /** What the stage shows, unless that is the whole level. */
  get window(): Bounds | undefined {
    if (this.#framed) return this.#framed === "level" ? undefined : this.#framed;
    const { x, y, width, height } = this.#stage;
    const [low, high] = this.yDown ? [y, y + height] : [y + height, y];
    return {
      min: this.tidy(this.toLevel([x, low]), 0.01),
      max: this.tidy(this.toLevel([x + width, high]), 0.01),
    };
  }

  /** The point with the fewest decimals within this many pixels, which keeps links and files short. */
  tidy([x, y]: Point, pixels: number): Point {
    const decimals = Math.min(Math.max(Math.ceil(Math.log10(this.scale / pixels)), 0), 100);
    return [Number(x.toFixed(decimals)) + 0, Number(y.toFixed(decimals)) + 0];
  }

  /** The same view on a canvas that is just the stage. */
  cropped(): { viewport: Viewport; size: Point } {
    const size: Point = [2 * Math.round(this.#stage.width / 2), 2 * Math.round(this.#stage.height / 2)];
    const { scale, yDown, level } = this;
    const viewport = Object.assign(new Viewport(), {
      scale,
      yDown,
      level,
      centre: this.toLevel(this.stageMiddle),
    });
    viewport.#size = size;
    return { viewport, size };
  }

  toScreen([x, y]: Position): Point {
    return [
      this.#size[0] / 2 + (x - this.centre[0]) * this.scale,
      this.#size[1] / 2 - (y - this.centre[1]) * this.scale * this.up,
    ];
  }

  toLevel([x, y]: Point): Point {
    return [
      this.centre[0] + (x - this.#size[0] / 2) / this.scale,
      this.centre[1] - (this.up * (y - this.#size[1] / 2)) / this.scale,
    ];
  }

  resize(size: Point, stage: Rect): void {
    this.#size = size;
    this.#stage = stage;
    if (this.#framed) this.#frame(this.#framed);
  }

  /** With no window, it shows the whole level. */
  setLevel(bounds: Bounds, window?: Bounds): void {
    this.level = bounds;
    this.#frame(window && window.min[0] < window.max[0] && window.min[1] < window.max[1] ? window : "level");
  }

  /** Moves in on a point or a box. */
  show(target: Bounds | Position): void {
    if (Array.isArray(target))
      this.#lookAt([target[0], target[1]], Math.max(this.scale, 6 * this.#scaleToFit(this.level)));
    else this.#lookAt(middle(target), Math.max(0.5 * this.#scaleToFit(target), this.#scaleToFit(this.level)));
  }

  pan(dx: number, dy: number): void {
    this.centre = [this.centre[0] - dx / this.scale, this.centre[1] + (this.up * dy) / this.scale];
    this.#framed = undefined;
  }

  /** The point under `about` stays there. */
  zoom(factor: number, about: Point = this.stageMiddle): void {
    this.#lookAt(this.toLevel(about), this.scale * factor, about);
  }

  #frame(what: Bounds | "level"): void {
    if (what === "level") this.#lookAt(middle(this.level), this.#scaleToFit(this.level));
    else this.#lookAt(middle(what), this.#scaleToFit(what, 0));
    this.#framed = what;
  }

  #lookAt(point: Point, scale: number, pixel: Point = this.stageMiddle): void {
    const fitting = this.#scaleToFit(this.level);
    this.scale = Math.min(Math.max(scale, LEAST_ZOOM * fitting), MOST_ZOOM * fitting);
    this.centre = point;
    this.pan(pixel[0] - this.#size[0] / 2, pixel[1] - this.#size[1] / 2);
  }

  #scaleToFit({ min, max }: Bounds, margin = MARGIN_PIXELS): number {
    const room = (pixels: number): number => Math.max(pixels - 2 * margin, 0.85 * pixels, 1);
    return Math.min(
      room(this.#stage.width) / (max[0] - min[0]),
      room(this.#stage.height) / (max[1] - min[1]),
    );
  }
}

export function middle({ min, max }: Bounds): Point {
  return [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
}

/** The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is not below the value. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}
