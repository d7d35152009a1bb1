// From the scores of arcs and labels to one weight θ for each arc, which is what the decoders take.
import { indexOf, type Matrix } from "../../nn/matrix.ts";
import type { Softmax } from "../../nn/softmax.ts";
import type { Example } from "../network.ts";
import type { Labels } from "./labels.ts";

/** Head → dep is at `dep * size + head`. */
export interface ArcWeights {
  readonly size: number;
  readonly values: Float64Array;
}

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

export const hasConstraints = ({ heads, deprels }: Example): boolean =>
  heads.some((head) => head !== null) || deprels.some((deprel) => deprel !== null);

/**
 * The weights of the trees that agree with what the example gives. Other arcs are absent, and `withLabel` says what an
 * arc weighs when it must carry a certain label.
 */
export function constrain(
  { size, values }: ArcWeights,
  { heads, deprels }: Example,
  labels: Labels,
  withLabel: ((arc: number, label: number) => number) | null,
): ArcWeights {
  const allowed = new Float64Array(size * size).fill(-Infinity);
  for (let dep = 1; dep < size; dep++) {
    const [given, deprel] = [heads[dep - 1], deprels[dep - 1]];
    const label = labels.classOf(deprel);
    const [fromRoot, fromWord] = [labels.allows(deprel, 0), labels.allows(deprel, 1)];
    for (let head = given ?? 0; head <= (given ?? size - 1); head++) {
      if (given === null && !(head === 0 ? fromRoot : fromWord)) continue;
      const arc = dep * size + head;
      allowed[arc] = withLabel && label >= 0 ? withLabel(arc, label) : values[arc];
    }
  }
  return { size, values: allowed };
}
