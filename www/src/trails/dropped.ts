import type { Imported } from "../../generated/api";
import { newId, type Version } from "../document/project";
import type { Bench } from "../tools/tool";
import { addRecordings } from "./trails";

/**
 * Lays trails that came with no level on the open one. A sample is not where they were walked, so in its
 * place this returns their own open ground, to be opened.
 */
export function takeTrails(bench: Bench, { scene }: Imported): Version | undefined {
  const { pristine, linked } = bench.project.history.now;
  if (pristine && !linked) return { id: newId(), scene, repairs: [] };
  addRecordings(bench.project, scene.trails?.recordings ?? []);
  return undefined;
}
