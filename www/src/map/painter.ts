import type { FillPaint, FloodPaint, HeatPaint, Point, StrokePaint } from "../../generated/api";
import type { Colour } from "./palette";

export type Rows = Float64Array | undefined;
export type FillStyle = Omit<FillPaint, "layer">;
export type StrokeStyle = Omit<StrokePaint, "layer">;
export type FloodStyle = Omit<FloodPaint, "floor" | "teams">;
export type HeatStyle = Omit<HeatPaint, "layer">;
export type StrokeKind = "dots" | "lines" | "rims" | "route" | "walls";

/** Takes one picture's paints, bottom first. */
export abstract class Painter {
  abstract fill(rows: Rows, style: FillStyle, kind?: "triangles" | "fog"): void;
  abstract stroke(rows: Rows, kind: StrokeKind, style: StrokeStyle): void;
  /** Rows of a triangle and its value. */
  abstract heat(rows: Rows, style: HeatStyle): void;
  abstract flood(floor: Float64Array, teams: [Float64Array, Colour][], style: FloodStyle): void;

  /** Discs of one colour inside another, outermost first, as `[colour, width]`. */
  discs(points: Point[] | Rows, ...rings: [Colour, number][]): void {
    const rows = Array.isArray(points) ? new Float64Array(points.flat()) : points;
    for (const [colour, width] of rings) this.stroke(rows, "dots", { colour, width });
  }
}
