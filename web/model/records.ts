// A draft as the records of a key-value store. Each sentence has its own, so that a correction rewrites only that one.
import type { Draft, Entry } from "./draft.ts";

export type Records = Map<string | number, unknown>;

export function recordsOf({ text, typing, entries, aside, ...rest }: Draft): Records {
  const keysOf = (own: readonly Entry[]): number[] => own.map(({ key }) => key);
  const outline = JSON.stringify({ ...rest, entries: keysOf(entries), aside: keysOf(aside) });
  const records: Records = new Map(Object.entries({ outline, text, typing }));
  for (const entry of [...entries, ...aside]) records.set(entry.key, entry);
  return records;
}

/** The records to be written. One that is to be deleted is undefined. */
export function changedRecords(before: Records, after: Records): Records {
  const changes: Records = new Map([...after].filter(([key, value]) => before.get(key) !== value));
  for (const key of before.keys()) if (!after.has(key)) changes.set(key, undefined);
  return changes;
}

export function draftFrom(records: Records): Draft | null {
  if (!records.has("outline")) return null;
  const outline = JSON.parse(records.get("outline") as string);
  const [entries, aside] = [outline.entries, outline.aside].map((keys: number[]) =>
    keys.map((key) => records.get(key)),
  );
  // A record is missing only if a write failed, as on a full disk. The other sentences are still worth having.
  const isWhole = !entries.includes(undefined);
  const text = isWhole ? records.get("text") : null;
  const typing = isWhole ? records.get("typing") : null;
  return { ...outline, text, typing, entries: entries.filter(Boolean), aside: aside.filter(Boolean) };
}
