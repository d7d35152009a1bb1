// From scores to heads and labels, for both families of parser.
import { chuLiuEdmonds } from "../decode/chu-liu-edmonds.ts";
import { eisner } from "../decode/eisner.ts";
import { indexOf, type Matrix } from "../nn/matrix.ts";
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

/**
 * Labels the arcs of a prediction, where the example gives no label. From row `first` on, `scores` has the label scores
 * of each word's arc, and `probabilities` has their softmax if confidence is wanted.
 */
export function writeLabels(
  { heads, deprels, confidence }: Prediction,
  { deprels: given }: Example,
  labels: Labels,
  first: number,
  scores: Matrix,
  probabilities: Matrix | null,
): void {
  for (let word = 0; word < heads.length; word++) {
    const best = labels.best(scores, first + word, heads[word] === 0);
    deprels.push(given[word] ?? labels.names[best]);
    if (probabilities)
      confidence?.deprel.push(
        given[word] === null ? probabilities.values[indexOf(probabilities, first + word, best)] : 1,
      );
  }
}
