import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Formula, Operation, Recipe, Scene } from "../../generated/api";
import { addMenu, numberField, selectField, textField, toggle } from "../ui/controls";
import { iconButton } from "../ui/icons";
import type { MapTool } from "./map-tool";
import { BUILT_IN, freeName, isRegion, nameField, namesOf, type Sort } from "./names";

const OPERATIONS: [Operation, string][] = [
  ["intersection", "Intersection: in both"],
  ["union", "Union: in either"],
  ["difference", "Difference: only in the first"],
  ["symmetric-difference", "Symmetric difference: in just one"],
];
const ABOUT: Record<string, string> = {
  Openness: "The area in view from each spot.",
  Exposure: "The share of the walkable floor that sees each spot.",
  Perimeter: "The length of the outline of the view from each spot.",
  "Longest line": "How far one can see from each spot.",
  Compactness: "How round the view from each spot is. A disc has 1.",
};

/** Each kind of formula that can be added: its title, the stem of its name, and a first recipe. */
function kinds(scene: Scene, shown: string): [string, string, Recipe][] {
  const [[team = ""], [area, second = ""], fields] = [
    namesOf(scene, "source"),
    namesOf(scene, "region"),
    namesOf(scene, "field"),
  ];
  const of = fields.includes(shown) ? shown : (fields[0] ?? "");
  return [
    ["Visibility from an area", `Seen from ${area ?? team}`, { kind: "visibility", from: area ?? team }],
    ["Time to get there", `Arrival of ${team}`, { kind: "arrival", from: team }],
    ["Time to first see it", `First seen by ${team}`, { kind: "first-seen", from: team }],
    ["Exposure to a team, over time", `Exposure to ${team}`, { kind: "exposure", from: team }],
    ["Region: a range of a field", `Range of ${of}`, { kind: "range", of, above: 0 }],
    [
      "Region: two others combined",
      "Combined",
      { kind: "combine", operation: "intersection", of: area ?? "", other: second },
    ],
  ];
}

export function mapPanel(tool: MapTool): TemplateResult {
  const { project } = tool.bench;
  const [{ scene, questions }, { formulas, name }] = [project, tool];
  const unit = scene.settings.metres_per_unit;
  const pick = (map: string): void => tool.options.set({ map });
  const row = (formula: Formula): TemplateResult =>
    html`<tr class=${formula.name === name ? "current" : ""} @click=${() => pick(formula.name)}>
      <th scope="row" class="wraps"><label class="row-choice"><input type="radio" name="map" .checked=${formula.name === name} @change=${() => pick(formula.name)} />${formula.name}</label></th>
      <td><small>${isRegion(formula) ? "region" : "field"}</small></td>
    </tr>`;
  const chip = (map: string): TemplateResult =>
    html`<button class="chip" aria-pressed=${map === name} title=${ABOUT[map] ?? ""} @click=${() => pick(map)}>${map}</button>`;
  const teams = namesOf(scene, "team");
  // The team that attacks is the one that is shot at.
  const targets = teams.find((team) => /attack/i.test(team)) ?? teams[1];
  const shooters = teams.find((team) => team !== targets);
  const own = formulas.find((formula) => formula.name === name);
  const adds = kinds(scene, name).map(([title, stem, recipe]): [string, () => void] => [
    title,
    () => tool.add({ name: freeName(scene, stem), recipe }),
  ]);
  return html`<div class="chips" role="group" aria-label="Built-in maps">${BUILT_IN.map(chip)}</div>
    <p class="note">${own ? "" : ABOUT[name]} ${tool.accuracy}</p>
    <section>
      <h3>Your fields and regions</h3>
      ${formulas.length > 0 ? html`<table class="results" aria-label="Fields and regions"><tbody>${formulas.map(row)}</tbody></table>` : nothing}
      ${addMenu("Add a field or a region", adds)}
      ${shooters && targets ? html`<button class="link" @click=${() => tool.addPreset(shooters, targets)}>Where can ${targets} be shot 7 s into the round?</button>` : nothing}
    </section>
    ${own ? keyed(formulas.indexOf(own), editor(tool, own)) : nothing}
    <section>${numberField({ label: "Sample spacing", unit: "m", value: questions.spacing && questions.spacing * unit, min: 1e-4, blank: "auto" }, (spacing) => project.setQuestions({ spacing: spacing && spacing / unit }))}</section>`;
}

function editor({ bench, formulas, options }: MapTool, formula: Formula): TemplateResult {
  const [{ project }, { recipe }, index] = [bench, formula, formulas.indexOf(formula)];
  const set = (change: Partial<Recipe>): void =>
    project.setQuestions({
      formulas: formulas.with(index, { ...formula, recipe: { ...recipe, ...change } as Recipe }),
    });
  const rename = (name: string): void => {
    const taken = freeName(project.scene, name) !== name;
    if (taken) bench.tell({ text: `Something else is named ${name}.` });
    if (taken || !name) return;
    project.setQuestions({ formulas: formulas.with(index, { name, recipe }) });
    options.set({ map: name });
  };
  const named = (label: string, key: "from" | "of" | "other", value: string, sort: Sort): TemplateResult =>
    nameField(
      label,
      namesOf(project.scene, sort).filter((name) => name !== formula.name),
      value,
      (name) => set({ [key]: name }),
    );
  const fields = (): unknown => {
    if (recipe.kind === "isovist") return nothing;
    if (recipe.kind === "combine")
      return [
        named("First", "of", recipe.of, "region"),
        named("Second", "other", recipe.other, "region"),
        selectField("Keep", OPERATIONS, recipe.operation, (operation) => set({ operation })),
      ];
    if (recipe.kind !== "range") return named("From", "from", recipe.from ?? "", "source");
    const source = formulas.find(({ name }) => name === recipe.of)?.recipe.kind;
    const timed = source === "arrival" || source === "first-seen";
    const shares = source === "visibility" || source === "exposure" || recipe.of === "Exposure";
    const [unit, factor] = timed
      ? ["s", 1]
      : shares
        ? ["%", 100]
        : [{ Openness: "m²", Compactness: "" }[recipe.of] ?? "m", 1];
    const limit = (label: string, key: "above" | "up_to"): TemplateResult =>
      numberField(
        {
          label,
          unit,
          value: recipe[key] === undefined ? undefined : recipe[key] * factor,
          min: 0,
          max: 1e12,
          blank: "no limit",
        },
        (value) => set({ [key]: value && value / factor }),
      );
    return [
      named("Of the field", "of", recipe.of, "field"),
      limit("Above", "above"),
      recipe.until_now ? nothing : limit("Up to", "up_to"),
      timed || recipe.until_now
        ? toggle("Up to the timeline's moment", recipe.until_now ?? false, (until_now) => set({ until_now }))
        : nothing,
    ];
  };
  return html`<section>
    <h3>${textField("Name of the field or region", formula.name, rename)}${iconButton("close", `Delete ${formula.name}`, () => project.setQuestions({ formulas: formulas.toSpliced(index, 1) }))}</h3>
    ${fields()}
  </section>`;
}
