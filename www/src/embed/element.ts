import type { Scene } from "../../generated/api.js";
import type { Viewer, Wishes } from "./viewer.js";

/** The answer that an embed leads with, as its header shows it. */
export interface Answer {
  figure: string;
  text: string;
  caveat: string;
}

const STYLES = `
  :host { position: relative; display: block; box-sizing: border-box; height: 480px; overflow: hidden;
    border: 1px solid #80808050; border-radius: 10px; isolation: isolate; }
  :host([hidden]) { display: none; }
  p { position: absolute; inset: 0; display: grid; place-content: center; margin: 0; padding: 2em;
    font: 14px / 1.5 system-ui, sans-serif; letter-spacing: normal; text-transform: none; text-align: center; overflow-wrap: anywhere; transition: color 1ms; }`;
/** It starts a little before it is scrolled into view. */
const MARGIN = "100px";

/** Outside a browser there are no elements, and the class only has to load. */
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

/** `<level-scope>`. Until it comes into view, it loads nothing but this file. */
export class LevelScopeElement extends Base {
  static readonly observedAttributes = ["src", "workspace", "autoplay", "time", "theme", "chart", "page"];
  /** The address of the full page, for embeds with no `page` attribute. */
  static page: string | undefined;

  /** Stays under the viewer, where it keeps the text colour of the page round it. */
  readonly #status = document.createElement("p");
  readonly #watcher = new IntersectionObserver(
    (entries) => this.#setVisible(entries.at(-1)?.isIntersecting ?? false),
    { rootMargin: MARGIN },
  );
  #visible = false;
  #scene: Scene | undefined;
  #loading: Promise<Viewer> | undefined;
  #viewer: Viewer | undefined;

  constructor() {
    super();
    const [root, sheet] = [this.attachShadow({ mode: "open" }), new CSSStyleSheet()];
    sheet.replaceSync(STYLES);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#status);
    // However a page switches its theme, its text colour changes.
    this.#status.addEventListener("transitionend", () => this.#dress());
  }

  /** The scene as the reader has it now, once it has loaded. Set it to show a scene in place of `src`. */
  get scene(): Scene | undefined {
    return this.#viewer?.bench.shown ?? this.#scene;
  }

  set scene(scene: Scene | undefined) {
    this.#scene = scene;
    this.#restart();
  }

  /** In the level's seconds. */
  get time(): number {
    return this.#viewer?.bench.tool.clock?.time ?? 0;
  }

  get duration(): number {
    return this.#viewer?.bench.tool.clock?.duration ?? 0;
  }

  /** Loads it, in view or not, and resolves when every answer is in. */
  async ready(): Promise<void> {
    await (await this.#start()).settled();
  }

  async play(): Promise<void> {
    (await this.#start()).play();
  }

  async pause(): Promise<void> {
    (await this.#start()).pause();
  }

  /** Pauses at this many of the level's seconds. */
  async seek(seconds: number): Promise<void> {
    (await this.#start()).pause(Number(seconds) || 0);
  }

  /** Goes back to the author's markers, view and time. */
  async reset(): Promise<void> {
    (await this.#start()).reset();
  }

  /** A link to the map as it is now. */
  async link(): Promise<string> {
    await this.ready();
    return (await this.#start()).link();
  }

  /** The map or the chart, with its legend. */
  async picture(format: "png" | "svg" = "png", of: "map" | "chart" = "map"): Promise<Blob> {
    if (!["png", "svg"].includes(format)) throw new Error(`a picture is "png" or "svg", not "${format}"`);
    await this.ready();
    const [{ bench }, { pictureOf }] = await Promise.all([this.#start(), import("../export/pictures.js")]);
    return pictureOf(bench, of === "chart" ? 0 : "Map", format === "svg" ? "SVG" : "PNG");
  }

  connectedCallback(): void {
    this.#watcher.observe(this);
  }

  disconnectedCallback(): void {
    this.#watcher.unobserve(this);
    this.#setVisible(false);
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (name === "src") this.scene = undefined;
    else if (["workspace", "autoplay", "time"].includes(name)) this.#restart();
    else this.#dress();
  }

  #setVisible(visible: boolean): void {
    this.#visible = visible;
    this.#viewer?.setVisible(visible);
    // A failure is shown, and announced as an event.
    if (visible && (this.#scene || this.hasAttribute("src"))) this.#start().catch(() => {});
  }

  #restart(): void {
    this.#viewer?.setVisible(false);
    this.#viewer?.remove();
    this.#viewer = this.#loading = undefined;
    this.#setVisible(this.#visible);
  }

  #wishes(): Wishes {
    const [time, page] = [Number.parseFloat(this.getAttribute("time") ?? ""), this.getAttribute("page")];
    const address =
      page && URL.canParse(page, document.baseURI)
        ? new URL(page, document.baseURI).href
        : LevelScopeElement.page;
    return {
      workspace: this.getAttribute("workspace"),
      autoplay: this.hasAttribute("autoplay"),
      time: Number.isNaN(time) ? undefined : time,
      page: address?.startsWith("http") ? address.split("#")[0] : undefined,
    };
  }

  #start(): Promise<Viewer> {
    if (this.#loading) return this.#loading;
    const source = this.#scene ?? this.getAttribute("src");
    const loading: Promise<Viewer> = source
      ? import("./viewer.js").then(({ createViewer }) => createViewer(source, () => this.#wishes()))
      : Promise.reject(new Error("it has no src"));
    this.#loading = loading;
    this.#say("status", "Loading the map…");
    loading.then(
      (viewer) => loading === this.#loading && this.#show(viewer),
      ({ message }: Error) => {
        if (loading !== this.#loading) return;
        // The next method call, or the next return into view, tries again.
        this.#loading = undefined;
        this.#say("alert", `This map cannot be shown: ${message}.`);
        this.dispatchEvent(new CustomEvent("error", { detail: message }));
      },
    );
    return loading;
  }

  #say(role: "status" | "alert" | null, text: string): void {
    Object.assign(this.#status, { role, textContent: text });
  }

  #show(viewer: Viewer): void {
    this.#viewer = viewer;
    this.#say(null, "");
    this.#dress();
    for (const type of ["answer", "change", "error"]) {
      viewer.addEventListener(type, (event) => {
        this.dispatchEvent(new CustomEvent(type, { detail: (event as CustomEvent).detail }));
      });
    }
    this.shadowRoot?.append(viewer);
    viewer.setVisible(this.#visible);
    this.dispatchEvent(new CustomEvent("load"));
  }

  #dress(): void {
    if (!this.#viewer) return;
    const [{ bench }, theme] = [this.#viewer, this.getAttribute("theme")?.toLowerCase()];
    bench.theme =
      theme === "dark" || (theme !== "light" && isLight(getComputedStyle(this.#status).color))
        ? "dark"
        : "light";
    bench.compares = this.hasAttribute("chart");
    bench.changed();
  }
}

/** Painting it reads a colour in any notation. */
function isLight(colour: string): boolean {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) return false;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = context.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}
