import type { Imported, Level, Request, Response, Settings } from "../../generated/api";

/** All that an engine is built from. */
export interface Snapshot {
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
  | { type: "open"; id: number; file: File }
  | { type: "cancel"; id: number };

export type FromWorker =
  | { type: "progress"; id: number; share: number }
  | { type: "done"; id: number; result: Response | Imported }
  | { type: "refused"; id: number; message: string }
  /** The worker cannot go on. */
  | { type: "fault"; message: string };
