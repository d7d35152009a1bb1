// Keeping strings, and results by string, without keeping the text that they were cut from.
import { StringIndex } from "./string-index.ts";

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
  const [index, results] = [new StringIndex(limit), [] as Result[]];
  return (key) => {
    const known = key.length <= maxLength ? index.find(key) : -1;
    if (known >= 0) return results[known];
    const own = detached(key);
    const result = compute(own);
    if (key.length > maxLength) return result;
    if (index.size === limit) {
      index.clear();
      results.length = 0;
    }
    results[index.add(own)] = result;
    return result;
  };
}
