import type { Bounds, Level, Place, PlanResponse, Point, Repair } from "../generated/api";
import { readScene } from "../generated/levelscope.js";
import { Autosave, type Saved } from "./document/autosave";
import { blankScene, newId, Project, type Version } from "./document/project";
import { SAMPLES, type Sample } from "./document/samples";
import { PENS } from "./edit/pens";
import { Lane } from "./engine/lane";
import type { Kind } from "./engine/messages";
import { Query } from "./engine/query";
import { PALETTES, type Palette } from "./map/palette";
import type { Subject } from "./map/sheet";
import { Viewport } from "./map/viewport";
import { CameraTool } from "./tools/camera-tool";
import { EditTool } from "./tools/edit-tool";
import { FloodTool } from "./tools/flood-tool";
import { ImportTool, NO_CHOICES } from "./tools/import-tool";
import type { Bench, Notice, Tool } from "./tools/tool";
import { TourTool } from "./tools/tour-tool";

export type ToolName = Sample["tool"] | "edit";

const NOTICE_MS = 8000;
const NONE: Repair[] = [];
/** The view of a level with nothing in it. */
const BLANK: Bounds = { min: [0, 0], max: [40, 25] };

/** The state of the page: the project, the workers and the tools. It touches no DOM. */
export class Studio implements Bench {
  /** Called whenever something shown may have changed. */
  onChange: () => void = () => {};
  readonly changed = (): void => this.onChange();
  readonly viewport = new Viewport();
  readonly autosave = new Autosave(this.changed);
  readonly info: Query<"info">;
  readonly plan: Query<"plan">;
  toolName: ToolName = "tour";
  /** While it is open, it stands in for the tool, and its preview for the project. */
  importing: ImportTool | undefined;
  /** Whether a click on the floor places the tool's marker. */
  placing = true;
  selected: string | undefined;
  theme: keyof typeof PALETTES = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  notice: Notice | undefined;
  /** The name of the file that is being read. */
  opening: string | undefined;

  /** What must follow the pointer has a worker to itself, so that it never queues behind a tour. */
  readonly #lanes: Record<"live" | "background" | "files", Lane>;
  readonly #tools: Record<ToolName, Tool> & { edit: EditTool };
  readonly #astray: Query<"astray">;
  #project: Project;
  /** The id of the level that the view was last fitted to. */
  #fitted: string | undefined;
  /** Keeps the level drawn when a body radius leaves no room to walk, and so no engine. */
  #lastPlan: { level: Level; plan: PlanResponse | undefined } | undefined;
  /** Files that wait for a companion. */
  #held: File[] = [];

  constructor(module: WebAssembly.Module) {
    this.#lanes = { live: new Lane(module), background: new Lane(module), files: new Lane(module) };
    this.info = this.query("live");
    this.plan = this.query("live");
    this.#astray = this.query("live");
    this.#project = new Project(sampleVersion(SAMPLES[0]), this.changed);
    this.#tools = {
      tour: new TourTool(this),
      cameras: new CameraTool(this),
      flood: new FloodTool(this),
      edit: new EditTool(this),
    };
  }

  get project(): Project {
    return this.importing?.preview ?? this.#project;
  }

  get tool(): Tool {
    return this.importing ?? this.#tools[this.toolName];
  }

  get palette(): Palette {
    return PALETTES[this.theme];
  }

  get subject(): Subject {
    return {
      scene: this.project.scene,
      plan:
        this.plan.value ??
        (this.#lastPlan?.level === this.project.scene.level ? this.#lastPlan.plan : undefined),
      astray: this.#astray.value?.markers ?? NONE,
      palette: this.palette,
    };
  }

  get autoplay(): boolean {
    return !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  query<K extends Kind>(lane: "live" | "background"): Query<K> {
    return new Query(this.#lanes[lane], this.changed);
  }

  /** Opens on the user's last work, or else stays on the first sample. */
  async resume(): Promise<void> {
    const saved = await this.autosave.first();
    const version = saved && (await this.#load(saved));
    if (version) this.#project = new Project(version, this.changed);
    this.#begin(this.#project.scene.level.shapes.length > 0 ? "tour" : "edit");
  }

  /** Brings every answer in line with the scene. Cheap when nothing has changed. */
  sync(): void {
    this.saveSoon();
    const { snapshot, scene } = this.project;
    this.info.want(snapshot, [], () => ({ type: "info" }));
    this.plan.want(snapshot, [], () => ({ type: "plan" }));
    // A dragged marker stays on the floor, so a drag matters only while some marker is off it.
    this.#astray.want(
      snapshot,
      [this.subject.astray.length > 0 ? scene.markers : this.project.history.step],
      () => ({ type: "astray", markers: scene.markers }),
    );
    if (this.plan.value && !this.plan.pending) this.#lastPlan = { level: scene.level, plan: this.plan.value };
    this.viewport.yDown = scene.settings.y_down;
    if (!this.info.pending && this.#fitted !== snapshot.id) {
      this.#fitted = snapshot.id;
      this.fit();
    }
    this.tool.sync();
  }

  saveSoon(): void {
    this.autosave.watch(this.#project.history.now);
  }

  fit(): void {
    const corners = this.tool.showsPicture ? this.project.scene.picture?.corners : undefined;
    this.viewport.setLevel(corners ? boundsOf(corners) : (this.info.value?.bounds ?? BLANK));
  }

  chooseTool(name: ToolName): void {
    if (this.importing) return;
    if (name !== this.toolName) this.#leaveTool();
    this.toolName = name;
    this.placing = true;
    this.changed();
  }

  stopPlacing(): void {
    if (this.toolName === "edit") this.#tools.edit.editor.choosePen(undefined);
    else this.placing = false;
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
    if (this.importing) return;
    this.#project.history[step]();
    this.selected = undefined;
    this.tell(undefined);
  }

  haltWork(): void {
    for (const work of [this.info, this.plan, this.#astray, ...this.tool.work()]) work.halt();
    this.#stopWorkers();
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

  openSample(sample: Sample): void {
    this.#open(sampleVersion(sample), sample.tool);
  }

  openBlank(): void {
    this.#open({ id: newId(), scene: blankScene(), repairs: [], pristine: true }, "edit");
  }

  async openSaved(saved: Saved): Promise<void> {
    const version = await this.#load(saved);
    if (version) this.#open(version, this.toolName);
  }

  async openFiles(dropped: File[]): Promise<void> {
    const wanted =
      this.notice?.wantsFile &&
      dropped.some(({ name }) =>
        this.notice?.text.toLowerCase().includes(`needs the file ${name.toLowerCase()}`),
      );
    const files = wanted ? [...this.#held, ...dropped] : dropped;
    this.cancelOpening();
    this.opening = files[0]?.name;
    const outcome = await this.#lanes.files.open(files, NO_CHOICES).outcome;
    if ("dropped" in outcome) return;
    this.opening = undefined;
    this.#held = files;
    if ("error" in outcome)
      return this.tell({ text: outcome.error, alert: true, wantsFile: outcome.wantsFile });
    const { scene, format } = outcome.value;
    if (format === "scene") return this.#open({ id: newId(), scene, repairs: [] }, this.toolName);
    this.#leaveTool();
    this.importing = new ImportTool(
      this,
      files,
      outcome.value,
      this.#project.history.now,
      this.#lanes.files,
      (version, trace) =>
        version ? this.#open(version, trace ? "edit" : this.toolName) : this.cancelOpening(),
    );
    this.tell(undefined);
  }

  cancelOpening(): void {
    this.opening = this.importing = undefined;
    this.#lanes.files.stop();
    this.changed();
  }

  async #load({ key, name }: Saved): Promise<Version | undefined> {
    return this.autosave.load(key).catch((error: Error) => {
      this.tell({
        text: `${name} cannot be opened, and stays stored as it is: ${error.message}`,
        alert: true,
      });
      return undefined;
    });
  }

  #open(version: Version, tool: ToolName): void {
    this.cancelOpening();
    this.#leaveTool();
    this.saveSoon();
    this.#project.replace(version);
    this.tell(undefined);
    this.#begin(tool);
  }

  #begin(tool: ToolName): void {
    for (const each of Object.values(this.#tools)) each.clock?.restart(this.autoplay);
    this.#tools.edit.editor.choosePen(this.project.scene.level.shapes.length > 0 ? undefined : PENS[0]);
    this.chooseTool(tool);
  }

  /** Its unfinished work would hold up what comes next. */
  #leaveTool(): void {
    const work = this.tool.work();
    this.selected = undefined;
    this.tool.leave?.();
    if (work.some((each) => each.lagging)) this.#stopWorkers();
    for (const each of work) if (each.pending) each.clear();
  }

  #stopWorkers(): void {
    this.#lanes.live.stop();
    this.#lanes.background.stop();
  }
}

function sampleVersion({ text }: Sample): Version {
  return { id: newId(), scene: readScene(JSON.parse(text)), repairs: [], pristine: true };
}

/** Of a picture, from three of its corners. */
function boundsOf([a, b, c]: [Point, Point, Point]): Bounds {
  const along = (axis: 0 | 1): number[] => [a[axis], b[axis], c[axis], b[axis] + c[axis] - a[axis]];
  return {
    min: [Math.min(...along(0)), Math.min(...along(1))],
    max: [Math.max(...along(0)), Math.max(...along(1))],
  };
}
