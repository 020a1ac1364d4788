import type { ToolName } from "../tools/workspaces";
import type { SAMPLE_TEXTS } from "./sample-texts";

export { default as FIRST_SAMPLE } from "../../samples/barrow.levelscope.json?raw";

export interface Sample {
  title: string;
  kind: string;
  file: keyof typeof SAMPLE_TEXTS;
  /** The tool that shows it off. */
  tool: ToolName;
}

export const SAMPLES: Sample[] = [
  { title: "The Barrow", kind: "dungeon", file: "barrow", tool: "tour" },
  { title: "Foundry", kind: "bomb defusal", file: "foundry", tool: "flood" },
  { title: "Wrenfield Manor", kind: "manor with courtyards", file: "manor", tool: "cameras" },
  { title: "Customs House", kind: "two storeys", file: "customs", tool: "flood" },
  { title: "Night Gallery", kind: "stealth", file: "gallery", tool: "sneak" },
];
