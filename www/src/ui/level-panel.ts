import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Barrier, Repair } from "../../generated/api";
import type { Project } from "../document/project";
import { barrierOf, isDoor, itemsOf, withItems } from "../edit/items";
import type { Bench } from "../tools/tool";
import { numberField } from "./controls";
import { count, guessedScale, metres, squareMetres } from "./format";

const MOST_LISTED = 1000;
/** A navmesh holds only at the scale of its import. */
const RESCALE = "To change it, open the 3D file again.";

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

/** Stands beside every answer until the user has set the scale or agreed with it. */
export function scaleWarning(project: Project): TemplateResult | typeof nothing {
  const { metres_per_unit: unit, scale_is_guess } = project.scene.settings;
  if (!scale_is_guess) return nothing;
  return html`<p class="caveat">
    ${guessedScale(project.scene.settings)} ${project.scene.level.terrain ? RESCALE : "Set the scale under Level."}
    <button class="link" @click=${() => project.setScale(unit)}>It is right</button>
  </p>`;
}

/** The level's size and scale, and what holds for every analysis of it. */
export function levelPanel({ project, info: { value: info } }: Bench): TemplateResult {
  const { metres_per_unit: unit, radius } = project.scene.settings;
  const size = (axis: 0 | 1): string =>
    metres(info ? (info.bounds.max[axis] - info.bounds.min[axis]) * unit : 0);
  return html`${guard([project.scene.level], () => doors(project))}
    <details>
      <summary>Level <small>${info ? `${size(0)} × ${size(1)}` : ""}</small></summary>
      ${info ? html`<p class="note">${squareMetres(info.area * unit ** 2)} of floor in ${count(info.components, "part")}, with ${count(info.vertices, "corner")}.</p>` : nothing}
      ${project.scene.level.terrain ? html`<p class="note">One unit is ${metres(unit)}. ${RESCALE}</p>` : numberField({ label: "Scale: one unit is", unit: "m", value: unit, min: 1e-6 }, (value = unit) => project.setScale(value))}
      ${project.scene.level.terrain ? nothing : numberField({ label: "Body radius", unit: "m", value: radius * unit, min: 0 }, (value = 0) => project.setSettings({ radius: value / unit }))}
    </details>`;
}

function doors(project: Project): TemplateResult | typeof nothing {
  const all = itemsOf(project.scene).filter(isDoor);
  const closed = all.filter((door) => barrierOf(door) === "closed-door").length;
  const set = (barrier: Barrier): void =>
    project.edit(
      withItems(
        project.scene,
        itemsOf(project.scene).map((item) => (isDoor(item) ? { ...item, barrier } : item)),
      ),
    );
  if (all.length === 0) return nothing;
  return html`<p class="doors">
    <span>${closed} of ${count(all.length, "door")} closed</span>
    <button class="link" ?disabled=${closed === 0} @click=${() => set("open-door")}>Open all</button>
    <button class="link" ?disabled=${closed === all.length} @click=${() => set("closed-door")}>Close all</button>
  </p>`;
}

/** Things worth a look, each of which zooms to its place. */
export function placeList(bench: Bench, title: string, places: Repair[]): TemplateResult | typeof nothing {
  if (places.length === 0) return nothing;
  const item = ({ message, at }: Repair): TemplateResult =>
    html`<li>${at ? html`<button class="link" title="Zoom there" @click=${() => bench.show(at)}>${message}</button>` : message}</li>`;
  const unlisted = places.length - MOST_LISTED;
  return html`<details class="repairs">
    <summary>${title} <small>${places.length}</small></summary>
    <ul aria-label=${title}>${places.slice(0, MOST_LISTED).map(item)}${unlisted > 0 ? html`<li>and ${unlisted} more, which <code>levelscope info --json</code> lists</li>` : nothing}</ul>
  </details>`;
}
