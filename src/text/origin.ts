// The way back from prose to the source that it was read from.
import type { Stretch } from "../formats/markup/prose.ts";

/** A stretch whose text is in the document's prose, from `at` on. */
export interface PlacedStretch extends Omit<Stretch, "text"> {
  at: number;
  length: number;
}

/** An origin is plain data, so that it can be posted to a worker. */
export interface Origin {
  stretches: PlacedStretch[];
  /** Where the source has surrogate pairs among those stretches, and how many it has before them. */
  pairs: number[];
  pairsBefore: number;
}

/** How many items come before the first that fails a test, which all later ones fail too. */
export function countWhile<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const stretchAt = ({ stretches }: Origin, offset: number): PlacedStretch =>
  stretches[countWhile(stretches, ({ at }) => at <= offset) - 1];

/** Where in the source the prose's unit at `offset` starts (side 0) or ends (side 1). */
export function sourceOffset(origin: Origin, offset: number, side: 0 | 1): number {
  const { at, length, start, end } = stretchAt(origin, offset);
  return end - start === length ? start + offset - at + side : side ? end : start;
}

export const codePointsBefore = ({ pairs, pairsBefore }: Origin, offset: number): number =>
  offset - pairsBefore - countWhile(pairs, (pair) => pair < offset);
