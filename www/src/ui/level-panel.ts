import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { InfoResponse, Repair } from "../../generated/api";
import type { Project } from "../document/project";
import type { Bench } from "../tools/tool";
import { numberField } from "./controls";
import { count, metres, squareMetres } from "./format";

const MOST_LISTED_REPAIRS = 500;

export function speedField(project: Project): TemplateResult {
  const field = {
    label: "Walking speed",
    unit: "m/s",
    value: project.scene.settings.speed,
    min: 0.01,
    max: 1000,
  };
  return numberField(field, (speed = field.value) => project.setSettings({ speed }));
}

/** The level's size and scale, and what had to be mended in it. */
export function levelPanel(bench: Bench, info: InfoResponse | undefined): TemplateResult {
  const { project } = bench;
  const { metres_per_unit: unit, radius } = project.scene.settings;
  const size = (axis: 0 | 1): string =>
    metres(info ? (info.bounds.max[axis] - info.bounds.min[axis]) * unit : 0);
  const repairs = (): TemplateResult | typeof nothing =>
    repairList(bench, [...project.importRepairs, ...(info?.repairs ?? [])]);
  return html`<details>
      <summary>Level <small>${info ? `${size(0)} × ${size(1)}` : ""}</small></summary>
      ${info ? html`<p class="note">${squareMetres(info.area * unit ** 2)} of floor in ${count(info.components, "part")}, with ${count(info.vertices, "corner")}.</p>` : nothing}
      ${numberField({ label: "Scale: one unit is", unit: "m", value: unit, min: 1e-6 }, (value = unit) => project.setSettings({ metres_per_unit: value }))}
      ${numberField({ label: "Body radius", unit: "m", value: radius * unit, min: 0 }, (value = 0) => project.setSettings({ radius: value / unit }))}
    </details>
    ${guard([info, project.importRepairs], repairs)}`;
}

function repairList(bench: Bench, repairs: Repair[]): TemplateResult | typeof nothing {
  if (repairs.length === 0) return nothing;
  const item = ({ message, at }: Repair): TemplateResult =>
    html`<li>${at ? html`<button class="link" title="Zoom there" @click=${() => bench.show(at)}>${message}</button>` : message}</li>`;
  const unlisted = repairs.length - MOST_LISTED_REPAIRS;
  return html`<details class="repairs">
    <summary>Repairs <small>${repairs.length}</small></summary>
    <ul>${repairs.slice(0, MOST_LISTED_REPAIRS).map(item)}${unlisted > 0 ? html`<li>and ${unlisted} more</li>` : nothing}</ul>
  </details>`;
}
