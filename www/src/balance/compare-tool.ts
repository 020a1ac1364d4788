import { html, nothing, type TemplateResult } from "lit";
import type { Comparison, Level, Revision, SightChange, TimeChange } from "../../generated/api";
import { NO_CHOICES } from "../document/project";
import { figureOf, sideRows } from "../edit/items";
import { once } from "../engine/lane";
import type { Query, Work } from "../engine/query";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import type { DataExport, Key, Lead } from "../tools/tool";
import { choice, fileButton } from "../ui/controls";
import { count, duration, sentence } from "../ui/format";
import { BalanceTool } from "./balance-tool";
import { changeOf, type Heat, heatOf, paintHeat } from "./heat";
import { followsTimeline, nameField, namesOf } from "./names";
import { paintLines } from "./spawns";
import { outcome, paintEvidence, verdictRow } from "./verdicts";

type Side = "before" | "after" | "change";
const SIDES: [Side, string][] = [
  ["before", "Before"],
  ["after", "After"],
  ["change", "Change"],
];

/** The sides of the earlier level that the later one does not have. */
const ghostRows = memo((...levels: [Level, Level]) => {
  const [before = [], after = []] = levels.map(({ shapes, walls }) => {
    const rows = sideRows([...shapes, ...walls].map(figureOf));
    return Array.from({ length: rows.length / 4 }, (_, i) => rows.subarray(4 * i, 4 * i + 4));
  });
  const kept = new Set(after.map(String));
  return new Float64Array(before.filter((side) => !kept.has(String(side))).flatMap((side) => [...side]));
});

/** What has changed since the level was opened, or since another revision. */
export class CompareTool extends BalanceTool {
  readonly hint = "Click a row to draw it. Dashed outlines are where the level was.";
  readonly options = new Options(
    { map: "", side: "change" as Side, row: "" },
    { side: SIDES.map(([side]) => side) },
    this.bench.changed,
  );
  readonly #query: Query<"compare"> = this.bench.query("background");
  readonly #map: Query<"field"> = this.bench.query("background");

  sync(): void {
    const [{ snapshot, brief, baseline: before }, name] = [this.bench.project, this.options.values.map];
    this.#query.want(snapshot, [brief, before], () => ({ type: "compare", brief, before }));
    if (name)
      this.#map.want(snapshot, [brief, before, name], () => ({
        type: "field",
        brief,
        name,
        before,
        picture: true,
      }));
    else this.#map.clear();
  }

  work(): Work[] {
    return [this.#query, this.#map];
  }

  lead(): Lead {
    const found = this.#query.value;
    if (!found) return ["…", "No answer yet."];
    const counts = [
      [[...found.rules, ...found.rules_removed, ...found.rules_added], "rule"],
      [found.timings, "timing"],
      [found.sightlines, "sightline"],
    ] as const;
    const total = counts.reduce((sum, [list]) => sum + list.length, 0);
    const [since, caveat] = [
      `since ${this.bench.project.baseline.name}`,
      found.problems.map(sentence).join(" "),
    ];
    const parts = counts.filter(([list]) => list.length > 0).map(([list, noun]) => count(list.length, noun));
    return total > 0
      ? [count(total, "change"), `${since}: ${parts.join(", ")}.`, caveat]
      : ["No change", `in timings, sightlines or rules ${since}.`, caveat];
  }

  panel(): TemplateResult {
    const [{ project }, { options }, found] = [this.bench, this, this.#query.value];
    const { map, side } = options.values;
    const { formulas } = project.questions;
    const maps = [
      ...new Set([...namesOf(project.scene, "field"), ...formulas.map(({ name }) => name)]),
    ].filter((name) => !followsTimeline(formulas, name));
    const keep = (): void =>
      project.compareWith({
        ...project.scene,
        name: `the revision of ${new Date().toLocaleTimeString(undefined, { timeStyle: "short" })}`,
      });
    return html`${found ? this.#tables(found) : nothing}
      <section>
        ${nameField("Heat map", maps, map, (name) => options.set({ map: name }), "None")}
        ${map ? html`${choice("Revision", SIDES, side, (chosen) => options.set({ side: chosen }))}<p class="note">Before and after have one colour scale.</p>` : nothing}
      </section>
      <section>
        <h3>Compare with</h3>
        <div class="buttons"><button @click=${keep}>The level as it is now</button>${fileButton("A file…", "Earlier revision", (files) => this.#open(files))}</div>
      </section>`;
  }

  exports(): DataExport[] {
    const requests = [this.#query.request];
    const tables = ["Timings", "Sightlines", "Rules"].map(
      (name): DataExport => ({
        title: `Changed ${name.toLowerCase()}`,
        format: "csv",
        table: name,
        requests,
      }),
    );
    return [...tables, { title: "Changed sightlines", format: "geojson", requests }];
  }

  legend(): Key[] {
    const { palette } = this.bench;
    const lines: Key[] = this.#timing
      ? [
          { text: "Route before", colour: palette.muted, look: "line" },
          { text: "Route after", colour: palette.ink, look: "line" },
        ]
      : [
          { text: "Opened", colour: palette.blind, look: "line" },
          { text: "Closed", colour: seriesColour(palette, 0), look: "line" },
        ];
    return [
      ...(this.#heat
        ? [
            ...this.#heat.keys.filter(({ text }) => text !== "0%"),
            { text: "No value", colour: palette.muted, look: "hatch" } as const,
          ]
        : []),
      ...lines,
      { text: "Where the level was", colour: palette.ink, look: "dash" },
    ];
  }

  protected override paintFloor(sheet: Sheet): void {
    const heat = this.#heat;
    if (heat)
      sheet.painter.fill(sheet.plan?.floor, {
        colour: rgba(sheet.palette.floor),
        ink: rgba(sheet.palette.muted, 0.6),
      });
    paintHeat(sheet, heat && { ...heat, skipsZero: false });
  }

  protected override paintLines(sheet: Sheet): void {
    const [{ painter, palette }, { project }, found, { row }] = [
      sheet,
      this.bench,
      this.#query.value,
      this.options.values,
    ];
    painter.stroke(ghostRows(project.baseline.level, project.scene.level), "lines", {
      colour: rgba(palette.ink),
      width: 1.5,
      dash: 3,
    });
    const [timing, rule] = [this.#timing, found?.rules.find(({ after }) => after.name === row)];
    if (rule) paintEvidence(sheet, [rule.after]);
    if (timing) {
      paintLines(sheet, [timing.routes[0]], rgba(palette.muted, 0.8), 5);
      paintLines(sheet, [timing.routes[1]], rgba(palette.ink), 2);
    }
    for (const change of timing || rule ? [] : (found?.sightlines ?? [])) {
      const picked = idOf(change) === row;
      paintLines(
        sheet,
        [change.ends],
        rgba(change.opened ? palette.blind : seriesColour(palette, 0)),
        picked ? 4 : 1.5,
      );
    }
  }

  get #timing(): TimeChange | undefined {
    return this.#query.value?.timings.find(({ name }) => name === this.options.values.row);
  }

  get #heat(): Heat | undefined {
    const [field, { side, map }, { palette }] = [this.#map.value, this.options.values, this.bench];
    if (field?.name !== map || !field.before || !field.change) return undefined;
    return side === "change"
      ? changeOf(field, field.change, palette)
      : heatOf(field, side === "before" ? field.before : field.spread, palette);
  }

  async #open(files: File[]): Promise<void> {
    try {
      const { scene } = await once("open", files, this.bench.project.scene.source?.choices ?? NO_CHOICES);
      this.bench.project.compareWith({
        ...scene,
        name: scene.source?.file ?? files[0]?.name ?? scene.name,
      } satisfies Revision);
    } catch (error) {
      this.bench.tell({ text: sentence((error as Error).message), alert: true });
    }
  }

  #tables({ rules, rules_removed, rules_added, timings, sightlines }: Comparison): TemplateResult {
    const { options } = this;
    const pick = (id: string) => (): void => options.set({ row: options.values.row === id ? "" : id });
    const row = (id: string, name: string, ...cells: string[]): TemplateResult =>
      html`<tr class=${id === options.values.row ? "current" : ""} @click=${pick(id)}><th scope="row" class="wraps"><button class="plain">${name}</button></th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
    const table = (title: string, headings: string[], rows: TemplateResult[]): unknown =>
      rows.length > 0
        ? html`<table class="results" aria-label=${title}><thead><tr>${[title, ...headings].map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead><tbody>${rows}</tbody></table>`
        : nothing;
    const time = ({ name, before, after }: TimeChange): TemplateResult => {
      const moved =
        before == null || after == null
          ? ""
          : `${after < before ? "−" : "+"}${duration(Math.abs(after - before))}`;
      return row(
        name,
        name,
        ...[before, after].map((seconds) => (seconds == null ? "none" : duration(seconds))),
        moved,
      );
    };
    return html`${table(
      "Changed rules",
      ["Now"],
      rules.map(({ before, after }) =>
        verdictRow(
          { ...after, message: `${after.message}; was: ${outcome(before).toLowerCase()}` },
          after.name === options.values.row,
          pick(after.name),
        ),
      ),
    )}
      ${table("Edited rules", [""], [...rules_removed.map((name) => row(name, name, "removed")), ...rules_added.map((name) => row(name, name, "added"))])}
      ${table("Changed timings", ["Before", "After", ""], timings.map(time))}
      ${table(
        "Changed sightlines",
        [""],
        sightlines.map((change) => row(idOf(change), change.name, change.opened ? "opened" : "closed")),
      )}`;
  }
}

function idOf({ name, opened }: SightChange): string {
  return `${name} ${opened}`;
}
