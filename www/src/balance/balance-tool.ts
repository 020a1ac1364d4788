import type { TemplateResult } from "lit";
import type { Work } from "../engine/query";
import type { Sheet } from "../map/sheet";
import type { Bench, Key, Marker, Pin, Placer, Tool } from "../tools/tool";
import { paintSpawns, spawnMarkers, spawnPins } from "./spawns";

/** A tool whose answers follow the teams' spawns, which can be dragged in it. */
export abstract class BalanceTool implements Tool, Placer {
  readonly placer = this;
  readonly needsFooting = true;
  abstract readonly hint: string;

  constructor(readonly bench: Bench) {}

  get stale(): boolean {
    return this.work()[0]?.lagging ?? false;
  }

  abstract sync(): void;
  /** The one that the lead rests on comes first. */
  abstract work(): Work[];
  abstract legend(): Key[];
  abstract panel(): TemplateResult;
  /** What lies on the floor, under the walls. */
  protected paintFloor?(sheet: Sheet): void;
  protected paintLines?(sheet: Sheet): void;

  markers(): Marker[] {
    return spawnMarkers(this.bench.project, this.bench.project.scene.markers.teams);
  }

  paint(sheet: Sheet): void {
    sheet.floor();
    this.paintFloor?.(sheet);
    sheet.walls();
    this.paintLines?.(sheet);
    paintSpawns(sheet, this.bench.project.scene.markers.teams, this.bench.selected);
  }

  pins(): Pin[] {
    return spawnPins(this.bench.project.scene.markers.teams);
  }
}
