import type { Bounds, LayerKind, Paint, Point } from "../../generated/api";
import type { Renderer } from "../../generated/levelscope.js";
import {
  type FillStyle,
  type FloodStyle,
  type HeatStyle,
  Painter,
  type Rows,
  type StrokeKind,
  type StrokeStyle,
} from "./painter";
import type { Colour } from "./palette";
import { middle, roundUp, type Viewport } from "./viewport";

/** Paints with WebGL. An array is uploaded once, and stays on the GPU while frames use it. */
export class GlPainter extends Painter {
  readonly #layers = new Map<Float64Array, Partial<Record<LayerKind, number>>>();
  readonly #used = new Set<Float64Array>();
  #paints: Paint[] = [];
  #level: Bounds | undefined;
  #origin: Point = [0, 0];

  /** Several painters may share a renderer. */
  constructor(readonly renderer: Renderer) {
    super();
  }

  /** Into the bottom left of the renderer's canvas, over `size` device pixels. */
  draw(viewport: Viewport, size: Point, pixelRatio: number, compose: (painter: Painter) => void): void {
    if (viewport.level !== this.#level) {
      this.#level = viewport.level;
      this.release();
      // Grid lines are drawn from the origin, so it is a round number.
      const step = 10 * roundUp(viewport.level.max[0] - viewport.level.min[0]);
      const [x, y] = middle(viewport.level);
      this.#origin = [step * Math.round(x / step), step * Math.round(y / step)];
    }
    this.#paints = [];
    this.#used.clear();
    compose(this);
    const { centre, scale, yDown } = viewport;
    const [origin, paints] = [this.#origin, this.#paints];
    this.renderer.draw({ origin, size, centre, scale, pixel_ratio: pixelRatio, y_down: yDown, paints });
    this.release(this.#used);
  }

  release(kept?: Set<Float64Array>): void {
    for (const [rows, layers] of this.#layers) {
      if (kept?.has(rows)) continue;
      for (const layer of Object.values(layers)) this.renderer.release(layer);
      this.#layers.delete(rows);
    }
  }

  fill(rows: Rows, style: FillStyle, kind: "triangles" | "fog" = "triangles"): void {
    if (rows?.length) this.#paints.push({ type: "fill", layer: this.#layer(rows, kind), ...style });
  }

  stroke(rows: Rows, kind: StrokeKind, style: StrokeStyle): void {
    if (rows?.length) this.#paints.push({ type: "stroke", layer: this.#layer(rows, kind), ...style });
  }

  heat(rows: Rows, style: HeatStyle): void {
    if (rows?.length) this.#paints.push({ type: "heat", layer: this.#layer(rows, "fog"), ...style });
  }

  flood(floor: Float64Array, teams: [Float64Array, Colour][], style: FloodStyle): void {
    const layers = teams.map(([rows, colour]): [number, Colour] => [this.#layer(rows, "windows"), colour]);
    this.#paints.push({ type: "flood", floor: this.#layer(floor, "triangles"), teams: layers, ...style });
  }

  #layer(rows: Float64Array, kind: LayerKind): number {
    const layers = this.#layers.get(rows) ?? {};
    this.#layers.set(rows, layers);
    this.#used.add(rows);
    layers[kind] ??= this.renderer.upload(kind, rows, ...this.#origin);
    return layers[kind];
  }
}
