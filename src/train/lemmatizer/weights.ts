// The weights of the lemmatizer's choices, learnt from the treebank's words as though its table lacked them.
import { optionsInContext } from "../../models/lemmatizer/homographs.ts";
import type { LemmatizerData } from "../../models/lemmatizer/lemmatizer.ts";
import { type Entry, lexiconOf, NO_TAG } from "../../models/lemmatizer/lexicon.ts";
import { OPTION_TABLE, type Option } from "../../models/lemmatizer/options.ts";
import { type Speller, spellerOf } from "../../models/lemmatizer/speller.ts";
import { spellingsOf } from "../../models/lemmatizer/spellings.ts";
import { choiceAmong, describeStem, WORD_FEATURES } from "../../models/lemmatizer/stem-features.ts";
import { rivalsAmong, type Stem, stemsOf } from "../../models/lemmatizer/stems.ts";
import type { TaggedWord } from "../../models/lemmatizer/tagged-word.ts";
import { matrixOf } from "../../nn/matrix.ts";
import type { Random } from "../../nn/random.ts";
import { linearLearner, linearScore } from "../../text/forms/hashed.ts";
import type { KnownWords } from "../../text/forms/known-words.ts";
import { casingOf } from "../../text/forms/spelling.ts";
import { distinctBy, entryKey, type Use } from "./uses.ts";

const EPOCHS = 3;
const RATE = 0.12;
/** A larger treebank is sampled, since every sample's features are held at once. */
const MAX_SAMPLES = 60_000;

type Sample = TaggedWord & Entry;

/** Some options, and the place of the right one, or −1 if none is. */
type Choice = [options: Option[], right: number];

export interface Lessons {
  uses: readonly Use[];
  /** These words come without XPOS and FEATS. The first are a treebank's, and the second a word list's. */
  known: readonly Entry[];
  listed: readonly Entry[];
}

const withoutDetails = (entry: Entry): Sample => ({ ...entry, xpos: NO_TAG, feats: NO_TAG });

function optionsOf(speller: Speller, word: TaggedWord, stems: Stem[], fitting: Stem[]): Option[] {
  const choice = choiceAmong(speller, word, stems);
  return fitting.map((stem) => {
    const prior = describeStem(choice, stems.indexOf(stem));
    return { features: Array.from(choice.features), prior };
  });
}

function choicesIn(
  lessons: Lessons,
  data: LemmatizerData,
  knownWords: KnownWords | undefined,
  random: Random,
): Choice[] {
  const { lower } = casingOf(data.language);
  const lexicon = lexiconOf(data);
  const speller = spellerOf(data, lexicon, knownWords);
  // A listed word can teach how to treat those that are not, if the list is hidden from it.
  const blind = spellerOf(data, { ...lexicon, listedFor: () => [] }, knownWords);

  function ofStems(own: Speller, sample: Sample): Choice & { stem?: Stem } {
    const all = stemsOf(own, sample);
    const stems = rivalsAmong(all);
    const key = own.keyOf(sample.lemma);
    const stem =
      stems.find(({ lemma }) => lemma === key) ??
      stems.find((other) => spellingsOf(own, sample, other).some(({ spelling }) => spelling === sample.lemma));
    const options = stem && stems.length > 1 ? optionsOf(own, sample, all, stems) : [];
    return Object.assign([options, stem ? stems.indexOf(stem) : -1] as Choice, { stem });
  }

  /** Spelling must also serve alone, for the words whose lemma nobody has shown. */
  const bySpelling = ([options, right]: Choice): Choice => [
    options.map(({ features }) => ({ features: features.slice().fill(0, ...WORD_FEATURES), prior: 0 })),
    right,
  ];

  function ofSample(sample: Sample): Choice[] {
    const plain = lower(sample.form);
    // The speller is never asked about a word whose lower case is in the treebank.
    if (plain !== sample.form && lexicon.lemmasOf(plain, sample.tag).length > 0) return [];
    const asItIs = ofStems(speller, sample);
    const asUnlisted = asItIs.stem?.source === "list" ? ofStems(blind, sample) : asItIs;
    const spellings = asItIs.stem ? spellingsOf(speller, sample, asItIs.stem) : [];
    const ofSpellings: Choice = [spellings, spellings.findIndex(({ spelling }) => spelling === sample.lemma)];
    return [bySpelling(asUnlisted), ...new Set([asUnlisted, asItIs]), ofSpellings];
  }

  function ofHomograph({ form, tag, lemma, example, word }: Use): Choice[] {
    const lemmas = lexicon.lemmasOf(form, tag);
    return lemmas.length > 1 ? [[optionsInContext(example.forms, example, word, lemmas), lemmas.indexOf(lemma)]] : [];
  }

  const sampled = <Item>(items: readonly Item[]): Item[] => random.shuffled(items).slice(0, MAX_SAMPLES);
  const distinct: Sample[] = distinctBy(lessons.uses, (use) => `${entryKey(use)}\t${use.xpos}\t${use.feats}`);
  return [
    ...sampled(distinct.concat(lessons.known.map(withoutDetails))).flatMap(ofSample),
    ...lessons.listed.map((entry) => bySpelling(ofStems(blind, withoutDetails(entry)))),
    ...sampled(lessons.uses.flatMap(ofHomograph)),
  ].filter(([options, right]) => right >= 0 && options.length > 1);
}

/** Weights that are given to `start` from are changed only a little. */
export function learnWeights(
  lessons: Lessons,
  data: LemmatizerData,
  knownWords: KnownWords | undefined,
  start: Float32Array | undefined,
  random: Random,
): Float32Array {
  const choices = choicesIn(lessons, data, knownWords, random);
  const { rows, cols } = OPTION_TABLE;
  const weights = Float32Array.from(start ?? new Float32Array(rows * cols));
  const table = matrixOf(weights, rows, cols);
  const learn = linearLearner(table, start ? RATE / 5 : RATE);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const [options, right] of random.shuffled(choices)) {
      const scores = options.map(({ features, prior }) => linearScore(table, features) + prior);
      const highest = Math.max(...scores);
      const total = scores.reduce((sum, score) => sum + Math.exp(score - highest), 0);
      // ∂L/∂score = softmax − [is right]
      for (const [place, { features }] of options.entries())
        learn(features, Math.exp(scores[place] - highest) / total - Number(place === right));
    }
  }
  return weights;
}
