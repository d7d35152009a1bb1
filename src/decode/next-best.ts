// The procedure NEXT of Camerini, Fratta & Maffioli (1980). It contracts cycles as Chu-Liu-Edmonds does. Whenever a node
// chooses an arc of the best tree, it notes the loss of taking instead the best arc that would close no cycle.
import { integers } from "./small-arrays.ts";

/** A node is a word or a contracted cycle. The best tree enters it by exactly one arc, at the word `entry`. */
interface Node {
  entry: number;
  /** A gain is what an arc scores over the arcs of the cycles that it would replace. */
  entryGain: number;
  /** For each head, this holds the highest gain of an arc from it into the node, apart from the best tree's own arc. */
  gains: Float64Array;
  chosenGain: number;
  isFinished: boolean;
}

/** Gains this close, as a share of the scores' size, are a tie that rounding has broken. Ties go to the best tree. */
const TIE = 1e-12;

/**
 * Given a best tree, finds a word whose arc the second best lacks, and how much less that tree scores. Returns null if
 * there is no other tree. Only one arc may leave the root, and the scores are overwritten. O(n²).
 */
export function cheapestChange(
  { size, values }: { size: number; values: Float64Array },
  heads: Int32Array,
): { dep: number; loss: number } | null {
  const isBelow = descendantTable(heads);
  let tolerance = 0;
  const nodeOf = Array.from(heads, (head, word): Node => {
    const gains = values.subarray(word * size, (word + 1) * size);
    const entryGain = word === 0 ? 0 : gains[head];
    if (word > 0) gains[head] = -Infinity;
    tolerance = Math.max(tolerance, TIE * Math.abs(entryGain));
    return { entry: word, entryGain, gains, chosenGain: 0, isFinished: word === 0 };
  });
  let cheapest = { dep: 0, loss: Infinity };

  /** Chooses the node's best arc, and returns the node that it comes from. */
  function choose(node: Node): Node {
    const { entry, entryGain, gains } = node;
    let source = 0;
    let highest = -Infinity;
    let highestFromAbove = -Infinity;
    for (let head = 0; head < size; head++) {
      const gain = gains[head];
      if (!(gain > highestFromAbove) || nodeOf[head] === node) continue;
      if (!isBelow[entry * size + head]) highestFromAbove = gain;
      if (gain <= highest) continue;
      source = head;
      highest = gain;
    }
    if (highest > entryGain + tolerance) {
      node.chosenGain = highest;
      return nodeOf[source];
    }
    if (entryGain - highestFromAbove < cheapest.loss) cheapest = { dep: entry, loss: entryGain - highestFromAbove };
    node.chosenGain = entryGain;
    return nodeOf[heads[entry]];
  }

  function contract(members: readonly Node[]): Node {
    const top = members.reduce((a, b) => (isBelow[b.entry * size + a.entry] ? b : a));
    const gains = members[0].gains;
    for (let head = 0; head < size; head++) gains[head] -= members[0].chosenGain;
    for (const member of members.slice(1)) {
      for (let head = 0; head < size; head++)
        gains[head] = Math.max(gains[head], member.gains[head] - member.chosenGain);
    }
    const cycle = {
      entry: top.entry,
      entryGain: top.entryGain - top.chosenGain,
      gains,
      chosenGain: 0,
      isFinished: false,
    };
    for (let word = 1; word < size; word++) if (members.includes(nodeOf[word])) nodeOf[word] = cycle;
    return cycle;
  }

  for (let start = 1; start < size; start++) {
    const path: Node[] = [];
    for (let node = nodeOf[start]; !node.isFinished; node = choose(node)) {
      if (path.includes(node)) node = contract(path.splice(path.indexOf(node)));
      path.push(node);
    }
    for (const node of path) node.isFinished = true;
  }
  return cheapest.loss < Infinity ? cheapest : null;
}

/** Makes a table that holds 1 at `above * size + word` if the word is `above` or descends from it. */
function descendantTable(heads: Int32Array): Int32Array {
  const size = heads.length;
  const table = integers(size * size);
  for (let word = 1; word < size; word++) {
    for (let above = word; above > 0; above = heads[above]) table[above * size + word] = 1;
  }
  return table;
}
