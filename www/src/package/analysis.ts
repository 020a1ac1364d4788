// The analyses without a page, for Node, a worker or a browser.
import type {
  Area,
  Brief,
  Camera,
  ExportFormat,
  Guard,
  NamedStart,
  Place,
  Point,
  Position,
  Repair,
  Request,
  Response,
  RoadmapMethod,
  Rule,
  Scene,
  SceneLink,
  Stealth,
  Team,
  Trails,
} from "../../generated/api.js";
import type * as Wasm from "../../generated/full.js";
import type { Kind, RequestOf, ResponseOf } from "../engine/messages.js";
import { bytesOf, type Content, importer, refusal } from "./loading.js";

/** A job works for about this long before it lets other tasks run. */
const SLICE_MS = 16;

/** A point, one with its height, or a place with its floor and side. */
export type Where = Position | Place;
/** A request's own fields, each of which may be left out. */
export type Asking<K extends Kind> = Partial<Omit<RequestOf<K>, "type">>;

/** What to use in place of the scene's guards, entry, goal, time to notice or span. */
export type StealthOptions = Partial<Omit<Stealth, "entry" | "goal"> & Record<"entry" | "goal", Where>> &
  RunOptions;

/** The same for a request about navigation graphs, whose pairs may be plain points. */
export type AskingOfGraphs<K extends Kind> = Omit<Asking<K>, "pairs"> & {
  pairs?: [Where, Where][];
} & RunOptions;

export interface RunOptions {
  signal?: AbortSignal;
  /** From 0 to 1. A search for cameras or a tour also hands over its best answer, whenever that has improved. */
  onProgress?(share: number, best?: Response): void;
}

/** A request's own fields, with what is to differ from the scene's trails. */
export type AboutTrails<K extends Kind> = Omit<Asking<K>, "trails" | "brief"> & {
  trails?: Partial<Trails>;
} & RunOptions;

function placeOf(where: Where): Place {
  return "length" in where ? { at: [where[0], where[1]], z: where[2] } : where;
}

function placesOf([from, to]: [Where, Where]): [Place, Place] {
  return [placeOf(from), placeOf(to)];
}

function cameraOf(camera: Where | Camera): Camera {
  return "place" in camera ? camera : { place: placeOf(camera), lens: {} };
}

/**
 * One level, ready for questions. Points and lengths are in its own units, and lists of points come
 * as flat `Float64Array`s. Where a method's markers are left out, it takes the scene's own.
 */
export class Analysis {
  readonly #wasm: typeof Wasm;
  #engine: Wasm.Engine | undefined;

  /** Use `open`. */
  constructor(
    wasm: unknown,
    readonly scene: Readonly<Scene>,
    /** What reading the file mended. `info` lists what meshing did. */
    readonly repairs: Repair[],
  ) {
    this.#wasm = wasm as typeof Wasm;
    this.#engine = new this.#wasm.Engine(scene.level, scene.settings);
  }

  /** Answers any request. It works on the calling thread, in slices. */
  async run<R extends Request>(
    request: R,
    { signal, onProgress }: RunOptions = {},
  ): Promise<ResponseOf<R["type"]>> {
    signal?.throwIfAborted();
    if (!this.#engine) throw refusal("this level has been freed");
    // By way of JSON, a key that is undefined is absent.
    const job = this.#engine.start(JSON.parse(JSON.stringify(request)));
    try {
      for (let deadline = performance.now() + SLICE_MS; ; ) {
        const status = job.step(1);
        if (typeof status !== "number") return status as ResponseOf<R["type"]>;
        if (performance.now() < deadline) continue;
        onProgress?.(status, job.best() ?? undefined);
        await new Promise((resume) => setTimeout(resume));
        signal?.throwIfAborted();
        deadline = performance.now() + SLICE_MS;
      }
    } finally {
      job.free();
    }
  }

  info(): Promise<ResponseOf<"info">> {
    return this.run({ type: "info" });
  }

  view(
    cameras: (Where | Camera)[] = this.scene.markers.cameras,
    options?: RunOptions & { shapes?: boolean },
  ): Promise<ResponseOf<"view">> {
    return this.run(
      { type: "view", cameras: cameras.map(cameraOf), shapes: options?.shapes ?? false },
      options,
    );
  }

  coverage(cameras: (Where | Camera)[] = this.scene.markers.cameras): Promise<ResponseOf<"coverage">> {
    return this.run({ type: "coverage", cameras: cameras.map(cameraOf) });
  }

  path(pairs: [Where, Where][], options?: RunOptions & { routes?: boolean }): Promise<ResponseOf<"path">> {
    return this.run({ type: "path", pairs: pairs.map(placesOf), routes: options?.routes ?? false }, options);
  }

  cameras({
    signal,
    onProgress,
    ...asked
  }: Asking<"cameras"> & RunOptions = {}): Promise<ResponseOf<"cameras">> {
    return this.run({ ...asked, type: "cameras" }, { signal, onProgress });
  }

  /** With no start here or in the scene, it starts on open ground, as the page does. */
  async tour({
    signal,
    onProgress,
    start,
    ...asked
  }: Omit<Asking<"tour">, "start"> & { start?: Where | NamedStart } & RunOptions = {}): Promise<
    ResponseOf<"tour">
  > {
    const from =
      typeof start === "string"
        ? start
        : placeOf(start ?? this.scene.markers.start ?? (await this.info()).open_ground);
    return this.run({ ...asked, start: from, type: "tour" }, { signal, onProgress });
  }

  study({ signal, onProgress, ...asked }: Asking<"study"> & RunOptions = {}): Promise<ResponseOf<"study">> {
    return this.run({ ...asked, type: "study" }, { signal, onProgress });
  }

  explorability({
    signal,
    onProgress,
    ...asked
  }: Asking<"explorability"> & RunOptions = {}): Promise<ResponseOf<"explorability">> {
    return this.run(
      { start: this.scene.markers.start, ...asked, type: "explorability" },
      { signal, onProgress },
    );
  }

  flood({
    signal,
    onProgress,
    teams,
    points = [],
    ...asked
  }: Omit<Asking<"flood">, "teams" | "points"> & {
    teams?: Record<string, Where[]>;
    points?: Where[];
  } & RunOptions = {}): Promise<ResponseOf<"flood">> {
    const given =
      teams && Object.entries(teams).map(([name, spawns]): Team => ({ name, spawns: spawns.map(placeOf) }));
    return this.run(
      {
        picture: false,
        ...asked,
        teams: given ?? this.scene.markers.teams,
        points: points.map(placeOf),
        type: "flood",
      },
      { signal, onProgress },
    );
  }

  /** The scene's areas of these names, for the `areas` of a tour or of cameras. */
  areas(...names: string[]): Area[] {
    return names.flatMap((name) => {
      const found = this.scene.markers.marks.filter((mark) => mark.kind === "area" && mark.name === name);
      if (found.length === 0) throw refusal(`no area is named "${name}"`);
      return found.map(({ points, floor }) => ({ points, floor }));
    });
  }

  /** The scene less its level, as requests about a competitive map carry it. */
  get brief(): Brief {
    const { markers, settings, questions } = this.scene;
    return { markers, settings, questions };
  }

  timings(): Promise<ResponseOf<"timings">> {
    return this.run({ type: "timings", brief: this.brief });
  }

  sightlines(options?: RunOptions): Promise<ResponseOf<"sightlines">> {
    return this.run({ type: "sightlines" }, options);
  }

  chokes(): Promise<ResponseOf<"chokes">> {
    return this.run({ type: "chokes", brief: this.brief });
  }

  /** For each point, the share of a source that sees it. The source is a name in the scene, or a polygon. */
  shares(source: string | Point[], points: Where[], options?: RunOptions): Promise<ResponseOf<"shares">> {
    const from =
      typeof source === "string"
        ? { named: { name: source, brief: this.brief } }
        : { area: [{ name: "area", rings: [source] }] };
    return this.run({ type: "shares", from, points: points.map(placeOf) }, options);
  }

  ruler(
    points: Where[] = this.scene.questions?.ruler ?? [],
    enemy?: string,
    caution = 20,
  ): Promise<ResponseOf<"ruler">> {
    return this.run({
      type: "ruler",
      brief: this.brief,
      points: points.map(placeOf),
      avoid: enemy === undefined ? undefined : { enemy, caution },
    });
  }

  field(
    name: string,
    {
      signal,
      onProgress,
      points,
      ...asked
    }: Omit<Asking<"field">, "points"> & { points?: Where[] } & RunOptions = {},
  ): Promise<ResponseOf<"field">> {
    return this.run(
      { brief: this.brief, ...asked, points: points?.map(placeOf), name, type: "field" },
      { signal, onProgress },
    );
  }

  check(rules: Rule[] = this.scene.questions?.rules ?? []): Promise<ResponseOf<"check">> {
    const questions = { formulas: [], ruler: [], ...this.scene.questions, rules };
    return this.run({ type: "check", brief: { ...this.brief, questions } });
  }

  /** What has changed from an earlier revision to this one. */
  compare(before: Analysis, options?: RunOptions): Promise<ResponseOf<"compare">> {
    return this.run(
      {
        type: "compare",
        brief: this.brief,
        before: { ...before.scene, rules: before.scene.questions?.rules },
      },
      options,
    );
  }

  /** The guards who follow a table with the columns t, x, y and heading. They see 70° and 12 m, unless told otherwise. */
  async guardsFrom(table: Content, own: Partial<Guard> = {}): Promise<Guard[]> {
    const name = table instanceof File ? table.name : "patrol";
    const guards = (await importer()).importPatrol(name, await bytesOf(name, table), this.scene);
    return guards.map((guard) => ({ ...guard, ...own }));
  }

  patrols(options: StealthOptions = {}): Promise<ResponseOf<"patrols">> {
    return this.run({ type: "patrols", brief: this.#guarded(options) }, options);
  }

  /** Where the guards are at a time, and what they see. */
  cones(time: number, options: StealthOptions = {}): Promise<ResponseOf<"cones">> {
    return this.run({ type: "cones", time, brief: this.#guarded(options) }, options);
  }

  manifold({
    signal,
    onProgress,
    ...asked
  }: Asking<"manifold"> & RunOptions = {}): Promise<ResponseOf<"manifold">> {
    return this.run(this.#manifold(asked), { signal, onProgress });
  }

  /** The text of an OBJ or a glTF file. */
  manifoldFile(format: "obj" | "gltf", asked: Asking<"manifold"> = {}): Promise<string> {
    return this.#file(format, [this.#manifold(asked)]);
  }

  gaps({
    samples,
    picture,
    ...options
  }: Omit<Asking<"gaps">, "brief"> & StealthOptions = {}): Promise<ResponseOf<"gaps">> {
    return this.run({ type: "gaps", samples, picture, brief: this.#guarded(options) }, options);
  }

  /** When the guards see each point. */
  seen(points: Where[], options: StealthOptions = {}): Promise<ResponseOf<"seen">> {
    return this.run({ type: "seen", points: points.map(placeOf), brief: this.#guarded(options) }, options);
  }

  /** The earliest route from the entry to the goal that no guard notices. */
  sneak(options: StealthOptions = {}): Promise<ResponseOf<"sneak">> {
    return this.run({ type: "sneak", brief: this.#guarded(options) }, options);
  }

  /** Where the player can be at a time, unnoticed. */
  prowl(
    time: number,
    {
      until,
      samples,
      picture,
      ...options
    }: Pick<Asking<"prowl">, "until" | "samples" | "picture"> & StealthOptions = {},
  ): Promise<ResponseOf<"prowl">> {
    return this.run(
      { type: "prowl", time, until, samples, picture, remember: true, brief: this.#guarded(options) },
      options,
    );
  }

  #guarded({ signal: _signal, onProgress: _onProgress, entry, goal, ...given }: StealthOptions): Brief {
    const own = this.scene.markers.stealth;
    const stealth = {
      guards: [],
      ...own,
      ...given,
      entry: entry ? placeOf(entry) : own?.entry,
      goal: goal ? placeOf(goal) : own?.goal,
    };
    return { ...this.brief, markers: { ...this.scene.markers, stealth } };
  }

  #manifold(asked: Asking<"manifold">): RequestOf<"manifold"> {
    return {
      guards: this.scene.markers.stealth?.guards ?? [],
      settings: this.scene.settings,
      ...asked,
      type: "manifold",
    };
  }

  /** Builds one navigation graph, and finds routes on it. */
  abstract({
    signal,
    onProgress,
    pairs,
    ...asked
  }: AskingOfGraphs<"abstract"> = {}): Promise<ResponseOf<"abstract">> {
    return this.run({ ...asked, pairs: pairs?.map(placesOf), type: "abstract" }, { signal, onProgress });
  }

  /** What each navigation graph costs, over the same queries. */
  graphs({
    signal,
    onProgress,
    pairs,
    ...asked
  }: AskingOfGraphs<"graphs"> = {}): Promise<ResponseOf<"graphs">> {
    return this.run({ ...asked, pairs: pairs?.map(placesOf), type: "graphs" }, { signal, onProgress });
  }

  clearance({
    signal,
    onProgress,
    ...asked
  }: Asking<"clearance"> & RunOptions = {}): Promise<ResponseOf<"clearance">> {
    return this.run({ ...asked, type: "clearance" }, { signal, onProgress });
  }

  /** The text of a file that holds a request's graph. */
  graphFile(request: Request, format: "json" | "graphml" = "json"): Promise<string> {
    return this.#file(format, [request]);
  }

  #trails(given: Partial<Trails> | undefined): { brief: Brief; trails: Trails } {
    return {
      brief: this.brief,
      trails: { recordings: [], drawn: [], filter: {}, ...this.scene.trails, ...given },
    };
  }

  trails({
    signal,
    onProgress,
    trails,
    ...asked
  }: AboutTrails<"trails"> = {}): Promise<ResponseOf<"trails">> {
    return this.run(
      { parts: ["walkers"], remember: true, ...asked, ...this.#trails(trails), type: "trails" },
      { signal, onProgress },
    );
  }

  /** `graph` also gives the roadmap's nodes and edges, as the `text` of a file. */
  async roadmap({
    signal,
    onProgress,
    trails,
    pairs,
    routes,
    graph,
    ...method
  }: RoadmapMethod &
    Pick<AboutTrails<"sampled-roadmap">, "trails" | "routes" | keyof RunOptions> & {
      pairs?: [Where, Where][];
      graph?: "json" | "graphml";
    } = {}): Promise<ResponseOf<"sampled-roadmap"> & { text?: string }> {
    const ends = pairs?.map(([from, to]): [Place, Place] => [placeOf(from), placeOf(to)]);
    const request = {
      ...this.#trails(trails),
      method,
      pairs: ends,
      routes,
      remember: true,
      type: "sampled-roadmap",
    } as const;
    const found = await this.run(request, { signal, onProgress });
    const file =
      graph &&
      (await this.run(
        { type: "export", format: graph, requests: [request], settings: this.scene.settings },
        { signal },
      ));
    return file ? { ...found, text: file.text } : found;
  }

  roadmapStudy({
    signal,
    onProgress,
    trails,
    ...asked
  }: AboutTrails<"roadmap-study"> = {}): Promise<ResponseOf<"roadmap-study">> {
    return this.run({ ...asked, ...this.#trails(trails), type: "roadmap-study" }, { signal, onProgress });
  }

  /** One table of a request's answer: the one named, or else the first. */
  csv(request: Request, table?: string): Promise<string> {
    return this.#file("csv", [request], table);
  }

  geojson(...requests: Request[]): Promise<string> {
    return this.#file("geojson", requests);
  }

  async #file(format: ExportFormat, requests: Request[], table?: string): Promise<string> {
    return (await this.run({ type: "export", format, table, requests, settings: this.scene.settings })).text;
  }

  /** With a length, points are rounded as little as brings the fragment down to it, where that can be done. */
  link(length?: number): SceneLink {
    return this.#wasm.writeLink(this.scene, length);
  }

  /** The text of a scene file. */
  save(): string {
    return this.#wasm.writeScene(this.scene);
  }

  /** Frees its memory now, and not when it is collected. */
  free(): void {
    this.#engine?.free();
    this.#engine = undefined;
  }
}
