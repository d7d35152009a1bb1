import { ArborescenceSolver } from "./arborescence.ts";
import { arcGraphOf, gatherArcScores, headsOf, isTree } from "./arc-graph.ts";
import { type ArcScores, checkArcScore, noTree } from "./arc-scores.ts";

/** With a trained model, the best tree seldom scores more than this below the sum of each word's best arc. */
const USUAL_REGRET = 10;
/** The second search reaches a little past the regret of the first, so that rounding drops no arc of its tree. */
const ROUNDING_MARGIN = 1.01;

/**
 * Finds a best tree with exactly one child of the root, crossing arcs allowed (Chu & Liu 1965; Edmonds 1967), in O(n²).
 * Returns the head of each word, with -1 for node 0.
 */
export function chuLiuEdmonds(arcs: ArcScores): Int32Array {
  const highest = new Array<number>(arcs.size).fill(0);
  const heads = bestHeads(arcs, highest);
  if (isTree(heads, new Int32Array(arcs.size))) return heads;

  // An arc's regret is how far it scores below its word's best arc. A tree with total regret r can be beaten only by a
  // tree whose arcs each have a regret below r, so a search among those few arcs is exact.
  const near = bestWithin(arcs, highest, USUAL_REGRET);
  if (near && near.regret < USUAL_REGRET) return near.heads;
  const best = bestWithin(arcs, highest, near ? ROUNDING_MARGIN * near.regret : Infinity);
  if (!best) throw noTree();
  return best.heads;
}

function bestWithin(
  arcs: ArcScores,
  highest: readonly number[],
  limit: number,
): { heads: Int32Array; regret: number } | null {
  const graph = arcGraphOf(arcs, (dep) => highest[dep] - limit);
  const [scores, tree] = [gatherArcScores(graph, arcs), new Int32Array(arcs.size)];
  if (!new ArborescenceSolver(graph).solve(scores, tree)) return null;
  let regret = 0;
  for (let dep = 1; dep < arcs.size; dep++) regret += highest[dep] - scores[tree[dep]];
  return { heads: headsOf(graph, tree), regret };
}

/**
 * Gives each word its best head among the other words, except that the word which gains most by it gets the root. No
 * tree scores more, and with a trained model these heads mostly form a tree already. `highest` gets the best score of
 * each word.
 */
function bestHeads({ size, values }: ArcScores, highest: number[]): Int32Array {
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
    highest[dep] = Math.max(best, fromRoot);
    if (fromRoot - best > topGain) [top, topGain] = [dep, fromRoot - best];
  }
  heads[top] = 0;
  heads[0] = -1;
  return heads;
}
