import type {
  Brief,
  Choices,
  Level,
  Markers,
  Questions,
  Repair,
  Revision,
  Scene,
  Settings,
  Viewing,
} from "../../generated/api";
import type { Snapshot } from "../engine/messages";
import { memo } from "../memo";
import { History } from "./history";
import { followRenames } from "./renaming";

/** A scene at one moment. */
export interface Version {
  /** The same through all edits of one level. */
  id: string;
  scene: Scene;
  /** What its import mended. */
  repairs: Repair[];
  /** A sample or a blank level that has not been touched is not worth saving. */
  pristine?: boolean;
  /** It came from a link. */
  linked?: boolean;
  /** The host that it was fetched from. */
  host?: string;
}

/** A scene that has just been read. How it was shown is no part of the work on it, and is kept apart. */
export interface Opened {
  version: Version;
  view: Viewing | undefined;
}

const NO_QUESTIONS: Questions = { rules: [], formulas: [], ruler: [] };
export const NO_CHOICES: Choices = { layers: {}, floor_at: [] };

export function opened({ view, ...scene }: Scene, repairs: Repair[] = [], host?: string): Opened {
  return { version: { id: newId(), scene, repairs, host }, view };
}

export function hasFloor({ shapes, terrain }: Level): boolean {
  return shapes.length > 0 || terrain !== undefined;
}

/** Sight in such a level is by rays, and so depends on the scale and the eye too. */
const hasHeights = memo(
  ({ terrain, heights = [], shapes, walls }: Level) =>
    terrain !== undefined ||
    heights.length > 1 ||
    [...shapes, ...walls].some(({ height }) => height !== undefined),
);

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

export function blankScene(): Scene {
  return {
    name: "Untitled level",
    level: { shapes: [], walls: [], links: [] },
    markers: { cameras: [], teams: [], marks: [] },
    settings: { metres_per_unit: 1, speed: 5, radius: 0, y_down: false },
  };
}

/** The open scene, and its undo history. Scenes are never changed in place. */
export class Project {
  readonly history: History<Version>;
  readonly #changed: () => void;
  readonly #snapshot = memo(
    (id: string, level: Level, radius: number, speed: number): Snapshot => ({
      id,
      level,
      settings: { metres_per_unit: 1, speed, radius, y_down: false },
    }),
  );

  readonly #wholeSnapshot = memo(
    (id: string, level: Level, settings: Settings): Snapshot => ({ id, level, settings }),
  );
  readonly #brief = memo(
    (markers: Markers, settings: Settings, questions: Questions): Brief => ({ markers, settings, questions }),
  );
  /** What each level is compared with, by its id. */
  readonly #baselines = new Map<string, Revision>();

  constructor(first: Version, changed: () => void) {
    this.history = new History(first);
    this.#changed = changed;
    this.#opened();
  }

  get questions(): Questions {
    return this.scene.questions ?? NO_QUESTIONS;
  }

  /** The same object for as long as only the level changes. */
  get brief(): Brief {
    return this.#brief(this.scene.markers, this.scene.settings, this.questions);
  }

  /** Until the user picks another, the level as it was opened. */
  get baseline(): Revision {
    return this.baselineOf(this.history.now.id) ?? this.scene;
  }

  baselineOf(id: string): Revision | undefined {
    return this.#baselines.get(id);
  }

  compareWith({
    name,
    level,
    markers,
    settings,
    questions,
    rules = questions?.rules ?? [],
  }: Revision & Partial<Scene>): void {
    this.#baselines.set(this.history.now.id, { name, level, markers, settings, rules });
    this.#changed();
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

  /** A link's time counts as a distance at walking pace, which is then no distance that anyone walks. */
  get hasLinks(): boolean {
    return this.scene.level.links.length > 0;
  }

  /** The same object for as long as no distance can have changed. Only links make one depend on pace. */
  get snapshot(): Snapshot {
    const { level, settings } = this.scene;
    if (hasHeights(level)) return this.#wholeSnapshot(this.history.now.id, level, settings);
    return this.#snapshot(this.history.now.id, level, settings.radius, this.hasLinks ? this.pace : 1);
  }

  /** Undo brings the last level back, with its markers. */
  replace(version: Version): void {
    this.history.push(version);
    this.#opened();
    this.#changed();
  }

  setMarkers(change: Partial<Markers>, gesture?: unknown): void {
    this.edit({ markers: { ...this.scene.markers, ...change } }, gesture);
  }

  setQuestions(change: Partial<Questions>, gesture?: unknown): void {
    this.edit({ questions: { ...this.questions, ...change } }, gesture);
  }

  setSettings(change: Partial<Settings>): void {
    this.edit({ settings: { ...this.scene.settings, ...change } });
  }

  /** The body keeps its radius in metres, and guards their ranges. */
  setScale(metres_per_unit: number): void {
    const { settings, markers } = this.scene;
    const [factor, { stealth }] = [settings.metres_per_unit / metres_per_unit, markers];
    const guards = stealth?.guards.map((guard) => ({ ...guard, range: guard.range && guard.range * factor }));
    this.edit({
      settings: { ...settings, metres_per_unit, radius: settings.radius * factor, scale_is_guess: false },
      markers: guards ? { ...markers, stealth: { ...stealth, guards } } : markers,
    });
  }

  edit(change: Partial<Scene>, gesture?: unknown): void {
    const changed = { ...this.scene, ...change };
    const questions = followRenames(this.scene, changed);
    this.history.push(
      { ...this.history.now, scene: questions ? { ...changed, questions } : changed, pristine: false },
      gesture,
    );
    this.#changed();
  }

  #opened(): void {
    if (!this.#baselines.has(this.history.now.id))
      this.compareWith({ ...this.scene, name: "the level was opened" });
  }
}
