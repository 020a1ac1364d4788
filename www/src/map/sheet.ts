import type { FillPaint, PlanResponse } from "../../generated/api";
import type { Painter } from "./painter";
import { type Palette, rgba } from "./palette";

/** The level, for a tool to paint on. A tool paints the floor, then the walls, then its markers. */
export class Sheet {
  /** How lit floor looks. */
  readonly floorStyle: Omit<FillPaint, "layer">;

  constructor(
    readonly painter: Painter,
    readonly plan: PlanResponse,
    readonly palette: Palette,
    grid: number,
    /** Of walls, in pixels. Thinner where corners crowd. */
    readonly weight: number,
  ) {
    this.floorStyle = { colour: rgba(palette.floor), ink: rgba(palette.grid), grid };
  }

  floor(style = this.floorStyle): void {
    // The floor covers the inner half of this line, which leaves the walls a body on their outside.
    this.painter.stroke(this.plan.solid_walls, "walls", {
      colour: rgba(this.palette.wall),
      width: 9 * this.weight,
    });
    this.painter.fill(this.plan.floor, style);
  }

  walls(): void {
    const { painter, plan, palette, weight } = this;
    painter.fill(plan.unwalkable, { colour: rgba(palette.unwalkable, 0.6) });
    painter.stroke(plan.clear_walls, "lines", { colour: rgba(palette.glass), width: 2 });
    painter.stroke(plan.screens, "lines", { colour: rgba(palette.muted), width: 2, dash: 3 });
    painter.stroke(plan.solid_walls, "lines", { colour: rgba(palette.edge), width: 0.5 + weight });
    painter.stroke(plan.links, "lines", { colour: rgba(palette.ink, 0.7), width: 1.5, dash: 6 });
    painter.discs(plan.links, [rgba(palette.ink), 7], [rgba(palette.paper), 4]);
  }
}
