import type { Barrier, Form, LinkKind, MarkKind, Point } from "../../generated/api";
import type { Item } from "./items";

/** One kind of thing that the editor can draw. */
export interface Pen {
  title: string;
  form: Form;
  hint: string;
  /** It is finished by this many clicks. */
  clicks?: number;
  takesBarrier?: boolean;
  /** It leads from the chosen floor to the next. */
  climbs?: boolean;
  make(name: string, points: Point[], barrier: Barrier): Item;
}

const POLYGON = "Drag a rectangle, or click corners and end on the first.";
const LINE = "Drag, or click along it and press Enter.";
const mark =
  (kind: MarkKind) =>
  (name: string, points: Point[]): Item => ({ name, kind, points });

const climb = (title: string, by: LinkKind, seconds: number): Pen => ({
  title,
  form: "open",
  hint: "Click where it starts on this floor, then where it ends on the next one up.",
  clicks: 2,
  climbs: true,
  make: (name, [from = [0, 0], to = from]) => ({
    name,
    from: { at: from },
    to: { at: to },
    seconds,
    one_way: false,
    by,
    drawn: true,
  }),
});

export const PENS: Pen[] = [
  {
    title: "Floor",
    form: "closed",
    hint: POLYGON,
    make: (name, ring) => ({ name, rings: [ring], drawn: true }),
  },
  {
    title: "Obstacle",
    form: "closed",
    hint: POLYGON,
    takesBarrier: true,
    make: (name, ring, barrier) => ({ name, barrier, rings: [ring], drawn: true }),
  },
  {
    title: "Wall",
    form: "open",
    hint: LINE,
    takesBarrier: true,
    make: (name, points, barrier) => ({ name, barrier, points, drawn: true }),
  },
  {
    title: "Link",
    form: "open",
    hint: "Click where the drop, jump or teleport starts, then where it ends.",
    clicks: 2,
    make: (name, [from = [0, 0], to = from]) => ({
      name,
      from: { at: from },
      to: { at: to },
      seconds: 1,
      one_way: true,
      drawn: true,
    }),
  },
  climb("Stairs", "stairs", 0),
  climb("Ladder", "ladder", 0),
  climb("Lift", "lift", 3),
  { title: "Area", form: "closed", hint: POLYGON, make: mark("area") },
  {
    title: "Points",
    form: "dots",
    hint: "Click each point of the group, then press Enter.",
    make: mark("group"),
  },
  { title: "Patrol", form: "open", hint: LINE, make: mark("patrol") },
  {
    title: "Label",
    form: "dots",
    hint: "Click where the name should stand.",
    clicks: 1,
    make: mark("label"),
  },
];

export const BARRIERS: [Barrier, string][] = [
  ["solid", "Solid"],
  ["stops-walking", "Stops walking: glass, water, cover"],
  ["stops-sight", "Stops sight: smoke, bushes"],
  ["closed-door", "Door, closed"],
  ["open-door", "Door, open"],
];
