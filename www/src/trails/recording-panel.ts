// One recording's columns and alignment.
import { html, nothing, type TemplateResult } from "lit";
import type { Alignment, Recording, TrailColumn, TrailReport } from "../../generated/api";
import { numberField, selectField, toggle } from "../ui/controls";
import { count, sentence } from "../ui/format";
import { floorName } from "../ui/storey-bar";
import type { ReplayTool } from "./replay-tool";
import { setRecording, setTrails, sourceFiles, trailsOf } from "./trails";

export type Columns = TrailReport["chosen"];

const ROLES: [TrailColumn, string][] = [
  ["id", "Walker"],
  ["time", "Time"],
  ["frame", "Frame"],
  ["x", "x"],
  ["y", "y"],
  ["z", "z"],
  ["team", "Team"],
  ["event", "Event"],
  ["match", "Match"],
  ["round", "Round"],
];
export const UNALIGNED: Alignment = {
  flip_x: false,
  flip_y: false,
  turn: 0,
  scale: 1,
  offset: [0, 0],
  rise: 0,
  floor: 0,
};

/** Hands over a choice for every role, so that none is recognised anew. */
export function columnFields(
  names: string[],
  chosen: Columns,
  set: (chosen: Columns) => void,
): TemplateResult[] {
  const options = names.map((name, i): [string, string] => [
    name && names.indexOf(name) === names.lastIndexOf(name) ? name : String(i + 1),
    name || `Column ${i + 1}`,
  ]);
  const all = Object.fromEntries(ROLES.map(([role]) => [role, chosen[role] ?? ""]));
  return ROLES.map(([role, label]) =>
    selectField(label, [["", "None"], ...options], chosen[role] ?? "", (name) =>
      set({
        ...all,
        ...(name && (role === "time" || role === "frame") ? { time: "", frame: "" } : {}),
        [role]: name,
      }),
    ),
  );
}

export function recordingPanel(tool: ReplayTool, recording: Recording, index: number): TemplateResult {
  const [{ project, storeys }, { name, tick, tick_is_guess, simulated }] = [tool.bench, recording];
  const { rows = 0, unread = 0, bad_rows = [], columns = [], chosen = {} } = recording.report ?? {};
  const [alignment, file] = [{ ...UNALIGNED, ...recording.alignment }, sourceFiles.get(recording.report)];
  const [[x, y], fitted] = [alignment.offset, tool.found?.extents[index]?.[1]];
  const align = (change: Partial<Alignment>): void =>
    setRecording(project, name, { alignment: { ...alignment, ...change } });
  const field = (
    label: string,
    unit: string,
    value: number,
    set: (value: number) => Partial<Alignment>,
    min = -1e12,
  ): TemplateResult =>
    numberField(
      {
        label,
        unit,
        value: Number(min > 0 ? value.toPrecision(5) : value.toFixed(3)),
        min,
        max: min > 0 ? 1e9 : 1e12,
      },
      (typed = value) => align(set(typed)),
    );
  const remove = (): void =>
    setTrails(project, { recordings: trailsOf(project).recordings.toSpliced(index, 1) });
  const floors = (project.scene.level.heights ?? []).map((_, floor): [string, string] => [
    String(floor),
    floorName(floor),
  ]);
  const rate = (): TemplateResult =>
    numberField(
      {
        label: chosen.frame ? "Frames a second" : "Time units a second",
        unit: "",
        value: 1 / (tick ?? 1),
        min: 1e-6,
        max: 1e12,
      },
      (value = 1) => setRecording(project, name, { tick: 1 / value, tick_is_guess: false }),
    );
  return html`<section aria-label=${name}>
    <h3 style="overflow-wrap: anywhere">${name} <small class="note">${count(rows, "row")}${simulated ? ", simulated" : ""}</small></h3>
    ${tick_is_guess ? html`${rate()}<button class="link" @click=${() => setRecording(project, name, { tick_is_guess: false })}>That frame rate is right</button>` : nothing}
    ${
      unread > 0
        ? html`<details><summary>Rows not read <small>${unread.toLocaleString("en")}</small></summary>
          ${bad_rows.map((row) => html`<p class="note">${sentence(row)}</p>`)}
          ${unread > bad_rows.length ? html`<p class="note">And ${count(unread - bad_rows.length, "more row")}.</p>` : nothing}
        </details>`
        : nothing
    }
    ${
      columns.length > 0
        ? html`<details><summary>Columns <small>${ROLES.flatMap(([role]) => chosen[role] ?? []).join(", ")}</small></summary>
          ${file ? columnFields(columns, chosen, (changed) => tool.read(file, changed)) : html`<p class="note">To change them, add the file again. It keeps its columns, time unit and alignment.</p>`}
          ${tick !== undefined && !tick_is_guess ? rate() : nothing}
        </details>`
        : nothing
    }
    <details>
      <summary>Alignment <small>${JSON.stringify(alignment) === JSON.stringify(UNALIGNED) ? "as recorded" : "changed"}</small></summary>
      <div class="buttons">
        <button @click=${() => tool.beginMatching(name)}>Match two points</button>
        <button ?disabled=${!fitted} @click=${() => fitted && align(fitted)}>Fit to the level</button>
      </div>
      ${field("Move x by", "", x, (value) => ({ offset: [value, y] }))} ${field("Move y by", "", y, (value) => ({ offset: [x, value] }))}
      ${chosen.z ? field("Raise by", "", alignment.rise, (rise) => ({ rise })) : nothing}
      ${field("Scale by", "×", alignment.scale, (scale) => ({ scale }), 1e-9)} ${field("Turn by", "°", alignment.turn, (turn) => ({ turn }))}
      ${toggle("Flip x", alignment.flip_x, (flip_x) => align({ flip_x }))} ${toggle("Flip y", alignment.flip_y, (flip_y) => align({ flip_y }))}
      ${chosen.z ? selectField("Up is", [["", storeys.heights ? "As in the level's file" : "z"], ["y", "y"], ...(storeys.heights ? [["z", "z"] as ["z", string]] : [])], alignment.up ?? "", (up) => align({ up: up || undefined })) : nothing}
      ${!chosen.z && floors.length > 1 ? selectField("It lies on", floors, String(alignment.floor), (floor) => align({ floor: Number(floor) })) : nothing}
      <p class="note">Moves are in the level's own units, after the flips, the turn and the scale.</p>
      <button class="link" @click=${() => setRecording(project, name, { alignment: UNALIGNED })}>Put it back as recorded</button>
    </details>
    <button class="link" aria-label="Remove ${name}" @click=${remove}>Remove</button>
  </section>`;
}
