// Reads a tour at a given distance along it.
import type { Place, TourResponse } from "../../generated/api";

/** The last viewpoint that lies no farther along than this. */
function viewpointAt({ curve }: TourResponse, distance: number): number {
  let [low, high] = [0, curve.length / 2 - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((curve[2 * middle] ?? 0) <= distance) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The share seen from the tour's own viewpoints so far. */
export function shareAt(tour: TourResponse, distance: number): number {
  return tour.curve[2 * viewpointAt(tour, distance) + 1] ?? 0;
}

/** Where the walker is. On a link, it waits at the entry until it comes out. */
export function walkerAt(tour: TourResponse, distance: number): Place {
  const last = viewpointAt(tour, distance);
  const [x = 0, y = 0, nextX, nextY] = tour.path.subarray(2 * last, 2 * last + 4);
  const [from = 0, , to = 0] = tour.curve.subarray(2 * last, 2 * last + 4);
  const walking = nextX !== undefined && nextY !== undefined && !tour.by_link.includes(last + 1);
  const leg = walking ? last + 1 : last;
  const [sideX = 0, sideY = 0] = tour.playback?.sides.subarray(2 * leg, 2 * leg + 2) ?? [];
  const share = (distance - from) / (to - from);
  return { at: walking ? [x + (nextX - x) * share, y + (nextY - y) * share] : [x, y], side: [sideX, sideY] };
}

/** The tour's length without its links. */
export function onFoot({ length, curve, by_link }: TourResponse): number {
  return by_link.reduce((rest, i) => rest - ((curve[2 * i] ?? 0) - (curve[2 * i - 2] ?? 0)), length);
}

/** Rows of x, y and distance. */
export function routeRows({ path, curve }: TourResponse): Float64Array {
  const value = (_: unknown, i: number): number => {
    const [row, column] = [Math.floor(i / 3), i % 3];
    return (column < 2 ? path[2 * row + column] : curve[2 * row]) ?? 0;
  };
  return Float64Array.from({ length: 1.5 * path.length }, value);
}
