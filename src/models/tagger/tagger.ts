// A softmax classifier for each of UPOS, XPOS and FEATS. A whole FEATS cell is one class.
import * as z from "zod";
import { Activation } from "../../nn/kernels.ts";
import { createLinear } from "../../nn/linear.ts";
import { activate, add } from "../../nn/operations.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { bestColumns, crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { type Example, TAG_COLUMNS, type TagColumn } from "../network.ts";
import { flag, group, optionalSize } from "../setting-types.ts";
import { frequent, lookupIn, type Vocabularies } from "../vocabulary.ts";
import { createFeatureScorer, featuresIn } from "./features.ts";

export const taggerSettings = group({
  enabled: flag(true),
  factored: flag(true),
  hiddenSize: optionalSize(0),
  weight: z.number().min(0).default(0.5),
});
type TaggerSettings = z.infer<typeof taggerSettings>;

export type Tags = Partial<Record<TagColumn, string[]>>;

export interface Tagger {
  loss(tape: Tape, states: Tensor, batch: Batch): number;
  predict(tape: Tape, states: Tensor, batch: Batch): Tags[];
}

/** The classes of each column. A column that holds nothing but `_` has none, and is not learnt. */
export function collectTags(examples: readonly Example[], { enabled }: TaggerSettings): Vocabularies {
  const tags = Object.fromEntries(
    TAG_COLUMNS.map((column) => {
      const classes = frequent(examples.flatMap((example) => example[column]));
      return [column, enabled && classes.some((tag) => tag !== "_") ? classes : []];
    }),
  );
  return { ...tags, features: featuresIn(tags.feats) };
}

export const learntColumns = (vocabularies: Vocabularies): TagColumn[] =>
  TAG_COLUMNS.filter((column) => vocabularies[column].length > 0);

export function createTagger(
  parameters: Parameters,
  { hiddenSize, weight, factored }: TaggerSettings,
  inputs: number,
  vocabularies: Vocabularies,
): Tagger {
  const classifiers = learntColumns(vocabularies).map((column) => {
    const classes = vocabularies[column];
    const hidden = hiddenSize > 0 && createLinear(within(parameters, `${column}.hidden`), inputs, hiddenSize);
    const output = createLinear(within(parameters, column), hiddenSize || inputs, classes.length);
    const byFeature =
      factored &&
      column === "feats" &&
      createFeatureScorer(within(parameters, "features"), hiddenSize || inputs, vocabularies);
    function score(tape: Tape, states: Tensor, batch: Batch): Tensor {
      let x = batch.drop(tape, states);
      if (hidden) x = batch.drop(tape, activate(tape, hidden(tape, x), Activation.relu));
      return byFeature ? add(tape, output(tape, x), byFeature(tape, x)) : output(tape, x);
    }
    return { column, classes, classOf: lookupIn(classes), score };
  });

  return {
    loss(tape, states, batch) {
      let loss = 0;
      for (const { column, classOf, score } of classifiers) {
        const targets = Int32Array.from(perRow(batch.examples, (example) => example[column], null).map(classOf));
        loss += crossEntropy(tape, score(tape, states, batch), targets, weight);
      }
      return loss;
    },
    predict(tape, states, batch) {
      const tags = batch.examples.map((): Tags => ({}));
      for (const { column, classes, score } of classifiers) {
        const best = bestColumns(tape, score(tape, states, batch).value);
        for (const [sentence, { forms }] of batch.examples.entries()) {
          tags[sentence][column] = forms.map((_, word) => classes[best[batch.starts[sentence] + word + 1]]);
        }
      }
      return tags;
    },
  };
}
