/** V8 makes a substring of more than 12 units a view, which would keep the whole of its source alive. */
export const detached = (text: string): string => (text.length > 12 ? JSON.parse(JSON.stringify(text)) : text);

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

/** A network is built several times just to list its parameters, so its tables wait until they are first used. */
export function lazily<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
