import type { Point, Strategy, Summary } from "../../generated/api";
import { type Palette, seriesColour } from "../map/palette";
import { roundUp } from "../map/viewport";
import type { Key, Plot } from "../tools/tool";
import { curvePlot, gridLines, MARGINS } from "../ui/plots";
import { type Markup, short, svg } from "../ui/svg";
import { MARKS, STRATEGIES } from "./limits";

interface Scale {
  /** From the level's units to what `format` takes. */
  factor: number;
  format(value: number): string;
  palette: Palette;
}

/** In the order of the table. */
function series(summaries: Summary[]): { summary: Summary; index: number; name: string }[] {
  return STRATEGIES.flatMap(([strategy, name], index) =>
    summaries.filter((summary) => summary.strategy === strategy).map((summary) => ({ summary, index, name })),
  );
}

function keysOf(summaries: Summary[], palette: Palette): Key[] {
  return series(summaries).map(({ name, index }) => ({
    text: name,
    colour: seriesColour(palette, index),
    look: "line",
  }));
}

/** The ends of a logarithmic axis. On a linear one, the farthest strategy would squeeze the others flat. */
function extent(summaries: Summary[], mark: number): [number, number] {
  const spreads = summaries.flatMap(({ lengths }) => lengths[mark] ?? []);
  const high = 1.05 * Math.max(...spreads.map(({ most }) => most), 0) || 1;
  return [
    Math.min(Math.max(0.95 * Math.min(...spreads.map(({ least }) => least)), high / 100), high / 2.5),
    high,
  ];
}

/** The strategy and the length under a pixel of the violins. */
export function violinAt(
  summaries: Summary[],
  mark: number,
  [width, height]: Point,
  [x, y]: Point,
): [Strategy | undefined, number] {
  const [row, [low, high]] = [
    Math.floor((summaries.length * (y - MARGINS.top)) / (height - MARGINS.top - MARGINS.bottom)),
    extent(summaries, mark),
  ];
  return [
    series(summaries)[row]?.summary.strategy,
    low * (high / low) ** ((x - MARGINS.right) / (width - 2 * MARGINS.right)),
  ];
}

export function violinPlot(summaries: Summary[], mark: number, { factor, format, palette }: Scale): Plot {
  const draw = ([width, height]: Point): Markup => {
    const [[low, high], wide, row] = [
      extent(summaries, mark),
      width - 2 * MARGINS.right,
      (height - MARGINS.top - MARGINS.bottom) / summaries.length,
    ];
    const across = (length: number): number =>
      MARGINS.right + (wide * Math.log(Math.max(length, low) / low)) / Math.log(high / low);
    const ticks: number[] = [];
    for (let tick = roundUp(low * factor); tick <= high * factor; tick = roundUp(1.01 * tick))
      ticks.push(tick);
    const violins = series(summaries).map(({ summary, index, name }, i) => {
      const [spread, y] = [summary.lengths[mark], MARGINS.top + row * (i + 0.5)];
      if (!spread) return undefined;
      const peak = Math.max(...spread.density.map(([, density]) => density));
      const side = (sign: number): string[] =>
        spread.density.map(
          ([length, density]) =>
            `${short(across(length))},${short(y + (sign * 0.45 * row * density) / peak)}`,
        );
      const onLeft = across(spread.median) > width / 2;
      const label = svg`<text x="${onLeft ? across(spread.least) - 6 : across(spread.most) + 6}" y="${y + 4}" font-size="11" fill="${palette.muted}" text-anchor="${onLeft ? "end" : "start"}">${name}</text>`;
      return svg`${label}<polygon points="${[...side(1), ...side(-1).reverse()].join(" ")}" fill="${seriesColour(palette, index)}" opacity=".75"/>
<path d="M${across(spread.lower_quartile)} ${y}H${across(spread.upper_quartile)}M${across(spread.median)} ${y - 6}v12" stroke="${palette.ink}" stroke-width="1.5"/>
${spread.extremes.map((length) => svg`<path d="M${across(length)} ${y + 0.2 * row}l3 5h-6z" fill="${palette.ink}"/>`)}
${spread.centre != null && svg`<circle cx="${across(spread.centre)}" cy="${y - 0.25 * row}" r="2.75" fill="${palette.paper}" stroke="${palette.ink}"/>`}`;
    });
    return svg`${gridLines(
      ticks.map((tick) => [across(tick / factor), format(tick)]),
      height,
      palette,
    )}${violins}`;
  };
  const note =
    "The axis is logarithmic. The bar has the quartiles and the median. ○ is the centre start, and ▲ an extreme one.";
  return { title: `Length to ${MARKS[mark]}`, note, keys: keysOf(summaries, palette), draw };
}

export function medianPlot(summaries: Summary[], { factor, format, palette }: Scale): Plot {
  const curves = series(summaries).map(({ summary: { curve }, index, name }) => {
    const column = (i: 1 | 2 | 3): number[] => curve.map((row) => row[i] * factor);
    return {
      name,
      colour: seriesColour(palette, index),
      strong: false,
      x: column(2),
      y: curve.map(([share]) => share),
      band: [column(1), column(3)],
    };
  });
  // The farthest strategy's tail would squeeze the others into a corner.
  const ends = curves.map(({ x }) => x.at(-1) ?? 0).sort((a, b) => a - b);
  const span = 1.2 * (ends[ends.length >> 1] || 1);
  const draw = (size: Point): Markup => curvePlot({ span, format, stepped: false, curves }, size, palette);
  return {
    title: "Median floor seen",
    note: "Each band holds the middle half of the tours.",
    keys: keysOf(summaries, palette),
    draw,
  };
}
