import { html, type TemplateResult, unsafeCSS } from "lit";
import { MapView } from "./map/map-view";
import { SCREEN_STYLES, Screen } from "./screen";
import type { Studio } from "./studio";
import layoutStyles from "./ui/layout.css?inline";
import { legend } from "./ui/legend";
import { sidePanel } from "./ui/side-panel";
import { messages, toolStrip } from "./ui/stage";
import { topBar } from "./ui/top-bar";
import { listenToWindow } from "./ui/window-input";

/** Lays out the full page. */
export class App extends Screen {
  static override styles = [SCREEN_STYLES, unsafeCSS(layoutStyles)];

  constructor(readonly studio: Studio) {
    super(studio, new MapView(studio, false));
    listenToWindow(studio, this);
  }

  override render(): TemplateResult {
    const { studio, map } = this;
    return html`${topBar(studio, this.renderRoot)} ${map.layers()} ${toolStrip(studio)}
      <div class="stage">${messages(studio)}${studio.later?.storeyBar(studio)}<footer>${legend(studio)}${map.scaleBar()}</footer></div>
      ${sidePanel(studio)} ${this.timeline()}
      <div class="drop"><p>Drop a level<small>with its tileset, picture, navmesh or spawns, if it has any</small></p></div>`;
  }

  override updated(): void {
    const title = `${this.studio.project.scene.name} · Levelscope`;
    if (document.title !== title) document.title = title;
    super.updated();
  }
}
