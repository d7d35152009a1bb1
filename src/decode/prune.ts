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
 * Chooses the candidate arcs for second-order decoding (Fonseca & Martins 2020), and lists them in rising order, each as
 * `dep * size + head`. No arc is chosen for a marginal of exactly 0.
 */
export function pruneArcs(marginals: ArcScores, options: PruneOptions): Int32Array {
  const arcs: number[] = [];
  for (let dep = 1; dep < marginals.size; dep++) addArcsInto(dep, arcs, marginals, options);
  return new Int32Array(arcs).sort();
}

function addArcsInto(dep: number, arcs: number[], { size, values }: ArcScores, options: PruneOptions): void {
  const { maxHeads, threshold, keep } = options;
  const first = arcs.length;
  // Few heads pass the threshold, so insertion into a short ranking beats sorting the row.
  let lowest = Number.MIN_VALUE;
  for (let head = 0, arc = dep * size; head < size; head++, arc++) {
    const marginal = values[arc];
    if (!(marginal >= lowest) || head === dep) continue;
    lowest = Math.max(lowest, threshold * marginal);
    let rank = arcs.push(arc) - 1;
    for (; rank > first && values[arcs[rank - 1]] < marginal; rank--) arcs[rank] = arcs[rank - 1];
    arcs[rank] = arc;
    while (arcs.length > first + maxHeads || values[arcs[arcs.length - 1]] < lowest) arcs.pop();
  }
  for (let tree = 0; tree < keep.length; tree++) {
    const head = keep[tree][dep];
    if (head >= 0 && !arcs.includes(dep * size + head, first)) arcs.push(dep * size + head);
  }
}
