// Rows of points are in plan. In a level with heights, each row also has a lift: a floor number and two heights.
import type { Place, Position } from "../../generated/api.js";

/** A point of the plan, a point in space, or a stored place. */
export type Located = Position | Place;

/** The floor number of a row that is drawn in space, and not as a part of a floor. */
export const ALOFT = -1;

const attached = new WeakMap<Float64Array, Float64Array>();

export const planOf = (located: Located): [number, number] =>
  Array.isArray(located) ? [located[0], located[1]] : located.at;

/** Gives each row the heights of its first and its last point. */
export function lifted(rows: Float64Array, heights: number[][]): Float64Array {
  attached.set(
    rows,
    new Float64Array(heights.flatMap(([first = Number.NaN, last = first]) => [ALOFT, first, last])),
  );
  return rows;
}

/** The engine sends lifts behind the rows, in the same buffer, and then their count of numbers and a NaN. */
export function liftsOf(rows: Float64Array): Float64Array | undefined {
  const whole = new Float64Array(rows.buffer);
  const [count = 0, mark] = whole.subarray(-2);
  const sent = Number.isNaN(mark) && whole.length === rows.length + count + 2;
  return attached.get(rows) ?? (sent ? whole.subarray(rows.length, -2) : undefined);
}

/** Rows for dots. */
export function rowsThrough(points: Position[]): Float64Array {
  return rowsBetween(points.map((at) => [at]));
}

/** A row for each list of points. */
export function rowsBetween(lists: Position[][]): Float64Array {
  const height = (point: Position | undefined): number => point?.[2] ?? Number.NaN;
  return lifted(
    new Float64Array(lists.flatMap((points) => points.flatMap(planOf))),
    lists.map((points) => [height(points[0]), height(points.at(-1))]),
  );
}

/** The point of a row of dots, with its height if it has one. */
export function positionIn(rows: Float64Array, index: number): Position {
  const [x = 0, y = 0] = rows.subarray(2 * index);
  const z = liftsOf(rows)?.[3 * index + 1];
  return z === undefined ? [x, y] : [x, y, z];
}

/** The height of each point in a flat list of an answer, such as a tour's path. Empty in a flat level. */
export function heightsOf(points: Float64Array): number[] {
  return Array.from(liftsOf(points) ?? []).filter((_, index) => index % 3 === 1);
}
