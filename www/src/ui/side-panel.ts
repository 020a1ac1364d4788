import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Work } from "../engine/query";
import type { Studio, ToolName } from "../studio";
import { choice } from "./controls";
import { sentence } from "./format";
import { levelPanel } from "./level-panel";

/** Each workspace, with its tools. */
const WORKSPACES: [string, [ToolName, string][]][] = [
  [
    "Explore",
    [
      ["tour", "Tour"],
      ["cameras", "Cameras"],
    ],
  ],
  ["Balance", [["flood", "Floods"]]],
];

export function sidePanel(studio: Studio): TemplateResult {
  const holds = (tools: [ToolName, string][]): boolean => tools.some(([name]) => name === studio.toolName);
  const tab = ([title, tools]: (typeof WORKSPACES)[number]): TemplateResult =>
    html`<button aria-current=${holds(tools)} @click=${() => holds(tools) || studio.chooseTool(tools[0]?.[0] ?? "tour")}>${title}</button>`;
  const tools = WORKSPACES.find(([, each]) => holds(each))?.[1] ?? [];
  const work = [studio.info, studio.plan, ...studio.tool.work()];
  return html`<aside class="panel card" aria-label="Results">
    <nav aria-label="Workspaces">${WORKSPACES.map(tab)}</nav>
    <div class="body">
      ${tools.length > 1 ? choice("Question", tools, studio.toolName, (name) => studio.chooseTool(name)) : nothing}
      ${trouble(studio, work)}
      <div class="findings" aria-busy=${work.some((each) => each.pending)} ?data-stale=${studio.tool.stale}>
        ${studio.hasLevel ? keyed(studio.toolName, studio.tool.panel()) : nothing}
      </div>
      ${studio.hasLevel ? levelPanel(studio, studio.info.value) : nothing}
    </div>
  </aside>`;
}

function trouble(studio: Studio, work: Work[]): TemplateResult | typeof nothing {
  const error = work.find((each) => each.error)?.error;
  const retry = (): void => {
    for (const each of work) each.retry();
    studio.changed();
  };
  return error
    ? html`<p class="caveat" role="alert">${sentence(error)} <button class="link" @click=${retry}>Try again</button></p>`
    : nothing;
}
