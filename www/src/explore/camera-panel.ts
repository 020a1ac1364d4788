import { html, nothing, type TemplateResult } from "lit";
import type { BlindSpot, CoverageResponse } from "../../generated/api";
import type { Lead } from "../tools/tool";
import { choice, numberField, toggle } from "../ui/controls";
import { count, percent, squareMetres } from "../ui/format";
import type { CameraTool } from "./camera-tool";
import { limitFields, limitsInForce, limitsOf, wanted } from "./limits";

const LISTED_BLIND_SPOTS = 4;

export function cameraPanel(tool: CameraTool): TemplateResult {
  const coverage = tool.cameras.length > 0 ? tool.coverage.value : undefined;
  return html`${coverage?.blind_spots.length ? blindSpots(tool, coverage) : nothing} ${lens(tool)} ${search(tool)}`;
}

function area(tool: CameraTool, units: number): string {
  return squareMetres(units * tool.bench.project.scene.settings.metres_per_unit ** 2);
}

export function cameraLead(tool: CameraTool): Lead {
  if (tool.search.result) return searchLead(tool.search.result, tool.search.running);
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
    ${index < 0 ? nothing : toggle("Pinned: a search keeps it", tool.cameras[index]?.pinned ?? false, (on) => tool.pin(on))}
  </section>`;
}

function search(tool: CameraTool): TemplateResult {
  const [{ options, search, bench }, steps] = [tool, tool.fisk.value?.steps];
  const { values } = options;
  const [set, optimised] = [
    (change: Partial<typeof values>): void => options.set(change),
    values.method === "optimised",
  ];
  const step = (
    name: "cuts" | "triangulation" | "colours",
    label: string,
    figure: string | undefined,
  ): TemplateResult =>
    toggle(html`${label}<small>${values[name] ? figure : ""}</small>`, values[name], (on) =>
      set({ [name]: on }),
    );
  const limits = limitsOf(optimised ? values : { ...values, range: 0, fov: 360 }, bench.project.scene);
  const inForce = limitsInForce(
    limits,
    optimised && values.walls,
    optimised && values.count,
    optimised && values.effort !== 1,
  );
  const own = [
    numberField(
      { label: "At most", unit: "", value: values.count || undefined, min: 1, blank: "no limit" },
      (most = 0) => set({ count: Math.round(most) }),
    ),
    toggle("On walls only", values.walls, (walls) => set({ walls })),
    numberField({ label: "Search effort", unit: "×", value: values.effort, min: 0, max: 100 }, (effort = 1) =>
      set({ effort }),
    ),
  ];
  const buttons = search.running
    ? html`<progress aria-label="Search" value=${search.query.progress}></progress><button @click=${() => search.stop()}>${search.preview ? "Keep these" : "Stop"}</button>`
    : html`<button class="primary" @click=${() => tool.seeEverything()}>${inForce ? "Place cameras" : "Cover the whole level"}</button>
      <button ?disabled=${tool.cameras.length === 0} @click=${() => tool.clear()}>Clear cameras</button>`;
  return html`<section>
      <h3>See everything</h3>
      ${choice(
        "Method",
        [
          ["optimised", "Optimised"],
          ["fisk", "Fisk"],
        ],
        values.method,
        (method) => set({ method }),
      )}
      <div class="buttons">${buttons}</div>
      <p class="note">${optimised ? "A search for the fewest. It keeps the cameras that you have pinned." : "Fisk's method is sure to see everything, but does not find the fewest. It replaces pinned cameras too."}</p>
    </section>
    <details><summary>Limits <small>${inForce}</small></summary>${limitFields(values, set, bench.project.scene, optimised)} ${optimised ? own : nothing}</details>
    <details>
      <summary>Fisk's steps</summary>
      ${step("cuts", "1. Cuts to each obstacle", steps && count(steps.cuts.length / 4, "cut"))}
      ${step("triangulation", "2. Triangulation", steps && count(steps.diagonals.length / 4, "diagonal"))}
      ${step("colours", "3. Three colours", steps?.colours.map((rows) => rows.length / 2).join(" · "))}
    </details>`;
}

/** What a search says of its own cameras. */
function searchLead({ found, request }: NonNullable<CameraTool["search"]["result"]>, running: boolean): Lead {
  const [{ length }, bound] = [found.places, found.lower_bound];
  const proof =
    bound == null
      ? ""
      : ` ${request.pinned?.length ? "With the pinned ones kept, it" : "It"} is proven that ${bound >= length ? "no fewer can" : `this takes at least ${bound}`}.`;
  const text = `${length === 1 ? "sees" : "see"} ${percent(found.coverage)} of ${request.areas?.length ? wanted(request) : "the floor"}.`;
  return [
    count(length, "camera"),
    `${text}${found.missing ? "" : proof}${running ? " Still improving." : ""}`,
    (!running && found.missing) || "",
  ];
}
