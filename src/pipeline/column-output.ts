// What is made from a paragraph's columns: the network's input, and then either sentences or CoNLL-U.
import { certificateOf } from "../document/comments.ts";
import { NO_SPACE_AFTER } from "../document/metadata.ts";
import type { MultiwordToken, Sentence, Word } from "../document/sentence.ts";
import { multiwordTokenRow, wordRow } from "../formats/conllu-writer.ts";
import { spacingEntries } from "../formats/spacing.ts";
import { type Example, type Prediction, unknownCells } from "../models/network.ts";
import { codePointsBefore, sourceOffset } from "../text/origin.ts";
import { codePointCount, type Paragraph } from "../text/paragraphs.ts";
import type { SentenceSpan, TokenColumns } from "../text/token-columns.ts";
import { addedMiscOf } from "./examples.ts";
import { type Names, VERBATIM, withNamesHidden } from "./names.ts";

export function namesIn({ forms, words, names }: TokenColumns, { first, end }: SentenceSpan): Names {
  const found: Names = [];
  for (let token = first, word = 0; names && token < end; word += words[token++]?.length ?? 1)
    if (names.has(token)) found.push([word, forms[token]]);
  return found;
}

export function exampleIn(columns: TokenColumns, sentence: SentenceSpan): Example {
  const forms = sentence.plainWords;
  const unknown = unknownCells(forms.length);
  const example = { forms, upos: unknown, xpos: unknown, feats: unknown, heads: unknown, deprels: unknown };
  return columns.names ? withNamesHidden(example, namesIn(columns, sentence)) : example;
}

function textOf({ forms, starts, ends }: TokenColumns, { first, end }: SentenceSpan): string {
  const parts = [forms[first]];
  for (let token = first + 1; token < end; token++) {
    if (starts[token] !== ends[token - 1]) parts.push(" ");
    parts.push(forms[token]);
  }
  return parts.join("");
}

/** Where in the document's source the paragraph's unit at `offset` starts (side 0) or ends (side 1). */
const placeOf = ({ origin, position: { units } }: Paragraph, offset: number, side: 0 | 1): number =>
  origin ? sourceOffset(origin, units + offset, side) : units + offset + side;

/** Gives the start and end of each token in turn, in code points of the document's source. */
function rangesOf(paragraph: Paragraph, { starts, ends }: TokenColumns): number[] {
  const { text, position, origin } = paragraph;
  let [counted, codePoint] = [0, position.codePoints];
  function codePointAt(offset: number, side: 0 | 1): number {
    if (origin) return codePointsBefore(origin, placeOf(paragraph, offset - side, side));
    codePoint += codePointCount(text.slice(counted, offset));
    counted = offset;
    return codePoint;
  }
  return starts.flatMap((start, token) => [codePointAt(start, 0), codePointAt(ends[token], 1)]);
}

function miscOf(
  { text, endsDocument, mayEndGlued }: Paragraph,
  { forms, starts, ends, names }: TokenColumns,
  { first, end, from, to }: SentenceSpan,
  token: number,
  ranges: number[] | null,
): string[] {
  const isLast = token + 1 === forms.length;
  const before = token === first ? text.slice(from, starts[token]) : "";
  const after = text.slice(ends[token], token + 1 < end ? starts[token + 1] : to);
  const spelling = text.slice(starts[token], ends[token]);
  const misc = spacingEntries(forms[token], { before, after, spelling }, isLast && endsDocument);
  if (ranges) misc.push(`TokenRange=${ranges[2 * token]}:${ranges[2 * token + 1]}`);
  if (names?.has(token)) misc.push(VERBATIM);
  return isLast && !mayEndGlued ? misc.filter((entry) => entry !== NO_SPACE_AFTER) : misc;
}

/** `start` and `end` are offsets in the paragraph. */
const wordAt = (paragraph: Paragraph, id: number, form: string, misc: string[], start: number, end: number): Word => ({
  id,
  form,
  lemma: null,
  upos: null,
  xpos: null,
  feats: {},
  head: null,
  deprel: null,
  deps: null,
  misc,
  start: placeOf(paragraph, start, 0),
  end: placeOf(paragraph, end - 1, 1),
});

function sentenceAt(
  paragraph: Paragraph,
  columns: TokenColumns,
  span: SentenceSpan,
  ranges: number[] | null,
): Sentence {
  const { forms, starts, ends } = columns;
  const words: Word[] = [];
  const multiwordTokens: MultiwordToken[] = [];
  for (let token = span.first; token < span.end; token++) {
    const misc = miscOf(paragraph, columns, span, token, ranges);
    const whole = wordAt(paragraph, words.length + 1, forms[token], misc, starts[token], ends[token]);
    const parts = columns.words[token];
    if (parts) {
      const { id: first, form, feats, start, end } = whole;
      multiwordTokens.push({ first, last: first + parts.length - 1, form, feats, misc, start, end });
      for (const part of parts)
        words.push(
          wordAt(paragraph, words.length + 1, part.form, [], starts[token] + part.start, starts[token] + part.end),
        );
    } else words.push(whole);
  }
  const text = textOf(columns, span);
  const comments = [...span.comments, `# text = ${text}`];
  const sentence: Sentence = { words, multiwordTokens, emptyNodes: [], comments, text };
  if (paragraph.language) sentence.language = paragraph.language;
  if (paragraph.document.about) sentence.document = structuredClone(paragraph.document.about);
  sentence.start = placeOf(paragraph, starts[span.first], 0);
  sentence.end = placeOf(paragraph, ends[span.end - 1] - 1, 1);
  return sentence;
}

/** The sentences have words, but no annotation yet. */
export function sentencesIn(paragraph: Paragraph, columns: TokenColumns, withRanges: boolean): Sentence[] {
  const ranges = withRanges ? rangesOf(paragraph, columns) : null;
  return columns.sentences.map((span) => sentenceAt(paragraph, columns, span, ranges));
}

/** Writes what `formatConllu` would of the parsed sentences, with no object for any word. It writes no confidence. */
export function conlluOf(
  paragraph: Paragraph,
  columns: TokenColumns,
  predictions: readonly Prediction[],
  withRanges: boolean,
): string {
  const ranges = withRanges ? rangesOf(paragraph, columns) : null;
  // Joining copies the lines into one string at once. Added up with +, their parts would burden the garbage collector.
  const lines: string[] = [];
  for (let index = 0; index < predictions.length; index++) {
    const sentence = columns.sentences[index];
    const prediction = predictions[index];
    const added = addedMiscOf(prediction);
    lines.push(`${sentence.comments.join("\n")}\n# text = ${textOf(columns, sentence)}\n`);
    if (prediction.certified !== undefined) lines.push(`${certificateOf(prediction.certified)}\n`);
    for (let token = sentence.first, word = 0; token < sentence.end; token++) {
      const parts = columns.words[token];
      const entries = miscOf(paragraph, columns, sentence, token, ranges);
      const misc = entries.length > 1 ? entries.join("|") : entries.length > 0 ? entries[0] : null;
      if (!parts) lines.push(rowOf(prediction, added, word++, columns.forms[token], misc));
      else {
        lines.push(multiwordTokenRow(word + 1, word + parts.length, columns.forms[token], null, misc));
        for (const part of parts) lines.push(rowOf(prediction, added, word++, part.form, null));
      }
    }
    lines.push("\n");
  }
  return lines.join("");
}

function rowOf(
  prediction: Prediction,
  byWord: string[][] | undefined,
  at: number,
  form: string,
  misc: string | null,
): string {
  const { lemma, upos, xpos, feats, heads, deprels } = prediction;
  const added = byWord?.[at];
  const cell = added?.length ? [...(misc ? [misc] : []), ...added].join("|") : misc;
  return wordRow(at + 1, form, lemma?.[at], upos?.[at], xpos?.[at], feats?.[at], heads[at], deprels[at], null, cell);
}
