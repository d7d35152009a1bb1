// What is made from a paragraph's columns: the network's input, and then either sentences or CoNLL-U.
import { certificateOf } from "../document/comments.ts";
import { NO_SPACE_AFTER } from "../document/metadata.ts";
import { blankWord, type Sentence } from "../document/sentence.ts";
import { multiwordTokenRow, wordRow } from "../formats/conllu-writer.ts";
import { formOf, spacingEntries } from "../formats/spacing.ts";
import { type Example, type Prediction, unknownCells } from "../models/network.ts";
import { plainSpelling } from "../text/forms/spelling.ts";
import { codePointsBefore, sourceOffset } from "../text/origin.ts";
import { codePointCount, type Paragraph } from "../text/paragraphs.ts";
import type { SentenceSpan, TokenColumns } from "../text/token-columns.ts";
import { type Names, VERBATIM, withNamesHidden } from "./names.ts";

export function namesIn({ forms, words, names }: TokenColumns, { first, end }: SentenceSpan): Names {
  const found: Names = [];
  for (let token = first, word = 0; names && token < end; word += words[token++]?.length ?? 1)
    if (names.has(token)) found.push([word, forms[token]]);
  return found;
}

export function examplesIn(columns: TokenColumns): Example[] {
  const { forms: tokens, words, sentences } = columns;
  return sentences.map((sentence) => {
    const { first, end } = sentence;
    const forms: string[] = [];
    for (let token = first; token < end; token++) {
      const parts = words[token];
      if (parts) for (const { form } of parts) forms.push(plainSpelling(formOf(form)));
      else forms.push(plainSpelling(tokens[token]));
    }
    const unknown = unknownCells(forms.length);
    const example = { forms, upos: unknown, xpos: unknown, feats: unknown, heads: unknown, deprels: unknown };
    return withNamesHidden(example, namesIn(columns, sentence));
  });
}

function textOf({ forms, starts, ends }: TokenColumns, { first, end }: SentenceSpan): string {
  let text = forms[first];
  for (let token = first + 1; token < end; token++)
    text += starts[token] === ends[token - 1] ? forms[token] : ` ${forms[token]}`;
  return text;
}

/** Where in the document's source the paragraph's unit at `offset` starts (side 0) or ends (side 1). */
const placeOf = ({ origin, position: { units } }: Paragraph, offset: number, side: 0 | 1): number =>
  origin ? sourceOffset(origin, units + offset, side) : units + offset + side;

/** Gives each token's MISC. With `ranges` it must be asked for every token in turn, since it counts code points. */
function miscReader(
  paragraph: Paragraph,
  { forms, starts, ends, names }: TokenColumns,
  ranges: boolean,
): (sentence: SentenceSpan, token: number) => string[] {
  const { text, position, endsDocument, mayEndGlued, origin } = paragraph;
  let [counted, codePoint] = [0, position.codePoints];
  function codePointAt(offset: number, side: 0 | 1): number {
    if (origin) return codePointsBefore(origin, placeOf(paragraph, offset - side, side));
    codePoint += codePointCount(text.slice(counted, offset));
    counted = offset;
    return codePoint;
  }
  return ({ first, end, from, to }, token) => {
    const isLast = token + 1 === forms.length;
    const before = token === first ? text.slice(from, starts[token]) : "";
    const after = text.slice(ends[token], token + 1 < end ? starts[token + 1] : to);
    const spelling = text.slice(starts[token], ends[token]);
    const misc = spacingEntries(forms[token], { before, after, spelling }, isLast && endsDocument);
    if (ranges) misc.push(`TokenRange=${codePointAt(starts[token], 0)}:${codePointAt(ends[token], 1)}`);
    if (names?.has(token)) misc.push(VERBATIM);
    return isLast && !mayEndGlued ? misc.filter((entry) => entry !== NO_SPACE_AFTER) : misc;
  };
}

/** The sentences have words, but no annotation yet. */
export function sentencesIn(paragraph: Paragraph, columns: TokenColumns, ranges: boolean): Sentence[] {
  const miscOf = miscReader(paragraph, columns, ranges);
  const startOf = (offset: number): number => placeOf(paragraph, offset, 0);
  const endOf = (offset: number): number => placeOf(paragraph, offset - 1, 1);
  return columns.sentences.map((own) => {
    const text = textOf(columns, own);
    const sentence: Sentence = {
      words: [],
      multiwordTokens: [],
      emptyNodes: [],
      comments: [...own.comments, `# text = ${text}`],
      text,
    };
    if (paragraph.language) sentence.language = paragraph.language;
    if (paragraph.document.about) sentence.document = structuredClone(paragraph.document.about);
    const { words, multiwordTokens } = sentence;
    for (let token = own.first; token < own.end; token++) {
      const [form, parts, misc] = [columns.forms[token], columns.words[token], miscOf(own, token)];
      const [start, end] = [columns.starts[token], columns.ends[token]];
      if (parts)
        multiwordTokens.push({
          first: words.length + 1,
          last: words.length + parts.length,
          form,
          feats: {},
          misc,
          start: startOf(start),
          end: endOf(end),
        });
      for (const part of parts ?? [{ form, start: 0, end: end - start }]) {
        const word = blankWord(words.length + 1, parts ? formOf(part.form) : form);
        if (!parts) word.misc = misc;
        word.start = startOf(start + part.start);
        word.end = endOf(start + part.end);
        words.push(word);
      }
    }
    return Object.assign(sentence, {
      start: startOf(columns.starts[own.first]),
      end: endOf(columns.ends[own.end - 1]),
    });
  });
}

/** Writes what `formatConllu` would of the parsed sentences, with no object for any word. It writes no confidence. */
export function conlluOf(
  paragraph: Paragraph,
  columns: TokenColumns,
  predictions: readonly Prediction[],
  ranges: boolean,
): string {
  const miscOf = miscReader(paragraph, columns, ranges);
  let lines = "";
  for (let index = 0; index < predictions.length; index++) {
    const sentence = columns.sentences[index];
    const prediction = predictions[index];
    lines += `${sentence.comments.join("\n")}\n# text = ${textOf(columns, sentence)}\n`;
    if (prediction.certified !== undefined) lines += `${certificateOf(prediction.certified)}\n`;
    for (let token = sentence.first, word = 0; token < sentence.end; token++) {
      const parts = columns.words[token];
      const entries = miscOf(sentence, token);
      const misc = entries.length > 1 ? entries.join("|") : entries[0];
      if (!parts) lines += rowOf(prediction, word++, columns.forms[token], misc);
      else {
        lines += multiwordTokenRow(word + 1, word + parts.length, columns.forms[token], null, misc);
        for (const part of parts) lines += rowOf(prediction, word++, formOf(part.form), null);
      }
    }
    lines += "\n";
  }
  return lines;
}

function rowOf(prediction: Prediction, at: number, form: string, misc: string | null): string {
  const { lemma, upos, xpos, feats, heads, deprels } = prediction;
  const added = prediction.misc?.[at];
  const cell = added?.length ? [...(misc ? [misc] : []), ...added].join("|") : misc;
  return wordRow(at + 1, form, lemma?.[at], upos?.[at], xpos?.[at], feats?.[at], heads[at], deprels[at], null, cell);
}
