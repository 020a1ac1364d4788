import type { Point } from "../../generated/api";
import type { Pin } from "../tools/tool";

const HEIGHT = 18;
/** A guess at a character's width: measuring the real text would force a layout on every frame. */
const LETTER = 7;
const WIDEST = 180;
/** How far a tag's edge stays from its marker's middle. */
const CLEARANCE = 12;

/** Where to centre each pin, in pixels, so that none covers an earlier one. One with no room is left out. */
export function layOutPins(pins: Pin[], toScreen: (at: Pin["at"]) => Point): [Pin, Point][] {
  const placed: { pin: Pin; at: Point; width: number }[] = [];
  for (const pin of pins) {
    const [[x, y], width] = [toScreen(pin.at), Math.min(LETTER * pin.text.length + 8, WIDEST)];
    const [up, across] = [CLEARANCE + HEIGHT / 2, CLEARANCE + width / 2];
    const beside: Point[] = [
      [x, y - up],
      [x, y + up],
      [x + across, y],
      [x - across, y],
    ];
    const free = ([px, py]: Point): boolean =>
      placed.every(
        (other) =>
          Math.abs(other.at[0] - px) >= (other.width + width) / 2 || Math.abs(other.at[1] - py) >= HEIGHT,
      );
    const at = (pin.look === "area" ? [[x, y] as Point] : beside).find(free);
    if (at) placed.push({ pin, at, width });
  }
  return placed.map(({ pin, at }) => [pin, at]);
}
