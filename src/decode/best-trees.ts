// Finds the k best trees with one root, in O(k·n²). The trees are partitioned by their root word (Zmigrod et al. 2021),
// and each set is split again and again by whether its trees have some arc (Camerini, Fratta & Maffioli 1980).
import { RootwardError } from "../document/errors.ts";
import type { ArcScores } from "./arc-scores.ts";
import { chuLiuEdmonds } from "./chu-liu-edmonds.ts";
import { treeMarginals } from "./matrix-tree.ts";
import { cheapestChange } from "./next-best.ts";
import { doubles } from "./small-arrays.ts";

export interface RankedTree {
  /** The head of each node, with -1 for node 0. */
  heads: Int32Array;
  score: number;
  /** The probability is the tree's share of exp(score) among all trees with one root. */
  probability: number;
}

/** A set of trees, as a chain of arcs that all of them have or all of them lack. Null stands for every tree. */
type Part = { head: number; dep: number; isRequired: boolean; within: Part } | null;

/** A pending entry stands for a set of trees whose best tree has not been listed yet. */
interface Pending {
  score: number;
  part: Part;
  /**
   * When a set is split on an arc, `part` is the half without that arc, and the rival is the best tree of the other
   * half, which is listed already. A set for a new root word has no rival.
   */
  rival?: Int32Array;
}

/** Returns the best trees, best first. There are fewer than `count` if the arcs allow fewer. */
export function bestTrees(arcs: ArcScores, count: number): RankedTree[] {
  const best = chuLiuEdmonds(arcs);
  const { logPartition } = treeMarginals(arcs);
  const trees: RankedTree[] = [];
  /** The queue is kept in rising order of score. */
  const queue: Pending[] = [{ score: scoreOf(arcs, best), part: null }];

  /** Queues the runner-up of a part whose best tree is listed. */
  function queueRunnerUp(part: Part, leader: Int32Array): void {
    const change = cheapestChange(restricted(arcs, part), leader);
    if (!change) return;
    const without = { head: leader[change.dep], dep: change.dep, isRequired: false, within: part };
    insert(queue, { score: scoreOf(arcs, leader) - change.loss, part: without, rival: leader });
  }

  for (let next = queue.pop(); next; next = queue.pop()) {
    const { part, rival } = next;
    const heads = part ? chuLiuEdmonds(restricted(arcs, part)) : best;
    const score = scoreOf(arcs, heads);
    trees.push({ heads, score, probability: Math.min(1, Math.exp(score - logPartition)) });
    if (trees.length === count || arcs.size === 1) break;
    if (part && rival) {
      queueRunnerUp(part, heads);
      queueRunnerUp({ ...part, isRequired: true }, rival);
      continue;
    }
    const rootArc = { head: 0, dep: heads.indexOf(0), within: part };
    queueRunnerUp({ ...rootArc, isRequired: true }, heads);
    const otherRoots = { ...rootArc, isRequired: false };
    const other = bestOrNone(restricted(arcs, otherRoots));
    if (other) insert(queue, { score: scoreOf(arcs, other), part: otherRoots });
  }
  // The queue's scores are differences, so rounding may have swapped trees that all but tie.
  return trees.sort((a, b) => b.score - a.score);
}

const scoreOf = ({ size, values }: ArcScores, heads: Int32Array): number =>
  heads.reduce((sum, head, dep) => (dep === 0 ? 0 : sum + values[dep * size + head]), 0);

/** Copies the scores without the arcs that no tree of the set has. */
function restricted({ size, values: all }: ArcScores, part: Part): { size: number; values: Float64Array } {
  const values = doubles(all.length);
  values.set(all);
  for (let own = part; own; own = own.within) {
    const { head, dep, isRequired } = own;
    if (isRequired) {
      values.fill(-Infinity, dep * size, (dep + 1) * size);
      if (head === 0) for (let word = 1; word < size; word++) values[word * size] = -Infinity;
    }
    values[dep * size + head] = isRequired ? all[dep * size + head] : -Infinity;
  }
  return { size, values };
}

function bestOrNone(arcs: ArcScores): Int32Array | null {
  try {
    return chuLiuEdmonds(arcs);
  } catch (error) {
    if (error instanceof RootwardError && error.code === "DECODE_NO_TREE") return null;
    throw error;
  }
}

function insert(queue: Pending[], pending: Pending): void {
  let [low, high] = [0, queue.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (queue[middle].score <= pending.score) low = middle + 1;
    else high = middle;
  }
  queue.splice(low, 0, pending);
}
