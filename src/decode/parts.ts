import { RootwardError } from "../document/errors.ts";
import { type ArcGraph, arcGraphOf } from "./arc-graph.ts";
import type { ArcScores } from "./arc-scores.ts";
import { type Sides, sidesOf } from "./sides.ts";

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
 * Lists the parts over the arcs that are present. Scoring them costs far more than decoding, so parts that no tree
 * can contain are left out where that is plain: two-word cycles, and siblings on either side of a forced child.
 */
export function enumerateParts(candidates: ArcScores): PartLayout {
  const arcs = arcGraphOf(candidates);
  const sides = sidesOf(arcs);
  return { arcs, sides, siblings: listSiblings(arcs, sides), grandparents: listGrandparents(arcs, sides) };
}

function listSiblings({ size, dep }: ArcGraph, { firstSlot, arcAt, firstSibling }: Sides): SiblingParts {
  const count = firstSibling[arcAt.length];
  const head = new Int32Array(count);
  const inner = new Int32Array(count);
  const outer = new Int32Array(count);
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
  const grandparent = new Int32Array(count);
  const head = new Int32Array(count);
  const dep = new Int32Array(count);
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
    arcs: new Float64Array(arcs.count),
    siblings: new Float64Array(siblings.count),
    grandparents: new Float64Array(grandparents.count),
  };
}

/** Checks the scores and widens them to float64, with zeros for a missing type. */
export function checkPartScores(layout: PartLayout, scores: PartScores): PartValues {
  const { arcs, siblings, grandparents } = layout;
  return {
    arcs: checked("arc", scores.arcs, [arcs.head, arcs.dep]),
    siblings: checked("sibling", scores.siblings, [siblings.head, siblings.inner, siblings.outer]),
    grandparents: checked("grandparent", scores.grandparents, [
      grandparents.grandparent,
      grandparents.head,
      grandparents.dep,
    ]),
  };
}

function checked(type: string, scores: PartScores["siblings"], nodes: Int32Array[]): Float64Array {
  const count = nodes[0].length;
  if (scores === undefined) return new Float64Array(count);
  if (scores.length !== count) {
    throw new RootwardError("DECODE_BAD_SHAPE", `There are ${count} ${type} parts, but ${scores.length} scores.`);
  }
  const wide = scores instanceof Float64Array ? scores : new Float64Array(scores);
  for (let part = 0; part < count; part++) {
    if (Number.isFinite(wide[part])) continue;
    const problem = `The score of the ${type} part (${nodes.map((list) => list[part]).join(", ")}) is ${wide[part]}.`;
    throw new RootwardError("DECODE_BAD_SCORE", `${problem} Use a finite number.`);
  }
  return wide;
}
