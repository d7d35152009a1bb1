// A softmax classifier for each of UPOS, XPOS and FEATS. A whole FEATS cell is one class.
import * as z from "zod";
import { flag, group, optionalSize } from "../../document/setting-types.ts";
import { Activation } from "../../nn/kernels.ts";
import { createLinear, type Layer } from "../../nn/linear.ts";
import { type Floats, indexOf, type Matrix, rowOf } from "../../nn/matrix.ts";
import { activate, add, pairwiseDots } from "../../nn/operations.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { bestColumns, crossEntropy } from "../../nn/softmax.ts";
import { constant, type Tape, type Tensor } from "../../nn/tape.ts";
import { lazily } from "../../text/forms/memo.ts";
import { frequent, labelList, lookupIn } from "../../text/forms/vocabulary.ts";
import { whatRulesSee } from "../../trees/ud-rules.ts";
import type { Choice, Head, Pass, WordTags } from "../component.ts";
import { type Constrained, obeysRules } from "../constraints/data.ts";
import { type Agreement, agreementOf, type ScoredSet } from "../constraints/tag-sets.ts";
import { logChanceOf } from "../distribution.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { type Example, TAG_COLUMNS, type TagColumn } from "../network.ts";

const taggerSettings = group({
  enabled: flag(true),
  factored: flag(true),
  hiddenSize: optionalSize(0),
  weight: z.number().min(0).default(0.5),
});
type TaggerSettings = z.infer<typeof taggerSettings>;

/** The classes of each column, and the single features in those of FEATS. A column without classes is not learnt. */
const taggerData = z.object({ upos: labelList(), xpos: labelList(), feats: labelList(), features: labelList() });
export type TaggerData = z.infer<typeof taggerData>;

export const featuresIn = (feats: readonly string[]): string[] => frequent(feats.flatMap((cell) => cell.split("|")));

const learntColumns = (data: TaggerData): TagColumn[] => TAG_COLUMNS.filter((column) => data[column].length > 0);

export const tagger: Head<TaggerData, Constrained & { settings: { tagger: TaggerSettings } }> = {
  data: taggerData,
  settings: { tagger: taggerSettings },
  columns: learntColumns,

  collect({ examples }, settings) {
    const [upos, xpos, feats] = TAG_COLUMNS.map((column) => {
      const classes = frequent(examples.flatMap((example) => example[column]));
      return classes.some((tag) => tag !== "_") ? classes : [];
    });
    const data = { upos, xpos, feats, features: featuresIn(feats) };
    return settings.tagger.enabled && learntColumns(data).length > 0 ? data : undefined;
  },

  build(parameters, inputs, data, { settings, constraints }) {
    const classifiers = learntColumns(data).map((column) =>
      createClassifier(within(parameters, "tagger"), settings.tagger, inputs, data, column),
    );
    const agreement = constraints && lazily(() => agreementOf(constraints.tagSets, data));
    return {
      loss(tape, states, batch) {
        let loss = 0;
        for (const { column, classOf, score } of classifiers) {
          const targets = Int32Array.from(perRow(batch.examples, (example) => example[column], null).map(classOf));
          loss += crossEntropy(tape, score(tape, states, batch), targets, settings.tagger.weight);
        }
        return loss;
      },
      predict: (pass, states) =>
        predictTags(pass, states, classifiers, (obeysRules(pass.options.settings) && agreement?.()) || null),
    };
  },
};

interface Classifier {
  readonly column: TagColumn;
  readonly classes: readonly string[];
  classOf(tag: string | null): number;
  score(tape: Tape, states: Tensor, batch: Batch): Tensor;
}

function createClassifier(
  parameters: Parameters,
  { hiddenSize, factored }: TaggerSettings,
  inputs: number,
  data: TaggerData,
  column: TagColumn,
): Classifier {
  const classes = data[column];
  const hidden = hiddenSize > 0 && createLinear(within(parameters, `${column}.hidden`), inputs, hiddenSize);
  const output = createLinear(within(parameters, column), hiddenSize || inputs, classes.length);
  const byFeature =
    factored && column === "feats" && createFeatureScorer(within(parameters, "features"), hiddenSize || inputs, data);
  function score(tape: Tape, states: Tensor, batch: Batch): Tensor {
    let x = batch.drop(tape, states);
    if (hidden) x = batch.drop(tape, activate(tape, hidden(tape, x), Activation.relu));
    return byFeature ? add(tape, output(tape, x), byFeature(tape, x)) : output(tape, x);
  }
  return { column, classes, classOf: lookupIn(classes), score };
}

/**
 * Scores a FEATS class as the sum of its features' scores. A rare class such as `Case=Ine|Number=Plur` then learns
 * from every word that shares a feature with it.
 */
function createFeatureScorer(parameters: Parameters, inputs: number, { feats, features }: TaggerData): Layer {
  const featuresOf = lazily(() => feats.map((cell) => cell.split("|").map(lookupIn(features))));
  const scoreFeatures = createLinear(parameters, inputs, features.length);
  return (tape, x) => {
    const membership = tape.zeros(feats.length, features.length);
    for (const [row, own] of featuresOf().entries())
      for (const feature of own) membership.values[indexOf(membership, row, feature)] = 1;
    return pairwiseDots(tape, scoreFeatures(tape, x), constant(membership));
  };
}

/** One batch's scores, with a matrix for each classifier, and the sets of tags to choose among. */
interface TagScores {
  readonly classifiers: readonly Classifier[];
  readonly batch: Batch;
  readonly scores: readonly Matrix[];
  readonly agreement: Agreement;
}

/** With an `agreement`, a word's tags are a set that training showed, and one that has the word's given tags. */
function predictTags(
  pass: Pass,
  states: Tensor,
  classifiers: readonly Classifier[],
  agreement: Agreement | null,
): void {
  const { tape, batch, predictions } = pass;
  const scores = classifiers.map(({ score }) => score(tape, states, batch).value);
  const best = scores.map((own) => bestColumns(tape, own));
  const tags: TagScores | null = agreement && { classifiers, batch, scores, agreement };
  for (let sentence = 0; sentence < batch.count; sentence++) {
    if (tags) makeAgree(tags, sentence, best);
    const first = batch.starts[sentence] + 1;
    const prediction = predictions[sentence];
    for (let at = 0; at < classifiers.length; at++)
      prediction[classifiers[at].column] = named(classifiers[at].classes, best[at], first, prediction.heads.length);
    const annotated = batch.examples[sentence].annotation?.upos;
    if (!annotated || classifiers[0]?.column !== "upos") continue;
    const upos = annotated
      .map(classifiers[0].classOf)
      .map((own, word) => logChanceOf(rowOf(scores[0], first + word), own < 0 ? [] : [own]));
    prediction.appraisal = { head: [], deprel: [], upos };
  }
  if (tags) pass.bestTagsWithout = (sentence, word, banned) => bestWithout(tags, sentence, word, banned);
}

function named(classes: readonly string[], best: Floats, first: number, count: number): string[] {
  const tags: string[] = [];
  for (let row = first; row < first + count; row++) tags.push(classes[best[row]]);
  return tags;
}

/** A cell of `_` is filled in, as an empty one is. */
const givenClasses = (classifiers: readonly Classifier[], example: Example, word: number): number[] =>
  classifiers.map(({ column, classOf }) => (example[column][word] === "_" ? -1 : classOf(example[column][word])));

function bestSet(
  tags: TagScores,
  sentence: number,
  word: number,
  fits?: (set: readonly number[]) => boolean,
): ScoredSet | null {
  const { classifiers, batch, scores, agreement } = tags;
  const own = scores.map((matrix) => rowOf(matrix, batch.starts[sentence] + word + 1));
  return agreement.best(own, givenClasses(classifiers, batch.examples[sentence], word), fits);
}

/** Changes the `best` class of each column wherever they make no known set, or contradict a given tag. */
function makeAgree(tags: TagScores, sentence: number, best: readonly Floats[]): void {
  const { classifiers, batch, agreement } = tags;
  const example = batch.examples[sentence];
  const hasGiven = classifiers.some(({ column }) => example[column].some((cell) => cell !== null));
  const chosen = classifiers.map(() => 0);
  for (let word = 0, row = batch.starts[sentence] + 1; word < example.forms.length; word++, row++) {
    for (let column = 0; column < chosen.length; column++) chosen[column] = best[column][row] | 0;
    const keepsGiven =
      !hasGiven || givenClasses(classifiers, example, word).every((own, at) => own < 0 || own === chosen[at]);
    if (keepsGiven && agreement.allows(chosen)) continue;
    const set = bestSet(tags, sentence, word);
    for (let column = 0; set && column < chosen.length; column++) best[column][row] = set.classes[column];
  }
}

/** The columns say much the same, so the sum of their scores overstates the evidence against a change of tags. */
const REGRET_WEIGHT = 0.5;
const seenByRules = new WeakMap<readonly number[], string>();

/** A word's best tags among those that UD's rules do not see as one of `banned`. */
function bestWithout(
  tags: TagScores,
  sentence: number,
  word: number,
  banned: readonly string[],
): Choice<WordTags> | null {
  const tagsOf = (own: readonly number[]): WordTags =>
    Object.fromEntries(tags.classifiers.map(({ column, classes }, at) => [column, classes[own[at]]]));
  function fits(classes: readonly number[]): boolean {
    if (!seenByRules.has(classes)) seenByRules.set(classes, whatRulesSee(tagsOf(classes).upos, tagsOf(classes).feats));
    return !banned.includes(seenByRules.get(classes) as string);
  }
  const [free, left] = [bestSet(tags, sentence, word), bestSet(tags, sentence, word, fits)];
  return free && left && { item: tagsOf(left.classes), regret: REGRET_WEIGHT * (free.score - left.score) };
}
