// From the places where tokens end to their forms, and to the words of multiword tokens.
import { runsIn, withPlainSpaces } from "../../document/white-space.ts";
import type { Scorer } from "../forms/hashed.ts";
import { detached, memoized } from "../forms/memo.ts";
import { plainSpelling } from "../forms/spelling.ts";
import type { TokenRun } from "./breaks.ts";
import { expand, type Proposer, type WordSpan } from "./multiword.ts";
import { offsetsBeforeUnwrapping, unwrapped } from "./wrapping.ts";

/** Tokens, as columns. Offsets are in the text that they were found in. */
export interface Tokens extends TokenRun {
  forms: string[];
  spaced: boolean[];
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
  readonly propose: Proposer;
  readonly score: Scorer;
  /** How often a word of a multiword token may be split again. */
  readonly maxStacking: number;
}

/** All that a token's own text tells. Offsets are in that text. */
interface Found {
  form: string;
  start: number;
  end: number;
  spaced: boolean;
  mayExpand: boolean;
}

const plainForm = (reader: TokenReader, spelling: string): string =>
  detached(reader.withApostrophes(plainSpelling(/[^!-~]/.test(spelling) ? withPlainSpaces(spelling) : spelling)));

function findTokens(reader: TokenReader, text: string): Found[] {
  const bounds = reader.boundsOf(text);
  const found: Found[] = [];
  for (let at = 0; at < bounds.length; at += 2) {
    const end = bounds[at + 1];
    const form = plainForm(reader, text.slice(bounds[at], end));
    const mayExpand = !form.includes(" ") && reader.propose([form], 0).length > 0;
    found.push({ form, start: bounds[at], end, spaced: at + 2 === bounds.length || end !== bounds[at + 2], mayExpand });
  }
  return found;
}

function addToken(tokens: Tokens, form: string, start: number, end: number, spaced: boolean): void {
  tokens.forms.push(form);
  tokens.spaced.push(spaced);
  tokens.starts.push(start);
  tokens.ends.push(end);
  tokens.words.push(null);
}

/** A word that is cut from a token may have a clitic of its own, as "shouldn't" has in "shouldn't've". */
function wordsOf(reader: TokenReader, spelling: string, forms: string[], index: number, depth = 0): WordSpan[] | null {
  const read = reader.withApostrophes(spelling);
  const words = expand(read, reader.propose(forms, index), reader.score);
  if (!words || depth === reader.maxStacking) return words;
  return words.flatMap(({ form, start, end }) => {
    if (form !== read.slice(start, end)) return { form, start, end };
    const own = spelling.slice(start, end);
    const mayStack = own.length < spelling.length && /\p{L}['’-]\p{L}/u.test(form);
    const inner = mayStack && wordsOf(reader, own, [forms[index - 1] ?? "", plainForm(reader, own)], 1, depth + 1);
    if (!inner) return { form: own, start, end };
    return inner.map((part) => ({ form: part.form, start: start + part.start, end: start + part.end }));
  });
}

/** Adds the tokens of a stretch of text that begins at `offset`. Tokens outside the stretch are no context for it. */
function addStretch(
  tokens: Tokens,
  reader: TokenReader,
  find: (run: string) => Found[],
  written: string,
  offset: number,
): void {
  const text = reader.unspaced ? unwrapped(written) : written;
  const runs = reader.splitsRunsAlone ? runsIn(text) : [0, text.length];
  const first = tokens.forms.length;
  const expandable: number[] = [];
  for (let at = 0; at < runs.length; at += 2) {
    for (const { form, start, end, spaced, mayExpand } of find(text.slice(runs[at], runs[at + 1]))) {
      if (mayExpand) expandable.push(tokens.forms.length);
      addToken(tokens, form, runs[at] + start, runs[at] + end, spaced);
    }
  }
  const { starts, ends, words } = tokens;
  const forms = first === 0 ? tokens.forms : tokens.forms.slice(first);
  for (const token of expandable)
    words[token] = wordsOf(reader, text.slice(starts[token], ends[token]), forms, token - first);

  const original = text.length === written.length ? null : offsetsBeforeUnwrapping(written);
  for (let token = first; token < starts.length; token++) {
    const start = starts[token];
    starts[token] = offset + (original ? original[start] : start);
    ends[token] = offset + (original ? original[ends[token] - 1] + 1 : ends[token]);
    if (!original) continue;
    for (const word of words[token] ?? []) {
      word.start = original[start + word.start] - original[start];
      word.end = original[start + word.end - 1] + 1 - original[start];
    }
  }
}

/** `fixed` has the start and end of each stretch that must be one token, in turn. */
export type TokenFinder = (text: string, fixed?: readonly number[]) => Tokens;

export function createTokenFinder(reader: TokenReader): TokenFinder {
  const findAfresh = (text: string): Found[] => findTokens(reader, text);
  const find = reader.splitsRunsAlone ? memoized(findAfresh) : findAfresh;
  return (text, fixed = []) => {
    const tokens: Tokens = { forms: [], spaced: [], starts: [], ends: [], words: [] };
    let from = 0;
    for (let at = 0; at < fixed.length; at += 2) {
      addStretch(tokens, reader, find, text.slice(from, fixed[at]), from);
      from = fixed[at + 1];
      addToken(tokens, plainForm(reader, text.slice(fixed[at], from)), fixed[at], from, true);
    }
    addStretch(tokens, reader, find, text.slice(from), from);
    for (let token = 1; fixed.length > 0 && token < tokens.starts.length; token++)
      if (tokens.ends[token - 1] === tokens.starts[token]) tokens.spaced[token - 1] = false;
    return tokens;
  };
}
