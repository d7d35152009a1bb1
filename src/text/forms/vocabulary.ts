// Lists of strings. A string's place in its list is its row in a table, or its class.
import * as z from "zod";
import { StringIndex } from "../../document/string-index.ts";
import { byObject, lazily } from "./memo.ts";

type ListSchema = z.ZodType<readonly string[]>;

/** For a list's schema, this matches the entries that cannot be words from the training data. */
const wordlessEntries = new WeakMap<object, RegExp>();

/** Declares a list that holds words from the training data, in all its entries but those that match `except`. */
export function wordList(except?: RegExp): ListSchema {
  // z.array would copy the tens of thousands of entries, which delays loading.
  const isList = (list: unknown): boolean => Array.isArray(list) && list.every((item) => typeof item === "string");
  const schema = z.custom<readonly string[]>(isList, "expected a list of strings");
  if (except) wordlessEntries.set(schema, except);
  return schema;
}

/** Declares a list of tags, labels or single characters, which is never scrubbed. */
export const labelList = (): ListSchema => wordList(/^/);

/** A list that was declared in any other way counts as one of words, so that no list escapes scrubbing. */
export const mayHoldWord = (schema: object, entry: string): boolean => !wordlessEntries.get(schema)?.test(entry);

/** The distinct items seen at least `minCount` times, commonest first. */
export function frequent(items: Iterable<string | null>, minCount = 1): string[] {
  const counts = new Map<string, number>();
  for (const item of items) if (item !== null) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= minCount)
    .sort((a, b) => b[1] - a[1])
    .map(([item]) => item);
}

const sharedIndexOf = byObject((items: readonly string[]) => lazily(() => StringIndex.of(items)));

/** Finds an item's last place, or −1. Each list is indexed once. */
export function lookupIn(items: readonly string[]): (item: string | null) => number {
  const index = sharedIndexOf(items);
  return (item) => index().find(item);
}

/** The known items in their places, and then the new ones. */
export const extended = (known: readonly string[] = [], items: readonly string[] = []): string[] => [
  ...new Set([...known, ...items]),
];
