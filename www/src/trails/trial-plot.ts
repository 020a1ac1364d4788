// The figures of a roadmap study, and their plot.
import type { Point, Trial } from "../../generated/api";
import { type Palette, seriesColour } from "../map/palette";
import type { Key, Plot } from "../tools/tool";
import { figure, percent } from "../ui/format";
import { type Markup, svg } from "../ui/svg";

export type Measure = "success" | "stretch" | "build_ms" | "plan_ms" | "checks";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });
const milliseconds = (value: number): string => (value < 0.1 ? "<0.1" : value.toFixed(value < 10 ? 1 : 0));

/** Each with its title, its column's head, and how it is written. */
export const MEASURES: [Measure, string, string, (value: number) => string][] = [
  ["success", "Routes found", "Found", (share) => percent(share, 0)],
  ["stretch", "Relative length", "Length", (ratio) => `${ratio < 10 ? ratio.toFixed(2) : figure(ratio)}×`],
  ["build_ms", "Build time, ms", "Build", milliseconds],
  ["plan_ms", "Planning time, ms", "Plan", milliseconds],
  ["checks", "Collision checks", "Checks", (checks) => compact.format(checks)],
];

/** One trial for each method, with its means over the environments. A length is the mean of the routes found. */
export function pooled(trials: Trial[]): Trial[] {
  const firsts = trials.filter((trial, i) => trials.findIndex(({ method }) => method === trial.method) === i);
  return firsts.map((first) => {
    const own = trials.filter(({ method }) => method === first.method);
    const mean = (value: (trial: Trial) => number): number =>
      own.reduce((sum, trial) => sum + value(trial), 0) / own.length;
    const success = mean((trial) => trial.success);
    return {
      ...first,
      success,
      stretch: success > 0 ? mean((trial) => trial.success * (trial.stretch ?? 0)) / success : null,
      build_ms: mean((trial) => trial.build_ms),
      plan_ms: mean((trial) => trial.plan_ms),
      checks: mean((trial) => trial.checks),
    };
  });
}

export function trialPlot(trials: Trial[], measure: Measure, palette: Palette): Plot {
  const [, title = "", , format = String] = MEASURES.find(([own]) => own === measure) ?? [];
  const colourOf = (withTrails: boolean): string => seriesColour(palette, withTrails ? 2 : 0);
  // A length's bar starts at the shortest route.
  const [base, values] = [Number(measure === "stretch"), trials.map((trial) => trial[measure])];
  const most = measure === "success" ? 1 : Math.max(...values.map((value) => (value ?? 0) - base), 1e-9);
  const draw = ([width, height]: Point): Markup => {
    const [left, row] = [138, Math.min(height / trials.length, 32)];
    const bars = trials.map(({ method, uses_trails }, i) => {
      const [value, y] = [values[i], row * (i + 0.5)];
      const length = Math.max(((width - left - 48) * ((value ?? base) - base)) / most, 1);
      return svg`<text x="${left - 6}" y="${y + 4}" text-anchor="end">${method}</text>
${value != null && svg`<rect x="${left}" y="${y - 0.33 * row}" width="${length}" height="${0.66 * row}" rx="1.5" fill="${colourOf(uses_trails)}"/>`}
<text x="${left + length + 5}" y="${y + 4}" fill="${palette.ink}">${value == null ? "no route" : format(value)}</text>`;
    });
    return svg`<g font-size="11" fill="${palette.muted}">${bars}</g>`;
  };
  const kinds = [false, true].filter((withTrails) =>
    trials.some(({ uses_trails }) => uses_trails === withTrails),
  );
  const keys = kinds.map(
    (withTrails): Key => ({
      text: withTrails ? "With trails" : "Without trails",
      colour: colourOf(withTrails),
      look: "fill",
    }),
  );
  return {
    title,
    note: measure === "stretch" ? "Of the routes that were found, over the shortest. Bars start at 1." : "",
    keys,
    draw,
  };
}
