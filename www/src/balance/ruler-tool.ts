import { html, nothing, type TemplateResult } from "lit";
import type { ExposedRoute, Place, Position } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { rgba, seriesColour } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { DataExport, Key, Lead, Marker, Pin } from "../tools/tool";
import { numberField, swatch } from "../ui/controls";
import { duration, metres } from "../ui/format";
import { speedField } from "../ui/level-panel";
import { BalanceTool } from "./balance-tool";
import { nameField, namesOf } from "./names";
import { paintLines } from "./spawns";

/** The shortest route through clicked points, and the one that an enemy sees least of. */
export class RulerTool extends BalanceTool {
  readonly hint =
    "Click points to measure the route through them. Drag to move one; right-click to delete it.";
  readonly options = new Options({ enemy: "", caution: 20 }, {}, this.bench.changed);
  readonly #route: Query<"ruler"> = this.bench.query("live");
  /** From the last point to the pointer. It has no answer while the pointer is off the floor. */
  readonly #onward: Query<"ruler"> = this.bench.query("live");
  readonly #exposure: Query<"ruler"> = this.bench.query("background");
  #pointer: Place | undefined;

  get #points(): Place[] {
    return this.bench.project.questions.ruler;
  }

  get #safeColour(): string {
    return seriesColour(this.bench.palette, 2);
  }

  sync(): void {
    const [{ snapshot, brief }, points, at] = [this.bench.project, this.#points, this.#pointer];
    const [{ enemy, caution }, last] = [this.options.values, points.at(-1)];
    if (points.length > 1) this.#route.want(snapshot, [brief], () => ({ type: "ruler", brief, points }));
    else this.#route.clear();
    if (last && at)
      this.#onward.want(snapshot, [brief, at], () => ({ type: "ruler", brief, points: [last, at] }));
    else this.#onward.clear();
    if (points.length > 1 && enemy)
      this.#exposure.want(snapshot, [brief, enemy, caution], () => ({
        type: "ruler",
        brief,
        points,
        avoid: { enemy, caution },
      }));
    else this.#exposure.clear();
  }

  work(): Work[] {
    return [this.#route, this.#exposure];
  }

  hover(place: Place | undefined): void {
    this.#pointer = place;
  }

  place(place: Place): void {
    this.#set([...this.#points, place]);
  }

  /** Spawn points are not among them, so that a click on one starts the ruler there. */
  override markers(): Marker[] {
    return this.#points.map(
      (at, index): Marker => ({
        id: `ruler ${index}`,
        at,
        move: (place, gesture) => this.#set(this.#points.with(index, place), gesture),
        remove: () => this.#set(this.#points.toSpliced(index, 1)),
      }),
    );
  }

  lead(): Lead {
    const found = this.#route.value;
    if (!found) return ["–", "A route needs two points."];
    if (found.length == null || found.seconds == null)
      return ["No route", `joins point ${found.legs.indexOf(null) + 1} to the next.`];
    return [
      duration(found.seconds),
      `by the shortest route${found.by_link ? ", which takes a link" : `, which is ${this.#metres(found.length)} long`}.`,
    ];
  }

  panel(): TemplateResult {
    const [{ project, palette }, { options }] = [this.bench, this];
    const [{ enemy, caution }, legs, found] = [
      options.values,
      this.#route.value?.legs ?? [],
      this.#exposure.value,
    ];
    const row = (title: string, colour: string, route: ExposedRoute): TemplateResult =>
      html`<tr><th scope="row"><span class="row-choice">${swatch(colour, "line")}${title}</span></th>${[route.seconds, route.seconds_in_sight, route.exposure].map((seconds) => html`<td>${duration(seconds)}</td>`)}</tr>`;
    const table = html`<table class="results" aria-label="Legs">
      <thead><tr><th scope="col">Leg</th><th scope="col">${this.#route.value?.by_link ? "" : "Length"}</th><th scope="col">Time</th></tr></thead>
      <tbody>${legs.map((leg, i) => html`<tr><th scope="row">${i + 1} → ${i + 2}</th><td>${leg && !this.#route.value?.by_link ? this.#metres(leg.distance) : ""}</td><td>${leg ? duration(leg.seconds) : "no route"}</td></tr>`)}</tbody>
    </table>`;
    const exposure =
      found?.shortest &&
      found.safest &&
      html`<table class="results" aria-label="Exposure" ?data-stale=${this.#exposure.lagging}>
        <thead><tr><th scope="col">Route</th><th scope="col">Time</th><th scope="col">In sight</th><th scope="col">Exposure</th></tr></thead>
        <tbody>${row("Shortest", palette.ink, found.shortest)}${row("Least exposed", this.#safeColour, found.safest)}</tbody>
      </table>
      <p class="note">Sampled. Both sides set out at once. In sight is the time for which any place that they can have reached sees you; exposure weighs it by the share of those places.</p>`;
    return html`${legs.length > 1 ? table : nothing}
      <button class="link" ?disabled=${this.#points.length === 0} @click=${() => this.#set([])}>Clear the ruler</button>
      <section>
        ${nameField("Stay out of sight of", namesOf(project.scene, "source"), enemy, (name) => options.set({ enemy: name }), "Nobody")}
        ${enemy ? numberField({ label: "Caution", unit: "", value: caution, min: 0 }, (value = caution) => options.set({ caution: value })) : nothing}
        ${exposure}
      </section>
      <section>${speedField(project)}</section>`;
  }

  exports(): DataExport[] {
    const [plain, exposed] = [this.#route.request, this.#exposure.request];
    return [
      { title: "Legs", format: "csv", requests: [plain] },
      { title: "Exposure", format: "csv", table: "exposure", requests: [exposed] },
      { title: "Routes", format: "geojson", requests: [exposed ?? plain] },
    ];
  }

  legend(): Key[] {
    const keys: Key[] = [{ text: "Shortest route", colour: this.bench.palette.ink, look: "line" }];
    return this.#exposure.value
      ? [...keys, { text: "Least exposed", colour: this.#safeColour, look: "line" }]
      : keys;
  }

  override pins(): Pin[] {
    const [soFar, onward, at] = [this.#route.value, this.#onward.value, this.#pointer];
    const numbers = this.#points.map((at, i): Pin => ({ text: String(i + 1), at, look: "tag later" }));
    if (!at || onward?.length == null || soFar?.length === null) return [...numbers, ...super.pins()];
    const [{ pace }, byLink] = [this.bench.project, soFar?.by_link || onward.by_link];
    const length = (soFar?.length ?? 0) + onward.length;
    return [
      { text: `${byLink ? "" : `${this.#metres(length)} · `}${duration(length / pace)}`, at, look: "tag" },
      ...numbers,
      ...super.pins(),
    ];
  }

  override paint(sheet: Sheet): void {
    super.paint(sheet);
    const { painter, palette } = sheet;
    const routes = ({ value }: Query<"ruler">): Position[][] =>
      value?.legs.map((leg) => leg?.route ?? []) ?? [];
    paintLines(sheet, [this.#exposure.value?.safest?.route ?? []], rgba(this.#safeColour), 4);
    paintLines(sheet, routes(this.#route), rgba(palette.ink), 2);
    paintLines(sheet, routes(this.#onward), rgba(palette.muted), 1.5, 4);
    painter.discs(this.#points, [rgba(palette.paper), 15], [rgba(palette.ink), 12], [rgba(palette.paper), 6]);
  }

  #set(ruler: Place[], gesture?: unknown): void {
    this.#pointer = undefined;
    this.bench.project.setQuestions({ ruler }, gesture);
  }

  #metres(units: number): string {
    return metres(units * this.bench.project.scene.settings.metres_per_unit);
  }
}
