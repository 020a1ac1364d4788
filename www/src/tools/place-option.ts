import type { Place } from "../../generated/api";

/** The place that a tool's option holds as JSON. Anyone may have written the link that it comes from. */
export function placeIn(text: string): Place | undefined {
  try {
    const place = JSON.parse(text) as Place;
    const { at, floor = 0, z = 0 } = place;
    return at.length === 2 && [...at, z].every(Number.isFinite) && floor === (floor & 0xffff)
      ? place
      : undefined;
  } catch {
    return undefined;
  }
}
