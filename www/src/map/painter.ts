import type { FillPaint, FloodPaint, LayerKind, Paint, Point, StrokePaint } from "../../generated/api";
import { Renderer } from "../../generated/levelscope.js";
import type { Colour } from "./palette";
import { middle, roundUp, type Viewport } from "./viewport";

type Rows = Float64Array | undefined;
type Style<P> = Omit<P, "layer">;

/** Collects one frame's paints. An array is uploaded once, and stays on the GPU while frames use it. */
export class Painter {
  readonly #renderer: Renderer;
  #layers = new Map<Float64Array, Partial<Record<LayerKind, number>>>();
  #used = new Set<Float64Array>();
  #paints: Paint[] = [];
  #level: unknown;

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new Renderer(canvas);
  }

  draw(viewport: Viewport, pixelRatio: number, compose: () => void): void {
    if (viewport.level !== this.#level) {
      this.#level = viewport.level;
      this.#layers.clear();
      // Grid lines are drawn from the origin, so it is a round number.
      const step = 10 * roundUp(viewport.level.max[0] - viewport.level.min[0]);
      const [x, y] = middle(viewport.level);
      this.#renderer.reset(step * Math.round(x / step), step * Math.round(y / step));
    }
    this.#paints = [];
    this.#used.clear();
    compose();
    const { centre, scale } = viewport;
    this.#renderer.draw({
      centre,
      scale,
      pixel_ratio: pixelRatio,
      y_down: viewport.yDown,
      paints: this.#paints,
    });
    for (const [rows, layers] of this.#layers) {
      if (this.#used.has(rows)) continue;
      for (const layer of Object.values(layers)) this.#renderer.release(layer);
      this.#layers.delete(rows);
    }
  }

  fill(rows: Rows, style: Style<FillPaint>, kind: "triangles" | "fog" = "triangles"): void {
    if (rows?.length) this.#paints.push({ type: "fill", layer: this.#layer(rows, kind), ...style });
  }

  stroke(rows: Rows, kind: "dots" | "lines" | "rims" | "route" | "walls", style: Style<StrokePaint>): void {
    if (rows?.length) this.#paints.push({ type: "stroke", layer: this.#layer(rows, kind), ...style });
  }

  /** Discs of one colour inside another, outermost first, as `[colour, width]`. */
  discs(points: Point[] | Rows, ...rings: [Colour, number][]): void {
    const rows = Array.isArray(points) ? new Float64Array(points.flat()) : points;
    for (const [colour, width] of rings) this.stroke(rows, "dots", { colour, width });
  }

  flood(
    floor: Float64Array,
    teams: [Float64Array, Colour][],
    style: Omit<FloodPaint, "floor" | "teams">,
  ): void {
    const layers = teams.map(([rows, colour]): [number, Colour] => [this.#layer(rows, "windows"), colour]);
    this.#paints.push({ type: "flood", floor: this.#layer(floor, "triangles"), teams: layers, ...style });
  }

  #layer(rows: Float64Array, kind: LayerKind): number {
    const layers = this.#layers.get(rows) ?? {};
    this.#layers.set(rows, layers);
    this.#used.add(rows);
    layers[kind] ??= this.#renderer.upload(kind, rows);
    return layers[kind];
  }
}
