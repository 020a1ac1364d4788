export type ToolName =
  | "tour"
  | "cameras"
  | "study"
  | "summary"
  | "flood"
  | "timings"
  | "sight"
  | "maps"
  | "ruler"
  | "rules"
  | "compare"
  | "guards"
  | "manifolds"
  | "gaps"
  | "sneak"
  | "stealth-rules"
  | "search"
  | "costs"
  | "clearance"
  | "claim"
  | "replay"
  | "traffic"
  | "areas"
  | "seen"
  | "roadmap"
  | "trials"
  | "edit";

/** Each workspace, with its tools. */
export const WORKSPACES: [string, [ToolName, string][]][] = [
  [
    "Explore",
    [
      ["tour", "Tour"],
      ["cameras", "Cameras"],
      ["study", "Study"],
      ["summary", "Summary"],
    ],
  ],
  [
    "Balance",
    [
      ["flood", "Floods"],
      ["timings", "Timings"],
      ["sight", "Sight"],
      ["maps", "Maps"],
      ["ruler", "Ruler"],
      ["rules", "Rules"],
      ["compare", "Compare"],
    ],
  ],
  [
    "Stealth",
    [
      ["guards", "Guards"],
      ["manifolds", "Manifolds"],
      ["gaps", "Gaps"],
      ["sneak", "Route"],
      ["stealth-rules", "Rules"],
    ],
  ],
  [
    "Trails",
    [
      ["replay", "Replay"],
      ["traffic", "Heat"],
      ["areas", "Areas"],
      ["seen", "Coverage"],
      ["roadmap", "Roadmap"],
      ["trials", "Study"],
    ],
  ],
  [
    "Graphs",
    [
      ["search", "Search"],
      ["costs", "Costs"],
      ["clearance", "Clearance"],
      ["claim", "Paper"],
    ],
  ],
  ["Edit", [["edit", "Edit"]]],
];

/** A workspace's name stands for the preferred tool if it has that one, and else for its first. */
export function toolNamed(text: string | null | undefined, preferred?: string): ToolName | undefined {
  const word = text?.trim().toLowerCase();
  const named = WORKSPACES.flatMap(([title, tools]) =>
    tools.map(([name]) => name).filter((name) => name === word || title.toLowerCase() === word),
  );
  return named.find((name) => name === preferred) ?? named[0];
}
