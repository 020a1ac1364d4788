import barrow from "../../samples/barrow.levelscope.json?raw";
import customs from "../../samples/customs.levelscope.json?raw";
import foundry from "../../samples/foundry.levelscope.json?raw";
import manor from "../../samples/manor.levelscope.json?raw";

export interface Sample {
  title: string;
  kind: string;
  text: string;
  /** The tool that shows it off. */
  tool: "tour" | "cameras" | "flood";
}

export const SAMPLES = [
  { title: "The Barrow", kind: "dungeon", text: barrow, tool: "tour" },
  { title: "Foundry", kind: "bomb defusal", text: foundry, tool: "flood" },
  { title: "Wrenfield Manor", kind: "manor with courtyards", text: manor, tool: "cameras" },
  { title: "Customs House", kind: "two storeys", text: customs, tool: "flood" },
] as const satisfies Sample[];
