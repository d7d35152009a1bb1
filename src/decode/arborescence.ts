import { type ArcGraph, isTree } from "./arc-graph.ts";

const NONE = -1;
const UNVISITED = 0;
const ON_PATH = 1;
const FINISHED = 2;

/**
 * Chu-Liu-Edmonds on one graph, for any number of weightings, in O(n²) at worst and far less on a sparse graph.
 *
 * A *node* is the root, a word or a contracted cycle. Each keeps a linked list of the arcs that enter it, and a cycle
 * keeps only the best arc from each other node, so no list is longer than the sentence.
 */
export class ArborescenceSolver {
  private readonly graph: ArcGraph;
  private readonly heads: Int32Array;
  private readonly visitedBy: Int32Array;
  private contraction: Contraction | undefined;

  constructor(graph: ArcGraph) {
    this.graph = graph;
    this.heads = new Int32Array(graph.size);
    this.visitedBy = new Int32Array(graph.size);
  }

  /**
   * Writes the arc into each word of a best single-root tree to `tree[1..]`, or returns false if there is no tree.
   * An arc of weight `-Infinity` is absent.
   */
  solve(weights: Float64Array, tree: Int32Array): boolean {
    const { size, head, firstInto } = this.graph;
    let rootChildren = 0;
    for (let word = 1; word < size; word++) {
      let bestArc = NONE;
      let best = -Infinity;
      for (let arc = firstInto[word], end = firstInto[word + 1]; arc < end; arc++) {
        if (weights[arc] > best) {
          best = weights[arc];
          bestArc = arc;
        }
      }
      if (bestArc === NONE) return false;
      tree[word] = bestArc;
      this.heads[word] = head[bestArc];
      if (head[bestArc] === 0) rootChildren++;
    }
    if (isTree(this.heads, this.visitedBy)) return true;

    this.contraction ??= new Contraction(this.graph);
    // The root's arcs first compete like any others, which takes few contractions and usually gives the root one child
    // anyway.
    if (rootChildren <= 1 && this.contraction.run(weights, tree, "competes") === 1) return true;
    return this.contraction.run(weights, tree, "last resort") === 1;
  }
}

/**
 * Ranking the root's arcs below all others gives the best tree among those with the fewest root children
 * (Zmigrod et al. 2020), without the rounding error of subtracting a large constant from them.
 */
type RootRule = "competes" | "last resort";

class Contraction {
  private readonly graph: ArcGraph;
  // Each arc has its gain over the cycle arcs that it would replace, and a link to the next arc into the same node.
  private readonly gain: Float64Array;
  private readonly nextArc: Int32Array;
  // The arrays below have an entry for each node.
  private readonly firstArc: Int32Array;
  private readonly chosenArc: Int32Array;
  private readonly parent: Int32Array;
  /** A union-find shortcut towards the outermost cycle round the node. */
  private readonly outer: Int32Array;
  private readonly state: Int32Array;
  private readonly bestArcFrom: Int32Array;
  // These arrays are stacks of nodes.
  private readonly path: Int32Array;
  private readonly sources: Int32Array;

  constructor(graph: ArcGraph) {
    const [{ count, size }, maxNodes] = [graph, 2 * graph.size];
    // Allocating takes longer than a small search, so all the arrays share one buffer.
    const buffer = new ArrayBuffer(12 * count + 4 * (6 * maxNodes + 2 * size));
    let used = 8 * count;
    function take(length: number): Int32Array {
      used += 4 * length;
      return new Int32Array(buffer, used - 4 * length, length);
    }
    this.graph = graph;
    this.gain = new Float64Array(buffer, 0, count);
    this.nextArc = take(count);
    this.firstArc = take(maxNodes);
    this.chosenArc = take(maxNodes);
    this.parent = take(maxNodes);
    this.outer = take(maxNodes);
    this.state = take(maxNodes);
    this.bestArcFrom = take(maxNodes).fill(NONE);
    this.path = take(size);
    this.sources = take(size);
  }

  /** Writes a best tree and returns the number of the root's children, or 0 if some word cannot be reached. */
  run(weights: Float64Array, tree: Int32Array, rootRule: RootRule): number {
    const { graph, state, path, chosenArc } = this;
    this.reset(weights);
    let nodeCount = graph.size;
    for (let start = 1; start < graph.size; start++) {
      let length = 0;
      let node = this.outermost(start);
      while (state[node] !== FINISHED) {
        if (state[node] === ON_PATH) {
          const cycleStart = path.lastIndexOf(node, length - 1);
          node = nodeCount++;
          this.contract(cycleStart, length, node);
          length = cycleStart;
        }
        state[node] = ON_PATH;
        path[length++] = node;
        chosenArc[node] = this.bestArcInto(node, rootRule);
        if (chosenArc[node] === NONE) return 0;
        node = this.outermost(graph.head[chosenArc[node]]);
      }
      while (length > 0) state[path[--length]] = FINISHED;
    }
    return this.expand(nodeCount, tree);
  }

  private reset(weights: Float64Array): void {
    const { graph, gain, nextArc, firstArc, outer, state } = this;
    for (let word = 1; word < graph.size; word++) {
      let first = NONE;
      for (let arc = graph.firstInto[word + 1] - 1; arc >= graph.firstInto[word]; arc--) {
        if (weights[arc] === -Infinity) continue;
        gain[arc] = weights[arc];
        nextArc[arc] = first;
        first = arc;
      }
      firstArc[word] = first;
      outer[word] = word;
      state[word] = UNVISITED;
    }
    state[0] = FINISHED;
  }

  private outermost(node: number): number {
    const { outer } = this;
    let top = node;
    while (outer[top] !== top) {
      outer[top] = outer[outer[top]];
      top = outer[top];
    }
    return top;
  }

  private bestArcInto(node: number, rootRule: RootRule): number {
    const { gain, nextArc } = this;
    const { head } = this.graph;
    let best = NONE;
    let lastResort = NONE;
    for (let arc = this.firstArc[node]; arc !== NONE; arc = nextArc[arc]) {
      if (head[arc] === 0 && rootRule === "last resort") lastResort = arc;
      else if (best === NONE || gain[arc] > gain[best]) best = arc;
    }
    return best === NONE ? lastResort : best;
  }

  /** Makes the nodes `path[from..to)` the members of the new node `cycle`. */
  private contract(from: number, to: number, cycle: number): void {
    const { gain, nextArc, firstArc, path, sources, bestArcFrom } = this;
    const { head } = this.graph;
    this.outer[cycle] = cycle;
    for (let i = from; i < to; i++) this.outer[path[i]] = this.parent[path[i]] = cycle;

    let sourceCount = 0;
    for (let i = from; i < to; i++) {
      const replaced = gain[this.chosenArc[path[i]]];
      for (let arc = firstArc[path[i]]; arc !== NONE; arc = nextArc[arc]) {
        const source = this.outermost(head[arc]);
        if (source === cycle) continue;
        gain[arc] -= replaced;
        const rival = bestArcFrom[source];
        if (rival === NONE) sources[sourceCount++] = source;
        if (rival === NONE || gain[arc] > gain[rival]) bestArcFrom[source] = arc;
      }
    }

    firstArc[cycle] = NONE;
    while (sourceCount > 0) {
      const source = sources[--sourceCount];
      nextArc[bestArcFrom[source]] = firstArc[cycle];
      firstArc[cycle] = bestArcFrom[source];
      bestArcFrom[source] = NONE;
    }
  }

  /**
   * Undoes the contractions, newest node first. The arc into a cycle is final, and replaces the chosen arc of each node
   * inside it that holds the arc's dependent.
   */
  private expand(nodeCount: number, tree: Int32Array): number {
    const { graph, chosenArc, parent } = this;
    let rootChildren = 0;
    for (let node = nodeCount - 1; node > 0; node--) {
      const arc = chosenArc[node];
      if (arc === NONE) continue;
      tree[graph.dep[arc]] = arc;
      if (graph.head[arc] === 0) rootChildren++;
      for (let inner = graph.dep[arc]; inner !== node; inner = parent[inner]) chosenArc[inner] = NONE;
    }
    return rootChildren;
  }
}
