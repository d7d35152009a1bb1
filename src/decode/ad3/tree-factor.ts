import { bestArborescence } from "../arborescence.ts";
import type { ArcGraph } from "../arc-graph.ts";
import { integers } from "../small-arrays.ts";
import type { Configuration, Factor } from "./factor.ts";

/** The tree factor demands that the arcs form a single-root tree. It comes first, so its links are numbered as arcs. */
export class TreeFactor implements Factor {
  readonly firstLink: number = 0;
  readonly endLink: number;
  readonly maxActive: number;
  private readonly arcs: ArcGraph;
  private readonly tree: Int32Array;

  constructor(arcs: ArcGraph) {
    this.endLink = arcs.count;
    this.maxActive = arcs.size - 1;
    this.arcs = arcs;
    this.tree = integers(arcs.size);
  }

  maximise(weights: Float64Array, _ownScale: number, best: Configuration): number {
    const { tree } = this;
    if (!bestArborescence(this.arcs, weights, tree)) return -Infinity;
    for (let word = 1; word < tree.length; word++) best.links[word - 1] = tree[word];
    best.length = tree.length - 1;
    best.ownScore = 0;
    return best.dot(weights);
  }
}
