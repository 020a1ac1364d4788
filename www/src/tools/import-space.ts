// The import dialog's settings for a 3D file.
import { html, nothing, type TemplateResult } from "lit";
import type { Body, Up } from "../../generated/api";
import { numberField, selectField, toggle } from "../ui/controls";
import { count, metres } from "../ui/format";
import type { ImportTool } from "./import-tool";

const AXES: [Up | "", string][] = [
  ["", "Guess"],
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

/** If no bake has yet succeeded, what was guessed is not known, and the fields are blank. */
export function spaceSettings(tool: ImportTool): TemplateResult {
  const {
    choices,
    imported: { format, space },
  } = tool;
  const [baked, up] = [space?.cell !== null, choices.up ?? space?.up];
  const field = ([key, label, unit, min, max]: (typeof BODY)[number]): TemplateResult =>
    numberField(
      { label, unit, min, max, value: choices.body?.[key] ?? space?.body[key], blank: "default" },
      (value) => {
        const others = Object.entries(choices.body ?? {}).filter(([other]) => other !== key);
        tool.choose({
          body: Object.fromEntries(value === undefined ? others : [...others, [key, value]]) as Body,
        });
      },
    );
  const geometry = count(space?.triangles ?? 0, "triangle");
  const source = baked
    ? `Baked from ${geometry}.`
    : `A ready navmesh, with ${space?.triangles ? `${geometry} of level geometry` : "no level geometry. For true sightlines, open both files together"}.`;
  return html`<section>
    ${space ? html`<p class="note">${source} It is ${metres(space.size[2])} high.</p>` : nothing}
    ${format === "awpy" ? nothing : selectField(choices.up ? "Up axis" : "Up axis, guessed", AXES, up ?? "", (axis) => tool.choose({ up: axis || undefined }))}
    ${baked ? BODY.map(field) : nothing}
    ${baked ? numberField({ label: "Bake in cells of", unit: "m", value: choices.cell, min: 0.005, max: 20, blank: space?.cell?.toFixed(2) ?? "auto" }, (cell) => tool.choose({ cell })) : nothing}
    ${toggle("Leave out islands that no spawn reaches", choices.reachable_only ?? false, (on) => tool.choose({ reachable_only: on || undefined }))}
  </section>`;
}
