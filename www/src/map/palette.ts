import type { FillPaint } from "../../generated/api";

export type Colour = FillPaint["colour"];

/** The colours of the map and its charts, as `#rrggbb`. Hues are Okabe and Ito's colour-blind-safe set. */
export interface Palette {
  /** What lies outside the level. */
  page: string;
  floor: string;
  grid: string;
  fog: string;
  wall: string;
  edge: string;
  /** Level geometry in the 3D view. */
  solid: string;
  unwalkable: string;
  glass: string;
  door: string;
  light: string;
  blind: string;
  /** Stands out from the floor. `paper` stands out from it in turn. */
  ink: string;
  paper: string;
  muted: string;
  series: string[];
  /** Faint forms of the first two series. */
  wash: [string, string];
}

export const PALETTES = {
  dark: {
    page: "#0c1017",
    floor: "#303d52",
    grid: "#384760",
    fog: "#141a25",
    wall: "#4b586d",
    edge: "#8d9cb4",
    solid: "#66748c",
    unwalkable: "#1f5a63",
    glass: "#a9e5e0",
    door: "#e0a36a",
    light: "#ffd166",
    blind: "#f07a3c",
    ink: "#f4f7fb",
    paper: "#0c1017",
    muted: "#97a4b8",
    wash: ["#3a5f80", "#6b5c42"],
    series: ["#56b4e9", "#f0a11c", "#2bc497", "#dd8dbb", "#f0e442", "#f07a3c", "#8f9bff", "#b9c2cf"],
  },
  light: {
    page: "#e9ecf1",
    floor: "#ffffff",
    grid: "#eef1f6",
    fog: "#b4bdcb",
    wall: "#566175",
    edge: "#2c3545",
    solid: "#aab3c2",
    unwalkable: "#c3ebe8",
    glass: "#3aa6a0",
    door: "#a8601c",
    light: "#f5b400",
    blind: "#d55e00",
    ink: "#141b27",
    paper: "#ffffff",
    muted: "#586478",
    wash: ["#bcd9ea", "#f5dfb8"],
    series: ["#0072b2", "#d98a00", "#009e73", "#c2609a", "#9a9000", "#d55e00", "#56b4e9", "#667085"],
  },
} satisfies Record<string, Palette>;

/** From least to most. These are stops of van der Walt and Smith's viridis, which is safe for colour-blind readers. */
export const HEAT = ["#440154", "#443983", "#31688e", "#21918c", "#35b779", "#90d743", "#fde725"];

/** Four steps of the heat ramp, for a legend. */
export function heatKeys(
  [low, high]: [number, number],
  format: (value: number) => string,
): { text: string; colour: string; look: "fill" }[] {
  return [0, 2, 4, 6].map((stop) => ({
    text: format(low + ((high - low) * stop) / 6),
    colour: HEAT[stop] ?? "",
    look: "fill",
  }));
}

export function seriesColour(palette: Palette, index: number): string {
  return palette.series[index % palette.series.length] ?? palette.ink;
}

export function rgba(hex: string, opacity = 1): Colour {
  const channel = (at: number): number => Number.parseInt(hex.slice(at, at + 2), 16) / 255;
  return [channel(1), channel(3), channel(5), opacity];
}
