import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Barrier } from "../../generated/api";
import type { Editor } from "../edit/editor";
import { barrierOf, type Item, isLink, isOn, isShape, isWall, itemsOf } from "../edit/items";
import { BARRIERS, PENS, type Pen } from "../edit/pens";
import { pictureWidth, readPicture, withPictureWidth } from "../edit/tracing";
import { answer, fileButton, numberField, selectField, textField, toggle } from "../ui/controls";
import { count, percent, squareMetres } from "../ui/format";
import { floorName } from "../ui/storey-bar";
import type { EditTool } from "./edit-tool";

/** From one floor to the next, in metres. */
const STOREY = 3;

export function editPanel(tool: EditTool): TemplateResult {
  const { editor } = tool;
  const pen = (option: Pen | undefined): TemplateResult =>
    html`<button aria-pressed=${editor.pen === option} @click=${() => editor.choosePen(option)}>${option?.title ?? "Select"}</button>`;
  const { pen: current, barriers } = editor;
  const { drawn, levels } = editor.bench.storeys;
  const pens = PENS.filter(({ title, takesBarrier, climbs }) =>
    drawn ? !climbs || levels.length > 1 : title !== "Floor" && !takesBarrier,
  );
  return html`${lead(tool)}
    <div class="pens" role="group" aria-label="Draw">${[undefined, ...pens].map(pen)}</div>
    ${
      current?.takesBarrier
        ? keyed(
            current,
            selectField("Draw as", BARRIERS, barriers.get(current) ?? "solid", (barrier) =>
              barriers.set(current, barrier),
            ),
          )
        : nothing
    }
    ${editor.draft.length > 0 ? html`<button @click=${() => editor.choosePen(editor.pen)}>Finish the ${editor.pen?.title.toLowerCase()}</button>` : nothing}
    ${tool.checks.panel()} ${selection(editor)} ${drawn ? floors(editor) : nothing} ${snapping(editor)} ${tracing(editor)}`;
}

function lead({ bench: { info, project }, coverage }: EditTool): TemplateResult {
  if (!info.value) return answer("No floor", "Choose Floor, and drag out a room on the map.");
  const { area, components } = info.value;
  const seen = coverage.value ? ` Its cameras see ${percent(coverage.value.coverage)}.` : "";
  return answer(
    squareMetres(area * project.scene.settings.metres_per_unit ** 2),
    `of floor, in ${count(components, "part")}.${seen}`,
  );
}

function selection(editor: Editor): TemplateResult {
  const { selected, part, bench } = editor;
  const [first] = selected;
  const action = (label: string, enabled: unknown, run: () => void): TemplateResult =>
    html`<button ?disabled=${!enabled} @click=${() => [run(), bench.changed()]}>${label}</button>`;
  return html`<section>
    <h3>${first ? (selected.length > 1 ? `${selected.length} selected` : "Selected") : "Nothing selected"}</h3>
    ${first && selected.length === 1 ? html`<label class="field wide"><span>Name</span>${textField("Name", first.name, (name) => name && editor.change((item) => ({ ...item, name })), first === editor.unnamed)}</label>` : nothing}
    ${first ? properties(editor, first) : nothing}
    <div class="buttons">
      ${action("Copy", first, () => editor.copy())} ${action("Paste", editor.canPaste, () => editor.paste())}
      ${action(part ? (part.corner === undefined ? "Delete hole" : "Delete corner") : "Delete", first, () => editor.remove())}
    </div>
  </section>`;
}

function properties(editor: Editor, first: Item): TemplateResult | typeof nothing {
  const { selected } = editor;
  if (isLink(first) && selected.every(isLink)) {
    const { drawn, levels } = editor.bench.storeys;
    const end = (label: string, key: "from" | "to"): TemplateResult =>
      selectField(
        label,
        levels.map((_, floor): [string, string] => [String(floor), floorName(floor)]),
        String(first[key].floor ?? 0),
        (floor) =>
          editor.change((item) =>
            isLink(item) ? { ...item, [key]: { ...item[key], floor: Number(floor) } } : item,
          ),
      );
    return html`${drawn && levels.length > 1 ? [end("Starts on", "from"), end("Ends on", "to")] : nothing}
    ${numberField({ label: first.by === "stairs" || first.by === "ladder" ? "Besides its length, takes" : "Takes", unit: "s", value: first.seconds, min: 0 }, (seconds = 0) => editor.change((item) => ({ ...item, seconds })))}
    ${toggle("One way only", first.one_way, (one_way) => editor.change((item) => ({ ...item, one_way })))}
    <button @click=${() => editor.change((item) => (isLink(item) ? { ...item, from: item.to, to: item.from } : item))}>Reverse</button>`;
  }
  if (!selected.every((item) => isShape(item) || isWall(item))) return nothing;
  const kinds: [Barrier | "floor", string][] = selected.every(isShape)
    ? [["floor", "Floor"], ...BARRIERS]
    : BARRIERS;
  const unit = editor.bench.project.scene.settings.metres_per_unit;
  const height = "height" in first ? first.height : undefined;
  const setKind = (kind: Barrier | "floor"): void =>
    editor.change(
      (item) => ({ ...item, barrier: kind === "floor" ? undefined : kind, height: undefined }) as Item,
    );
  const setHeight = (metres?: number): void =>
    editor.change((item) => ({ ...item, height: metres && metres / unit }));
  const isCover = selected.every((item) => barrierOf(item) === "stops-walking");
  return html`${selectField("Kind", kinds, barrierOf(first) ?? "floor", setKind)}
    ${isCover ? numberField({ label: "Stops sight up to", unit: "m", value: height && height * unit, min: 0, blank: "never" }, setHeight) : nothing}`;
}

function floors({ bench: { project, storeys } }: Editor): TemplateResult {
  const [{ level, settings, markers }, { levels, floor }] = [project.scene, storeys];
  const unit = settings.metres_per_unit;
  const set = (heights: number[], chosen: number): void => {
    project.edit({ level: { ...level, heights: heights.length > 1 ? heights : undefined } });
    storeys.floor = chosen;
  };
  const places = [
    markers.start,
    markers.stealth?.entry,
    markers.stealth?.goal,
    ...(markers.stealth?.guards.flatMap(({ waypoints }) => waypoints.map(({ place }) => place)) ?? []),
    ...markers.cameras.map(({ place }) => place),
    ...markers.teams.flatMap(({ spawns }) => spawns),
  ];
  const isSpare =
    floor > 0 &&
    floor === levels.length - 1 &&
    !itemsOf(project.scene).some((item) => isOn(item, floor)) &&
    places.every((place) => place?.floor !== floor);
  return html`<section>
    ${levels.length > 1 ? numberField({ label: `${floorName(floor)} lies at`, unit: "m", value: (levels[floor] ?? 0) * unit, min: -1e4 }, (metres = 0) => set(levels.with(floor, metres / unit), floor)) : nothing}
    <div class="buttons">
      <button @click=${() => set([...levels, Math.max(...levels) + STOREY / unit], levels.length)}>Add a floor above</button>
      ${isSpare ? html`<button @click=${() => set(levels.slice(0, -1), 0)}>Remove this floor</button>` : nothing}
    </div>
  </section>`;
}

function snapping(editor: Editor): TemplateResult {
  const { bench, snapping, gridSize } = editor;
  const unit = bench.project.scene.settings.metres_per_unit;
  const snap = (to: keyof Editor["snapping"], label: string): TemplateResult =>
    toggle(label, snapping[to], (on) => {
      snapping[to] = on;
      bench.changed();
    });
  const setGrid = (size?: number): void => {
    editor.gridSize = size && size / unit;
    bench.changed();
  };
  return html`<section>
    ${snap("shapes", "Snap to corners and sides")} ${snap("grid", "Snap to the grid")}
    ${snapping.grid ? numberField({ label: "Grid size", unit: "m", value: gridSize && gridSize * unit, min: 0.001, blank: "by zoom" }, setGrid) : nothing}
  </section>`;
}

function tracing({ bench }: Editor): TemplateResult {
  const { project, viewport } = bench;
  const { picture, settings } = project.scene;
  const unit = settings.metres_per_unit;
  // What was traced must stay on the picture, so then its width sets the scale of both.
  const { shapes } = project.scene.level;
  const traced = shapes.length > 0 && shapes.every((shape) => shape.drawn);
  const pick = async ([file]: File[]): Promise<void> => {
    const read = file && (await readPicture(file, viewport.level, settings.y_down));
    if (read) project.edit({ picture: read });
    else bench.tell({ text: "That is not a PNG, JPEG, WebP or GIF picture of up to 64 MB.", alert: true });
  };
  return html`<section>
    <div class="buttons">
      ${fileButton(picture ? "Change the picture" : "Trace over a picture", "Picture to trace", pick)}
      ${picture ? html`<button @click=${() => project.edit({ picture: undefined })}>Remove it</button>` : nothing}
    </div>
    ${picture ? numberField({ label: "The picture's width", unit: "m", value: pictureWidth(picture) * unit, min: 0.001 }, (width = 1) => (traced ? project.setScale(width / pictureWidth(picture)) : project.edit({ picture: withPictureWidth(picture, width / unit) }))) : nothing}
  </section>`;
}
