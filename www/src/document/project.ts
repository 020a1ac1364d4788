import type { Imported, Level, Markers, Repair, Scene, Settings } from "../../generated/api";
import type { Snapshot } from "../engine/messages";
import { memo } from "../memo";
import { History } from "./history";

/** The open scene, and its undo history. Scenes are never changed in place. */
export class Project {
  readonly history: History<Imported>;
  readonly #changed: () => void;
  readonly #snapshot = memo(
    (level: Level, radius: number, speed: number): Snapshot => ({
      level,
      settings: { metres_per_unit: 1, speed, radius },
    }),
  );

  constructor(first: Imported, changed: () => void) {
    this.history = new History(first);
    this.#changed = changed;
  }

  get scene(): Scene {
    return this.history.now.scene;
  }

  get importRepairs(): Repair[] {
    return this.history.now.repairs;
  }

  /** Walking speed in the level's units a second. */
  get pace(): number {
    return this.scene.settings.speed / this.scene.settings.metres_per_unit;
  }

  /** The same object for as long as no distance can have changed. Only links make one depend on pace. */
  get snapshot(): Snapshot {
    const { level, settings } = this.scene;
    return this.#snapshot(level, settings.radius, level.links.length > 0 ? this.pace : 1);
  }

  /** Undo brings the last level back, with its markers. */
  replace(imported: Imported): void {
    this.history.push(imported);
    this.#changed();
  }

  setMarkers(change: Partial<Markers>, gesture?: unknown): void {
    this.#edit({ markers: { ...this.scene.markers, ...change } }, gesture);
  }

  setSettings(change: Partial<Settings>): void {
    this.#edit({ settings: { ...this.scene.settings, ...change } });
  }

  #edit(change: Partial<Scene>, gesture?: unknown): void {
    this.history.push({ ...this.history.now, scene: { ...this.scene, ...change } }, gesture);
    this.#changed();
  }
}
