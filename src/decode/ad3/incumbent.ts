import { noTree } from "../arc-scores.ts";
import { integers } from "../small-arrays.ts";
import { TreeParts } from "../tree-parts.ts";
import type { FactorGraph } from "./factor-graph.ts";

const RELATIVE_TOLERANCE = 1e-6;

/** The incumbent is the best tree found so far, and gives the lower bound. It starts as the best first-order tree. */
export class Incumbent {
  /** The arc into each word. */
  readonly tree: Int32Array;
  readonly parts: TreeParts;
  score = -Infinity;
  private readonly graph: FactorGraph;

  constructor(graph: FactorGraph) {
    this.graph = graph;
    this.tree = integers(graph.layout.arcs.size);
    this.parts = new TreeParts(graph.layout);
    if (this.propose(graph.arcScores) === "no tree") throw noTree();
  }

  /** Decodes a tree under these arc weights, and makes it the incumbent if its full score is higher. */
  propose(weights: Float64Array): "better" | "no better" | "no tree" {
    const { graph, tree } = this;
    const proposal = graph.treeFactor.tree;
    if (!graph.treeFactor.search(weights)) return "no tree";
    let word = 1;
    while (word < tree.length && tree[word] === proposal[word]) word++;
    if (word === tree.length && this.score > -Infinity) return "no better";

    const score = this.parts.score(proposal, graph.scores);
    if (score <= this.score) return "no better";
    this.score = score;
    tree.set(proposal);
    return "better";
  }

  /**
   * Says whether an upper bound leaves no room for a better tree. The tolerance follows the smaller of the plain and
   * the centred score, because a constant on all arcs inflates the plain score, and a stand-in such as -1e9 for an
   * absent arc inflates the centred one.
   */
  meets(bound: number, offset: number): boolean {
    const scale = Math.min(Math.abs(this.score), Math.abs(this.score - offset));
    return bound - this.score <= RELATIVE_TOLERANCE * Math.max(1, scale);
  }
}
