import type { ArcScores } from "./arc-scores.ts";

export interface PruneOptions {
  /** A word keeps at most this many heads on the strength of their marginals. */
  maxHeads: number;
  /** A head is pruned if its marginal is below this fraction of the word's highest. */
  threshold: number;
  /**
   * The arcs of these trees, given as the head of each word, stay whatever their marginals. A negative head keeps
   * nothing. Pruning alone may leave no tree, so at least one of these should be complete.
   */
  keep: readonly ArrayLike<number>[];
}

/**
 * Chooses the candidate arcs for second-order decoding (Fonseca & Martins 2020). The result is a mask that can be added
 * to scores: 0 for a candidate and `-Infinity` for any other arc. No arc is chosen for a marginal of exactly 0.
 */
export function pruneArcs(marginals: ArcScores, { maxHeads, threshold, keep }: PruneOptions): ArcScores {
  const { size, values } = marginals;
  const mask = new Float32Array(size * size).fill(-Infinity);
  const ranked = new Int32Array(size);
  for (let dep = 1; dep < size; dep++) {
    const row = dep * size;
    let highest = 0;
    for (let head = 0; head < size; head++) {
      if (values[row + head] > highest && head !== dep) highest = values[row + head];
    }
    const lowest = Math.max(threshold * highest, Number.MIN_VALUE);

    // Few heads pass the threshold, so insertion into a short ranking beats sorting the row.
    let count = 0;
    for (let head = 0; head < size; head++) {
      const marginal = values[row + head];
      if (!(marginal >= lowest) || head === dep) continue;
      let rank = count;
      for (; rank > 0 && values[row + ranked[rank - 1]] < marginal; rank--) ranked[rank] = ranked[rank - 1];
      ranked[rank] = head;
      if (count < maxHeads) count++;
    }
    for (let rank = 0; rank < count; rank++) mask[row + ranked[rank]] = 0;
    for (const heads of keep) if (heads[dep] >= 0) mask[row + heads[dep]] = 0;
  }
  return { size, values: mask };
}
