export function sameItems(a: readonly unknown[] | undefined, b: readonly unknown[]): boolean {
  return a?.length === b.length && a.every((item, i) => Object.is(item, b[i]));
}

/** Remembers the last result, so that the same arguments give the very same object. */
export function memo<A extends unknown[], R>(make: (...args: A) => R): (...args: A) => R {
  let last: { args: A; result: R } | undefined;
  return (...args) => {
    if (!last || !sameItems(last.args, args)) last = { args, result: make(...args) };
    return last.result;
  };
}
