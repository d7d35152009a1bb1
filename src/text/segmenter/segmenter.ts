// Raw text to tokens, words and sentence breaks. It shares no weights with the parser, so every family can have one.
import * as z from "zod";
import { runsIn, withPlainSpaces } from "../../document/white-space.ts";
import { declareParameters, type ParameterSpec, type Parameters, within } from "../../nn/parameters.ts";
import type { Tape } from "../../nn/tape.ts";
import { linearScore, type Scorer, tableShape } from "../forms/hashed.ts";
import { findIn, type KnownWords, type WordFinder } from "../forms/known-words.ts";
import { detached, memoized } from "../forms/memo.ts";
import { plainSpelling } from "../forms/spelling.ts";
import { type StandIns, standInsFor } from "../forms/stand-ins.ts";
import type { Vocabularies } from "../forms/vocabulary.ts";
import { breakSettings, createBreakNetwork, type TokenRun } from "./breaks.ts";
import { type CueFinder, cuesWith, spellingCues } from "./cues.ts";
import { createGraphemeReader, KIND_SAMPLES, Kind } from "./graphemes.ts";
import { createProposer, expand, type Piece } from "./multiword.ts";
import { joiningOf, mayJoin } from "./stops.ts";
import { createTokenizer, type Tokenizer } from "./tokenizer.ts";
import { addVerdicts, keepPhrasesTogether } from "./verdicts.ts";
import { withWholeTokens } from "./whole-tokens.ts";
import { offsetsBeforeUnwrapping, unwrapped } from "./wrapping.ts";

export const SEGMENTER_SCOPE = "segmenter";
/** The weights of the tokenizer, and of the classifiers of stops and of multiword tokens. */
export const LINEAR_TABLE = { name: `${SEGMENTER_SCOPE}.linear`, ...tableShape(2 ** 18) } as const;

export const segmenterSchema = z.object({
  /** The format that it was first trained for. The first knows no facts of words, stand-ins or stops apart. */
  version: z.literal([1, 2]).default(1),
  settings: breakSettings,
  /** Whether the treebank has tokens with spaces in them. */
  acrossSpaces: z.boolean(),
  /** Whether it often has a token end between two letters. */
  betweenLetters: z.boolean().default(true),
  /** Whether most of its words have no space between them. */
  unspaced: z.boolean().default(false),
  /** Whether the tokenizer looks up the known words that cover each gap. */
  readsDictionary: z.boolean().default(false),
  /** Whether the sentence network sees a Korean word's last one and two syllables. */
  readsSyllables: z.boolean().default(false),
});

/** The vocabularies are `cues`, for the sentence network, `expansions`, the rules for multiword tokens, `marks` and `runTogether`. */
export type SegmenterDefinition = z.infer<typeof segmenterSchema> & {
  vocabularies: Vocabularies;
  knownWords?: KnownWords;
};

/** Tokens, as columns. Offsets are in the text that they were found in. */
export interface Tokens extends TokenRun {
  forms: string[];
  spaced: boolean[];
  starts: number[];
  ends: number[];
  /** The words of a multiword token, and null for any other. */
  pieces: (Piece[] | null)[];
}

export interface Segmenter {
  /** `fixed` has the start and end of each stretch that must be one token, in turn. */
  tokensOf(text: string, fixed?: readonly number[]): Tokens;
  /** A token as it would be written had its line not been wrapped. */
  unwrap(spelling: string): string;
  /** Returns the log odds that a sentence ends at each token of each run. */
  breaksOf(tape: Tape, runs: readonly TokenRun[]): Float32Array[];
  /** Whether a token is a stop that belongs to the one before it. */
  joins(run: TokenRun, token: number, endsSentence: (token: number) => boolean): boolean;
}

/** How a segmenter reads, apart from its weights. Training reads in the same way. */
export interface Reading extends StandIns {
  words: WordFinder;
  kindAt(text: string, start: number): number;
  tokenize: Tokenizer;
  cuesOf: CueFinder;
}

export function readingOf(definition: SegmenterDefinition): Reading {
  const { version, knownWords, vocabularies } = definition;
  const [words, standIns] = [findIn(knownWords), standInsFor(vocabularies.marks)];
  const { graphemesOf, kindAt } = createGraphemeReader(standIns.withStandIns);
  const tokenize = createTokenizer(graphemesOf, definition, version > 1 ? words : null);
  const cuesOf = version > 1 ? cuesWith(words, standIns.withStandIns, definition.readsSyllables) : spellingCues;
  return { ...standIns, words, kindAt, tokenize, cuesOf };
}

/** All that a token's own text tells. Offsets are in that text. */
interface Found {
  form: string;
  start: number;
  end: number;
  spaced: boolean;
  mayExpand: boolean;
}

/** How often a word of a multiword token may be split again. */
const MAX_STACKING = 2;

const noTokens = (): Tokens => ({ forms: [], spaced: [], starts: [], ends: [], pieces: [] });

export function buildSegmenter(definition: SegmenterDefinition, parameters: Parameters): Segmenter {
  const { version, settings, acrossSpaces, unspaced, vocabularies, knownWords } = definition;
  const { words, kindAt, tokenize, cuesOf, withApostrophes } = readingOf(definition);
  const table = parameters.table(LINEAR_TABLE.name, LINEAR_TABLE.rows, LINEAR_TABLE.cols, null);
  const breaks = createBreakNetwork(within(parameters, SEGMENTER_SCOPE), settings, vocabularies.cues, cuesOf);
  const propose = createProposer(vocabularies.expansions);
  const score: Scorer = (features) => linearScore(table.value, features);
  const plainForm = (spelling: string): string =>
    detached(withApostrophes(plainSpelling(/[^!-~]/.test(spelling) ? withPlainSpaces(spelling) : spelling)));

  function tokensIn(text: string): Found[] {
    const learnt = tokenize(text, (features) => score(features) > 0);
    const bounds = version > 1 ? withWholeTokens(text, learnt) : learnt;
    const found: Found[] = [];
    for (let at = 0; at < bounds.length; at += 2) {
      const [start, end] = [bounds[at], bounds[at + 1]];
      const form = plainForm(text.slice(start, end));
      const mayExpand = !form.includes(" ") && propose([form], 0).length > 0;
      found.push({ form, start, end, spaced: end !== bounds[at + 2], mayExpand });
    }
    return found;
  }
  // What lies between two spaces is split alike wherever it stands. In format 1 the kind of the next grapheme counts.
  const tokensBefore = KIND_SAMPLES.map((sample) =>
    memoized((run) => tokensIn(`${run} ${sample}`).slice(0, sample === "" ? undefined : -1)),
  );

  /** A word that is cut from a token may have a clitic of its own, as "shouldn't" has in "shouldn't've". */
  function piecesOf(spelling: string, forms: readonly string[], index: number, depth = 0): Piece[] | null {
    const read = withApostrophes(spelling);
    const pieces = expand(read, propose(forms, index), score);
    if (version === 1 || !pieces || depth === MAX_STACKING) return pieces;
    return pieces.flatMap((piece) => {
      const { form, start, end } = piece;
      if (form !== read.slice(start, end)) return piece;
      const own = spelling.slice(start, end);
      const mayStack = own.length < spelling.length && /\p{L}['’-]\p{L}/u.test(form);
      const inner = mayStack ? piecesOf(own, [forms[index - 1] ?? "", plainForm(own)], 1, depth + 1) : null;
      return (
        inner?.map((part) => ({ ...part, start: start + part.start, end: start + part.end })) ?? { ...piece, form: own }
      );
    });
  }

  function freeTokensOf(text: string): Tokens {
    const tokens = noTokens();
    const expandable: number[] = [];
    function add(found: readonly Found[], offset: number): void {
      for (const { form, start, end, spaced, mayExpand } of found) {
        if (mayExpand) expandable.push(tokens.forms.length);
        tokens.forms.push(form);
        tokens.spaced.push(spaced);
        tokens.starts.push(offset + start);
        tokens.ends.push(offset + end);
        tokens.pieces.push(null);
      }
    }
    const runs = acrossSpaces ? [] : runsIn(text);
    if (acrossSpaces) add(tokensIn(text), 0);
    for (let at = 0; at < runs.length; at += 2) {
      const run = text.slice(runs[at], runs[at + 1]);
      const looksAhead = version === 1 && at + 2 < runs.length && !/^[a-z\d]+$/i.test(run);
      add(tokensBefore[looksAhead ? kindAt(text, runs[at + 2]) : Kind.space](run), runs[at]);
    }
    for (const index of expandable)
      tokens.pieces[index] = piecesOf(text.slice(tokens.starts[index], tokens.ends[index]), tokens.forms, index);
    return tokens;
  }

  function wrappedTokensOf(text: string): Tokens {
    const whole = unspaced ? unwrapped(text) : text;
    const tokens = freeTokensOf(whole);
    if (whole.length === text.length) return tokens;
    const offsets = offsetsBeforeUnwrapping(text);
    for (const [index, first] of tokens.starts.entries()) {
      for (const piece of tokens.pieces[index] ?? []) {
        piece.start = offsets[first + piece.start] - offsets[first];
        piece.end = offsets[first + piece.end - 1] + 1 - offsets[first];
      }
    }
    return {
      ...tokens,
      starts: tokens.starts.map((at) => offsets[at]),
      ends: tokens.ends.map((at) => offsets[at - 1] + 1),
    };
  }

  function tokensOf(text: string, fixed: readonly number[] = []): Tokens {
    if (fixed.length === 0) return wrappedTokensOf(text);
    const tokens = noTokens();
    function add(form: string, start: number, end: number, spaced: boolean, pieces: Piece[] | null): void {
      if (tokens.ends.at(-1) === start) tokens.spaced[tokens.spaced.length - 1] = false;
      tokens.forms.push(form);
      tokens.spaced.push(spaced);
      tokens.starts.push(start);
      tokens.ends.push(end);
      tokens.pieces.push(pieces);
    }
    for (let at = 0; at <= fixed.length; at += 2) {
      const [from, start, end] = [fixed[at - 1] ?? 0, fixed[at], fixed[at + 1]];
      const { forms, starts, ends, spaced, pieces } = wrappedTokensOf(text.slice(from, start));
      for (const [index, form] of forms.entries())
        add(form, from + starts[index], from + ends[index], spaced[index], pieces[index]);
      if (at < fixed.length) add(plainForm(text.slice(start, end)), start, end, true, null);
    }
    return tokens;
  }

  return {
    tokensOf,
    unwrap: (spelling) => (unspaced ? unwrapped(spelling) : spelling),
    breaksOf(tape, runs) {
      const odds = breaks.predict(tape, runs);
      if (version > 1 && knownWords?.length)
        for (const [index, run] of runs.entries()) addVerdicts(odds[index], run, words);
      if (unspaced) for (const [index, run] of runs.entries()) keepPhrasesTogether(odds[index], run);
      return odds;
    },
    joins(run, token, endsSentence) {
      const joining = version > 1 && mayJoin(run, token) ? joiningOf(run, token, endsSentence, words) : null;
      return joining !== null && score(joining.features) + joining.prior > 0;
    },
  };
}

export const segmenterSpecsOf = (definition: SegmenterDefinition): ParameterSpec[] =>
  declareParameters((parameters) => buildSegmenter(definition, parameters));
