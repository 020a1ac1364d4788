// Sorts a picture's paints by floor, so that an upper floor covers a lower one and no colour leaks between them.
import type { Position } from "../../generated/api";
import { ALOFT, type Located, liftsOf } from "./lifts";
import {
  type FillStyle,
  type FloodStyle,
  type HeatStyle,
  Painter,
  type Placing,
  type Rows,
  type StrokeKind,
  type StrokeStyle,
} from "./painter";
import type { Colour } from "./palette";
import type { Storeys } from "./storeys";

/** What the slice hides, or lies on a lower storey, keeps this much of its opacity. */
const FAINT = 0.3;

export interface Stroke {
  rows: Float64Array;
  kind: StrokeKind;
  style: StrokeStyle;
}

type Cut = (rows: Float64Array) => Float64Array;

const parts = new WeakMap<Float64Array, { key: string; sorted: Float64Array[][] }>();

/** Deals rows into numbered heaps, as runs. The same key gives the same arrays again, so they stay uploaded. */
function dealt(
  rows: Float64Array,
  key: string,
  heapOf: (lift: Float64Array) => number,
  isRoute = false,
): Float64Array[][] {
  const [known, lifts] = [parts.get(rows), liftsOf(rows) ?? new Float64Array()];
  if (known?.key === key) return known.sorted;
  const [width, heaps]: [number, number[][][]] = [(3 * rows.length) / lifts.length, []];
  for (let [row, last] = [0, -1]; 3 * row < lifts.length; row++) {
    const heap = heapOf(lifts.subarray(3 * row, 3 * row + 3));
    const breaks = isRoute && heap !== last;
    const runs = heaps[heap] ?? [];
    if (heap >= 0) heaps[heap] = runs;
    if (breaks || runs.length === 0) runs.push([]);
    // A run of a route begins where the one before it ended.
    runs.at(-1)?.push(...rows.subarray(width * (breaks && row > 0 ? row - 1 : row), width * (row + 1)));
    last = heap;
  }
  const sorted = Array.from(heaps, (runs = []) => runs.map((run) => new Float64Array(run)));
  parts.set(rows, { key, sorted });
  return sorted;
}

const isGround = (rows: Float64Array): boolean => (liftsOf(rows)?.[0] ?? ALOFT) !== ALOFT;
const NOTHING = new Float64Array();

/** Records one picture, to be painted a floor at a time. */
export class StoreyPainter extends Painter {
  /** Lines and dots that lie in space. */
  readonly strokes: Stroke[] = [];
  readonly shapes: ({ rows: Float64Array; colour: Colour } & Placing)[] = [];
  /** Everything that the floors' pictures depend on. */
  readonly inputs: unknown[] = [];
  readonly #ground: ((painter: Painter, cut: Cut) => void)[] = [];
  readonly #over: ((painter: Painter) => void)[] = [];

  constructor(private readonly storeys: Storeys) {
    super();
  }

  fill(rows: Rows, style: FillStyle, kind?: "triangles" | "fog"): void {
    if (rows && (isGround(rows) || !this.storeys.active))
      this.#lay([rows], style, (painter, cut) => painter.fill(cut(rows), style, kind));
    else this.#over.push((painter) => painter.fill(rows, style, kind));
  }

  heat(rows: Rows, style: HeatStyle): void {
    if (rows?.length) this.#lay([rows], style, (painter, cut) => painter.heat(cut(rows), style));
  }

  flood(floor: Float64Array, teams: [Float64Array, Colour][], style: FloodStyle): void {
    this.#lay(
      [floor, ...teams.map(([rows]) => rows)],
      [style, teams.map(([, colour]) => colour)],
      (painter, cut) =>
        painter.flood(
          cut(floor),
          teams.map(([rows, colour]) => [cut(rows), colour]),
          style,
        ),
    );
  }

  stroke(rows: Rows, kind: StrokeKind, style: StrokeStyle): void {
    // In the 3D view of a flat level, the walls have bodies of their own.
    if (!rows?.length || (kind === "walls" && !this.storeys.active)) return;
    const lifts = liftsOf(rows);
    if (isGround(rows)) {
      // Samples have no rim, and theirs would be a grid.
      if (kind === "rims") return;
      this.#lay([rows], style, (painter, cut) => painter.stroke(cut(rows), kind, style));
      return;
    }
    const { storeys } = this;
    const shown = (height = Number.NaN): boolean => Number.isNaN(height) || storeys.shows(height);
    const [red, green, blue, opacity] = style.colour;
    const faint: StrokeStyle = { ...style, colour: [red, green, blue, FAINT * opacity] };
    this.strokes.push({ rows, kind, style });
    this.#over.push((painter) => {
      const heapOf = (lift: Float64Array): number => Number(shown(lift[1]) || shown(lift[2]));
      const key = `${storeys.slice} ${storeys.floor}`;
      const [far = [], near = []] = lifts?.length ? dealt(rows, key, heapOf, kind === "route") : [[], [rows]];
      for (const run of far) painter.stroke(run, kind, faint);
      for (const run of near) painter.stroke(run, kind, style);
    });
  }

  override trianglesInSpace(rows: Rows, colour: Colour, placing?: Placing): void {
    if (rows?.length) this.shapes.push({ rows, colour, ...placing });
  }

  override positionOf(located: Located): Position {
    return this.storeys.positionOf(located);
  }

  /** Paints what lies on one floor number, as far as it is under a height. Returns the rows it cuts to. */
  paintFloor(painter: Painter, floor: number, slice: number): Cut {
    const heapOf = ([number = 0, lowest = 0]: Float64Array): number => (lowest <= slice ? number : -1);
    const cut: Cut = (rows) =>
      this.storeys.active ? (dealt(rows, String(slice), heapOf)[floor]?.[0] ?? NOTHING) : rows;
    for (const paint of this.#ground) paint(painter, cut);
    return cut;
  }

  /** Paints the plan. `veil` is laid over each drawn floor that is under the chosen one. */
  paintPlan(painter: Painter, floorRows: Rows, veil: Colour): void {
    const { drawn, levels, heights, slice, floor: chosen } = this.storeys;
    const floors = [...Array(Math.max(heights?.floors ?? 1, drawn ? levels.length : 0)).keys()];
    if (drawn) floors.sort((a, b) => (levels[a] ?? 0) - (levels[b] ?? 0));
    for (const floor of floors) {
      const cut = this.paintFloor(painter, floor, slice);
      if (drawn && floor !== chosen && floorRows) painter.fill(cut(floorRows), { colour: veil });
    }
    for (const paint of this.#over) paint(painter);
  }

  #lay(rows: Float64Array[], style: unknown, paint: (painter: Painter, cut: Cut) => void): void {
    this.inputs.push(...rows, JSON.stringify(style));
    this.#ground.push(paint);
  }
}
