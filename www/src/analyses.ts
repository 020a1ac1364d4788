import { CompareTool } from "./balance/compare-tool";
import { FloodTool } from "./balance/flood-tool";
import { MapTool } from "./balance/map-tool";
import { RuleTool } from "./balance/rule-tool";
import { RulerTool } from "./balance/ruler-tool";
import { SightTool } from "./balance/sight-tool";
import { TimingTool } from "./balance/timing-tool";
import { CameraTool } from "./explore/camera-tool";
import { StudyTool } from "./explore/study-tool";
import { SummaryTool } from "./explore/summary-tool";
import { ClaimTool } from "./graphs/claim-tool";
import { ClearanceTool } from "./graphs/clearance-tool";
import { CostTool } from "./graphs/cost-tool";
import { SearchTool } from "./graphs/search-tool";
import { GapTool } from "./stealth/gap-tool";
import { GuardTool } from "./stealth/guard-tool";
import { ManifoldTool } from "./stealth/manifold-tool";
import { StealthRuleTool } from "./stealth/rule-tool";
import { SneakTool } from "./stealth/sneak-tool";
import { trailTools } from "./trails";
import type { Workbench } from "./workbench";

/** Gives a workbench every analysis besides the tour, which it has from the start. */
export function addAnalyses(bench: Workbench): void {
  bench.addTools({
    cameras: new CameraTool(bench),
    study: new StudyTool(bench),
    summary: new SummaryTool(bench),
    flood: new FloodTool(bench),
    timings: new TimingTool(bench),
    sight: new SightTool(bench),
    maps: new MapTool(bench),
    ruler: new RulerTool(bench),
    rules: new RuleTool(bench),
    compare: new CompareTool(bench),
    guards: new GuardTool(bench),
    manifolds: new ManifoldTool(bench),
    gaps: new GapTool(bench),
    sneak: new SneakTool(bench),
    "stealth-rules": new StealthRuleTool(bench),
    search: new SearchTool(bench),
    costs: new CostTool(bench),
    clearance: new ClearanceTool(bench),
    claim: new ClaimTool(bench),
    ...trailTools(bench),
  });
}
