import type { AbstractResponse, GraphMethod } from "../../generated/api";
import type { Query } from "../engine/query";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Bench, DataExport, Key } from "../tools/tool";
import { colourOf, type GraphChoices, titleOf } from "./workspace";

/** Nearer than this many pixels, nodes and edges would only blur into a wash. */
const LEAST_SPACING = 4.5;

/** One navigation graph, drawn over the level. */
export class GraphLayer {
  readonly query: Query<"abstract">;

  constructor(private readonly bench: Bench) {
    this.query = bench.query("background");
  }

  get graph(): AbstractResponse | undefined {
    return this.query.value;
  }

  /** What the picture does not show. */
  get caveat(): string {
    const { picture, method } = this.graph ?? {};
    return picture?.partial && method ? `${titleOf(method)}: the graph is too large to draw in full.` : "";
  }

  /** Between two nodes, in pixels. */
  get #spacing(): number {
    return (this.graph?.picture?.spacing ?? 0) * this.bench.viewport.scale;
  }

  /** With no method, it shows nothing. An agent has no bearing on the graph. */
  sync(method: GraphMethod | undefined, { agent: _, ...choices }: GraphChoices): void {
    if (!method) this.query.clear();
    else
      this.query.want(this.bench.project.snapshot, [method, ...Object.values(choices)], () => ({
        ...choices,
        type: "abstract",
        method,
        picture: true,
      }));
  }

  /** Paints the level too. `under` paints on its floor, under the graph. */
  paint(sheet: Sheet, under?: () => void): void {
    // The floor's own grid lines would pass for cells.
    sheet.floor({ colour: rgba(sheet.palette.floor) });
    under?.();
    this.#paintGraph(sheet);
    sheet.walls();
  }

  #paintGraph({ painter, palette }: Sheet): void {
    const [{ picture, method = "none" } = {}, spacing] = [this.graph, this.#spacing];
    const colour = colourOf(method, palette);
    painter.fill(picture?.frames, { colour: rgba(colour, 0.1) });
    // Frames keep their outlines, as the large ones show at any zoom.
    const strength = Math.min(1, picture?.frames.length ? 0.5 + spacing / 24 : spacing / 14);
    painter.stroke(picture?.outlines, "lines", {
      colour: rgba(picture?.frames.length ? colour : palette.muted, 0.75 * strength),
      width: 0.75,
    });
    if (spacing < LEAST_SPACING) return;
    painter.stroke(picture?.edges, "lines", {
      colour: rgba(
        colour,
        method === "corners" || picture?.frames.length ? 0.35 : Math.min(0.8, spacing / 20),
      ),
      width: Math.min(1.25, 0.5 + spacing / 30),
    });
    painter.discs(picture?.nodes, [rgba(colour), Math.min(6, 1 + spacing / 6)]);
  }

  legend(): Key[] {
    const method = this.graph?.method;
    return method
      ? [
          {
            text: `${titleOf(method)}${this.#spacing < LEAST_SPACING ? " (zoom in for nodes)" : ""}`,
            colour: colourOf(method, this.bench.palette),
            look: "dot",
          },
        ]
      : [];
  }

  exports(): DataExport[] {
    const { request } = this.query;
    const [title, requests] = [
      `${titleOf(request?.method ?? "none")} graph`,
      [request && { ...request, picture: false }],
    ];
    return request ? (["json", "graphml"] as const).map((format) => ({ title, format, requests })) : [];
  }
}
