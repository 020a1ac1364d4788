// The guards' manifolds over the level in the 3D view, with time as height.
import type { Guard, ManifoldRequest, ManifoldResponse, Position } from "../../generated/api";
import type { Query } from "../engine/query";
import { rowsBetween, rowsThrough } from "../map/lifts";
import { rgba } from "../map/palette";
import type { StoreyPainter } from "../map/storey-painter";
import { roundUp } from "../map/viewport";
import { memo } from "../memo";
import type { Aloft, Pin } from "../tools/tool";
import { duration } from "../ui/format";
import type { StealthTool } from "./stealth-tool";

export type Fineness = Pick<ManifoldRequest, "step" | "threshold" | "adaptive" | "simplify">;

/** As a share of the level's diagonal. */
const HEIGHT = 0.55;
/** One round is built, and drawn again for each later one. Short rounds are built several at once. */
const MOST_COPIES = 24;
const OPACITY = { past: 0.3, future: 0.1 };

export class Tower implements Aloft {
  readonly #queries: Query<"manifold">[] = [];
  /** Each cone's triangles, at height 0. */
  readonly #slices = memo((fans: (Float64Array | undefined)[] | undefined) =>
    fans?.map((fan = new Float64Array()) =>
      Float64Array.from({ length: 1.5 * fan.length }, (_, i) =>
        i % 3 === 2 ? 0 : (fan[i - Math.floor(i / 3)] ?? 0),
      ),
    ),
  );
  readonly #fans = memo((cones: StealthTool["cones"]["value"]) => cones?.cones.map((cone) => cone?.fan));

  constructor(
    private readonly tool: StealthTool,
    /** What else stands in it. */
    private readonly paintMore?: (painter: StoreyPainter) => void,
  ) {}

  get work(): Query<"manifold">[] {
    return this.#queries;
  }

  /** For each guard. */
  get answers(): (ManifoldResponse | undefined)[] {
    return this.#queries.map(({ value }) => value);
  }

  get height(): number {
    const { min, max } = this.tool.bench.viewport.level;
    return HEIGHT * Math.hypot(max[0] - min[0], max[1] - min[1]);
  }

  /** Only a guard that has changed is built again. With no fineness, none is. */
  sync(fineness: Fineness | undefined): void {
    const { bench, stealth, patrols, clock } = this.tool;
    const [{ snapshot, scene }, guards] = [bench.project, fineness ? stealth.guards : []];
    for (const gone of this.#queries.splice(guards.length)) gone.clear();
    for (const [index, guard] of guards.entries()) {
      this.#queries[index] ??= bench.query("background");
      const [query, period] = [this.#queries[index], patrols.value?.guards[index]?.period ?? 0];
      const rounds = Math.ceil(clock.duration / MOST_COPIES / period);
      const [until, { settings }] = [rounds > 1 ? rounds * period : undefined, scene];
      if (period === 0) query.clear();
      else
        query.want(snapshot, [guard, settings, fineness, until], () => ({
          type: "manifold",
          guards: [fromItsStart(guard)],
          settings,
          until,
          ...fineness,
          picture: true,
        }));
    }
  }

  /** Where a point is drawn at a time. */
  raised([x, y]: Position, time: number): Position {
    return [x, y, this.#level(time)];
  }

  paint(painter: StoreyPainter): void {
    const { clock, patrols, cones, bench } = this.tool;
    const [now, base, top] = [
      this.#level(cones.value?.time ?? clock.time),
      this.#level(0),
      this.#level(clock.duration),
    ];
    this.answers.forEach((answer, index) => {
      const [rows, colour] = [answer?.manifolds[0]?.picture ?? undefined, this.tool.colour(index)];
      const rate = this.#level(1) - base;
      for (
        let time = -(patrols.value?.guards[index]?.phase ?? 0);
        answer && time < clock.duration;
        time += answer.until
      ) {
        const [from, to] = [this.#level(time), this.#level(time + answer.until)];
        if (from < now)
          painter.trianglesInSpace(rows, rgba(colour, OPACITY.past), {
            rise: [rate, from],
            band: [base, now],
          });
        if (to > now)
          painter.trianglesInSpace(rows, rgba(colour, OPACITY.future), {
            rise: [rate, from],
            band: [now, top],
          });
      }
    });
    this.#slices(this.#fans(cones.value))?.forEach((rows, index) => {
      painter.trianglesInSpace(rows, rgba(this.tool.colour(index), 0.9), {
        rise: [0, now],
        band: [-1e30, 1e30],
      });
    });

    const { min, max } = bench.viewport.level;
    const corners: Position[] = [
      [min[0], min[1], now],
      [max[0], min[1], now],
      [max[0], max[1], now],
      [min[0], max[1], now],
    ];
    const frame = corners.map((corner, i) => [corner, corners[(i + 1) % 4] ?? corner]);
    const colour = rgba(bench.palette.muted);
    painter.stroke(
      rowsBetween([...frame, [this.raised(min, 0), this.raised(min, clock.duration)]]),
      "lines",
      { colour, width: 1.25 },
    );
    painter.discs(rowsThrough(this.#ticks.map((time) => this.raised(min, time))), [colour, 6]);
    this.paintMore?.(painter);
  }

  pins(): Pin[] {
    const { storeys, viewport } = this.tool.bench;
    return storeys.space
      ? this.#ticks.map((time) => ({
          text: duration(time),
          at: this.raised(viewport.level.min, time),
          look: "tag later",
        }))
      : [];
  }

  get #ticks(): number[] {
    const { duration } = this.tool.clock;
    const step = roundUp(duration / 6);
    return Array.from({ length: duration > 0 ? Math.floor(duration / step) : 0 }, (_, i) => (i + 1) * step);
  }

  #level(time: number): number {
    const { bench, clock } = this.tool;
    return (bench.storeys.heights?.range[1] ?? 0) + (this.height * time) / (clock.duration || 1);
  }
}

function fromItsStart(guard: Guard): Guard {
  return { ...guard, offset: guard.circuit === "timed" ? guard.waypoints[0]?.time : undefined };
}
