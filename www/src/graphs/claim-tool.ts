import { html, nothing, type TemplateResult } from "lit";
import type { ClaimRatio, MapKind } from "../../generated/api";
import { NO_CHOICES, newId } from "../document/project";
import { Lane, resultOf } from "../engine/lane";
import type { Query, Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import type { DataExport, Key, Lead } from "../tools/tool";
import { choice, selectField } from "../ui/controls";
import { count, sentence } from "../ui/format";
import { GraphLayer } from "./graph-layer";
import { GraphTool } from "./graph-tool";
import { KINDS, SIDES, times } from "./names";

/** The paper's ratios of node counts, by the side of the map. It claims none at 64. */
const CLAIMS: Record<number, number> = { 256: 8, 512: 33 };
/** A ratio this near to the claim counts as "about" it. */
const NEAR = 0.85;

/** At 512 the paper compares with star, and else with all the others. */
function ratioOf({ side, over_star, over_others }: ClaimRatio, frames: string): number {
  return (side === 512 ? over_star : over_others)[frames === "single" ? 0 : 1];
}

/** The paper's kinds of map, and a test of what it claims for them. */
export class ClaimTool extends GraphTool {
  readonly hint = "Generate one of the paper's maps, or test its claim on all of them.";
  readonly #query: Query<"claim"> = this.bench.query("search");
  readonly #layer = new GraphLayer(this.bench);
  #generating = false;

  sync(): void {
    const { testing, seed, gap, lineLength, starRadius } = this.workspace.values;
    this.#layer.sync("frame", this.workspace.choices);
    if (!testing) this.#query.clear();
    else
      this.#query.want(this.bench.project.snapshot, [seed, gap, lineLength, starRadius], () => ({
        type: "claim",
        seed,
        gap: gap || undefined,
        line_length: lineLength,
        star_radius: starRadius,
      }));
  }

  leave(): void {
    if (this.#query.pending) this.workspace.set({ testing: false });
  }

  work(): Work[] {
    return [this.#query, this.#layer.query];
  }

  lead(): Lead {
    const [found, claim] = [
      this.#query.value,
      "8× fewer nodes than the others at 256, and 33× fewer than star at 512",
    ];
    if (!found) return [this.#query.pending ? "…" : "–", `The paper claims that frames have about ${claim}.`];
    const claimed = found.ratios.filter(({ side }) => side in CLAIMS);
    const holds = (ratio: ClaimRatio): boolean =>
      ratioOf(ratio, "single") >= NEAR * (CLAIMS[ratio.side] ?? 0);
    const kinds = KINDS.filter(([name]) => claimed.every((ratio) => ratio.kind !== name || holds(ratio)));
    const [at256, at512] = claimed
      .filter(({ kind }) => !kind)
      .map((ratio) => times(ratioOf(ratio, "single")));
    return [
      `${kinds.length} of ${KINDS.length} kinds`,
      `of map bear out the claim of ${claim}. With the paper's one size of frame, the medians over ${count(found.maps.length / SIDES.length, "map")} of each size are ${at256} and ${at512}.`,
      "These ratios follow from the gap between obstacles and the star's radius, and the paper gives neither.",
    ];
  }

  panel(): TemplateResult {
    const [{ workspace }, ratios] = [this, this.#query.value?.ratios];
    const { kind, side, testing } = workspace.values;
    return html`${ratios ? this.#table(ratios) : testing ? nothing : html`<button class="primary" @click=${() => workspace.set({ testing: true })}>Test the claim</button>`}
      <section>
        <h3>Generate a map</h3>
        ${selectField("Obstacles", KINDS, kind as MapKind, (chosen) => workspace.set({ kind: chosen }))}
        ${choice(
          "Cells a side",
          SIDES.map((each): [string, string] => [each, `${each} × ${each}`]),
          side,
          (chosen) => workspace.set({ side: chosen }),
        )}
        <button ?disabled=${this.#generating} @click=${() => this.#generate()}>Open this map</button>
        <p class="note">It opens as a level of its own. Undo brings yours back.</p>
        ${workspace.frameField()}
      </section>
      <details>
        <summary>What the paper leaves open</summary>
        ${workspace.whole("gap", { label: "Least gap", unit: "cells", min: 1, max: 16, blank: "Side ÷ 28" })} ${workspace.shapeFields()}
        ${workspace.whole("seed", { label: "Seed", unit: "", min: 0 })}
      </details>`;
  }

  exports(): DataExport[] {
    const requests = [this.#query.request];
    return [
      { title: "Counts of each map", format: "csv", requests },
      { title: "Ratios", format: "csv", table: "ratios", requests },
      ...this.#layer.exports(),
    ];
  }

  legend(): Key[] {
    return this.#layer.legend();
  }

  paint(sheet: Sheet): void {
    this.#layer.paint(sheet);
  }

  #table(ratios: ClaimRatio[]): TemplateResult {
    const row = (kind: MapKind | null, title: string): TemplateResult =>
      html`<tr><th scope="row">${title}</th>${ratios
        .filter((ratio) => ratio.kind === kind)
        .map(
          (ratio) =>
            html`<td>${times(ratioOf(ratio, "single"))} <small>${times(ratioOf(ratio, "adaptive"))}</small></td>`,
        )}</tr>`;
    return html`<table class="results" aria-label="Claim">
        <thead><tr><th scope="col">Fewer nodes</th>${SIDES.map((side) => html`<th scope="col">${side}</th>`)}</tr></thead>
        <tbody>${KINDS.map(([kind, title]) => row(kind, title))}${row(null, "All")}</tbody>
      </table>
      <p class="note">Frames of one size, and in small type adaptive ones. They are set against star at 512, and else against the best of clique, line and star. Under 1× means more nodes.</p>`;
  }

  async #generate(): Promise<void> {
    const [{ bench, workspace }, lane] = [this, new Lane()];
    const { kind, side, gap, seed } = workspace.values;
    this.#generating = true;
    bench.changed();
    try {
      const [{ snapshot }, map] = [
        bench.project,
        { kind: kind as MapKind, side: Number(side), gap: gap || undefined, seed },
      ];
      const { text } = await resultOf(lane.ask<"paper-map">(snapshot, { ...map, type: "paper-map" }));
      const file = new File([text], `${kind}-${side}-${seed}.map`);
      const { scene, repairs } = await resultOf(lane.run("open", [file], NO_CHOICES));
      // The user may have gone on to another level meanwhile.
      if (bench.project.snapshot.id !== snapshot.id) return;
      const before = bench.project.scene.name;
      workspace.scenario = undefined;
      bench.project.replace({ id: newId(), scene, repairs, pristine: true });
      bench.tell({ text: `Opened ${scene.name}. Undo brings ${before} back.` });
    } catch (error) {
      bench.tell({ text: sentence((error as Error).message), alert: true });
    } finally {
      lane.stop();
      this.#generating = false;
      bench.changed();
    }
  }
}
