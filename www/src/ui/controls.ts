// The small parts that panels are made of.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import type { Key } from "../tools/tool";

/** The figure that a panel leads with, the sentence that it begins, and any caveat. */
export function answer(figure: string, text: string, caveat = ""): TemplateResult {
  return html`<div class="answer">
    <p><strong>${figure}</strong> <span>${text}</span></p>
    ${caveat.trim() ? html`<p class="caveat">${caveat}</p>` : nothing}
  </div>`;
}

export function swatch(colour: string, look: Key["look"]): TemplateResult {
  return html`<i class="swatch ${look}" style="--colour: ${colour}"></i>`;
}

export function toggle(
  label: string | TemplateResult,
  on: boolean,
  set: (on: boolean) => void,
): TemplateResult {
  const change = (event: Event): void => set((event.target as HTMLInputElement).checked);
  return html`<label class="toggle"><input type="checkbox" .checked=${on} @change=${change} />${label}</label>`;
}

export function choice<T extends string>(
  name: string,
  options: [T, string][],
  chosen: T,
  set: (value: T) => void,
): TemplateResult {
  const option = ([value, label]: [T, string]): TemplateResult =>
    html`<label><input type="radio" name=${name} .checked=${value === chosen} @change=${() => set(value)} />${label}</label>`;
  return html`<div class="choice" role="radiogroup" aria-label=${name}>${options.map(option)}</div>`;
}

export function selectField<T extends string>(
  label: string | TemplateResult,
  options: [T, string][],
  chosen: T,
  set: (value: T) => void,
): TemplateResult {
  const option = ([value, text]: [T, string]): TemplateResult =>
    html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`;
  const change = (event: Event): void => set((event.target as HTMLSelectElement).value as T);
  return html`<label class="field wide"><span>${label}</span><select @change=${change}>${options.map(option)}</select></label>`;
}

/** A list of things that can be added. It always shows its label. */
export function addMenu(label: string, entries: [title: string, add: () => void][]): TemplateResult {
  const change = (event: Event): void => {
    const select = event.target as HTMLSelectElement;
    const entry = entries[select.selectedIndex - 1];
    select.selectedIndex = 0;
    entry?.[1]();
  };
  return html`<select aria-label=${label} @change=${change}><option>${label}…</option>${entries.map(([title]) => html`<option>${title}</option>`)}</select>`;
}

export function fileButton(
  content: string | TemplateResult,
  label: string,
  take: (files: File[]) => unknown,
): TemplateResult {
  const change = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    if (input.files?.length) take([...input.files]);
    // The same file may be picked again after an edit.
    input.value = "";
  };
  return html`<label class="button">${content}<input type="file" multiple aria-label=${label} @change=${change} /></label>`;
}

/**
 * Hands over what was typed, and puts the old value back. If the change is taken, the next render
 * shows it; so a field never shows a value that is not the one in use.
 */
function commit(old: string, take: (input: HTMLInputElement) => void): (event: Event) => void {
  return (event) => {
    const input = event.target as HTMLInputElement;
    take(input);
    input.value = old;
  };
}

/** For a field that the user's next keys are meant for. */
function takeFocus(input: Element | undefined): void {
  // It is not in the page until this render ends.
  if (input instanceof HTMLInputElement) queueMicrotask(() => [input.focus(), input.select()]);
}

export function textField(
  label: string,
  value: string,
  set: (text: string) => void,
  focus = false,
): TemplateResult {
  return html`<input class="name" ${focus ? ref(takeFocus) : nothing} aria-label=${label} .value=${value} @change=${commit(value, (input) => set(input.value.trim()))} />`;
}

export interface NumberField {
  label: string;
  unit: string;
  value: number | undefined;
  min: number;
  max?: number;
  /** What an empty field means. Without it, the field cannot be emptied. */
  blank?: string;
  focus?: boolean;
}

/** A value out of range becomes the nearest one in range. */
export function numberField(
  { label, unit, value, min, max = 1e6, blank, focus }: NumberField,
  set: (value?: number) => void,
): TemplateResult {
  const shown = value === undefined ? "" : String(Number(value.toPrecision(10)));
  const change = commit(shown, ({ value: text }) => {
    const number = Number(text.trim().replace(",", "."));
    if (text.trim() === "" && blank) set(undefined);
    else if (text.trim() !== "" && Number.isFinite(number)) set(Math.min(Math.max(number, min), max));
  });
  return html`<label class="field">
    <span>${label}</span>
    <input ${focus ? ref(takeFocus) : nothing} inputmode=${min < 0 ? "text" : "decimal"} autocomplete="off" placeholder=${blank ?? ""} .value=${shown} @change=${change} />
    <span class="unit" aria-hidden="true">${unit}</span>
  </label>`;
}
