// All that is saved, as the records of a key-value store. A correction rewrites only the record that holds its sentence.
import type { Draft, Entry } from "./draft.ts";
import type { Query } from "./listing.ts";
import type { Cell } from "./marks.ts";

/** A place is a word, by its sentence's key and its own id. The id 0 stands for the whole sentence. */
export type Place = { key: number; id: number };

/** Something that has been typed for a word's cell, or for a sentence's text, and not yet confirmed. */
export interface Unconfirmed extends Place {
  cell: Cell | "text";
  value: string;
  /** These are the words that the sentence had. Should an undo change them, the value waits until they are back. */
  forms: string;
}

/** What surrounds the document. It is saved with it, but no undo touches it. */
export interface Desk extends Query {
  zoom: string;
  page: number;
  box: string;
  unconfirmed: readonly Unconfirmed[];
}

export const EMPTY_DESK: Desk = {
  filter: "all",
  sorting: "text",
  pattern: "",
  zoom: "auto",
  page: 0,
  box: "",
  unconfirmed: [],
};

export type Saved = { draft: Draft; desk: Desk };
export type Records = Map<string | number, unknown>;

/** Each write holds up the page, so a record for every sentence would make a long file slow to open. */
const KEYS_PER_RECORD = 32;

export function recordsOf({ draft: { entries, model, aside, ...rest }, desk: { box, ...desk } }: Saved): Records {
  const outline = JSON.stringify({ ...rest, entries: entries.map(({ key }) => key) });
  const records: Records = new Map(Object.entries({ outline, model, aside, box, desk: JSON.stringify(desk) }));
  for (const entry of entries) {
    const number = Math.floor(entry.key / KEYS_PER_RECORD);
    records.set(number, [...((records.get(number) as Entry[]) ?? []), entry]);
  }
  return records;
}

const isSame = (a: unknown, b: unknown): boolean =>
  Array.isArray(a) && Array.isArray(b) ? a.length === b.length && a.every((item, at) => item === b[at]) : a === b;

export const changedKeys = (before: Records, after: Records): (string | number)[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((key) => !isSame(before.get(key), after.get(key)));

export function entriesIn<Stored extends Entry>(records: Records, keys: readonly number[]): Stored[] {
  const stored = [...records].flatMap(([key, chunk]) => (typeof key === "number" ? (chunk as Stored[]) : []));
  const byKey = new Map(stored.map((entry) => [entry.key, entry]));
  return keys.flatMap((key) => byKey.get(key) ?? []);
}

export function savedIn(records: Records): Saved {
  const { outline, model, aside, box, desk } = Object.fromEntries(records) as Record<string, never>;
  const { entries, ...rest } = JSON.parse(outline);
  return { draft: { ...rest, entries: entriesIn(records, entries), model, aside }, desk: { ...JSON.parse(desk), box } };
}
