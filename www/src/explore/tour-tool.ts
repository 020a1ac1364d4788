import type { TemplateResult } from "lit";
import type {
  Camera,
  Limits,
  Objective,
  Place,
  RoadmapRequest,
  Strategy,
  TourResponse,
} from "../../generated/api";
import { Clock } from "../clock";
import type { Query, Work } from "../engine/query";
import { HEAT, heatKeys, type Palette, rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import type { Bench, DataExport, Key, Lead, Marker, Pin, Placer, Tool } from "../tools/tool";
import type { ChartSpec } from "../ui/chart";
import { duration, metres } from "../ui/format";
import { LIMITS, limitsOf, ROADMAP, ROADMAP_WORDS, roadmapOf, STRATEGIES, steady } from "./limits";
import { routeRows, walkersAt, walksOf } from "./playback";
import { RoadmapOverlay } from "./roadmap-overlay";
import { tourLead, tourPanel } from "./tour-panel";
import { type Course, TourRace } from "./tour-race";

const DEFAULTS = {
  ...LIMITS,
  ...ROADMAP,
  strategy: "optimised" as Strategy,
  start: "clicked" as "clicked" | "centre" | "extreme",
  objective: "shortest" as Objective,
  returning: false,
  walkers: 1,
  effort: 1,
  heat: false,
};

/** Walkers who uncover the level from a start point. */
export class TourTool implements Tool, Placer {
  readonly placer = this;
  readonly hint = "Click the floor to start the walker there.";
  readonly needsFooting = true;
  readonly clock = new Clock();
  readonly options: Options<typeof DEFAULTS>;
  readonly race: TourRace;
  /** The curve under the pointer, which the map shows in place of the chosen one. */
  #previewed: number | undefined;
  readonly #view: Query<"view">;
  readonly #overlay: RoadmapOverlay;
  readonly #routes = memo((tour: TourResponse) => walksOf(tour).map(routeRows));
  readonly #walkersAt = memo(walkersAt);
  readonly #steady = {
    limits: steady<Limits>(),
    roadmap: steady<RoadmapRequest>(),
    search: steady<Course["search"]>(),
  };

  constructor(readonly bench: Bench) {
    const strategy = STRATEGIES.map(([name]) => name);
    const words = {
      ...ROADMAP_WORDS,
      strategy,
      start: ["clicked", "centre", "extreme"],
      objective: ["shortest", "soonest"],
    } as const;
    this.options = new Options(DEFAULTS, words, bench.changed);
    this.race = new TourRace(bench);
    this.#view = bench.query("live");
    this.#overlay = new RoadmapOverlay(bench);
  }

  get stale(): boolean {
    return this.race.work(this.shown)[0]?.lagging ?? false;
  }

  get chosen(): number {
    return Math.max(
      0,
      this.race.strategies.findIndex(([name]) => name === this.options.values.strategy),
    );
  }

  get shown(): number {
    return this.#previewed ?? this.chosen;
  }

  get tour(): TourResponse | undefined {
    return this.race.tours[this.shown];
  }

  get limits(): Limits {
    return this.#steady.limits(limitsOf(this.#values, this.bench.project.scene));
  }

  /** In the level's units. */
  get walked(): number {
    const { time, duration } = this.clock;
    // At the end, rounding must not leave the walker a hair short of the last viewpoint.
    return time >= duration ? this.#span : time * this.bench.project.pace;
  }

  /** In a level with heights, the options that do not apply are at their defaults. */
  get #values(): typeof DEFAULTS {
    const { objective, walkers, fov } = DEFAULTS;
    return this.bench.storeys.heights
      ? { ...this.options.values, ...ROADMAP, objective, walkers, fov }
      : this.options.values;
  }

  /** The timeline is as long as the chosen tour. */
  get #span(): number {
    return this.race.tours[this.chosen]?.length ?? 0;
  }

  /** Until the user places one, tours start on open ground. */
  get #clicked(): Place | undefined {
    return this.bench.project.scene.markers.start ?? this.bench.info.value?.open_ground;
  }

  get #walkers(): Camera[] {
    return this.tour ? this.#walkersAt(this.tour, this.walked, this.limits) : [];
  }

  sync(): void {
    const [{ snapshot, pace, scene }, values, { limits }] = [this.bench.project, this.#values, this];
    const { objective, returning, walkers, effort } = values;
    const start = values.start === "clicked" ? this.#clicked : values.start;
    const [roadmap, search] = [
      this.#steady.roadmap(roadmapOf(values, scene)),
      this.#steady.search({ objective, returning, walkers: Math.round(walkers), effort }),
    ];
    this.race.sync(start && { start, limits, roadmap, search }, this.chosen);
    this.clock.duration = this.#span / pace;
    this.#overlay.sync(values.overlay, roadmap);
    const cameras = this.#walkers;
    if (cameras.length > 0)
      this.#view.want(snapshot, [cameras], () => ({ type: "view", cameras, shapes: true }));
    else this.#view.clear();
  }

  work(): Work[] {
    return this.race.work(this.chosen);
  }

  choose(index: number): void {
    this.options.set({ strategy: STRATEGIES[index]?.[0] });
    this.clock.restart(this.bench.autoplay);
  }

  place(start: Place, gesture?: unknown): void {
    this.options.set({ start: "clicked" });
    this.bench.project.setMarkers({ start }, gesture);
    this.clock.restart(this.bench.autoplay);
  }

  markers(): Marker[] {
    const start = this.options.values.start === "clicked" ? this.#clicked : this.tour?.start;
    return start ? [{ id: "start", at: start, move: (place, gesture) => this.place(place, gesture) }] : [];
  }

  paint(sheet: Sheet): void {
    const [{ painter, palette }, { tour, walked }, { heat }] = [sheet, this, this.options.values];
    const [ink, paper] = [rgba(palette.ink), rgba(palette.paper)];
    const stride = this.clock.rate * this.bench.project.pace;
    const until = walked >= this.#span ? walked + stride : walked;
    sheet.floor({ colour: rgba(palette.fog) });
    if (heat) {
      painter.heat(tour?.playback?.fog, {
        ramp: HEAT.map((colour) => rgba(colour)),
        scale: [0, this.#span || 1],
        shown: [0, until],
      });
    } else {
      painter.fill(tour?.playback?.fog, { ...sheet.floorStyle, until, fade: 0.15 * stride }, "fog");
      painter.fill(this.#view.value?.fans, sheet.floorStyle);
      painter.fill(this.#view.value?.fans, { colour: rgba(palette.light, 0.3) });
    }
    painter.fill(tour?.playback?.leftovers.hidden, {
      colour: rgba(palette.fog),
      ink: rgba(palette.blind, 0.6),
    });
    this.#overlay.paint(sheet);
    sheet.walls();
    for (const [index, route] of (tour ? this.#routes(tour) : []).entries()) {
      if (heat) painter.stroke(route, "route", { colour: paper, width: 4.5, until: walked });
      painter.stroke(route, "route", {
        colour: rgba(this.#colour(index)),
        width: 2.5,
        until: walked,
        fade: heat ? undefined : 8 * stride,
      });
    }
    const starts = this.markers().map((marker) => marker.at);
    if (this.bench.selected === "start") painter.discs(starts, [rgba(palette.ink, 0.25), 30]);
    painter.discs(starts, [paper, 18], [ink, 15], [paper, 9]);
    for (const [index, { place }] of this.#walkers.entries())
      painter.discs([place], [paper, 18], [ink, 15], [rgba(this.#colour(index)), 11]);
  }

  pins(): Pin[] {
    const clicked = this.bench.project.scene.markers.start ? "Start" : "Suggested start";
    const text = { clicked, centre: "Centre start", extreme: "Extreme start" }[this.options.values.start];
    return this.markers().map(({ at }) => ({ text, at, look: "tag" }));
  }

  legend(): Key[] {
    const [{ palette, project }, { tour }] = [this.bench, this];
    const seen: Key[] = this.options.values.heat
      ? heatKeys([0, this.#span / project.pace], (seconds) =>
          seconds > 0 ? duration(seconds) : "First seen at 0 s",
        )
      : [
          { text: "In view", colour: palette.light, look: "fill" },
          { text: "Seen", colour: palette.floor, look: "fill" },
        ];
    const routes = (tour?.walkers?.map((_, i) => `Walker ${i + 1}`) ?? ["Route"]).slice(
      0,
      palette.series.length,
    );
    return [
      ...seen,
      { text: "Not yet seen", colour: palette.fog, look: "fill" },
      ...(tour?.hidden
        ? [{ text: "Seen from nowhere within reach", colour: palette.blind, look: "hatch" } as const]
        : []),
      ...routes.map((text, i): Key => ({ text, colour: this.#colour(i), look: "line" })),
      ...this.#overlay.legend(),
    ];
  }

  lead(): Lead {
    return tourLead(this);
  }

  exports(): DataExport[] {
    const requests = this.race.requests.map((request) => request && { ...request, playback: false });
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
    const unit = project.hasLinks ? 1 / project.pace : project.scene.settings.metres_per_unit;
    return this.#span > 0
      ? this.#chart(this.#span, unit, project.hasLinks, palette, this.shown, ...this.race.tours)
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
        const rows = tour?.team_curve ?? tour?.curve ?? new Float64Array();
        const column = (offset: number): number[] =>
          Array.from({ length: rows.length / 2 }, (_, i) => rows[2 * i + offset] ?? 0);
        const [name, colour] = [STRATEGIES[index]?.[1] ?? "", seriesColour(palette, index)];
        return { name, colour, strong: index === shown, x: column(0).map((x) => x * unit), y: column(1) };
      }),
      hover: (index) => {
        this.#previewed = index;
      },
      pick: (index) => this.options.set({ strategy: STRATEGIES[index]?.[0] }),
    }),
  );

  #colour(walker: number): string {
    return seriesColour(this.bench.palette, this.shown + walker);
  }
}
