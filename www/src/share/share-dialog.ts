import { html, nothing, render, type TemplateResult } from "lit";
import type { Scene, SceneLink } from "../../generated/api";
import { saveFile, stemOf } from "../document/download";
import { Lane, resultOf } from "../engine/lane";
import { savePicture } from "../export/saving";
import { choice, toggle } from "../ui/controls";
import { openDialog } from "../ui/dialog";
import { count, metres, sentence } from "../ui/format";
import { iconButton } from "../ui/icons";
import type { Workbench } from "../workbench";
import { CHAT_LIMITS, elementSnippet, fragmentOf, iframeSnippet, markdownSnippet } from "./snippets";

const SHORTEST_LIMIT = Math.min(...CHAT_LIMITS.map(([, most]) => most));

/** Pauses the timeline, so that the link holds the moment on the screen, and copies that link. */
export async function openShareDialog(bench: Workbench, root: ParentNode): Promise<void> {
  bench.tool.clock?.pause();
  bench.changed();
  await new ShareDialog(bench, root).prepare();
}

class ShareDialog {
  readonly #dialog: HTMLDialogElement;
  readonly #scene: Scene;
  readonly #site = new URL(".", location.href).href;
  #tab: "link" | "embed" = "link";
  #exact: SceneLink | undefined;
  #rounded: SceneLink | undefined;
  /** Why there is no exact link. */
  #refusal: string | undefined;
  /** Where the user has put the scene file. */
  #hosted = "";
  #autoplay = true;
  /** What is on the clipboard. */
  #copied: string | undefined;

  constructor(
    private readonly bench: Workbench,
    private readonly root: ParentNode,
  ) {
    this.#scene = bench.shown;
    this.#dialog = openDialog(root, "Share");
    this.#render();
    this.#dialog.showModal();
  }

  async prepare(): Promise<void> {
    const lane = new Lane();
    this.#dialog.addEventListener("close", () => lane.stop());
    const write = (length?: number): Promise<SceneLink | undefined> =>
      resultOf(lane.run("writeLink", this.#scene, length && length - this.#site.length - 1)).catch(
        (error: Error) => {
          this.#refusal ??= sentence(error.message);
          return undefined;
        },
      );
    this.#exact = await write();
    this.#render();
    if (this.#exact) await this.#copy(this.#address(this.#exact));
    // The tightest limit that rounding can meet.
    for (const [, most] of CHAT_LIMITS) {
      if (!this.#dialog.open || (this.#exact && this.#address(this.#exact).length <= most)) break;
      const rounded = await write(most);
      this.#rounded = rounded && this.#address(rounded).length <= most ? rounded : undefined;
      if (!rounded || this.#rounded) break;
    }
    lane.stop();
    this.#render();
  }

  #address({ fragment }: SceneLink): string {
    return `${this.#site}#${fragment}`;
  }

  /** Where the browser refuses, the field is selected for the user to copy. */
  async #copy(text: string, field?: HTMLTextAreaElement | null): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.#copied = text;
    } catch {
      field?.select();
    }
    this.#render();
  }

  #render(): void {
    const set = (tab: "link" | "embed"): void => {
      this.#tab = tab;
      this.#render();
    };
    const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    const waiting = !this.#exact && !this.#refusal;
    const tabs: ["link" | "embed", string][] = [
      ["link", "Link"],
      ["embed", "Embed"],
    ];
    render(
      html`<header><h2>Share ${this.#scene.name}</h2>${iconButton("close", "Close", () => this.#dialog.close())}</header>
        ${choice("Way to share", tabs, this.#tab, set)}
        ${waiting ? html`<p role="status">Making the link…</p>` : this.#tab === "link" ? this.#links() : this.#embeds()}
        ${local ? html`<p class="note">This copy of Levelscope runs on your own machine, so only you can open its address. <a href="docs/sharing.html#hosting" target="_blank">Host a copy</a> for others.</p>` : nothing}`,
      this.#dialog,
    );
  }

  #copyField(label: string, text: string): TemplateResult {
    const copy = (event: Event): unknown =>
      this.#copy(text, (event.target as Element).parentElement?.querySelector("textarea"));
    return html`<div class="copy">
      <textarea readonly aria-label=${label} rows=${text.split("\n").length} .value=${text} @focus=${(event: Event) => (event.target as HTMLTextAreaElement).select()}></textarea>
      <button class=${text === this.#copied || label === "Rounded link" ? "" : "primary"} aria-label="Copy: ${label}" aria-live="polite" @click=${copy}>${text === this.#copied ? "Copied" : "Copy"}</button>
    </div>`;
  }

  #link(label: string, address: string): TemplateResult {
    const verdict = ([name, most]: [string, number]): TemplateResult =>
      html`<li class=${address.length > most ? "cut" : ""} title="At most ${count(most, "character")}">${address.length > most ? `${name} cuts it` : `Fits ${name}`}</li>`;
    return html`${this.#copyField(label, address)}
      <ul class="chips fits" aria-label="Length of the ${label.toLowerCase()}"><li>${count(address.length, "character")}</li>${CHAT_LIMITS.map(verdict)}</ul>`;
  }

  #leftOut(): TemplateResult | typeof nothing {
    const missing = (this.#exact ?? this.#rounded)?.left_out ?? [];
    return missing.length > 0
      ? html`<p class="caveat">The link leaves out ${missing.join(" and ")}. The scene file has everything.</p>`
      : nothing;
  }

  #links(): TemplateResult {
    const [exact, rounded] = [this.#exact, this.#rounded];
    const tooLong = !exact || this.#address(exact).length > SHORTEST_LIMIT;
    const moved = metres((rounded?.moved ?? 0) * this.#scene.settings.metres_per_unit);
    return html`<section>
        ${exact ? html`${this.#link("Link", this.#address(exact))}<p class="note">It holds the whole scene, and opens on this view at this moment. Nothing is uploaded: whoever has the link has the level.</p>` : html`<p class="caveat" role="alert">${this.#refusal}</p>`}
        ${this.#leftOut()}
      </section>
      ${rounded ? html`<section><h3>A rounded link</h3><p class="note">Points move by up to ${moved}. Its numbers may differ from yours, and those of tours and placed cameras by much more, as they can come out another way.</p>${this.#link("Rounded link", this.#address(rounded))}</section>` : nothing}
      ${tooLong || exact?.left_out.length ? html`<section><h3>The scene file</h3>${this.#hosting("Send the file itself. Or put it on the web, and paste its address for a short link.")}${this.#hosted ? this.#link("Short link", this.#site + fragmentOf(this.#hosted)) : nothing}</section>` : nothing}`;
  }

  #hosting(advice: string): TemplateResult {
    const type = (event: Event): void => {
      const text = (event.target as HTMLInputElement).value.trim();
      this.#hosted = /^https?:\/\/./i.test(text) ? text : "";
      this.#render();
    };
    return html`<p class="note">${advice} <button class="link" @click=${() => saveFile(this.bench, this.#scene)}>Download the scene file</button></p>
      <div class="copy"><input type="url" aria-label="Address of the scene file" placeholder="https://…/${stemOf(this.#scene)}.levelscope.json" value=${this.#hosted} @input=${type} /></div>`;
  }

  #embeds(): TemplateResult {
    const source = this.#hosted || (this.#exact && `#${this.#exact.fragment}`);
    const hosting = html`<section><h3>From a file</h3>${this.#hosting("For short snippets, and a map that you can replace later, put the file on the web and paste its address.")}</section>`;
    if (!source) return hosting;
    const embed = { site: this.#site, name: this.#scene.name, source, autoplay: this.#autoplay };
    const play = (on: boolean): void => {
      this.#autoplay = on;
      this.#render();
    };
    return html`<section>
        <h3>Element</h3>${this.#copyField("Element", elementSnippet(embed))}
        <h3>Iframe</h3>${this.#copyField("Iframe", iframeSnippet(embed))}
        ${toggle("Play when it comes into view", this.#autoplay, play)}
        ${this.#hosted ? nothing : this.#leftOut()}
      </section>
      <section>
        <h3>Markdown</h3>
        <p class="note">For sites that strip both: a picture that links to the live map. <button class="link" @click=${() => savePicture(this.bench, this.root, "Map", "PNG")}>Download the picture</button></p>
        ${this.#copyField("Markdown", markdownSnippet(embed, `${stemOf(this.#scene)}-map.png`))}
      </section>
      ${hosting}`;
  }
}
