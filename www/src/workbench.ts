import type {
  Bounds,
  Level,
  Place,
  PlanResponse,
  Point,
  Position,
  Repair,
  Scene,
  Viewing,
} from "../generated/api";
import { Project, type Version } from "./document/project";
import { Lane } from "./engine/lane";
import type { Kind } from "./engine/messages";
import { Query, type Work } from "./engine/query";
import { TourTool } from "./explore/tour-tool";
import type { Located } from "./map/lifts";
import { PALETTES, type Palette } from "./map/palette";
import type { Subject } from "./map/sheet";
import { Storeys } from "./map/storeys";
import { Viewport } from "./map/viewport";
import type { SpaceView } from "./space/space-view";
import type { Bench, LaneName, Notice, Plot, Tool } from "./tools/tool";
import { type ToolName, toolNamed } from "./tools/workspaces";
import { plotOf } from "./ui/plots";

const NOTICE_MS = 8000;
const NONE: Repair[] = [];
/** The view of a level with nothing in it. */
const BLANK: Bounds = { min: [0, 0], max: [40, 25] };

/** A scene with its workers and its analyses: all that the page and an embed have in common. It touches no DOM. */
export class Workbench implements Bench {
  /** Called whenever something shown may have changed. */
  onChange: () => void = () => {};
  readonly changed = (): void => this.onChange();
  readonly viewport = new Viewport();
  readonly #lanes = new Map<LaneName, Lane>();
  readonly info: Query<"info"> = this.query("live");
  readonly plan: Query<"plan"> = this.query("live");
  readonly storeys: Storeys = new Storeys(this);
  toolName: ToolName = "tour";
  /** Whether a click on the floor places the tool's marker. */
  placing = true;
  selected: string | undefined;
  theme: keyof typeof PALETTES = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  notice: Notice | undefined;
  /** Whether there is a chart or a table on which to show more than the one answer. */
  compares = true;
  /** Some work has lagged, and the stages that follow it are not all done. */
  busy = false;

  protected own: Project;
  protected readonly tools: Partial<Record<ToolName, Tool>> & { tour: Tool };
  readonly #astray: Query<"astray"> = this.query("live");
  /** The id of the level that the view was last fitted to. */
  #fitted: string | undefined;
  /** What to show of the next level that is fitted. */
  #window: Bounds | undefined;
  /** Keeps the level drawn when a body radius leaves no room to walk, and so no engine. */
  #lastPlan: { level: Level; plan: PlanResponse | undefined } | undefined;

  constructor(first: Version) {
    this.own = new Project(first, this.changed);
    this.tools = { tour: new TourTool(this) };
  }

  addTools(tools: Partial<Record<ToolName, Tool>>): void {
    Object.assign(this.tools, tools);
    for (const tool of Object.values(tools)) tool.clock?.restart(this.autoplay);
  }

  get project(): Project {
    return this.own;
  }

  get tool(): Tool {
    return this.tools[this.toolName] ?? this.tools.tour;
  }

  get palette(): Palette {
    return PALETTES[this.theme];
  }

  get subject(): Subject {
    const { scene } = this.project;
    return {
      scene,
      plan: this.plan.value ?? (this.#lastPlan?.level === scene.level ? this.#lastPlan.plan : undefined),
      astray: this.#astray.value?.markers ?? NONE,
      palette: this.palette,
    };
  }

  get autoplay(): boolean {
    return !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  /** What the numbers shown wait for. */
  get work(): Work[] {
    return [this.info, this.plan, ...this.storeys.work, ...this.tool.work()];
  }

  /** What the answers shown must say about height: that they are sampled, or what they assume. */
  get terms(): string {
    const sentences = this.tool.work().flatMap(({ terms }) => terms?.split(/(?<=\.) /) ?? []);
    return [...new Set(sentences)].join(" ");
  }

  /** The plan, or the 3D view. */
  get view(): Viewport | SpaceView {
    return this.storeys.space ?? this.viewport;
  }

  toScreen(located: Located): Point {
    return this.view.toScreen(this.storeys.positionOf(located));
  }

  /** The scene, with how it is shown at this moment. */
  get shown(): Scene {
    const { clock, options } = this.tool;
    const view: Viewing = {
      tool: this.toolName,
      window: this.viewport.window,
      time: clock?.paused,
      rate: clock?.chosenRate,
      slice: this.storeys.chosenSlice,
      orbit: this.storeys.outlook === "orbit" || undefined,
      selected: this.selected,
      options: options?.save(),
      baseline: this.toolName === "compare" ? this.project.baseline : undefined,
    };
    return { ...this.project.scene, view };
  }

  get plots(): Plot[] {
    const chart = this.tool.chart?.();
    return chart ? [plotOf(chart, this.palette)] : (this.tool.plots?.() ?? []);
  }

  query<K extends Kind>(lane: LaneName, quiet = false): Query<K> {
    return new Query(this.#lane(lane), this.changed, quiet);
  }

  /** Brings every answer in line with the scene. Cheap when nothing has changed. */
  sync(): void {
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
      this.fit(this.#window);
      this.#window = undefined;
    }
    this.storeys.sync();
    this.tool.sync();
    this.busy = this.work.some((each) => (this.busy ? each.awaited : each.lagging));
  }

  /** Resolves once every answer is for the scene and the time as they are. */
  async settled(): Promise<void> {
    const lanes = [...this.#lanes.values()];
    // A sync that cancels a job leaves its lane idle, and only the next one asks again.
    for (let quiet = 0; quiet < 2; ) {
      this.sync();
      quiet = lanes.every((lane) => lane.idle) ? quiet + 1 : 0;
      await Promise.all(lanes.map((lane) => lane.drained()));
    }
  }

  fit(window?: Bounds): void {
    this.storeys.space?.fit();
    const corners = this.tool.showsPicture ? this.project.scene.picture?.corners : undefined;
    this.viewport.setLevel(corners ? boundsOf(corners) : (this.info.value?.bounds ?? BLANK), window);
  }

  chooseTool(name: ToolName): void {
    if (name !== this.toolName) this.leaveTool();
    this.toolName = name;
    this.changed();
  }

  /** Shows the scene as a sender saw it. What the view does not say starts afresh. */
  showAs({ slice, orbit, tool, window, time, rate, selected, options, baseline }: Viewing): void {
    if (baseline) this.project.compareWith(baseline);
    for (const each of Object.values(this.tools)) each.clock?.restart(this.autoplay);
    const name = toolNamed(tool);
    this.chooseTool(name && this.tools[name] ? name : "tour");
    this.tool.options?.restore(options);
    this.tool.clock?.restore(time, rate);
    this.selected = selected;
    this.#fitted = undefined;
    this.#window = window;
    this.storeys.restore(slice, orbit);
  }

  tell(notice: Notice | undefined): void {
    this.notice = notice;
    if (notice && !notice.alert) setTimeout(() => this.notice === notice && this.tell(undefined), NOTICE_MS);
    this.changed();
  }

  show(target: Bounds | Position): void {
    this.storeys.outlook = "plan";
    this.viewport.show(target);
    this.changed();
  }

  haltWork(): void {
    // Between two stages nothing is pending until the next is asked for.
    this.sync();
    for (const work of [this.#astray, ...this.work]) work.halt();
    this.stopWorkers();
    this.changed();
  }

  /** Whatever is still wanted is asked for again by the next sync. */
  stopWorkers(): void {
    for (const lane of [...this.#lanes.values()]) lane.stop();
  }

  async snap(pixel: Point, pixels: number, walkable: boolean): Promise<Place | undefined> {
    const [{ snapshot }, { space, active, slice }] = [this.project, this.storeys];
    const [x, y, z] = space ? (space.pick(pixel) ?? []) : this.viewport.toLevel(pixel);
    if (x === undefined || y === undefined) return undefined;
    const [place, under] = [{ at: this.viewport.tidy([x, y], 0.5), z }, active ? slice : undefined];
    const request = { type: "snap", place, reach: pixels / this.viewport.scale, walkable, under } as const;
    const outcome = await this.#lane("live").ask<"snap">(snapshot, request).outcome;
    return "value" in outcome && snapshot === this.project.snapshot
      ? (outcome.value.place ?? undefined)
      : undefined;
  }

  #lane(name: LaneName): Lane {
    const lane = this.#lanes.get(name) ?? new Lane();
    this.#lanes.set(name, lane);
    return lane;
  }

  /** Its unfinished work would hold up what comes next. */
  protected leaveTool(): void {
    const work = this.tool.work();
    this.selected = undefined;
    if (!this.notice?.alert) this.notice = undefined;
    this.tool.leave?.();
    if (work.some((each) => each.lagging)) this.stopWorkers();
    for (const each of work) if (each.pending) each.clear();
  }
}

/** Of a picture, from three of its corners. */
function boundsOf([a, b, c]: [Point, Point, Point]): Bounds {
  const along = (axis: 0 | 1): number[] => [a[axis], b[axis], c[axis], b[axis] + c[axis] - a[axis]];
  return {
    min: [Math.min(...along(0)), Math.min(...along(1))],
    max: [Math.max(...along(0)), Math.max(...along(1))],
  };
}
