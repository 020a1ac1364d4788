import type { Point } from "../../generated/api";
import type { DirectInput, Marker } from "../tools/tool";
import type { Workbench } from "../workbench";
import { apart, type Drag, type GestureTarget } from "./gestures";

const GRAB_PIXELS = 12;
const TOUCH_GRAB_PIXELS = 22;
/** A click this near the floor lands on its edge. A drag slides along the wall from much farther. */
const CLICK_REACH_PIXELS = 8;
const DRAG_REACH_PIXELS = 150;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** What pointer gestures and keys on the map do, given the current tool. */
export class MapInput implements GestureTarget {
  readonly changed: () => void;
  #overMarker = false;
  /** A click that began on a marker only selects it. */
  #pressedMarker = false;
  readonly #bench: Workbench;
  /** The one move that waits while another is being snapped to the floor. */
  #nextMove: (() => Promise<void>) | undefined;
  #moving = false;

  constructor(
    bench: Workbench,
    readonly guest: boolean,
  ) {
    this.#bench = bench;

    this.changed = bench.changed;
  }

  get viewport(): Workbench["view"] {
    return this.#bench.view;
  }

  get cursor(): string {
    const { tool, placing, storeys } = this.#bench;
    if (storeys.space?.looking) return "grab";
    return (tool.input?.overItem ?? this.#overMarker)
      ? "move"
      : placing && (tool.input || tool.placer?.place)
        ? "crosshair"
        : "grab";
  }

  grab(pixel: Point, event: PointerEvent): Drag | undefined {
    const { space } = this.#bench.storeys;
    if (space && event.shiftKey) {
      let last = pixel;
      return {
        move: (to) => {
          space.slide(to[0] - last[0], to[1] - last[1]);
          last = to;
          this.changed();
        },
      };
    }
    const direct = this.#input?.grab?.(this.#bench.viewport.toLevel(pixel), event);
    if (direct) {
      return {
        move: (to) => this.#then(direct.move(this.#bench.viewport.toLevel(to))),
        end: () => this.#then(direct.end?.()),
      };
    }
    const marker = this.#under(pixel, event.pointerType === "touch" ? TOUCH_GRAB_PIXELS : GRAB_PIXELS);
    this.#pressedMarker = marker !== undefined;
    if (!marker) return undefined;
    this.#select(marker.owner ?? marker.id);
    const [gesture, at] = [Symbol("drag"), this.#bench.toScreen(marker.at)];
    return { move: ([x, y]) => this.#move(marker.id, [x + at[0] - pixel[0], y + at[1] - pixel[1]], gesture) };
  }

  async click(pixel: Point, event: { shiftKey: boolean }): Promise<void> {
    const bench = this.#bench;
    const [{ placer }, input] = [bench.tool, this.#input];
    if (bench.storeys.space?.looking) return;
    if (input) return this.#then(input.click(this.#bench.viewport.toLevel(pixel), event));
    if (this.#pressedMarker) return;
    if (!bench.placing || !placer?.place) return this.#select(undefined);
    const place = await bench.snap(pixel, CLICK_REACH_PIXELS, placer.needsFooting);
    const refusal = placer.needsFooting
      ? "A walker cannot stand there. Click on the floor."
      : "That is off the floor.";
    bench.tell(place ? undefined : { text: refusal });
    if (place) placer.place(place);
  }

  doubleClick(pixel: Point): void {
    this.#then(this.#input?.doubleClick?.(this.#bench.viewport.toLevel(pixel)));
  }

  hover(pixel: Point | undefined): void {
    const [
      {
        tool: { placer },
        storeys,
        viewport,
      },
      input,
    ] = [this.#bench, this.#input];
    const [point, over] = [
      pixel && viewport.toLevel(pixel),
      pixel !== undefined && this.#under(pixel, GRAB_PIXELS) !== undefined,
    ];
    if (point) input?.hover?.(point);
    if (!storeys.active) placer?.hover?.(over || !point ? undefined : { at: point });
    else if (placer?.hover)
      this.#queue(async () =>
        this.#then(placer.hover?.(over || !pixel ? undefined : await this.#bench.snap(pixel, 0, false))),
      );
    if (input?.hover || placer?.hover || over !== this.#overMarker) this.changed();
    this.#overMarker = over;
  }

  remove(pixel: Point): void {
    this.#remove(this.#under(pixel, GRAB_PIXELS));
  }

  /** Returns whether the key meant anything. */
  key(event: KeyboardEvent): boolean {
    const { key, shiftKey } = event;
    const markers = this.#markers.filter((marker) => !marker.owner);
    const index = markers.findIndex((marker) => marker.id === this.#bench.selected);
    const [selected, arrow] = [markers[index], ARROWS[key]];
    this.#pressedMarker = false;
    this.changed();
    if (this.#input?.key?.(event, arrow && [arrow[0], -arrow[1] * this.#bench.viewport.up])) return true;
    if (event.ctrlKey || event.metaKey || event.altKey || (this.guest && arrow && !selected)) return false;
    if (arrow && selected) {
      const [[x, y], step] = [this.#bench.toScreen(selected.at), shiftKey ? 40 : 6];
      this.#move(selected.id, [x + step * arrow[0], y + step * arrow[1]], `keys ${selected.id}`);
    } else if (arrow) this.viewport.pan((shiftKey ? -80 : -16) * arrow[0], (shiftKey ? -80 : -16) * arrow[1]);
    else if (key === "+" || key === "=") this.viewport.zoom(1.4);
    else if (key === "-") this.viewport.zoom(1 / 1.4);
    else if (key === "0") this.#bench.fit();
    else if (key === "Enter") void this.click(this.#bench.viewport.stageMiddle, event);
    else if (key === "Escape") this.#select(undefined);
    else if (key === "Delete" || key === "Backspace") this.#remove(selected);
    else if (key === "]") this.#select(markers[(index + 1) % markers.length]?.id);
    else if (key === "[") this.#select(markers.at(Math.max(index, 0) - 1)?.id);
    else return false;
    return true;
  }

  get #markers(): Marker[] {
    const { tool, storeys } = this.#bench;
    // A handle follows the pointer in plan only.
    return (tool.placer?.markers() ?? []).filter(
      ({ owner }) => !storeys.space || !(owner || storeys.space.looking),
    );
  }

  /** A tool's own input is in plan. */
  get #input(): DirectInput | undefined {
    return this.#bench.storeys.space ? undefined : this.#bench.tool.input;
  }

  /** Redraws after a tool has handled some input. */
  #then(_handled: unknown): void {
    this.changed();
  }

  #select(id: string | undefined): void {
    this.#bench.selected = id;
    this.changed();
  }

  #remove(marker: Marker | undefined): void {
    if (!marker?.remove || this.guest) return;
    marker.remove();
    this.#select(undefined);
  }

  #under(pixel: Point, reach: number): Marker | undefined {
    let best: [number, Marker | undefined] = [reach, undefined];
    const { storeys } = this.#bench;
    for (const marker of this.#markers.filter(({ at }) => storeys.shows(storeys.positionOf(at)[2]))) {
      const away = apart(this.#bench.toScreen(marker.at), pixel);
      if (away <= best[0]) best = [away, marker];
    }
    return best[1];
  }

  #move(id: string, pixel: Point, gesture: unknown): void {
    const footing = this.#bench.tool.placer?.needsFooting ?? false;
    const at = this.#bench.viewport.toLevel(pixel);
    const marker = (): Marker | undefined => this.#markers.find((other) => other.id === id);
    this.#queue(async () => {
      const place = marker()?.owner ? { at } : await this.#bench.snap(pixel, DRAG_REACH_PIXELS, footing);
      if (place) marker()?.move(place, gesture);
    });
  }

  #queue(move: () => Promise<void>): void {
    this.#nextMove = move;
    if (!this.#moving) void this.#runMoves();
  }

  async #runMoves(): Promise<void> {
    this.#moving = true;
    for (let move = this.#nextMove; move; move = this.#nextMove) {
      this.#nextMove = undefined;
      await move();
    }
    this.#moving = false;
  }
}
