import { html, nothing, type TemplateResult } from "lit";
import type { ExportFormat, TrailPart, TrailReplay, TrailsResponse } from "../../generated/api";
import type { RequestOf } from "../engine/messages";
import type { Query, Work } from "../engine/query";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Bench, DataExport, Key, Lead, Pin, Tool } from "../tools/tool";
import { count, percent, sentence } from "../ui/format";
import { filterPanel } from "./filter-panel";
import { hasTrails, laidTrails, setTrails } from "./trails";

export const SIMULATION = { walkers: 60, seed: 1 };

type Asked = Pick<RequestOf<"trails">, "parts" | "event" | "area" | "walker" | "spacing">;

/** A tool that asks one thing of the scene's trails. */
export abstract class TrailTool implements Tool {
  abstract readonly hint: string;
  protected readonly query: Query<"trails">;
  readonly #laid = laidTrails();

  constructor(readonly bench: Bench) {
    // All share a worker, which keeps the trails as they lie on the level.
    this.query = bench.query("background");
  }

  get stale(): boolean {
    return this.query.lagging;
  }

  get found(): TrailsResponse | undefined {
    return this.query.value;
  }

  get unit(): number {
    return this.bench.project.scene.settings.metres_per_unit;
  }

  protected get empty(): boolean {
    return !hasTrails(this.#laid(this.bench.project));
  }

  protected abstract asked(): Asked;
  /** The figure and the sentence, once there is an answer. */
  protected abstract headline(found: TrailsResponse): [string, string] | undefined;
  protected abstract results(found: TrailsResponse | undefined): unknown;
  abstract paint(sheet: Sheet): void;
  abstract legend(): Key[];

  sync(): void {
    this.ask(this.query, this.asked());
  }

  protected ask(query: Query<"trails">, asked: Asked): void {
    const [{ snapshot, brief }, trails] = [this.bench.project, this.#laid(this.bench.project)];
    if (this.empty) query.clear();
    else
      query.want(snapshot, [brief, trails, JSON.stringify(asked)], () => ({
        ...asked,
        type: "trails",
        brief,
        trails,
        picture: true,
        remember: true,
      }));
  }

  work(): Work[] {
    return [this.query];
  }

  pins(): Pin[] {
    return [];
  }

  lead(): Lead {
    const { found } = this;
    if (this.empty) return ["No trails", "yet. Add a playtest's log, or try it with simulated walkers."];
    const headline = found && this.headline(found);
    return found && headline
      ? [...headline, doubts(found)]
      : [this.query.error ? "–" : "…", "Laying the trails on the level."];
  }

  panel(): TemplateResult {
    const { bench, found } = this;
    if (!this.empty) return html`${this.results(found)} ${filterPanel(bench, found)}`;
    return html`<div class="buttons">
      <button class="primary" @click=${() => bench.showAs({ tool: "replay", window: bench.viewport.window })}>Add trails</button>
      <button @click=${() => setTrails(bench.project, { simulation: SIMULATION })}>Simulate walkers</button>
    </div>`;
  }

  protected export(title: string, format: ExportFormat, parts: TrailPart[], table?: string): DataExport {
    const { request } = this.query;
    return { title, format, table, requests: [request && { ...request, parts, picture: false }] };
  }

  /** A team of the level keeps its colour. */
  protected colourOf(team: number): string {
    const known = this.bench.project.scene.markers.teams.map(({ name }) => name.toLowerCase());
    const own = (this.found?.teams ?? []).map(([name]) => name.toLowerCase());
    const order = [
      ...new Set([...known.slice(0, known.findLastIndex((name) => own.includes(name)) + 1), ...own]),
    ];
    return seriesColour(this.bench.palette, order.indexOf(own[team] ?? ""));
  }

  protected teamKeys(): Key[] {
    const teams = this.found?.teams ?? [];
    const keys = teams.flatMap(([name, walkers], team): Key[] =>
      walkers > 0
        ? [
            {
              text: name || (teams.length > 1 ? "No team" : "Trail"),
              colour: this.colourOf(team),
              look: "line",
            },
          ]
        : [],
    );
    const colours = this.bench.palette.series.length;
    return keys.length > colours
      ? [
          ...keys.slice(0, colours),
          {
            text: `${keys.length - colours} more teams repeat these`,
            colour: this.bench.palette.muted,
            look: "line",
          },
        ]
      : keys;
  }

  /** Up to a moment. The more walkers there are, the fainter is each. */
  protected paintTrails(
    { painter }: Sheet,
    replay: TrailReplay | null | undefined,
    until: number,
    strength: number,
    fade?: number,
  ): void {
    const opacity = strength * Math.min(1, Math.max(0.2, 6 / Math.sqrt(this.found?.walker_count || 1)));
    replay?.lines.forEach((rows, team) => {
      painter.stroke(rows, "route", {
        colour: rgba(this.colourOf(team), opacity),
        width: fade ? 1.8 : 1,
        until,
        fade,
      });
    });
  }
}

/** What must stand beside any figure from these trails. */
function doubts({
  walker_count,
  simulated,
  drawn,
  unread,
  off_floor,
  point_count,
  notes,
}: TrailsResponse): string {
  const made = (amount: number, how: string): string | false =>
    amount > 0 &&
    (amount === walker_count
      ? `These trails are ${how}: no player walked them.`
      : `${count(amount, "trail")} of the ${walker_count} ${amount > 1 ? "are" : "is"} ${how}.`);
  return [
    made(simulated, "simulated"),
    made(drawn, "drawn"),
    unread > 0 && `${count(unread, "row")} could not be read.`,
    off_floor > 0.02 * point_count &&
      `${percent(off_floor / point_count, 0)} of the points lie off the floor. Check their alignment.`,
    ...notes.map(sentence),
  ]
    .filter(Boolean)
    .join(" ");
}

/** A table whose first cell heads each row. */
export function resultTable(
  label: string,
  heads: string[],
  rows: unknown[][],
): TemplateResult | typeof nothing {
  if (rows.length === 0) return nothing;
  return html`<table class="results" aria-label=${label}>
    <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
    <tbody>${rows.map(([first, ...cells]) => html`<tr><th scope="row" class="wraps">${first}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}
