import { type PartLayout, type PartValues, zeroValues } from "../parts.ts";
import { doubles, integers } from "../small-arrays.ts";
import { Configuration, type Factor } from "./factor.ts";
import { AutomatonContext, HeadAutomaton } from "./head-automaton.ts";
import { TreeFactor } from "./tree-factor.ts";

/** An arc is seen by the tree factor, by one automaton of its head, and by both automata of its dependent. */
export const MAX_DEGREE = 4;

/**
 * A division of the arc scores among the factors. Every tree scores offset + Σ_f [ shares·y_f + φ_f(y_f) ].
 * In the terms of Martins et al. (2013), a link's share is θ_e / deg(e) + λ_{f,e}.
 */
export interface Division {
  /** Each link has a share. A forced arc's share is 0, and a deleted arc's is `-Infinity`. */
  readonly shares: Float64Array;
  readonly offset: number;
}

/** A bound needs only the value of a factor's best configuration, which goes here and is never read. */
const scratch = new Configuration(0);

/** One sentence's second-order problem, as a tree factor and head automata that must agree on the arcs. */
export class FactorGraph {
  readonly layout: PartLayout;
  readonly scores: PartValues;
  readonly treeFactor: TreeFactor;
  readonly automata: HeadAutomaton[] = [];
  /** The tree factor, then the automata. */
  readonly factors: Factor[];
  readonly linkCount: number;
  /**
   * This holds θ for each arc. The root needs no automaton, since its one arc decides both its sibling parts; their
   * scores are added here.
   */
  readonly arcScores: Float64Array;
  /** A side that has no choice to make needs no automaton, and this is the total score of such sides' parts. */
  readonly fixedScore: number = 0;
  /** The degree of an arc is the number of factors that see it. */
  readonly degree: Int32Array;
  /** An arc's links begin at `arc * MAX_DEGREE`. */
  readonly linksOfArc: Int32Array;

  constructor(layout: PartLayout, scores: PartValues) {
    const { arcs, sides } = layout;
    this.layout = layout;
    this.scores = scores;
    this.treeFactor = new TreeFactor(arcs);
    scratch.reserve(arcs.size);

    this.arcScores = doubles(arcs.count);
    this.arcScores.set(scores.arcs);
    for (let slot = 0; slot < sides.firstSlot[2]; slot++) {
      const opening = sides.firstSibling[slot];
      this.arcScores[sides.arcAt[slot]] += scores.siblings[opening] + scores.siblings[opening + 1];
    }

    this.factors = [this.treeFactor];
    const context = new AutomatonContext(layout, scores);
    this.linkCount = arcs.count;
    for (let side = 2; side < 2 * arcs.size; side++) {
      if (sides.hasChoice[side]) {
        const automaton = new HeadAutomaton(context, side, this.linkCount);
        this.automata.push(automaton);
        this.factors.push(automaton);
        this.linkCount = automaton.endLink;
      } else {
        this.fixedScore += sideTotal(scores.siblings, sides.firstSibling, sides.firstSlot, side);
        this.fixedScore += sideTotal(scores.grandparents, sides.firstGrandparent, sides.firstSlot, side);
      }
    }

    this.degree = integers(arcs.count).fill(1);
    this.linksOfArc = integers(arcs.count * MAX_DEGREE);
    for (let arc = 0; arc < arcs.count; arc++) this.linksOfArc[arc * MAX_DEGREE] = arc;
    for (let at = 0; at < this.automata.length; at++) {
      const automaton = this.automata[at];
      for (let link = automaton.firstLink; link < automaton.endLink; link++) {
        const arc = automaton.arcOf(link);
        this.linksOfArc[arc * MAX_DEGREE + this.degree[arc]++] = link;
      }
    }
  }

  /** Computes one factor's term of the dual: max over y of [ shares·y + φ(y) ]. */
  factorBound(factor: Factor, shares: Float64Array): number {
    return factor.maximise(shares, 1, scratch);
  }

  /** Computes the dual value. It is an upper bound, since factors that need not agree score no less than any tree. */
  upperBound({ shares, offset }: Division): number {
    let bound = offset;
    for (let at = 0; at < this.factors.length; at++) bound += this.factorBound(this.factors[at], shares);
    return bound;
  }

  /** Extends the arcs' values with those of the parts that belong to no automaton. The automata's parts stay 0. */
  valuesOutsideAutomata(arcValues: Float64Array): PartValues {
    const { firstSlot, arcAt, firstSibling, firstGrandparent, hasChoice } = this.layout.sides;
    const values = zeroValues(this.layout);
    values.arcs.set(arcValues);
    for (let slot = 0; slot < firstSlot[2]; slot++) {
      values.siblings.fill(arcValues[arcAt[slot]], firstSibling[slot], firstSibling[slot + 1]);
    }
    for (let side = 2; side < firstSlot.length - 1; side++) {
      if (hasChoice[side]) continue;
      values.siblings.fill(1, firstSibling[firstSlot[side]], firstSibling[firstSlot[side + 1]]);
      values.grandparents.fill(1, firstGrandparent[firstSlot[side]], firstGrandparent[firstSlot[side + 1]]);
    }
    return values;
  }
}

function sideTotal(scores: Float64Array, firstPart: Int32Array, firstSlot: Int32Array, side: number): number {
  let total = 0;
  for (let part = firstPart[firstSlot[side]]; part < firstPart[firstSlot[side + 1]]; part++) total += scores[part];
  return total;
}
