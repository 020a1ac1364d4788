// The things that rules and formulas can name.
import type { TemplateResult } from "lit";
import type { Formula, Recipe, Scene } from "../../generated/api";
import { selectField } from "../ui/controls";

/** What a name must stand for. A source is anything but a field. */
export type Sort = "source" | "team" | "region" | "field";

export const BUILT_IN = ["Openness", "Exposure", "Perimeter", "Longest line", "Compactness"];

export const isRegion = ({ recipe }: Formula): boolean =>
  recipe.kind === "range" || recipe.kind === "combine";

export function namesOf({ markers, questions }: Scene, sort: Sort): string[] {
  const formulas = questions?.formulas ?? [];
  const marks = (...kinds: string[]): { name: string }[] =>
    markers.marks.filter(({ kind }) => kinds.includes(kind));
  const regions = [...marks("area"), ...formulas.filter(isRegion)];
  const things = {
    team: markers.teams,
    region: regions,
    source: [...markers.teams, ...regions, ...marks("group", "label")],
    field: [...formulas.filter((formula) => !isRegion(formula)), ...BUILT_IN.map((name) => ({ name }))],
  };
  return [...new Set(things[sort].map(({ name }) => name))];
}

/** A name that stands for nothing stays in the list, so that the field never shows another in its place. */
export function nameField(
  label: string,
  names: string[],
  chosen: string,
  set: (name: string) => void,
  none?: string,
): TemplateResult {
  const options = names.map((name): [string, string] => [name, name]);
  if (none) options.unshift(["", none]);
  if (!options.some(([name]) => name === chosen))
    options.unshift([chosen, chosen ? `${chosen} (missing)` : "Choose…"]);
  return selectField(label, options, chosen, set);
}

/** The stem, or the stem and a number, such that nothing in the scene has that name. */
export function freeName(scene: Scene, stem: string, also: string[] = []): string {
  return nameBesides(stem, [
    ...namesOf(scene, "source"),
    ...namesOf(scene, "field"),
    ...scene.markers.marks.map(({ name }) => name),
    ...also,
  ]);
}

/** The stem, or the stem and the first number that makes it none of these names. */
export function nameBesides(stem: string, names: string[]): string {
  const taken = new Set(names);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem} ${number}`;
  return name;
}

export function followsTimeline(formulas: Formula[], name: string, visited = new Set<string>()): boolean {
  const recipe: Recipe | undefined = formulas.find((formula) => formula.name === name)?.recipe;
  if (!recipe || visited.has(name)) return false;
  visited.add(name);
  if ((recipe.kind === "range" && recipe.until_now) || (recipe.kind === "exposure" && recipe.from))
    return true;
  const inputs = Object.entries(recipe).filter(([key]) => ["from", "of", "other"].includes(key));
  return inputs.some(([, input]) => followsTimeline(formulas, String(input), visited));
}
