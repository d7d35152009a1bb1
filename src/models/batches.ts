import type { Example } from "./network.ts";

export const wordCount = (example: Example): number => example.forms.length;

export const totalWords = (examples: readonly Example[]): number =>
  examples.reduce((total, example) => total + wordCount(example), 0);

/** Cuts a list into runs whose sizes add up to at most `limit`. An item over the limit goes alone. */
export function cutIntoBatches<Item>(items: readonly Item[], sizeOf: (item: Item) => number, limit: number): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    if (batches.length === 0 || sizeOf(item) > room) {
      batches.push([]);
      room = limit;
    }
    batches[batches.length - 1].push(item);
    room -= sizeOf(item);
  }
  return batches;
}

/** Deals the items out, largest first, each to whichever of `count` hands then has least. Returns their indices. */
export function dealEvenly<Item>(items: readonly Item[], sizeOf: (item: Item) => number, count: number): number[][] {
  const hands = Array.from({ length: count }, (): number[] => []);
  const loads = new Array<number>(count).fill(0);
  for (const index of [...items.keys()].sort((a, b) => sizeOf(items[b]) - sizeOf(items[a]))) {
    const lightest = loads.indexOf(Math.min(...loads));
    hands[lightest].push(index);
    loads[lightest] += sizeOf(items[index]);
  }
  return hands;
}
