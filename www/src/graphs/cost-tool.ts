import { html, nothing, type TemplateResult } from "lit";
import type { GraphCost } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import type { DataExport, Key, Lead, Plot } from "../tools/tool";
import { fileButton, selectField } from "../ui/controls";
import { figure } from "../ui/format";
import { panelPlot } from "../ui/panel-plot";
import { costPlot } from "./cost-plot";
import { GraphLayer } from "./graph-layer";
import { GraphTool } from "./graph-tool";
import { compact, MEASURES, type Measure, signed, times } from "./names";
import { titleOf } from "./workspace";

/** Eight columns share the panel's width. */
const TIGHT = "padding: 0 3px; font-size: 12px";

/** What each navigation graph of the level costs, over the same queries. */
export class CostTool extends GraphTool {
  readonly hint = "Click a row to draw that graph. Drop a MovingAI .scen file to use its queries.";
  readonly #query: Query<"graphs"> = this.bench.query("search");
  readonly #layer = new GraphLayer(this.bench);

  sync(): void {
    const { choices, scenario, values } = this.workspace;
    const [{ snapshot }, inputs] = [this.bench.project, [choices, scenario, values.seed]];
    // The two workers would share the processor, and spoil the times. So each waits for the other.
    const isAsked = this.#query.isFor(snapshot, inputs);
    if (!(isAsked && this.#query.pending)) this.#layer.sync(values.second, choices);
    if (!isAsked && this.#layer.query.pending) {
      this.#query.clear();
      return;
    }
    this.#query.want(snapshot, inputs, () => ({
      ...choices,
      type: "graphs",
      scenario: scenario?.queries,
      seed: values.seed,
    }));
  }

  work(): Work[] {
    return [this.#query, this.#layer.query];
  }

  lead(): Lead {
    const found = this.#query.value;
    if (!found) return [this.#query.error ? "–" : "…", "Each graph is built, and given the same queries."];
    const [[grid], caveat] = [found.graphs, [...found.grid.notes, this.#layer.caveat].join(" ")];
    const ranked = found.graphs.toSorted((a, b) => a.query_ms - b.query_ms);
    const [best, onCells] = [
      ranked[0],
      ranked.find(({ method }) => method !== "triangles" && method !== "corners"),
    ];
    if (!grid || !best || !onCells || grid.routes === 0)
      return ["No route", "on the grid answers any of the queries.", caveat];
    if (best === grid)
      return ["The grid", "is quickest to search. No other graph pays on this level.", caveat];
    const name = ({ method }: GraphCost): string =>
      `the ${titleOf(method).toLowerCase().replace(/s$/, "")} graph`;
    const routes = ({ excess }: GraphCost): string => {
      const size = signed(100 * Math.abs(excess ?? 0)).replace("+", "");
      return `routes ${size === "0" ? "as short" : `${size}% ${(excess ?? 0) < 0 ? "shorter" : "longer"}`}`;
    };
    const others =
      onCells === best || onCells === grid
        ? ""
        : ` The best abstraction is ${name(onCells)}, at ${times(grid.query_ms / onCells.query_ms)} with ${routes(onCells)}.`;
    return [
      times(grid.query_ms / best.query_ms),
      `as fast as A* on the grid: ${name(best)} is quickest here, with ${routes(best)}.${others}`,
      caveat,
    ];
  }

  panel(): TemplateResult {
    const [{ workspace }, found, [plot]] = [this, this.#query.value, this.plots()];
    const { scenario, values } = workspace;
    const remove = (): void => {
      workspace.scenario = undefined;
    };
    const take = async (file: File): Promise<void> => {
      workspace.scenario = (await workspace.readScenario(file)) ?? workspace.scenario;
    };
    const measures = Object.entries(MEASURES).map(([key, { title }]): [string, string] => [key, title]);
    return html`${found ? this.#table(found.graphs) : nothing}
      ${plot ? panelPlot(plot, { heading: selectField("Chart", measures, values.measure, (measure) => workspace.set({ measure })) }) : nothing}
      <section>
        <h3>Queries</h3>
        <p class="note">${scenario ? `${figure(scenario.queries.cells.length)} from ${scenario.name}. Neither a link nor a reload keeps them.` : `${found ? figure(found.queries) : "Pairs"} between random cells.`}</p>
        <div class="buttons">
          ${fileButton("From a file…", "Queries from a file", ([file]) => file && take(file))}
          ${scenario ? html`<button @click=${remove}>Use random ones</button>` : html`<button @click=${() => workspace.set({ seed: values.seed + 1 })}>Draw others</button>`}
        </div>
      </section>
      ${workspace.fields(found?.grid)}`;
  }

  plots(): Plot[] {
    const [costs, measure] = [this.#query.value?.graphs, MEASURES[this.workspace.values.measure]];
    return costs && measure ? [costPlot(costs, measure, this.bench.palette)] : [];
  }

  exports(): DataExport[] {
    return [{ title: "Costs", format: "csv", requests: [this.#query.request] }, ...this.#layer.exports()];
  }

  legend(): Key[] {
    return this.#layer.legend();
  }

  paint(sheet: Sheet): void {
    this.#layer.paint(sheet);
  }

  #table(costs: GraphCost[]): TemplateResult {
    const [{ workspace }, measures] = [this, Object.values(MEASURES)];
    const cell = (cost: GraphCost, { of, unit }: Measure): TemplateResult => {
      const value = of(cost);
      const least = costs.every((other) => (of(other) ?? Number.POSITIVE_INFINITY) >= (value ?? Number.NaN));
      return html`<td class=${least ? "least" : ""} style=${TIGHT} title=${value === undefined ? "No route" : `${Number(value.toPrecision(8))} ${unit}`}>${value === undefined ? "–" : unit === "%" ? signed(value) : compact(value)}</td>`;
    };
    const row = (cost: GraphCost): TemplateResult =>
      html`<tr class=${cost.method === workspace.values.second ? "current" : ""} @click=${() => workspace.set({ second: cost.method })}>
        <th scope="row" style="${TIGHT}; padding-left: 6px"><button class="plain">${titleOf(cost.method)}</button></th>${measures.map((measure) => cell(cost, measure))}
      </tr>`;
    const heading = ({ title, heading, unit }: Measure): TemplateResult =>
      html`<th scope="col" style="${TIGHT}; font-size: 11px; vertical-align: top" aria-label="${title} ${unit}" title=${title}>${heading}<br />${unit}</th>`;
    return html`<div class="wide-table"><table class="results" aria-label="Costs">
      <thead><tr><th scope="col" style="font-size: 11px; vertical-align: top">Graph</th>${measures.map(heading)}</tr></thead>
      <tbody>${costs.map(row)}</tbody>
    </table></div>`;
  }
}
