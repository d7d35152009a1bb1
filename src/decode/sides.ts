import { type ArcGraph, findArc, headCount } from "./arc-graph.ts";
import { integers } from "./small-arrays.ts";

/**
 * The candidate children of each head, and where their second-order parts are listed.
 *
 * Side 2h is the left of head h and side 2h + 1 its right. A word's side has one *slot* for each candidate child, from
 * the head outwards, and then a closing slot. The root takes exactly one child, so its right side has no closing
 * slot: each of its slots has two sibling parts, the opening and then the closing one.
 */
export interface Sides {
  /** The slots of side s begin at `firstSlot[s]`. One more entry ends the last side. */
  readonly firstSlot: Int32Array;
  /** `arcAt[slot]` is the arc to the slot's child, or -1 for a closing slot. */
  readonly arcAt: Int32Array;
  /** The sibling parts with a slot as `outer` begin at this index. `inner` runs outwards from the last forced child. */
  readonly firstSibling: Int32Array;
  /** The grandparent parts that end in a slot's arc begin at this index, in the order of the arcs into the head. */
  readonly firstGrandparent: Int32Array;
  /**
   * `reverseArc[slot]` is the arc from the slot's child back to the head, or `arcs.count` if there is none. The two
   * arcs would form a cycle, so they have no grandparent part.
   */
  readonly reverseArc: Int32Array;
  /** A side has 1 here if it has a choice to make. Otherwise every part that is listed for it is in every tree. */
  readonly hasChoice: Int32Array;
}

export function sidesOf(arcs: ArcGraph): Sides {
  const { firstSlot, arcAt } = assignSlots(arcs);
  const firstSibling = integers(arcAt.length + 1);
  const firstGrandparent = integers(arcAt.length + 1);
  const reverseArc = integers(arcAt.length).fill(arcs.count);
  const hasChoice = integers(2 * arcs.size);
  if (firstSlot[2] > 1) hasChoice[1] = 1;
  for (let slot = 0; slot < firstSlot[2]; slot++) firstSibling[slot + 1] = firstSibling[slot] + 2;
  for (let side = 2; side < 2 * arcs.size; side++) {
    const head = side >> 1;
    let innerChoices = 1;
    for (let slot = firstSlot[side]; slot < firstSlot[side + 1]; slot++) {
      firstSibling[slot + 1] = firstSibling[slot] + innerChoices;
      firstGrandparent[slot + 1] = firstGrandparent[slot];
      if (arcAt[slot] < 0) continue;
      const child = arcs.dep[arcAt[slot]];
      innerChoices = headCount(arcs, child) === 1 ? 1 : innerChoices + 1;
      if (headCount(arcs, head) > 1 || headCount(arcs, child) > 1) hasChoice[side] = 1;
      const reverse = findArc(arcs, child, head);
      if (reverse >= 0) reverseArc[slot] = reverse;
      firstGrandparent[slot + 1] += headCount(arcs, head) - (reverse >= 0 ? 1 : 0);
    }
  }
  return { firstSlot, arcAt, firstSibling, firstGrandparent, reverseArc, hasChoice };
}

function assignSlots({ size, count, head, dep }: ArcGraph): Pick<Sides, "firstSlot" | "arcAt"> {
  // A counting sort that fills each side from its far end, which leaves the cursors at the sides' first slots.
  const firstSlot = integers(2 * size + 1);
  for (let arc = 0; arc < count; arc++) firstSlot[2 * head[arc] + (dep[arc] > head[arc] ? 1 : 0)]++;
  let slots = 0;
  for (let side = 0; side < 2 * size; side++) {
    firstSlot[side] = slots += firstSlot[side];
    if (side >= 2) slots++;
  }
  firstSlot[2 * size] = slots;

  const arcAt = integers(slots).fill(-1);
  for (let arc = 0; arc < count; arc++) if (dep[arc] < head[arc]) arcAt[--firstSlot[2 * head[arc]]] = arc;
  for (let arc = count - 1; arc >= 0; arc--) if (dep[arc] > head[arc]) arcAt[--firstSlot[2 * head[arc] + 1]] = arc;
  return { firstSlot, arcAt };
}

/** Finds the sibling part of two slots on a word's side. The head itself counts as the slot just before the first. */
export function siblingPart({ firstSibling }: Sides, innerSlot: number, outerSlot: number): number {
  return firstSibling[outerSlot + 1] - (outerSlot - innerSlot);
}

/**
 * Finds the grandparent part of `incoming` followed by the arc in `slot`. `firstIncoming` is the head's first arc in.
 */
export function grandparentPart(sides: Sides, firstIncoming: number, incoming: number, slot: number): number {
  return sides.firstGrandparent[slot] + incoming - firstIncoming - (incoming > sides.reverseArc[slot] ? 1 : 0);
}
