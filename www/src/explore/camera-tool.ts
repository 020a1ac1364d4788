import type { TemplateResult } from "lit";
import type { Camera, CameraMethod, Lens, Level, Place, Position } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { rowsBetween, rowsThrough } from "../map/lifts";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo, sameItems } from "../memo";
import { Options } from "../options";
import type { Bench, DataExport, Key, Lead, Marker, Pin, Placer, Tool } from "../tools/tool";
import { cameraLead, cameraPanel } from "./camera-panel";
import { CameraSearch } from "./camera-search";
import { LIMITS, limitsOf } from "./limits";

const HANDLE_PIXELS = 44;
/** With more cameras than this, tinting and outlining each view would hide the level. */
const MOST_TINTED = 24;
/** A count of 0 is no limit. */
const DEFAULTS = {
  ...LIMITS,
  cuts: false,
  triangulation: false,
  colours: false,
  method: "optimised" as CameraMethod,
  walls: false,
  count: 0,
  effort: 1,
};

/** Cameras, their exact views, and the blind spots that they leave. */
export class CameraTool implements Tool, Placer {
  readonly placer = this;
  readonly hint = "Click to place a camera. Drag to move it; right-click to delete it.";
  readonly needsFooting = false;
  readonly coverage: Query<"coverage">;
  /** The view of the selected camera. The others' are kept apart, so a drag redraws only this one. */
  readonly focus: Query<"view">;
  readonly fisk: Query<"cameras">;
  readonly search: CameraSearch;
  readonly options: Options<typeof DEFAULTS>;
  /** What the next camera gets, which is what the last one was given. */
  #lens: Lens = {};
  #steady: Camera[] = [];
  readonly #others: Query<"view">;
  readonly #dots = memo((cameras: Camera[], _level: Level) =>
    rowsThrough(cameras.map(({ place }) => this.bench.storeys.positionOf(place))),
  );

  constructor(readonly bench: Bench) {
    this.options = new Options(DEFAULTS, { method: ["optimised", "fisk"] }, bench.changed);
    this.search = new CameraSearch(bench);
    this.coverage = bench.query("live");
    this.focus = bench.query("live");
    this.#others = bench.query("live");
    this.fisk = bench.query("background");
  }

  get stale(): boolean {
    return this.coverage.lagging;
  }

  get steps(): typeof DEFAULTS {
    return this.options.values;
  }

  /** During a search, its best so far. */
  get cameras(): Camera[] {
    return this.search.preview ?? this.bench.project.scene.markers.cameras;
  }

  /** -1 if no camera is selected. */
  get index(): number {
    const index = Number(this.bench.selected?.match(/^camera (\d+)$/)?.[1] ?? -1);
    return index < this.cameras.length ? index : -1;
  }

  get lens(): Lens {
    return this.cameras[this.index]?.lens ?? this.#lens;
  }

  sync(): void {
    const { snapshot } = this.bench.project;
    this.search.sync();
    const { cuts, triangulation, colours } = this.steps;
    if (cuts || triangulation || colours)
      this.fisk.want(snapshot, [], () => ({ type: "cameras", method: "fisk", steps: true }));
    else this.fisk.clear();

    const [moving, cameras] = [this.cameras[this.index], this.#unselected()];
    if (moving)
      this.focus.want(snapshot, [moving], () => ({ type: "view", cameras: [moving], shapes: true }));
    else this.focus.clear();
    this.#others.want(snapshot, [cameras], () => ({ type: "view", cameras, shapes: true }));
    this.coverage.want(snapshot, [this.cameras], () => ({ type: "coverage", cameras, moving }));
  }

  work(): Work[] {
    return [this.coverage, this.fisk, this.search.query];
  }

  leave(): void {
    this.search.abandon();
  }

  pin(pinned: boolean): void {
    this.#change(this.index, { pinned }, undefined);
  }

  place(place: Place): void {
    const cameras = [...this.cameras, { place, lens: this.#lens }];
    this.bench.selected = `camera ${cameras.length - 1}`;
    this.bench.project.setMarkers({ cameras });
  }

  setLens(change: Lens, gesture?: unknown): void {
    this.#lens = { ...this.lens, ...change };
    if (this.index >= 0) this.#change(this.index, { lens: this.#lens }, gesture);
    this.bench.changed();
  }

  remove(index: number): void {
    this.#setCameras(this.cameras.toSpliced(index, 1));
  }

  clear(): void {
    this.#setCameras([]);
  }

  seeEverything(): void {
    const { method, walls, count, effort } = this.options.values;
    const limits = limitsOf(this.options.values, this.bench.project.scene);
    const own = {
      ...limits,
      effort,
      walls_only: walls,
      count: Math.round(count) || undefined,
      pinned: this.cameras.filter(({ pinned }) => pinned),
    };
    this.search.start({
      type: "cameras",
      method,
      leftovers: true,
      ...(method === "fisk" ? { coverage: limits.coverage, areas: limits.areas } : own),
    });
  }

  markers(): Marker[] {
    const markers = this.cameras.map(
      ({ place, lens }, index): Marker => ({
        id: `camera ${index}`,
        at: place,
        heading: lens.heading,
        move: (to, gesture) => this.#change(index, { place: to }, gesture),
        remove: () => this.remove(index),
      }),
    );
    const [from, at] = this.#handle();
    if (!from || !at) return markers;
    const aim = ({ at: [x, y] }: Place, gesture: unknown): void =>
      this.setLens({ heading: Math.round((Math.atan2(y - from[1], x - from[0]) * 180) / Math.PI) }, gesture);
    return [...markers, { id: "aim", owner: `camera ${this.index}`, at, move: aim }];
  }

  paint(sheet: Sheet): void {
    const { painter, palette } = sheet;
    const [light, ink, paper] = [rgba(palette.light), rgba(palette.ink), rgba(palette.paper)];
    const [others, focus] = [this.#others.value?.fans, this.focus.value?.fans];
    const few = this.cameras.length <= MOST_TINTED;
    sheet.floor(
      this.cameras.length > 0 ? { colour: rgba(palette.fog), ink: rgba(palette.blind, 0.42) } : undefined,
    );
    for (const fans of [others, focus]) painter.fill(fans, sheet.floorStyle);
    if (few) {
      painter.fill(others, { colour: rgba(palette.light, 0.16) });
      painter.stroke(others, "rims", { colour: rgba(palette.light, 0.55), width: 1 });
    }
    painter.fill(focus, { colour: rgba(palette.light, 0.38) });
    painter.stroke(focus, "rims", { colour: light, width: 1.5 });
    painter.fill(this.search.result?.found.leftovers?.hidden, { colour: rgba(palette.blind, 0.55) });
    const steps = this.fisk.value?.steps;
    if (this.steps.triangulation)
      painter.stroke(steps?.diagonals, "lines", { colour: rgba(palette.muted, 0.7), width: 1 });
    sheet.walls();
    if (this.steps.cuts)
      painter.stroke(steps?.cuts, "lines", { colour: rgba(seriesColour(palette, 3)), width: 3 });
    const size = few ? 1 : 0.35 + 0.4 * sheet.weight;
    painter.discs(
      this.#dots(this.#unselected(), this.bench.project.scene.level),
      [paper, 16 * size],
      [light, 12 * size],
      [paper, 5 * size],
    );
    painter.discs(
      this.cameras.flatMap(({ place, pinned }) => (pinned ? [place] : [])),
      [paper, 18],
      [ink, 15],
      [light, 9],
    );
    if (this.steps.colours) {
      // Sizes differ, so that a cut's end shows both of its colours.
      steps?.colours.forEach((rows, colour) => {
        painter.discs(rows, [
          rgba(this.#stepColour(colour)),
          (9 - 1.75 * colour) * (0.4 + 0.6 * sheet.weight),
        ]);
      });
    }
    const handle = this.#handle();
    painter.stroke(rowsBetween([handle]), "lines", { colour: ink, width: 1.5 });
    painter.discs(handle.slice(1), [paper, 13], [ink, 10]);
    const selected = this.cameras[this.index];
    painter.discs(selected && [selected.place], [paper, 22], [ink, 19], [light, 14], [paper, 6]);
  }

  pins(): Pin[] {
    return [];
  }

  legend(): Key[] {
    const { palette } = this.bench;
    const keys: (Key | false)[] = [
      { text: "Camera", colour: palette.light, look: "dot" },
      {
        text: "Seen",
        colour: this.cameras.length <= MOST_TINTED ? palette.light : palette.floor,
        look: "fill",
      },
      this.cameras.some(({ pinned }) => pinned) && { text: "Pinned", colour: palette.ink, look: "dot" },
      { text: "Blind spot", colour: palette.blind, look: "hatch" },
      Boolean(this.search.result?.found.hidden) && {
        text: "No camera can see it",
        colour: palette.blind,
        look: "fill",
      },
      this.steps.cuts && { text: "Cut", colour: seriesColour(palette, 3), look: "line" },
      this.steps.triangulation && { text: "Diagonal", colour: palette.muted, look: "line" },
      ...["Rarest colour", "Second", "Third"].map(
        (text, i): Key | false => this.steps.colours && { text, colour: this.#stepColour(i), look: "dot" },
      ),
    ];
    return keys.filter((key) => key !== false);
  }

  lead(): Lead {
    return cameraLead(this);
  }

  exports(): DataExport[] {
    const { cameras } = this;
    const [views, coverage] = [
      { type: "view", cameras, shapes: false } as const,
      { type: "coverage", cameras } as const,
    ];
    return cameras.length > 0
      ? [
          { title: "Cameras", format: "csv", requests: [views] },
          { title: "Coverage", format: "csv", table: "coverage", requests: [coverage] },
          { title: "Largest blind spots", format: "csv", requests: [coverage] },
          { title: "Views", format: "geojson", requests: [views, coverage] },
        ]
      : [];
  }

  panel(): TemplateResult {
    return cameraPanel(this);
  }

  #stepColour(colour: number): string {
    const { palette } = this.bench;
    return [palette.light, seriesColour(palette, 0), seriesColour(palette, 2)][colour] ?? palette.ink;
  }

  /** The same array for as long as only the selected camera changes. */
  #unselected(): Camera[] {
    const cameras = this.index < 0 ? this.cameras : this.cameras.toSpliced(this.index, 1);
    if (!sameItems(this.#steady, cameras)) this.#steady = cameras;
    return this.#steady;
  }

  /** The selected camera and the knob that aims it, if it has a field of view. */
  #handle(): Position[] {
    const camera = this.cameras[this.index];
    if (!camera || (camera.lens.fov ?? 360) >= 360) return [];
    const [[x, y], length] = [camera.place.at, HANDLE_PIXELS / this.bench.viewport.scale];
    const heading = ((camera.lens.heading ?? 0) * Math.PI) / 180;
    const knob: Place = {
      ...camera.place,
      at: [x + length * Math.cos(heading), y + length * Math.sin(heading)],
    };
    return [camera.place, knob].map((place) => this.bench.storeys.positionOf(place));
  }

  #change(index: number, change: Partial<Camera>, gesture: unknown): void {
    const cameras = this.cameras.map((camera, i) => (i === index ? { ...camera, ...change } : camera));
    this.bench.project.setMarkers({ cameras }, gesture);
  }

  #setCameras(cameras: Camera[]): void {
    this.bench.selected = undefined;
    this.bench.project.setMarkers({ cameras });
  }
}
