import type { ArcScores } from "../../decode/arc-scores.ts";
import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { type PruneOptions, pruneArcs } from "../../decode/prune.ts";

/** The arcs that second-order search may use, each as `dep * size + head`. */
export type Candidates = Int32Array;

/** Each word's likeliest heads, and the likeliest tree, so that there always is one. */
export function candidatesOf(marginals: ArcScores, pruner: Omit<PruneOptions, "keep">): Candidates {
  const { values } = pruneArcs(marginals, { ...pruner, keep: [chuLiuEdmonds(marginals)] });
  const arcs: number[] = [];
  for (let arc = 0; arc < values.length; arc++) if (values[arc] === 0) arcs.push(arc);
  return Int32Array.from(arcs);
}

/** The weights of the candidates, and of the arcs of `tree`. All other arcs are absent. */
export function restrictTo({ size, values }: ArcScores, candidates: Candidates, tree?: Int32Array): ArcScores {
  const kept = new Float64Array(size * size).fill(-Infinity);
  for (const arc of candidates) kept[arc] = values[arc];
  for (let dep = 1; tree && dep < size; dep++) kept[dep * size + tree[dep]] = values[dep * size + tree[dep]];
  return { size, values: kept };
}
