import type { TemplateResult } from "lit";
import type { Figure, Point } from "../../generated/api";
import { LiveChecks } from "../balance/live-checks";
import { EditInput } from "../edit/edit-input";
import { Editor } from "../edit/editor";
import { figureOf, type Item, sideRows } from "../edit/items";
import type { Query, Work } from "../engine/query";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { metres } from "../ui/format";
import { editPanel } from "./edit-panel";
import type { Bench, Key, Pin, Tool } from "./tool";

/** More corners than this get no handles, which would hide the outline. */
const MOST_HANDLES = 2000;

/** Draws and reshapes the level, with the cameras' views following along. */
export class EditTool implements Tool {
  readonly showsPicture = true;
  readonly planOnly = true;
  readonly editor: Editor;
  readonly input: EditInput;
  readonly coverage: Query<"coverage">;
  readonly checks: LiveChecks;
  readonly #views: Query<"view">;
  readonly #outlines = memo(sideRows);
  readonly #highlight = memo((items: Item[], selection: number[], ring: number | undefined) => {
    const whole = selection.flatMap((index) => items[index] ?? []).map(figureOf);
    const figures = whole.map(
      ({ rings, form }): Figure => ({
        form,
        rings: ring === undefined ? rings : rings.slice(ring, ring + 1),
      }),
    );
    const corners = figures.flatMap((figure) => figure.rings.flat());
    return {
      sides: sideRows(figures),
      corners: new Float64Array(corners.length > MOST_HANDLES ? [] : corners.flat()),
    };
  });

  constructor(readonly bench: Bench) {
    this.editor = new Editor(bench);
    this.input = new EditInput(this.editor);
    this.checks = new LiveChecks(bench);
    this.coverage = bench.query("background");
    this.#views = bench.query("live");
  }

  get hint(): string {
    return (
      this.editor.pen?.hint ??
      "Drag shapes or their corners. Double-click a side to add a corner; Shift selects several."
    );
  }

  get stale(): boolean {
    return this.bench.info.lagging;
  }

  sync(): void {
    const { snapshot, scene } = this.bench.project;
    const { cameras } = scene.markers;
    this.#views.want(snapshot, [cameras], () => ({ type: "view", cameras, shapes: true }));
    if (cameras.length > 0) this.coverage.want(snapshot, [cameras], () => ({ type: "coverage", cameras }));
    else this.coverage.clear();
    this.checks.sync();
  }

  leave(): void {
    this.editor.finish();
  }

  work(): Work[] {
    return [this.coverage, ...this.checks.work()];
  }

  paint(sheet: Sheet): void {
    const { painter, palette } = sheet;
    const { editor, input, bench } = this;
    const [accent, paper] = [rgba(seriesColour(palette, 0)), rgba(palette.paper)];
    sheet.floor({ colour: rgba(palette.floor, bench.project.scene.picture ? 0.45 : 1) });
    if (editor.snapping.grid && editor.grid * bench.viewport.scale >= 5) {
      painter.fill(bench.viewport.cover(), {
        colour: [0, 0, 0, 0],
        ink: rgba(palette.muted, 0.14),
        grid: editor.grid,
      });
    }
    painter.fill(this.#views.value?.fans, { colour: rgba(palette.light, 0.14) });
    painter.stroke(this.#outlines(editor.figures), "lines", { colour: rgba(palette.muted, 0.8), width: 1 });
    sheet.walls(bench.project.scene.picture !== undefined);
    painter.discs(
      bench.project.scene.markers.cameras.map(({ place }) => place),
      [paper, 11],
      [rgba(palette.light), 8],
    );

    this.checks.paint(sheet);
    const { selection, part } = editor;
    const { sides, corners } = this.#highlight(
      editor.items,
      selection,
      part?.corner === undefined ? part?.ring : undefined,
    );
    painter.stroke(sides, "lines", { colour: accent, width: 2.5 });
    painter.discs(corners, [accent, 9], [paper, 5]);
    const [item] = editor.selected;
    const corner =
      item && part?.corner !== undefined ? figureOf(item).rings[part.ring]?.[part.corner] : undefined;
    painter.discs(corner && [corner], [paper, 15], [accent, 12]);

    const form = editor.pen?.form === "dots" ? "dots" : "open";
    const drafts: Figure[] = [
      { rings: [this.#trail], form },
      { rings: [input.band], form: input.band.length > 2 ? "closed" : "open" },
    ];
    painter.stroke(sideRows(drafts), "lines", { colour: accent, width: 2, dash: editor.pen ? undefined : 4 });
    painter.discs(this.#trail, [paper, 11], [accent, 8]);
  }

  /** The size of what is being drawn. */
  pins(): Pin[] {
    const { band, cursor } = this.input;
    const from = band[0] ?? this.editor.draft.at(-1);
    if (!from || !cursor || !this.editor.pen || this.editor.pen.form === "dots") return [];
    const size = (units: number): string =>
      metres(Math.abs(units) * this.bench.project.scene.settings.metres_per_unit);
    const [dx, dy] = [cursor[0] - from[0], cursor[1] - from[1]];
    return [
      {
        text: band.length > 2 ? `${size(dx)} × ${size(dy)}` : size(Math.hypot(dx, dy)),
        at: cursor,
        look: "tag",
      },
    ];
  }

  legend(): Key[] {
    const { palette, project } = this.bench;
    const keys: Key[] = [{ text: "Selected", colour: seriesColour(palette, 0), look: "line" }];
    return project.scene.markers.cameras.length > 0
      ? [...keys, { text: "Seen by a camera", colour: palette.light, look: "fill" }]
      : keys;
  }

  panel(): TemplateResult {
    return editPanel(this);
  }

  get #trail(): Point[] {
    return this.editor.pen && this.input.cursor
      ? [...this.editor.draft, this.input.cursor]
      : this.editor.draft;
  }
}
