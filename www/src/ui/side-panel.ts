import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { keyed } from "lit/directives/keyed.js";
import { hasFloor } from "../document/project";
import type { Work } from "../engine/query";
import type { Studio } from "../studio";
import { type ToolName, WORKSPACES } from "../tools/workspaces";
import { answer, choice } from "./controls";
import { sentence } from "./format";
import { levelPanel, placeList, scaleWarning } from "./level-panel";

export function sidePanel(studio: Studio): TemplateResult {
  const holds = (tools: [ToolName, string][]): boolean => tools.some(([name]) => name === studio.toolName);
  const tab = ([title, tools]: (typeof WORKSPACES)[number]): TemplateResult =>
    html`<button aria-current=${holds(tools)} @click=${() => holds(tools) || studio.chooseTool(tools[0]?.[0] ?? "tour")}>${title}</button>`;
  const tools = WORKSPACES.find(([, each]) => holds(each))?.[1] ?? [];
  const { importing, tool, project, work } = studio;
  // An empty level is how drawing begins, and no fault. The import dialog gives its own reason for one.
  const blank = (importing ? importing.error : studio.toolName === "edit") && !hasFloor(project.scene.level);
  return html`<aside class="panel card" role=${importing ? "dialog" : "complementary"} aria-label=${importing ? "Import" : "Results"}>
    ${importing ? html`<h2>Import ${project.scene.source?.file ?? project.scene.name}</h2>` : html`<nav aria-label="Workspaces">${WORKSPACES.map(tab)}</nav>`}
    <div class="body">
      ${tools.length > 1 && !importing ? choice("Question", tools, studio.toolName, (name) => studio.chooseTool(name)) : nothing}
      ${blank ? nothing : trouble(studio, work)}
      <div class="findings" aria-busy=${tool.stale || studio.deferred > 0 || work.some((each) => each.pending)} ?data-stale=${tool.stale}>${tool.lead ? [answer(...tool.lead()), terms(studio)] : nothing}${keyed(tool, tool.panel())}${tool.lead ? nothing : terms(studio)}</div>
      ${importing ? nothing : [studio.later?.sightSettings(studio), scaleWarning(project), levelPanel(studio)]}
      ${placeList(studio, "Markers off the floor", studio.subject.astray)}
      ${guard([studio.info.value, project.importRepairs], () => placeList(studio, "Repairs", [...project.importRepairs, ...(studio.info.value?.repairs ?? [])]))}
    </div>
  </aside>`;
}

/** Stands under every answer that is sampled, or that rests on an assumption. */
function terms({ terms }: Studio): TemplateResult | typeof nothing {
  return terms ? html`<p class="note terms">${terms}</p>` : nothing;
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
