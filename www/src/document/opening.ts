import type { Imported } from "../../generated/api";
import type { Lane, Outcome } from "../engine/lane";

/** Reads a file and meshes it, so that a level which cannot be used never replaces the open one. */
export async function readLevel(lane: Lane, file: File): Promise<Outcome<Imported>> {
  const read = await lane.open(file).outcome;
  if (!("value" in read)) return read;
  const { scene, repairs } = read.value;
  const meshed = await lane.ask<"info">(scene, { type: "info" }).outcome;
  if ("error" in meshed) return { error: `${file.name}: ${meshed.error}` };
  if ("dropped" in meshed) return meshed;
  const markers = { ...scene.markers, start: scene.markers.start ?? meshed.value.open_ground };
  return { value: { scene: { ...scene, markers }, repairs } };
}
