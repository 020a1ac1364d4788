import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { FloodMode, Meeting, Team } from "../../generated/api";
import { seriesColour } from "../map/palette";
import type { Lead } from "../tools/tool";
import { choice, numberField, swatch, textField } from "../ui/controls";
import { count, duration, metres, percent } from "../ui/format";
import { icon } from "../ui/icons";
import { speedField } from "../ui/level-panel";
import { type FloodTool, MOST_PINNED_MEETINGS, MOST_TEAMS } from "./flood-tool";

const MODES: [FloodMode, string][] = [
  ["overlap", "Overlap"],
  ["meet", "Stop on meeting"],
  ["band", "Band"],
];

export function floodPanel(tool: FloodTool): TemplateResult {
  const { bench, flood } = tool;
  return html`${teams(tool)}
    <section>
      ${choice("Floods", MODES, tool.mode, (mode) => tool.options.set({ mode }))}
      ${tool.mode === "band" ? numberField({ label: "Band: teams arrive within", unit: "s", value: tool.band, min: 0.01 }, (band = tool.band) => tool.options.set({ band })) : nothing}
      ${speedField(bench.project)}
    </section>
    ${guard([flood, bench.project.scene.settings], () => (flood?.meeting_points.length ? meetings(tool, flood.meeting_points) : nothing))}`;
}

export function floodLead({ flood, playing, bench: { project } }: FloodTool): Lead {
  if (playing.length === 0) return ["–", "No team has a spawn point yet."];
  if (!flood) return ["…", "No answer yet."];
  const unreached = flood.picture?.territory.unreached ?? 0;
  const cutOff = [
    unreached > 0 ? `No team can reach ${percent(unreached)} of the walkable floor.` : "",
    playing.length > MOST_TEAMS ? `The map draws the first ${MOST_TEAMS} teams' floods.` : "",
  ].join(" ");
  const [first] = flood.meeting_points;
  if (playing.length === 1) return ["–", "Place a second team to see where the two meet.", cutOff];
  if (!first) return ["Never", "No route joins the teams.", cutOff];
  const routes =
    flood.meeting_points.length > 1 ? ` There are ${flood.meeting_points.length} meeting points in all.` : "";
  return [
    duration(first.distance / project.pace),
    `until ${first.teams.join(" and ")} first meet.${routes}`,
    cutOff,
  ];
}

function teams(tool: FloodTool): TemplateResult {
  const row = ({ name, spawns }: Team, index: number): TemplateResult => {
    const share = tool.flood?.picture?.territory.first[tool.playing.indexOf(index)];
    const activate = (): void => {
      tool.active = index;
    };
    const removal = `${tool.teams.length > 2 ? "Remove" : "Clear the spawns of"} ${name}`;
    return html`<tr class=${index === tool.active ? "current" : ""} @click=${activate}>
      <th scope="row">
        <span class="row-choice">
          <input type="radio" name="team" aria-label="Place spawns for ${name}" .checked=${index === tool.active} @change=${activate} />
          ${swatch(seriesColour(tool.bench.palette, index), "dot")}
          ${textField(`Name of team ${index + 1}`, name, (text) => tool.rename(index, text))}
        </span>
      </th>
      <td>${spawns.length}</td>
      <td>${share === undefined ? "–" : `≈ ${percent(share, 0)}`}</td>
      <td><button class="icon small" aria-label=${removal} title=${removal} @click=${() => tool.removeTeam(index)}>${icon("close")}</button></td>
    </tr>`;
  };
  return html`<table class="results" aria-label="Teams">
      <thead><tr><th scope="col">Team</th><th scope="col">Spawns</th><th scope="col" title="The share of the floor that it reaches first, sampled">First to</th><td></td></tr></thead>
      <tbody>${tool.teams.map(row)}</tbody>
    </table>
    <button class="link" ?disabled=${tool.teams.length >= MOST_TEAMS} @click=${() => tool.addTeam()}>Add a team</button>`;
}

function meetings(tool: FloodTool, found: Meeting[]): TemplateResult {
  const { project } = tool.bench;
  const named = tool.playing.length > 2;
  // One team may wait at the end of a link or a drop, so they need not walk equally far.
  const uneven = project.hasLinks || Boolean(project.scene.level.terrain?.gaps?.length);
  const row = ({ point, distance, teams }: Meeting, index: number): TemplateResult => {
    const go = (): void => {
      tool.clock.seek(distance / project.pace);
      // Only the first few are numbered on the map, so the rest need pointing out.
      if (index >= MOST_PINNED_MEETINGS) tool.bench.show(point);
      tool.bench.changed();
    };
    return html`<tr @click=${go}>
      <th scope="row"><button class="link" title="Go to this moment">${index + 1}${named ? ` · ${teams.join(", ")}` : ""}</button></th>
      <td>${duration(distance / project.pace)}</td>
      ${uneven ? nothing : html`<td>${metres(distance * project.scene.settings.metres_per_unit)}</td>`}
    </tr>`;
  };
  return html`<table class="results" aria-label="Meeting points">
    <thead><tr><th scope="col">${count(found.length, "meeting point")}</th><th scope="col">Time</th>${uneven ? nothing : html`<th scope="col">Each walks</th>`}</tr></thead>
    <tbody>${found.map(row)}</tbody>
  </table>`;
}
