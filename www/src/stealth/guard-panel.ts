import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Circuit, Guard } from "../../generated/api";
import { choice, fileButton, numberField, swatch, textField } from "../ui/controls";
import { duration, metres } from "../ui/format";
import { placeList } from "../ui/level-panel";
import type { GuardTool } from "./guard-tool";

const CIRCUITS: [Circuit, string][] = [
  ["loop", "Loop"],
  ["back-and-forth", "Back and forth"],
];

export function guardPanel(tool: GuardTool): TemplateResult {
  const { bench, chosen, stealth } = tool;
  const unit = bench.project.scene.settings.metres_per_unit;
  const row = ({ name, waypoints }: Guard, index: number): TemplateResult => {
    const round = tool.patrols.value?.guards[index];
    const seconds = round?.fault ? "fault" : round?.still ? "still" : round?.period && duration(round.period);
    const pick = (): void => tool.choose(index, waypoints.length - 1);
    return html`<tr class=${index === chosen?.index ? "current" : ""} @click=${pick}>
      <th scope="row" class="wraps"><button class="plain row-choice">${swatch(tool.colour(index), "dot")}${name}</button></th>
      <td>${round?.length ? metres(round.length * unit) : ""}</td><td>${seconds}</td>
    </tr>`;
  };
  const table = html`<table class="results" aria-label="Guards">
    <thead><tr><th scope="col">Guard</th><th scope="col">Walks</th><th scope="col">Round</th></tr></thead>
    <tbody>${stealth.guards.map(row)}</tbody>
  </table>`;
  const begin = (camera: boolean) => (): void => {
    [bench.selected, tool.addsCamera] = [undefined, camera];
    bench.tell({ text: camera ? "Click where the camera hangs." : "Click the patrol's first waypoint." });
  };
  const drawn =
    tool.patrols.value?.drawn.filter((line) => stealth.guards.every(({ name }) => name !== line.name)) ?? [];
  return html`${stealth.guards.length > 0 ? table : nothing}
    ${placeList(bench, "Faults", tool.faults)}
    <div class="buttons">
      <button @click=${begin(false)}>New patrol</button><button @click=${begin(true)}>New camera</button>
      ${fileButton("Import…", "Import patrol tables", (files) => tool.takeTables(files))}
    </div>
    ${drawn.length > 0 ? html`<button class="link" @click=${() => tool.add(drawn)}>Put guards on the level's patrol lines (${drawn.length})</button>` : nothing}
    ${chosen ? keyed(bench.selected, editor(tool, chosen)) : html`<p class="note">A table to import has the columns t, x, y and heading.</p>`}`;
}

function editor(
  tool: GuardTool,
  { guard, index, waypoint, number }: NonNullable<GuardTool["chosen"]>,
): TemplateResult {
  const unit = tool.bench.project.scene.settings.metres_per_unit;
  const set = (change: Partial<Guard>): void => tool.setGuard(index, change);
  const [timed, stands] = [guard.circuit === "timed", guard.waypoints.length === 1];
  const rename = (name: string): void =>
    set({ name: tool.freeName(name || guard.name, tool.stealth.guards.toSpliced(index, 1)) });
  const remove = (waypoints: Guard["waypoints"]) => (): void => {
    set({ waypoints });
    tool.bench.selected = waypoints.length > 0 ? `waypoint ${index} ${Math.max(0, number - 1)}` : undefined;
  };
  const moving = [
    stands
      ? numberField(
          { label: "Sweep", unit: "°", value: guard.sweep, min: 0, max: 360, blank: "none" },
          (sweep) => set({ sweep }),
        )
      : [
          choice("Circuit", CIRCUITS, guard.circuit, (circuit) => set({ circuit })),
          numberField({ label: "Speed", unit: "m/s", value: guard.speed, min: 0.01, max: 1000 }, (speed) =>
            set({ speed }),
          ),
        ],
    numberField(
      { label: "Turn rate", unit: "°/s", value: guard.turn_rate, min: 0.1, max: 3600 },
      (turn_rate) => set({ turn_rate }),
    ),
  ];
  return html`<section aria-label="Guard">
      <h3>${textField("Guard's name", guard.name, rename)}<button class="link" aria-label="Delete the guard" @click=${remove([])}>Delete</button></h3>
      ${timed ? html`<p class="note">It follows its table: all changes evenly from one row to the next.</p>` : moving}
      ${numberField({ label: "Field of view", unit: "°", value: guard.fov, min: 1, max: 360 }, (fov) => set({ fov }))}
      ${numberField({ label: "Range", unit: "m", value: guard.range && guard.range * unit, min: 0.01, blank: "no limit" }, (range) => set({ range: range && range / unit }))}
      ${numberField({ label: "Start offset", unit: "s", value: guard.offset, min: -3600, max: 3600, blank: "0" }, (offset) => set({ offset }))}
      <p class="note">It starts that many seconds into its round.</p>
    </section>
    <section aria-label="Waypoint">
      ${stands ? nothing : html`<h3>Waypoint ${number + 1} of ${guard.waypoints.length}<button class="link" aria-label="Delete the waypoint" @click=${remove(guard.waypoints.toSpliced(number, 1))}>Delete</button></h3>`}
      ${
        timed
          ? numberField({ label: "Is here at", unit: "s", value: waypoint.time, min: -1e6 }, (time) =>
              tool.setWaypoint({ time }),
            )
          : numberField(
              {
                label: guard.sweep ? "Wait at each end" : "Wait",
                unit: "s",
                value: waypoint.wait,
                min: 0,
                max: 3600,
                blank: "0",
              },
              (wait) => tool.setWaypoint({ wait }),
            )
      }
      ${numberField({ label: "Facing", unit: "°", value: waypoint.facing, min: -1e6, blank: timed ? undefined : stands ? "0" : "ahead" }, (facing) => tool.setWaypoint({ facing }))}
    </section>`;
}
