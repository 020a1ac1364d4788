import type {
  FillPaint,
  FloodPaint,
  HeatPaint,
  Position,
  SpacePaint,
  StrokePaint,
} from "../../generated/api";
import { type Located, planOf, rowsThrough } from "./lifts";
import type { Colour } from "./palette";

export type Rows = Float64Array | undefined;
export type FillStyle = Omit<FillPaint, "layer">;
export type StrokeStyle = Omit<StrokePaint, "layer">;
export type FloodStyle = Omit<FloodPaint, "floor" | "teams">;
export type HeatStyle = Omit<HeatPaint, "layer">;
export type Placing = Pick<SpacePaint, "rise" | "band">;
export type StrokeKind = "dots" | "lines" | "rims" | "route" | "walls";

/** How many numbers a row of each kind has, and which of its points are joined. */
export const STROKE_ROWS = { dots: [2, 0, 0], lines: [4, 0, 1], walls: [4, 0, 1], rims: [6, 1, 2] } as const;

/** Takes one picture's paints, bottom first. */
export abstract class Painter {
  /** Whether the picture is for the 3D view. */
  isInSpace = false;

  abstract fill(rows: Rows, style: FillStyle, kind?: "triangles" | "fog"): void;
  abstract stroke(rows: Rows, kind: StrokeKind, style: StrokeStyle): void;
  /** Rows of a triangle and its value. */
  abstract heat(rows: Rows, style: HeatStyle): void;
  abstract flood(floor: Float64Array, teams: [Float64Array, Colour][], style: FloodStyle): void;

  /** Rows of three points in space, which only the 3D view shows. For lines in space, stroke `rowsBetween`. */
  trianglesInSpace(_rows: Rows, _colour: Colour, _placing?: Placing): void {}

  /** With its height, if the level has any. */
  positionOf(located: Located): Position {
    return planOf(located);
  }

  /** Discs of one colour inside another, outermost first, as `[colour, width]`. */
  discs(points: Located[] | Rows, ...rings: [Colour, number][]): void {
    const rows = Array.isArray(points) ? rowsThrough(points.map((point) => this.positionOf(point))) : points;
    for (const [colour, width] of rings) this.stroke(rows, "dots", { colour, width });
  }
}
