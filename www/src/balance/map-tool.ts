import type { TemplateResult } from "lit";
import type { FieldResponse, Formula, Place, Recipe } from "../../generated/api";
import { Clock } from "../clock";
import type { RequestOf } from "../engine/messages";
import type { Query, Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import { Options } from "../options";
import type { DataExport, Key, Lead, Pin } from "../tools/tool";
import { metres, percent, squareMetres } from "../ui/format";
import { BalanceTool } from "./balance-tool";
import { FORMATS, type Heat, heatOf, paintHeat } from "./heat";
import { mapPanel } from "./map-panel";
import { BUILT_IN, followsTimeline, freeName } from "./names";

/** The moment of the paper's example. */
const PRESET_SECONDS = 7;

/** Heat maps, and the chain of named fields and regions that makes them. */
export class MapTool extends BalanceTool {
  readonly hint = "Point at the map to read a value.";
  readonly options = new Options({ map: "Openness" }, {}, this.bench.changed);
  readonly #clock = new Clock();
  readonly #draft: Query<"field"> = this.bench.query("background");
  readonly #full: Query<"field"> = this.bench.query("background");
  readonly #probe: Query<"field"> = this.bench.query("background");
  #pointer: Place | undefined;
  /** The moment that is being worked out. It waits for each answer, or a playing clock would get none. */
  #now: number | undefined;

  get formulas(): Formula[] {
    return this.bench.project.questions.formulas;
  }

  /** The last one stands in for one that has gone, as after an undo. */
  get name(): string {
    const names = [...BUILT_IN.toReversed(), ...this.formulas.map(({ name }) => name)];
    return names.find((name) => name === this.options.values.map) ?? names.at(-1) ?? "";
  }

  get clock(): Clock | undefined {
    return followsTimeline(this.formulas, this.name) ? this.#clock : undefined;
  }

  get field(): FieldResponse | undefined {
    const field = (this.#full.pending ? undefined : this.#full.value) ?? this.#draft.value;
    return field?.name === this.name ? field : undefined;
  }

  sync(): void {
    const [{ snapshot, brief }, { name, clock }, pointer] = [this.bench.project, this, this.#pointer];
    if (!this.#draft.pending) this.#now = clock?.time;
    const now = clock && (this.#now ?? clock.time);
    const [inputs, request] = [
      [brief, name, now],
      { type: "field", brief, name, now, remember: true } as const,
    ];
    this.#draft.want(snapshot, inputs, () => ({ ...request, draft: true, picture: true }));
    if (this.#draft.pending || this.#draft.error || clock?.playing) this.#full.clear();
    else this.#full.want(snapshot, inputs, () => ({ ...request, picture: true }));
    if (pointer && this.#full.value && !this.#full.pending)
      this.#probe.want(snapshot, [...inputs, pointer], () => ({ ...request, points: [pointer] }));
    else this.#probe.clear();
    const duration = this.field?.duration;
    if (duration && duration !== this.#clock.duration) {
      this.#clock.duration = duration;
      this.bench.changed();
    }
  }

  work(): Work[] {
    return [this.#draft, this.#full];
  }

  hover(place: Place | undefined): void {
    this.#pointer = place;
  }

  /** Adds formulas, and shows the last. */
  add(...added: Formula[]): void {
    this.bench.project.setQuestions({ formulas: [...this.formulas, ...added] });
    this.options.set({ map: added.at(-1)?.name ?? "" });
  }

  /** The paper's example: where one team can be shot by another, so many seconds into the round. */
  addPreset(shooters: string, targets: string): void {
    const made: Formula[] = [];
    const step = (stem: string, recipe: Recipe): string => {
      const known = this.formulas.find(
        (formula) => JSON.stringify(formula.recipe) === JSON.stringify(recipe),
      );
      const name =
        known?.name ??
        freeName(
          this.bench.project.scene,
          stem,
          made.map((formula) => formula.name),
        );
      if (!known) made.push({ name, recipe });
      return name;
    };
    const reach = (from: string): string =>
      step(`${from} by now`, {
        kind: "range",
        of: step(`Arrival of ${from}`, { kind: "arrival", from }),
        until_now: true,
      });
    const watched = step(`In sight of ${shooters}`, {
      kind: "range",
      of: step(`Sight of ${shooters}`, { kind: "visibility", from: reach(shooters) }),
      above: 0,
    });
    const last = step(`Where ${targets} can be shot`, {
      kind: "combine",
      operation: "intersection",
      of: watched,
      other: reach(targets),
    });
    if (made.length > 0) this.add(...made);
    this.options.set({ map: last });
    this.#clock.seek(PRESET_SECONDS);
  }

  lead(): Lead {
    const { field, name } = this;
    if (!field) return [this.#draft.error ? "–" : "…", name];
    const [{ least, mean, most, area, share }, format] = [field.spread, FORMATS[field.unit]];
    const size =
      area > 0 ? `≈ ${squareMetres(area * this.bench.project.scene.settings.metres_per_unit ** 2)}` : "None";
    const when = this.clock ? " at this moment" : "";
    if (field.unit === "region")
      return [size, `of the floor is in “${name}”${when}${area > 0 ? `, about ${percent(share, 0)}` : ""}.`];
    if (least == null || mean == null || most == null)
      return ["–", `“${name}” has no value anywhere${when}.`];
    const range = `from ${format(least)} to ${format(most)}`;
    return field.unit === "share" && share < 1
      ? [`≈ ${percent(share, 0)}`, `of the floor is seen at all in “${name}”${when}, which runs ${range}.`]
      : [`≈ ${format(mean)}`, `is the mean of “${name}”${when}, which runs ${range}.`];
  }

  /** Says what is exact, and what is sampled. */
  get accuracy(): string {
    const { field } = this;
    if (!field) return "";
    const samples = `${field.sample_count.toLocaleString("en")} samples, ${metres(field.spacing * this.bench.project.scene.settings.metres_per_unit)} apart`;
    if (this.bench.storeys.heights) return `Known at ${samples}.`;
    return field.exact
      ? `Exact at each of ${samples}.`
      : `Sampled: it rests on an area or a region known at ${samples}.`;
  }

  panel(): TemplateResult {
    return mapPanel(this);
  }

  exports(): DataExport[] {
    const asked: RequestOf<"field"> | undefined = this.#draft.request;
    return [
      { title: "Samples", format: "csv", requests: [asked && { ...asked, draft: false, picture: false }] },
    ];
  }

  legend(): Key[] {
    return this.#heat?.keys ?? [];
  }

  override pins(): Pin[] {
    const [value, { field }, at] = [this.#probe.value?.values[0], this, this.#pointer];
    return [
      ...(field && at && value != null
        ? [{ text: FORMATS[field.unit](value), at, look: "tag" } as const]
        : []),
      ...super.pins(),
    ];
  }

  protected override paintFloor(sheet: Sheet): void {
    paintHeat(sheet, this.#heat);
  }

  get #heat(): Heat | undefined {
    const [{ field }, recipe] = [this, this.formulas.find(({ name }) => name === this.name)?.recipe];
    if (!field) return undefined;
    if (recipe?.kind !== "combine") return heatOf(field, field.spread, this.bench.palette);
    const outside = {
      intersection: [recipe.of, recipe.other],
      difference: ["", recipe.other],
      union: [],
      "symmetric-difference": [],
    };
    return heatOf(field, field.spread, this.bench.palette, outside[recipe.operation]);
  }
}
