// Rules and formulas refer to things by name, so they follow a thing that is renamed.
import type { Questions, Scene } from "../../generated/api";

const REFERENCES = ["from", "to", "of", "other", "within"];

function lists({ markers, questions }: Scene): { name: string }[][] {
  return [markers.teams, markers.marks, questions?.formulas ?? []];
}

/** The new scene's questions, with any name that has gone replaced by what took its place. */
export function followRenames(old: Scene, scene: Scene): Questions | undefined {
  const [before, after, { questions }] = [lists(old), lists(scene), scene];
  const renamed = new Map<unknown, string>();
  before.forEach((list, kind) => {
    const now = after[kind] ?? [];
    if (list === now || list.length !== now.length) return;
    for (const [i, { name }] of list.entries())
      if (now[i] && now[i].name !== name) renamed.set(name, now[i].name);
  });
  if (renamed.size > 0) for (const { name } of after.flat()) renamed.delete(name);
  if (!questions || renamed.size === 0) return questions;
  const follow = <T extends object>(item: T): T =>
    Object.fromEntries(
      Object.entries(item).map(([key, value]) => [
        key,
        (REFERENCES.includes(key) && renamed.get(value)) || value,
      ]),
    ) as T;
  const formulas = questions.formulas.map(({ name, recipe }) => ({ name, recipe: follow(recipe) }));
  return { ...questions, formulas, rules: questions.rules.map(follow) };
}
