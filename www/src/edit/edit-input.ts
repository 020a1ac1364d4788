import type { Hit, Point } from "../../generated/api";
import { apart, type Drag } from "../map/gestures";
import type { DirectInput } from "../tools/tool";
import { type Editor, REACH_PIXELS } from "./editor";
import { barrierOf, figureOf, isLink, isShape, reshaped } from "./items";

/** What the pointer and the keys do in the editor. Points are in the level's coordinates. */
export class EditInput implements DirectInput {
  /** Where the next corner would land. */
  cursor: Point | undefined;
  /** The rectangle or line being dragged out, or the box that selects. */
  band: Point[] = [];
  overItem = false;
  /** The arrows have just moved the map under the cross, so Enter adds a corner there. */
  #aiming = false;

  constructor(readonly editor: Editor) {}

  hover(point: Point): void {
    this.cursor = this.editor.pen && this.editor.snap(point);
    this.overItem = !this.editor.pen && this.#grabbable(point) !== undefined;
  }

  grab(point: Point, { shiftKey }: MouseEvent): Drag | undefined {
    const { editor } = this;
    if (editor.pen)
      return editor.draft.length === 0 && editor.pen.form !== "dots"
        ? this.#dragOut(editor.snap(point))
        : undefined;
    if (shiftKey) return this.#dragBox(point);
    const hit = this.#grabbable(point);
    return hit && this.#dragItems(hit, point);
  }

  click(point: Point, { shiftKey }: { shiftKey: boolean }): void {
    const { editor } = this;
    const hit = editor.pen ? undefined : this.#pick(point);
    if (editor.pen) this.#addCorner(point);
    else if (!hit) editor.select(shiftKey ? editor.selection : []);
    else if (!shiftKey) editor.select([hit.figure], partOf(hit));
    else if (editor.selection.includes(hit.figure))
      editor.select(editor.selection.filter((index) => index !== hit.figure));
    else editor.select([...editor.selection, hit.figure]);
  }

  doubleClick(point: Point): void {
    const { editor } = this;
    const hit = editor.pen ? undefined : this.#pick(point);
    const item = hit && editor.items[hit.figure];
    if (hit?.part !== "side" || !item || isLink(item)) return;
    editor.select([hit.figure], { ring: hit.ring, corner: hit.index + 1 });
    editor.change((own) =>
      reshaped(own, (ring, index) => (index === hit.ring ? ring.toSpliced(hit.index + 1, 0, hit.at) : ring)),
    );
  }

  key({ key, ctrlKey, metaKey }: KeyboardEvent, arrow: Point | undefined): boolean {
    const { editor } = this;
    const drafting = editor.draft.length > 0;
    const command = ctrlKey || metaKey ? key.toLowerCase() : undefined;
    if (command === "c" || command === "x") editor.copy();
    if (command === "z" && drafting) editor.draft = editor.draft.slice(0, -1);
    else if (command === "x") editor.remove();
    else if (command === "v") editor.paste();
    else if (command === "a") editor.select([...editor.items.keys()]);
    else if (command) return command === "c";
    else if (key === "Enter" && drafting && !this.#aiming) editor.finish();
    else if (key === "Escape" && drafting) editor.draft = [];
    else if (key === "Escape") editor.choosePen(undefined);
    else if ((key === "Delete" || key === "Backspace") && drafting) editor.draft = editor.draft.slice(0, -1);
    else if (key === "Delete" || key === "Backspace") editor.remove();
    else if (key === "]" || key === "[") this.#cycle(key === "]" ? 1 : -1);
    else if (arrow && !editor.pen && editor.selection.length > 0)
      editor.move([arrow[0] * editor.grid, arrow[1] * editor.grid], editor.selection.join());
    else {
      this.#aiming = arrow !== undefined;
      return false;
    }
    return true;
  }

  #cycle(step: number): void {
    const { editor } = this;
    const count = editor.items.length;
    if (count > 0) editor.select([((editor.selection[0] ?? Math.min(-step, 0)) + step + count) % count]);
  }

  #pick(point: Point): Hit | undefined {
    const { sketch, selection, bench } = this.editor;
    return (
      sketch.pick(...point, REACH_PIXELS / bench.viewport.scale, new Uint32Array(selection)) ?? undefined
    );
  }

  /** Floor is under nearly every point, so a drag inside it pans unless it is selected. */
  #grabbable(point: Point): Hit | undefined {
    const hit = this.#pick(point);
    const item = hit && this.editor.items[hit.figure];
    const inFloor = hit?.part === "inside" && item && isShape(item) && !barrierOf(item);
    return inFloor && !this.editor.selection.includes(hit.figure) ? undefined : hit;
  }

  #addCorner(point: Point): void {
    const { editor } = this;
    const at = editor.snap(point);
    const isOn = (corner: Point | undefined): boolean =>
      corner !== undefined &&
      (apart(corner, at) === 0 || apart(corner, point) * editor.bench.viewport.scale <= REACH_PIXELS);
    const [first] = editor.draft;
    if (first && editor.draft.length > 2 && editor.pen?.form !== "dots" && isOn(first)) {
      editor.finish(editor.pen?.form === "open" ? [...editor.draft, first] : editor.draft);
    } else if (isOn(editor.draft.at(-1))) editor.finish();
    else editor.draft = [...editor.draft, at];
    if (editor.draft.length === editor.pen?.clicks) editor.finish();
  }

  #dragOut(from: Point): Drag {
    const { editor } = this;
    return {
      move: (point) => {
        const to = editor.snap(point);
        const flat =
          editor.pen?.form === "closed" ? to[0] === from[0] || to[1] === from[1] : apart(from, to) === 0;
        this.cursor = to;
        this.band = flat ? [] : editor.pen?.form === "closed" ? rectangle(from, to) : [from, to];
      },
      end: () => {
        editor.finish(this.band);
        this.band = [];
      },
    };
  }

  #dragBox(from: Point): Drag {
    const { editor } = this;
    return {
      move: (to) => {
        this.band = rectangle(from, to);
      },
      end: () => {
        editor.select([
          ...new Set([...editor.selection, ...editor.sketch.within(...from, ...(this.band[2] ?? from))]),
        ]);
        this.band = [];
      },
    };
  }

  #dragItems(hit: Hit, from: Point): Drag {
    const { editor } = this;
    const [gesture, before] = [Symbol("drag"), editor.items];
    const together = editor.selection.length > 1 && editor.selection.includes(hit.figure);
    const [selection, part] = together ? [editor.selection, undefined] : [[hit.figure], partOf(hit)];
    const item = before[hit.figure];
    const [x, y] = (item && figureOf(item).rings[hit.ring]?.[hit.index]) ?? hit.at;
    return {
      move: (to) => {
        editor.select(selection, part);
        const snapped = editor.snap([x + to[0] - from[0], y + to[1] - from[1]], selection);
        editor.move([snapped[0] - x, snapped[1] - y], gesture, before);
      },
    };
  }
}

function partOf({ part, ring, index }: Hit): Editor["part"] {
  if (part === "corner") return { ring, corner: index };
  return part === "side" && ring > 0 ? { ring } : undefined;
}

function rectangle(from: Point, to: Point): Point[] {
  return [from, [to[0], from[1]], to, [from[0], to[1]]];
}
