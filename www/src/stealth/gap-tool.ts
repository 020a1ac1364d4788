import { html, nothing, type TemplateResult } from "lit";
import type { Brief, Guard, Place, Questions, SeenResponse, Settings } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { HEAT, heatKeys, type Palette, rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import { memo } from "../memo";
import { Options } from "../options";
import { placeIn } from "../tools/place-option";
import type { DataExport, Key, Lead, Marker } from "../tools/tool";
import type { ChartSpec } from "../ui/chart";
import { choice } from "../ui/controls";
import { count, duration, metres, percent, squareMetres } from "../ui/format";
import { StealthTool } from "./stealth-tool";

const MAPS = { never: "Never seen", share: "Time seen", gap: "Longest gap" };
type MapName = keyof typeof MAPS;
const MOST_ROWS = 100;

/** Where the guards do not look, and for how long. */
export class GapTool extends StealthTool {
  readonly hint = "Click a spot to see when it is watched.";
  readonly options = new Options(
    { map: "gap" as MapName, spot: "" },
    { map: Object.keys(MAPS) as MapName[] },
    this.bench.changed,
  );
  readonly #gaps: Query<"gaps"> = this.bench.query("background");
  readonly #seen: Query<"seen"> = this.bench.query("live");
  readonly #parsed = memo(placeIn);
  /** The same object for as long as only the player's part of the scene changes. */
  readonly #brief = memo(
    (guards: Guard[], span: number | undefined, settings: Settings, questions: Questions): Brief => ({
      markers: { cameras: [], teams: [], marks: [], stealth: { guards, span } },
      settings,
      questions,
    }),
  );
  readonly #chart = memo((found: SeenResponse | undefined, palette: Palette): ChartSpec | undefined => {
    const point = found?.points[0];
    if (!found || !point) return undefined;
    const x = [0, ...point.seen.flat(), found.span.seconds];
    const y = x.map((_, i) => Number(i % 2 === 1 && i < x.length - 1));
    // Where a sighting begins at 0 or lasts to the end, the later of the two values counts.
    const kept = x.map((time, i) =>
      i === x.length - 1 ? time > (x[i - 1] ?? 0) : time < (x[i + 1] ?? 0) || i === x.length - 2,
    );
    const curve = {
      name: "Seen",
      colour: palette.blind,
      strong: true,
      x: x.filter((_, i) => kept[i]),
      y: y.filter((_, i) => kept[i]),
    };
    return {
      title: "When the spot is seen",
      note: "",
      span: found.span.seconds,
      format: duration,
      stepped: true,
      curves: [curve],
    };
  });

  override get needsFooting(): boolean {
    return this.bench.selected?.startsWith("waypoint") ?? false;
  }

  get #spot(): Place | undefined {
    return this.#parsed(this.options.values.spot);
  }

  get chart(): (() => ChartSpec | undefined) | undefined {
    return this.#seen.value?.points[0] ? () => this.#chart(this.#seen.value, this.bench.palette) : undefined;
  }

  protected get seconds(): number {
    return this.ready ? (this.patrols.value?.span.seconds ?? 0) : 0;
  }

  protected ask(): void {
    const [{ snapshot, scene, questions }, spot] = [this.bench.project, this.#spot];
    const brief = this.#brief(this.stealth.guards, this.stealth.span, scene.settings, questions);
    if (this.ready) this.#gaps.want(snapshot, [brief], () => ({ type: "gaps", brief, picture: true }));
    else this.#gaps.clear();
    if (this.ready && spot)
      this.#seen.want(snapshot, [brief, spot], () => ({ type: "seen", brief, points: [spot] }));
    else this.#seen.clear();
  }

  protected answers(): Work[] {
    return [this.#gaps, this.#seen];
  }

  place(place: Place): void {
    this.bench.selected = "spot";
    this.options.set({ spot: JSON.stringify(place) });
  }

  override markers(): Marker[] {
    const at = this.#spot;
    const own = at && {
      id: "spot",
      at,
      move: (place: Place) => this.place(place),
      remove: () => this.options.set({ spot: "" }),
    };
    return [...super.markers(), ...(own ? [own] : [])];
  }

  protected finding(): Lead {
    const found = this.#gaps.value;
    if (!found) return [this.#gaps.error ? "–" : "…", "No answer yet."];
    const [{ never_seen, share_seen, longest_gap, span }, unit] = [
      found,
      this.bench.project.scene.settings.metres_per_unit,
    ];
    const within = span.repeats ? "" : ` in the first ${duration(span.seconds)}`;
    const never = `≈ ${percent(never_seen.share, 0)}`;
    if (this.options.values.map === "share")
      return [
        `≈ ${percent(share_seen.mean ?? 0, 0)}`,
        `of the time, an average spot is seen${within}. The most watched is seen for ${percent(share_seen.most ?? 0, 0)} of it.`,
      ];
    if (this.options.values.map === "never" || longest_gap.mean == null)
      return [
        never,
        `of the floor is never seen${within}, which is ${squareMetres(never_seen.area * unit ** 2)}.`,
      ];
    return [
      `≈ ${duration(longest_gap.most ?? 0)}`,
      `is the longest gap${within} where guards look, and ${duration(longest_gap.mean)} that of an average spot. ${never} of the floor is never seen.`,
    ];
  }

  panel(): TemplateResult {
    const [{ options }, found] = [this, this.#gaps.value];
    const unit = this.bench.project.scene.settings.metres_per_unit;
    return html`${choice("Map", Object.entries(MAPS) as [MapName, string][], options.values.map, (map) => options.set({ map }))}
      ${found ? html`<p class="note">Sampled at ${count(found.sample_count, "point")}, ${metres(found.spacing * unit)} apart.</p>` : nothing}
      ${this.#spotPanel()}
      <section>${this.spanField(this.ready ? this.patrols.value?.span : undefined)}</section>`;
  }

  exports(): DataExport[] {
    const asked = this.#gaps.request;
    return [
      { title: "Samples", format: "csv", requests: [asked && { ...asked, picture: false }] },
      { title: "The spot's sightings", format: "csv", requests: [this.#seen.request] },
    ];
  }

  override legend(): Key[] {
    const [{ palette }, { map }] = [this.bench, this.options.values];
    if (!this.#gaps.value) return super.legend();
    const heat =
      map === "never"
        ? []
        : heatKeys(
            this.#scale,
            map === "share" ? (share) => (share > 0 ? percent(share, 0) : "Barely") : duration,
          );
    return [{ text: "Never seen", colour: palette.blind, look: "fill" }, ...heat, ...super.legend()];
  }

  protected override paintFloor({ painter, palette }: Sheet): void {
    const [found, { map }] = [this.#gaps.value, this.options.values];
    const figures = found && { never: undefined, share: found.share_seen, gap: found.longest_gap }[map];
    painter.heat(figures?.picture, {
      ramp: HEAT.map((colour) => rgba(colour)),
      scale: this.#scale,
      shown: [-1, 1e30],
    });
    painter.heat(found?.never_seen.picture, {
      ramp: HEAT.map(() => rgba(palette.blind)),
      scale: [0, 1],
      shown: [0.5, 2],
    });
  }

  /** A fill would change the heat map's colours. */
  protected override paintCone(sheet: Sheet, fan: Float64Array | undefined, colour: string): void {
    sheet.painter.fill(fan, { colour: rgba(sheet.palette.paper, 0.12), ink: rgba(sheet.palette.paper, 0.6) });
    sheet.painter.stroke(fan, "rims", { colour: rgba(colour), width: 2 });
  }

  protected override paintLines({ painter, palette }: Sheet): void {
    painter.discs(
      this.#spot ? [this.#spot] : [],
      [rgba(palette.paper), 19],
      [rgba(palette.ink), 15],
      [rgba(palette.paper), 7],
    );
  }

  get #scale(): [number, number] {
    const found = this.#gaps.value;
    return [0, (this.options.values.map === "gap" ? found?.longest_gap : found?.share_seen)?.most || 1];
  }

  #spotPanel(): TemplateResult | typeof nothing {
    const point = this.#seen.value?.points[0];
    if (!point) return nothing;
    const sightings = point.guards.flatMap(([name, seen]) => seen.map(([from, to]) => ({ name, from, to })));
    const row = ({ name, from, to }: (typeof sightings)[number]): TemplateResult =>
      html`<tr @click=${() => [this.clock.seek(from + 0.01), this.bench.changed()]}><th scope="row"><button class="plain">${name}</button></th><td>${from.toFixed(2)} s</td><td>${to.toFixed(2)} s</td></tr>`;
    const list = html`<details>
      <summary>Sightings <small>${sightings.length}</small></summary>
      <table class="results" aria-label="Sightings">
        <thead><tr><th scope="col">Guard</th><th scope="col">From</th><th scope="col">To</th></tr></thead>
        <tbody>${sightings
          .sort((a, b) => a.from - b.from)
          .slice(0, MOST_ROWS)
          .map(row)}</tbody>
      </table>
      ${sightings.length > MOST_ROWS ? html`<p class="note">Export lists them all.</p>` : nothing}
    </details>`;
    return html`<section aria-label="The spot">
      <h3>The spot<button class="link" @click=${() => this.options.set({ spot: "" })}>Clear</button></h3>
      ${point.longest_gap == null ? html`<p>It is never seen.</p>` : html`<p>It is seen for ${percent(point.share_seen)} of the time, and its longest gap is ${duration(point.longest_gap)}.</p>${list}`}
    </section>`;
  }
}
