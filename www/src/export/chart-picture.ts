import type { Palette } from "../map/palette";
import { roundUp } from "../map/viewport";
import type { Key } from "../tools/tool";
import type { ChartSpec, Curve } from "../ui/chart";
import { type Framed, framed } from "./figure";
import { type Markup, short, svg } from "./svg";

const [WIDTH, HEIGHT] = [820, 340];
const [LEFT, RIGHT, TOP, BOTTOM] = [56, 28, 10, 28];

/** The whole of every curve, wherever the playhead is. */
export function chartPicture(
  name: string,
  spec: ChartSpec,
  palette: Palette,
): { frame: Framed; markup: Markup } {
  const [wide, high] = [WIDTH - LEFT - RIGHT, HEIGHT - TOP - BOTTOM];
  const across = (x: number): number => (wide * x) / spec.span;
  const down = (share: number): number => TOP + high * (1 - share);
  const step = roundUp(spec.span / 8);
  const ticks = Array.from({ length: Math.floor(spec.span / step) + 1 }, (_, i) => i * step);
  const line = ({ x, y, colour, strong }: Curve): Markup => {
    const points = x.map((at, i) => {
      const [px, py] = [short(across(at)), short(down(y[i] ?? 0))];
      return i === 0 ? `M${px} ${py}` : spec.stepped ? `H${px}V${py}` : `L${px} ${py}`;
    });
    return svg`<path d="${points.join("")}" stroke="${colour}" stroke-width="${strong ? 2.5 : 1.25}"/>`;
  };
  const body = svg`<g font-size="11" fill="${palette.muted}">
${ticks.map((x) => svg`<path d="M${LEFT + across(x)} ${TOP}v${high}" stroke="${palette.muted}" opacity=".2"/><text x="${LEFT + across(x)}" y="${HEIGHT - 10}" text-anchor="middle">${spec.format(x)}</text>`)}
${[0, 0.25, 0.5, 0.75, 1].map((y) => svg`<path d="M${LEFT} ${down(y)}h${wide}" stroke="${palette.muted}" opacity=".2"/><text x="${LEFT - 8}" y="${down(y) + 4}" text-anchor="end">${100 * y}%</text>`)}
</g>
<svg x="${LEFT}" width="${wide}" height="${HEIGHT}" fill="none" stroke-linejoin="round">${spec.curves.map(line)}</svg>`;
  const keys = spec.curves.map(({ name, colour }): Key => ({ text: name, colour, look: "line" }));
  const frame = framed({
    title: `${name}: ${spec.title}`,
    caption: spec.note,
    keys,
    palette: { ...palette, page: palette.paper },
    size: [WIDTH, HEIGHT],
  });
  return { frame, markup: frame.around(body) };
}
