const MOST_STEPS = 200;

/** Undo and redo over immutable states. */
export class History<T> {
  #now: T;
  #past: T[] = [];
  #future: T[] = [];
  #gesture: unknown;

  constructor(first: T) {
    this.#now = first;
  }

  get now(): T {
    return this.#now;
  }

  /** Changes with each step, undo and redo, but not within a gesture. */
  get step(): unknown {
    return this.#gesture ?? this.#now;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** Changes in a row that name the same gesture make one step. */
  push(next: T, gesture?: unknown): void {
    if (gesture === undefined || gesture !== this.#gesture)
      this.#past = [...this.#past.slice(1 - MOST_STEPS), this.#now];
    this.#now = next;
    this.#future = [];
    this.#gesture = gesture;
  }

  undo(): void {
    this.#move(this.#past, this.#future);
  }

  redo(): void {
    this.#move(this.#future, this.#past);
  }

  #move(from: T[], to: T[]): void {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.#now);
    this.#now = state;
    this.#gesture = undefined;
  }
}
