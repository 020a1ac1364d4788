import type { Studio } from "../studio";
import { Workspace } from "./workspace";

/** Compares the graphs over a dropped `.scen` file's queries: on the level that came with it, or else on the open one. */
export async function openScenario(studio: Studio, scenario: File, dropped: File[]): Promise<void> {
  const workspace = Workspace.of(studio);
  const queries = await workspace.readScenario(scenario);
  if (!queries) return;
  const others = dropped.filter((file) => file !== scenario);
  studio.tell(studio.importing && { text: `The queries of ${scenario.name} wait under Graphs, in Costs.` });
  studio.chooseTool("costs");
  if (others.length > 0) await studio.openFiles(others);
  // Only now, or they would belong to the level that is being left.
  workspace.scenario = queries;
}
