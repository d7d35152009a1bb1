import { bestArborescence } from "../arborescence.ts";
import { type ArcGraph, headCount } from "../arc-graph.ts";
import { noTree } from "../arc-scores.ts";
import { doubles, integers } from "../small-arrays.ts";
import type { Configuration, Factor } from "./factor.ts";

/**
 * The tree factor demands that the arcs form a single-root tree. It comes first, so its links are numbered as arcs.
 *
 * After pruning, most words have one head left. Each of those is merged into its head, unless that is the root, and the
 * search runs on the much smaller graph of the words that remain.
 */
export class TreeFactor implements Factor {
  readonly firstLink: number = 0;
  readonly endLink: number;
  readonly maxActive: number;
  private readonly arcs: ArcGraph;
  private readonly merged: ArcGraph;
  /** Each arc of the merged graph stands for one of `arcs`, and has its weight here during a search. */
  private readonly original: Int32Array;
  private readonly mergedWeights: Float64Array;
  private readonly mergedTree: Int32Array;
  /** The arc into each word, in the tree that was found last. */
  readonly tree: Int32Array;

  constructor(arcs: ArcGraph) {
    this.endLink = arcs.count;
    this.maxActive = arcs.size - 1;
    this.arcs = arcs;
    this.original = integers(arcs.count);
    this.merged = mergeForcedWords(arcs, this.original);
    this.mergedWeights = doubles(this.merged.count);
    this.mergedTree = integers(this.merged.size);
    this.tree = integers(arcs.size);
    for (let word = 1; word < arcs.size; word++) this.tree[word] = arcs.firstInto[word];
  }

  /** Writes a best tree under these weights to `tree`, or returns false if there is none. */
  search(weights: Float64Array): boolean {
    const { merged, original, mergedWeights, mergedTree } = this;
    for (let arc = 0; arc < merged.count; arc++) mergedWeights[arc] = weights[original[arc]];
    if (!bestArborescence(merged, mergedWeights, mergedTree)) return false;
    for (let node = 1; node < merged.size; node++) {
      const arc = original[mergedTree[node]];
      this.tree[this.arcs.dep[arc]] = arc;
    }
    return true;
  }

  maximise(weights: Float64Array, _ownScale: number, best: Configuration): number {
    const { tree } = this;
    if (!this.search(weights)) return -Infinity;
    for (let word = 1; word < tree.length; word++) best.links[word - 1] = tree[word];
    best.length = tree.length - 1;
    best.ownScore = 0;
    return best.dot(weights);
  }
}

const isMerged = (arcs: ArcGraph, word: number): boolean =>
  headCount(arcs, word) === 1 && arcs.head[arcs.firstInto[word]] !== 0;

/** Numbers the words that remain, and gives each merged word the number of the one above it. */
function nodesOf(arcs: ArcGraph): Int32Array {
  const nodeOf = integers(arcs.size);
  for (let word = 1, node = 0; word < arcs.size; word++) if (!isMerged(arcs, word)) nodeOf[word] = ++node;
  for (let word = 1; word < arcs.size; word++) {
    let above = word;
    for (let steps = 0; nodeOf[above] === 0; above = arcs.head[arcs.firstInto[above]])
      if (++steps > arcs.size) throw noTree();
    nodeOf[word] = nodeOf[above];
  }
  return nodeOf;
}

/** The merged graph can have loops and parallel arcs. `original` gets the arc that each of its own stands for. */
function mergeForcedWords(arcs: ArcGraph, original: Int32Array): ArcGraph {
  const nodeOf = nodesOf(arcs);
  const firstInto = integers(arcs.size + 1);
  const head = integers(arcs.count);
  const dep = integers(arcs.count);
  let size = 1;
  let count = 0;
  for (let word = 1; word < arcs.size; word++) {
    if (isMerged(arcs, word)) continue;
    for (let arc = arcs.firstInto[word]; arc < arcs.firstInto[word + 1]; arc++) {
      head[count] = nodeOf[arcs.head[arc]];
      dep[count] = size;
      original[count++] = arc;
    }
    firstInto[++size] = count;
  }
  return { size, count, head, dep, firstInto };
}
