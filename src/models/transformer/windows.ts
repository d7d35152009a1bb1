import type { Subwords } from "./subwords.ts";

/** Sentences as runs of subwords that each fit the transformer, laid end to end without padding. */
export interface Windows {
  /** Each row has a subword's id, and its position in the window. */
  readonly ids: Int32Array;
  readonly positions: Int32Array;
  /** The sentence that each row belongs to. */
  readonly owners: Int32Array;
  /** The number of rows in each window. */
  readonly lengths: readonly number[];
  /** The row that stands for each root and word, sentence after sentence. */
  readonly wordRows: Int32Array;
}

/**
 * A sentence longer than `width` is read in windows that overlap by half, and each subword is taken from the window in
 * whose middle half it lies (Fonseca & Martins 2020). Positions restart in each window, and no markers are added.
 */
export function arrangeWindows(sentences: readonly Subwords[], width: number): Windows {
  const stride = Math.floor(width / 2);
  const margin = Math.floor(width / 4);
  const [ids, positions, owners, lengths, wordRows]: number[][] = [[], [], [], [], []];
  for (const [owner, sentence] of sentences.entries()) {
    for (let start = 0, word = 0; word < sentence.firsts.length; start += stride) {
      const window = sentence.ids.subarray(start, start + width);
      const keptUntil = start + width >= sentence.ids.length ? Infinity : start + margin + stride;
      // Inside a very long word, a window has nothing to give.
      if (sentence.firsts[word] >= keptUntil) continue;
      while (sentence.firsts[word] < keptUntil) wordRows.push(ids.length + sentence.firsts[word++] - start);
      ids.push(...window);
      positions.push(...window.keys());
      owners.push(...window.map(() => owner));
      lengths.push(window.length);
    }
  }
  return {
    ids: Int32Array.from(ids),
    positions: Int32Array.from(positions),
    owners: Int32Array.from(owners),
    lengths,
    wordRows: Int32Array.from(wordRows),
  };
}
