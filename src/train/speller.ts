// Trains the speller on each distinct word of the treebank, as though it were unseen.

import { type Entry, lexiconOf, NO_TAG, trustedLemmas } from "../models/lemmatizer/lexicon.ts";
import { editBetween, type Rule } from "../models/lemmatizer/rules.ts";
import {
  ANY_CUT,
  createSpeller,
  type Option,
  SPELLER_TABLE,
  type TaggedWord,
  WORD_FEATURES,
} from "../models/lemmatizer/speller.ts";
import { type Example, type ModelDefinition, TAG_COLUMNS } from "../models/network.ts";
import { matrixOf } from "../nn/matrix.ts";
import type { Random } from "../nn/random.ts";
import { linearLearner, linearScore } from "../text/forms/hashed.ts";
import { type Casing, casingOf } from "../text/forms/spelling.ts";
import { extended, frequent, type Vocabularies } from "../text/forms/vocabulary.ts";

const EPOCHS = 3;
const RATE = 0.05;
/** A larger treebank is sampled, since every sample's features are held at once. */
const MAX_SAMPLES = 60_000;
const MAX_EDITS = 5000;
const MIN_CUT_SHARE = 0.015;

type Sample = TaggedWord & { lemma: string };

/** The speller reads only the columns that the model predicts. */
function samplesOf(examples: readonly Example[], vocabularies: Vocabularies): Sample[] {
  const samples = new Map<string, Sample>();
  for (const example of examples) {
    for (const [word, lemma] of trustedLemmas(example).entries()) {
      const [tag, xpos, feats] = TAG_COLUMNS.map(
        (column) => (vocabularies[column].length > 0 && example[column][word]) || NO_TAG,
      );
      const form = example.forms[word];
      if (lemma !== null) samples.set([form, tag, xpos, feats, lemma].join("\t"), { form, tag, xpos, feats, lemma });
    }
  }
  return [...samples.values()];
}

/** An edit that undoubles a letter takes in both, so that it fits no word with one. */
function editOf(from: string, to: string): Rule | null {
  const edit = editBetween(from, to);
  if (!edit) return null;
  const [casing, formStart, lemmaStart, formEnd, lemmaEnd] = edit;
  const letter = formEnd.charAt(0);
  const isDoubled = letter !== "" && from.length - formEnd.length > formStart.length && from.endsWith(letter + formEnd);
  return isDoubled ? [casing, formStart, lemmaStart, letter + formEnd, letter + lemmaEnd] : edit;
}

/**
 * Collects the edits that two different words show, for each tag that they are seen with. It adds cuts where those
 * edits leave out many words.
 */
function collectEdits(entries: readonly Entry[], { lower }: Casing): string[] {
  const byTag = new Map<string, Map<string, Rule>>();
  for (const { form, tag, lemma } of entries) {
    const [from, to] = [lower(form), lower(lemma)];
    // The comma of a number goes with its spelling, wherever it stands.
    const edit = from === to || /\d,\d/.test(from) ? null : editOf(from, to);
    if (edit) byTag.set(tag, (byTag.get(tag) ?? new Map()).set(`${from}\t${to}`, edit));
  }
  const distinct = new Map([...byTag.values()].flatMap((edits) => [...edits]));
  const common = new Set(
    frequent(
      Array.from(distinct.values(), (edit) => JSON.stringify(edit)),
      2,
    ).slice(0, MAX_EDITS),
  );
  return [...byTag].flatMap(([tag, byPair]) => {
    const edits = [...byPair.values()];
    const names = new Set(edits.map((edit) => JSON.stringify(edit)).filter((name) => common.has(name)));
    const isCut = ([, formStart, lemmaStart, , lemmaEnd]: Rule): boolean => formStart + lemmaStart + lemmaEnd === "";
    const leftOut = edits.filter((edit) => isCut(edit) && !names.has(JSON.stringify(edit))).length;
    if (leftOut >= Math.max(2, MIN_CUT_SHARE * edits.length)) names.add(ANY_CUT);
    return Array.from(names, (name) => `${tag}\t${name}`);
  });
}

/** Unicode has one set of special capitals that treebanks show, the Turkic, and the lemmas tell whether it is in use. */
export function languageOfCapitals(examples: readonly Example[]): string | undefined {
  const pairs = examples.flatMap(({ forms, lemmas }) => forms.map((form, word) => `${form[0]}${lemmas?.[word]?.[0]}`));
  const countOf = (...wanted: string[]): number => pairs.filter((pair) => wanted.includes(pair)).length;
  return countOf("İi", "Iı") > countOf("Ii") ? "tr" : undefined;
}

/** `start` has an earlier model's weights, which are changed only a little. The definition then has its `edits`. */
export function learnSpeller(
  { vocabularies, knownWords, language }: ModelDefinition,
  examples: readonly Example[],
  start: Float32Array | undefined,
  random: Random,
): { edits: string[]; weights: Float32Array } {
  const casing = casingOf(language);
  const lexicon = lexiconOf(vocabularies, casing.lower);
  const samples = samplesOf(examples, vocabularies);
  const edits = extended(vocabularies.edits ?? [], collectEdits(samples, casing));
  const speller = createSpeller(edits, lexicon, knownWords, casing);

  /** The options, and the place of the right one. */
  function choicesOf(sample: Sample): [Option[], number][] {
    const lower = casing.lower(sample.form);
    // The speller is never asked about a word whose lower case is in the lexicon.
    if (lower !== sample.form && lexicon.lemmaOf(lower, sample.tag) !== undefined) return [];
    const stems = speller.stemsOf(sample);
    const exact = stems.findIndex(({ lemma }) => lemma === casing.lower(sample.lemma));
    const right =
      exact >= 0 ? exact : stems.findIndex((stem) => speller.spellingsOf(sample, stem).includes(sample.lemma));
    if (right < 0) return [];
    const [options, spellings] = [speller.optionsOfStems(sample, stems), speller.spellingsOf(sample, stems[right])];
    // Spelling must also serve alone, for the words whose lemma nobody has shown.
    const bySpelling = options.map(({ features }) => ({ features: features.slice(0, -WORD_FEATURES), prior: 0 }));
    return [
      [bySpelling, right],
      [options, right],
      [speller.optionsOfSpellings(sample, stems[right], spellings), spellings.indexOf(sample.lemma)],
    ];
  }
  const choices = random
    .shuffled(samples)
    .slice(0, MAX_SAMPLES)
    .flatMap(choicesOf)
    .filter(([options, right]) => right >= 0 && options.length > 1);

  const { rows, cols } = SPELLER_TABLE;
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
  return { edits, weights };
}
