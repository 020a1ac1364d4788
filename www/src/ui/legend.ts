import { html, type TemplateResult } from "lit";
import { levelKeys } from "../map/sheet";
import type { Key } from "../tools/tool";
import type { Workbench } from "../workbench";
import { swatch } from "./controls";

export function keysOf({ tool, subject }: Workbench): Key[] {
  return subject.plan ? [...tool.legend(), ...levelKeys(subject)] : [];
}

export function legend(bench: Workbench): TemplateResult {
  const item = ({ text, colour, look }: Key): TemplateResult => html`<li>${swatch(colour, look)}${text}</li>`;
  return html`<ul class="legend" aria-label="Legend">${keysOf(bench).map(item)}</ul>`;
}
