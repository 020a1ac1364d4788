import { html, nothing, type TemplateResult } from "lit";
import type { Query, Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import type { Bench } from "../tools/tool";
import { plainly, rotationTable, timingTable } from "./timing-table";
import { paintEvidence, tally, verdictRow } from "./verdicts";

/** The rules and the timing table beside the editor, so that they answer while a crate is dragged. */
export class LiveChecks {
  readonly #rules: Query<"check">;
  readonly #timings: Query<"timings">;

  constructor(private readonly bench: Bench) {
    this.#rules = bench.query("background");
    this.#timings = bench.query("background");
  }

  sync(): void {
    const { snapshot, brief, questions } = this.bench.project;
    const { teams, marks } = brief.markers;
    if (questions.rules.length > 0) this.#rules.want(snapshot, [brief], () => ({ type: "check", brief }));
    else this.#rules.clear();
    if (teams.length > 0 && marks.some(({ kind }) => kind === "area"))
      this.#timings.want(snapshot, [brief], () => ({ type: "timings", brief }));
    else this.#timings.clear();
  }

  work(): Work[] {
    return [this.#rules, this.#timings];
  }

  paint(sheet: Sheet): void {
    paintEvidence(sheet, this.#rules.value?.rules.filter(({ passed }) => !passed) ?? []);
  }

  panel(): TemplateResult | typeof nothing {
    const [verdicts, timings] = [this.#rules.value?.rules, this.#timings.value];
    if (!verdicts && !timings) return nothing;
    const failures = verdicts?.filter(({ passed }) => !passed) ?? [];
    return html`<section aria-label="Balance" ?data-stale=${this.work().some((work) => work.lagging)}>
      ${verdicts ? html`<h3>${tally(verdicts).join(" ")}</h3>` : nothing}
      ${failures.length > 0 ? html`<table class="results" aria-label="Rules"><tbody>${failures.map((verdict) => verdictRow(verdict))}</tbody></table>` : nothing}
      ${timings ? [timingTable(this.bench, timings, plainly), rotationTable(timings, plainly)] : nothing}
    </section>`;
  }
}
