import { type TreeMarginals, treeMarginals } from "../../decode/matrix-tree.ts";
import { elementsOf, indexOf } from "../../nn/matrix.ts";
import { softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import { constrain } from "../constraints/given.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Example } from "../network.ts";
import type { SentenceScores } from "./arc-model.ts";
import { labelScore, sumOutLabels } from "./labelled-arcs.ts";

/**
 * log Z − log Z*, where Z sums over all trees (Koo et al. 2007) and Z* over those that agree with the annotation:
 * just the gold tree, unless it is partial. Adds its gradient to the scores', and also returns the arcs' marginals.
 */
export function marginalLoss(
  tape: Tape,
  { size, arcs, arcTensor, labels: labelScores }: SentenceScores,
  gold: Example,
  labels: Labels,
): { loss: number; marginals: ArcWeights } {
  const perArc = labelScores && softmax(tape, labelScores.value);
  const weights = { size, values: sumOutLabels(arcs, perArc) };
  const withLabel =
    labelScores && ((arc: number, label: number) => arcs[arc] + labelScore(labelScores.value, arc, label));
  const all = treeMarginals(weights);
  const agreeing = marginalsGiven(constrain(weights, gold, labels, withLabel), gold.heads);
  const [expected, observed] = [all.marginals.values, agreeing.marginals.values];

  // ∂L/∂A(h, m) = μ(h, m) − μ*(h, m)
  if (arcTensor.gradient) {
    const gradient = elementsOf(arcTensor.gradient);
    for (let arc = size; arc < size * size; arc++) gradient[arc] += expected[arc] - observed[arc];
  }

  // ∂L/∂labelₗ(h, m) = μ · softmaxₗ − μ* · [l is the given label], or (μ − μ*) · softmaxₗ where none is given
  if (labelScores?.gradient && perArc) {
    const { gradient } = labelScores;
    const shares = tape.zeros(size * size, 1);
    for (let dep = 1; dep < size; dep++) {
      const label = labels.classOf(gold.deprels[dep - 1]);
      for (let arc = dep * size; arc < (dep + 1) * size; arc++) {
        shares.values[shares.offset + arc] = expected[arc] - (label < 0 ? observed[arc] : 0);
        if (label >= 0 && observed[arc] > 0) gradient.values[indexOf(gradient, arc, label)] -= observed[arc];
      }
    }
    tape.kernels.outerProducts(gradient, shares, perArc.probabilities, gradient);
  }
  return { loss: all.logPartition - agreeing.logPartition, marginals: all.marginals };
}

function marginalsGiven(allowed: ArcWeights, heads: Example["heads"]): TreeMarginals {
  if (heads.includes(null)) return treeMarginals(allowed);
  const { size, values } = allowed;
  const indicators = new Float64Array(size * size);
  let score = 0;
  for (const [word, head] of heads.entries()) {
    const arc = (word + 1) * size + (head ?? 0);
    indicators[arc] = 1;
    score += values[arc];
  }
  return { logPartition: score, marginals: { size, values: indicators } };
}
