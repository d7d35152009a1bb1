// A softmax classifier for each of UPOS, XPOS and FEATS. A whole FEATS cell is one class.
import * as z from "zod";
import { flag, group, optionalSize } from "../../document/setting-types.ts";
import { Activation } from "../../nn/kernels.ts";
import { createLinear } from "../../nn/linear.ts";
import { rowOf } from "../../nn/matrix.ts";
import { activate, add } from "../../nn/operations.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { bestColumns, crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { lazily } from "../../text/forms/memo.ts";
import { frequent, lookupIn, type Vocabularies } from "../../text/forms/vocabulary.ts";
import { whatRulesSee } from "../../trees/ud-rules.ts";
import { logChanceOf } from "../appraisal.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { type Example, TAG_COLUMNS, type TagColumn } from "../network.ts";
import { agreementOf, type ScoredSet } from "./agreement.ts";
import { createFeatureScorer, featuresIn } from "./features.ts";

export const taggerSettings = group({
  enabled: flag(true),
  factored: flag(true),
  hiddenSize: optionalSize(0),
  weight: z.number().min(0).default(0.5),
});
type TaggerSettings = z.infer<typeof taggerSettings>;

export type Tags = Partial<Record<TagColumn, string[]>>;

export type WordTags = Partial<Record<TagColumn, string>>;

export interface BatchTags {
  ofSentences: Tags[];
  /** A word's best tags but for those that UD's rules see as one of `banned`, with the score that they give up. */
  bestWithout(sentence: number, word: number, banned: readonly string[]): { item: WordTags; regret: number } | null;
  /** It is 0 for a tag that the model does not know. */
  logChanceOfUpos(sentence: number, word: number, upos: string | null): number;
}

export interface Tagger {
  loss(tape: Tape, states: Tensor, batch: Batch): number;
  /** With `agreeing`, a word's tags are a set that training showed, and one that has the word's given tags. */
  predict(tape: Tape, states: Tensor, batch: Batch, agreeing: boolean): BatchTags;
}

/** The columns say much the same, so the sum of their scores overstates the evidence against a change of tags. */
const REGRET_WEIGHT = 0.5;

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

  const agreement = vocabularies.tagSets ? lazily(() => agreementOf(vocabularies, learntColumns(vocabularies))) : null;
  const named = (own: readonly number[]): WordTags =>
    Object.fromEntries(classifiers.map(({ column, classes }, at) => [column, classes[own[at]]]));

  const sights = new WeakMap<readonly number[], string>();
  function seenByRules(classes: readonly number[]): string {
    if (!sights.has(classes)) sights.set(classes, whatRulesSee(named(classes).upos, named(classes).feats));
    return sights.get(classes) as string;
  }

  return {
    loss(tape, states, batch) {
      let loss = 0;
      for (const { column, classOf, score } of classifiers) {
        const targets = Int32Array.from(perRow(batch.examples, (example) => example[column], null).map(classOf));
        loss += crossEntropy(tape, score(tape, states, batch), targets, weight);
      }
      return loss;
    },
    predict(tape, states, batch, agreeing) {
      const scores = classifiers.map(({ score }) => score(tape, states, batch).value);
      const best = scores.map((own) => bestColumns(tape, own));

      /** A cell of `_` is filled in, as an empty one is. */
      const givenOf = (example: Example, word: number): number[] =>
        classifiers.map(({ column, classOf }) => (example[column][word] === "_" ? -1 : classOf(example[column][word])));

      function bestSet(sentence: number, word: number, banned: readonly string[] = []): ScoredSet | null {
        const own = scores.map((matrix) => rowOf(matrix, batch.starts[sentence] + word + 1));
        const fits = (classes: readonly number[]): boolean =>
          banned.length === 0 || !banned.includes(seenByRules(classes));
        return agreement?.().best(own, givenOf(batch.examples[sentence], word), fits) ?? null;
      }

      const chosen = classifiers.map(() => 0);
      for (const [sentence, example] of agreement && agreeing ? batch.examples.entries() : []) {
        const hasGiven = classifiers.some(({ column }) => example[column].some((cell) => cell !== null));
        for (let word = 0, row = batch.starts[sentence] + 1; word < example.forms.length; word++, row++) {
          for (let column = 0; column < chosen.length; column++) chosen[column] = best[column][row];
          const keepsGiven = !hasGiven || givenOf(example, word).every((own, at) => own < 0 || own === chosen[at]);
          if (keepsGiven && agreement?.().allows(chosen)) continue;
          for (const [column, own] of bestSet(sentence, word)?.classes.entries() ?? []) best[column][row] = own;
        }
      }

      return {
        ofSentences: batch.examples.map(({ forms }, sentence) => {
          const tags: Tags = {};
          for (const [at, { column, classes }] of classifiers.entries())
            tags[column] = forms.map((_, word) => classes[best[at][batch.starts[sentence] + word + 1]]);
          return tags;
        }),
        logChanceOfUpos(sentence, word, upos) {
          const own = classifiers[0]?.column === "upos" ? classifiers[0].classOf(upos) : -1;
          return own < 0 ? 0 : logChanceOf(rowOf(scores[0], batch.starts[sentence] + word + 1), [own]);
        },
        bestWithout(sentence, word, banned) {
          const [free, left] = [bestSet(sentence, word), bestSet(sentence, word, banned)];
          return free && left && { item: named(left.classes), regret: REGRET_WEIGHT * (free.score - left.score) };
        },
      };
    },
  };
}
