import type { Limits, Objective, RoadmapRequest, Start, Strategy, TourResponse } from "../../generated/api";
import type { RequestOf } from "../engine/messages";
import type { Query, Work } from "../engine/query";
import type { Bench } from "../tools/tool";
import { STRATEGIES } from "./limits";

/** The search is run at these shares of its effort in turn. Each gives a tour that can be played meanwhile. */
const STAGES = [0, 0.15, 1];

/** What every strategy is asked. Each part stays the same object until it changes. */
export interface Course {
  start: Start;
  limits: Limits;
  roadmap: RoadmapRequest;
  search: { objective: Objective; returning: boolean; walkers: number; effort: number };
}

/** Every strategy's tour from one start. */
export class TourRace {
  /** For each strategy, its stages. */
  readonly #stages: Query<"tour">[][];

  constructor(private readonly bench: Bench) {
    this.#stages = STRATEGIES.map(([strategy]) =>
      strategy === "optimised"
        ? STAGES.map((share) => (share > 0 ? bench.query("search", true) : bench.query("background")))
        : [bench.query("background")],
    );
  }

  /** A walker who does not know the map needs exact sight, which a level with heights has not. It comes last. */
  get strategies(): typeof STRATEGIES {
    return this.bench.storeys.heights ? STRATEGIES.slice(0, -1) : STRATEGIES;
  }

  /** Absent where there is no answer yet. */
  get tours(): (TourResponse | undefined)[] {
    return this.#stages
      .slice(0, this.strategies.length)
      .map((stages) => stages.findLast((stage) => stage.value)?.value);
  }

  get requests(): (RequestOf<"tour"> | undefined)[] {
    return this.#stages
      .slice(0, this.strategies.length)
      .map((stages) => stages.findLast((stage) => stage.value)?.request);
  }

  /** The first stage of this strategy comes first. */
  work(chosen: number): Work[] {
    return [...new Set([...(this.#stages[chosen] ?? []), ...this.#stages.flat()])];
  }

  /** How far the search has come, while it runs. */
  get improving(): number | undefined {
    const [, second, last] = this.#stages[0] ?? [];
    if (second?.pending) return 0.13 * second.progress;
    return last?.pending ? 0.13 + 0.87 * last.progress : undefined;
  }

  sync(course: Course | undefined, chosen: number): void {
    const { snapshot } = this.bench.project;
    const leader = this.#stages[chosen]?.[0];
    for (const index of new Set([chosen, ...STRATEGIES.keys()])) {
      const [[strategy = "optimised"] = [], stages = []] = [STRATEGIES[index], this.#stages[index]];
      const inputs = [
        course?.start,
        course?.limits,
        strategy === "optimised" ? course?.search : course?.roadmap,
      ];
      stages.forEach((query, stage) => {
        // It waits for the one before, and shows nothing rather than a tour from an older start.
        const before = stages[stage - 1] ?? (index === chosen ? undefined : leader);
        const waits = before && (before.pending || !before.value) && !query.isFor(snapshot, inputs);
        const unwanted =
          index >= this.strategies.length ||
          (index !== chosen && !this.bench.compares) ||
          (stage > 0 && course?.search.effort === 0);
        if (!course || waits || unwanted) query.clear();
        else query.want(snapshot, inputs, () => requestOf(course, strategy, STAGES[stage] ?? 1));
      });
    }
  }
}

function requestOf(
  { start, limits, roadmap, search }: Course,
  strategy: Strategy,
  share: number,
): RequestOf<"tour"> {
  const own =
    strategy === "optimised"
      ? { ...search, effort: share * search.effort }
      : strategy === "frontier"
        ? { roadmap: roadmap.roadmap, granularity: roadmap.granularity }
        : roadmap;
  return { type: "tour", start, strategy, playback: true, ...limits, ...own };
}
