import { html, nothing, type TemplateResult } from "lit";
import type {
  AbstractResponse,
  Bounds,
  GraphMethod,
  Hindrance,
  Place,
  Point,
  Position,
} from "../../generated/api";
import { paintLines } from "../balance/spawns";
import { Clock } from "../clock";
import type { Query, Work } from "../engine/query";
import { VEIL } from "../map/contents";
import { apart, type Drag } from "../map/gestures";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { placeIn } from "../tools/place-option";
import type { DataExport, DirectInput, Key, Lead, Marker, Pin, Placer } from "../tools/tool";
import { choice, selectField, swatch } from "../ui/controls";
import { count, figure } from "../ui/format";
import { GraphLayer } from "./graph-layer";
import { GraphTool } from "./graph-tool";
import { otherFloors, Panes } from "./panes";
import { colourOf, METHODS, titleOf } from "./workspace";

type End = "start" | "goal";
const ENDS: End[] = ["start", "goal"];
const FOUR: GraphMethod[] = ["clique", "line", "star", "frame"];
const LAYOUTS: [string, string][] = [
  ["1", "One"],
  ["2", "Side by side"],
  ["4", "All four"],
];
const SEARCH_SECONDS = 6;
const GRAB_PIXELS = 12;
const HINDRANCES: Record<Hindrance, string> = {
  blocked: "as one end is on a blocked cell.",
  apart: "leads from the start to the goal, on the grid or in the level.",
  coarse: "on the grid, though the level has one. Choose a smaller cell.",
  narrow: "for an agent this wide: it does not fit at an end, or through a gap.",
};

/** One query, animated on up to four graphs at once. */
export class SearchTool extends GraphTool implements Placer {
  readonly placer = this;
  readonly needsFooting = true;
  readonly clock = new Clock();
  /** The page places and drags markers on the level itself. This does so on its copies too. */
  readonly input: DirectInput = {
    click: (point) => void this.#click(point),
    grab: (point) => this.#grab(point),
  };
  readonly #layers = FOUR.map(() => new GraphLayer(this.bench));
  readonly #searches: Query<"abstract">[] = FOUR.map(() => this.bench.query("background"));
  readonly #layOut = memo((...settings: ConstructorParameters<typeof Panes>) => new Panes(...settings));
  #panes: Panes | undefined;
  /** The one that the next click places. */
  #next: End = "start";

  get hint(): string {
    return `Click to place the ${this.#next}, or drag either end.`;
  }

  get #methods(): GraphMethod[] {
    const { panes, first, second } = this.workspace.values;
    return panes === "4" ? FOUR : panes === "2" ? [first, second] : [second];
  }

  /** For each pane. */
  get #found(): (AbstractResponse | undefined)[] {
    return this.#methods.map((method, i) =>
      this.#searches[i]?.value?.method === method ? this.#searches[i].value : undefined,
    );
  }

  /** The user's, or until there are any, those that the engine chose. */
  get #ends(): (Place | undefined)[] {
    const [{ values }, chosen] = [this.workspace, this.#found.find(Boolean)?.trace?.ends];
    return ENDS.map(
      (end, i) =>
        placeIn(values[end]) ??
        (chosen?.[i] ? { at: [chosen[i][0], chosen[i][1]], z: chosen[i][2] } : undefined),
    );
  }

  /** How many nodes each search has expanded by now. It speeds up, so that short ones can be followed beside long ones. */
  get #expanded(): number {
    const most = Math.max(1, ...this.#found.map((found) => found?.expanded[0] ?? 0));
    return Math.round(most * (this.clock.time / SEARCH_SECONDS) ** 2.5);
  }

  sync(): void {
    const [{ project, viewport, info }, { choices, values }, methods] = [
      this.bench,
      this.workspace,
      this.#methods,
    ];
    const [start, goal] = ENDS.map((end) => placeIn(values[end]));
    this.#searches.forEach((search, i) => {
      const method = methods[i];
      if (!method) search.clear();
      else
        search.want(project.snapshot, [method, choices, values.start, values.goal], () => ({
          ...choices,
          type: "abstract",
          method,
          pairs: start && goal && [[start, goal]],
          trace: true,
        }));
      this.#layers[i]?.sync(method, choices);
    });
    this.clock.duration = this.#found.some(Boolean) ? SEARCH_SECONDS : 0;

    const level = info.pending ? undefined : info.value?.bounds;
    if (level) this.#panes = this.#layOut(level, methods.length, viewport.yDown, this.#stacks(level));
    if (level && this.#panes && viewport.level !== this.#panes.bounds)
      viewport.setLevel(this.#panes.bounds, viewport.window);
  }

  leave(): void {
    const { viewport, info } = this.bench;
    if (info.value)
      viewport.setLevel(
        info.value.bounds,
        viewport.window && this.#panes && this.#foldedView(viewport.window, this.#panes),
      );
  }

  work(): Work[] {
    return [...this.#searches, ...this.#layers.map(({ query }) => query)];
  }

  markers(): Marker[] {
    return this.#ends.flatMap((at, i) => {
      const id = ENDS[i] ?? "start";
      return at ? [{ id, at, move: (place: Place) => this.#put(id, place) }] : [];
    });
  }

  lead(): Lead {
    const all = this.#found.filter((found) => found !== undefined);
    const routed = all
      .filter(({ lengths }) => lengths[0] != null)
      .sort((a, b) => (a.expanded[0] ?? 0) - (b.expanded[0] ?? 0));
    const [[first], [best, ...others]] = [all, routed];
    if (!first) return [this.work().some(({ error }) => error) ? "–" : "…", "No search yet."];
    const tooLarge = all.some(({ trace }) => trace?.searches.includes(null))
      ? "A search is too large to draw."
      : "";
    const lost = all.find(({ trace }) => trace?.hindrance);
    const partly =
      best && lost?.trace?.hindrance
        ? `${titleOf(lost.method)}: no route ${HINDRANCES[lost.trace.hindrance]}`
        : "";
    const caveat = [partly, ...first.grid.notes, ...this.#layers.map((layer) => layer.caveat), tooLarge].join(
      " ",
    );
    if (!best) return ["No route", HINDRANCES[first.trace?.hindrance ?? "apart"], caveat];
    const rivals = others.map(
      ({ method, expanded }) => `${figure(expanded[0] ?? 0)} on ${titleOf(method).toLowerCase()}`,
    );
    return [
      count(best.expanded[0] ?? 0, "node"),
      `expanded on ${titleOf(best.method).toLowerCase()}, for a route of ${this.workspace.metres(best.lengths[0] ?? 0)}${rivals.length > 0 ? `, against ${new Intl.ListFormat("en").format(rivals)}` : ""}.`,
      caveat,
    ];
  }

  panel(): TemplateResult {
    const [{ workspace }, found] = [this, this.#found];
    const { panes } = workspace.values;
    const pick = (label: string, key: "first" | "second"): TemplateResult =>
      selectField(
        label,
        METHODS.map((method) => [method, titleOf(method)]),
        workspace.values[key],
        (method) => this.#restart({ [key]: method }),
      );
    const row = ({ method, nodes, expanded, lengths: [length] }: AbstractResponse): TemplateResult =>
      html`<tr><th scope="row"><span class="row-choice">${swatch(colourOf(method, this.bench.palette), "dot")}${titleOf(method)}</span></th>
        <td>${figure(nodes)}</td><td>${figure(expanded[0] ?? 0)}</td><td>${length == null ? "no route" : workspace.metres(length)}</td></tr>`;
    const proved = found.find((each) => each?.levels.length);
    return html`<table class="results" aria-label="Searches">
        <thead><tr>${["Graph", "Nodes", "Expanded", "Length"].map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
        <tbody>${found.map((each) => each && row(each))}</tbody>
      </table>
      ${proved ? html`<p class="note">Breadth-first search finds the grid's ${count(proved.components, "region")} in each abstraction, cell for cell.</p>` : nothing}
      <section>
        ${choice("Graphs shown", LAYOUTS, panes, (chosen) => this.#restart({ panes: chosen }))}
        ${panes === "2" ? [pick("First graph", "first"), pick("Second graph", "second")] : panes === "1" ? pick("Graph", "second") : nothing}
      </section>
      ${workspace.fields(found.find(Boolean)?.grid)}`;
  }

  exports(): DataExport[] {
    const requests = this.#searches.map(({ request }) => request && { ...request, trace: !request.pairs });
    return [
      ...this.#layers.flatMap((layer) => layer.exports()),
      { title: "Routes", format: "geojson", requests },
    ];
  }

  legend(): Key[] {
    const [{ palette }, [first = "none"]] = [this.bench, this.#methods];
    const refines = this.#found.some((found) => (found?.trace?.searches.length ?? 0) > 1);
    return [
      ...this.#layers.flatMap((layer) => layer.legend()),
      { text: "Tinted: expanded", colour: `${colourOf(first, palette)}60`, look: "fill" },
      ...(refines ? [{ text: "Refinement", colour: `${palette.ink}66`, look: "fill" } as const] : []),
      { text: "Route", colour: palette.ink, look: "line" },
    ];
  }

  override pins(): Pin[] {
    const [panes, soFar] = [this.#panes, this.#expanded];
    const titles = this.#methods.flatMap((method, i): Pin[] => {
      const all = this.#found[i]?.expanded[0];
      const text =
        all === undefined ? titleOf(method) : `${titleOf(method)} · ${figure(Math.min(all, soFar))} expanded`;
      return panes ? [{ text, at: panes.title(i), look: "tag" }] : [];
    });
    return [
      ...titles,
      ...this.markers().map(
        ({ id, at }): Pin => ({ text: id === "start" ? "Start" : "Goal", at, look: "tag later" }),
      ),
    ];
  }

  paint(whole: Sheet): void {
    const [until, ends] = [this.#expanded, this.#ends.filter((end) => end !== undefined)];
    const { storeys } = this.bench;
    this.#found.forEach((found, i) => {
      const sheet = this.#panes?.sheet(whole, i) ?? whole;
      const { painter, palette } = sheet;
      this.#layers[i]?.paint(sheet, () =>
        found?.trace?.searches.forEach((rows, order) => {
          const colour = order === 0 ? rgba(colourOf(found.method, palette), 0.38) : rgba(palette.ink, 0.4);
          painter.fill(rows ?? undefined, { colour, until: until + 0.5, fade: 0.5 }, "fog");
        }),
      );
      if (i > 0 && storeys.active && storeys.drawn)
        painter.fill(otherFloors(sheet.plan?.floor, storeys.floor), { colour: rgba(palette.page, VEIL) });
      if (until >= (found?.expanded[0] ?? 0))
        paintLines(sheet, [found?.trace?.route ?? []], rgba(palette.ink), 2.25);
      painter.discs(ends, [rgba(palette.paper), 14], [rgba(palette.ink), 11]);
      painter.discs(ends.slice(0, 1), [rgba(palette.paper), 5]);
    });
  }

  /** Whether two copies are larger one over the other. */
  #stacks({ min, max }: Bounds): boolean {
    const { width, height } = this.bench.viewport.stage;
    return (max[0] - min[0]) * height > (max[1] - min[1]) * width;
  }

  #foldedView({ min, max }: Bounds, panes: Panes): Bounds {
    const [half, [x, y]] = [
      [(max[0] - min[0]) / 2, (max[1] - min[1]) / 2] as const,
      panes.folded([(min[0] + max[0]) / 2, (min[1] + max[1]) / 2]),
    ];
    return { min: [x - half[0], y - half[1]], max: [x + half[0], y + half[1]] };
  }

  #restart(change: Parameters<typeof this.workspace.set>[0]): void {
    this.workspace.set(change);
    this.clock.restart(this.bench.autoplay);
  }

  /** The other end stays where it is, even if the engine chose it. */
  #put(end: End, place: Place): void {
    const [start, goal] = this.#ends
      .with(ENDS.indexOf(end), place)
      .map((each) => JSON.stringify(each ?? place));
    this.workspace.set({ start, goal });
    this.clock.seek(Number.POSITIVE_INFINITY);
  }

  #snap(point: Position, pixels: number): Promise<Place | undefined> {
    return this.bench.snap(this.bench.viewport.toScreen(point), pixels, true);
  }

  #endNear(point: Point): Marker | undefined {
    const [at, { viewport, storeys }] = [this.#panes?.folded(point) ?? point, this.bench];
    return this.markers().find((marker) => {
      const [x, y] = storeys.positionOf(marker.at);
      return apart([x, y], at) * viewport.scale <= GRAB_PIXELS;
    });
  }

  async #click(point: Point): Promise<void> {
    if (this.#endNear(point)) return;
    const place = await this.#snap(this.#panes?.folded(point) ?? point, 8);
    this.bench.tell(
      place
        ? undefined
        : { text: "No route can end there, as no walker can stand there. Click on the floor." },
    );
    if (!place) return;
    this.#put(this.#next, place);
    this.#next = this.#next === "start" ? "goal" : "start";
    this.clock.restart(this.bench.autoplay);
  }

  #grab(point: Point): Drag | undefined {
    const [marker, [x, y]] = [this.#endNear(point), this.#panes?.folded(point) ?? point];
    if (!marker || (x === point[0] && y === point[1])) return undefined;
    const move = async (to: Point): Promise<void> => {
      const place = await this.#snap([to[0] + x - point[0], to[1] + y - point[1]], 150);
      if (place) marker.move(place, undefined);
    };
    return { move: (to) => void move(to) };
  }
}
