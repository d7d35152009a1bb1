/** Remembers the results for up to `limit` short strings, and starts afresh when it is full. */
export function memoized<Result>(compute: (key: string) => Result, limit = 30_000): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    // V8 makes a longer substring a view, which would keep the whole of its source alive.
    const own = key.length > 12 ? JSON.parse(JSON.stringify(key)) : key;
    const result = compute(own);
    if (results.size >= limit) results.clear();
    if (key.length <= 64) results.set(own, result);
    return result;
  };
}
