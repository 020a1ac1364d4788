import type { Imported, Viewing } from "../generated/api";
import { readScene } from "../generated/levelscope.js";
import { Autosave, type Saved } from "./document/autosave";
import {
  blankScene,
  hasFloor,
  NO_CHOICES,
  newId,
  type Opened,
  opened,
  Project,
  type Version,
} from "./document/project";
import { FIRST_SAMPLE, type Sample } from "./document/samples";
import { Lane } from "./engine/lane";
import type { EditTool } from "./tools/edit-tool";
import type { ImportTool } from "./tools/import-tool";
import type { Tool } from "./tools/tool";
import type { ToolName } from "./tools/workspaces";
import { Workbench } from "./workbench";

type Later = typeof import("./later");

/** The state of the full page: a workbench that also opens, edits and keeps levels. */
export class Studio extends Workbench {
  readonly autosave = new Autosave(this.changed, (id) => this.own.baselineOf(id));
  /** Reads files and links. */
  readonly files = new Lane();
  /** While it is open, it stands in for the tool, and its preview for the project. */
  importing: ImportTool | undefined;
  /** The name of the file that is being read. */
  opening: string | undefined;
  /** How far a bake has come. */
  baked: number | undefined;

  /** How many actions wait for the rest of the page's code. */
  deferred = 0;

  #later: (Later & { edit: EditTool }) | undefined;
  /** Files that wait for a companion. */
  #held: File[] = [];
  /** The level that the page's address holds. */
  #linked: Version | undefined;

  constructor() {
    super(sampleVersion(FIRST_SAMPLE));
    this.files.onErrandProgress = (share) => {
      this.baked = share;
      this.changed();
    };
  }

  override get project(): Project {
    return this.importing?.preview ?? this.own;
  }

  override get tool(): Tool {
    return this.importing ?? super.tool;
  }

  /** Absent only while the first sample is shown as it opened. */
  get later(): Later | undefined {
    return this.#later;
  }

  /** Loads the tools that the first screen does without. */
  async loadTools(): Promise<Later> {
    const later = await import("./later");
    if (!this.#later) {
      this.#later = { ...later, edit: new later.EditTool(this) };
      this.addTools({ edit: this.#later.edit });
      later.addAnalyses(this);
    }
    return later;
  }

  /** Opens on a link's level, or else on the user's last work, or else stays on the first sample. */
  async resume(link: Opened | undefined): Promise<void> {
    const saved = link ? undefined : await this.autosave.first();
    // A link's level is kept only once it is edited, and then as a level of its own.
    this.#linked = link && { ...link.version, pristine: true, linked: true };
    const left = saved && (await this.autosave.tabView(saved).catch(() => undefined));
    const version = this.#linked ?? (saved && (await this.#load(saved)));
    if (version) {
      await this.loadTools();
      this.own = new Project(version, this.changed);
    }
    this.showAs(
      link?.view ?? (version && left) ?? { tool: hasFloor(this.own.scene.level) ? "tour" : "edit" },
    );
  }

  override sync(): void {
    this.saveSoon();
    super.sync();
  }

  saveSoon(): void {
    const { now } = this.own.history;
    // Until a link's level is edited, leaving the link goes back to what this tab showed before.
    if (this.#linked === now) return;
    this.autosave.watch(now);
    if (!this.#linked) return;
    // Or a reload would go back to the link, and not to the work done on it.
    history.replaceState(null, "", location.pathname + location.search);
    this.#linked = undefined;
  }

  /** For when the page is hidden or left. */
  saveNow(): void {
    this.saveSoon();
    if (!this.#linked && !this.importing) this.autosave.keepView(this.shown.view ?? {});
    void this.autosave.flush();
  }

  override chooseTool(name: ToolName): void {
    if (this.importing) return;
    this.placing = true;
    if (name === "tour") super.chooseTool(name);
    else this.#withTools(() => super.chooseTool(name));
  }

  override showAs(view: Viewing): void {
    this.#later?.edit.editor.choosePen(hasFloor(this.project.scene.level) ? undefined : this.#later.PENS[0]);
    super.showAs(view);
  }

  stopPlacing(): void {
    if (this.toolName === "edit") this.#later?.edit.editor.choosePen(undefined);
    else this.placing = false;
    this.changed();
  }

  undo(step: "undo" | "redo"): void {
    if (this.importing) return;
    this.own.history[step]();
    this.selected = undefined;
    this.tell(undefined);
  }

  openSample(sample: Sample): void {
    this.#withTools(({ SAMPLE_TEXTS }) =>
      this.#replace(sampleVersion(SAMPLE_TEXTS[sample.file]), { tool: sample.tool }),
    );
  }

  openBlank(): void {
    this.#open({ id: newId(), scene: blankScene(), repairs: [], pristine: true }, { tool: "edit" });
  }

  async openSaved(saved: Saved): Promise<void> {
    const version = await this.#load(saved);
    if (version) this.#open(version);
  }

  async openFiles(dropped: File[]): Promise<void> {
    const scenario = dropped.find(({ name }) => /\.scen$/i.test(name));
    if (scenario) return this.#withTools((later) => later.openScenario(this, scenario, dropped));
    const wanted = this.notice?.wantsFile?.toLowerCase();
    const files = dropped.some(({ name }) => name.toLowerCase() === wanted)
      ? [...this.#held, ...dropped]
      : dropped;
    this.cancelOpening();
    this.opening = files[0]?.name;
    const outcome = await this.files.run("open", files, NO_CHOICES).outcome;
    if ("dropped" in outcome) return;
    this.opening = undefined;
    this.#held = files;
    // A file that was read but could not be baked needs the dialog, which has the settings to try.
    if ("error" in outcome && this.baked === undefined)
      return this.tell({ text: outcome.error, alert: true, wantsFile: outcome.wantsFile });
    const imported: Imported =
      "value" in outcome
        ? outcome.value
        : {
            scene: { ...blankScene(), name: files[0]?.name ?? "" },
            repairs: [],
            format: "obj",
            layers: [],
            space: null,
          };
    if (imported.format === "scene") {
      const { version, view } = opened(imported.scene);
      return this.#open(version, view);
    }
    // A patrol table looks like a log of one walker, so the workspace decides which it is.
    if (imported.format === "trails" && this.tool.takeTables) return this.tool.takeTables(files);
    const tool = imported.scene.trails && "replay";
    this.#withTools(({ ImportTool, ON_OPEN_GROUND, takeTrails, trailFiles }) => {
      if (tool) for (const file of files) trailFiles.set(file.name, file);
      if (imported.format === "trails") {
        const version = takeTrails(this, imported);
        if (version) {
          this.#open(version, { tool });
          return this.tell({ text: ON_OPEN_GROUND });
        }
        this.cancelOpening();
        return this.showAs({ tool, window: this.viewport.window });
      }
      this.leaveTool();
      this.importing = new ImportTool(
        this,
        files,
        imported,
        this.own.history.now,
        this.files,
        (version, trace) =>
          version ? this.#open(version, trace ? { tool: "edit" } : tool && { tool }) : this.cancelOpening(),
      );
      if ("error" in outcome) this.importing.error = outcome.error;
      this.tell(undefined);
    });
  }

  cancelOpening(): void {
    this.opening = this.importing = this.baked = undefined;
    this.files.stop();
    this.changed();
  }

  async #load({ key, name }: Saved): Promise<Version | undefined> {
    return this.autosave.load(key).catch((error: Error) => {
      this.tell({
        text: `${name} cannot be opened, and stays stored as it is: ${error.message}`,
        alert: true,
      });
      return undefined;
    });
  }

  /** Acts at once if the tools are there, and else when they have come. */
  #withTools(act: (later: Later) => void): void {
    if (this.#later) {
      act(this.#later);
      return;
    }
    this.deferred++;
    this.changed();
    this.loadTools()
      .then(act, () =>
        this.tell({
          text: "A part of Levelscope did not load. Check the connection, and reload.",
          alert: true,
        }),
      )
      .finally(() => {
        this.deferred--;
        this.changed();
      });
  }

  /** With no view, the tool and its options stay as they are. */
  #open(version: Version, view?: Viewing): void {
    this.#withTools(() => this.#replace(version, view));
  }

  #replace(version: Version, view: Viewing | undefined): void {
    this.cancelOpening();
    this.leaveTool();
    this.saveSoon();
    this.own.replace(version);
    this.tell(undefined);
    this.showAs(
      view ?? {
        tool: this.toolName,
        options: this.toolName === "study" ? undefined : this.tool.options?.save(),
      },
    );
  }
}

function sampleVersion(text: string): Version {
  return { id: newId(), scene: readScene(JSON.parse(text)), repairs: [], pristine: true };
}
