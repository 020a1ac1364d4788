import { html, nothing, type TemplateResult } from "lit";
import type { Saved } from "../document/autosave";
import { SAMPLES } from "../document/samples";
import type { Studio } from "../studio";
import { iconButton } from "./icons";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A new level, the samples, and the levels that this browser has kept. */
export function levelMenu(studio: Studio): TemplateResult {
  const { autosave } = studio;
  const entry = (title: string, detail: string, open: () => void): TemplateResult =>
    html`<button class="entry" popovertarget="levels" popovertargetaction="hide" @click=${open}>${title}<small>${detail}</small></button>`;
  const kept = (saved: Saved): TemplateResult => {
    const remove = (): unknown =>
      confirm(`Delete ${saved.name} from this browser? This cannot be undone.`) && autosave.remove(saved.key);
    return html`<li>
      ${entry(saved.name, `${WHEN.format(saved.time)}${saved.linked ? ", from a link" : ""}`, () => studio.openSaved(saved))}
      ${iconButton("close", `Delete ${saved.name}`, remove, { disabled: autosave.isOpen(saved.key) })}
    </li>`;
  };
  return html`<button popovertarget="levels" @click=${() => autosave.refresh()}>Levels</button>
    <div id="levels" class="card menu" popover>
      ${entry("New level", "draw one, or trace a picture", () => studio.openBlank())}
      <h3>Samples</h3>
      ${SAMPLES.map((sample) => entry(sample.title, sample.kind, () => studio.openSample(sample)))}
      ${autosave.saved.length > 0 ? html`<h3>Kept in this browser</h3><ul aria-label="Kept in this browser">${autosave.saved.map(kept)}</ul>` : nothing}
    </div>`;
}
