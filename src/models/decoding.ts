// From scores to heads and labels, for both families of parser.
import { chuLiuEdmonds } from "../decode/chu-liu-edmonds.ts";
import { eisner } from "../decode/eisner.ts";
import { type Floats, indexOf, type Matrix } from "../nn/matrix.ts";
import { bestColumns, softmax } from "../nn/softmax.ts";
import type { Tape } from "../nn/tape.ts";
import type { DecodedTree } from "./component.ts";
import type { Labels } from "./labels.ts";
import type { ArcWeights, Example, Prediction } from "./network.ts";

export function bestTree(weights: ArcWeights, projective: boolean): DecodedTree {
  const heads = projective ? eisner(weights) : chuLiuEdmonds(weights);
  let score = 0;
  for (let dep = 1; dep < heads.length; dep++) score += weights.values[dep * weights.size + heads[dep]];
  return { heads, score };
}

/** `heads` has an entry for each node. With `marginals`, each head also gets its confidence. */
export function writeHeads(prediction: Prediction, heads: Int32Array, marginals: ArcWeights | null): void {
  for (let dep = 1; dep < heads.length; dep++) prediction.heads.push(heads[dep]);
  if (!marginals) return;
  const head: number[] = [];
  for (let dep = 1; dep < heads.length; dep++) head.push(marginals.values[dep * marginals.size + heads[dep]]);
  prediction.confidence = { head, deprel: [] };
}

/** The label scores of some arcs, with each row's highest, and with their softmax if confidence is wanted. */
export interface LabelScores {
  readonly scores: Matrix;
  readonly highest: Floats;
  readonly probabilities: Matrix | null;
}

export const rankLabels = (tape: Tape, scores: Matrix, confidence: boolean): LabelScores => ({
  scores,
  highest: bestColumns(tape, scores),
  probabilities: confidence ? softmax(tape, scores).probabilities : null,
});

/** Labels the arcs of a prediction, where the example gives no label. The first word's arc is scored in row `first`. */
export function writeLabels(
  { heads, deprels, confidence }: Prediction,
  { deprels: given }: Example,
  labels: Labels,
  { scores, highest, probabilities }: LabelScores,
  first: number,
): void {
  for (let word = 0, row = first; word < heads.length; word++, row++) {
    const best = labels.best(scores, row, heads[word] === 0, highest[row] | 0);
    deprels.push(given[word] ?? labels.names[best]);
    if (probabilities)
      confidence?.deprel.push(given[word] === null ? probabilities.values[indexOf(probabilities, row, best)] : 1);
  }
}
