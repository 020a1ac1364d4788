import type { Position } from "../../generated/api";
import { liftsOf } from "../map/lifts";

/** Where a walker is at a moment, given its first and its last row of x, y and time. Absent if it is not about. */
export function walkerAt(
  rows: Float64Array,
  first: number,
  last: number,
  time: number,
): Position | undefined {
  const timeOf = (row: number): number => rows[3 * row + 2] ?? 0;
  if (time < timeOf(first) || time > timeOf(last)) return undefined;
  let [low, high] = [first, last];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (timeOf(middle) <= time) low = middle;
    else high = middle;
  }
  const share = (time - timeOf(low)) / (timeOf(high) - timeOf(low)) || 0;
  const between = (values: Float64Array, column: number): number =>
    (1 - share) * (values[3 * low + column] ?? 0) + share * (values[3 * high + column] ?? 0);
  const lifts = liftsOf(rows);
  return lifts
    ? [between(rows, 0), between(rows, 1), between(lifts, 1)]
    : [between(rows, 0), between(rows, 1)];
}
