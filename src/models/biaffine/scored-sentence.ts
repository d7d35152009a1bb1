import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { treeMarginals } from "../../decode/matrix-tree.ts";
import { RootwardError } from "../../document/errors.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { bestColumn, softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import type { Example } from "../network.ts";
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
    best: () =>
      constrained(maximiseOutLabels(arcs, labelScores, (arc) => (labelScores ? bestColumn(labelScores, arc) : 0))),
    marginals: () => (marginals ??= computeMarginals()),
    labelScores,
  };
}

/** Throws unless some tree has the given heads and labels. The heads alone are known to allow one. */
export function checkConstraints(example: Example, labels: Labels): void {
  const { heads, deprels, location = "A sentence" } = example;
  const contradiction = (problem: string): RootwardError =>
    new RootwardError("CONTRADICTORY_CONSTRAINTS", `${location}: ${problem} Mend the cells, or replace one with _.`);
  for (const [word, head] of heads.entries()) {
    if (head === null || !labels.contradicts(deprels[word], head)) continue;
    throw contradiction(
      `Word ${word + 1} has HEAD ${head} and DEPREL ${deprels[word]}, but HEAD 0 and the label root go only with each other.`,
    );
  }
  if (!heads.includes(null)) return;
  const size = heads.length + 1;
  try {
    chuLiuEdmonds(constrain({ size, values: new Float64Array(size * size) }, example, labels, null));
  } catch {
    throw contradiction("No tree has all the given heads and labels: exactly one word must be the root.");
  }
}
