// What the tools of the Graphs workspace share: their choices, the fields for those, and the file of queries.
import { html, nothing, type TemplateResult } from "lit";
import type { GraphMethod, GraphsRequest, GridSummary, Scenario } from "../../generated/api";
import { once } from "../engine/lane";
import { type Palette, seriesColour } from "../map/palette";
import { memo } from "../memo";
import { Options } from "../options";
import type { Bench } from "../tools/tool";
import { choice, type NumberField, numberField } from "../ui/controls";
import { count, figure, metres, sentence } from "../ui/format";
import { FRAMES, KINDS, MEASURES, SIDES } from "./names";

/** Each one's name, and its place among the palette's series. */
const GRAPHS: Record<GraphMethod, [string, number]> = {
  none: ["Grid", 7],
  clique: ["Clique", 1],
  line: ["Line", 2],
  star: ["Star", 3],
  frame: ["Frames", 0],
  triangles: ["Triangles", 6],
  corners: ["Corners", 5],
};
export const METHODS = Object.keys(GRAPHS) as GraphMethod[];
export const titleOf = (method: GraphMethod): string => GRAPHS[method][0];
export const colourOf = (method: GraphMethod, palette: Palette): string =>
  seriesColour(palette, GRAPHS[method][1]);

/** These hold only for the level that `level` names. A cell of 0 is the usual one, and a place is in JSON. */
const OF_THE_LEVEL = { level: "", cell: 0, start: "", goal: "" };
const DEFAULTS = {
  ...OF_THE_LEVEL,
  agent: 1,
  levels: 1,
  lineLength: 3,
  starRadius: 1,
  frames: "adaptive",
  panes: "2",
  first: "star" as GraphMethod,
  second: "frame" as GraphMethod,
  measure: "query",
  seed: 1,
  map: "runs",
  kind: "mixed",
  side: "256",
  gap: 0,
  testing: false,
};
export type Values = typeof DEFAULTS;
export type GraphChoices = Omit<GraphsRequest, "scenario" | "pairs" | "random" | "seed">;
type Whole = "agent" | "levels" | "lineLength" | "starRadius" | "seed" | "gap";

const choicesOf = memo(
  (
    cell: number,
    agent: number,
    levels: number,
    line_length: number,
    star_radius: number,
    frames: string,
  ): GraphChoices => ({
    cell: cell || undefined,
    agent,
    levels,
    line_length,
    star_radius,
    single_size: frames === "single",
  }),
);

interface QueryFile {
  name: string;
  queries: Scenario;
}

const workspaces = new WeakMap<Bench, Workspace>();

export class Workspace {
  readonly options: Options<Values>;
  #scenario: QueryFile | undefined;
  /** The level that the scenario was first used on. */
  #scenarioLevel: string | undefined;

  private constructor(private readonly bench: Bench) {
    const words = {
      frames: FRAMES.map(([frames]) => frames),
      panes: ["1", "2", "4"],
      first: METHODS,
      second: METHODS,
      measure: Object.keys(MEASURES),
      map: ["runs", "room"],
      kind: KINDS.map(([kind]) => kind),
      side: SIDES,
    };
    this.options = new Options(DEFAULTS, words, bench.changed);
  }

  static of(bench: Bench): Workspace {
    const workspace = workspaces.get(bench) ?? new Workspace(bench);
    workspaces.set(bench, workspace);
    return workspace;
  }

  get values(): Values {
    const { level } = this.options.values;
    if (level && level !== this.bench.project.scene.name) this.options.set(OF_THE_LEVEL);
    return this.options.values;
  }

  /** It is too large for a link, and lasts until it is removed or another level is opened. */
  get scenario(): QueryFile | undefined {
    const { id } = this.bench.project.snapshot;
    this.#scenarioLevel ??= id;
    if (this.#scenarioLevel !== id) this.#scenario = undefined;
    return this.#scenario;
  }

  set scenario(scenario: QueryFile | undefined) {
    this.#scenario = scenario;
    this.#scenarioLevel = undefined;
    this.bench.changed();
  }

  /** The same object for as long as the choices are the same. */
  get choices(): GraphChoices {
    const { cell, agent, levels, lineLength, starRadius, frames } = this.values;
    return choicesOf(cell, agent, levels, lineLength, starRadius, frames);
  }

  set(change: Partial<Values>): void {
    const bound = Object.keys(change).some((key) => key in OF_THE_LEVEL);
    this.options.set(bound ? { ...change, level: this.bench.project.scene.name } : change);
  }

  /** Says so if it cannot be read. */
  async readScenario(file: File): Promise<QueryFile | undefined> {
    try {
      return { name: file.name, queries: await once("readScenario", file) };
    } catch (error) {
      this.bench.tell({ text: sentence((error as Error).message), alert: true });
      return undefined;
    }
  }

  /** A length in the level's units. */
  metres(length: number): string {
    return metres(length * this.bench.project.scene.settings.metres_per_unit);
  }

  /** A field for a whole number. Left blank, it is 0. */
  whole(key: Whole, field: Omit<NumberField, "value">): TemplateResult {
    const value = this.values[key];
    return numberField({ ...field, value: field.blank && !value ? undefined : value }, (typed = 0) =>
      this.set({ [key]: Math.round(typed) }),
    );
  }

  /** The size is in the level's units, as the engine's messages about it are. */
  cellField(grid: GridSummary | undefined): TemplateResult {
    const [{ cell }, inMetres] = [this.values, this.bench.project.scene.settings.metres_per_unit === 1];
    const field = {
      label: "Cell size",
      unit: inMetres ? "m" : "units",
      value: cell || undefined,
      min: 0,
      blank: grid && !cell ? figure(grid.cell) : "Auto",
    };
    const floors = grid && grid.floors > 1 ? ` on ${grid.floors} floors` : "";
    return html`${numberField(field, (typed = 0) => this.set({ cell: typed }))}
      ${grid ? html`<p class="note">${count(grid.free, "free cell")} of ${this.metres(grid.cell)}${grid.own ? ", the file's own" : ""}, in ${figure(grid.columns)} × ${figure(grid.rows)}${floors}.</p>` : nothing}`;
  }

  shapeFields(): TemplateResult {
    return html`${this.whole("lineLength", { label: "Line length", unit: "nodes", min: 2, max: 6 })}
      ${this.whole("starRadius", { label: "Star radius", unit: "edges", min: 1, max: 65_535 })}`;
  }

  frameField(): TemplateResult {
    return choice("Frame sizes", FRAMES, this.values.frames, (frames) => this.set({ frames }));
  }

  fields(grid: GridSummary | undefined): TemplateResult {
    const { frames, levels } = this.values;
    return html`<section>${this.cellField(grid)}${this.whole("agent", { label: "Agent width", unit: "cells", min: 1, max: 255 })}</section>
      <details>
        <summary>Abstractions <small>${count(levels, "level")}${frames === "single" ? ", one size of frame" : ""}</small></summary>
        ${this.whole("levels", { label: "Levels of hierarchy", unit: "", min: 1, max: 8 })} ${this.shapeFields()}
        ${this.frameField()}
      </details>`;
  }
}
