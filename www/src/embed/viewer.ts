import { html, nothing, type TemplateResult, unsafeCSS } from "lit";
import type { Scene, Viewing } from "../../generated/api";
import { readScene, sceneHeader } from "../../generated/levelscope.js";
import { addAnalyses } from "../analyses";
import { fileNamedBy, levelAt } from "../document/address";
import { type Opened, opened, type Version } from "../document/project";
import { Lane, once } from "../engine/lane";
import { startEngine } from "../engine/start";
import { MapView } from "../map/map-view";
import { SCREEN_STYLES, Screen } from "../screen";
import { toolNamed, WORKSPACES } from "../tools/workspaces";
import { guessedScale, sentence } from "../ui/format";
import { iconButton } from "../ui/icons";
import { legend } from "../ui/legend";
import { Workbench } from "../workbench";
import viewerStyles from "./viewer.css?inline";

/** What the author has asked for, over what the scene says. */
export interface Wishes {
  workspace: string | null;
  autoplay: boolean;
  time: number | undefined;
  /** The address of the full page, if there is one. */
  page: string | undefined;
}

const files = new Lane();
/** Embeds of one address that start together share its download. */
const loading = new Map<string, Promise<Opened>>();

async function errand<T>(work: Promise<T>): Promise<T> {
  try {
    return await work;
  } finally {
    if (files.idle) files.stop();
  }
}

export async function createViewer(source: string | Scene, wishes: () => Wishes): Promise<Viewer> {
  await startEngine();
  if (typeof source !== "string")
    return new Viewer(opened(readScene({ ...sceneHeader(), ...source })), undefined, wishes);
  const level = loading.get(source) ?? errand(levelAt(source, files)).finally(() => loading.delete(source));
  loading.set(source, level);
  return new Viewer(await level, fileNamedBy(source), wishes);
}

/** The map of an embed: its answer, its timeline, and markers to drag. It keeps nothing. */
export class Viewer extends Screen {
  static override styles = [SCREEN_STYLES, unsafeCSS(viewerStyles)];
  protected override resting = true;
  #announced: { version: Version; answer?: string; error?: string };
  #fault: string | undefined;

  constructor(
    private readonly authored: Opened,
    private readonly file: URL | undefined,
    private readonly wishes: () => Wishes,
  ) {
    const bench = new Workbench(authored.version);
    addAnalyses(bench);
    super(bench, new MapView(bench, true));
    bench.placing = false;
    this.#announced = { version: authored.version };
    this.reset();
  }

  /** Out of sight, it holds no worker and nothing on the GPU. */
  setVisible(visible: boolean): void {
    this.resting = !visible;
    this.bench.changed();
    if (visible) return;
    this.requestUpdate();
    this.bench.stopWorkers();
    this.map.easel.rest();
  }

  reset(): void {
    const { bench, authored } = this;
    const { workspace, autoplay, time } = this.wishes();
    const own: Viewing = authored.view ?? {};
    const tool = toolNamed(workspace, own.tool) ?? toolNamed(own.tool);
    if (workspace && !toolNamed(workspace))
      throw new Error(
        `there is no workspace named "${workspace}". Use one of: ${WORKSPACES.flatMap(([title, tools]) => [
          title.toLowerCase(),
          ...tools.map(([name]) => name),
        ])
          .filter((name) => name !== "edit")
          .join(", ")}`,
      );
    const view = tool === toolNamed(own.tool) ? own : { tool, window: own.window };
    // Unless it plays or has a moment of its own, it shows the end.
    const still = time ?? view.time ?? Number.POSITIVE_INFINITY;
    bench.project.replace(authored.version);
    bench.showAs({ ...view, orbit: false, time: autoplay && bench.autoplay ? time : still });
    if (autoplay && bench.autoplay) this.play();
  }

  play(): void {
    this.bench.tool.clock?.play();
    this.bench.changed();
  }

  /** With no time, it stays where it is. */
  pause(time?: number): void {
    this.bench.tool.clock?.pause(time);
    this.bench.changed();
  }

  async settled(): Promise<void> {
    await this.bench.settled();
    if (this.resting) this.bench.stopWorkers();
    this.requestUpdate();
    if (this.isConnected) await this.updateComplete;
    const error = this.#error;
    if (error) throw new Error(error);
  }

  /** To the map as the reader has it now. */
  async link(): Promise<string> {
    const page = this.wishes().page ?? "";
    // The file has what no link can hold, but not the reader's edits.
    const file =
      this.file && this.bench.project.history.now === this.authored.version && `${page}#src=${this.file}`;
    return once("writeLink", this.bench.shown).then(
      ({ fragment, left_out }) => (left_out.length > 0 && file) || `${page}#${fragment}`,
      (error) => file || Promise.reject(error),
    );
  }

  override render(): TemplateResult {
    const { bench, map } = this;
    const [figure, text, caveat] = bench.tool.lead?.() ?? [];
    const problem = this.#error;
    const caveats = [
      problem ? sentence(problem) : caveat,
      bench.terms,
      guessedScale(bench.project.scene.settings),
    ]
      .join(" ")
      .trim();
    const zoom = (factor: number): void => {
      bench.viewport.zoom(factor);
      bench.changed();
    };
    return html`${map.layers()}
      <header>
        <p class="answer" aria-busy=${this.#waiting} ?data-stale=${bench.tool.stale}><strong>${figure}</strong> ${text}</p>
        <div role="group" aria-label="Map controls">
          <span class="zoom">${iconButton("plus", "Zoom in (or Ctrl and the wheel)", () => zoom(1.5))}${iconButton("minus", "Zoom out", () => zoom(1 / 1.5))}</span>
          ${iconButton("undo", "Reset", () => this.reset())}
          ${this.wishes().page ? iconButton("outward", "Open in Levelscope", () => this.#openPage()) : nothing}
        </div>
        ${caveats ? html`<p class="caveat" role=${problem ? "alert" : nothing}>${caveats}</p>` : nothing}
      </header>
      <div class="stage"></div>
      <footer>${legend(bench)}${map.scaleBar()}</footer>
      ${this.timeline()}`;
  }

  override updated(): void {
    const fault = this.#fault;
    try {
      super.updated();
      this.#fault = undefined;
    } catch (error) {
      this.#fault = `the map cannot be drawn: ${(error as Error).message}`;
    }
    if (fault !== this.#fault) this.bench.changed();

    const { project, tool } = this.bench;
    const [last, version] = [this.#announced, project.history.now];
    const [figure, text, caveat = ""] = tool.lead?.() ?? [];
    const answer = this.#waiting ? last.answer : [figure, text, caveat].join();
    const error = this.#error;
    this.#announced = { version, answer, error };
    if (error && error !== last.error) this.dispatchEvent(new CustomEvent("error", { detail: error }));
    if (version !== last.version) this.dispatchEvent(new CustomEvent("change", { detail: version.scene }));
    if (answer !== last.answer)
      this.dispatchEvent(new CustomEvent("answer", { detail: { figure, text, caveat: caveat.trim() } }));
  }

  get #waiting(): boolean {
    return !this.bench.info.progress || this.bench.work.some((work) => work.pending);
  }

  get #error(): string | undefined {
    return this.#fault ?? this.bench.work.find((work) => work.error)?.error;
  }

  /** A browser lets a tab open only during the click, which is before the link is made. */
  #openPage(): void {
    const tab = open("", "_blank");
    if (!tab) return;
    tab.opener = null;
    this.link().then(
      (link) => tab.location.replace(link),
      (error: Error) => tab.document.body.append(sentence(error.message)),
    );
  }
}

customElements.define("levelscope-viewer", Viewer);
