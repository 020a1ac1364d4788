// Input that the whole page answers to: shortcuts, dropped files, and leaving.

import { saveFile } from "../document/download";
import type { Studio } from "../studio";
import { TOOL_BUTTONS } from "./stage";

export function listenToWindow(studio: Studio, host: HTMLElement): void {
  // The tools come while the user reaches for one. A failure is told when one is picked.
  for (const type of ["pointermove", "pointerdown", "keydown", "dragenter"])
    addEventListener(type, () => studio.loadTools().catch(() => {}), { once: true, capture: true });

  addEventListener("keydown", (event) => {
    if (!event.defaultPrevented && shortcut(studio, event)) event.preventDefault();
  });

  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    host.toggleAttribute("data-dropping", true);
  });
  addEventListener("dragleave", () => host.toggleAttribute("data-dropping", false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    host.toggleAttribute("data-dropping", false);
    void studio.openFiles([...(event.dataTransfer?.files ?? [])]);
  });

  document.addEventListener("visibilitychange", () => studio.saveNow());
  addEventListener("beforeunload", (event) => {
    // Leaving a field is what hands over the text typed in it.
    const field = host.shadowRoot?.activeElement;
    if (field instanceof HTMLInputElement) field.blur();
    studio.saveNow();
    if (studio.autosave.unsaved) event.preventDefault();
  });
}

function shortcut(studio: Studio, event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const matches = (selector: string): boolean => target instanceof Element && target.matches(selector);
  const key = event.key.toLowerCase();
  if (matches("input:not([type]), select, dialog, dialog *") || event.altKey) return false;
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") void saveFile(studio);
    else if (key === "z" || key === "y") studio.undo(key === "y" || event.shiftKey ? "redo" : "undo");
    else return false;
    return true;
  }
  const tool = TOOL_BUTTONS.find((button) => button.key === key);
  if (tool) studio.chooseTool(tool.name);
  else if (key === "v") studio.stopPlacing();
  else if (key === " " && !matches("button, summary, input:not([type=range])")) studio.tool.clock?.toggle();
  else return false;
  studio.changed();
  return true;
}
