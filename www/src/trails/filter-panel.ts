import { html, nothing, type TemplateResult } from "lit";
import type { TrailsResponse } from "../../generated/api";
import type { Bench } from "../tools/tool";
import { numberField, selectField, toggle } from "../ui/controls";
import { count } from "../ui/format";
import { floorName } from "../ui/storey-bar";
import { setFilter, setTrails, trailsOf } from "./trails";

const MOST_TEAMS = 24;

/** What every trail tool leaves out. */
export function filterPanel({ project }: Bench, found: TrailsResponse | undefined): TemplateResult {
  const [{ filter }, { level, settings }] = [trailsOf(project), project.scene];
  const field = (
    key: "from" | "until" | "lowest" | "highest",
    label: string,
    unit: string,
    factor = 1,
  ): TemplateResult => {
    const value = filter[key];
    return numberField(
      { label, unit, value: value === undefined ? value : value * factor, min: -1e9, max: 1e9, blank: "any" },
      (typed) => setFilter(project, { [key]: typed === undefined ? typed : typed / factor }),
    );
  };
  const names = found?.teams.map(([name]) => name) ?? [];
  const isKept = (name: string): boolean =>
    filter.teams?.some((kept) => kept.toLowerCase() === name.toLowerCase()) ?? true;
  const team = (name: string): TemplateResult =>
    toggle(name || "No team", isKept(name), (on) => {
      const teams = names.filter((other) => (other === name ? on : isKept(other)));
      setFilter(project, { teams: teams.length < names.length ? teams : undefined });
    });
  const floors = (level.heights ?? []).map((_, floor): [string, string] => [String(floor), floorName(floor)]);
  const inUse = Object.values(filter).some((value) => value !== undefined);
  return html`<details>
    <summary>Filter <small>${found?.filtered ? `${count(found.filtered, "point")} left out` : ""}</small></summary>
    ${names.length > 1 ? names.slice(0, MOST_TEAMS).map(team) : nothing}
    ${field("from", "From", "s")} ${field("until", "Until", "s")}
    ${field("lowest", "No lower than", "m", settings.metres_per_unit)} ${field("highest", "No higher than", "m", settings.metres_per_unit)}
    ${floors.length > 1 ? selectField("On", [["", "Any floor"], ...floors], String(filter.floor ?? ""), (floor) => setFilter(project, { floor: floor ? Number(floor) : undefined })) : nothing}
    ${numberField({ label: "A teleport is faster than", unit: "m/s", value: filter.teleport_speed, min: 0.001, max: 1e12, blank: "auto" }, (teleport_speed) => setFilter(project, { teleport_speed }))}
    ${toggle("Start all walkers together", filter.together ?? false, (on) => setFilter(project, { together: on || undefined }))}
    ${inUse ? html`<button class="link" @click=${() => setTrails(project, { filter: {} })}>Clear the filter</button>` : nothing}
  </details>`;
}
