import { html, nothing, type TemplateResult } from "lit";
import type { Place, Position, ProwlResponse, SneakResponse, Waystation } from "../../generated/api";
import { paintLines } from "../balance/spawns";
import type { Query, Work } from "../engine/query";
import { rowsBetween, rowsThrough } from "../map/lifts";
import { type Palette, rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { StoreyPainter } from "../map/storey-painter";
import { memo } from "../memo";
import { Options } from "../options";
import type { DataExport, Key, Lead, Marker, Pin } from "../tools/tool";
import type { ChartSpec } from "../ui/chart";
import { numberField, toggle } from "../ui/controls";
import { count, duration, metres, percent } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { StealthTool } from "./stealth-tool";
import { type Fineness, Tower } from "./tower";

const ENDS = ["entry", "goal"] as const;
const USUAL: Fineness = {};

const whereOf = ([, ...at]: Waystation): Position => at;

/** Where the player is at a time. After the route's end, they stay at the goal. */
function whereAt(route: Waystation[], time: number): Position | undefined {
  const index = route.findLastIndex(([reached]) => reached <= time);
  const [from, to = from] = [route[index], route[index + 1]];
  if (!from || !to) return undefined;
  const share = to[0] > from[0] ? (time - from[0]) / (to[0] - from[0]) : 0;
  return whereOf(from.map((value, i) => value + share * ((to[i] ?? value) - value)) as Waystation);
}

/** The earliest route that no guard notices, and where else the player can be. */
export class SneakTool extends StealthTool {
  readonly options = new Options<{ flood: boolean }>({ flood: false }, {}, this.bench.changed);
  readonly aloft: Tower = new Tower(this, (painter) => this.#thread(painter));
  readonly #sneak: Query<"sneak"> = this.bench.query("search");
  readonly #prowl: Query<"prowl"> = this.bench.query("search");
  /** The flood's moment. It waits for each answer, or a playing clock would get none. */
  #now = 0;
  readonly #chart = memo((curve: ProwlResponse["curve"], span: number, palette: Palette): ChartSpec => {
    const [x = [], y = []] = [0, 1].map((axis) => [...curve].filter((_, i) => i % 2 === axis));
    return {
      title: "Floor where the player can be, unseen",
      note: "",
      span,
      format: duration,
      stepped: false,
      curves: [{ name: "Share of the floor", colour: palette.ink, strong: true, x, y }],
    };
  });

  get hint(): string {
    const missing = ENDS.find((end) => !this.stealth[end]);
    return missing ? `Click the player's ${missing}.` : "Drag the entry, the goal or a waypoint.";
  }

  get chart(): (() => ChartSpec | undefined) | undefined {
    const found = this.#prowl.value;
    return found && (() => this.#chart(found.curve, this.clock.duration, this.bench.palette));
  }

  protected get seconds(): number {
    const route = this.#sneak.value?.seconds;
    return route && !this.options.values.flood
      ? route
      : Math.ceil(Math.max(route ?? 0, 2 * this.longestRound));
  }

  protected ask(): void {
    const [{ snapshot, brief }, { entry, goal }, until] = [this.bench.project, this.stealth, this.seconds];
    if (this.ready && entry && goal) this.#sneak.want(snapshot, [brief], () => ({ type: "sneak", brief }));
    else this.#sneak.clear();
    if (!this.#prowl.pending) this.#now = this.clock.time;
    const time = Math.min(this.#now, until);
    if (this.ready && entry && this.options.values.flood && until > 0 && !this.#sneak.pending)
      this.#prowl.want(snapshot, [brief, time, until], () => ({
        type: "prowl",
        brief,
        time,
        until,
        picture: true,
        remember: true,
      }));
    else this.#prowl.clear();
    this.aloft.sync(this.bench.storeys.outlook === "orbit" ? USUAL : undefined);
  }

  protected answers(): Work[] {
    return [this.#sneak, this.#prowl, ...this.aloft.work];
  }

  /** Once both ends are there, a click moves the goal. */
  place(place: Place): void {
    this.set({ [this.stealth.entry ? "goal" : "entry"]: place });
  }

  override markers(): Marker[] {
    const ends = ENDS.flatMap((id): Marker[] => {
      const at = this.stealth[id];
      return at
        ? [
            {
              id,
              at,
              move: (place, gesture) => this.set({ [id]: place }, gesture),
              remove: () => this.set({ [id]: undefined }),
            },
          ]
        : [];
    });
    return [...super.markers(), ...ends];
  }

  protected finding(): Lead {
    const found = this.#sneak.value;
    if (!this.stealth.entry || !this.stealth.goal)
      return ["–", "A route needs an entry and a goal. Click them on the map."];
    if (!found) return [this.#sneak.error ? "–" : "…", "No answer yet."];
    const [{ seconds, sprint, waits, blocker }, unseen] = [
      found,
      found.glimpses.length > 0 ? "unnoticed" : "unseen",
    ];
    if (!sprint) return ["No route", "joins the entry to the goal, even with no guards."];
    if (sprint.works) return [duration(sprint.seconds), `to the goal, ${unseen}. A plain sprint works.`];
    if (seconds != null)
      return [
        duration(seconds),
        `to the goal, ${unseen}, with ${waits.length > 0 ? count(waits.length, "wait") : "a detour"}. A plain sprint is caught by ${sprint.caught?.guard}.`,
      ];
    if (sprint.caught?.time === 0 && !this.stealth.notice)
      return ["No route", `exists, as ${sprint.caught.guard} sees the entry at time 0.`];
    return [
      "No route",
      `was found. ${blocker?.guard} closes the way.`,
      `${this.#resolution(found)}${blocker?.alone ? ` Without ${blocker.guard}, there is a route.` : " Taking that guard out is not enough."}`,
    ];
  }

  panel(): TemplateResult {
    const [{ options, bench }, found, flood] = [this, this.#sneak.value, this.#prowl.value];
    return html`${found?.sprint ? this.#events(found) : nothing}
      ${found?.route && !found.sprint?.works ? html`<p class="note">The earliest found on samples ${this.#metres(found.spacing)} apart, and checked against true visibility.</p>` : nothing}
      <section>
        ${toggle("Flood where the player can be", options.values.flood, (on) => options.set({ flood: on }))}
        ${flood ? html`<p class="note">At ${duration(flood.time)}, on about ${percent(flood.share, 0)} of the floor.</p>` : nothing}
        ${speedField(bench.project)}
        ${numberField({ label: "Time to notice", unit: "s", value: this.stealth.notice, min: 0, max: 60, blank: "at once" }, (notice) => this.set({ notice: notice || undefined }))}
      </section>
      <details>
        <summary>Search</summary>
        ${numberField({ label: "Sample spacing", unit: "m", value: bench.project.questions.spacing && bench.project.questions.spacing * this.#unit, min: 1e-4, blank: "auto" }, (spacing) => bench.project.setQuestions({ spacing: spacing && spacing / this.#unit }))}
        ${this.spanField(undefined)}
        ${found?.sprint ? html`<p class="note">${this.#resolution(found)}</p>` : nothing}
      </details>`;
  }

  exports(): DataExport[] {
    const [requests, flood] = [[this.#sneak.request], this.#prowl.request];
    return [
      { title: "Route", format: "csv", requests },
      { title: "Route and waits", format: "geojson", requests },
      { title: "Flood", format: "csv", requests: [flood && { ...flood, picture: false }] },
    ];
  }

  override pins(): Pin[] {
    const found = this.#sneak.value;
    const pin = (text: string, at: Pin["at"] | undefined, look: Pin["look"] = "tag"): Pin[] =>
      at ? [{ text, at, look }] : [];
    const place = (at: Position, time: number): Position =>
      this.bench.storeys.space ? this.aloft.raised(at, time) : at;
    return [
      ...super.pins(),
      ...pin("Entry", this.stealth.entry),
      ...pin("Goal", this.stealth.goal),
      ...pin(`Closed by ${found?.blocker?.guard}`, found?.blocker?.at),
      ...(found?.waits.flatMap(({ at, time, seconds }) =>
        pin(`Wait ${duration(seconds)}`, place(at, time)),
      ) ?? []),
      ...this.aloft.pins(),
    ];
  }

  override legend(): Key[] {
    const [{ palette }, found] = [this.bench, this.#sneak.value];
    const keys: (Key | false | null | undefined)[] = [
      found?.route && { text: "Route", colour: palette.ink, look: "line" },
      found?.sprint?.caught && { text: "Sprint, to where it is seen", colour: palette.blind, look: "dash" },
      this.#prowl.value && { text: "The player can be here", colour: palette.muted, look: "hatch" },
    ];
    return [...keys.filter((key) => !!key), ...super.legend()];
  }

  protected override paintFloor({ painter, palette }: Sheet): void {
    painter.fill(this.#prowl.value?.picture ?? undefined, {
      colour: rgba(palette.ink, 0.2),
      ink: rgba(palette.ink, 0.55),
    });
  }

  protected override paintLines(sheet: Sheet): void {
    const [{ painter, palette }, found] = [sheet, this.#sneak.value];
    const [ink, paper, alarm, route] = [
      rgba(palette.ink),
      rgba(palette.paper),
      rgba(palette.blind),
      found?.route ?? [],
    ];
    const caught = found?.sprint?.caught;
    if (caught) {
      const before = found.sprint?.route.filter(([time]) => time < caught.time).map(whereOf) ?? [];
      paintLines(sheet, [[...before, caught.at]], alarm, 2, 5);
      painter.discs([caught.at], [alarm, 9]);
    }
    paintLines(
      sheet,
      [route.map(whereOf)],
      painter.isInSpace ? rgba(palette.ink, 0.4) : ink,
      painter.isInSpace ? 1.5 : 3,
    );
    painter.discs(found?.waits.map(({ at }) => at) ?? [], [ink, 11], [paper, 6]);
    painter.discs(found?.blocker ? [found.blocker.at] : [], [rgba(palette.blind, 0.45), 28], [alarm, 7]);
    painter.discs(
      ENDS.flatMap((end) => this.stealth[end] ?? []),
      [paper, 20],
      [ink, 17],
      [paper, 11],
    );
    const player = whereAt(route, this.cones.value?.time ?? this.clock.time);
    if (player && !painter.isInSpace) painter.discs([player], [paper, 17], [ink, 13]);
  }

  /** The route, rising between the manifolds. */
  #thread(painter: StoreyPainter): void {
    const [{ palette }, route, time] = [
      this.bench,
      this.#sneak.value?.route ?? [],
      this.cones.value?.time ?? 0,
    ];
    const points = route.map((point) => this.aloft.raised(whereOf(point), point[0]));
    const [rows, player] = [
      rowsBetween(points.slice(1).map((to, i) => [points[i] ?? to, to])),
      whereAt(route, time),
    ];
    painter.stroke(rows, "lines", { colour: rgba(palette.paper), width: 6 });
    painter.stroke(rows, "lines", { colour: rgba(palette.ink), width: 3 });
    if (player)
      painter.discs(
        rowsThrough([this.aloft.raised(player, time)]),
        [rgba(palette.paper), 17],
        [rgba(palette.ink), 13],
      );
  }

  /** Each row moves the timeline to its moment. */
  #events({ waits, margin, glimpses, sprint, seconds }: SneakResponse): TemplateResult | typeof nothing {
    const events: [number, string, string][] = [
      ...waits.map(({ time, seconds }): [number, string, string] => [time, `Wait ${duration(seconds)}`, ""]),
      ...glimpses.map(({ time, guard, seconds }): [number, string, string] => [
        time,
        `Seen for ${duration(seconds)}`,
        `by ${guard}, who does not notice`,
      ]),
    ];
    if (margin)
      events.push([
        margin.time,
        `Tightest margin: ${margin.seconds < 0.01 ? "under 0.01 s" : duration(margin.seconds)}`,
        `${margin.guard} looks there that long ${margin.before ? "before" : "after"} the player is there`,
      ]);
    events.sort((a, b) => a[0] - b[0]);
    if (sprint?.caught)
      events.push([
        sprint.caught.time,
        "A sprint is seen",
        `by ${sprint.caught.guard}. It would take ${duration(sprint.seconds)}`,
      ]);
    const row = ([time, title, note]: (typeof events)[number]): TemplateResult =>
      html`<tr @click=${() => [this.clock.seek(time), this.bench.changed()]}><th scope="row" class="wraps"><button class="plain">${title}</button>${note ? html`<small>${note}</small>` : nothing}</th><td>at ${duration(time)}</td></tr>`;
    if (events.length === 0 && seconds != null)
      return html`<p class="note">No guard looks at any of the route within a minute of the player.</p>`;
    return html`<table class="results" aria-label="Along the route"><tbody>${events.map(row)}</tbody></table>`;
  }

  #resolution({ spacing, searched }: SneakResponse): string {
    return `It was searched on samples ${this.#metres(spacing)} apart, for arrivals within ${duration(searched)}.`;
  }

  get #unit(): number {
    return this.bench.project.scene.settings.metres_per_unit;
  }

  #metres(units: number): string {
    return metres(units * this.#unit);
  }
}
