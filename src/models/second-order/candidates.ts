import type { ArcScores } from "../../decode/arc-scores.ts";
import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { type PruneOptions, pruneArcs } from "../../decode/prune.ts";

/** The arcs that second-order search may use, each as `dep * size + head`, in rising order. */
export type Candidates = Int32Array;

/** Each word's likeliest heads, and the likeliest tree, so that there always is one. */
export function candidatesOf(marginals: ArcScores, { maxHeads, threshold }: Omit<PruneOptions, "keep">): Candidates {
  return pruneArcs(marginals, { maxHeads, threshold, keep: [chuLiuEdmonds(marginals)] });
}

/** The marginals from which candidates are chosen need be no finer than this share of the threshold. */
export const NEGLIGIBLE_SHARE = 0.005;

/** A sentence that breaks a rule with all its candidates is pruned again at this threshold. */
export const WIDE_THRESHOLD = 1e-4;

/** Adds the arcs of a tree, which has the head of each node. */
export function withArcsOf(tree: Int32Array, candidates: Candidates): Candidates {
  const arcs = Array.from(tree.subarray(1), (head, word) => (word + 1) * tree.length + head);
  return Int32Array.from(new Set(arcs.concat(Array.from(candidates)))).sort();
}
