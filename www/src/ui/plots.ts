// Plots as SVG, for panels and for exported pictures.
import type { Point } from "../../generated/api";
import type { Palette } from "../map/palette";
import { roundUp } from "../map/viewport";
import type { Plot } from "../tools/tool";
import type { ChartSpec, Curve } from "./chart";
import { type Markup, short, svg } from "./svg";

export const MARGINS = { left: 44, right: 20, top: 8, bottom: 22 };

/** An upright line at each x, with its label under it. */
export function gridLines(ticks: [x: number, label: string][], height: number, { muted }: Palette): Markup {
  const line = ([x, label]: [number, string]): Markup =>
    svg`<path d="M${x} ${MARGINS.top}V${height - MARGINS.bottom}" stroke="${muted}" opacity=".2"/><text x="${x}" y="${height - 6}" text-anchor="middle">${label}</text>`;
  return svg`<g font-size="11" fill="${muted}">${ticks.map(line)}</g>`;
}

/** The whole of every curve. A band has the least and the greatest x at each y. */
export function curvePlot(
  {
    span,
    format,
    stepped,
    curves,
  }: Pick<ChartSpec, "span" | "format" | "stepped"> & { curves: (Curve & { band?: number[][] })[] },
  [width, height]: Point,
  palette: Palette,
): Markup {
  const { left, right, top, bottom } = MARGINS;
  const [wide, high] = [width - left - right, height - top - bottom];
  const down = (share: number): number => top + high * (1 - share);
  const pixels = (x: number[], y: number[]): string[][] =>
    x.map((at, i) => [short((wide * at) / span), short(down(y[i] ?? 0))]);
  const line = ({
    x,
    y,
    colour,
    strong,
    band: [low = [], high = []] = [],
  }: (typeof curves)[number]): Markup => {
    const steps = pixels(x, y).map(([px, py], i) =>
      i === 0 ? `M${px} ${py}` : stepped ? `H${px}V${py}` : `L${px} ${py}`,
    );
    const band = [...pixels(low, y), ...pixels(high, y).reverse()].join(" ");
    return svg`${band && svg`<polygon points="${band}" fill="${colour}" opacity=".18"/>`}<path d="${steps.join("")}" stroke="${colour}" stroke-width="${strong ? 2.5 : 1.5}"/>`;
  };
  const shares = [0, 0.25, 0.5, 0.75, 1].map(
    (y) =>
      svg`<path d="M${left} ${down(y)}h${wide}" stroke="${palette.muted}" opacity=".2"/><text x="${left - 8}" y="${down(y) + 4}" text-anchor="end">${100 * y}%</text>`,
  );
  const step = roundUp((span * 64) / wide);
  const ticks = Array.from({ length: Math.floor(span / step) + 1 }, (_, i): [number, string] => [
    left + (wide * i * step) / span,
    format(i * step),
  ]);
  return svg`${gridLines(ticks, height, palette)}<g font-size="11" fill="${palette.muted}">${shares}</g>
<svg x="${left}" width="${wide}" height="${height}" fill="none" stroke-linejoin="round">${curves.map(line)}</svg>`;
}

/** The timeline's chart, as a plot. */
export function plotOf(spec: ChartSpec, palette: Palette): Plot {
  const keys = spec.curves.map(({ name, colour }) => ({ text: name, colour, look: "line" }) as const);
  return { title: spec.title, note: spec.note, keys, draw: (size) => curvePlot(spec, size, palette) };
}
