// A softmax classifier for each of UPOS, XPOS and FEATS. A whole FEATS cell is one class.
import * as z from "zod";
import { flag, group, optionalSize } from "../../document/setting-types.ts";
import { Activation, accumulate, allocatePacked, copy, type Precision } from "../../nn/kernels.ts";
import { createLinear, type Layer, linear } from "../../nn/linear.ts";
import { type Floats, indexOf, type Matrix, repeated, rowOf, rowsOf } from "../../nn/matrix.ts";
import { activate, add, pairwiseDots } from "../../nn/operations.ts";
import { type Parameters, uniform, within } from "../../nn/parameters.ts";
import { bestColumns, crossEntropy } from "../../nn/softmax.ts";
import { constant, type Tape, type Tensor } from "../../nn/tape.ts";
import { lazily } from "../../text/forms/memo.ts";
import { frequent, labelList, lookupIn } from "../../text/forms/vocabulary.ts";
import { whatRulesSee } from "../../trees/ud-rules.ts";
import type { Choice, Head, Pass, WordTags } from "../component.ts";
import { type Constrained, obeysRules } from "../constraints/data.ts";
import { type Agreement, agreementOf, bestSet, isKnownSet, type TagSet } from "../constraints/tag-sets.ts";
import { logChanceOf } from "../distribution.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { type Example, hasKnownCell, TAG_COLUMNS, type TagColumn, unknownCells } from "../network.ts";

const taggerSettings = group({
  enabled: flag(true),
  factored: flag(true),
  hiddenSize: optionalSize(0),
  weight: z.number().min(0).default(0.5),
});
export type TaggerSettings = z.infer<typeof taggerSettings>;

/** The classes of each column, and the single features in those of FEATS. A column without classes is not learnt. */
const taggerData = z.object({ upos: labelList(), xpos: labelList(), feats: labelList(), features: labelList() });
export type TaggerData = z.infer<typeof taggerData>;

export const featuresIn = (feats: readonly string[]): string[] => frequent(feats.flatMap((cell) => cell.split("|")));

/** The distinct tags of a column, given for each sentence. A column that is `_` throughout has none. */
export function collectClasses(sentences: readonly (string | null)[][]): string[] {
  const classes = frequent(sentences.flat());
  return classes.some((tag) => tag !== "_") ? classes : [];
}

/** UPOS is the same in all languages, but the XPOS and FEATS of a further language are left to its own tagger. */
const ownTags = (example: Example, column: TagColumn): (string | null)[] =>
  column === "upos" || example.language === undefined ? example[column] : unknownCells(example.forms.length);

const learntColumns = (data: TaggerData): TagColumn[] => TAG_COLUMNS.filter((column) => data[column].length > 0);

export const tagger: Head<TaggerData, Constrained & { settings: { tagger: TaggerSettings } }> = {
  data: taggerData,
  settings: { tagger: taggerSettings },
  columns: learntColumns,

  collect({ examples }, settings) {
    const [upos, xpos, feats] = TAG_COLUMNS.map((column) =>
      collectClasses(examples.map((example) => ownTags(example, column))),
    );
    // The features of all languages are listed, because their taggers share the scores of those.
    const features = featuresIn(collectClasses(examples.map((example) => example.feats)));
    const data = { upos, xpos, feats, features };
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
          const targets = Int32Array.from(
            perRow(batch.examples, (example) => ownTags(example, column), null).map(classOf),
          );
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
  const isFactored = factored && column === "feats";
  const scoreClasses = isFactored
    ? withFeatures(within(parameters, "features"), output, hiddenSize || inputs, data)
    : output;
  function score(tape: Tape, states: Tensor, batch: Batch): Tensor {
    let x = batch.drop(tape, states);
    if (hidden) x = batch.drop(tape, activate(tape, hidden(tape, x), Activation.relu));
    return scoreClasses(tape, x);
  }
  return { column, classes, classOf: lookupIn(classes), score };
}

/**
 * Adds to the score of a FEATS class those of its features. A rare class such as `Case=Ine|Number=Plur` then learns
 * from every word that shares a feature with it.
 */
function withFeatures(parameters: Parameters, byClass: Layer, inputs: number, { feats, features }: TaggerData): Layer {
  const featuresOf = lazily(() => feats.map((cell) => cell.split("|").map(lookupIn(features))));
  const initial = uniform(1 / Math.sqrt(inputs));
  const weights = parameters.weights("weight", features.length, inputs, initial);
  const bias = parameters.table("bias", 1, features.length, initial);
  const factored: Layer = (tape, x) => {
    const membership = tape.zeros(feats.length, features.length);
    for (const [row, own] of featuresOf().entries())
      for (const feature of own) membership.values[indexOf(membership, row, feature)] = 1;
    return add(tape, byClass(tape, x), pairwiseDots(tape, linear(tape, x, weights, bias), constant(membership)));
  };
  let folded: Layer | undefined;
  return (tape, x) => {
    if (!tape.hasFixedWeights) return factored(tape, x);
    folded ??= asOneProduct(tape, factored, inputs, weights.forward.precision);
    return folded(tape, x);
  };
}

/** An affine layer f is one product, whose bias is f(0) and whose weights for input i are f(eᵢ) − f(0). */
function asOneProduct(tape: Tape, layer: Layer, inputs: number, precision: Precision): Layer {
  const { kernels } = tape;
  const probes = tape.zeros(inputs + 1, inputs);
  for (let input = 0; input < inputs; input++) probes.values[indexOf(probes, input, input)] = 1;
  const images = layer(tape, constant(probes)).value;
  const [weights, bias] = [rowsOf(images, 0, inputs), kernels.allocate(1, images.cols)];
  copy(kernels, bias, rowsOf(images, inputs, 1));
  accumulate(kernels, weights, repeated(bias, inputs), -1);
  const forward = allocatePacked(kernels, inputs, images.cols, precision);
  kernels.pack(forward, weights, false);
  return (own, x) => linear(own, x, { forward, backward: null }, constant(bias));
}

/** One batch's scores and best classes, each by classifier, and the sets of tags to choose among. */
interface TagScores {
  readonly classifiers: readonly Classifier[];
  readonly batch: Batch;
  readonly scores: readonly Matrix[];
  readonly best: readonly Floats[];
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
  if (agreement) {
    const tags: TagScores = { classifiers, batch, scores, best, agreement };
    for (let sentence = 0; sentence < batch.count; sentence++) makeAgree(tags, sentence);
    pass.bestTagsWithout = (sentence, word, banned) => bestWithout(tags, sentence, word, banned);
  }
  for (const [at, { column, classes }] of classifiers.entries()) {
    predictions.forEach((prediction, sentence) => {
      prediction[column] = named(classes, best[at], batch.starts[sentence] + 1, batch.starts[sentence + 1]);
    });
  }
  if (classifiers[0]?.column === "upos" && batch.examples.some(({ annotation }) => annotation))
    appraise(pass, classifiers[0], scores[0]);
}

function named(classes: readonly string[], best: Floats, first: number, end: number): string[] {
  const tags: string[] = [];
  for (let row = first; row < end; row++) tags.push(classes[best[row] | 0]);
  return tags;
}

/** Writes how likely each annotated UPOS is. */
function appraise({ batch, predictions }: Pass, { classOf }: Classifier, scores: Matrix): void {
  for (const [sentence, { annotation }] of batch.examples.entries()) {
    const upos = annotation?.upos
      .map(classOf)
      .map((own, word) => logChanceOf(rowOf(scores, batch.starts[sentence] + 1 + word), own < 0 ? [] : [own]));
    if (upos) predictions[sentence].appraisal = { head: [], deprel: [], upos };
  }
}

/** A cell of `_` is filled in, as an empty one is. */
const givenClasses = (classifiers: readonly Classifier[], example: Example, word: number): TagSet =>
  classifiers.map(({ column, classOf }) => (example[column][word] === "_" ? -1 : classOf(example[column][word])));

/** Changes the best class of each column wherever they make no known set, or contradict a given tag. */
function makeAgree(tags: TagScores, sentence: number): void {
  const example = tags.batch.examples[sentence];
  const first = tags.batch.starts[sentence] + 1;
  const hasGiven = hasKnownCell(example.upos) || hasKnownCell(example.xpos) || hasKnownCell(example.feats);
  for (let word = 0; word < example.forms.length; word++) {
    if (hasGiven || !isKnownSet(tags.agreement, tags.best, first + word)) chooseSet(tags, example, word, first + word);
  }
}

function chooseSet(
  { classifiers, scores, best, agreement }: TagScores,
  example: Example,
  word: number,
  row: number,
): void {
  const given = givenClasses(classifiers, example, word);
  if (given.every((own, column) => own < 0 || own === best[column][row]) && isKnownSet(agreement, best, row)) return;
  bestSet(agreement, scores, row, given)?.item.forEach((own, column) => {
    best[column][row] = own;
  });
}

/** The columns say much the same, so the sum of their scores overstates the evidence against a change of tags. */
const REGRET_WEIGHT = 0.5;
const seenByRules = new WeakMap<TagSet, string>();

/** A word's best tags among those that UD's rules do not see as one of `banned`. */
function bestWithout(
  { classifiers, batch, scores, agreement }: TagScores,
  sentence: number,
  word: number,
  banned: readonly string[],
): Choice<WordTags> | null {
  const tagsOf = (set: TagSet): WordTags =>
    Object.fromEntries(classifiers.map(({ column, classes }, at) => [column, classes[set[at]]]));
  function fits(set: TagSet): boolean {
    if (!seenByRules.has(set)) seenByRules.set(set, whatRulesSee(tagsOf(set).upos, tagsOf(set).feats));
    return !banned.includes(seenByRules.get(set) as string);
  }
  const given = givenClasses(classifiers, batch.examples[sentence], word);
  const left = bestSet(agreement, scores, batch.starts[sentence] + word + 1, given, fits);
  return left && { item: tagsOf(left.item), regret: REGRET_WEIGHT * left.regret };
}
