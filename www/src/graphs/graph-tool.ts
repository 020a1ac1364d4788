import type { TemplateResult } from "lit";
import type { Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import type { Options } from "../options";
import type { Bench, Key, Pin, Tool } from "../tools/tool";
import { type Values, Workspace } from "./workspace";

/** A tool of the Graphs workspace. They all have the same options, so a choice made in one holds in the others. */
export abstract class GraphTool implements Tool {
  readonly planOnly = true;
  readonly options: Options<Values>;
  abstract readonly hint: string;
  protected readonly workspace: Workspace;

  constructor(readonly bench: Bench) {
    this.workspace = Workspace.of(bench);
    this.options = this.workspace.options;
  }

  get stale(): boolean {
    return this.work().some((each) => each.lagging);
  }

  abstract sync(): void;
  abstract work(): Work[];
  abstract paint(sheet: Sheet): void;
  abstract legend(): Key[];
  abstract panel(): TemplateResult;

  pins(): Pin[] {
    return [];
  }
}
