import { html, nothing, type TemplateResult } from "lit";
import type { Layer, Role } from "../../generated/api";
import { apart } from "../map/gestures";
import { answer, numberField, selectField, toggle } from "../ui/controls";
import { count, metres, sentence, squareMetres } from "../ui/format";
import { floorName } from "../ui/storey-bar";
import { spaceSettings } from "./import-space";
import type { ImportTool } from "./import-tool";

const MOST_LISTED_LAYERS = 300;
const ROLES: [Role, string][] = [
  ["auto", "As the file says"],
  ["floor", "Floor"],
  ["solid", "Solid"],
  ["stops-walking", "Stops walking"],
  ["stops-sight", "Stops sight"],
  ["closed-door", "Closed doors"],
  ["open-door", "Open doors"],
  ["link", "Links"],
  ["one-way-link", "One-way links"],
  ["start", "Start"],
  ["spawn", "Spawn points"],
  ["camera", "Cameras"],
  ["area", "Named areas"],
  ["group", "Groups of points"],
  ["patrol", "Patrols"],
  ["label", "Labels"],
  ["ignore", "Ignore"],
];

const ROLES_IN_SPACE: [Role, string][] = [
  ["solid", "Level geometry"],
  ["floor", "Navmesh"],
  ["ignore", "Ignore"],
];
const FLOORS = Array.from({ length: 16 }, (_, floor): [string, string] => [String(floor), floorName(floor)]);

export function importPanel(tool: ImportTool): TemplateResult {
  const { open, imported } = tool;
  const { format, layers } = imported;
  const revision = html`<span>New revision of <b>${open.scene.name}</b>: keep its markers, names and settings</span>`;
  return html`${lead(tool)}
    <div class="buttons">
      <button class="primary" ?disabled=${!tool.ready} @click=${() => tool.accept()}>Import</button>
      <button @click=${() => tool.close()}>Cancel</button>
      ${format === "picture" ? html`<button @click=${() => tool.traceByHand()}>Trace by hand</button>` : nothing}
    </div>
    ${open.pristine ? nothing : toggle(revision, tool.revising, (on) => tool.setRevising(on))}
    ${scale(tool)} ${format === "picture" || format === "ros" ? pixels(tool) : nothing}
    ${tool.is3d ? spaceSettings(tool) : floor(tool)}
    ${layers.length > 0 ? html`<section><h3>Layers</h3>${layers.slice(0, MOST_LISTED_LAYERS).map((layer) => layerRow(tool, layer))}</section>` : nothing}
    ${layers.length > 1 && !tool.is3d ? storeys(tool) : nothing}`;
}

function lead({ bench: { info }, preview, error }: ImportTool): TemplateResult {
  const guess = preview.scene.settings.scale_is_guess
    ? "The file gives no scale, so these sizes are a guess. Set it below."
    : "";
  const caveat = error ? sentence(error) : guess;
  if (!info.value) return answer(info.pending ? "…" : "No floor", "", error && caveat);
  const { area, components, bounds } = info.value;
  const unit = preview.scene.settings.metres_per_unit;
  const size = [0, 1]
    .map((axis) => metres(((bounds.max[axis] ?? 0) - (bounds.min[axis] ?? 0)) * unit))
    .join(" by ");
  return answer(
    squareMetres(area * unit ** 2),
    `of floor, in ${count(components, "part")}. The level is ${size}.`,
    caveat,
  );
}

function picker(tool: ImportTool, what: ImportTool["picking"], label: string): TemplateResult {
  return html`<button aria-pressed=${tool.picking === what} @click=${() => tool.pick(what)}>${label}</button>`;
}

function scale(tool: ImportTool): TemplateResult {
  const unit = tool.preview.scene.settings.metres_per_unit;
  const [from, to] = tool.ruler;
  const span = from && to && apart(from, to);
  return html`<section>
    ${numberField({ label: "One unit is", unit: "m", value: unit, min: 1e-6 }, (value = unit) => tool.setScale(value))}
    ${span ? numberField({ label: "The two points are", unit: "m", value: span * unit, min: 1e-3, focus: true }, (value = 1) => tool.setScale(value / span)) : nothing}
    <div class="buttons">${picker(tool, "scale", "Set the scale from two points")}</div>
  </section>`;
}

function pixels(tool: ImportTool): TemplateResult {
  const { threshold, invert, alpha, colour_at } = tool.choices;
  const isRos = tool.imported.format === "ros";
  const field = {
    label: colour_at ? "Colour may differ by" : "Floor is lighter than",
    unit: "%",
    min: 0,
    max: 100,
    blank: "auto",
  };
  return html`<section>
    ${numberField({ ...field, value: threshold && 100 * threshold }, (value) => tool.choose({ threshold: value && value / 100 }))}
    ${toggle("Swap floor and walls", invert ?? false, (on) => tool.choose({ invert: on }))}
    ${
      isRos
        ? nothing
        : html`${toggle("All that is opaque is floor", alpha ?? false, (on) => tool.choose({ alpha: on || undefined }))}
          <div class="buttons">
            ${picker(tool, "colour", "Click the floor's colour")}
            ${colour_at ? html`<button @click=${() => tool.choose({ colour_at: undefined, threshold: undefined })}>Forget it</button>` : nothing}
          </div>`
    }
    ${numberField({ label: "Simplify outlines by", unit: "px", value: tool.choices.tolerance, min: 0, max: 100, blank: "0.5" }, (tolerance) => tool.choose({ tolerance }))}
  </section>`;
}

function floor(tool: ImportTool): TemplateResult {
  const { floor_at, gap, tolerance } = tool.choices;
  const unit = tool.preview.scene.settings.metres_per_unit;
  const length = (label: string, value: number | undefined, set: (units?: number) => void): TemplateResult =>
    numberField({ label, unit: "m", value: value && value * unit, min: 0, blank: "auto" }, (typed) =>
      set(typed && typed / unit),
    );
  return html`<section>
    ${(tool.bench.info.value?.components ?? 0) > 1 ? html`<p class="note">The floor is in several parts. To leave out those that nobody should get to, click the floor to keep.</p>` : nothing}
    ${length("Close gaps up to", gap, (units) => tool.choose({ gap: units }))}
    ${tool.imported.format === "svg" ? length("Curves may stray by", tolerance, (units) => tool.choose({ tolerance: units })) : nothing}
    <div class="buttons">
      ${picker(tool, "floor", "Click the floor to keep")}
      ${floor_at.length > 0 ? html`<button @click=${() => tool.choose({ floor_at: [] })}>Keep all</button>` : nothing}
    </div>
  </section>`;
}

function layerRow(tool: ImportTool, { name, count: size, role, suggested }: Layer): TemplateResult {
  const set = (chosen: Role): void => {
    const others = Object.entries(tool.choices.layers).filter(([other]) => other !== name);
    tool.choose({ layers: Object.fromEntries(chosen === suggested ? others : [...others, [name, chosen]]) });
  };
  return selectField(
    html`${name} <small>${size}</small>`,
    tool.is3d ? ROLES_IN_SPACE : ROLES.filter(([option]) => option !== "auto" || suggested === "auto"),
    role,
    set,
  );
}

/** An SVG layer is listed once for each of its styles, and they all lie on one floor. */
function storeys(tool: ImportTool): TemplateResult {
  const { floors = {}, storey_height } = tool.choices;
  const names = new Set(tool.imported.layers.map(({ name }) => name.split(" / ")[0] ?? name));
  const put = (name: string, floor: number): void => {
    const raised = Object.entries({ ...floors, [name]: floor }).filter(([, number]) => number > 0);
    tool.choose({
      floors: Object.fromEntries(raised),
      metres_per_unit: tool.preview.scene.settings.scale_is_guess
        ? undefined
        : tool.preview.scene.settings.metres_per_unit,
    });
  };
  return html`<details>
    <summary>Stack layers as floors</summary>
    <p class="note">Links named stairs, ladder or lift lead to the next floor up. More can be drawn under Edit.</p>
    ${[...names].slice(0, MOST_LISTED_LAYERS).map((name) => selectField(`Floor of ${name}`, FLOORS, String(floors[name] ?? 0), (floor) => put(name, Number(floor))))}
    ${numberField({ label: "Floor to floor", unit: "m", value: storey_height, min: 0.1, max: 1000, blank: "3" }, (height) => tool.choose({ storey_height: height }))}
  </details>`;
}
