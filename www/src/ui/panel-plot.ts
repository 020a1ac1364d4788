import { html, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import type { Point } from "../../generated/api";
import type { Plot } from "../tools/tool";

export const PLOT: Point = [322, 190];

/** A plot in the side panel, under its title or another heading. */
export function panelPlot(
  plot: Plot,
  {
    click,
    heading = html`<h3>${plot.title}</h3>`,
  }: { click?(event: MouseEvent): void; heading?: TemplateResult },
): TemplateResult {
  return html`<section style="grid-template-columns: minmax(0, 1fr)">
    ${heading}
    <div class="plot ${click ? "clicks" : ""}" role="img" aria-label=${plot.title} @click=${click}>${unsafeHTML(`<svg viewBox="0 0 ${PLOT.join(" ")}">${plot.draw(PLOT).text}</svg>`)}</div>
    <p class="note">${plot.note}</p>
  </section>`;
}
