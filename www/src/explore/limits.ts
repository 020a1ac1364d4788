// The options that cameras, tours and studies have in common, and their controls.
import { html, nothing, type TemplateResult } from "lit";
import type {
  Granularity,
  Limits,
  RoadmapKind,
  RoadmapRequest,
  Scene,
  Strategy,
  Targets,
} from "../../generated/api";
import { namesOf } from "../balance/names";
import { memo } from "../memo";
import { numberField, selectField, toggle } from "../ui/controls";

export const STRATEGIES: [Strategy, string, string][] = [
  ["optimised", "Optimised", "The best whole route that a search finds"],
  ["max-union-distance", "Max union:distance", "Goes to the camera that reveals the most for the walk"],
  ["nearest", "Nearest", "Goes to the nearest camera"],
  ["nearest-non-visible", "Nearest non-visible", "Goes to the nearest camera that is out of sight"],
  ["max-union", "Max union", "Goes to the camera that reveals the most, however far"],
  ["farthest", "Farthest", "Goes to the farthest camera"],
  ["frontier", "Doesn't know the map", "Heads for the nearest edge of what it has seen"],
];
export const MARKS = ["50%", "90%", "99%", "100%"];

/** The range is in metres, and 0 for none. The areas are names, one on each line. */
export const LIMITS = { range: 0, fov: 360, percent: 100, areas: "" };
export const ROADMAP = {
  roadmap: "shortest-path" as RoadmapKind,
  targets: "cameras" as Targets,
  granularity: "regular" as Granularity,
  visits: "fisk" as "fisk" | "optimised" | "mine",
  overlay: false,
};
const CHOICES = {
  roadmap: [
    ["shortest-path", "Shortest-path"],
    ["triangulation", "Triangulation"],
  ],
  targets: [
    ["cameras", "Cameras"],
    ["all", "All nodes"],
  ],
  granularity: [
    ["regular", "Regular"],
    ["double", "Double"],
    ["triple", "Triple"],
  ],
  visits: [
    ["fisk", "Fisk's"],
    ["optimised", "Optimised"],
    ["mine", "Those I placed"],
  ],
} satisfies Record<string, [string, string][]>;
export const ROADMAP_WORDS = Object.fromEntries(
  Object.entries(CHOICES).map(([key, words]) => [key, words.map(([word]) => word)]),
);

/** Gives the same object for as long as what it holds is the same. */
export function steady<T>(): (value: T) => T {
  const parse = memo((text: string): T => JSON.parse(text));
  return (value) => parse(JSON.stringify(value));
}

export function limitsOf(
  { range, fov, percent, areas }: typeof LIMITS,
  { markers, settings }: Scene,
): Limits {
  const names = areas ? areas.split("\n") : [];
  return {
    range: range > 0 ? range / settings.metres_per_unit : undefined,
    fov: fov < 360 ? fov : undefined,
    coverage: percent < 100 ? percent / 100 : undefined,
    areas: markers.marks
      .filter(({ kind, name }) => kind === "area" && names.includes(name))
      .map(({ points, floor = 0, z }) => ({ points, floor, z })),
  };
}

export function roadmapOf(
  { roadmap, targets, granularity, visits }: typeof ROADMAP,
  { markers }: Scene,
): RoadmapRequest {
  return {
    roadmap,
    targets,
    granularity,
    cameras: visits === "mine" ? markers.cameras.map(({ place }) => place) : visits,
  };
}

/** What shares are of, for a sentence. */
export function wanted({ areas }: Limits): string {
  return areas?.length ? "the chosen areas" : "the level";
}

export function limitFields(
  values: typeof LIMITS,
  set: (change: Partial<typeof LIMITS>) => void,
  scene: Scene,
  sight: boolean | "range" = true,
): TemplateResult {
  const all = namesOf({ ...scene, questions: undefined }, "region");
  const chosen = values.areas.split("\n").filter((name) => all.includes(name));
  const area = (name: string): TemplateResult =>
    toggle(`Only ${name}`, chosen.includes(name), (on) =>
      set({ areas: all.filter((each) => (each === name ? on : chosen.includes(each))).join("\n") }),
    );
  const lens = [
    numberField(
      { label: "Sees as far as", unit: "m", value: values.range || undefined, min: 0.01, blank: "no limit" },
      (range = 0) => set({ range }),
    ),
    numberField(
      {
        label: "Sees as wide as",
        unit: "°",
        value: values.fov < 360 ? values.fov : undefined,
        min: 1,
        max: 360,
        blank: "all round",
      },
      (fov = 360) => set({ fov }),
    ),
  ];
  return html`${sight === "range" ? lens[0] : sight ? lens : nothing}
    ${numberField({ label: "Stop at", unit: "%", value: values.percent, min: 0.1, max: 100 }, (percent = 100) => set({ percent }))}
    ${all.map(area)}`;
}

/** For the heading of folded limits, so that none is in force unseen. */
export function limitsInForce({ range, fov, coverage, areas }: Limits, ...more: unknown[]): string {
  const count = [range, fov, coverage, areas?.length, ...more].filter(Boolean).length;
  return count > 0 ? `${count} set` : "";
}

export function roadmapFields(
  values: typeof ROADMAP,
  set: (change: Partial<typeof ROADMAP>) => void,
): TemplateResult {
  const field = (label: string, key: keyof typeof CHOICES): TemplateResult =>
    selectField<string>(label, CHOICES[key], values[key], (word) => set({ [key]: word }));
  const changed = (Object.keys(CHOICES) as (keyof typeof CHOICES)[]).filter(
    (key) => values[key] !== ROADMAP[key],
  ).length;
  return html`<details>
    <summary>The thesis' roadmap <small>${changed > 0 ? `${changed} set` : ""}</small></summary>
    ${field("Kind of roadmap", "roadmap")} ${field("Targets", "targets")} ${field("Granularity", "granularity")} ${field("Cameras to visit", "visits")}
    ${toggle("Show the roadmap", values.overlay, (overlay) => set({ overlay }))}
  </details>`;
}
