import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Rule, Scene, Verdict } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { DataExport, Key, Lead } from "../tools/tool";
import { addMenu, numberField } from "../ui/controls";
import { BalanceTool } from "./balance-tool";
import { nameField, namesOf, type Sort } from "./names";
import { teamKeys } from "./spawns";
import { paintEvidence, tally, verdictRow } from "./verdicts";

function firstRules(scene: Scene): [string, Rule][] {
  const [[team = "", enemy = ""], [area = "", second = ""]] = [
    namesOf(scene, "team"),
    namesOf(scene, "region"),
  ];
  return [
    ["No sightline between two places", { kind: "no-sightline", from: area || team, to: second || enemy }],
    [
      "A walk or a rotation takes so long",
      { kind: "time", from: second ? area : team, to: second || area, least: 10, most: 15 },
    ],
    ["One team arrives early", { kind: "lead", from: team, other: enemy, to: area, seconds: 2 }],
    ["A meeting point lies in an area", { kind: "meeting", within: area }],
    ["Cameras cover a share", { kind: "coverage", share: 0.95 }],
    ["Everything can be reached", { kind: "reachable" }],
    ["An unseen route exists", { kind: "unseen-route", exists: true }],
    ["No unseen route exists", { kind: "unseen-route", exists: false }],
    ["Guards see an area every so often", { kind: "watched", within: area, seconds: 20 }],
  ];
}

/** What must hold of the level, checked after every edit. */
export class RuleTool extends BalanceTool {
  readonly hint = "Click a rule to see its evidence, and to change it.";
  /** From 1. With 0, the evidence of every failure is shown. */
  readonly options = new Options({ rule: 0 }, {}, this.bench.changed);
  readonly #query: Query<"check"> = this.bench.query("background");

  get #rules(): Rule[] {
    return this.bench.project.questions.rules;
  }

  /** Those from before a rule came or went would stand beside the wrong rules. */
  get #verdicts(): Verdict[] {
    const verdicts = this.#query.value?.rules;
    return verdicts?.length === this.#rules.length ? verdicts : [];
  }

  get #shown(): Verdict[] {
    const picked = this.#verdicts[this.options.values.rule - 1];
    return picked ? [picked] : this.#verdicts.filter(({ passed }) => !passed);
  }

  sync(): void {
    const { snapshot, brief } = this.bench.project;
    this.#query.want(snapshot, [brief], () => ({ type: "check", brief }));
  }

  work(): Work[] {
    return [this.#query];
  }

  lead(): Lead {
    if (this.#rules.length === 0)
      return ["No rules", "yet. A rule is saved with the scene, and checked after every edit."];
    return this.#verdicts.length > 0 ? tally(this.#verdicts) : ["…", "No answer yet."];
  }

  panel(): TemplateResult {
    const [{ project }, { options }, rules] = [this.bench, this, this.#rules];
    const index = options.values.rule - 1;
    const rows = this.#verdicts.map((verdict, i) =>
      verdictRow(verdict, i === index, () => options.set({ rule: i === index ? 0 : i + 1 })),
    );
    const add = (rule: Rule) => (): void => {
      project.setQuestions({ rules: [...rules, rule] });
      options.set({ rule: rules.length + 1 });
    };
    const rule = rules[index];
    return html`${rows.length > 0 ? html`<table class="results" aria-label="Rules"><tbody>${rows}</tbody></table>` : nothing}
      ${addMenu(
        "Add a rule",
        firstRules(project.scene).map(([title, first]) => [title, add(first)]),
      )}
      ${rule ? keyed(`${index} ${rule.kind}`, this.#editor(rule, index)) : nothing}`;
  }

  exports(): DataExport[] {
    const requests = [this.#query.request];
    return [
      { title: "Rules", format: "csv", requests },
      { title: "Evidence", format: "geojson", requests },
    ];
  }

  legend(): Key[] {
    return [...teamKeys(this.bench), ...this.evidenceKeys()];
  }

  evidenceKeys(): Key[] {
    const { palette } = this.bench;
    const keys = this.#shown
      .filter(({ error }) => !error)
      .map(
        ({ name, passed, evidence }): Key => ({
          text: name,
          colour: passed && evidence.triangles.length === 0 ? seriesColour(palette, 2) : palette.blind,
          look: evidence.triangles.length > 0 ? "hatch" : evidence.lines.length > 0 ? "line" : "dot",
        }),
      );
    return keys.slice(0, 4);
  }

  override paintLines(sheet: Sheet): void {
    paintEvidence(sheet, this.#shown);
  }

  #editor(rule: Rule, index: number): TemplateResult {
    const { project } = this.bench;
    const set = (change: Partial<Rule>): void =>
      project.setQuestions({ rules: this.#rules.with(index, { ...rule, ...change } as Rule) });
    const named = (label: string, key: string, value: string, sort: Sort = "source"): TemplateResult =>
      nameField(label, namesOf(project.scene, sort), value, (name) => set({ [key]: name }));
    const seconds = (label: string, key: string, value: number | undefined, blank?: string): TemplateResult =>
      numberField({ label, unit: "s", value, min: 0, blank }, (typed) => set({ [key]: typed }));
    const fields = (): unknown => {
      switch (rule.kind) {
        case "no-sightline":
          return [named("From", "from", rule.from), named("To", "to", rule.to)];
        case "time":
          return [
            named("From", "from", rule.from),
            named("To", "to", rule.to),
            seconds("At least", "least", rule.least, "no limit"),
            seconds("At most", "most", rule.most, "no limit"),
          ];
        case "lead":
          return [
            named("Who", "from", rule.from),
            named("Gets to", "to", rule.to),
            named("Before", "other", rule.other),
            seconds("By at least", "seconds", rule.seconds),
          ];
        case "meeting":
          return named("In", "within", rule.within, "region");
        case "unseen-route":
          return (["from", "to"] as const).map((key) =>
            nameField(
              key === "from" ? "From" : "To",
              namesOf(project.scene, "source"),
              rule[key] ?? "",
              (name) => set({ [key]: name || undefined }),
              key === "from" ? "The player's entry" : "The player's goal",
            ),
          );
        case "watched":
          return [
            named("All of", "within", rule.within, "region"),
            seconds("Is seen at least every", "seconds", rule.seconds),
          ];
        case "coverage":
          return numberField(
            { label: "At least", unit: "%", value: 100 * rule.share, min: 0, max: 100 },
            (share = 0) => set({ share: share / 100 }),
          );
        default:
          return nothing;
      }
    };
    const remove = (): void => {
      project.setQuestions({ rules: this.#rules.toSpliced(index, 1) });
      this.options.set({ rule: 0 });
    };
    return html`<section><h3>Rule ${index + 1}<button class="link" @click=${remove}>Delete</button></h3>${fields()}</section>`;
  }
}
