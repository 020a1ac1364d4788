import type {
  FillPaint,
  Level,
  Link,
  Mark,
  PlanResponse,
  Point,
  Repair,
  Scene,
  Shape,
  Wall,
} from "../../generated/api";
import { barrierOf, figureOf, sideRows } from "../edit/items";
import { memo } from "../memo";
import type { Key } from "../tools/tool";
import { lifted, liftsOf } from "./lifts";
import type { Painter } from "./painter";
import { type Palette, rgba, seriesColour } from "./palette";

/** All that is drawn of a level, whatever the tool. With no floor, there is no plan. */
export interface Subject {
  scene: Scene;
  plan: PlanResponse | undefined;
  astray: Repair[];
  palette: Palette;
}

/** The items' sides, each at the height of its floor. */
function outlines(items: (Shape | Wall | Mark)[], heights: number[] | undefined): Float64Array {
  const each = items.flatMap((item) => {
    const z = ("z" in item ? item.z : undefined) ?? heights?.[item.floor ?? 0] ?? Number.NaN;
    return Array<number[]>(sideRows([figureOf(item)]).length / 4).fill([z]);
  });
  return lifted(sideRows(items.map(figureOf)), each);
}

const doorRows = memo(({ shapes, walls, heights }: Level) =>
  ["closed-door", "open-door"].map((door) =>
    outlines(
      [...shapes, ...walls].filter((item) => barrierOf(item) === door),
      heights,
    ),
  ),
);
/** Where one runs along the edge of a floor, the plan has a wall, but sight has a balcony. */
const railingRows = memo(({ walls, heights = [] }: Level) =>
  outlines(heights.length > 1 ? walls.filter(({ barrier }) => barrier === "stops-walking") : [], heights),
);
const markRows = memo((marks: Mark[], heights: number[] | undefined) =>
  ["area", "patrol", "group"].map((kind) =>
    outlines(
      marks.filter((mark) => mark.kind === kind),
      heights,
    ),
  ),
);
const astrayRows = memo(
  (astray: Repair[]) => new Float64Array(astray.flatMap(({ at }): Point | [] => at ?? [])),
);

const linkEnds = memo((links: Float64Array | undefined) => {
  const lifts = Array.from((links && liftsOf(links)) ?? []).filter((_, i) => i % 3 > 0);
  return links && lifts.length > 0
    ? lifted(
        links.slice(),
        lifts.map((z) => [z]),
      )
    : links;
});

/** Two barbs at the exit of each one-way link. */
const arrowHeads = memo(({ links, heights }: Level, pixel: number) => {
  const barbs = ({
    from,
    to: {
      at: [x, y],
    },
  }: Link): number[] => {
    const back = Math.atan2(from.at[1] - y, from.at[0] - x);
    return [-0.45, 0.45].flatMap((turn) => [
      x,
      y,
      x + 15 * pixel * Math.cos(back + turn),
      y + 15 * pixel * Math.sin(back + turn),
    ]);
  };
  const oneWay = links.filter((link) => link.one_way);
  const exits = oneWay.map(({ to }) => [to.z ?? heights?.[to.floor ?? 0] ?? Number.NaN]);
  return lifted(
    new Float64Array(oneWay.flatMap(barbs)),
    exits.flatMap((exit) => [exit, exit]),
  );
});

/** Each kind of line over the floor, bottom first, with its place in the legend. */
function features({ scene, plan, palette }: Subject): { rows?: Float64Array; key: Key; width: number }[] {
  const [[closed, open], [areas, patrols, groups]] = [
    doorRows(scene.level),
    markRows(scene.markers.marks, scene.level.heights),
  ];
  const mark = seriesColour(palette, 3);
  return [
    {
      rows: plan?.clear_walls,
      key: { text: "Stops walking only", colour: palette.glass, look: "line" },
      width: 2,
    },
    {
      rows: railingRows(scene.level),
      key: { text: "Railing or window", colour: palette.glass, look: "line" },
      width: 3.5,
    },
    { rows: plan?.screens, key: { text: "Stops sight only", colour: palette.muted, look: "dash" }, width: 2 },
    { rows: closed, key: { text: "Closed door", colour: palette.door, look: "line" }, width: 3.5 },
    { rows: open, key: { text: "Open door", colour: palette.door, look: "dash" }, width: 2 },
    { rows: plan?.gaps, key: { text: "Drop or jump", colour: palette.glass, look: "line" }, width: 0.6 },
    {
      rows: plan?.links,
      key: {
        text: scene.level.links.some(({ by }) => by) ? "Stairs, ladder, lift or link" : "Link",
        colour: palette.ink,
        look: "dash",
      },
      width: 1.5,
    },
    { rows: areas, key: { text: "Named area", colour: mark, look: "dash" }, width: 1.25 },
    { rows: patrols, key: { text: "Patrol", colour: mark, look: "line" }, width: 2 },
    { rows: groups, key: { text: "Named points", colour: mark, look: "dot" }, width: 7 },
  ];
}

export function levelKeys(subject: Subject): Key[] {
  const keys = features(subject).flatMap(({ rows, key }) => (rows?.length ? [key] : []));
  if (subject.scene.settings.radius > 0)
    keys.push({ text: "No room to stand", colour: subject.palette.unwalkable, look: "fill" });
  return subject.astray.length > 0
    ? [...keys, { text: "Off the floor", colour: subject.palette.blind, look: "dot" }]
    : keys;
}

/** The level, for a tool to paint on. A tool paints the floor, then the walls, then its markers. */
export class Sheet {
  /** How lit floor looks. */
  readonly floorStyle: Omit<FillPaint, "layer">;
  readonly plan: PlanResponse | undefined;
  readonly palette: Palette;

  constructor(
    readonly painter: Painter,
    private readonly subject: Subject,
    grid: number,
    /** Of walls, in pixels. Thinner where corners crowd. */
    readonly weight: number,
    /** In the level's units. */
    private readonly pixel: number,
  ) {
    this.plan = subject.plan;
    this.palette = subject.palette;
    this.floorStyle = { colour: rgba(this.palette.floor), ink: rgba(this.palette.grid), grid };
  }

  floor(style = this.floorStyle): void {
    // An opaque floor covers the inner half of this line, which leaves the walls a body on their outside.
    const body = style.colour[3] === 1 ? this.plan?.solid_walls : undefined;
    this.painter.stroke(body, "walls", { colour: rgba(this.palette.wall), width: 9 * this.weight });
    this.painter.fill(this.plan?.floor, style);
  }

  /** Over a picture, they need a halo to be told from its own lines. */
  walls(overPicture = false): void {
    const { painter, plan, palette, weight, subject } = this;
    painter.fill(plan?.unwalkable, { colour: rgba(palette.unwalkable, 0.6) });
    if (overPicture)
      painter.stroke(plan?.solid_walls, "lines", { colour: rgba(palette.paper, 0.8), width: 1 + 4 * weight });
    painter.stroke(plan?.solid_walls, "lines", {
      colour: rgba(overPicture ? palette.ink : palette.edge),
      width: 0.5 + (overPicture ? 1.5 : 1) * weight,
    });
    for (const { rows, key, width } of features(subject)) {
      painter.stroke(rows, "lines", {
        colour: rgba(key.colour),
        width,
        dash: key.look === "dash" ? 4 : undefined,
      });
    }
    painter.stroke(arrowHeads(subject.scene.level, this.pixel), "lines", {
      colour: rgba(palette.ink),
      width: 2,
    });
    painter.discs(linkEnds(plan?.links), [rgba(palette.ink), 7], [rgba(palette.paper), 4]);
    painter.discs(astrayRows(subject.astray), [rgba(palette.blind, 0.45), 28], [rgba(palette.blind), 7]);
  }
}
