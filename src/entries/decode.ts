import type { ArcScores } from "../decode/arc-scores.ts";
import { bestTrees, type RankedTree } from "../decode/best-trees.ts";
import { checkArcs, checkSecondOrderOptions, checkSecondOrderScores, checkTreeCount } from "../decode/checks.ts";
import { chuLiuEdmonds } from "../decode/chu-liu-edmonds.ts";
import { eisner } from "../decode/eisner.ts";
import { type TreeMarginals, treeMarginals } from "../decode/matrix-tree.ts";
import { type SecondOrderScores, scoreParts } from "../decode/part-functions.ts";
import { enumerateParts } from "../decode/parts.ts";
import { bestSecondOrderTree, type SecondOrderOptions, type SecondOrderTree } from "../decode/second-order.ts";

/** Returns the head of each word in a best single-root tree, by Chu-Liu-Edmonds. `heads[0]` is -1. O(n²). */
export function decodeTree(arcs: ArcScores): Int32Array {
  return chuLiuEdmonds(checkArcs(arcs));
}

/** Returns the `count` best single-root trees, best first, with scores and probabilities. O(count · n² + n³). */
export function decodeBestTrees(arcs: ArcScores, count: number): RankedTree[] {
  return bestTrees(checkArcs(arcs), checkTreeCount(count));
}

/** Returns the head of each word in a best single-root tree without crossing arcs, by Eisner's algorithm. O(n³). */
export function decodeProjectiveTree(arcs: ArcScores): Int32Array {
  return eisner(checkArcs(arcs));
}

/** Returns each arc's probability when a single-root tree's is proportional to exp(score), in O(n³). */
export function arcMarginals(arcs: ArcScores): TreeMarginals {
  return treeMarginals(checkArcs(arcs));
}

/**
 * Searches by AD³ and branch and bound for the best single-root tree under arc, sibling and grandparent scores, and says
 * if it is provably the best. The cost grows with the number of arcs present, so leave out the hopeless ones.
 */
export function decodeSecondOrder(scores: SecondOrderScores, options: SecondOrderOptions = {}): SecondOrderTree {
  checkSecondOrderScores(scores);
  checkSecondOrderOptions(options);
  const layout = enumerateParts(scores.arcs);
  return bestSecondOrderTree(layout, scoreParts(layout, scores), options);
}
