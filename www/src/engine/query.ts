import { sameItems } from "../memo";
import type { Lane, Outcome } from "./lane";
import type { Kind, RequestOf, ResponseOf, Snapshot } from "./messages";

/** A job younger than this may finish though its inputs have moved on, so that a drag gets answers. */
const PATIENCE_MS = 120;
const NOTICEABLE_MS = 250;

/** What the page shows of work in progress. */
export interface Work {
  /** The answer in hand, if any, is for older inputs. */
  readonly pending: boolean;
  /** Pending, and with nothing to show meanwhile. */
  readonly awaited: boolean;
  /** Awaited, and no answer has come for long enough to notice. */
  readonly lagging: boolean;
  /** From 0 to 1, which means answered. */
  readonly progress: number;
  readonly error: string | undefined;
  /** What must be said beside the answer. */
  readonly terms?: string;
  /** Asks again after an error or a halt. */
  retry(): void;
  /** Gives up until the inputs change. */
  halt(): void;
  /** Forgets the question and its answer. */
  clear(): void;
}

/** One question whose answer follows its inputs. At most one request is out at a time. */
export class Query<K extends Kind> implements Work {
  #progress = 0;
  #lagging = false;
  #lagTimer: ReturnType<typeof setTimeout> | undefined;
  readonly #lane: Pick<Lane, "ask" | "stop">;
  readonly #changed: () => void;
  #wanted: { snapshot: Snapshot; inputs: unknown[]; request: () => RequestOf<K> } | undefined;
  #running: { inputs: unknown[]; began: number; early?: ResponseOf<K>; cancel(): void } | undefined;
  #answer: { snapshot: Snapshot; inputs: unknown[]; value?: ResponseOf<K>; error?: string } | undefined;

  constructor(
    lane: Pick<Lane, "ask" | "stop">,
    changed: () => void,
    private readonly quiet = false,
  ) {
    this.#lane = lane;
    this.#changed = changed;
  }

  /** May be for older inputs, but never for another level. */
  get value(): ResponseOf<K> | undefined {
    return this.#answer?.snapshot.id === this.#wanted?.snapshot.id ? this.#answer?.value : undefined;
  }

  get terms(): string | undefined {
    return this.value?.terms;
  }

  get pending(): boolean {
    return this.#wanted !== undefined && this.#answer?.inputs !== this.#wanted.inputs;
  }

  get lagging(): boolean {
    return this.awaited && this.#lagging;
  }

  get awaited(): boolean {
    return this.pending && !this.quiet && !this.early;
  }

  /** The best answer so far, of a search that is still running. */
  get early(): ResponseOf<K> | undefined {
    return this.#running?.inputs === this.#wanted?.inputs ? this.#running?.early : undefined;
  }

  get progress(): number {
    return this.pending ? this.#progress : Number(this.#answer !== undefined);
  }

  get error(): string | undefined {
    return this.pending ? undefined : this.#answer?.error;
  }

  /** Call it as often as you like: the request is made only when an input is another object. */
  want(snapshot: Snapshot, inputs: unknown[], request: () => RequestOf<K>): void {
    if (!this.isFor(snapshot, inputs)) this.#wanted = { snapshot, inputs: [snapshot, ...inputs], request };
    const running = this.#running;
    if (!running) this.#ask();
    else if (running.inputs !== this.#wanted?.inputs && performance.now() - running.began > PATIENCE_MS)
      running.cancel();
  }

  /** What it was last asked. */
  get request(): RequestOf<K> | undefined {
    return this.#wanted?.request();
  }

  /** Whether these are the inputs last wanted. */
  isFor(snapshot: Snapshot, inputs: unknown[]): boolean {
    return sameItems(this.#wanted?.inputs, [snapshot, ...inputs]);
  }

  clear(): void {
    this.#wanted = this.#answer = undefined;
    this.#running?.cancel();
  }

  /** Ends the worker, for a query that has a lane to itself. */
  release(): void {
    this.#lane.stop();
  }

  halt(): void {
    if (this.#wanted && this.pending) this.#answer = { ...this.#wanted, error: "you stopped this analysis" };
    this.#running?.cancel();
  }

  retry(): void {
    if (this.error) this.#answer = undefined;
  }

  #ask(): void {
    if (!this.#wanted || !this.pending) return;
    const { snapshot, inputs, request } = this.#wanted;
    const ticket = this.#lane.ask<K>(snapshot, request(), (share, best) => {
      this.#progress = share;
      if (best && this.#running) this.#running.early = best as ResponseOf<K>;
      this.#changed();
    });
    this.#progress = 0;
    this.#lagTimer ??= setTimeout(() => {
      this.#lagging = true;
      this.#changed();
    }, NOTICEABLE_MS);
    this.#running = { inputs, began: performance.now(), cancel: ticket.cancel };
    void ticket.outcome.then((outcome: Outcome<ResponseOf<K>>) => {
      this.#running = undefined;
      const answered = !("dropped" in outcome) && this.#wanted !== undefined;
      if (answered) this.#answer = { snapshot, inputs, ...outcome };
      if (answered || !this.pending) {
        clearTimeout(this.#lagTimer);
        this.#lagTimer = undefined;
        this.#lagging = false;
      }
      this.#changed();
    });
  }
}
