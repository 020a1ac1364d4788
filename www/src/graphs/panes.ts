// Copies of the level side by side, each with a picture of its own.
import type { Bounds, Point, Position } from "../../generated/api";
import { type Located, liftsOf } from "../map/lifts";
import {
  type FillStyle,
  type HeatStyle,
  Painter,
  type Rows,
  STROKE_ROWS,
  type StrokeKind,
  type StrokeStyle,
} from "../map/painter";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";

/** Between two copies, and over each for its title, as a share of the level's longer side. */
const GAP = 0.14;

export class Panes {
  /** From the level to each copy. The first is the level itself. */
  readonly offsets: Point[];
  /** Round them all. */
  readonly bounds: Bounds;
  readonly #gap: number;

  constructor(
    private readonly level: Bounds,
    count: number,
    private readonly yDown: boolean,
    /** Whether two copies fit better one over the other. */
    stacked: boolean,
  ) {
    const { min, max } = level;
    this.#gap = GAP * Math.max(max[0] - min[0], max[1] - min[1]);
    const [right, down] = [max[0] - min[0] + this.#gap / 3, (max[1] - min[1] + this.#gap) * (yDown ? 1 : -1)];
    const columns = count === 2 && stacked ? 1 : 2;
    this.offsets = Array.from({ length: count }, (_, i) => [
      right * (i % columns),
      down * Math.floor(i / columns),
    ]);
    const [[x = 0, y = 0] = [], title] = [this.offsets.at(-1), this.#gap / 2];
    this.bounds = {
      min: [min[0], min[1] + (yDown ? -title : y)],
      max: [max[0] + x, max[1] + (yDown ? y : title)],
    };
  }

  /** Where a copy's title stands. */
  title(index: number): Position {
    const { min, max } = this.level;
    return this.moved([(min[0] + max[0]) / 2, this.yDown ? min[1] : max[1]], index);
  }

  moved([x, y, z]: Position, index: number): Position {
    const [right = 0, down = 0] = this.offsets[index] ?? [];
    return z === undefined ? [x + right, y + down] : [x + right, y + down, z];
  }

  /** The point of the level that a point of any copy stands for. */
  folded([x, y]: Point): Point {
    const { min, max } = this.level;
    const outside = ([atX, atY]: Point): number =>
      Math.max(min[0] - atX, atX - max[0], min[1] - atY, atY - max[1]);
    return this.offsets
      .map(([right, down]): Point => [x - right, y - down])
      .reduce((best, at) => (outside(at) < outside(best) ? at : best));
  }

  /** A sheet that paints on one copy. */
  sheet(sheet: Sheet, index: number): Sheet {
    const offset = this.offsets[index];
    return index > 0 && offset
      ? Object.create(sheet, { painter: { value: new MovedPainter(sheet.painter, offset) } })
      : sheet;
  }
}

/** In the form in which the engine sends them. */
function withLifts(rows: Float64Array, lifts: Float64Array | undefined): Float64Array {
  if (!lifts?.length) return rows;
  const whole = new Float64Array(rows.length + lifts.length + 2);
  whole.set(rows);
  whole.set(lifts, rows.length);
  whole.set([lifts.length, Number.NaN], rows.length + lifts.length);
  return whole.subarray(0, rows.length);
}

/** The triangles that are not on a floor. The page veils those on the level itself, and a copy must match. */
export const otherFloors = memo((triangles: Rows, floor: number): Rows => {
  const lifts = triangles && liftsOf(triangles);
  const others = (rows: Float64Array, width: number): Float64Array =>
    rows.filter((_, i) => lifts?.[3 * Math.floor(i / width)] !== floor);
  return lifts && withLifts(others(triangles, 6), others(lifts, 3));
});

/** The same rows give the same copy again, so that it stays uploaded. */
const copies = new WeakMap<Float64Array, WeakMap<Point, Float64Array>>();

class MovedPainter extends Painter {
  constructor(
    private readonly painter: Painter,
    private readonly offset: Point,
  ) {
    super();
  }

  fill(rows: Rows, style: FillStyle, kind?: "triangles" | "fog"): void {
    this.painter.fill(this.#moved(rows, kind === "fog" ? 7 : 6), style, kind);
  }

  stroke(rows: Rows, kind: StrokeKind, style: StrokeStyle): void {
    this.painter.stroke(this.#moved(rows, kind === "route" ? 3 : STROKE_ROWS[kind][0]), kind, style);
  }

  heat(rows: Rows, style: HeatStyle): void {
    this.painter.heat(this.#moved(rows, 7), style);
  }

  flood(): void {
    throw new Error("a flood is painted on the level itself");
  }

  override positionOf(located: Located): Position {
    return this.painter.positionOf(located);
  }

  /** A row is points, and then one other number if its width is odd. */
  #moved(rows: Rows, width: number): Rows {
    if (!rows?.length) return rows;
    const known = copies.get(rows) ?? new WeakMap<Point, Float64Array>();
    copies.set(rows, known);
    if (known.has(this.offset)) return known.get(this.offset);
    const move = (value: number, i: number): number =>
      value + (i % width < width - (width % 2) ? (this.offset[(i % width) % 2] ?? 0) : 0);
    known.set(this.offset, withLifts(rows.map(move), liftsOf(rows)));
    return known.get(this.offset);
  }
}
