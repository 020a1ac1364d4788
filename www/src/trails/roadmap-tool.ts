import { html, nothing, type TemplateResult } from "lit";
import type { Place } from "../../generated/api";
import { paintLines } from "../balance/spawns";
import { Clock } from "../clock";
import type { Query, Work } from "../engine/query";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { Bench, DataExport, Key, Lead, Marker, Pin, Placer, Tool } from "../tools/tool";
import { count, duration, figure, metres, sentence } from "../ui/format";
import { familyOf, METHOD, METHOD_WORDS, methodFields, methodOf } from "./roadmap-panel";
import { resultTable } from "./trail-tool";
import { hasTrails, setTrails, trailsOf } from "./trails";

const GROWTH_SECONDS = 4;

/** Grows a sampled roadmap, and plans on it between two points. */
export class RoadmapTool implements Tool, Placer {
  readonly placer = this;
  readonly needsFooting = true;
  readonly options: Options<typeof METHOD>;
  readonly clock = new Clock();
  readonly #query: Query<"sampled-roadmap">;
  /** The end that the next click places. */
  #next = 0;

  constructor(private readonly bench: Bench) {
    this.options = new Options(METHOD, METHOD_WORDS, bench.changed);
    this.#query = bench.query("background");
    this.clock.duration = GROWTH_SECONDS;
  }

  get hint(): string {
    return this.#next === 0
      ? "Click a start and then a goal, or drag either. Play to watch the roadmap grow."
      : "Now click the goal.";
  }

  get stale(): boolean {
    return this.#query.lagging;
  }

  get #ends(): [Place, Place] | undefined {
    return trailsOf(this.bench.project).ends ?? this.#query.value?.pairs[0];
  }

  sync(): void {
    const [{ snapshot, brief }, trails, { values }] = [
      this.bench.project,
      trailsOf(this.bench.project),
      this.options,
    ];
    this.#query.want(snapshot, [brief, trails, values], () => ({
      type: "sampled-roadmap",
      brief,
      trails,
      method: methodOf(values, brief.settings.metres_per_unit),
      routes: true,
      picture: true,
      remember: true,
    }));
  }

  work(): Work[] {
    return [this.#query];
  }

  leave(): void {
    this.#next = 0;
  }

  place(place: Place): void {
    this.#setEnd(this.#next, place);
    this.#next = 1 - this.#next;
  }

  markers(): Marker[] {
    return (this.#ends ?? []).map((at, end) => ({
      id: `end ${end}`,
      at,
      move: (to, gesture) => this.#setEnd(end, to, gesture),
    }));
  }

  #setEnd(end: number, place: Place, gesture?: unknown): void {
    const [start = place, goal = place] = this.#ends ?? [];
    setTrails(this.bench.project, { ends: end === 0 ? [place, goal] : [start, place] }, gesture);
  }

  /** With links, a length counts their time too, and is no distance that anyone walks. */
  #format(length: number): string {
    const { hasLinks, pace, scene } = this.bench.project;
    return hasLinks ? duration(length / pace) : metres(length * scene.settings.metres_per_unit);
  }

  lead(): Lead {
    const found = this.#query.value;
    if (!found) return [this.#query.error ? "–" : "…", "Growing the roadmap."];
    const [[length], [shortest], { left_out, artificial, notes }] = [found.lengths, found.shortest, found];
    const caveat = [
      artificial > 0 ? "It rests on trails that are simulated or drawn." : "",
      left_out > 0
        ? `${count(left_out, "step")} of the trails ${left_out > 1 ? "are" : "is"} left out, for crossing a wall or leaving the floor.`
        : "",
      ...notes.map(sentence),
    ].join(" ");
    if (shortest == null)
      return ["No route", "joins these two points in the level itself, or one is off the floor.", caveat];
    if (length == null)
      return [
        "No route",
        `is on this roadmap, though the level has one of ${this.#format(shortest)}. Try more nodes, a wider radius or a trail.`,
        caveat,
      ];
    const excess =
      length > shortest * (1 + 1e-9)
        ? `${figure(100 * (length / shortest - 1))}% longer than`
        : "as short as";
    return [
      this.#format(length),
      `on the roadmap, which is ${excess} the shortest route, of ${this.#format(shortest)}.`,
      caveat,
    ];
  }

  panel(): TemplateResult {
    const [{ bench, options }, found] = [this, this.#query.value];
    const set = (change: Partial<typeof METHOD>): void => {
      options.set(change);
      this.clock.restart(bench.autoplay);
    };
    const whole = (amount: number): string => amount.toLocaleString("en");
    const { segments, picture } = found ?? {};
    const rows = found && [
      ["Nodes", whole(found.nodes)],
      [
        "Edges",
        `${whole(found.edges)}${found.trail_edges ? `, ${whole(found.trail_edges)} from trails` : ""}`,
      ],
      ...(segments ? [] : [["Separate parts", whole(found.components)]]),
      ["Collision checks", whole(found.checks)],
      [
        familyOf(options.values.kind) === "Tree" ? "Step" : "Radius",
        metres(found.neighbour_radius * bench.project.scene.settings.metres_per_unit),
      ],
      ...(segments
        ? [
            ["Segments built", `${segments.built} of ${segments.count}`],
            ["Replans", whole(segments.replans)],
          ]
        : []),
    ];
    return html`${methodFields(options.values, set, hasTrails(trailsOf(bench.project)))}
      ${resultTable("Roadmap", ["This roadmap", ""], rows ?? [])}
      ${picture && picture.thinning > 1 ? html`<p class="note">One edge in ${picture.thinning} is drawn.</p>` : nothing}`;
  }

  exports(): DataExport[] {
    const { request } = this.#query;
    const requests = [request && { ...request, picture: false }];
    return [
      { title: "Graph", format: "json", requests },
      { title: "Graph", format: "graphml", requests },
      { title: "Route", format: "geojson", requests },
      { title: "Lengths", format: "csv", requests },
    ];
  }

  pins(): Pin[] {
    return (this.#ends ?? []).map((at, end) => ({ text: end === 0 ? "Start" : "Goal", at, look: "tag" }));
  }

  legend(): Key[] {
    const [found, { palette }] = [this.#query.value, this.bench];
    const keys: [unknown, string, string, Key["look"]][] = [
      [found, "Roadmap", seriesColour(palette, 0), "line"],
      [found?.trail_edges, "Edge from a trail", seriesColour(palette, 2), "line"],
      [found?.picture?.crossings.length, "Trail through a wall, left out", palette.blind, "line"],
      [found?.segments, "Segment", palette.muted, "dash"],
      [found?.segments, "Gateway", seriesColour(palette, 6), "dot"],
      [found?.routes?.[0], "Route on the roadmap", seriesColour(palette, 1), "line"],
      [found?.shortest_routes?.[0], "Shortest route", palette.ink, "dash"],
    ];
    return keys.flatMap(([shown, text, colour, look]) => (shown ? [{ text, colour, look }] : []));
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, found, grown] = [sheet, this.#query.value, this.clock.time / GROWTH_SECONDS];
    const [picture, own] = [found?.picture, seriesColour(palette, 0)];
    const stages = picture?.stages.slice(0, Math.ceil(grown * picture.stages.length)) ?? [];
    // A tree has an edge a node, and a dense graph would be one blot at that strength.
    const strength = Math.max(0.15, Math.min(0.9, (2.5 * (found?.nodes ?? 0)) / (found?.edges || 1)));
    sheet.floor();
    for (const { edges } of stages)
      painter.stroke(edges, "lines", { colour: rgba(own, strength), width: 0.5 + 0.7 * strength });
    for (const { nodes } of stages)
      painter.discs(nodes, [rgba(own), (found?.nodes ?? 0) > 5000 ? 1.5 : 2.75]);
    for (const { trail_edges } of stages)
      painter.stroke(trail_edges, "lines", { colour: rgba(seriesColour(palette, 2), 0.9), width: 1.5 });
    painter.stroke(picture?.borders, "lines", { colour: rgba(palette.muted), width: 1, dash: 3 });
    painter.discs(picture?.gateways, [rgba(seriesColour(palette, 6)), 3.5]);
    sheet.walls();
    painter.stroke(picture?.crossings, "lines", { colour: rgba(palette.blind), width: 2.5 });
    if (grown >= 1) paintLines(sheet, [found?.routes?.[0] ?? []], rgba(seriesColour(palette, 1)), 4);
    paintLines(sheet, [found?.shortest_routes?.[0] ?? []], rgba(palette.ink), 1.75, 4);
    painter.discs(this.#ends, [rgba(palette.paper), 17], [rgba(palette.ink), 14], [rgba(palette.paper), 7]);
  }
}
