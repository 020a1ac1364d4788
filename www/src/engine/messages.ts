import type { Choices, Imported, Level, Request, Response, Settings } from "../../generated/api";

/** All that an engine is built from. */
export interface Snapshot {
  /** The same through all edits of one level. */
  id: string;
  level: Level;
  settings: Settings;
}

export type Kind = Request["type"];
export type RequestOf<K extends Kind> = Extract<Request, { type: K }>;
export type ResponseOf<K extends Kind> = Extract<Response, { type: K }>;

export type ToWorker =
  | { type: "module"; module: WebAssembly.Module }
  /** Later requests are about this snapshot. Earlier ones are dropped. */
  | { type: "snapshot"; snapshot: Snapshot }
  | { type: "ask"; id: number; request: Request }
  | { type: "open"; id: number; files: File[]; choices: Choices }
  | { type: "cancel"; id: number };

export type FromWorker =
  | { type: "progress"; id: number; share: number }
  | { type: "done"; id: number; result: Response | Imported }
  | { type: "refused"; id: number; message: string; wantsFile: boolean }
  /** The worker cannot go on. */
  | { type: "fault"; message: string };
