import { type TreeMarginals, treeMarginals } from "../../decode/matrix-tree.ts";
import { elementsOf, indexOf } from "../../nn/matrix.ts";
import { softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import { constrain } from "../constraints.ts";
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
  const agreeing = gold.confidence
    ? taughtMarginals(weights, all.marginals, gold.heads as number[], gold.confidence.head)
    : marginalsGiven(constrain(weights, gold, labels, withLabel), gold.heads);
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

/** A marginal nearer than this to 0 or 1 is mostly rounding error. */
const NEGLIGIBLE = 1e-12;
/** Words that change heads together would each push their phrase the whole way, so no push against a head is larger. */
const MAX_PENALTY = 1.5;

function logit(chance: number): number {
  const own = Math.min(1 - NEGLIGIBLE, Math.max(NEGLIGIBLE, chance));
  return Math.log(own / (1 - own));
}

/**
 * Distillation. The target q is the student's own distribution p, tilted until each of the teacher's heads has about the
 * chance that the teacher gave it. It must be a distribution over trees, or the loss, KL(q ‖ p), would have no floor.
 */
function taughtMarginals(
  { size, values: scores }: ArcWeights,
  own: ArcWeights,
  heads: readonly number[],
  chances: readonly number[],
): TreeMarginals {
  const arcs = heads.map((head, word) => (word + 1) * size + head);
  const tilts = arcs.map((arc, word) => Math.max(-MAX_PENALTY, logit(chances[word]) - logit(own.values[arc])));
  const values = scores.slice();
  for (const [word, arc] of arcs.entries()) values[arc] += tilts[word];
  const { logPartition, marginals } = treeMarginals({ size, values });
  const tilted = arcs.reduce((sum, arc, word) => sum + tilts[word] * marginals.values[arc], 0);
  return { logPartition: logPartition - tilted, marginals };
}
