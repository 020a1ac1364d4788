import type { Response } from "../../generated/api";
import type { Errands, FromWorker, Kind, RequestOf, ResponseOf, Snapshot, ToWorker } from "./messages";
import { compiled } from "./modules";
// Inlined, as a browser starts no worker from another origin's file.
import InlineWorker from "./worker?worker&inline";

/** How a task ended. One that is cancelled, or outlived by its snapshot, is dropped. */
export type Outcome<T> = { value: T } | { error: string; wantsFile?: string } | { dropped: true };

export interface Ticket<T> {
  outcome: Promise<Outcome<T>>;
  cancel(): void;
}

/** Throws unless the task ends with a value. */
export async function resultOf<T>(ticket: Ticket<T>): Promise<T> {
  const outcome = await ticket.outcome;
  if ("value" in outcome) return outcome.value;
  throw new Error("error" in outcome ? outcome.error : "it was interrupted");
}

/** Runs one errand on a worker of its own. */
export function once<N extends keyof Errands>(
  name: N,
  ...args: Parameters<Errands[N]>
): Promise<Awaited<ReturnType<Errands[N]>>> {
  const lane = new Lane();
  return resultOf(lane.run(name, ...args)).finally(() => lane.stop());
}

interface Waiter {
  outcome: Promise<unknown>;
  settle(outcome: Outcome<unknown>): void;
  progress?: (share: number, best: Response | null) => void;
}

/** One worker, started when first needed and replaced if it fails. */
export class Lane {
  onErrandProgress: (share: number) => void = () => {};
  readonly #waiters = new Map<number, Waiter>();
  #worker: Worker | undefined;
  #snapshot: Snapshot | undefined;
  #lastId = 0;

  get idle(): boolean {
    return this.#waiters.size === 0;
  }

  /** Resolves when all that is now under way has ended. */
  async drained(): Promise<void> {
    await Promise.all([...this.#waiters.values()].map((waiter) => waiter.outcome));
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

  run<N extends keyof Errands>(
    name: N,
    ...args: Parameters<Errands[N]>
  ): Ticket<Awaited<ReturnType<Errands[N]>>> {
    return this.#begin(
      (id) => ({ type: "errand", id, name, args }),
      (share) => this.onErrandProgress(share),
    );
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
    const { promise: outcome, resolve: settle } = Promise.withResolvers<Outcome<unknown>>();
    this.#waiters.set(id, { outcome, settle, progress });
    this.#post(message(id));
    const cancel = (): void => {
      if (this.#waiters.has(id)) this.#post({ type: "cancel", id });
      this.#settle(id, { dropped: true });
    };
    return { outcome: outcome as Promise<Outcome<T>>, cancel };
  }

  #post(message: ToWorker): void {
    if (!this.#worker) {
      this.#worker = new InlineWorker();
      this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => this.#receive(data);
      this.#worker.onerror = (event): void =>
        this.#receive({ type: "fault", message: event.message ?? "it did not load" });
    }
    this.#worker.postMessage(message);
  }

  #receive(message: FromWorker): void {
    const worker = this.#worker;
    if (message.type === "wants")
      compiled(message.name).then(
        (module) => worker?.postMessage({ type: "module", name: message.name, module } satisfies ToWorker),
        (error: Error) => worker === this.#worker && this.stop({ error: error.message }),
      );
    else if (message.type === "progress")
      this.#waiters.get(message.id)?.progress?.(message.share, message.best);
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
