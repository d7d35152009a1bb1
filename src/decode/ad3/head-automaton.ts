import { headCount } from "../arc-graph.ts";
import type { PartLayout, PartValues } from "../parts.ts";
import { grandparentPart, siblingPart } from "../sides.ts";
import { doubles, integers } from "../small-arrays.ts";
import type { Configuration, Factor } from "./factor.ts";

/** With this as the incoming arc, each child takes the grandparent that suits it best, which gives an upper bound. */
const ANY_INCOMING = -1;

/** The automata of one sentence share these scores and this scratch space. */
export class AutomatonContext {
  readonly layout: PartLayout;
  readonly scores: PartValues;
  /** The highest grandparent score of each slot. */
  readonly bestChain: Float64Array;
  /** V_j: the best value of a side as far as its j-th slot, with that slot taken. V_0 stands for the head. */
  readonly prefixValue: Float64Array;
  /** Back-pointers give the slot taken before slot j, under the grandparent being tried and the best one so far. */
  previous: Int32Array;
  bestPrevious: Int32Array;

  constructor(layout: PartLayout, scores: PartValues) {
    this.layout = layout;
    this.scores = scores;
    const { arcAt, firstGrandparent } = layout.sides;
    this.bestChain = doubles(arcAt.length).fill(-Infinity);
    for (let slot = 0, part = 0; slot < arcAt.length; slot++) {
      for (; part < firstGrandparent[slot + 1]; part++)
        this.bestChain[slot] = Math.max(this.bestChain[slot], scores.grandparents[part]);
    }
    this.prefixValue = doubles(layout.arcs.size + 1);
    this.previous = integers(layout.arcs.size + 1);
    this.bestPrevious = integers(layout.arcs.size + 1);
  }
}

/**
 * A head automaton models one side of one word (Koo et al. 2010). It picks exactly one arc into the word and any set of
 * children on that side, and owns the sibling and grandparent parts among them. Its links are the incoming arcs, then
 * the children outwards.
 */
export class HeadAutomaton implements Factor {
  readonly firstLink: number;
  readonly endLink: number;
  readonly maxActive: number;
  private readonly context: AutomatonContext;
  private readonly head: number;
  private readonly firstIncoming: number;
  private readonly incomingCount: number;
  private readonly firstSlot: number;
  private readonly closingSlot: number;
  /** The link of a slot's arc is the slot plus this offset. */
  private readonly slotToLink: number;

  constructor(context: AutomatonContext, side: number, firstLink: number) {
    const { arcs, sides } = context.layout;
    this.context = context;
    this.head = side >> 1;
    this.firstIncoming = arcs.firstInto[this.head];
    this.incomingCount = headCount(arcs, this.head);
    this.firstSlot = sides.firstSlot[side];
    this.closingSlot = sides.firstSlot[side + 1] - 1;
    this.slotToLink = firstLink + this.incomingCount - this.firstSlot;
    this.firstLink = firstLink;
    this.endLink = this.closingSlot + this.slotToLink;
    this.maxActive = 1 + this.closingSlot - this.firstSlot;
  }

  arcOf(link: number): number {
    const rank = link - this.firstLink;
    return rank < this.incomingCount
      ? this.firstIncoming + rank
      : this.context.layout.sides.arcAt[link - this.slotToLink];
  }

  /** The search takes O(G k²) for G incoming arcs and k children, though a bound rules out most incoming arcs. */
  maximise(weights: Float64Array, ownScale: number, best: Configuration): number {
    const { context, firstLink, incomingCount } = this;
    const bound = incomingCount > 2 ? this.bestChildren(ANY_INCOMING, weights, ownScale) : Infinity;
    let favourite = 0;
    for (let rank = 1; rank < incomingCount; rank++) {
      if (weights[firstLink + rank] > weights[firstLink + favourite]) favourite = rank;
    }
    let bestValue = -Infinity;
    let bestRank = 0;
    for (let turn = 0; turn < incomingCount; turn++) {
      const rank = turn === 0 ? favourite : turn === favourite ? 0 : turn;
      if (weights[firstLink + rank] + bound <= bestValue) continue;
      const value = weights[firstLink + rank] + this.bestChildren(this.firstIncoming + rank, weights, ownScale);
      if (value > bestValue) {
        bestValue = value;
        bestRank = rank;
        const spare = context.bestPrevious;
        context.bestPrevious = context.previous;
        context.previous = spare;
      }
    }
    if (bestValue > -Infinity) this.readBack(bestRank, best);
    return bestValue;
  }

  private bestChildren(incoming: number, weights: Float64Array, ownScale: number): number {
    const { layout, scores, bestChain, prefixValue, previous } = this.context;
    const { sides } = layout;
    const { firstSibling, reverseArc } = sides;
    const { siblings, grandparents } = scores;
    let j = 1;
    for (let slot = this.firstSlot; ; slot++, j++) {
      // V_j = u_j + max over i < j of [ V_i + κ sib(h, c_i, c_j) ]. The layout has no part that skips a forced child.
      let best = -Infinity;
      for (let part = firstSibling[slot + 1] - 1, i = j - 1; part >= firstSibling[slot]; part--, i--) {
        const value = prefixValue[i] + ownScale * siblings[part];
        if (value > best) {
          best = value;
          previous[j] = i;
        }
      }
      if (slot === this.closingSlot) return best;
      // u_j = a(h → c_j) + κ gp(g, h, c_j), except that no tree has c_j = g
      if (incoming === reverseArc[slot]) prefixValue[j] = -Infinity;
      else {
        const chain =
          incoming === ANY_INCOMING
            ? bestChain[slot]
            : grandparents[grandparentPart(sides, this.firstIncoming, incoming, slot)];
        prefixValue[j] = best + weights[slot + this.slotToLink] + ownScale * chain;
      }
    }
  }

  private readBack(rank: number, best: Configuration): void {
    const { layout, scores, bestPrevious } = this.context;
    const { sides } = layout;
    const headSlot = this.firstSlot - 1;
    const last = this.closingSlot - headSlot;
    let length = 1;
    for (let j = bestPrevious[last]; j > 0; j = bestPrevious[j]) length++;
    best.length = length;
    best.links[0] = this.firstLink + rank;

    let ownScore = scores.siblings[siblingPart(sides, headSlot + bestPrevious[last], this.closingSlot)];
    for (let j = bestPrevious[last]; j > 0; j = bestPrevious[j]) {
      const slot = headSlot + j;
      best.links[--length] = slot + this.slotToLink;
      ownScore += scores.siblings[siblingPart(sides, headSlot + bestPrevious[j], slot)];
      ownScore += scores.grandparents[grandparentPart(sides, this.firstIncoming, this.firstIncoming + rank, slot)];
    }
    best.ownScore = ownScore;
  }

  /** Adds `weight` to the value of each second-order part of a configuration. */
  addParts({ links, length }: Configuration, weight: number, values: PartValues): void {
    const { sides } = this.context.layout;
    const incoming = this.arcOf(links[0]);
    let inner = this.firstSlot - 1;
    for (let i = 1; i < length; i++) {
      const slot = links[i] - this.slotToLink;
      values.siblings[siblingPart(sides, inner, slot)] += weight;
      values.grandparents[grandparentPart(sides, this.firstIncoming, incoming, slot)] += weight;
      inner = slot;
    }
    values.siblings[siblingPart(sides, inner, this.closingSlot)] += weight;
  }

  /**
   * Writes, by link, what each arc adds to φ while the rest of `tree` stays as it is. These slopes only choose a
   * starting point, so they may be rough where the change would make a cycle. A forced child gets none.
   */
  linearise(tree: Int32Array, slopes: Float64Array): void {
    const { layout, scores } = this.context;
    const { arcs, sides } = layout;
    const { siblings } = scores;
    for (let rank = 0; rank < this.incomingCount; rank++) slopes[this.firstLink + rank] = 0;

    let inner = this.firstSlot - 1;
    let outer = inner;
    for (let slot = this.firstSlot; slot < this.closingSlot; slot++) {
      if (outer <= slot) outer = this.nextTakenSlot(tree, slot + 1);
      const child = arcs.dep[sides.arcAt[slot]];
      if (headCount(arcs, child) > 1) {
        const split = siblings[siblingPart(sides, inner, slot)] + siblings[siblingPart(sides, slot, outer)];
        const joined = siblings[siblingPart(sides, inner, outer)];
        slopes[slot + this.slotToLink] = split - joined + this.chainScore(tree[this.head], slot);
      }
      if (tree[child] !== sides.arcAt[slot]) continue;
      inner = slot;
      for (let rank = 0; rank < this.incomingCount; rank++) {
        slopes[this.firstLink + rank] += this.chainScore(this.firstIncoming + rank, slot);
      }
    }
  }

  private nextTakenSlot(tree: Int32Array, from: number): number {
    const { arcs, sides } = this.context.layout;
    let slot = from;
    while (slot < this.closingSlot && tree[arcs.dep[sides.arcAt[slot]]] !== sides.arcAt[slot]) slot++;
    return slot;
  }

  /**
   * Returns the grandparent score of an incoming arc and a slot. A two-word cycle has no part, so it borrows the score
   * of another grandparent, which is at least on the right scale.
   */
  private chainScore(incoming: number, slot: number): number {
    const { layout, scores } = this.context;
    const { sides } = layout;
    if (incoming !== sides.reverseArc[slot]) {
      return scores.grandparents[grandparentPart(sides, this.firstIncoming, incoming, slot)];
    }
    return this.incomingCount > 1 ? scores.grandparents[sides.firstGrandparent[slot]] : 0;
  }
}
