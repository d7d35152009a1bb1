// Splits paragraphs into tokens and sentences, as columns. No paragraph affects another.
import { languageComment } from "../document/documents.ts";
import { type FixedPatterns, type FixedTokens, findFixed, STAND_IN_NAME } from "./fixed-tokens.ts";
import { stretchAt } from "./origin.ts";
import type { Paragraph } from "./paragraphs.ts";
import { hasLineBreak } from "./passages.ts";
import type { LoadedSegmenter } from "./segmenter/load.ts";
import type { WordSpan } from "./segmenter/multiword.ts";
import type { Tokens } from "./segmenter/tokens.ts";

/** A longer stretch without a sentence break is split at the likeliest one. */
const MAX_SENTENCE_TOKENS = 250;
/** Such a split leaves no fewer tokens than this on either side. */
const MIN_SPLIT_TOKENS = 20;
/** A longer line of `lines` is treated as a paragraph. */
const MAX_LINE_WORDS = 1000;

/** A stop with higher log odds of a break is likelier to be a missed one than an abbreviation's. */
const NEAR_BREAK = -1.5;

/** A paragraph's tokens, with offsets into its text. The columns are plain data, so that a worker can post them. */
export interface TokenColumns {
  /** The forms of tokens and words are spelt as in CoNLL-U. */
  forms: string[];
  starts: number[];
  ends: number[];
  /** A multiword token has its words here, and any other token has null. */
  words: Tokens["words"];
  sentences: SentenceSpan[];
  /** These tokens are read as names. Most paragraphs have none. */
  names: Set<number> | null;
}

export interface SentenceSpan {
  /** The sentence has the tokens from `first` up to `end`. */
  first: number;
  end: number;
  /** The sentence's text, with the white space that belongs to it, lies between these offsets. */
  from: number;
  to: number;
  /** The sentence has these comments, and `# text` besides. */
  comments: string[];
  /** The sentence's words are spelt here as the network reads them. */
  plainWords: string[];
}

/** The sentence network reads all the paragraphs at once, which is faster than one by one. */
export function segmentParagraphs(
  segmenter: LoadedSegmenter,
  paragraphs: readonly Paragraph[],
  patterns: FixedPatterns,
): TokenColumns[] {
  const fixed = paragraphs.map((paragraph) => fixedTokensOf(paragraph, patterns));
  const tokens = paragraphs.map(({ text }, index) => tokenize(segmenter, text, fixed[index]));
  const odds = segmenter.breaksOf(tokens);
  return paragraphs.map((paragraph, index) =>
    columnsOf(segmenter, paragraph, tokens[index], fixed[index], odds[index]),
  );
}

function fixedTokensOf({ text, origin, position: { units } }: Paragraph, patterns: FixedPatterns): FixedTokens | null {
  const names = (origin?.stretches ?? []).flatMap(({ isName, at, length }) =>
    isName && at >= units ? { start: at - units, end: at + length - units } : [],
  );
  return patterns.length + names.length > 0 ? findFixed(text, patterns, names) : null;
}

function tokenize(segmenter: LoadedSegmenter, text: string, fixed: FixedTokens | null): Tokens {
  const tokens = segmenter.tokensOf(text, fixed?.bounds);
  for (let token = 0; fixed && token < tokens.starts.length; token++) {
    if (!fixed.names.has(tokens.starts[token])) continue;
    const { form, featureRows } = segmenter.typeOf(STAND_IN_NAME);
    const { written, plain } = tokens.types[token];
    tokens.forms[token] = form;
    tokens.types[token] = { form, written, plain, mayExpand: false, featureRows };
  }
  if (tokens.ends.at(-1) === text.length) tokens.spaced[tokens.spaced.length - 1] = false;
  return tokens;
}

const wordCountOf = ({ words }: Tokens): number => words.reduce((count, own) => count + (own?.length ?? 1), 0);

/** `odds` are the log odds of a sentence break after each token. */
function columnsOf(
  segmenter: LoadedSegmenter,
  paragraph: Paragraph,
  tokens: Tokens,
  fixed: FixedTokens | null,
  odds: Float32Array,
): TokenColumns {
  const { text, document, sentencesBefore } = paragraph;
  const { forms, types, starts, ends, words } = tokens;
  if (fixed) for (const [token, end] of ends.entries()) if (fixed.leadingOn.has(end)) odds[token] = -Infinity;
  const fixedBounds = fixed && new Set(fixed.bounds);
  // A line of `lines` may hold several sentences, whose stops are still tokens.
  const endsSentence = (token: number): boolean => token + 1 === forms.length || odds[token] > NEAR_BREAK;
  const isOneSentence =
    document.layout === "lines" && sentencesBefore === null && wordCountOf(tokens) <= MAX_LINE_WORDS;
  const firsts = isOneSentence ? [0] : [0, ...sentenceStarts(odds)];
  const ratings =
    forms.length > 0 && segmenter.ratingsOf?.(firsts.map((first, index) => forms.slice(first, firsts[index + 1])));
  for (let token = 0; ratings && token < forms.length; token++) {
    const isFixed = fixedBounds?.has(starts[token]) && fixedBounds.has(ends[token]);
    if (types[token].mayExpand && !isFixed) words[token] = segmenter.wordsAt(text, tokens, token, ratings[token]);
  }

  const columns: TokenColumns = { forms: [], starts: [], ends: [], words: [], sentences: [], names: null };
  for (let index = 0; index < firsts.length; index++) {
    const first = columns.forms.length;
    const start = firsts[index];
    const end = index + 1 < firsts.length ? firsts[index + 1] : forms.length;
    const plainWords: string[] = [];
    for (let token = start; token < end; token++) {
      const parts = words[token];
      const isJoined =
        token + 1 < end &&
        starts[token + 1] === ends[token] &&
        parts === null &&
        !fixedBounds?.has(ends[token]) &&
        segmenter.joins(tokens, token + 1, endsSentence);
      const last = isJoined ? token + 1 : token;
      const type = isJoined ? segmenter.typeOf(text.slice(starts[token], ends[last])) : types[token];
      if (fixed?.names.has(starts[token]))
        columns.names = (columns.names ?? new Set<number>()).add(columns.forms.length);
      columns.forms.push(type.written);
      columns.starts.push(starts[token]);
      columns.ends.push(ends[last]);
      columns.words.push(parts && writtenWords(segmenter, parts, plainWords));
      if (parts === null) plainWords.push(type.plain);
      token = last;
    }
    const from = index === 0 ? 0 : starts[start];
    const to = end < forms.length ? starts[end] : text.length;
    const comments = commentsFor(paragraph, index, starts[start], ends[end - 1]);
    columns.sentences.push({ first, end: columns.forms.length, from, to, comments, plainWords });
  }
  return columns;
}

/** Spells the words of a multiword token as in CoNLL-U, and adds them to the plain words of their sentence. */
function writtenWords(segmenter: LoadedSegmenter, parts: WordSpan[], plainWords: string[]): WordSpan[] {
  for (const part of parts) {
    const { written, plain } = segmenter.typeOf(part.form);
    part.form = written;
    plainWords.push(plain);
  }
  return parts;
}

/** `index` counts the sentence in this text from 0, and its tokens lie between `start` and `end`. */
function commentsFor(paragraph: Paragraph, index: number, start: number, end: number): string[] {
  const { document, position, text, origin, language, isLabelled } = paragraph;
  const sentence = (paragraph.sentencesBefore ?? 0) + index;
  const opensDocument = sentence === 0 && position.paragraphs === 0;
  const comments = opensDocument ? [...document.comments] : [];
  // Each line of `lines` counts as a paragraph in ids, but only a blank line starts a real one.
  if (opensDocument || (sentence === 0 && (document.layout !== "lines" || hasLineBreak(text.slice(0, start)))))
    comments.push("# newpar");
  comments.push(`# sent_id = ${document.number}-${position.paragraphs + 1}-${sentence + 1}`);
  if (index === 0 && isLabelled && language) comments.push(languageComment(language));
  if (origin) {
    comments.push(...(stretchAt(origin, position.units + start).notes?.first ?? []));
    comments.push(...(stretchAt(origin, position.units + end - 1).notes?.last ?? []));
  }
  return comments;
}

/** Where each sentence but the first begins, given the log odds of a break after each token. */
function sentenceStarts(odds: Float32Array): number[] {
  const starts: number[] = [];
  for (let start = 0, next = 1; next <= odds.length; next++) {
    if (next < odds.length && odds[next - 1] <= 0) continue;
    while (next - start > MAX_SENTENCE_TOKENS) {
      const limit = Math.min(start + MAX_SENTENCE_TOKENS, next - MIN_SPLIT_TOKENS);
      let best = start + MIN_SPLIT_TOKENS;
      for (let other = best; other <= limit; other++) if (odds[other - 1] > odds[best - 1]) best = other;
      starts.push(best);
      start = best;
    }
    if (next < odds.length) starts.push(next);
    start = next;
  }
  return starts;
}
