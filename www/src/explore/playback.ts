// Reads a tour at a given distance along it.

import type { Camera, Limits, TourResponse, Walk } from "../../generated/api";
import { lifted, positionIn } from "../map/lifts";

/** The last viewpoint that lies no farther along than this. */
function viewpointAt(curve: Float64Array, distance: number): number {
  let [low, high] = [0, curve.length / 2 - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((curve[2 * middle] ?? 0) <= distance) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function walksOf(tour: TourResponse): Walk[] {
  return tour.walkers ?? [tour];
}

/** The share seen from the tour's own viewpoints so far. */
export function shareAt({ curve: own, team_curve: curve = own }: TourResponse, distance: number): number {
  return curve[2 * viewpointAt(curve, distance) + 1] ?? 0;
}

/** Where each walker is, facing the way that it goes. On a link, it waits at the entry until it comes out. */
export function walkersAt(tour: TourResponse, walked: number, { range, fov }: Limits = {}): Camera[] {
  return walksOf(tour).map(({ path, curve, length, by_link, headings }, index) => {
    const distance = Math.min(walked, length);
    const last = viewpointAt(curve, distance);
    const [x = 0, y = 0, nextX, nextY] = path.subarray(2 * last, 2 * last + 4);
    const [from = 0, , to = 0] = curve.subarray(2 * last, 2 * last + 4);
    const walking = nextX !== undefined && nextY !== undefined && !by_link.includes(last + 1);
    const [leg, sides] = [
      walking ? last + 1 : last,
      tour.playback?.walker_sides[index] ?? tour.playback?.sides,
    ];
    const [sideX = 0, sideY = 0] = sides?.subarray(2 * leg, 2 * leg + 2) ?? [];
    const share = (distance - from) / (to - from);
    const [z, nextZ = z] = [last, leg].map((index) => positionIn(path, index)[2]);
    const heading =
      walking && share > 0 ? (Math.atan2(nextY - y, nextX - x) * 180) / Math.PI : headings?.[last];
    return {
      place: {
        at: walking ? [x + (nextX - x) * share, y + (nextY - y) * share] : [x, y],
        side: [sideX, sideY],
        z: walking && z !== undefined && nextZ !== undefined ? z + (nextZ - z) * share : z,
      },
      lens: fov && heading != null ? { range, fov, heading } : { range },
    };
  });
}

/** The tour's length without its links. */
export function onFoot({ length, curve, by_link }: Walk): number {
  return by_link.reduce((rest, i) => rest - ((curve[2 * i] ?? 0) - (curve[2 * i - 2] ?? 0)), length);
}

/** Rows of x, y and distance. */
export function routeRows({ path, curve }: Walk): Float64Array {
  const value = (_: unknown, i: number): number => {
    const [row, column] = [Math.floor(i / 3), i % 3];
    return (column < 2 ? path[2 * row + column] : curve[2 * row]) ?? 0;
  };
  const heights = Array.from({ length: path.length / 2 }, (_, row) => positionIn(path, row).slice(2));
  return lifted(Float64Array.from({ length: 1.5 * path.length }, value), heights);
}
