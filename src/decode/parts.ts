import { RootwardError } from "../document/errors.ts";
import { type ArcGraph, arcGraphOf } from "./arc-graph.ts";
import type { ArcScores } from "./arc-scores.ts";
import { type Sides, sidesOf } from "./sides.ts";
import { doubles, integers } from "./small-arrays.ts";

/**
 * A sibling part is two consecutive children on one side of a head, `inner` being the nearer. `inner = head` opens a
 * side and `outer = size` closes it. Each of a word's sides can have the part (head, head, size), which means that the
 * side has no children.
 */
export interface SiblingParts {
  readonly count: number;
  readonly head: Int32Array;
  readonly inner: Int32Array;
  readonly outer: Int32Array;
}

/** A grandparent part is a chain grandparent → head → dep. The grandparent may be the root. */
export interface GrandparentParts {
  readonly count: number;
  readonly grandparent: Int32Array;
  readonly head: Int32Array;
  readonly dep: Int32Array;
}

/** A layout lists the parts of one sentence, in the order in which their scores and values are given. */
export interface PartLayout {
  readonly arcs: ArcGraph;
  readonly siblings: SiblingParts;
  readonly grandparents: GrandparentParts;
  readonly sides: Sides;
}

/** Each part of a layout has one finite score. If a type of part is missing, all its parts score 0. */
export interface PartScores {
  readonly arcs: Float64Array | Float32Array;
  readonly siblings?: Float64Array | Float32Array;
  readonly grandparents?: Float64Array | Float32Array;
}

/** Each part of a layout has one value, such as its score or its indicator in a tree. */
export interface PartValues {
  readonly arcs: Float64Array;
  readonly siblings: Float64Array;
  readonly grandparents: Float64Array;
}

/**
 * Lists the parts over the arcs that `arcGraphOf` finds. Scoring them costs far more than decoding, so parts that no tree
 * can contain are left out where that is plain: two-word cycles, and siblings on either side of a forced child.
 */
export function enumerateParts(scores: ArcScores, among?: Int32Array): PartLayout {
  const arcs = arcGraphOf(scores, among);
  const sides = sidesOf(arcs);
  return { arcs, sides, siblings: listSiblings(arcs, sides), grandparents: listGrandparents(arcs, sides) };
}

function listSiblings({ size, dep }: ArcGraph, { firstSlot, arcAt, firstSibling }: Sides): SiblingParts {
  const count = firstSibling[arcAt.length];
  const head = integers(count);
  const inner = integers(count);
  const outer = integers(count);
  for (let slot = 0; slot < firstSlot[2]; slot++) {
    const opening = firstSibling[slot];
    outer[opening] = inner[opening + 1] = dep[arcAt[slot]];
    outer[opening + 1] = size;
  }
  for (let side = 2; side < 2 * size; side++) {
    for (let slot = firstSlot[side]; slot < firstSlot[side + 1]; slot++) {
      for (let part = firstSibling[slot + 1] - 1, before = slot - 1; part >= firstSibling[slot]; part--, before--) {
        head[part] = side >> 1;
        inner[part] = before < firstSlot[side] ? side >> 1 : dep[arcAt[before]];
        outer[part] = arcAt[slot] < 0 ? size : dep[arcAt[slot]];
      }
    }
  }
  return { count, head, inner, outer };
}

function listGrandparents(arcs: ArcGraph, { arcAt, firstGrandparent }: Sides): GrandparentParts {
  const count = firstGrandparent[arcAt.length];
  const grandparent = integers(count);
  const head = integers(count);
  const dep = integers(count);
  for (let slot = 0, part = 0; part < count; slot++) {
    const arc = arcAt[slot];
    if (arc < 0) continue;
    for (let incoming = arcs.firstInto[arcs.head[arc]]; part < firstGrandparent[slot + 1]; incoming++) {
      if (arcs.head[incoming] === arcs.dep[arc]) continue;
      grandparent[part] = arcs.head[incoming];
      head[part] = arcs.head[arc];
      dep[part++] = arcs.dep[arc];
    }
  }
  return { count, grandparent, head, dep };
}

export function zeroValues({ arcs, siblings, grandparents }: PartLayout): PartValues {
  return {
    arcs: doubles(arcs.count),
    siblings: doubles(siblings.count),
    grandparents: doubles(grandparents.count),
  };
}

/** Checks the scores and widens them to float64, with zeros for a missing type. */
export function checkPartScores(layout: PartLayout, scores: PartScores): PartValues {
  return {
    arcs: checked(layout, "arcs", scores.arcs, layout.arcs.count),
    siblings: checked(layout, "siblings", scores.siblings, layout.siblings.count),
    grandparents: checked(layout, "grandparents", scores.grandparents, layout.grandparents.count),
  };
}

function checked(
  layout: PartLayout,
  type: keyof PartScores,
  scores: PartScores["siblings"],
  count: number,
): Float64Array {
  if (scores === undefined) return doubles(count);
  if (scores.length !== count) {
    throw new RootwardError(
      "DECODE_BAD_SHAPE",
      `There are ${count} ${type.slice(0, -1)} parts, but ${scores.length} scores.`,
    );
  }
  const wide = scores instanceof Float64Array ? scores : new Float64Array(scores);
  for (let part = 0; part < count; part++)
    if (!Number.isFinite(wide[part])) throw badScore(layout, type, part, wide[part]);
  return wide;
}

function badScore(
  { arcs, siblings, grandparents }: PartLayout,
  type: keyof PartScores,
  part: number,
  score: number,
): RootwardError {
  const nodes = {
    arcs: [arcs.head, arcs.dep],
    siblings: [siblings.head, siblings.inner, siblings.outer],
    grandparents: [grandparents.grandparent, grandparents.head, grandparents.dep],
  }[type].map((list) => list[part]);
  const problem = `The score of the ${type.slice(0, -1)} part (${nodes.join(", ")}) is ${score}.`;
  return new RootwardError("DECODE_BAD_SCORE", `${problem} Use a finite number.`);
}
