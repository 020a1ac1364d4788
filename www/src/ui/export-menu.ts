import { html, type TemplateResult } from "lit";
import type * as Saving from "../export/saving";
import type { Studio } from "../studio";
import type { DataExport } from "../tools/tool";
import { sentence } from "./format";
import { icon } from "./icons";

type Action = (saving: typeof Saving) => Promise<void>;

const FORMATS = { csv: "CSV", geojson: "GeoJSON", json: "JSON", graphml: "GraphML" };

/** Every picture, table and shape of the current tool. What writes them loads on first use. */
export function exportMenu(studio: Studio, root: ParentNode): TemplateResult {
  const { tool } = studio;
  const button = (title: string, format: string, action: Action, ready = true): TemplateResult => {
    const run = (): unknown =>
      import("../export/saving")
        .then(action)
        .catch((error: Error) =>
          studio.tell({ text: `Nothing was exported. ${sentence(error.message)}`, alert: true }),
        );
    return html`<button class="chip" aria-label="${title} as ${format}" popovertarget="exports" popovertargetaction="hide" ?disabled=${!ready} @click=${run}>${format}</button>`;
  };
  const row = (title: string, ...buttons: TemplateResult[]): TemplateResult =>
    html`<li data-row><span>${title}</span>${buttons}</li>`;
  const picture = (title: string, what: "Map" | number): TemplateResult =>
    row(
      title,
      ...(["PNG", "SVG"] as const).map((format) =>
        button(title, format, (saving) => saving.savePicture(studio, root, what, format)),
      ),
    );
  const data = (item: DataExport, index: number): TemplateResult =>
    row(
      item.title,
      button(
        item.title,
        FORMATS[item.format],
        (saving) => saving.saveData(studio, root, index),
        item.requests.some(Boolean),
      ),
    );
  const items = tool.exports?.() ?? [];
  return html`<button popovertarget="exports" aria-label="Export" ?disabled=${studio.importing !== undefined}>${icon("export")}<span>Export</span></button>
    <div id="exports" class="card menu" popover>
      <h3>Pictures</h3>
      <ul>
        ${picture("Map", "Map")} ${studio.plots.map(({ title }, index) => picture(tool.chart ? "Chart" : title, index))}
        ${
          tool.clock?.duration
            ? row(
                "Animation",
                button("Animation", "WebM", (saving) => saving.saveAnimation(studio, root)),
              )
            : ""
        }
      </ul>
      ${items.length > 0 ? html`<h3>Data</h3><ul>${items.map(data)}</ul><p class="note">Points are in the level's own coordinates.</p>` : ""}
    </div>`;
}
