// What the stages can say beside their own analysis: the next-best trees, and how likely somebody's annotation is.
import { treeMarginals } from "../../decode/matrix-tree.ts";
import { type Floats, rowOf } from "../../nn/matrix.ts";
import type { Tape } from "../../nn/tape.ts";
import { alternativesUnder } from "../alternatives.ts";
import { appraised } from "../appraisal.ts";
import type { Labels } from "../labels.ts";
import type { Example, Prediction, PredictOptions } from "../network.ts";
import type { ArcStage, LabelStage } from "./stages.ts";

/** The example has the tags that the parser read. They are not appraised. */
export function secondThoughts(
  tape: Tape,
  { arcStage, labelStage, labels }: { arcStage: ArcStage; labelStage: LabelStage; labels: Labels },
  example: Example,
  { alternatives }: PredictOptions,
): Pick<Prediction, "alternatives" | "appraisal"> {
  const weights = arcStage.weights(tape, example);
  const score = labelStage.scorer(tape, example);
  const labelOf = (head: number, word: number): string =>
    example.deprels[word] ?? tape.transient(() => labels.names[labels.best(score(word, head), 0, head === 0)]);
  const labelScores = (word: number, head: number): Floats => rowOf(score(word, head), 0);

  const { annotation } = example;
  return {
    alternatives: alternatives ? alternativesUnder(weights, alternatives, (heads) => heads.map(labelOf)) : undefined,
    appraisal: annotation && {
      ...appraised(annotation, treeMarginals(weights).marginals, labelScores, labels),
      upos: annotation.upos.map(() => 0),
    },
  };
}
