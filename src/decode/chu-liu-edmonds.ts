import { ArborescenceSolver } from "./arborescence.ts";
import { arcGraphOf, gatherArcScores, headsOf, isTree } from "./arc-graph.ts";
import { type ArcScores, checkArcScore, noTree } from "./arc-scores.ts";

/**
 * A best tree with exactly one child of the root, crossing arcs allowed (Chu & Liu 1965; Edmonds 1967). O(n²).
 * Returns the head of each word, with -1 for node 0.
 */
export function chuLiuEdmonds(arcs: ArcScores): Int32Array {
  const heads = bestHeads(arcs);
  if (isTree(heads, new Int32Array(arcs.size))) return heads;

  const graph = arcGraphOf(arcs);
  const tree = new Int32Array(arcs.size);
  if (!new ArborescenceSolver(graph).solve(gatherArcScores(graph, arcs), tree)) throw noTree();
  return headsOf(graph, tree);
}

/**
 * Each word's favourite among the other words, but the root for the one that gains most by it. No tree scores more,
 * and with a trained model these mostly form a tree already.
 */
function bestHeads({ size, values }: ArcScores): Int32Array {
  const heads = new Int32Array(size);
  let [top, topGain] = [0, -Infinity];
  for (let dep = 1; dep < size; dep++) {
    let best = -Infinity;
    for (let head = 1; head < size; head++) {
      const score = values[dep * size + head];
      if (score <= best || head === dep) continue;
      best = checkArcScore(score, head, dep);
      heads[dep] = head;
    }
    const fromRoot = checkArcScore(values[dep * size], 0, dep);
    if (best === -Infinity && fromRoot === -Infinity) throw noTree();
    if (fromRoot - best > topGain) [top, topGain] = [dep, fromRoot - best];
  }
  heads[top] = 0;
  heads[0] = -1;
  return heads;
}
