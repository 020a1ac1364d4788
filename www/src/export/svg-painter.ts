import type { Point } from "../../generated/api";
import {
  type FillStyle,
  type FloodStyle,
  type HeatStyle,
  Painter,
  type Rows,
  STROKE_ROWS,
  type StrokeKind,
  type StrokeStyle,
} from "../map/painter";
import type { Colour } from "../map/palette";
import type { Viewport } from "../map/viewport";
import { Markup, short, svg } from "../ui/svg";

export function hatch(id: string, colour: string): Markup {
  return svg`<pattern id="${id}" width="5.66" height="5.66" patternUnits="userSpaceOnUse" patternTransform="rotate(-45)"><path d="M2.83 0V5.66" stroke="${colour}"/></pattern>`;
}

function hex(colour: Colour): string {
  return `#${colour
    .slice(0, 3)
    .map((value) =>
      Math.round(255 * value)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;
}

/** Paints as paths. What only a shader can paint comes as a picture. */
export class SvgPainter extends Painter {
  readonly parts: Markup[] = [];

  constructor(
    private readonly viewport: Viewport,
    private readonly raster: (compose: (painter: Painter) => void) => Markup,
  ) {
    super();
  }

  fill(rows: Rows, { colour, ink, grid, until = 0 }: FillStyle, kind = "triangles"): void {
    const path = this.#path(rows, kind === "fog" ? 7 : 6, (row) =>
      (row[6] ?? 0) <= until ? [0, 1, 2].map((i) => pointOf(row, i)) : [],
    );
    if (!path) return;
    const id = `shape-${this.parts.length}`;
    const hatched =
      ink &&
      !grid &&
      svg`${hatch(`${id}-hatch`, hex(ink))}<use href="#${id}" fill="url(#${id}-hatch)" opacity="${ink[3]}"/>`;
    this.parts.push(
      svg`<g fill="${hex(colour)}" fill-opacity="${colour[3]}"><path id="${id}" d="${path}"/>${hatched}</g>`,
    );
  }

  stroke(rows: Rows, kind: StrokeKind, { colour, width, dash, until = 0 }: StrokeStyle): void {
    const path =
      kind === "route"
        ? this.#route(rows, until)
        : this.#path(rows, STROKE_ROWS[kind][0], (row) => [
            pointOf(row, STROKE_ROWS[kind][1]),
            pointOf(row, STROKE_ROWS[kind][2]),
          ]);
    if (!path) return;
    const ends = dash ? svg`stroke-dasharray="${1.1 * dash} ${0.9 * dash}"` : svg`stroke-linecap="round"`;
    this.parts.push(
      svg`<path d="${path}" fill="none" stroke="${hex(colour)}" stroke-opacity="${colour[3]}" stroke-width="${width}" ${ends}/>`,
    );
  }

  heat(rows: Rows, style: HeatStyle): void {
    this.parts.push(this.raster((painter) => painter.heat(rows, style)));
  }

  flood(floor: Float64Array, teams: [Float64Array, Colour][], style: FloodStyle): void {
    this.parts.push(this.raster((painter) => painter.flood(floor, teams, style)));
  }

  #route(rows: Rows, until: number): Markup | undefined {
    const legs: number[] = [];
    for (let i = 0; rows && i + 6 <= rows.length; i += 3) {
      const [x = 0, y = 0, from = 0, nextX = 0, nextY = 0, to = 0] = rows.subarray(i, i + 6);
      const share = to > until ? (until - from) / (to - from) : 1;
      if (from <= until) legs.push(x, y, x + (nextX - x) * share, y + (nextY - y) * share);
    }
    return this.#path(new Float64Array(legs), 4, (row) => [pointOf(row, 0), pointOf(row, 1)]);
  }

  #path(rows: Rows, width: number, pointsOf: (row: Float64Array) => Point[]): Markup | undefined {
    let text = "";
    for (let i = 0; rows && i < rows.length; i += width) {
      const pixels = pointsOf(rows.subarray(i, i + width)).map((point) =>
        this.viewport.toScreen(point).map(short).join(" "),
      );
      if (pixels.length > 0) text += `M${pixels.join(" ")}`;
    }
    return text ? new Markup(text) : undefined;
  }
}

function pointOf(row: Float64Array, index: number): Point {
  return [row[2 * index] ?? 0, row[2 * index + 1] ?? 0];
}
