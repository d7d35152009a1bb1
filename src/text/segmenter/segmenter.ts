// Raw text to tokens, words and sentence breaks. It shares no weights with the parser, so every family can have one.
import * as z from "zod";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { linearScore, type Scorer, tableShape } from "../forms/hashed.ts";
import { findIn, type KnownWords, type WordFinder } from "../forms/known-words.ts";
import { type StandIns, standInsFor } from "../forms/stand-ins.ts";
import { labelList, wordList } from "../forms/vocabulary.ts";
import { breakSettings, createBreakNetwork, type TokenRun } from "./breaks.ts";
import { createScanner } from "./gaps.ts";
import { createGraphemeReader } from "./graphemes.ts";
import { createProposer } from "./multiword.ts";
import { joiningOf, mayJoin } from "./stops.ts";
import { createFeatureFinder, type FeatureFinder } from "./token-features.ts";
import { createTokenizer, type Tokenizer } from "./tokenizer.ts";
import { createTokenFinder, type TokenFinder, type Tokens } from "./tokens.ts";
import { addVerdicts, keepPhrasesTogether } from "./verdicts.ts";
import { withWholeTokens } from "./whole-tokens.ts";

export const SEGMENTER_SCOPE = "segmenter";
/** The weights of the tokenizer, and of the classifiers of stops and of multiword tokens. */
export const LINEAR_TABLE = { name: `${SEGMENTER_SCOPE}.linear`, ...tableShape(2 ** 18) } as const;

export const segmenterData = z.object({
  settings: breakSettings,
  /** `TokenEdges` explains these three. */
  acrossSpaces: z.boolean(),
  betweenLetters: z.boolean(),
  runTogether: wordList(),
  /** Whether most of the treebank's words have no space between them. */
  unspaced: z.boolean(),
  /** Whether the tokenizer looks up the known words that cover each gap. */
  readsDictionary: z.boolean(),
  /** Whether the sentence network sees a Korean word's last one and two syllables. */
  readsSyllables: z.boolean(),
  /** The features that have a vector in the sentence network. A shape such as "@Xx" is nobody's handle. */
  features: wordList(/^shape /),
  /** The rules for multiword tokens, as JSON. */
  expansions: wordList(),
  /** The marks that need no stand-in. */
  marks: labelList(),
});
export type SegmenterData = z.infer<typeof segmenterData>;

export interface Segmenter extends TokenFinder {
  /** Returns the log odds that a sentence ends at each token of each run. */
  breaksOf(tape: Tape, runs: readonly Tokens[]): Float32Array[];
  /** Whether a token is a stop that belongs to the one before it. */
  joins(run: TokenRun, token: number, endsSentence: (token: number) => boolean): boolean;
}

/** How a segmenter turns text into features. Training and parsing must do that alike. */
export interface FeatureExtractors extends StandIns {
  words: WordFinder;
  tokenize: Tokenizer;
  featuresOf: FeatureFinder;
}

export function extractorsOf(data: SegmenterData, knownWords: KnownWords | undefined): FeatureExtractors {
  const [words, standIns] = [findIn(knownWords), standInsFor(data.marks)];
  const scanner = createScanner(createGraphemeReader(standIns.withStandIns), data);
  const featuresOf = createFeatureFinder(words, standIns.withStandIns, data.readsSyllables);
  return { ...standIns, words, tokenize: createTokenizer(scanner, words, data.readsDictionary), featuresOf };
}

export function buildSegmenter(parameters: Parameters, data: SegmenterData, knownWords?: KnownWords): Segmenter {
  const { unspaced } = data;
  const { words, tokenize, featuresOf, withApostrophes } = extractorsOf(data, knownWords);
  const table = parameters.table(LINEAR_TABLE.name, LINEAR_TABLE.rows, LINEAR_TABLE.cols, null);
  const breaks = createBreakNetwork(within(parameters, SEGMENTER_SCOPE), data.settings, data.features, featuresOf);
  const score: Scorer = (features) => linearScore(table.value, features);
  const endsToken = (features: Int32Array): boolean => score(features) > 0;

  return {
    ...createTokenFinder({
      boundsOf: (text) => withWholeTokens(text, tokenize(text, endsToken)),
      splitsRunsAlone: !data.acrossSpaces,
      unspaced,
      withApostrophes,
      featureRowsOf: breaks.featureRowsOf,
      propose: createProposer(data.expansions),
      score,
      maxStacking: 2,
    }),
    breaksOf(tape, runs) {
      const odds = breaks.predict(tape, runs);
      for (const [index, run] of runs.entries()) {
        if (knownWords?.length) addVerdicts(odds[index], run, words);
        if (unspaced) keepPhrasesTogether(odds[index], run);
      }
      return odds;
    },
    joins(run, token, endsSentence) {
      const joining = mayJoin(run, token) ? joiningOf(run, token, endsSentence, words) : null;
      return joining !== null && score(joining.features) + joining.prior > 0;
    },
  };
}
