// What the Graphs workspace calls things, and how it writes their numbers.
import type { GraphCost, MapKind } from "../../generated/api";
import { figure } from "../ui/format";

export const KINDS: [MapKind, string][] = [
  ["squares", "Squares"],
  ["rectangles", "Rectangles"],
  ["triangles", "Triangles"],
  ["polygons", "Polygons"],
  ["circles", "Circles"],
  ["mixed", "Mixed"],
  ["free-form", "Free-form"],
];
export const FRAMES: [string, string][] = [
  ["adaptive", "Adaptive frames"],
  ["single", "The paper's one size"],
];
export const SIDES = ["64", "256", "512"];

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/** At most four characters, for a narrow table. */
export function compact(value: number): string {
  return value >= 10 && value < 999.5
    ? value.toFixed(0)
    : value < 1
      ? value.toFixed(2)
      : COMPACT.format(value).replace("K", "k");
}

export function times(ratio: number): string {
  return `${ratio < 9.95 ? ratio.toFixed(ratio < 1 ? 2 : 1) : figure(Math.round(ratio))}×`;
}

/** A number of percent, with its sign. */
export function signed(value: number): string {
  const size = Math.abs(value).toFixed(Math.abs(value) < 9.95 ? 1 : 0);
  return Number(size) === 0 ? "0" : `${value < 0 ? "−" : "+"}${size}`;
}

export interface Measure {
  title: string;
  /** A column's heading, and the unit under it. */
  heading: string;
  unit: string;
  note: string;
  of(cost: GraphCost): number | undefined;
}

export const MEASURES: Record<string, Measure> = {
  nodes: {
    title: "Nodes",
    heading: "Nodes",
    unit: "",
    note: "At the top level of the hierarchy.",
    of: (cost) => cost.nodes,
  },
  edges: {
    title: "Edges",
    heading: "Edges",
    unit: "",
    note: "At the top level of the hierarchy.",
    of: (cost) => cost.edges,
  },
  memory: {
    title: "Memory",
    heading: "Size",
    unit: "MB",
    note: "All that a query reads, with the grid or the mesh under the graph.",
    of: (cost) => cost.bytes / 1e6,
  },
  build: {
    title: "Build time",
    heading: "Build",
    unit: "ms",
    note: "From the level's mesh, and so with the grid. Measured in this browser.",
    of: (cost) => cost.build_ms,
  },
  expanded: {
    title: "Nodes expanded",
    heading: "Exp.",
    unit: "",
    note: "The mean for a query, with its refinement to the grid.",
    of: (cost) => cost.expanded,
  },
  query: {
    title: "Query time",
    heading: "Query",
    unit: "µs",
    note: "The mean, with the refinement to the grid. Measured in this browser.",
    of: (cost) => 1000 * cost.query_ms,
  },
  excess: {
    title: "Excess length",
    heading: "Extra",
    unit: "%",
    note: "The mean, over the grid's shortest route. Routes at any angle can beat that.",
    of: ({ excess }) => (excess == null ? undefined : 100 * excess),
  },
};
