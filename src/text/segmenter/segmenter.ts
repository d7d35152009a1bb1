// Raw text to tokens, words and sentence breaks. It shares no weights with the parser, so every family can have one.
import * as z from "zod";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { type Automaton, automatonSchema } from "../forms/automaton.ts";
import { linearScore, type Scorer, tableShape } from "../forms/hashed.ts";
import { findIn, type KnownWords, Stop, type WordFinder } from "../forms/known-words.ts";
import { markRemoverFor, type SpellingData } from "../forms/optional-marks.ts";
import { type StandIns, standInsFor } from "../forms/stand-ins.ts";
import { labelList, wordList } from "../forms/vocabulary.ts";
import { keepBracketsTogether } from "./brackets.ts";
import { breakSettings, createBreakNetwork, type TokenRun } from "./breaks.ts";
import { createScanner } from "./gaps.ts";
import { createGraphemeReader } from "./graphemes.ts";
import { createProposer, type Proposer } from "./multiword.ts";
import { joiningOf, mayJoin } from "./stops.ts";
import { createFeatureFinder, type FeatureFinder } from "./token-features.ts";
import { createTokenizer, type Tokenizer } from "./tokenizer.ts";
import { createTokenFinder, type TokenFinder, type Tokens } from "./tokens.ts";
import { addVerdicts, keepOrdinalsInside, keepPhrasesTogether } from "./verdicts.ts";
import { NUMBER_SHAPES, numbersShaped, withWholeTokens } from "./whole-tokens.ts";
import { evidenceFrom, tagsIn, type WordEvidence } from "./word-evidence.ts";

export const SEGMENTER_SCOPE = "segmenter";
/** The weights of the tokenizer, and of the classifiers of stops and of multiword tokens. */
export const linearTableOf = (hashBits: number): { name: string; rows: number; cols: number } => ({
  name: `${SEGMENTER_SCOPE}.linear`,
  ...tableShape(2 ** hashBits),
});

export const segmenterData = z.object({
  settings: breakSettings,
  /** The table of the classifiers has two to the power of this many weights. */
  hashBits: z.int().min(8).max(24),
  /** `TokenEdges` explains these four. */
  acrossSpaces: z.boolean(),
  betweenLetters: z.boolean(),
  betweenCased: z.boolean(),
  runTogether: wordList(),
  /** Whether most of the treebank's words have no space between them. */
  unspaced: z.boolean(),
  /** Whether the tokenizer looks up the known words that cover each gap. */
  readsDictionary: z.boolean(),
  /** Whether it also asks how closely the two sides of a gap belong together. */
  readsBonds: z.boolean(),
  /** Whether it also looks up the words of the lemmatizer's lexicon. */
  readsLexicon: z.boolean().optional(),
  /**
   * The first and the last letter of a script of syllables, or nothing. The sentence network sees the last one and two
   * syllables of its words, and a stop after one marks no abbreviation.
   */
  syllables: z.string(),
  /** The features that have a vector in the sentence network. A shape such as "@Xx" is nobody's handle. */
  features: wordList(/^shape /),
  /** The rules for multiword tokens, as JSON. */
  expansions: wordList(),
  /** Whether a stem may lose an accent when its token is split, as in "dándole". */
  dropsAccents: z.boolean(),
  /** How the treebank uses each word, if it has multiword tokens. */
  uses: automatonSchema.optional(),
  /** The letter that a listed word most often lacks when it is a stem, or nothing. */
  lostEnding: z.string(),
  /** The shapes of the numbers that the treebank keeps whole. */
  wholeNumbers: z.array(z.enum(Object.keys(NUMBER_SHAPES))),
  /** Whether a stop after a short number mostly marks an ordinal. */
  hasOrdinalStops: z.boolean(),
  /** In a script without spaces, these common words open no sentence, so one goes on in "Yahoo!の". */
  particles: wordList(),
  /** The marks that need no stand-in. */
  marks: labelList(),
});
export type SegmenterData = z.infer<typeof segmenterData>;

/** Changes the sentence network's log odds of some breaks, in place, before any rule is applied to them. */
export type BreakChooser = (runs: readonly TokenRun[], odds: readonly Float32Array[]) => void;

export interface Segmenter extends TokenFinder {
  /** Returns the log odds that a sentence ends at each token of each run. */
  breaksOf(tape: Tape, runs: readonly Tokens[], choose?: BreakChooser): Float32Array[];
  /** Whether a token is a stop that belongs to the one before it. */
  joins(run: TokenRun, token: number, endsSentence: (token: number) => boolean): boolean;
}

/** How a segmenter turns text into features. Training and parsing must do that alike. */
export interface FeatureExtractors extends StandIns {
  words: WordFinder;
  tokenize: Tokenizer;
  featuresOf: FeatureFinder;
  evidence: WordEvidence | undefined;
  propose: Proposer;
  withoutMarks(form: string): string;
}

/** What a segmenter reads of the rest of its model: the words of the plain text and the lexicon, and the spelling. */
export interface Vocabularies {
  knownWords?: KnownWords;
  lemmatizer?: { listed: Automaton };
  spelling?: SpellingData;
}

export function extractorsOf(data: SegmenterData, vocabularies: Vocabularies): FeatureExtractors {
  const { knownWords, lemmatizer, spelling } = vocabularies;
  const [known, standIns, removeMarks] = [findIn(knownWords), standInsFor(data.marks), markRemoverFor(spelling)];
  const withoutMarks = (form: string): string => removeMarks([form])[0];
  const withStandIns = (form: string): string => standIns.withStandIns(withoutMarks(form));
  const [first, last] = data.syllables;
  const endsInSyllable = (word: string): boolean => word.slice(-1) >= first && word.slice(-1) <= last;
  const words: WordFinder = {
    ...known,
    stopAfter: (word) => (endsInSyllable(word) ? Stop.endsSentence : known.stopAfter(word)),
  };
  const lexicon = lemmatizer && tagsIn(lemmatizer.listed);
  const evidence = data.uses && evidenceFrom(data.uses, data.lostEnding, lexicon, words);
  const scanner = createScanner(createGraphemeReader(withStandIns), data);
  return {
    ...standIns,
    withoutMarks,
    words,
    evidence,
    tokenize: createTokenizer(scanner, words, data, data.readsLexicon ? lexicon : undefined),
    featuresOf: createFeatureFinder(words, withStandIns, endsInSyllable),
    propose: createProposer(data.expansions, data.dropsAccents, evidence),
  };
}

export function buildSegmenter(parameters: Parameters, data: SegmenterData, vocabularies: Vocabularies): Segmenter {
  const { unspaced, hasOrdinalStops } = data;
  const { words, tokenize, featuresOf, withApostrophes, withoutMarks, propose } = extractorsOf(data, vocabularies);
  const particles = new Set(data.particles);
  const numbers = numbersShaped(data.wholeNumbers);
  const { name, rows, cols } = linearTableOf(data.hashBits);
  const table = parameters.table(name, rows, cols, null);
  const breaks = createBreakNetwork(within(parameters, SEGMENTER_SCOPE), data.settings, data.features, featuresOf);
  const score: Scorer = (features) => linearScore(table.value, features);
  const endsToken = (features: Int32Array): boolean => score(features) > 0;

  return {
    ...createTokenFinder({
      boundsOf: (text) => withWholeTokens(text, tokenize(text, endsToken), numbers),
      splitsRunsAlone: !data.acrossSpaces,
      unspaced,
      withApostrophes,
      withoutMarks,
      featureRowsOf: breaks.featureRowsOf,
      propose,
      score,
      maxStacking: 2,
    }),
    breaksOf(tape, runs, choose) {
      const odds = breaks.predict(tape, runs);
      choose?.(runs, odds);
      for (const [index, run] of runs.entries()) {
        if (vocabularies.knownWords?.length) addVerdicts(odds[index], run, words, particles);
        if (unspaced) keepPhrasesTogether(odds[index], run);
        if (hasOrdinalStops) keepOrdinalsInside(odds[index], run, words);
        keepBracketsTogether(odds[index], run);
      }
      return odds;
    },
    joins(run, token, endsSentence) {
      const joining = mayJoin(run, token) ? joiningOf(run, token, endsSentence, words) : null;
      return joining !== null && score(joining.features) + joining.prior > 0;
    },
  };
}
