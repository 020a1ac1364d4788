import type { Limits, RoadmapRequest } from "../../generated/api";
import type { Query } from "../engine/query";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Bench, Key } from "../tools/tool";

/** The lines and nodes that the thesis' strategies walk on. */
export class RoadmapOverlay {
  readonly #query: Query<"roadmap">;

  constructor(private readonly bench: Bench) {
    this.#query = bench.query("background");
  }

  sync(shown: boolean, request: RoadmapRequest & Limits): void {
    if (shown)
      this.#query.want(this.bench.project.snapshot, [request], () => ({ ...request, type: "roadmap" }));
    else this.#query.clear();
  }

  paint({ painter, palette, weight }: Sheet): void {
    const roadmap = this.#query.value;
    painter.stroke(roadmap?.lines, "lines", { colour: rgba(palette.muted, 0.45), width: 1 });
    painter.discs(roadmap?.looks, [rgba(palette.muted), 1 + 1.5 * weight]);
    painter.discs(roadmap?.nodes, [rgba(palette.muted), 2 + 2.5 * weight]);
    painter.discs(roadmap?.cameras, [rgba(palette.light), 3 + 4 * weight]);
  }

  legend(): Key[] {
    const { muted, light } = this.bench.palette;
    return this.#query.value
      ? [
          { text: "Roadmap", colour: muted, look: "line" },
          { text: "Its cameras", colour: light, look: "dot" },
        ]
      : [];
  }
}
