// What floats over the map: the tool strip and messages.

import { html, nothing, type TemplateResult } from "lit";
import type { Studio } from "../studio";
import type { ToolName } from "../tools/workspaces";
import { fileButton } from "./controls";
import { type IconName, iconButton } from "./icons";

const SPACE_HINTS = {
  orbit: "Drag to orbit, Shift-drag to pan, scroll to zoom. ",
  look: "Drag to look round. This is what rays from this marker's eye can hit.",
};

export const TOOL_BUTTONS: { name: ToolName; icon: IconName; label: string; key: string }[] = [
  { name: "tour", icon: "start", label: "Place the start", key: "s" },
  { name: "cameras", icon: "camera", label: "Place cameras", key: "c" },
  { name: "flood", icon: "spawn", label: "Place team spawns", key: "t" },
  { name: "edit", icon: "edit", label: "Edit the level", key: "e" },
];

export function toolStrip(studio: Studio): TemplateResult {
  const { view: viewport, placing } = studio;
  const view = (icon: IconName, label: string, move: () => void): TemplateResult =>
    iconButton(icon, label, () => {
      move();
      studio.changed();
    });
  const tool = ({ name, icon, label, key }: (typeof TOOL_BUTTONS)[number]): TemplateResult =>
    iconButton(icon, `${label} (${key.toUpperCase()})`, () => studio.chooseTool(name), {
      pressed: placing && !studio.importing && studio.toolName === name,
      disabled: studio.importing !== undefined,
    });
  return html`<div class="tools card" role="group" aria-label="Tools">
    ${iconButton("move", "Move only (V)", () => studio.stopPlacing(), { pressed: !placing })}
    ${TOOL_BUTTONS.map(tool)}
    <hr />
    ${view("plus", "Zoom in", () => viewport.zoom(1.5))}
    ${view("minus", "Zoom out", () => viewport.zoom(1 / 1.5))}
    ${view("fit", "Fit the level", () => studio.fit())}
  </div>`;
}

export function messages(studio: Studio): TemplateResult {
  const { notice, opening, work } = studio;
  const done = work.reduce((sum, each) => sum + each.progress, 0) / work.length;
  const progress = (text: string, value: number | undefined, cancel: () => void): TemplateResult =>
    html`<p class="card message progress">${text}<progress aria-label=${text} value=${value ?? nothing}></progress><button class="link" @click=${cancel}>Cancel</button></p>`;
  return html`<div class="messages">
    <p class="hint">${studio.storeys.outlook !== "plan" ? SPACE_HINTS[studio.storeys.outlook] : studio.placing ? studio.tool.hint : "Drag a marker to move it, or the map to pan."}</p>
    ${studio.autosave.error ? html`<p class="card message alert" role="alert">Your latest edits are not kept. ${studio.autosave.error} Press Save to keep them as a file, or delete old levels under Levels.</p>` : nothing}
    ${opening ? progress(`Opening ${opening}`, studio.baked, () => studio.cancelOpening()) : nothing}
    ${studio.importing?.stale ? progress("Reading it again", studio.baked, () => studio.cancelOpening()) : nothing}
    ${studio.busy ? progress("Working", done || undefined, () => studio.haltWork()) : nothing}
    ${
      notice
        ? html`<p class="card message ${notice.alert ? "alert" : ""}" role=${notice.alert ? "alert" : "status"}>
            <span>${notice.text}</span>${notice.wantsFile ? fileButton("Add it", "Add the missing file", (files) => studio.openFiles(files)) : nothing}${iconButton("close", "Dismiss", () => studio.tell(undefined))}
          </p>`
        : nothing
    }
  </div>`;
}
