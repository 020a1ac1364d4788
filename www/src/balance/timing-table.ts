// The timing table, which the editor shows too.
import { html, nothing, type TemplateResult } from "lit";
import type { Position, SiteTimes, Timings, Trip } from "../../generated/api";
import type { Bench } from "../tools/tool";
import { swatch } from "../ui/controls";
import { duration } from "../ui/format";
import { teamColour } from "./spawns";

/** A figure that has something to draw. */
export interface Cell {
  id: string;
  seconds: number;
  line: Position[];
  team?: string;
}

export type Show = (cell: Cell | undefined, absent?: string) => TemplateResult | string;

export function tripCell(id: string, trip: Trip | null | undefined, team?: string): Cell | undefined {
  return trip ? { id, seconds: trip.seconds, line: trip.route, team } : undefined;
}

export const plainly: Show = (cell, absent = "no route") => (cell ? duration(cell.seconds) : absent);

export function timingTable(
  bench: Bench,
  { teams, sites }: Timings,
  show: Show,
): TemplateResult | typeof nothing {
  if (teams.length === 0 || sites.length === 0) return nothing;
  const dot = (team: string): TemplateResult => swatch(teamColour(bench, team), "dot");
  const row = ({ name, arrivals, first, margin }: SiteTimes): TemplateResult => {
    const times = arrivals.map(({ best, worst }, i) => {
      const [team = "", id] = [teams[i], `${teams[i]} to ${name}`];
      const differs = best && worst?.seconds !== best.seconds;
      return html`<td>${show(tripCell(id, best, team))}${differs ? html`<small title="From the worst spawn">${show(tripCell(`${id}, worst spawn`, worst, team))}</small>` : nothing}</td>`;
    });
    const winner = first
      ? html`<span class="winner" title=${first} aria-label="${first} first">${dot(first)}${margin == null ? "only" : duration(margin)}</span>`
      : margin == null
        ? "–"
        : "tie";
    return html`<tr><th scope="row">${name}</th>${times}${teams.length > 1 ? html`<td>${winner}</td>` : nothing}</tr>`;
  };
  return html`<div class="wide-table"><table class="results timings" aria-label="Timings">
    <thead><tr><th scope="col">To</th>${teams.map((team) => html`<th scope="col"><span class="winner">${dot(team)}${team}</span></th>`)}${teams.length > 1 ? html`<th scope="col">First by</th>` : nothing}</tr></thead>
    <tbody>${sites.map(row)}</tbody>
  </table></div>`;
}

export function rotationTable({ rotations }: Timings, show: Show): TemplateResult | typeof nothing {
  if (rotations.length === 0) return nothing;
  return html`<table class="results timings" aria-label="Rotations">
    <thead><tr><th scope="col">Rotation, edge to edge</th><th scope="col">Time</th></tr></thead>
    <tbody>${rotations.map(({ from, to, trip }) => html`<tr><th scope="row">${from} → ${to}</th><td>${show(tripCell(`${from} → ${to}`, trip))}</td></tr>`)}</tbody>
  </table>`;
}
