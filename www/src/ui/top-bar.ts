import { html, type TemplateResult } from "lit";
import logo from "../../icon.svg";
import { SAMPLES, type Sample } from "../document/samples";
import type { Studio } from "../studio";
import { icon, iconButton } from "./icons";

const KEYS = [
  ["Drag, or scroll with two fingers", "Pan"],
  ["Wheel or pinch, + and −", "Zoom"],
  ["0", "Fit the level"],
  ["S, C, T", "Place the start, cameras, team spawns"],
  ["V", "Move only"],
  ["Enter", "Place a marker at the cross"],
  ["[ and ]", "Select a marker; Esc lets go"],
  ["Arrows", "Move the selected marker, or pan"],
  ["Delete, or right-click", "Delete a marker"],
  ["Space", "Play or pause"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
];

export function topBar(studio: Studio): TemplateResult {
  const { history, scene } = studio.project;
  const pick = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    void studio.openFiles([...(input.files ?? [])]);
    // The same file may be picked again after an edit.
    input.value = "";
  };
  const switchTheme = (): void => {
    studio.theme = studio.theme === "dark" ? "light" : "dark";
    studio.changed();
  };
  const sample = (item: Sample): TemplateResult =>
    html`<button popovertarget="samples" popovertargetaction="hide" @click=${() => studio.openSample(item)}>${item.title}<small>${item.kind}</small></button>`;
  return html`<header class="top">
    <h1><img src=${logo} alt="" /><span>Levelscope</span></h1>
    <button popovertarget="samples">Samples</button>
    <div id="samples" class="card menu" popover>${SAMPLES.map(sample)}</div>
    <label class="button" title="WKT, GeoJSON or M/OB segment CSV. You can also drop it on the page.">
      ${icon("open")}Open<input type="file" aria-label="Open a level" @change=${pick} />
    </label>
    ${iconButton("undo", "Undo", () => studio.undo("undo"), { disabled: !history.canUndo })}
    ${iconButton("redo", "Redo", () => studio.undo("redo"), { disabled: !history.canRedo })}
    <h2>${scene.name}</h2>
    <span class="note privacy">Your level stays on this device</span>
    ${iconButton("theme", "Switch theme", switchTheme)}
    <button class="icon" popovertarget="keys" title="Controls" aria-label="Controls">${icon("help")}</button>
    <div id="keys" class="card" popover>
      <h3>Controls</h3>
      <dl>${KEYS.map(([key, action]) => html`<dt>${key}</dt><dd>${action}</dd>`)}</dl>
    </div>
  </header>`;
}
