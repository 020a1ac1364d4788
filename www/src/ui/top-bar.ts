import { html, type TemplateResult } from "lit";
import logo from "../../icon.svg";
import { saveFile } from "../document/download";
import type { Studio } from "../studio";
import { fileButton, textField } from "./controls";
import { exportMenu } from "./export-menu";
import { sentence } from "./format";
import { icon, iconButton } from "./icons";
import { levelMenu } from "./level-menu";

const KEYS = [
  ["Drag, or scroll with two fingers", "Pan"],
  ["Wheel or pinch, + and −", "Zoom"],
  ["0", "Fit the level"],
  ["S, C, T", "Place the start, cameras, team spawns"],
  ["E", "Edit the level"],
  ["V", "Move only, or select"],
  ["Enter", "Place a marker at the cross"],
  ["[ and ]", "Select a marker; Esc lets go"],
  ["Arrows", "Move the selected marker, or pan"],
  ["Delete, or right-click", "Delete a marker"],
  ["Space", "Play or pause"],
  ["Ctrl+C, X, V, A", "Editor: copy, cut, paste, select all"],
  ["Ctrl+S", "Save a scene file"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo"],
];

export function topBar(studio: Studio, root: ParentNode): TemplateResult {
  const { history, scene } = studio.project;
  const importing = studio.importing !== undefined;
  const switchTheme = (): void => {
    studio.theme = studio.theme === "dark" ? "light" : "dark";
    studio.changed();
  };
  const share = (): unknown =>
    import("../share/share-dialog")
      .then(({ openShareDialog }) => openShareDialog(studio, root))
      .catch((error: Error) => studio.tell({ text: sentence(error.message), alert: true }));
  const { host } = history.now;
  return html`<header class="top">
    <h1><img src=${logo} alt="" /><span>Levelscope</span></h1>
    ${levelMenu(studio)}
    ${fileButton(html`${icon("open")}<span>Open</span>`, "Open a level", (files) => studio.openFiles(files))}
    <button title="Save as a scene file" aria-label="Save" ?disabled=${importing} @click=${() => saveFile(studio)}>${icon("save")}<span>Save</span></button>
    ${iconButton("undo", "Undo", () => studio.undo("undo"), { disabled: importing || !history.canUndo })}
    ${iconButton("redo", "Redo", () => studio.undo("redo"), { disabled: importing || !history.canRedo })}
    <h2>${importing ? scene.name : textField("Level name", scene.name, (name) => name && studio.project.edit({ name }))}</h2>
    ${host ? html`<span class="note source">Loaded from ${host}</span>` : html`<span class="note privacy">Your level stays on this device</span>`}
    ${exportMenu(studio, root)}
    <button class="primary" aria-label="Share" ?disabled=${importing} @click=${share}>${icon("share")}<span>Share</span></button>
    ${iconButton("theme", "Switch theme", switchTheme)}
    <button class="icon" popovertarget="keys" title="Controls" aria-label="Controls">${icon("help")}</button>
    <div id="keys" class="card" popover>
      <h3>Controls</h3>
      <dl>${KEYS.map(([key, action]) => html`<dt>${key}</dt><dd>${action}</dd>`)}</dl>
      <p><a href="docs/" target="_blank">Read the manual</a></p>
    </div>
  </header>`;
}
