// Shapes, walls, links and marks as one list, so that the editor treats them alike.
import type { Barrier, Figure, Link, Mark, Point, Scene, Shape, Wall } from "../../generated/api";
import { sameItems } from "../memo";

export type Item = Shape | Wall | Link | Mark;

export const isShape = (item: Item): item is Shape => "rings" in item;
export const isLink = (item: Item): item is Link => "one_way" in item;
export const isMark = (item: Item): item is Mark => "kind" in item;
export const isWall = (item: Item): item is Wall => !isShape(item) && !isLink(item) && !isMark(item);
export const barrierOf = (item: Item): Barrier | undefined => ("barrier" in item ? item.barrier : undefined);
export const isDoor = (item: Item): boolean => barrierOf(item)?.endsWith("door") ?? false;

export function itemsOf({ level, markers }: Scene): Item[] {
  return [...level.shapes, ...level.walls, ...level.links, ...markers.marks];
}

/** What has not changed stays the same object, so renaming an area meshes nothing. */
export function withItems({ level, markers }: Scene, items: Item[]): Pick<Scene, "level" | "markers"> {
  const [shapes, walls, links, marks] = [
    items.filter(isShape),
    items.filter(isWall),
    items.filter(isLink),
    items.filter(isMark),
  ];
  const sameLevel =
    sameItems(level.shapes, shapes) && sameItems(level.walls, walls) && sameItems(level.links, links);
  return {
    level: sameLevel ? level : { ...level, shapes, walls, links },
    markers: sameItems(markers.marks, marks) ? markers : { ...markers, marks },
  };
}

export function figureOf(item: Item): Figure {
  if (isShape(item)) return { rings: item.rings, form: "closed" };
  if (isLink(item)) return { rings: [[item.from.at, item.to.at]], form: "open" };
  const forms = { label: "dots", group: "dots", area: "closed", patrol: "open" } as const;
  return { rings: [item.points], form: isMark(item) ? forms[item.kind] : "open" };
}

/** A link is on the floors of both its ends. */
export function isOn(item: Item, floor: number): boolean {
  return (isLink(item) ? [item.from, item.to] : [item]).some((part) => (part.floor ?? 0) === floor);
}

/** A link starts on the floor, and ends on `next`. */
export function movedTo(item: Item, floor: number, next = floor): Item {
  const on = <T extends { floor?: number }>(part: T, number: number): T =>
    (part.floor ?? 0) === number ? part : { ...part, floor: number };
  return isLink(item) ? { ...item, from: on(item.from, floor), to: on(item.to, next) } : on(item, floor);
}

export const FEWEST_POINTS = { closed: 3, open: 2, dots: 1 };

/** The item with each ring changed. A ring with too few points goes, and so does an item without its border. */
export function reshaped(item: Item, change: (ring: Point[], index: number) => Point[]): Item | undefined {
  const { rings: old, form } = figureOf(item);
  const changed = old.map(change);
  const rings = changed.filter((ring) => ring.length >= FEWEST_POINTS[form]);
  const [points] = rings;
  if (
    !points ||
    (isShape(item) && (item.fill ?? "border-and-holes") === "border-and-holes" && points !== changed[0])
  )
    return undefined;
  if (isShape(item)) return { ...item, rings };
  if (!isLink(item)) return { ...item, points };
  const [from = item.from.at, to = item.to.at] = points;
  return { ...item, from: { ...item.from, at: from }, to: { ...item.to, at: to } };
}

/** Replaces one corner. A line that ends where it starts has one corner there, and stays closed. */
export function withCorner(ring: Point[], corner: number, replace: (at: Point) => Point[]): Point[] {
  const loops = ring.length > 3 && sameItems(ring[0], ring.at(-1) ?? []);
  const open = loops ? ring.slice(0, -1) : ring;
  const changed = open.flatMap((at, i) => (i === corner % open.length ? replace(at) : [at]));
  return loops && changed.length > 2 ? [...changed, ...changed.slice(0, 1)] : changed;
}

export function shifted(ring: Point[], [dx, dy]: Point): Point[] {
  // Fifteen digits drop the noise of the sum, so that 0.1 + 0.2 is stored as 0.3.
  const add = (value: number, step: number): number =>
    step === 0 ? value : Number((value + step).toPrecision(15));
  return ring.map(([x, y]) => [add(x, dx), add(y, dy)]);
}

/** The figures' sides, as rows for a stroke. A dot is a side of no length. */
export function sideRows(figures: Figure[]): Float64Array {
  const rows: number[] = [];
  for (const { rings, form } of figures) {
    for (const ring of rings) {
      for (const [i, from] of ring.entries()) {
        const to = form === "dots" ? from : (ring[i + 1] ?? (form === "closed" ? ring[0] : undefined));
        if (to) rows.push(from[0], from[1], to[0], to[1]);
      }
    }
  }
  return new Float64Array(rows);
}
