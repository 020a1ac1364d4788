// How a field's values are coloured and written.
import type { FieldResponse, Figures, Unit } from "../../generated/api";
import { HEAT, heatKeys, type Palette, rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Key } from "../tools/tool";
import { duration, metres, percent, squareMetres } from "../ui/format";

export const FORMATS: Record<Unit, (value: number) => string> = {
  seconds: duration,
  share: percent,
  metres,
  "square-metres": squareMetres,
  ratio: (value) => value.toFixed(2),
  region: (value) => (value === 1 ? "inside" : "outside"),
};

export interface Heat {
  rows: Float64Array | undefined;
  ramp: string[];
  scale: [number, number];
  /** Floor whose value is 0 keeps its own colour, so that the least trace stands out. */
  skipsZero: boolean;
  keys: Key[];
}

/** The scale covers the earlier revision too, if there is one. */
export function heatOf(field: FieldResponse, shown: Figures, palette: Palette, inputs: string[] = []): Heat {
  const rows = shown.picture;
  if (field.unit === "region") {
    const [first, second, inside] = [palette.wash[0], palette.wash[1], palette.blind];
    const keys = [inside, first, second].flatMap((colour, i): Key[] => {
      const text = i === 0 ? field.name : inputs[i - 1] && `${inputs[i - 1]}, outside it`;
      return text ? [{ text, colour, look: "fill" }] : [];
    });
    return {
      rows,
      ramp: [first, first, first, second, second, inside, inside],
      scale: [0, 1],
      skipsZero: true,
      keys,
    };
  }
  const all = [field.spread, field.before]
    .flatMap((spread) => [spread?.least, spread?.most])
    .filter((value) => value != null);
  const [low, high] = all.length > 0 ? [Math.min(...all), Math.max(...all)] : [0, 1];
  const [scale, skipsZero]: [[number, number], boolean] = [
    [low, high > low ? high : low + 1],
    field.unit === "share",
  ];
  const keys = heatKeys(scale, (value) => (skipsZero && value === 0 ? "Barely" : FORMATS[field.unit](value)));
  return {
    rows,
    ramp: HEAT,
    scale,
    skipsZero,
    keys: skipsZero && low === 0 ? [{ text: "0%", colour: palette.floor, look: "fill" }, ...keys] : keys,
  };
}

export function changeOf({ unit }: FieldResponse, change: Figures, palette: Palette): Heat {
  const most = Math.max(-(change.least ?? 0), change.most ?? 0) || 1;
  const [less, more] = [seriesColour(palette, 0), palette.blind];
  const ramp = [less, less, palette.wash[0], palette.floor, palette.wash[1], more, more];
  const size = unit === "region" ? "" : ` by up to ${FORMATS[unit](most)}`;
  const keys = [`Less${size}`, "The same", `More${size}`].map(
    (text, i): Key => ({ text, colour: ramp[3 * i] ?? "", look: "fill" }),
  );
  return { rows: change.picture, ramp, scale: [-most, most], skipsZero: false, keys };
}

export function paintHeat({ painter }: Sheet, heat: Heat | undefined): void {
  if (!heat) return;
  painter.heat(heat.rows, {
    ramp: heat.ramp.map((colour) => rgba(colour)),
    scale: heat.scale,
    shown: [heat.skipsZero ? 1e-12 : -1e30, 1e30],
  });
}
