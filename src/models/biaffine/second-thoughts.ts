// What a pass can say beside its own analysis: the next-best trees, and how likely somebody's annotation is.
import { type Floats, rowOf } from "../../nn/matrix.ts";
import { alternativesUnder } from "../alternatives.ts";
import { appraised } from "../appraisal.ts";
import type { Labels } from "../labels.ts";
import type { Prediction } from "../network.ts";
import type { Pass } from "./finish.ts";
import { scoreSentence } from "./scored-sentence.ts";

export function withSecondThoughts(pass: Pass, sentence: number, prediction: Prediction, labels: Labels): Prediction {
  const { tape, batch, scores, tags, options } = pass;
  const example = batch.examples[sentence];
  const scored = scoreSentence(tape, scores, sentence, example, labels);
  const scoreLabelsOf = scores.labelsByDependent(sentence);

  // A word's scores for all its heads are dropped at once, since a long sentence's would take gigabytes.
  const bestLabels = new Map<number, string[]>();
  function labelOf(head: number, word: number): string {
    if (head === prediction.heads[word]) return prediction.deprels[word];
    const byHead =
      bestLabels.get(word) ??
      tape.transient(() => {
        const table = scoreLabelsOf(word + 1);
        return Array.from({ length: table.rows }, (_, own) => labels.names[labels.best(table, own, own === 0)]);
      });
    bestLabels.set(word, byHead);
    return example.deprels[word] ?? byHead[head];
  }
  const labelScores = (word: number, head: number): Floats =>
    tape.transient(() => rowOf(scoreLabelsOf(word + 1), head).slice());

  const { annotation } = example;
  return {
    ...prediction,
    ...(options.alternatives && {
      alternatives: alternativesUnder(scored.summed(), options.alternatives, (heads) => heads.map(labelOf)),
    }),
    ...(annotation && {
      appraisal: {
        ...appraised(annotation, scored.marginals(), labelScores, labels),
        upos: annotation.upos.map((tag, word) => tags?.logChanceOfUpos(sentence, word, tag) ?? 0),
      },
    }),
  };
}
