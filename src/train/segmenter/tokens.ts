// Trains the tokenizer and the classifiers of stops and of multiword tokens, which share one table of weights.

import { elementsOf, type Matrix } from "../../nn/matrix.ts";
import type { Random } from "../../nn/random.ts";
import { linearLearner, linearScore, logisticGradient } from "../../text/forms/hashed.ts";
import { Stop, type WordFinder } from "../../text/forms/known-words.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import { areSameWords, cliticsOf, type Expansion, folded, withoutSpelling } from "../../text/segmenter/multiword.ts";
import type { FeatureExtractors, SegmenterData } from "../../text/segmenter/segmenter.ts";
import { joiningOf, mayJoin } from "../../text/segmenter/stops.ts";
import { coarser } from "../../text/segmenter/tokenizer.ts";
import { withoutUse } from "../../text/segmenter/word-evidence.ts";
import {
  type Augmentation,
  type Augmentations,
  augmented,
  dottedWords,
  NAMES,
  OF_TOKENS,
  stacking,
} from "./augmentation.ts";
import { joined, paragraphsOf, type SentenceRun, type Surface, spelled } from "./surface.ts";

const EPOCHS = 10;
/** A large treebank gets only as many epochs as it takes to see this many tokens. */
const MAX_TOKENS_SEEN = 3_000_000;
/** The share of decisions that are learnt from the coarser features alone, which must serve for unknown words. */
const COARSE_SHARES = [0.015, 0.07];
/** This share of the tokens are learnt as if the lexicon lacked them, since it lacks some words that look like several. */
const UNLISTED_SHARE = 0.1;
/** This share of the splits are learnt from the evidence on words alone, which must serve for stems that are new. */
const UNSPELT_SHARE = 0.5;
/** A split around a stem is learnt until it is right by this much more, so that it also holds for other stems. */
const MARGIN = 2;
const RECASED_SHARE = 0.05;
const DOTTED_WORD = /(?<![\p{L}.])\p{L}{1,3}(?:\.\p{L}{1,3})+(?=\.)/gu;

/** Made-up names are kept whole only where the treebank does not mostly split such names. */
function augmentationsFor(
  { unspaced, expansions }: SegmenterData,
  { stopAfter }: WordFinder,
  sentences: readonly Surface[],
  paragraphs: readonly string[],
): Augmentations {
  const { text, tokenEnds } = spelled(joined(sentences));
  const ends = new Set(tokenEnds);
  function keepsWhole(beforeGap: RegExp): boolean {
    const gaps = Array.from(text.matchAll(beforeGap), ({ index }) => index + 1);
    return !unspaced && gaps.filter((gap) => ends.has(gap)).length <= gaps.length / 2;
  }
  const dotted = frequent(paragraphs.flatMap((paragraph) => paragraph.match(DOTTED_WORD) ?? [])).filter(
    (word) => stopAfter(word) > Stop.endsSentence,
  );
  const own: [Augmentation, boolean][] = [
    ...NAMES.map(([augmentation, beforeGap]): [Augmentation, boolean] => [augmentation, keepsWhole(beforeGap)]),
    [dottedWords(dotted), dotted.length > 0 && keepsWhole(/\p{L}(?=\.\p{L}\.)/gu)],
    [stacking(cliticsOf(expansions)), true],
  ];
  return [...OF_TOKENS, ...own.flatMap(([augmentation, fits]): Augmentations => (fits ? [[augmentation, 0.15]] : []))];
}

/** What the rules propose for a token, and its words if it has several. */
export interface Choice {
  proposals: Expansion[];
  gold: string[] | undefined;
}

/** Gives a choice for each token. For a sentence that is to be learnt, give `random`, and each token is read as if new. */
export function choicesIn(sentence: Surface, extractors: FeatureExtractors, random?: Random): Choice[] {
  const { propose, evidence, withoutMarks, withApostrophes } = extractors;
  const asRead = (form: string): string => withoutMarks(withApostrophes(form));
  const forms = sentence.forms.map(asRead);
  return forms.map((form, token) => {
    const gold = sentence.multiword?.get(token)?.map(asRead);
    const others =
      evidence && random && withoutUse(evidence, folded(form), gold?.map(folded), random.uniform() < UNLISTED_SHARE);
    return { gold, proposals: sentence.misspelt?.includes(sentence.forms[token]) ? [] : propose(forms, token, others) };
  });
}

/** Yields after each epoch. */
export function* learnTokens(
  table: Matrix,
  data: SegmenterData,
  extractors: FeatureExtractors,
  sentences: readonly Surface[],
  paragraphs: readonly string[],
  rate: number,
  random: Random,
): Iterable<void> {
  const { tokenize, words } = extractors;
  const update = linearLearner(table, rate);
  const learn = (features: ArrayLike<number>, answer: boolean, prior = 0): void =>
    update(features, logisticGradient(linearScore(table, features) + prior, answer));
  const augmentations = augmentationsFor(data, words, sentences, paragraphs);

  function learnBounds(passage: SentenceRun): void {
    const [isRecased, toUpper] = [random.uniform() < RECASED_SHARE, random.uniform() < 0.5];
    const recase = (form: string): string => (toUpper ? form.toUpperCase() : form.toLowerCase());
    const { text, tokenEnds } = spelled(isRecased ? { ...passage, forms: passage.forms.map(recase) } : passage);
    const ends = new Set(tokenEnds);
    tokenize(text, (features, offset) => {
      const draw = random.uniform();
      learn(coarser(features, COARSE_SHARES.filter((share) => draw < share).length), ends.has(offset));
      return ends.has(offset);
    });
  }

  function learnStopsAndExpansions(sentence: Surface): void {
    const endsSentence = (token: number): boolean => token + 1 === sentence.forms.length;
    for (const [token, { proposals, gold }] of choicesIn(sentence, extractors, random).entries()) {
      for (const proposal of proposals) {
        const features = random.uniform() < UNSPELT_SHARE ? withoutSpelling(proposal.features) : proposal.features;
        const isRight = areSameWords(proposal, gold ?? []);
        learn(features, isRight, isRight && proposal.affixes.length > 0 ? -MARGIN : 0);
      }
      const joining = mayJoin(sentence, token) && joiningOf(sentence, token, endsSentence, words);
      if (joining) learn(joining.features, sentence.joinedStops?.includes(token) ?? false, joining.prior);
    }
  }

  // The weights of the last epochs are averaged, since each epoch's still lean towards its last few passages.
  const epochs = Math.min(
    EPOCHS,
    Math.ceil(MAX_TOKENS_SEEN / sentences.reduce((sum, { forms }) => sum + forms.length, 1)),
  );
  const [weights, averaged] = [elementsOf(table), Math.ceil(epochs / 2)];
  const mean = new Float32Array(weights.length);
  for (let epoch = epochs; epoch > 0; epoch--) {
    for (const paragraph of random.shuffled(paragraphsOf(sentences, () => 200 * random.uniform()))) {
      const passage = joined(paragraph);
      const rewritten = augmented(passage, augmentations, random);
      if (rewritten !== passage) learnBounds(rewritten);
      learnBounds(passage);
      paragraph.forEach(learnStopsAndExpansions);
    }
    if (epoch <= averaged) for (let at = 0; at < mean.length; at++) mean[at] += weights[at] / averaged;
    yield;
  }
  weights.set(mean);
}
