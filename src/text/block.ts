// Splits pieces of text into tokens and sentences, as columns. Paragraphs are split independently of one another.

import { formOf } from "../formats/spacing.ts";
import { type FixedPatterns, type FixedTokens, findFixed, STAND_IN_NAME } from "./fixed-tokens.ts";
import { countWhile, stretchAt } from "./origin.ts";
import { hasLineBreak } from "./passages.ts";
import type { TextPiece } from "./pieces.ts";
import type { LoadedSegmenter } from "./segmenter/load.ts";
import type { Piece } from "./segmenter/multiword.ts";
import type { Tokens } from "./segmenter/segmenter.ts";

/** A longer stretch without a sentence break is split at the likeliest one. */
const MAX_SENTENCE_TOKENS = 250;
/** Such a split leaves no fewer tokens than this on either side. */
const MIN_SPLIT_TOKENS = 20;
/** A longer line of `lines` is treated as a paragraph. */
const MAX_LINE_WORDS = 1000;

/** A stop with higher log odds of a break is likelier to be a missed one than an abbreviation's. */
const NEAR_BREAK = -1.5;

/** The tokens of a piece of text. Offsets are in that text. It is plain data, so that a worker can post it. */
export interface Block {
  /** As CoNLL-U has them. */
  forms: string[];
  starts: number[];
  ends: number[];
  /** The words of a multiword token, and null for any other. */
  pieces: (Piece[] | null)[];
  sentences: BlockSentence[];
  /** The tokens that are read as names, if there are any. */
  names?: Set<number>;
}

export interface BlockSentence {
  /** Its tokens are those from `first` up to `end`. */
  first: number;
  end: number;
  /** Its text, with the white space that belongs to it, lies between these offsets. */
  from: number;
  to: number;
  /** All but the `# text` line. */
  comments: string[];
}

interface Paragraph {
  text: string;
  /** Where it begins in its piece. */
  offset: number;
  tokens: Tokens;
  fixed: FixedTokens | undefined;
}

/** The sentence network reads the paragraphs of all the pieces at once, which is faster when each has few. */
export function splitPieces(
  segmenter: LoadedSegmenter,
  pieces: readonly TextPiece[],
  patterns: FixedPatterns,
): Block[] {
  const paragraphs = pieces.map((piece) =>
    piece.paragraphEnds.map((end, index): Paragraph => {
      const offset = piece.paragraphEnds[index - 1] ?? 0;
      const text = piece.text.slice(offset, end);
      const names = namesWithin(piece, offset, end);
      const fixed = patterns.length + names.length > 0 ? findFixed(text, patterns, names) : undefined;
      const tokens = segmenter.tokensOf(text, fixed?.bounds);
      if (fixed)
        for (const [token, start] of tokens.starts.entries())
          if (fixed.names.has(start)) tokens.forms[token] = STAND_IN_NAME;
      if (tokens.ends.at(-1) === text.length) tokens.spaced[tokens.spaced.length - 1] = false;
      return { text, offset, tokens, fixed };
    }),
  );
  const odds = segmenter.breaksOf(paragraphs.flat().map(({ tokens }) => tokens));
  let next = 0;
  return pieces.map((piece, index) => {
    const block: Block = { forms: [], starts: [], ends: [], pieces: [], sentences: [] };
    for (const [place, paragraph] of paragraphs[index].entries())
      addParagraph(block, segmenter, piece, place, paragraph, odds[next++]);
    const last = block.sentences.at(-1);
    if (last) last.to = piece.text.length;
    return block;
  });
}

/** The names between two offsets of a piece, with their own offsets counted from the first. */
function namesWithin({ origin, position }: TextPiece, from: number, to: number): Record<"start" | "end", number>[] {
  if (!origin) return [];
  const [first, last] = [position.units + from, position.units + to];
  return origin.stretches
    .slice(...[first, last].map((offset) => countWhile(origin.stretches, ({ at }) => at < offset)))
    .flatMap(({ isName, at, length }) => (isName ? { start: at - first, end: at + length - first } : []));
}

/** What the source says of a sentence whose text lies between two offsets of a piece. */
function notesOn({ origin, position: { units } }: TextPiece, start: number, end: number): string[] {
  if (!origin) return [];
  return [
    ...(stretchAt(origin, units + start).notes?.first ?? []),
    ...(stretchAt(origin, units + end - 1).notes?.last ?? []),
  ];
}

function addParagraph(
  block: Block,
  segmenter: LoadedSegmenter,
  piece: TextPiece,
  place: number,
  { text, offset, tokens, fixed }: Paragraph,
  odds: Float32Array,
): void {
  const { forms, starts, ends, pieces } = tokens;
  const sentencesBefore = place === 0 ? piece.sentencesBefore : null;
  const isOneSentence =
    piece.from === "lines" &&
    sentencesBefore === null &&
    pieces.reduce((words, own) => words + (own?.length ?? 1), 0) <= MAX_LINE_WORDS;
  if (fixed) for (const [token, end] of ends.entries()) if (fixed.leadingOn.has(end)) odds[token] = -Infinity;
  const fixedBounds = fixed && new Set(fixed.bounds);
  // A line of `lines` may hold several sentences, whose stops are still tokens.
  const endsSentence = (token: number): boolean => token + 1 === forms.length || odds[token] > NEAR_BREAK;
  const joinsWord = (token: number): boolean =>
    starts[token] === ends[token - 1] &&
    !pieces[token - 1] &&
    !fixedBounds?.has(starts[token]) &&
    segmenter.joins(tokens, token, endsSentence);

  const firsts = isOneSentence ? [0] : [0, ...sentenceStarts(odds)];
  for (const [index, start] of firsts.entries()) {
    const [first, end] = [block.forms.length, firsts[index + 1] ?? forms.length];
    for (let token = start; token < end; token++) {
      const last = token + 1 < end && joinsWord(token + 1) ? token + 1 : token;
      // The segmenter's own string is found faster in every later table than an equal one.
      const isPlain =
        ends[last] - starts[token] === forms[token].length && text.startsWith(forms[token], starts[token]);
      if (fixed?.names.has(starts[token])) block.names = (block.names ?? new Set<number>()).add(block.forms.length);
      block.forms.push(formOf(isPlain ? forms[token] : segmenter.unwrap(text.slice(starts[token], ends[last]))));
      block.starts.push(offset + starts[token]);
      block.ends.push(offset + ends[last]);
      block.pieces.push(pieces[token]);
      token = last;
    }
    const [from, to] = [index === 0 ? 0 : starts[start], starts[end] ?? text.length];
    const comments = commentsFor(piece, place, (sentencesBefore ?? 0) + index, text.slice(from, starts[start]));
    comments.push(...notesOn(piece, offset + starts[start], offset + ends[end - 1]));
    block.sentences.push({ first, end: block.forms.length, from: offset + from, to: offset + to, comments });
  }
}

/** The paragraph is counted in its piece and the sentence in its paragraph, both from 0. */
function commentsFor(
  { from, document, comments, position }: TextPiece,
  place: number,
  sentence: number,
  spaceBefore: string,
): string[] {
  const paragraph = position.paragraphs + place;
  const id = `# sent_id = ${document}-${paragraph + 1}-${sentence + 1}`;
  if (sentence > 0) return [id];
  if (paragraph === 0) return [...comments, "# newpar", id];
  // Each line counts as a paragraph in ids, but only a blank line starts a real one.
  return from === "lines" && !hasLineBreak(spaceBefore) ? [id] : ["# newpar", id];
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
