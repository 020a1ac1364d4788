// The npm package, and the one script tag of an embed.
import { LevelScopeElement } from "../embed/element.js";

export type * from "../../generated/api.js";
export type { Answer } from "../embed/element.js";
export type { Kind, RequestOf, ResponseOf } from "../engine/messages.js";
export { heightsOf } from "../map/lifts.js";
export * from "./analysis.js";
export type { Content } from "./loading.js";
export * from "./opening.js";
export { LevelScopeElement };

declare global {
  interface HTMLElementTagNameMap {
    "level-scope": LevelScopeElement;
  }
}

// Served as part of the site, this file has the page beside it. Bundled into another program, it has not.
const here = import.meta.url;
if (here.endsWith("/levelscope.js") || import.meta.env.DEV)
  LevelScopeElement.page = here.replace(/levelscope\.js$|src\/package.*/, "");
if (globalThis.customElements && !customElements.get("level-scope"))
  customElements.define("level-scope", LevelScopeElement);
