import { html, nothing, type TemplateResult } from "lit";

/** Outlines on a 20 by 20 grid. */
const PATHS = {
  start: "M5 18V3m0 1h10l-2.5 3.5L15 11H5",
  camera: "M2.5 6h10v8h-10zM12.5 9l5-2.5v7l-5-2.5",
  spawn:
    "M10 9.5a.5.5 0 1 0 .01 0M6.5 6.5a5 5 0 0 0 0 7m7-7a5 5 0 0 1 0 7M4 4a8.5 8.5 0 0 0 0 12M16 4a8.5 8.5 0 0 1 0 12",
  move: "M10 2v16M2 10h16M7.5 4.5 10 2l2.5 2.5m-5 11L10 18l2.5-2.5m-8-8L2 10l2.5 2.5m11-5L18 10l-2.5 2.5",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  fit: "M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4",
  undo: "M7 4 3 8l4 4M3 8h9.5a4 4 0 0 1 0 8H9",
  redo: "m13 4 4 4-4 4m4-4H7.5a4 4 0 0 0 0 8H11",
  open: "M2.5 16V4h5l2 2.5h8V16z",
  save: "M10 3v10m-4-4 4 4 4-4M3.5 14v3h13v-3",
  edit: "M3 17l1-4L13.5 3.5l3 3L7 16zM11.5 5.5l3 3",
  play: "M6.5 4v12L16 10z",
  pause: "M6 4.5h1.5v11H6zM12.5 4.5H14v11h-1.5z",
  theme: "M10 3a7 7 0 1 0 7 7 5.5 5.5 0 0 1-7-7z",
  help: "M7.5 7.5a2.5 2.5 0 1 1 3.5 2.3c-.7.3-1 .9-1 1.7M10 14.3v.1M10 2a8 8 0 1 0 .01 0",
  share:
    "M8.5 11.5a3 3 0 0 0 4.3 0l3-3a3 3 0 0 0-4.3-4.3l-1 1M11.5 8.5a3 3 0 0 0-4.3 0l-3 3a3 3 0 0 0 4.3 4.3l1-1",
  export: "M3 4h14v12H3zM3 13l4-4 4 4 2-2 4 4M13 7.5v.1",
  outward: "M8 4H4v12h12v-4M11.5 3.5h5v5m0-5L9 11",
  close: "M5.5 5.5l9 9m0-9-9 9",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

export function iconButton(
  name: IconName,
  label: string,
  action: () => void,
  state: { disabled?: boolean; pressed?: boolean } = {},
): TemplateResult {
  return html`<button class="icon" title=${label} aria-label=${label} aria-pressed=${state.pressed ?? nothing} ?disabled=${state.disabled} @click=${action}>${icon(name)}</button>`;
}
