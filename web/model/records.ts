// A draft as the records of a key-value store. A correction rewrites only the record that holds its sentence.
import type { Draft, Entry } from "./draft.ts";

export type Records = Map<string | number, unknown>;

/** Each write holds up the page, so a record for every sentence would make a long file slow to open. */
const KEYS_PER_RECORD = 32;

export function recordsOf({ text, typing, entries, aside, ...rest }: Draft): Records {
  const keysOf = (own: readonly Entry[]): number[] => own.map(({ key }) => key);
  const outline = JSON.stringify({ ...rest, entries: keysOf(entries), aside: keysOf(aside) });
  const records: Records = new Map(Object.entries({ outline, text, typing }));
  for (const entry of [...entries, ...aside]) {
    const number = Math.floor(entry.key / KEYS_PER_RECORD);
    records.set(number, [...((records.get(number) as Entry[]) ?? []), entry]);
  }
  return records;
}

const isSame = (a: unknown, b: unknown): boolean =>
  Array.isArray(a) && Array.isArray(b) ? a.length === b.length && a.every((item, at) => item === b[at]) : a === b;

/** The records to be written. One that is to be deleted is undefined. */
export function changedRecords(before: Records, after: Records): Records {
  const changes: Records = new Map([...after].filter(([key, value]) => !isSame(before.get(key), value)));
  for (const key of before.keys()) if (!after.has(key)) changes.set(key, undefined);
  return changes;
}

export function draftFrom(records: Records): Draft | null {
  if (!records.has("outline")) return null;
  const outline = JSON.parse(records.get("outline") as string);
  const stored = [...records.values()].filter(Array.isArray).flat();
  const byKey = new Map(stored.map((entry: Entry) => [entry.key, entry]));
  const [entries, aside] = [outline.entries, outline.aside].map((keys: number[]) => keys.map((key) => byKey.get(key)));
  // A record is missing only if a write failed, as on a full disk. The other sentences are still worth having.
  const isWhole = !entries.includes(undefined);
  const text = isWhole ? records.get("text") : null;
  const typing = isWhole ? records.get("typing") : null;
  return { ...outline, text, typing, entries: entries.filter(Boolean), aside: aside.filter(Boolean) };
}
