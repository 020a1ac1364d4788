// How a level with heights is looked at: which floor, and whether in plan or in 3D.
import type { Heights, Level, Position } from "../../generated/api";
import type { Query } from "../engine/query";
import type { SpaceView } from "../space/space-view";
import type { Workbench } from "../workbench";
import { type Located, planOf } from "./lifts";

export type Outlook = "plan" | "orbit" | "look";

/** Choosing a floor slices the level this far over it, in metres: above doors, and below ceilings. */
const OVER_FLOOR = 2.2;

/** The eye height when a scene sets none, in metres. */
export const STANDING = 1.6;

export class Storeys {
  outlook: Outlook = "plan";
  readonly #solid: Query<"solid">;
  #slice: { id: string; height: number } | undefined;
  #space: SpaceView | undefined;
  #loading: Promise<void> | undefined;

  constructor(private readonly bench: Workbench) {
    this.#solid = bench.query("live");
  }

  /** What the engine has found, if height bears on the level's answers. */
  get heights(): Heights | undefined {
    return this.bench.info.value?.heights ?? undefined;
  }

  get active(): boolean {
    return this.heights !== undefined || this.levels.length > 1;
  }

  /** Whether its floors were drawn, and so have numbers that the user knows. */
  get drawn(): boolean {
    return !this.#level.terrain;
  }

  /** The height of each floor that can be chosen. Drawn ones are in the order of their numbers. */
  get levels(): number[] {
    return (this.drawn ? this.#level.heights : this.heights?.storeys) ?? [0];
  }

  /** The lowest and the highest slice that make a difference. */
  get range(): [number, number] {
    const all = [...this.levels, ...(this.heights?.range ?? [])];
    return [Math.min(...all), Math.max(...all) + OVER_FLOOR / this.#unit];
  }

  /** Absent until the user has sliced this level. */
  get chosenSlice(): number | undefined {
    return this.#slice?.id === this.bench.project.snapshot.id ? this.#slice.height : undefined;
  }

  /** Nothing above this height is shown. */
  get slice(): number {
    const [low, high] = this.range;
    return Math.max(low, Math.min(this.chosenSlice ?? high, high));
  }

  set slice(height: number) {
    this.#slice = { id: this.bench.project.snapshot.id, height };
    this.bench.changed();
  }

  /** The highest floor under the slice. */
  get floor(): number {
    const { levels, slice } = this;
    return Math.max(0, levels.indexOf(Math.max(...levels.filter((height) => height <= slice))));
  }

  set floor(floor: number) {
    const height = this.levels[floor] ?? 0;
    const next = Math.min(...this.levels.filter((other) => other > height));
    this.slice = Number.isFinite(next)
      ? height + Math.min(OVER_FLOOR / this.#unit, 0.8 * (next - height))
      : next;
  }

  /** The 3D view, while it is the one shown. */
  get space(): SpaceView | undefined {
    return this.outlook !== "plan" && this.#space?.ready ? this.#space : undefined;
  }

  get work(): Query<"solid">[] {
    return this.outlook === "plan" ? [] : [this.#solid];
  }

  /** In space if the level has heights. A bare point lies on the chosen floor. */
  positionOf(located: Located): Position {
    if (!this.active) return this.space && Array.isArray(located) ? located : planOf(located);
    const floorOf = (floor: number): number =>
      (this.drawn ? this.levels[floor] : undefined) ?? this.levels[0] ?? 0;
    const z = Array.isArray(located) ? located[2] : (located.z ?? floorOf(located.floor ?? 0));
    return [...planOf(located), z ?? this.levels[this.floor] ?? 0];
  }

  /** Whether what lies at a height belongs to what the plan shows in full. */
  shows(height: number | undefined): boolean {
    if (height === undefined || !this.active) return true;
    const lowest = this.drawn && !this.space ? (this.levels[this.floor] ?? 0) : Number.NEGATIVE_INFINITY;
    return this.space?.looking || (lowest <= height && height <= this.slice);
  }

  /** A first-person look is from the selected marker, or else from the tool's first. */
  async show(outlook: Outlook): Promise<void> {
    const { bench } = this;
    const markers = bench.tool.placer?.markers().filter((marker) => !marker.owner) ?? [];
    const marker = markers.find(({ id }) => id === bench.selected) ?? markers[0];
    if (outlook === "look" && !marker) return bench.tell({ text: "Place a marker to look from first." });
    try {
      if (outlook !== "plan") await this.#load();
      if (marker && outlook === "look") this.#space?.standAt(this.positionOf(marker.at), marker.heading);
      this.outlook = outlook;
    } catch (error) {
      this.#loading = undefined;
      bench.tell({ text: `The 3D view did not start: ${(error as Error).message}`, alert: true });
    }
    bench.changed();
  }

  /** As a sender saw it. */
  restore(slice: number | undefined, orbit = false): void {
    this.#slice = slice === undefined ? undefined : { id: this.bench.project.snapshot.id, height: slice };
    this.outlook = "plan";
    if (orbit) void this.show("orbit");
  }

  sync(): void {
    const { info, project, tool } = this.bench;
    if ((!info.pending && !this.heights && !tool.aloft) || tool.planOnly) this.outlook = "plan";
    if (this.outlook === "plan") return;
    this.#solid.want(project.snapshot, [], () => ({ type: "solid" }));
    this.#space?.setLevel(this.#solid.value);
  }

  #load(): Promise<void> {
    this.#loading ??= import("../space/space-view").then(async ({ SpaceView }) => {
      this.#space = await SpaceView.start(this.bench);
    });
    return this.#loading;
  }

  get #level(): Level {
    return this.bench.project.scene.level;
  }

  get #unit(): number {
    return this.bench.project.scene.settings.metres_per_unit;
  }
}
