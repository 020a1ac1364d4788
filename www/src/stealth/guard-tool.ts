import type { TemplateResult } from "lit";
import type { Guard, Place, Waypoint } from "../../generated/api";
import type { Query, Work } from "../engine/query";
import { rowsBetween } from "../map/lifts";
import { rgba } from "../map/palette";
import type { Sheet } from "../map/sheet";
import type { DataExport, Lead, Marker, Pin } from "../tools/tool";
import { count, duration } from "../ui/format";
import { guardPanel } from "./guard-panel";
import { marked, StealthTool } from "./stealth-tool";

const HANDLE_PIXELS = 36;
const FACINGS = Array.from({ length: 24 }, (_, i) => 15 * i - 165);
const CAMERA = { turn_rate: 30, fov: 50, sweep: 90 };

/** Lays out patrols and sweeping cameras. */
export class GuardTool extends StealthTool {
  /** Whether the next click places a camera. */
  addsCamera = false;
  /** Where a new camera hangs, until it is known which way it sees most. */
  #camera: Place | undefined;
  readonly #outlooks: Query<"view"> = this.bench.query("live");

  get hint(): string {
    if (this.addsCamera) return "Click where the camera hangs.";
    return this.extended
      ? `Click to add a waypoint to ${this.extended.name}. Press Esc when the patrol is done.`
      : "Click on the floor to start a patrol, or on a waypoint to change its guard.";
  }

  /** A camera may hang on a wall, where no walker fits. */
  override get needsFooting(): boolean {
    return !this.addsCamera && this.chosen?.guard.sweep === undefined;
  }

  /** The selected waypoint, and its guard. */
  get chosen(): { guard: Guard; index: number; waypoint: Waypoint; number: number } | undefined {
    const [index = -1, number = -1] =
      this.bench.selected
        ?.match(/^waypoint (\d+) (\d+)$/)
        ?.slice(1)
        .map(Number) ?? [];
    const guard = this.stealth.guards[index];
    const waypoint = guard?.waypoints[number];
    return guard && waypoint && { guard, index, waypoint, number };
  }

  /** The guard that a click adds a waypoint to. */
  get extended(): Guard | undefined {
    const guard = this.chosen?.guard;
    return guard?.circuit === "timed" || guard?.sweep !== undefined ? undefined : guard;
  }

  protected get seconds(): number {
    return this.longestRound;
  }

  protected ask(): void {
    const [place, blank] = [this.#camera, this.patrols.value?.blank];
    if (!place || !blank) return;
    const cameras = FACINGS.map((heading) => ({
      place,
      lens: { heading, range: blank.range, fov: CAMERA.fov + CAMERA.sweep },
    }));
    this.#outlooks.want(this.bench.project.snapshot, [place], () => ({
      type: "view",
      cameras,
      shapes: false,
    }));
    if (this.#outlooks.pending) return;
    const areas = this.#outlooks.value?.areas.map((area) => area ?? 0) ?? [];
    this.#camera = undefined;
    this.add([
      {
        ...blank,
        ...CAMERA,
        name: "Camera",
        waypoints: [{ place, facing: FACINGS[areas.indexOf(Math.max(...areas))], wait: 1 }],
      },
    ]);
  }

  protected answers(): Work[] {
    return [];
  }

  leave(): void {
    this.#camera = undefined;
    this.addsCamera = false;
  }

  place(place: Place): void {
    const [{ chosen, addsCamera }, blank] = [this, this.patrols.value?.blank];
    this.addsCamera = false;
    if (chosen && this.extended && !addsCamera) {
      this.setGuard(chosen.index, {
        waypoints: chosen.guard.waypoints.toSpliced(chosen.number + 1, 0, { place }),
      });
      this.choose(chosen.index, chosen.number + 1);
    } else if (addsCamera) {
      this.#camera = place;
      this.bench.changed();
    } else if (blank) this.add([{ ...blank, waypoints: [{ place }] }]);
  }

  setWaypoint(change: Partial<Waypoint>, gesture?: unknown): void {
    if (!this.chosen) return;
    const { guard, index, waypoint, number } = this.chosen;
    this.setGuard(index, { waypoints: guard.waypoints.with(number, { ...waypoint, ...change }) }, gesture);
  }

  override markers(): Marker[] {
    const [handle, waypoint] = [this.#handle, this.chosen?.waypoint];
    if (!handle || !waypoint) return super.markers();
    const move = ({ at }: Place, gesture: unknown): void => {
      // A table's heading may have passed 360, and keeps its number of turns.
      const [turned, old] = [degrees(waypoint.place, at), waypoint.facing ?? 0];
      this.setWaypoint({ facing: Math.round(turned + 360 * Math.round((old - turned) / 360)) }, gesture);
    };
    return [...super.markers(), { id: "facing", owner: this.bench.selected, at: handle, move }];
  }

  protected finding(): Lead {
    const [{ guards }, span] = [this.stealth, this.patrols.value?.span];
    if (!span) return ["…", "No answer yet."];
    if (this.patrols.value?.guards.every(({ still, period }) => still || !period))
      return [count(guards.length, "guard"), guards.length > 1 ? "stand still." : "stands still."];
    if (guards.length === 1) return [duration(this.longestRound), `for a round of ${guards[0]?.name}.`];
    return [
      count(guards.length, "guard"),
      `keep watch. The longest round takes ${duration(this.longestRound)}.`,
    ];
  }

  override lead(): Lead {
    return this.stealth.guards.length > 0
      ? super.lead()
      : ["No guards", "yet. Click on the floor to lay out a patrol."];
  }

  panel(): TemplateResult {
    return guardPanel(this);
  }

  exports(): DataExport[] {
    const requests = [this.ready ? this.patrols.request : undefined];
    return [
      { title: "Patrol tables", format: "csv", requests },
      { title: "Patrols", format: "geojson", requests },
    ];
  }

  override pins(): Pin[] {
    const waypoints = this.chosen ? marked(this.chosen.guard) : [];
    const numbers = waypoints.map(
      ({ place, wait }, i): Pin => ({
        text: `${i + 1}${wait ? ` · ${duration(wait)}` : ""}`,
        at: place,
        look: "tag later",
      }),
    );
    return [...super.pins(), ...(waypoints.length > 1 ? numbers : [])];
  }

  protected override paintLines({ painter, palette }: Sheet): void {
    const [handle, waypoint] = [this.#handle, this.chosen?.waypoint];
    if (!handle || !waypoint) return;
    const ends = [waypoint.place, handle].map((end) => painter.positionOf(end));
    painter.stroke(rowsBetween([ends]), "lines", { colour: rgba(palette.ink), width: 1.5 });
    painter.discs([handle], [rgba(palette.ink), 11], [rgba(palette.paper), 7]);
  }

  /** Dragging it turns the selected waypoint's facing. */
  get #handle(): Place | undefined {
    const { place, facing } = this.chosen?.waypoint ?? {};
    if (!place || facing === undefined) return undefined;
    const [reach, angle] = [HANDLE_PIXELS / this.bench.viewport.scale, (facing * Math.PI) / 180];
    return { ...place, at: [place.at[0] + reach * Math.cos(angle), place.at[1] + reach * Math.sin(angle)] };
  }
}

function degrees({ at }: Place, [x, y]: [number, number]): number {
  return (Math.atan2(y - at[1], x - at[0]) * 180) / Math.PI;
}
