// Keeping strings, and results by string, without keeping the text that they were cut from.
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
