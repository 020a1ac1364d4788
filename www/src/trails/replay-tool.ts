import { html, nothing, type TemplateResult } from "lit";
import type { Place, Point, Position, TrailReading, TrailsResponse } from "../../generated/api";
import { Clock } from "../clock";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { DataExport, DirectInput, Key, Lead, Marker, Pin, Placer } from "../tools/tool";
import { fileButton, numberField } from "../ui/controls";
import { count, duration, sentence } from "../ui/format";
import { filterPanel } from "./filter-panel";
import { walkerAt } from "./playhead";
import { type Columns, columnFields, recordingPanel, UNALIGNED } from "./recording-panel";
import { resultTable, SIMULATION, TrailTool } from "./trail-tool";
import { addRecordings, askOnce, readAmong, setRecording, setTrails, trailsOf } from "./trails";

const MOST_HEADS = 2000;
const MATCHING = [
  "Click a point of the trails that you can place in the level.",
  "Click where that point belongs.",
  "Click a second point of the trails, far from the first.",
  "Click where that one belongs.",
];

/** Brings trails in, lays them on the level, and plays them. */
export class ReplayTool extends TrailTool {
  readonly #clock = new Clock();
  /** The index of the trail that clicks add to. */
  #drawing: number | undefined;
  #matching: { name: string; points: Point[] } | undefined;
  /** The name of the file that is being read. */
  #reading: string | undefined;
  /** A file that waits for the user to choose its columns. */
  #refused: (TrailReading & { file: File }) | undefined;

  get hint(): string {
    if (this.#matching) return MATCHING[this.#matching.points.length] ?? "";
    if (this.#drawing !== undefined)
      return "Click the points of the trail. It goes round walls between them.";
    return this.empty
      ? "Drop a playtest's log here: CSV, TSV, JSON Lines or GeoJSON."
      : "Play or scrub the timeline to follow the walkers.";
  }

  override get stale(): boolean {
    return super.stale || this.#reading !== undefined;
  }

  get clock(): Clock {
    return this.#clock;
  }

  get input(): DirectInput | undefined {
    return this.#matching && { click: (point) => this.#match(point) };
  }

  get placer(): Placer {
    const [{ drawn }, index] = [trailsOf(this.bench.project), this.#drawing];
    const place = (at: Place): void => {
      this.#drawing = Math.min(index ?? 0, drawn.length);
      this.#setDrawn(this.#drawing, [...(drawn[this.#drawing] ?? []), at]);
      this.#clock.seek(Number.POSITIVE_INFINITY);
    };
    const markers = (): Marker[] =>
      drawn.flatMap((points, trail) =>
        points.map((at, i) => ({
          id: `trail ${trail} ${i}`,
          at,
          move: (to: Place, gesture: unknown) => this.#setDrawn(trail, points.with(i, to), gesture),
          remove: () => this.#setDrawn(trail, points.toSpliced(i, 1)),
        })),
      );
    return { needsFooting: true, markers, place: index === undefined ? undefined : place };
  }

  protected asked(): { parts: ["replay"] } {
    return { parts: ["replay"] };
  }

  override sync(): void {
    super.sync();
    this.#clock.duration = this.found?.duration ?? 0;
  }

  leave(): void {
    this.#drawing = this.#matching = this.#refused = undefined;
  }

  async read(file: File, columns: Columns = {}): Promise<void> {
    const [{ bench }, { id }] = [this, this.bench.project.snapshot];
    this.#reading = file.name;
    bench.changed();
    const read = await readAmong(bench.project, file, columns);
    this.#reading = undefined;
    if (id === bench.project.snapshot.id) {
      this.#refused = read.recording ? undefined : { ...read, file };
      if (read.recording) {
        addRecordings(bench.project, [read.recording]);
        this.#clock.restart(bench.autoplay);
      }
    }
    bench.changed();
  }

  beginMatching(name: string): void {
    [this.#matching, this.#drawing, this.bench.storeys.outlook] = [{ name, points: [] }, undefined, "plan"];
    this.#clock.seek(Number.POSITIVE_INFINITY);
    this.bench.changed();
  }

  #match(point: Point): void {
    const [{ project }, { name = "", points = [] } = {}] = [this.bench, this.#matching];
    const [a, toA, b] = points;
    this.#matching = { name, points: [...points, point] };
    if (!a || !toA || !b) return;
    this.#matching = undefined;
    const alignment = {
      ...UNALIGNED,
      ...trailsOf(project).recordings.find((own) => own.name === name)?.alignment,
    };
    askOnce<"trail-match">(project, {
      type: "trail-match",
      alignment,
      matches: [
        [a, toA],
        [b, point],
      ],
    }).then(
      (matched) => setRecording(project, name, { alignment: matched.alignment }),
      (error: Error) => this.bench.tell({ text: sentence(error.message), alert: true }),
    );
  }

  #setDrawn(trail: number, points: Place[], gesture?: unknown): void {
    const drawn = trailsOf(this.bench.project).drawn.toSpliced(
      trail,
      1,
      ...(points.length > 0 ? [points] : []),
    );
    setTrails(this.bench.project, { drawn }, gesture);
  }

  override lead(): Lead {
    return this.#reading ? ["…", `Reading ${this.#reading}.`] : super.lead();
  }

  protected headline({
    walker_count,
    point_count,
    duration: span,
    off_floor,
    event_kinds,
  }: TrailsResponse): [string, string] {
    const events = event_kinds.reduce((sum, [, amount]) => sum + amount, 0);
    if (walker_count === 0)
      return [
        "No walker",
        events > 0
          ? `is left, but there are ${count(events, "event")}. See them under Heat.`
          : "is left by the filter.",
      ];
    const astray =
      off_floor > 0
        ? `${off_floor.toLocaleString("en")} ${off_floor > 1 ? "lie" : "lies"} off the floor.`
        : "All lie on the floor.";
    return [
      count(walker_count, "walker"),
      `with ${count(point_count, "point")} over ${duration(span)}. ${astray}`,
    ];
  }

  protected results(found: TrailsResponse | undefined): unknown {
    const counts: [string, number | undefined][] = [
      ["Points off the floor", found?.off_floor],
      ["Points where no walker can stand", found?.cramped],
      [
        this.bench.project.scene.settings.radius > 0
          ? "Steps through or too near a wall"
          : "Steps through a wall",
        found?.crossings,
      ],
      ["Teleports, where trails are split", found?.teleports],
      ["Deaths and gaps, where trails are split", found?.gaps],
    ];
    const rows = counts.flatMap(([name, amount]) => (amount ? [[name, amount.toLocaleString("en")]] : []));
    return resultTable("Doubtful points", ["On today's level", "Count"], rows);
  }

  override panel(): TemplateResult {
    const [{ bench, found }, { recordings, drawn, simulation }] = [this, trailsOf(this.bench.project)];
    const add = async (files: File[]): Promise<void> => {
      for (const file of files) {
        await this.read(file);
        if (this.#refused) break;
      }
    };
    const act = (change: () => void) => (): void => {
      this.leave();
      change();
      bench.changed();
    };
    const simulate = (change = {}): void => {
      setTrails(bench.project, { simulation: { ...SIMULATION, ...simulation, ...change } });
      this.#clock.restart(bench.autoplay);
    };
    const draw = (): void => {
      this.#drawing = drawn.length;
    };
    const busy = this.#matching ? "Stop matching" : this.#drawing === undefined ? "" : "Finish the trail";
    return html`${this.results(found)}
      <div class="buttons">
        ${busy ? html`<button class="primary" @click=${act(() => {})}>${busy}</button>` : html`${fileButton("Add a file", "Add trail files", add)}<button @click=${act(draw)}>Draw a trail</button>`}
        ${simulation || busy ? nothing : html`<button class=${this.empty ? "primary" : ""} @click=${act(simulate)}>Simulate</button>`}
      </div>
      ${this.#refusal()} ${recordings.map((recording, index) => recordingPanel(this, recording, index))}
      ${
        simulation
          ? html`<section>
            <h3>Simulated walkers</h3>
            ${numberField({ label: "Walkers", unit: "", value: simulation.walkers, min: 1, max: 2000 }, (walkers = 1) => simulate({ walkers: Math.round(walkers) }))}
            ${numberField({ label: "Seed", unit: "", value: simulation.seed, min: 0 }, (seed = 1) => simulate({ seed: Math.round(seed) }))}
            <p class="note">Each goes from a spawn to three of the level's markers, and pauses at each.</p>
            <button class="link" @click=${() => setTrails(bench.project, { simulation: undefined })}>Remove the simulated walkers</button>
          </section>`
          : nothing
      }
      ${drawn.length > 0 ? html`<section><h3>${count(drawn.length, "drawn trail")}</h3><p class="note">Drag a point to move it, or right-click to delete it.</p><button class="link" @click=${act(() => setTrails(bench.project, { drawn: [] }))}>Remove the drawn trails</button></section>` : nothing}
      ${this.empty ? nothing : filterPanel(bench, found)}`;
  }

  #refusal(): TemplateResult | typeof nothing {
    if (!this.#refused) return nothing;
    const { file, problem, columns, chosen } = this.#refused;
    const choose = (changed: Columns): unknown => this.read(file, changed);
    return html`<section aria-label="Choose columns">
      <p class="caveat" role="alert">${sentence(problem ?? "")}</p>
      ${columns.length > 0 ? columnFields(columns, chosen, choose) : nothing}
    </section>`;
  }

  exports(): DataExport[] {
    return [
      this.export("Walkers", "csv", ["walkers"]),
      this.export("Aligned points", "csv", ["points", "walkers"]),
      this.export("Trails", "geojson", ["points", "walkers"]),
    ];
  }

  legend(): Key[] {
    const [{ found }, { blind }] = [this, this.bench.palette];
    const keys = this.teamKeys();
    if (found?.off_floor) keys.push({ text: "Point off the floor", colour: blind, look: "dot" });
    if (found?.crossings) keys.push({ text: "Step through a wall", colour: blind, look: "line" });
    return keys;
  }

  override pins(): Pin[] {
    return (this.#matching?.points ?? []).map((at, i) => ({
      text: ["1", "1 goes here", "2"][i] ?? "",
      at,
      look: "tag",
    }));
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, replay, { time, duration: span }] = [sheet, this.found?.replay, this.#clock];
    const ended = time >= span;
    sheet.floor();
    this.paintTrails(sheet, replay, span + 1, ended ? 0.9 : 0.12);
    if (!ended) this.paintTrails(sheet, replay, time, 1, span / 20);
    sheet.walls();
    painter.stroke(replay?.crossings, "lines", { colour: rgba(palette.blind), width: 2.5 });
    painter.discs(replay?.off_floor, [rgba(palette.blind), 4]);
    replay?.pieces.forEach((pieces, team) => {
      const [rows, heads] = [replay.lines[team], [] as Position[]];
      for (let i = 0; rows && !ended && i < pieces.length && heads.length < MOST_HEADS; i += 2) {
        const head = walkerAt(rows, pieces[i] ?? 0, pieces[i + 1] ?? 0, time);
        if (head) heads.push(head);
      }
      painter.discs(heads, [rgba(palette.paper), 10], [rgba(this.colourOf(team)), 7]);
    });
    const handles = [...trailsOf(this.bench.project).drawn.flat(), ...(this.#matching?.points ?? [])];
    painter.discs(handles, [rgba(palette.paper), 13], [rgba(palette.ink), 10], [rgba(palette.paper), 5]);
  }
}
