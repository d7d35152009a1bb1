// Trains all of the lemmatizer that does not depend on the network: its lexicon, and its speller.
import { RootwardError, UsageError } from "../document/errors.ts";
import { count, quote } from "../document/messages.ts";
import { ANY_CUT } from "../models/lemmatizer/edit-index.ts";
import { editBetween, type Rule } from "../models/lemmatizer/edits.ts";
import { type LemmatizerData, UNTRAINED } from "../models/lemmatizer/lemmatizer.ts";
import { collectLexicon, type Entry, entryOf, lexiconOf, NO_TAG, trustedLemmas } from "../models/lemmatizer/lexicon.ts";
import { type Option, SPELLER_TABLE, Speller, type TaggedWord, WORD_FEATURES } from "../models/lemmatizer/speller.ts";
import type { BareModel } from "../models/lists.ts";
import { type Example, TAG_COLUMNS } from "../models/network.ts";
import type { TaggerData } from "../models/tagger/tagger.ts";
import { matrixOf } from "../nn/matrix.ts";
import { Random } from "../nn/random.ts";
import { linearLearner, linearScore } from "../text/forms/hashed.ts";
import type { KnownWords } from "../text/forms/known-words.ts";
import { type Casing, casingOf, plainSpelling } from "../text/forms/spelling.ts";
import { extended, frequent } from "../text/forms/vocabulary.ts";
import type { TrainingData } from "./data/read.ts";
import { inFirstTreebank } from "./data/treebanks.ts";
import type { TrainingSettings } from "./settings.ts";

const EPOCHS = 3;
const RATE = 0.05;
/** A larger treebank is sampled, since every sample's features are held at once. */
const MAX_SAMPLES = 60_000;
const MAX_EDITS = 5000;
const MIN_CUT_SHARE = 0.015;

type Sample = TaggedWord & { lemma: string };

/** Returns the model with its lemmatizer trained, afresh or from that of `start`. */
export function trainLemmatizer(
  model: BareModel,
  data: TrainingData,
  settings: TrainingSettings,
  start: BareModel | null,
  notify: (message: string) => void,
): BareModel {
  const { lemmatizer, tagger, encoder, knownWords } = model.definition;
  if (!lemmatizer) {
    if (data.lexicon.length === 0) return model;
    const problem =
      "This model learns no lemmas: its treebank has none, lemmatizer.enabled is false, or it is convolutional.";
    throw new UsageError("BAD_OPTION", `${problem} Leave out \`lexicon\`.`);
  }
  const known = start?.definition.lemmatizer ?? { ...UNTRAINED, language: undefined };
  const examples = data.train.concat(data.silver);
  const language = settings.language ?? known.language ?? languageOfCapitals(data.train.filter(inFirstTreebank));
  const [casing, found] = [casingOf(language), collectLexicon(examples, tagger !== undefined)];
  // A speller that has learnt nothing yet needs the words of the starting lexicon too, since the new data may be few.
  const isNew = known.edits.length === 0;
  const ofLexicon = isNew ? known.lexicon.map((line) => ({ ...entryOf(line), xpos: NO_TAG, feats: NO_TAG })) : [];
  const samples = samplesOf(examples, tagger).concat(ofLexicon);
  const own: LemmatizerData = {
    lemmaRules: lemmatizer.lemmaRules,
    lexicon: extended(known.lexicon, found.lexicon),
    homographs: extended(known.homographs, found.homographs),
    listedLemmas: extended(known.listedLemmas, listedLemmas(data.lexicon, tagger?.upos ?? [], casing, notify)).sort(),
    edits: extended(known.edits, collectEdits(samples, casing)),
    marks: encoder?.marks ?? [],
    language,
  };
  const first = isNew ? undefined : start?.floats({ ...SPELLER_TABLE, kind: "table", initializer: null });
  const weights = learnSpeller(own, knownWords, samples, first, new Random(settings.seed, "speller"));
  return {
    definition: { ...model.definition, lemmatizer: own },
    floats: (spec) => (spec.name === SPELLER_TABLE.name ? weights : model.floats(spec)),
  };
}

/** The entries of the option `lexicon`, as lines of `listedLemmas`. A tag is matched to the model's in any case. */
function listedLemmas(
  entries: TrainingData["lexicon"],
  tags: readonly string[],
  { lower }: Casing,
  notify: (message: string) => void,
): string[] {
  const known = new Map(tags.map((tag) => [tag.toUpperCase(), tag]));
  const tagOf = ({ upos }: { upos: string }): string | undefined =>
    tags.length > 0 ? known.get(upos.toUpperCase()) : NO_TAG;
  const strangers = entries.filter((entry) => tagOf(entry) === undefined);
  if (strangers.length > 0) {
    const [{ file, line, upos }] = strangers;
    const problem = `${file}:${line}: the treebank has no UPOS ${quote(upos)}.`;
    const remedy = `Give a form, a UPOS such as ${tags[0]}, and a lemma, in that order.`;
    if (strangers.length > entries.length / 2) throw new RootwardError("LEXICON_TAGS", `${problem} ${remedy}`);
    notify(`${problem} Left out ${count(strangers.length, "line")} of the lexicon for that reason.`);
  }
  return entries.flatMap((entry) =>
    tagOf(entry) ? `${lower(plainSpelling(entry.form))}\t${tagOf(entry)}\t${entry.lemma}` : [],
  );
}

/** Each distinct word is a sample. The speller reads only the columns that the model predicts. */
function samplesOf(examples: readonly Example[], tagger: TaggerData | undefined): Sample[] {
  const samples = new Map<string, Sample>();
  for (const example of examples) {
    for (const [word, lemma] of trustedLemmas(example).entries()) {
      const [tag, xpos, feats] = TAG_COLUMNS.map(
        (column) => (tagger?.[column].length && example[column][word]) || NO_TAG,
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
  const all = Array.from(distinct.values(), (edit) => JSON.stringify(edit));
  const common = new Set(frequent(all, 2).slice(0, MAX_EDITS));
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
function languageOfCapitals(examples: readonly Example[]): string | undefined {
  const pairs = examples.flatMap(({ forms, lemmas }) => forms.map((form, word) => `${form[0]}${lemmas?.[word]?.[0]}`));
  const countOf = (...wanted: string[]): number => pairs.filter((pair) => wanted.includes(pair)).length;
  return countOf("İi", "Iı") > countOf("Ii") ? "tr" : undefined;
}

/**
 * Learns each sample as though the lexicon lacked it. Weights that are given to `start` from are changed only a little.
 */
function learnSpeller(
  data: LemmatizerData,
  knownWords: KnownWords | undefined,
  samples: readonly Sample[],
  start: Float32Array | undefined,
  random: Random,
): Float32Array {
  const casing = casingOf(data.language);
  const lexicon = lexiconOf(data, casing.lower);
  const speller = new Speller(data.edits, lexicon, knownWords, casing);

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
  return weights;
}
