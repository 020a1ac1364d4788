import { html, nothing } from "lit";
import type { TrailHeat, TrailPart, TrailsResponse } from "../../generated/api";
import { paintHeat } from "../balance/heat";
import { HEAT, heatKeys, rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { DataExport, Key, Pin } from "../tools/tool";
import { choice, numberField, selectField } from "../ui/controls";
import { count, duration, metres, percent } from "../ui/format";
import { resultTable, TrailTool } from "./trail-tool";

const MAPS: [TrailPart, string][] = [
  ["presence", "Presence"],
  ["events", "Events"],
  ["flow", "Flow"],
  ["clusters", "Clusters"],
];
const SPACINGS: Partial<Record<TrailPart, string>> = { flow: "Bundle within", clusters: "Radius" };
const LISTED = 8;

/** Where the walkers were: heat maps, flow lines and clusters. */
export class TrafficTool extends TrailTool {
  readonly hint = "Choose what to map. The filter narrows it to a team or a time.";
  readonly options = new Options(
    { map: "presence" as TrailPart, event: "", spacing: 0 },
    { map: MAPS.map(([map]) => map) },
    this.bench.changed,
  );

  get #heat(): TrailHeat | undefined {
    return this.found?.presence ?? this.found?.events ?? undefined;
  }

  /** A kind that has gone, as with its file, stands for all. */
  get #event(): string | undefined {
    return this.found?.event_kinds.find(([name]) => name === this.options.values.event)?.[0];
  }

  get #scale(): [number, number] {
    return this.found?.events ? [1, Math.max(this.#heat?.high ?? 0, 4)] : [0, this.#heat?.high || 1];
  }

  protected asked(): { parts: TrailPart[]; event?: string; spacing?: number } {
    const { map, spacing } = this.options.values;
    return {
      parts: map === "clusters" ? [map, "replay"] : [map],
      event: this.#event,
      spacing: spacing / this.unit || undefined,
    };
  }

  protected headline({ presence, events, flow, clusters, cluster_radius }: TrailsResponse): [string, string] {
    const cells = `cells ${metres((this.#heat?.spacing ?? 0) * this.unit)} wide`;
    if (presence)
      return [
        `≈ ${percent(presence.spread.share, 0)}`,
        `of the floor was visited, in ${cells}. The busiest holds ${duration(presence.spread.most ?? 0)} of ${duration(presence.total)}.`,
      ];
    if (events && events.total + events.missed === 0)
      return ["No events", "are in these trails. A log gives them in a column named event."];
    if (events)
      return [
        count(events.total, "event"),
        `fell on the floor${events.missed ? `, and ${events.missed} off it` : ""}. In ${cells}, the most in one is ${events.spread.most ?? 0}.`,
      ];
    if (flow)
      return [
        `${flow.most.toLocaleString("en")} times`,
        `is how often the busiest line was walked, with trails bundled within ${metres(flow.distance * this.unit)}.`,
      ];
    const [first] = clusters ?? [];
    const reach = metres((cluster_radius ?? 0) * this.unit);
    return first
      ? [percent(first.share), `of all time was spent in the densest cluster, within ${reach} of its middle.`]
      : ["No cluster", `has ten points within ${reach}.`];
  }

  protected results(found: TrailsResponse | undefined): unknown {
    const [{ options }, { map, spacing }] = [this, this.options.values];
    const kinds = (found?.event_kinds ?? []).map(([name, amount]): [string, string] => [
      name,
      `${name} (${amount})`,
    ]);
    const clusters = (found?.clusters ?? [])
      .slice(0, LISTED)
      .map(({ at, seconds, share }, i) => [
        html`<button class="link" @click=${() => this.bench.show(at)}>Cluster ${i + 1}</button>`,
        duration(seconds),
        percent(share),
      ]);
    const peak = this.#heat?.peak;
    return html`${choice("Map", MAPS, map, (chosen) => options.set({ map: chosen, spacing: 0 }))}
      ${map === "events" && kinds.length > 0 ? selectField("Event", [["", "All"], ...kinds], this.#event ?? "", (event) => options.set({ event })) : nothing}
      ${resultTable("Clusters", ["Densest first", "Time", "Of all"], clusters)}
      ${numberField({ label: SPACINGS[map] ?? "Cell size", unit: "m", value: spacing || undefined, min: 0.001, blank: "auto" }, (value = 0) => options.set({ spacing: value }))}
      ${peak ? html`<button class="link" @click=${() => this.bench.show(peak)}>Show the busiest cell</button>` : nothing}`;
  }

  exports(): DataExport[] {
    const [part = "presence", title = ""] = MAPS.find(([map]) => map === this.options.values.map) ?? [];
    const table = this.export(title, "csv", [part]);
    return part in SPACINGS ? [table, this.export(title, "geojson", [part])] : [table];
  }

  legend(): Key[] {
    const [{ found }, { palette }] = [this, this.bench];
    if (found?.flow)
      return found.flow.bands.map(({ range: [low, high] }, i) => ({
        text: `${i === 0 ? "Times walked: " : ""}${low === high ? low : `${low} to ${high}`}`,
        colour: this.#band(high)[0],
        look: "line",
      }));
    if (found?.clusters)
      return [...this.teamKeys(), { text: "Cluster, by its time", colour: palette.light, look: "dot" }];
    if (!this.#heat?.total) return [];
    const more = (this.#heat.spread.most ?? 0) > this.#scale[1];
    const keys = heatKeys(this.#scale, (value) =>
      found?.events ? String(Math.round(value)) : value === 0 ? "A moment" : duration(value),
    );
    return [
      { text: found?.events ? "None" : "Never visited", colour: palette.floor, look: "fill" },
      ...keys.map((key, i) =>
        i < 3 ? key : { ...key, text: `${key.text}${more ? " or more" : ""} in a cell` },
      ),
      ...(found?.events ? [{ text: "Event", colour: palette.ink, look: "dot" } as const] : []),
    ];
  }

  override pins(): Pin[] {
    return (this.found?.clusters ?? [])
      .slice(0, LISTED)
      .map(({ at }, i) => ({ text: String(i + 1), at, look: "tag" }));
  }

  /** The colour and the width of lines with so many passes. The darkest stops would vanish on dark floor. */
  #band(passes: number): [string, number] {
    const band = Math.min(Math.floor(5 * Math.sqrt(passes / (this.found?.flow?.most || 1))), 4);
    const ramp = this.bench.palette.paper === "#ffffff" ? HEAT.slice(1, 6).reverse() : HEAT.slice(2);
    return [ramp[band] ?? "", 1 + 0.55 * band * (band + 1)];
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, { found }] = [sheet, this];
    sheet.floor();
    paintHeat(sheet, {
      rows: this.#heat?.spread.picture,
      ramp: HEAT,
      scale: this.#scale,
      skipsZero: true,
      keys: [],
    });
    this.paintTrails(sheet, found?.replay, (found?.duration ?? 0) + 1, 0.35);
    sheet.walls();
    painter.discs(found?.events?.marks, [rgba(palette.paper), 5], [rgba(palette.ink), 3]);
    for (const { lines, range } of found?.flow?.bands ?? []) {
      const [colour, width] = this.#band(range[1]);
      painter.stroke(lines, "lines", { colour: rgba(colour), width });
    }
    for (const { at, seconds } of found?.clusters ?? []) {
      const size = 6 + 36 * Math.sqrt(seconds / (found?.clusters?.[0]?.seconds || 1));
      painter.discs([at], [rgba(palette.paper, 0.7), size + 3], [rgba(palette.light, 0.85), size]);
    }
  }
}
