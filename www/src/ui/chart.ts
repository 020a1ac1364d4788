import uPlot from "uplot";
import type { Clock } from "../clock";
import type { Palette } from "../map/palette";
import { sameItems } from "../memo";

/** The width of the y axis and the margin on the right. The timeline's track lies between the same two. */
const GUTTERS = [48, 18] as const;

export interface Curve {
  name: string;
  colour: string;
  strong: boolean;
  x: number[];
  /** Shares, from 0 to 1. */
  y: number[];
}

export interface ChartSpec {
  title: string;
  note: string;
  /** Where the x axis ends. It covers the same run as the timeline. */
  span: number;
  format(x: number): string;
  stepped: boolean;
  curves: Curve[];
  /** The pointer is nearest to this curve, or has left the chart. */
  hover?(curve: number | undefined): void;
  pick?(curve: number): void;
}

/**
 * Shares against time or distance. The curves are drawn once, whole, and a veil over what lies past
 * the playhead makes them draw in step with it at no cost.
 */
export class Chart {
  readonly element = document.createElement("div");
  readonly #veil = document.createElement("div");
  #plot: uPlot | undefined;
  #spec: ChartSpec | undefined;
  #style: unknown[] = [];

  constructor(clock: () => Clock | undefined, changed: () => void) {
    this.element.className = "chart";
    this.element.role = "img";
    this.#veil.className = "veil";
    // Hovering only looks. Pressing moves the playhead, and chooses the curve.
    for (const type of ["pointermove", "pointerdown", "pointerleave"] as const) {
      this.element.addEventListener(type, (event) => {
        const [driven, aim] = [clock(), type === "pointerleave" ? undefined : this.#aim(event)];
        if (!driven) return;
        driven.peek = aim && aim.share * driven.duration;
        this.#spec?.hover?.(aim?.curve);
        if (aim && event.buttons === 1) driven.seek(aim.share * driven.duration);
        if (aim && type === "pointerdown") this.#spec?.pick?.(aim.curve);
        changed();
      });
    }
    new ResizeObserver(() => this.#plot?.setSize(this.#size())).observe(this.element);
  }

  show(spec: ChartSpec | undefined, palette: Palette, played: number): void {
    this.#veil.style.left = `${100 * played}%`;
    if (spec === this.#spec) return;
    this.#spec = spec;
    this.element.ariaLabel = spec?.title ?? "No chart yet";
    const style = [palette, spec?.format, ...(spec?.curves.map((curve) => curve.colour) ?? [])];
    if (!sameItems(this.#style, style)) {
      this.#style = style;
      this.#plot?.destroy();
      this.#plot = spec && new uPlot(this.#options(spec, palette), [[]], this.element);
      this.#plot?.over.append(this.#veil);
    }
    if (!spec || !this.#plot) return;
    for (const [i, series] of this.#plot.series.slice(1).entries())
      series.width = spec.curves[i]?.strong ? 2.5 : 1.25;
    const visible = ({ x, y }: Curve): uPlot.AlignedData => {
      const end = x.findIndex((value) => value > spec.span) + 1 || x.length;
      return [x.slice(0, end), y.slice(0, end)];
    };
    this.#plot.setData(uPlot.join(spec.curves.map(visible)));
  }

  #size(): { width: number; height: number } {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  #options({ curves, stepped, format }: ChartSpec, palette: Palette): uPlot.Options {
    const axis = {
      stroke: palette.muted,
      font: "11px system-ui, sans-serif",
      ticks: { show: false },
      grid: { stroke: `${palette.muted}30`, width: 1 },
    };
    const paths = stepped ? uPlot.paths.stepped?.({ align: 1 }) : uPlot.paths.linear?.();
    return {
      ...this.#size(),
      padding: [8, GUTTERS[1], 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: () => [0, this.#spec?.span ?? 1] }, y: { range: [0, 1.02] } },
      axes: [
        { ...axis, size: 22, space: 90, values: (_, ticks) => ticks.map(format) },
        { ...axis, size: GUTTERS[0], splits: [0, 0.5, 1], values: ["0%", "50%", "100%"] },
      ],
      series: [
        {},
        ...curves.map(({ colour }) => ({ stroke: colour, paths, spanGaps: true, points: { show: false } })),
      ],
    };
  }

  /** How far along the x axis the pointer is, from 0 to 1, and the curve nearest to it. */
  #aim(event: MouseEvent): { share: number; curve: number } | undefined {
    if (!this.#plot || !this.#spec) return undefined;
    const area = this.#plot.over.getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - area.x) / area.width, 0), 1);
    const [x, y] = [share * this.#spec.span, this.#plot.posToVal(event.clientY - area.y, "y")];
    // The curve that is already shown holds on a little, as curves that run together would flicker.
    const gaps = this.#spec.curves.map(
      (curve) =>
        Math.abs((curve.y[curve.x.findLastIndex((at) => at <= x)] ?? Number.POSITIVE_INFINITY) - y) -
        (curve.strong ? 0.02 : 0),
    );
    return { share, curve: gaps.indexOf(Math.min(...gaps)) };
  }
}
