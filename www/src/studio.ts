import type { Bounds, Place, Point } from "../generated/api";
import { readLevel } from "./document/opening";
import { Project } from "./document/project";
import { SAMPLES, type Sample } from "./document/samples";
import { Lane } from "./engine/lane";
import type { Kind } from "./engine/messages";
import { Query } from "./engine/query";
import { PALETTES, type Palette } from "./map/palette";
import { Viewport } from "./map/viewport";
import { CameraTool } from "./tools/camera-tool";
import { FloodTool } from "./tools/flood-tool";
import type { Bench, Notice, Tool } from "./tools/tool";
import { TourTool } from "./tools/tour-tool";

export type ToolName = Sample["tool"];

const NOTICE_MS = 8000;

const EMPTY = {
  scene: {
    name: "",
    level: { shapes: [], walls: [], links: [], heights: [] },
    markers: { cameras: [], teams: [], labels: [] },
    settings: { metres_per_unit: 1, speed: 1, radius: 0 },
  },
  repairs: [],
};

/** The state of the page: the project, the workers and the tools. It touches no DOM. */
export class Studio implements Bench {
  /** Called whenever something shown may have changed. */
  onChange: () => void = () => {};
  readonly changed = (): void => this.onChange();
  readonly viewport = new Viewport();
  readonly info: Query<"info">;
  readonly plan: Query<"plan">;
  readonly tools: Record<ToolName, Tool>;
  project = new Project(EMPTY, this.changed);
  toolName: ToolName = "tour";
  /** Whether a click on the floor places the tool's marker. */
  placing = true;
  selected: string | undefined;
  theme: keyof typeof PALETTES = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  notice: Notice | undefined;
  /** The name of the file that is being read. */
  opening: string | undefined;
  /** Whether the user has changed anything that a reload would lose. */
  get edited(): boolean {
    return this.project.scene !== this.#opened;
  }

  /** What must follow the pointer has a worker to itself, so that it never queues behind a tour. */
  readonly #lanes: Record<"live" | "background" | "files", Lane>;
  #opened = this.project.scene;
  #fitted: unknown;

  constructor(module: WebAssembly.Module) {
    this.#lanes = { live: new Lane(module), background: new Lane(module), files: new Lane(module) };
    this.info = this.query("live");
    this.plan = this.query("live");
    this.tools = { tour: new TourTool(this), cameras: new CameraTool(this), flood: new FloodTool(this) };
  }

  get tool(): Tool {
    return this.tools[this.toolName];
  }

  get palette(): Palette {
    return PALETTES[this.theme];
  }

  get hasLevel(): boolean {
    return this.project.scene !== EMPTY.scene;
  }

  get autoplay(): boolean {
    return !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  query<K extends Kind>(lane: "live" | "background"): Query<K> {
    return new Query(this.#lanes[lane], this.changed);
  }

  /** Brings every answer in line with the scene. Cheap when nothing has changed. */
  sync(): void {
    if (!this.hasLevel) return;
    const { snapshot } = this.project;
    this.info.want(snapshot, [], () => ({ type: "info" }));
    this.plan.want(snapshot, [], () => ({ type: "plan" }));
    if (this.info.value && this.#fitted !== snapshot.level) {
      this.#fitted = snapshot.level;
      this.viewport.setLevel(this.info.value.bounds);
    }
    this.tool.sync();
  }

  chooseTool(name: ToolName): void {
    if (name !== this.toolName) {
      this.selected = undefined;
      // Its unfinished work would hold up the new tool's.
      for (const work of this.tool.work()) if (work.pending) work.clear();
    }
    this.toolName = name;
    this.placing = true;
    this.changed();
  }

  stopPlacing(): void {
    this.placing = false;
    this.changed();
  }

  tell(notice: Notice | undefined): void {
    this.notice = notice;
    if (notice && !notice.alert) setTimeout(() => this.notice === notice && this.tell(undefined), NOTICE_MS);
    this.changed();
  }

  show(target: Bounds | Point): void {
    this.viewport.show(target);
    this.changed();
  }

  undo(step: "undo" | "redo"): void {
    this.project.history[step]();
    this.selected = undefined;
    this.tell(undefined);
  }

  haltWork(): void {
    for (const work of this.tool.work()) work.halt();
    this.#lanes.background.stop();
  }

  /** The nearest place on the floor within this many pixels, if any. */
  async snap(at: Point, pixels: number, walkable: boolean): Promise<Place | undefined> {
    const { snapshot } = this.project;
    const request = { type: "snap", place: { at }, reach: pixels / this.viewport.scale, walkable } as const;
    const outcome = await this.#lanes.live.ask<"snap">(snapshot, request).outcome;
    return "value" in outcome && snapshot === this.project.snapshot
      ? (outcome.value.place ?? undefined)
      : undefined;
  }

  openFirst(): Promise<void> {
    return this.openSample(SAMPLES[0]);
  }

  async openSample(sample: Sample): Promise<void> {
    if (await this.#open(new File([sample.text], sample.title))) this.chooseTool(sample.tool);
  }

  async openFiles(files: File[]): Promise<void> {
    const [file] = files;
    if (files.length > 1) this.tell({ text: "Drop one level at a time.", alert: true });
    else if (file && (await this.#open(file))) {
      this.tell({
        text: `Opened ${file.name}, taking one unit as one metre. Set the scale under Level if it is not.`,
      });
    }
  }

  cancelOpening(): void {
    this.opening = undefined;
    this.#lanes.files.stop();
    this.changed();
  }

  async #open(file: File): Promise<boolean> {
    this.cancelOpening();
    this.opening = file.name;
    const outcome = await readLevel(this.#lanes.files, file);
    if ("dropped" in outcome) return false;
    this.cancelOpening();
    if ("error" in outcome) {
      this.tell({ text: outcome.error, alert: true });
      return false;
    }
    if (this.hasLevel) this.project.replace(outcome.value);
    else this.project = new Project(outcome.value, this.changed);
    this.#opened = this.project.scene;
    this.selected = undefined;
    for (const tool of Object.values(this.tools)) tool.clock?.restart(this.autoplay);
    this.tell(undefined);
    return true;
  }
}
