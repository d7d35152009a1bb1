// From the scores of arcs and labels to one weight θ for each arc, which is what the decoders take.
import { indexOf, type Matrix } from "../../nn/matrix.ts";
import type { Softmax } from "../../nn/softmax.ts";

export const labelScore = (scores: Matrix, arc: number, label: number): number =>
  scores.values[indexOf(scores, arc, label)];

/** θ(h, m) = A(h, m) + log Σₗ exp labelₗ(h, m) */
export function sumOutLabels(arcs: Float64Array, labels: Softmax | null): Float64Array {
  return labels ? arcs.map((score, arc) => score + labels.logSum(arc)) : arcs;
}

/** θ(h, m) = A(h, m) + maxₗ labelₗ(h, m) */
export function maximiseOutLabels(
  arcs: Float64Array,
  labels: Matrix | null,
  bestLabel: (arc: number) => number,
): Float64Array {
  return labels ? arcs.map((score, arc) => score + labelScore(labels, arc, bestLabel(arc))) : arcs;
}
