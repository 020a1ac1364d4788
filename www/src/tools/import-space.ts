// The import dialog's settings for a 3D file.
import { html, nothing, type TemplateResult } from "lit";
import type { Body, SpaceReading, Up } from "../../generated/api";
import { numberField, selectField, toggle } from "../ui/controls";
import { count, metres } from "../ui/format";
import type { ImportTool } from "./import-tool";

const AXES: [Up, string][] = [
  ["y", "Y, as in Unity"],
  ["z", "Z, as in Unreal"],
];
const BODY: [keyof Body, label: string, unit: string, min: number, max: number][] = [
  ["radius", "Body radius", "m", 0, 10],
  ["height", "Body height", "m", 0.05, 20],
  ["step", "Highest step", "m", 0, 20],
  ["slope", "Steepest slope", "°", 1, 85],
  ["drop", "Drops down", "m", 0, 100],
  ["jump", "Jumps across", "m", 0, 20],
];

export function spaceSettings(tool: ImportTool, space: SpaceReading): TemplateResult {
  const { choices, imported } = tool;
  const body = choices.body ?? space.body;
  const baked = space.cell !== null;
  const field = ([key, label, unit, min, max]: (typeof BODY)[number]): TemplateResult =>
    numberField({ label, unit, min, max, value: body[key] }, (value = body[key]) =>
      tool.choose({ body: { ...body, [key]: value } }),
    );
  const geometry = count(space.triangles, "triangle");
  const source = baked
    ? `Baked from ${geometry}.`
    : `A ready navmesh, ${space.triangles > 0 ? `with ${geometry} of level geometry` : "with no level geometry. For true sightlines, open both files together"}.`;
  return html`<section>
    <p class="note">${source} It is ${metres(space.size[2])} high.</p>
    ${imported.format === "awpy" ? nothing : selectField(choices.up ? "Up axis" : "Up axis, guessed", AXES, choices.up ?? space.up, (up) => tool.choose({ up }))}
    ${baked ? BODY.map(field) : nothing}
    ${baked ? numberField({ label: "Bake in cells of", unit: "m", value: choices.cell, min: 0.005, max: 20, blank: space.cell?.toFixed(2) }, (cell) => tool.choose({ cell })) : nothing}
    ${toggle("Leave out islands that no spawn reaches", choices.reachable_only ?? false, (on) => tool.choose({ reachable_only: on || undefined }))}
  </section>`;
}
