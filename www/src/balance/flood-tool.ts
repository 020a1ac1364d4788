import type { TemplateResult } from "lit";
import type { FloodMode, FloodResponse, Place, Team, Territory } from "../../generated/api";
import { Clock } from "../clock";
import type { Query, Work } from "../engine/query";
import { rowsThrough } from "../map/lifts";
import { type Colour, type Palette, rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { roundUp } from "../map/viewport";
import { memo } from "../memo";
import { Options } from "../options";
import type { Bench, DataExport, Key, Lead, Marker, Pin, Placer, Tool } from "../tools/tool";
import type { ChartSpec } from "../ui/chart";
import { duration } from "../ui/format";
import { floodLead, floodPanel } from "./flood-panel";
import { paintSpawns, spawnMarkers, spawnPins } from "./spawns";

/** As many as the renderer draws. */
export const MOST_TEAMS = 8;
export const MOST_PINNED_MEETINGS = 12;
const NAMES = ["Blue", "Orange", "Green", "Pink", "Yellow", "Red", "Violet", "Grey"];
/** The band holds what two teams reach within that many seconds of each other. */
const DEFAULTS = { mode: "meet" as FloodMode, band: 2 };

/** Teams that spread from their spawn points, and where they meet. */
export class FloodTool implements Tool, Placer {
  readonly placer = this;
  readonly needsFooting = true;
  readonly clock = new Clock();
  readonly options: Options<typeof DEFAULTS>;
  #active = 0;
  readonly #query: Query<"flood">;
  /** A level has two teams to place even if it names none. */
  readonly #teams = memo((teams: Team[]): Team[] =>
    teams.length >= 2 ? teams : withTeam(teams.length ? teams : withTeam(teams)),
  );
  readonly #meetingDots = memo((flood: FloodResponse, reached: number) => {
    const points = flood.meeting_points.map((meeting) => meeting.point);
    return [points.slice(0, reached), points.slice(reached)].map(rowsThrough);
  });

  constructor(readonly bench: Bench) {
    this.options = new Options(DEFAULTS, { mode: ["overlap", "meet", "band"] }, bench.changed);
    this.#query = bench.query("background");
  }

  get stale(): boolean {
    return this.#query.lagging;
  }

  get mode(): FloodMode {
    return this.options.values.mode;
  }

  get band(): number {
    return this.options.values.band;
  }

  get teams(): Team[] {
    return this.#teams(this.bench.project.scene.markers.teams);
  }

  /** The team that the next click adds a spawn to. */
  get active(): number {
    return Math.min(this.#active, this.teams.length - 1);
  }

  set active(index: number) {
    this.#active = index;
    this.bench.changed();
  }

  get hint(): string {
    return `Click to add a spawn point for ${this.teams[this.active]?.name}. Drag to move one; right-click to delete it.`;
  }

  /** The indices of the teams that have a spawn, which are those in the flood. */
  get playing(): number[] {
    return this.teams.flatMap((team, index) => (team.spawns.length > 0 ? [index] : []));
  }

  /** An answer from before a team came or went would be shown under the wrong names. */
  get flood(): FloodResponse | undefined {
    const flood = this.#query.value;
    const names = this.playing.map((index) => this.teams[index]?.name ?? "");
    const answered = Object.keys(flood?.distances ?? {});
    return answered.length === names.length && names.every((name) => answered.includes(name))
      ? flood
      : undefined;
  }

  sync(): void {
    const { snapshot, pace } = this.bench.project;
    const teams = this.teams.filter((team) => team.spawns.length > 0);
    if (teams.length > 0)
      this.#query.want(snapshot, teams, () => ({ type: "flood", teams, points: [], picture: true }));
    else this.#query.clear();
    this.clock.duration = this.#span / pace;
  }

  work(): Work[] {
    return [this.#query];
  }

  place(place: Place): void {
    const { active } = this;
    const spawns = [...(this.teams[active]?.spawns ?? []), place];
    this.#change(active, { spawns });
    this.bench.selected = `spawn ${active} ${spawns.length - 1}`;
    const waiting = this.teams.findIndex((team) => team.spawns.length === 0);
    if (waiting >= 0 && spawns.length === 1) this.active = waiting;
    this.clock.restart(this.bench.autoplay);
  }

  addTeam(): void {
    this.bench.project.setMarkers({ teams: withTeam(this.teams) });
    this.active = this.teams.length - 1;
  }

  removeTeam(index: number): void {
    this.bench.selected = undefined;
    if (this.teams.length > 2) this.bench.project.setMarkers({ teams: this.teams.toSpliced(index, 1) });
    else this.#change(index, { spawns: [] });
  }

  rename(index: number, name: string): void {
    if (this.teams.some((team, other) => other !== index && team.name === name))
      this.bench.tell({ text: `Another team is named ${name}.` });
    else if (name) this.#change(index, { name });
    this.bench.changed();
  }

  markers(): Marker[] {
    return spawnMarkers(this.bench.project, this.teams);
  }

  paint(sheet: Sheet): void {
    const { painter, palette, plan } = sheet;
    const { flood, playing } = this;
    const { pace } = this.bench.project;
    const [ink, paper] = [rgba(palette.ink), rgba(palette.paper)];
    const colour = (team: number): Colour => rgba(seriesColour(palette, team));
    sheet.floor();
    if (flood?.picture && plan) {
      const { windows, territory } = flood.picture;
      const teams = windows.map((rows, i): [Float64Array, Colour] => [rows, colour(playing[i] ?? 0)]);
      const until = this.clock.time < this.clock.duration ? this.clock.time * pace : 2 * territory.farthest;
      const [band, rings] = [this.band * pace, this.#ringSeconds * pace];
      painter.flood(plan.floor, teams, {
        farthest: territory.farthest,
        until,
        mode: this.mode,
        band,
        rings,
        ink,
      });
    }
    sheet.walls();
    if (flood) {
      const [reached, later] = this.#meetingDots(flood, this.#meetingsReached);
      const size = 0.5 + 0.5 * sheet.weight;
      painter.discs(later, [rgba(palette.muted), 10 * size], [paper, 6 * size]);
      painter.discs(reached, [paper, 15 * size], [ink, 11 * size]);
    }
    paintSpawns(sheet, this.teams, this.bench.selected);
  }

  pins(): Pin[] {
    const reached = this.#meetingsReached;
    const meetings = this.flood?.meeting_points.slice(0, MOST_PINNED_MEETINGS) ?? [];
    return [
      ...spawnPins(this.teams),
      ...meetings.map(
        ({ point, distance }, i): Pin => ({
          text: `${i + 1} · ${duration(distance / this.bench.project.pace)}`,
          at: point,
          look: i < reached ? "tag" : "tag later",
        }),
      ),
    ];
  }

  legend(): Key[] {
    const { palette } = this.bench;
    const keys = this.playing.map(
      (team): Key => ({
        text: this.teams[team]?.name ?? "",
        colour: seriesColour(palette, team),
        look: "fill",
      }),
    );
    if (this.flood)
      keys.push({ text: `A ring every ${duration(this.#ringSeconds)}`, colour: palette.muted, look: "line" });
    if (this.playing.length < 2) return keys;
    const modes: Record<FloodMode, Key> = {
      overlap: { text: "Striped: reached by several", colour: palette.muted, look: "hatch" },
      meet: { text: "Both arrive together", colour: palette.ink, look: "line" },
      band: { text: `Both arrive within ${duration(this.band)}`, colour: palette.ink, look: "hatch" },
    };
    return [...keys, modes[this.mode], { text: "Meeting point", colour: palette.ink, look: "dot" }];
  }

  lead(): Lead {
    return floodLead(this);
  }

  exports(): DataExport[] {
    const requests = [this.#query.request];
    return [
      { title: "Meeting points", format: "csv", table: "meeting-points", requests },
      { title: "Teams", format: "csv", table: "teams", requests },
      { title: "Curves", format: "csv", table: "curves", requests },
      { title: "Meeting points", format: "geojson", requests },
    ];
  }

  panel(): TemplateResult {
    return floodPanel(this);
  }

  chart(): ChartSpec | undefined {
    const territory = this.flood?.picture?.territory;
    return (
      territory &&
      this.#chart(
        territory,
        this.mode === "overlap",
        this.clock.duration,
        this.bench.project.pace,
        this.bench.palette,
        ...this.playing,
      )
    );
  }

  readonly #chart = memo(
    (
      territory: Territory,
      overlap: boolean,
      span: number,
      pace: number,
      palette: Palette,
      ...playing: number[]
    ): ChartSpec => ({
      title: overlap ? "Floor reached, by time" : "Floor reached first, by time",
      note: `These shares are sampled. The floods and the meeting times ${this.bench.storeys.drawn ? "are exact" : "follow the slope"}.`,
      span,
      format: duration,
      stepped: false,
      curves: (overlap ? territory.reached : territory.held).map((y, i) => ({
        name: this.teams[playing[i] ?? 0]?.name ?? "",
        colour: seriesColour(palette, playing[i] ?? 0),
        strong: true,
        x: y.map((_, step) => (step / (y.length - 1)) * (territory.farthest / pace)),
        y,
      })),
    }),
  );

  /** How far the fronts go before nothing more changes, in the level's units. */
  get #span(): number {
    const territory = this.flood?.picture?.territory;
    if (!territory || this.mode === "overlap") return territory?.farthest ?? 0;
    const settled = (curve: number[]): number => (curve.indexOf(curve.at(-1) ?? 0) + 2) / (curve.length - 1);
    const lastMeeting = this.flood?.meeting_points.at(-1)?.distance ?? 0;
    return Math.max(lastMeeting, territory.farthest * Math.min(1, Math.max(...territory.held.map(settled))));
  }

  get #ringSeconds(): number {
    return roundUp(36 / this.bench.viewport.scale / this.bench.project.pace);
  }

  get #meetingsReached(): number {
    const { pace } = this.bench.project;
    return (
      this.flood?.meeting_points.filter(({ distance }) => distance / pace <= this.clock.time).length ?? 0
    );
  }

  #change(index: number, change: Partial<Team>): void {
    const teams = this.teams.map((team, i) => (i === index ? { ...team, ...change } : team));
    this.bench.project.setMarkers({ teams });
  }
}

function withTeam(teams: Team[]): Team[] {
  const names = [...NAMES.slice(teams.length), ...NAMES.map((_, i) => `Team ${i + 1}`)];
  const name = names.find((free) => teams.every((team) => team.name !== free)) ?? "Team";
  return [...teams, { name, spawns: [] }];
}
