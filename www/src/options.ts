import type { ToolOption } from "../generated/api";

type Values = Record<string, ToolOption>;

/** A tool's choices. They travel in links, which anyone may have written. */
export class Options<T extends Values> {
  /** Replaced, and never changed in place. */
  values: T;

  constructor(
    private readonly defaults: T,
    /** The words that a text may be, if not any. Numbers are 0 or more. */
    private readonly words: { [K in keyof T]?: readonly T[K][] },
    private readonly changed: () => void,
  ) {
    this.values = defaults;
  }

  set(change: Partial<T>): void {
    this.values = { ...this.values, ...change };
    this.changed();
  }

  /** Those that are not at their defaults, if any. */
  save(): Values | undefined {
    const changed = Object.entries(this.values).filter(([key, value]) => value !== this.defaults[key]);
    return changed.length > 0 ? Object.fromEntries(changed) : undefined;
  }

  restore(saved: Partial<Values> = {}): void {
    const pick = ([key, usual]: [string, ToolOption]): [string, ToolOption] => {
      const value = saved[key];
      const words: readonly unknown[] | undefined = this.words[key];
      const valid =
        typeof value === typeof usual &&
        (words?.includes(value) ?? (typeof value !== "number" || value >= 0));
      return [key, valid && value !== undefined ? value : usual];
    };
    this.set(Object.fromEntries(Object.entries(this.defaults).map(pick)) as T);
  }
}
