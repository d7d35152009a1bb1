// From the places where tokens end to their forms, and to the words of multiword tokens.

import { memoized, narrowed } from "../../document/strings.ts";
import { runsIn, withPlainSpaces } from "../../document/white-space.ts";
import { formOf } from "../../formats/spacing.ts";
import type { Scorer } from "../forms/hashed.ts";
import { plainSpelling } from "../forms/spelling.ts";
import { formAt, type TokenRun } from "./breaks.ts";
import { bestOf, folded, type Proposer, type Rating, spansOf, type WordSpan } from "./multiword.ts";
import { offsetsBeforeUnwrapping, unwrapped } from "./wrapping.ts";

/** All that follows from a token's spelling. Equal tokens share these strings, which later tables then find faster. */
export interface TokenType {
  /** The segmenter reads the token in this spelling. */
  readonly form: string;
  /** CoNLL-U's FORM column has this spelling. */
  readonly written: string;
  /** The parser's network reads this spelling. */
  readonly plain: string;
  /** Whether any rule for multiword tokens fits the token. */
  readonly mayExpand: boolean;
  /** The sentence network adds up these rows of its table. */
  readonly featureRows: readonly number[];
}

/** Tokens, as columns. Offsets are in the text that they were found in. */
export interface Tokens extends TokenRun {
  forms: string[];
  spaced: boolean[];
  types: TokenType[];
  starts: number[];
  ends: number[];
  /** The words of a multiword token, and null for any other. */
  words: (WordSpan[] | null)[];
}

export interface TokenReader {
  /** Gives the start and end of each token in turn. */
  boundsOf(text: string): number[];
  /** Whether what lies between two spaces is split alike wherever it stands, so that its tokens can be remembered. */
  readonly splitsRunsAlone: boolean;
  /** Whether a line break inside a paragraph is mere wrapping, as in a script without spaces. */
  readonly unspaced: boolean;
  withApostrophes(form: string): string;
  withoutMarks(form: string): string;
  featureRowsOf(form: string): readonly number[];
  readonly propose: Proposer;
  readonly score: Scorer;
  /** How often a word of a multiword token may be split again. */
  readonly maxStacking: number;
}

export interface TokenFinder {
  /** `fixed` has the start and end of each stretch that must be one token, in turn. */
  tokensOf(text: string, fixed?: readonly number[]): Tokens;
  typeOf(spelling: string): TokenType;
  /** The words of a token of the text, by another rating of its proposals than the segmenter's own. */
  wordsAt(text: string, tokens: Tokens, token: number, rate: Rating): WordSpan[] | null;
}

/** A token of a run, with its offsets in that run, and the run's next token. */
interface Found {
  readonly type: TokenType;
  readonly start: number;
  readonly end: number;
  readonly next: Found | null;
}

/** The tables of runs and of types each hold this many, which is about twice what an English book has. */
const REMEMBERED = 60_000;

function describe(reader: TokenReader, spelling: string): TokenType {
  const written = formOf(reader.unspaced ? unwrapped(spelling) : spelling);
  const plain = plainSpelling(written);
  const spaced = written === spelling ? plain : plainSpelling(withPlainSpaces(spelling));
  const form = reader.withoutMarks(reader.withApostrophes(spaced));
  const mayExpand = reader.propose([form], 0).length > 0 && !form.includes(" ");
  return { form, written, plain, mayExpand, featureRows: reader.featureRowsOf(form) };
}

function addToken(tokens: Tokens, type: TokenType, start: number, end: number, spaced: boolean): void {
  tokens.forms.push(type.form);
  tokens.spaced.push(spaced);
  tokens.types.push(type);
  tokens.starts.push(start);
  tokens.ends.push(end);
  tokens.words.push(null);
}

export function createTokenFinder(reader: TokenReader): TokenFinder {
  const typeOf = memoized((spelling) => describe(reader, narrowed(spelling)), REMEMBERED);
  const find = reader.splitsRunsAlone ? memoized(findAfresh, REMEMBERED) : findAfresh;

  const ownRating: Rating = ({ features }) => reader.score(features);
  const fold = (form: string): string => folded(reader.withoutMarks(form));

  function findAfresh(run: string): Found | null {
    const bounds = reader.boundsOf(run);
    let next: Found | null = null;
    for (let at = bounds.length - 2; at >= 0; at -= 2)
      next = { type: typeOf(run.slice(bounds[at], bounds[at + 1])), start: bounds[at], end: bounds[at + 1], next };
    return next;
  }

  /** A word that is cut from a token may have a clitic of its own, as "shouldn't" has in "shouldn't've". */
  function wordsOf(
    spelling: string,
    forms: string[],
    index: number,
    depth: number,
    rate = ownRating,
  ): WordSpan[] | null {
    const read = reader.withApostrophes(spelling);
    const best = bestOf(reader.propose(forms, index), rate);
    const words = best && spansOf(read, best.words, fold);
    if (!words || depth === reader.maxStacking) return words;
    const all: WordSpan[] = [];
    for (const { form, start, end } of words) {
      const isCut = form === read.slice(start, end);
      const own = isCut ? spelling.slice(start, end) : form;
      const mayStack = isCut && own.length < spelling.length && /\p{L}['’-]\p{L}/u.test(form);
      const inner = mayStack && wordsOf(own, [formAt(forms, index - 1), typeOf(own).form], 1, depth + 1);
      if (!inner) all.push({ form: own, start, end });
      else for (const part of inner) all.push({ form: part.form, start: start + part.start, end: start + part.end });
    }
    return all;
  }

  function wordsAt(text: string, { forms, starts, ends }: Tokens, token: number, rate: Rating): WordSpan[] | null {
    return wordsOf(text.slice(starts[token], ends[token]), forms, token, 0, rate);
  }

  function tokensIn(text: string): Tokens {
    const tokens = noTokens();
    const runs = reader.splitsRunsAlone ? runsIn(text) : [0, text.length];
    for (let at = 0; at < runs.length; at += 2) {
      const from = runs[at];
      for (let found = find(text.slice(from, runs[at + 1])); found !== null; found = found.next) {
        const { type, start, end, next } = found;
        addToken(tokens, type, from + start, from + end, next === null || next.start !== end);
      }
    }
    const { types, words } = tokens;
    for (let token = 0; token < types.length; token++)
      if (types[token].mayExpand) words[token] = wordsAt(text, tokens, token, ownRating);
    return tokens;
  }

  function tokensInWrapped(written: string): Tokens {
    const text = reader.unspaced ? unwrapped(written) : written;
    const tokens = tokensIn(text);
    if (text.length < written.length) moveTokens(tokens, offsetsBeforeUnwrapping(written));
    return tokens;
  }

  /** The stretches between the fixed tokens are no context for each other. */
  function tokensAround(text: string, fixed: readonly number[]): Tokens {
    const tokens = noTokens();
    for (let at = 0, from = 0; at <= fixed.length; from = fixed[at + 1], at += 2) {
      const { types, starts, ends, spaced, words } = tokensInWrapped(text.slice(from, fixed[at]));
      for (let token = 0; token < types.length; token++) {
        addToken(tokens, types[token], from + starts[token], from + ends[token], spaced[token]);
        tokens.words[tokens.words.length - 1] = words[token];
      }
      if (at < fixed.length)
        addToken(tokens, typeOf(text.slice(fixed[at], fixed[at + 1])), fixed[at], fixed[at + 1], true);
    }
    for (let token = 1; token < tokens.starts.length; token++)
      if (tokens.ends[token - 1] === tokens.starts[token]) tokens.spaced[token - 1] = false;
    return tokens;
  }

  return {
    typeOf,
    wordsAt,
    tokensOf: (text, fixed) => (fixed?.length ? tokensAround(text, fixed) : tokensInWrapped(text)),
  };
}

const noTokens = (): Tokens => ({ forms: [], spaced: [], types: [], starts: [], ends: [], words: [] });

/** Moves each token and word to the place that `original` gives for its characters. */
function moveTokens({ starts, ends, words }: Tokens, original: Int32Array): void {
  for (let token = 0; token < starts.length; token++) {
    const start = starts[token];
    starts[token] = original[start];
    ends[token] = original[ends[token] - 1] + 1;
    for (const word of words[token] ?? []) {
      word.start = original[start + word.start] - original[start];
      word.end = original[start + word.end - 1] + 1 - original[start];
    }
  }
}
