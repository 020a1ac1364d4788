import { html, nothing, type TemplateResult } from "lit";
import type { BlindSpot, CoverageResponse } from "../../generated/api";
import { numberField, toggle } from "../ui/controls";
import { count, percent, squareMetres } from "../ui/format";
import type { CameraTool } from "./camera-tool";
import type { Lead } from "./tool";

const LISTED_BLIND_SPOTS = 4;

export function cameraPanel(tool: CameraTool): TemplateResult {
  const coverage = tool.cameras.length > 0 ? tool.coverage.value : undefined;
  return html`${coverage?.blind_spots.length ? blindSpots(tool, coverage) : nothing} ${lens(tool)} ${fisk(tool)}`;
}

function area(tool: CameraTool, units: number): string {
  return squareMetres(units * tool.bench.project.scene.settings.metres_per_unit ** 2);
}

export function cameraLead(tool: CameraTool): Lead {
  const found = tool.cameras.length > 0 ? tool.coverage.value : undefined;
  if (!found)
    return tool.cameras.length > 0 ? ["…", "No answer yet."] : ["0%", "is seen, as there is no camera yet."];
  const left =
    found.blind_spot_count > 0
      ? `, which leaves ${area(tool, found.blind_area)} in ${count(found.blind_spot_count, "blind spot")}`
      : "";
  const astray =
    found.off_floor > 0 ? `Off the floor, and so seeing nothing: ${count(found.off_floor, "camera")}.` : "";
  return [
    percent(found.coverage),
    `of the floor is seen by ${count(found.cameras, "camera")}${left}.`,
    astray,
  ];
}

function blindSpots(tool: CameraTool, { blind_spots }: CoverageResponse): TemplateResult {
  const chip = (spot: BlindSpot): TemplateResult =>
    html`<li><button class="chip" title="Zoom to this blind spot" @click=${() => tool.bench.show(spot.bounds)}>${area(tool, spot.area)}</button></li>`;
  return html`<section>
    <h3>Largest blind spots</h3>
    <ul class="chips" aria-label="Largest blind spots">${blind_spots.slice(0, LISTED_BLIND_SPOTS).map(chip)}</ul>
  </section>`;
}

function lens(tool: CameraTool): TemplateResult {
  const unit = tool.bench.project.scene.settings.metres_per_unit;
  const { index, lens } = tool;
  const seen = tool.focus.value?.areas[0];
  return html`<section>
    <h3>
      ${index < 0 ? "Next camera" : html`Camera ${index + 1}${seen == null ? "" : ` sees ${area(tool, seen)}`}`}
      ${index < 0 ? nothing : html`<button class="link" @click=${() => tool.remove(index)}>Delete</button>`}
    </h3>
    ${numberField({ label: "Range", unit: "m", value: lens.range && lens.range * unit, min: 0.001, blank: "no limit" }, (range) => tool.setLens({ range: range && range / unit }))}
    ${numberField({ label: "Field of view", unit: "°", value: lens.fov, min: 1, max: 360, blank: "all round" }, (fov) => tool.setLens({ fov }))}
    ${(lens.fov ?? 360) < 360 ? numberField({ label: "Facing", unit: "°", value: lens.heading ?? 0, min: -360, max: 360 }, (heading) => tool.setLens({ heading })) : nothing}
  </section>`;
}

function fisk(tool: CameraTool): TemplateResult {
  const steps = tool.fisk.value?.steps;
  const step = (name: keyof CameraTool["steps"], label: string, figure: string | undefined): TemplateResult =>
    toggle(html`${label}<small>${tool.steps[name] ? figure : ""}</small>`, tool.steps[name], (on) =>
      tool.options.set({ [name]: on }),
    );
  return html`<section>
    <h3>See everything</h3>
    <div class="buttons">
      <button class="primary" @click=${() => tool.seeEverything()}>Cover the whole level</button>
      <button ?disabled=${tool.cameras.length === 0} @click=${() => tool.clear()}>Clear cameras</button>
    </div>
    <p class="note">Fisk's method is sure to see everything, but does not find the fewest cameras. Its steps:</p>
    ${step("cuts", "1. Cuts to each obstacle", steps && count(steps.cuts.length / 4, "cut"))}
    ${step("triangulation", "2. Triangulation", steps && count(steps.diagonals.length / 4, "diagonal"))}
    ${step("colours", "3. Three colours", steps?.colours.map((rows) => rows.length / 2).join(" · "))}
  </section>`;
}
