import type { Barrier, Figure, Level, Mark, Point } from "../../generated/api";
import { Sketch } from "../../generated/levelscope.js";
import { roundUp } from "../map/viewport";
import { memo } from "../memo";
import type { Bench } from "../tools/tool";
import {
  FEWEST_POINTS,
  figureOf,
  type Item,
  isLink,
  isMark,
  isOn,
  itemsOf,
  movedTo,
  reshaped,
  shifted,
  withCorner,
  withItems,
} from "./items";
import type { Pen } from "./pens";

export const REACH_PIXELS = 9;

/** What is selected and half drawn, and the edits that can be made to it. */
export class Editor {
  /** With none, the pointer selects. */
  pen: Pen | undefined;
  /** What each pen draws, if not solid. */
  readonly barriers = new Map<Pen, Barrier>();
  /** A mark that has just been drawn, and wants a name. */
  unnamed: Item | undefined;
  draft: Point[] = [];
  snapping = { grid: true, shapes: true };
  /** In the level's units. If absent, the grid follows the zoom. */
  gridSize: number | undefined;
  /** One corner, or one hole, of the only selected item. */
  part: { ring: number; corner?: number } | undefined;
  #selection: { of: Figure[]; indices: number[] } = { of: [], indices: [] };
  #clipboard: Item[] = [];
  #sketch: { of: Figure[]; sketch: Sketch } | undefined;
  readonly #items = memo((_level: Level, _marks: Mark[]) => itemsOf(this.bench.project.scene));

  readonly #figures = memo((items: Item[], floor: number | undefined) =>
    items.map(
      (item): Figure =>
        floor === undefined || isOn(item, floor) ? figureOf(item) : { rings: [], form: "dots" },
    ),
  );

  constructor(readonly bench: Bench) {}

  get items(): Item[] {
    const { level, markers } = this.bench.project.scene;
    return this.#items(level, markers.marks);
  }

  /** One for each item. Those on other floors are empty, and so can be neither seen nor picked. */
  get figures(): Figure[] {
    const { active, drawn, floor } = this.bench.storeys;
    return this.#figures(this.items, active && drawn ? floor : undefined);
  }

  /** Indices into the items. An undo, another floor or another level empties it. */
  get selection(): number[] {
    if (this.#selection.of !== this.figures) this.select([]);
    return this.#selection.indices;
  }

  get selected(): Item[] {
    const { items } = this;
    return this.selection.flatMap((index) => items[index] ?? []);
  }

  get grid(): number {
    const unit = this.bench.project.scene.settings.metres_per_unit;
    return this.gridSize ?? roundUp((16 * unit) / this.bench.viewport.scale) / unit;
  }

  get canPaste(): boolean {
    return this.#clipboard.length > 0;
  }

  /** Of the items as they are now. It lasts until the next call after an edit. */
  get sketch(): Sketch {
    if (this.#sketch?.of !== this.figures) {
      this.#sketch?.sketch.free();
      this.#sketch = { of: this.figures, sketch: new Sketch(this.figures) };
    }
    return this.#sketch.sketch;
  }

  /** A drag asks the last sketch: all that has changed since is skipped, so there is no need for a new one. */
  snap(point: Point, skipped?: number[]): Point {
    const reach = this.snapping.shapes ? REACH_PIXELS / this.bench.viewport.scale : -1;
    const sketch = (skipped && this.#sketch?.sketch) ?? this.sketch;
    return sketch.snap(
      ...point,
      reach,
      this.snapping.grid ? this.grid : undefined,
      new Uint32Array(skipped ?? []),
    );
  }

  select(indices: number[], part?: Editor["part"]): void {
    const { figures } = this;
    this.#selection = { of: figures, indices: indices.filter((index) => figures[index]?.rings.length) };
    this.part = part;
    this.unnamed = undefined;
  }

  choosePen(pen: Pen | undefined): void {
    this.finish();
    this.pen = pen;
    this.select([]);
    this.bench.changed();
  }

  /** Turns the draft into an item, if it has enough points. */
  finish(points = this.draft): void {
    const { pen } = this;
    this.draft = [];
    if (!pen || points.length < FEWEST_POINTS[pen.form]) return;
    const names = new Set(this.items.map((item) => item.name));
    let number = 1;
    while (names.has(`${pen.title} ${number}`)) number++;
    const item = pen.make(`${pen.title} ${number}`, points, this.barriers.get(pen) ?? "solid");
    const {
      storeys: { drawn, floor, levels },
    } = this.bench;
    const add = (placed: Item): void => {
      this.#add([placed]);
      this.unnamed = isMark(placed) ? placed : undefined;
    };
    if (!drawn) return void this.#grounded(item).then(add);
    const above = levels.indexOf(Math.min(...levels.filter((height) => height > (levels[floor] ?? 0))));
    if (pen.climbs && above < 0)
      this.bench.tell({ text: "There is no floor above this one. Add one, or choose a lower floor." });
    else add(movedTo(item, floor, pen.climbs ? above : floor));
  }

  /** On a navmesh, an item gets the height of the floor that the plan shows under it. */
  async #grounded(item: Item): Promise<Item> {
    const { bench } = this;
    const under = async (point: Point): Promise<number | undefined> =>
      (await bench.snap(bench.viewport.toScreen(point), REACH_PIXELS, false))?.z;
    const heights = await Promise.all(figureOf(item).rings.flat().map(under));
    if (isLink(item))
      return { ...item, from: { ...item.from, z: heights[0] }, to: { ...item.to, z: heights[1] } };
    const known = heights.filter((z) => z !== undefined).sort((a, b) => a - b);
    return isMark(item) ? { ...item, z: known[known.length >> 1] } : item;
  }

  /** Changes each selected item, as it is in `from`. One that becomes nothing is deleted. */
  change(update: (item: Item) => Item | undefined, gesture?: unknown, from = this.items): void {
    const [{ part }, chosen] = [this, new Set(this.selection)];
    const items = from.map((item, index) => (chosen.has(index) ? update(item) : item));
    this.#set(
      items.filter((item) => item !== undefined),
      items.filter((item, index) => chosen.has(index) && item !== undefined) as Item[],
      gesture,
    );
    this.part = part;
  }

  /** Moves the selected corner or hole, or else all that is selected. */
  move(step: Point, gesture: unknown, from = this.items): void {
    const { part } = this;
    const moved = (ring: Point[], index: number): Point[] => {
      if (part && index !== part.ring) return ring;
      return part?.corner === undefined
        ? shifted(ring, step)
        : withCorner(ring, part.corner, (at) => shifted([at], step));
    };
    this.change((item) => reshaped(item, moved), gesture, from);
    void this.#reground(gesture);
  }

  /** What has moved along a navmesh takes the height of its new place, unless a later edit overtakes it. */
  async #reground(gesture: unknown): Promise<void> {
    if (this.bench.storeys.drawn) return;
    const { items, selected } = this;
    const grounded = new Map(
      await Promise.all(selected.map(async (item) => [item, await this.#grounded(item)] as const)),
    );
    if (this.items === items) this.change((item) => grounded.get(item) ?? item, gesture);
  }

  remove(): void {
    const { selection, part } = this;
    const without = (ring: Point[], index: number): Point[] =>
      index !== part?.ring ? ring : part.corner === undefined ? [] : withCorner(ring, part.corner, () => []);
    if (selection.length > 0) this.change((item) => (part ? reshaped(item, without) : undefined));
    this.select([]);
  }

  copy(): void {
    const { selected, part } = this;
    const [item] = selected;
    // A hole is copied as the obstacle that it is.
    const hole = item && part && part.corner === undefined ? figureOf(item).rings[part.ring] : undefined;
    if (item) this.#clipboard = hole ? [{ name: "Obstacle", barrier: "solid", rings: [hole] }] : selected;
  }

  /** Each paste lands a step farther from the original. */
  paste(): void {
    const step = this.grid * Math.ceil(24 / (this.grid * this.bench.viewport.scale));
    const copy = (item: Item): Item[] => {
      const moved = reshaped(item, (ring) => shifted(ring, [step, step]));
      return moved ? [isMark(moved) ? moved : { ...moved, drawn: true }] : [];
    };
    this.#clipboard = this.#clipboard.flatMap(copy);
    this.pen = undefined;
    const { drawn, floor } = this.bench.storeys;
    const gesture = Symbol("paste");
    if (this.canPaste)
      this.#add(
        this.#clipboard.map((item) => (drawn && !isOn(item, floor) ? movedTo(item, floor) : item)),
        gesture,
      );
    void this.#reground(gesture);
  }

  #add(added: Item[], gesture?: unknown): void {
    this.#set([...this.items, ...added], added, gesture);
  }

  #set(items: Item[], selected: Item[], gesture?: unknown): void {
    const { project } = this.bench;
    project.edit(withItems(project.scene, items), gesture);
    const chosen = new Set(selected);
    this.select(this.items.flatMap((item, index) => (chosen.has(item) ? [index] : [])));
  }
}
