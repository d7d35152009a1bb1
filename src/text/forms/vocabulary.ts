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

const indexes = new WeakMap<readonly string[], Map<string, number>>();

/** Finds an item's place, or −1. The index is built at the first look-up, and once for each list. */
export function lookupIn(items: readonly string[]): (item: string | null) => number {
  let index: Map<string, number> | undefined;
  return (item) => {
    if (!index) {
      index = indexes.get(items) ?? new Map();
      if (index.size === 0) for (let place = 0; place < items.length; place++) index.set(items[place], place);
      indexes.set(items, index);
    }
    return item === null ? -1 : (index.get(item) ?? -1);
  };
}

/** The earlier items in their places, and then the new ones. */
export const extended = (earlier: readonly string[], items: readonly string[]): string[] => [
  ...new Set([...earlier, ...items]),
];
