import { treeMarginals } from "../../decode/matrix-tree.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import { checkConstraints, constrain, hasConstraints } from "../constraints/given.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Example } from "../network.ts";
import type { BatchScores } from "./arc-model.ts";
import { labelScore, maximiseOutLabels, sumOutLabels } from "./labelled-arcs.ts";

/** One sentence's first-order scores, under its constraints. Each is worked out when first asked for. */
export interface ScoredSentence {
  /** θ with each arc's best label. */
  best(): ArcWeights;
  /** θ with the labels summed out, which gives the distribution over heads. */
  summed(): ArcWeights;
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
    // A table of all pairs would take gigabytes in a long sentence, so only the latest dependent's rows are kept.
    const scoreLabelsOf = scores.labelsByDependent(sentence);
    let latest = { dep: 0, byHead: new Float64Array(0) };
    return (arc, label) => {
      const dep = Math.floor(arc / size);
      if (dep !== latest.dep) {
        const byHead = tape.transient(() => {
          const apart = scoreLabelsOf(dep);
          const { logSum } = softmax(tape, apart);
          return Float64Array.from({ length: size }, (_, head) => labelScore(apart, head, label) - logSum(head));
        });
        latest = { dep, byHead };
      }
      return arcs[arc] + latest.byHead[arc % size];
    };
  }

  const constrained = (values: Float64Array): ArcWeights =>
    hasConstraints(example) ? constrain({ size, values }, example, labels, withLabel()) : { size, values };

  const summed = (): ArcWeights => constrained(sumOutLabels(arcs, labelScores && softmax(tape, labelScores)));

  function computeMarginals(): ArcWeights {
    const weights = summed();
    const { values } = treeMarginals(weights).marginals;
    for (let arc = 0; arc < values.length; arc++) if (weights.values[arc] === -Infinity) values[arc] = -Infinity;
    return { size, values };
  }

  let marginals: ArcWeights | undefined;
  return {
    best: () => constrained(maximiseOutLabels(tape, arcs, labelScores).values),
    summed,
    marginals: () => (marginals ??= computeMarginals()),
    labelScores,
  };
}
