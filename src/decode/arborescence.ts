// Chu-Liu-Edmonds in O(n²) at worst. It reads every arc once, and after that only the arcs into the words of cycles.
// A graph may have loops and parallel arcs. A *node* is the root, a word or a contracted cycle.
import type { ArcGraph } from "./arc-graph.ts";
import { checkArcScore } from "./arc-scores.ts";

const NONE = -1;
const UNVISITED = 0;
const ON_PATH = 1;
const FINISHED = 2;
const CONTRACTED = 3;

/**
 * Every tree has one arc from the root, so a constant on those arcs changes no tree's rank. They first compete with the
 * others under the constant that leaves just one word to prefer the root, which usually gives the root one child.
 * Failing that they are a last resort, which gives the best tree among those with the fewest root children (Zmigrod et
 * al. 2020).
 */
const LAST_RESORT = -Infinity;

class Solver {
  /** The solver's arrays have room for sentences of this size. */
  readonly capacity: number;
  private size = 0;
  /** Without a graph every arc is present, and head → dep has the number `dep * size + head`. */
  private graph: ArcGraph | null = null;
  private weights: Float64Array = new Float64Array(0);
  /** The constant that is added to the arcs from the root. */
  private rootBonus = LAST_RESORT;

  // Each node has its best arc from a word, with that word and the arc's gain, and its best arc from the root. An arc's
  // gain is what it scores over the arcs of cycles that it would replace.
  private readonly wordArc: Int32Array;
  private readonly wordHead: Int32Array;
  private readonly wordGain: Float64Array;
  private readonly rootArc: Int32Array;
  private readonly rootGain: Float64Array;
  private readonly chosenArc: Int32Array;
  private readonly parent: Int32Array;
  private readonly state: Int32Array;
  /** The outermost node round each word. */
  private readonly nodeOf: Int32Array;
  private readonly path: Int32Array;

  // A cycle has a row with its best arc from each head, and that arc's gain. It takes over the row of a member if it can.
  private readonly rowOf: Int32Array;
  private rowArcs = new Int32Array(0);
  private rowGains = new Float64Array(0);
  private rowsEnd = 0;

  constructor(capacity: number) {
    const nodes = 2 * capacity;
    this.capacity = capacity;
    this.wordArc = new Int32Array(nodes);
    this.wordHead = new Int32Array(nodes);
    this.wordGain = new Float64Array(nodes);
    this.rootArc = new Int32Array(nodes);
    this.rootGain = new Float64Array(nodes);
    this.chosenArc = new Int32Array(nodes);
    this.parent = new Int32Array(nodes);
    this.state = new Int32Array(nodes);
    this.rowOf = new Int32Array(nodes);
    this.nodeOf = new Int32Array(capacity);
    this.path = new Int32Array(capacity);
  }

  solve(size: number, graph: ArcGraph | null, weights: Float64Array, tree: Int32Array): boolean {
    this.size = size;
    this.graph = graph;
    this.weights = weights;
    let top = NONE;
    let topLead = -Infinity;
    for (let word = 1; word < size; word++) {
      this.readArcsInto(word);
      const lead = this.rootGain[word] - this.wordGain[word];
      if (lead > topLead) {
        top = word;
        topLead = lead;
      }
    }
    if (top === NONE) return size === 1;
    this.rootBonus = -topLead;
    if (this.search(top, tree) === 1) return true;
    this.rootBonus = LAST_RESORT;
    return this.search(NONE, tree) === 1;
  }

  private readArcsInto(word: number): void {
    const { size, graph, weights } = this;
    const first = graph ? graph.firstInto[word] : word * size;
    const end = graph ? graph.firstInto[word + 1] : first + size;
    const hasRoot = first < end && (!graph || graph.head[first] === 0);
    this.rootArc[word] = first;
    this.rootGain[word] = hasRoot ? checkArcScore(weights[first], 0, word) : -Infinity;
    let best = -Infinity;
    for (let arc = hasRoot ? first + 1 : first; arc < end; arc++) {
      if (weights[arc] <= best) continue;
      const head = graph ? graph.head[arc] : arc - first;
      if (head === word) continue;
      best = checkArcScore(weights[arc], head, word);
      this.wordArc[word] = arc;
      this.wordHead[word] = head;
    }
    this.wordGain[word] = best;
  }

  /**
   * Writes a best tree and returns the number of the root's children, or 0 if some word cannot be reached. The word
   * `top` takes the root, with which its best other head ties.
   */
  private search(top: number, tree: Int32Array): number {
    const { size, state, nodeOf, path, wordGain, rootGain } = this;
    for (let word = 0; word < size; word++) {
      nodeOf[word] = word;
      state[word] = word === 0 ? FINISHED : UNVISITED;
    }
    this.rowsEnd = 0;
    let nodeCount = size;
    for (let start = 1; start < size; start++) {
      let length = 0;
      let node = nodeOf[start];
      while (state[node] !== FINISHED) {
        if (state[node] === ON_PATH) {
          const end = length;
          do length--;
          while (path[length] !== node);
          node = nodeCount++;
          this.contract(length, end, node);
        }
        state[node] = ON_PATH;
        path[length++] = node;
        const isStranded = wordGain[node] === -Infinity;
        if (isStranded && rootGain[node] === -Infinity) return 0;
        const takesRoot =
          isStranded || node === top || (node >= size && rootGain[node] + this.rootBonus > wordGain[node]);
        this.chosenArc[node] = takesRoot ? this.rootArc[node] : this.wordArc[node];
        node = takesRoot ? 0 : nodeOf[this.wordHead[node]];
      }
      while (length > 0) state[path[--length]] = FINISHED;
    }
    return this.expand(nodeCount, tree);
  }

  /** Makes the nodes `path[from..to)` the members of the new node `cycle`. */
  private contract(from: number, to: number, cycle: number): void {
    const { size, path, nodeOf, state } = this;
    let heir = NONE;
    for (let at = from; at < to; at++) {
      this.parent[path[at]] = cycle;
      state[path[at]] = CONTRACTED;
      if (path[at] >= size) heir = path[at];
    }
    const row = heir === NONE ? this.newRow() : this.rowOf[heir];
    const { rowArcs, rowGains } = this;
    for (let at = row; at < row + size; at++)
      rowGains[at] = heir === NONE ? -Infinity : rowGains[at] - this.wordGain[heir];
    for (let at = from; at < to; at++) if (path[at] !== heir) this.merge(path[at], row);

    let best = -Infinity;
    let source = 0;
    for (let head = 1; head < size; head++) {
      if (state[nodeOf[head]] === CONTRACTED) nodeOf[head] = cycle;
      else if (rowGains[row + head] > best) {
        best = rowGains[row + head];
        source = head;
      }
    }
    this.rowOf[cycle] = row;
    this.wordArc[cycle] = rowArcs[row + source];
    this.wordHead[cycle] = source;
    this.wordGain[cycle] = best;
    this.rootArc[cycle] = rowArcs[row];
    this.rootGain[cycle] = rowGains[row];
  }

  private newRow(): number {
    this.rowsEnd += this.size;
    if (this.rowsEnd > this.rowArcs.length) this.growRows();
    return this.rowsEnd - this.size;
  }

  private growRows(): void {
    const { rowArcs, rowGains } = this;
    this.rowArcs = new Int32Array(2 * this.rowsEnd);
    this.rowGains = new Float64Array(2 * this.rowsEnd);
    this.rowArcs.set(rowArcs);
    this.rowGains.set(rowGains);
  }

  /** Lets the arcs into a member of a cycle compete for the places in the cycle's row. */
  private merge(member: number, row: number): void {
    const { size, rowArcs, rowGains } = this;
    const isCycle = member >= size;
    const graph = isCycle ? null : this.graph;
    const gains = isCycle ? rowGains : this.weights;
    const first = isCycle ? this.rowOf[member] : graph ? graph.firstInto[member] : member * size;
    const end = graph ? graph.firstInto[member + 1] : first + size;
    const replaced = this.wordGain[member];
    for (let at = first; at < end; at++) {
      const place = row + (graph ? graph.head[at] : at - first);
      if (!(gains[at] - replaced > rowGains[place])) continue;
      rowGains[place] = gains[at] - replaced;
      rowArcs[place] = isCycle ? rowArcs[at] : at;
    }
  }

  /**
   * Undoes the contractions, newest node first. The arc into a cycle is final, and replaces the chosen arc of each node
   * inside it that holds the arc's dependent.
   */
  private expand(nodeCount: number, tree: Int32Array): number {
    const { size, graph, chosenArc, parent } = this;
    let rootChildren = 0;
    for (let node = nodeCount - 1; node > 0; node--) {
      const arc = chosenArc[node];
      if (arc === NONE) continue;
      const dep = node < size ? node : graph ? graph.dep[arc] : (arc / size) | 0;
      tree[dep] = arc;
      if (graph ? graph.head[arc] === 0 : arc === dep * size) rootChildren++;
      for (let inner = dep; inner !== node; inner = parent[inner]) chosenArc[inner] = NONE;
    }
    return rootChildren;
  }
}

/** One solver serves every call, because allocating its arrays would take longer than most searches. */
let solver: Solver | undefined;

/**
 * Writes the arc into each word of a best single-root tree to `tree[1..]`, or returns false if there is no tree. An arc
 * of weight `-Infinity` is absent. Without a `graph`, the weights and the numbers of the arcs are those of a full table.
 */
export function bestArborescence(graph: ArcGraph | null, weights: Float64Array, tree: Int32Array): boolean {
  if (!solver || solver.capacity < tree.length) solver = new Solver(Math.max(256, tree.length));
  return solver.solve(tree.length, graph, weights, tree);
}
