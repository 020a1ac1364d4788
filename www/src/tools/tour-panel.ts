import { html, type TemplateResult } from "lit";
import { seriesColour } from "../map/palette";
import { swatch, toggle } from "../ui/controls";
import { count, duration, metres, percent } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { onFoot, shareAt } from "./playback";
import type { Lead } from "./tool";
import type { Contender, TourTool } from "./tour-tool";

export function tourPanel(tool: TourTool): TemplateResult {
  const { project, palette } = tool.bench;
  const unit = project.scene.settings.metres_per_unit;
  const row = ({ title, rule, query }: Contender, index: number): TemplateResult => {
    const tour = query.value;
    return html`<tr class=${index === tool.shown ? "current" : ""} title=${rule}>
      <th scope="row">
        <label class="row-choice">
          <input type="radio" name="strategy" .checked=${index === tool.chosen} @change=${() => tool.choose(index)} />
          ${swatch(seriesColour(palette, index), "line")}${title}
        </label>
      </th>
      <td>${tour ? (project.hasLinks ? duration(tour.length / project.pace) : metres(tour.length * unit)) : "…"}</td>
      <td>${tour ? percent(shareAt(tour, tool.walked)) : "…"}</td>
    </tr>`;
  };
  return html`<table class="results" aria-label="Strategies">
      <thead><tr><th scope="col">Strategy</th><th scope="col">Full walk</th><th scope="col">Seen now</th></tr></thead>
      <tbody>${tool.contenders.map(row)}</tbody>
    </table>
    <p class="note">${tool.contenders[tool.shown]?.rule}, until nothing is left to see.</p>
    <section>${speedField(project)} ${toggle("Show the roadmap", tool.showRoadmap, (roadmap) => tool.options.set({ roadmap }))}</section>`;
}

export function tourLead({ tour, bench: { project } }: TourTool): Lead {
  if (!tour) return ["…", "No tour yet."];
  const links = tour.by_link.length > 0 ? ` and ${count(tour.by_link.length, "link")}` : "";
  const walk = metres(onFoot(tour) * project.scene.settings.metres_per_unit) + links;
  const headline = duration(tour.length / project.pace);
  const cutOff =
    tour.unreachable > 0
      ? `${percent(tour.unreachable)} of the walkable floor cannot be reached from this start.`
      : "";
  if (tour.coverage === 1) {
    return [
      headline,
      tour.length > 0
        ? `to see the whole level, on a walk of ${walk}.`
        : "The whole level is in view from the start.",
      cutOff,
    ];
  }
  return [
    headline,
    `to see ${percent(tour.coverage)} of the level, on a walk of ${walk}.`,
    `${percent(1 - tour.coverage)} is never seen. ${cutOff}`,
  ];
}
