import type { GraphCost, Point } from "../../generated/api";
import type { Palette } from "../map/palette";
import type { Plot } from "../tools/tool";
import { figure } from "../ui/format";
import { type Markup, svg } from "../ui/svg";
import { type Measure, signed } from "./names";
import { colourOf, titleOf } from "./workspace";

const NAMES_WIDTH = 62;
const VALUES_WIDTH = 62;

/** A bar for each graph, with its value beside it. */
export function costPlot(costs: GraphCost[], { title, note, unit, of }: Measure, palette: Palette): Plot {
  const values = costs.map((cost) => of(cost) ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const draw = ([width, height]: Point): Markup => {
    const across = (value: number): number =>
      NAMES_WIDTH + ((width - NAMES_WIDTH - VALUES_WIDTH) * (value - low)) / (high - low || 1);
    const row = height / costs.length;
    const bars = costs.map((cost, i) => {
      const [value, y] = [of(cost), row * (i + 0.5)];
      const [from, to] = [across(Math.min(value ?? 0, 0)), across(Math.max(value ?? 0, 0))];
      const text =
        value === undefined ? "no route" : unit === "%" ? `${signed(value)}%` : `${figure(value)} ${unit}`;
      return svg`<text y="${y + 4}" fill="${palette.muted}">${titleOf(cost.method)}</text>
<rect x="${from}" y="${y - 0.3 * row}" width="${Math.max(to - from, 1)}" height="${0.6 * row}" rx="2" fill="${colourOf(cost.method, palette)}"/>
<text x="${to + 6}" y="${y + 4}" fill="${palette.ink}">${text}</text>`;
    });
    return svg`<path d="M${across(0)} 0V${height}" stroke="${palette.muted}" opacity=".4"/><g font-size="11">${bars}</g>`;
  };
  return { title, note, keys: [], draw };
}
