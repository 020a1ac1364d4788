import { html, nothing, type TemplateResult } from "lit";
import type { Lead } from "../tools/tool";
import { choice, numberField, selectField, toggle } from "../ui/controls";
import { count, duration, metres, percent, sentence } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { lengthTable } from "./length-table";
import { limitFields, limitsInForce, roadmapFields, STRATEGIES, wanted } from "./limits";
import { onFoot, shareAt } from "./playback";
import type { TourTool } from "./tour-tool";

export function tourPanel(tool: TourTool): TemplateResult {
  const [{ bench, options, race }, { values }] = [tool, tool.options];
  const set = (change: Partial<typeof values>): void => options.set(change);
  const rows = race.tours.map((tour, index) => ({
    strategy: STRATEGIES[index]?.[0] ?? "optimised",
    lengths: tour?.coverage === 0 ? tour.lengths.map(() => null) : tour?.lengths,
    note: tour ? `${percent(shareAt(tour, tool.walked))} seen now` : "…",
  }));
  const [[shown = "optimised", , rule] = [], progress] = [STRATEGIES[tool.shown], race.improving];
  const flat = !bench.storeys.heights;
  const search = html`${
    !flat
      ? nothing
      : choice(
          "Objective",
          [
            ["shortest", "Shortest"],
            ["soonest", "Most floor soonest"],
          ],
          values.objective,
          (objective) => set({ objective }),
        )
  }
    ${toggle("Return to the start", values.returning, (returning) => set({ returning }))}
    ${!flat ? nothing : numberField({ label: "Walkers who split the level", unit: "", value: values.walkers, min: 1, max: 32 }, (walkers = 1) => set({ walkers: Math.round(walkers) }))}
    ${numberField({ label: "Search effort", unit: "×", value: values.effort, min: 0, max: 100 }, (effort = 1) => set({ effort }))}`;
  const changed = [
    values.objective !== "shortest",
    values.returning,
    values.walkers > 1,
    values.effort !== 1,
  ];
  return html`${lengthTable(bench, "UNIT to see", rows, values.strategy, shown, (index) => tool.choose(index))}
    <p class="note">${tool.tour?.hidden ? `In the table, 100% is the ${percent(1 - tool.tour.hidden)} that can be seen. ` : ""}${tool.limits.fov ? "The walker faces the way that it goes, and can turn right round where it stops. " : ""}${rule}.${progress === undefined || tool.shown > 0 ? nothing : html` <progress aria-label="Search" value=${progress}></progress>`}</p>
    <section>
      ${selectField(
        "Start at",
        [
          ["clicked", "The clicked point"],
          ["centre", "The centre camera"],
          ["extreme", "An extreme camera"],
        ],
        values.start,
        (start) => set({ start }),
      )}
      ${speedField(bench.project)}
      ${toggle("Colour by when each spot is first seen", values.heat, (heat) => set({ heat }))}
    </section>
    <details><summary>The optimised tour <small>${limitsInForce({}, ...changed)}</small></summary>${search}</details>
    <details><summary>Limits <small>${limitsInForce(tool.limits)}</small></summary>${limitFields(values, set, bench.project.scene, flat || "range")}</details>
    ${flat ? roadmapFields(values, set) : nothing}`;
}

export function tourLead({ tour, limits, race, options, bench: { project } }: TourTool): Lead {
  if (!tour) return ["…", "No tour yet."];
  const searched = tour.strategy === "optimised";
  const links = tour.by_link.length > 0 ? ` and ${count(tour.by_link.length, "link")}` : "";
  const walk = metres(onFoot(tour) * project.scene.settings.metres_per_unit) + links;
  const what =
    tour.coverage < 1
      ? `${percent(tour.coverage)} of ${wanted(limits)}`
      : limits.areas?.length
        ? wanted(limits)
        : "the whole level";
  const back = searched && options.values.returning ? " and come back" : "";
  const how = tour.walkers
    ? `for ${tour.walkers.length} walkers to see ${what}${back}. The longest walk is ${walk}.`
    : `to see ${what}${back}, on a walk of ${walk}.`;
  const caveats = [
    limits.areas?.length ? tour.missing?.replaceAll("the floor", "the chosen areas") : tour.missing,
    tour.unreachable > 0
      ? `${percent(tour.unreachable)} of the walkable floor cannot be reached from this start.`
      : "",
  ];
  const text =
    tour.length > 0
      ? `${how}${searched && race.improving !== undefined ? " Still improving." : ""}`
      : sentence(`${what} ${what === "the chosen areas" ? "are" : "is"} in view from the start`);
  return [duration(tour.length / project.pace), text, caveats.join(" ")];
}
