// Keeps every level that the user has touched in IndexedDB, in the scene file's format.
import { type IDBPDatabase, openDB } from "idb";
import type { Revision, Scene, Viewing } from "../../generated/api";
import { readScene, sceneHeader } from "../../generated/levelscope.js";
import { newId, type Version } from "./project";

/** Short, as a write that starts while the page unloads may never finish. */
const DELAY_MS = 200;
/** Holds the key of what this tab shows, so that a reload comes back to it. */
const TAB_KEY = "levelscope.open";
/** Holds its tool and that tool's options. */
const TAB_VIEW = "levelscope.view";

export interface Saved {
  key: string;
  name: string;
  time: number;
  /** Changes with every write, which tells a tab that another has been at its level. */
  stamp: string;
  linked?: boolean;
}

export class Autosave {
  /** Newest first. */
  saved: Saved[] = [];
  /** Why the last write failed. */
  error: string | undefined;
  readonly #changed: () => void;
  /** Where each level that this tab has held is stored, and what was last written there. */
  readonly #slots = new Map<string, { key: string; stamp?: string; scene?: Scene; baseline?: Revision }>();
  readonly #waiting = new Map<string, Version>();
  #database: Promise<IDBPDatabase> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #writing: Promise<void> = Promise.resolve();
  #watched: Version | undefined;

  constructor(
    changed: () => void,
    private readonly baselineOf: (id: string) => Revision | undefined,
  ) {
    this.#changed = changed;
  }

  /** Whether closing the page now would lose an edit. */
  get unsaved(): boolean {
    return this.#waiting.size > 0;
  }

  /** Call it whenever the scene may have changed. */
  watch(version: Version): void {
    if (version === this.#watched) return;
    const switched = version.id !== this.#watched?.id;
    this.#watched = version;
    const { id, scene, pristine } = version;
    const slot = this.#slots.get(id);
    if (slot?.scene === scene || (pristine && !slot)) this.#waiting.delete(id);
    else this.#waiting.set(id, version);
    if (switched) this.#remember();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), DELAY_MS);
  }

  flush(): Promise<void> {
    this.#writing = this.#writing.then(async () => {
      try {
        for (const version of this.#waiting.values()) await this.#write(version);
        this.error = undefined;
      } catch (error) {
        const full = error instanceof DOMException && error.name === "QuotaExceededError";
        this.error = full
          ? "This browser's storage is full."
          : "This browser does not let the page store anything.";
      }
      // It is only a convenience, so a store with no room for it is no fault.
      await this.#keepBaseline().catch(() => {});
      await this.refresh();
    });
    return this.#writing;
  }

  async refresh(): Promise<void> {
    const all: Saved[] = await this.#open()
      .then((database) => database.getAll("index"))
      .catch(() => []);
    this.saved = all.sort((a, b) => b.time - a.time);
    this.#changed();
  }

  /** What to open on arrival: what this tab last showed or, in a new tab, the latest work. */
  async first(): Promise<Saved | undefined> {
    await this.refresh();
    const key = tabStorage()?.getItem(TAB_KEY);
    return typeof key === "string" ? this.saved.find((saved) => saved.key === key) : this.saved[0];
  }

  /** How this tab showed its level when it was last left. */
  async tabView({ key }: Saved): Promise<Viewing | undefined> {
    const text = tabStorage()?.getItem(TAB_KEY) === key && tabStorage()?.getItem(TAB_VIEW);
    return text
      ? { ...JSON.parse(text), baseline: await (await this.#open()).get("scenes", baselineKey(key)) }
      : undefined;
  }

  keepView({ tool, options }: Viewing): void {
    tabStorage()?.setItem(TAB_VIEW, JSON.stringify({ tool, options }));
  }

  /** Stores the open level's baseline, if the level itself is stored. */
  async #keepBaseline(): Promise<void> {
    const id = this.#watched?.id ?? "";
    const [slot, baseline] = [this.#slots.get(id), this.baselineOf(id)];
    if (!slot || slot.baseline === baseline) return;
    slot.baseline = baseline;
    await (await this.#open()).put("scenes", baseline, baselineKey(slot.key));
  }

  /** Throws if the scene cannot be read, and leaves it as it is. */
  async load(key: string): Promise<Version> {
    await this.flush();
    const transaction = (await this.#open()).transaction(["index", "scenes"]);
    const [saved, file] = await Promise.all(
      ["index", "scenes"].map((store) => transaction.objectStore(store).get(key)),
    );
    if (!saved) throw new Error("another tab has deleted it");
    const version = { id: newId(), scene: readScene(file), repairs: [], linked: saved.linked };
    this.#slots.set(version.id, { key, stamp: saved.stamp, scene: version.scene });
    return version;
  }

  async remove(key: string): Promise<void> {
    const transaction = (await this.#open()).transaction(["index", "scenes"], "readwrite");
    await Promise.all([
      ...["index", "scenes"].map((store) => transaction.objectStore(store).delete(key)),
      transaction.objectStore("scenes").delete(baselineKey(key)),
      transaction.done,
    ]);
    await this.flush();
  }

  isOpen(key: string): boolean {
    return this.#slots.get(this.#watched?.id ?? "")?.key === key;
  }

  async #write({ id, scene, linked }: Version): Promise<void> {
    const transaction = (await this.#open()).transaction(["index", "scenes"], "readwrite");
    const [index, slot] = [transaction.objectStore("index"), this.#slots.get(id)];
    const put = async (): Promise<Saved> => {
      const stored: Saved | undefined = slot && (await index.get(slot.key));
      // If another tab has written there since, both keep their work: this one moves to a copy.
      const key = slot && stored?.stamp === slot.stamp ? slot.key : newId();
      const saved = { key, name: scene.name, time: Date.now(), stamp: newId(), linked };
      await transaction.objectStore("scenes").put({ ...sceneHeader(), ...scene }, key);
      await index.put(saved, key);
      return saved;
    };
    const [{ key, stamp }] = await Promise.all([put(), transaction.done]);
    this.#slots.set(id, { key, stamp, scene, baseline: slot?.key === key ? slot.baseline : undefined });
    if (this.#waiting.get(id)?.scene === scene) this.#waiting.delete(id);
    // An undo during the write went back to what was stored before it.
    if (this.#watched?.id === id && this.#watched.scene !== scene) this.#waiting.set(id, this.#watched);
    this.#remember();
  }

  #remember(): void {
    tabStorage()?.setItem(TAB_KEY, this.#slots.get(this.#watched?.id ?? "")?.key ?? "");
  }

  async #open(): Promise<IDBPDatabase> {
    this.#database ??= openDB("levelscope", 1, {
      upgrade(database) {
        for (const store of ["index", "scenes"]) database.createObjectStore(store);
      },
    });
    return this.#database;
  }
}

function baselineKey(key: string): string {
  return `${key} baseline`;
}

/** Merely naming it throws where storage is blocked. */
function tabStorage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}
