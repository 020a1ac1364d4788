import type { Choices, Imported } from "../../generated/api";
import type { FromWorker, Kind, RequestOf, ResponseOf, Snapshot, ToWorker } from "./messages";

/** How a task ended. One that is cancelled, or outlived by its snapshot, is dropped. */
export type Outcome<T> = { value: T } | { error: string; wantsFile?: boolean } | { dropped: true };

export interface Ticket<T> {
  outcome: Promise<Outcome<T>>;
  cancel(): void;
}

interface Waiter {
  settle(outcome: Outcome<unknown>): void;
  progress?: (share: number) => void;
}

/** One worker, started when first needed and replaced if it fails. */
export class Lane {
  readonly #module: WebAssembly.Module;
  readonly #waiters = new Map<number, Waiter>();
  #worker: Worker | undefined;
  #snapshot: Snapshot | undefined;
  #lastId = 0;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  ask<K extends Kind>(
    snapshot: Snapshot,
    request: RequestOf<K>,
    progress?: Waiter["progress"],
  ): Ticket<ResponseOf<K>> {
    if (snapshot !== this.#snapshot) {
      this.#settleAll({ dropped: true });
      this.#post({ type: "snapshot", snapshot });
      this.#snapshot = snapshot;
    }
    return this.#begin((id) => ({ type: "ask", id, request }), progress);
  }

  open(files: File[], choices: Choices): Ticket<Imported> {
    return this.#begin((id) => ({ type: "open", id, files, choices }));
  }

  /** Ends the worker at once, even in the middle of a step, and frees its memory. */
  stop(outcome: Outcome<never> = { dropped: true }): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#snapshot = undefined;
    this.#settleAll(outcome);
  }

  #begin<T>(message: (id: number) => ToWorker, progress?: Waiter["progress"]): Ticket<T> {
    const id = ++this.#lastId;
    const outcome = new Promise<Outcome<unknown>>((settle) => this.#waiters.set(id, { settle, progress }));
    this.#post(message(id));
    const cancel = (): void => {
      if (this.#waiters.has(id)) this.#post({ type: "cancel", id });
      this.#settle(id, { dropped: true });
    };
    return { outcome: outcome as Promise<Outcome<T>>, cancel };
  }

  #post(message: ToWorker): void {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => this.#receive(data);
      this.#worker.onerror = (event): void =>
        this.#receive({ type: "fault", message: event.message ?? "it did not load" });
      this.#worker.postMessage({ type: "module", module: this.#module } satisfies ToWorker);
    }
    this.#worker.postMessage(message);
  }

  #receive(message: FromWorker): void {
    if (message.type === "progress") this.#waiters.get(message.id)?.progress?.(message.share);
    else if (message.type === "done") this.#settle(message.id, { value: message.result });
    else if (message.type === "refused")
      this.#settle(message.id, { error: message.message, wantsFile: message.wantsFile });
    else
      this.stop({
        error: `the analysis stopped on a fault in Levelscope, and your level is untouched (${message.message})`,
      });
  }

  #settle(id: number, outcome: Outcome<unknown>): void {
    this.#waiters.get(id)?.settle(outcome);
    this.#waiters.delete(id);
  }

  #settleAll(outcome: Outcome<never>): void {
    for (const id of this.#waiters.keys()) this.#settle(id, outcome);
  }
}
