import { html, nothing, type TemplateResult } from "lit";
import type { Choke, Position, Sightline } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { DataExport, Key, Lead, Pin } from "../tools/tool";
import { choice, swatch } from "../ui/controls";
import { duration, metres } from "../ui/format";
import { BalanceTool } from "./balance-tool";
import { paintLines, teamColour, teamKeys } from "./spawns";

type List = "longest" | "narrow" | "chokes";

const LISTS: [List, string][] = [
  ["longest", "Longest"],
  ["narrow", "Narrow"],
  ["chokes", "Choke points"],
];
const NOTES: Record<List, string> = {
  longest: "Of several lines that run the same way through one space, only the longest is listed.",
  narrow: "Lines over a hundred times as long as the gap that they pass through is wide.",
  chokes: "Where passages are narrowest. Gaps beside small cover are left out. Times are to the middle.",
};

/** The longest and the narrowest sightlines, and the choke points. */
export class SightTool extends BalanceTool {
  readonly hint = "Click a row to see where to stand.";
  readonly options = new Options(
    { list: "longest" as List, row: 0 },
    { list: LISTS.map(([list]) => list) },
    this.bench.changed,
  );
  readonly #lines: Query<"sightlines"> = this.bench.query("background");
  readonly #chokes: Query<"chokes"> = this.bench.query("background");

  get #list(): List {
    return this.options.values.list;
  }

  get #rows(): (Sightline | Choke)[] | undefined {
    return this.#list === "chokes" ? this.#chokes.value?.chokes : this.#lines.value?.[this.#list];
  }

  get #picked(): Sightline | Choke | undefined {
    return this.#rows?.[this.options.values.row] ?? this.#rows?.[0];
  }

  sync(): void {
    const { snapshot, brief } = this.bench.project;
    if (this.#list === "chokes")
      this.#chokes.want(snapshot, [brief.markers.teams, brief.settings], () => ({ type: "chokes", brief }));
    else this.#lines.want(snapshot, [], () => ({ type: "sightlines" }));
  }

  work(): Work[] {
    return [this.#list === "chokes" ? this.#chokes : this.#lines];
  }

  lead(): Lead {
    const [first] = this.#rows ?? [];
    if (!this.#rows) return ["…", "No answer yet."];
    if (this.#list === "narrow" && this.bench.storeys.heights)
      return ["–", "Narrow lines are found only in flat levels, where sight is exact."];
    if (!first)
      return [
        "None",
        this.#list === "chokes"
          ? "of the level's passages is a choke point."
          : "of the level's long sightlines is narrow.",
      ];
    if ("width" in first)
      return [
        this.#metres(first.width),
        "is the width of the narrowest choke point.",
        this.#chokes.value?.problems.map((problem) => `${problem}.`).join(" "),
      ];
    return first.gap == null
      ? [this.#metres(first.length), "is the longest line between two places where one can stand."]
      : [
          this.#metres(first.gap),
          `is the gap that a sightline of ${this.#metres(first.length)} passes through.`,
        ];
  }

  panel(): TemplateResult {
    const { options } = this;
    const headings = {
      longest: ["Length"],
      narrow: ["Length", "Gap"],
      chokes: ["Width", "First there", "By"],
    }[this.#list];
    const row = (item: Sightline | Choke, index: number): TemplateResult =>
      html`<tr class=${item === this.#picked ? "current" : ""} @click=${() => options.set({ row: index })}>
        <th scope="row"><button class="link" title="Show it">${index + 1}</button></th>
        ${this.#figures(item).map((figure) => html`<td>${figure}</td>`)}
      </tr>`;
    const table = html`<table class="results" aria-label=${this.#list === "chokes" ? "Choke points" : "Sightlines"}>
      <thead><tr><th scope="col">Rank</th>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${this.#rows?.map(row)}</tbody>
    </table>`;
    return html`${choice("List", LISTS, this.#list, (list) => options.set({ list, row: 0 }))}
      ${this.#rows?.length ? table : nothing}
      <p class="note">${NOTES[this.#list]}</p>`;
  }

  exports(): DataExport[] {
    const [title, { request }] =
      this.#list === "chokes"
        ? (["Choke points", this.#chokes] as const)
        : (["Sightlines", this.#lines] as const);
    return (["csv", "geojson"] as const).map((format) => ({ title, format, requests: [request] }));
  }

  legend(): Key[] {
    const { palette } = this.bench;
    const line: Key = {
      text: this.#list === "chokes" ? "Choke point" : "Sightline",
      colour: palette.blind,
      look: "line",
    };
    return [
      line,
      ...(this.#list === "chokes"
        ? []
        : [{ text: "Where to stand", colour: palette.blind, look: "dot" } as const]),
      ...teamKeys(this.bench),
    ];
  }

  override pins(): Pin[] {
    const pins = (this.#rows ?? []).map((item, index): Pin => {
      const [from, to] = item.ends;
      const [at, picked]: [Position, boolean] = [
        from.map((value, i) => (value + (to[i] ?? value)) / 2) as Position,
        item === this.#picked,
      ];
      const size = this.#metres("width" in item ? item.width : item.length);
      return {
        text: picked ? `${index + 1} · ${size}` : String(index + 1),
        at,
        look: picked ? "tag" : "tag later",
      };
    });
    return [
      ...pins.filter(({ look }) => look === "tag"),
      ...pins.filter(({ look }) => look !== "tag"),
      ...super.pins(),
    ];
  }

  protected override paintLines(sheet: Sheet): void {
    const [{ painter, palette }, picked, chokes] = [sheet, this.#picked, this.#list === "chokes"];
    paintLines(
      sheet,
      this.#rows?.map(({ ends }) => ends) ?? [],
      rgba(palette.blind, chokes ? 0.8 : 0.4),
      chokes ? 3 : 1.25,
    );
    paintLines(sheet, picked ? [picked.ends] : [], rgba(palette.blind), chokes ? 5 : 2.5);
    if (!chokes) painter.discs(picked?.ends, [rgba(palette.paper), 15], [rgba(palette.blind), 11]);
  }

  #metres(units: number): string {
    return metres(units * this.bench.project.scene.settings.metres_per_unit);
  }

  #figures(item: Sightline | Choke): (string | TemplateResult)[] {
    if ("length" in item)
      return [item.length, ...(item.gap == null ? [] : [item.gap])].map((units) => this.#metres(units));
    const teams = this.#chokes.value?.teams ?? [];
    const times = item.arrivals.flatMap((seconds, i) =>
      seconds == null ? [] : [{ seconds, team: teams[i] ?? "" }],
    );
    const [first, second] = times.sort((a, b) => a.seconds - b.seconds);
    const who = first
      ? html`<span class="winner">${swatch(teamColour(this.bench, first.team), "dot")}${first.team}, ${duration(first.seconds)}</span>`
      : "–";
    return [this.#metres(item.width), who, first && second ? duration(second.seconds - first.seconds) : "–"];
  }
}
