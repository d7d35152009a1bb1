import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { eisner } from "../../decode/eisner.ts";
import { treeMarginals } from "../../decode/matrix-tree.ts";
import { type Matrix, rowsOf } from "../../nn/matrix.ts";
import { bestColumn, softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";
import type { Example, Prediction, PredictOptions } from "../network.ts";
import type { BatchScores } from "./arc-model.ts";
import {
  type ArcWeights,
  constrain,
  hasConstraints,
  labelScore,
  maximiseOutLabels,
  sumOutLabels,
} from "./labelled-arcs.ts";
import type { Labels } from "./labels.ts";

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
    best: () =>
      constrained(maximiseOutLabels(arcs, labelScores, (arc) => (labelScores ? bestColumn(labelScores, arc) : 0))),
    marginals: () => (marginals ??= computeMarginals()),
    labelScores,
  };
}

/** The head of each node. */
export type TreeChooser = (scored: ScoredSentence, sentence: number) => Int32Array;

/** A marginal model takes the tree with the most expected right heads, and a hinge model that with the best score. */
export function firstOrderChooser(loss: "marginal" | "hinge", { projective }: PredictOptions): TreeChooser {
  return (scored) => (projective ? eisner : chuLiuEdmonds)(loss === "marginal" ? scored.marginals() : scored.best());
}

export function predictTrees(
  tape: Tape,
  scores: BatchScores,
  batch: Batch,
  labels: Labels,
  choose: TreeChooser,
  { confidence }: PredictOptions,
): Prediction[] {
  // For each row of the batch, the label scores of the arc that was chosen.
  let chosen = tape.zeros(batch.rows, labels.names.length);
  let joint = false;

  const trees = batch.examples.map((example, sentence) =>
    tape.transient(() => {
      const scored = scoreSentence(tape, scores, sentence, example, labels);
      const heads = choose(scored, sentence);
      const arcs = heads.map((head, dep) => (dep === 0 ? -1 : dep * heads.length + head));
      if (scored.labelScores) {
        tape.kernels.gatherRows(rowsOf(chosen, batch.starts[sentence], arcs.length), scored.labelScores, arcs);
        joint = true;
      }
      const chances = confidence ? Array.from(arcs.subarray(1), (arc) => scored.marginals().values[arc]) : null;
      return { heads: Array.from(heads.subarray(1)), chances };
    }),
  );

  if (!joint) chosen = scores.labelsOfArcs(trees.map(({ heads }) => heads)).value;
  const probabilities = confidence ? softmax(tape, chosen).probabilities : null;
  return trees.map(({ heads, chances }, sentence): Prediction => {
    const first = batch.starts[sentence] + 1;
    const given = batch.examples[sentence].deprels;
    const classes = heads.map((head, word) => labels.best(chosen, first + word, head === 0));
    const deprels = classes.map((label, word) => given[word] ?? labels.names[label]);
    if (!chances || !probabilities) return { heads, deprels };
    const deprel = classes.map((label, word) =>
      given[word] === null ? labelScore(probabilities, first + word, label) : 1,
    );
    return { heads, deprels, confidence: { head: chances, deprel } };
  });
}
