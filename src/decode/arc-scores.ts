import { RootwardError } from "../document/errors.ts";

/**
 * The score of head → dep is at `dep * size + head`. Node 0 is the root, so size = words + 1.
 * `-Infinity` marks an absent arc. Row 0 and the diagonal are ignored.
 */
export interface ArcScores {
  readonly size: number;
  readonly values: Float64Array | Float32Array;
}

/** Rejects NaN and +Infinity, which every comparison in a decoder would silently get wrong. */
export function checkArcScore(score: number, head: number, dep: number): number {
  if (score < Infinity) return score;
  throw badArcScore(score, head, dep);
}

function badArcScore(score: number, head: number, dep: number): RootwardError {
  const problem = `The score of the arc ${head} → ${dep} is ${score}.`;
  return new RootwardError("DECODE_BAD_SCORE", `${problem} Use a finite number, or -Infinity for an absent arc.`);
}

export function noTree(kind: "tree" | "projective tree" = "tree"): RootwardError {
  const problem = `The arcs contain no ${kind} that reaches every word from exactly one child of the root.`;
  return new RootwardError("DECODE_NO_TREE", `${problem} Allow more arcs.`);
}
