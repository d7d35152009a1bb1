import { treeMarginals } from "../../decode/matrix-tree.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import { checkConstraints, constrain, hasConstraints } from "../constraints.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Example } from "../network.ts";
import type { BatchScores } from "./arc-model.ts";
import { labelScore, maximiseOutLabels, sumOutLabels } from "./labelled-arcs.ts";

/** One sentence's first-order scores, under its constraints. Each is worked out when first asked for. */
export interface ScoredSentence {
  /** θ with each arc's best label. */
  best(): ArcWeights;
  /** μ, with −∞ for the arcs that the constraints rule out. */
  marginals(): ArcWeights;
  readonly labelScores: Matrix | null;
}

export function scoreSentence(
  tape: Tape,
  scores: BatchScores,
  sentence: number,
  example: Example,
  labels: Labels,
): ScoredSentence {
  if (hasConstraints(example)) checkConstraints(example, labels);
  const { size, arcs, labels: joint } = scores.ofSentence(sentence);
  const labelScores = joint?.value ?? null;

  function withLabel(): ((arc: number, label: number) => number) | null {
    if (labelScores) return (arc, label) => arcs[arc] + labelScore(labelScores, arc, label);
    if (!example.deprels.some((deprel, word) => deprel !== null && example.heads[word] === null)) return null;
    // Labels are modelled apart, as P(label | arc), so a given label is evidence for the heads that it suits.
    const apart = scores.labelsOfAllPairs(sentence).value;
    const { logSum } = softmax(tape, apart);
    return (arc, label) => arcs[arc] + labelScore(apart, arc, label) - logSum(arc);
  }

  const constrained = (values: Float64Array): ArcWeights =>
    hasConstraints(example) ? constrain({ size, values }, example, labels, withLabel()) : { size, values };

  function computeMarginals(): ArcWeights {
    const weights = constrained(sumOutLabels(arcs, labelScores && softmax(tape, labelScores)));
    const { values } = treeMarginals(weights).marginals;
    for (let arc = 0; arc < values.length; arc++) if (weights.values[arc] === -Infinity) values[arc] = -Infinity;
    return { size, values };
  }

  let marginals: ArcWeights | undefined;
  return {
    best: () => constrained(maximiseOutLabels(tape, arcs, labelScores).values),
    marginals: () => (marginals ??= computeMarginals()),
    labelScores,
  };
}
