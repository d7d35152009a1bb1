// How likely a network finds the cells of an annotation that it was not shown.
import type { Floats } from "../nn/matrix.ts";
import { relationOf } from "../trees/ud-rules.ts";
import type { Labels } from "./labels.ts";
import type { Annotation, Appraisal, ArcWeights } from "./network.ts";

/** A marginal this small has been rounded away. */
const LEAST_CHANCE = 1e-100;

/** log Σ softmax(scores) over some classes. With none, the model has no opinion, and it is 0. */
export function logChanceOf(scores: Floats, classes: readonly number[]): number {
  if (classes.length === 0) return 0;
  const highest = Math.max(...scores);
  const weights = Array.from(scores, (score) => Math.exp(score - highest));
  const share = classes.reduce((sum, own) => sum + weights[own], 0) / weights.reduce((sum, weight) => sum + weight);
  return Math.log(Math.max(share, LEAST_CHANCE));
}

/** A subtype that the model never saw stands for any label of its relation. */
function classesOf(deprel: string, { names, classOf }: Labels): number[] {
  if (classOf(deprel) >= 0) return [classOf(deprel)];
  return [...names.keys()].filter((label) => relationOf(names[label]) === relationOf(deprel));
}

/** `labelScores` counts words from 0. */
export function appraised(
  { heads, deprels }: Annotation,
  { size, values: marginals }: ArcWeights,
  labelScores: (word: number, head: number) => Floats,
  labels: Labels,
): Omit<Appraisal, "upos"> {
  return {
    head: heads.map((head, word) =>
      head === null ? 0 : Math.log(Math.max(marginals[(word + 1) * size + head], LEAST_CHANCE)),
    ),
    deprel: deprels.map((deprel, word) => {
      const head = heads[word];
      return head === null || deprel === null ? 0 : logChanceOf(labelScores(word, head), classesOf(deprel, labels));
    }),
  };
}
