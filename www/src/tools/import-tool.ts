import type { TemplateResult } from "lit";
import type { Choices, Imported, Point } from "../../generated/api";
import { blankScene, NO_CHOICES, newId, Project, type Version } from "../document/project";
import { sideRows } from "../edit/items";
import type { Lane } from "../engine/lane";
import type { Work } from "../engine/query";
import { apart } from "../map/gestures";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { importPanel } from "./import-panel";
import type { Bench, DirectInput, Key, Pin, Tool } from "./tool";

const HINTS = {
  nothing: "This is a preview. Check it, then press Import.",
  floor: "Click the floor to keep. What has no way to it is left out.",
  colour: "Click a spot that has the floor's colour.",
  scale: "Click two points whose distance you know.",
};

/** Whether two file names differ only as revisions do: `dock.svg` and `dock v2 (1).svg`. */
export function areRevisions(a: string, b: string): boolean {
  const stem = (name: string): string =>
    name
      .toLowerCase()
      .replace(/\.[^.]*$/, "")
      .replace(/([\s_.-]+(v\d+|rev\d*|copy|final|new)|\s*\(\d+\))+$/, "");
  return stem(a) === stem(b);
}

/** The import dialog. The map previews the level in a project of its own, so the open one is untouched. */
export class ImportTool implements Tool {
  readonly showsPicture = true;
  readonly input: DirectInput = { click: (point) => this.#click(point) };
  preview: Project;
  choices = NO_CHOICES;
  picking: keyof typeof HINTS = "nothing";
  /** Whether the file is a new revision of the open level. */
  revising = false;
  ruler: Point[] = [];
  /** Why the file cannot be read with the present choices. */
  error: string | undefined;
  /** Whether it is being read again. */
  stale = false;
  #scale: number | undefined;
  #queued = false;
  readonly #id = newId();

  constructor(
    readonly bench: Bench,
    readonly files: File[],
    public imported: Imported,
    /** The open level, of which this may be a revision. */
    readonly open: Version,
    private readonly lane: Lane,
    /** Ends the dialog, with the level to open if there is one. */
    readonly close: (version?: Version, trace?: boolean) => void,
  ) {
    this.preview = this.#project();
    const [old, name] = [open.scene.source?.file, imported.scene.source?.file];
    if (old && name && areRevisions(old, name)) this.setRevising(true);
  }

  get hint(): string {
    return HINTS[this.picking];
  }

  get is3d(): boolean {
    return ["gltf", "obj", "awpy"].includes(this.imported.format);
  }

  get ready(): boolean {
    const { info } = this.bench;
    return !this.stale && !this.error && !info.pending && info.value !== undefined;
  }

  choose(change: Partial<Choices>): void {
    this.choices = { ...this.choices, ...change };
    this.#queued = true;
    if (!this.stale) void this.#reread();
  }

  setRevising(revising: boolean): void {
    this.revising = revising;
    const kept = (revising && this.open.scene.source?.choices) || NO_CHOICES;
    this.choices = NO_CHOICES;
    this.choose(kept);
  }

  setScale(metresAUnit: number): void {
    this.#scale = metresAUnit;
    if (!this.is3d) this.preview.setScale(metresAUnit);
    // The scale decides where a body fits, and how high a storey is.
    if (this.is3d || this.choices.floors) this.choose({ metres_per_unit: metresAUnit });
  }

  pick(what: ImportTool["picking"]): void {
    this.picking = this.picking === what ? "nothing" : what;
    if (what === "scale") this.ruler = [];
    this.bench.storeys.outlook = "plan";
    this.bench.changed();
  }

  accept(): void {
    this.close({ ...this.preview.history.now, id: this.revising ? this.open.id : newId() });
  }

  /** Starts an empty level with the picture behind it. */
  traceByHand(): void {
    const { name, picture, settings } = this.preview.scene;
    this.close({ id: newId(), scene: { ...blankScene(), name, picture, settings }, repairs: [] }, true);
  }

  sync(): void {}

  work(): Work[] {
    return [];
  }

  paint(sheet: Sheet): void {
    const { painter, palette } = sheet;
    const { picture, markers } = this.preview.scene;
    const [accent, paper] = [rgba(seriesColour(palette, 0)), rgba(palette.paper)];
    sheet.floor(picture ? { colour: rgba(seriesColour(palette, 0), 0.3) } : undefined);
    sheet.walls(picture !== undefined);
    markers.teams.forEach(({ spawns }, team) => {
      painter.discs(spawns, [paper, 14], [rgba(seriesColour(palette, team)), 10]);
    });
    painter.stroke(sideRows([{ rings: [this.ruler], form: "open" }]), "lines", {
      colour: rgba(palette.ink),
      width: 2,
    });
    painter.discs(
      [...this.ruler, ...this.choices.floor_at],
      [paper, 14],
      [rgba(palette.ink), 11],
      [accent, 6],
    );
  }

  pins(): Pin[] {
    const { start } = this.preview.scene.markers;
    return start ? [{ text: "Start", at: start, look: "tag" }] : [];
  }

  legend(): Key[] {
    const { palette } = this.bench;
    return [
      {
        text: "Floor",
        colour: this.preview.scene.picture ? seriesColour(palette, 0) : palette.floor,
        look: "fill",
      },
    ];
  }

  panel(): TemplateResult {
    return importPanel(this);
  }

  #click(point: Point): void {
    if (this.picking === "floor") this.choose({ floor_at: [...this.choices.floor_at, point] });
    else if (this.picking === "colour") this.choose({ colour_at: point, threshold: undefined });
    else if (this.picking === "scale" && this.ruler.every((end) => apart(end, point) > 0))
      this.ruler = [...this.ruler, point];
    if (this.picking === "colour" || (this.picking === "scale" && this.ruler.length === 2))
      this.picking = "nothing";
  }

  async #reread(): Promise<void> {
    this.stale = true;
    this.bench.changed();
    while (this.#queued) {
      this.#queued = false;
      const outcome = await this.lane.run(
        "open",
        this.files,
        this.choices,
        this.revising ? this.open.scene : undefined,
      ).outcome;
      if ("dropped" in outcome) return;
      this.error = "error" in outcome ? outcome.error : undefined;
      if ("value" in outcome) this.imported = outcome.value;
    }
    this.preview = this.#project();
    this.stale = false;
    this.bench.changed();
  }

  #project(): Project {
    const read = this.imported.scene;
    const settings =
      this.#scale && !this.is3d
        ? { ...read.settings, metres_per_unit: this.#scale, scale_is_guess: false }
        : read.settings;
    return new Project(
      { id: this.#id, scene: { ...read, settings }, repairs: this.imported.repairs },
      this.bench.changed,
    );
  }
}
