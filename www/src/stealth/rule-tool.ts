import type { TemplateResult } from "lit";
import { RuleTool } from "../balance/rule-tool";
import type { Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import type { DataExport, Key, Lead } from "../tools/tool";
import { StealthTool } from "./stealth-tool";

/** The scene's rules, over the guards and not the teams. */
export class StealthRuleTool extends StealthTool {
  readonly #rules = new RuleTool(this.bench);
  readonly hint = this.#rules.hint;
  readonly options = this.#rules.options;

  protected get seconds(): number {
    return this.longestRound;
  }

  protected ask(): void {
    this.#rules.sync();
  }

  protected answers(): Work[] {
    return this.#rules.work();
  }

  protected finding(): Lead {
    return this.#rules.lead();
  }

  panel(): TemplateResult {
    return this.#rules.panel();
  }

  exports(): DataExport[] {
    return this.#rules.exports();
  }

  override legend(): Key[] {
    return [...super.legend(), ...this.#rules.evidenceKeys()];
  }

  protected override paintLines(sheet: Sheet): void {
    this.#rules.paintLines(sheet);
  }
}
