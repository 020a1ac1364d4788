import { html, nothing, type TemplateResult } from "lit";
import type { Guard, Repair, Span, Stealth } from "../../generated/api";
import { nameBesides } from "../balance/names";
import { Clock } from "../clock";
import { once } from "../engine/lane";
import type { Query, Work } from "../engine/query";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Bench, Key, Lead, Marker, Pin, Placer, Tool } from "../tools/tool";
import { numberField } from "../ui/controls";
import { duration, sentence } from "../ui/format";

const NOBODY: Stealth = { guards: [] };
/** A longer patrol, as from a table, shows its line and not its points. */
const MOST_MARKED = 200;

export const marked = ({ waypoints }: Guard): Guard["waypoints"] =>
  waypoints.length > MOST_MARKED ? [] : waypoints;

/** A tool that plays the guards' cones on its timeline, and in which their waypoints can be dragged. */
export abstract class StealthTool implements Tool, Placer {
  readonly placer = this;
  readonly clock = new Clock();
  readonly patrols: Query<"patrols">;
  readonly cones: Query<"cones">;
  abstract readonly hint: string;

  constructor(readonly bench: Bench) {
    this.patrols = bench.query("live");
    this.cones = bench.query("live");
  }

  get needsFooting(): boolean {
    return true;
  }

  get stale(): boolean {
    return this.leads().some((work) => work.lagging);
  }

  get stealth(): Stealth {
    return this.bench.project.scene.markers.stealth ?? NOBODY;
  }

  get faults(): Repair[] {
    return this.patrols.value?.guards.flatMap(({ fault }) => fault ?? []) ?? [];
  }

  /** Whether there are guards, and all of them can walk their rounds. */
  get ready(): boolean {
    return this.stealth.guards.some(({ waypoints }) => waypoints.length > 0) && this.faults.length === 0;
  }

  /** A guard that never moves has no round to speak of. */
  get longestRound(): number {
    const periods = this.patrols.value?.guards.map(({ period, still }) => (still ? 10 : (period ?? 0)));
    return Math.max(0, ...(periods ?? []));
  }

  /** How long its timeline runs. */
  protected abstract get seconds(): number;
  protected abstract ask(): void;
  /** The one that the lead rests on comes first. */
  protected abstract answers(): Work[];
  protected leads(): Work[] {
    return this.work().slice(0, 1);
  }
  protected abstract finding(): Lead;
  abstract panel(): TemplateResult;
  /** What lies on the floor, under the cones. */
  protected paintFloor?(sheet: Sheet): void;
  protected paintLines?(sheet: Sheet): void;

  sync(): void {
    const { snapshot, brief } = this.bench.project;
    this.patrols.want(snapshot, [brief], () => ({ type: "patrols", brief }));
    this.ask();
    if (this.clock.duration !== this.seconds) {
      this.clock.duration = this.seconds;
      this.bench.changed();
    }
    const { time } = this.clock;
    this.cones.want(snapshot, [brief, time], () => ({ type: "cones", brief, time }));
  }

  work(): Work[] {
    return [...this.answers(), this.patrols];
  }

  lead(): Lead {
    const [fault] = this.faults;
    if (fault) return ["No answer", "until every patrol can be walked.", sentence(fault.message)];
    return this.ready
      ? this.finding()
      : ["No guards", "yet. Under Guards, click on the floor to lay out a patrol."];
  }

  set(change: Partial<Stealth>, gesture?: unknown): void {
    this.bench.project.setMarkers({ stealth: { ...this.stealth, ...change } }, gesture);
  }

  /** One that is left with no waypoints goes. */
  setGuard(index: number, change: Partial<Guard>, gesture?: unknown): void {
    const guards = this.stealth.guards.map((guard, i) => (i === index ? { ...guard, ...change } : guard));
    this.set({ guards: change.waypoints?.length === 0 ? guards.toSpliced(index, 1) : guards }, gesture);
  }

  choose(index: number, number = 0): void {
    this.bench.selected = `waypoint ${index} ${number}`;
    this.bench.changed();
  }

  /** Each gets a name of its own. */
  add(added: Guard[]): void {
    const guards = [...this.stealth.guards];
    for (const guard of added) guards.push({ ...guard, name: this.freeName(guard.name, guards) });
    this.set({ guards });
    this.choose(guards.length - 1);
  }

  freeName(stem: string, guards: Guard[]): string {
    return nameBesides(
      stem,
      guards.map(({ name }) => name),
    );
  }

  async takeTables(files: File[]): Promise<void> {
    const { project } = this.bench;
    const { id, scene } = project.history.now;
    try {
      const guards = await once("readPatrols", files, scene);
      if (project.history.now.id === id) this.add(guards.flat());
    } catch (error) {
      this.bench.tell({ text: sentence((error as Error).message), alert: true });
    }
  }

  colour(guard: number): string {
    return seriesColour(this.bench.palette, guard);
  }

  markers(): Marker[] {
    return this.stealth.guards.flatMap((guard, index) =>
      marked(guard).map(
        (waypoint, number): Marker => ({
          id: `waypoint ${index} ${number}`,
          at: waypoint.place,
          heading: waypoint.facing,
          move: (place, gesture) =>
            this.setGuard(
              index,
              { waypoints: guard.waypoints.with(number, { ...waypoint, place }) },
              gesture,
            ),
          remove: () => this.setGuard(index, { waypoints: guard.waypoints.toSpliced(number, 1) }),
        }),
      ),
    );
  }

  pins(): Pin[] {
    return this.faults.flatMap(({ message, at }): Pin[] => (at ? [{ text: message, at, look: "tag" }] : []));
  }

  legend(): Key[] {
    return this.stealth.guards.map(({ name }, i) => ({ text: name, colour: this.colour(i), look: "dot" }));
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, cones] = [sheet, this.cones.value?.cones ?? []];
    sheet.floor();
    this.paintFloor?.(sheet);
    // In 3D they are drawn at the height of their moment.
    if (!painter.isInSpace)
      for (const [i, cone] of cones.entries()) this.paintCone(sheet, cone?.fan, this.colour(i));
    sheet.walls();
    this.stealth.guards.forEach((guard, i) => {
      const [colour, places] = [rgba(this.colour(i)), marked(guard).map(({ place }) => place)];
      painter.stroke(this.patrols.value?.guards[i]?.walks, "lines", { colour, width: 1.5, dash: 4 });
      painter.discs(
        places.filter((_, number) => this.bench.selected === `waypoint ${i} ${number}`),
        [rgba(palette.ink, 0.3), 26],
      );
      painter.discs(places, [colour, 11], [rgba(palette.paper), 6]);
    });
    this.paintLines?.(sheet);
    cones.forEach((cone, i) => {
      if (cone)
        painter.discs(
          [cone.at],
          [rgba(palette.paper), 17],
          [rgba(palette.ink), 14],
          [rgba(this.colour(i)), 10],
        );
    });
    painter.discs(
      this.faults.flatMap(({ at }) => (at ? [at] : [])),
      [rgba(palette.blind, 0.45), 28],
      [rgba(palette.blind), 7],
    );
  }

  protected paintCone({ painter }: Sheet, fan: Float64Array | undefined, colour: string): void {
    painter.fill(fan, { colour: rgba(colour, 0.35) });
    painter.stroke(fan, "rims", { colour: rgba(colour, 0.9), width: 1 });
  }

  /** Says what time the answers cover, and lets the user choose another. */
  protected spanField(span: Span | undefined): TemplateResult {
    const why = span?.repeats
      ? "after which every guard is back at its start"
      : "in which the rounds do not fall back into step. A longer span may show longer gaps";
    return html`${numberField({ label: "Time span", unit: "s", value: this.stealth.span, min: 1, max: 7200, blank: "auto" }, (seconds) => this.set({ span: seconds }))}
      ${span ? html`<p class="note">It covers the first ${duration(span.seconds)}, ${why}.</p>` : nothing}`;
  }
}
