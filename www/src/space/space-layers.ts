import type { SpaceKind, SpacePaint } from "../../generated/api";
import type { SpaceRenderer } from "../../generated/full.js";
import { liftsOf } from "../map/lifts";
import { STROKE_ROWS } from "../map/painter";
import type { StoreyPainter, Stroke } from "../map/storey-painter";

/** A picture's lines and triangles in space. An array is uploaded once, and stays while frames use it. */
export class SpaceLayers {
  #layers = new Map<Float64Array, Map<string, number>>();

  constructor(private readonly renderer: SpaceRenderer) {}

  /** What has no heights of its own lies at `height`. */
  of({ shapes, strokes }: StoreyPainter, height: number): SpacePaint[] {
    const old = this.#layers;
    this.#layers = new Map();
    const layer = (rows: Float64Array, key: string, kind: SpaceKind, make: () => Float64Array): number => {
      const known = this.#layers.get(rows) ?? new Map<string, number>();
      const number = known.get(key) ?? old.get(rows)?.get(key) ?? this.renderer.upload(kind, make());
      old.get(rows)?.delete(key);
      this.#layers.set(rows, known.set(key, number));
      return number;
    };
    const paints = [
      ...shapes.map(({ rows, ...style }) => ({ layer: layer(rows, "", "triangles", () => rows), ...style })),
      ...strokes.map((stroke) => ({
        layer: layer(stroke.rows, `${stroke.kind} ${height}`, "lines", () => linesOf(stroke, height)),
        ...stroke.style,
      })),
    ];
    for (const unused of old.values()) for (const number of unused.values()) this.renderer.release(number);
    return paints;
  }
}

function linesOf({ rows, kind }: Stroke, height: number): Float64Array {
  const [lifts, lines]: [Float64Array | undefined, number[]] = [liftsOf(rows), []];
  const [width, first, last] = kind === "route" ? [3, 0, 0] : STROKE_ROWS[kind];
  const point = (row: number, index: number, end: number): number[] => {
    const z = lifts?.[3 * row + 1 + end] ?? Number.NaN;
    return [
      ...rows.subarray(width * row + 2 * index, width * row + 2 * index + 2),
      Number.isNaN(z) ? height : z,
    ];
  };
  for (let row = 0; row < rows.length / width; row++) {
    if (kind !== "route") lines.push(...point(row, first, 0), ...point(row, last, 1), 0, 0);
    else if (row > 0)
      lines.push(
        ...point(row - 1, 0, 0),
        ...point(row, 0, 0),
        rows[3 * row - 1] ?? 0,
        rows[3 * row + 2] ?? 0,
      );
  }
  return new Float64Array(lines);
}
