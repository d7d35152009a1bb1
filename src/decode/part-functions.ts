import { gatherArcScores } from "./arc-graph.ts";
import type { ArcScores } from "./arc-scores.ts";
import type { PartLayout, PartScores } from "./parts.ts";

/** A second-order model of one sentence. Each function is called once for each part over the arcs that are present. */
export interface SecondOrderScores {
  arcs: ArcScores;
  /**
   * The score of consecutive children on one side of `head`, `inner` being the nearer. `inner` is null before the
   * first child and `outer` is null after the last, so both are null for a side with no children.
   */
  sibling?: (head: number, inner: number | null, outer: number | null, side: "left" | "right") => number;
  /** The score of the chain grandparent → head → dep. The grandparent may be the root, 0. */
  grandparent?: (grandparent: number, head: number, dep: number) => number;
}

/** Asks the functions for the score of every part of the layout. */
export function scoreParts(layout: PartLayout, { arcs, sibling, grandparent }: SecondOrderScores): PartScores {
  return {
    arcs: gatherArcScores(layout.arcs, arcs),
    siblings: sibling && scoreSiblings(layout, sibling),
    grandparents: grandparent && scoreGrandparents(layout, grandparent),
  };
}

function scoreSiblings(layout: PartLayout, score: NonNullable<SecondOrderScores["sibling"]>): Float64Array {
  const { size } = layout.arcs;
  const { firstSlot, firstSibling } = layout.sides;
  const { count, head, inner, outer } = layout.siblings;
  const scores = new Float64Array(count);
  for (let side = 0, part = 0; part < count; side++) {
    for (; part < firstSibling[firstSlot[side + 1]]; part++) {
      const nearer = inner[part] === head[part] ? null : inner[part];
      const farther = outer[part] === size ? null : outer[part];
      scores[part] = score(head[part], nearer, farther, side % 2 === 0 ? "left" : "right");
    }
  }
  return scores;
}

function scoreGrandparents(layout: PartLayout, score: NonNullable<SecondOrderScores["grandparent"]>): Float64Array {
  const { count, grandparent, head, dep } = layout.grandparents;
  const scores = new Float64Array(count);
  for (let part = 0; part < count; part++) scores[part] = score(grandparent[part], head[part], dep[part]);
  return scores;
}
