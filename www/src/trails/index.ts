import type { Bench, Tool } from "../tools/tool";
import type { ToolName } from "../tools/workspaces";
import { AreaTool } from "./area-tool";
import { ReplayTool } from "./replay-tool";
import { RoadmapTool } from "./roadmap-tool";
import { SeenTool } from "./seen-tool";
import { TrafficTool } from "./traffic-tool";
import { TrialTool } from "./trial-tool";

export function trailTools(bench: Bench): Partial<Record<ToolName, Tool>> {
  return {
    replay: new ReplayTool(bench),
    traffic: new TrafficTool(bench),
    areas: new AreaTool(bench),
    seen: new SeenTool(bench),
    roadmap: new RoadmapTool(bench),
    trials: new TrialTool(bench),
  };
}
