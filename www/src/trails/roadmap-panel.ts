// A roadmap's options, and the method that they stand for.
import { html, nothing, type TemplateResult } from "lit";
import type { RoadmapMethod, SampledKind, Seeding, Selection } from "../../generated/api";
import { choice, numberField, selectField } from "../ui/controls";

const FAMILIES: Record<string, [SampledKind, string][]> = {
  PRM: [
    ["prm", "With loops"],
    ["loop-free", "Loop-free"],
    ["greedy-prm", "Greedy"],
  ],
  Tree: [
    ["rrt", "RRT"],
    ["greedy-rrt", "Greedy RRT"],
    ["rrt-connect", "RRT-Connect"],
  ],
  Segments: [
    ["grid", "Regular grid"],
    ["quadtree", "Quadtree"],
    ["voronoi", "Voronoi"],
  ],
};
const WAYS: [Selection, string][] = [
  ["halton", "Halton"],
  ["random", "Random"],
  ["grid", "Grid"],
  ["gaussian", "Gaussian"],
  ["bridge", "Bridge"],
  ["visibility", "Visibility"],
  ["raw-trails", "Raw trails"],
  ["merged-trails", "Merged trails"],
  ["trail-bias", "Trail bias"],
];
const ALLOWED: Record<string, Selection[]> = {
  Tree: ["random", "halton", "trail-bias"],
  Segments: ["halton", "merged-trails"],
};
const SEEDINGS: [Seeding, string][] = [
  ["halton", "Halton"],
  ["random", "Random"],
  ["clusters", "Trail clusters"],
  ["mixed", "Clusters and Halton"],
];

/** 0 stands for the default. Lengths are in metres. */
export const FIGURES = { nodes: 0, radius: 0, merge: 0, segments: 0, seed: 1 };
/** `mix` is such as `halton=50,bridge=50`, or empty for the default. */
export const METHOD = { ...FIGURES, kind: "prm" as SampledKind, mix: "", seeding: "halton" as Seeding };
export const METHOD_WORDS = {
  kind: Object.values(FAMILIES).flatMap((kinds) => kinds.map(([kind]) => kind)),
  seeding: SEEDINGS.map(([seeding]) => seeding),
};

export function familyOf(kind: SampledKind): string {
  return Object.keys(FAMILIES).find((family) => FAMILIES[family]?.some(([own]) => own === kind)) ?? "";
}

function waysOf(kind: SampledKind): [Selection, string][] {
  return WAYS.filter(([way]) => ALLOWED[familyOf(kind)]?.includes(way) ?? true);
}

function weightsOf({ kind, mix }: typeof METHOD): [Selection, number][] {
  const given = new Map(mix.split(",").map((part) => [part.split("=")[0], Number(part.split("=")[1])]));
  return waysOf(kind).flatMap(([way]): [Selection, number][] =>
    (given.get(way) ?? 0) > 0 ? [[way, given.get(way) ?? 0]] : [],
  );
}

export function figuresOf(
  { nodes, radius, merge, segments, seed }: typeof FIGURES,
  unit: number,
): RoadmapMethod {
  return {
    nodes: Math.round(nodes) || undefined,
    neighbour_radius: radius / unit || undefined,
    merge: merge / unit || undefined,
    segments: Math.round(segments) || undefined,
    seed: Math.round(seed),
  };
}

export function methodOf(values: typeof METHOD, unit: number): RoadmapMethod {
  const [{ kind, seeding }, weights] = [values, weightsOf(values)];
  return {
    ...figuresOf(values, unit),
    kind,
    seeding,
    mix: weights.length > 0 ? Object.fromEntries(weights) : undefined,
  };
}

export function figureField(
  values: typeof FIGURES,
  set: (change: Partial<typeof FIGURES>) => void,
  key: keyof typeof FIGURES,
  label: string,
  blank = "auto",
): TemplateResult {
  const isLength = key === "radius" || key === "merge";
  return numberField(
    { label, unit: isLength ? "m" : "", value: values[key] || undefined, min: isLength ? 1e-6 : 1, blank },
    (value) => set({ [key]: value ?? FIGURES[key] }),
  );
}

export function methodFields(
  values: typeof METHOD,
  set: (change: Partial<typeof METHOD>) => void,
  hasTrails: boolean,
): TemplateResult {
  const [{ kind, seeding }, family, weights] = [values, familyOf(values.kind), weightsOf(values)];
  const [isTree, ways] = [
    family === "Tree",
    waysOf(kind).filter(([way]) => hasTrails || !way.includes("trail") || values.mix.includes(way)),
  ];
  const usual = isTree ? "Random" : hasTrails ? "Trails + Halton" : "Halton";
  const picks: [string, string][] = [["", usual], ...ways.filter(([, name]) => name !== usual)];
  const picked = weights.length > 1 ? "mix" : (picks.find(([way]) => way === weights[0]?.[0])?.[0] ?? "");
  const weight = ([way, label]: [Selection, string]): TemplateResult =>
    numberField(
      { label, unit: "", value: weights.find(([own]) => own === way)?.[1], min: 0, max: 100, blank: "0" },
      (value = 0) =>
        set({
          mix: [...weights.filter(([own]) => own !== way), [way, value]]
            .map((pair) => pair.join("="))
            .join(","),
        }),
    );
  const families = Object.keys(FAMILIES).map((name): [string, string] => [name, name]);
  return html`<section>
      ${choice("Kind of roadmap", families, family, (name) => set({ kind: FAMILIES[name]?.[0]?.[0] ?? "prm", mix: "" }))}
      ${selectField("Method", FAMILIES[family] ?? [], kind, (chosen) => set({ kind: chosen }))}
      ${kind === "voronoi" ? selectField("Seeds", SEEDINGS, seeding, (chosen) => set({ seeding: chosen })) : nothing}
      ${selectField("Points", picked === "mix" ? [...picks, ["mix", "The mix below"]] : picks, picked, (way) => set({ mix: way && `${way}=100` }))}
      ${figureField(values, set, "nodes", isTree ? "Nodes, at most" : "Nodes", isTree ? "20000" : "2000")}
      ${figureField(values, set, "radius", isTree ? "Step" : "Neighbour radius")}
      ${family === "Segments" ? figureField(values, set, "segments", "Segments", "36") : nothing}
    </section>
    <details><summary>Mix of points <small>${weights.length > 1 ? `${weights.length} ways` : ""}</small></summary>${ways.map(weight)}<p class="note">Each way gets its share of these weights.</p></details>
    <details><summary>More</summary>${figureField(values, set, "seed", "Seed", "1")} ${figureField(values, set, "merge", "Merge trails within")}</details>`;
}
