const copied = (text: string): string => JSON.parse(JSON.stringify(text));

/** V8 makes a substring of more than 12 units a view, which would keep the whole of its source alive. */
export const detached = (text: string): string => (text.length > 12 ? copied(text) : text);

/** A substring has two bytes a unit if its source has any character outside Latin-1, which slows all work on it. */
export const narrowed = (text: string): string => (/[^\0-\xff]/.test(text) ? text : copied(text));

/** Remembers the results for up to `limit` short strings, and starts afresh when it is full. */
export function memoized<Result>(
  compute: (key: string) => Result,
  limit = 30_000,
  maxLength = 64,
): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const own = detached(key);
    const result = compute(own);
    if (results.size >= limit) results.clear();
    if (key.length <= maxLength) results.set(own, result);
    return result;
  };
}

/** Remembers a number from 0 to 254 for each UTF-16 unit, since a pattern with Unicode's properties is slow. */
export function byUnit(classify: (character: string) => number): (unit: number) => number {
  const classes = new Uint8Array(0x10000);
  return (unit) => {
    classes[unit] ||= 1 + classify(String.fromCharCode(unit));
    return classes[unit] - 1;
  };
}

/** A network is built several times just to list its parameters, so its tables wait until they are first used. */
export function lazily<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
