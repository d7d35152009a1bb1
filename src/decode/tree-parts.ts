import { RootwardError } from "../document/errors.ts";
import { findArc } from "./arc-graph.ts";
import { type PartLayout, type PartValues, zeroValues } from "./parts.ts";
import { grandparentPart, siblingPart } from "./sides.ts";
import { integers } from "./small-arrays.ts";

/** Finds the parts of one tree after another. A tree is given as the arc into each word. */
export class TreeParts {
  private readonly layout: PartLayout;
  /** Each word is once the outer sibling and closes two sides; the root closes one. */
  private readonly siblings: Int32Array;
  /** Every word but the root's child has a grandparent. */
  private readonly grandparents: Int32Array;

  constructor(layout: PartLayout) {
    const words = layout.arcs.size - 1;
    this.layout = layout;
    this.siblings = integers(words === 0 ? 0 : 3 * words + 1);
    this.grandparents = integers(words === 0 ? 0 : words - 1);
  }

  score(tree: Int32Array, scores: PartValues): number {
    const { siblings, grandparents } = this;
    this.find(tree);
    let score = 0;
    for (let word = 1; word < tree.length; word++) score += scores.arcs[tree[word]];
    for (let i = 0; i < siblings.length; i++) score += scores.siblings[siblings[i]];
    for (let i = 0; i < grandparents.length; i++) score += scores.grandparents[grandparents[i]];
    return score;
  }

  indicators(tree: Int32Array): PartValues {
    this.find(tree);
    const values = zeroValues(this.layout);
    for (let word = 1; word < tree.length; word++) values.arcs[tree[word]] = 1;
    for (const part of this.siblings) values.siblings[part] = 1;
    for (const part of this.grandparents) values.grandparents[part] = 1;
    return values;
  }

  private find(tree: Int32Array): void {
    const { siblings, grandparents } = this;
    const { arcs, sides } = this.layout;
    const { firstSlot, arcAt } = sides;
    let siblingCount = 0;
    let grandparentCount = 0;
    for (let slot = 0; slot < firstSlot[2]; slot++) {
      if (tree[arcs.dep[arcAt[slot]]] !== arcAt[slot]) continue;
      siblings[siblingCount++] = sides.firstSibling[slot];
      siblings[siblingCount++] = sides.firstSibling[slot] + 1;
    }
    for (let side = 2; side < 2 * arcs.size; side++) {
      const head = side >> 1;
      const closing = firstSlot[side + 1] - 1;
      let inner = firstSlot[side] - 1;
      for (let slot = firstSlot[side]; slot < closing; slot++) {
        if (tree[arcs.dep[arcAt[slot]]] !== arcAt[slot]) continue;
        siblings[siblingCount++] = siblingPart(sides, inner, slot);
        grandparents[grandparentCount++] = grandparentPart(sides, arcs.firstInto[head], tree[head], slot);
        inner = slot;
      }
      siblings[siblingCount++] = siblingPart(sides, inner, closing);
    }
  }
}

/** Gives 1 to each part of the tree with these heads, and 0 to every other. All the tree's arcs must be candidates. */
export function treeIndicators(layout: PartLayout, heads: ArrayLike<number>): PartValues {
  const { size } = layout.arcs;
  const tree = integers(size);
  for (let word = 1; word < size; word++) {
    tree[word] = findArc(layout.arcs, heads[word], word);
    if (tree[word] >= 0) continue;
    const problem = `The arc ${heads[word]} → ${word} is not a candidate.`;
    throw new RootwardError("DECODE_NOT_CANDIDATE", `${problem} Keep the tree's arcs when pruning.`);
  }
  if (!isTree(heads)) {
    throw new RootwardError("DECODE_NOT_A_TREE", "The heads have a cycle, or give the root more than one child.");
  }
  return new TreeParts(layout).indicators(tree);
}

/** Whether `heads` has one child of the root and no cycle. */
function isTree(heads: ArrayLike<number>): boolean {
  const visitedBy = integers(heads.length);
  let rootChildren = 0;
  for (let start = 1; start < heads.length; start++) {
    if (heads[start] === 0 && ++rootChildren > 1) return false;
    let word = start;
    for (; word !== 0 && visitedBy[word] === 0; word = heads[word]) visitedBy[word] = start;
    if (visitedBy[word] === start) return false;
  }
  return true;
}
