// Teams' spawn points, as every tool of the Balance workspace shows and drags them.

import type { Place, Position, Team } from "../../generated/api";
import type { Project } from "../document/project";
import { rowsBetween } from "../map/lifts";
import { type Colour, rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { Bench, Key, Marker, Pin } from "../tools/tool";

export function spawnMarkers(project: Project, teams: Team[]): Marker[] {
  return teams.flatMap(({ name, spawns }, team) => {
    const set = (changed: Place[], gesture?: unknown): void =>
      project.setMarkers({ teams: teams.with(team, { name, spawns: changed }) }, gesture);
    return spawns.map(
      (at, index): Marker => ({
        id: `spawn ${team} ${index}`,
        at,
        move: (place, gesture) => set(spawns.with(index, place), gesture),
        remove: () => set(spawns.toSpliced(index, 1)),
      }),
    );
  });
}

export function paintSpawns({ painter, palette }: Sheet, teams: Team[], selected: string | undefined): void {
  teams.forEach(({ spawns }, team) => {
    painter.discs(
      spawns.filter((_, index) => selected === `spawn ${team} ${index}`),
      [rgba(palette.ink, 0.3), 30],
    );
    painter.discs(
      spawns,
      [rgba(palette.paper), 20],
      [rgba(palette.ink), 17],
      [rgba(seriesColour(palette, team)), 13],
    );
  });
}

export function spawnPins(teams: Team[]): Pin[] {
  return teams.flatMap(({ name, spawns: [first] }): Pin[] =>
    first ? [{ text: name, at: first, look: "tag" }] : [],
  );
}

export function teamColour({ project, palette }: Bench, name: string): string {
  return seriesColour(
    palette,
    Math.max(
      0,
      project.scene.markers.teams.findIndex((team) => team.name === name),
    ),
  );
}

export function teamKeys(bench: Bench): Key[] {
  const playing = bench.project.scene.markers.teams.filter((team) => team.spawns.length > 0);
  return playing.map(({ name }) => ({ text: name, colour: teamColour(bench, name), look: "dot" }));
}

/** Lines through points, with a halo that sets them off from a heat map. */
export function paintLines(
  { painter, palette }: Sheet,
  lines: Position[][],
  colour: Colour,
  width: number,
  dash?: number,
): void {
  const rows = rowsBetween(lines.flatMap((line) => line.slice(1).map((to, i) => [line[i] ?? to, to])));
  if (width > 2) painter.stroke(rows, "lines", { colour: rgba(palette.paper, 0.7), width: width + 2.5 });
  painter.stroke(rows, "lines", { colour, width, dash });
}
