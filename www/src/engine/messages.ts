import type {
  Choices,
  Guard,
  Imported,
  Level,
  Request,
  Response,
  Scenario,
  Scene,
  SceneLink,
  Settings,
  TrailReading,
} from "../../generated/api.js";

/** `first` has all that the first screen needs. The others load when a worker asks for them. */
export type ModuleName = "first" | "full" | "importer";

/** All that an engine is built from. */
export interface Snapshot {
  /** The same through all edits of one level. */
  id: string;
  level: Level;
  settings: Settings;
}

export type Kind = Request["type"];
export type RequestOf<K extends Kind> = Extract<Request, { type: K }>;
/** In a level with heights, `terms` says what is sampled, assumed or ignored. */
export type ResponseOf<K extends Kind> = Extract<Response, { type: K }> & { terms?: string };

/** What a worker does that needs no engine. */
export interface Errands {
  open(files: File[], choices: Choices, revises?: Scene): Promise<Imported>;
  readPatrols(files: File[], scene: Scene): Promise<Guard[][]>;
  readScenario(file: File): Promise<Scenario>;
  readTrails(file: File, columns: TrailReading["chosen"]): Promise<TrailReading>;
  writeScene(scene: Scene): Promise<string>;
  readLink(text: string): Promise<Scene>;
  writeLink(scene: Scene, length?: number): Promise<SceneLink>;
}

export type ToWorker =
  | { type: "module"; name: ModuleName; module: WebAssembly.Module }
  /** Later requests are about this snapshot. Earlier ones are dropped. */
  | { type: "snapshot"; snapshot: Snapshot }
  | { type: "ask"; id: number; request: Request }
  | { type: "errand"; id: number; name: keyof Errands; args: unknown[] }
  | { type: "cancel"; id: number };

export type FromWorker =
  | { type: "wants"; name: ModuleName }
  /** `best` is the best answer so far, if it has improved. */
  | { type: "progress"; id: number; share: number; best: Response | null }
  | { type: "done"; id: number; result: unknown }
  /** `wantsFile` names a file that would mend it. */
  | { type: "refused"; id: number; message: string; wantsFile?: string }
  /** The worker cannot go on. */
  | { type: "fault"; message: string };
