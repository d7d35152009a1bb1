// Turns the scores of arcs and labels into one weight θ for each arc, which is what the decoders take.
import { indexOf, type Matrix } from "../../nn/matrix.ts";
import { bestColumns, type Softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";

export const labelScore = (scores: Matrix, arc: number, label: number): number =>
  scores.values[indexOf(scores, arc, label)];

/** θ(h, m) = A(h, m) + log Σₗ exp labelₗ(h, m) */
export function sumOutLabels(arcs: Float64Array, labels: Softmax | null): Float64Array {
  return labels ? arcs.map((score, arc) => score + labels.logSum(arc)) : arcs;
}

/** θ(h, m) = A(h, m) + maxₗ labelₗ(h, m), with the label that reaches it. */
export function maximiseOutLabels(
  tape: Tape,
  arcs: Float64Array,
  labels: Matrix | null,
): { values: Float64Array; bestLabel(arc: number): number } {
  if (!labels) return { values: arcs, bestLabel: () => 0 };
  const best = bestColumns(tape, labels);
  return {
    values: arcs.map((score, arc) => score + labelScore(labels, arc, best[arc])),
    bestLabel: (arc) => best[arc],
  };
}
