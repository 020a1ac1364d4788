import type { Bounds, Point } from "../../generated/api";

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
  #fitted = true;

  /** The sign of y towards the top of the screen. */
  get up(): number {
    return this.yDown ? -1 : 1;
  }

  /** Two triangles that cover the canvas. */
  cover(): Float64Array {
    const [[x0, y0], [x1, y1]] = [this.toLevel([0, 0]), this.toLevel(this.#size)];
    return new Float64Array([x0, y0, x1, y0, x1, y1, x0, y0, x1, y1, x0, y1]);
  }

  get stageMiddle(): Point {
    const { x, y, width, height } = this.#stage;
    return [x + width / 2, y + height / 2];
  }

  toScreen([x, y]: Point): Point {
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

  /** Until the user pans or zooms, the level keeps filling the stage. */
  resize(size: Point, stage: Rect): void {
    this.#size = size;
    this.#stage = stage;
    if (this.#fitted) this.fit();
  }

  setLevel(bounds: Bounds): void {
    this.level = bounds;
    this.fit();
  }

  fit(): void {
    this.#lookAt(middle(this.level), this.#scaleToFit(this.level));
    this.#fitted = true;
  }

  /** Moves in on a point or a box. */
  show(target: Bounds | Point): void {
    if (Array.isArray(target)) this.#lookAt(target, Math.max(this.scale, 6 * this.#scaleToFit(this.level)));
    else this.#lookAt(middle(target), Math.max(0.5 * this.#scaleToFit(target), this.#scaleToFit(this.level)));
  }

  pan(dx: number, dy: number): void {
    this.centre = [this.centre[0] - dx / this.scale, this.centre[1] + (this.up * dy) / this.scale];
    this.#fitted = false;
  }

  /** The point under `about` stays there. */
  zoom(factor: number, about: Point = this.stageMiddle): void {
    this.#lookAt(this.toLevel(about), this.scale * factor, about);
  }

  #lookAt(point: Point, scale: number, pixel: Point = this.stageMiddle): void {
    const fitting = this.#scaleToFit(this.level);
    this.scale = Math.min(Math.max(scale, LEAST_ZOOM * fitting), MOST_ZOOM * fitting);
    this.centre = point;
    this.pan(pixel[0] - this.#size[0] / 2, pixel[1] - this.#size[1] / 2);
  }

  #scaleToFit({ min, max }: Bounds): number {
    const room = (pixels: number): number => Math.max(pixels - 2 * MARGIN_PIXELS, 0.85 * pixels, 1);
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
