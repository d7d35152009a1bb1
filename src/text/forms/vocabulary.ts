import { hashOf } from "./hashed.ts";
import { lazily } from "./memo.ts";

/** Lists of strings by name. A string's place in its list is its row in a table, or its class. */
export type Vocabularies = Record<string, readonly string[]>;

/** The distinct items seen at least `minCount` times, commonest first. */
export function frequent(items: Iterable<string | null>, minCount = 1): string[] {
  const counts = new Map<string, number>();
  for (const item of items) if (item !== null) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts]
    .filter(([, count]) => count >= minCount)
    .sort((a, b) => b[1] - a[1])
    .map(([item]) => item);
}

/**
 * Finds the items that have a key, in their order, and gives their places. The index is built at the first look-up. It
 * keeps only numbers: Maps of a model's lists would keep the garbage collector busy, and delay the first parse.
 */
export function indexBy(items: readonly string[], keyOf = (item: string) => item): (key: string) => number[] {
  const mask = 2 ** (32 - Math.clz32(items.length)) - 1;
  // Items whose hashes end alike form a chain, from `first` through `next`.
  const chains = lazily(() => {
    const [hashes, next] = [new Int32Array(items.length), new Int32Array(items.length)];
    const first = new Int32Array(mask + 1).fill(-1);
    for (let place = items.length - 1; place >= 0; place--) {
      hashes[place] = hashOf(keyOf(items[place]));
      next[place] = first[hashes[place] & mask];
      first[hashes[place] & mask] = place;
    }
    return { hashes, first, next };
  });

  return (key) => {
    const [{ hashes, first, next }, hash] = [chains(), hashOf(key)];
    const places: number[] = [];
    for (let place = first[hash & mask]; place >= 0; place = next[place])
      if (hashes[place] === hash && keyOf(items[place]) === key) places.push(place);
    return places;
  };
}

const indexes = new WeakMap<readonly string[], ReturnType<typeof indexBy>>();

/** Finds an item's place, or −1. Each list is indexed once. */
export function lookupIn(items: readonly string[]): (item: string | null) => number {
  const placesOf = indexes.get(items) ?? indexBy(items);
  indexes.set(items, placesOf);
  return (item) => (item === null ? -1 : (placesOf(item).at(-1) ?? -1));
}

/** The earlier items in their places, and then the new ones. */
export const extended = (earlier: readonly string[], items: readonly string[]): string[] => [
  ...new Set([...earlier, ...items]),
];
