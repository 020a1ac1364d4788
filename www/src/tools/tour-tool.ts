import type { TemplateResult } from "lit";
import type { Place, Strategy, TourResponse } from "../../generated/api";
import { Clock } from "../clock";
import type { Query, Work } from "../engine/query";
import { type Palette, rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import type { ChartSpec } from "../ui/chart";
import { duration, metres } from "../ui/format";
import { routeRows, walkerAt } from "./playback";
import type { Bench, DataExport, Key, Lead, Marker, Pin, Placer, Tool } from "./tool";
import { tourLead, tourPanel } from "./tour-panel";

const STRATEGIES: [Strategy, string, string][] = [
  ["max-union-distance", "Max union:distance", "Goes to the camera that reveals the most for the walk"],
  ["nearest", "Nearest", "Goes to the nearest camera"],
  ["nearest-non-visible", "Nearest non-visible", "Goes to the nearest camera that is out of sight"],
  ["max-union", "Max union", "Goes to the camera that reveals the most, however far"],
  ["farthest", "Farthest", "Goes to the farthest camera"],
];

/** The chart stretches to show the end of tours up to this much longer than the chosen one. */
const STRETCH = 1.5;

export interface Contender {
  strategy: Strategy;
  title: string;
  rule: string;
  query: Query<"tour">;
}

/** A walker who uncovers the level from a start point. */
export class TourTool implements Tool, Placer {
  readonly placer = this;
  readonly hint = "Click the floor to start the walker there.";
  readonly needsFooting = true;
  readonly clock = new Clock();
  readonly contenders: Contender[];
  readonly options: Options<{ strategy: Strategy; roadmap: boolean }>;
  /** The curve under the pointer, which the map shows in place of the chosen one. */
  #previewed: number | undefined;
  readonly #view: Query<"view">;
  readonly #roadmap: Query<"roadmap">;
  readonly #route = memo(routeRows);
  readonly #walker = memo(walkerAt);

  constructor(readonly bench: Bench) {
    this.options = new Options(
      { strategy: "max-union-distance" as Strategy, roadmap: false as boolean },
      { strategy: STRATEGIES.map(([name]) => name) },
      bench.changed,
    );
    this.contenders = STRATEGIES.map(([strategy, title, rule]) => ({
      strategy,
      title,
      rule,
      query: bench.query("background"),
    }));
    this.#view = bench.query("live");
    this.#roadmap = bench.query("background");
  }

  get stale(): boolean {
    return this.contenders[this.shown]?.query.lagging ?? false;
  }

  /** Until the user places one, tours start on open ground. */
  get start(): Place | undefined {
    const { project, info } = this.bench;
    return project.scene.markers.start ?? info.value?.open_ground;
  }

  get chosen(): number {
    return STRATEGIES.findIndex(([name]) => name === this.options.values.strategy);
  }

  set chosen(index: number) {
    this.options.set({ strategy: STRATEGIES[index]?.[0] });
  }

  get showRoadmap(): boolean {
    return this.options.values.roadmap;
  }

  get shown(): number {
    return this.#previewed ?? this.chosen;
  }

  get tour(): TourResponse | undefined {
    return this.contenders[this.shown]?.query.value;
  }

  /** In the level's units. */
  get walked(): number {
    const { time, duration } = this.clock;
    // At the end, rounding must not leave the walker a hair short of the last viewpoint.
    return time >= duration ? this.#span : time * this.bench.project.pace;
  }

  get #span(): number {
    const lengths = this.contenders.map(({ query }) => query.value?.length ?? 0);
    return Math.max(...lengths.filter((length) => length <= STRETCH * (lengths[this.chosen] ?? 0)));
  }

  sync(): void {
    const { snapshot, pace } = this.bench.project;
    const { start } = this;
    const chosen = this.contenders[this.chosen];
    for (const { strategy, query } of new Set([...(chosen ? [chosen] : []), ...this.contenders])) {
      // The others wait for the chosen one, and show nothing rather than a tour from an older start.
      if (
        !start ||
        (query !== chosen?.query &&
          (chosen?.query.pending || chosen?.query.error) &&
          !query.isFor(snapshot, [start]))
      )
        query.clear();
      else query.want(snapshot, [start], () => ({ type: "tour", start, strategy, playback: true }));
    }
    this.clock.duration = this.#span / pace;
    if (this.showRoadmap) this.#roadmap.want(snapshot, [], () => ({ type: "roadmap" }));
    const place = this.#walkerPlace();
    if (place)
      this.#view.want(snapshot, [place], () => ({
        type: "view",
        cameras: [{ place, lens: {} }],
        shapes: true,
      }));
    else this.#view.clear();
  }

  work(): Work[] {
    return this.contenders.map(({ query }) => query);
  }

  choose(index: number): void {
    this.chosen = index;
    this.clock.restart(this.bench.autoplay);
    this.bench.changed();
  }

  place(start: Place, gesture?: unknown): void {
    this.bench.project.setMarkers({ start }, gesture);
    this.clock.restart(this.bench.autoplay);
  }

  markers(): Marker[] {
    const { start } = this;
    return start ? [{ id: "start", at: start.at, move: (place, gesture) => this.place(place, gesture) }] : [];
  }

  paint(sheet: Sheet): void {
    const { painter, palette } = sheet;
    const { tour, walked } = this;
    const [colour, ink, paper] = [
      rgba(seriesColour(palette, this.shown)),
      rgba(palette.ink),
      rgba(palette.paper),
    ];
    const stride = this.clock.rate * this.bench.project.pace;
    sheet.floor({ colour: rgba(palette.fog) });
    const until = walked >= this.#span ? walked + stride : walked;
    painter.fill(tour?.playback?.fog, { ...sheet.floorStyle, until, fade: 0.15 * stride }, "fog");
    painter.fill(this.#view.value?.fans, sheet.floorStyle);
    painter.fill(this.#view.value?.fans, { colour: rgba(palette.light, 0.3) });
    if (this.showRoadmap)
      painter.stroke(this.#roadmap.value?.lines, "lines", { colour: rgba(palette.muted, 0.45), width: 1 });
    sheet.walls();
    painter.stroke(tour && this.#route(tour), "route", {
      colour,
      width: 2.5,
      until: walked,
      fade: 8 * stride,
    });
    const starts = this.markers().map((marker) => marker.at);
    if (this.bench.selected === "start") painter.discs(starts, [rgba(palette.ink, 0.25), 30]);
    painter.discs(starts, [paper, 18], [ink, 15], [paper, 9]);
    const walker = this.#walkerPlace();
    painter.discs(walker && [walker.at], [paper, 18], [ink, 15], [colour, 11]);
  }

  pins(): Pin[] {
    return this.markers().map(({ at }) => ({
      text: this.bench.project.scene.markers.start ? "Start" : "Suggested start",
      at,
      look: "tag",
    }));
  }

  legend(): Key[] {
    const { palette } = this.bench;
    return [
      { text: "In view", colour: palette.light, look: "fill" },
      { text: "Seen", colour: palette.floor, look: "fill" },
      { text: "Not yet seen", colour: palette.fog, look: "fill" },
      { text: "Route", colour: seriesColour(palette, this.shown), look: "line" },
      ...(this.showRoadmap ? [{ text: "Roadmap", colour: palette.muted, look: "line" } as const] : []),
    ];
  }

  lead(): Lead {
    return tourLead(this);
  }

  exports(): DataExport[] {
    const requests = this.contenders.map(({ query }) => query.request);
    return [
      { title: "Strategies", format: "csv", table: "tours", requests },
      { title: "Curves", format: "csv", table: "curves", requests },
      { title: "Tours", format: "geojson", requests },
    ];
  }

  panel(): TemplateResult {
    return tourPanel(this);
  }

  chart(): ChartSpec | undefined {
    const { palette, project } = this.bench;
    const timed = project.hasLinks;
    const tours = this.contenders.map(({ query }) => query.value);
    return this.#span > 0
      ? this.#chart(
          this.#span,
          timed ? 1 / project.pace : project.scene.settings.metres_per_unit,
          timed,
          palette,
          this.shown,
          ...tours,
        )
      : undefined;
  }

  readonly #chart = memo(
    (
      span: number,
      unit: number,
      timed: boolean,
      palette: Palette,
      shown: number,
      ...tours: (TourResponse | undefined)[]
    ): ChartSpec => ({
      title: timed ? "Floor seen, by time" : "Floor seen, by distance walked",
      note: "Curves count only the tour's own viewpoints, as Chowdhury's thesis does. The fog also lifts between them.",
      span: span * unit,
      format: timed ? duration : metres,
      stepped: true,
      curves: tours.map((tour, index) => {
        const rows = tour?.curve ?? new Float64Array();
        const column = (offset: number): number[] =>
          Array.from({ length: rows.length / 2 }, (_, i) => rows[2 * i + offset] ?? 0);
        return {
          name: STRATEGIES[index]?.[1] ?? "",
          colour: seriesColour(palette, index),
          strong: index === shown,
          x: column(0).map((x) => x * unit),
          y: column(1),
        };
      }),
      hover: (index) => {
        this.#previewed = index;
      },
      pick: (index) => {
        this.chosen = index;
      },
    }),
  );

  #walkerPlace(): Place | undefined {
    return this.tour && this.#walker(this.tour, Math.min(this.walked, this.tour.length));
  }
}
