// The controls of a level with heights: plan or 3D, the floor, the slice, and the eye.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { type Outlook, STANDING } from "../map/storeys";
import type { Workbench } from "../workbench";
import { numberField, selectField, toggle } from "./controls";

const OUTLOOKS: [Outlook, string, string][] = [
  ["plan", "Plan", "From above"],
  ["orbit", "3D", "Orbit the level"],
  ["look", "Eye", "Look from the selected marker"],
];
const STANCES: [string, string][] = [
  ["1.6", "Standing, 1.6 m"],
  ["1", "Crouching, 1 m"],
];
const EDGES: [string, string][] = [
  ["walls", "Are walls"],
  ["open", "Can be seen over"],
];

export function floorName(floor: number): string {
  return floor === 0 ? "Ground" : `Floor ${floor}`;
}

export function storeyBar({ storeys, project, tool }: Workbench): TemplateResult | typeof nothing {
  if (!storeys.active && !tool.aloft) return nothing;
  const { levels, slice, range, drawn, outlook } = storeys;
  const height = (z: number): string => `${(z * project.scene.settings.metres_per_unit).toFixed(1)} m`;
  const view = ([name, label, title]: (typeof OUTLOOKS)[number]): TemplateResult =>
    html`<button title=${title} aria-pressed=${outlook === name} ?disabled=${name !== "plan" && (tool.planOnly || !(storeys.heights || tool.aloft))} @click=${() => storeys.show(name)}>${label}</button>`;
  const floor = ([number, z]: [number, number]): TemplateResult =>
    html`<button aria-pressed=${storeys.floor === number} @click=${() => Object.assign(storeys, { floor: number })}>${drawn ? html`${floorName(number)} <span class="floor-height">${height(z)}</span>` : `At ${height(z)}`}</button>`;
  const slide = (event: Event): void => {
    const share = (event.target as HTMLInputElement).valueAsNumber / 100;
    storeys.slice = range[0] * (1 - share) + range[1] * share;
  };
  const floors = html`<div class="floors" role="group" aria-label="Floor">${levels.length > 1 ? [...levels.entries()].sort((a, b) => b[1] - a[1]).map(floor) : nothing}</div>
    <label>
      <span class="slice">Slice <small>${height(slice)}</small></span>
      <input type="range" aria-label="Height slice" aria-valuetext=${height(slice)} .value=${live(String(Math.round((100 * (slice - range[0])) / (range[1] - range[0]))))} @input=${slide} />
    </label>`;
  return html`<div class="storeys card">
    <div class="outlooks" role="group" aria-label="View">${OUTLOOKS.slice(0, storeys.active ? 3 : 2).map(view)}</div>
    ${outlook === "look" || !storeys.active ? nothing : floors}
  </div>`;
}

export function sightSettings({ storeys, project, terms }: Workbench): TemplateResult | typeof nothing {
  if (!storeys.heights || !(terms || storeys.outlook === "look")) return nothing;
  const { level, settings } = project.scene;
  const { terrain } = level;
  const stance = (label: string, key: "eye_height" | "target_height"): TemplateResult => {
    const chosen = String(settings[key] ?? STANDING);
    const own: [string, string][] = STANCES.some(([value]) => value === chosen)
      ? []
      : [[chosen, `${chosen} m`]];
    return selectField(label, [...STANCES, ...own], chosen, (value) =>
      project.setSettings({ [key]: Number(value) }),
    );
  };
  const setEdges = (edges: string): void =>
    project.edit({ level: { ...level, terrain: terrain && { ...terrain, open_edges: edges === "open" } } });
  return html`<section>
    ${stance("Watcher", "eye_height")} ${stance("Target", "target_height")}
    ${terrain && !terrain.geometry ? selectField("Navmesh edges", EDGES, terrain.open_edges ? "open" : "walls", setEdges) : nothing}
    <details>
      <summary>Sampling</summary>
      ${numberField({ label: "Rays for each share", unit: "", value: settings.rays, min: 16, max: 16384, blank: "256" }, (rays) => project.setSettings({ rays: rays && Math.round(rays) }))}
      ${toggle("Stop early where the first rays agree", settings.adaptive ?? false, (adaptive) => project.setSettings({ adaptive }))}
    </details>
  </section>`;
}
