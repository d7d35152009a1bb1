// What a parser's distribution over trees says beside its best tree: the next-best ones, and how likely an annotation is.
import { bestTrees } from "../decode/best-trees.ts";
import { treeMarginals } from "../decode/matrix-tree.ts";
import { type Floats, type Matrix, rowOf } from "../nn/matrix.ts";
import type { Tape } from "../nn/tape.ts";
import { relationOf } from "../trees/ud-rules.ts";
import type { Labels } from "./labels.ts";
import type { ArcWeights, Example, Prediction } from "./network.ts";

/** A probability below this has been rounded away, and its log would be −∞. */
const LEAST_CHANCE = 1e-100;

/** log Σ softmax(scores) over some classes. With no class, the model has no opinion, and the result is 0. */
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

export interface TreeDistribution {
  readonly weights: ArcWeights;
  readonly labels: Labels;
  /** Takes a word, counted from 0, and then a head, and gives one row with the scores of that arc's labels. */
  labelScoresOf(word: number): (head: number) => Matrix;
}

/** Adds the `count` likeliest trees to the prediction, and an appraisal if the example has an annotation. */
export function describeDistribution(
  tape: Tape,
  prediction: Prediction,
  { deprels: given, annotation }: Example,
  count: number | undefined,
  { weights, labels, labelScoresOf }: TreeDistribution,
): void {
  // The words take turns, since the label scores of all the pairs of a long sentence would take gigabytes.
  function labelsOf(word: number, heads: Iterable<number>): string[] {
    const byHead: string[] = [];
    let scoresOf: ReturnType<typeof labelScoresOf> | undefined;
    for (const head of heads) {
      if (head === prediction.heads[word]) byHead[head] = prediction.deprels[word];
      else {
        scoresOf ??= labelScoresOf(word);
        byHead[head] = given[word] ?? labels.names[labels.best(scoresOf(head), 0, head === 0)];
      }
    }
    return byHead;
  }

  if (count) {
    const trees = bestTrees(weights, count);
    const headsOf = (word: number): Set<number> => new Set(trees.map(({ heads }) => heads[word + 1]));
    const byWord = given.map((_, word) => tape.transient(() => labelsOf(word, headsOf(word))));
    prediction.alternatives = trees.map(({ heads: ofNodes, probability }) => {
      const heads = Array.from(ofNodes.subarray(1));
      return { heads, deprels: heads.map((head, word) => byWord[word][head]), probability };
    });
  }
  if (!annotation) return;
  const { size, values: marginals } = treeMarginals(weights).marginals;
  prediction.appraisal = {
    head: annotation.heads.map((head, word) =>
      head === null ? 0 : Math.log(Math.max(marginals[(word + 1) * size + head], LEAST_CHANCE)),
    ),
    deprel: annotation.deprels.map((deprel, word) => {
      const head = annotation.heads[word];
      if (head === null || deprel === null) return 0;
      return tape.transient(() => logChanceOf(rowOf(labelScoresOf(word)(head), 0), classesOf(deprel, labels)));
    }),
    upos: prediction.appraisal?.upos ?? annotation.upos.map(() => 0),
  };
}
